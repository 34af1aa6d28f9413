// The terminal and Markdown show the same tables. All text of users and tools goes through ab_quote.
#include "runner/cli/print/ab.h"

#include "runner/judge/sinks/grid.h"
#include "runner/judge/sinks/summary.h"
#include "support/command.h"
#include "support/visible.h"

#include <math.h>
#include <string.h>

// How many are listed without -v; changes for each metric.
enum { AB_LISTED_DIFFERENCES = 30, AB_LISTED_CHANGES = 10 };

static const char *const STANDINGS[STANDING_COUNT] = {[STANDING_EXACT] = "measured",
                                                      [STANDING_SAME] = "the same",
                                                      [STANDING_SAMPLED] = "measured",
                                                      [STANDING_TOO_SMALL] = "too small to measure",
                                                      [STANDING_SELF_TIMED] = "left out as micro-benchmarks"};

typedef struct AbPrinter {
    Arena arena;
    Console *console;
    const AbReport *report;
    bool is_markdown;
} AbPrinter;

const char *ab_measure_name(const Study *study, Metric metric) {
    if (metric_is_time(metric))
        return study_counts(study, metric) ? "instructions" : "CPU time";
    return metric == METRIC_PEAK_MEMORY ? "resident size" : "exact";
}

// In Markdown, a code span within a table's cell: only there is text safe from links and mentions too.
static const char *ab_quote(AbPrinter *printer, const char *text) {
    Arena *arena = &printer->arena;
    text = visible_text(arena, bytes_of_text(secrets_mask_text(arena, &printer->console->secrets, text)), "");
    if (!printer->is_markdown || !*text)
        return text;
    const char *fence = "`";
    while (strstr(text, fence))
        fence = text_format(arena, "%s`", fence);
    return text_format(arena, "%s %s %s", fence, text_replace(arena, text, "|", "\\|"), fence);
}

static void ab_print_line(AbPrinter *printer, Style style, const char *text) {
    const char *mark = printer->is_markdown && style != STYLE_PLAIN ? "**" : "";
    console_print(printer->console, style, "\n%s%s%s", mark, text, mark);
}

static void ab_print_grid(AbPrinter *printer, const Grid *grid) {
    console_print(printer->console, STYLE_PLAIN, "%s", "");
    if (!printer->is_markdown) {
        grid_print(grid, printer->console);
        return;
    }
    VECTOR_EACH (row, &grid->rows) {
        console_print(printer->console, STYLE_PLAIN, "| %s |", text_join(grid->arena, &row->cells, " | "));
        const char *rule = "|";
        for (size_t i = 0; row == grid->rows.items && i < row->cells.count; i++)
            rule = text_format(grid->arena, "%s%s|", rule, grid->right_aligned >> i & 1 ? "--:" : "---");
        if (row == grid->rows.items)
            console_print(printer->console, STYLE_PLAIN, "%s", rule);
    }
}

static void ab_print_remainder(AbPrinter *printer, size_t count) {
    if (count)
        ab_print_line(printer, STYLE_PLAIN,
                      text_format(&printer->arena, "And %zu more, which -v lists.", count));
}

static void ab_print_sides(AbPrinter *printer) {
    const AbReport *report = printer->report;
    Grid grid = {.arena = &printer->arena};
    grid_add_heading(&grid, "Side|Run|Options|Configuration");
    for (size_t side = 0; side < STUDY_SIDES; side++) {
        TextList labels = {0};
        VECTOR_EACH (pair, &report->study.pairs)
            VECTOR_PUSH(grid.arena, &labels, step_record_label(grid.arena, (*pair)->sides[side].record));
        grid_add_row(&grid, STYLE_PLAIN);
        grid_add(&grid, study_side_name(side));
        grid_add_count(&grid, (size_t)report->runs[side].id);
        grid_add(&grid, ab_quote(printer, report->request->sides[side].options));
        grid_add(&grid, ab_quote(printer, text_join(grid.arena, &labels, "; ")));
    }
    ab_print_grid(printer, &grid);
}

