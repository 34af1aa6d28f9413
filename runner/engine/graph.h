// Tasks that share a directory and their memory, with the files that they hand to one another. Tasks and
// goals may be added at any time until the last goal has been concluded.
#ifndef RUNNER_ENGINE_GRAPH_H
#define RUNNER_ENGINE_GRAPH_H

#include "runner/engine/task.h"
#include "support/table.h"

// A file that a task reads or writes. One that came from the cache stays in memory, and is written only if a
// job that reads it has to run.
typedef struct Artifact {
    const char *path;
    Bytes contents;
    bool is_executable;
    bool on_disk;
} Artifact;

// Something that an owner wants done. It has ended when all its tasks are done, or when one has failed and
// those before it are done; so it ends at the same task at any concurrency.
typedef struct Goal {
    struct Graph *graph;
    void *owner;
    TaskList tasks; // each after its dependencies
    size_t next;    // the first that is not done
    bool is_concluded;
} Goal;

// Zero it and set the directory. The arena owns all the rest.
typedef struct Graph {
    Arena arena;
    const char *directory;
    VECTOR(Goal *) goals;
    Table tasks;            // by identity
    Table writers;          // tasks, by the paths of their outputs
    Table artifacts;        // by path
    TaskList cache_writers; // the tasks that the cache could not answer
    size_t running;
    bool has_directory; // made for its first job, or left by an earlier graph
    bool is_borrowed;   // the directory is a worker's, and holds files that no task knows of
    bool has_run_jobs;
    bool is_dirty; // by a job whose doings there are not all known, or not all over
} Graph;

Goal *graph_add_goal(Graph *graph, void *owner);
// Adds a copy of the task to the goal; or the equal task that the graph has already.
Task *goal_add(Goal *goal, const Task *task);

// The task at which a goal has ended: the one that failed, or else the last. NULL if it has none.
Task *goal_last_task(const Goal *goal);
bool goal_is_done(const Goal *goal);

// Gives the graph a file that no job of it writes. The contents must last as long as the graph.
void graph_supply(Graph *graph, const char *path, Bytes contents, bool is_executable);
// `path` is absolute, and whatever writes the file has ended. NULL if it cannot be read.
Artifact *graph_read(Graph *graph, const char *path, Error *error);

#endif
