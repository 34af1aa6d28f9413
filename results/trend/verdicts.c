// Streaks of failures. A run that has no result for the test neither extends a streak nor ends it.
#include "results/trend/verdicts.h"

enum { VERDICTS_BRIEF_STREAK = 2 };

// Failures that came and went prove flakiness if the same code also passed. Where the code is not known,
// brief ones suggest it.
static void verdicts_add_pass(VerdictHistory *history, const Point *point, uint32_t position) {
    int64_t failed = history->failure_hash;
    if (history->streak && history->has_passed) {
        history->flakes += failed && (failed == history->pass_hash || failed == point->code_hash);
        history->suspected_flakes += !failed && history->streak <= VERDICTS_BRIEF_STREAK;
    }
    history->flakes += point->verdict == VERDICT_FLAKY;
    history->has_passed = true;
    history->pass_position = position;
    history->pass_hash = point->code_hash;
    history->streak = 0;
}

void verdicts_add(VerdictHistory *history, const Point *point, uint32_t position) {
    history->count++;
    history->position = position;
    history->verdict = point->verdict;
    history->is_reused = point_timing(point, METRIC_RUN) & TIMING_REUSED;
    if (!verdict_failed(point->verdict) && point->verdict != VERDICT_XFAIL)
        history->failing_count = 0;
    else if (!history->failing_count++)
        history->failing_position = position;
    if (point->verdict == VERDICT_FAIL || point->verdict == VERDICT_TIMEOUT) {
        history->failure_hash = point->code_hash;
        history->streak++;
    } else if (verdict_passed(point->verdict)) {
        verdicts_add_pass(history, point, position);
    }
}

void verdicts_transfer(VerdictHistory *history, Tape *tape, size_t run_count) {
    uint32_t *counts[] = {&history->count, &history->failing_count, &history->flakes,
                          &history->suspected_flakes, &history->streak};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        *counts[i] = (uint32_t)tape_number(tape, *counts[i]);
    history->position = tape_index(tape, history->position, run_count);
    history->failing_position = tape_index(tape, history->failing_position, run_count);
    history->pass_position = tape_index(tape, history->pass_position, run_count);
    history->verdict = (Verdict)tape_index(tape, history->verdict, VERDICT_COUNT);
    history->is_reused = tape_number(tape, history->is_reused);
    history->has_passed = tape_number(tape, history->has_passed);
    if (history->streak)
        history->failure_hash = tape_hash(tape, history->failure_hash);
    history->pass_hash = tape_hash(tape, history->pass_hash);
}

bool verdicts_is_gone(const VerdictHistory *history, const Track *track) {
    for (size_t i = track->runs.count - 1; i > history->position; i--)
        if (run_record_is_whole(track->runs.items[i]))
            return true;
    return false;
}

bool verdicts_find_failure(const VerdictHistory *history, const Track *track, Failure *failure) {
    *failure =
        (Failure){track, NULL, history->verdict, history->failing_position, .count = history->failing_count};
    if (history->has_passed)
        failure->last_pass = (LastPass){track, track->runs.items[history->pass_position]};
    return verdict_failed(history->verdict) && !verdicts_is_gone(history, track);
}

// A suspicion counts only once it recurs: a single brief failure is more often a bad commit and its revert.
bool verdicts_find_flake(const VerdictHistory *history, const Track *track, Flake *flake) {
    *flake = (Flake){track, NULL, history->flakes, history->count};
    if (history->suspected_flakes > 1 || history->flakes)
        flake->flakes += history->suspected_flakes;
    return flake->flakes;
}
