// tcrun-sz's command line. As in Subzero, an option takes one dash or two, and its value follows '=' or a
// space.
#ifndef TRANSLATOR_COMMAND_H
#define TRANSLATOR_COMMAND_H

#include "translator/translate.h"

#include <stdio.h>

// The strings are borrowed from the arguments.
typedef struct Command {
    const char *input, *output; // "-" is the standard stream
    const char *log;            // NULL for standard error
    TranslateOptions options;   // but for its log
    bool shows_help, shows_version;
} Command;

bool command_parse(Arena *arena, int count, char **arguments, Command *command, Error *error);
void command_print_help(FILE *stream);

#endif
