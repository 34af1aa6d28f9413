// Private to runner/tools/bisect/: revisions that are commits. The user's repository is only read; each
// commit is built in a clone of its own in the cache directory.
#ifndef RUNNER_TOOLS_BISECT_REPOSITORY_H
#define RUNNER_TOOLS_BISECT_REPOSITORY_H

#include "runner/tools/bisect/revisions.h"

// As revisions_list and revisions_provide.
bool repository_list(Revisions *revisions, Error *error);
bool repository_build(Revisions *revisions, size_t index, RevisionFolder *folder, Error *error);

// What follows the commit's hash in a message; "" if git does not answer.
const char *repository_describe(const Revisions *revisions, const char *commit);

#endif