static const char *ab_test_name(AbPrinter *printer, const StudyPair *pair, const char *test) {
    if (printer->report->study.pairs.count > 1)
        test = text_format(&printer->arena, "%s [%s]", test,
                           step_record_label(&printer->arena, pair->sides[STUDY_B].record));
    return ab_quote(printer, test);
}

// Those that B makes worse come first.
static void ab_print_differences(AbPrinter *printer) {
    const Study *study = &printer->report->study;
    size_t limit = printer->console->verbose ? SIZE_MAX : AB_LISTED_DIFFERENCES;
    if (!study->differences.count)
        return;
    Grid grid = {.arena = &printer->arena};
    grid_add_heading(&grid, "Verdicts that differ|A|B|Reason");
    for (int passes = 0; passes < 2; passes++)
        VECTOR_EACH (each, &study->differences) {
            if (verdict_passed(each->verdicts[STUDY_B]) != passes || grid.rows.count > limit)
                continue;
            grid_add_row(&grid, passes ? STYLE_WARNING : STYLE_BAD);
            grid_add(&grid, ab_test_name(printer, each->pair, each->test));
            for (const Verdict *verdict = each->verdicts; verdict < each->verdicts + STUDY_SIDES; verdict++)
                grid_add(&grid, *verdict == VERDICT_COUNT ? "absent" : verdict_name(*verdict));
            grid_add(&grid, ab_quote(printer, each->reason ? each->reason : ""));
        }
    ab_print_grid(printer, &grid);
    ab_print_remainder(printer, study->differences.count + 1 - grid.rows.count);
}

static void ab_add_figure(Grid *grid, const Figure *figure) {
    double margin = figure->radius + figure->bias;
    grid_add(grid, summary_ratio(grid->arena, exp(figure->centre)));
    grid_add(grid, margin > 0 ? text_format(grid->arena, "%s to %s",
                                            summary_ratio(grid->arena, exp(figure->centre - margin)),
                                            summary_ratio(grid->arena, exp(figure->centre + margin)))
                              : "exact");
}

static const char *ab_direction(const Figure *figure) {
    if (metric_is_time(figure->metric))
        return figure->centre > 0 ? "slower" : "faster";
    return figure->centre > 0 ? "larger" : "smaller";
}

static Style ab_style(const Figure *figure) {
    return !figure_is_real(figure) ? STYLE_PLAIN : figure->centre > 0 ? STYLE_WARNING : STYLE_GOOD;
}

static const char *ab_describe_tests(Arena *arena, const Mean *mean) {
    TextList parts = {0};
    for (Standing standing = STANDING_EXACT; standing < STANDING_COUNT; standing++) {
        size_t count = mean->tests[standing] - (standing == STANDING_SAMPLED ? mean->unsampled : 0);
        if (count)
            VECTOR_PUSH(arena, &parts, text_format(arena, "%zu %s", count, STANDINGS[standing]));
    }
    if (mean->unsampled)
        VECTOR_PUSH(arena, &parts, text_format(arena, "%zu not reached", mean->unsampled));
    return text_join(arena, &parts, ", ");
}

static void ab_print_means(AbPrinter *printer) {
    Grid grid = {&printer->arena, .right_aligned = 1 << 1};
    grid_add_heading(&grid, "B against A|Geometric mean|Interval|Finding|Measure|Tests");
    VECTOR_EACH (mean, &printer->report->findings.means) {
        const Figure *figure = &mean->figure;
        bool is_known = mean_is_known(mean), is_sampled = mean->tests[STANDING_SAMPLED];
        grid_add_row(&grid, ab_style(figure));
        grid_add(&grid, metric_title(figure->metric));
        if (is_known)
            ab_add_figure(&grid, figure);
        else
            grid_add(&grid, "-"), grid_add(&grid, "-");
        grid_add(&grid, !is_known                ? "not measured"
                        : figure_is_real(figure) ? ab_direction(figure)
                        : is_sampled             ? "no difference found"
                                                 : "the same");
        grid_add(&grid, is_sampled ? ab_measure_name(&printer->report->study, figure->metric) : "-");
        grid_add(&grid, ab_describe_tests(grid.arena, mean));
    }
    if (grid.rows.count > 1)
        ab_print_grid(printer, &grid);
}

