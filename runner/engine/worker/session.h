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
//   pause                     the task is over, unless it is the last of its group here; see below
//   confirm                   nothing can now put in doubt the tasks at which it has paused
//   done RETIRES              the task is over; if RETIRES is 1, it exits
//
// SCOPE is "test" for this task alone, or "lasting" for all that the worker does from now on.
//
// After a pause the worker is sent either another request of the same group, or "end", on which it finishes
// the group's work as part of the task that paused. The cache has those tasks only once they are
// confirmed.
#ifndef RUNNER_ENGINE_WORKER_SESSION_H
#define RUNNER_ENGINE_WORKER_SESSION_H

#include "runner/engine/action_cache.h"

// For a task that is ready.
CacheLookup session_look_up(Engine *engine, Task *task);

// Whether only its commands take a slot.
bool session_is_light(const Engine *engine, const Task *task);

// Takes a slot, whose launch has the task for its owner.
bool session_start(Engine *engine, Task *task, Error *error);
typedef enum SessionState { SESSION_BUSY, SESSION_PAUSED, SESSION_OVER } SessionState;
// That launch has ended. A busy session has taken the slot again.
SessionState session_continue(Engine *engine, Task *task);

// Whether `task` may have the paused one's worker.
bool session_may_follow(const Task *paused, const Task *task);
// Ends the paused task. The other must start next.
void session_hand_over(Engine *engine, Task *paused, Task *task);
// Takes a slot again, to finish its group's work.
void session_resume(Engine *engine, Task *paused);

// For a task whose launch has been cancelled.
void session_cancel(Engine *engine, Task *task);

#endif
