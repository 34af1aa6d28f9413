// Private to results/report/: the directory that a report is written into, which may hold other people's
// files.
//
// A report is index.html and one folder. A file there is named by a hash of its contents, or if it is a memo,
// of all that it was made from. So a name never means two things, neither to us nor to a browser's cache, and
// what is there already need not be written. index.html is replaced last, so a reader never sees parts of two
// reports. Every file of ours begins with a mark, and no other file is replaced or deleted.
#ifndef RESULTS_REPORT_SITE_H
#define RESULTS_REPORT_SITE_H

#include "support/fingerprint.h"
#include "support/table.h"

#define SITE_FOLDER "tcrun-report-files"

// The error is sticky: after the first failure nothing more is written, and site_close reports it. Names live
// until then.
typedef struct Site {
    Arena arena;
    const char *directory, *folder;
    int descriptor;    // of the directory, locked against other writers
    Fingerprint maker; // the program, which is among what every memo is made from
    Table files;       // of the folder, by name
    TextList parts;    // added since the last site_recall
    bool failed;
    Error failure;
} Site;

// Call site_close even if this fails.
bool site_open(Site *site, const char *directory, Fingerprint maker);
// Notes the outcome of a call that was given `&site->failure`. True while nothing has failed.
bool site_check(Site *site, bool succeeded);

// Adds a file that is these parts in a row, and returns its name without the suffix.
const char *site_add(Site *site, const char *suffix, const Bytes *parts, size_t count);

// A memo is a script that is costly to make. This keeps one and the scripts that it refers to, and returns
// its name; or NULL, if any of them is missing or the key is uncertain.
const char *site_recall(Site *site, Fingerprint key);
// Adds the memo that site_recall has just missed. It refers to the scripts that were added since.
const char *site_add_memo(Site *site, Fingerprint key, const Bytes *parts, size_t count);

// Publishes `page` as index.html, and deletes what this report did not add or recall. After a failure, it
// deletes the new files instead.
bool site_close(Site *site, const char *page, Error *error);

#endif
