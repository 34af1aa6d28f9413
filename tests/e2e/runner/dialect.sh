# shellcheck shell=bash
# Tests that were written for another compiler, or say nothing of how to run them.
# shellcheck source=tests/e2e/runner/common.bash
source "$HERE/common.bash"

EXECUTE=suite/gcc.c-torture/execute

test_without_dg_do_a_test_takes_the_default_of_its_directory() {
    write $EXECUTE/a.c 'int main(void) { return 1; }'
    write suite/gcc.c-torture/compile/a.c 'int main(void) { return 1; }'
    run 1 tcrun run torture=suite --cc gcc --dir gcc.c-torture/execute --dir gcc.c-torture/compile
    assert_equal "$(outcomes 'verdict, phase')" $'PASS|\nFAIL|run'
}

test_a_rejected_flag_is_dropped_and_its_neighbour_is_kept() {
    write $EXECUTE/a.c '/* { dg-options "-fno-such-option -DSTATUS=0" } */' 'int main(void) { return STATUS; }'
    run 0 tcrun run torture=suite --cc gcc
    run 0 tcrun show last a.c
    assert_contains 'dropped -fno-such-option'
}

# Like newer compilers, this one refuses implicit int even under -w.
# shellcheck disable=SC2016 # for the script
test_old_code_gets_its_dialect_and_a_tests_own_standard_wins() {
    tool strict 'for word; do shift; [ "$word" = -w ] || set -- "$@" "$word"; done' \
        'exec clang-14 -Werror=implicit-int "$@"'
    write $EXECUTE/old.c 'main() { return 0; }'
    write $EXECUTE/own.c '/* { dg-options "-std=c11" } */' 'int main(void) { return __STDC_VERSION__ != 201112; }'
    run 1 tcrun build $EXECUTE/old.c -o old --cc ./strict
    run 0 tcrun run torture=suite --cc ./strict
    assert_equal "$(outcomes verdict)" $'PASS\nPASS'
    assert_matches 'implicit-int|gnu89' <(tcrun show last old.c --json | jq -r '.results[0].notes')
}
