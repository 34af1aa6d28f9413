// Private to results/report/: what trend found, as the page reads it. The caller owns what is returned.
#ifndef RESULTS_REPORT_OUTLINE_H
#define RESULTS_REPORT_OUTLINE_H

#include "results/report/script.h"
#include "results/trend/trend.h"

// An Outline, whose tracks still lack `newest`.
json_t *outline_of_history(const Trend *trend);
// A Timeline.
json_t *outline_timeline(const Trend *trend);

#endif
