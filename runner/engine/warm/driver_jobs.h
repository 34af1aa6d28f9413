// What a driver would run for a command, asked once for all commands that differ only in their files' names.
// The driver is asked about stand-in files whose names are marks, and each job puts its own names for them.
#ifndef RUNNER_ENGINE_WARM_DRIVER_JOBS_H
#define RUNNER_ENGINE_WARM_DRIVER_JOBS_H

#include "runner/engine/warm/script.h"

// A driver's command with marks for the directories and stems of its files.
typedef struct Pattern {
    TextList command;
    TextList inputs; // the stand-ins
    TextList values; // of the marks, by number
} Pattern;

// False if the command has a name or an option for which the driver must run itself.
bool pattern_make(Arena *arena, const TextList *command, const TextList *inputs, const TextList *outputs,
                  const char *directory, Pattern *pattern);

typedef struct DriverQuery {
    TextList command, environment;
    const char *directory;
} DriverQuery;

// Makes the stand-ins in `directory`, an absolute path without links that all queries share.
bool driver_jobs_ask(Arena *arena, const Pattern *pattern, const TextList *environment, const char *directory,
                     DriverQuery *query);

typedef struct DriverJobs {
    Script script;     // with marks, and a full path for each program
    TextList searched; // where we looked for those programs, as the driver would have
} DriverJobs;

// False if the answer cannot be followed.
bool driver_jobs_parse(Arena *arena, const char *answer, const TextList *environment, const char *directory,
                       DriverJobs *jobs);

// The steps for one job. Adds the files that only pass from step to step to `temporaries`.
Script driver_jobs_apply(Arena *arena, const DriverJobs *jobs, const Pattern *pattern, TextList *temporaries);

#endif
