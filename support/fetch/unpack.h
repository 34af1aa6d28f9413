// Archives as suite sources.
#ifndef SUPPORT_FETCH_UNPACK_H
#define SUPPORT_FETCH_UNPACK_H

#include "support/fetch/cache_folder.h"

// Unpacks an archive into the cache, unless an intact copy is there, and gives the directory.
// `parts` holds globs, in which * also matches a slash; only entries that match one, as a whole or from
// after any slash, are unpacked. Empty means everything. Damage is an error, as is an entry that would
// land outside.
bool unpack_archive(const FolderCache *cache, const char *path, const TextList *parts, const char **directory,
                    Error *error);

#endif
