// Reading a tar or zip archive, with the proof that nothing of it was lost or changed.
#ifndef SUPPORT_FETCH_PACKAGE_H
#define SUPPORT_FETCH_PACKAGE_H

#include "support/file.h"

#include <archive.h>

typedef struct Package {
    struct archive *entries; // what the caller reads
    const char *path;
    struct archive *stream;    // of a tar: its bytes without their compression
    int64_t size, content_end; // of those bytes so far: all, and up to the last that is not zero
} Package;

// The package must stay where it is. Whatever this returns, the caller must call package_close.
bool package_open(Package *package, const char *path, Error *error);
// Call it after the last entry, and use none of them unless it succeeds. The error does not name the file.
bool package_verify(Package *package, Error *error);
void package_close(Package *package);

#endif
