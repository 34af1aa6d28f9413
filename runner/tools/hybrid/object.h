// A relocatable ELF object in a form that can be edited. The arena that is passed in owns all of it.
#ifndef RUNNER_TOOLS_HYBRID_OBJECT_H
#define RUNNER_TOOLS_HYBRID_OBJECT_H

#include "support/file.h"

#include <gelf.h>

typedef struct ObjectSection {
    GElf_Shdr header;
    const char *name;
    Bytes contents;
    VECTOR(GElf_Rela) relocations; // of an SHT_RELA or SHT_REL section; the latter's addends read 0
} ObjectSection;

typedef struct ObjectSymbol {
    GElf_Sym entry;
    const char *name;
} ObjectSymbol;

typedef VECTOR(ObjectSymbol) ObjectSymbolList;

// Every index of a section or a symbol that it holds is in range.
typedef struct Object {
    GElf_Ehdr header;
    VECTOR(ObjectSection) sections;
    ObjectSymbolList symbols;
    size_t symbol_table; // a section
} Object;

bool object_read(Arena *arena, const char *path, Object *object, Error *error);
// The local symbols must come first.
bool object_write(Arena *arena, const Object *object, const char *path, Error *error);

// The section that holds the symbol; 0 if it is undefined, absolute or common.
static inline size_t object_home(const ObjectSymbol *symbol) {
    return symbol->entry.st_shndx < SHN_LORESERVE ? symbol->entry.st_shndx : 0;
}

static inline bool object_is_local(const ObjectSymbol *symbol) {
    return GELF_ST_BIND(symbol->entry.st_info) == STB_LOCAL;
}

static inline unsigned object_type(const ObjectSymbol *symbol) {
    return GELF_ST_TYPE(symbol->entry.st_info);
}

// By section: whether any relocation applies to it.
bool *object_find_relocated(Arena *arena, const Object *object);

// Whether the section describes code, for unwinders or debuggers, rather than uses it.
bool object_describes_code(const ObjectSection *section);

#endif
