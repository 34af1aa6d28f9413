// Saying exactly which tool was used, so that a change in results can be laid beside a change in tools.
#ifndef RUNNER_TOOLCHAIN_IDENTITY_H
#define RUNNER_TOOLCHAIN_IDENTITY_H

#include "results/result.h"
#include "runner/cache/cache.h"

typedef enum CompilerFamily { COMPILER_OTHER, COMPILER_CLANG, COMPILER_GCC, COMPILER_TCC } CompilerFamily;

// XXH3-128 of a file's contents in hexadecimal; "" if it cannot be read. `cache` may be NULL.
const char *identity_digest(Arena *arena, Cache *cache, const char *path);

// The line of a --version text that holds the version.
const char *identity_version_line(Arena *arena, const char *version_text);

CompilerFamily identity_compiler_family(const char *version_text);
// "clang-14", "gcc-12" or "tcc"; NULL for other compilers.
const char *identity_compiler_name(Arena *arena, const char *version_text);
// Whether identity_compiler_name could give this, or it is a family without the version.
bool identity_is_compiler_name(const char *name);

#endif
