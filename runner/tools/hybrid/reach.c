// Follows the suspect object's relocations, section by section, from where the program starts.
#include "runner/tools/hybrid/hybrid.h"

// False if there is no main.
static bool reach_mark_roots(const Object *object, bool *reached) {
    bool has_main = false;
    for (size_t i = 0; i < object->sections.count; i++) {
        GElf_Word type = object->sections.items[i].header.sh_type;
        reached[i] = type == SHT_INIT_ARRAY || type == SHT_FINI_ARRAY || type == SHT_PREINIT_ARRAY;
    }
    VECTOR_EACH (symbol, &object->symbols)
        if (object_home(symbol) && text_equal(symbol->name, "main"))
            has_main = reached[object_home(symbol)] = true;
    return has_main;
}

static void reach_spread(Arena *arena, const Object *object, bool *reached) {
    bool *followed = ARENA_ARRAY(arena, bool, object->sections.count);
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = 0; i < object->sections.count; i++) {
            const ObjectSection *table = &object->sections.items[i];
            if (followed[i] || !table->relocations.count || !reached[table->header.sh_info])
                continue;
            grew = followed[i] = true;
            VECTOR_EACH (relocation, &table->relocations)
                reached[object_home(&object->symbols.items[GELF_R_SYM(relocation->r_info)])] = true;
        }
    }
}

bool *hybrid_find_used(Arena *arena, const Hybrid *hybrid) {
    const Object *object = &hybrid->sides[SIDE_SUSPECT].object;
    bool *reached = ARENA_ARRAY(arena, bool, object->sections.count);
    bool *used = ARENA_ARRAY(arena, bool, hybrid->pieces.count);
    bool has_main = reach_mark_roots(object, reached);
    reach_spread(arena, object, reached);
    for (size_t i = 1; i < hybrid->shared.count; i++) {
        const Shared *shared = &hybrid->shared.items[i];
        used[shared->piece] |=
            !has_main || reached[object_home(&object->symbols.items[shared->symbols[SIDE_SUSPECT]])];
    }
    return used;
}
