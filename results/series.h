// Private to results/: the points of a track's tests over some of its runs, a sheet's worth of tests at a
// time.
#ifndef RESULTS_SERIES_H
#define RESULTS_SERIES_H

#include "results/points.h"

#define SERIES_END INT64_MAX

// It must not outlast its transaction.
typedef struct SeriesReader {
    const Track *track;
    size_t first, count; // among the track's runs
    int64_t *numbers;    // of each run's next sheet
    Point *points;       // by slot, and then by run
    Sheet sheet;
} SeriesReader;

SeriesReader *series_begin(Store *store, Arena *arena, const Track *track, size_t first, size_t count);
// The lowest number from this one up that some run has a sheet for, or SERIES_END. Numbers must not fall.
int64_t series_seek(SeriesReader *reader, int64_t number);
// Fills in the points. The number is at most what series_seek last gave.
void series_read(SeriesReader *reader, int64_t number);

#endif
