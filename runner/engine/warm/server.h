// The runner's side of the fork servers: two for each tool, each started when a job first needs it.
#ifndef RUNNER_ENGINE_WARM_SERVER_H
#define RUNNER_ENGINE_WARM_SERVER_H

#include "runner/engine/process/process.h"
#include "support/table.h"

#include <sys/stat.h>

// One version of a program's file.
typedef struct Tool {
    const char *path; // without links
    struct stat status;
    unsigned traits;   // PROGRAM_*
    size_t generation; // unique, and new whenever the tool may have changed
    int sockets[2];    // to its servers for unobserved jobs and for observed ones; -1 for none
    unsigned failures; // for each server that was lost, and each short cut that failed where the tool did not
} Tool;

// The arena owns the tools.
typedef struct Servers {
    Arena *arena;
    const Guardian *guardian;
    const char *library;  // warm.so
    TextList environment; // in which servers are loaded
    VECTOR(Tool *) tools;
    size_t generations;
    Table by_name; // the tool that each path last led to
    bool replaced; // some path has led to a second tool, or some tool has lost a server
} Servers;

// The tool that is at `path` now; NULL if there is none.
Tool *servers_find(Servers *servers, const char *path);
// The servers then exit. Their jobs go on.
void servers_close(Servers *servers);

// False once short cuts have gone wrong too often.
bool tool_is_trusted(const Tool *tool);

// Like process_start, but the process has only a pid socket until process_receive_id gives it an id.
bool servers_fork(Servers *servers, Tool *tool, Arena *arena, const Job *job, Process *process);
// A server loads its libraries and runs their constructors untraced. This repeats that under the observer, in
// a process that has no socket and so ends before the tool's main. False if it fails.
bool servers_repeat_start(const Servers *servers, Arena *arena, const char *path,
                          const struct Observer *observer);
// For a server that has gone or hangs. The next job starts another.
void servers_drop(Servers *servers, Tool *tool);

#endif
