// The sandbox, beyond what its PlatformKind says.
#ifndef RUNNER_TOOLCHAIN_PLATFORM_SANDBOX_H
#define RUNNER_TOOLCHAIN_PLATFORM_SANDBOX_H

#include "runner/toolchain/configuration.h"
#include "runner/toolchain/context.h"

// Whether programs for the target could be built and run, short of building the libraries.
bool sandbox_check(Context *context, const ToolSettings *settings, const Target *target, Error *error);

#endif
