# shellcheck shell=bash
# The check that sets the dejagnu suite beside plain runtest.

test_it_agrees_on_a_variation_of_a_target_and_sees_a_wrong_verdict() {
    local check=(env TCRUN="$BUILD/bin/tcrun" "$ROOT/tests/peers/run" make-check "$ROOT/suites/dejagnu/sample")
    local options=(--arch avr --target-board 'unix{-O1}' --exp dg.exp=sums.c -j1)
    run 0 "${check[@]}" first "${options[@]}"
    assert_matches '^ +3 +3  PASS \[unix/-O1\]'
    sqlite3 first/tcrun.db "UPDATE results SET verdict = (SELECT id FROM verdicts WHERE name = 'FAIL')
                            WHERE test_id IN (SELECT id FROM tests WHERE name LIKE '% execution test')"
    run 1 "${check[@]}" second "${options[@]}" --db first/tcrun.db --again 1
    assert_contains 'unsteady: gcc.dg/sums.c execution test [unix/-O1]: runtest PASS, then PASS; tcrun FAIL, then PASS'
}
