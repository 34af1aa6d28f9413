# shellcheck shell=bash
# The check that sets the dejagnu suite beside plain runtest.

test_it_agrees_on_a_variation_of_a_target_and_sees_a_wrong_verdict() {
    local check=(env TCRUN="$BUILD/bin/tcrun" "$ROOT/tests/peers/run" make-check "$ROOT/suites/dejagnu/sample")
    local options=(--arch avr --target-board 'unix{-O1}' --exp dg.exp=sums.c -j1)
    run 0 "${check[@]}" first "${options[@]}"
    assert_matches '^ +3 +3  PASS \[unix/-O1\]'
    # In the strip of verdicts, that check's entry becomes 1, for FAIL.
    sqlite3 first/tcrun.db "UPDATE strips SET data = (SELECT CAST(replace(data, mark || 0, mark || 1) AS BLOB)
                            FROM slots JOIN tests USING (id) WHERE name LIKE '% execution test')
                            WHERE id IN (SELECT verdict FROM sheets)"
    run 1 "${check[@]}" second "${options[@]}" --db first/tcrun.db --again 1
    assert_contains 'unsteady: gcc.dg/sums.c execution test [unix/-O1]: runtest PASS, then PASS; tcrun FAIL, then PASS'
}
