// inih parses; this file feeds it clean lines and checks what it finds against the known kinds and keys.
#include "support/ini.h"

#include "support/spelling.h"

#include <ctype.h>
#include <fnmatch.h>
#include <ini.h>
#include <string.h>

typedef struct IniReader {
    Arena *arena;
    const char *path;
    const IniKind *kinds;
    size_t kind_count;
    TextList lines;
    size_t line; // the number of the last one given to inih
    Ini *ini;
    bool failed;
    Error *error;
} IniReader;

IniSection *ini_section(const Ini *ini, const char *kind, const char *name) {
    VECTOR_EACH (section, ini)
        if (text_equal((*section)->kind, kind) && text_equal((*section)->name, name))
            return *section;
    return NULL;
}

const IniEntry *ini_entry(const IniSection *section, const char *key) {
    for (; section; section = section->parent)
        VECTOR_EACH (entry, &section->entries)
            if (text_equal(entry->key, key))
                return entry;
    return NULL;
}

const char *ini_value(const IniSection *section, const char *key) {
    const IniEntry *entry = ini_entry(section, key);
    return entry && *entry->value ? entry->value : NULL;
}

bool ini_require(const IniSection *section, const char *key, const IniEntry **entry, Error *error) {
    *entry = ini_entry(section, key);
    if (*entry && *(*entry)->value)
        return true;
    error_set(error, "%s: [%s %s] needs a value for '%s'", section->place, section->kind, section->name, key);
    return false;
}

static const IniKind *ini_find_kind(IniReader *reader, const char *name) {
    TextList valid = {0};
    for (size_t i = 0; i < reader->kind_count; i++) {
        if (text_equal(reader->kinds[i].kind, name))
            return &reader->kinds[i];
        VECTOR_PUSH(reader->arena, &valid, reader->kinds[i].kind);
    }
    error_set(reader->error, "%s", spelling_unknown(reader->arena, "section", name, &valid));
    return NULL;
}

// Names become directories, attributes and parts of step names.
static bool ini_is_plain_name(const char *name) {
    static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.";
    return *name && !strchr("-.", *name) && !name[strspn(name, PLAIN)];
}

static IniSection *ini_open_section(IniReader *reader, const IniKind *kind, const char *name,
                                    const char *place) {
    IniSection *section = ini_section(reader->ini, kind->kind, name);
    if (section)
        return section;
    if (!kind->named && *name) {
        error_set(reader->error, "write the heading above as [%s]", kind->kind);
    } else if (kind->named && !ini_is_plain_name(name)) {
        error_set(reader->error,
                  "write the heading above as [%s NAME], with letters, digits and _-+. in NAME", kind->kind);
    } else if (reader->ini->count == INI_SECTION_LIMIT) {
        error_set(reader->error, "there are more than %d sections", INI_SECTION_LIMIT);
    } else {
        section = ARENA_NEW(reader->arena, IniSection);
        *section = (IniSection){.kind = kind->kind, .name = name, .place = place};
        VECTOR_PUSH(reader->arena, reader->ini, section);
    }
    return section;
}

// The quote that closes the one at `text`; NULL if there is none, or `text` is no quote.
static const char *ini_closing_quote(const char *text) {
    if (*text != '"' && *text != '\'')
        return NULL;
    for (const char *next = text + 1; *next; next++) {
        if (*next == *text)
            return next;
        next += *text == '"' && *next == '\\' && next[1];
    }
    return NULL;
}

// Only a # that stands alone begins a comment, since URLs, flags and names such as "lab #3" hold others.
static const char *ini_strip_comment(Arena *arena, const char *value) {
    const char *next = value;
    for (; *next; next++) {
        if (*next == '#' && (next == value || isblank((unsigned char)next[-1])) &&
            (!next[1] || isblank((unsigned char)next[1])))
            break;
        const char *closing = ini_closing_quote(next);
        next = closing ? closing : next + (*next == '\\' && next[1]);
    }
    return text_trim(arena, text_copy_range(arena, value, (size_t)(next - value)));
}

static const char *ini_unquote(Arena *arena, const char *written) {
    const char *closing = ini_closing_quote(written);
    return closing && !closing[1] ? text_copy_range(arena, written + 1, strlen(written) - 2) : written;
}

