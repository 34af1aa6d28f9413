// Result lines, the matrix table and the closing line.
#include "runner/judge/sinks/summary.h"

#include "runner/judge/sinks/grid.h"

#include <math.h>

const char *summary_configuration(Arena *arena, const StepRecord *step) {
    const char *configuration = step_record_configuration(arena, step);
    return step->has_rival ? text_format(arena, "%s %s", configuration, step->toolchain) : configuration;
}

const char *summary_toolchain(Arena *arena, const StepRecord *step) {
    const char *flags = step_record_flags(arena, step);
    return *flags ? text_format(arena, "%s %s", step->toolchain, flags) : step->toolchain;
}

const char *summary_result_text(Arena *arena, const StepRecord *step, const Result *result) {
    const char *phase = result->phase ? text_format(arena, " %s:", phase_name(result->phase)) : "";
    return text_format(arena, "%s [%s]%s%s%s%s", result->test, summary_configuration(arena, step), phase,
                       result->reason ? " " : "", result->reason ? result->reason : "",
                       result->reused ? " (reused)" : "");
}

void summary_print_result(Console *console, const StepRecord *step, const Result *result,
                          bool check_excludes) {
    Arena arena = {0};
    console_print_tagged(console, console_style_of(verdict_severity(result->verdict, check_excludes)),
                         verdict_name(result->verdict), ": %s", summary_result_text(&arena, step, result));
    arena_release(&arena);
}

const char *summary_run_name(Arena *arena, const RunRecord *run) {
    return text_format(arena, "run %lld (%s%son %s)", (long long)run->id, run->revision ? run->revision : "",
                       run->revision ? " " : "", run->machine);
}

const char *summary_count(Arena *arena, size_t count, const char *noun) {
    return text_format(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

const char *summary_ratio(Arena *arena, double ratio) {
    double percent = 100 * (ratio - 1);
    if (ratio >= 2)
        return text_format(arena, "%.2fx", ratio);
    return ratio == 1 ? "same" : text_format(arena, "%+.*f%%", fabs(percent) < 0.1 ? 2 : 1, percent);
}

const char *summary_movement(Arena *arena, Metric metric, double before, double after) {
    return text_format(arena, "%s %s -> %s (%s)", metric_title(metric),
                       metric_describe(arena, metric, before), metric_describe(arena, metric, after),
                       summary_ratio(arena, after / before));
}

void summary_print_remainder(Console *console, size_t count) {
    if (count)
        console_print(console, STYLE_DIM, "  and %zu more; -v shows them", count);
}

Severity summary_severity(const RunRecord *run, const StepRecordList *steps) {
    Severity worst = SEVERITY_GOOD;
    VECTOR_EACH (step, steps) {
        Severity severity = step_record_severity(step, run->check_excludes);
        worst = MAXIMUM(worst, severity);
    }
    return worst;
}

const char *summary_severity_name(Severity severity) {
    static const char *const NAMES[] = {"ok", "warnings", "FAILED", "ERROR"};
    return NAMES[severity];
}

static Tally summary_total(const StepRecordList *steps) {
    Tally total = {0};
    VECTOR_EACH (step, steps) {
        for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
            total.verdicts[verdict] += step->tally.verdicts[verdict];
        total.reused += step->tally.reused;
    }
    return total;
}

static bool summary_has_column(const Tally *total, Verdict verdict) {
    return total->verdicts[verdict] || verdict == VERDICT_PASS || verdict == VERDICT_FAIL;
}

static void summary_add_step(Grid *grid, const RunRecord *run, const StepRecord *step, const Tally *total) {
    Severity severity = step_record_severity(step, run->check_excludes);
    grid_add_row(grid, severity == SEVERITY_GOOD ? STYLE_PLAIN : console_style_of(severity));
    StepRecord variant = *step;
    variant.arch = STEP_UNKNOWN;
    const char *names[] = {step->suite, step->arch, step_record_configuration(grid->arena, &variant),
                           summary_toolchain(grid->arena, step)};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        grid_add(grid, names[i]);
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (summary_has_column(total, verdict))
            grid_add_count(grid, step->tally.verdicts[verdict]);
    size_t recorded = tally_total(&step->tally);
    grid_add(grid, recorded < step->planned
                       ? text_format(grid->arena, "unfinished: %zu of %zu", recorded, step->planned)
                       : summary_severity_name(severity));
}

void summary_print_matrix(Console *console, const RunRecord *run, const StepRecordList *steps) {
    Arena arena = {0};
    Grid grid = {.arena = &arena};
    Tally total = summary_total(steps);
    grid_add_heading(&grid, "suite|arch|opt set|compiler");
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (summary_has_column(&total, verdict))
            grid_add(&grid, verdict_name(verdict));
    grid_add(&grid, "result");
    VECTOR_EACH (step, steps)
        summary_add_step(&grid, run, step, &total);
    grid_print(&grid, console);
    arena_release(&arena);
}

void summary_print_verdict(Console *console, const RunRecord *run, const StepRecordList *steps) {
    Arena arena = {0};
    Tally total = summary_total(steps);
    Severity severity = summary_severity(run, steps);
    const char *word = summary_severity_name(severity), *missing = "";
    if (tally_total(&total) < run->planned) {
        word = run->status == RUN_RUNNING ? "running" : "INCOMPLETE";
        missing = text_format(&arena, ", %zu not run", run->planned - tally_total(&total));
    }
    if (run->problem)
        word = run->status == RUN_RUNNING ? "running" : "INCOMPLETE";
    const char *time =
        run->seconds.known && run->seconds.value
            ? text_format(&arena, " in %s", console_duration(&arena, (double)run->seconds.value))
            : "";
    console_print_tagged(console, console_style_of(severity),
                         text_format(&arena, "Run %lld %s", (long long)run->id, word), ": %s%s%s",
                         tally_describe(&arena, &total), missing, time);
    arena_release(&arena);
}

void summary_print_tools(Console *console, const ToolRecordList *tools) {
    VECTOR_EACH (tool, tools)
        console_print(console, STYLE_PLAIN, "  %-14s  %s%s%s%s%.12s", tool->role, tool->command,
                      *tool->version ? ": " : "", tool->version, *tool->digest ? ", digest " : "",
                      tool->digest);
}
