// C++ names follow the Itanium ABI. We only split them into tokens, which is enough to tell a substitution
// from the same letters in an identifier, and to find where template arguments end.
#include "translator/rename.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char DIGITS[] = "0123456789", BASE_36[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

// The length of what starts a number that is not the length of an identifier, and the number; else 0.
static size_t rename_numbered_length(const char *text) {
    size_t lead = 0;
    if (*text == 'L' && (islower((unsigned char)text[1]) || text[1] == 'D'))
        return strcspn(text, "E"); // a literal of a built-in type, up to its end
    if (*text == 'C' && isdigit((unsigned char)text[1]))
        return 2;
    if (*text == 'D' && text[1])
        lead = text[1] == 'v' || text[1] == 'F' ? 2 : 0;
    else if (strchr("AT_", *text))
        lead = 1;
    if (*text == '_') // a discriminator; after a substitution or an array's size, the underscore is theirs
        return isdigit((unsigned char)text[1]) ? 2 : 1;
    size_t length = lead + strspn(text + lead, DIGITS);
    return lead && text[length] == '_' ? length + 1 : *text == 'D' && text[1] ? 2 : 0;
}

static size_t rename_token_length(const char *text) {
    if (isdigit((unsigned char)*text)) {
        char *identifier;
        size_t length = strtoul(text, &identifier, 10);
        return (size_t)(identifier - text) + strnlen(identifier, length);
    }
    if (*text == 'S') {
        size_t length = 1 + strspn(text + 1, BASE_36);
        return text[length] == '_' ? length + 1 : text[1] ? 2 : 1;
    }
    return MAXIMUM(rename_numbered_length(text), 1);
}

// The new namespace becomes the first thing that can be substituted: S_, S0_, S1_ each move up by one.
static void rename_add_token(Arena *arena, ByteList *result, const char *token, size_t length) {
    size_t start = result->count;
    byte_list_append(arena, result, token, length);
    if (*token != 'S' || token[length - 1] != '_')
        return;
    uint8_t *digit = result->items + result->count - 2;
    for (; digit > result->items + start && *digit == 'Z'; digit--)
        *digit = '0';
    if (digit > result->items + start) {
        *digit = (uint8_t)strchr(BASE_36, *digit)[1];
        return;
    }
    result->items[result->count - 1] = '0';
    result->items[start + 1] = length == 2 ? '0' : '1';
    byte_list_add(arena, result, '_', 1);
}

static bool rename_opens(const char *token, size_t length) {
    return (length == 1 && strchr("INXFJZ", *token)) || *token == 'L' ||
           (*token == 'D' && (token[1] == 't' || token[1] == 'T'));
}

// Copies one token, or all up to the end of what it opens. Returns the rest.
static const char *rename_copy_group(Arena *arena, ByteList *result, const char *text) {
    int depth = 0;
    bool in_literal = false;
    do {
        size_t length = rename_token_length(text), digits = strspn(text, DIGITS);
        // In a literal of an enumeration, the digits before the end are its value.
        if (in_literal && digits && text[digits] == 'E' && !strchr("LN", text[-1]))
            length = digits;
        in_literal = *text == 'L' || (in_literal && !(digits && length == digits));
        depth += rename_opens(text, length) - (*text == 'E');
        rename_add_token(arena, result, text, length);
        text += length;
    } while (depth > 0 && *text);
    return text;
}

// An identifier or an operator at the top level, with its tags and template arguments. Returns the rest.
static const char *rename_copy_unscoped(Arena *arena, ByteList *result, const char *text) {
    size_t length = *text == 'L';
    length += islower((unsigned char)text[length]) ? 2 : rename_token_length(text + length);
    while (text[length] == 'B')
        length += 1 + (text[length + 1] ? rename_token_length(text + length + 1) : 0);
    byte_list_append(arena, result, text, length);
    return text[length] == 'I' ? rename_copy_group(arena, result, text + length) : text + length;
}

static bool rename_starts_name(const char *text) {
    return isdigit((unsigned char)text[*text == 'L']) ||
           (islower((unsigned char)text[0]) && islower((unsigned char)text[1]));
}

// Names in std, local names, and those of virtual tables and the like cannot move, and are treated as C's
// are.
const char *rename_with_prefix(Arena *arena, const char *name, const char *prefix) {
    bool is_nested = text_starts_with(name, "_ZN");
    const char *qualifiers = name + (is_nested ? 3 : text_starts_with(name, "_Z") ? 2 : 0);
    const char *rest = qualifiers + (is_nested ? strspn(qualifiers, "rVKRO") : 0);
    if (rest == name || !rename_starts_name(rest))
        return text_format(arena, "%s%s", prefix, name);
    ByteList result = {0};
    const char *start =
        text_format(arena, "_ZN%.*s%zu%s", (int)(rest - qualifiers), qualifiers, strlen(prefix), prefix);
    byte_list_append(arena, &result, start, strlen(start));
    if (!is_nested) {
        rest = rename_copy_unscoped(arena, &result, rest);
        byte_list_add(arena, &result, 'E', 1);
    }
    while (*rest && *rest != '.')
        rest = rename_copy_group(arena, &result, rest);
    byte_list_append(arena, &result, rest, strlen(rest) + 1);
    return (const char *)result.items;
}

static bool rename_applies_to(const Global *global) {
    return global->is_defined && !text_starts_with(global->name, "llvm.");
}

void rename_module(Arena *arena, Module *module, const char *prefix) {
    VECTOR_EACH (global, &module->globals) {
        if (!rename_applies_to(global))
            continue;
        global->name = rename_with_prefix(arena, global->name, prefix);
        if (global->comdat)
            global->comdat = rename_with_prefix(arena, global->comdat, prefix);
    }
}

void rename_externalize(Module *module) {
    VECTOR_EACH (global, &module->globals)
        if (rename_applies_to(global) && global->linkage == LINKAGE_INTERNAL)
            global->linkage = LINKAGE_EXTERNAL;
}
