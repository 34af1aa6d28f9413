// Bare `compare`. Each imported file is a run, so the last night may be several runs: gcc.sum and g++.sum, or
// one file for each target. Each is set against its own baseline, and the comparisons are joined.
#include "results/compare/comparer.h"
#include "results/compare/previous.h"
#include "results/order.h"
#include "results/query.h"

// Newest first.
typedef VECTOR(Subject) Night;

typedef struct Match {
    const RunRecord *before, *after; // one is NULL for a file that only one night has
} Match;

typedef VECTOR(Match) MatchList;

static bool night_may_join(const RunRecord *last, const RunRecord *run) {
    return last->imported && run->imported && text_equal(last->machine, run->machine) &&
           (last->revision && run->revision ? text_equal(last->revision, run->revision)
                                            : last->revision == run->revision);
}

static bool night_has_run(const Night *night, const RunRecord *run) {
    VECTOR_EACH (member, night)
        if (member->run->id == run->id)
            return true;
    return false;
}

static bool night_repeats(Store *store, const Night *night, const RunRecord *run) {
    VECTOR_EACH (member, night)
        if (previous_repeats(store, member, run))
            return true;
    return false;
}

// The newest file of each kind at the revision of `last`. Without revisions, a night goes back until a kind
// recurs.
static Night night_gather(Store *store, Arena *arena, const RunRecordList *runs, const RunRecord *last) {
    Night night = {0};
    VECTOR_PUSH(arena, &night, previous_read_subject(store, arena, last, 0));
    for (size_t i = runs->count; i-- > 0;) {
        const RunRecord *run = &runs->items[i];
        if (run->id == last->id || !night_may_join(last, run))
            continue;
        if (!night_repeats(store, &night, run))
            VECTOR_PUSH(arena, &night, previous_read_subject(store, arena, run, 0));
        else if (!last->revision)
            break;
    }
    return night;
}

// The kinds of file that the night before had, and this one lacks. Only revisions tell that for certain.
static void night_add_missing(Store *store, Arena *arena, const RunRecordList *runs, const Night *night,
                              const RunRecord *baseline, MatchList *matches) {
    if (!night->items[0].run->imported || !night->items[0].run->revision || !baseline->revision ||
        !text_equal(baseline->machine, night->items[0].run->machine))
        return;
    Night before = night_gather(store, arena, runs, baseline);
    VECTOR_EACH (member, &before) {
        bool is_met = night_repeats(store, night, member->run);
        VECTOR_EACH (match, matches)
            is_met |= match->before && match->before->id == member->run->id;
        if (!is_met)
            VECTOR_PUSH(arena, matches, (Match){.before = member->run});
    }
}

// The first match has both runs; there is none if `last` has no baseline.
static MatchList night_match(Store *store, Arena *arena, const RunRecord *last) {
    RunRecordList runs = order_read_runs(store, arena, ORDER_OF_EVENTS), earlier = previous_runs(&runs, last);
    Night night = night_gather(store, arena, &runs, last);
    RunRecordList others = {0};
    VECTOR_EACH (run, &earlier)
        if (!night_has_run(&night, run))
            VECTOR_PUSH(arena, &others, *run);
    MatchList matches = {0}, unmatched = {0};
    for (size_t i = 0; night.count > 1 && i < night.count; i++) {
        Match match = {previous_choose(store, &night.items[i], &others, OVERLAP_SOME), night.items[i].run};
        if (match.before)
            VECTOR_PUSH(arena, &matches, match);
        else if (!i || last->revision || match.after->status != RUN_COMPLETE)
            VECTOR_PUSH(arena, &unmatched, match);
    }
    if (!matches.count) {
        const RunRecord *baseline = previous_choose(store, night.items, &earlier, OVERLAP_NONE);
        if (!baseline)
            return matches;
        VECTOR_PUSH(arena, &matches, (Match){baseline, last});
        // With nothing before them, the last two files are all that there is to compare.
        if (night_has_run(&night, baseline))
            return matches;
    }
    VECTOR_EACH (match, &unmatched)
        if (match->after->id != matches.items[0].after->id)
            VECTOR_PUSH(arena, &matches, *match);
    night_add_missing(store, arena, &runs, &night, matches.items[0].before, &matches);
    return matches;
}

static CompareSide night_read_side(Store *store, Arena *arena, const RunRecord *run,
                                   const RunRecord *stand_in) {
    return run ? (CompareSide){*run, query_steps(store, arena, run->id)} : (CompareSide){.run = *stand_in};
}

static void night_absorb(Arena *arena, Comparison *whole, Comparison *part) {
    VECTOR_PUSH(arena, &whole->parts, part);
    VECTOR_EACH (pair, &part->pairs)
        VECTOR_PUSH(arena, &whole->pairs, *pair);
    for (DifferenceKind kind = 0; kind < DIFFERENCE_KIND_COUNT; kind++)
        VECTOR_EACH (difference, &part->differences[kind])
            VECTOR_PUSH(arena, &whole->differences[kind], *difference);
    whole->common += part->common;
    whole->unsupported += part->unsupported;
    whole->regressions += part->regressions;
}

bool compare_night(Store *store, Arena *arena, const RunRecord *last, Comparison *comparison, Error *error) {
    MatchList matches = night_match(store, arena, last);
    if (!matches.count)
        return database_finish(store, error) &&
               error_set(error,
                         "there is no run before run %lld with the same tests; name two runs to compare",
                         (long long)last->id);
    const Match *first = matches.items;
    VECTOR_EACH (match, &matches) {
        Comparison *part = match == first ? comparison : ARENA_NEW(arena, Comparison);
        *part = (Comparison){night_read_side(store, arena, match->before, first->before),
                             night_read_side(store, arena, match->after, first->after), .looks_between = true,
                             .filter = comparison->filter};
        if (!compare_sides(store, arena, part, error))
            return false;
        if (part != comparison)
            night_absorb(arena, comparison, part);
    }
    comparer_take_overall_means(comparison);
    return true;
}
