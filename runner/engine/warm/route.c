// Chooses a job's way, and follows it from process to process.
#include "runner/engine/warm/route.h"

#include "runner/engine/warm/program.h"
#include "support/fingerprint.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// An answer takes some kilobytes. With so many, the router forgets them all.
enum { ROUTER_ANSWER_LIMIT = 1024 };

typedef struct RouterAnswer {
    size_t setup; // 0 if the answer cannot be followed
    DriverJobs jobs;
} RouterAnswer;

typedef struct RouterStart {
    size_t setup;
    const char *problem; // may be NULL
} RouterStart;

void router_enable(Router *router, Arena *arena, const Guardian *guardian, const char *library,
                   const char *scratch, const TextList *environment) {
    char real[PATH_MAX];
    // The user's own library may wrap main too.
    if (variables_get(environment, "LD_PRELOAD") || !realpath(scratch, real))
        return;
    router->servers = (Servers){arena, guardian, library, *environment, .generations = 0};
    router->query_directory = path_join(arena, real, "questions");
}

void router_close(Router *router) {
    servers_close(&router->servers);
    arena_release(&router->answer_arena);
}

static void route_take_own_command(Route *route) {
    route->stage = route->tool->traits & PROGRAM_SPAWNS ? ROUTE_PLAIN : ROUTE_SHORT;
    route->query = 0;
    VECTOR_PUSH(route->arena, &route->script.steps, (ScriptStep){.command = route->job->command});
}

static void route_take_answer(Route *route, const RouterAnswer *answer) {
    if (!answer->setup) {
        route_take_own_command(route);
        return;
    }
    route->stage = ROUTE_SHORT;
    route->query = answer->setup;
    route->script = driver_jobs_apply(route->arena, &answer->jobs, &route->pattern, &route->temporaries);
    route->total.warm = true;
    VECTOR_EACH (path, &answer->jobs.searched)
        VECTOR_PUSH(route->arena, &route->total.implicit.searched, text_copy(route->arena, *path));
    VECTOR_PUSH(route->arena, &route->total.implicit.setups, answer->setup);
    if (route->tool->traits & PROGRAM_FORKS)
        VECTOR_PUSH(route->arena, &route->preloaded, route->job->command.items[0]);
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
    Fingerprint key = {0};
    fingerprint_number(&key, route->tool->generation);
    fingerprint_list(&key, &route->pattern.command);
    fingerprint_list(&key, &job->environment);
    route->key = text_copy(arena, fingerprint_spell(&key).text);
    const RouterAnswer *answer = table_get(&router->answers, route->key);
    if (answer)
        route_take_answer(route, answer);
    else
        route->stage = ROUTE_QUERY;
    return true;
}

Route route_begin(Router *router, Arena *arena, const Job *job) {
    Route route = {job, arena, .stage = ROUTE_PLAIN};
    if (!router->query_directory || job->kind == JOB_PLAIN || job->input_path || job->output_path ||
        job->errors_path)
        return route;
    route.tool = servers_find(&router->servers, job_program(job));
    if (route.tool && tool_is_trusted(route.tool) && !route_consult(router, &route))
        route_take_own_command(&route);
    return route;
}

// The set-up's number is then `setup_count`.
static const struct Observer *router_begin_setup(Router *router) {
    router->setup_count++;
    return router->observer.self ? router->observer.begin(router->observer.self, router->setup_count) : NULL;
}

static void router_end_setup(const Router *router, size_t number) {
    if (router->observer.self)
        router->observer.end(router->observer.self, number);
}

static bool route_make_query(Router *router, Route *route, Job *job) {
    DriverQuery query;
    if (!driver_jobs_ask(route->arena, &route->pattern, &job->environment, router->query_directory, &query))
        return false;
    job->command = query.command;
    job->environment = query.environment;
    job->directory = query.directory;
    job->observer = router_begin_setup(router);
    route->query = router->setup_count;
    return true;
}

