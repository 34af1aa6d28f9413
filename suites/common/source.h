// From the SOURCE that a user names to the root of a suite, its settings and its shipped lists.
#ifndef SUITES_COMMON_SOURCE_H
#define SUITES_COMMON_SOURCE_H

#include "suites/suite.h"

typedef struct SourceLayout {
    const char *suite;
    const char *description; // what a source of this suite is, for errors
    const char *marker;      // a path that the root holds; NULL if any directory will do
    const char *nested_root; // the root's path in a larger tree, any level of which will do; or NULL
    TextList archive_parts;  // see unpack_archive
    const char *settings;    // the keys that the suite takes besides `version`, separated by spaces
    // Tells the version of a tree, or NULL. May itself be NULL.
    const char *(*recognize)(Arena *arena, const char *root);
} SourceLayout;

// `source` is a directory, an archive, the URL of one, or "builtin". The setting `version` overrides
// recognition.
bool source_open(SuiteContext *context, const SourceLayout *layout, const char *source, SuiteSource *opened,
                 Error *error);

// The last value given for a key of SuiteContext.options, or `fallback`.
const char *source_setting(const SuiteContext *context, const char *key, const char *fallback);

#endif
