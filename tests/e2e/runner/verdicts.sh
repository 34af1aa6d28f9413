# shellcheck shell=bash
# Verdicts, and that the exit status, the database, the annotations and JSON agree on them.
# shellcheck source=tests/e2e/runner/common.bash
source "$HERE/common.bash"

test_each_kind_of_failure_has_its_phase_and_cause() {
    program aborts.c 'abort();'
    program exits.c 'return 3;'
    program good.c 'puts("right");'
    write p/good.c.expected right
    program prints.c 'puts("wrong");'
    write p/prints.c.expected right
    program syntax.c 'undeclared++;'
    program unlinked.c 'extern void absent(void); absent();'
    run 1 tcrun run programs=p --revision r7 --machine bench
    assert_equal "$(outcomes 'test, verdict, phase')" "aborts.c|FAIL|run
exits.c|FAIL|run
good.c|PASS|
prints.c|FAIL|verify
syntax.c|FAIL|compile
unlinked.c|FAIL|link"
    assert_contains 'FAIL: aborts.c [x86-64 O3f,O2b] run: killed by SIGABRT'
    assert_contains 'run: exited with status 3'
    assert_matches 'verify: .*right.*wrong'
    assert_matches "compile: syntax.c:6:[0-9]+: error: use of undeclared identifier"
    assert_contains 'undefined symbol: absent'
    assert_matches '^programs +x86-64 +O3f,O2b +clang-14 +1 +5 +FAILED$'
    assert_equal "$(query 'SELECT run_id, revision, machine, status, planned, recorded FROM run_summaries')" \
        '1|r7|bench|complete|6|6'
    assert_equal "$(query "SELECT suite, toolchain, arch, optset, filetype, sandbox, mattr, reused,
        compile_ms > 0, translate_ms > 0, link_ms > 0, run_ms >= 0, text_bytes > 0
        FROM outcomes WHERE test = 'good.c'")" 'programs|clang-14|x86-64|O3f,O2b|obj|0|base|0|1|1|1|1|1'
    scratch_is_empty
}

test_one_bad_result_is_bad_everywhere() {
    program good.c ''
    program bad.c 'return 1;'
    run 1 quick --annotate
    assert_equal "$(step_statuses)" 'programs x86-64 O0 gcc-12: FAILURE'
    assert_contains '@@@STEP_TEXT@1 passed, 1 failed@@@'
    assert_contains '@@@STEP_LOG_END@bad.c@@@'
    run 1 quick --json
    assert_equal "$(jq -c '[.run.exit_status, .steps[0].counts.FAIL, [.results[] | .test, .verdict]]' "$STDOUT")" \
        '[1,1,["bad.c","FAIL","good.c","PASS"]]'
}

