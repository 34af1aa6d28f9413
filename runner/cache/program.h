// What it takes to start a program, beyond what the system calls of a job show.
#ifndef RUNNER_CACHE_PROGRAM_H
#define RUNNER_CACHE_PROGRAM_H

#include "runner/engine/process/observe.h"
#include "support/text.h"

#include <limits.h>

// True for an ELF file that this processor runs by itself; false for a script, or for what needs a registered
// emulator. `loader` becomes the path of its dynamic loader, or "". Any thread may call it.
bool program_is_native(const char *path, char loader[PATH_MAX]);

// A server loaded its libraries and ran their constructors unwatched. This starts another under the observer,
// with `library` (warm.so) and no socket, so that it ends before the tool's main. False if it fails.
bool program_repeat_start(Arena *arena, const char *path, const char *library, const TextList *environment,
                          const Observer *observer);

#endif
