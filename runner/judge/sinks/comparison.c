// Comparisons in words. What did not happen gets no line.
#include "runner/judge/sinks/comparison.h"

#include "runner/judge/sinks/grid.h"
#include "runner/judge/sinks/summary.h"

#include <math.h>

enum { COMPARISON_STEP_NAMES = 3 };

// `lines` is how many are listed without -v.
static const struct {
    Style style;
    size_t lines;
    const char *one, *many;
} KINDS[DIFFERENCE_KIND_COUNT] = {
    [DIFFERENCE_NEW_FAILURE] = {STYLE_BAD, 50, "new failure", "new failures"},
    [DIFFERENCE_LOST] = {STYLE_BAD, 20, "lost", "lost"},
    [DIFFERENCE_WORSE] = {STYLE_WARNING, 10, "slower or larger", "slower or larger"},
    [DIFFERENCE_FLAKY] = {STYLE_WARNING, 10, "flaky", "flaky"},
    [DIFFERENCE_EXCUSED] = {STYLE_WARNING, 10, "now expected to fail", "now expected to fail"},
    [DIFFERENCE_FIXED] = {STYLE_GOOD, 20, "fixed", "fixed"},
    [DIFFERENCE_BETTER] = {STYLE_GOOD, 5, "faster or smaller", "faster or smaller"},
    [DIFFERENCE_STILL_FAILING] = {STYLE_PLAIN, 0, "still failing", "still failing"},
    [DIFFERENCE_ADDED] = {STYLE_PLAIN, 0, "added", "added"},
    [DIFFERENCE_REMOVED] = {STYLE_PLAIN, 5, "gone", "gone"},
    [DIFFERENCE_LEFT_OUT] = {STYLE_PLAIN, 5, "left out", "left out"},
};

typedef struct Printer {
    Arena arena;
    Console *console;
    const Comparison *comparison;
    bool verbose;
} Printer;

static const char *comparison_label(Arena *arena, const StepPair *pair) {
    const char *label = step_record_label(arena, pair->after ? pair->after : pair->before);
    if (!pair->before || !pair->after || pair->before->id == pair->after->id)
        return label;
    return text_format(arena, "%s -> %s", step_record_label(arena, pair->before), label);
}

static const char *comparison_count(Arena *arena, DifferenceKind kind, size_t count) {
    return text_format(arena, "%zu %s", count, count == 1 ? KINDS[kind].one : KINDS[kind].many);
}

static const char *comparison_verdict(Verdict verdict) {
    return verdict == VERDICT_ABSENT ? "absent" : verdict_name(verdict);
}

static const char *comparison_detail(Arena *arena, const Difference *difference) {
    if (difference->kind == DIFFERENCE_WORSE || difference->kind == DIFFERENCE_BETTER)
        return text_format(arena, "%s%s",
                           summary_movement(arena, difference->metric, (double)difference->old_value,
                                            (double)difference->new_value),
                           difference->regression ? ", a regression" : "");
    return text_format(
        arena, "%s%s -> %s%s%s%s%s", comparison_verdict(difference->before),
        difference->passed_in ? text_format(arena, " in run %lld", (long long)difference->passed_in) : "",
        comparison_verdict(difference->after), difference->phase ? " in " : "",
        difference->phase ? phase_name(difference->phase) : "", difference->reason ? ": " : "",
        difference->reason ? difference->reason : "");
}

// Each metric gets its share of a list that is cut, or a slower linker would hide all the larger code.
static size_t comparison_lines_for_each_metric(const DifferenceList *list, size_t lines) {
    unsigned metrics = 0;
    VECTOR_EACH (each, list)
        metrics |= 1u << each->metric;
    size_t count = (size_t)__builtin_popcount(metrics);
    return list->count <= lines || !count ? lines : (lines + count - 1) / count;
}

