// Times as files write them.
#ifndef RESULTS_FORMATS_TIMESTAMP_H
#define RESULTS_FORMATS_TIMESTAMP_H

#include "support/text.h"

#include <time.h>

// Takes ISO 8601, or the form of asctime. A time without a numeric zone counts as UTC.
bool timestamp_parse(const char *text, time_t *time);
// "2024-01-31T23:59:00Z", as runs are stored.
const char *timestamp_text(Arena *arena, time_t time);

#endif
