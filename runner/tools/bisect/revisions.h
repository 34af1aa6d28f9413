// The revisions between a good and a bad one, and the folder that holds the toolchain of each. The context's
// arena owns all of it.
#ifndef RUNNER_TOOLS_BISECT_REVISIONS_H
#define RUNNER_TOOLS_BISECT_REVISIONS_H

#include "runner/toolchain/context.h"

// Stands for a revision's folder in the user's commands.
#define REVISION_MARK "{}"

// Either `repository` and `build`, or `toolchains`. An end that is NULL takes its default.
typedef struct RevisionSettings {
    const char *repository, *build, *toolchains;
    const char *good, *bad;
} RevisionSettings;

// Zero it and fill in the first part.
typedef struct Revisions {
    Context *context;
    RevisionSettings settings;
    const char *known_good, *known_bad; // what history says; may be NULL
    bool builds_afresh;                 // neither reuse nor keep builds

    TextList names; // from the good to the bad: commits' hashes, or folders' names
    const char *git_directory;
    size_t builds; // that were started
} Revisions;

// One of the two is NULL.
typedef struct RevisionFolder {
    const char *path;    // absolute
    const char *problem; // why there is no toolchain
} RevisionFolder;

// Finds at least two names. Of a repository, only the first parents of the bad commit count.
bool revisions_list(Revisions *revisions, Error *error);

// Builds the revision, unless an earlier search has. A build that fails is no error.
bool revisions_provide(Revisions *revisions, size_t index, RevisionFolder *folder, Error *error);

// For people: with `in_full`, also a commit's subject and whether it is a merge.
const char *revisions_describe(const Revisions *revisions, size_t index, bool in_full);

#endif
