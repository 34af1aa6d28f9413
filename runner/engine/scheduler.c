// The event loop: starts tasks as they become ready, oldest graph first, and concludes the goals that end.
#include "runner/engine/action_cache.h"
#include "runner/engine/worker/session.h"
#include "runner/engine/workspace.h"
#include "support/tree.h"

#include <stdlib.h>
#include <string.h>

// How far other work may run ahead of a task that must run alone, or whose pool is full.
enum { SCHEDULER_GRAPHS_PER_SLOT = 4 };

typedef struct Scheduler {
    Engine *engine;
    EngineClient client;
    Arena arena;
    VECTOR(Graph *) graphs; // oldest first
    VECTOR(Graph *) over;   // to be discarded once the free slots have jobs
    VECTOR(char *) vacant;  // directories, each from malloc
    size_t running, light;  // tasks, and the light sessions among them
    bool exhausted, cancelled;
    bool starved;     // a task is ready, and there is no room for it
    Task *next_alone; // the oldest ready task that must run alone
    bool running_alone;
    Task *paused;       // has left its slot, until it is known whether the next task can have its worker
    Table pools;        // how many tasks of each are running, by its name
    bool has_full_pool; // for which a task is waiting
} Scheduler;

static unsigned *scheduler_pool_use(Scheduler *scheduler, const Task *task) {
    const char *name = task->pool.depth ? task->pool.name : "";
    if (!table_get(&scheduler->pools, name))
        table_put(&scheduler->arena, &scheduler->pools, text_copy(&scheduler->arena, name),
                  ARENA_NEW(&scheduler->arena, unsigned));
    return table_get(&scheduler->pools, name);
}

static bool scheduler_launch(Engine *engine, Task *task, Error *error) {
    Arena *arena = &task->graph->arena;
    Launch *launch =
        arena_copy(arena, &(Launch){task->job, task->label, arena, .owner = task}, sizeof *launch);
    launch->job.observer = action_cache_trace(engine, task);
    if (!workspace_prepare(task, error))
        return false;
    launcher_start(engine->launcher, launch);
    return true;
}

static void scheduler_take_slot(Scheduler *scheduler, Task *task) {
    task->graph->running++;
    scheduler->running++;
    scheduler->light += session_is_light(scheduler->engine, task);
    ++*scheduler_pool_use(scheduler, task);
    scheduler->running_alone = task->wanted_samples != 0;
}

static void scheduler_leave_slot(Scheduler *scheduler, Task *task) {
    task->graph->running--;
    scheduler->running--;
    scheduler->light -= session_is_light(scheduler->engine, task);
    --*scheduler_pool_use(scheduler, task);
    scheduler->running_alone = false;
}

static void scheduler_start(Scheduler *scheduler, Task *task) {
    Error error;
    if (scheduler->paused)
        session_hand_over(scheduler->engine, scheduler->paused, task);
    scheduler->paused = NULL;
    if (!(task->request ? session_start : scheduler_launch)(scheduler->engine, task, &error)) {
        task_fail(task, true, error.message);
        action_cache_settle(scheduler->engine, task);
        return;
    }
    task->state = TASK_RUNNING;
    scheduler_take_slot(scheduler, task);
}

static void scheduler_resume(Scheduler *scheduler) {
    session_resume(scheduler->engine, scheduler->paused);
    scheduler_take_slot(scheduler, scheduler->paused);
    scheduler->paused = NULL;
}

// Light sessions may outnumber the slots a little.
static bool scheduler_has_room(const Scheduler *scheduler, bool is_light) {
    const Engine *engine = scheduler->engine;
    if (is_light)
        return scheduler->running < engine->site.concurrency + launcher_spare_waits(engine->launcher);
    return scheduler->running < engine->site.concurrency && launcher_has_room(engine->launcher);
}

