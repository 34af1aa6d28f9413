# shellcheck shell=bash
# shellcheck disable=SC2016 # a dollar sign starts an immediate
# tcrun-sandbox's command line, and the ways in which it ends.
source "$HERE/assembly.bash"

ABORTED=$((128 + $(kill -l ABRT))) REFUSED=$((128 + $(kill -l USR1))) TROUBLE=$((128 + $(kill -l USR2)))

# check_endings TARGET CODE_THAT_EXITS_WITH_126 FORBIDDEN_CODE
check_endings() {
    assemble "$1" exits "$2; finish"
    run 126 tcrun-sandbox --signal-failures exits
    assert_equal "$(<"$OUTPUT")" ''
    assemble "$1" aborts 'aligned_call abort'
    run "$ABORTED" tcrun-sandbox aborts
    # The instruction is never reached, and yet nothing runs.
    assemble "$1" refused "aligned_call abort; $3"
    run 126 tcrun-sandbox refused
    assert_matches '^tcrun-sandbox: refused: refused: 0x200[12]0: rule instruction: ' "$STDERR"
    run "$REFUSED" tcrun-sandbox --signal-failures refused
    run "$TROUBLE" tcrun-sandbox --signal-failures --dir missing exits
    assert_contains 'tcrun-sandbox: error: --dir missing: No such file or directory' "$STDERR"
}

test_endings_can_be_told_apart() {
    check_endings x8632 'mov $382, %eax' ret
    check_endings x8664 'mov $126, %eax' syscall
    check_endings arm32 'mov r0, #126' 'svc #0'
}

test_an_emulator_that_fails_is_no_result() {
    assemble arm32 program 'mov r0, #0; finish'
    run 0 tcrun-sandbox --emulator 'qemu-arm -cpu cortex-a9,neon=off' program
    run 125 tcrun-sandbox --emulator true program
    assert_contains 'exited with status 0, and gave no result'
    run "$TROUBLE" tcrun-sandbox --signal-failures --emulator 'qemu-arm -cpu no-such-cpu' program
    run 125 tcrun-sandbox --emulator "sh -c 'kill -ABRT \$\$'" program
    assert_contains 'was ended by a signal'
    run 125 env PATH=. "$BUILD/bin/tcrun-sandbox" --probe arm
    assert_contains 'cannot find qemu-arm, which runs ARM programs; install qemu-user'
}

test_an_ordinary_program_is_refused() {
    run 1 tcrun-sandbox --validate "$(type -P true)"
    assert_contains 'rule format: '
    run 126 tcrun-sandbox "$(type -P true)"
    write text 'not a program'
    run 1 tcrun-sandbox --validate text
    assert_contains 'text: offset 0x0: rule format: this is not an ELF file'
    assemble x8632 program hlt
    i686-linux-gnu-ld -N --no-warn-rwx-segments -Ttext=0x20000 -o writable program.o
    run 1 tcrun-sandbox --validate writable
    assert_contains '0x20000: rule writable-code: '
}

test_usage_errors() {
    run 0 tcrun-sandbox --help
    assert_contains '--read-dir DIR'
    run 125 tcrun-sandbox
    assert_contains 'name the program to run'
    run 125 tcrun-sandbox --validate missing
    assert_contains 'cannot read missing'
    run 125 tcrun-sandbox --valdiate program
    assert_contains "did you mean '--validate'"
    run 125 tcrun-sandbox --dir
    assert_contains '--dir needs a value'
    run 125 tcrun-sandbox --probe x86_64
    assert_contains "did you mean 'x86-64'"
}

test_the_probe_names_what_the_kernel_lacks() {
    local arch
    for arch in x86-32 x86-64 arm; do run 0 tcrun-sandbox --probe $arch; done
    gcc -o without "$HERE/sample/without.c"
    run 125 ./without modify_ldt tcrun-sandbox --probe x86-32
    assert_contains CONFIG_MODIFY_LDT_SYSCALL
    run 0 ./without modify_ldt tcrun doctor --arch x86-32 --opt O2b
    assert_contains CONFIG_MODIFY_LDT_SYSCALL
    run 0 ./without modify_ldt tcrun-sandbox --probe x86-64
    run 125 ./without seccomp tcrun-sandbox --probe x86-64
    assert_contains CONFIG_SECCOMP_FILTER
    run 0 ./without landlock tcrun-sandbox --probe x86-64
}

test_the_program_runs_under_the_filter() {
    assemble x8632 program 'push $1; push $0x20000; push $1; aligned_call write
        push $1; lea -64(%esp), %eax; push %eax; push $0; aligned_call read; finish'
    coproc exec tcrun-sandbox program
    local loader=$COPROC_PID filters
    read -r -N 1 <&"${COPROC[0]}"
    filters=$(awk '/^Seccomp_filters:/ { print $2 }' "/proc/$loader/status")
    echo >&"${COPROC[1]}"
    run 1 wait "$loader"
    assert_equal "$filters" "$(awk '/^Seccomp_filters:/ { print $2 + 1 }' /proc/self/status)"
}
