// The series is explained as a few flat levels. An observation costs its squared distance from its level, in
// units of the series' own noise, but never more than a cap; each new level costs a penalty of nearly three
// caps. So one or two outliers, however large, are cheaper to ignore than to explain, and a step is
// believed once three or four runs agree on it. Dynamic programming finds the cheapest explanation.
#include "results/trend/detector.h"

#include "results/statistics.h"
#include "results/trend/trend.h"

#include <math.h>
#include <stdlib.h>

// In units of noise, or their squares.
static const double DETECTOR_REACH = 3, DETECTOR_PENALTY = 23, DETECTOR_SMALLEST_SHIFT = 1.5;
// More than one capped cost, so that a shift next to a change of code is put down to that change.
static const double DETECTOR_SAME_CODE_PENALTY = 10;
static const double DETECTOR_LEVEL_SPACING = 0.4;
// Of the cumulative sums that spare most flat series the search.
static const double DETECTOR_SLACK = 0.6, DETECTOR_ALARM = 6.5;

typedef struct Detector {
    Arena *arena;
    const Observation *observations;
    size_t count;
    double *scaled; // the observations in units of noise
    double *work;
    double smallest_shift;
} Detector;

typedef struct Level {
    size_t start, end;
    double value, cost;
} Level;

typedef VECTOR(Level) LevelList;

// From the differences between neighbours, which a step barely touches. A quartile says which are ordinary,
// and those give the estimate. A short series is given the benefit of the doubt.
static double detector_noise(const Detector *detector) {
    size_t count = detector->count - 1, ordinary = 0;
    double *differences = detector->work, squares = 0;
    for (size_t i = 0; i < count; i++)
        differences[i] = fabs(detector->observations[i + 1].logarithm - detector->observations[i].logarithm);
    double limit = 2.5 * statistics_select(differences, count, count * 3 / 4);
    for (size_t i = 0; i < count; i++) {
        bool counts = differences[i] <= limit;
        squares += counts ? differences[i] * differences[i] : 0;
        ordinary += counts;
    }
    return sqrt(squares / (double)(2 * ordinary)) * (1 + 2.5 / (double)count);
}

static double detector_cost(double distance) {
    return MINIMUM(distance * distance, DETECTOR_REACH * DETECTOR_REACH);
}

static double detector_median(const Detector *detector, size_t start, size_t end) {
    for (size_t i = start; i < end; i++)
        detector->work[i] = detector->scaled[i];
    return statistics_select(detector->work + start, end - start, (end - start) / 2);
}

static bool detector_looks_flat(const Detector *detector) {
    double median = detector_median(detector, 0, detector->count), above = 0, below = 0, peak = 0;
    for (size_t i = 0; i < detector->count; i++) {
        double distance = detector->scaled[i] - median;
        distance = MINIMUM(distance, DETECTOR_REACH);
        distance = MAXIMUM(distance, -DETECTOR_REACH);
        above += distance - DETECTOR_SLACK;
        below -= distance + DETECTOR_SLACK;
        // Zero where negative, without a branch.
        above = (above + fabs(above)) / 2;
        below = (below + fabs(below)) / 2;
        peak = MAXIMUM(peak, MAXIMUM(above, below));
    }
    return peak < DETECTOR_ALARM;
}

// The mean of the observations that are within reach of their median.
static Level detector_fit(const Detector *detector, size_t start, size_t end) {
    double median = detector_median(detector, start, end), sum = 0, near = 0;
    for (size_t i = start; i < end; i++)
        if (fabs(detector->scaled[i] - median) <= DETECTOR_REACH) {
            sum += detector->scaled[i];
            near++;
        }
    Level level = {start, end, sum / near, 0};
    for (size_t i = start; i < end; i++)
        level.cost += detector_cost(detector->scaled[i] - level.value);
    return level;
}

static int detector_compare(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

// The values to try, in `work`: the observations, thinned out.
static size_t detector_list_candidates(const Detector *detector) {
    double *values = detector->work;
    for (size_t i = 0; i < detector->count; i++)
        values[i] = round(detector->scaled[i] / DETECTOR_LEVEL_SPACING) * DETECTOR_LEVEL_SPACING;
    qsort(values, detector->count, sizeof *values, detector_compare);
    size_t count = 1;
    for (size_t i = 1; i < detector->count; i++)
        if (values[i] > values[count - 1])
            values[count++] = values[i];
    return count;
}

// For each prefix of the series, where the last level of its cheapest explanation starts. The search charges
// less for a level than detector_merge does, since its candidates are only near the best values.
static const size_t *detector_search(const Detector *detector) {
    size_t count = detector_list_candidates(detector);
    size_t *last_starts = ARENA_ARRAY(detector->arena, size_t, detector->count);
    Level *candidates = ARENA_ARRAY(detector->arena, Level, count);
    double best = 0;
    for (size_t i = 0; i < detector->count; i++) {
        double fresh = best + DETECTOR_PENALTY - 2 +
                       (detector->observations[i].same_code ? DETECTOR_SAME_CODE_PENALTY : 0);
        best = INFINITY;
        for (size_t j = 0; j < count; j++) {
            Level *level = &candidates[j];
            if (fresh < level->cost)
                *level = (Level){.start = i, .cost = fresh};
            level->cost += detector_cost(detector->scaled[i] - detector->work[j]);
            if (level->cost < best) {
                best = level->cost;
                last_starts[i] = level->start;
            }
        }
    }
    return last_starts;
}

// Newest first. Joins each level to its neighbour unless the two differ by enough, and surely enough.
static LevelList detector_merge(const Detector *detector, const size_t *last_starts) {
    LevelList levels = {0};
    for (size_t end = detector->count; end; end = last_starts[end - 1]) {
        Level level = detector_fit(detector, last_starts[end - 1], end);
        for (; levels.count; levels.count--) {
            Level later = VECTOR_LAST(&levels), both = detector_fit(detector, level.start, later.end);
            if (fabs(later.value - level.value) >= detector->smallest_shift &&
                both.cost - level.cost - later.cost >= DETECTOR_PENALTY)
                break;
            level = both;
        }
        VECTOR_PUSH(detector->arena, &levels, level);
    }
    return levels;
}

ShiftList detector_find_shifts(Arena *arena, Metric metric, const Observation *observations, size_t count) {
    ShiftList shifts = {0};
    if (count < TREND_MINIMUM_RUNS)
        return shifts;
    double *storage = arena_allocate_uninitialized(arena, memory_array_size(count, 2 * sizeof(double)));
    Detector detector = {arena, observations, count, storage, .work = storage + count};
    // However steady a series is, a smaller change than this is of no interest.
    double smallest = metric == METRIC_INSTRUCTIONS ? 0.001 : 0.01;
    double noise = fmax(detector_noise(&detector), smallest / 5), scale = 1 / noise;
    detector.smallest_shift = fmax(DETECTOR_SMALLEST_SHIFT, smallest / noise);
    for (size_t i = 0; i < count; i++)
        detector.scaled[i] = observations[i].logarithm * scale;
    if (detector_looks_flat(&detector))
        return shifts;
    LevelList levels = detector_merge(&detector, detector_search(&detector));
    for (size_t i = levels.count - 1; i > 0; i--) {
        const Level *before = &levels.items[i], *after = &levels.items[i - 1];
        if (!observations[after->start].same_code)
            VECTOR_PUSH(arena, &shifts, (Shift){after->start, before->value * noise, after->value * noise});
    }
    return shifts;
}
