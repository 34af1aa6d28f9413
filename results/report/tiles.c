// A tile has, for each step and run, the columns below. That of verdicts has a place for each test id of the
// tile; the others have one for each verdict. A value's base is what the test last had in that step and tile,
// so a night like the one before takes next to no room.
#include "results/report/tiles.h"

#include "results/brief.h"
#include "results/report/column.h"
#include "support/visible.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// As in page/data/results.js. Reasons and origins are indices into the tile's texts.
enum { TILES_VERDICT, TILES_PHASE, TILES_REUSED, TILES_REASON, TILES_ORIGIN, TILES_CODE, TILES_METRICS };
enum { TILES_VALUE, TILES_TIMING, TILES_LARGEST_SAMPLE, TILES_PER_METRIC };
enum { TILES_COLUMNS = TILES_METRICS + METRIC_COUNT * TILES_PER_METRIC };

enum {
    TILES_BLOCK_RUNS = 8,
    TILES_BLOCK_RESULTS = 1 << 20,
    TILES_TILE_RESULTS = 1 << 14,
    TILES_LEAST_WIDTH = 32,
    TILES_NAMES_WIDTH = 1 << 13,
    TILES_CODE_MASK = (1 << 30) - 1, // a hash is only ever set against another of the same test
};

// A reason or an origin, with the first result in its tile that has it.
typedef struct TileText {
    int64_t message_id, run_id, step_id, test_id;
    bool may_have_secret;
} TileText;

typedef struct Tile {
    VECTOR(char) steps; // the members of the JSON object, unfinished
    int64_t step_id;    // of the last of those
    Table text_numbers; // by message id
    int64_t last_message, last_number;
    VECTOR(TileText) texts;
    int64_t *bases[TILES_COLUMNS]; // for that step, by place; NULL until the column has a value
} Tile;

typedef struct TileWriter {
    Arena arena;
    Arena bases; // for the step in hand
    int64_t width, run_id, step_id;
    VECTOR(Tile *) tiles; // by first id over width; NULL where there is no result
    Tile *tile;           // that the columns are for, or NULL
    int64_t first_id, next_id;
    Column columns[TILES_COLUMNS];
} TileWriter;

static int tiles_compare_runs(const void *left, const void *right) {
    int64_t a = (*(const SourceRun *const *)left)->record->id,
            b = (*(const SourceRun *const *)right)->record->id;
    return (a > b) - (a < b);
}

BlockList tiles_choose_blocks(Source *source) {
    Block all = {0};
    for (size_t i = 0; i < source->trend.runs.count; i++)
        VECTOR_PUSH(&source->arena, &all, &source->runs[i]);
    if (all.count)
        qsort(all.items, all.count, sizeof(const SourceRun *), tiles_compare_runs);
    BlockList blocks = {0};
    size_t results = 0;
    VECTOR_EACH (run, &all) {
        const RunRecord *record = (*run)->record;
        if (run == all.items || run[-1]->record->id / TILES_BLOCK_RUNS != record->id / TILES_BLOCK_RUNS ||
            results + record->recorded > TILES_BLOCK_RESULTS) {
            VECTOR_PUSH(&source->arena, &blocks, (Block){run, 0, 0});
            results = 0;
        }
        VECTOR_LAST(&blocks).count++;
        results += record->recorded;
    }
    return blocks;
}

static void tiles_append(TileWriter *writer, Tile *tile, Bytes text) {
    VECTOR_RESERVE(&writer->arena, &tile->steps, tile->steps.count + text.size + 1);
    memcpy(tile->steps.items + tile->steps.count, text.data, text.size);
    tile->steps.count += text.size;
}

static void tiles_end_columns(TileWriter *writer) {
    Tile *tile = writer->tile;
    if (!tile)
        return;
    for (Column *column = writer->columns; column < writer->columns + TILES_COLUMNS; column++) {
        tiles_append(writer, tile, bytes_of_text(column == writer->columns ? "\"" : "\",\""));
        tiles_append(writer, tile, column_end(&writer->arena, column));
    }
    tiles_append(writer, tile, bytes_of_text("\"]]"));
    writer->tile = NULL;
}

