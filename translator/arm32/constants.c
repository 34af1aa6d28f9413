// The allocator makes a constant afresh for each use, and an address takes two instructions. Where a register
// happens to be free over several uses of one number or symbol, this makes it once and keeps it there.
//
// A region is a stretch of the list that control enters only at its start, where the constant is made.
#include "translator/arm32/list.h"

#include <stdlib.h>

enum {
    USER_DISTANCE_LIMIT = 12,
    OFFSET_GROUP_BITS = 10,    // offsets from a symbol that differ only in these share a register
    STEPS_PER_INSTRUCTION = 64 // of growing regions, in all; this keeps the time linear
};

// An ARM_MAKE_CONSTANT. If its result has one user, which could as well read another register, that is
// `user`.
typedef struct Site {
    uint64_t key;
    uint32_t position, user;
} Site;

typedef struct SiteRange {
    const Site *first, *end;
} SiteRange;

typedef struct Region {
    uint32_t first, last;
    RegisterSet available;
} Region;

typedef struct Insertion {
    Reference constant;
    unsigned number;
    struct Insertion *next;
} Insertion;

typedef struct Sharing {
    ArmEmitter *emitter;
    ArmInstruction *items;
    const ArmIncoming *incoming;
    const RegisterSet *live;
    RegisterSet *busy;      // at each position
    Insertion **insertions; // before each
    size_t steps_left;
} Sharing;

static int sharing_cost(Reference constant) {
    uint32_t number = (uint32_t)constant.offset;
    bool is_short = number <= UINT16_MAX || arm_is_flexible(number) || arm_is_flexible(~number);
    return constant.kind == REFERENCE_NUMBER && is_short ? 1 : 2;
}

// Returns the position itself if there is none.
static uint32_t sharing_find_user(const Sharing *sharing, uint32_t position) {
    RegisterSet bit = REGISTER_BIT(sharing->items[position].registers[0]);
    for (uint32_t i = position + 1; i <= position + USER_DISTANCE_LIMIT && !sharing->incoming[i].count; i++) {
        const ArmInstruction *instruction = &sharing->items[i];
        ArmEffects effects = arm_effects(instruction);
        if (effects.reads & bit)
            return (effects.fixed | (sharing->live[i] & ~effects.writes)) & bit ? position : i;
        if ((effects.writes & bit) || arm_ends_run(instruction) ||
            arm_target(sharing->emitter, instruction) != INDEX_NONE)
            break;
    }
    return position;
}

static int32_t sharing_distance(const Sharing *sharing, const Site *site, Reference base) {
    return (int32_t)((uint32_t)sharing->items[site->position].immediate.offset - (uint32_t)base.offset);
}

// Whether the user can do with a register that holds `distance` less.
static bool sharing_folds(const Sharing *sharing, const Site *site, int32_t distance) {
    const ArmInstruction *user = &sharing->items[site->user];
    unsigned number = sharing->items[site->position].registers[0];
    if (site->user == site->position || !distance)
        return site->user != site->position;
    bool stores_it = (arm_effects(user).read_positions & 1) && user->registers[0] == number;
    return arm_has_address(user) && user->mode == ARM_IMMEDIATE && user->registers[1] == number &&
           !stores_it && arm_reaches(user->form, user->immediate.offset + distance);
}

// In instructions.
static int sharing_gain(const Sharing *sharing, const Site *site, Reference base) {
    int32_t distance = sharing_distance(sharing, site, base);
    int cost = sharing_cost(sharing->items[site->position].immediate);
    return sharing_folds(sharing, site, distance)     ? cost
           : arm_is_flexible(arm_magnitude(distance)) ? cost - 1
                                                      : 0;
}

static void sharing_rewrite_site(Sharing *sharing, const Site *site, Reference base, unsigned number) {
    ArmInstruction *maker = &sharing->items[site->position], *user = &sharing->items[site->user];
    int32_t distance = sharing_distance(sharing, site, base);
    if (sharing_folds(sharing, site, distance)) {
        BITS_EACH (position, arm_effects(user).read_positions)
            if (user->registers[position] == maker->registers[0])
                user->registers[position] = (uint8_t)number;
        user->immediate.offset += distance;
        arm_delete(maker);
        return;
    }
    maker->form = distance > 0 ? ARM_ADD : distance ? ARM_SUB : ARM_MOV;
    maker->mode = distance ? ARM_IMMEDIATE : ARM_REGISTER;
    maker->registers[1] = (uint8_t)number;
    maker->immediate = (Reference){.offset = (int32_t)arm_magnitude(distance)};
}

// Extends the region to this position, and over every branch into it. False if no register stays available.
static bool sharing_grow(Sharing *sharing, Region *region, uint32_t last) {
    uint32_t first = region->first;
    while (region->available && (region->last < last || region->first > first)) {
        if (!sharing->steps_left)
            return false;
        sharing->steps_left--;
        const ArmIncoming *incoming =
            &sharing->incoming[region->last < last ? ++region->last : region->first--];
        region->available &= ~(sharing->busy[region->first] | sharing->busy[region->last]);
        if (incoming->count) {
            first = MINIMUM(first, incoming->first);
            last = MAXIMUM(last, incoming->last);
        }
        // Nothing may go into a jump table.
        if (first == region->first && sharing->items[first].form == ARM_CASE)
            first--;
    }
    return region->available;
}

