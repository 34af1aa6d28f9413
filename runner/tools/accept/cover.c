// Greedy set cover. A configuration has few attributes, so every subset of them is tried.
#include "runner/tools/accept/cover.h"

enum { COVER_ALL_KINDS = (1 << ATTRIBUTE_KIND_COUNT) - 1 };

static size_t cover_count_fitting(const Attributes *set, const AttributesList *configurations) {
    size_t count = 0;
    VECTOR_EACH (configuration, configurations)
        count += attributes_fit(set, configuration);
    return count;
}

static Attributes cover_subset(const Attributes *required, const Attributes *configuration, unsigned kinds) {
    Attributes set = *required;
    for (AttributeKind kind = 0; kind < ATTRIBUTE_KIND_COUNT; kind++)
        if (kinds >> kind & 1)
            set.values[kind] = configuration->values[kind];
    return set;
}

// Nothing tells a configuration apart from one with the same attributes and more; it then gets all of its
// own.
static Attributes cover_best_set(const Attributes *required, const AttributesList *left,
                                 const AttributesList *avoided) {
    Attributes best = left->items[0];
    size_t best_count = 0;
    for (int size = 0; size <= ATTRIBUTE_KIND_COUNT; size++) {
        for (unsigned kinds = 0; kinds <= COVER_ALL_KINDS; kinds++) {
            if (__builtin_popcount(kinds) != size)
                continue;
            VECTOR_EACH (configuration, left) {
                Attributes set = cover_subset(required, configuration, kinds);
                size_t count = cover_count_fitting(&set, left);
                if (count > best_count && !cover_count_fitting(&set, avoided)) {
                    best = set;
                    best_count = count;
                }
            }
        }
    }
    return best;
}

// Those of `wanted` that no set fits, leaving out the set at `skipped`.
static AttributesList cover_left_over(Arena *arena, const AttributesList *wanted, const AttributesList *sets,
                                      size_t skipped) {
    AttributesList left = {0};
    VECTOR_EACH (configuration, wanted) {
        bool covered = false;
        for (size_t i = 0; i < sets->count; i++)
            covered |= i != skipped && attributes_fit(&sets->items[i], configuration);
        if (!covered)
            VECTOR_PUSH(arena, &left, *configuration);
    }
    return left;
}

AttributesList cover_find(Arena *arena, const Attributes *required, const AttributesList *wanted,
                          const AttributesList *avoided) {
    AttributesList sets = {0};
    for (AttributesList left = *wanted; left.count; left = cover_left_over(arena, wanted, &sets, SIZE_MAX))
        VECTOR_PUSH(arena, &sets, cover_best_set(required, &left, avoided));
    // Later sets may have made an early one needless.
    for (size_t i = sets.count; i-- > 0;)
        if (!cover_left_over(arena, wanted, &sets, i).count)
            sets.items[i] = sets.items[--sets.count];
    return sets;
}