// Any text is a pattern, so a stray comment or quote would quietly change which tests run. The bytes above
// ASCII are a no-break space and curly quotes.
static bool ini_check_filter(IniReader *reader, const IniEntry *entry) {
    static const char *const DOUBTFUL[] = {
        "*[ \t]#*", "#*",       "*\xc2\xa0*", "*[#;][ \t]*", "[\"']*",
        "*[\"']",   "*|[\"']*", "*[\"']|*",   "*[ \t]//*",   "*\xe2\x80[\x98\x99\x9c\x9d]*"};
    if (!text_starts_with(entry->key, "filter") || entry->value != entry->written)
        return true;
    for (size_t i = 0; i < COUNT_OF(DOUBTFUL); i++)
        if (fnmatch(DOUBTFUL[i], entry->value, 0) == 0)
            return error_set(
                reader->error,
                "%s = %s seems to hold a comment or a stray quote; begin a comment with ' # ', or put "
                "the whole pattern in plain quotes",
                entry->key, entry->value);
    return true;
}

static bool ini_add_entry(IniReader *reader, const IniKind *kind, IniSection *section, IniEntry entry) {
    if (!text_list_contains(&kind->keys, entry.key))
        return error_set(reader->error, "%s", spelling_unknown(reader->arena, "key", entry.key, &kind->keys));
    const IniEntry *earlier = ini_entry(section, entry.key);
    if (earlier && earlier->file == entry.file && !text_list_contains(&kind->repeatable_keys, entry.key))
        return error_set(reader->error, "'%s' is already set at %s; keep one", entry.key, earlier->place);
    if (earlier && earlier->file != entry.file) {
        size_t kept = 0;
        VECTOR_EACH (other, &section->entries)
            if (!text_equal(other->key, entry.key))
                section->entries.items[kept++] = *other;
        section->entries.count = kept;
    }
    VECTOR_PUSH(reader->arena, &section->entries, entry);
    return true;
}

static bool ini_accept(IniReader *reader, const char *heading, IniEntry entry) {
    if (strlen(heading) > INI_HEADING_LIMIT)
        return error_set(reader->error, "the heading above is longer than %d characters", INI_HEADING_LIMIT);
    heading = text_trim(reader->arena, heading);
    if (!*heading)
        return error_set(reader->error, "'%s' needs a [section] heading above it", entry.key);
    size_t length = strcspn(heading, " \t");
    const IniKind *kind = ini_find_kind(reader, text_copy_range(reader->arena, heading, length));
    if (!kind)
        return false;
    IniSection *section =
        ini_open_section(reader, kind, text_trim(reader->arena, heading + length), entry.place);
    return section && ini_check_filter(reader, &entry) && ini_add_entry(reader, kind, section, entry);
}

static int ini_handle_pair(void *self, const char *heading, const char *key, const char *value) {
    IniReader *reader = self;
    const char *written = ini_strip_comment(reader->arena, value);
    IniEntry entry = {text_copy(reader->arena, key), ini_unquote(reader->arena, written), written,
                      reader->path, text_format(reader->arena, "%s:%zu", reader->path, reader->line)};
    reader->failed = !ini_accept(reader, heading, entry);
    return !reader->failed;
}

static char *ini_next_line(char *buffer, int size, void *self) {
    IniReader *reader = self;
    if (reader->failed || reader->line == reader->lines.count)
        return NULL;
    int limit = MINIMUM(size - 3, INI_LINE_LIMIT);
    if (snprintf(buffer, (size_t)size, "%s", reader->lines.items[reader->line++]) <= limit)
        return buffer;
    reader->failed = true;
    error_set(reader->error, "the line is longer than %d bytes", limit);
    return NULL;
}

bool ini_load(Arena *arena, const char *path, const IniKind *kinds, size_t kind_count, Ini *ini,
              Error *error) {
    IniReader reader = {arena, text_copy(arena, path), kinds, kind_count, .ini = ini, .error = error};
    if (!file_read_lines(arena, path, INI_FILE_LIMIT, &reader.lines, error))
        return false;
    ini_max_line = INI_LINE_LIMIT + 3;
    int bad_line = ini_parse_stream(ini_next_line, &reader, ini_handle_pair, &reader);
    if (bad_line && (!reader.failed || (size_t)bad_line < reader.line))
        return error_set(error, "%s:%d: expected '[section]', 'key = value' or '# comment'", path, bad_line);
    return !reader.failed || error_set(error, "%s:%zu: %s", path, reader.line, error->message);
}
