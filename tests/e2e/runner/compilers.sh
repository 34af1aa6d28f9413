# shellcheck shell=bash
# Several compilers in one run, and the options of the nightly's sections.
# shellcheck source=tests/e2e/runner/common.bash
source "$HERE/common.bash"

# compiler FILE VERSION [FLAGS]: a GCC that calls itself that version.
compiler() {
    tool "$1" "[ \"\$1\" != --version ] || exec echo 'gcc (made up) $2.1.0 Free Software Foundation'" \
        "exec gcc ${3:-} \"\$@\""
}

# The test NAME fails where the macro is defined.
fails_with() {
    write "p/$1" 'int main(void) {' "#ifdef $2" 'return 1;' '#endif' '}'
}

verdicts() {
    query "SELECT test, toolchain, verdict FROM outcomes WHERE run_id = (SELECT max(run_id) FROM run_summaries)
           ORDER BY test, toolchain" | paste -sd ' '
}

test_an_upgrade_takes_one_run_and_one_compare() {
    compiler old/gcc 12 -DOLD
    compiler new/gcc 16 -DNEW
    fails_with breaks.c NEW
    fails_with mends.c OLD
    run 1 tcrun run programs=p --cc old/gcc --cc new/gcc --opt O0
    assert_matches '^FAIL: breaks.c \[[^ ]* O0 gcc-16\]'
    local command
    read -ra command < <(sed -n 's/^To set one compiler against the other: //p' "$STDOUT")
    assert_equal "${command[*]}" 'tcrun compare 1:gcc-12 1:gcc-16'
    run 1 "${command[@]}" --json
    assert_equal "$(jq -c '[.new_failures[].test], [.fixed[].test]' "$STDOUT")" $'["breaks.c"]\n["mends.c"]'
    run 2 tcrun compare
    assert_contains "as in 'tcrun compare last:gcc-12 last:gcc-16'"
    run 2 tcrun run programs=p --cc old/gcc --cc new/gcc --cxx g++
    assert_contains 'give one --cxx for each --cc'
}

test_each_compiler_gets_its_own_cxx() {
    write p/a.cpp 'int main() { return STATUS; }'
    tool zero 'exec g++ -DSTATUS=0 "$@"'
    tool one 'exec g++ -DSTATUS=1 "$@"'
    run 1 tcrun run programs=p --opt O0 --cc a=gcc --cxx ./zero --cc b=gcc --cxx ./one
    assert_equal "$(verdicts | sed 's/gcc-[0-9]*//g')" 'a.cpp|~a|PASS a.cpp|~b|FAIL'
}

test_two_builds_of_one_version_stay_apart_and_keep_their_history() {
    compiler monday/a/gcc 16
    compiler monday/b/gcc 16 -DPATCHED
    fails_with a.c PATCHED
    run 1 tcrun run programs=p --cc monday/a/gcc --cc monday/b/gcc --opt O0 --annotate
    assert_equal "$(steps | cut -d ' ' -f 3-)" $'O0 gcc-16 1\nO0 gcc-16 2'
    assert_equal "$(verdicts)" 'a.c|gcc-16~1|PASS a.c|gcc-16~2|FAIL'
    run 1 tcrun compare last:gcc-16~1 last:gcc-16~2
    run 2 tcrun triage last:gcc-16~1 a.c
    assert_contains 'a.c did not fail'
    run 0 tcrun accept -x known
    assert_matches '^a.c  gcc-16~2,phase=run ' known
    run 0 tcrun run programs=p --cc monday/a/gcc --cc monday/b/gcc --opt O0 -x known -c

    compiler tuesday/a/gcc 17
    compiler tuesday/b/gcc 17 -DPATCHED
    write known 'a.c gcc,phase=link'
    run 1 tcrun run programs=p --cc tuesday/a/gcc --cc tuesday/b/gcc --opt O0 -x known --annotate
    assert_equal "$(grep -o 'since run .*' "$STDOUT" | grep -c 'new failure')" 1
    assert_contains 'known:1 excuses only phase link'
    run 0 tcrun compare 1 3 --json
    assert_equal "$(jq -r '.steps[] | .before.toolchain + " " + .after.toolchain' "$STDOUT")" \
        $'gcc-16~1 gcc-17~1\ngcc-16~2 gcc-17~2'

    compiler tuesday/b/gcc 18 -DPATCHED
    run 1 tcrun run programs=p --cc tuesday/a/gcc --cc tuesday/b/gcc --opt O0 --annotate
    assert_equal "$(grep -c 'since run 3 .*nothing new' "$STDOUT")" 2
    run 0 tcrun compare --json
    assert_equal "$(jq -r '.steps[] | .before.toolchain + " " + .after.toolchain' "$STDOUT")" \
        $'gcc-17~1 gcc-17\ngcc-17~2 gcc-18'
}

