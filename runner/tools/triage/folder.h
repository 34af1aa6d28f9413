// Private to runner/tools/triage/: the folder for a bug report.
#ifndef RUNNER_TOOLS_TRIAGE_FOLDER_H
#define RUNNER_TOOLS_TRIAGE_FOLDER_H

#include "runner/tools/triage/stages.h"

// The folder's path. NULL if something is there that triage did not write.
const char *folder_choose(Context *context, const TriageRequest *request, Error *error);

// Replaces the folder with the inputs, reproduce.sh and the evidence, and notes it in the finding.
bool folder_fill(Triage *triage, const char *path, Error *error);
// Adds the finding, once that is complete.
bool folder_summarise(Triage *triage, Error *error);

// The path for one more file, which the next triage into the folder will delete.
const char *folder_claim(Triage *triage, const char *name);

// A source as its compiler preprocesses it, and the extension that says so; failing that, as it is.
const char *folder_preprocess(Triage *triage, size_t source, const char **extension);

#endif
