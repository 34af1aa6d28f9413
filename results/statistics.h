// Order statistics.
#ifndef RESULTS_STATISTICS_H
#define RESULTS_STATISTICS_H

#include <stddef.h>

// The value that would stand at `rank`, from 0, were the values sorted. Reorders them; none may be NaN.
double statistics_select(double *values, size_t count, size_t rank);

#endif
