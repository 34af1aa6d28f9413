#include "results/trend/walk.h"

static void walk_transfer_totals(Walk *walk, Tape *tape, size_t run_count) {
    for (size_t i = 0; i < run_count; i++) {
        size_t *counts = walk->totals[i].tally.verdicts;
        for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
            counts[verdict] = (size_t)tape_number(tape, counts[verdict]);
        means_transfer_links(&walk->means, tape, i);
    }
}

static void walk_check_past(Walk *walk) {
    if (walk->past.is_damaged)
        database_fail(
            walk->store,
            "the saved state of its trends is damaged; 'DELETE FROM checkpoints' in sqlite3 discards that");
}

Walk *walk_begin(Store *store, Arena *arena, const Track *track, Checkpoint from, size_t end) {
    Walk *walk = ARENA_NEW(arena, Walk);
    walk->store = store;
    walk->from = from;
    walk->end = end;
    walk->number = -1;
    walk->totals = ARENA_ARRAY(arena, TrackTotal, track->runs.count);
    walk->series = series_begin(store, arena, track, from.run_count, end - from.run_count);
    means_begin(&walk->means, arena, track);
    walk->past = (Tape){.unread = checkpoint_read(store, &walk->scratch, from, CHECKPOINT_TOTALS)};
    walk_transfer_totals(walk, &walk->past, from.run_count);
    walk_check_past(walk);
    return walk;
}

bool walk_next_sheet(Walk *walk) {
    arena_reset(&walk->scratch);
    int64_t with_past = checkpoint_seek(walk->store, walk->from, walk->number + 1);
    int64_t with_runs = series_seek(walk->series, walk->number + 1);
    walk->number = MINIMUM(with_past, with_runs);
    return walk->number < SHEET_NUMBER_LIMIT && !walk->store->failed;
}

void walk_read_sheet(Walk *walk) {
    walk->past = (Tape){.unread = checkpoint_read(walk->store, &walk->scratch, walk->from, walk->number)};
    walk->has_past = walk->past.unread.size;
    series_read(walk->series, walk->number);
}

bool walk_take_test(Walk *walk, size_t slot) {
    const SeriesReader *series = walk->series;
    const Point *points = series->points + slot * series->count;
    fold_clear(&walk->fold);
    if (walk->has_past)
        fold_transfer(&walk->fold, &walk->past, walk->from.run_count);
    walk_check_past(walk);
    for (size_t i = 0; i < series->count; i++)
        walk->totals[series->first + i].tally.verdicts[points[i].verdict] += points[i].present;
    fold_add(&walk->fold, &walk->means, points, series->first, series->count);
    return walk->fold.verdicts.count && !walk->store->failed;
}

void walk_end(Walk *walk) {
    arena_release(&walk->scratch);
    arena_release(&walk->fold.arena);
}

static void walk_write_part(Walk *walk, Checkpoint to, int64_t number, const Tape *tape) {
    checkpoint_write(walk->store, &walk->scratch, to, number,
                     (Bytes){tape->written.items, tape->written.count});
}

static void walk_write_checkpoint(Store *store, const Track *track, Checkpoint from, size_t end) {
    Arena arena = {0};
    Walk *walk = walk_begin(store, &arena, track, from, end);
    Checkpoint to = checkpoint_advance(store, track, from, end);
    Tape tape = {.arena = &arena};
    while (walk_next_sheet(walk)) {
        walk_read_sheet(walk);
        for (size_t slot = 0; slot < STRIP_LENGTH; slot++) {
            walk_take_test(walk, slot);
            fold_transfer(&walk->fold, &tape, end);
        }
        walk_write_part(walk, to, walk->number, &tape);
        tape.written.count = 0;
        tape.last_hash = 0;
    }
    walk_transfer_totals(walk, &tape, end);
    walk_write_part(walk, to, CHECKPOINT_TOTALS, &tape);
    walk_end(walk);
    arena_release(&arena);
}

static bool walk_is_due(Checkpoint last, size_t end) {
    return end >= last.run_count + TREND_RUNS_BETWEEN_CHECKPOINTS;
}

// A run that has changed since the track was read has another stamp by now, so the checkpoint will never
// count.
bool walk_save_progress(Store *store, const Track *track, Error *error) {
    size_t end = 0;
    while (end < track->runs.count && track->runs.items[end]->stamp)
        end++;
    if (walk_is_due(checkpoint_find(store, track), end)) {
        database_try_writing(store);
        Checkpoint last = checkpoint_find(store, track);
        if (walk_is_due(last, end))
            walk_write_checkpoint(store, track, last, end);
    }
    return database_finish(store, error);
}
