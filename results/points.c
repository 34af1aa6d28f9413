// Rows go to an aggregate function, which costs about half of what stepping through them does.
#include "results/points.h"

#include "results/flags.h"

enum { POINTS_TEST, POINTS_VERDICT, POINTS_FLAGS, POINTS_HASH, POINTS_METRICS };

static int64_t points_value(sqlite3_value *value) {
    int64_t number = sqlite3_value_int64(value);
    return number > 0 || (number == 0 && sqlite3_value_type(value) != SQLITE_NULL) ? number : POINT_UNKNOWN;
}

static void points_take(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    const PointQuery *query = ((Store *)sqlite3_user_data(context))->point_query;
    int64_t verdict = sqlite3_value_int64(values[POINTS_VERDICT]);
    if (verdict < 0 || verdict >= VERDICT_COUNT) {
        sqlite3_result_error(context, "the database is damaged: a verdict is out of range", -1);
        return;
    }
    unsigned flags = (unsigned)sqlite3_value_int(values[POINTS_FLAGS]);
    Point *point = query->place(query->self, sqlite3_value_int64(values[POINTS_TEST]));
    point->present = true;
    point->verdict = (uint8_t)verdict;
    point->code_hash = sqlite3_value_int64(values[POINTS_HASH]);
    for (unsigned metric = 0; metric < METRIC_TIME_COUNT; metric++)
        point->timings[metric] = flags_timing(flags, metric);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        point->values[metric] = point_timing(point, metric) & TIMING_REUSED
                                    ? POINT_UNKNOWN
                                    : points_value(values[POINTS_METRICS + metric]);
}

static void points_end(sqlite3_context *context) {
    sqlite3_result_null(context);
}

void points_read(Store *store, const PointQuery *query) {
    if (!store->has_point_function)
        sqlite3_create_function(store->connection, "points_take", POINTS_METRICS + METRIC_COUNT,
                                SQLITE_UTF8 | SQLITE_DIRECTONLY, store, NULL, points_take, points_end);
    store->has_point_function = true;
    store->point_query = query;
    database_execute(
        store,
        "SELECT points_take(test_id, verdict, flags, code_hash, compile_us, translate_us, link_us,"
        " run_us, text_bytes, instructions, iteration_ps, peak_memory) FROM results"
        " WHERE run_id = ? AND configuration_id = ? AND test_id BETWEEN ? AND ?",
        "iiii", query->run_id, query->step_id, query->first_test, query->last_test);
    store->point_query = NULL;
}

static Point *points_place_one(void *self, int64_t test_id) {
    (void)test_id;
    return self;
}

Point points_read_one(Store *store, int64_t run_id, int64_t step_id, int64_t test_id) {
    Point point = {0};
    points_read(store, &(PointQuery){run_id, step_id, test_id, test_id, points_place_one, &point});
    return point;
}

const char *points_test_name(Store *store, Arena *arena, int64_t test_id) {
    const char *name = "";
    sqlite3_stmt *row = database_query(store, "SELECT name FROM tests WHERE id = ?", "i", test_id);
    while (database_next(store, row))
        name = database_text(arena, row, 0);
    return name;
}
