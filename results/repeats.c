// Tests end in any order, and in any shard. So a name that several of them report is numbered afresh by
// origin, or else a comparison would set one test's check against another's.
#include "results/repeats.h"

#include "results/flags.h"
#include "results/hosted.h"
#include "results/pack.h"
#include "results/record.h"

#include <stdlib.h>
#include <string.h>

typedef struct Repeat {
    int64_t test_id; // as its row has it now
    const char *name, *origin;
    long number;
} Repeat;

typedef struct Repeats {
    Store *store;
    int64_t run_id, step_id;
    VECTOR(Repeat) list;
} Repeats;

// Below the ids of the rows that a merge has set aside.
static const int64_t REPEATS_FIRST_SPARE_ID = INT64_MIN;

#define REPEATS_ROWS \
    "SELECT test_id, name, flags, text FROM results JOIN tests ON tests.id = abs(test_id)" \
    " JOIN messages ON messages.id = origin_id WHERE run_id = ?1 AND configuration_id = ?2"

static void repeats_read(Repeats *repeats, sqlite3_stmt *row) {
    Arena *arena = &repeats->store->scratch;
    while (database_next(repeats->store, row)) {
        Result result = {.test = database_text(arena, row, 1)};
        flags_unpack((unsigned)sqlite3_column_int(row, 2), &result);
        VECTOR_PUSH(arena, &repeats->list,
                    (Repeat){sqlite3_column_int64(row, 0), hosted_name(arena, &result),
                             database_text(arena, row, 3),
                             result.is_repeat ? strtol(strrchr(result.test, '#') + 1, NULL, 10) : 1});
    }
}

// The first of each name has no mark.
static void repeats_gather(Repeats *repeats) {
    Store *store = repeats->store;
    const int64_t mark = 1 << FLAGS_REPEAT_BIT;
    Table seen = {0};
    repeats_read(repeats, database_query(store, REPEATS_ROWS " AND (flags & ?3 OR test_id < 0)", "iii",
                                         repeats->run_id, repeats->step_id, mark));
    for (size_t i = 0, count = repeats->list.count; i < count; i++) {
        const char *name = repeats->list.items[i].name;
        if (table_get(&seen, name))
            continue;
        table_put(&store->scratch, &seen, name, repeats);
        repeats_read(repeats, database_query(
                                  store,
                                  REPEATS_ROWS
                                  " AND NOT flags & ?3 AND test_id = (SELECT id FROM tests WHERE name = ?4)",
                                  "iiit", repeats->run_id, repeats->step_id, mark, name));
    }
}

static void repeats_move(const Repeats *repeats, Repeat *repeat, int64_t test_id, bool is_repeat) {
    database_execute(repeats->store,
                     "UPDATE results SET test_id = ?, flags = flags & ~?2 | ?2 * ?3"
                     " WHERE run_id = ? AND configuration_id = ? AND test_id = ?",
                     "iiiiii", test_id, (int64_t)1 << FLAGS_REPEAT_BIT, (int64_t)is_repeat, repeats->run_id,
                     repeats->step_id, repeat->test_id);
    database_execute(
        repeats->store,
        "UPDATE remarks SET test_id = ? WHERE run_id = ? AND configuration_id = ? AND test_id = ?", "iiii",
        test_id, repeats->run_id, repeats->step_id, repeat->test_id);
    repeat->test_id = test_id;
}

static int repeats_compare(const void *left, const void *right) {
    const Repeat *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    order = order ? order : strcmp(a->origin, b->origin);
    return order ? order : (a->number > b->number) - (a->number < b->number);
}

// The harness may have a name of its own that looks numbered. Returns the number that was free.
static size_t repeats_give_name(const Repeats *repeats, Repeat *repeat, size_t number) {
    Store *store = repeats->store;
    for (;; number++) {
        int64_t id =
            record_test(store, number == 1 ? repeat->name
                                           : text_format(&store->scratch, "%s #%zu", repeat->name, number));
        if (database_execute(
                store, "SELECT 1 FROM results WHERE run_id = ? AND configuration_id = ? AND test_id = ?",
                "iii", repeats->run_id, repeats->step_id, id))
            continue;
        repeats_move(repeats, repeat, id, number > 1);
        return number;
    }
}

void repeats_renumber(Store *store, int64_t run_id, int64_t step_id) {
    Repeats repeats = {store, run_id, .step_id = step_id};
    pack_turn_to_rows(store, run_id);
    repeats_gather(&repeats);
    if (repeats.list.count)
        qsort(repeats.list.items, repeats.list.count, sizeof(Repeat), repeats_compare);
    VECTOR_EACH (repeat, &repeats.list)
        repeats_move(&repeats, repeat, REPEATS_FIRST_SPARE_ID + (repeat - repeats.list.items), false);
    size_t number = 0;
    VECTOR_EACH (repeat, &repeats.list) {
        bool is_first = repeat == repeats.list.items || !text_equal(repeat[-1].name, repeat->name);
        number = repeats_give_name(&repeats, repeat, is_first ? 1 : number + 1);
    }
}

bool store_renumber_repeats(Store *store, int64_t run_id, int64_t step_id, Error *error) {
    database_begin_writing(store);
    repeats_renumber(store, run_id, step_id);
    return database_finish(store, error);
}
