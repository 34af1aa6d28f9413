// What it takes to start a program, beyond what the system calls of a job show.
#ifndef RUNNER_CACHE_PROGRAM_H
#define RUNNER_CACHE_PROGRAM_H

#include <limits.h>
#include <stdbool.h>

// True for an ELF file that this processor runs by itself; false for a script, or for what needs a registered
// emulator. `loader` becomes the path of its dynamic loader, or "". Any thread may call it.
bool program_is_native(const char *path, char loader[PATH_MAX]);

#endif
