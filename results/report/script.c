// Data scripts are ASCII, so they read the same whatever encoding a web server claims for them.
#include "results/report/script.h"

#include "support/visible.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SCRIPT_FORMAT = JSON_COMPACT | JSON_ENSURE_ASCII | JSON_ENCODE_ANY | JSON_REAL_PRECISION(9) };

static const char SCRIPT_START[] = "receive(", SCRIPT_END[] = ");\n";

typedef struct ScriptBuffer {
    Arena *arena;
    VECTOR(char) text;
} ScriptBuffer;

static json_t *script_spell(Bytes bytes, const char *kept) {
    size_t plain = 0;
    while (plain < bytes.size && bytes.data[plain] >= ' ' && bytes.data[plain] <= '~')
        plain++;
    if (plain == bytes.size)
        return json_stringn_nocheck(bytes.size ? bytes.data : "", bytes.size);
    Arena arena = {0};
    json_t *text = json_string_nocheck(visible_text(&arena, bytes, kept));
    arena_release(&arena);
    return text;
}

json_t *script_bytes(Bytes bytes) {
    return script_spell(bytes, "\n\t");
}

json_t *script_text(const char *text) {
    return text ? script_bytes(bytes_of_text(text)) : json_null();
}

json_t *script_name(const char *name) {
    return script_spell(bytes_of_text(name), "\t");
}

json_t *script_real(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *script_measure(Measure measure) {
    return measure.known ? json_integer(measure.value) : json_null();
}

json_t *script_count(size_t count) {
    return json_integer((json_int_t)count);
}

json_t *script_tool(const ToolRecord *tool) {
    if (!tool)
        return json_null();
    return json_pack("{so so so so}", "role", script_text(tool->role), "command", script_text(tool->command),
                     "version", script_text(tool->version), "digest", script_text(tool->digest));
}

static int script_gather(const char *data, size_t size, void *self) {
    ScriptBuffer *buffer = self;
    VECTOR_RESERVE(buffer->arena, &buffer->text, buffer->text.count + size + 1);
    memcpy(buffer->text.items + buffer->text.count, data, size);
    buffer->text.count += size;
    return 0;
}

// Our strings are valid and the buffer takes everything, so it cannot fail.
Bytes script_dump(Arena *arena, json_t *value) {
    ScriptBuffer buffer = {.arena = arena};
    if (json_dump_callback(value, script_gather, &buffer, SCRIPT_FORMAT) != 0)
        abort();
    json_decref(value);
    return (Bytes){buffer.text.items, buffer.text.count};
}

json_t *script_add_text(Site *site, Bytes json) {
    Bytes parts[] = {bytes_of_text(SCRIPT_START), json, bytes_of_text(SCRIPT_END)};
    return json_string(site_add(site, ".js", parts, COUNT_OF(parts)));
}

json_t *script_add(Site *site, json_t *value) {
    Arena arena = {0};
    json_t *name = script_add_text(site, script_dump(&arena, value));
    arena_release(&arena);
    return name;
}

json_t *script_add_list(Site *site, json_t *array) {
    if (json_array_size(array))
        return script_add(site, array);
    json_decref(array);
    return json_null();
}

const char *script_add_memo(Site *site, Fingerprint key, json_t *value) {
    Arena arena = {0};
    Bytes parts[] = {bytes_of_text(SCRIPT_START), script_dump(&arena, value), bytes_of_text(SCRIPT_END)};
    const char *name = site_add_memo(site, key, parts, COUNT_OF(parts));
    arena_release(&arena);
    return name;
}
