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

# Its default is C23.
# shellcheck disable=SC2016 # for the script
new_compiler() {
    tool new-cc 'exec clang-22 -std=gnu23 "$@"'
}

test_the_users_standard_wins_wherever_it_is_given() { # heavy
    new_compiler
    write $EXECUTE/a.c 'int main(void) { return __STDC_VERSION__ != STANDARD; }'
    write tcrun.ini '[opt O0-c11]' 'tool = cc' 'flags = -O0 -std=gnu11' \
        '[toolchain named]' "cc = $PWD/new-cc" 'cflags = -std=gnu2x'
    run 0 tcrun run torture=suite --cc ./new-cc --cflags=-DSTANDARD=201710
    run 0 tcrun run torture=suite --cc ./new-cc --cflags='-DSTANDARD=202311 -std=gnu2x'
    run 0 tcrun run torture=suite --cc './new-cc --std=c23' --cflags=-DSTANDARD=202311
    run 0 tcrun run torture=suite --cc ./new-cc --cflags='-DSTANDARD=202311 --std c23'
    run 0 tcrun run torture=suite --cc named --cflags=-DSTANDARD=202311
    run 0 tcrun run torture=suite --cc ./new-cc --opt O0-c11 --cflags=-DSTANDARD=201112
    write suite/gcc.dg/a.c 'char holds[__STDC_VERSION__ == 201112 ? 1 : -1];'
    run 0 tcrun run torture=suite --cc gcc --dir gcc.dg --cflags=-std=gnu11
}

test_the_users_error_stays_an_error() {
    write $EXECUTE/pointer.c 'char *pointer = 1; int main(void) { return 0; }'
    write $EXECUTE/untyped.c 'main() { return 0; }'
    run 1 tcrun run torture=suite --cc clang-22 --cflags=-Werror=implicit-int
    assert_equal "$(outcomes verdict)" $'PASS\nFAIL'
}

test_a_new_tree_gets_the_compilers_own_dialect() {
    new_compiler
    write BASE-VER 16.0.1
    write $EXECUTE/new.c 'int main(void) { bool old = false; return old; }'
    write $EXECUTE/permissive.c '/* { dg-options -fpermissive } */' 'char *pointer = 1; int main() { }'
    write $EXECUTE/strict.c 'char *pointer = 1; int main() { }'
    run 1 tcrun run torture=suite --cc ./new-cc
    assert_equal "$(outcomes verdict)" $'PASS\nPASS\nFAIL'
}

test_each_action_stops_where_dejagnu_does() {
    local body='void f(void) { __asm__("no_such_instruction"); }' directory=suite/gcc.c-torture/compile
    write $directory/a.c "$body"
    write $directory/b.c '/* { dg-do assemble } */' "$body"
    write $directory/c.c '/* { dg-do compile } */' "$body"
    write $directory/d.c '/* { dg-do preprocess } */' 'not C'
    write $directory/e.c '/* { dg-do preprocess } */' '#error no'
    run 1 tcrun run torture=suite --cc gcc --dir gcc.c-torture/compile
    assert_equal "$(outcomes verdict | xargs)" 'FAIL FAIL PASS PASS FAIL'
    write $directory/c.c '/* { dg-do compile } */' 'int f(void) { return 1; }'
    run 0 tcrun run torture=suite --opt O0f,O0b,O0b_sz --filetype obj,asm --dir gcc.c-torture/compile --filter '/[cd]\.c'
}

# shellcheck disable=SC2016 # Tcl
test_directives_count_only_where_the_driver_reads_them() {
    write $EXECUTE/ieee/a.c '/* { dg-do compile } */' 'int main(void) { return 1; }'
    run 1 tcrun run torture=suite --cc gcc
    assert_equal "$(outcomes 'verdict, phase')" 'FAIL|run'
    write $EXECUTE/ieee/ieee.exp 'gcc-dg-runtest $tests "" ""'
    run 0 tcrun run torture=suite --cc gcc
    write $EXECUTE/ieee/ieee.exp '# not gcc-dg-runtest' '    c-torture-execute $test'
    run 1 tcrun run torture=suite --cc gcc
}

