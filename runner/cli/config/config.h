// Reading the configuration: builtin.ini with the user's file on top.
// The arena that is passed to config_load owns everything.
#ifndef RUNNER_CLI_CONFIG_CONFIG_H
#define RUNNER_CLI_CONFIG_CONFIG_H

#include "runner/cli/config/settings.h"
#include "runner/toolchain/catalog.h"
#include "support/ini.h"

// The directory above the one that holds this program.
bool config_find_prefix(Arena *arena, const char **prefix, Error *error);

// `path` is the user's file, or NULL. Its [run] section goes into `settings`.
bool config_load(Arena *arena, const char *prefix, const char *path, Catalog *catalog, Settings *settings,
                 Error *error);

#endif
