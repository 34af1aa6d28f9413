// All of history as a static web page.
//
// The page in page/ draws everything from data scripts, which it loads as it needs them: a browser lets a
// page at file:// run scripts, but not fetch files. page/types.d.ts describes what the scripts hold.
#ifndef RESULTS_REPORT_REPORT_H
#define RESULTS_REPORT_REPORT_H

#include "results/store.h"

typedef struct ReportSummary {
    size_t runs, configurations;
    size_t logs_left_out; // for want of room
} ReportSummary;

// Writes `directory`/index.html, replacing an earlier report. On failure, that report is still there.
// `page_directory` holds the files of page/.
bool report_write(Store *store, const char *page_directory, const char *directory, ReportSummary *summary,
                  Error *error);

#endif
