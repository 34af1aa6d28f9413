# shellcheck shell=bash
# The bare-metal targets with their real compilers and emulators, and platforms that lack argv or C++.
# shellcheck source=tests/e2e/runner/common.bash
source "$HERE/common.bash"

# bare NAME BODY: as `program`, with no header that needs an operating system.
bare() {
    write "p/$1" '#include <stdio.h>' '#include <stdlib.h>' "int main(void) { $2 return 0; }"
}

# ends_truthfully TARGET ABORT: ABORT is the reason that an abort gets.
ends_truthfully() {
    bare a-prints.c 'static volatile double half = 1.5; fputs("aside", stderr); printf("%.1f %d\n", half, getchar());'
    write p/a-prints.c.expected '1.5 -1'
    bare b-returns.c 'return 3;'
    bare c-aborts.c 'abort();'
    bare d-resets.c 'void (*volatile start)(void) = 0; start();'
    bare e-hangs.c 'for (;;) __asm__ volatile("");'
    write p/f-exits.c '#include <stdio.h>' '#include <stdlib.h>' \
        '__attribute__((constructor)) static void before(void) { puts("before"); }' \
        '__attribute__((destructor)) static void after(void) { puts("after"); }' \
        'int main(void) { exit(0); }'
    write p/f-exits.c.expected before after
    run 1 tcrun run programs=p --arch "$1" --cc gcc --filter-out hangs
    assert_equal "$(outcomes 'verdict, reason')" "PASS|
FAIL|exited with status 3
FAIL|$2
FAIL|killed by SIGSEGV
PASS|"
    run 1 tcrun run programs=p --arch "$1" --cc gcc --filter hangs --timeout 0.2
    assert_equal "$(outcomes verdict)" TIMEOUT
}

is_reused() {
    local tries
    # One run in 32 is repeated on principle, but never two in a row.
    for tries in 1 2; do
        run 0 tcrun run programs=p --arch "$1" --cc gcc --filter prints
        [[ $(outcomes reused) == 0 ]] || return 0
    done
    fail "$1 ran its program $tries more times"
}

test_arm_none_eabi() {
    command -v arm-none-eabi-gcc >/dev/null || skip 'gcc-arm-none-eabi is not installed'
    ends_truthfully arm-none-eabi 'exited with status 1'
    is_reused arm-none-eabi
    write p/streams.cpp '#include <iostream>' \
        'int main() { try { throw 7; } catch (int n) { std::cout << n << "\n"; } }'
    write p/streams.cpp.expected 7
    run 0 tcrun run programs=p --arch arm-none-eabi --cc gcc --filter streams
}

test_riscv64_unknown_elf() {
    command -v riscv64-unknown-elf-gcc >/dev/null || skip 'gcc-riscv64-unknown-elf is not installed'
    ends_truthfully riscv64-unknown-elf 'exited with status 134 (128 + SIGABRT)'
    is_reused riscv64-unknown-elf
    # clang must not take this GCC's libraries for those of Linux.
    run 0 tcrun run programs=p --arch riscv64 --llvm 14 --filter prints
}

test_avr() {
    ends_truthfully avr 'killed by SIGABRT'
}

test_an_avr_that_stops_in_any_other_way_fails() {
    bare a-sleeps.c '__asm__ volatile("cli\nsleep");'
    bare b-breaks.c '__asm__ volatile("break");'
    bare c-runs-off.c '((void (*)(void))0xf000)();'
    bare d-starves-the-watchdog.c 'wdt_enable(WDTO_15MS); for (;;) __asm__ volatile("");'
    sed -i '1i #include <avr/wdt.h>' p/d-*.c
    bare e-is-invalid.c '__asm__ volatile(".word 0x0001");'
    bare f.cpp ''
    run 1 tcrun run programs=p --arch avr --cc avr-gcc
    assert_equal "$(outcomes 'verdict, reason')" 'FAIL|killed by SIGSEGV
FAIL|killed by SIGTRAP
FAIL|killed by SIGSEGV
FAIL|killed by SIGSEGV
FAIL|killed by SIGILL
UNSUPPORTED|avr has no C++ library'
}

test_doctor_and_run_say_what_a_bare_metal_target_needs() {
    write tcrun.ini '[target lost]' 'like = avr' 'triple = lost-elf'
    run 2 tcrun doctor --arch avr,lost
    assert_matches '^avr O2 +ok$'
    assert_matches "^lost O2 .*'lost-elf-gcc'.*install gcc-avr avr-libc"
    run 2 tcrun run programs=builtin --arch avr
    assert_contains 'use --cc gcc'
}

# shellcheck disable=SC2016 # for the scripts
test_canaries_need_no_arguments_and_still_expose_a_wrapper() {
    program good.c ''
    program bad.c 'return 1;'
    tool drops 'exec "$1"'
    tool hides-signals '"$1"; [ $? != 1 ]'
    run 1 quick --run-under ./drops
    assert_equal "$(outcomes verdict)" $'FAIL\nPASS'
    run 2 tcrun run llvm-testsuite=builtin --filter status --cc gcc --run-under ./drops
    assert_equal "$(outcomes "verdict, reason LIKE 'it needs arguments%'")" 'ERROR|1'
    run 2 quick --run-under ./hides-signals
    assert_contains 'canary that aborts: exited with status 0'
    mkdir empty
    sed -n '/^cat >/,/^(cd /p' "$STDERR" | sed "s|[^ ]*/hides-signals ||" >repeat
    run 134 env -C empty bash ../repeat
}

test_a_missing_cxx_library_costs_only_the_cxx_tests() {
    program a.c ''
    write p/b.cpp 'int main() {}'
    run 2 quick --cxx 'g++ -nostdinc++'
    assert_equal "$(outcomes "verdict, reason LIKE '%trivial C++ program%cstdlib%'")" $'PASS|\nERROR|1'
}
