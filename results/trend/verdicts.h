// Private to results/trend/: what the verdicts of one series say. Neither fills in the test's name.
#ifndef RESULTS_TREND_VERDICTS_H
#define RESULTS_TREND_VERDICTS_H

#include "results/trend/trend.h"

// False unless the test is still there, and still fails.
bool verdicts_find_failure(const Series *series, Failure *failure);
// False unless the test is flaky.
bool verdicts_find_flake(const Series *series, Flake *flake);

#endif
