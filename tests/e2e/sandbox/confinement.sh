# shellcheck shell=bash
# shellcheck disable=SC2016 # a dollar sign starts an immediate
# Valid programs that store, load and jump wildly: each must fault inside, and be reported with its address.
source "$HERE/assembly.bash"

# faults TARGET [WRAPPER...]: reads lines of REPORT | CODE. A program that survives its code exits with 0.
faults() {
    local report code signal zero='xor %eax, %eax'
    [[ $1 != arm32 ]] || zero='mov r0, #0'
    while IFS='|' read -r report code; do
        echo "$code"
        assemble "$1" program "$code; $zero; finish"
        signal=${report%% *}
        run $((128 + $(kill -l "$signal"))) "${@:2}" tcrun-sandbox program
        assert_matches "^tcrun-sandbox: fault: ${report% }" "$STDERR"
    done
}

test_x86_32_stays_inside() {
    faults x8632 <<'EOF'
SIGSEGV at 0x20000, accessing 0x0$ | mov 0, %eax
SIGSEGV at 0x20000, accessing 0x20000$ | movb $0xc3, 0x20000
SIGSEGV at 0x20000, accessing 0x10000$ | movb $0xc3, 0x10000
SIGSEGV at 0x20000, accessing 0x21000$ | incl 1f; .section .rodata; 1: .long 0; .text
SIGSEGV at 0x20000: .*beyond the sandbox | mov 0x40001000, %eax
SIGSEGV at 0x20000: .*beyond the sandbox | mov %eax, 0xfffffff0
SIGBUS at 0x20005: .*beyond the sandbox | mov $0x40001004, %esp; pop %eax
SIGSEGV at 0x20007, accessing 0x3fff0000$ | mov %esp, %edi; mov $-1, %ecx; rep stosl
SIGSEGV at 0x20000, accessing 0x3dfefffc: the stack is exhausted | 1: push %eax; jmp 1b
SIGSEGV at 0x20fe0: a halt | mov $0x20fff, %eax; and $-32, %eax; jmp *%eax
SIGSEGV at 0x10fe0: a halt | mov $0x10fff, %eax; and $-32, %eax; jmp *%eax
SIGSEGV at 0x0, | pop %eax; and $-32, %eax; jmp *%eax
SIGSEGV at 0x10060: .*bad stack pointer | mov $0x40001000, %esp; jmp clock
SIGSEGV at 0x10060: .*bad stack pointer | mov $0x3ffefffc, %esp; jmp clock
SIGSEGV at 0x40001000: .*return outside | push $0x40001000; jmp clock
SIGILL at 0x20020$ | push $1f + 2; jmp clock; .p2align 5; 1: ud2; hlt
SIGFPE at 0x20000$ | div %ecx
EOF
}

# The stub through which trampolines leave is in the page at 0x40001000. The wrapper asks for executable data.
test_x86_32_jumps_stay_inside_a_whole_code_segment() {
    [[ -z ${SANITIZE:-} ]] || skip "the sanitizers' memory is in the lowest 4 GiB"
    faults x8632 setarch -X <<'EOF'
SIGSEGV at 0x40001000: a halt | mov $0x40001001, %eax; and $-32, %eax; jmp *%eax
SIGSEGV at 0x40001020: a halt | mov $0x40001020, %eax; and $-32, %eax; jmp *%eax
SIGSEGV at 0x40002000, accessing a guard | mov $0x40002000, %eax; and $-32, %eax; jmp *%eax
SIGSEGV at 0xffffffe0, accessing a guard | mov $-1, %eax; and $-32, %eax; jmp *%eax
SIGSEGV at 0x21000, | mov $1f, %eax; and $-32, %eax; jmp *%eax; .data; 1: nop; .text
SIGSEGV at 0x21000, | mov $1f, %eax; and $-32, %eax; jmp *%eax; .section .rodata; 1: nop; .text
SIGSEGV at 0x3ffe[0-9a-f]{4}, | mov %esp, %eax; and $-32, %eax; jmp *%eax
EOF
}

