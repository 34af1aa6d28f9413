// Matches the symbols of two objects by name, and gathers them into pieces.
//
// A reference crosses sides only if it means "this symbol, plus an offset that is the same on both". Any
// other reference into a symbol's section ties the two into one piece.
#include "runner/tools/hybrid/private.h"

#include "support/table.h"

#include <string.h>

// Stands for the tables of constructors and destructors, which have no symbols and must not run twice.
enum { PAIR_CONSTRUCTORS = 1 };

typedef struct Pairing {
    Arena *arena;
    Hybrid *hybrid;
    Table symbols[SIDE_COUNT];   // by name
    bool *relocated[SIDE_COUNT]; // by section
    size_t *parents;             // by shared symbol: a forest, whose trees become the pieces
} Pairing;

static size_t pair_root(Pairing *pairing, size_t shared) {
    while (pairing->parents[shared] != shared)
        shared = pairing->parents[shared] = pairing->parents[pairing->parents[shared]];
    return shared;
}

static void pair_tie(Pairing *pairing, size_t a, size_t b) {
    if (a && b)
        pairing->parents[pair_root(pairing, a)] = pair_root(pairing, b);
}

static const ObjectSection *pair_home(const Pairing *pairing, Side side, const ObjectSymbol *symbol) {
    return &pairing->hybrid->sides[side].object.sections.items[object_home(symbol)];
}

// References to a local symbol in a pool name the pool, so they cannot be sent elsewhere.
static bool pair_is_pooled(const Pairing *pairing, Side side, const ObjectSymbol *symbol) {
    return object_is_local(symbol) && pair_home(pairing, side, symbol)->header.sh_flags & SHF_MERGE;
}

// A function's static variable that holds differences of its labels: the only kind whose bytes rightly depend
// on the back end.
static bool pair_measures_code(const Pairing *pairing, ObjectSymbol *const symbols[SIDE_COUNT]) {
    const char *name = symbols[0]->name, *bytes[SIDE_COUNT];
    size_t size = symbols[0]->entry.st_size;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const ObjectSymbol *symbol = symbols[side];
        Bytes contents = pair_home(pairing, side, symbol)->contents;
        if (object_type(symbol) != STT_OBJECT || pairing->relocated[side][object_home(symbol)] ||
            size > contents.size || symbol->entry.st_value > contents.size - size || !size)
            return false;
        bytes[side] = contents.data + symbol->entry.st_value;
    }
    return (strchr(name, '.') || text_starts_with(name, "_ZZ")) && memcmp(bytes[0], bytes[1], size) != 0;
}

static bool pair_can_share(const Pairing *pairing, ObjectSymbol *const symbols[SIDE_COUNT]) {
    if (!symbols[0] || !symbols[1])
        return !object_is_local(symbols[0] ? symbols[0] : symbols[1]);
    unsigned pooled = pair_is_pooled(pairing, 0, symbols[0]) + pair_is_pooled(pairing, 1, symbols[1]);
    // Each back end numbers nameless constants in its own way.
    if (text_starts_with(symbols[0]->name, "__unnamed_") &&
        !(pair_home(pairing, 0, symbols[0])->header.sh_flags & SHF_WRITE))
        return false;
    return !pooled || (pooled == 1 && !pair_measures_code(pairing, symbols));
}

static void pair_share(Pairing *pairing, const char *name) {
    Hybrid *hybrid = pairing->hybrid;
    ObjectSymbol *symbols[] = {table_get(&pairing->symbols[0], name), table_get(&pairing->symbols[1], name)};
    if (!pair_can_share(pairing, symbols))
        return;
    Shared shared = {.name = name};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (!symbols[side])
            continue;
        size_t index = (size_t)(symbols[side] - hybrid->sides[side].object.symbols.items);
        hybrid->sides[side].of_symbol[index] = hybrid->shared.count;
        shared.symbols[side] = symbols[side]->entry.st_shndx == SHN_UNDEF ? 0 : index;
    }
    VECTOR_PUSH(pairing->arena, &hybrid->shared, shared);
}

static void pair_index(Pairing *pairing, Side side) {
    Arena *arena = pairing->arena;
    HybridSide *own = &pairing->hybrid->sides[side];
    own->of_symbol = ARENA_ARRAY(arena, size_t, own->object.symbols.count);
    own->owners = ARENA_ARRAY(arena, size_t, own->object.sections.count);
    own->anchors = ARENA_ARRAY(arena, size_t, own->object.sections.count);
    pairing->relocated[side] = object_find_relocated(arena, &own->object);
    VECTOR_EACH (symbol, &own->object.symbols)
        if (private_is_from_module(symbol))
            table_put(arena, &pairing->symbols[side], symbol->name, symbol);
}

