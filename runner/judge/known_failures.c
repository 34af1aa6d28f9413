// A line is NAME [ATTRIBUTE,...] [# REASON]. Whatever is in doubt excuses nothing.
#include "runner/judge/known_failures.h"

#include "runner/judge/manifest.h"
#include "suites/common/compiler_name.h"
#include "support/spelling.h"
#include "support/visible.h"

#include <string.h>
#include <time.h>

typedef struct ListReader {
    Arena *arena;
    const Vocabulary *vocabulary;
    KnownFailureList lines;
    size_t depth; // of @include
    Error *error;
} ListReader;

static const char *const PREFIXES[ATTRIBUTE_KIND_COUNT] = {
    [ATTRIBUTE_TOOL] = OPTSET_TOOL_PREFIX, [ATTRIBUTE_BOARD] = "board="};

// A board may hold what would end an attribute.
static const char *known_failures_recode(Arena *arena, const char *word, bool is_writing) {
    static const char *const CODES[][2] = {{"%2C", ","}, {"%23", "#"}};
    for (size_t i = 0; i < COUNT_OF(CODES); i++)
        word = text_replace(arena, word, CODES[i][is_writing], CODES[i][!is_writing]);
    return word;
}

static bool known_failures_read_phase(Arena *arena, const char *name, KnownFailure *line, Error *error) {
    if (line->phase != PHASE_NONE)
        return error_set(error, "a test fails in one phase; write one line for each");
    TextList valid = {0};
    for (line->phase = PHASE_COMPILE; line->phase < PHASE_COUNT; line->phase++) {
        if (text_equal(name, phase_name(line->phase)))
            return true;
        VECTOR_PUSH(arena, &valid, phase_name(line->phase));
    }
    return error_set(error, "%s", spelling_unknown(arena, "phase", name, &valid));
}

// A date is real and well formed if it survives the trip through the calendar.
static bool known_failures_read_expiry(const char *date, const char *today, KnownFailure *line,
                                       Error *error) {
    struct tm fields = {0};
    char again[32] = "";
    if (strptime(date, "%Y-%m-%d", &fields) && timegm(&fields) != -1)
        strftime(again, sizeof again, "%Y-%m-%d", &fields);
    if (!text_equal(date, again) || strlen(date) != strlen(today))
        return error_set(error, "'%s' is not a date; write expires=YYYY-MM-DD", date);
    line->expires = date;
    line->expired = strcmp(today, date) > 0;
    return true;
}

bool vocabulary_has(const Vocabulary *vocabulary, AttributeKind kind, const char *word) {
    return kind == ATTRIBUTE_TOOL || kind == ATTRIBUTE_BOARD ||
           text_list_contains(&vocabulary->words[kind], word) ||
           (kind == ATTRIBUTE_COMPILER &&
            (compiler_name_is_known(word) || (strchr(word, TOOLCHAIN_LABEL_MARK) && !strchr(word, '='))));
}

static bool known_failures_set(KnownFailure *line, AttributeKind kind, const char *word, Error *error) {
    const char *other = line->attributes.values[kind];
    line->attributes.values[kind] = word;
    return !other || text_equal(other, word) ||
           error_set(error, "no configuration is both %s and %s; write one line for each", other, word);
}

static bool known_failures_read_attribute(Arena *arena, const char *word, const Vocabulary *vocabulary,
                                          KnownFailure *line, Error *error) {
    if (text_starts_with(word, "phase="))
        return known_failures_read_phase(arena, strchr(word, '=') + 1, line, error);
    if (text_starts_with(word, "expires="))
        return known_failures_read_expiry(strchr(word, '=') + 1, vocabulary->today, line, error);
    if (text_equal(word, "flaky")) {
        line->flaky = true;
        return true;
    }
    if (text_starts_with(word, "compiler="))
        return known_failures_set(line, ATTRIBUTE_COMPILER, strchr(word, '=') + 1, error);
    for (AttributeKind kind = 0; kind < ATTRIBUTE_KIND_COUNT; kind++)
        if (!PREFIXES[kind] && vocabulary_has(vocabulary, kind, word))
            return known_failures_set(line, kind, word, error);
    for (AttributeKind kind = 0; kind < ATTRIBUTE_KIND_COUNT; kind++)
        if (PREFIXES[kind] && text_starts_with(word, PREFIXES[kind]) && word[strlen(PREFIXES[kind])])
            return known_failures_set(
                line, kind, known_failures_recode(arena, word + strlen(PREFIXES[kind]), false), error);
    TextList valid = text_split(
        arena, "flaky phase=PHASE expires=DATE compiler=NAME clang gcc check-TOOL board=BOARD", ' ');
    for (AttributeKind kind = 0; kind < ATTRIBUTE_KIND_COUNT; kind++)
        text_list_append(arena, &valid, &vocabulary->words[kind]);
    return error_set(error, "%s (a reason goes after '#')",
                     spelling_unknown(arena, "attribute", word, &valid));
}

