// Private to the engine: a task that a worker carries out. The session has one slot, in which either the
// worker or one of its commands runs.
//
// The worker is sent the words of the request, and sends these messages:
//
//   print BYTES               more of the task's output
//   run ...                   a command; see subtask.h. It waits for the answer
//   use SCOPE EFFECT PATH     it reads, lists or writes a path itself
//   give-up SCOPE REASON      its output must not be kept
//   reject                    the pass of its last program must not be reused
//   restart                   it cannot begin this request, and exits
//   done RETIRES              the task is over; if RETIRES is 1, it exits
//
// SCOPE is "test" for this task alone, or "lasting" for all that the worker does from now on.
#ifndef RUNNER_ENGINE_WORKER_SESSION_H
#define RUNNER_ENGINE_WORKER_SESSION_H

#include "runner/engine/action_cache.h"

// For a task that is ready.
CacheLookup session_look_up(Engine *engine, Task *task);

// Whether only its commands take a slot.
bool session_is_light(const Engine *engine, const Task *task);

// Takes a slot, whose launch has the task for its owner.
bool session_start(Engine *engine, Task *task, Error *error);
// That launch has ended. True if the task has too; otherwise it has taken the slot again.
bool session_continue(Engine *engine, Task *task);
// For a task whose launch has been cancelled.
void session_cancel(Engine *engine, Task *task);

#endif
