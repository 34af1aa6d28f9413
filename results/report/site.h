// Private to results/report/: the directory that a report is written into, which may hold other people's
// files.
//
// A report is index.html and one folder. Each report gets a new folder and index.html is replaced last, so a
// reader never sees parts of two. Every file of ours begins with a mark, and no other file is replaced or
// deleted.
#ifndef RESULTS_REPORT_SITE_H
#define RESULTS_REPORT_SITE_H

#include "support/file.h"

// The error is sticky: after the first failure nothing more is written, and site_close reports it.
typedef struct Site {
    Arena arena;
    const char *directory, *folder_name, *folder;
    int descriptor; // of the directory, locked against other writers
    VECTOR(char) buffer;
    bool failed;
    Error failure;
} Site;

// Call site_close even if this fails.
bool site_open(Site *site, const char *directory);
// Adds a script or a style sheet to the new folder, as these parts in a row.
void site_add(Site *site, const char *name, const Bytes *parts, size_t count);
// Publishes the page in `page_directory` and deletes older reports; after a failure, deletes the new one
// instead.
bool site_close(Site *site, const char *page_directory, Error *error);

#endif
