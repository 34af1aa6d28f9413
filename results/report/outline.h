// Private to results/report/: the runs, the configurations with their totals, and the page's vocabulary.
#ifndef RESULTS_REPORT_OUTLINE_H
#define RESULTS_REPORT_OUTLINE_H

#include "results/report/source.h"

// An Outline, which still lacks `revisionUrl` and the names of other scripts. The caller owns it.
json_t *outline_of_history(Source *source);

#endif
