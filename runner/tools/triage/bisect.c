// The first pass bets on a lone culprit, and halves the suspects. If the one that is left does not fail
// alone, each further pass finds the shortest prefix that fails: its last member is a culprit, and the others
// lie before it.
#include "runner/tools/triage/bisect.h"

#include "support/table.h"

#include <string.h>

typedef struct Search {
    Arena *arena;
    Bisection bisection;
    bool *culprits;
    Table answers; // by set, spelt in digits
    bool saw_pass, unanswered;
} Search;

// Whether the culprits so far fail, together with the suspects from `first` up to `end`.
static bool bisect_fails(Search *search, size_t first, size_t end) {
    size_t count = search->bisection.count;
    bool *chosen = ARENA_ARRAY(search->arena, bool, count);
    char *key = arena_allocate(search->arena, count + 1);
    for (size_t i = 0; i < count; i++) {
        chosen[i] = search->culprits[i] || (i >= first && i < end);
        key[i] = chosen[i] ? '1' : '0';
    }
    Answer *answer = table_get(&search->answers, key);
    if (!answer) {
        answer = ARENA_NEW(search->arena, Answer);
        *answer = search->unanswered ? ANSWER_NONE : search->bisection.ask(search->bisection.self, chosen);
        table_put(search->arena, &search->answers, key, answer);
    }
    search->saw_pass |= *answer == ANSWER_PASSES;
    search->unanswered |= *answer == ANSWER_NONE;
    return *answer == ANSWER_FAILS;
}

static size_t bisect_halve(Search *search, size_t end, bool by_prefix) {
    size_t first = 0;
    while (end - first > 1) {
        size_t middle = first + (end - first) / 2;
        if (bisect_fails(search, by_prefix ? 0 : first, middle))
            end = middle;
        else
            first = middle;
    }
    return first;
}

// A failure need not grow with the set, so a later culprit may have made an earlier one needless.
static void bisect_drop_needless(Search *search) {
    for (bool dropped = true; dropped;) {
        dropped = false;
        for (size_t i = 0; i < search->bisection.count; i++) {
            if (!search->culprits[i])
                continue;
            search->culprits[i] = false;
            search->culprits[i] = !bisect_fails(search, 0, 0);
            dropped |= !search->culprits[i];
        }
    }
}

static BisectEnd bisect_several(Search *search) {
    size_t end = search->bisection.count;
    if (!bisect_fails(search, 0, end))
        return BISECT_ALL_PASS;
    if (bisect_fails(search, 0, 0))
        return BISECT_NONE_FAILS;
    for (size_t found = 0; !bisect_fails(search, 0, 0); found++) {
        if (found == search->bisection.limit || !end)
            return BISECT_TOO_MANY;
        end = bisect_halve(search, end, true);
        search->culprits[end] = true;
    }
    bisect_drop_needless(search);
    return BISECT_FOUND;
}

static BisectEnd bisect_search(Search *search) {
    size_t lone = bisect_halve(search, search->bisection.count, false);
    if (!bisect_fails(search, lone, lone + 1))
        return search->bisection.limit > 1 ? bisect_several(search) : BISECT_TOO_MANY;
    if (!search->saw_pass && bisect_fails(search, 0, 0))
        return BISECT_NONE_FAILS;
    search->culprits[lone] = true;
    return BISECT_FOUND;
}

BisectEnd bisect_culprits(Arena *arena, Bisection bisection, bool *culprits) {
    memset(culprits, 0, bisection.count * sizeof *culprits);
    Search search = {arena, bisection, .culprits = culprits};
    BisectEnd end = bisect_search(&search);
    return search.unanswered ? BISECT_UNANSWERED : end;
}
