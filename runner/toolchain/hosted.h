// The tools of a suite that has its own harness.
#ifndef RUNNER_TOOLCHAIN_HOSTED_H
#define RUNNER_TOOLCHAIN_HOSTED_H

#include "runner/toolchain/resolver.h"

// For a user who has named no compiler: a source that is a GCC build directory brings its own.
const ToolSettings *hosted_settings_for_source(Arena *arena, const ToolSettings *settings,
                                               const char *source);

// What --cc compiles for by itself: one of the catalog's targets, or else a bare one. If it does not say, the
// native target, or NULL.
const Target *hosted_own_target(Context *context, const ToolSettings *settings);

// A tool that is not GCC's is tested even where the default compiler is not installed.
bool hosted_goes_without_compiler(const Resolver *resolver);

// Finds the compiler of the tool's language, once the C and C++ drivers are known.
bool hosted_resolve_tools(Resolver *resolver);

#endif
