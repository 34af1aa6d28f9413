# shellcheck shell=bash
# tcrun merge and tcrun prune.
source "$ROOT/tests/e2e/runner/common.bash"

programs() {
    for name in a b c d e; do program "$name.c" ''; done
    program f.c 'puts("the log of f"); return 1;'
}

# shard K/N FILE [OPTION...]
shard() {
    quick --revision r1 --machine "worker${1%/*}" --shard "$1" --db "${@:2}" >/dev/null || (($? == 1))
}

summaries() {
    query 'SELECT status, planned, recorded FROM run_summaries ORDER BY run_id' | paste -sd ' '
}

test_shards_become_one_run_and_a_missing_one_is_named() {
    programs
    for k in 1 2 3; do shard "$k/3" "$k.db"; done
    run 2 tcrun merge 3.db 1.db lost.db
    assert_contains 'shard 2/3 is missing'
    assert_contains 'lost.db: there is no such file'
    assert_equal "$(summaries)" 'incomplete|4|4'
    run 0 tcrun show last
    assert_contains 'shard 2/3 is missing'
    run 2 tcrun merge 1.db 3.db
    run 0 tcrun merge 2.db
    assert_equal "$(summaries)" 'complete|6|6'
    assert_equal "$(query 'SELECT machine FROM run_summaries')" worker1+worker2+worker3
    local before
    before=$(query .dump)
    run 0 tcrun merge 1.db 2.db 3.db 1.db
    assert_equal "$(query .dump)" "$before"
    run 0 tcrun show last f.c
    assert_contains 'the log of f'
    run 0 tcrun show last --json
    assert_equal "$(jq -c '[.run.exit_status, .steps[0].error, .steps[0].tools[0].role]' "$STDOUT")" '[1,null,"compiler"]'
    run 0 tcrun merge .tcrun/results.db --db other.db
    run 0 tcrun merge 1.db 2.db 3.db .tcrun/results.db --db other.db
    assert_equal "$(sqlite3 other.db 'SELECT * FROM outcomes ORDER BY test')" "$(query 'SELECT * FROM outcomes ORDER BY test')"
}

test_shards_of_another_revision_matrix_or_selection_do_not_join() {
    programs
    shard 1/2 1.db
    shard 2/2 revision.db --revision r2
    shard 2/2 matrix.db --opt O1
    shard 2/2 selection.db --filter '\.c'
    for other in revision matrix selection; do
        run 2 tcrun merge 1.db "$other.db" --db "with-$other.db"
        assert_contains 'shard 2/2 is missing'
        assert_contains 'shard 1/2 is missing'
    done
}

test_another_night_does_not_fill_the_gap_in_an_earlier_one() {
    programs
    shard 1/2 old.db
    run 2 tcrun merge old.db
    shard 2/2 2.db
    shard 1/2 1.db
    run 0 tcrun merge 2.db 1.db --machine farm
    assert_equal "$(summaries)" 'incomplete|3|3 complete|6|6'
    assert_equal "$(query 'SELECT machine FROM run_summaries WHERE run_id = 2')" farm
}

test_a_shard_that_was_cut_short_gives_way_to_its_second_attempt() {
    for name in {a..p}; do program "$name.c" 'return 1;'; done
    shard 1/2 1.db
    shard 2/2 2.db --max-failures 1 -j 1
    run 2 tcrun merge 1.db 2.db
    assert_contains 'a shard was cut short'
    shard 2/2 2.db
    run 0 tcrun merge 1.db 2.db
    assert_equal "$(summaries)" 'complete|16|16'
}

test_a_shard_that_could_not_try_a_step_is_a_gap() {
    programs
    tool board 'exec "$@"'
    shard 1/2 1.db --run-under ./board
    tool board 'exit 0'
    run 2 quick --revision r1 --shard 2/2 --db 2.db --run-under ./board
    run 2 tcrun merge 1.db 2.db
    assert_contains 'a shard could not try one of its steps'
    assert_equal "$(summaries)" 'incomplete|3|3'
}

test_shards_that_overlap_are_refused() {
    programs
    shard 1/2 1.db
    program 0.c ''
    shard 2/2 2.db
    run 2 tcrun merge 1.db 2.db
    assert_contains 'the same tests'
    assert_equal "$(summaries)" 'incomplete|3|3'
}

test_shards_in_the_destination_are_joined_too() {
    programs
    shard 1/2 .tcrun/results.db
    shard 2/2 2.db
    run 0 tcrun merge 2.db
    assert_equal "$(summaries)" 'complete|6|6'
    shard 1/2 .tcrun/results.db
    shard 2/2 .tcrun/results.db
    run 0 tcrun merge .tcrun/results.db
    assert_equal "$(summaries)" 'complete|6|6 complete|6|6'
}

test_a_joined_run_that_was_completed_elsewhere_replaces_its_earlier_copy() {
    programs
    shard 1/2 1.db
    shard 2/2 2.db
    run 2 tcrun merge 1.db --db relay.db
    run 2 tcrun merge relay.db
    run 0 tcrun merge 2.db --db relay.db
    run 0 tcrun merge relay.db
    assert_equal "$(summaries)" 'complete|6|6'
}

test_whole_runs_are_copied_once_and_a_bad_file_is_named() {
    program a.c ''
    run 0 quick --machine here
    sqlite3 old.db <"$HERE/sample/format-2.sql"
    write notes.db 'not a database, but long enough to be taken for one'
    run 2 tcrun merge notes.db old.db
    assert_contains 'notes.db'
    run 0 tcrun merge old.db .tcrun/results.db
    assert_equal "$(summaries)" 'complete|1|1 complete|1|1 complete|1|1 complete|1|1 complete|1|1'
}

test_prune_keeps_pinned_runs_has_a_dry_run_and_shrinks_the_file() {
    for night in 1 2 3 4; do
        program a.c "srand($night); for (int i = 0; i < 5000; i++) printf(\"%d\\n\", rand()); puts(\"night $night\"); return 1;"
        run 1 quick
    done
    run 2 tcrun prune
    run 2 tcrun prune --pin 1,9 --keep 1
    run 0 tcrun prune --pin 2
    run 0 tcrun prune --older-than 1
    local size
    size=$(stat -c %s .tcrun/results.db)
    run 0 tcrun prune --keep 1 --dry-run --json
    assert_equal "$(jq -c '[[.deleted[].run_id], [.spared[].run_id]]' "$STDOUT")" '[[1,3],[2]]'
    assert_equal "$(query 'SELECT count(*) FROM run_summaries')" 4
    run 0 tcrun prune --keep 1
    assert_equal "$(query 'SELECT group_concat(run_id) FROM outcomes')" 2,4
    (($(stat -c %s .tcrun/results.db) < size)) || fail 'the file did not shrink'
    run 0 tcrun show 2 a.c
    assert_contains 'night 2'
    query "UPDATE runs SET started = '2001-01-01T00:00:00Z' WHERE id = 2"
    run 0 tcrun prune --unpin 2 --older-than 30
    assert_equal "$(query 'SELECT group_concat(run_id) FROM run_summaries')" 4
}
