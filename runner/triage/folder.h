// Private to runner/triage/: the folder for a bug report.
#ifndef RUNNER_TRIAGE_FOLDER_H
#define RUNNER_TRIAGE_FOLDER_H

#include "runner/triage/inquiry.h"

// The folder's path. NULL if something is there that triage did not write.
const char *folder_choose(Context *context, const TriageRequest *request, Error *error);

// Replaces the folder with the inputs, reproduce.sh and the evidence, and notes it in the finding.
bool folder_fill(Inquiry *inquiry, const char *path, Error *error);
// Adds the finding, once that is complete.
bool folder_summarise(Inquiry *inquiry, Error *error);

// The path for one more file, which the next triage into the folder will delete.
const char *folder_claim(Inquiry *inquiry, const char *name);

// A source as its compiler preprocesses it, and the extension that says so; failing that, as it is.
const char *folder_preprocess(Inquiry *inquiry, size_t source, const char **extension);

#endif
