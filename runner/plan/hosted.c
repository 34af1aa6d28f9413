#include "runner/plan/hosted.h"

typedef struct Inquiry {
    Context *context;
    const SuiteRequestList *requests;
    SuiteListener listener;
    size_t next;
    bool is_refused;
} Inquiry;

Task hosted_task(const Context *context, Arena *arena, const SuiteRequest *request, const JobLimits *limits) {
    const SuiteHarness *harness = request->harness;
    WorkRequest work = {request->words, request->identity, request->group, harness->is_whole_identity,
                        request->is_light};
    Task task = {context_job(context, context->site->scratch_directory), .label = request->group,
                 .request = arena_copy(arena, &work, sizeof work)};
    if (limits)
        task.job.limits = *limits;
    task.pool = (TaskPool){request->pool, request->pool_depth};
    if (!request->identity.count)
        task.policy = CACHE_BYPASS;
    if (harness->silence_seconds > 0)
        task.job.limits.seconds = harness->silence_seconds;
    task.job.command = harness->command;
    task.job.environment = (TextList){0};
    text_list_append(arena, &task.job.environment, &harness->variables);
    text_list_append(arena, &task.job.environment, &context->site->environment);
    return task;
}

static bool hosted_fill(void *self, Graph *graph) {
    Inquiry *inquiry = self;
    if (inquiry->next == inquiry->requests->count)
        return false;
    SuiteRequest *request = &inquiry->requests->items[inquiry->next++];
    Task task = hosted_task(inquiry->context, &graph->arena, request, NULL);
    task.label = text_format(&graph->arena, "listing %s", request->group);
    goal_add(graph_add_goal(graph, request), &task);
    return true;
}

static bool hosted_conclude(void *self, Goal *goal) {
    Inquiry *inquiry = self;
    const Task *task = goal_last_task(goal);
    Console *console = &inquiry->context->console;
    if (task->miss && console->verbose)
        console_print_tagged(console, STYLE_DIM, "cache miss", ": %s: %s", task->label, task->miss);
    SuiteAnswer answer = {task->result.output, task->failure,
                          task->result.errors.data ? task->result.errors.data : ""};
    inquiry->is_refused =
        !inquiry->listener.take(inquiry->listener.self, &goal->graph->arena,
                                (size_t)((SuiteRequest *)goal->owner - inquiry->requests->items), &answer);
    return !inquiry->is_refused;
}

bool hosted_ask(Context *context, const SuiteRequestList *requests, SuiteListener listener, Error *error) {
    Inquiry inquiry = {context, requests, .listener = listener};
    engine_run(context->engine, (EngineClient){&inquiry, hosted_fill, .conclude = hosted_conclude});
    return !inquiry.is_refused && context_may_continue(context, error);
}
