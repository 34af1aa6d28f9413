// What it takes to start a program, beyond what the system calls of a job show.
#ifndef SUPPORT_EXECUTABLE_H
#define SUPPORT_EXECUTABLE_H

#include <limits.h>
#include <stdbool.h>

// True for an ELF file that this processor runs by itself; false for a script, or for what needs a registered
// emulator. `loader` becomes the path of its dynamic loader, or "". Any thread may call it.
bool executable_is_native(const char *path, char loader[PATH_MAX]);

#endif
