// The words that link and run a sandboxed program. The context's arena owns them.
#ifndef RUNNER_TOOLCHAIN_PLATFORM_SANDBOX_H
#define RUNNER_TOOLCHAIN_PLATFORM_SANDBOX_H

#include "runner/toolchain/platform/newlib.h"

// For clang, after the objects.
TextList sandbox_link_flags(Arena *arena, const Target *target, const Library *library);
TextList sandbox_probe_link_flags(Arena *arena, const Library *library);

// Fails, saying how to build it, if the runtime or the linker script is missing.
bool sandbox_find_runtime(const Target *target, Error *error);

// tcrun-sandbox, with `prefix` where it belongs: an emulator behind it, and any other wrapper in front.
bool sandbox_find_loader(Context *context, const TextList *prefix, bool is_emulator, TextList *loader,
                         Error *error);
// Adds what a test's run needs: its variables, its working directory, and endings that cannot be mistaken.
void sandbox_add_run_options(Context *context, TextList *loader);

// Whether programs for the target could be built and run, short of building newlib. No job may be running.
bool sandbox_check(Context *context, const Target *target, Error *error);

#endif
