// Conditions of the preprocessor are not followed, so a source may wait for more than it needs.
#include "suites/llvm-testsuite/modules.h"

#include "support/table.h"
#include "support/visible.h"

#include <ctype.h>
#include <string.h>

enum { MODULES_SOURCE_LIMIT = 64 << 20, MODULES_WORD_LIMIT = 4 };

typedef struct ModuleUnit {
    const TestSource *source;
    TextList uses;
    bool is_placed;
} ModuleUnit;

typedef struct ModuleOrder {
    Arena *arena;
    Table definers; // of each module, its unit; a submodule is MODULE@NAME
    TestSourceList sources;
} ModuleOrder;

// The first few names in a statement, in lower case.
static TextList modules_words(Arena *arena, const char *statement) {
    static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    TextList words = {0};
    for (size_t length; words.count < MODULES_WORD_LIMIT; statement += length) {
        statement += strcspn(statement, LETTERS);
        if (!(length = strspn(statement, LETTERS)))
            break;
        char *word = text_copy_range(arena, statement, length);
        for (char *next = word; *next; next++)
            *next = (char)tolower((unsigned char)*next);
        VECTOR_PUSH(arena, &words, word);
    }
    return words;
}

static void modules_read_statement(ModuleOrder *order, ModuleUnit *unit, const char *statement) {
    Arena *arena = order->arena;
    TextList list = modules_words(arena, statement);
    const char *const *words = list.items;
    if (list.count == 2 && text_equal(words[0], "module")) {
        table_put(arena, &order->definers, words[1], unit);
    } else if (list.count >= 2 && text_equal(words[0], "use")) {
        VECTOR_PUSH(arena, &unit->uses,
                    words[list.count > 2 && text_equal(words[1], "non_intrinsic") ? 2 : 1]);
    } else if (list.count >= 3 && text_equal(words[0], "submodule")) {
        VECTOR_PUSH(arena, &unit->uses,
                    list.count > 3 ? text_format(arena, "%s@%s", words[1], words[2]) : words[1]);
        table_put(arena, &order->definers, text_format(arena, "%s@%s", words[1], VECTOR_LAST(&list)), unit);
    }
}

// A file that cannot be read is left for the compiler to complain of.
static void modules_read_source(ModuleOrder *order, ModuleUnit *unit) {
    Arena *arena = order->arena;
    Bytes rest = {"", 0};
    file_read(arena, unit->source->path, MODULES_SOURCE_LIMIT, &rest, &(Error){0});
    const char *begun = "";
    for (Bytes line; bytes_next_line(&rest, &line);) {
        const char *whole = text_copy_range(arena, line.data, line.size);
        const char *code = text_trim(arena, text_copy_range(arena, whole, strcspn(whole, "!")));
        code = text_format(arena, "%.200s %s", begun, code);
        begun = text_ends_with(code, "&") ? code : "";
        TextList statements = *begun ? (TextList){0} : text_split(arena, code, ';');
        VECTOR_EACH (statement, &statements)
            modules_read_statement(order, unit, *statement);
    }
}

static void modules_place(ModuleOrder *order, ModuleUnit *unit) {
    if (!unit || unit->is_placed)
        return;
    unit->is_placed = true;
    VECTOR_EACH (name, &unit->uses)
        modules_place(order, table_get(&order->definers, *name));
    VECTOR_PUSH(order->arena, &order->sources, *unit->source);
}

TestSourceList modules_order(Arena *arena, const TestSourceList *sources) {
    ModuleOrder order = {.arena = arena};
    ModuleUnit *units = ARENA_ARRAY(arena, ModuleUnit, sources->count);
    for (size_t i = 0; i < sources->count; i++) {
        units[i].source = &sources->items[i];
        if (sources->count > 1 && sources->items[i].language == TEST_LANGUAGE_FORTRAN)
            modules_read_source(&order, &units[i]);
    }
    for (size_t i = 0; i < sources->count; i++)
        modules_place(&order, &units[i]);
    return order.sources;
}
