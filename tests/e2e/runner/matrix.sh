# shellcheck shell=bash
# Architectures, opt sets, shared work, the nightly, and choosing tests.
# shellcheck source=tests/e2e/runner/common.bash
source "$HERE/common.bash"

test_each_architecture_runs_its_own_code() {
    write p/which.c '#include <stdio.h>' 'int main(void) {' '#if defined __arm__ && !defined __thumb__' \
        'puts("is arm");' '#elif defined __i386__ && defined __SSE2__' 'puts("is x86-32");' \
        '#elif defined __x86_64__' 'puts("is x86-64");' '#endif' '}'
    run 0 tcrun run programs=p --arch x86-32,arm --arch x86-64
    run 0 tcrun show last which.c --json
    assert_equal "$(jq -r '.results[] | .arch + " " + (.log | split("\n")[1])' "$STDOUT")" \
        $'x86-32 is x86-32\narm is arm\nx86-64 is x86-64'
    assert_equal "$(jq -r '.steps[1].tools[] | select(.role == "emulator") | .version[:16], (.digest | length)' \
        "$STDOUT")" $'qemu-arm version\n32'
}

test_back_ends_share_the_front_end_and_a_refusal_fails_only_its_step() {
    program plain.c ''
    program odd.c 'if (getenv("COUNT")) __builtin_ia32_rdpmc(1);'
    tool translator "echo \"\$*\" >>'$PWD/translator.calls'" 'exec tcrun-sz "$@"'
    local name
    for name in clang llc llvm-link; do
        tool "llvm/bin/$name" "echo \"$name \$*\" >>'$PWD/calls'" "exec $name-14 \"\$@\""
    done
    run 1 tcrun run programs=p --arch x86-32 --opt O3f,O2b --opt O0b_sz --llvm llvm --translator ./translator --annotate
    assert_equal "$(grep -c '^clang .*plain\.c' calls)" 1
    assert_equal "$(grep -c '^llc .*plain\.bc' calls)" 1
    assert_contains '-target=x8632 -Om1 -filetype=obj -o O0b_sz.o 1-plain.bc' translator.calls
    assert_equal "$(steps)" $'programs x86-32 O3f O2b clang-14\nprograms x86-32 O3f O0b_sz clang-14'
    assert_equal "$(step_statuses)" 'programs x86-32 O3f O0b_sz clang-14: FAILURE'
    assert_equal "$(query "SELECT test, optset, phase FROM outcomes WHERE verdict != 'PASS'")" \
        'odd.c|O3f,O0b_sz|translate'
    assert_matches "translate: .*llvm.x86.rdpmc.*'main'"
}

test_only_sz_programs_link_with_the_runtime_beside_tcrun() {
    program helped.c 'extern int from_runtime; return from_runtime;'
    mkdir -p tree/bin tree/lib/tcrun
    cp "$BUILD"/bin/{tcrun,tcrun-sz} tree/bin
    ln -s "$BUILD/share" tree/share
    local command=(tree/bin/tcrun run programs=p --arch x86-32 --opt 'O2b,O2b_sz')
    run 2 "${command[@]}"
    assert_contains "cannot find the translator's runtime"
    clang-14 --target=i686-linux-gnu -c -x c -o tree/lib/tcrun/szrt_native_x8632.a - <<<'int from_runtime = 0;'
    run 1 "${command[@]}"
    assert_equal "$(outcomes 'optset, verdict, phase')" $'O3f,O2b|FAIL|link\nO3f,O2b_sz|PASS|'
}

test_one_step_sets_are_added_and_sz_sets_are_left_out_with_a_notice() {
    program good.c ''
    run 0 tcrun run programs=p --arch riscv64 --opt O0f,O2b,O2b_sz,Os --cc clang-14 --filetype obj,asm --sandbox off --mattr base
    assert_equal "$(outcomes 'optset, filetype, sandbox, mattr')" $'O0f,O2b|obj|0|base\nOs|obj|0|base'
    assert_contains 'the translator does not support riscv64' "$STDERR"
}

