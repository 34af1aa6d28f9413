# shellcheck shell=bash
# tcrun triage, on programs that run wrongly.
# shellcheck disable=SC2016 # for stand-in tools, and immediates
# shellcheck source=tests/e2e/runner/triage.bash
source "$HERE/triage.bash"

test_a_fault_of_the_translator_is_narrowed_to_its_function() {
    sum_program
    altering_translator wrong 's/, 109$/, 110/'
    run 1 tcrun run programs=p --opt O2b_sz --translator ./wrong
    rm wrong.calls
    mkdir elsewhere
    (cd elsewhere && run 0 tcrun triage sum.c --db ../.tcrun/results.db --json -o ../bug)
    assert_finding '.layer, .functions, .steadiness, .candidates' '"back end" ["d"] "steady" 7'
    assert_contains '  d from O2b_sz: the same failure'
    assert_contains 'Result: the back end is at fault: function d'
    assert_equal "$(grep -vc -e -translate-only=d wrong.calls)" 1
    (($(jq .runs "$STDOUT") <= 21)) || fail "too many runs"
    run 0 tcrun show last
    assert_contains 'Triage: the back end is at fault: function d'

    mv bug "moved 'bug'"
    rm -r p .tcrun
    assert_matches '\$109\b' "moved 'bug'/good.s"
    assert_matches '\$110\b' "moved 'bug'/bad.s"
    assert_lacks '<main>' "moved 'bug'/bad.s"
    assert_contains 'clang version 14' "moved 'bug'/versions.txt"
    run 1 "./moved 'bug'/reproduce.sh"
    assert_contains 667
    rm wrong
    run 125 "./moved 'bug'/reproduce.sh"
    altering_translator wrong ''
    run 0 "./moved 'bug'/reproduce.sh"
    assert_contains PASS
}

test_a_fault_may_need_two_functions_or_a_variable() {
    write p/pair.c '#define F(name, k) __attribute__((noinline)) static int name(int x) { return x * k; }' \
        'F(a, 101) F(b, 103) F(c, 107) F(d, 109) F(e, 113)' \
        'int main(int n, char **v) { return (b(n) != 103 && e(n) != 113) + a(n) + c(n) + d(n) - 317; }'
    write p/table.c 'int other = 1, level = 1111;' 'int main(void) { return level + other - 1112; }'
    altering_translator wrong '/ mul /s/, (103|113)$/, 7/; /^@level/s/1111/1112/'
    run 1 tcrun run programs=p --opt O0f,O0b_sz --arch arm --filetype iasm --translator ./wrong
    run 0 tcrun triage pair.c --json
    assert_finding '.layer, (.functions | sort)' '"back end" ["b","e"]'
    assert_contains 'the failure needs all the culprits together'
    run 0 tcrun triage table.c --json
    assert_finding '.functions, .variables' '[] ["level"]'
}

test_functions_that_nothing_calls_are_searched_last() {
    write p/idle.c '#define F(name, k) int name(int x) { return x * k; }' 'F(a, 101) F(b, 103) F(c, 107) F(d, 109)' \
        'int main(int n, char **v) { return d(n) - 109; }'
    write p/hook.c '#include <dlfcn.h>' 'int hook(int x) { return x * 109; }' 'int idle(void) { return 0; }' \
        'int main(int n, char **v) { return ((int (*)(int))dlsym(0, "hook"))(n) - 109; }'
    altering_translator wrong '/ mul /s/, 109$/, 110/'
    run 1 tcrun run programs=p --opt O0f,O2b_sz --translator ./wrong --ldflags=-rdynamic
    run 0 tcrun triage idle.c --json
    assert_finding '.functions, .candidates' '["d"] 5'
    assert_contains ' of 2 functions from O2b_sz'
    run 0 tcrun triage hook.c --json
    assert_finding .functions '["hook"]'
}

