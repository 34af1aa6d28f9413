// Ties the lines of known-failures lists to tests, and applies them to results.
#include "runner/judge/known_failures.h"

#include "runner/judge/manifest.h"
#include "suites/common/compiler_name.h"

#include <fnmatch.h>
#include <string.h>

static const char *known_failures_last_component(const char *name) {
    const char *last = path_name(name), *separator = strstr(last, LIT_SEPARATOR);
    return separator ? separator + strlen(LIT_SEPARATOR) : last;
}

typedef struct Indexer {
    Arena *arena, scratch;
    const TextList *test_names;
    Table by_last_component, index;
} Indexer;

// Whether it has a wildcard that no backslash escapes.
static bool known_failures_is_glob(const char *pattern) {
    for (; *pattern; pattern++) {
        if (strchr("*?[", *pattern))
            return true;
        pattern += *pattern == '\\' && pattern[1];
    }
    return false;
}

static void known_failures_attach(Indexer *indexer, const char *test_name, KnownFailure *line) {
    KnownFailureList *lines = table_get(&indexer->index, test_name);
    if (!lines) {
        lines = ARENA_NEW(indexer->arena, KnownFailureList);
        table_put(indexer->arena, &indexer->index, test_name, lines);
    }
    VECTOR_PUSH(indexer->arena, lines, line);
}

// `check` is the part of the line's name that follows the test's, or NULL. It may be the name of one of our
// checks, or DejaGnu's for a result, so the line is attached under both readings.
static void known_failures_tie(Indexer *indexer, const char *test_name, KnownFailure *line,
                               const char *check) {
    Arena *arena = indexer->arena;
    line->matched = true;
    if (!check) {
        known_failures_attach(indexer, test_name, line);
        return;
    }
    KnownFailure copy = *line;
    copy.check = manifest_squeeze(arena, check);
    copy.is_glob |= known_failures_is_glob(check);
    known_failures_attach(indexer, test_name, arena_copy(arena, &copy, sizeof copy));
    if (manifest_interpret(arena, copy.check, &copy))
        known_failures_attach(indexer, test_name, arena_copy(arena, &copy, sizeof copy));
}

// Attaches the line to the tests that `name` means, and says whether it means any.
static bool known_failures_match(Indexer *indexer, KnownFailure *line, const char *name, const char *check) {
    const char *last = known_failures_last_component(name);
    const TextList *namesakes = table_get(&indexer->by_last_component, last);
    for (size_t i = 0; namesakes && i < namesakes->count; i++) {
        if (text_equal(namesakes->items[i], name) || (last == name && namesakes->count == 1)) {
            known_failures_tie(indexer, namesakes->items[i], line, check);
            return true;
        }
    }
    if (namesakes && last == name) {
        line->ambiguity = text_format(indexer->arena, "%s, %s%s", namesakes->items[0], namesakes->items[1],
                                      namesakes->count > 2 ? ", ..." : "");
        return true;
    }
    bool found = false;
    if (!strpbrk(name, "*?[\\"))
        return false;
    VECTOR_EACH (test, indexer->test_names) {
        if (fnmatch(name, last == name ? known_failures_last_component(*test) : *test, 0) != 0)
            continue;
        found = true;
        line->is_glob = known_failures_is_glob(name);
        known_failures_tie(indexer, *test, line, check);
    }
    return found;
}

// A name that means no test may be a test's name, a space, and one of its checks.
static void known_failures_place(Indexer *indexer, KnownFailure *line) {
    bool found = known_failures_match(indexer, line, line->name, NULL);
    for (const char *space = strchr(line->name, ' '); space && !found; space = strchr(space + 1, ' ')) {
        const char *file = text_copy_range(&indexer->scratch, line->name, (size_t)(space - line->name));
        found = known_failures_match(indexer, line, file, space + 1);
    }
}

Table known_failures_index(Arena *arena, const KnownFailureList *list, const TextList *test_names) {
    Indexer indexer = {arena, .test_names = test_names};
    VECTOR_EACH (name, test_names) {
        const char *last = known_failures_last_component(*name);
        TextList *namesakes = table_get(&indexer.by_last_component, last);
        if (!namesakes) {
            namesakes = ARENA_NEW(&indexer.scratch, TextList);
            table_put(&indexer.scratch, &indexer.by_last_component, last, namesakes);
        }
        VECTOR_PUSH(&indexer.scratch, namesakes, *name);
    }
    VECTOR_EACH (line, list)
        known_failures_place(&indexer, *line);
    arena_release(&indexer.scratch);
    return indexer.index;
}

// `check` is empty for the test's own result.
static bool known_failures_covers(const KnownFailure *line, const char *check) {
    return !line->check || text_equal(line->check, check) ||
           (*check && strpbrk(line->check, "*?[") && fnmatch(line->check, check, 0) == 0);
}

KnownFailureList known_failures_find(Arena *arena, const Table *index, const char *test_name,
                                     const char *result_name) {
    const KnownFailureList *listed = table_get(index, test_name);
    const char *rest = result_name + (text_starts_with(result_name, test_name) ? strlen(test_name) : 0);
    const char *check = listed ? manifest_squeeze(arena, rest) : "";
    KnownFailureList lines = {0};
    for (size_t i = 0; listed && i < listed->count; i++)
        if (known_failures_covers(listed->items[i], check))
            VECTOR_PUSH(arena, &lines, listed->items[i]);
    return lines;
}

