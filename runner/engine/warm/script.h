// Reading what a compiler driver prints under -###: the commands that it would run.
#ifndef RUNNER_ENGINE_WARM_SCRIPT_H
#define RUNNER_ENGINE_WARM_SCRIPT_H

#include "support/text.h"

typedef struct ScriptStep {
    TextList command;
    TextList variables; // NAME=VALUE: what the driver has set by then
} ScriptStep;

typedef struct Script {
    VECTOR(ScriptStep) steps;
    const char *target; // the driver's triple; "" if it does not say
} Script;

// False if there is no command, or a line that we do not know, such as a warning: the driver then has more to
// do or to say than the commands would.
bool script_parse(Arena *arena, const char *text, Script *script);

// The value in a list of NAME=VALUE; NULL if there is none.
const char *variables_get(const TextList *variables, const char *name);
// Adds NAME=VALUE in place of any other value of NAME.
void variables_set(Arena *arena, TextList *variables, const char *assignment);

#endif
