#include "results/trend/window.h"

#include <math.h>
#include <string.h>

// Of the shifts before `limit`. Returns the index of the last, or 0.
static size_t window_report(const Window *window, Arena *arena, Metric metric, size_t limit,
                            ChangeList *changes) {
    ShiftList shifts = detector_find_shifts(arena, metric, window->observations, window->count);
    size_t last = 0;
    for (const Shift *shift = shifts.items;
         shift && shift < shifts.items + shifts.count && shift->index < limit; shift++) {
        last = shift->index;
        VECTOR_PUSH(arena, changes,
                    (Change){NULL, NULL, metric, window->positions[last - 1], window->positions[last],
                             exp(shift->before), exp(shift->after)});
    }
    return last;
}

void window_find_changes(const Window *window, Arena *arena, Metric metric, ChangeList *changes) {
    window_report(window, arena, metric, window->count, changes);
}

// Nothing from before a settled change stays, so that it cannot be found again.
static void window_settle(Window *window, Arena *arena, Metric metric, ChangeList *changes) {
    size_t last = window_report(window, arena, metric, WINDOW_LENGTH - WINDOW_MARGIN, changes);
    size_t first = MAXIMUM(last, (size_t)WINDOW_LENGTH - 2 * (size_t)WINDOW_MARGIN);
    window->count -= (uint32_t)first;
    memmove(window->values, window->values + first, window->count * sizeof *window->values);
    memmove(window->positions, window->positions + first, window->count * sizeof *window->positions);
    memmove(window->observations, window->observations + first, window->count * sizeof *window->observations);
}

void window_add(Window *window, Arena *arena, Metric metric, WindowEntry entry, ChangeList *changes) {
    bool same_code = window->count && metric_follows_code(metric) && entry.code_hash &&
                     entry.code_hash == window->code_hash;
    window->code_hash = entry.code_hash;
    window->values[window->count] = entry.value;
    window->positions[window->count] = entry.position;
    window->observations[window->count++] = (Observation){entry.logarithm, same_code};
    if (window->count == WINDOW_LENGTH)
        window_settle(window, arena, metric, changes);
}

// A value is given by its distance from the one before, and then a position likewise, doubled to make room
// for `same_code`.
void window_transfer(Window *window, Tape *tape, size_t run_count) {
    bool reads = !tape->arena;
    window->count = tape_index(tape, window->count, WINDOW_LENGTH);
    window->code_hash = tape_hash(tape, window->code_hash);
    int64_t value = 0;
    uint64_t position = 0;
    for (uint32_t i = 0; i < window->count; i++) {
        value = tape_near(tape, window->values[i], value);
        uint64_t step =
            tape_number(tape, (window->positions[i] - position) << 1 | window->observations[i].same_code);
        position += step >> 1;
        if (value <= 0 || position >= run_count) {
            tape->is_damaged = true;
            window->count = i;
        } else if (reads) {
            window->values[i] = value;
            window->positions[i] = (uint32_t)position;
            window->observations[i] = (Observation){log((double)value), step & 1};
        }
    }
}
