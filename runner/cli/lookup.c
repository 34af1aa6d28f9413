// Names, and parts of names.
#include "runner/cli/lookup.h"

#include "results/hosted.h"
#include "support/spelling.h"

#include <string.h>

enum { LOOKUP_CANDIDATE_LIMIT = 10 };

typedef struct Lookup {
    Arena *arena;
    bool takes_origins;
    TextList names;
    Table seen;
} Lookup;

static void lookup_note(Lookup *lookup, const char *name) {
    if (table_get(&lookup->seen, name))
        return;
    VECTOR_PUSH(lookup->arena, &lookup->names, text_copy(lookup->arena, name));
    table_put(lookup->arena, &lookup->seen, VECTOR_LAST(&lookup->names), lookup);
}

static void lookup_collect(void *self, const Result *result) {
    Lookup *lookup = self;
    if (result->origin && lookup->takes_origins && !table_get(&lookup->seen, hosted_file(result->origin))) {
        lookup_note(lookup, hosted_part(lookup->arena, result->origin));
        lookup_note(lookup, hosted_file(result->origin));
    }
    lookup_note(lookup, result->test);
}

// A part of a file's name fits its checks too. Names arrive in order, so a file comes before its checks.
static TextList lookup_drop_checks(Arena *arena, TextList names) {
    TextList kept = {0};
    Table seen = {0};
    VECTOR_EACH (name, &names) {
        if (!table_get(&seen, text_copy_range(arena, *name, strcspn(*name, " "))))
            VECTOR_PUSH(arena, &kept, *name);
        table_put(arena, &seen, *name, &seen);
    }
    return kept;
}

// Of all the results, or only of those that `test` names in full.
static bool lookup_read(Lookup *lookup, Store *store, int64_t run_id, const StepRecordList *steps,
                        const char *test, Error *error) {
    VECTOR_EACH (step, steps) {
        ResultQuery query = {run_id,         step->id,
                             test,           .visit = lookup_collect,
                             .self = lookup, .with_hosted_checks = lookup->takes_origins};
        if (!store_visit_results(store, &query, error))
            return false;
    }
    return true;
}

static const char *lookup_find(Lookup lookup, Store *store, int64_t run_id, const StepRecordList *steps,
                               const char *wanted, Error *error) {
    Arena *arena = lookup.arena;
    Lookup exact = lookup;
    if (!lookup_read(&exact, store, run_id, steps, wanted, error))
        return NULL;
    if (table_get(&exact.seen, wanted))
        return wanted;
    if (!lookup_read(&lookup, store, run_id, steps, NULL, error))
        return NULL;
    if (table_get(&lookup.seen, wanted))
        return wanted;
    TextList ending = {0}, containing = {0}, short_names = {0};
    const char *suffix = text_format(arena, "/%s", wanted);
    VECTOR_EACH (name, &lookup.names) {
        if (text_ends_with(*name, suffix))
            VECTOR_PUSH(arena, &ending, *name);
        if (strstr(*name, wanted))
            VECTOR_PUSH(arena, &containing, *name);
        VECTOR_PUSH(arena, &short_names, strchr(wanted, '/') ? *name : result_short_name(*name));
    }
    TextList found = lookup_drop_checks(arena, ending.count ? ending : containing);
    if (found.count == 1)
        return found.items[0];
    size_t count = found.count;
    found.count = MINIMUM(count, (size_t)LOOKUP_CANDIDATE_LIMIT);
    if (count)
        error_set(error, "'%s' could mean %zu tests; give more of the name:\n  %s", wanted, count,
                  text_join(arena, &found, "\n  "));
    else
        error_set(error, "run %lld: %s", (long long)run_id,
                  spelling_unknown(arena, "test", wanted, &short_names));
    return NULL;
}

const char *lookup_test(Store *store, Arena *arena, int64_t run_id, const StepRecordList *steps,
                        const char *wanted, Error *error) {
    return lookup_find((Lookup){.arena = arena}, store, run_id, steps, wanted, error);
}

const char *lookup_test_or_origin(Store *store, Arena *arena, int64_t run_id, const StepRecordList *steps,
                                  const char *wanted, Error *error) {
    return lookup_find((Lookup){arena, .takes_origins = true}, store, run_id, steps, wanted, error);
}
