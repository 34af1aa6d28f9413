# shellcheck shell=bash
# The spellings of Native Client's two scripts.
# shellcheck source=tests/e2e/runner/common.bash
source "$HERE/common.bash"

test_llvm_test_takes_the_lines_of_the_old_bot() {
    write tcrun.ini '[run]' 'filter-out = SingleSource|tally|sub/' '[suite llvm-testsuite]' 'source = builtin'
    run 0 tcrun llvm-test --testsuite-clean
    run 0 tcrun llvm-test --testsuite-configure --arch x86-32
    assert_contains MultiSource/Benchmarks/heapsort
    [[ ! -e .tcrun/results.db ]] || fail 'a run was recorded'
    PNACL_CONCURRENCY=3 run 0 tcrun llvm-test --testsuite-configure --testsuite-run --testsuite-report \
        --arch x86-32 --opt O3f --opt O0b -v -c
    assert_contains '3 at a time'
    assert_equal "$(outcomes 'DISTINCT suite, arch, optset, verdict')" 'llvm-testsuite|x86-32|O3f,O0b|PASS'
    write known 'heapsort*'
    run 1 tcrun llvm-test --testsuite-report --arch x86-32 -x known -c
    run 0 tcrun llvm-test --libcxx-test --arch x86-64 -c lit=builtin --annotate
    assert_equal "$(steps)" 'libcxx-test x86-64'
}

test_torture_test_names_a_compiler_and_an_architecture() { # heavy
    local only=(torture=builtin --filter /divide)
    PNACL_CONCURRENCY=3 run 0 tcrun torture-test localgcc x86-64 --verbose --concurrency=5 "${only[@]}"
    assert_contains '5 at a time'
    assert_equal "$(outcomes 'toolchain, optset')" $'gcc-12|O0\ngcc-12|O3'
    run 0 tcrun torture-test clang x86-32 --opt O1 "${only[@]}"
    assert_equal "$(outcomes 'toolchain, arch, optset')" 'clang-14|x86-32|O1'
    run 0 tcrun torture-test pnacl x86-32 "${only[@]}"
    assert_equal "$(outcomes optset | xargs)" \
        'O0f,O0b O0f,O0b_sz O0f,O2b O0f,O2b_sz O3f,O0b O3f,O0b_sz O3f,O2b O3f,O2b_sz'
}

test_a_mistake_in_the_old_spellings_is_not_green() {
    run 2 tcrun llvm-test --arch arm
    assert_contains 'say what to do'
    run 2 tcrun llvm-test --testsuite-clean --testsuite-rnu
    assert_contains "did you mean '--testsuite-run'?"
    run 2 tcrun llvm-test --testsuite-all
    assert_contains 'name the source of the suite'
    run 2 tcrun torture-test localgc arm
    assert_contains "did you mean 'localgcc'?"
    run 2 tcrun torture-test pnacl --verbose
    PNACL_CONCURRENCY=many run 2 tcrun torture-test pnacl arm
    assert_contains "PNACL_CONCURRENCY: 'many' is not a whole number"
}
