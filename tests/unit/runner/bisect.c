// The search for culprits, against faults that are known.
#include "runner/tools/triage/bisect.h"
#include "tests/unit/unit.h"

enum { SUSPECT_LIMIT = 64 };

// The program fails if it has all the members of either set. An empty set never counts.
typedef struct Fault {
    size_t count;
    uint64_t sets[2];
    size_t questions, patience;
} Fault;

static uint64_t as_set(const bool *members, size_t count) {
    uint64_t set = 0;
    for (size_t i = 0; i < count; i++)
        set |= (uint64_t)members[i] << i;
    return set;
}

static Answer ask(void *self, const bool *chosen) {
    Fault *fault = self;
    if (++fault->questions == fault->patience)
        return ANSWER_NONE;
    for (size_t i = 0; i < COUNT_OF(fault->sets); i++)
        if (fault->sets[i] && !(fault->sets[i] & ~as_set(chosen, fault->count)))
            return ANSWER_FAILS;
    return ANSWER_PASSES;
}

static BisectEnd search(Fault *fault, uint64_t *found) {
    bool culprits[SUSPECT_LIMIT];
    BisectEnd end =
        bisect_culprits(unit_arena(), (Bisection){fault->count, BISECT_CULPRIT_LIMIT, fault, ask}, culprits);
    *found = as_set(culprits, fault->count);
    return end;
}

UNIT_TEST(a_lone_culprit_costs_a_logarithm) {
    for (size_t count = 1, logarithm = 0; count <= SUSPECT_LIMIT; count++) {
        logarithm += count > (size_t)1 << logarithm;
        for (size_t culprit = 0; culprit < count; culprit++) {
            Fault fault = {count, .sets = {(uint64_t)1 << culprit}};
            uint64_t found;
            ck_assert_int_eq(search(&fault, &found), BISECT_FOUND);
            ck_assert_uint_eq(found, fault.sets[0]);
            ck_assert_uint_le(fault.questions, MAXIMUM(logarithm, 1) + 1);
        }
    }
}

UNIT_TEST(of_any_two_faults_a_minimal_one_is_found) {
    enum { COUNT = 6 };
    for (uint64_t first = 1; first < 1 << COUNT; first++)
        for (uint64_t second = first; second < 1 << COUNT; second++) {
            Fault fault = {COUNT, .sets = {first, second}};
            uint64_t found;
            ck_assert_int_eq(search(&fault, &found), BISECT_FOUND);
            ck_assert(found == first || (found == second && (first & second) != first));
        }
}

static Answer always_fail(void *self, const bool *chosen) {
    (void)self;
    (void)chosen;
    return ANSWER_FAILS;
}

UNIT_TEST(nothing_is_blamed_without_evidence) {
    uint64_t found;
    bool culprits[SUSPECT_LIMIT];
    ck_assert_int_eq(search(&(Fault){.count = 20}, &found), BISECT_ALL_PASS);
    ck_assert_int_eq(search(&(Fault){20, .sets = {0x1ff}}, &found), BISECT_TOO_MANY);
    ck_assert_int_eq(search(&(Fault){20, {4}, .patience = 3}, &found), BISECT_UNANSWERED);
    ck_assert_int_eq(
        bisect_culprits(unit_arena(), (Bisection){20, BISECT_CULPRIT_LIMIT, NULL, always_fail}, culprits),
        BISECT_NONE_FAILS);
}
