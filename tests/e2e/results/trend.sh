# shellcheck shell=bash
# tcrun trend, on imported history.

# changes TEST: as METRIC@REVISION and the factor to one decimal.
changes() {
    jq -r --arg test "$1" '[.changes[] | select(.test == $test) |
        "\(.metric)@\(.revision) x\(.after / .before * 10 | round / 10)"] | join(", ")' "$STDOUT"
}

test_trend_finds_steps_failures_and_flakes_in_imported_history() {
    python3 "$HERE/history.py" 1
    run 0 tcrun import ./*.json
    run 0 tcrun trend --json
    local found alarms
    found=$(jq '[.changes[] | select((.test | startswith("late")) and (.revision | IN("95", "96", "97")))] | length' "$STDOUT")
    alarms=$(jq '[.changes[] | select(.test | startswith("flat"))] | length' "$STDOUT")
    ((found >= 95 && alarms <= 1)) || fail "$found steps found, and $alarms false alarms"
    assert_equal "$(changes same-code)" ''
    assert_equal "$(changes new-code)" 'run_ms@50 x2'
    assert_equal "$(changes grows)" 'text_bytes@70 x1'
    assert_equal "$(changes bump)" 'compile_ms@20 x1.2, compile_ms@28 x0.8'
    assert_equal "$(changes gaps)" 'run_ms@60 x0.8'
    assert_equal "$(jq -c '.failures[] | [.test, .revision, .last_pass_revision, .runs]' "$STDOUT")" '["broken","90","89",11]'
    assert_equal "$(jq -c '.flaky[] | [.test, .flakes, .machine]' "$STDOUT")" '["flaky",3,"m"]'
    assert_equal "$(jq -r '[.mean_changes[] | select(.metric == "run_ms")][0].revision' "$STDOUT")" 96

    run 0 tcrun trend --filter grows
    assert_matches 'grows .* code size 100000 bytes -> 100001 bytes .* at 70 '
    assert_lacks broken
    run 0 tcrun trend --filter '^flat1$'
    assert_contains 'No failures, flakes or changes'
    run 2 tcrun trend --filter nothing
    run 2 tcrun trend --machine n
}
