// Suite sources on the web.
#ifndef SUPPORT_FETCH_DOWNLOAD_H
#define SUPPORT_FETCH_DOWNLOAD_H

#include "support/fetch/cache_folder.h"

// Whether a source is a URL, of any scheme.
bool download_is_url(const char *source);

// `source` is an http or https URL that ends in #sha256=HEX. Gives the path of a file in the cache that has
// this checksum; the server is asked only for what the cache lacks. What arrived before a failure is kept for
// the next call.
bool download_file(const FolderCache *cache, const char *source, const char **path, Error *error);

#endif
