// A line is NAME [ATTRIBUTE,...] [# REASON]. Whatever is in doubt excuses nothing.
#include "runner/judge/known_failures.h"

#include "runner/matrix/identity.h"
#include "support/spelling.h"
#include "support/visible.h"

#include <fnmatch.h>
#include <string.h>
#include <time.h>

// lit's names are SUITE :: PATH.
static const char LIT_SEPARATOR[] = " :: ";

static const char *known_failures_last_component(const char *name) {
    const char *last = path_name(name), *separator = strstr(last, LIT_SEPARATOR);
    return separator ? separator + strlen(LIT_SEPARATOR) : last;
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

static bool known_failures_is_word(const Vocabulary *vocabulary, AttributeKind kind, const char *word) {
    return text_list_contains(&vocabulary->words[kind], word) ||
           (kind == ATTRIBUTE_COMPILER && identity_is_compiler_name(word));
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
        if (known_failures_is_word(vocabulary, kind, word))
            return known_failures_set(line, kind, word, error);
    TextList valid = text_split(arena, "flaky phase=PHASE expires=DATE compiler=NAME clang gcc", ' ');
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

static bool known_failures_read_line(Arena *arena, const char *text, const Vocabulary *vocabulary,
                                     KnownFailure *line, Error *error) {
    if (strlen(text) > KNOWN_FAILURES_LINE_LIMIT)
        return error_set(error, "the line is longer than %d bytes", KNOWN_FAILURES_LINE_LIMIT);
    bool quoted = *text == '"';
    size_t length = strcspn(text + quoted, quoted ? "\"" : " \t#");
    if (!quoted && text_starts_with(text + length, LIT_SEPARATOR))
        length += strlen(LIT_SEPARATOR) + strcspn(text + length + strlen(LIT_SEPARATOR), " \t#");
    if (quoted && !text[length + 1])
        return error_set(error, "the quote around the name is not closed");
    line->name = text_copy_range(arena, text + quoted, length);
    text += length + (quoted ? 2 : 0);
    length = strcspn(text, "#");
    line->reason = text_trim(arena, text + length + (text[length] == '#'));
    return known_failures_read_attributes(arena, text_copy_range(arena, text, length), vocabulary, line,
                                          error);
}

bool known_failures_read(Arena *arena, const char *path, const Vocabulary *vocabulary, KnownFailureList *list,
                         Error *error) {
    TextList lines;
    if (!file_read_lines(arena, path, KNOWN_FAILURES_FILE_LIMIT, &lines, error))
        return false;
    for (size_t i = 0; i < lines.count; i++) {
        if (!*lines.items[i] || *lines.items[i] == '#')
            continue;
        KnownFailure *line = ARENA_NEW(arena, KnownFailure);
        line->place = text_format(arena, "%s:%zu", path, i + 1);
        line->number = i + 1;
        if (!known_failures_read_line(arena, lines.items[i], vocabulary, line, error))
            return error_set(error, "%s: %s", line->place, error->message);
        VECTOR_PUSH(arena, list, line);
    }
    return true;
}

// A name that no line can spell becomes a glob, with '?' for each character in the way.
static const char *known_failures_write_name(Arena *arena, const char *name) {
    char *written = text_copy(arena, name);
    for (char *next = written; strpbrk(name, "\"\r\n") && *next; next++)
        if (strchr("\"\r\n*[\\", *next))
            *next = '?';
    return strpbrk(written, " \t\v\f#") ? text_format(arena, "\"%s\"", written) : written;
}

const char *known_failures_write_line(Arena *arena, const KnownFailure *line, const Vocabulary *vocabulary) {
    TextList words = {0};
    for (AttributeKind kind = 0; kind < ATTRIBUTE_KIND_COUNT; kind++) {
        const char *word = line->attributes.values[kind];
        if (word && kind == ATTRIBUTE_COMPILER && !known_failures_is_word(vocabulary, kind, word))
            word = text_format(arena, "compiler=%s", word);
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

static void known_failures_attach(Arena *arena, Table *index, const char *test_name, KnownFailure *line) {
    line->matched = true;
    KnownFailureList *lines = table_get(index, test_name);
    if (!lines) {
        lines = ARENA_NEW(arena, KnownFailureList);
        table_put(arena, index, test_name, lines);
    }
    VECTOR_PUSH(arena, lines, line);
}

// `namesakes` holds the tests whose last component is that of the line's name.
static void known_failures_match(Arena *arena, Table *index, KnownFailure *line, const TextList *namesakes,
                                 const TextList *test_names) {
    bool is_short = known_failures_last_component(line->name) == line->name;
    if (namesakes && text_list_contains(namesakes, line->name)) {
        known_failures_attach(arena, index, line->name, line);
    } else if (namesakes && is_short && namesakes->count == 1) {
        known_failures_attach(arena, index, namesakes->items[0], line);
    } else if (namesakes && is_short) {
        line->ambiguity = text_format(arena, "%s, %s%s", namesakes->items[0], namesakes->items[1],
                                      namesakes->count > 2 ? ", ..." : "");
    } else if (strpbrk(line->name, "*?[")) {
        line->is_glob = true;
        VECTOR_EACH (name, test_names)
            if (fnmatch(line->name, is_short ? known_failures_last_component(*name) : *name, 0) == 0)
                known_failures_attach(arena, index, *name, line);
    }
}

Table known_failures_index(Arena *arena, const KnownFailureList *list, const TextList *test_names) {
    Arena scratch = {0};
    Table by_last_component = {0}, index = {0};
    VECTOR_EACH (name, test_names) {
        TextList *namesakes = table_get(&by_last_component, known_failures_last_component(*name));
        if (!namesakes) {
            namesakes = ARENA_NEW(&scratch, TextList);
            table_put(&scratch, &by_last_component, known_failures_last_component(*name), namesakes);
        }
        VECTOR_PUSH(&scratch, namesakes, *name);
    }
    VECTOR_EACH (line, list)
        known_failures_match(arena, &index, *line,
                             table_get(&by_last_component, known_failures_last_component((*line)->name)),
                             test_names);
    arena_release(&scratch);
    return index;
}

const char *attributes_sandbox_word(bool is_sandboxed) {
    return is_sandboxed ? "sandbox" : "unsandboxed";
}

bool attributes_fit(const Attributes *set, const Attributes *configuration) {
    for (AttributeKind kind = 0; kind < ATTRIBUTE_KIND_COUNT; kind++) {
        const char *wanted = set->values[kind], *actual = configuration->values[kind];
        if (!wanted || (actual && text_equal(wanted, actual)))
            continue;
        bool family = kind == ATTRIBUTE_COMPILER && actual && identity_is_compiler_name(actual) &&
                      text_starts_with(actual, wanted) && actual[strlen(wanted)] == '-';
        if (!family)
            return false;
    }
    return true;
}

static void known_failures_note(Arena *arena, Result *result, const char *note) {
    result->notes = result->notes ? text_format(arena, "%s\n%s", result->notes, note) : note;
}

static const char *known_failures_cite(Arena *arena, const KnownFailure *line) {
    return text_format(arena, "listed at %s%s%s", line->place, *line->reason ? ": " : "", line->reason);
}

static void known_failures_apply_to_pass(Arena *arena, const KnownFailureList *lines, const Test *test,
                                         Result *result) {
    const char *own =
        test->expected_build_failure ? test->expected_build_failure : test->expected_run_failure;
    const char *expectation = own ? text_format(arena, "the test expects to fail: %s", own) : NULL;
    VECTOR_EACH (line, lines) {
        if ((*line)->flaky)
            return;
        expectation = known_failures_cite(arena, *line);
    }
    if (expectation) {
        result->verdict = VERDICT_XPASS;
        result->reason = text_format(arena, "passes, but %s%s", lines->count ? "is " : "", expectation);
    }
}

static void known_failures_apply_to_failure(Arena *arena, const KnownFailureList *lines, const char *own,
                                            Result *result) {
    const char *excuse = own ? text_format(arena, "the test expects to fail: %s", own) : NULL;
    VECTOR_EACH (line, lines)
        if ((*line)->phase == PHASE_NONE || (*line)->phase == result->phase)
            excuse = known_failures_cite(arena, *line);
    if (excuse) {
        result->verdict = VERDICT_XFAIL;
        known_failures_note(arena, result, excuse);
    } else if (lines->count) {
        known_failures_note(arena, result,
                            text_format(arena, "%s excuses only phase %s", lines->items[0]->place,
                                        phase_name(lines->items[0]->phase)));
    }
}

static KnownFailureList known_failures_lines(Arena *arena, const Table *index,
                                             const Attributes *configuration, const Test *test) {
    const KnownFailureList *listed = table_get(index, test->name);
    KnownFailureList lines = {0};
    for (size_t i = 0; listed && i < listed->count; i++)
        if (!listed->items[i]->expired && attributes_fit(&listed->items[i]->attributes, configuration))
            VECTOR_PUSH(arena, &lines, listed->items[i]);
    return lines;
}

bool known_failures_mention(Arena *arena, const Table *index, const Attributes *configuration,
                            const Test *test) {
    return test->expected_build_failure || test->expected_run_failure ||
           known_failures_lines(arena, index, configuration, test).count;
}

void known_failures_apply(Arena *arena, const Table *index, const Attributes *configuration, const Test *test,
                          bool by_translator, Result *result) {
    KnownFailureList lines = known_failures_lines(arena, index, configuration, test);
    bool ours = result->phase == PHASE_INSPECT || (by_translator && result->phase == PHASE_TRANSLATE);
    const char *own = result->phase >= PHASE_RUN ? test->expected_run_failure : test->expected_build_failure;
    if (result->verdict == VERDICT_PASS)
        known_failures_apply_to_pass(arena, &lines, test, result);
    else if (result->verdict == VERDICT_FAIL || result->verdict == VERDICT_TIMEOUT)
        known_failures_apply_to_failure(arena, &lines, ours ? NULL : own, result);
}
