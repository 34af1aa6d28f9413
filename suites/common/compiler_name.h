// Which compiler a program is, by what it says of itself.
#ifndef SUITES_COMMON_COMPILER_NAME_H
#define SUITES_COMMON_COMPILER_NAME_H

#include "support/text.h"

typedef enum CompilerFamily { COMPILER_OTHER, COMPILER_CLANG, COMPILER_GCC, COMPILER_TCC } CompilerFamily;

// The line that holds the version, for any tool.
const char *compiler_version_line(Arena *arena, const char *version_text);

CompilerFamily compiler_family_of(const char *version_text);
// "clang-14", "gcc-12" or "tcc"; NULL for other compilers.
const char *compiler_name_of(Arena *arena, const char *version_text);
// Whether compiler_name_of could give this, or it is a family without the version.
bool compiler_name_is_known(const char *name);

#endif
