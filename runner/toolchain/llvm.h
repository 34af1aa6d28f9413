// Which LLVM supplies clang, llc and the other tools. Results belong to the arena, or to the context's.
#ifndef RUNNER_TOOLCHAIN_LLVM_H
#define RUNNER_TOOLCHAIN_LLVM_H

#include "runner/toolchain/configuration.h"
#include "runner/toolchain/context.h"

// The LLVM in use, as a value of --llvm that holds from anywhere: a version, or an absolute directory.
// Unless the user chose, it is the one that `clang` on PATH belongs to, else the newest complete one.
// NULL if there is none.
const char *llvm_in_use(Context *context, const ToolSettings *settings);
// The user chose one, and it is not the one that they would have had anyway.
bool llvm_is_chosen(Context *context, const ToolSettings *settings);

// What to start for one of its tools: a name on PATH, or a path. It need not exist.
const char *llvm_tool(Arena *arena, const char *llvm, const char *name);
// What to tell a user who lacks such a tool.
const char *llvm_remedy(Arena *arena, const char *llvm);

bool llvm_is_version(const char *llvm);

// `clang` if that is on PATH, else the newest complete LLVM's.
const char *llvm_default_clang(Arena *arena);

#endif
