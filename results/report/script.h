// Private to results/report/: data scripts. Each is one call, receive(JSON); page/data/types.d.ts describes
// what they hold. Functions that are given JSON take it over.
#ifndef RESULTS_REPORT_SCRIPT_H
#define RESULTS_REPORT_SCRIPT_H

#include "results/report/site.h"
#include "results/result.h"

#include <jansson.h>

// Any bytes as a JSON string, with controls and stray bytes spelt \xNN. Lines and tabs stay.
json_t *script_bytes(Bytes bytes);
// Likewise; null for NULL.
json_t *script_text(const char *text);
// A test's name, in which a line feed is spelt too.
json_t *script_name(const char *name);
// Null unless it is finite.
json_t *script_real(double value);
json_t *script_measure(Measure measure);
json_t *script_count(size_t count);
json_t *script_tool(const ToolRecord *tool);

// These return the script's name.
json_t *script_add(Site *site, json_t *value);
// An empty array needs no script, and gives null.
json_t *script_add_list(Site *site, json_t *array);
json_t *script_add_text(Site *site, Bytes json);
// See site_add_memo.
const char *script_add_memo(Site *site, Fingerprint key, json_t *value);

// The JSON text, in `arena`.
Bytes script_dump(Arena *arena, json_t *value);

#endif
