# shellcheck shell=bash
# Tests that give several results: their own, and one for each check.
# shellcheck source=tests/e2e/runner/common.bash
source "$HERE/common.bash"

CHECKED=(tcrun run torture=suite --dir gcc.dg --cc gcc --opt O0)

# dg NAME LINE...
dg() {
    mkdir -p suite/gcc.c-torture
    write "suite/gcc.dg/$1" "${@:2}"
}

rows() {
    outcomes "substr(test, 8), ${1:-verdict}"
}

assert_rows() {
    assert_equal "$(rows)" "$(printf '%s\n' "$@")"
}

# scanned NAME SCAN...: a test whose assembly has the word `marker` twice.
scanned() {
    local scan lines=()
    for scan in "${@:2}"; do lines+=("/* { dg-final { $scan } } */"); done
    dg "$1" 'void f(void) { __asm__("# marker marker"); }' "${lines[@]}"
}

# printing NAME BODY DIRECTIVE...
printing() {
    dg "$1" '/* { dg-do run } */' "${@:3}" '#include <stdio.h>' "int main(void) { $2 return 0; }"
}

test_assembly_is_scanned_also_when_it_comes_from_the_cache() {
    scanned a.c 'scan-assembler absent' 'scan-assembler absent { xfail *-*-* }' 'scan-assembler marker' \
        'scan-assembler-not absent { xfail *-*-* }' 'scan-assembler-not marker' 'scan-assembler-times marker 1' \
        'scan-assembler-times marker 2' 'scan-tree-dump f optimized'
    local reused
    for reused in 0 1; do
        run 1 "${CHECKED[@]}"
        assert_rows 'a.c|PASS' 'a.c scan-assembler absent|FAIL' 'a.c scan-assembler absent #2|XFAIL' \
            'a.c scan-assembler marker|PASS' 'a.c scan-assembler-not absent|XPASS' 'a.c scan-assembler-not marker|FAIL' \
            'a.c scan-assembler-times marker 1|FAIL' 'a.c scan-assembler-times marker 2|PASS' \
            'a.c scan-tree-dump optimized "f"|UNSUPPORTED'
        assert_equal "$(outcomes reused | head -n 1)" $reused
    done
    assert_equal "$(query 'SELECT DISTINCT status, planned, recorded FROM run_summaries')" 'complete|9|9'
}

test_diagnostics_are_checked_and_expected_errors_fail_nothing() {
    dg a.c '#pragma GCC warning "early" /* { dg-warning "early" } */' 'int b; /* { dg-warning "late" } */'
    dg b.c 'int f(void) { return x; } /* { dg-error "undeclared" } */'
    dg c.c 'int f(void) { return x; } /* { dg-error "undeclared" } */' 'int g(void) { return y; }'
    dg d.c 'int a; /* { dg-error "never" } */'
    for _ in fresh cached; do
        run 1 "${CHECKED[@]}"
        assert_rows 'a.c|PASS' 'a.c  (test for warnings, line 1)|PASS' 'a.c  (test for warnings, line 2)|FAIL' \
            'b.c|PASS' 'b.c  (test for errors, line 1)|PASS' 'c.c|FAIL' 'c.c  (test for errors, line 1)|PASS' \
            'd.c|PASS' 'd.c  (test for errors, line 1)|FAIL'
        assert_matches "^c.c\|c.c:2:.*'y' undeclared" <(rows reason)
    done
}

test_what_cannot_be_checked_is_unsupported_with_the_reason() {
    scanned a.c 'scan-assembler marker'
    dg b.c 'int f(void) { return x; } /* { dg-error "undeclared" } */'
    run 0 tcrun run torture=suite --dir gcc.dg --opt O0f,O0b
    assert_rows 'a.c|PASS' 'a.c scan-assembler marker|UNSUPPORTED' 'b.c|UNSUPPORTED' \
        'b.c  (test for errors, line 1)|UNSUPPORTED'
    assert_equal "$(rows reason | grep -c 'only with GCC')" 3
    run 1 "${CHECKED[@]}" --filter a.c --cflags=-Df=
    assert_matches '^a.c scan-assembler marker\|its test did not build' <(rows reason)
}