static bool scheduler_may_start(Scheduler *scheduler, const Task *task) {
    if (scheduler->paused && !session_may_follow(scheduler->paused, task))
        scheduler_resume(scheduler);
    return !scheduler->starved && scheduler_has_room(scheduler, session_is_light(scheduler->engine, task));
}

static void scheduler_offer(Scheduler *scheduler, Task *task) {
    Error error;
    if (task->perform) {
        task->state = TASK_DONE;
        if (!task->perform(task, &error))
            task_fail(task, false, error.message);
        return;
    }
    CacheLookup lookup = (task->request ? session_look_up : action_cache_look_up)(scheduler->engine, task);
    if (lookup != LOOKUP_MISS)
        task->state = lookup == LOOKUP_HIT ? task_state_of_result(task) : TASK_WAITING;
    else if (task->wanted_samples)
        scheduler->next_alone = scheduler->next_alone ? scheduler->next_alone : task;
    else if (task->pool.depth && *scheduler_pool_use(scheduler, task) >= task->pool.depth)
        scheduler->has_full_pool = true;
    else if (scheduler_may_start(scheduler, task))
        scheduler_start(scheduler, task);
    else
        scheduler->starved = true;
}

static void scheduler_settle(Scheduler *scheduler, const Launch *launch) {
    Task *task = launch->owner;
    SessionState state = SESSION_OVER;
    if (task->request) {
        state = session_continue(scheduler->engine, task);
    } else {
        task_settle(task, &launch->result);
        action_cache_settle(scheduler->engine, task);
    }
    if (state == SESSION_PAUSED)
        scheduler->paused = task;
    if (state != SESSION_BUSY)
        scheduler_leave_slot(scheduler, task);
}

static bool scheduler_is_ready(const Task *task) {
    VECTOR_EACH (dependency, &task->dependencies)
        if ((*dependency)->state != TASK_DONE)
            return false;
    return true;
}

// Starts what the goal can start now. True if it has ended.
static bool scheduler_advance_goal(Scheduler *scheduler, Goal *goal) {
    for (size_t i = goal->next; i < goal->tasks.count; i++) {
        Task *task = goal->tasks.items[i];
        if (task->state == TASK_WAITING && scheduler_is_ready(task))
            scheduler_offer(scheduler, task);
        if (task->state == TASK_FAILED)
            return i == goal->next;
        goal->next += task->state == TASK_DONE && i == goal->next;
    }
    return goal_is_done(goal);
}

// What its owner has not accepted by the end is not kept, and no longer holds up its equals.
static void scheduler_conclude(Scheduler *scheduler, Goal *goal) {
    goal->is_concluded = true;
    scheduler->cancelled = !scheduler->client.conclude(scheduler->client.self, goal);
    VECTOR_EACH (task, &goal->tasks)
        if (task_has_ended(*task))
            action_cache_close(*task);
}

// True if the graph is over. A goal that concludes may be what an earlier one was waiting for.
static bool scheduler_advance_graph(Scheduler *scheduler, Graph *graph) {
    bool over = false;
    for (bool again = true; again && !over;) {
        again = false;
        over = true;
        for (size_t i = 0; i < graph->goals.count && !scheduler->cancelled; i++) {
            Goal *goal = graph->goals.items[i];
            if (!goal->is_concluded && scheduler_advance_goal(scheduler, goal)) {
                scheduler_conclude(scheduler, goal);
                again = true;
            }
            over &= goal->is_concluded;
        }
    }
    return over && !graph->running;
}

static void scheduler_discard(Scheduler *scheduler, Graph *graph) {
    VECTOR_EACH (task, &graph->cache_writers)
        action_cache_close(*task);
    VECTOR_EACH (goal, &graph->goals)
        VECTOR_EACH (task, &(*goal)->tasks)
            session_cancel(scheduler->engine, *task);
    if (workspace_vacate(graph)) {
        size_t size = strlen(graph->directory) + 1;
        VECTOR_PUSH(&scheduler->arena, &scheduler->vacant,
                    memcpy(memory_resize(NULL, size), graph->directory, size));
    }
    arena_release(&graph->arena);
    free(graph);
}