test_x86_32_code_segment_ends_with_the_code_if_4_gib_cannot_be_reserved() {
    [[ -n ${SANITIZE:-} ]] || ulimit -v $((2 << 20))
    faults x8632 <<'EOF'
SIGSEGV at 0x20008: .*beyond the sandbox | mov $0x40001000, %eax; and $-32, %eax; jmp *%eax
SIGSEGV at 0x20008: .*beyond the sandbox | mov $1f, %eax; and $-32, %eax; jmp *%eax; .data; 1: nop; .text
EOF
}

test_x86_64_stays_inside() {
    faults x8664 <<'EOF'
SIGSEGV at 0x20000, accessing 0x0$ | mov (%r15), %eax
SIGSEGV at 0x20000, accessing 0x20000$ | movb $0xc3, 0x20000(%r15)
SIGSEGV at 0x20000, accessing 0x10000$ | movb $0xc3, 0x10000(%r15)
SIGSEGV at 0x20000, accessing a guard | mov -0x80000000(%r15), %eax
SIGSEGV at 0x20005, accessing a guard | mov $-1, %eax; mov %eax, 0x7fffffff(%rsp,%rax,8)
SIGSEGV at 0x20005, accessing a guard | xor %esp, %esp; add %r15, %rsp; push %rax
SIGSEGV at 0x2000a, accessing 0xffff0000$ | mov $-1, %ecx; mov %esp, %edi; add %r15, %rdi; rep stosq
SIGSEGV at 0x20000, accessing 0xfdfefff8: the stack is exhausted | 1: push %rax; jmp 1b
SIGSEGV at 0xffffffe0, | mov $-1, %rax; and $-32, %eax; add %r15, %rax; jmp *%rax
SIGSEGV at 0x21000, | mov $1f, %eax; and $-32, %eax; add %r15, %rax; jmp *%rax; .data; 1: nop; .text
SIGSEGV at 0xfffe[0-9a-f]{4}, | mov %esp, %eax; and $-32, %eax; add %r15, %rax; jmp *%rax
SIGSEGV at 0x20fe0: a halt | mov $0x20fff, %eax; and $-32, %eax; add %r15, %rax; jmp *%rax
SIGSEGV at 0x10060: .*bad stack pointer | mov $-2, %esp; add %r15, %rsp; jmp clock
SIGSEGV at 0xffffffe0: .*return outside | push $-1; jmp clock
SIGILL at 0x20020$ | movabs $1f + 0x7f0000000002, %rax; push %rax; jmp clock; .p2align 5; 1: ud2; hlt
EOF
}

test_arm_stays_inside() {
    faults arm32 <<'EOF'
SIGSEGV at 0x20004, accessing 0x0$ | bic r1, r1, #0xc0000000; ldr r0, [r1]
SIGSEGV at 0x20008, accessing 0xf000$ | mov r1, #0xf000; bic r1, r1, #0xc0000000; str r0, [r1]
SIGSEGV at 0x20008, accessing 0x20000$ | mov r1, #0x20000; bic r1, r1, #0xc0000000; str r0, [r1]
SIGSEGV at 0x20008, accessing 0x30000000$ | mov r1, #0x70000000; bic r1, r1, #0xc0000000; ldr r0, [r1]
SIGSEGV at 0x20008, accessing 0x3ffff000$ | mvn r1, #0; bic r1, r1, #0xc0000000; ldrb r0, [r1, #-4095]
SIGSEGV at 0x20008, accessing a guard | mvn r1, #0; bic r1, r1, #0xc0000000; strb r0, [r1, #4095]
SIGSEGV at 0x20004, accessing a guard | bic r1, r1, #0xc0000000; strb r0, [r1, #-4095]
SIGSEGV at 0x20004, accessing a guard | bic r1, r1, #0xc0000000; ldrb r0, [r1, #-1]
SIGSEGV at 0x20000, accessing 0x3dfefffc: the stack is exhausted | 1: push {r0}; b 1b
SIGSEGV at 0x3ffffff0, | mvn r1, #0; bic r1, r1, #0xc000000f; bx r1
SIGSEGV at 0x21000, | movw r1, #0x1000; movt r1, #2; bic r1, r1, #0xc000000f; bx r1; .data; nop; .text
SIGSEGV at 0x3ffe[0-9a-f]{4}, | bic r1, sp, #0xc000000f; bx r1
SIGILL at 0x10010$ | movw r1, #0x10; movt r1, #1; bic r1, r1, #0xc000000f; bx r1
SIGTRAP at 0x20010$ | adr r1, 1f; bic r1, r1, #0xc000000f; bx r1; nop; .word 0xe125be70; 1: svc #0
SIGSEGV at 0x70000000: .*return outside | mov lr, #0x70000000; b clock
SIGILL at 0x20010$ | adr lr, 1f + 5; b clock; .p2align 4; 1: udf #0
EOF
}