// Commas or spaces separate attributes.
bool known_failures_read_attributes(Arena *arena, const char *text, const Vocabulary *vocabulary,
                                    KnownFailure *line, Error *error) {
    TextList items = text_split(arena, text, ',');
    VECTOR_EACH (item, &items) {
        char *words = text_trim(arena, *item), *rest = NULL;
        if (!*words && items.count > 1)
            return error_set(error, "the list '%s' has an empty item", text_trim(arena, text));
        for (char *word = strtok_r(words, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest))
            if (!known_failures_read_attribute(arena, word, vocabulary, line, error))
                return false;
    }
    return true;
}

// Takes the name off the front of the text. Between quotes, a quote is written twice.
static bool known_failures_take_name(Arena *arena, const char **text, KnownFailure *line, Error *error) {
    const char *start = *text, *end = start + strcspn(start, " \t#");
    if (*start != '"') {
        if (text_starts_with(end, LIT_SEPARATOR))
            end += strlen(LIT_SEPARATOR) + strcspn(end + strlen(LIT_SEPARATOR), " \t#");
        line->name = text_copy_range(arena, start, (size_t)(end - start));
        *text = end;
        return true;
    }
    for (end = strchr(++start, '"'); end && end[1] == '"';)
        end = strchr(end + 2, '"');
    if (!end)
        return error_set(error, "the quote around the name is not closed");
    line->name = text_replace(arena, text_copy_range(arena, start, (size_t)(end - start)), "\"\"", "\"");
    *text = end + 1;
    return true;
}

static bool known_failures_read_line(Arena *arena, const char *text, const Vocabulary *vocabulary,
                                     KnownFailure *line, Error *error) {
    const char *attributes;
    if (manifest_is_entry(text))
        return manifest_read_entry(arena, text, line, &attributes, error) &&
               known_failures_read_attributes(arena, attributes, vocabulary, line, error);
    if (!known_failures_take_name(arena, &text, line, error))
        return false;
    size_t length = strcspn(text, "#");
    line->reason = text_trim(arena, text + length + (text[length] == '#'));
    return known_failures_read_attributes(arena, text_copy_range(arena, text, length), vocabulary, line,
                                          error);
}

static bool known_failures_remove(ListReader *reader, const char *text) {
    KnownFailure unwanted = {0};
    const char *attributes;
    if (!manifest_read_entry(reader->arena, text, &unwanted, &attributes, reader->error))
        return false;
    size_t kept = 0, before = reader->lines.count;
    VECTOR_EACH (line, &reader->lines)
        if (!(*line)->entry || !text_equal((*line)->entry, unwanted.entry))
            reader->lines.items[kept++] = *line;
    reader->lines.count = kept;
    return kept < before || error_set(reader->error, "no line before this one lists '%s'", unwanted.entry);
}

// What follows the word and a space; NULL if the text does not begin so.
static const char *known_failures_operand(const char *text, const char *word) {
    size_t length = strcspn(text, " \t");
    bool begins = text[length] && length == strlen(word) && text_starts_with(text, word);
    return begins ? text + length + strspn(text + length, " \t") : NULL;
}

static bool known_failures_add_line(ListReader *reader, const char *text, const char *place, size_t number) {
    if (strlen(text) > KNOWN_FAILURES_LINE_LIMIT)
        return error_set(reader->error, "the line is longer than %d bytes", KNOWN_FAILURES_LINE_LIMIT);
    const char *removed = known_failures_operand(text, "@remove");
    if (removed)
        return known_failures_remove(reader, removed);
    KnownFailure *line = ARENA_NEW(reader->arena, KnownFailure);
    *line = (KnownFailure){.place = place, .number = number, .included = reader->depth > 0};
    VECTOR_PUSH(reader->arena, &reader->lines, line);
    return known_failures_read_line(reader->arena, text, reader->vocabulary, line, reader->error);
}