static void comparison_print_kind(Printer *printer, DifferenceKind kind) {
    const DifferenceList *list = &printer->comparison->differences[kind];
    size_t lines = printer->verbose ? list->count : KINDS[kind].lines;
    if (!lines || !list->count)
        return;
    console_print(printer->console, KINDS[kind].style, "\n%s (%zu)", difference_kind_title(kind),
                  list->count);
    size_t share = comparison_lines_for_each_metric(list, lines), taken[METRIC_COUNT] = {0}, shown = 0;
    Arena arena = {0};
    VECTOR_EACH (each, list) {
        if (taken[each->metric]++ >= share)
            continue;
        const StepPair *pair = each->pair;
        console_print(printer->console, STYLE_PLAIN, "  %s [%s] %s", each->test,
                      step_record_label(&arena, pair->after ? pair->after : pair->before),
                      comparison_detail(&arena, each));
        arena_reset(&arena);
        shown++;
    }
    arena_release(&arena);
    summary_print_remainder(printer->console, list->count - shown);
}

static const char *comparison_tool_change(Arena *arena, const ToolChange *change) {
    const ToolRecord *before = change->before, *after = change->after;
    if (!before || !after)
        return text_format(arena, "%s: %s -> %s", (before ? before : after)->role,
                           before ? before->command : "none", after ? after->command : "none");
    if (!text_equal(before->version, after->version))
        return text_format(arena, "%s: %s -> %s", after->role,
                           *before->version ? before->version : before->command,
                           *after->version ? after->version : after->command);
    if (!text_equal(before->command, after->command))
        return text_format(arena, "%s: %s -> %s", after->role, before->command, after->command);
    return text_format(arena, "%s: %s, digest %.12s -> %.12s", after->role, after->command, before->digest,
                       after->digest);
}

// Each change once, with the architectures where it occurs.
static void comparison_print_tools(Printer *printer) {
    Arena *arena = &printer->arena;
    TextList changes = {0};
    Table archs = {0};
    VECTOR_EACH (pair, &printer->comparison->pairs)
        VECTOR_EACH (tool, &pair->tools) {
            const char *text = comparison_tool_change(arena, tool);
            TextList *where = table_get(&archs, text);
            if (!where) {
                table_put(arena, &archs, text, where = ARENA_NEW(arena, TextList));
                VECTOR_PUSH(arena, &changes, text);
            }
            if (!text_list_contains(where, pair->after->arch))
                VECTOR_PUSH(arena, where, pair->after->arch);
        }
    if (changes.count)
        console_print(printer->console, STYLE_BOLD, "\nTools that differ");
    VECTOR_EACH (change, &changes)
        console_print(printer->console, STYLE_PLAIN, "  %s [%s]", *change,
                      text_join(arena, table_get(&archs, *change), " "));
}

static void comparison_print_steps(Printer *printer) {
    Arena *arena = &printer->arena;
    VECTOR_EACH (pair, &printer->comparison->pairs) {
        const char *problem = pair->after ? step_record_problem(arena, pair->after) : NULL;
        if (problem)
            console_print_tagged(printer->console, STYLE_BAD, comparison_label(arena, pair), ": %s", problem);
        else if (!pair->before || !pair->after)
            console_print(printer->console, STYLE_WARNING, "%s: only on the %s side",
                          comparison_label(arena, pair), pair->before ? "first" : "second");
    }
}

static void comparison_add_means(Grid *grid, const char *label, const MeanRatio *means,
                                 const MeanRatio *overall) {
    grid_add_row(grid, means == overall ? STYLE_BOLD : STYLE_PLAIN);
    grid_add(grid, label);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        if (overall[metric].count)
            grid_add(grid, means[metric].count ? summary_ratio(grid->arena, means[metric].ratio) : "-");
}

// Over time, a step gets a row of its own only if one of its means moved.
static bool comparison_deserves_row(const Printer *printer, const StepPair *pair) {
    bool always = printer->verbose || (pair->before && pair->after && pair->before->id != pair->after->id);
    always |= pair->regressed_means != 0;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        if (pair->means[metric].count &&
            (always || fabs(pair->means[metric].ratio - 1) >= (metric_is_time(metric) ? 0.05 : 0.001)))
            return true;
    return false;
}