static void ab_print_changes(AbPrinter *printer) {
    const FigureList *changes = &printer->report->findings.changes;
    size_t listed[METRIC_COUNT] = {0};
    Grid grid = {&printer->arena, .right_aligned = 1 << 2};
    grid_add_heading(&grid, "Real changes|Metric|Change|Interval");
    VECTOR_EACH (change, changes) {
        if (listed[change->metric]++ >= AB_LISTED_CHANGES && !printer->console->verbose)
            continue;
        grid_add_row(&grid, ab_style(change));
        grid_add(&grid, ab_test_name(printer, change->test->pair, change->test->name));
        grid_add(&grid, metric_title(change->metric));
        ab_add_figure(&grid, change);
    }
    if (changes->count)
        ab_print_grid(printer, &grid);
    ab_print_remainder(printer, changes->count + 1 - grid.rows.count);
}

static const char *ab_describe_reach(Arena *arena, double reach) {
    double percent = 100 * expm1(reach);
    return percent < 100 ? text_format(arena, "%.*f%%", percent < 0.1 ? 3 : percent < 10, percent)
                         : "over 100%";
}

static void ab_print_reach(AbPrinter *printer) {
    Grid grid = {&printer->arena, .right_aligned = ~(uint64_t)1};
    grid_add_heading(&grid, "Least change that could be seen|In the mean|In a typical test");
    VECTOR_EACH (mean, &printer->report->findings.means) {
        if (!mean->tests[STANDING_SAMPLED])
            continue;
        grid_add_row(&grid, STYLE_PLAIN);
        grid_add(&grid, metric_title(mean->figure.metric));
        grid_add(&grid, ab_describe_reach(grid.arena, figure_reach(&mean->figure)));
        grid_add(&grid, ab_describe_reach(grid.arena, mean->usual_reach));
    }
    if (grid.rows.count > 1)
        ab_print_grid(printer, &grid);
}

static void ab_print_notes(AbPrinter *printer) {
    Arena *arena = &printer->arena;
    const Study *study = &printer->report->study;
    bool joins = false, is_hosted = false, is_wrapped = false;
    VECTOR_EACH (pair, &study->pairs) {
        const Suite *suite = (*pair)->sides[STUDY_A].group->suite->settings->suite;
        for (const StudyStep *step = (*pair)->sides; step < (*pair)->sides + STUDY_SIDES; step++)
            is_wrapped |= step->configuration->platform.run_prefix.count != 0;
        joins |= study_joins_translation(*pair);
        is_hosted |= suite->settle_harness || suite->builds_itself;
    }
    if (study->samples)
        ab_print_line(printer, STYLE_PLAIN,
                      text_format(arena, "%s of samples in %s%s. All intervals hold together 19 times in 20.",
                                  summary_count(arena, study->samples, "pair"),
                                  console_duration(arena, study->seconds),
                                  study->is_out_of_time ? ", when the budget was spent" : ""));
    if (joins)
        ab_print_line(printer, STYLE_PLAIN,
                      "Compile time includes translation, since only one side has that step.");
    if (is_wrapped && study_count_sampled(study, METRIC_RUN))
        ab_print_line(printer, STYLE_PLAIN,
                      "Run time includes the emulator or wrapper, and nothing that runs on another machine.");
    if (is_hosted)
        ab_print_line(
            printer, STYLE_PLAIN,
            "Under a suite's own harness, peak memory is not measured, and the same code is not recognised.");
    if (study->pinned_file)
        ab_print_line(
            printer, STYLE_WARNING,
            text_format(arena,
                        "The tools' intervals are wide, because %s could not be read afresh from the disk."
                        " Another process may be using it.",
                        ab_quote(printer, study->pinned_file)));
}

