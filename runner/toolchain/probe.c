#include "runner/toolchain/probe.h"

#include "suites/common/compiler.h"
#include "support/command.h"
#include "support/visible.h"

#include <string.h>

enum { PROBE_OUTPUT_BYTES = 16 << 20, PROBE_QUESTION_SECONDS = 30 };

typedef struct Probe {
    Context *context;
    SuiteProbe asked; // with no `source`, one command that has no files
    const char *directory;
    bool is_wrapped;
    SuiteCommandResult *result;
    Error *error;
    bool has_ended;
} Probe;

// A path that is relative starts at the job's directory.
static bool probe_locate(Arena *arena, TextList *command, Error *error) {
    TextList words = *command;
    *command = (TextList){0};
    text_list_append(arena, command, &words);
    if (!words.count || (*words.items[0] != '/' && strchr(words.items[0], '/')))
        return true;
    command->items[0] = command_find(arena, words.items[0]);
    return command->items[0] ||
           error_set(error, "cannot find %s; install it, or put it on PATH", words.items[0]);
}

// The user's limits are meant for tests, and may be too tight for set-up work.
static Task probe_task(const Probe *probe, const Graph *graph, const TextList *command, bool is_cached) {
    Task task = {context_job(probe->context, probe->directory ? probe->directory : graph->directory),
                 .label = path_name(command->items[0]), .is_judged = true,
                 .policy = is_cached && probe->asked.is_answer ? CACHE_READ_WRITE : CACHE_BYPASS};
    task.job.command = *command;
    task.job.excerpt_bytes = PROBE_OUTPUT_BYTES;
    task.job.limits = (JobLimits){probe->asked.timeout_seconds, PROBE_OUTPUT_BYTES, SIZE_MAX, SIZE_MAX};
    return task;
}

static bool probe_fill(void *self, Graph *graph) {
    const Probe *probe = self;
    const SuiteProbe *asked = &probe->asked;
    Arena *arena = &graph->arena;
    Goal *goal = graph_add_goal(graph, NULL);
    Task task = probe_task(probe, graph, &asked->build, true);
    if (asked->source) {
        graph_supply(graph, path_join(arena, graph->directory, asked->source_name),
                     bytes_of_text(asked->source), false);
        task.job.inputs = text_list_of(arena, asked->source_name);
        task.job.outputs = text_list_of(arena, SUITE_PROBE_OUTPUT);
    }
    goal_add(goal, &task);
    if (asked->run.count) {
        task = probe_task(probe, graph, &asked->run, !probe->is_wrapped);
        task.job.inputs = text_list_of(arena, SUITE_PROBE_OUTPUT);
        goal_add(goal, &task);
    }
    return false;
}

static SuiteCommandResult probe_result(const Task *task) {
    return (SuiteCommandResult){task->result.code + (task->result.end == JOB_SIGNALLED ? 128 : 0),
                                task->result.output.data, task->origin != ORIGIN_OWN};
}

static bool probe_conclude(void *self, Goal *goal) {
    Probe *probe = self;
    Context *context = probe->context;
    const Task *last = goal_last_task(goal);
    // A flag may keep a compiler from writing anything, which matters only if that was to be run.
    bool lacks_program = last->failure && last != VECTOR_LAST(&goal->tasks);
    if (!job_ended_by_itself(&last->result) || last->is_error || lacks_program)
        return error_set(probe->error, "%s: %s", command_quote(&context->arena, &last->job.command),
                         last->failure ? last->failure
                                       : job_describe_end(&context->arena, &last->job, &last->result));
    for (size_t i = 0; probe->asked.is_answer && i <= goal->next && i < goal->tasks.count; i++) {
        SuiteCommandResult result = probe_result(goal->tasks.items[i]);
        engine_accept(context->engine, goal->tasks.items[i], probe->asked.is_answer(&result, i > 0));
    }
    *probe->result = probe_result(last);
    probe->result->output = text_copy(&context->arena, probe->result->output);
    probe->has_ended = true;
    return true;
}

static bool probe_run(Probe probe) {
    Context *context = probe.context;
    const char *name = probe.asked.build.items[0];
    if (!probe_locate(&context->arena, &probe.asked.build, probe.error) ||
        !probe_locate(&context->arena, &probe.asked.run, probe.error) ||
        !context_may_continue(context, probe.error))
        return false;
    engine_run(context->engine, (EngineClient){&probe, probe_fill, .conclude = probe_conclude});
    return probe.has_ended ||
           (engine_interruption(context->engine) && error_set(probe.error, "%s was interrupted", name));
}

bool probe_execute(Context *context, const TextList *command, const char *directory, double seconds,
                   SuiteCommandResult *result, Error *error) {
    return probe_run((Probe){context,
                             {.build = *command, .timeout_seconds = seconds},
                             directory,
                             .result = result,
                             .error = error});
}

bool probe_build(Context *context, const SuiteProbe *probe, bool is_wrapped, SuiteCommandResult *result,
                 Error *error) {
    return probe_run((Probe){context, *probe, .is_wrapped = is_wrapped, .result = result, .error = error});
}

const char *probe_ask_tool(Context *context, const TextList *tool, const char *argument) {
    Arena *arena = &context->arena;
    SuiteProbe probe = {.timeout_seconds = MINIMUM(context->limits.tool.seconds, PROBE_QUESTION_SECONDS),
                        .is_answer = compiler_has_succeeded};
    text_list_append(arena, &probe.build, tool);
    VECTOR_PUSH(arena, &probe.build, argument);
    const char *question = command_quote(arena, &probe.build);
    SuiteCommandResult result;
    if (!table_get(&context->answers, question)) {
        bool answered = probe_build(context, &probe, false, &result, &(Error){""}) && result.status == 0;
        table_put(arena, &context->answers, question, (void *)(answered ? result.output : ""));
    }
    return table_get(&context->answers, question);
}
