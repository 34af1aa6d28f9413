// The command line of tcrun-sandbox.
#ifndef RUNTIME_SANDBOX_LOADER_OPTIONS_H
#define RUNTIME_SANDBOX_LOADER_OPTIONS_H

#include "runtime/sandbox/validator/program.h"

typedef enum OptionsAction {
    OPTIONS_RUN,
    OPTIONS_VALIDATE,
    OPTIONS_PROBE,
    OPTIONS_HELP,
    OPTIONS_VERSION
} OptionsAction;

typedef struct Options {
    OptionsAction action;
    ProgramTarget probed;
    bool signals_failures;
    TextList writable_directories, readable_directories;
    TextList environment; // NAME=VALUE, each name once
    TextList emulator;    // empty for the default
    TextList arguments;   // the program's path first
} Options;

// The lists belong to the arena. On failure, the options before the faulty one are still set.
bool options_parse(Arena *arena, int count, char **words, Options *options, Error *error);
void options_print_help(void);

#endif
