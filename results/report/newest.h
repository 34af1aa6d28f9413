// Private to results/report/: the newest run of each configuration, which the page shows in full.
#ifndef RESULTS_REPORT_NEWEST_H
#define RESULTS_REPORT_NEWEST_H

#include "results/history.h"
#include "results/report/script.h"

// Zero the counts at first; they run on from track to track.
typedef struct NewestWriter {
    Store *store;
    Site *site;
    size_t bytes_written[2]; // of logs and commands, for expected results and for unexpected ones
    size_t logs_left_out;
} NewestWriter;

// Writes the scripts details-INDEX-N. Adds `newest` to `summary`, a TrackSummary, and `results`,
// `detailStarts`, `causes` and `differences` to `tests`, a TrackTests.
bool newest_write(NewestWriter *writer, const Track *track, size_t index, json_t *summary, json_t *tests,
                  Error *error);

#endif
