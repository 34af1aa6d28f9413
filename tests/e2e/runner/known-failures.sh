# shellcheck shell=bash
# Known-failures lists, from the file to the exit status.
# shellcheck source=tests/e2e/runner/common.bash
source "$HERE/common.bash"

test_a_listed_failure_is_green_and_a_listed_pass_is_red_with_check() {
    program deep/bad.c 'abort();'
    program fixed.c ''
    printf '\xef\xbb\xbf# saved on Windows\r\n\r\n bad.c\tx86-64, gcc-12,phase=run  # aborts \r\nfix* O0\r\n' >known
    run 0 quick -x known --annotate
    assert_equal "$(outcomes 'test, verdict, phase')" $'deep/bad.c|XFAIL|run\nfixed.c|XPASS|'
    assert_contains 'XPASS: fixed.c [x86-64 O0] passes, but is listed at known:4'
    assert_equal "$(step_statuses)" 'programs x86-64 O0 gcc-12: WARNINGS'
    run 1 quick -x known -c --annotate
    assert_equal "$(step_statuses)" 'programs x86-64 O0 gcc-12: FAILURE'
}

test_lines_that_do_not_fit_excuse_nothing_and_are_reported() {
    local name
    for name in old.c other-arch.c other-phase.c one/twin.c two/twin.c; do program "$name" 'return 1;'; done
    write known 'old.c expires=2001-02-03' 'other-arch.c arm' 'other-phase.c phase=translate' 'twin.c' 'absent.c'
    run 1 quick -x known
    assert_equal "$(query 'SELECT verdict, count(*) FROM outcomes GROUP BY 1')" 'FAIL|5'
    assert_contains "known:1: 'old.c' expired on 2001-02-03"
    assert_contains "known:4: 'twin.c' matches several tests (one/twin.c, two/twin.c)"
    assert_contains "known:5: 'absent.c' matches no test"
}

test_a_filter_does_not_make_lines_stale_or_names_unique() {
    program one/twin.c 'return 1;'
    program two/twin.c ''
    program elsewhere.c 'return 1;'
    write known twin.c elsewhere.c
    run 1 quick -x known --filter one/
    assert_contains 'matches several tests'
    assert_lacks 'matches no test'
}

test_a_bad_list_stops_the_run_before_it_starts() {
    program good.c ''
    write known '# fine' 'good.c x86_64'
    run 2 quick -x known
    assert_contains "known:2: unknown attribute 'x86_64'; did you mean 'x86-64'?"
    run 2 quick -x missing
    assert_contains 'cannot read missing'
    [[ ! -e .tcrun/results.db ]] || fail 'a run was recorded'
}

test_lines_for_other_directories_are_not_stale() {
    write gcc/testsuite/gcc.c-torture/execute/a.c 'int main(void) { return 0; }'
    write gcc/testsuite/gcc.dg/b.c 'int x;'
    write known a.c 'gcc.c-torture/execute/a*' gcc.dg/b.c '"b.c scan-assembler x"' gone.c gcc.dg/gone.c
    local directory
    for directory in '' gcc.dg; do
        run 0 tcrun run torture=gcc/testsuite --cc gcc --list -x known ${directory:+--dir "$directory"}
        assert_equal "$(grep -o 'known:.' "$STDERR" | paste -sd ' ')" 'known:5 known:6'
    done
    write known SingleSource/UnitTests/gone 'MultiSource/*' heapsort
    run 0 tcrun run llvm-testsuite=builtin --cc gcc --list -x known --dir SingleSource/UnitTests --cache-dir "$SHARED/cache"
    assert_equal "$(grep -o 'known:.' "$STDERR")" known:1
}
