// Looking into an executable before it is trusted to run.
#ifndef RUNNER_TOOLCHAIN_PLATFORM_INSPECT_H
#define RUNNER_TOOLCHAIN_PLATFORM_INSPECT_H

#include "runner/judge/attempt.h"
#include "runner/toolchain/platform/target.h"

// A task that fails unless the file is an ELF executable for the target. It measures the size of all
// executable sections, and a hash of code and data that leaves out what varies between equal builds.
// With no target, any machine will do.
Task inspect_task(Arena *arena, const Target *target, const char *directory, const char *executable,
                  bool lists_sizes);

#endif
