// Quickselect. Its partition has no branches, since on noise half of them would be mispredicted.
#include "results/statistics.h"

#include <math.h>

// Moves the values that are below `limit` to the front, and counts them.
static size_t statistics_partition(double *values, size_t count, double limit) {
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        values[i] = values[below];
        values[below] = value;
        below += value < limit;
    }
    return below;
}

double statistics_select(double *values, size_t count, size_t rank) {
    while (count > 1) {
        double pivot = values[count / 2];
        size_t below = statistics_partition(values, count, pivot);
        if (rank < below) {
            count = below;
            continue;
        }
        // Nothing is below the pivot, so it is the minimum: progress comes from dropping its equals.
        if (!below)
            below = statistics_partition(values, count, nextafter(pivot, INFINITY));
        if (rank < below || !below) // no number is above infinity
            return pivot;
        values += below;
        count -= below;
        rank -= below;
    }
    return values[0];
}
