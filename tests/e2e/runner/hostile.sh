# shellcheck shell=bash
# Tests and tools that hang, flood or lie, and runs that are cut short.
# shellcheck source=tests/e2e/runner/common.bash
source "$HERE/common.bash"

test_children_that_outlive_a_test_do_not_hold_up_or_survive_the_run() {
    local wait_for_child='while (access("ready", F_OK)) usleep(1000);' linger='fopen("ready", "w"); pause();'
    program child.c "if (!fork()) { $(note_pid child) $linger } $wait_for_child"
    program daemon.c "if (!fork()) { setsid(); $(note_pid daemon) $linger } $wait_for_child"
    run 0 quick
    gone child
    gone daemon
    run 0 tcrun show last child.c
    assert_contains 'left processes running'
}

test_a_test_that_ignores_sigterm_times_out_with_its_output() {
    program stuck.c "signal(SIGTERM, SIG_IGN); $(note_pid stuck) puts(\"so far\"); fflush(stdout); for (;;) pause();"
    run 1 quick --timeout 1 --heartbeat 0.2
    assert_equal "$(outcomes 'verdict, phase, reason')" 'TIMEOUT|run|timed out after 1 s'
    assert_matches '^\[0/1\] running for .*: stuck\.c \(x86-64 O0, run\)$'
    gone stuck
    run 0 tcrun show last stuck.c
    assert_contains 'so far'
}

test_a_compiler_that_hangs_times_out_and_the_rest_go_on() {
    program good.c ''
    program slow.c ''
    tool hanging 'case "$*" in *slow.c*) echo thinking; exec sleep 1000;; esac' 'exec gcc "$@"'
    run 1 tcrun run programs=p --cc ./hanging --compile-timeout 4
    assert_equal "$(outcomes 'test, verdict, phase')" $'good.c|PASS|\nslow.c|TIMEOUT|compile'
}

test_a_compiler_that_always_hangs_is_one_set_up_error() {
    program good.c ''
    tool hanging 'exec sleep 1000'
    run 2 tcrun run programs=p --cc ./hanging --compile-timeout 0.2
    assert_contains 'cannot build a trivial C program: compile: hanging timed out after 0.2 s'
}

test_a_reader_of_the_output_is_not_taken_for_a_stray() {
    program good.c ''
    tool reader 'cat >log' 'touch finished'
    bash -c 'exec "$@" > >(./reader)' - "${QUICK[@]}"
    eventually test -e finished
    assert_contains 'Run 1 ok: 1 passed' log
}

test_runaways_fail_alone_and_name_the_limit() {
    program good.c ''
    program prints.c 'puts("the head"); for (int i = 0; i < 200000; i++) puts("middle"); puts("the tail");'
    program prints-forever.c 'signal(SIGXFSZ, SIG_IGN); for (;;) puts("more");'
    program writes.c 'FILE *f = fopen("big", "w"); for (;;) fputs("more", f);'
    program eats.c 'if (!fork()) memset(malloc(300 << 20), 1, 300 << 20); pause();'
    run 1 quick --output-limit 1M --file-limit 8M --memory-limit 200M
    assert_equal "$(outcomes 'test, verdict, reason')" 'eats.c|FAIL|exceeded the memory limit of 200 MiB (--memory-limit)
good.c|PASS|
prints-forever.c|FAIL|exceeded the output limit of 1 MiB (--output-limit)
prints.c|FAIL|exceeded the output limit of 1 MiB (--output-limit)
writes.c|FAIL|exceeded the file limit of 8 MiB (--file-limit)'
}

test_a_long_log_keeps_its_head_and_tail() {
    program long.c 'puts("the head"); for (int i = 0; i < 200000; i++) puts("middle"); puts("the tail"); return 1;'
    run 1 quick
    run 0 tcrun show last long.c --raw
    assert_contains 'the head'
    assert_contains 'bytes left out]'
    assert_contains 'the tail'
    (($(wc -c <"$STDOUT") < 40000)) || fail 'the whole output was kept'
}

test_each_test_has_a_private_directory_and_a_fixed_environment() {
    local body='if (!access("mine", F_OK) || !fopen("mine", "w")) return 1;
        if (getenv("STRAY") || !getenv("WANTED") || strcmp(getenv("LC_ALL"), "C")) return 2;
        if (getchar() != EOF || write(9, "x", 1) != -1) return 3;
        if (signal(SIGPIPE, SIG_DFL) != SIG_DFL) return 4;'
    program a.c "$body"
    program b.c "$body"
    run 0 env --ignore-signal=PIPE,CHLD STRAY=1 WANTED=1 LC_ALL=POSIX "${QUICK[@]}" -j1 --keep-env WANTED 9>inherited <<<typed
    assert_equal "$(ls p)" $'a.c\nb.c'
}

