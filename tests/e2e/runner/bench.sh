# shellcheck shell=bash
# The benchmark's checks, on the sample. Its figures are not tested.

speed() {
    TCRUN=$BUILD/bin/tcrun JOBS=1 "$ROOT/bench/speed.py" --gcc "$ROOT/suites/torture/sample" --every 3 "$@"
}

test_the_loop_agrees_on_the_sample() {
    run 0 speed loop
    assert_matches '^O3f,O2b, empty cache +a bare loop +[1-9] .* same$'
}

test_a_lost_test_or_another_verdict_is_a_disagreement() {
    PYTHONPATH=$ROOT/bench python3 -B - <<'END'
from speed import compare
key = 'O2', 'a.c'
assert compare({key: 'PASS'}, {key: 'PASS'}) == (True, [])
assert compare({key: 'UNSUPPORTED'}, {key: 'PASS'}) == (True, ['a.c (O2): baseline UNSUPPORTED, tcrun PASS'])
for baseline, ours in ({key: 'FAIL'}, {key: 'PASS'}), ({key: 'PASS'}, {}), ({}, {key: 'PASS'}), ({}, {}):
    assert not compare(baseline, ours)[0]
END
}

test_what_cannot_be_measured_is_refused() {
    run 2 speed lop
    assert_contains "there is no row 'lop'"
    run 2 speed lit
    assert_contains 'give --test-suite'
}
