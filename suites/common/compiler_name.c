// Reading --version texts.
#include "suites/common/compiler_name.h"

#include "support/visible.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { COMPILER_VERSION_LIMIT = 200 };

// By CompilerFamily. GCC takes the name that it is called by, so only its copyright line is certain.
static const struct {
    const char *name, *sign;
} FAMILIES[] = {
    {NULL, NULL}, {"clang", "clang version "}, {"gcc", "Free Software Foundation"}, {"tcc", "tcc version "}};

const char *compiler_version_line(Arena *arena, const char *version_text) {
    TextList lines = text_split(arena, version_text, '\n');
    const char *chosen = lines.items[0];
    for (size_t i = lines.count; i-- > 0;)
        if (strpbrk(lines.items[i], "0123456789") && (i == 0 || strstr(lines.items[i], "LLVM version")))
            chosen = lines.items[i];
    return visible_shorten(arena, visible_text(arena, bytes_of_text(text_trim(arena, chosen)), ""),
                           COMPILER_VERSION_LIMIT);
}

CompilerFamily compiler_family_of(const char *version_text) {
    for (size_t family = 1; family < COUNT_OF(FAMILIES); family++)
        if (strstr(version_text, FAMILIES[family].sign))
            return (CompilerFamily)family;
    return COMPILER_OTHER;
}

const char *compiler_name_of(Arena *arena, const char *version_text) {
    CompilerFamily family = compiler_family_of(version_text);
    // "gcc (Debian 12.2.0-14) 12.2.0"
    const char *before = family == COMPILER_GCC ? ") " : FAMILIES[COMPILER_CLANG].sign;
    const char *found =
        family == COMPILER_GCC || family == COMPILER_CLANG ? strstr(version_text, before) : NULL;
    if (!found || !isdigit((unsigned char)found[strlen(before)]))
        return FAMILIES[family].name;
    return text_format(arena, "%s-%ld", FAMILIES[family].name, strtol(found + strlen(before), NULL, 10));
}

bool compiler_name_is_known(const char *name) {
    for (size_t family = 1; family < COUNT_OF(FAMILIES); family++) {
        if (!text_starts_with(name, FAMILIES[family].name))
            continue;
        const char *rest = name + strlen(FAMILIES[family].name);
        return !*rest || (rest[0] == '-' && rest[1] && !rest[1 + strspn(rest + 1, "0123456789")]);
    }
    return false;
}