static void comparison_print_means(Printer *printer) {
    const Comparison *comparison = printer->comparison;
    Grid grid = {&printer->arena, .right_aligned = ~(uint64_t)1};
    grid_add_heading(&grid, "Geometric means");
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        if (comparison->means[metric].count)
            grid_add(&grid, metric_title(metric));
    if (grid.rows.items[0].cells.count == 1)
        return;
    VECTOR_EACH (pair, &comparison->pairs)
        if (comparison_deserves_row(printer, pair))
            comparison_add_means(&grid, text_format(grid.arena, "  %s", comparison_label(grid.arena, pair)),
                                 pair->means, comparison->means);
    if (comparison->pairs.count > 1 || grid.rows.count == 1)
        comparison_add_means(&grid, "  all steps", comparison->means, comparison->means);
    console_print(printer->console, STYLE_PLAIN, "%s", "");
    grid_print(&grid, printer->console);
}

static void comparison_print_left_out(Printer *printer, bool unlike, const char *why) {
    Arena *arena = &printer->arena;
    TextList parts = {0};
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        MeanRatio mean = printer->comparison->means[metric];
        size_t count = unlike ? mean.unlike : mean.too_short;
        if (count)
            VECTOR_PUSH(arena, &parts,
                        text_format(arena, "%zu of %s", count,
                                    summary_count(arena, mean.count + mean.too_short + mean.unlike,
                                                  metric_title(metric))));
    }
    if (parts.count)
        console_print(printer->console, STYLE_DIM, "%s, and left out: %s", why,
                      text_join(arena, &parts, ", "));
}

static void comparison_print_mean_notes(Printer *printer) {
    Arena *arena = &printer->arena;
    const Comparison *comparison = printer->comparison;
    comparison_print_left_out(printer, false, "Too short to measure");
    comparison_print_left_out(printer, true,
                              "Timed in different ways (see --no-warm and --samples, or use 'tcrun ab')");
    VECTOR_EACH (pair, &comparison->pairs)
        for (Metric metric = 0; metric < METRIC_COUNT; metric++)
            if (pair->regressed_means >> metric & 1)
                console_print_tagged(printer->console, STYLE_BAD, comparison_label(arena, pair),
                                     ": mean %s %s, a regression", metric_title(metric),
                                     summary_ratio(arena, pair->means[metric].ratio));
}

static TextList comparison_count_kinds(Arena *arena, const Comparison *comparison, bool of_metrics) {
    TextList parts = {0};
    for (DifferenceKind kind = 0; kind < DIFFERENCE_KIND_COUNT; kind++)
        if (comparison->differences[kind].count &&
            of_metrics == (kind == DIFFERENCE_WORSE || kind == DIFFERENCE_BETTER))
            VECTOR_PUSH(arena, &parts, comparison_count(arena, kind, comparison->differences[kind].count));
    return parts;
}

static const char *comparison_describe_verdicts(Arena *arena, const Comparison *comparison) {
    TextList parts = comparison_count_kinds(arena, comparison, false);
    size_t unfinished = 0;
    VECTOR_EACH (pair, &comparison->pairs)
        unfinished += pair->after && step_record_problem(arena, pair->after);
    if (unfinished)
        VECTOR_PUSH(arena, &parts, summary_count(arena, unfinished, "unfinished step"));
    return parts.count ? text_join(arena, &parts, ", ") : "no verdict changed";
}

static const char *comparison_describe_measurements(Arena *arena, const Comparison *comparison) {
    TextList parts = comparison_count_kinds(arena, comparison, true);
    size_t regressions = 0, means = 0;
    VECTOR_EACH (difference, &comparison->differences[DIFFERENCE_WORSE])
        regressions += difference->regression;
    VECTOR_EACH (pair, &comparison->pairs)
        regressions += (size_t)__builtin_popcount(pair->regressed_means);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        means += comparison->means[metric].count;
    if (regressions || comparison->differences[DIFFERENCE_WORSE].count)
        VECTOR_PUSH(arena, &parts,
                    regressions ? summary_count(arena, regressions, "regression") : "no regression");
    return parts.count ? text_join(arena, &parts, ", ") : means ? "no test stands out" : "none compared";
}

