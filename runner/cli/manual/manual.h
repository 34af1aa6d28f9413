// The manual pages and shell completions, made from the tables of commands, suites and options.
#ifndef RUNNER_CLI_MANUAL_MANUAL_H
#define RUNNER_CLI_MANUAL_MANUAL_H

#include "runner/cli/commands.h"

typedef struct Manual {
    Arena *arena;
    const Subcommand *const *commands;
    size_t count;
} Manual;

// Lays them out in `directory` as in /usr/share.
bool manual_write(const Manual *manual, const char *directory, Error *error);

// Each gives the lines of a file.
TextList roff_overview(const Manual *manual);
TextList roff_command(Arena *arena, const Subcommand *command);
TextList completion_for_bash(const Manual *manual);
TextList completion_for_zsh(const Manual *manual);
TextList completion_for_fish(const Manual *manual);

#define MANUAL_ADD(arena, lines, ...) VECTOR_PUSH(arena, lines, text_format(arena, __VA_ARGS__))

#endif
