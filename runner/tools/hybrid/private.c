// A constant is known by the name of its section, or where it was pooled with others, by its contents.
#include "runner/tools/hybrid/private.h"

#include "support/table.h"

#include <string.h>

static const char LABEL_PREFIX[] = ".L", ZEROS[8];

bool private_is_from_module(const ObjectSymbol *symbol) {
    unsigned type = object_type(symbol);
    return *symbol->name &&
           (!object_is_local(symbol) || type == STT_FUNC || type == STT_OBJECT || type == STT_TLS);
}

static void private_add(Arena *arena, Object *object, Table *known, const char *name, size_t section,
                        size_t offset, size_t size) {
    GElf_Sym entry = {.st_info = GELF_ST_INFO(STB_LOCAL, STT_OBJECT),
                      .st_shndx = (GElf_Section)section,
                      .st_value = offset,
                      .st_size = size};
    VECTOR_PUSH(arena, &object->symbols, (ObjectSymbol){entry, name});
    table_put(arena, known, name, object);
}

static void private_name_sections(Arena *arena, Object *object, Table *known) {
    VECTOR_EACH (symbol, &object->symbols) {
        if (!private_is_from_module(symbol))
            continue;
        if (object_is_local(symbol) && text_starts_with(symbol->name, LABEL_PREFIX))
            symbol->name += strlen(LABEL_PREFIX);
        table_put(arena, known, symbol->name, object);
    }
    for (size_t i = 1; i < object->sections.count; i++) {
        const ObjectSection *section = &object->sections.items[i];
        const char *name = strstr(section->name, "..L");
        bool is_data = (section->header.sh_flags & (SHF_ALLOC | SHF_EXECINSTR | SHF_TLS)) == SHF_ALLOC;
        if (name && is_data && !table_get(known, name + strlen("..L")))
            private_add(arena, object, known, name + strlen("..L"), i, 0, section->header.sh_size);
    }
}

// The offset of a whole entry of a pool that equals `wanted`; SIZE_MAX for none.
static size_t private_find_entry(const ObjectSection *pool, Bytes wanted) {
    size_t unit = pool->header.sh_entsize;
    const char *start = pool->contents.data, *end = start + pool->contents.size;
    bool has_strings = pool->header.sh_flags & SHF_STRINGS;
    bool fits = has_strings ? unit && unit <= MINIMUM(sizeof ZEROS, wanted.size) &&
                                  memcmp(wanted.data + wanted.size - unit, ZEROS, unit) == 0
                            : unit == wanted.size;
    for (const char *at = start; fits && (at = memmem(at, (size_t)(end - at), wanted.data, wanted.size));
         at++) {
        size_t offset = (size_t)(at - start);
        if (offset % unit == 0 && (!has_strings || !offset || memcmp(at - unit, ZEROS, unit) == 0))
            return offset;
    }
    return SIZE_MAX;
}

// A string that goes on after a NUL would match two entries, which the linker may part.
static bool private_is_one_entry(const ObjectSection *pool, Bytes wanted) {
    size_t unit = pool->header.sh_entsize;
    for (size_t i = 0; pool->header.sh_flags & SHF_STRINGS && i + unit < wanted.size; i += unit)
        if (memcmp(wanted.data + i, ZEROS, unit) == 0)
            return false;
    return true;
}

static void private_adopt(Arena *arena, const Object *from, Object *object, Table *known) {
    VECTOR(size_t) pools = {0};
    const bool *relocated = object_find_relocated(arena, from);
    for (size_t i = 1; i < object->sections.count; i++)
        if (object->sections.items[i].header.sh_flags & SHF_MERGE &&
            object->sections.items[i].contents.size && !object_describes_code(&object->sections.items[i]))
            VECTOR_PUSH(arena, &pools, i);
    VECTOR_EACH (symbol, &from->symbols) {
        const ObjectSection *home = &from->sections.items[object_home(symbol)];
        if (!object_is_local(symbol) || object_type(symbol) != STT_OBJECT || relocated[object_home(symbol)] ||
            home->header.sh_flags & (SHF_WRITE | SHF_MERGE) || !home->contents.size ||
            symbol->entry.st_size != home->contents.size)
            continue;
        for (size_t i = 0; i < pools.count && !table_get(known, symbol->name); i++) {
            const ObjectSection *pool = &object->sections.items[pools.items[i]];
            size_t offset = private_find_entry(pool, home->contents);
            if (offset != SIZE_MAX && private_is_one_entry(pool, home->contents) &&
                pool->header.sh_addralign >= home->header.sh_addralign)
                private_add(arena, object, known, symbol->name, pools.items[i], offset, home->contents.size);
        }
    }
}

void private_name_constants(Arena *arena, Hybrid *hybrid) {
    Table known[SIDE_COUNT] = {0};
    for (Side side = 0; side < SIDE_COUNT; side++)
        private_name_sections(arena, &hybrid->sides[side].object, &known[side]);
    for (Side side = 0; side < SIDE_COUNT; side++)
        private_adopt(arena, &hybrid->sides[!side].object, &hybrid->sides[side].object, &known[side]);
}
