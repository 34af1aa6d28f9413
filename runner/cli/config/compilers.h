// --cc, --cxx and --llvm, which repeat. A value may begin with "LABEL=", which names one build of a compiler.
#ifndef RUNNER_CLI_CONFIG_COMPILERS_H
#define RUNNER_CLI_CONFIG_COMPILERS_H

#include "runner/cli/config/settings.h"

// These two append to the option's list. Relative paths start from `base`.
bool compilers_read_command(Arena *arena, const char *text, const char *base, TextList *items, Error *error);
bool compilers_read_llvm(Arena *arena, const char *text, const char *base, TextList *items, Error *error);

// Of an item of those lists. The label may be NULL.
const char *compilers_label(Arena *arena, const char *item);
TextList compilers_command(Arena *arena, const char *item);
// The item with another label, or with NULL none.
const char *compilers_relabel(Arena *arena, const char *item, const char *label);

// The length of the longer of --cc and --llvm. Fails unless each --cc has a --cxx, or none has.
bool compilers_count(const Settings *settings, size_t *count, Error *error);
// The settings with only the compilers at that position, which are also in its `tools`. A list that is too
// short gives its first.
Settings *compilers_choose(Arena *arena, const Settings *settings, size_t position);

#endif
