// Lets suites put their questions to a compiler that only writes assembly.
#ifndef RUNNER_TOOLCHAIN_ASSEMBLY_H
#define RUNNER_TOOLCHAIN_ASSEMBLY_H

#include "support/error.h"

// Writes a script that behaves as a whole driver: `compiler` gets one source and its flags, and `driver` gets
// the assembly and whatever concerns linking. Probes and CMake use it; tests do not.
bool assembly_write_driver(Arena *arena, const char *path, const TextList *compiler, const TextList *driver,
                           Error *error);

#endif
