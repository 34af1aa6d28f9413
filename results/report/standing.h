// Private to results/report/: how each configuration stands, from every test's latest result in it.
#ifndef RESULTS_REPORT_STANDING_H
#define RESULTS_REPORT_STANDING_H

#include "results/report/source.h"

typedef struct Standing Standing;

// Zero it and set `source`, whose arena owns the rest.
typedef struct Standings {
    Source *source;
    Standing *tracks;
} Standings;

// A TrendQuery's visitor, for Standings.
void standings_note(void *self, const TestTrend *test);
// Returns the name of the track's Standing. The trend must be whole.
json_t *standings_add(Standings *standings, const Track *track);

#endif