// `includer` is the place of the @include that names the file, or NULL.
static bool known_failures_read_file(ListReader *reader, const char *path, const char *includer) {
    Arena *arena = reader->arena;
    Error *error = reader->error;
    TextList lines;
    if (reader->depth > KNOWN_FAILURES_DEPTH_LIMIT)
        return error_set(error, "%s: @include is nested more than %d deep; does a file include itself?",
                         includer, KNOWN_FAILURES_DEPTH_LIMIT);
    if (!file_read_lines(arena, path, KNOWN_FAILURES_FILE_LIMIT, &lines, error))
        return includer ? error_set(error, "%s: %s", includer, error->message) : false;
    for (size_t i = 0; i < lines.count; i++) {
        const char *text = lines.items[i], *included = known_failures_operand(text, "@include");
        if (!*text || *text == '#' || manifest_is_heading(text))
            continue;
        const char *place = text_format(arena, "%s:%zu", path, i + 1);
        if (included) {
            reader->depth++;
            if (!known_failures_read_file(reader, path_join(arena, path_directory(arena, path), included),
                                          place))
                return false;
            reader->depth--;
        } else if (!known_failures_add_line(reader, text, place, i + 1)) {
            return error_set(error, "%s: %s", place, error->message);
        }
    }
    return true;
}

bool known_failures_read(Arena *arena, const char *path, const Vocabulary *vocabulary, KnownFailureList *list,
                         Error *error) {
    ListReader reader = {arena, vocabulary, .error = error};
    if (!known_failures_read_file(&reader, path, NULL))
        return false;
    VECTOR_EACH (line, &reader.lines)
        VECTOR_PUSH(arena, list, *line);
    return true;
}

const char *known_failures_escape(Arena *arena, const char *name) {
    static const char *const ESCAPES[][2] = {{"\\", "\\\\"}, {"*", "\\*"}, {"?", "\\?"},
                                             {"[", "\\["},   {"\r", "?"},  {"\n", "?"}};
    bool special = strpbrk(name, "*?[\r\n") != NULL;
    for (size_t i = 0; special && i < COUNT_OF(ESCAPES); i++)
        name = text_replace(arena, name, ESCAPES[i][0], ESCAPES[i][1]);
    return name;
}

// A check's name is often a regular expression, which must not be read as a glob.
static const char *known_failures_write_name(Arena *arena, const char *name) {
    name = strpbrk(name, " \r\n") ? known_failures_escape(arena, name) : name;
    bool plain = !strpbrk(name, " \t\v\f#\"") && *name != '@' && !manifest_is_entry(name);
    return plain ? name : text_format(arena, "\"%s\"", text_replace(arena, name, "\"", "\"\""));
}

const char *known_failures_write_line(Arena *arena, const KnownFailure *line, const Vocabulary *vocabulary) {
    TextList words = {0};
    for (AttributeKind kind = 0; kind < ATTRIBUTE_KIND_COUNT; kind++) {
        const char *word = line->attributes.values[kind];
        if (word && kind == ATTRIBUTE_COMPILER && !vocabulary_has(vocabulary, kind, word))
            word = text_format(arena, "compiler=%s", word);
        if (word && PREFIXES[kind])
            word = text_format(arena, "%s%s", PREFIXES[kind], known_failures_recode(arena, word, true));
        if (word)
            VECTOR_PUSH(arena, &words, word);
    }
    if (line->phase != PHASE_NONE)
        VECTOR_PUSH(arena, &words, text_format(arena, "phase=%s", phase_name(line->phase)));
    if (line->flaky)
        VECTOR_PUSH(arena, &words, "flaky");
    if (line->expires)
        VECTOR_PUSH(arena, &words, text_format(arena, "expires=%s", line->expires));
    const char *reason = visible_text(arena, bytes_of_text(line->reason), "\t");
    return visible_shorten(arena,
                           text_format(arena, "%s  %s%s%s", known_failures_write_name(arena, line->name),
                                       text_join(arena, &words, ","), *reason ? "  # " : "", reason),
                           KNOWN_FAILURES_LINE_LIMIT);
}
