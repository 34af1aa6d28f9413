// Chooses a job's way, and follows it from process to process.
#include "runner/engine/warm/route.h"

#include "runner/engine/warm/program.h"
#include "support/command.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Lines last for the run, at a few kilobytes each. Beyond this, drivers run themselves.
enum { ROUTER_LINE_LIMIT = 4096 };

typedef struct RouterLine {
    size_t number; // 0 if the driver's answer cannot be followed
    DriverJobs driver_jobs;
} RouterLine;

void router_enable(Router *router, Arena *arena, const Guardian *guardian, const char *library,
                   const char *scratch, const TextList *environment) {
    char real[PATH_MAX];
    // The user's own library may wrap main too.
    if (variables_get(environment, "LD_PRELOAD") || !realpath(scratch, real))
        return;
    router->servers = (Servers){arena, guardian, library, *environment, .editions = 0};
    router->room = path_join(arena, real, "questions");
}

static void route_take_own_command(Route *route) {
    route->stage = ROUTE_SHORT;
    VECTOR_PUSH(route->arena, &route->script.steps, (ScriptStep){.command = route->job->command});
}

static void route_take_line(Route *route, const RouterLine *line) {
    if (!line->number) {
        route_take_own_command(route);
        return;
    }
    route->stage = ROUTE_SHORT;
    route->script = driver_jobs_apply(route->arena, &line->driver_jobs, &route->pattern, &route->temporaries);
    route->total.warm = true;
    route->total.line = line->number;
    route->total.sought = line->driver_jobs.sought;
    VECTOR_PUSH(route->arena, &route->total.programs, route->job->command.items[0]);
}

// False if the driver must run itself.
static bool route_consult(Router *router, Route *route) {
    const Job *job = route->job;
    Arena *arena = route->arena;
    char directory[PATH_MAX];
    if (job->kind == JOB_TOOL || !(route->tool->traits & PROGRAM_DRIVES) ||
        !realpath(job->directory, directory) ||
        !pattern_make(arena, &job->command, &job->inputs, &job->outputs, text_copy(arena, directory),
                      &route->pattern))
        return false;
    route->key =
        text_format(arena, "%zu %s", route->tool->edition, command_quote(arena, &route->pattern.command));
    const RouterLine *line = table_get(&router->lines, route->key);
    if (line)
        route_take_line(route, line);
    else if (router->line_count < ROUTER_LINE_LIMIT)
        route->stage = ROUTE_ASKING;
    return route->stage != ROUTE_PLAIN;
}

Route route_begin(Router *router, Arena *arena, const Job *job) {
    Route route = {job, arena, .stage = ROUTE_PLAIN};
    if (!router->room || job->kind == JOB_PLAIN || job->input_path || job->output_path || job->errors_path)
        return route;
    route.tool = servers_find(&router->servers, job->command.items[0]);
    if (route.tool && tool_is_trusted(route.tool) && !route_consult(router, &route))
        route_take_own_command(&route);
    return route;
}

static bool route_make_question(Router *router, Route *route, Job *job) {
    Question question;
    if (!driver_jobs_ask(route->arena, &route->pattern, &job->environment, router->room, &question))
        return false;
    route->question = ++router->line_count;
    job->command = question.command;
    job->environment = question.environment;
    job->directory = question.directory;
    job->observer = router->observe_line ? router->observe_line(router->watcher, route->question) : NULL;
    return true;
}

static Tool *route_make_step(Router *router, Route *route, Job *job) {
    const ScriptStep *step = &route->script.steps.items[route->next];
    Tool *tool = route->total.line ? servers_find(&router->servers, step->command.items[0]) : route->tool;
    job->command = job->environment = (TextList){0};
    VECTOR_EACH (word, &step->command) {
        VECTOR_PUSH(route->arena, &job->command, *word);
        // The other processors have jobs of their own.
        if (word == step->command.items && tool && tool->traits & PROGRAM_THREADED)
            VECTOR_PUSH(route->arena, &job->command, "--threads=1");
    }
    text_list_append(route->arena, &job->environment, &route->job->environment);
    VECTOR_EACH (variable, &step->variables)
        variables_set(route->arena, &job->environment, *variable);
    return tool;
}

