// Covering configurations with sets of attributes.
#include "runner/tools/accept/cover.h"
#include "tests/unit/unit.h"

#include <stdlib.h>

enum { CONFIGURATION_COUNT = 3 * 2 * 3 };

static Attributes configuration(unsigned number) {
    static const char *const ARCHS[] = {"x86-32", "x86-64", "arm"}, *const FRONTS[] = {"O0f", "O3f"},
                             *const BACKS[] = {"O0b", "O2b", "O2b_sz"};
    return (Attributes){
        {ARCHS[number % 3], FRONTS[number / 3 % 2], BACKS[number / 6], "obj", NULL, "clang-14"}};
}

static size_t count_fitting(const AttributesList *sets, const Attributes *one) {
    size_t count = 0;
    VECTOR_EACH (set, sets)
        count += attributes_fit(set, one);
    return count;
}

static void check_set_is_needed_and_small(const Attributes *set, const AttributesList *sets,
                                          const AttributesList *wanted, const AttributesList *avoided) {
    bool needed = false;
    VECTOR_EACH (one, wanted)
        needed |= attributes_fit(set, one) && count_fitting(sets, one) == 1;
    ck_assert(needed);
    for (AttributeKind kind = 0; kind < ATTRIBUTE_KIND_COUNT; kind++) {
        Attributes wider = *set;
        wider.values[kind] = NULL;
        bool too_wide = false;
        VECTOR_EACH (one, avoided)
            too_wide |= attributes_fit(&wider, one);
        ck_assert(too_wide == (set->values[kind] != NULL));
    }
}

UNIT_TEST(a_cover_is_exact_and_has_nothing_to_spare) {
    Arena *arena = unit_arena();
    unsigned seed = 1;
    for (int round = 0; round < 200; round++) {
        AttributesList lists[3] = {0}, *wanted = &lists[0], *avoided = &lists[1]; // the third are untried
        for (unsigned number = 0; number < CONFIGURATION_COUNT; number++) {
            AttributesList *list = &lists[rand_r(&seed) % 3];
            VECTOR_PUSH(arena, list, configuration(number));
        }
        AttributesList sets = cover_find(arena, &(Attributes){0}, wanted, avoided);
        VECTOR_EACH (one, wanted)
            ck_assert_uint_gt(count_fitting(&sets, one), 0);
        VECTOR_EACH (one, avoided)
            ck_assert_uint_eq(count_fitting(&sets, one), 0);
        VECTOR_EACH (set, &sets)
            check_set_is_needed_and_small(set, &sets, wanted, avoided);
    }
}