test_a_doubtful_culprit_is_only_probable() {
    write p/both.c 'int a(int x) { return x * 101; } int b(int x) { return x * 109; }' \
        'int main(int n, char **v) { return a(n) + b(n) - 210; }'
    sed 's/return a(n).*/return a(n) != 101 || b(n) != 109; }/' p/both.c >p/either.c
    altering_translator wrong '/ mul /s/, (101|109)$/, 110/'
    run 1 tcrun run programs=p --opt O0f,O2b_sz --translator ./wrong
    for name in both.c either.c; do
        run 0 tcrun triage $name --json
        assert_finding '.layer, .inferred, .functions' '"back end" true ["a"]'
        assert_contains 'there are other faults'
    done
}

test_a_filetype_is_judged_only_by_running_the_other() {
    sum_program
    altering_translator wrong 's/, 109$/, 110/'
    tool no-text 'case "$*" in *-filetype=asm*) exit 1;; esac' "exec '$PWD/wrong' \"\$@\""
    tool other-function "exec '$PWD/wrong' \$(echo \"\$*\" | sed s/-translate-only=d/-translate-only=a/)"
    run 1 tcrun run programs=p --opt O2b_sz --translator ./no-text
    run 0 tcrun triage sum.c
    assert_contains 'Result: the back end is probably at fault: function d'
    run 0 tcrun triage sum.c --translator ./other-function
    assert_contains 'Result: the back end is at fault: function d'
}

test_a_fault_of_llc_is_narrowed_in_cxx() {
    write p/box.cpp 'template <int K> struct Box { static int scale(int x) { return x * K; } };' \
        'int main(int n, char **) { return Box<101>::scale(n) + Box<109>::scale(n) - 210; }'
    altering llvm/llc llc-14 's/, 109$/, 110/' '*-O2*'
    ln -s "$(dirname "$(realpath "$(command -v clang-14)")")"/{clang,clang++,llvm-link} llvm/
    run 1 tcrun run programs=p --opt O0f,O2b --arch x86-32 --llvm ./llvm
    run 0 tcrun triage box.cpp --json
    assert_finding '.layer, .functions' '"back end" ["_ZN3BoxILi109EE5scaleEi"]'
    assert_contains 'Ei is Box<109>::scale(int)'
}

test_aliases_and_constructors_cost_no_second_translation() {
    write p/start.cpp 'struct S { S(); int v; }; S::S() : v(3) {} S s;' 'int scale(int x) { return x * 109; }' \
        'int main(int n, char **) { return scale(n) + s.v - 112; }'
    altering_translator wrong '/ mul /s/, 109$/, 110/'
    run 1 tcrun run programs=p --opt O0f,O2b_sz --translator ./wrong
    run 0 tcrun triage start.cpp
    assert_contains 'asm, for the culprit alone: the same failure'
}

test_a_cross_test_is_bisected_and_leaves_other_suites_their_llc() {
    sum_program
    altering_translator wrong '/^define .*@subtract_u32/,/^}/s/ = sub / = add /; s/, 109$/, 110/' '*-O2*'
    write nightly.ini '[steps cross]' 'suite = crosstest' 'arch = x86-64' 'opt = O2b_sz' \
        '[steps own]' 'suite = programs' 'arch = x86-64' 'opt = O2b_sz'
    run 1 tcrun bot programs=p --nightly nightly.ini --translator ./wrong --filter '^(arith|sum.c)$'
    assert_contains '@arith: the back end is at fault: function Subzero_subtract_u32@'
    assert_contains '@triage_sum.c@  Neighbours x86-64 O3f,O2b: PASS@'
}

test_a_fault_of_one_filetype_is_told_apart() {
    sum_program
    altering_translator wrong 's/, 109$/, 110/' '*-filetype=obj*'
    run 1 tcrun run programs=p --opt O2b_sz --filetype asm,obj --translator ./wrong
    run 0 tcrun triage sum.c --json
    assert_finding '.layer, .functions, .filetype' '"filetype" ["d"] "obj"'
    run 2 tcrun triage sum.c --filetype asm
    assert_contains 'sum.c did not fail in run 1, in the configurations that the options pick'
}

