// A configured lit directory. Long-lived workers, each the suite's own lit with worker/ loaded into it, list
// the tests and run them.
#include "suites/common/source.h"
#include "suites/common/tests.h"
#include "suites/lit/inputs.h"
#include "suites/lit/report.h"
#include "suites/lit/request.h"
#include "support/message.h"
#include "support/table.h"

#include <stdlib.h>
#include <string.h>

enum { LIT_SILENCE_SECONDS = 1200, LIT_COMPLAINT_LIMIT = 1200 };

typedef enum ListingField { FIELD_NAME = 1, FIELD_DIGEST, FIELD_POOL, FIELD_DEPTH, FIELD_WORDS } ListingField;

// The engine's pipes move out of the way of all that lit reads and prints.
static const char START[] = "PYTHONPATH=$0${PYTHONPATH:+:$PYTHONPATH} exec \"$@\" 3<&0 4>&1 </dev/null >&2";

typedef struct Listing {
    SuiteContext *context;
    const SuiteHarness *harness;
    const TextList *lit;
    const char *root;
    Table texts; // that many tests share
    TestList *tests;
    Error *error;
} Listing;

static bool lit_open(SuiteContext *context, const char *source, SuiteSource *opened, Error *error) {
    if (!inputs_open(context, source, opened, error))
        return false;
    bool varies = false;
    VECTOR_EACH (option, &context->options)
        varies |= strstr(*option, "{arch}") || strstr(*option, "{triple}");
    if (context->toolchain_count > 1 && !varies)
        return error_set(
            error,
            "lit=%s would run the same commands for every architecture; choose one with --arch, or tell them apart under [suite lit], as in 'option = subdirectory={arch}/test' or 'option = param=target={triple}'",
            source);
    return true;
}

static const char *lit_expand(Arena *arena, const char *text, const SuiteToolchain *toolchain) {
    return text_replace(arena, text_replace(arena, text, "{arch}", toolchain->arch), "{triple}",
                        toolchain->triple);
}

static const TextList *lit_command(SuiteContext *context, const SuiteSource *source,
                                   const SuiteToolchain *toolchain) {
    Arena *arena = context->arena;
    TextList command = text_list_of(arena, source->program);
    VECTOR_EACH (option, &context->options)
        if (text_starts_with(*option, "param="))
            text_list_add(arena, &command, "--param", lit_expand(arena, strchr(*option, '=') + 1, toolchain),
                          NULL);
    return arena_copy(arena, &command, sizeof command);
}

// Python would otherwise leave compiled files in the source. lit wants a path, which a worker does not use.
static const SuiteHarness *lit_harness(SuiteContext *context, const TextList *lit, double seconds) {
    Arena *arena = context->arena;
    SuiteHarness *harness = ARENA_NEW(arena, SuiteHarness);
    text_list_add(arena, &harness->command, "/bin/sh", "-c", START,
                  path_join(arena, context->data_directory, "lit/worker"), NULL);
    text_list_append(arena, &harness->command, lit);
    VECTOR_PUSH(arena, &harness->command, ".");
    text_list_add(arena, &harness->variables,
                  text_format(arena, "PYTHONPYCACHEPREFIX=%s/lit/python", context->cache_directory),
                  text_format(arena, "TCRUN_SECONDS=%.6e", seconds), NULL);
    harness->silence_seconds = seconds + LIT_SILENCE_SECONDS;
    harness->is_whole_identity = true;
    return harness;
}

static const char *lit_complaint(Arena *arena, const char *output) {
    TextList lines = text_split(arena, output, '\n'), kept = {0};
    VECTOR_EACH (line, &lines)
        if (**line && !strstr(*line, ": note: "))
            VECTOR_PUSH(arena, &kept, *line);
    const char *text = text_join(arena, &kept, "\n");
    return text + (strlen(text) > LIT_COMPLAINT_LIMIT ? strlen(text) - LIT_COMPLAINT_LIMIT : 0);
}

