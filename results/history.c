// The order of history, and its series. Results lie in order of run, so a series is gathered by reading the
// same range of tests from every run.
#include "results/points.h"
#include "results/query.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { HISTORY_BLOCK_BYTES = 4 << 20 };

// The digits and dots of a revision such as r1234 or 14.0.6; NULL for any other kind.
static const char *history_revision_number(const char *revision) {
    const char *digits = revision + (*revision == 'r' || *revision == 'v');
    return isdigit((unsigned char)*digits) && !digits[strspn(digits, "0123456789.")] ? digits : NULL;
}

static int history_compare_revisions(const void *left, const void *right) {
    const RunRecord *a = left, *b = right;
    int order = strverscmp(history_revision_number(a->revision), history_revision_number(b->revision));
    order = order ? order : strcmp(a->started, b->started);
    return order ? order : (a->id > b->id) - (a->id < b->id);
}

// The machine's runs that have a revision change places only with each other.
static void history_order_by_revision(Arena *arena, RunRecordList *runs, const char *machine) {
    RunRecordList numbered = {0};
    VECTOR_EACH (run, runs) {
        if (!run->revision || !text_equal(run->machine, machine))
            continue;
        if (!history_revision_number(run->revision))
            return;
        VECTOR_PUSH(arena, &numbered, *run);
    }
    if (!numbered.count)
        return;
    qsort(numbered.items, numbered.count, sizeof *numbered.items, history_compare_revisions);
    const RunRecord *next = numbered.items;
    VECTOR_EACH (run, runs)
        if (run->revision && text_equal(run->machine, machine))
            *run = *next++;
}

bool history_read_runs(Store *store, Arena *arena, RunRecordList *runs, Error *error) {
    *runs = (RunRecordList){0};
    TextList machines = {0};
    sqlite3_stmt *row = database_query(store, QUERY_RUNS " WHERE status != ? ORDER BY started, id", "i",
                                       (int64_t)RUN_RUNNING);
    while (database_next(store, row)) {
        VECTOR_PUSH(arena, runs, query_run(store, arena, row));
        if (!text_list_contains(&machines, VECTOR_LAST(runs).machine))
            VECTOR_PUSH(&store->scratch, &machines, VECTOR_LAST(runs).machine);
    }
    VECTOR_EACH (machine, &machines)
        history_order_by_revision(&store->scratch, runs, *machine);
    return database_finish(store, error);
}

bool history_read_tracks(Store *store, Arena *arena, const RunRecordList *runs, TrackList *tracks,
                         Error *error) {
    *tracks = (TrackList){0};
    Arena *scratch = &store->scratch;
    Table indices = {0};
    VECTOR_EACH (run, runs) {
        sqlite3_stmt *row = database_query(store,
                                           "SELECT " QUERY_CONFIGURATION " FROM steps JOIN configurations"
                                           " ON id = configuration_id WHERE run_id = ? ORDER BY position",
                                           "i", run->id);
        while (database_next(store, row)) {
            const char *key = text_format(scratch, "%lld %s", sqlite3_column_int64(row, 0), run->machine);
            size_t *index = table_get(&indices, key);
            if (!index) {
                index = arena_copy(scratch, &tracks->count, sizeof *index);
                table_put(scratch, &indices, key, index);
                VECTOR_PUSH(arena, tracks, (Track){run->machine, .step = query_configuration(arena, row)});
            }
            VECTOR_PUSH(arena, &tracks->items[*index].runs, run);
        }
    }
    return database_finish(store, error);
}

// The series of the tests whose ids start at `first_test`.
typedef struct HistoryBlock {
    int64_t first_test;
    size_t test_count, run_count, position;
    bool *used;
    Point *points;
} HistoryBlock;

static Point *history_place(void *self, int64_t test_id) {
    HistoryBlock *block = self;
    size_t index = (size_t)(test_id - block->first_test);
    Point *points = block->points + index * block->run_count;
    if (!block->used[index])
        memset(points, 0, block->run_count * sizeof *points);
    block->used[index] = true;
    return &points[block->position];
}

// The lowest id above `after` that the track has a result for; 0 if there is none.
static int64_t history_next_test(Store *store, const Track *track, int64_t after) {
    int64_t next = 0;
    for (size_t i = 0; i < track->runs.count && next != after + 1; i++) {
        int64_t id = database_execute(
            store,
            "SELECT min(test_id) FROM results WHERE run_id = ? AND configuration_id = ? AND test_id > ?",
            "iii", track->runs.items[i]->id, track->step.id, after);
        if (id && (!next || id < next))
            next = id;
    }
    return next;
}

static void history_visit_block(Store *store, const SeriesQuery *query, HistoryBlock *block) {
    for (size_t i = 0; i < block->test_count && !store->failed; i++) {
        if (!block->used[i])
            continue;
        block->used[i] = false;
        Series series = {query->track,
                         points_test_name(store, &store->scratch, block->first_test + (int64_t)i),
                         block->points + i * block->run_count};
        if (!query->wanted || query->wanted(query->self, series.test))
            query->visit(query->self, &series);
        arena_reset(&store->scratch);
    }
}

bool history_visit_series(Store *store, const SeriesQuery *query, Error *error) {
    const Track *track = query->track;
    Arena arena = {0};
    HistoryBlock block = {.run_count = track->runs.count};
    block.test_count = 1 + HISTORY_BLOCK_BYTES / ((block.run_count + 1) * sizeof(Point));
    block.used = ARENA_ARRAY(&arena, bool, block.test_count);
    block.points = arena_allocate_uninitialized(&arena, block.test_count * block.run_count * sizeof(Point));
    database_execute(store, "BEGIN", "");
    for (int64_t last = 0; (block.first_test = history_next_test(store, track, last));) {
        last = block.first_test + (int64_t)block.test_count - 1;
        for (block.position = 0; block.position < block.run_count; block.position++)
            points_read(store, &(PointQuery){track->runs.items[block.position]->id, track->step.id,
                                             block.first_test, last, history_place, &block});
        history_visit_block(store, query, &block);
    }
    arena_release(&arena);
    return database_finish(store, error);
}
