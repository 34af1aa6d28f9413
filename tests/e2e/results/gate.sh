# shellcheck shell=bash
# What decides the exit status of tcrun compare.

# results COMPILER NAME:CODE:BYTES:SECONDS...: imports one run.
results() {
    printf '%s\n' "${@:2}" | jq -Rn '{tests: [inputs | split(":") | {name: .[0], code: .[1],
        metrics: {"size..text": (.[2] | tonumber), exec_time: (.[3] | tonumber)}}]}' >results.json
    run 0 tcrun import results.json --as suite=programs --as "toolchain=$1" --machine m
}

last_line() {
    tail -n 1 "$STDOUT"
}

test_growth_regresses_by_default_only_under_one_compiler() {
    results gcc-12 grows:PASS:10000:0.001 same:PASS:10000:0.001
    results gcc-16 grows:PASS:12100:0.004 same:PASS:10000:0.002
    results gcc-12 grows:PASS:12100:0.001 same:PASS:10000:0.001
    run 0 tcrun compare 1 2
    assert_equal "$(last_line)" \
        'No regressions: 2 results compared, no verdict changed. Measurements: 1 slower or larger, no regression'
    assert_contains 'Too short to measure, and left out: 2 of 2 run times'
    run 0 tcrun compare 1 2 --json
    assert_equal "$(jq -c '.means | keys' "$STDOUT")" '["text_bytes"]'
    run 1 tcrun compare 1 3
    run 0 tcrun compare 1 3 --fail-on verdicts
}

test_a_limit_applies_to_each_test_or_to_the_mean() {
    results gcc-12 grows:PASS:10000:1 same:PASS:10000:1 breaks:PASS:1:1
    results gcc-16 grows:PASS:12100:1.04 same:PASS:10000:1.04 breaks:FAIL:1:1
    run 1 tcrun compare --fail-on text_bytes=20 --json
    assert_equal "$(jq -c '[.regressions, .worse[].regression, .new_failures[].regression]' "$STDOUT")" '[1,true,false]'
    run 0 tcrun compare --fail-on text_bytes=21%
    assert_matches '^Within --fail-on: 3 results compared, 1 new failure'
    run 1 tcrun compare --fail-on text_bytes=21 --fail-on verdicts
    run 0 tcrun compare --fail-on mean:text_bytes=10
    run 1 tcrun compare --fail-on mean:text_bytes=9
    assert_contains 'mean code size +10.0%, a regression'
    run 1 tcrun compare --fail-on run_ms=3
    run 0 tcrun compare --fail-on verdicts,text_bytes=0 --filter-out 'grows|breaks'
    run 1 tcrun compare --filter breaks
    assert_contains '1 result compared'
    local rule
    for rule in text_bytes text_bytes=-1 text_bytes=5x size=5 verdicts=1; do
        run 2 tcrun compare --fail-on "$rule"
        assert_contains 'error: --fail-on: '
    done
}

test_a_gate_is_not_green_for_want_of_anything_to_compare() {
    results gcc-12 quick:PASS:1:0.001 skipped:UNSUPPORTED:1:1
    results gcc-16 quick:PASS:1:0.002 skipped:UNSUPPORTED:1:1
    run 0 tcrun compare --fail-on verdicts
    run 2 tcrun compare --fail-on run_ms=5
    assert_contains 'too short to measure'
    run 2 tcrun compare --fail-on compile_ms=5
    run 2 tcrun compare --filter absent
    run 2 tcrun compare --filter skipped
    run 2 tcrun compare 2 2 --fail-on verdicts
    assert_contains 'no step was compared with any but itself'
}

test_a_step_that_was_compared_does_not_vouch_for_one_that_was_timed_differently() {
    write p/a.c '#include <time.h>' 'int main(void) { while (clock() < CLOCKS_PER_SEC / 50) {} return 0; }'
    local section=('suite = programs' 'arch = x86-64' 'cc = tcc') night
    write nightly.ini '[steps a]' "${section[@]}" 'opt = O0' '[steps b]' "${section[@]}" 'opt = O2'
    for night in '' 'samples = 1'; do
        echo "$night" >>nightly.ini
        run 0 tcrun bot programs=p --nightly nightly.ini
    done
    run 0 tcrun compare 1:O0 2:O0 --fail-on run_ms=1000
    run 2 tcrun compare 1 2 --fail-on run_ms=1000
    assert_matches 'O2.*in different ways'
}