static void comparison_print_verdict(Printer *printer) {
    Arena *arena = &printer->arena;
    const Comparison *comparison = printer->comparison;
    bool has_failures = comparison->differences[DIFFERENCE_NEW_FAILURE].count ||
                        comparison->differences[DIFFERENCE_LOST].count;
    console_print(printer->console, STYLE_PLAIN, "%s", "");
    console_print_tagged(
        printer->console,
        comparison->regressions ? STYLE_BAD
        : has_failures          ? STYLE_WARNING
                                : STYLE_GOOD,
        comparison->regressions ? "REGRESSED"
        : has_failures          ? "Within --fail-on"
                                : "No regressions",
        ": %s compared, %s. Measurements: %s", summary_count(arena, comparison->common, "result"),
        comparison_describe_verdicts(arena, comparison), comparison_describe_measurements(arena, comparison));
}

static const char *comparison_side_name(Arena *arena, const CompareSide *side) {
    return side->steps.count ? summary_run_name(arena, &side->run) : "nothing";
}

void comparison_print(Console *console, const Comparison *comparison, bool verbose) {
    Printer printer = {.console = console, comparison, verbose};
    const RunRecord *before = &comparison->before.run, *after = &comparison->after.run;
    if (before->id == after->id)
        console_print(console, STYLE_BOLD, "Within %s", summary_run_name(&printer.arena, after));
    else
        console_print(console, STYLE_BOLD, "From %s to %s", summary_run_name(&printer.arena, before),
                      summary_run_name(&printer.arena, after));
    VECTOR_EACH (part, &comparison->parts)
        console_print(console, STYLE_BOLD, "and from %s to %s",
                      comparison_side_name(&printer.arena, &(*part)->before),
                      comparison_side_name(&printer.arena, &(*part)->after));
    comparison_print_steps(&printer);
    for (DifferenceKind kind = 0; kind < DIFFERENCE_KIND_COUNT; kind++)
        comparison_print_kind(&printer, kind);
    comparison_print_tools(&printer);
    comparison_print_means(&printer);
    comparison_print_mean_notes(&printer);
    comparison_print_verdict(&printer);
    arena_release(&printer.arena);
}

static void comparison_add_news(Arena *arena, const Comparison *comparison, DifferenceKind kind,
                                TextList *parts) {
    TextList names = {0};
    size_t count = 0;
    VECTOR_EACH (difference, &comparison->differences[kind])
        if ((kind != DIFFERENCE_WORSE || difference->regression) && count++ <= COMPARISON_STEP_NAMES)
            VECTOR_PUSH(arena, &names,
                        count > COMPARISON_STEP_NAMES ? "..." : result_short_name(difference->test));
    if (count)
        VECTOR_PUSH(arena, parts,
                    text_format(arena, "%s (%s)", comparison_count(arena, kind, count),
                                text_join(arena, &names, ", ")));
}

static const char *comparison_describe_news(Arena *arena, const Comparison *comparison) {
    static const DifferenceKind NEWS[] = {DIFFERENCE_NEW_FAILURE, DIFFERENCE_LOST, DIFFERENCE_WORSE,
                                          DIFFERENCE_EXCUSED, DIFFERENCE_FIXED};
    TextList parts = {0}, roles = {0};
    for (size_t i = 0; i < COUNT_OF(NEWS); i++)
        comparison_add_news(arena, comparison, NEWS[i], &parts);
    MeanRatio size = comparison->means[METRIC_TEXT_BYTES];
    if (size.count && fabs(size.ratio - 1) >= 0.001)
        VECTOR_PUSH(arena, &parts, text_format(arena, "code size %s", summary_ratio(arena, size.ratio)));
    if (!parts.count)
        VECTOR_PUSH(arena, &parts, "nothing new");
    VECTOR_EACH (pair, &comparison->pairs)
        VECTOR_EACH (tool, &pair->tools)
            VECTOR_PUSH(arena, &roles, (tool->after ? tool->after : tool->before)->role);
    return text_format(arena, "since %s: %s%s%s", summary_run_name(arena, &comparison->before.run),
                       text_join(arena, &parts, ", "), roles.count ? "; changed: " : "",
                       text_join(arena, &roles, ", "));
}

const char *comparison_describe_step(Store *store, Arena *arena, const RunRecord *run,
                                     const StepRecord *step) {
    Comparison comparison;
    Error error;
    if (!compare_step(store, arena, run, step, &comparison, &error))
        return text_format(arena, "cannot compare with the previous run: %s", error.message);
    return comparison.before.run.id ? comparison_describe_news(arena, &comparison) : NULL;
}
