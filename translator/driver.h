// tcrun-cc and tcrun-c++. They ask clang which jobs it would run, and run those with tcrun-sz for a back end.
#ifndef TRANSLATOR_DRIVER_H
#define TRANSLATOR_DRIVER_H

#include "support/file.h"

// Whether the program at this path is one of the two.
bool driver_is_named_by(const char *self);
// Returns the exit status.
int driver_main(Arena *arena, const char *self, int count, char **arguments);

#endif
