// Trends in words, newest first. Sizes change far more often than times, so each has a list of its own.
#include "runner/cli/print/trends.h"

#include "runner/judge/sinks/summary.h"

enum { TRENDS_LINE_LIMIT = 15 };

typedef struct TrendPrinter {
    Arena arena; // for the line in hand
    Console *console;
    size_t limit;
    bool several_machines;
} TrendPrinter;

static const char *trends_when(Arena *arena, const RunRecord *run) {
    if (run->revision)
        return text_format(arena, "%s (run %lld)", run->revision, (long long)run->id);
    return text_format(arena, "run %lld (%.10s)", (long long)run->id, run->started);
}

static void trends_print_line(TrendPrinter *printer, const Track *track, const char *test, const char *text) {
    console_print(printer->console, STYLE_PLAIN, "  %s%s[%s%s%s] %s", test, *test ? " " : "",
                  step_record_label(&printer->arena, &track->step), printer->several_machines ? " on " : "",
                  printer->several_machines ? track->machine : "", text);
    arena_reset(&printer->arena);
}

// Returns how many lines to print.
static size_t trends_begin_list(TrendPrinter *printer, const char *title, size_t count) {
    if (count)
        console_print(printer->console, STYLE_BOLD, "\n%s (%zu)", title, count);
    return MINIMUM(count, printer->limit);
}

static void trends_print_failures(TrendPrinter *printer, const Trend *trend) {
    Arena *arena = &printer->arena;
    size_t shown = trends_begin_list(printer, "Failing", trend->failures.count);
    for (size_t i = 0; i < shown; i++) {
        const Failure *failure = &trend->failures.items[i];
        const char *pass =
            failure->last_pass.run
                ? text_format(arena, "last passed at %s%s", trends_when(arena, failure->last_pass.run),
                              history_describe_pass(arena, &failure->last_pass, failure->track))
                : "never passed";
        trends_print_line(printer, failure->track, failure->test,
                          text_format(arena, "%s since %s, %s; %s", verdict_name(failure->verdict),
                                      trends_when(arena, failure->track->runs.items[failure->position]),
                                      summary_count(arena, failure->count, "run"), pass));
    }
    summary_print_remainder(printer->console, trend->failures.count - shown);
}

static void trends_print_flakes(TrendPrinter *printer, const Trend *trend) {
    size_t shown = trends_begin_list(printer, "Flakiest", trend->flakes.count);
    for (size_t i = 0; i < shown; i++) {
        const Flake *flake = &trend->flakes.items[i];
        trends_print_line(printer, flake->track, flake->test,
                          text_format(&printer->arena, "%s in %s",
                                      summary_count(&printer->arena, flake->flakes, "flake"),
                                      summary_count(&printer->arena, flake->count, "run")));
    }
    summary_print_remainder(printer->console, trend->flakes.count - shown);
}

// `total` may be more than the list still holds.
static void trends_print_changes(TrendPrinter *printer, const char *title, const ChangeList *changes,
                                 size_t total) {
    Arena *arena = &printer->arena;
    size_t shown = trends_begin_list(printer, title, total);
    shown = MINIMUM(shown, changes->count);
    for (size_t i = 0; i < shown; i++) {
        const Change *change = &changes->items[i];
        const char *movement = change->test
                                   ? summary_movement(arena, change->metric, change->before, change->after)
                                   : text_format(arena, "%s %s", metric_title(change->metric),
                                                 summary_ratio(arena, change->after / change->before));
        trends_print_line(printer, change->track, change->test ? change->test : "",
                          text_format(arena, "%s at %s", movement,
                                      trends_when(arena, change->track->runs.items[change->position])));
    }
    if (shown < total && printer->limit > shown)
        console_print(printer->console, STYLE_DIM, "  and %zu older; --json has all", total - shown);
    else
        summary_print_remainder(printer->console, total - shown);
}

void trends_print(Console *console, const Trend *trend, bool verbose) {
    Arena arena = {0};
    TrendPrinter printer = {.console = console, verbose ? SIZE_MAX : TRENDS_LINE_LIMIT};
    size_t longest = 0;
    VECTOR_EACH (track, &trend->tracks) {
        printer.several_machines |= !text_equal(track->machine, trend->tracks.items[0].machine);
        longest = MAXIMUM(longest, track->runs.count);
    }
    ChangeList times = {0}, sizes = {0};
    VECTOR_EACH (change, &trend->changes) {
        ChangeList *list = change->metric == METRIC_TEXT_BYTES ? &sizes : &times;
        VECTOR_PUSH(&arena, list, *change);
    }
    console_print(console, STYLE_BOLD, "%s, with up to %s of history",
                  summary_count(&arena, trend->tracks.count, "configuration"),
                  summary_count(&arena, longest, "run"));
    trends_print_failures(&printer, trend);
    trends_print_flakes(&printer, trend);
    trends_print_changes(&printer, "Changes in geometric means", &trend->mean_changes,
                         trend->mean_changes.count);
    trends_print_changes(&printer, "Changes in time", &times, trend->change_count - trend->size_change_count);
    trends_print_changes(&printer, "Changes in size", &sizes, trend->size_change_count);
    if (!trend->failures.count && !trend->flakes.count && !trend->change_count && !trend->mean_changes.count)
        console_print(console, STYLE_GOOD, "No failures, flakes or changes");
    if (longest < TREND_MINIMUM_RUNS)
        console_print(console, STYLE_DIM, "Changes in time need %d runs or more to show.",
                      TREND_MINIMUM_RUNS);
    arena_release(&printer.arena);
    arena_release(&arena);
}