# is_clean TARGET SETUP CHECK: the check exits with 0 if the registers hold nothing of the host's, both at entry
# and after a service. SETUP gives that service, a write of 64 bytes, its arguments.
is_clean() {
    assemble "$1" program "$3"
    run 0 tcrun-sandbox program
    assemble "$1" program "$2; aligned_call write; $3"
    run 0 tcrun-sandbox program
    assert_equal "$(wc -c <"$STDOUT")" 64
}

test_registers_hold_nothing_of_the_host() {
    local result='setnz %al; movzbl %al, %eax; finish'
    is_clean x8632 '.bundle_align_mode 5; push $64; push $0x20000; push $1; dec %ecx; dec %edx; pcmpeqd %xmm7, %xmm7' \
        '.bundle_align_mode 5; and $~64, %eax
        .irp r, ebx, ecx, edx, esi, edi, ebp; or %\r, %eax; .endr
        .irp n, 1, 2, 3, 4, 5, 6, 7; por %xmm\n, %xmm0; .endr
        movd %eax, %xmm1; por %xmm1, %xmm0; ptest %xmm0, %xmm0; '"$result"
    is_clean x8664 'mov $1, %edi; mov $0x20000, %esi; mov $64, %edx; pcmpeqd %xmm15, %xmm15' \
        '.bundle_align_mode 5; and $~64, %rax; shr $32, %rdi; sub %r15, %r11; shr $32, %r11
        .irp r, rbx, rcx, rdx, rsi, rdi, r8, r9, r10, r11, r12, r13, r14; or %\r, %rax; .endr
        .irp n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15; por %xmm\n, %xmm0; .endr
        movq %rax, %xmm1; por %xmm1, %xmm0; ptest %xmm0, %xmm0; '"$result"
    is_clean arm32 'mov r0, #1; mov r1, #0x20000; mov r2, #64; mvn r3, #0; vmov.i8 q15, #1' \
        '.irp r, r2, r3, r4, r5, r6, r7, r8, r10, r11, r12; orr r1, r1, \r; .endr
        .irp n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15; vorr q0, q0, q\n; .endr
        vorr d0, d0, d1; vmov r2, r3, d0; orr r1, r1, r2; orrs r0, r1, r3; movne r0, #1; finish'
}

test_a_service_keeps_the_saved_registers_and_the_rounding_mode() {
    assemble x8632 program '.bundle_align_mode 5; push $0x7f80; ldmxcsr (%esp)
        mov $1, %ebx; mov $2, %esi; mov $4, %edi; mov $8, %ebp; aligned_call clock
        stmxcsr (%esp); pop %eax; shr $9, %eax; .irp r, ebx, esi, edi, ebp; xor %\r, %eax; .endr; finish'
    run 48 tcrun-sandbox program
    assemble x8664 program '.bundle_align_mode 5; push $0x7f80; ldmxcsr (%rsp)
        mov $1, %ebx; mov $2, %r12d; mov $4, %r13d; mov $8, %r14d; aligned_call clock
        stmxcsr (%rsp); pop %rax; shr $9, %eax; .irp r, rbx, r12, r13, r14; xor %\r, %rax; .endr; finish'
    run 48 tcrun-sandbox program
    assemble arm32 program 'mov r0, #0xc00000; vmsr fpscr, r0; mov r4, #1; mov r11, #2; vmov d15, r4, r11
        aligned_call clock; vmrs r0, fpscr; vmov r1, r2, d15; lsr r0, r0, #18
        .irp r, r1, r2, r4, r11; add r0, r0, \r; .endr; finish'
    run 54 tcrun-sandbox program
}
