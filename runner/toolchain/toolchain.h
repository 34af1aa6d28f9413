// Finding the tools of a configuration.
#ifndef RUNNER_TOOLCHAIN_TOOLCHAIN_H
#define RUNNER_TOOLCHAIN_TOOLCHAIN_H

#include "runner/toolchain/configuration.h"
#include "runner/toolchain/context.h"

// Fills in the commands and the tools' identities. Fails, saying what to install, if a tool is missing.
// Without `will_run`, no emulator is needed. If a platform's own runtime or C library is what fails, that is
// also the configuration's problem.
bool toolchain_resolve(Context *context, Configuration *configuration, bool will_run, Error *error);

// For a suite that builds itself, its harness stands in the place of the compiler.
void toolchain_record_harness(Context *context, Configuration *configuration, const char *name,
                              const char *program);
void toolchain_record_cmake_options(Context *context, Configuration *configuration, const TextList *options);

// What a suite is told about the configuration's compiler.
SuiteToolchain toolchain_for_suites(Arena *arena, const Configuration *configuration);

#endif
