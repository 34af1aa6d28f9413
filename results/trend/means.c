// A chained index. A test that a run did not measure (it was cached, filtered out, or failed) or timed in
// another way counts as unmoved, so that neither a small run nor a change of method shifts the mean.
#include "results/trend/means.h"

#include "results/trend/detector.h"

#include <math.h>

static const double MEANS_SMALLEST_SIZE_CHANGE = 0.001;

void means_begin(Means *means, Arena *arena, const Track *track) {
    means->track = track;
    means->whole = ARENA_ARRAY(arena, bool, track->runs.count);
    for (size_t i = 0; i < track->runs.count; i++)
        means->whole[i] = run_record_is_whole(track->runs.items[i]);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        means->links[metric] = ARENA_ARRAY(arena, MeanLink, track->runs.count);
}

void means_add(Means *means, MeanMember *member, Metric metric, const Point *point, size_t position,
               double logarithm) {
    MeanLink *link = &means->links[metric][position];
    unsigned timing = point_timing(point, metric);
    link->measured++;
    if (member->value && member->timing == timing) {
        link->movement += logarithm - member->logarithm;
        link->code_changed |= !member->code_hash || member->code_hash != point->code_hash;
    }
    *member = (MeanMember){point->values[metric], logarithm, point->code_hash, timing};
}

void means_transfer_member(MeanMember *member, Tape *tape) {
    member->value = tape_near(tape, member->value, 0);
    member->logarithm = log((double)member->value);
    member->code_hash = tape_hash(tape, member->code_hash);
    member->timing = (unsigned)tape_number(tape, member->timing);
}

void means_transfer_links(Means *means, Tape *tape, size_t position) {
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        MeanLink *link = &means->links[metric][position];
        link->movement = tape_real(tape, link->movement);
        link->members = (uint32_t)tape_number(tape, link->members);
        link->measured = (uint32_t)tape_number(tape, link->measured);
        link->code_changed = tape_number(tape, link->code_changed);
    }
}

static void means_chain(const Means *means, Arena *arena, Metric metric, TrackTrend *trend) {
    Arena scratch = {0};
    Observation *observations = ARENA_ARRAY(&scratch, Observation, means->track->runs.count);
    uint32_t *positions = ARENA_ARRAY(&scratch, uint32_t, means->track->runs.count);
    ShiftList shifts = {0};
    size_t count = 0;
    double level = 0;
    for (uint32_t i = 0; i < means->track->runs.count; i++) {
        const MeanLink *link = &means->links[metric][i];
        if (!link->measured)
            continue;
        double movement = link->members ? link->movement / link->members : 0;
        if (metric == METRIC_TEXT_BYTES && fabs(movement) >= MEANS_SMALLEST_SIZE_CHANGE)
            VECTOR_PUSH(&scratch, &shifts, (Shift){count, level, level + movement});
        level += movement;
        trend->totals[i].means[metric] = exp(level);
        observations[count] = (Observation){level, metric_follows_code(metric) && !link->code_changed};
        positions[count++] = i;
    }
    if (metric != METRIC_TEXT_BYTES)
        shifts = detector_find_shifts(&scratch, metric, observations, count);
    VECTOR_EACH (shift, &shifts)
        VECTOR_PUSH(arena, &trend->changes,
                    (Change){means->track, NULL, metric, positions[shift->index - 1], positions[shift->index],
                             exp(shift->before), exp(shift->after)});
    arena_release(&scratch);
}

void means_end(const Means *means, Arena *arena, TrackTrend *trend) {
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        means_chain(means, arena, metric, trend);
}