static const char *ab_describe_measurements(Arena *arena, const AbReport *report) {
    TextList news = {0}, reaches = {0}, gaps = {0};
    VECTOR_EACH (mean, &report->findings.means) {
        const Figure *figure = &mean->figure;
        const char *title = metric_title(figure->metric);
        if (!mean_is_known(mean))
            VECTOR_PUSH(arena, &gaps, text_format(arena, "%s not measured", title));
        else if (figure_is_real(figure))
            VECTOR_PUSH(arena, &news,
                        text_format(arena, "%s %s", title, summary_ratio(arena, exp(figure->centre))));
        else if (mean->tests[STANDING_SAMPLED])
            VECTOR_PUSH(
                arena, &reaches,
                text_format(arena, "%s of %s", ab_describe_reach(arena, figure_reach(figure)), title));
    }
    if (report->findings.changes.count)
        VECTOR_PUSH(arena, &news,
                    text_format(arena, "%s in single tests",
                                summary_count(arena, report->findings.changes.count, "real change")));
    if (!news.count && reaches.count)
        VECTOR_PUSH(arena, &news,
                    text_format(arena, "no difference found; the means would have shown %s",
                                text_join(arena, &reaches, ", ")));
    if (!news.count && !gaps.count)
        return report->findings.means.count ? "the same" : "none";
    return text_format(arena, "%s%s%s", text_join(arena, &news, ", "), news.count && gaps.count ? "; " : "",
                       text_join(arena, &gaps, ", "));
}

static void ab_print_conclusion(AbPrinter *printer) {
    Arena *arena = &printer->arena;
    const AbReport *report = printer->report;
    const Study *study = &report->study;
    const char *results = summary_count(arena, study->results, "result");
    const char *verdicts = study->differences.count ? text_format(arena, "VERDICTS DIFFER in %zu of %s",
                                                                  study->differences.count, results)
                                                    : text_format(arena, "Verdicts agree in %s", results);
    Severity severity = ab_severity(report);
    ab_print_line(
        printer, severity == SEVERITY_GOOD ? STYLE_BOLD : STYLE_BAD,
        text_format(arena, "%s%s%s%s%s. Measurements: %s.", report->problem ? "ERROR: " : "",
                    report->problem ? report->problem : "", report->problem ? ". " : "", verdicts,
                    study->failing ? text_format(arena, " (%zu failing on both sides)", study->failing) : "",
                    ab_describe_measurements(arena, report)));
}

static void ab_print_tables(AbPrinter *printer) {
    ab_print_sides(printer);
    ab_print_differences(printer);
    ab_print_means(printer);
    ab_print_changes(printer);
    ab_print_reach(printer);
    ab_print_notes(printer);
}

void ab_print(Console *console, const AbReport *report, const char *database) {
    AbPrinter printer = {.console = console, .report = report};
    if (console->quiet || console->stream != stdout) {
        ab_print_differences(&printer);
    } else {
        ab_print_tables(&printer);
        console_print(console, STYLE_DIM, "\nBoth sides are stored: tcrun compare %lld %lld%s%s",
                      (long long)report->runs[STUDY_A].id, (long long)report->runs[STUDY_B].id,
                      database ? " --db " : "", database ? command_quote_word(&printer.arena, database) : "");
    }
    ab_print_conclusion(&printer);
    arena_release(&printer.arena);
}

void ab_print_markdown(Console *console, const AbReport *report) {
    Console plain = {stdout, .verbose = console->verbose, .secrets = console->secrets};
    AbPrinter printer = {.console = &plain, report, .is_markdown = true};
    ab_print_conclusion(&printer);
    ab_print_tables(&printer);
    arena_release(&printer.arena);
    console_release(&plain);
}
