#include "runner/cli/run_end.h"

#include "results/json.h"
#include "results/trend/trend.h"
#include "runner/judge/sinks/causes.h"
#include "runner/judge/sinks/summary.h"
#include "support/command.h"

#include <string.h>

static void run_end_explain_change(Context *context, const Settings *settings, const char *tool) {
    const char *message = text_format(
        &context->arena,
        "%s changed during the run, so it was stopped; run again once the tools are in place", tool);
    if (settings->run.annotate)
        sink_annotate_failure(&context->console, settings->run.annotate, message);
    console_error(&context->console, message);
}

static void run_end_explain(Context *context, const Settings *settings, const RunEnd *end, int interruption) {
    Arena *arena = &context->arena;
    Console *console = &context->console;
    if (interruption)
        console_warning(console, "interrupted by SIG%s; the finished results are kept",
                        sigabbrev_np(interruption));
    else if (end->changed_tool)
        run_end_explain_change(context, settings, end->changed_tool);
    else if (!end->store_failed && console->done < end->view.run.planned)
        console_warning(console, "stopped early by --max-failures %u", settings->run.max_failures);
    VECTOR_EACH (step, &end->view.steps)
        if (!step->error && step->tally.verdicts[VERDICT_UNSUPPORTED] == step->planned)
            console_error(console,
                          text_format(arena, "%s %s: %s; 'tcrun show -v last' gives the reasons", step->suite,
                                      summary_configuration(arena, step), step_record_problem(arena, step)));
}

// Each compiler against the first that did the same work.
static void run_end_suggest_comparisons(Context *context, const RunView *view, const char *database) {
    Arena *arena = &context->arena;
    TextList commands = {0};
    VECTOR_EACH (step, &view->steps) {
        const StepRecord *first = view->steps.items;
        while (!step_record_alike(first, step))
            first++;
        TextList words = {0};
        text_list_add(arena, &words, "tcrun", "compare",
                      text_format(arena, "%lld:%s", (long long)view->run.id, first->toolchain),
                      text_format(arena, "%lld:%s", (long long)view->run.id, step->toolchain),
                      database ? "--db" : NULL, database, NULL);
        const char *command = command_quote(arena, &words);
        if (first != step && !text_list_contains(&commands, command))
            VECTOR_PUSH(arena, &commands, command);
    }
    VECTOR_EACH (command, &commands)
        console_print(&context->console, STYLE_DIM, "To set one compiler against the other: %s", *command);
}

static void run_end_summarize(Context *context, RunEnd *end, const char *database) {
    Console *console = &context->console;
    Arena *arena = &context->arena;
    RunView *view = &end->view;
    Causes causes = {.arena = arena};
    if (!console->quiet) {
        if (causes_read(&causes, view->store, view->run.id, &view->steps, &(Error){""}))
            causes_print(console, &causes, false);
        console_print(console, STYLE_PLAIN, "%s", "");
        summary_print_matrix(console, &view->run, &view->steps);
        console_print(console, STYLE_PLAIN, "%s", "");
    }
    if (end->first_failure && !console->quiet)
        console_print(console, STYLE_DIM,
                      "For a log and the commands that reproduce it: tcrun show %lld %s%s%s",
                      (long long)view->run.id, command_quote_word(arena, end->first_failure),
                      database ? " --db " : "", database ? command_quote_word(arena, database) : "");
    if (!console->quiet)
        run_end_suggest_comparisons(context, view, database);
    summary_print_verdict(console, &view->run, &view->steps);
}

bool run_end_report(Context *context, const Settings *settings, RunEnd *end, const char *database,
                    int *status, Error *error) {
    RunView *view = &end->view;
    RunRecord *record = &view->run;
    int interruption = engine_interruption(context->engine);
    Severity severity = end->changed_tool ? SEVERITY_ERROR : summary_severity(record, &view->steps);
    *status = interruption ? 128 + interruption : severity_exit_status(severity);
    run_end_explain(context, settings, end, interruption);
    if (end->store_failed) {
        store_end_run(view->store, record->id, severity_exit_status(SEVERITY_ERROR), &(Error){""});
        return false;
    }
    const char *number = text_format(&context->arena, "%lld", (long long)record->id);
    if (!store_end_run(view->store, record->id, *status, error) ||
        !store_find_run(view->store, &context->arena, number, record, error))
        return false;
    run_end_summarize(context, end, database);
    if (!interruption)
        trend_save_progress(view->store);
    return !settings->json || record_json_print_run(view->store, record, &view->steps, NULL, error);
}