test_an_expected_failure_of_the_run_excuses_no_wrong_output() {
    local excuse='/* { dg-xfail-run-if "" { *-*-* } } */' wanted='/* { dg-output "hello" } */'
    printing crash.c 'return 1;' "$excuse" "$wanted"
    printing differs.c 'puts("other");' '/* { dg-output "hello" { xfail *-*-* } } */'
    printing right.c 'puts("hello");' "$wanted"
    printing wrong.c 'puts("other");' "$excuse" "$wanted"
    for _ in fresh cached; do
        run 1 "${CHECKED[@]}"
        assert_rows 'crash.c|XFAIL' 'crash.c output pattern test|UNSUPPORTED' 'differs.c|PASS' \
            'differs.c output pattern test|XFAIL' 'right.c|PASS' 'right.c output pattern test|PASS' 'wrong.c|FAIL' \
            'wrong.c output pattern test|FAIL'
    done
}

test_a_retry_makes_the_checks_again() {
    local once='if (remove("'$PWD'/NAME") == 0)' wanted='/* { dg-output "hello" } */'
    printing crash.c "${once/NAME/crash} return 1; puts(\"hello\");" "$wanted"
    printing silent.c "${once/NAME/silent} return 0; puts(\"hello\");" "$wanted"
    touch crash silent
    run 0 "${CHECKED[@]}" --retries 1
    assert_rows 'crash.c|FLAKY' 'crash.c output pattern test|PASS' 'silent.c|FLAKY' 'silent.c output pattern test|FLAKY'
}

test_checks_are_selected_with_their_tests() {
    scanned a.c 'scan-assembler absent' 'scan-assembler marker'
    scanned b.c 'scan-assembler marker'
    run 0 "${CHECKED[@]}" --list --shard 2/2
    assert_equal "$(<"$STDOUT")" $'gcc.dg/b.c\ngcc.dg/b.c scan-assembler marker'
    run 1 "${CHECKED[@]}" --filter 'a\.c$' --annotate
    assert_equal "$(step_statuses)" 'torture_tests x86-64 O0 gcc-12: FAILURE'
    assert_rows 'a.c|PASS' 'a.c scan-assembler absent|FAIL' 'a.c scan-assembler marker|PASS'
    run 0 "${CHECKED[@]}" --failed --filter-out absent
    assert_rows 'a.c|PASS' 'a.c scan-assembler marker|PASS'
    run 1 "${CHECKED[@]}" --filter 'scan-assembler absent'
    assert_rows 'a.c|PASS' 'a.c scan-assembler absent|FAIL'
    assert_equal "$(query 'SELECT DISTINCT status FROM run_summaries')" complete
}

test_accept_takes_filters_that_name_checks() {
    scanned a.c 'scan-assembler absent' 'scan-assembler missing'
    run 1 "${CHECKED[@]}"
    run 0 tcrun accept -x picked.txt --filter 'scan-assembler absent'
    assert_equal "$(grep -v '^#' picked.txt | cut -d '"' -f 2)" 'gcc.dg/a.c scan-assembler absent'
    run 0 tcrun accept -x rest.txt --filter-out absent
    assert_equal "$(grep -v '^#' rest.txt | cut -d '"' -f 2)" 'gcc.dg/a.c scan-assembler missing'
    write whole.txt a.c
    run 0 tcrun accept -x whole.txt --filter-out absent
    run 0 "${CHECKED[@]}" -x whole.txt
}

test_a_list_excuses_one_check_or_all() {
    scanned a.c 'scan-assembler absent' 'scan-assembler marker' 'scan-assembler-not marker'
    write one.txt '"a.c scan-assembler absent"'
    run 1 "${CHECKED[@]}" -x one.txt
    assert_equal "$(outcomes verdict | xargs)" 'PASS XFAIL PASS FAIL'
    write all.txt 'a.c'
    run 0 "${CHECKED[@]}" -x all.txt -c
    assert_equal "$(outcomes verdict | xargs)" 'PASS XFAIL PASS XFAIL'
}
