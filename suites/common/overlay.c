#include "suites/common/overlay.h"

#include "suites/common/tests.h"
#include "support/command.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

static const char FORMS[] = "write NAME FLAG..., NAME,CFLAGS:FLAG or NAME,LDFLAGS:FLAG";

// The length of a label such as ", CFLAGS:" at the start of `text`, or 0. Other commas, as in -Wl,-z,now,
// belong to a flag.
static size_t overlay_label_length(const char *text) {
    if (*text != ',')
        return 0;
    size_t start = 1 + strspn(text + 1, " \t"),
           end = start + strspn(text + start, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_");
    size_t colon = end + strspn(text + end, " \t");
    return end > start && text[colon] == ':' ? colon + 1 : 0;
}

// The length of the text before a comment or, if `labelled`, a label. Neither can start inside quotes.
static size_t overlay_flags_length(const char *text, bool labelled) {
    size_t end = 0;
    for (char quote = 0; text[end]; end++) {
        bool comment = text[end] == '#' && end > 0 && isblank((unsigned char)text[end - 1]);
        if (!quote && (comment || (labelled && overlay_label_length(text + end))))
            break;
        if (text[end] == '\\' && quote != '\'' && text[end + 1])
            end++;
        else if (text[end] == quote)
            quote = 0;
        else if (!quote && strchr("'\"", text[end]))
            quote = text[end];
    }
    return end;
}

static bool overlay_read_flags(Arena *arena, const char **text, bool labelled, TextList *flags,
                               Error *error) {
    size_t length = overlay_flags_length(*text, labelled), first = flags->count;
    if (!command_split(arena, text_copy_range(arena, *text, length), flags, error))
        return false;
    *text += length;
    if (flags->count == first)
        return error_set(error, "a flag is missing; %s", FORMS);
    return flags->items[first][0] == '-' ||
           error_set(error, "'%s' is not a flag; %s", flags->items[first], FORMS);
}

static bool overlay_read_items(Arena *arena, const char *text, OverlayLine *line, Error *error) {
    while (*text == ',') {
        size_t length = overlay_label_length(text);
        const char *label = length ? text_trim(arena, text_copy_range(arena, text + 1, length - 2)) : "";
        bool compiles = text_equal(label, "CFLAGS");
        if (!compiles && !text_equal(label, "LDFLAGS"))
            return error_set(error, "'%.40s' is not understood; %s", text, FORMS);
        text += length;
        if (!overlay_read_flags(arena, &text, true, compiles ? &line->compile_flags : &line->link_flags,
                                error))
            return false;
    }
    return true;
}

static bool overlay_read_line(Arena *arena, const char *text, OverlayLine *line, Error *error) {
    if (strlen(text) > OVERLAY_LINE_LIMIT)
        return error_set(error, "the line is longer than %d bytes", OVERLAY_LINE_LIMIT);
    bool quoted = *text == '"';
    size_t length = strcspn(text + quoted, quoted ? "\"" : " \t,");
    if (quoted && !text[length + 1])
        return error_set(error, "the quote around the name is not closed");
    if (length == 0)
        return error_set(error, "the test's name is missing; %s", FORMS);
    line->name = text_copy_range(arena, text + quoted, length);
    text += length + (quoted ? 2 : 0);
    const char *next = text + strspn(text, " \t");
    if (*next == ',')
        return overlay_read_items(arena, next, line, error);
    if (!overlay_read_flags(arena, &text, false, &line->compile_flags, error))
        return false;
    line->link_flags = line->compile_flags;
    return true;
}

bool overlay_read(Arena *arena, const char *path, Overlay *overlay, Error *error) {
    TextList lines;
    if (!file_read_lines(arena, path, OVERLAY_FILE_LIMIT, &lines, error))
        return false;
    for (size_t i = 0; i < lines.count; i++) {
        if (!*lines.items[i] || *lines.items[i] == '#')
            continue;
        OverlayLine line = {.place = text_format(arena, "%s:%zu", path, i + 1)};
        if (overlay->count == OVERLAY_COUNT_LIMIT)
            return error_set(error, "%s: overlays may have %d entries in all; use globs", line.place,
                             OVERLAY_COUNT_LIMIT);
        if (!overlay_read_line(arena, lines.items[i], &line, error))
            return error_set(error, "%s: %s", line.place, error->message);
        VECTOR_PUSH(arena, overlay, line);
    }
    return true;
}

bool overlay_matches(const OverlayLine *line, const char *test_name) {
    return text_equal(line->name, test_name) || fnmatch(line->name, test_name, 0) == 0 ||
           fnmatch(line->name, path_name(test_name), 0) == 0;
}

// Other lists of tests may share the sources. A generator's output must be what the test, with these flags,
// expects to read.
static void overlay_add_flags(Arena *arena, const OverlayLine *line, Test *test) {
    test->sources.items = arena_copy(arena, test->sources.items, test->sources.count * sizeof(TestSource));
    test->sources.capacity = test->sources.count;
    VECTOR_EACH (source, &test->sources)
        text_list_append(arena, &source->flags, &line->compile_flags);
    text_list_append(arena, &test->link_flags, &line->link_flags);
    if (!test->extras || !test->extras->generator)
        return;
    Test *generator = arena_copy(arena, test->extras->generator, sizeof *generator);
    TestExtras *extras = arena_copy(arena, test->extras, sizeof *extras);
    overlay_add_flags(arena, line, generator);
    extras->generator = generator;
    test->extras = extras;
}

void overlay_apply(Arena *arena, const Overlay *overlay, Test *test) {
    VECTOR_EACH (line, overlay) {
        if (test->state != TEST_READY || !overlay_matches(line, test->name))
            continue;
        if (test->sources.count == 0) {
            tests_note(arena, test, "not applied: %s, since the test builds itself", line->place);
            continue;
        }
        overlay_add_flags(arena, line, test);
        tests_note(arena, test, "has flags from %s", line->place);
    }
}
