// `export --format sum` for a run with hosted steps, which may make several files.
#ifndef RUNNER_CLI_EXPORT_SUM_H
#define RUNNER_CLI_EXPORT_SUM_H

#include "results/compare/compare.h"

// Whether the side has steps that runtest itself has run.
bool export_sum_applies(const CompareSide *side);

// `output` is NULL for standard output. A directory gets TOOL.sum for each tool, and tcrun.sum for other
// steps. A file NAME.sum of hosted steps gets NAME.log beside it.
bool export_sum(Store *store, Arena *arena, const CompareSide *side, const char *output, Error *error);

#endif