static void scheduler_advance(Scheduler *scheduler) {
    size_t kept = 0;
    scheduler->starved = scheduler->has_full_pool = false;
    scheduler->next_alone = NULL;
    VECTOR_EACH (graph, &scheduler->graphs) {
        Task *next_alone = scheduler->next_alone;
        if (scheduler_advance_graph(scheduler, *graph)) {
            VECTOR_PUSH(&scheduler->arena, &scheduler->over, *graph);
            scheduler->next_alone = next_alone;
        } else {
            scheduler->graphs.items[kept++] = *graph;
        }
    }
    scheduler->graphs.count = kept;
    while (scheduler->over.count)
        scheduler_discard(scheduler, scheduler->over.items[--scheduler->over.count]);
}

static void scheduler_admit(Scheduler *scheduler) {
    Engine *engine = scheduler->engine;
    Graph *graph = memory_resize(NULL, sizeof *graph);
    *graph = (Graph){.has_directory = scheduler->vacant.count};
    if (graph->has_directory) {
        char *directory = scheduler->vacant.items[--scheduler->vacant.count];
        graph->directory = text_copy(&graph->arena, directory);
        free(directory);
    } else {
        graph->directory =
            text_format(&graph->arena, "%s/%zu", engine->site.scratch_directory, ++engine->directory_count);
    }
    scheduler->exhausted = !scheduler->client.fill(scheduler->client.self, graph);
    VECTOR_PUSH(&scheduler->arena, &scheduler->graphs, graph);
}

static bool scheduler_wants_graph(const Scheduler *scheduler) {
    size_t limit = scheduler->engine->site.concurrency * SCHEDULER_GRAPHS_PER_SLOT;
    return !scheduler->exhausted && !scheduler->running_alone &&
           ((!scheduler->next_alone && !scheduler->has_full_pool) || scheduler->graphs.count < limit);
}

static bool scheduler_may_admit(Scheduler *scheduler) {
    return !scheduler->starved && scheduler_wants_graph(scheduler) &&
           scheduler_has_room(scheduler, scheduler->light);
}

// False if nothing more will happen.
static bool scheduler_wait(Scheduler *scheduler) {
    if (scheduler->client.idle && !scheduler->client.idle(scheduler->client.self))
        return false;
    if (scheduler->paused)
        scheduler_resume(scheduler);
    if (!scheduler->running && scheduler->next_alone) {
        scheduler_start(scheduler, scheduler->next_alone);
        if (!scheduler->running)
            return true;
    }
    if (!scheduler->running)
        return false;
    Launch *finished =
        launcher_wait(scheduler->engine->launcher, scheduler->starved || scheduler_wants_graph(scheduler));
    if (finished)
        scheduler_settle(scheduler, finished);
    return true;
}

void engine_run(Engine *engine, EngineClient client) {
    Scheduler scheduler = {.engine = engine, .client = client};
    while (!scheduler.cancelled && !engine_interruption(engine)) {
        if (scheduler_may_admit(&scheduler))
            scheduler_admit(&scheduler);
        else if (!scheduler_wait(&scheduler))
            break;
        scheduler_advance(&scheduler);
    }
    launcher_cancel(engine->launcher);
    VECTOR_EACH (graph, &scheduler.graphs)
        scheduler_discard(&scheduler, *graph);
    VECTOR_EACH (directory, &scheduler.vacant) {
        tree_remove(*directory);
        free(*directory);
    }
    arena_release(&scheduler.arena);
}

void engine_clean(Goal *goal) {
    VECTOR_EACH (task, &goal->tasks)
        if ((*task)->program)
            workspace_clean(*task);
}

void engine_repeat(Goal *goal) {
    engine_clean(goal);
    while (goal->next && goal->tasks.items[goal->next - 1]->program)
        goal->tasks.items[--goal->next]->state = TASK_WAITING;
    goal->is_concluded = false;
}
