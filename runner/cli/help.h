// --help.
#ifndef RUNNER_CLI_HELP_H
#define RUNNER_CLI_HELP_H

#include "runner/cli/commands.h"

// What the manual pages share with --help.
extern const char HELP_PURPOSE[], HELP_EXAMPLES[], HELP_EXIT_STATUS[], HELP_SOURCE[];
bool help_takes_suites(const Subcommand *command);
const char *help_spelling(Arena *arena, const Option *option);
const char *help_meaning(Arena *arena, const Option *option);

void help_print_overview(FILE *stream, const Subcommand *const *commands, size_t count);
void help_print_command(Arena *arena, const Subcommand *command);

#endif