static const char *lit_share(Listing *listing, const char *text) {
    Arena *arena = listing->context->arena;
    char *copy = table_get(&listing->texts, text);
    if (!copy) {
        copy = text_copy(arena, text);
        table_put(arena, &listing->texts, copy, copy);
    }
    return copy;
}

// One array holds the words, the digest that the worker checks, and the rest of the test's identity.
static void lit_add_test(Listing *listing, const Message *record) {
    Arena *arena = listing->context->arena;
    const char **words = ARENA_ARRAY(arena, const char *, WORD_COUNT + 2);
    for (size_t i = 0; i < WORD_COUNT; i++)
        words[i] = i == WORD_PATH ? text_copy(arena, message_text(record, FIELD_WORDS + i))
                                  : lit_share(listing, message_text(record, FIELD_WORDS + i));
    words[WORD_COUNT] = lit_share(listing, message_text(record, FIELD_DIGEST));
    words[WORD_COUNT + 1] = VECTOR_LAST(&listing->harness->variables);
    SuiteRequest request = {listing->harness,
                            {words, WORD_COUNT + 1, WORD_COUNT + 1},
                            {words, WORD_COUNT + 2, WORD_COUNT + 2},
                            words[WORD_SUITE],
                            lit_share(listing, message_text(record, FIELD_POOL)),
                            (unsigned)strtoul(message_text(record, FIELD_DEPTH), NULL, 10),
                            text_equal(words[WORD_KIND], "shell")};
    TestExtras extras = {.request = arena_copy(arena, &request, sizeof request)};
    VECTOR_PUSH(arena, listing->tests,
                (Test){text_copy(arena, message_text(record, FIELD_NAME)),
                       .extras = arena_copy(arena, &extras, sizeof extras), .expectation = listing->lit});
}

static bool lit_take_listing(void *self, Arena *arena, size_t index, const SuiteAnswer *answer) {
    Listing *listing = self;
    (void)index;
    if (answer->failure)
        return error_set(listing->error, "lit cannot list the tests of %s:\n%s", listing->root,
                         *answer->errors ? lit_complaint(arena, answer->errors) : answer->failure);
    Arena scratch = {0};
    Message record;
    bool is_whole = true;
    for (Bytes rest = answer->output; is_whole && message_take(&scratch, &rest, &record) == MESSAGE_TAKEN;
         arena_reset(&scratch)) {
        const char *text = message_text(&record, FIELD_NAME);
        if (text_equal(message_text(&record, 0), "test") && tests_selected(listing->context, text))
            lit_add_test(listing, &record);
        else if (text_equal(message_text(&record, 0), "warning") && text_starts_with(text, "input "))
            is_whole = error_set(listing->error, "lit says: %s", text);
    }
    arena_release(&scratch);
    return is_whole;
}

// A configuration may ask its tools anything, so the listing is never cached.
static bool lit_discover(SuiteContext *context, const SuiteSource *source, const SuiteToolchain *toolchain,
                         TestList *tests, Error *error) {
    Arena *arena = context->arena;
    const TextList *lit = lit_command(context, source, toolchain);
    Listing listing = {
        context, lit_harness(context, lit, toolchain->run_seconds), lit, source->root, .tests = tests, error};
    SuiteRequest request = {listing.harness, text_list_of(arena, "list"), .group = "lit's tests"};
    *tests = (TestList){0};
    if (!inputs_list(context, source,
                     lit_expand(arena, source_setting(context, "subdirectory", ""), toolchain),
                     &request.words, error) ||
        !context->host.ask(context->host.self, &(SuiteRequestList){&request, 1, 1},
                           (SuiteListener){&listing, lit_take_listing}, error))
        return false;
    tests_sort(tests);
    return true;
}

const Suite LIT_SUITE = {
    .name = "lit",
    .step_name = "lit",
    .summary = "an LLVM build, or any lit directory or test, with the tools that it names",
    .timeout_seconds = 600,
    .builds_itself = true,
    .joins_sources = true,
    .open = lit_open,
    .discover = lit_discover,
    .report = report_results,
};
