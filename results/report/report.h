// All of history as a static web page.
//
// The page in page/ draws everything from data scripts, which it loads as it needs them: a browser lets a
// page at file:// run scripts, but not fetch files. What an earlier report in the same directory made from
// runs that have not changed is kept, so a new night costs about the same however long the history.
#ifndef RESULTS_REPORT_REPORT_H
#define RESULTS_REPORT_REPORT_H

#include "results/store.h"
#include "support/fingerprint.h"

#define REPORT_CHART_LIBRARY "chart.min.js"

typedef struct ReportSettings {
    const char *directory;
    const char *page_directory;  // holds the files of page/
    const char *chart_directory; // holds the chart library and its `copyright`; NULL for no charts
    const char *revision_url;    // of a range, with {from} and {to}; may be NULL
    Fingerprint maker;           // of this program: what another wrote is not kept
} ReportSettings;

typedef struct ReportSummary {
    size_t runs, configurations;
} ReportSummary;

// Writes index.html in the directory, replacing an earlier report. On failure, that report is still there.
bool report_write(Store *store, const ReportSettings *settings, ReportSummary *summary, Error *error);

#endif