static void pair_share_all(Pairing *pairing) {
    Hybrid *hybrid = pairing->hybrid;
    VECTOR_PUSH(pairing->arena, &hybrid->shared, (Shared){0});
    VECTOR_PUSH(pairing->arena, &hybrid->shared, (Shared){.name = ".init_array"});
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const HybridSide *own = &hybrid->sides[side];
        VECTOR_EACH (symbol, &own->object.symbols)
            if (table_get(&pairing->symbols[side], symbol->name) == symbol &&
                symbol->entry.st_shndx != SHN_UNDEF && !own->of_symbol[symbol - own->object.symbols.items])
                pair_share(pairing, symbol->name);
    }
    pairing->parents = ARENA_ARRAY(pairing->arena, size_t, hybrid->shared.count);
    for (size_t i = 0; i < hybrid->shared.count; i++)
        pairing->parents[i] = i;
}

static bool pair_runs_constructors(const ObjectSection *section) {
    static const char *const NAMES[] = {".init_array", ".fini_array", ".preinit_array", ".ctors", ".dtors"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (text_starts_with(section->name, NAMES[i]))
            return true;
    return false;
}

// The low bit of an ARM function's address marks Thumb code.
static uint64_t pair_offset(const Object *object, const ObjectSymbol *symbol) {
    bool is_marked = object->header.e_machine == EM_ARM && object_type(symbol) == STT_FUNC;
    return symbol->entry.st_value & ~(uint64_t)is_marked;
}

static void pair_find_owners(Pairing *pairing, Side side) {
    HybridSide *own = &pairing->hybrid->sides[side];
    const Object *object = &own->object;
    for (size_t i = 1; i < object->sections.count; i++)
        own->owners[i] = pair_runs_constructors(&object->sections.items[i]) ? PAIR_CONSTRUCTORS : 0;
    for (size_t i = 1; i < object->symbols.count; i++) {
        const ObjectSymbol *symbol = &object->symbols.items[i];
        const ObjectSection *section = pair_home(pairing, side, symbol);
        size_t home = object_home(symbol), shared = own->of_symbol[i];
        if (!shared || !home || section->header.sh_flags & SHF_MERGE)
            continue;
        pair_tie(pairing, own->owners[home], shared);
        own->owners[home] = shared;
        // Of aliases, the section is named after the real one.
        const char *suffix = text_format(pairing->arena, ".%s", symbol->name);
        if (!own->anchors[home] || text_ends_with(section->name, suffix))
            own->anchors[home] = shared;
    }
    for (size_t i = 1; i < object->symbols.count; i++)
        if (own->of_symbol[i] && pair_offset(object, &object->symbols.items[i]))
            own->anchors[object_home(&object->symbols.items[i])] = 0;
}

static bool pair_has_addend(const ObjectSection *table, const ObjectSection *source,
                            const GElf_Rela *relocation) {
    static const char ZEROS[4];
    if (table->header.sh_type == SHT_RELA)
        return relocation->r_addend != 0;
    return source->contents.size >= sizeof ZEROS &&
           relocation->r_offset <= source->contents.size - sizeof ZEROS &&
           memcmp(source->contents.data + relocation->r_offset, ZEROS, sizeof ZEROS) != 0;
}

static bool pair_is_portable(const Pairing *pairing, Side side, const ObjectSection *table,
                             const GElf_Rela *relocation) {
    const Hybrid *hybrid = pairing->hybrid;
    const HybridSide *own = &hybrid->sides[side];
    const ObjectSection *source = &own->object.sections.items[table->header.sh_info];
    size_t index = GELF_R_SYM(relocation->r_info);
    const ObjectSymbol *symbol = &own->object.symbols.items[index];
    size_t target =
        object_type(symbol) == STT_SECTION ? own->anchors[object_home(symbol)] : own->of_symbol[index];
    bool is_block_address = pair_home(pairing, side, symbol)->header.sh_flags & SHF_EXECINSTR &&
                            !(source->header.sh_flags & SHF_EXECINSTR) &&
                            pair_has_addend(table, source, relocation);
    if (!target || is_block_address)
        return false;
    ObjectSymbol *symbols[SIDE_COUNT];
    for (Side each = 0; each < SIDE_COUNT; each++)
        symbols[each] = &hybrid->sides[each].object.symbols.items[hybrid->shared.items[target].symbols[each]];
    return !pair_measures_code(pairing, symbols);
}

// A jump table or a literal pool has no symbol, and counts as part of the function that uses it.
static size_t *pair_find_users(const Pairing *pairing, const HybridSide *own) {
    const Object *object = &own->object;
    size_t *users = arena_copy(pairing->arena, own->owners, object->sections.count * sizeof *users);
    VECTOR_EACH (table, &object->sections)
        VECTOR_EACH (relocation, &table->relocations) {
            size_t home = object_home(&object->symbols.items[GELF_R_SYM(relocation->r_info)]);
            users[home] = users[home] ? users[home] : own->owners[table->header.sh_info];
        }
    return users;
}

static void pair_tie_references(Pairing *pairing, Side side) {
    const HybridSide *own = &pairing->hybrid->sides[side];
    const Object *object = &own->object;
    const size_t *users = pair_find_users(pairing, own);
    VECTOR_EACH (table, &object->sections)
        VECTOR_EACH (relocation, &table->relocations) {
            size_t owner = own->owners[object_home(&object->symbols.items[GELF_R_SYM(relocation->r_info)])];
            if (owner && !object_describes_code(&object->sections.items[table->header.sh_info]) &&
                !pair_is_portable(pairing, side, table, relocation))
                pair_tie(pairing, users[table->header.sh_info], owner);
        }
}

static void pair_add_to_piece(Pairing *pairing, size_t index, Piece *piece) {
    const Hybrid *hybrid = pairing->hybrid;
    const Shared *shared = &hybrid->shared.items[index];
    VECTOR_PUSH(pairing->arena, &piece->names, shared->name);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const ObjectSymbol *symbol = &hybrid->sides[side].object.symbols.items[shared->symbols[side]];
        size_t anchor = hybrid->sides[side].anchors[object_home(symbol)];
        piece->fixed[side] |=
            shared->symbols[side] && (!shared->symbols[!side] || pair_is_pooled(pairing, side, symbol));
        if (side == SIDE_SUSPECT && object_type(symbol) == STT_FUNC && (!anchor || anchor == index))
            VECTOR_PUSH(pairing->arena, &piece->functions, shared->name);
    }
}