static void tiles_begin_columns(TileWriter *writer, size_t index) {
    while (writer->tiles.count <= index)
        VECTOR_PUSH(&writer->arena, &writer->tiles, NULL);
    if (!writer->tiles.items[index])
        writer->tiles.items[index] = ARENA_NEW(&writer->arena, Tile);
    Tile *tile = writer->tile = writer->tiles.items[index];
    const char *start = ",";
    if (!tile->steps.count || tile->step_id != writer->step_id) {
        start = text_format(&writer->bases, "%s\"%lld\":[", tile->steps.count ? "],\n" : "",
                            (long long)writer->step_id);
        tile->step_id = writer->step_id;
        memset(tile->bases, 0, sizeof tile->bases);
    }
    tiles_append(writer, tile,
                 bytes_of_text(text_format(&writer->bases, "%s[%lld,[", start, (long long)writer->run_id)));
    writer->first_id = writer->next_id = (int64_t)index * writer->width;
}

// For the test before `next_id`. A negative value is none.
static inline void tiles_put(TileWriter *writer, int index, int64_t value) {
    Column *column = &writer->columns[index];
    if (value < 0) {
        column_skip(&writer->arena, column, 1);
        return;
    }
    int64_t **bases = &writer->tile->bases[index];
    if (!*bases)
        *bases = ARENA_ARRAY(&writer->bases, int64_t, (size_t)writer->width);
    // Stored with an offset, so that fresh memory reads as none.
    int64_t *base = &(*bases)[writer->next_id - 1 - writer->first_id];
    column_put_against(&writer->arena, column, value, *base + COLUMN_NONE);
    *base = column->value - COLUMN_NONE;
}

static int64_t tiles_number_message(TileWriter *writer, const BriefResult *result, int64_t id) {
    if (!id)
        return COLUMN_NONE;
    Tile *tile = writer->tile;
    if (id == tile->last_message)
        return tile->last_number;
    char key[sizeof "-9223372036854775808"];
    snprintf(key, sizeof key, "%lld", (long long)id);
    size_t *number = table_get(&tile->text_numbers, key);
    if (!number) {
        number = arena_copy(&writer->arena, &tile->text_numbers.count, sizeof *number);
        table_put(&writer->arena, &tile->text_numbers, text_copy(&writer->arena, key), number);
        VECTOR_PUSH(&writer->arena, &tile->texts,
                    (TileText){id, writer->run_id, writer->step_id, result->test_id, !result->origin_id});
    }
    tile->last_message = id;
    return tile->last_number = (int64_t)*number;
}

static int64_t tiles_unless_zero(int64_t value) {
    return value ? value : COLUMN_NONE;
}

static void tiles_add_result(void *self, const BriefResult *result) {
    TileWriter *writer = self;
    if (!writer->tile || result->test_id >= writer->first_id + writer->width) {
        tiles_end_columns(writer);
        tiles_begin_columns(writer, (size_t)(result->test_id / writer->width));
    }
    column_skip(&writer->arena, &writer->columns[TILES_VERDICT],
                (uint64_t)(result->test_id - writer->next_id));
    writer->next_id = result->test_id + 1;
    int64_t code = result->code_hash.known ? result->code_hash.value : 0;
    tiles_put(writer, TILES_VERDICT, result->verdict);
    tiles_put(writer, TILES_PHASE, tiles_unless_zero(result->phase));
    tiles_put(writer, TILES_REUSED, tiles_unless_zero(result->reused));
    tiles_put(writer, TILES_REASON, tiles_number_message(writer, result, result->reason_id));
    tiles_put(writer, TILES_ORIGIN, tiles_number_message(writer, result, result->origin_id));
    tiles_put(writer, TILES_CODE, code ? (code ^ code >> 32) & TILES_CODE_MASK : COLUMN_NONE);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        int first = TILES_METRICS + (int)metric * TILES_PER_METRIC;
        Measure measure = result->metrics[metric];
        tiles_put(writer, first + TILES_VALUE, measure.known ? measure.value : COLUMN_NONE);
        tiles_put(writer, first + TILES_TIMING,
                  tiles_unless_zero(measure.known ? metric_timing(result->timings, metric) : 0));
        tiles_put(writer, first + TILES_LARGEST_SAMPLE, tiles_unless_zero(result->largest_samples[metric]));
    }
}

static int64_t tiles_choose_width(const Source *source, const Block *block) {
    size_t total = 1, largest = 0;
    VECTOR_EACH (run, block)
        VECTOR_EACH (place, &(*run)->places) {
            size_t count = tally_total(source_tally(source, *place));
            total += count;
            largest = MAXIMUM(largest, count);
        }
    return (int64_t)MAXIMUM(TILES_TILE_RESULTS * largest / total, (size_t)TILES_LEAST_WIDTH);
}

// The lowest id of a step above `step_id`, or INT64_MAX.
static int64_t tiles_next_step(const Block *block, int64_t step_id) {
    int64_t next = INT64_MAX;
    VECTOR_EACH (run, block)
        VECTOR_EACH (place, &(*run)->places)
            if (place->track->step.id > step_id)
                next = MINIMUM(next, place->track->step.id);
    return next;
}

