# shellcheck shell=bash
# Other compilers and targets, and the recipes in docs/toolchains.md.
# shellcheck source=tests/e2e/runner/common.bash
source "$HERE/common.bash"

# documented LINE: the block of the manual that holds the line.
documented() {
    awk -v line="$1" '/^```/ { if (found) exit; block = ""; next } { block = block $0 "\n"; found += $0 == line }
        END { printf "%s", block; exit !found }' "$ROOT/docs/toolchains.md"
}

test_arm64_and_riscv64_work_through_llc_and_a_cross_gcc() {
    program floats.c 'volatile double half = 0.5; printf("%g\n", half * 3);'
    write p/floats.c.expected 1.5
    run 0 tcrun run programs=p --arch arm64,riscv64
    run 0 tcrun run programs=p --arch riscv64 --cc gcc
    assert_equal "$(query 'SELECT toolchain, arch, verdict FROM outcomes ORDER BY 1, 2')" \
        $'clang-14|arm64|PASS\nclang-14|riscv64|PASS\ngcc-12|riscv64|PASS'
}

test_tcc_needs_no_configuration() {
    run 0 tcrun run torture=builtin --cc tcc --filter 'divide|greeting'
    assert_equal "$(outcomes 'toolchain, verdict')" $'tcc|PASS\ntcc|PASS'
}

# shellcheck disable=SC2016 # for the script
test_a_compiler_that_only_writes_assembly() {
    documented '[toolchain mine]' >tcrun.ini
    tool mycc 'case " $* " in *" -S "*) ;; *) exit 1;; esac' 'exec clang-14 --target=i686-linux-gnu -no-integrated-as "$@"'
    sed -i 's/= gcc$/= clang-14/' tcrun.ini
    run 0 tcrun run torture=builtin --cc mine --arch x86-32 --filter '/(wrap|wide-multiply)\.c'
    assert_equal "$(outcomes 'toolchain, verdict')" $'mine|UNSUPPORTED\nmine|PASS'
    run 0 tcrun show last wrap.c
    assert_matches 'mycc .*-fwrapv.* -S '

    documented '[toolchain mine]' >tcrun.ini
    tool mycc 'case " $* " in *" -S "*) exec gcc "$@";; esac' 'exit 1'
    program good.c ''
    program garbled.c '__asm__("nonsense");'
    run 1 tcrun run programs=p --cc mine
    assert_equal "$(outcomes 'test, verdict, phase')" $'garbled.c|FAIL|assemble\ngood.c|PASS|'
}

# shellcheck disable=SC2016 # for the script
test_a_board_behind_a_wrapper() {
    documented '[target board]' | sed 's/= arm$/= x86-32/' >tcrun.ini
    documented '# on-board' >on-board
    chmod +x on-board
    mkdir board
    tool bin/ssh "cd '$PWD/board' && [ ! -e down ] || exit 255" 'TMPDIR=$PWD exec sh -c "$2"'
    program a-good.c 'char place[4096]; puts("hello"); return !strstr(getcwd(place, sizeof place), "/board/");'
    write p/a-good.c.expected hello
    program b-aborts.c 'abort();'
    program c-unplugs.c "fopen(\"$PWD/board/down\", \"w\");"
    program d-unreached.c ''
    PATH=$PWD/bin:$PATH run 2 tcrun run programs=p --arch board -j1
    assert_equal "$(outcomes 'arch, verdict, reason')" 'board|PASS|
board|FAIL|exited with status 134 (128 + SIGABRT)
board|PASS|
board|ERROR|the run wrapper could not run the program (status 125)'
    assert_equal "$(ls board)" down
}
