// Turns each section of the description into preprocessor lines.
#include "runner/toolchain/platform/units.h"

#include "support/ini.h"

#include <string.h>

typedef struct UnitWriter {
    Arena *arena;
    TextList lines, private_names;
    TestLanguage language;
} UnitWriter;

static void units_define(UnitWriter *writer, const char *definition) {
    int length = (int)strcspn(definition, "=");
    VECTOR_PUSH(writer->arena, &writer->lines,
                text_format(writer->arena, "#undef %.*s\n#define %.*s %s", (int)strcspn(definition, "=("),
                            definition, length, definition,
                            definition[length] ? definition + length + 1 : "1"));
}

static void units_add_source(UnitWriter *writer, const char *folder, const char *name) {
    Arena *arena = writer->arena;
    const char *suffix = text_replace(arena, name, "-", "_");
    VECTOR_EACH (private, &writer->private_names)
        units_define(writer, text_format(arena, "%s=%s_%s", *private, *private, suffix));
    VECTOR_PUSH(arena, &writer->lines,
                text_format(arena, "#include <%s/%s.%s>", folder, name,
                            writer->language == TEST_LANGUAGE_CXX ? "cpp" : "c"));
}

static void units_add_entry(UnitWriter *writer, const IniEntry *entry) {
    Arena *arena = writer->arena;
    TextList words = text_split(arena, entry->value, ' ');
    if (text_equal(entry->key, "cxx"))
        writer->language = TEST_LANGUAGE_CXX;
    VECTOR_EACH (word, &words) {
        if (text_equal(entry->key, "define"))
            units_define(writer, *word);
        else if (text_equal(entry->key, "include"))
            VECTOR_PUSH(arena, &writer->lines, text_format(arena, "#import <%s>", *word));
        else if (text_equal(entry->key, "private"))
            VECTOR_PUSH(arena, &writer->private_names, *word);
        else if (text_equal(entry->key, "port"))
            units_add_source(writer, UNITS_PORT "/port", *word);
        else if (word != words.items)
            units_add_source(writer, words.items[0], *word);
    }
}

bool units_read(Arena *arena, const char *path, UnitList *units, Error *error) {
    TextList keys = text_split(arena, "define include private newlib port cxx", ' ');
    Ini ini = {0};
    if (!ini_load(arena, path, &(IniKind){"unit", true, keys, keys}, 1, &ini, error))
        return false;
    VECTOR_EACH (section, &ini) {
        UnitWriter writer = {.arena = arena};
        VECTOR_EACH (entry, &(*section)->entries)
            units_add_entry(&writer, entry);
        VECTOR_PUSH(arena, units,
                    (Unit){(*section)->name, text_join(arena, &writer.lines, "\n"), writer.language});
    }
    return true;
}
