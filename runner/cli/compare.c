// `tcrun compare`: which two sides the user means.
#include "results/compare/gate.h"
#include "runner/cli/commands.h"
#include "runner/judge/sinks/comparison.h"

#include <limits.h>
#include <string.h>

static bool cli_compare_read_baseline(Store *store, Arena *arena, const char *attributes,
                                      Comparison *comparison, Error *error) {
    const CompareSide *after = &comparison->after;
    RunRecord previous;
    if (!compare_find_previous(store, arena, &after->run, after->steps.items[0].id, &previous, error))
        return false;
    if (!previous.id)
        return error_set(error,
                         "there is no run before run %lld with the same tests; name two runs to compare",
                         (long long)after->run.id);
    comparison->looks_between = true;
    return compare_read_side(store, arena, text_format(arena, "%lld%s", (long long)previous.id, attributes),
                             &comparison->before, error);
}

static bool cli_compare_read_side(Store *store, Arena *arena, const char *operand, CompareSide *side,
                                  Error *error) {
    bool read = compare_read_side(store, arena, operand, side, error);
    if (side->run.problem)
        return error_set(error, "run %lld is incomplete, and has no test to compare: %s",
                         (long long)side->run.id, side->run.problem);
    return read;
}

// In "last:O2b_sz last:O2b_sz,sandbox" the first side means the steps that the second does not name.
static void cli_compare_separate(StepRecordList *wider, const StepRecordList *narrower) {
    size_t count = 0;
    VECTOR_EACH (step, wider) {
        bool shared = false;
        VECTOR_EACH (other, narrower)
            shared |= other->id == step->id;
        if (!shared)
            wider->items[count++] = *step;
    }
    wider->count = count ? count : wider->count;
}

static bool cli_compare_operands(Store *store, Arena *arena, const TextList *operands, Comparison *comparison,
                                 Error *error) {
    const char *first = operands->count ? operands->items[0] : "last", *attributes = strchrnul(first, ':');
    const char *second = operands->count == 2 ? operands->items[1] : text_format(arena, "last%s", attributes);
    CompareSide *before = &comparison->before, *after = &comparison->after;
    if (!cli_compare_read_side(store, arena, first, before, error) ||
        !cli_compare_read_side(store, arena, second, after, error))
        return false;
    if (before->run.id != after->run.id)
        return compare_sides(store, arena, comparison, error);
    if (operands->count < 2 && !*attributes)
        return compare_night(store, arena, arena_copy(arena, &after->run, sizeof after->run), comparison,
                             error);
    if (operands->count < 2 && !cli_compare_read_baseline(store, arena, attributes, comparison, error))
        return false;
    if (operands->count == 2 && before->steps.count > after->steps.count)
        cli_compare_separate(&before->steps, &after->steps);
    else if (operands->count == 2)
        cli_compare_separate(&after->steps, &before->steps);
    return compare_sides(store, arena, comparison, error);
}

// Adds to the error, and is false.
static bool cli_compare_suggest_rivals(const CompareSide *side, Error *error) {
    VECTOR_EACH (step, &side->steps)
        for (const StepRecord *first = side->steps.items; first < step; first++)
            if (step_record_alike(first, step))
                return error_set(error, "%s, or two compilers, as in 'tcrun compare last:%s last:%s'",
                                 error->message, first->toolchain, step->toolchain);
    return false;
}

static bool cli_compare_in_store(Store *store, Arena *arena, const TextList *operands, Comparison *comparison,
                                 Error *error) {
    if (!cli_compare_operands(store, arena, operands, comparison, error))
        return text_ends_with(error->message, "name two runs to compare") &&
               cli_compare_suggest_rivals(&comparison->after, error);
    const CompareSide *before = &comparison->before, *after = &comparison->after;
    if (comparison->common == comparison->unsupported && !comparison->regressions &&
        (comparison->common || comparison->filter.keeps))
        return error_set(error, "nothing to compare: no test%s was tried on both sides",
                         comparison->filter.keeps ? " that the filters keep" : "");
    return comparison->common || comparison->regressions ||
           error_set(
               error,
               "runs %lld and %lld have no test in common in steps that match; pick one configuration on"
               " each side, as in 'tcrun compare %lld:x86-64,O2 %lld:x86-64,O3'",
               (long long)before->run.id, (long long)after->run.id, (long long)before->run.id,
               (long long)after->run.id);
}

// A match of a file's name covers its checks.
static bool cli_compare_keeps(void *self, const char *test) {
    char file[PATH_MAX];
    snprintf(file, sizeof file, "%.*s", (int)strcspn(test, " "), test);
    return selection_keeps_check(self, file, test);
}

// What [run] leaves out of a run must not hide a loss from its comparison.
static bool cli_compare_select(Arena *arena, const Settings *settings, const TextList *operands,
                               Comparison *comparison, Error *error) {
    SelectionSettings filters = {settings->plan.selection.filters, .excluding_place = "--filter-out"};
    if (settings_origin(settings, "filter-out").layer == LAYER_COMMAND_LINE)
        filters.excluding_filters = settings->plan.selection.excluding_filters;
    Selection *selection = ARENA_NEW(arena, Selection);
    if (filters.filters.count || filters.excluding_filters.count)
        comparison->filter = (TestFilter){selection, cli_compare_keeps};
    Store *store = selection_read(arena, &filters, selection, error)
                       ? store_open(settings->database, STORE_EXISTING, error)
                       : NULL;
    bool compared = store && cli_compare_in_store(store, arena, operands, comparison, error);
    store_close(store);
    selection_release(selection);
    return compared;
}

static bool cli_compare(Context *context, const Settings *settings, const TextList *operands, int *status,
                        Error *error) {
    if (operands->count > 2)
        return error_set(error, "give at most two runs, as in 'tcrun compare 11 12'");
    Arena *arena = &context->arena;
    Comparison comparison = {0};
    Gate gate = {0};
    VECTOR_EACH (rule, &settings->gates)
        if (!gate_add(arena, &gate, *rule, error))
            return error_set(error, "--fail-on: %s", error->message);
    if (!cli_compare_select(arena, settings, operands, &comparison, error))
        return false;
    if (settings->gates.count && !gate_apply(arena, &gate, &comparison, error))
        return error_set(error, "--fail-on cannot decide: %s", error->message);
    if (settings->json)
        comparison_print_json(&comparison);
    else
        comparison_print(&context->console, &comparison, settings->verbose);
    *status = severity_exit_status(comparison.regressions ? SEVERITY_FAILURE : SEVERITY_GOOD);
    return true;
}

const Subcommand SUBCOMMAND_COMPARE = {
    .name = "compare",
    .use = FOR_COMPARE,
    .operands = "[A [B]] ",
    .summary = "show what changed between two runs, or two configurations",
    .description =
        "A and B are runs, each with optional attributes after a colon. B defaults to 'last'; alone, the\n"
        "last run, with all that was imported for its revision, is set against the latest earlier run of\n"
        "the same tests. Exits 1 on a new failure or on lost coverage. Between runs of one compiler, so does\n"
        "a time that doubles (with --samples 3, one that rises by 10%) or code that grows by 10%.\n"
        "--fail-on replaces these rules. METRIC is one such as compile_ms, run_ms or text_bytes.",
    .examples = "  tcrun compare\n"
                "  tcrun compare 11 12 --filter ieee/\n"
                "  tcrun compare last:O3f,O2b last:O3f,O2b_sz\n"
                "  tcrun compare last:gcc-12 last:gcc-16 --fail-on verdicts,mean:text_bytes=2\n",
    .perform = cli_compare,
};
