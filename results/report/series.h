// Private to results/report/: one test's history in one configuration, at about a character for each value.
#ifndef RESULTS_REPORT_SERIES_H
#define RESULTS_REPORT_SERIES_H

#include "results/trend/trend.h"

// Sizes are kept exactly; other metrics to a part in a thousand.
bool series_is_exact(Metric metric);

// The JSON of a PackedSeries.
Bytes series_pack(Arena *arena, const Series *series, const ChangeList *changes);

#endif