static bool pair_gather(Pairing *pairing, Error *error) {
    Hybrid *hybrid = pairing->hybrid;
    size_t *numbers = ARENA_ARRAY(pairing->arena, size_t, hybrid->shared.count); // by root, from 1
    for (size_t i = 1; i < hybrid->shared.count; i++) {
        size_t *number = &numbers[pair_root(pairing, i)];
        if (!*number) {
            VECTOR_PUSH(pairing->arena, &hybrid->pieces, (Piece){0});
            *number = hybrid->pieces.count;
        }
        Piece *piece = &hybrid->pieces.items[hybrid->shared.items[i].piece = *number - 1];
        pair_add_to_piece(pairing, i, piece);
        if (piece->fixed[SIDE_TRUSTED] && piece->fixed[SIDE_SUSPECT])
            return error_set(error, "cannot make a hybrid: neither back end has all of %s",
                             text_join(pairing->arena, &piece->names, ", "));
    }
    return true;
}

// Code may count on more alignment than the module asked for, if its own back end gave that.
static void pair_agree_alignment(Hybrid *hybrid) {
    VECTOR_EACH (shared, &hybrid->shared) {
        GElf_Shdr *headers[SIDE_COUNT];
        for (Side side = 0; side < SIDE_COUNT; side++) {
            Object *object = &hybrid->sides[side].object;
            headers[side] =
                &object->sections.items[object_home(&object->symbols.items[shared->symbols[side]])].header;
        }
        if (headers[0]->sh_type && headers[1]->sh_type &&
            !((headers[0]->sh_flags | headers[1]->sh_flags) & (SHF_EXECINSTR | SHF_MERGE)))
            headers[0]->sh_addralign = headers[1]->sh_addralign =
                MAXIMUM(headers[0]->sh_addralign, headers[1]->sh_addralign);
    }
}

bool hybrid_pair(Arena *arena, const char *const paths[SIDE_COUNT], Hybrid *hybrid, Error *error) {
    *hybrid = (Hybrid){.tag = ""};
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (!object_read(arena, paths[side], &hybrid->sides[side].object, error))
            return error_set(error, "cannot make a hybrid of %s: %s", path_name(paths[side]), error->message);
    private_name_constants(arena, hybrid);
    Pairing pairing = {.arena = arena, .hybrid = hybrid};
    for (Side side = 0; side < SIDE_COUNT; side++)
        pair_index(&pairing, side);
    pair_share_all(&pairing);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        pair_find_owners(&pairing, side);
        pair_tie_references(&pairing, side);
    }
    pair_agree_alignment(hybrid);
    return pair_gather(&pairing, error);
}