static Tool *route_make_step(Router *router, Route *route, Job *job) {
    const ScriptStep *step = &route->script.steps.items[route->next];
    Tool *tool = route->query ? servers_find(&router->servers, step->command.items[0]) : route->tool;
    job->command = job->environment = (TextList){0};
    VECTOR_EACH (word, &step->command) {
        VECTOR_PUSH(route->arena, &job->command, *word);
        // The other processors have jobs of their own.
        if (word == step->command.items && job->kind != JOB_TOOL && tool && tool->traits & PROGRAM_THREADED)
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
    if (route->stage == ROUTE_QUERY && !route_make_query(router, route, &job))
        route_take_own_command(route);
    Tool *tool = route->stage == ROUTE_SHORT   ? route_make_step(router, route, &job)
                 : route->stage == ROUTE_QUERY ? route->tool
                                               : NULL;
    route->server = tool && servers_fork(&router->servers, tool, route->arena, &job, process) ? tool : NULL;
    if (route->server) {
        route->server_generation = tool->generation;
        if (route->stage == ROUTE_SHORT) {
            route->total.warm = true;
            VECTOR_PUSH(route->arena, &route->preloaded, job_program(&job));
        }
        return true;
    }
    if (route->stage == ROUTE_SHORT && !route->query) {
        route->stage = ROUTE_PLAIN;
        job = *route->job;
    }
    return process_start(route->arena, &job, guardian, slot, process, error);
}

// Another job may have asked the same meanwhile.
static void route_keep_answer(Router *router, Route *route, const JobResult *result) {
    Arena *arena = &router->answer_arena;
    if (router->answers.count >= ROUTER_ANSWER_LIMIT) {
        arena_reset(arena);
        router->answers = (Table){0};
    }
    RouterAnswer *answer = table_get(&router->answers, route->key);
    if (!answer) {
        answer = ARENA_NEW(arena, RouterAnswer);
        if (job_succeeded(result) && result->output.size < route->job->excerpt_bytes &&
            driver_jobs_parse(arena, result->output.data, &route->job->environment, router->query_directory,
                              &answer->jobs))
            answer->setup = route->query;
        table_put(arena, &router->answers, text_copy(arena, route->key), answer);
    }
    route_take_answer(route, answer);
}

// Only for a program that has served a job, and so is known to get through its start-up.
static const RouterStart *router_trace_start(Router *router, const char *program) {
    Arena *arena = router->servers.arena;
    RouterStart *start = table_get(&router->starts, program);
    if (start)
        return start;
    start = ARENA_NEW(arena, RouterStart);
    const struct Observer *observer = router_begin_setup(router);
    start->setup = router->setup_count;
    if (observer && !servers_repeat_start(&router->servers, arena, program, observer))
        start->problem = text_format(arena, "we cannot tell what %s reads as it starts", program);
    router_end_setup(router, start->setup);
    table_put(arena, &router->starts, text_copy(arena, program), start);
    return start;
}

static void route_add_starts(Router *router, const Route *route, ImplicitInputs *implicit) {
    implicit->reloaded = router->servers.replaced;
    VECTOR_EACH (program, &route->preloaded) {
        const RouterStart *start = router_trace_start(router, *program);
        VECTOR_PUSH(route->arena, &implicit->setups, start->setup);
        implicit->problem = implicit->problem ? implicit->problem : start->problem;
    }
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

// When its compiler proper rejects its only source, a driver deletes the output and adds nothing.
static bool route_has_expected_errors(const Route *route, const JobResult *step) {
    const Job *job = route->job;
    if (!job->expects_errors || route->stage != ROUTE_SHORT || step->end != JOB_EXITED || step->code != 1 ||
        step->left_processes)
        return false;
    return job->kind == JOB_TOOL ||
           (route->query && !route->next && job->inputs.count == 1 &&
            strcasestr(step->output.data, "error: ") && !text_ends_with(job->inputs.items[0], ".o"));
}

static void route_end_with_errors(Router *router, Route *route, JobResult *result) {
    route_remove(route, &route->temporaries);
    route_remove(route, &route->job->outputs);
    result->warm = true;
    result->implicit = route->total.implicit;
    if (route->job->observer)
        route_add_starts(router, route, &result->implicit);
}

bool route_advance(Router *router, Route *route, bool has_started, JobResult *result) {
    bool refused = route->server && !has_started;
    if (refused && route->server->generation == route->server_generation)
        servers_drop(&router->servers, route->server);
    if (route->stage == ROUTE_PLAIN || route->stage == ROUTE_AGAIN) {
        result->failed_warm =
            route->stage == ROUTE_AGAIN && route->tool && job_succeeded(result) && route_left_outputs(route);
        if (result->failed_warm)
            route->tool->failures++;
        return false;
    }
    if (route->stage == ROUTE_QUERY)
        router_end_setup(router, route->query);
    if (route->stage == ROUTE_QUERY && result->end == JOB_EXITED && !refused) {
        route_keep_answer(router, route, result);
        return true;
    }
    if (!refused && route_has_expected_errors(route, result)) {
        route_end_with_errors(router, route, result);
        return false;
    }
    bool sound = route->stage == ROUTE_SHORT && !refused && route_add_step(route, result);
    if (sound && ++route->next < route->script.steps.count)
        return true;
    route_remove(route, &route->temporaries);
    if (sound && route_left_outputs(route)) {
        *result = route->total;
        if (route->job->observer)
            route_add_starts(router, route, &result->implicit);
        return false;
    }
    route_remove(route, &route->job->outputs);
    route->stage = ROUTE_AGAIN;
    // A lost server has been counted.
    route->tool = refused ? NULL : route->tool;
    return true;
}
