#include "results/points.h"

#include "results/flags.h"

// Sets points[i * stride] for `count` slots from `first` on.
static void points_read(Sheet *sheet, PointValues values, size_t first, size_t count, Point *points,
                        size_t stride) {
    const Strip *verdicts = sheet_strip(sheet, FIELD_VERDICT), *hashes = sheet_strip(sheet, FIELD_CODE_HASH);
    const Strip *metrics[METRIC_COUNT];
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        metrics[metric] = sheet_strip(sheet, FIELD_METRICS + metric);
    SheetFlags all_flags = sheet_flags(sheet);
    unsigned stale = values == POINTS_FRESH ? TIMING_REUSED : 0;
    for (size_t slot = first; slot < first + count; slot++) {
        Point *point = &points[(slot - first) * stride];
        if (!verdicts->known[slot]) {
            *point = (Point){0};
            continue;
        }
        point->present = true;
        point->verdict = (uint8_t)verdicts->values[slot];
        point->code_hash = hashes->values[slot];
        unsigned flags = sheet_flags_at(all_flags, slot);
        for (unsigned metric = 0; metric < METRIC_TIME_COUNT; metric++)
            point->timings[metric] = flags_timing(flags, metric);
        for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
            int64_t value = metrics[metric]->values[slot];
            bool counts =
                metrics[metric]->known[slot] && value >= 0 && !(point_timing(point, metric) & stale);
            point->values[metric] = counts ? value : POINT_UNKNOWN;
        }
    }
}

void points_read_sheet(Sheet *sheet, PointValues values, Point *points, size_t stride) {
    points_read(sheet, values, 0, STRIP_LENGTH, points, stride);
}

Point points_read_one(Sheet *sheet, int64_t run_id, int64_t step_id, int64_t test_id) {
    Point point = {0};
    if (sheet_find(sheet, run_id, step_id, test_id))
        points_read(sheet, POINTS_FRESH, (size_t)test_id % STRIP_LENGTH, 1, &point, 1);
    return point;
}

Verdict points_read_verdict(Sheet *sheet, int64_t run_id, int64_t step_id, int64_t test_id) {
    return sheet_find(sheet, run_id, step_id, test_id)
               ? (Verdict)sheet_strip(sheet, FIELD_VERDICT)->values[test_id % STRIP_LENGTH]
               : VERDICT_ABSENT;
}
