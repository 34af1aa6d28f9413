// Private to results/report/: what the page shows of one run beyond its numbers: tools, failures and logs.
#ifndef RESULTS_REPORT_STEPS_H
#define RESULTS_REPORT_STEPS_H

#include "results/report/source.h"

// Of each step's unexpected results, so many are grouped by cause. The list of tests has them all.
enum { STEPS_MOST_FINDINGS = 5000 };

// A Finding.
json_t *steps_finding(const Result *result);

// Returns the name of the run's Step[].
const char *steps_add(Source *source, const SourceRun *run);
// Returns the name of a script that holds the LogIndex of the step's passes, or null if the run is too large.
json_t *steps_add_pass_logs(Source *source, Place place);

#endif
