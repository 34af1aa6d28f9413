// Private to results/report/: the page's own files.
#ifndef RESULTS_REPORT_PAGE_H
#define RESULTS_REPORT_PAGE_H

#include "results/report/report.h"
#include "results/report/site.h"

// Adds the files that page/index.html names in braces. Returns it with their names in the site, and without
// its doctype. `outline` is the name of that script.
const char *page_add(Site *site, const ReportSettings *settings, const char *outline);

#endif
