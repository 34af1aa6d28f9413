// Sizes as people write them.
#ifndef SUPPORT_SIZE_H
#define SUPPORT_SIZE_H

#include "support/error.h"

// Bytes, or with K, M or G.
bool size_read(const char *text, size_t *size, Error *error);
// "32 MiB".
const char *size_describe(Arena *arena, size_t size);

#endif
