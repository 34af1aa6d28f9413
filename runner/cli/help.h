// --help.
#ifndef RUNNER_CLI_HELP_H
#define RUNNER_CLI_HELP_H

#include "runner/cli/commands.h"

void help_print_overview(FILE *stream, const Subcommand *const *commands, size_t count);
void help_print_command(Arena *arena, const Subcommand *command);

#endif