test_the_sandbox_bisects_one_recipe_against_the_other() { # heavy
    sum_program
    altering_translator wrong 's/, 109$/, 110/' '!(*newlib*|*-Om1*)'
    local cache=--cache-dir=$SHARED/cache
    run 1 tcrun run programs=p --opt O2b_sz --arch x86-32 --sandbox --translator ./wrong "$cache"
    run 0 tcrun triage sum.c --json -o bug "$cache"
    assert_finding '.layer, .functions, .neighbours[0].configuration' '"back end" ["d"] "x86-32 O3f,O0b_sz sandbox"'
    run 1 bug/reproduce.sh
    assert_contains 667
}

test_the_optimiser_is_narrowed_to_a_pass_and_the_front_end_is_told_apart() {
    write p/fold.c '__attribute__((noinline)) int probe(void) { int k = 3; return __builtin_constant_p(k); }' \
        'int main(void) { return probe(); }'
    write p/front.c 'int main(void) {' '#ifdef __clang__' 'return 1;' '#endif' '}'
    run 1 tcrun run programs=p
    run 0 tcrun triage fold.c --json -o bug
    assert_finding '.layer, .functions, .pass' '"optimiser" ["probe"] "SROAPass"'
    assert_matches '\$1, %eax' bug/bad.s
    rm p/fold.c
    run 1 bug/reproduce.sh
    assert_contains 'status 1'
    run 0 tcrun triage front.c --json
    assert_finding '.layer, .functions' '"front end" []'
}

test_the_host_tells_a_fault_of_the_target_from_one_of_the_front_end() {
    program narrow.c 'return sizeof(long) == 4;'
    write p/front.c 'int main(void) {' '#ifdef __clang__' 'return 1;' '#endif' '}'
    run 1 tcrun run programs=p --arch arm --opt O0f,O0b
    run 0 tcrun triage narrow.c
    assert_contains 'Result: the emulator is probably at fault'
    assert_contains 'a test that is not portable'
    run 0 tcrun triage front.c --json
    assert_finding .layer '"front end"'
}

test_another_compiler_is_narrowed_to_a_file() {
    local tests=t/gcc.c-torture/execute
    write $tests/builtins/parts.c 'int part(void); void abort(void);' 'void main_test(void) { if (part()) abort(); }'
    write $tests/builtins/parts-lib.c 'int part(void) {' '#ifdef __OPTIMIZE__' 'return 1;' '#endif' 'return 0; }'
    write $tests/builtins/lib/main.c 'void main_test(void);' 'int main(void) { main_test(); return 0; }'
    run 1 tcrun run torture=t --cc gcc --opt O2
    run 0 tcrun triage parts.c --json -o bug
    assert_finding '.layer, [.files[] | sub(".*/"; "")]' '"optimiser" ["parts-lib.c"]'
    assert_lacks 'reproduce.sh does not'
    assert_contains '<part>' bug/bad.s
    rm -r t
    run 1 bug/reproduce.sh
    assert_contains 'status 134'
}

test_a_script_that_does_not_reproduce_is_owned_up_to() {
    tool picky 'case "$*" in *-E*) ;; *p/place.c*) echo "error: not here" >&2; exit 1;; esac' 'exec gcc "$@"'
    program place.c ''
    run 1 tcrun run programs=p --cc ./picky --opt O0
    run 0 tcrun triage place.c
    assert_contains 'reproduce.sh does not fail in the same way'
}

