// Numbers, sizes, lists, commands and paths as users write them.
#include "runner/cli/config/value.h"

#include "support/command.h"
#include "support/file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { VALUE_LARGEST = 1000000000 };

bool value_read_flag(const char *text, bool *flag, Error *error) {
    static const char *const WORDS[] = {"no", "yes", "false", "true", "off", "on", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        if (strcasecmp(text, WORDS[i]) == 0) {
            *flag = i % 2;
            return true;
        }
    }
    return error_set(error, "'%s' is neither yes nor no", text);
}

bool value_read_count(const char *text, unsigned *count, Error *error) {
    char *end;
    unsigned long long value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || value > VALUE_LARGEST)
        return error_set(error, "'%s' is not a whole number from 0 to %d", text, VALUE_LARGEST);
    *count = (unsigned)value;
    return true;
}

bool value_read_number(const char *text, double *number, Error *error) {
    char *end;
    double value = strtod(text, &end);
    if (*end || !(value > 0 && value <= VALUE_LARGEST))
        return error_set(error, "'%s' is not a number above 0, such as 30 or 0.5", text);
    *number = value;
    return true;
}

bool value_read_list(Arena *arena, const char *text, TextList *items, Error *error) {
    TextList pieces = text_split(arena, text, ',');
    VECTOR_EACH (piece, &pieces) {
        const char *item = text_trim(arena, *piece);
        if (!*item)
            return error_set(error, "the list '%s' has an empty item", text);
        VECTOR_PUSH(arena, items, item);
    }
    return true;
}

const char *value_read_path(Arena *arena, const char *text, const char *base) {
    const char *home = getenv("HOME");
    if (home && text_starts_with(text, "~/"))
        return path_join(arena, home, text + 2);
    return path_join(arena, text_equal(base, ".") && !text_starts_with(text, "-") ? "" : base, text);
}

const char *value_read_source(Arena *arena, const char *text, const char *base) {
    return text_equal(text, "builtin") || strstr(text, "://") ? text : value_read_path(arena, text, base);
}

bool value_read_command(Arena *arena, const char *text, const char *base, TextList *words, Error *error) {
    *words = (TextList){0};
    // A path with spaces needs no second layer of quotes.
    if (strchr(text, '/') && file_exists(value_read_path(arena, text, base)))
        VECTOR_PUSH(arena, words, text);
    else if (!command_split(arena, text, words, error))
        return false;
    if (words->count && strchr(words->items[0], '/'))
        words->items[0] = value_read_path(arena, words->items[0], base);
    return true;
}
