// Private to the engine: a graph's files in the scratch directory.
#ifndef RUNNER_ENGINE_WORKSPACE_H
#define RUNNER_ENGINE_WORKSPACE_H

#include "runner/engine/graph.h"

// Makes the directories, inputs and runfiles that a task needs before it starts.
bool workspace_prepare(const Task *task, Error *error);

// Writes the outputs that the cache has given a task, for a reader that is no task.
bool workspace_place_outputs(const Task *task, Error *error);

// Deletes a program, its files, and what it printed. It may run again, and then finds all as it did at first.
void workspace_clean(const Task *task);

// Deletes the files of a graph that is over. True if its directory is left, to serve another.
bool workspace_vacate(Graph *graph);

#endif