// A register that the prologue must save for this alone has to gain more.
static void sharing_commit(Sharing *sharing, SiteRange sites, Region region, int gain) {
    MachineFunction *function = sharing->emitter->function;
    RegisterSet cheap =
        region.available & (function->used_registers | (RegisterSet)bits_mask(ARM_CORE_ARGUMENTS));
    if (gain <= (cheap ? 0 : 1))
        return;
    Reference base = sharing->items[sites.first->position].immediate;
    Insertion *insertion = ARENA_NEW(function->arena, Insertion);
    *insertion =
        (Insertion){base, bits_lowest(cheap ? cheap : region.available), sharing->insertions[region.first]};
    sharing->insertions[region.first] = insertion;
    function->used_registers |= REGISTER_BIT(insertion->number);
    for (uint32_t i = region.first; i <= region.last; i++)
        sharing->busy[i] |= REGISTER_BIT(insertion->number);
    for (const Site *site = sites.first; site < sites.end; site++)
        if (sharing_gain(sharing, site, base))
            sharing_rewrite_site(sharing, site, base, insertion->number);
}

// Takes as many sites from the start as one register can serve, and returns the next.
static const Site *sharing_take_sites(Sharing *sharing, SiteRange sites) {
    uint32_t start = sites.first->position;
    Reference base = sharing->items[start].immediate;
    Region region = {start, start,
                     sharing->emitter->function->allocatable[CLASS_INTEGER] & ~sharing->busy[start]};
    int gain = -sharing_cost(base);
    const Site *site = sites.first;
    for (Region grown = region; site < sites.end && sharing_grow(sharing, &grown, site->user); site++) {
        region = grown;
        gain += sharing_gain(sharing, site, base);
    }
    sharing_commit(sharing, (SiteRange){sites.first, site}, region, gain);
    return site == sites.first ? site + 1 : site;
}

static int sharing_order_sites(const void *first, const void *second) {
    const Site *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->position > b->position) - (a->position < b->position);
}

// The most used first.
static int sharing_order_ranges(const void *first, const void *second) {
    const SiteRange *a = first, *b = second;
    ptrdiff_t more = (b->end - b->first) - (a->end - a->first);
    return more ? (more > 0) - (more < 0) : (a->first > b->first) - (a->first < b->first);
}

typedef VECTOR(Site) SiteList;

// Other kinds of constant may need ip on the way, and so cannot be made just anywhere.
static void sharing_add_site(const Sharing *sharing, SiteList *sites, uint32_t position) {
    Reference constant = sharing->items[position].immediate;
    if (constant.kind != REFERENCE_NUMBER && constant.kind != REFERENCE_SYMBOL &&
        constant.kind != REFERENCE_DATA)
        return;
    uint64_t offset = (uint32_t)constant.offset;
    Site site = {constant.kind == REFERENCE_NUMBER
                     ? offset << 4
                     : (uint64_t)constant.index << 32 | offset >> OFFSET_GROUP_BITS << 4 | constant.kind,
                 position, sharing_find_user(sharing, position)};
    if (sharing_gain(sharing, &site, constant))
        VECTOR_PUSH(sharing->emitter->function->arena, sites, site);
}

static void sharing_serve(Sharing *sharing, const SiteList *sites) {
    VECTOR(SiteRange) ranges = {0};
    qsort(sites->items, sites->count, sizeof(Site), sharing_order_sites);
    VECTOR_EACH (site, sites) {
        if (!ranges.count || site[-1].key != site->key)
            VECTOR_PUSH(sharing->emitter->function->arena, &ranges, (SiteRange){site, site});
        VECTOR_LAST(&ranges).end++;
    }
    if (ranges.count > 1)
        qsort(ranges.items, ranges.count, sizeof(SiteRange), sharing_order_ranges);
    VECTOR_EACH (range, &ranges)
        while (range->end - range->first > 1)
            range->first = sharing_take_sites(sharing, *range);
}

void arm_share_constants(ArmEmitter *emitter) {
    Arena *arena = emitter->function->arena;
    size_t count = emitter->instructions.count;
    Sharing sharing = {emitter,
                       emitter->instructions.items,
                       arm_find_incoming(emitter),
                       arm_find_live(emitter),
                       ARENA_ARRAY(arena, RegisterSet, count),
                       ARENA_ARRAY(arena, Insertion *, count),
                       count * STEPS_PER_INSTRUCTION};
    SiteList sites = {0};
    for (uint32_t i = 0; sharing.live && i < count; i++) {
        ArmEffects effects = arm_effects(&sharing.items[i]);
        sharing.busy[i] = effects.reads | effects.writes | sharing.live[i];
        if (sharing.items[i].form == ARM_MAKE_CONSTANT)
            sharing_add_site(&sharing, &sites, i);
    }
    if (sites.count < 2)
        return;
    sharing_serve(&sharing, &sites);
    ArmRewrite rewrite = arm_begin_rewrite(emitter);
    for (uint32_t i = 0; i < count; i++) {
        arm_land(emitter, &rewrite, i);
        for (const Insertion *insertion = sharing.insertions[i]; insertion; insertion = insertion->next)
            arm_append(emitter, ARM_MAKE_CONSTANT, insertion->number, 0, 0)->immediate = insertion->constant;
        arm_keep(emitter, &rewrite.old[i]);
    }
    arm_end_rewrite(emitter, &rewrite);
}
