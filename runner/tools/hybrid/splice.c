// Edits each side's object for one choice. A symbol that the other side supplies becomes undefined here, and
// every use of it, even by way of its section, becomes a use of that. Its data goes. Its code stays, unnamed
// and never run, since the unwind tables describe it.
#include "runner/tools/hybrid/hybrid.h"

// Lists symbols by number, for the linker's folding of equal code.
enum { SPLICE_LLVM_ADDRSIG = 0x6fff4c03 };

typedef struct Splice {
    Arena arena;
    const Hybrid *hybrid;
    const bool *chosen;
    Side side;
    const HybridSide *own;
    Object edited;
    size_t *new_symbols; // by old symbol
    size_t *imports;     // by shared symbol: the new one, if the other side supplies it
} Splice;

static bool splice_gives_away(const Splice *splice, size_t shared) {
    const Hybrid *hybrid = splice->hybrid;
    return shared &&
           hybrid_side_of(hybrid, splice->chosen, hybrid->shared.items[shared].piece) != splice->side;
}

static size_t splice_add(Splice *splice, ObjectSymbol symbol) {
    VECTOR_PUSH(&splice->arena, &splice->edited.symbols, symbol);
    return splice->edited.symbols.count - 1;
}

// A static symbol crosses under another name, lest it take the place of a library's.
static ObjectSymbol splice_exported(Splice *splice, ObjectSymbol symbol) {
    if (!object_is_local(&symbol))
        return symbol;
    symbol.name = text_format(&splice->arena, "%s.hybrid%s", symbol.name, splice->hybrid->tag);
    symbol.entry.st_info = GELF_ST_INFO(STB_GLOBAL, object_type(&symbol));
    symbol.entry.st_other = STV_HIDDEN;
    return symbol;
}

static size_t splice_import(Splice *splice, size_t shared) {
    Side other = !splice->side;
    const ObjectSymbolList *symbols = &splice->hybrid->sides[other].object.symbols;
    ObjectSymbol symbol =
        splice_exported(splice, symbols->items[splice->hybrid->shared.items[shared].symbols[other]]);
    unsigned type = object_type(&symbol) == STT_TLS ? STT_TLS : STT_NOTYPE;
    symbol.entry = (GElf_Sym){.st_info = GELF_ST_INFO(STB_GLOBAL, type), .st_other = symbol.entry.st_other};
    return splice->imports[shared] = splice_add(splice, symbol);
}

static void splice_symbols(Splice *splice) {
    const ObjectSymbolList *symbols = &splice->own->object.symbols;
    for (size_t i = 0; i < symbols->count; i++)
        if (object_is_local(&symbols->items[i]) && !splice_gives_away(splice, splice->own->of_symbol[i]))
            splice->new_symbols[i] = splice_add(splice, symbols->items[i]);
    for (size_t i = 0; i < symbols->count; i++) {
        size_t shared = splice->own->of_symbol[i];
        if (splice_gives_away(splice, shared))
            splice->new_symbols[i] = splice_import(splice, shared);
        else if (!object_is_local(&symbols->items[i]))
            splice->new_symbols[i] = splice_add(splice, symbols->items[i]);
        else if (shared)
            splice_add(splice, splice_exported(splice, symbols->items[i]));
    }
}

static bool splice_drops(const Splice *splice, size_t section) {
    return splice_gives_away(splice, splice->own->owners[section]) &&
           !(splice->own->object.sections.items[section].header.sh_flags & SHF_EXECINSTR);
}

static void splice_relocations(Splice *splice, ObjectSection *table) {
    const HybridSide *own = splice->own;
    size_t source = table->header.sh_info;
    size_t count = splice_drops(splice, source) ? 0 : table->relocations.count;
    table->relocations.count = count;
    table->relocations.items =
        arena_copy(&splice->arena, table->relocations.items, count * sizeof(GElf_Rela));
    bool follows = !object_describes_code(&own->object.sections.items[source]);
    VECTOR_EACH (relocation, &table->relocations) {
        size_t index = GELF_R_SYM(relocation->r_info);
        const ObjectSymbol *symbol = &own->object.symbols.items[index];
        size_t import = follows && object_type(symbol) == STT_SECTION && object_home(symbol) != source
                            ? splice->imports[own->anchors[object_home(symbol)]]
                            : 0;
        relocation->r_info =
            GELF_R_INFO(import ? import : splice->new_symbols[index], GELF_R_TYPE(relocation->r_info));
    }
}

// Groups are dissolved: the linker would keep the first of each name, whichever side was chosen.
static void splice_section(Splice *splice, size_t index) {
    ObjectSection *section = &splice->edited.sections.items[index];
    GElf_Shdr *header = &section->header;
    header->sh_flags &= ~(GElf_Xword)SHF_GROUP;
    if (header->sh_type == SHT_GROUP || header->sh_type == SPLICE_LLVM_ADDRSIG) {
        *section = (ObjectSection){.header = {.sh_type = SHT_NULL}, .name = ""};
    } else if (section->relocations.count) {
        splice_relocations(splice, section);
    } else if (splice_drops(splice, index)) {
        header->sh_size = 0;
        section->contents.size = 0;
    }
}

bool hybrid_write(const Hybrid *hybrid, const bool *chosen, const char *const paths[SIDE_COUNT],
                  Error *error) {
    bool written = true;
    for (Side side = 0; side < SIDE_COUNT && written; side++) {
        const Object *object = &hybrid->sides[side].object;
        Splice splice = {
            .hybrid = hybrid, .chosen = chosen, .side = side, .own = &hybrid->sides[side], .edited = *object};
        splice.new_symbols = ARENA_ARRAY(&splice.arena, size_t, object->symbols.count);
        splice.imports = ARENA_ARRAY(&splice.arena, size_t, hybrid->shared.count);
        splice.edited.symbols = (ObjectSymbolList){0};
        splice.edited.sections.items =
            arena_copy(&splice.arena, object->sections.items, object->sections.count * sizeof(ObjectSection));
        splice_symbols(&splice);
        for (size_t i = 1; i < object->sections.count; i++)
            splice_section(&splice, i);
        written = object_write(&splice.arena, &splice.edited, paths[side], error);
        arena_release(&splice.arena);
    }
    return written;
}
