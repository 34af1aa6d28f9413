// Whole files and paths. Results belong to the arena that is passed in.
#ifndef SUPPORT_FILE_H
#define SUPPORT_FILE_H

#include "support/error.h"

#include <stdio.h>

// Bytes that may hold NUL. file_read puts one more NUL after the last.
typedef struct Bytes {
    const char *data;
    size_t size;
} Bytes;

// Refuses a file of more than `limit` bytes. Also reads pipes.
bool file_read(Arena *arena, const char *path, size_t limit, Bytes *contents, Error *error);

// The lines of a file that users type, without a BOM, line ends, or spaces at either end.
// Blank lines stay, so item i is line i + 1.
bool file_read_lines(Arena *arena, const char *path, size_t limit, TextList *lines, Error *error);

// Replaces the file in one step: readers see the old contents or the new, never a part.
bool file_write(const char *path, const void *data, size_t size, Error *error);

// The same for contents too large to hold. If `produce` fails, a regular file stays as it was.
bool file_write_stream(const char *path, bool (*produce)(void *self, FILE *stream, Error *error), void *self,
                       Error *error);
// A file without a name in TMPDIR, to write and read back. NULL on failure.
FILE *file_open_scratch(Error *error);

// Makes a new file that the user can write, and run if the original is a program. Shares the storage where
// the file system can.
bool file_copy(const char *from, const char *to, Error *error);

bool file_exists(const char *path);
bool file_is_directory(const char *path);
bool file_make_directories(const char *path, Error *error);

// An absolute `name` is returned as it is.
char *path_join(Arena *arena, const char *directory, const char *name);
char *path_directory(Arena *arena, const char *path);
const char *path_name(const char *path);

#endif