test_the_nightly_goes_on_after_a_failed_step() {
    program wide.c 'return sizeof(void *) == 8;'
    write nightly.ini '[steps all]' 'suite = programs' 'arch = x86-64, x86-32, arm' 'opt = O2b' \
        '[steps more]' 'suite = programs' 'arch = x86-64' 'opt = O3f, O2b, O0b'
    run 1 tcrun bot programs=p --nightly nightly.ini --arch x86-64,x86-32
    assert_equal "$(steps)" $'programs x86-64 O3f O2b\nprograms x86-64 O3f O0b\nprograms x86-32 O3f O2b'
    assert_equal "$(step_statuses)" $'programs x86-64 O3f O2b: FAILURE\nprograms x86-64 O3f O0b: FAILURE'
}

test_a_section_of_the_nightly_can_filter_its_tests() {
    local name section=('suite = programs' 'arch = x86-64')
    for name in a b c; do program "$name.c" ''; done
    write nightly.ini '[steps a]' "${section[@]}" 'opt = O0, O1, O2' 'filter = ^a' \
        '[steps b]' "${section[@]}" 'opt = O1' 'filter = ^b' '[steps all]' "${section[@]}" 'opt = O2'
    run 0 tcrun bot programs=p --nightly nightly.ini
    assert_equal "$(outcomes 'test, optset' | paste -sd ' ')" 'a.c|O0 a.c|O1 a.c|O2 b.c|O1 b.c|O2 c.c|O2'
    sed -i 's/\^a/^z/' nightly.ini
    run 2 tcrun bot programs=p --nightly nightly.ini
    assert_contains "the nightly's filter '^z' selects no test of programs for x86-64 O0"
    sed -i 's/\^z/(/' nightly.ini
    run 2 tcrun bot programs=p --nightly nightly.ini
    assert_contains "nightly.ini:5: '(' is not a POSIX extended regular expression"
}

test_the_shipped_nightly_runs_both_samples() { # heavy
    run 0 tcrun run torture=builtin --list
    local first
    first=$(head -n 1 "$STDOUT")
    run 0 tcrun bot torture=builtin llvm-testsuite=builtin --arch arm --mattr base --filter "^$first\$" \
        --filter '/status$' --filter '^global$' --cache-dir "$SHARED/cache"
    assert_equal "$(steps | sort)" "$(printf '%s\n' {torture_tests,llvm-test-suite}' arm '{O0f,O3f}' '{O0b,O2b}{,_sz} \
        'torture_tests arm O3f O2b_sz '{asm,iasm} 'crosstest arm O3f '{O0b,O2b}_sz{,' asm',' iasm'}{,' sandbox'} \
        'torture_tests arm O0f '{O0b,O2b}'_sz sandbox' \
        {torture_tests,llvm-test-suite}' arm O3f O2b_sz'{,' asm',' iasm'}' sandbox' | sort)"
    assert_equal "$(query 'SELECT DISTINCT verdict FROM outcomes')" PASS
}

test_filters_and_shards_choose_tests() {
    local name
    for name in a b c sub/d sub/e; do program "$name.c" ''; done
    assert_equal "$(quick --list --filter '^sub/' --filter '^a' --filter-out 'e\.c$')" $'a.c\nsub/d.c'
    assert_equal "$(quick --list --dir sub --json | jq -c '[.tests[].test]')" '["sub/d.c","sub/e.c"]'
    assert_equal "$(quick --list --shard 1/2)" $'a.c\nc.c\nsub/e.c'
    [[ ! -e .tcrun/results.db ]] || fail '--list recorded a run'
    run 0 quick --shard 2/2
    assert_equal "$(outcomes test)" $'b.c\nsub/d.c'
}

test_failed_repeats_what_failed_where_it_failed() {
    program good.c ''
    program narrow.c 'return sizeof(void *) == 4;'
    run 1 tcrun run programs=p --arch x86-64,x86-32 --opt O0b --cflags -DSOMETHING
    run 1 tcrun run --failed
    assert_contains cflags=-DSOMETHING
    program narrow.c ''
    run 0 tcrun run --failed --cflags -DSOMETHING
    assert_equal "$(outcomes 'test, arch, optset, verdict')" 'narrow.c|x86-32|O3f,O0b|PASS'
    run 2 tcrun run --failed
    assert_contains 'no failed test in run 3'
}
