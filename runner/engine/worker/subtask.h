// Private to the engine: a command that a worker asks for, as a task in a graph of its own.
//
//   run KIND SUBJECT TRAITS DIRECTORY SECONDS INPUT OUTPUT ERRORS PATH COUNT VARIABLE... WORD...
//
// KIND is "filter", a tool that only reads and is cached;
// "compile", whose SUBJECT is its output; "program", whose SUBJECT is the executable under test; or
// "tool", which is traced and never cached. The streams are paths, or empty as in Job. PATH is the file that
// the first word stands for, and COUNT the number of variables. TRAITS are any of these words:
//
//   setup, shared    the worker may remember what it gives; a set-up belongs to no test
//   fed              INPUT is no path, but the bytes themselves
//   apart            its errors are kept apart from its output
//   warm             a tool may be forked from a server
//   erroneous        its source is meant to be rejected
//   local            its output may hold the name of its directory, unseen
//   emulated         it runs under an emulator that we know
//   wrapped          or under something that we do not
//
// The answer is END CODE OUTPUT ERRORS DESCRIPTION MICROSECONDS REUSED WARM WATCHED SOUGHT..., where END is
// "exited", "signalled", "timed-out" or "failed". SOUGHT are the paths in the worker's directory that the
// command has listed, or has looked for in vain. WATCHED is "yes" if those are all, "no" if not, and "never"
// if this run traces no command.
#ifndef RUNNER_ENGINE_WORKER_SUBTASK_H
#define RUNNER_ENGINE_WORKER_SUBTASK_H

#include "runner/cache/input_set.h"
#include "runner/engine/graph.h"
#include "support/message.h"

// A zeroed one is none.
typedef struct Subtask {
    Graph graph;
    Task *task;
    InputSet inputs; // once it has ended
    bool is_setup, is_shared;
    TextList sought;
    bool is_unwatched; // it may have sought more
} Subtask;

// `host` is the worker's task, and `home` its directory. Release the command even if this fails.
bool subtask_read(Subtask *subtask, const Message *message, const Task *host, const char *home, Error *error);
// For a command that has run, while its trace is held.
void subtask_note_sought(Subtask *subtask);
// It lasts as long as the command.
Message subtask_answer(Subtask *subtask, bool run_traces);
void subtask_release(Subtask *subtask);

#endif
