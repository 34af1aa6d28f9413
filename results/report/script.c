// Data scripts are ASCII, so they read the same whatever encoding a web server claims for them.
#include "results/report/script.h"

#include "support/visible.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SCRIPT_CHUNK_SIZE = 128 << 10,
    SCRIPT_FORMAT = JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9)
};

static bool script_is_plain(Bytes bytes) {
    for (size_t i = 0; i < bytes.size; i++)
        if ((bytes.data[i] < ' ' || bytes.data[i] > '~') && bytes.data[i] != '\n')
            return false;
    return true;
}

json_t *script_bytes(Bytes bytes) {
    if (script_is_plain(bytes))
        return json_stringn_nocheck(bytes.size ? bytes.data : "", bytes.size);
    Arena arena = {0};
    json_t *text = json_string_nocheck(visible_text(&arena, bytes, "\n\t"));
    arena_release(&arena);
    return text;
}

json_t *script_text(const char *text) {
    return text ? script_bytes(bytes_of_text(text)) : json_null();
}

json_t *script_real(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *script_measure(Measure measure) {
    return measure.known ? json_integer(measure.value) : json_null();
}

json_t *script_counts(const size_t *counts, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_integer((json_int_t)counts[i]));
    return array;
}

// The caller frees the text. With valid strings, only a lack of memory leaves none.
static char *script_dump(Site *site, json_t *value) {
    char *text = json_dumps(value, SCRIPT_FORMAT);
    json_decref(value);
    if (!text && !site->failed)
        site->failed = !error_set(&site->failure, "out of memory while writing the report");
    return text;
}

static void script_write_text(Site *site, const char *name, const char *json) {
    Bytes parts[] = {bytes_of_text(text_format(&site->arena, "receive(\"%s\", ", name)), bytes_of_text(json),
                     bytes_of_text(");\n")};
    site_add(site, text_format(&site->arena, "data-%s.js", name), parts, COUNT_OF(parts));
}

void script_write(Site *site, const char *name, json_t *value) {
    char *text = script_dump(site, value);
    if (text)
        script_write_text(site, name, text);
    free(text);
}

void script_chunks_begin(ScriptChunks *chunks, Site *site, const char *kind, size_t track) {
    *chunks = (ScriptChunks){.site = site};
    chunks->name = text_format(&chunks->arena, "%s-%zu", kind, track);
}

static void script_chunks_append(ScriptChunks *chunks, Bytes text) {
    VECTOR_RESERVE(&chunks->arena, &chunks->pending, chunks->pending.count + text.size + 1);
    *(char *)mempcpy(chunks->pending.items + chunks->pending.count, text.data, text.size) = '\0';
    chunks->pending.count += text.size;
}

static void script_chunks_flush(ScriptChunks *chunks) {
    if (!chunks->pending.count)
        return;
    script_chunks_append(chunks, bytes_of_text("]"));
    script_write_text(chunks->site,
                      text_format(&chunks->arena, "%s-%zu", chunks->name, chunks->starts.count - 1),
                      chunks->pending.items);
    chunks->pending.count = 0;
}

void script_chunks_add_text(ScriptChunks *chunks, Bytes item) {
    if (!chunks->pending.count)
        VECTOR_PUSH(&chunks->arena, &chunks->starts, chunks->count);
    script_chunks_append(chunks, bytes_of_text(chunks->pending.count ? ",\n" : "["));
    script_chunks_append(chunks, item);
    chunks->count++;
    if (chunks->pending.count >= SCRIPT_CHUNK_SIZE)
        script_chunks_flush(chunks);
}

size_t script_chunks_add(ScriptChunks *chunks, json_t *item) {
    char *text = script_dump(chunks->site, item);
    Bytes bytes = bytes_of_text(text ? text : "");
    script_chunks_add_text(chunks, bytes);
    free(text);
    return bytes.size;
}

json_t *script_chunks_end(ScriptChunks *chunks) {
    script_chunks_flush(chunks);
    json_t *starts = script_counts(chunks->starts.items, chunks->starts.count);
    arena_release(&chunks->arena);
    return starts;
}
