// The set never loses a match, and spares nearly all the globs that do not match.
#include "runner/judge/glob_set.h"
#include "tests/unit/unit.h"

#include <fnmatch.h>
#include <stdlib.h>

static const char *random_text(unsigned *seed, const TextList *parts, int limit) {
    TextList chosen = {0};
    for (int count = 1 + rand_r(seed) % limit; count; count--)
        VECTOR_PUSH(unit_arena(), &chosen, parts->items[(size_t)rand_r(seed) % parts->count]);
    return text_join(unit_arena(), &chosen, "");
}

UNIT_TEST(every_glob_that_matches_is_a_candidate) {
    Arena *arena = unit_arena();
    TextList syntax = text_split(arena, "a b ababababa * * ? [ ] ! ^ - \\ [ab] [!a] []a] [[:alpha:]]", ' '),
             letters = text_split(arena, "a a b ababababa [ ] ! - \\ *", ' '), globs = {0};
    unsigned seed = 1;
    size_t matches = 0;
    while (globs.count < 1500)
        VECTOR_PUSH(arena, &globs, random_text(&seed, &syntax, 5));
    GlobSet set = glob_set_make(arena, &globs);
    for (int round = 0; round < 300; round++) {
        const char *name = random_text(&seed, &letters, 4);
        GlobPositions found = glob_set_candidates(arena, &set, name);
        for (size_t i = 0, next = 0; i < globs.count; i++) {
            bool is_candidate = next < found.count && found.items[next] == i;
            bool is_match = fnmatch(globs.items[i], name, 0) == 0;
            next += is_candidate;
            matches += is_match;
            if (is_match && !is_candidate)
                ck_abort_msg("'%s' matches '%s'", globs.items[i], name);
        }
    }
    ck_assert_uint_gt(matches, 5000);
}

UNIT_TEST(globs_that_share_their_start_and_end_are_told_apart) {
    TextList globs = {0};
    for (int i = 0; i < 1000; i++)
        VECTOR_PUSH(unit_arena(), &globs, text_format(unit_arena(), "gcc.dg/torture/*[a-z]%05d?.c*", i));
    GlobSet set = glob_set_make(unit_arena(), &globs);
    GlobPositions found = glob_set_candidates(unit_arena(), &set, "gcc.dg/torture/pr00123a.c");
    ck_assert_uint_eq(found.count, 1);
    ck_assert_uint_eq(found.items[0], 123);
}
