// Reading the values of options and keys. Errors do not say where the value was: the caller knows.
// `base` is the directory that relative paths start from; "" for the working directory.
#ifndef RUNNER_CLI_CONFIG_VALUE_H
#define RUNNER_CLI_CONFIG_VALUE_H

#include "support/error.h"

bool value_read_flag(const char *text, bool *flag, Error *error);
bool value_read_count(const char *text, unsigned *count, Error *error);
// Greater than zero.
bool value_read_number(const char *text, double *number, Error *error);
// Appends comma-separated items, none of which may be empty.
bool value_read_list(Arena *arena, const char *text, TextList *items, Error *error);
// Replaces `words`. A program named by a relative path is looked for from `base`.
bool value_read_command(Arena *arena, const char *text, const char *base, TextList *words, Error *error);
// Also expands a leading "~/", which shells leave alone after an equals sign.
const char *value_read_path(Arena *arena, const char *text, const char *base);
// A path, unless it is "builtin" or a URL.
const char *value_read_source(Arena *arena, const char *text, const char *base);

#endif