test_the_test_itself_and_the_emulator_take_the_blame() {
    program overflow.c 'volatile int big = 2147483647; int x = big; return x + 1 > x;'
    program wrong.c 'return 3;'
    program emulated.c 'puts("unlucky");'
    tool emulator '! grep -q unlucky "$1" || exit 9' 'exec "$@"'
    run 1 tcrun run programs=p --cc gcc --opt O0 --run-under ./emulator
    run 0 tcrun triage overflow.c --json -o bug
    assert_finding '.layer, .inferred' '"test" true'
    assert_contains 'signed integer overflow' bug/sanitizers.log
    run 1 tcrun triage wrong.c
    assert_contains 'the test is probably at fault; could not narrow: no configuration passes on x86-64'
    run 0 tcrun triage emulated.c --json
    assert_finding '.layer, .inferred' '"emulator" false'
}

test_only_a_memory_error_in_the_culprit_excuses_the_back_end() {
    write p/shift.c '__attribute__((noinline)) int shift(int x) { return x << 31; }' \
        'int main(int n, char **v) { return shift(n + 1) + n * 109 - 109; }'
    write p/own.c 'int main(int n, char **v) { return ((n + 1) << 31) + n * 109 - 109; }'
    write p/stray.c 'int row[4], *volatile at = row;' 'int main(int n, char **v) { return at[4] * 0 + n * 109 - 109; }'
    altering_translator wrong '/ mul /s/, 109$/, 110/'
    run 1 tcrun run programs=p --opt O0f,O2b_sz --translator ./wrong
    run 0 tcrun triage own.c
    assert_contains 'Result: the back end is probably at fault: function main'
    run 0 tcrun triage stray.c
    assert_contains 'Result: the test is probably at fault: function main'
    assert_equal "$(grep -v -e -translate-only wrong.calls | grep -c stray)" 2 # the run's, and triage's
    run 0 tcrun triage shift.c --json
    assert_finding '.layer, .functions, (.undefined_behaviour | test("left shift"))' '"back end" ["main"] true'
}

# failing_on NAME CONDITION: a test that fails when the condition holds of n, which counts its runs from 1.
failing_on() {
    program "$1" "FILE *f = fopen(\"$PWD/$1.runs\", \"a\"); fputc(0, f); long n = ftell(f); return $2;"
}

test_a_flake_is_not_narrowed() {
    failing_on often.c 'n % 2'
    failing_on once.c 'n == 1'
    failing_on misleading.c 'n <= 3'
    run 1 tcrun run programs=p --no-cache
    run 0 tcrun triage often.c --json
    assert_finding '.steadiness, .layer' '"flaky" null'
    run 0 tcrun triage once.c
    assert_contains 'Result: not reproduced: it passed all'
    run 0 tcrun triage misleading.c --json
    assert_finding '.steadiness, .layer, .functions' '"flaky" null []'
}

# It fails as a steady fault would, sparing only the neighbour and all but the culprit, and passes much later.
test_a_flake_that_mimics_a_fault_gets_no_function_named() {
    failing_on mimic.c 'n < 9 ? n != 4 && n != 6 && n != 7 : n % 2 && n < 19'
    run 1 tcrun run programs=p --opt O0f,O2b_sz
    run 0 tcrun triage mimic.c --json
    assert_contains 'main from O2b_sz: the same failure'
    assert_contains 'try 7: the same failure'
    assert_finding '.steadiness, .layer, .functions' '"flaky" null []'
}

test_a_program_that_history_has_seen_pass_gets_no_function_named() {
    write p/moody.c '#include <unistd.h>' 'int scale(int x) { return x * 109; }' \
        "int main(int n, char **v) { return scale(n) != 109 && !access(\"$PWD/mood\", F_OK); }"
    altering_translator wrong '/ mul /s/, 109$/, 110/'
    run 0 tcrun run programs=p --opt O0f,O2b_sz --translator ./wrong
    touch mood
    run 1 tcrun run programs=p --opt O0f,O2b_sz --translator ./wrong --no-cache
    run 0 tcrun triage moody.c --json
    assert_finding '.steadiness, .functions' '"flaky" []'
    assert_contains 'but the very same program passed in run 1'
}

