# shellcheck shell=bash
# Databases of other releases.
source "$ROOT/tests/e2e/runner/common.bash"

test_a_new_database_has_the_schema_of_an_upgraded_one() {
    sqlite3 old.db <"$HERE/sample/format-2.sql"
    run 0 tcrun show --db old.db
    program good.c ''
    run 0 quick
    local schema='SELECT name, sql FROM sqlite_schema ORDER BY name; PRAGMA user_version'
    assert_equal "$(query "$schema")" "$(sqlite3 old.db "$schema")"
}

# Format 4 differs from 3 only by a column that no view has.
test_every_older_format_opens_with_the_same_rows_in_every_view() {
    local format view columns before
    for format in 2 3 5; do sqlite3 $format.db <"$HERE/sample/format-$format.sql"; done
    sqlite3 4.db <"$HERE/sample/format-3.sql"
    sqlite3 4.db 'ALTER TABLE results ADD COLUMN origin_id INTEGER REFERENCES messages; PRAGMA user_version = 4'
    for format in 2 3 4 5; do
        assert_equal "$(sqlite3 $format.db 'PRAGMA user_version')" $format
        local rows=
        for view in outcomes run_summaries; do
            columns=$(sqlite3 $format.db "SELECT group_concat('quote(' || name || ')') FROM pragma_table_info('$view')")
            rows+="SELECT $columns FROM $view ORDER BY $columns;"
        done
        before=$(sqlite3 $format.db "$rows")
        run 0 tcrun show --db $format.db
        assert_equal "$(sqlite3 $format.db 'PRAGMA user_version; SELECT count(*) FROM results')" $'6\n0'
        assert_equal "$(sqlite3 $format.db "$rows")" "$before"
    done
}

test_a_format_2_database_has_its_history_split_by_flags() {
    mkdir .tcrun
    sqlite3 .tcrun/results.db <"$HERE/sample/format-2.sql"
    local columns='run_id, test, toolchain, verdict, phase, reason, reused, run_ms, text_bytes' before
    before=$(query "SELECT $columns FROM outcomes ORDER BY run_id")
    run 0 tcrun trend --json
    assert_equal "$(jq -c '.changes, .flaky, [.failures[].cflags]' "$STDOUT")" $'[]\n[]\n["-ffast-math"]'
    assert_equal "$(query "SELECT $columns FROM outcomes ORDER BY run_id")" "$before"
    assert_equal "$(query 'SELECT cflags, ldflags FROM outcomes ORDER BY run_id')" \
        $'|\n-ffast-math|\n|\n-DTUNED -DA -DB|-Wl,-O1 -lm'
    run 0 tcrun show 4 math.c --json
    assert_equal "$(jq -c '(.results[0].samples.run_ms, .steps[0].tools) | length' "$STDOUT")" $'2\n8'
    assert_equal "$(query 'SELECT count(*) FROM remarks NATURAL JOIN steps; PRAGMA integrity_check')" $'4\nok'

    program math.c ''
    write tcrun.ini '[toolchain tuned]' 'cc = gcc' 'cflags = -DTUNED' 'ldflags = -Wl,-O1'
    run 0 tcrun run programs=p --opt O0 --cc tuned --cflags '-DA -DB' --ldflags=-lm --machine old
    run 0 tcrun trend tuned
    assert_contains '1 configuration, with up to 2 runs'
}
