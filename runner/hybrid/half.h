// A relocatable ELF object in a form that can be edited. The arena that is passed in owns all of it.
#ifndef RUNNER_HYBRID_HALF_H
#define RUNNER_HYBRID_HALF_H

#include "support/file.h"

#include <gelf.h>

typedef struct HalfSection {
    GElf_Shdr header;
    const char *name;
    Bytes contents;
    VECTOR(GElf_Rela) relocations; // of an SHT_RELA or SHT_REL section; the latter's addends read 0
} HalfSection;

typedef struct HalfSymbol {
    GElf_Sym entry;
    const char *name;
} HalfSymbol;

typedef VECTOR(HalfSymbol) HalfSymbolList;

// Every index of a section or a symbol that it holds is in range.
typedef struct Half {
    GElf_Ehdr header;
    VECTOR(HalfSection) sections;
    HalfSymbolList symbols;
    size_t symbol_table; // a section
} Half;

bool half_read(Arena *arena, const char *path, Half *half, Error *error);
// The local symbols must come first.
bool half_write(Arena *arena, const Half *half, const char *path, Error *error);

// The section that holds the symbol; 0 if it is undefined, absolute or common.
static inline size_t half_home(const HalfSymbol *symbol) {
    return symbol->entry.st_shndx < SHN_LORESERVE ? symbol->entry.st_shndx : 0;
}

static inline bool half_is_local(const HalfSymbol *symbol) {
    return GELF_ST_BIND(symbol->entry.st_info) == STB_LOCAL;
}

static inline unsigned half_type(const HalfSymbol *symbol) {
    return GELF_ST_TYPE(symbol->entry.st_info);
}

// By section: whether any relocation applies to it.
bool *half_find_relocated(Arena *arena, const Half *half);

// Whether the section describes code, for unwinders or debuggers, rather than uses it.
bool half_describes_code(const HalfSection *section);

#endif
