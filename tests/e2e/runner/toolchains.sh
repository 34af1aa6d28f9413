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
    assert_equal "$(outcomes 'toolchain, verdict')" $'tcc|PASS\ntcc|PASS\ntcc|PASS'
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
board|ERROR|the run wrapper could not run the program (status 125)
board|ERROR|the run wrapper could not run the program (status 125)'
    assert_equal "$(find board -name program | wc -l)" 1
}

# shellcheck disable=SC2016 # for the script, and for CMake
test_a_board_sends_back_the_files_that_a_test_is_judged_on() {
    documented '# on-board' >on-board
    chmod +x on-board
    mkdir board
    tool bin/ssh "TMPDIR='$PWD/board'"' exec sh -c "$2"'
    cp -R "$ROOT/suites/llvm-testsuite/sample" suite
    local folder=suite/SingleSource/UnitTests
    write $folder/files.c '#include <stdio.h>' \
        'int main(int n, char **words) { puts("right"); return fprintf(fopen("made", "w"), "%s\n", words[1]) < 0; }'
    write $folder/wanted right
    write $folder/CMakeLists.txt <<'END'
foreach(word right wrong)
  add_executable(${word} files.c)
  add_custom_command(TARGET ${word} POST_BUILD COMMAND ${CMAKE_COMMAND} -E create_symlink
                     ${CMAKE_CURRENT_SOURCE_DIR}/wanted ${CMAKE_CURRENT_BINARY_DIR}/wanted)
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/${word}.test "RUN: cd %S ; %S/${word} ${word} > printed\n"
       "VERIFY: %b/fpcmp %S/printed %S/wanted\nVERIFY: %b/fpcmp %S/made %S/wanted\n")
endforeach()
END
    write $folder/lit.local.cfg 'config.traditional_output = False'
    printf '%s\n' 'file(COPY lit.local.cfg DESTINATION .)' >>$folder/CMakeLists.txt
    PATH=$PWD/bin:$PATH run 1 tcrun run llvm-testsuite=suite --filter UnitTests --cc gcc --run-under ./on-board
    assert_equal "$(outcomes "verdict, phase, reason LIKE '%made%'")" $'PASS||\nFAIL|verify|1'
    assert_equal "$(ls board)" ''
}

test_the_default_llvm_is_the_one_that_clang_belongs_to() {
    program good.c ''
    mkdir linked
    ln -s "$(command -v clang-22)" linked/clang
    PATH=$PWD/linked:$PATH run 0 tcrun run programs=p --annotate
    assert_equal "$(outcomes toolchain) $(steps)" 'clang-22 programs x86-64 O3f O2b'
    PATH=$PWD/linked:$PATH run 0 tcrun run programs=p --annotate --llvm 14
    assert_equal "$(outcomes toolchain) $(steps)" 'clang-14 programs x86-64 O3f O2b clang-14'

    tool wrapped/clang 'exec clang-22 "$@"'
    PATH=$PWD/wrapped:$PATH run 0 tcrun run programs=p -v
    assert_contains "$(command -v llc-22)"

    # A build tree, whose tools have no version in their names.
    tool tree/bin/clang 'exec clang-22 "$@"'
    tool tree/bin/llc 'exec llc-22 "$@"'
    tool tree/bin/llvm-link 'exec llvm-link-22 "$@"'
    PATH=$PWD/tree/bin:$PATH run 0 tcrun run programs=p -v
    assert_contains "$PWD/tree/bin/llc"
}

test_without_clang_the_newest_complete_llvm_is_the_default() {
    program good.c ''
    mkdir bin
    ln -s "$(command -v tcrun)" "$(command -v clang-22)" bin
    run 2 env PATH="$PWD/bin" tcrun run programs=p
    assert_contains 'cannot find a complete LLVM'
    for name in clang-14 llc-14 llvm-link-14 llc-22; do ln -s "$(command -v $name)" bin; done
    env PATH="$PWD/bin" tcrun run programs=p
    assert_equal "$(outcomes toolchain)" clang-14
    ln -s "$(command -v llvm-link-22)" bin
    env PATH="$PWD/bin" tcrun run programs=p
    assert_equal "$(outcomes toolchain)" clang-22

    tool bin/clang 'echo clang version 77.0.0'
    run 0 env PATH="$PWD/bin" tcrun run programs=p
    assert_contains 'bin/clang has no llc and llvm-link of its own, so LLVM 22 is used instead'
}

test_a_second_tool_of_one_kind_is_refused() {
    program good.c ''
    run 2 tcrun run programs=p --run-under env --run-under nice
    assert_contains '--run-under is given twice'
    write tcrun.ini '[run]' 'cc = clang-14'
    run 0 tcrun run programs=p --cc gcc
    assert_equal "$(outcomes toolchain)" gcc-12
}

test_a_mattr_from_the_configuration() {
    write tcrun.ini '[mattr popcnt]' 'gcc-flags = -mpopcnt' '[target x86-64]' 'mattrs = sse4.1 popcnt'
    write p/counts.c '#ifndef __POPCNT__' '#error' '#endif' 'int main(void) { return 0; }'
    run 0 quick --mattr popcnt
    assert_equal "$(outcomes 'mattr, verdict')" 'popcnt|PASS'
    write night.ini '[steps a]' 'suite = programs' 'arch = x86-64' 'opt = O0' 'mattr = popcnt'
    run 0 tcrun bot programs=p --cc gcc --nightly night.ini
    run 2 quick --mattr popcont
    assert_contains "did you mean 'popcnt'"
}

test_doctor_looks_at_the_source_of_each_suite() {
    mkdir empty
    run 0 tcrun doctor --cc gcc --arch x86-64
    assert_matches '^llvm-testsuite +no source'
    write tcrun.ini '[suite llvm-testsuite]' 'source = empty' '[suite programs]' 'source = absent' \
        '[suite torture]' "source = $ROOT/suites/torture/sample"
    run 0 tcrun doctor --cc gcc --arch x86-64
    assert_matches '^llvm-testsuite +.*it has no SingleSource/CMakeLists.txt'
    assert_matches '^programs +.*absent.*No such file'
    assert_matches '^torture +ok'
}

test_the_linkers_own_complaint_is_the_reason() {
    run 2 tcrun doctor --arch riscv64 --opt O2b --ldflags -labsent
    assert_contains 'ld: cannot find -labsent'
    run 2 tcrun doctor --arch x86-64 --cc gcc --ldflags -labsent
    assert_contains 'ld: cannot find -labsent'
}

test_flags_inside_the_compilers_command_are_flags() {
    program good.c ''
    run 0 tcrun run programs=p --cc 'gcc -B /absent -ffast-math -B/absent' --cflags -g
    assert_equal "$(outcomes cflags)" '-ffast-math -g'
}