# Only the old compiler passes p/dated.c.
two_compilers() {
    write p/dated.c 'int main(void) {' '#ifndef OLD' 'return 1;' '#endif' '}'
    tool old-cc 'exec gcc -DOLD "$@"'
    write tcrun.ini '[toolchain old]' 'cc = ./old-cc'
}

test_the_last_good_toolchain_is_tried_before_the_test_is_blamed() {
    two_compilers
    run 0 tcrun run programs=p --cc old --opt O2 --revision r1
    run 1 tcrun run programs=p --cc gcc --opt O2
    run 0 tcrun trend
    assert_contains 'last passed at r1 (run 1) with old'
    run 0 tcrun triage dated.c --json
    assert_finding '.layer, .inferred, (.last_good | .run_id, .toolchain, .obstacle)' '"compiler" false 1 "old" null'
    assert_contains 'x86-64 O2 old, as in run 1: PASS'
    rm old-cc
    run 1 tcrun triage dated.c
    assert_contains 'Result: the compiler is probably at fault; it passed with old in run 1'
    assert_contains 'that was not tried: cannot find the compiler'
    tool old-cc 'exec gcc "$@"'
    run 1 tcrun triage dated.c
    assert_contains 'Result: the test is probably at fault'
    assert_contains 'that now fails too'
}

test_a_compiler_that_was_replaced_or_other_flags_spare_the_test_the_blame() {
    two_compilers
    run 0 tcrun run programs=p --cc ./old-cc --opt O0
    tool old-cc 'exec gcc "$@"'
    run 1 tcrun run programs=p --cc ./old-cc --opt O0
    run 1 tcrun triage dated.c
    assert_contains 'Result: the compiler is probably at fault'
    assert_contains 'the tools that it had then have been replaced'
    run 0 quick --cflags=-DOLD --db flags.db
    run 1 quick --db flags.db
    run 1 tcrun triage dated.c --db flags.db
    assert_matches 'Result: it passed with gcc-[0-9]+ cflags=-DOLD in run 1; could not narrow'
}

test_the_last_good_llvm_is_tried_though_it_was_only_the_default() {
    write p/dated.c 'int main(void) {' '#if __clang_major__ != 14' 'return 1;' '#endif' '}'
    mkdir bin
    ln -s "$(command -v clang-14)" bin/clang
    PATH=$PWD/bin:$PATH run 0 tcrun run programs=p --opt O0f,O0b
    run 1 tcrun run programs=p --opt O0f,O0b --llvm 22
    ln -sf "$(command -v clang-22)" bin/clang
    PATH=$PWD/bin:$PATH run 0 tcrun triage dated.c
    assert_contains 'Result: the front end is at fault; it passed with clang-14 in run 1'
}

test_a_check_is_shown_run_again_and_triaged_through_its_file() {
    local file=gcc.dg/marked.c check='gcc.dg/marked.c scan-assembler old_mark'
    write t/$file '/* { dg-do compile } */' '#ifdef OLD' 'int old_mark;' '#endif' 'int other;' \
        '/* { dg-final { scan-assembler "old_mark" } } */'
    mkdir -p t/gcc.c-torture/execute
    two_compilers
    run 0 tcrun run torture=t --dir gcc.dg --cc old --opt O2
    run 1 tcrun run torture=t --dir gcc.dg --cc gcc --opt O2
    for name in marked "$check"; do
        run 0 tcrun show last "$name"
        assert_contains "PASS: $file ["
        assert_contains "FAIL: $check ["
        run 0 tcrun triage "$name" --json
        assert_finding '.test, .steadiness, .layer, .inferred' "\"$check\" \"steady\" \"compiler\" true"
    done
    run 1 tcrun run --failed --dir gcc.dg --cc gcc
    assert_equal "$(outcomes verdict)" $'PASS\nFAIL'
    echo 'int int;' >>t/$file
    run 1 tcrun run torture=t --dir gcc.dg --cc gcc --opt O2
    run 0 tcrun triage "$check" --json
    assert_finding '.test, .phase' "\"$file\" \"compile\""
}

