// Static libraries, made here so that the sandbox needs no more tools than any other configuration.
#ifndef RUNNER_TOOLCHAIN_PLATFORM_ARCHIVE_H
#define RUNNER_TOOLCHAIN_PLATFORM_ARCHIVE_H

#include "support/file.h"

#define ARCHIVE_EMPTY "!<arch>\n"

// Gathers the objects at `paths`, with every symbol that they define made weak. An object holds hundreds of
// functions, and a program may define any of them itself. The arena owns the result.
bool archive_make(Arena *arena, const TextList *paths, Bytes *archive, Error *error);

// Appends the names that the library at `path` defines.
bool archive_list_symbols(Arena *arena, const char *path, TextList *names, Error *error);

#endif