test_llvm_repeats_beside_one_cc() {
    program a.c ''
    local name
    for name in clang llc llvm-link; do tool "llvm/bin/$name" "exec $name-14 \"\$@\""; done
    run 0 tcrun run programs=p --llvm 14 --llvm mine=llvm --cc tcc --opt O0b,O0
    assert_equal "$(verdicts)" 'a.c|clang-14|PASS a.c|clang-14~mine|PASS a.c|tcc|PASS'
}

test_sections_of_the_nightly_have_options_of_their_own() {
    local section=('suite = programs' 'arch = x86-64' 'opt = O0')
    fails_with one/flag.c WRONG
    program one/other.c ''
    program two/sleeps.c 'pause();'
    compiler bots/gcc 16
    write bots/known 'flag.c'
    write bots/nightly.ini '[steps plain]' "${section[@]}" 'cc = ./gcc' 'dir = one' \
        '[steps flags]' "${section[@]}" 'cc = ./gcc' 'dir = one' 'cflags = -DWRONG' 'known-failures = known' \
        'filter-out = other' '[steps short]' "${section[@]}" 'cc = tcc' 'dir = two' 'timeout = 0.1' 'name = quick'
    run 1 tcrun bot programs=p --nightly bots/nightly.ini --triage-budget 0
    assert_equal "$(steps)" $'programs x86-64 O0 gcc-16 plain\nprograms x86-64 O0 gcc-16 flags\nquick x86-64 O0 tcc'
    assert_equal "$(verdicts)" \
        'one/flag.c|gcc-16~flags|XFAIL one/flag.c|gcc-16~plain|PASS one/other.c|gcc-16~plain|PASS two/sleeps.c|tcc|TIMEOUT'

    write bots/nightly.ini '[steps a]' "${section[@]}" 'shard = 1/2'
    run 2 tcrun bot programs=p --nightly bots/nightly.ini
    assert_contains 'nightly.ini:5: shard is the same for all the steps of a run'
    write bots/nightly.ini '[steps a]' "${section[@]}" 'llvm = 14'
    run 2 tcrun bot programs=p --nightly bots/nightly.ini
    assert_contains 'nightly.ini:5: llvm would not be used'
}

test_failed_repeats_any_run_with_its_compilers_and_selection() {
    local tree=(torture=gcc/testsuite --opt O0)
    write gcc/testsuite/gcc.c-torture/execute/good.c 'int main(void) { return 0; }'
    write gcc/testsuite/gcc.dg/odd.c '/* { dg-do run } */' '/* { dg-final { scan-assembler "absent" } } */' \
        'int main(void) { return STATUS; }'
    compiler a/gcc 16 -DSTATUS=0
    compiler b/gcc 16 -DSTATUS=1
    run 1 tcrun run "${tree[@]}" --cc a/gcc --cc b/gcc --dir gcc.dg --filter-out absent
    run 0 tcrun run "${tree[@]}" --cc a/gcc
    run 2 tcrun run --failed
    run 1 tcrun run --failed=1
    assert_equal "$(verdicts)" 'gcc.dg/odd.c|gcc-16~2|FAIL'
    compiler b/gcc 16 -DSTATUS=0
    run 0 tcrun run --failed
    assert_equal "$(verdicts)" 'gcc.dg/odd.c|gcc-16~2|PASS'
    run 2 tcrun run --failed 1:gcc-16~1
    assert_contains 'no failed test in run 1'
}

test_failed_is_not_green_for_want_of_the_runs_flags_config_or_lists() {
    fails_with a.c BUG
    run 1 tcrun run programs=p --cc tcc --cflags -DBUG
    run 1 tcrun run --failed=1 --cc tcc
    run 1 tcrun run --failed=1 --ldflags -lm
    run 0 tcrun run --failed=1 --cflags ''

    write other.ini '[opt mine]' 'tool = cc' 'flags = -DBUG'
    write tcrun.ini '[opt mine]' 'tool = cc' 'flags = -O1'
    run 1 tcrun run programs=p --cc tcc --opt mine --config other.ini
    run 1 tcrun run --failed
    run 1 tcrun run --failed programs=p
    run 0 tcrun run --failed --config tcrun.ini

    write known a.c
    run 1 tcrun run programs=p --cc tcc -x known -c
    run 1 tcrun run --failed
    assert_equal "$(outcomes verdict)" XPASS
    write known ''
    run 0 tcrun run --failed
}
