// Private to results/report/: data scripts. Each is one call, receive(NAME, JSON), in the file data-NAME.js.
#ifndef RESULTS_REPORT_SCRIPT_H
#define RESULTS_REPORT_SCRIPT_H

#include "results/report/site.h"
#include "results/result.h"

#include <jansson.h>

// Any bytes as a JSON string, with controls and stray bytes spelt \xNN. Lines and tabs stay.
json_t *script_bytes(Bytes bytes);
// Likewise; null for NULL.
json_t *script_text(const char *text);
// Null unless it is finite.
json_t *script_real(double value);
json_t *script_measure(Measure measure);
json_t *script_counts(const size_t *counts, size_t count);

// Takes over `value`.
void script_write(Site *site, const char *name, json_t *value);

// A long array, cut into the scripts NAME-0, NAME-1 and so on, each quick to load.
typedef struct ScriptChunks {
    Site *site;
    Arena arena;
    const char *name;
    VECTOR(char) pending;
    VECTOR(size_t) starts; // the index of each script's first item
    size_t count;
} ScriptChunks;

void script_chunks_begin(ScriptChunks *chunks, Site *site, const char *kind, size_t track);
// `item` is JSON.
void script_chunks_add_text(ScriptChunks *chunks, Bytes item);
// Takes over `item`, and returns the size of its text.
size_t script_chunks_add(ScriptChunks *chunks, json_t *item);
// Returns `starts`.
json_t *script_chunks_end(ScriptChunks *chunks);

#endif