# Starts a run whose first test passes and whose second hangs, and waits for the hang. Sets `runner`.
start_hanging_run() {
    program a-good.c ''
    program b-stuck.c "signal(SIGTERM, SIG_IGN); if (!fork()) { $(note_pid stuck) } pause();"
    program c-later.c ''
    "${QUICK[@]}" -j1 --timeout 500 "$@" >"$STDOUT" 2>"$STDERR" &
    runner=$!
    eventually test -s stuck
}

test_ctrl_c_keeps_finished_results_and_leaves_nothing_behind() {
    local runner status=0
    start_hanging_run --annotate
    kill -INT "$runner"
    wait "$runner" || status=$?
    assert_equal "$status" 130
    assert_equal "$(query 'SELECT status, planned, recorded FROM run_summaries')" 'incomplete|3|1'
    assert_equal "$(step_statuses)" 'programs x86-64 O0 gcc-12: FAILURE'
    assert_contains 'Run 1 INCOMPLETE: 1 passed, 2 not run' "$STDOUT"
    gone stuck
    scratch_is_empty
}

test_after_kill_9_the_run_is_incomplete_and_other_runners_are_unharmed() {
    local runner other
    start_hanging_run
    quick --filter good >other.log &
    other=$!
    run 0 quick --filter later
    wait "$other"
    assert_equal "$(query 'SELECT status FROM run_summaries ORDER BY run_id')" $'running\ncomplete\ncomplete'
    kill -KILL "$runner"
    eventually gone stuck
    eventually scratch_is_empty
    assert_equal "$(query 'SELECT status, recorded FROM run_summaries WHERE run_id = 1')" 'incomplete|1'
    assert_equal "$(query 'PRAGMA integrity_check')" ok
}

test_a_signal_during_set_up_ends_the_tool() {
    local runner status=0
    program good.c ''
    tool hanging "echo \$\$ >'$PWD/stuck'" 'exec sleep 1000'
    tcrun run programs=p --cc ./hanging 2>"$STDERR" &
    runner=$!
    eventually test -s stuck
    kill -TERM "$runner"
    wait "$runner" || status=$?
    assert_equal "$status" 143
    assert_contains 'interrupted by SIGTERM' "$STDERR"
    gone stuck
    scratch_is_empty
}

test_max_failures_stops_with_jobs_in_flight() {
    program a-stuck.c "$(note_pid stuck) pause();"
    program b-bad.c "while (access(\"$PWD/stuck\", F_OK)) usleep(1000); return 1;"
    run 1 quick -j2 --max-failures 1 --timeout 500
    assert_contains 'stopped early by --max-failures 1'
    assert_equal "$(query 'SELECT status, planned, recorded FROM run_summaries')" 'incomplete|2|1'
}

test_a_database_that_cannot_grow_stops_the_run_and_keeps_what_was_reported() {
    local number
    for number in 1 2 3 4 5 6 7 8; do
        program "noise-$number.c" "srand($number); for (int i = 0; i < 30000; i++) putchar(rand());"
    done
    run 2 prlimit --fsize=350000 "${QUICK[@]}" -v
    assert_contains 'error: .tcrun/results.db:'
    run 0 tcrun show
    assert_matches ' incomplete +[1-7] +8 '
    assert_equal "$(query 'PRAGMA integrity_check')" ok
}

