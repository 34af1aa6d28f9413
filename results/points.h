// Private to results/: what comparisons and trends need of a result.
#ifndef RESULTS_POINTS_H
#define RESULTS_POINTS_H

#include "results/history.h"
#include "results/sheet.h"

// A trend has no use for what the cache remembers. But unchanged code is reused night after night, so for a
// comparison that is the only time to set against that of the night when it changes.
typedef enum PointValues { POINTS_FRESH, POINTS_REUSED_TOO } PointValues;

// Sets points[slot * stride] for every slot of the sheet.
void points_read_sheet(Sheet *sheet, PointValues values, Point *points, size_t stride);
// These two move the sheet to the test's. Its neighbours then cost next to nothing.
// Fresh. One that is not present if the step has no result for the test.
Point points_read_one(Sheet *sheet, int64_t run_id, int64_t step_id, int64_t test_id);
Verdict points_read_verdict(Sheet *sheet, int64_t run_id, int64_t step_id, int64_t test_id);

#endif