bool route_start(Router *router, Route *route, const Guardian *guardian, size_t slot, Process *process,
                 Error *error) {
    Job job = *route->job;
    if (route->stage == ROUTE_ASKING && !route_make_question(router, route, &job))
        route_take_own_command(route);
    Tool *tool = route->stage == ROUTE_SHORT    ? route_make_step(router, route, &job)
                 : route->stage == ROUTE_ASKING ? route->tool
                                                : NULL;
    route->server = tool && servers_fork(&router->servers, tool, route->arena, &job, process) ? tool : NULL;
    if (route->server) {
        route->server_edition = tool->edition;
        if (route->stage == ROUTE_SHORT) {
            route->total.warm = true;
            VECTOR_PUSH(route->arena, &route->total.programs, job.command.items[0]);
        }
        return true;
    }
    if (route->stage == ROUTE_SHORT && !route->total.line) {
        route->stage = ROUTE_PLAIN;
        job = *route->job;
    }
    return process_start(route->arena, &job, guardian, slot, process, error);
}

// Another job may have asked the same meanwhile.
static void route_learn(Router *router, Route *route, const JobResult *answer) {
    Arena *arena = router->servers.arena;
    RouterLine *line = table_get(&router->lines, route->key);
    if (!line) {
        line = ARENA_NEW(arena, RouterLine);
        if (job_succeeded(answer) && answer->output.size < route->job->excerpt_bytes &&
            driver_jobs_learn(arena, answer->output.data, &route->job->environment, router->room,
                              &line->driver_jobs))
            line->number = route->question;
        table_put(arena, &router->lines, text_copy(arena, route->key), line);
    }
    route_take_line(route, line);
}

static void route_remove(const Route *route, const TextList *files) {
    VECTOR_EACH (file, files)
        unlink(path_join(route->arena, route->job->directory, *file));
}

// False if the step failed, or if we could not tell whether all steps together printed too much.
static bool route_add_step(Route *route, const JobResult *step) {
    const Job *job = route->job;
    JobResult *total = &route->total;
    size_t size = total->output.size + step->output.size;
    if (!job_succeeded(step) || step->left_processes ||
        (route->script.steps.count > 1 && size > MINIMUM(job->excerpt_bytes, job->limits.output_bytes)))
        return false;
    char *output = arena_allocate(route->arena, size + 1);
    if (total->output.size)
        memcpy(output, total->output.data, total->output.size);
    memcpy(output + total->output.size, step->output.data, step->output.size);
    total->output = (Bytes){output, size};
    total->errors = step->errors;
    total->cpu_microseconds += step->cpu_microseconds;
    return true;
}

static bool route_left_outputs(const Route *route) {
    VECTOR_EACH (output, &route->job->outputs)
        if (!file_exists(path_join(route->arena, route->job->directory, *output)))
            return false;
    return true;
}

bool route_advance(Router *router, Route *route, bool claimed, JobResult *result) {
    bool refused = route->server && !claimed;
    if (refused && route->server->edition == route->server_edition)
        servers_drop(&router->servers, route->server);
    if (route->stage == ROUTE_PLAIN || route->stage == ROUTE_AGAIN) {
        result->failed_warm =
            route->stage == ROUTE_AGAIN && route->tool && job_succeeded(result) && route_left_outputs(route);
        if (result->failed_warm)
            route->tool->strikes++;
        return false;
    }
    if (route->stage == ROUTE_ASKING && result->end == JOB_EXITED && !refused) {
        route_learn(router, route, result);
        return true;
    }
    bool sound = route->stage == ROUTE_SHORT && !refused && route_add_step(route, result);
    if (sound && ++route->next < route->script.steps.count)
        return true;
    route_remove(route, &route->temporaries);
    if (sound && route_left_outputs(route)) {
        *result = route->total;
        result->reloaded = router->servers.replaced;
        return false;
    }
    route_remove(route, &route->job->outputs);
    route->stage = ROUTE_AGAIN;
    // A lost server has had its strike.
    route->tool = refused ? NULL : route->tool;
    return true;
}
