// Reading patterns, and matching them against names and positions.
#include "runner/tools/hybrid/choice.h"

#include "runner/plan/selection.h"
#include "support/table.h"

#include <stdlib.h>
#include <string.h>

enum { CHOICE_INCLUDED = 1, CHOICE_EXCLUDED = 2 };

static bool choice_read_range(const char *text, ChoicePattern *pattern) {
    static const char DIGITS[] = "0123456789";
    const char *colon = text + strspn(text, DIGITS);
    if (*colon && (*colon != ':' || colon[1 + strspn(colon + 1, DIGITS)]))
        return false;
    pattern->first = strtoull(text, NULL, 10);
    pattern->end = !*colon ? pattern->first + 1 : colon[1] ? strtoull(colon + 1, NULL, 10) : SIZE_MAX;
    return true;
}

static bool choice_compile(Arena *arena, ChoicePattern *pattern, Error *error) {
    const char *option = pattern->excludes ? "--exclude" : "--include";
    if (strlen(pattern->text) > SELECTION_PATTERN_LIMIT)
        return error_set(error, "%s: a pattern may have %d bytes; repeat the option instead", option,
                         SELECTION_PATTERN_LIMIT);
    pattern->expression = ARENA_NEW(arena, regex_t);
    return regcomp(pattern->expression, pattern->text, REG_EXTENDED) == 0 ||
           error_set(error, "%s: '%s' is not N, A:B or a POSIX extended regular expression", option,
                     pattern->text);
}

bool choice_add(Arena *arena, Choice *choice, const TextList *patterns, bool excludes, Error *error) {
    VECTOR_EACH (text, patterns) {
        ChoicePattern pattern = {.text = *text, .excludes = excludes};
        if (!choice_read_range(*text, &pattern) && !choice_compile(arena, &pattern, error))
            return false;
        VECTOR_PUSH(arena, &choice->patterns, pattern);
        choice->has_inclusions |= !excludes;
    }
    return true;
}

void choice_release(Choice *choice) {
    VECTOR_EACH (pattern, &choice->patterns)
        if (pattern->expression)
            regfree(pattern->expression);
}

static int choice_compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

TextList choice_listing(Arena *arena, const Object *object) {
    TextList names = {0};
    VECTOR_EACH (symbol, &object->symbols) {
        bool marks_code = (object->header.e_machine == EM_ARM || object->header.e_machine == EM_AARCH64) &&
                          *symbol->name == '$';
        if (*symbol->name && object_type(symbol) != STT_FILE && object_type(symbol) != STT_SECTION &&
            !marks_code)
            VECTOR_PUSH(arena, &names, symbol->name);
    }
    if (names.count)
        qsort(names.items, names.count, sizeof *names.items, choice_compare_names);
    return names;
}

static bool choice_matches(const ChoicePattern *pattern, const char *name, size_t position) {
    regmatch_t match;
    if (!pattern->expression)
        return position >= pattern->first && position < pattern->end;
    return regexec(pattern->expression, name, 1, &match, 0) == 0 && match.rm_so == 0 && !name[match.rm_eo];
}

bool choice_rules_out(Choice *choice, const char *name) {
    unsigned mark = 0;
    VECTOR_EACH (pattern, &choice->patterns) {
        if (!pattern->expression)
            return false;
        if (choice_matches(pattern, name, 0)) {
            pattern->matched = true;
            mark |= pattern->excludes ? CHOICE_EXCLUDED : CHOICE_INCLUDED;
        }
    }
    return (mark & CHOICE_EXCLUDED) || (!mark && choice->has_inclusions);
}

bool *choice_apply(Arena *arena, Choice *choice, const Hybrid *hybrid, const TextList *listing) {
    unsigned *marks = ARENA_ARRAY(arena, unsigned, hybrid->pieces.count);
    Table marks_by_name = {0};
    for (size_t i = 0; i < hybrid->pieces.count; i++)
        VECTOR_EACH (name, &hybrid->pieces.items[i].names)
            table_put(arena, &marks_by_name, *name, &marks[i]);
    for (size_t position = 0; position < listing->count; position++) {
        unsigned *mark = table_get(&marks_by_name, listing->items[position]);
        VECTOR_EACH (pattern, &choice->patterns) {
            if (!mark || !choice_matches(pattern, listing->items[position], position))
                continue;
            pattern->matched = true;
            *mark |= pattern->excludes ? CHOICE_EXCLUDED : CHOICE_INCLUDED;
        }
    }
    bool *chosen = ARENA_ARRAY(arena, bool, hybrid->pieces.count);
    for (size_t i = 0; i < hybrid->pieces.count; i++)
        chosen[i] = marks[i] == CHOICE_INCLUDED || (!marks[i] && !choice->has_inclusions);
    return chosen;
}
