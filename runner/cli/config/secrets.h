// The secrets that a user has put into options, variables and the configuration.
#ifndef RUNNER_CLI_CONFIG_SECRETS_H
#define RUNNER_CLI_CONFIG_SECRETS_H

#include "runner/cli/config/config.h"
#include "support/secret.h"

void secrets_find_in_settings(Arena *arena, SecretList *secrets, const Settings *settings);
void secrets_find_in_config(Arena *arena, SecretList *secrets, const Catalog *catalog);

#endif
