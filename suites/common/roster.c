// Every copied vector is full, so that whoever adds to one gets new storage and leaves the shared items
// alone.
#include "suites/common/roster.h"

#include "suites/common/fingerprint.h"
#include "suites/common/tests.h"

#define ROSTER_COPY_ITEMS(roster, vector) \
    ((vector)->capacity = (vector)->count, \
     (vector)->items = arena_copy((roster)->lasting, (vector)->items, \
                                  (vector)->count * sizeof(__typeof__(*(vector)->items))))

const char *roster_text(Roster *roster, const char *text) {
    char *kept = text ? table_get(&roster->texts, text) : NULL;
    if (text && !kept) {
        kept = text_copy(roster->lasting, text);
        table_put(&roster->scratch, &roster->texts, kept, kept);
    }
    return kept;
}

static void roster_keep_list(Roster *roster, TextList *list) {
    Fingerprint print = {0};
    fingerprint_list(&print, list);
    const char *key = fingerprint_name(&roster->scratch, &print);
    const TextList *kept = table_get(&roster->lists, key);
    if (kept) {
        *list = *kept;
        return;
    }
    ROSTER_COPY_ITEMS(roster, list);
    VECTOR_EACH (item, list)
        *item = roster_text(roster, *item);
    table_put(&roster->scratch, &roster->lists, key, arena_copy(&roster->scratch, list, sizeof *list));
}

void roster_add(Roster *roster, const Test *test) {
    Test kept = *test;
    const char **texts[] = {&kept.name, &kept.reason, &kept.program_name, &kept.expected_build_failure,
                            &kept.expected_run_failure};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = roster_text(roster, *texts[i]);
    roster_keep_list(roster, &kept.notes);
    roster_keep_list(roster, &kept.link_flags);
    roster_keep_list(roster, &kept.command);
    ROSTER_COPY_ITEMS(roster, &kept.runs);
    VECTOR_EACH (run, &kept.runs) {
        roster_keep_list(roster, &run->arguments);
        *run = (TestRun){roster_text(roster, run->directory), run->arguments, roster_text(roster, run->input),
                         roster_text(roster, run->output), roster_text(roster, run->errors)};
    }
    ROSTER_COPY_ITEMS(roster, &kept.sources);
    VECTOR_EACH (source, &kept.sources) {
        source->path = roster_text(roster, source->path);
        roster_keep_list(roster, &source->flags);
    }
    ROSTER_COPY_ITEMS(roster, &kept.files);
    VECTOR_EACH (file, &kept.files)
        *file = (TestFile){roster_text(roster, file->name), roster_text(roster, file->target)};
    VECTOR_PUSH(&roster->scratch, &roster->tests, kept);
}

bool roster_discover(RosterCollect *collect, const SuiteContext *context, const SuiteSource *source,
                     const SuiteToolchain *toolchain, TestList *tests, Error *error) {
    Roster roster = {.lasting = context->arena, .context = *context};
    roster.context.arena = &roster.scratch;
    bool done = collect(&roster, source, toolchain, error);
    *tests = roster.tests;
    tests_sort(tests);
    ROSTER_COPY_ITEMS(&roster, tests);
    arena_release(&roster.scratch);
    return done;
}
