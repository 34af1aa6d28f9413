// The spellings of Native Client's llvm-test.py and torture_test.py.
#ifndef RUNNER_CLI_NATIVE_CLIENT_H
#define RUNNER_CLI_NATIVE_CLIENT_H

#include "runner/cli/commands.h"

extern const Subcommand SUBCOMMAND_LLVM_TEST, SUBCOMMAND_TORTURE_TEST;

// PNACL_CONCURRENCY. Assign it before our own variables, which override it.
bool native_client_assign_environment(Arena *arena, Settings *settings, Error *error);

#endif
