// Reads the commands that led to a hosted check back into an ordinary test.
#ifndef RUNNER_TOOLS_TRIAGE_HOSTED_SCRIPT_H
#define RUNNER_TOOLS_TRIAGE_HOSTED_SCRIPT_H

#include "suites/suite.h"

// Fill in the first part. The arena owns the rest.
typedef struct HostedScript {
    Arena *arena;
    TextList drivers[2]; // by TestLanguage, as the commands begin
    // What a configuration adds by itself, and the test must not repeat.
    TextList given_flags[2], given_link_flags;
    TextList run_prefix;

    Test test;
    TextList variables; // NAME=VALUE
} HostedScript;

// Fails, with the reason, unless the commands build one program from C or C++ sources and then run it.
bool hosted_script_read(HostedScript *script, const char *commands, Error *error);

#endif
