# shellcheck shell=bash
# The dejagnu suite beyond an installed GCC: triage, build directories, other tools, and bare metal.

sample() {
    cp -r "$ROOT/suites/dejagnu/sample/testsuite" testsuite
}

# script FILE LINE...
script() {
    write "$1" '#!/bin/bash' "${@:2}"
    chmod +x "$1"
}

last_run() {
    query "SELECT $1 FROM outcomes WHERE run_id = (SELECT max(run_id) FROM outcomes) AND ${2:-1} ORDER BY test"
}

# A gcc whose optimiser gets the sample's remainder wrong, and loses its constant.
faulty_gcc() {
    # shellcheck disable=SC2016
    script bin/gcc 'level=-O0' 'for word; do [[ $word != -O* ]] || level=$word; done' \
        '[[ $level == -O0 ]] || exec /usr/bin/gcc "$@" -DFAULT' 'exec /usr/bin/gcc "$@"'
    sed -i '1a #ifdef FAULT\n#define rest rest = 0, spare\n#endif' testsuite/gcc.levels/gcd.c
    sed -i 's/a = b, b = rest;/\n#undef rest\n&/' testsuite/gcc.levels/gcd.c
    sed -i 's/return 2 \* n;/\n#ifdef FAULT\nn = 1;\n#endif\n&/' testsuite/gcc.dg/folds.c
}

test_triage_narrows_an_execution_check() {
    sample
    faulty_gcc
    run 1 tcrun run dejagnu=testsuite --cc bin/gcc --target-board unix/-DBOARD --filter 'gcd|folds'
    assert_equal "$(last_run test "verdict = 'FAIL'")" 'gcc.dg/folds.c scan-assembler 42
gcc.levels/gcd.c -O2 execution test'
    run 0 tcrun triage gcd.c -o bug
    assert_matches 'Result: the optimiser is at fault.*gcd.c'
    grep -rq -- -DBOARD bug || fail "the board's flag is lost"
    run 2 tcrun triage 'gcc.levels/gcd.c -O0 execution test'
    assert_contains 'did not fail'
    run 2 tcrun triage 'gcc.dg/folds.c scan-assembler 42'
    assert_contains "cannot triage 'gcc.dg/folds.c scan-assembler 42': it is not an execution check"
}

test_triage_refuses_what_it_cannot_rebuild() {
    sample
    write testsuite/gcc.own/aborts.c 'int main(void) { __builtin_abort(); }'
    write testsuite/gcc.own/exits.c 'int main(void) { return 0; }'
    write testsuite/gcc.own/own.exp <<'END'
file copy -force $srcdir/$subdir/aborts.c made.c
foreach {name source} [list generated made.c inverted $srcdir/$subdir/exits.c] {
    gcc_target_compile $source $name.exe executable {}
    gcc_load ./$name.exe
    fail "$name run"
}
END
    run 1 tcrun run dejagnu=testsuite --cc gcc --exp own.exp
    run 2 tcrun triage 'generated run'
    assert_contains 'it is built from made.c, which is no C or C++ source of the testsuite'
    run 2 tcrun triage 'inverted run'
    assert_contains 'its program exited with 0'
    # DejaGnu takes a board for a remote host of that name, unless it is told otherwise.
    write boards/mine.exp 'unset_board_info isremote' 'set_board_info isremote 0' \
        'set_board_info rsh_prog /bin/false' 'set_board_info rcp_prog /bin/false' 'load_generic_config unix'
    write global.exp "lappend boards_dir $PWD/boards"
    DEJAGNU=global.exp run 1 tcrun run dejagnu=testsuite --cc gcc --exp own.exp --target-board mine
    run 2 tcrun triage 'generated run'
    assert_contains 'only DejaGnu can run programs on the board mine'
}

test_nightly_triages_an_execution_check() {
    sample
    faulty_gcc
    write nightly.ini '[steps dejagnu]' 'suite = dejagnu' 'arch = x86-64' 'filter = gcd'
    run 1 tcrun bot dejagnu=testsuite --nightly nightly.ini --cc bin/gcc
    assert_contains 'the optimiser is at fault'
}