test_a_finding_that_the_budget_leaves_unchecked_is_only_probable() {
    sum_program
    altering_translator wrong 's/, 109$/, 110/'
    tool stalling 'case "$*" in *-filetype=asm*) exec sleep 600;; esac' "exec '$PWD/wrong' \"\$@\""
    run 1 tcrun run programs=p --opt O2b_sz --translator ./stalling
    tcrun triage sum.c --budget 5 >"$OUTPUT" || (($? == 1))
    assert_contains 'the time budget ran out'
    assert_lacks 'is at fault'
}

test_the_budget_ends_a_search() {
    program slow.c "if (!access(\"$PWD/hang\", F_OK)) pause(); return 1;"
    run 1 quick --timeout 500
    touch hang
    run 1 tcrun triage slow.c --budget 0.5
    assert_contains 'could not narrow: the time budget ran out'
    scratch_is_empty || fail 'scratch files were left'
}

test_what_cannot_be_triaged_is_refused() {
    program good.c ''
    program bad.c 'return 1;'
    run 1 quick
    run 2 tcrun triage
    assert_contains 'name one test'
    run 2 tcrun triage good.c
    assert_contains 'good.c did not fail in run 1'
    run 2 tcrun triage baf.c
    assert_contains 'bad.c'
    run 2 tcrun triage bad.c -o p
    assert_contains 'p holds files that triage did not write'
    rm p/bad.c
    run 2 tcrun triage bad.c
    assert_contains 'cannot set up bad.c again'
}

test_the_bot_attaches_the_triage_of_new_failures() {
    sum_program
    altering_translator wrong 's/, 109$/, 110/'
    write nightly.ini '[steps all]' 'suite = programs' 'arch = x86-64' 'opt = O0f, O3f, O2b_sz'
    local bot=(tcrun bot programs=p --nightly nightly.ini --translator ./wrong -j1)
    run 1 "${bot[@]}"
    assert_equal "$(step_statuses | grep -c FAILURE)" 2
    assert_equal "$(sed -n 's/^@@@BUILD_STEP .*/step/p; s/^@@@STEP_TEXT@sum.c: \(.*\)@@@/\1/p' "$STDOUT")" \
        "$(printf 'step\nthe back end is at fault: function d\n%.0s' 1 2)"
    assert_contains '@@@STEP_LOG_END@triage_sum.c@@@'
    run 1 "${bot[@]}"
    assert_lacks 'at fault'
    run 1 "${bot[@]}" --db other.db --triage-budget 0
    assert_lacks 'at fault'
}

test_the_benchmark_finds_its_faults_and_can_miss() { # heavy
    TCRUN=$BUILD/bin/tcrun "$ROOT/bench/run" triage builtin MultiSource/Benchmarks/heapsort --faults 1 \
        --opt O0f,O2b_sz --timeout 60 >"$OUTPUT"
    assert_contains 'named exactly: 1 (100%)'
    PYTHONPATH=$ROOT/bench python3 -B - <<'END'
from triage import EXTRA_RUNS, Case, judge
from dataclasses import replace
case = Case('f', ['f'], 32, 10, [1, 1], ['f'])
good, unnamed = [case] * 19, replace(case, named=[])
def met(cases): return all(met for met, _ in judge(cases, 20))
assert met(good + [unnamed]) and met(good + [replace(case, layer='test', inferred=True)])
assert not met([]) and not met(good) and not met(good + [unnamed] * 2)
assert not met([replace(case, translations=[1, 0])] * 20)
for change in ({'named': ['f', 'g']}, {'runs': 11 + 20 * (EXTRA_RUNS - 5)}, {'translations': [1, 2]}, {'partial': ['f', 'f']},
               {'layer': 'filetype'}):
    assert not met(good + [replace(case, **change)])
END
}
