// The directories that a program was given, and the way from one of its paths to a place beneath them.
#ifndef RUNTIME_SANDBOX_LOADER_GRANTS_H
#define RUNTIME_SANDBOX_LOADER_GRANTS_H

#include "support/error.h"

#include <limits.h>
#include <sys/stat.h>

// In these paths, the root directory is "".
typedef struct Grant {
    const char *path;     // without links
    const char *spelling; // as the user wrote it, made absolute
    int descriptor;
    bool is_writable;
} Grant;

// The descriptors last as long as the process, and the rest as long as the arena.
typedef struct Grants {
    VECTOR(Grant) list;            // the writable ones first
    const char *working_directory; // NULL if it has been removed
} Grants;

bool grants_open(Arena *arena, const TextList *writable, const TextList *readable, Grants *grants,
                 Error *error);

enum { GRANTS_FOLLOW = 1, GRANTS_WRITE = 2 }; // the first is about a link at the end of the path

typedef struct GrantedPlace {
    int directory;           // the caller closes it
    char name[NAME_MAX + 1]; // one component, which the caller must not follow if it is a link
    bool exists;
    struct stat status; // if it exists
} GrantedPlace;

// Returns 0 or an errno, which is EACCES for any place that is not granted, whether it exists or not.
// Allocates nothing.
int grants_resolve(const Grants *grants, const char *path, unsigned flags, GrantedPlace *place);

#endif