# The installed GCC's programs, laid out as in a build. Its cc1 defines BUILT, and its libstdc++ has two headers.
imitate_build() {
    local parts library
    parts=$(dirname "$(gcc -print-libgcc-file-name)") library=build/$(gcc -dumpmachine)/libstdc++-v3
    mkdir -p build/gcc tree/gcc "$library/src/.libs"
    cp -r "$ROOT/suites/dejagnu/sample/testsuite" tree/gcc
    ln -s "$parts"/* build/gcc
    cp "$(realpath "$(command -v gcc)")" build/gcc/xgcc
    cp "$(realpath "$(command -v g++)")" build/gcc/xg++
    rm build/gcc/cc1
    script build/gcc/cc1 "exec $parts/cc1 -DBUILT \"\$@\""
    write "$library/include/built" '#define BUILT 1'
    write "$library/include/cstdlib" '#include <stdlib.h>'
    write "$library/scripts/testsuite_flags" "echo -I$PWD/$library/include"
    # shellcheck disable=SC2016
    write build/gcc/Makefile '# Generated.' 'srcdir = ../../tree/gcc' 'prefix = /opt/x' 'libdir = ${prefix}/lib' 'enable_plugin = yes'
    write tree/gcc/testsuite/gcc.built/built.c 'int main(void) { return !BUILT; }'
    write tree/gcc/testsuite/gcc.built/built.exp <<'END'
pass "compiles: '[gcc_target_compile $srcdir/$subdir/built.c built.o object {}]'"
pass "site: $TEST_GCC_EXEC_PREFIX [info exists ENABLE_PLUGIN] [file tail [lindex [find_gcc] 0]]"
END
}

test_a_gcc_build_directory() {
    imitate_build
    local before cc expected=$'compiles: \'\'\nsite: /opt/x/lib/gcc/ 1 xgcc'
    before=$(find build -printf '%p %T@\n')
    run 0 tcrun run dejagnu=build --exp built.exp
    assert_equal "$(last_run test)" "$expected"
    for cc in build build/gcc build/gcc/xgcc 'build/gcc/xgcc -Bbuild/gcc/'; do
        run 0 tcrun run dejagnu=tree --cc "$cc" --exp built.exp
        assert_equal "$(last_run test)" "$expected"
    done
    write p/a.c 'int main(void) { return !BUILT; }'
    write p/b.cpp '#include <built>' 'int main() { return !BUILT; }'
    run 0 tcrun run programs=p --cc build
    assert_equal "$(last_run verdict)" $'PASS\nPASS'
    assert_equal "$(find build -printf '%p %T@\n')" "$before"

    write build/gcc/site.exp 'set TEST_GCC_EXEC_PREFIX /own/' "set tmpdir $PWD/build/gcc/testsuite" 'set srcdir /gone'
    run 0 tcrun run dejagnu=build --exp built.exp
    assert_equal "$(last_run test "test LIKE 'site%'")" 'site: /own/ 0 xgcc'
    mv tree moved
    run 2 tcrun run dejagnu=build
    assert_contains 'which is gone'
}

test_another_tool_needs_no_compiler() {
    write testsuite/config/default.exp 'if {![info exists GREET]} {set GREET greet}' 'exec mkdir -p tmpdir'
    write testsuite/lib/helper.exp 'fail "a library is no test"'
    # shellcheck disable=SC2016
    write testsuite/words/hello.exp '[expr {[exec $GREET hello] eq "hello" ? "pass" : "fail"}] greets'
    mkdir bin
    cp /bin/echo bin/greet
    cp /bin/echo other
    local program path
    for program in tcrun runtest expect sh bash dirname sed grep expr uname whoami date mkdir; do
        path=$(command -v "$program")
        ln -s "$path" bin
    done
    run 0 env PATH="$PWD/bin" tcrun run dejagnu=testsuite --tool greet
    assert_equal "$(last_run 'test, verdict')" 'greets|PASS'
    run 0 env PATH="$PWD/bin" tcrun run dejagnu=testsuite --tool greet
    [[ $(last_run reused) == 1 ]] || run 0 env PATH="$PWD/bin" tcrun run dejagnu=testsuite --tool greet
    assert_equal "$(last_run reused)" 1
    cp /bin/true bin/greet
    run 1 env PATH="$PWD/bin" tcrun run dejagnu=testsuite --tool greet
    assert_equal "$(last_run 'test, verdict')" 'greets|FAIL'
    run 0 env PATH="$PWD/bin" tcrun run dejagnu=testsuite --tool greet --runtest-flags "GREET=$PWD/other"
    mkdir tree && cp -r testsuite tree
    tar cf twice.tar tree tree/testsuite/words/hello.exp
    run 0 tcrun run dejagnu=twice.tar --tool greet --runtest-flags "GREET=$PWD/other"
    run 2 tcrun run dejagnu=testsuite
    assert_contains 'name the tool with --tool'
}

# reuses_without_a_clock TARGET [NAME BODY]...: each body gives a program that must run every time.
reuses_without_a_clock() {
    local target=$1 tries
    command -v "$target-gcc" >/dev/null || skip "$target-gcc is not installed"
    sample
    for ((tries = 2; tries < $#; tries += 2)); do
        write "testsuite/gcc.dg/${*:tries:1}.c" '/* { dg-do run } */' '#include <time.h>' "int main(void) { ${*:tries+1:1} return 0; }"
    done
    # One run in 32 is repeated on principle, but never two in a row.
    for tries in 1 2 3; do
        run 0 tcrun run dejagnu=testsuite --arch "$target" --cc gcc --exp dg.exp
        assert_equal "$(last_run 'count(*)' "test LIKE '%clock%execution test' AND NOT reused")" $((($# - 1) / 2))
        [[ $(last_run reused "test LIKE '%sums.c execution test'") == 0 ]] || return 0
    done
    fail "$target ran its program $tries times"
}

test_arm_none_eabi_reuses_passes() {
    reuses_without_a_clock arm-none-eabi clock 'clock();' wall-clock 'time(0);' \
        own-clock '__asm__ volatile("mov r0, #0x10; mov r1, #0; svc 0x123456" ::: "r0", "r1");'
}

test_riscv64_unknown_elf_reuses_passes() {
    reuses_without_a_clock riscv64-unknown-elf clock 'extern long sys_semihost_clock(void); sys_semihost_clock();' wall-clock 'time(0);'
}

test_avr_reuses_passes() {
    reuses_without_a_clock avr
}
