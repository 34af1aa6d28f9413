// Follows the suspect object's relocations, section by section, from where the program starts.
#include "runner/hybrid/hybrid.h"

// False if there is no main.
static bool reach_mark_roots(const Half *half, bool *reached) {
    bool has_main = false;
    for (size_t i = 0; i < half->sections.count; i++) {
        GElf_Word type = half->sections.items[i].header.sh_type;
        reached[i] = type == SHT_INIT_ARRAY || type == SHT_FINI_ARRAY || type == SHT_PREINIT_ARRAY;
    }
    VECTOR_EACH (symbol, &half->symbols)
        if (half_home(symbol) && text_equal(symbol->name, "main"))
            has_main = reached[half_home(symbol)] = true;
    return has_main;
}

static void reach_spread(Arena *arena, const Half *half, bool *reached) {
    bool *followed = ARENA_ARRAY(arena, bool, half->sections.count);
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = 0; i < half->sections.count; i++) {
            const HalfSection *table = &half->sections.items[i];
            if (followed[i] || !table->relocations.count || !reached[table->header.sh_info])
                continue;
            grew = followed[i] = true;
            VECTOR_EACH (relocation, &table->relocations)
                reached[half_home(&half->symbols.items[GELF_R_SYM(relocation->r_info)])] = true;
        }
    }
}

bool *hybrid_find_used(Arena *arena, const Hybrid *hybrid) {
    const Half *half = &hybrid->sides[SIDE_SUSPECT].half;
    bool *reached = ARENA_ARRAY(arena, bool, half->sections.count);
    bool *used = ARENA_ARRAY(arena, bool, hybrid->pieces.count);
    bool has_main = reach_mark_roots(half, reached);
    reach_spread(arena, half, reached);
    for (size_t i = 1; i < hybrid->shared.count; i++) {
        const Shared *shared = &hybrid->shared.items[i];
        used[shared->piece] |=
            !has_main || reached[half_home(&half->symbols.items[shared->symbols[SIDE_SUSPECT]])];
    }
    return used;
}
