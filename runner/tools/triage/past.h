// Private to runner/tools/triage/: what history knows of a failure.
#ifndef RUNNER_TOOLS_TRIAGE_PAST_H
#define RUNNER_TOOLS_TRIAGE_PAST_H

#include "runner/tools/triage/triage.h"

// Zero where history has none.
typedef struct Past {
    LastGood last_good;       // the nearest pass with other tools or flags
    const char *options;      // of its run, from replay_describe; may be NULL
    int64_t same_tools_run;   // the latest pass in this configuration, if no tool has changed since
    int64_t same_program_run; // a pass of the very same program, run in the same way
} Past;

bool past_read(Store *store, Arena *arena, const TriageRequest *request, Past *past, Error *error);

// The roles are separated by commas; NULL stands for all.
bool past_tools_differ(Arena *arena, const ToolRecordList *a, const ToolRecordList *b, const char *roles);

#endif
