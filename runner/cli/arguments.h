// Reading a command line. Options and operands mix freely; "--" ends the options.
#ifndef RUNNER_CLI_ARGUMENTS_H
#define RUNNER_CLI_ARGUMENTS_H

#include "runner/cli/commands.h"

typedef struct Argument {
    const Option *option;
    const char *value;
} Argument;

typedef struct Arguments {
    VECTOR(Argument) options;
    TextList operands;
} Arguments;

// `words` follow the command's name. Names are never abbreviated, so that new options break no script.
bool arguments_parse(Arena *arena, const Subcommand *command, const TextList *words, Arguments *arguments,
                     Error *error);

// The last value of an option, or NULL.
const char *arguments_value(const Arguments *arguments, const char *option_name);

#endif
