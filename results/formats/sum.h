// Writing hosted steps as runtest would have: its .sum, and its .log.
#ifndef RESULTS_FORMATS_SUM_H
#define RESULTS_FORMATS_SUM_H

#include "results/formats/export.h"

// The steps, which all have the same tool, are read as they are written. The export's own steps are not used.
// `log` may be NULL.
bool sum_write_hosted(Store *store, const Export *export, const StepRecordList *steps, FILE *sum, FILE *log,
                      Error *error);

#endif
