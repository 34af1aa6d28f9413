# shellcheck shell=bash
# Databases of other releases.
source "$ROOT/tests/e2e/runner/common.bash"

test_a_format_1_database_is_upgraded_and_keeps_everything() {
    mkdir .tcrun
    sqlite3 .tcrun/results.db <"$HERE/sample/format-1.sql"
    local columns='run_id, revision, test, verdict, phase, reason, reused, compile_ms, run_ms, text_bytes' before
    before=$(query "SELECT $columns FROM outcomes ORDER BY test")
    run 0 tcrun show 1 bad.c
    assert_contains 'wrong answer'
    assert_equal "$(query 'PRAGMA user_version')" 2
    assert_equal "$(query "SELECT $columns FROM outcomes ORDER BY test")" "$before"
    program good.c ''
    run 0 quick --machine old
    assert_equal "$(query 'SELECT run_id, status, recorded, pinned FROM run_summaries')" $'1|complete|2|0\n2|complete|1|0'
}
