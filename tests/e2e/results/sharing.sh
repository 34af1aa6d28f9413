# shellcheck shell=bash
# One database, and other programs or users.
source "$ROOT/tests/e2e/runner/common.bash"

# open_shell SQL: a sqlite3 shell that has done that, and stays until close_shell.
open_shell() {
    mkfifo questions
    sqlite3 .tcrun/results.db <questions >answers &
    shell=$!
    exec 3>questions
    printf '%s\n' '.timeout 60000' "$1" '.shell touch asked' >&3
    eventually test -e asked
}

close_shell() {
    echo .quit >&3
    wait "$shell"
    rm questions asked
}

# Root is bound by the files' modes once it has no capabilities.
unprivileged() {
    if ((EUID)); then "$@"; else setpriv --bounding-set=-all --inh-caps=-all "$@"; fi
}

# All that reads works, on four runs of math.c, and leaves the folder as it was.
assert_readable() {
    local before
    before=$(cksum .tcrun/*)
    run 0 unprivileged tcrun show last math.c
    run 1 unprivileged tcrun compare 1 2
    run 0 unprivileged tcrun export 2 --format csv
    assert_contains ',FAIL,'
    run 0 unprivileged tcrun trend
    assert_contains 'cflags=-ffast-math] FAIL since 2'
    run 0 unprivileged tcrun merge .tcrun/results.db --db mine.db
    assert_equal "$(sqlite3 mine.db 'SELECT count(*) FROM outcomes')" 4
    rm mine.db
    run 2 unprivileged tcrun prune --pin 1
    assert_contains 'you may only read this database'
    assert_equal "$(cksum .tcrun/*)" "$before"
}

old_database() {
    mkdir .tcrun
    sqlite3 .tcrun/results.db <"$HERE/sample/format-2.sql"
}

test_a_copy_of_the_file_has_every_finished_run_despite_an_idle_reader() {
    program a.c ''
    run 0 quick
    open_shell 'SELECT count(*) FROM outcomes;'
    run 0 quick
    cp .tcrun/results.db copy.db
    assert_equal "$(sqlite3 copy.db 'SELECT status FROM run_summaries')" $'complete\ncomplete'
    run 0 tcrun prune --pin 2
    cp .tcrun/results.db copy.db
    assert_equal "$(sqlite3 copy.db 'SELECT sum(pinned) FROM run_summaries')" 1
    close_shell
}

test_a_user_who_may_not_write_reads_old_and_new_files_and_leaves_nothing() {
    local locked
    old_database
    for _ in old new; do
        for locked in .tcrun/results.db .tcrun; do
            chmod a-w "$locked"
            assert_readable
            chmod u+w "$locked"
        done
        run 0 tcrun show
    done
}

test_a_user_who_may_not_write_sees_the_log_and_dead_runs() {
    old_database
    run 0 tcrun show
    open_shell "UPDATE runs SET status = 0, revision = 'logged' WHERE id = 4;"
    chmod a-w .tcrun .tcrun/*
    run 0 unprivileged tcrun show last
    assert_matches '^Run 4, incomplete, .* revision logged$'
    program a.c ''
    run 2 unprivileged "${QUICK[@]}"
    assert_contains 'you may only read this database'
    chmod u+w .tcrun .tcrun/*
    close_shell
}

test_a_user_who_may_not_write_can_triage() {
    program a.c 'int *volatile p = 0; return *p;'
    run 1 quick
    chmod a-w .tcrun .tcrun/*
    run 0 unprivileged tcrun triage a.c
    assert_contains 'this is not stored with the run'
    assert_contains 'there is no folder'
    run 2 unprivileged tcrun triage a.c --reduce
    assert_contains 'name a folder with -o'
    run 0 unprivileged tcrun triage a.c -o bug
    assert_contains 'a.c' bug/summary.txt
    chmod u+w .tcrun .tcrun/*
}

test_an_empty_log_that_another_user_left_does_not_lock_the_owner_out() {
    program a.c ''
    run 0 quick
    touch .tcrun/results.db-{wal,shm}
    chmod a-w .tcrun/results.db-{wal,shm,lock}
    run 0 unprivileged "${QUICK[@]}"
}

test_a_run_waits_for_a_lock_and_can_be_interrupted_meanwhile() {
    local runner status=0
    program waits.c "$(note_pid started) while (access(\"$PWD/go\", F_OK)) usleep(1000);"
    "${QUICK[@]}" --timeout 500 2>"$STDERR" &
    runner=$!
    eventually test -s started
    open_shell 'BEGIN IMMEDIATE;'
    touch go
    eventually grep -q 'waiting for another program to unlock' "$STDERR"
    "${QUICK[@]}" 2>second &
    eventually grep -q 'waiting for another program to unlock' second
    kill -INT $!
    wait $! || status=$?
    assert_equal "$status" 130
    close_shell
    wait "$runner"
    assert_equal "$(query 'SELECT status, recorded FROM run_summaries')" 'complete|1'
}

# A filter makes trend start from the first run.
test_a_reader_gets_the_whole_trend_with_or_without_a_checkpoint() {
    python3 "$HERE/history.py" 1
    run 0 tcrun import [2-9]?.json
    run 0 tcrun import 100.json
    assert_equal "$(query 'SELECT run_count FROM checkpoints')" 80
    local whole state
    for state in '' 'UPDATE runs SET stamp = stamp + 2 WHERE id = 1'; do
        query "$state"
        chmod -R a-w .tcrun
        whole=$(unprivileged tcrun trend --json --filter .)
        run 0 unprivileged tcrun trend --json
        assert_contains '"test": "new-code"'
        assert_equal "$(<"$STDOUT")" "$whole"
        chmod -R u+w .tcrun
    done
    run 0 tcrun import 1.json
    assert_equal "$(query 'SELECT run_count FROM checkpoints')" 82
}
