# shellcheck shell=bash
# The judgement that the checks in tests/peers/ pass on two lists of verdicts.

# compare STATUS REFERENCE OURS: 999 tests that both pass, and one with these verdicts; "" leaves it out.
compare() {
    local side verdicts=("$2" "$3")
    mkdir -p source work
    for side in reference ours; do
        printf 'O2\t%s.c\tPASS\t\n' {1..999} >work/$side.tsv
        [[ -z ${verdicts[0]} ]] || printf 'O2\tlast.c\t%s\t\n' "${verdicts[0]}" >>work/$side.tsv
        echo 1 1 >work/$side.seconds
        verdicts=("${verdicts[@]:1}")
    done
    run "$1" "$ROOT/tests/peers/run" dejagnu source work compare
}

test_one_false_green_is_too_many() {
    compare 1 FAIL PASS
    assert_contains 'differs: O2 last.c: reference FAIL, ours PASS'
    compare 0 PASS FAIL
    assert_contains '999 of the 1000 tests that we claim agree (99.90%); 0 fail'
    compare 0 FAIL TIMEOUT
    assert_contains '1000 of the 1000'
}

test_only_unsupported_tests_are_not_claimed() {
    compare 0 PASS UNSUPPORTED
    assert_contains '999 of the 999'
    compare 0 PASS ''
    assert_contains '999 of the 1000'
    sed -i 1,2d work/ours.tsv
    run 1 "$ROOT/tests/peers/run" dejagnu source work compare
    assert_contains '(99.70%)'
}
