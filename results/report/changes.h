// Private to results/report/: the tests' changes of level, in a script for each block of runs.
#ifndef RESULTS_REPORT_CHANGES_H
#define RESULTS_REPORT_CHANGES_H

#include "results/report/tiles.h"

// Returns an array that has, for each block, the name of its PackedChanges or null.
json_t *changes_add(Source *source, const BlockList *blocks);

#endif