Attributes attributes_of_step(Arena *arena, const StepRecord *step) {
    TextList opts = text_split(arena, step->optset, ',');
    return (Attributes){{[ATTRIBUTE_ARCH] = step->arch,
                         [ATTRIBUTE_FRONT] = opts.items[0],
                         [ATTRIBUTE_BACK] = opts.count > 1 ? opts.items[1] : NULL,
                         [ATTRIBUTE_FILETYPE] = step->filetype,
                         [ATTRIBUTE_MATTR] = step->mattr,
                         [ATTRIBUTE_PLATFORM] = step_record_platform(step),
                         [ATTRIBUTE_COMPILER] = step->toolchain}};
}

bool attributes_fit(const Attributes *set, const Attributes *configuration) {
    for (AttributeKind kind = 0; kind < ATTRIBUTE_KIND_COUNT; kind++) {
        const char *wanted = set->values[kind], *actual = configuration->values[kind];
        if (!wanted || (actual && text_equal(wanted, actual)))
            continue;
        bool family = kind == ATTRIBUTE_COMPILER && actual && compiler_name_is_known(actual) &&
                      text_starts_with(actual, wanted) && actual[strlen(wanted)] == '-';
        if (!family)
            return false;
    }
    return true;
}

// In Native Client's older lists, O0 and O3 are levels of the front end. Those have no phases or compilers.
bool known_failures_fits(const KnownFailure *line, const Attributes *configuration) {
    static const char *const FRONT_ENDS[][2] = {{"O0", "O0f"}, {"O3", "O3f"}};
    Attributes set = line->attributes;
    const char **front = &set.values[ATTRIBUTE_FRONT];
    if (attributes_fit(&set, configuration))
        return true;
    if (!*front || line->phase != PHASE_NONE || set.values[ATTRIBUTE_COMPILER] || line->check)
        return false;
    for (size_t i = 0; i < COUNT_OF(FRONT_ENDS); i++)
        *front = text_equal(*front, FRONT_ENDS[i][0]) ? FRONT_ENDS[i][1] : *front;
    return attributes_fit(&set, configuration);
}

bool known_failures_excuses_phase(const KnownFailure *line, Phase phase) {
    return line->excuse == EXCUSE_FAILURE && (line->phase == PHASE_NONE || line->phase == phase ||
                                              (line->phase < phase && phase <= line->last_phase));
}

static void known_failures_note(Arena *arena, Result *result, const char *note) {
    result->notes = result->notes ? text_format(arena, "%s\n%s", result->notes, note) : note;
}

static const char *known_failures_cite(Arena *arena, const KnownFailure *line) {
    return text_format(arena, "listed at %s%s%s", line->place, *line->reason ? ": " : "", line->reason);
}

// A line for a file says nothing of which of its checks fail.
static void known_failures_apply_to_pass(Arena *arena, const KnownFailureList *lines, const char *own,
                                         bool is_check, Result *result) {
    const char *expectation = own ? text_format(arena, "the test expects to fail: %s", own) : NULL;
    VECTOR_EACH (line, lines) {
        if ((*line)->flaky || (*line)->excuse == EXCUSE_PASS)
            return;
        if (!is_check || (*line)->check)
            expectation = known_failures_cite(arena, *line);
    }
    if (expectation) {
        result->verdict = VERDICT_XPASS;
        result->reason = text_format(arena, "passes, but %s%s", lines->count ? "is " : "", expectation);
    }
}

static void known_failures_apply_to_failure(Arena *arena, const KnownFailureList *lines, const char *own,
                                            Result *result) {
    const char *excuse = own ? text_format(arena, "the test expects to fail: %s", own) : NULL;
    VECTOR_EACH (line, lines)
        if (known_failures_excuses_phase(*line, result->phase))
            excuse = known_failures_cite(arena, *line);
    if (excuse) {
        result->verdict = VERDICT_XFAIL;
        known_failures_note(arena, result, excuse);
    } else if (lines->count && lines->items[0]->phase != PHASE_NONE) {
        known_failures_note(arena, result,
                            text_format(arena, "%s excuses only phase %s", lines->items[0]->place,
                                        phase_name(lines->items[0]->phase)));
    }
}

static KnownFailureList known_failures_lines(Arena *arena, const Table *index,
                                             const Attributes *configuration, const Test *test,
                                             const char *result_name) {
    KnownFailureList listed = known_failures_find(arena, index, test->name, result_name), lines = {0};
    VECTOR_EACH (line, &listed)
        if (!(*line)->expired && known_failures_fits(*line, configuration))
            VECTOR_PUSH(arena, &lines, *line);
    return lines;
}

bool known_failures_mention(Arena *arena, const Table *index, const Attributes *configuration,
                            const Test *test) {
    return test->expected_build_failure || test->expected_run_failure ||
           known_failures_lines(arena, index, configuration, test, test->name).count;
}

void known_failures_apply(Arena *arena, const Table *index, const Attributes *configuration, const Test *test,
                          bool by_translator, Result *result) {
    KnownFailureList lines = known_failures_lines(arena, index, configuration, test, result->test);
    bool is_check = !text_equal(result->test, test->name);
    // What a test expects of itself concerns building and running it, not its checks.
    const char *build = is_check ? NULL : test->expected_build_failure;
    const char *run = is_check ? NULL : test->expected_run_failure;
    bool ours = result->phase == PHASE_INSPECT || (by_translator && result->phase == PHASE_TRANSLATE);
    const char *own = result->phase >= PHASE_RUN ? run : build;
    if (result->verdict == VERDICT_PASS)
        known_failures_apply_to_pass(arena, &lines, build ? build : run, is_check, result);
    else if (result->verdict == VERDICT_FAIL || result->verdict == VERDICT_TIMEOUT)
        known_failures_apply_to_failure(arena, &lines, ours ? NULL : own, result);
}
