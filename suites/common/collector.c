// Every copied vector is full, so that whoever adds to one gets new storage and leaves the shared items
// alone.
#include "suites/common/collector.h"

#include "suites/common/tests.h"
#include "support/fingerprint.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#define COLLECTOR_COPY_ITEMS(collector, vector) \
    ((vector)->capacity = (vector)->count, \
     (vector)->items = arena_copy((collector)->lasting, (vector)->items, \
                                  (vector)->count * sizeof(__typeof__(*(vector)->items))))

const char *collector_text(Collector *collector, const char *text) {
    char *kept = text ? table_get(&collector->texts, text) : NULL;
    if (text && !kept) {
        kept = text_copy(collector->lasting, text);
        table_put(&collector->scratch, &collector->texts, kept, kept);
    }
    return kept;
}

void collector_keep_list(Collector *collector, TextList *list) {
    Fingerprint print = {0};
    fingerprint_list(&print, list);
    FingerprintName key = fingerprint_spell(&print);
    const TextList *kept = table_get(&collector->lists, key.text);
    if (kept) {
        *list = *kept;
        return;
    }
    COLLECTOR_COPY_ITEMS(collector, list);
    VECTOR_EACH (item, list)
        *item = collector_text(collector, *item);
    table_put(&collector->scratch, &collector->lists, text_copy(&collector->scratch, key.text),
              arena_copy(&collector->scratch, list, sizeof *list));
}

static int collector_compare_name(const void *name, const void *test) {
    return strcmp(name, ((const Test *)test)->name);
}

// The same test as it was found for another toolchain; or NULL.
static const Test *collector_find_earlier(const Collector *collector, const char *name) {
    const TestList *earlier = collector->context.earlier_tests;
    return earlier && earlier->count
               ? bsearch(name, earlier->items, earlier->count, sizeof(Test), collector_compare_name)
               : NULL;
}

static bool collector_same_source(const TestSource *a, const TestSource *b) {
    bool same = text_equal(a->path, b->path) && a->language == b->language && a->back_ends == b->back_ends &&
                a->flags.count == b->flags.count;
    for (size_t i = 0; same && i < a->flags.count; i++)
        same = text_equal(a->flags.items[i], b->flags.items[i]);
    return same;
}

TestSourceList collector_sources(Collector *collector, TestSourceList sources) {
    COLLECTOR_COPY_ITEMS(collector, &sources);
    VECTOR_EACH (source, &sources) {
        source->path = text_copy(collector->lasting, source->path);
        collector_keep_list(collector, &source->flags);
    }
    return sources;
}

static void collector_keep_sources(Collector *collector, Test *kept, const Test *earlier) {
    bool same = earlier && earlier->sources.count == kept->sources.count;
    for (size_t i = 0; same && i < kept->sources.count; i++)
        same = collector_same_source(&kept->sources.items[i], &earlier->sources.items[i]);
    if (same) {
        kept->sources = earlier->sources;
        return;
    }
    kept->sources = collector_sources(collector, kept->sources);
}

static void collector_keep_checks(Collector *collector, Test *kept) {
    COLLECTOR_COPY_ITEMS(collector, &kept->checks);
    VECTOR_EACH (check, &kept->checks) {
        check->name = text_copy(collector->lasting, check->name);
        check->pattern = check->refusal ? NULL : collector_text(collector, check->pattern);
        check->refusal = collector_text(collector, check->refusal);
        check->expected_failure = collector_text(collector, check->expected_failure);
    }
}

// On the heap, since an arena would keep every size that the list has outgrown.
static void collector_append(TestList *tests, const Test *test) {
    if (tests->count == tests->capacity) {
        tests->capacity = tests->capacity * 2 + 1;
        tests->items = memory_resize(tests->items, memory_array_size(tests->capacity, sizeof *test));
    }
    tests->items[tests->count++] = *test;
}

void collector_add(Collector *collector, const Test *test) {
    Test kept = *test;
    const Test *earlier = collector_find_earlier(collector, test->name);
    kept.name = earlier ? earlier->name : text_copy(collector->lasting, test->name);
    const char **texts[] = {&kept.reason, &kept.program_name, &kept.expected_build_failure,
                            &kept.expected_run_failure};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = collector_text(collector, *texts[i]);
    collector_keep_list(collector, &kept.notes);
    collector_keep_list(collector, &kept.link_flags);
    collector_keep_list(collector, &kept.command);
    COLLECTOR_COPY_ITEMS(collector, &kept.runs);
    VECTOR_EACH (run, &kept.runs) {
        collector_keep_list(collector, &run->arguments);
        *run = (TestRun){collector_text(collector, run->directory), run->arguments,
                         collector_text(collector, run->input), collector_text(collector, run->output),
                         collector_text(collector, run->errors)};
    }
    collector_keep_sources(collector, &kept, earlier);
    COLLECTOR_COPY_ITEMS(collector, &kept.files);
    VECTOR_EACH (file, &kept.files)
        *file = (TestFile){collector_text(collector, file->name), collector_text(collector, file->target)};
    collector_keep_checks(collector, &kept);
    collector_append(&collector->tests, &kept);
}

// A piece at a time, so that a long list is never in memory twice.
static TestList collector_move_to_arena(Arena *arena, TestList tests) {
    enum { PIECE = 4096 };
    Test *items = arena_allocate_uninitialized(arena, memory_array_size(tests.count, sizeof *items));
    for (size_t left = tests.count, count; left; left -= count) {
        count = MINIMUM(left, (size_t)PIECE);
        tests.items = memory_resize(tests.items, left * sizeof *items);
        memcpy(items + left - count, tests.items + left - count, count * sizeof *items);
        malloc_trim(0);
    }
    free(tests.items);
    return (TestList){items, tests.count, tests.count};
}

bool collector_discover(CollectTests *collect, const SuiteContext *context, const SuiteSource *source,
                        const SuiteToolchain *toolchain, TestList *tests, Error *error) {
    Collector collector = {.lasting = context->arena, .context = *context};
    collector.context.arena = &collector.scratch;
    bool done = collect(&collector, source, toolchain, error);
    arena_release(&collector.scratch);
    tests_sort(&collector.tests);
    *tests = collector_move_to_arena(collector.lasting, collector.tests);
    return done;
}
