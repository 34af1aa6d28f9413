// The processes by which a job gets done. The short way is to ask a driver once what it would run, run that
// directly, and fork each program from its server. If any of it fails, the job's own command follows, and
// only its result counts.
#ifndef RUNNER_ENGINE_WARM_ROUTE_H
#define RUNNER_ENGINE_WARM_ROUTE_H

#include "runner/engine/warm/driver_jobs.h"
#include "runner/engine/warm/server.h"
#include "support/table.h"

// A zeroed Router sends every job the plain way.
typedef struct Router {
    Servers servers;
    const char *query_directory; // where drivers are asked
    Arena answer_arena;          // which no route refers to
    Table answers;               // to -###, by driver and pattern
    Table starts;                // the set-up that shows a program's start-up, by its path
    size_t setup_count;
    SetupObserver observer; // zeroed for none
} Router;

typedef enum RouteStage {
    ROUTE_PLAIN,
    ROUTE_QUERY, // the driver, with -###
    ROUTE_SHORT,
    ROUTE_AGAIN, // plainly, after the short way failed
} RouteStage;

typedef struct Route {
    const Job *job;
    Arena *arena;
    RouteStage stage;
    Tool *tool;
    Pattern pattern;
    const char *key;
    size_t query; // the set-up whose answer it awaits or follows; 0 for none
    Script script;
    size_t next; // its step in hand
    TextList temporaries;
    TextList preloaded; // the programs that a server may have started for it
    Tool *server;       // of the process in hand, or NULL
    size_t server_generation;
    JobResult total;
} Route;

// `library` is warm.so. The router makes its own directory in `scratch`.
void router_enable(Router *router, Arena *arena, const Guardian *guardian, const char *library,
                   const char *scratch, const TextList *environment);

void router_close(Router *router);

Route route_begin(Router *router, Arena *arena, const Job *job);
// Starts the route's next process, as process_start does.
bool route_start(Router *router, Route *route, const Guardian *guardian, size_t slot, Process *process,
                 Error *error);
// Takes the result of that process. True if another follows; otherwise `result` is now the job's.
bool route_advance(Router *router, Route *route, bool has_started, JobResult *result);

#endif
