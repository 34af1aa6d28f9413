// A year has some hundred thousand changes, most of them of size, so they are packed as columns.
#include "results/report/changes.h"

#include "results/report/column.h"

#include <math.h>

enum { CHANGES_COLUMNS = 7, CHANGES_TIME_SCALE = 1000 };

typedef struct ChangeWriter {
    Table test_numbers;
    json_t *tests;
    Column columns[CHANGES_COLUMNS];
} ChangeWriter;

static void changes_put(const Source *source, Arena *arena, ChangeWriter *writer, const Change *change) {
    size_t *test = table_get(&writer->test_numbers, change->test);
    if (!test) {
        test = arena_copy(arena, &writer->test_numbers.count, sizeof *test);
        table_put(arena, &writer->test_numbers, change->test, test);
        writer->tests = writer->tests ? writer->tests : json_array();
        json_array_append_new(writer->tests, script_name(change->test));
    }
    double scale = metric_is_time(change->metric) ? CHANGES_TIME_SCALE : 1;
    int64_t values[CHANGES_COLUMNS] = {(int64_t)source_track_index(source, change->track),
                                       (int64_t)*test,
                                       change->metric,
                                       change->previous,
                                       change->position,
                                       llround(change->before * scale),
                                       llround(change->after * scale)};
    for (size_t i = 0; i < CHANGES_COLUMNS; i++)
        column_put(arena, &writer->columns[i], values[i]);
}

static json_t *changes_end(Site *site, Arena *arena, ChangeWriter *writer) {
    if (!writer->tests)
        return json_null();
    json_t *columns = json_array();
    for (size_t i = 0; i < CHANGES_COLUMNS; i++)
        json_array_append_new(columns, column_end_json(arena, &writer->columns[i]));
    return script_add(site, json_pack("{so so}", "tests", writer->tests, "columns", columns));
}

json_t *changes_add(Source *source, const BlockList *blocks) {
    Arena arena = {0};
    ChangeWriter *writers = ARENA_ARRAY(&arena, ChangeWriter, blocks->count);
    size_t *block_of_run = ARENA_ARRAY(&arena, size_t, source->trend.runs.count);
    VECTOR_EACH (block, blocks)
        VECTOR_EACH (run, block)
            block_of_run[*run - source->runs] = (size_t)(block - blocks->items);
    VECTOR_EACH (change, &source->trend.changes) {
        size_t run = source_run_index(source, change->track->runs.items[change->position]);
        changes_put(source, &arena, &writers[block_of_run[run]], change);
    }
    json_t *names = json_array();
    for (size_t i = 0; i < blocks->count; i++)
        json_array_append_new(names, changes_end(&source->site, &arena, &writers[i]));
    arena_release(&arena);
    return names;
}
