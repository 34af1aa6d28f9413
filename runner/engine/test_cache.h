// Private to the engine: whether a program's pass says anything about its next run.
#ifndef RUNNER_ENGINE_TEST_CACHE_H
#define RUNNER_ENGINE_TEST_CACHE_H

#include "runner/engine/action_cache.h"

// What the task's program shows before it runs. The graph's arena owns the result.
Nondeterminism test_cache_examine(const Task *task);

// The files outside the graph that the runner copies for a program, or judges it by.
TextList test_cache_files(Arena *arena, const Task *task);

// Call it for each run that the task has made itself, while its trace is held. True if the program has now
// both passed and failed with the same bytes and inputs.
bool test_cache_note_verdict(Cache *cache, const Task *task, bool passed);

#endif
