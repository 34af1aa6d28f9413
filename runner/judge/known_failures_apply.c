// Applies the lines of known-failures lists to results.
#include "runner/judge/known_failures.h"

#include "results/hosted.h"
#include "suites/common/compiler_name.h"

#include <ctype.h>
#include <string.h>

Attributes attributes_of_step(Arena *arena, const StepRecord *step) {
    TextList opts = hosted_board(step) ? (TextList){0} : text_split(arena, step->optset, ',');
    return (Attributes){{[ATTRIBUTE_ARCH] = step->arch,
                         [ATTRIBUTE_TOOL] = hosted_tool(arena, step),
                         [ATTRIBUTE_BOARD] = hosted_board(step),
                         [ATTRIBUTE_FRONT] = opts.count ? opts.items[0] : NULL,
                         [ATTRIBUTE_BACK] = opts.count > 1 ? opts.items[1] : NULL,
                         [ATTRIBUTE_FILETYPE] = step->filetype,
                         [ATTRIBUTE_MATTR] = step->mattr,
                         [ATTRIBUTE_PLATFORM] = step_record_platform(step),
                         [ATTRIBUTE_COMPILER] = step->toolchain}};
}

// "gcc" stands for each version, and "gcc-12" for each labelled build.
static bool attributes_cover_compiler(const char *wanted, const char *actual) {
    if (!text_starts_with(actual, wanted))
        return false;
    const char *rest = actual + strlen(wanted);
    if (*rest == '-' && isdigit((unsigned char)rest[1]) && !strchr(wanted, '-') &&
        compiler_name_is_known(wanted))
        rest += 1 + strspn(rest + 1, "0123456789");
    return !*rest || *rest == TOOLCHAIN_LABEL_MARK;
}

bool attributes_fit(const Attributes *set, const Attributes *configuration) {
    for (AttributeKind kind = 0; kind < ATTRIBUTE_KIND_COUNT; kind++) {
        const char *wanted = set->values[kind], *actual = configuration->values[kind];
        if (wanted && !(actual && (kind == ATTRIBUTE_COMPILER ? attributes_cover_compiler
                                                              : text_equal)(wanted, actual)))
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
    return text_format(arena, LISTED_NOTE "%s%s%s", line->place, *line->reason ? ": " : "", line->reason);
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

static KnownFailureList known_failures_in_force(Arena *arena, KnownFailureList listed,
                                                const Attributes *configuration) {
    KnownFailureList lines = {0};
    VECTOR_EACH (line, &listed)
        if (!(*line)->expired && known_failures_fits(*line, configuration))
            VECTOR_PUSH(arena, &lines, *line);
    return lines;
}

static KnownFailureList known_failures_lines(Arena *arena, const KnownFailureIndex *index,
                                             const Attributes *configuration, const Test *test,
                                             const char *result_name) {
    return known_failures_in_force(arena, known_failures_find(arena, index, test->name, result_name),
                                   configuration);
}

bool known_failures_mention(Arena *arena, const KnownFailureIndex *index, const Attributes *configuration,
                            const Test *test) {
    return test->expected_build_failure || test->expected_run_failure ||
           known_failures_lines(arena, index, configuration, test, test->name).count;
}

void known_failures_apply(Arena *arena, const KnownFailureIndex *index, const Attributes *configuration,
                          const Test *test, bool by_translator, Result *result) {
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

// A manifest's line excuses only the status that it names.
static bool known_failures_excuses_check(const KnownFailure *line, const Result *check) {
    if (check->verdict == VERDICT_XPASS)
        return line->excuse == EXCUSE_PASS;
    if (check->verdict != VERDICT_ERROR)
        return verdict_failed(check->verdict) && known_failures_excuses_phase(line, check->phase);
    return hosted_is_unresolved(check->reason) &&
           (line->entry ? line->excuse == EXCUSE_UNRESOLVED
                        : known_failures_excuses_phase(line, check->phase));
}

static void known_failures_excuse_check(Arena *arena, const KnownFailureList *lines, Result *check) {
    VECTOR_EACH (line, lines) {
        if (!known_failures_excuses_check(*line, check))
            continue;
        check->verdict = check->verdict == VERDICT_XPASS ? VERDICT_PASS : VERDICT_XFAIL;
        known_failures_note(arena, check, known_failures_cite(arena, *line));
        return;
    }
}

// The errors of a test that was cut short may all come of that, so none is excused.
static bool known_failures_is_cut_short(const Result *results, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (hosted_is_cut_short(&results[i]))
            return true;
    return false;
}

bool known_failures_apply_hosted(Arena *arena, const KnownFailureIndex *index,
                                 const Attributes *configuration, Result *results, size_t count) {
    KnownFailureList *lines = ARENA_ARRAY(arena, KnownFailureList, count);
    bool is_cut_short = known_failures_is_cut_short(results, count), has_pass = false, has_news = false;
    Table failed = {0}; // a line whose name is repeated has done its job if one of them fails
    for (size_t i = 1; i < count; i++) {
        Result *check = &results[i];
        const char *name = hosted_name(arena, check);
        lines[i] = known_failures_in_force(
            arena, known_failures_find_hosted(arena, index, check->origin, name), configuration);
        if (verdict_failed(check->verdict))
            table_put(arena, &failed, name, check);
        has_pass |= check->verdict == VERDICT_PASS;
        if (!is_cut_short || check->verdict != VERDICT_ERROR)
            known_failures_excuse_check(arena, &lines[i], check);
    }
    const char *file = hosted_file(results->origin);
    if (has_pass && !failed.count)
        lines[0] =
            known_failures_in_force(arena, known_failures_find(arena, index, file, file), configuration);
    for (size_t i = 0; i < count; i++) {
        Result *result = &results[i];
        if (result->verdict != VERDICT_PASS || hosted_is_excused(result) ||
            table_get(&failed, hosted_name(arena, result)))
            continue;
        known_failures_apply_to_pass(arena, &lines[i], NULL, i > 0, result);
        VECTOR_EACH (line, &lines[i])
            has_news |= !i || (*line)->check;
    }
    return has_news;
}