test_no_output_or_name_becomes_an_annotation() {
    local forged='@@@STEP_WARNINGS@@@' name=$'x\n@@@BUILD_STEP forged@@@\n\xff \'é.c'
    program "$name" "printf(\"$forged\\n\\r$forged\\b$forged\\033[2J$forged%4096s$forged\", \"\");
        putchar(0); fprintf(stderr, \"\\377]]><script>$forged\"); return 1;"
    run 1 quick --annotate -v --revision "'; DROP TABLE runs; --"
    assert_equal "$(steps)" 'programs x86-64 O0 gcc-12'
    assert_lacks "$forged"
    assert_equal "$(grep -a '@@@' "$OUTPUT" | grep -acvE '^@@@[A-Z_]+( [^@]+|(@[^@]+){0,2})@@@$')" 0
    assert_equal "$(LC_ALL=C grep -acP '[\x00-\x08\x0b-\x1f\xff]|.{2000}' "$OUTPUT")" 0
    run 0 tcrun show last "$name" --json
    assert_equal "$(jq -r '.run.revision, .results[0].verdict' "$STDOUT")" $'\'; DROP TABLE runs; --\nFAIL'
    run 0 tcrun show last "$name" --raw
    LC_ALL=C grep -aqP '@@@\x00$' "$STDOUT"
    LC_ALL=C grep -aqP '^\xff]]><script>' "$STDOUT"
}

# shellcheck disable=SC2016 # for the scripts
test_a_linker_or_an_emulator_that_ignores_sigterm_times_out() {
    program good.c ''
    program links.c ''
    program runs.c 'puts("hang here");'
    local hang='trap "" TERM; echo so far; while :; do sleep 1; done'
    tool linker "case \"\$*\" in *-c\\ *) ;; *links.o*) $hang;; esac" 'exec gcc "$@"'
    tool emulator "if grep -q 'hang here' \"\$1\"; then $hang; fi" 'exec "$@"'
    run 1 tcrun run programs=p --cc ./linker --run-under ./emulator --compile-timeout 5 --timeout 5 -j3
    assert_equal "$(outcomes 'test, verdict, phase')" $'good.c|PASS|\nlinks.c|TIMEOUT|link\nruns.c|TIMEOUT|run'
    run 0 tcrun show last links.c
    assert_contains 'so far'
}

test_after_kill_9_no_daemon_lives_on() {
    local runner
    program daemon.c "if (!fork()) { setsid(); if (!fork()) { $(note_pid daemon)
        execle(\"/bin/sleep\", \"sleep\", \"600\", NULL, (char *[]){NULL}); } return 0; } pause();"
    "${QUICK[@]}" --timeout 500 >"$STDOUT" &
    runner=$!
    eventually test -s daemon
    kill -KILL "$runner"
    eventually gone daemon
    eventually scratch_is_empty
}

reported_at_least() {
    (($(grep -c '^PASS: ' "$STDOUT") >= $1))
}

test_whatever_was_reported_before_kill_9_is_stored() {
    local number count runner
    for number in {10..29}; do program "$number.c" ''; done
    program last.c 'pause();'
    for count in 1 6 14; do
        : >"$STDOUT"
        "${QUICK[@]}" -v --timeout 500 >"$STDOUT" &
        runner=$!
        eventually reported_at_least "$count"
        kill -KILL "$runner"
        wait "$runner" || true
        eventually scratch_is_empty
        assert_equal "$(sed -n 's/^PASS: \([^ ]*\) .*/\1/p' "$STDOUT" | sort | comm -23 - <(outcomes test))" ''
    done
    assert_equal "$(query 'SELECT DISTINCT status, recorded = (SELECT count(*) FROM outcomes o WHERE o.run_id = r.run_id)
        FROM run_summaries r')" 'incomplete|1'
    assert_equal "$(query 'PRAGMA integrity_check')" ok
}

test_many_small_files_count_against_the_file_limit() {
    program good.c 'return !tmpfile();'
    program litters.c 'for (int i = 0;; i++) { char name[20]; sprintf(name, "%d", i); fclose(fopen(name, "w")); }'
    run 1 quick --file-limit 2M
    assert_equal "$(outcomes 'verdict, reason')" $'PASS|\nFAIL|exceeded the file limit of 2 MiB (--file-limit)'
    scratch_is_empty
}

# on_small_disk SIZE SCRIPT: runs it while the directory `disk` is a file system of that size.
on_small_disk() {
    mkdir disk
    unshare --map-root-user --mount mount -t tmpfs none disk || skip "a small disk needs user namespaces"
    unshare --map-root-user --mount sh -c "mount -t tmpfs -o size=$1 none disk && $2" ||
        fail "failed on a small disk: $2"
}

test_a_full_scratch_disk_is_an_error_for_that_test_alone() {
    program a-fills.c 'FILE *f = fopen("big", "w"); while (fputs("more", f) >= 0) continue; puts("lost");'
    write p/a-fills.c.expected lost
    write p/b-huge.c 'char data[9 << 20] = {1};' 'int main(void) { return 0; }'
    program c-good.c ''
    write known '*'
    on_small_disk 8M "{ TMPDIR=\$PWD/disk ${QUICK[*]} -j1 -x known >log 2>&1; echo \$? >status; ls -A disk >left; }"
    assert_equal "$(cat status left)" 2
    assert_equal "$(outcomes 'verdict, substr(reason, 1, 41)')" 'ERROR|the disk of the scratch directory is full
ERROR|the disk of the scratch directory is full
XPASS|passes, but is listed at known:1'
}

test_after_a_full_database_disk_every_reported_result_is_there() {
    local number
    for number in 1 2 3 4 5 6 7 8; do
        program "noise-$number.c" "srand($number); for (int i = 0; i < 30000; i++) putchar(rand());"
    done
    on_small_disk 400K "{ ${QUICK[*]} -v --db disk/results.db >log 2>&1; echo \$? >status;
        tcrun show --db disk/results.db >shown; cp -r disk .tcrun; }"
    assert_equal "$(<status)" 2
    assert_contains 'database or disk is full' log
    assert_matches " incomplete +$(grep -c '^PASS: ' log) +8 " shown
    assert_equal "$(query 'SELECT status FROM run_summaries; PRAGMA integrity_check')" $'incomplete\nok'
}