test_a_standard_reaches_only_its_own_language() {
    write $EXECUTE/a.c 'int main(void) { return __STDC_VERSION__ != 199901; }'
    write suite/g++.dg/eh/a.C '// { dg-do run { target c++11_only } }' 'int main() { return __cplusplus != 201103; }'
    run 0 tcrun run torture=suite --cc clang-14 --cflags='-std=c99 -std=c++11'
    assert_equal "$(outcomes verdict)" $'PASS\nPASS'
}

# GCC counts this library out by name.
test_newlib_has_no_c99_runtime() {
    write $EXECUTE/a.c '/* { dg-require-effective-target c99_runtime } */' 'int main(void) { return 0; }'
    run 0 tcrun run torture=suite --cc gcc
    run 2 tcrun run torture=suite --cc gcc --cflags=-D_NEWLIB_VERSION
    assert_matches 'lacks c99_runtime' <(outcomes reason)
}

test_hostedlib_needs_a_hosted_cxx_library() {
    local needs='/* { dg-do run { target hostedlib } } */' main='int main(void) { return 0; }'
    write $EXECUTE/a.c "$needs" "$main"
    write $EXECUTE/b.C "$needs" "$main"
    run 0 tcrun run torture=suite --cc gcc
    run 0 tcrun run torture=suite --cc gcc --cxx 'g++ -nostdinc++'
    assert_equal "$(query 'SELECT verdict FROM outcomes ORDER BY test, verdict' | xargs)" 'PASS PASS PASS UNSUPPORTED'
}

test_keywords_of_the_language_and_the_library_are_probed() {
    local main='int main(void) { return 0; }'
    write $EXECUTE/a.c '/* { dg-do run { target { glibc && { alarm && { inff && large_initializer } } } } } */' "$main"
    write $EXECUTE/b.C '// { dg-options -std=c++20 }' '// { dg-require-effective-target concepts }' "$main"
    write $EXECUTE/c.C '// { dg-options -std=c++17 }' '// { dg-skip-if "" { concepts || implicit_constexpr } }' "$main"
    write $EXECUTE/d.C '// { dg-options -fimplicit-constexpr }' '// { dg-skip-if "" { implicit_constexpr } }' "$main"
    run 0 tcrun run torture=suite --cc gcc
    assert_equal "$(outcomes verdict | xargs)" 'PASS PASS PASS UNSUPPORTED'
}

# The cache does not see a file's time, so that stands for a licence server or the like.
test_a_compiler_that_is_down_has_not_said_no() {
    write cc.c '#include <sys/stat.h>' '#include <unistd.h>' 'int main(int count, char **words) { struct stat file;' \
        "stat(\"$PWD/switch\", &file); return file.st_mtime == 1 ? execv(*words = \"/usr/bin/gcc\", words) : 1; }"
    gcc cc.c -o my-gcc
    local command=(tcrun run torture=suite --cc "$PWD/my-gcc" --no-warm) main='int main(void) { return 0; }'
    write $EXECUTE/a.c '/* { dg-require-effective-target ilp32 } */' "$main"
    write $EXECUTE/b.c "$main"
    touch -d @1 switch
    run 0 "${command[@]}"
    write $EXECUTE/c.c '/* { dg-require-effective-target size32plus } */' "$main"
    touch -d @2 switch
    run 2 "${command[@]}"
    assert_contains 'cannot build an empty program'
    touch -d @1 switch
    run 0 "${command[@]}"
    assert_equal "$(outcomes verdict | xargs)" 'UNSUPPORTED PASS PASS'
}

test_todays_selectors_are_understood() {
    local main='int main(void) { return 1; }'
    write $EXECUTE/a.c '/* { dg-do run { xfail { hostedlib && { any-opts "-O0" } } } } */' "$main"
    write $EXECUTE/b.c '/* { dg-do compile } */' '/* { dg-do-if run { target { no-opts "-O0" } } } */' "$main"
    write $EXECUTE/c.c '/* { dg-do run { xfail __OPTIMIZE__ } } */' "$main"
    run 1 tcrun run torture=suite --cc gcc --opt O0,O2
    assert_equal "$(outcomes verdict | xargs)" 'XFAIL FAIL PASS FAIL FAIL XFAIL'
}
