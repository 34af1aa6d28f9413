// Looking into an executable before it is trusted to run.
#ifndef RUNNER_TOOLCHAIN_PLATFORM_INSPECT_H
#define RUNNER_TOOLCHAIN_PLATFORM_INSPECT_H

#include "results/result.h"
#include "runner/cli/config/config.h"

// Fails unless the file is an ELF executable for the target. The size is that of all executable sections.
// The hash covers code and data, and nothing that varies between equal builds.
bool inspect_executable(Bytes file, const Target *target, Measure *text_bytes, Measure *code_hash,
                        Error *error);

#endif
