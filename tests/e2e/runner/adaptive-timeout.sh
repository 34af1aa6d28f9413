# shellcheck shell=bash
# Time limits from a test's own history.
# shellcheck source=tests/e2e/runner/common.bash
source "$HERE/common.bash"

# The suite's limit is 30 s. The programs take no measurable time, so that history gives them these 1.5 s.
limited() {
    tcrun run programs=p --cc tcc --opt O0 --min-timeout 1.5 -j 6 "$@"
}

test_a_test_that_now_loops_or_hangs_is_stopped_twice_and_early() {
    local name
    for name in loops hangs slower once; do program "$name.c" ''; done
    program waits.c 'sleep(2);'
    run 0 limited
    program loops.c 'for (;;) {}'
    program hangs.c 'pause();'
    program once.c "if (access(\"$PWD/mark\", F_OK)) { $(note_pid mark) pause(); }"
    program slower.c 'sleep(1);'
    program new.c 'sleep(2);'
    run 1 limited
    assert_equal "$(outcomes 'test, verdict' | paste -sd ' ')" \
        'hangs.c|TIMEOUT loops.c|TIMEOUT new.c|PASS once.c|FLAKY slower.c|PASS waits.c|PASS'
    assert_matches '^TIMEOUT: loops.c .* timed out after [0-9.]+ s, far beyond its history'
    run 1 limited --filter hangs
    assert_contains 'far beyond its history'
    run 0 tcrun show last hangs.c
    assert_matches 'it took .* in run 1, and was stopped after .* and again'
}

test_timeout_wins_over_history_and_neither_changes_what_is_reused() {
    program a.c ''
    run 0 limited
    run 0 limited --min-timeout 2
    assert_equal "$(outcomes reused)" 1
    program a.c 'sleep(2);'
    run 0 limited --timeout 20
    run 0 limited
}

test_a_loop_is_stopped_under_a_wrapper_but_a_wait_is_not() {
    program loops.c ''
    program waits.c ''
    run 0 limited --run-under env --min-timeout 0.5
    program loops.c 'for (;;) {}'
    program waits.c 'sleep(2);'
    run 1 limited --run-under env --min-timeout 0.5
    assert_equal "$(outcomes 'test, verdict' | paste -sd ' ')" 'loops.c|TIMEOUT waits.c|PASS'
    assert_contains 'far beyond its history'
}

test_a_quick_pass_with_another_compiler_does_not_shorten_the_limit() {
    program a.c 'sleep(PAUSE);'
    run 0 tcrun run programs=p --cc 'slow=tcc -DPAUSE=2' --min-timeout 1
    run 0 tcrun run programs=p --cc 'quick=tcc -DPAUSE=0' --min-timeout 1
    run 0 tcrun run programs=p --cc 'slow=tcc -DPAUSE=2' --min-timeout 1 --no-cache
    assert_equal "$(outcomes verdict)" PASS
}