test_a_pass_on_retry_is_flaky_with_both_logs() {
    program once.c "if (access(\"$PWD/tried\", F_OK)) { $(note_pid tried) puts(\"first try\"); return 1; }
        puts(\"second try\");"
    program always.c 'return 1;'
    run 0 quick --retries 2 --annotate --filter once
    assert_equal "$(outcomes 'verdict, reason')" 'FLAKY|exited with status 1; passed on attempt 2'
    assert_equal "$(step_statuses)" 'programs x86-64 O0 gcc-12: WARNINGS'
    run 0 tcrun show last once.c
    assert_contains 'first try'
    assert_contains 'second try'
    run 1 quick --retries 2 --filter always
    run 0 tcrun show last always.c
    assert_contains 'attempt 3: FAIL'
    assert_lacks 'attempt 4'
}

test_a_test_that_cannot_be_judged_is_an_error_that_no_list_excuses() {
    program good.c ''
    program lost.c ''
    ln -s nowhere p/lost.c.expected
    write known lost.c
    run 2 quick -x known --annotate
    assert_equal "$(outcomes 'test, verdict')" $'good.c|PASS\nlost.c|ERROR'
    assert_equal "$(step_statuses)" 'programs x86-64 O0 gcc-12: FAILURE'
}

test_nothing_to_run_is_not_green() {
    mkdir p
    run 2 quick
    assert_contains 'nothing to run: programs has no tests'
    program good.c ''
    run 2 quick --filter absent
    assert_contains 'nothing to run: --filter absent selects none of the tests of programs (1)'
    run 2 tcrun run programs=p --arch riscv64 --opt O2b_sz
    assert_contains 'the translator does not support riscv64'
    [[ ! -e .tcrun/results.db ]] || fail 'a run was recorded'

    write q/only.cpp 'int main() {}'
    tool c-only 'exec gcc "$@"'
    run 2 tcrun run programs=q --cc ./c-only --annotate
    assert_contains 'every selected test is unsupported'
    assert_equal "$(outcomes 'verdict, reason IS NOT NULL')" 'UNSUPPORTED|1'
    assert_equal "$(step_statuses)" 'programs x86-64 O2 gcc-12: FAILURE'
}

# shellcheck disable=SC2016 # for the scripts
test_canaries_expose_a_wrapper_that_hides_failures() {
    program bad.c 'return 1;'
    tool swallows '"$@"; exit 0'
    tool hides-signals '"$@"; [ $? != 1 ]'
    tool silences 'exec "$@" >/dev/null'
    run 2 quick --run-under ./swallows
    assert_contains 'canary that returns 1: exited with status 0'
    run 2 quick --run-under ./hides-signals
    assert_contains 'canary that aborts: exited with status 0'
    run 2 quick --run-under ./silences
    assert_contains 'canary that prints a line'
    assert_equal "$(query 'SELECT count(*) FROM outcomes')" 0
    assert_equal "$(query 'SELECT DISTINCT status FROM run_summaries')" incomplete
}

test_a_broken_configuration_is_one_error_and_the_others_run() {
    program a.c ''
    program b.c ''
    write tcrun.ini '[target arm]' "emulator = qemu-arm -L $PWD/no-sysroot"
    run 2 tcrun run programs=p --arch arm,x86-64 --annotate
    assert_equal "$(grep -c 'error: arm O3f,O2b: cannot trust how programs run' "$STDERR")" 1
    assert_equal "$(step_statuses)" 'programs arm O3f O2b: FAILURE'
    assert_equal "$(outcomes 'test, arch, verdict')" $'a.c|x86-64|PASS\nb.c|x86-64|PASS'
}

test_a_compiler_for_another_machine_is_caught() {
    program good.c ''
    run 2 tcrun run programs=p --cc "$(command -v gcc)" --arch arm
    assert_contains 'cannot build a trivial C program'
    tool native 'case "$*" in *--version*) exit 1;; esac' 'exec gcc "$@"'
    run 2 tcrun run programs=p --cc ./native --arch x86-32
    assert_contains 'inspect: the executable is for the wrong machine'
}

test_a_tool_that_crashes_or_writes_nothing_fails() {
    program crash.c ''
    program silent.c ''
    tool faulty 'case "$*" in *crash.c*) kill -SEGV $$;; *silent.c*) exit 0;; esac' 'exec gcc "$@"'
    run 1 tcrun run programs=p --cc ./faulty
    assert_equal "$(outcomes 'phase, reason')" 'compile|faulty killed by SIGSEGV
compile|faulty reported success but wrote no output'
}

test_a_changed_header_compiler_or_emulator_changes_the_verdict() {
    write p/code.h '#define CODE 0'
    write p/a.c '#include "code.h"' 'int main(void) { return CODE + EXTRA; }'
    tool compiler 'exec gcc -DEXTRA=0 "$@"'
    tool emulator 'exec "$@"'
    local command=(tcrun run programs=p --cc ./compiler --run-under ./emulator)
    run 0 "${command[@]}"
    write p/code.h '#define CODE 3'
    run 1 "${command[@]}"
    tool compiler 'exec gcc -DEXTRA=-3 "$@"'
    run 0 "${command[@]}"
    tool emulator 'exit 0'
    run 2 "${command[@]}"
}

test_paths_and_locales_do_not_change_a_verdict() {
    program 'dé jà/a b.c' 'puts("\303\251");'
    write 'p/dé jà/a b.c.expected' é
    mkdir 'tëmp dir'
    mv p 'sö urce'
    local locale
    for locale in C C.UTF-8 tr_TR.ISO-8859-9; do
        run 0 env LC_ALL="$locale" TMPDIR="$PWD/tëmp dir" tcrun run programs='sö urce' --db 'rés ults.db' --json
        assert_equal "$(jq -r '.results[] | .test + "|" + .verdict' "$STDOUT")" 'dé jà/a b.c|PASS'
    done
}