static void tiles_read_step(Source *source, const Block *block, TileWriter *writer) {
    Site *site = &source->site;
    VECTOR_EACH (run, block)
        VECTOR_EACH (place, &(*run)->places) {
            if (place->track->step.id != writer->step_id || site->failed)
                continue;
            writer->run_id = (*run)->record->id;
            site_check(site, brief_visit_step(source->store, writer->run_id, writer->step_id,
                                              tiles_add_result, writer, &site->failure));
            tiles_end_columns(writer);
        }
    arena_release(&writer->bases);
}

static json_t *tiles_read_text(Source *source, Arena *arena, const TileText *text) {
    return text->may_have_secret ? source_read_reason(source, text->run_id, text->step_id,
                                                      brief_name(source->store, arena, text->test_id))
                                 : script_text(brief_message(source->store, arena, text->message_id));
}

static json_t *tiles_add_tile(Source *source, const Tile *tile) {
    Arena arena = {0};
    json_t *array = json_array();
    VECTOR_EACH (text, &tile->texts)
        json_array_append_new(array, tiles_read_text(source, &arena, text));
    Bytes texts = script_dump(&arena, array);
    json_t *name = script_add_text(
        &source->site,
        bytes_of_text(text_format(&arena, "{\"steps\":{%.*s]},\n\"texts\":%.*s}", (int)tile->steps.count,
                                  tile->steps.items, (int)texts.size, texts.data)));
    arena_release(&arena);
    return name;
}

const char *tiles_add_block(Source *source, const Block *block) {
    Fingerprint key = source_key(block->items[0], "block");
    VECTOR_EACH (run, block) {
        fingerprint_print(&key, &(*run)->key);
        key.uncertain |= (*run)->key.uncertain;
    }
    const char *name = site_recall(&source->site, key);
    if (name)
        return name;
    TileWriter writer = {.width = tiles_choose_width(source, block), .step_id = INT64_MIN};
    while ((writer.step_id = tiles_next_step(block, writer.step_id)) != INT64_MAX)
        tiles_read_step(source, block, &writer);
    json_t *scripts = json_object();
    for (size_t i = 0; i < writer.tiles.count; i++)
        if (writer.tiles.items[i])
            json_object_set_new(scripts, text_format(&writer.arena, "%zu", i),
                                tiles_add_tile(source, writer.tiles.items[i]));
    arena_release(&writer.arena);
    return script_add_memo(&source->site, key,
                           json_pack("{sI so}", "width", (json_int_t)writer.width, "scripts", scripts));
}

typedef struct NameWriter {
    Site *site;
    Arena arena;
    VECTOR(char) lines;
    int64_t last_id; // that the last line is for
    json_t *scripts;
} NameWriter;

static void tiles_end_names(NameWriter *writer) {
    if (writer->lines.count)
        json_object_set_new(
            writer->scripts,
            text_format(&writer->arena, "%lld", (long long)writer->last_id / TILES_NAMES_WIDTH),
            script_add(writer->site, json_stringn_nocheck(writer->lines.items, writer->lines.count)));
    writer->lines.count = 0;
}

static void tiles_add_name(void *self, int64_t test_id, const char *name) {
    NameWriter *writer = self;
    if (test_id / TILES_NAMES_WIDTH != writer->last_id / TILES_NAMES_WIDTH) {
        tiles_end_names(writer);
        writer->last_id = test_id - test_id % TILES_NAMES_WIDTH;
    }
    json_t *text = script_name(name);
    size_t breaks = (size_t)(test_id - writer->last_id), size = json_string_length(text);
    VECTOR_RESERVE(&writer->arena, &writer->lines, writer->lines.count + breaks + size + 1);
    memset(writer->lines.items + writer->lines.count, '\n', breaks);
    memcpy(writer->lines.items + writer->lines.count + breaks, json_string_value(text), size);
    writer->lines.count += breaks + size;
    writer->last_id = test_id;
    json_decref(text);
}

json_t *tiles_add_names(Source *source) {
    Site *site = &source->site;
    NameWriter writer = {site, .scripts = json_object()};
    if (!site->failed)
        site_check(site, brief_visit_names(source->store, 0, tiles_add_name, &writer, &site->failure));
    tiles_end_names(&writer);
    arena_release(&writer.arena);
    return json_pack("{si so}", "width", TILES_NAMES_WIDTH, "scripts", writer.scripts);
}
