# shellcheck shell=bash
# Each of the validator's rules, broken by a small program and kept by its nearest neighbour.
source "$HERE/assembly.bash"

# refuses TARGET: reads lines of RULE OFFSET CODE, where the offset is that of the instruction at fault.
refuses() {
    local rule offset code
    while read -r rule offset code; do
        echo "$code"
        assemble "$1" program "$code"
        run 1 tcrun-sandbox --validate program
        assert_contains "program: $(printf %#x $((0x20000 + offset))): rule $rule: "
    done
}

# accepts TARGET ALIGNMENT: reads pieces of code, each of which starts a bundle.
accepts() {
    assemble "$1" program "$(sed "s/^/.p2align $2; /")"
    run 0 tcrun-sandbox --validate program
    assert_equal "$(<"$OUTPUT")" ''
}

# The unit tests have every field, but only of a 64-bit file.
test_misplaced_parts_of_32_bit_files() {
    local target code access data entry address rule
    for target in x8632 arm32; do
        assemble_object "$target" program 'finish; .data; .long 1'
        while read -r code access data entry address rule; do
            write script "PHDRS { code PT_LOAD FLAGS($access); data PT_LOAD; }" \
                "SECTIONS { .text $code : { *(.text) } :code .data $data : { *(.data) } :data }"
            "${BINUTILS[$target]}-ld" -z noexecstack --no-warn-rwx-segments -T script -e "$entry" "${SYMBOLS[@]}" \
                -o program program.o
            if [[ -z $rule ]]; then
                run 0 tcrun-sandbox --validate program
            else
                run 1 tcrun-sandbox --validate program
                assert_contains "program: $address: rule $rule: "
            fi
        done <<'EOF'
0x20000 5 0x30000 0x20000
0x20000 7 0x30000 0x20000 0x20000 writable-code
0x21000 5 0x30000 0x21000 0x21000 segment-place
0x20000 5 0x40000000 0x20000 0x40000000 segment-place
0x20000 5 0x20800 0x20000 0x20800 segment-overlap
0x20000 5 0x30000 0x20004 0x20004 entry
0x20000 5 0x30000 0x30000 0x30000 entry
EOF
    done
}

test_x86_32_refusals() {
    refuses x8632 <<'EOF'
instruction 1 nop; ret
instruction 0 int $0x80
instruction 0 sysenter
instruction 0 int3
instruction 0 mov %eax, %ds
instruction 0 pop %ss
instruction 0 lds (%eax), %ebx
instruction 0 mov %fs:0, %eax
instruction 0 mov %cs:0, %eax
instruction 0 ljmp $0x33, $0
instruction 0 lcall *(%eax)
instruction 0 pushf
instruction 0 popf
instruction 0 std
instruction 0 cli
instruction 0 endbr32
instruction 0 bt %eax, (%ebx)
instruction 0 bt %eax, %ebx
instruction 0 bt $1, %ebx
instruction 0 mov (%bx), %eax
instruction 0 .byte 0x66; jmp exit
instruction 0 fnstenv (%eax)
instruction 0 fxsave (%eax)
instruction 0 vzeroupper
instruction 0 rdtsc
bundle 30 .nops 30; mov $1, %eax
bundle 29 .nops 29; .byte 0xb8, 1, 0
branch-target 0 jmp 1f + 1; 1: mov $0x80cd, %eax
branch-target 0 jz 1f; and $-32, %eax; 1: jmp *%eax
branch-target 0 jmp exit + 5
branch-target 0 jmp . + 32
branch-target 0 jmp 0x40001000
indirect-branch 0 jmp *%eax
indirect-branch 3 and $-16, %eax; jmp *%eax
indirect-branch 3 and $-32, %ebx; jmp *%eax
indirect-branch 4 and $-32, %ax; jmp *%eax
indirect-branch 3 or $-32, %eax; jmp *%eax
indirect-branch 4 and $-32, %eax; inc %eax; jmp *%eax
indirect-branch 3 andl $-32, (%eax); jmp *(%eax)
indirect-branch 32 .nops 29; and $-32, %eax; jmp *%eax
indirect-branch 30 .nops 30; call *%eax
call-position 0 call exit
call-position 3 and $-32, %eax; call *%eax
EOF
}

test_x86_32_acceptances() {
    accepts x8632 5 <<'EOF'
1: and $-32, %eax; jmp *%eax; jz 1b; jmp exit
.nops 27; and $-32, %ecx; call *%ecx
mov %eax, 0x7fffffff(%ebx,%ecx,8); mov 4, %eax; mov %eax, %esp; leave; rep movsl; hlt; ud2
lock cmpxchg8b (%eax); lock xadd %ax, (%ebx); xchg %al, (%ecx); mfence; pause
fldt (%eax); fsin; fucomip; fnstcw (%eax); fnstsw %ax; ldmxcsr (%eax); pextrd $1, %xmm0, %esp
EOF
}

test_x86_64_refusals() {
    refuses x8664 <<'EOF'
instruction 0 ret
instruction 0 syscall
instruction 0 leave
instruction 0 popq (%rsp)
instruction 0 pushw %ax
instruction 0 mov %fs:0, %rax
instruction 0 wrfsbase %rax
instruction 0 movabs 0x1122334455, %eax
instruction 0 mov (%r15d), %eax
instruction 0 bts %rax, (%r15)
instruction 0 bt %eax, %ebx
instruction 0 int $0x80
instruction 0 mov %eax, %gs
instruction 0 mov %gs:(%r15), %eax
instruction 0 pushf
instruction 0 std
instruction 0 endbr64
instruction 0 wrmsr
instruction 0 xlat
instruction 0 maskmovdqu %xmm0, %xmm1
bundle 23 .nops 23; movabs $1, %rax
bundle 29 .nops 29; .byte 0xb8, 1, 0
branch-target 0 jmp 1f; mov %eax, %eax; 1: mov (%r15,%rax), %ebx
branch-target 0 jmp 1f; and $-32, %eax; 1: add %r15, %rax; jmp *%rax
branch-target 0 jmp 1f; and $-32, %eax; add %r15, %rax; 1: jmp *%rax
branch-target 0 jmp 1f; mov %eax, %esp; 1: add %r15, %rsp
branch-target 0 jmp 1f; mov %esi, %esi; add %r15, %rsi; 1: mov %edi, %edi; add %r15, %rdi; movsb
branch-target 0 .byte 0xe9; .long -0x30005
indirect-branch 3 and $-32, %eax; jmp *%rax
indirect-branch 7 and $-32, %rax; add %r15, %rax; jmp *%rax
indirect-branch 5 mov %eax, %eax; add %r15, %rax; jmp *%rax
indirect-branch 6 and $-32, %eax; add %r14, %rax; jmp *%rax
indirect-branch 6 and $-32, %eax; add %r15d, %eax; jmp *%rax
indirect-branch 8 and $-32, %eax; lea 1(%r15,%rax), %rax; jmp *%rax
indirect-branch 7 and $-32, %eax; lea (%r15,%rax,2), %rax; jmp *%rax
indirect-branch 0 jmp *(%r15)
indirect-branch 32 .nops 26; and $-32, %eax; add %r15, %rax; jmp *%rax
call-position 0 call exit
call-position 6 and $-32, %eax; add %r15, %rax; call *%rax
memory 0 mov (%rax), %ebx
memory 0 mov %ebx, (%r13)
memory 0 mov %ebx, (%r12)
memory 0 mov 0x20000, %ebx
memory 0 push (%rax)
memory 0 fldt (%rax)
memory 0 movups %xmm0, (%r15,%rax)
memory 2 mov %eax, %eax; mov (%rax,%r15), %ebx
memory 3 mov %rax, %rax; mov (%r15,%rax), %ebx
memory 3 mov %ax, %ax; mov (%r15,%rax), %ebx
memory 3 bsf %ebx, %eax; mov (%r15,%rax), %ebx
memory 1 nop; mov (%r15,%rax), %ebx
memory 3 mov %eax, %eax; nop; mov (%r15,%rax), %ebx
memory 32 .nops 30; mov %eax, %eax; mov (%r15,%rax), %ebx
memory 0 rep stosb
memory 5 mov %edi, %edi; add %r15, %rdi; rep movsb
reserved-register 0 mov %rax, %r15
reserved-register 0 mov $0, %r15b
reserved-register 0 pop %r15
reserved-register 0 xchg %r15, %rax
reserved-register 0 xadd %r15, (%rsp)
reserved-register 0 movq %xmm0, %r15
stack 0 mov %rax, %rsp
stack 0 sub $8, %rsp
stack 0 add %r15, %rsp
stack 0 pop %rbp
stack 0 mov $1, %spl
stack 0 and $-256, %rsp
stack 0 and $127, %rsp
stack 0 xchg %eax, %esp; add %r15, %rsp
stack 0 cmovz %eax, %ebp; add %r15, %rbp
stack 0 mov %esp, %ebp; push %rax
stack 0 mov %eax, %esp; add %r15, %rbp
stack 30 .nops 30; mov %eax, %esp; add %r15, %rsp
EOF
}

test_x86_64_acceptances() {
    accepts x8664 5 <<'EOF'
1: pop %r11; and $-32, %r11d; add %r15, %r11; jmp *%r11; jz 1b
.nops 24; and $-32, %eax; add %r15, %rax; call *%rax
mov %eax, %r11d; mov (%r15,%r11), %ecx; mov 8(%rbp,%rcx,8), %edx; lea (%rax,%rbx), %rcx
mov 0x7fffffff(%r15), %eax; mov -8(%rsp), %ah; mov $1, %ch; mov 1b(%rip), %eax; push %r15
sub $8, %esp; add %r15, %rsp; mov (%rsp), %ebp; lea (%rbp,%r15), %rbp; mov %rbp, %rsp; and $-128, %rsp
mov %esi, %esi; lea (%r15,%rsi), %rsi; mov %edi, %edi; lea (%r15,%rdi), %rdi; rep movsq
.nops 11; .nops 10; .nops 7; bt $1, %eax
EOF
}

test_arm_refusals() {
    refuses arm32 <<'EOF'
instruction 0 svc #0
instruction 0 .word 0xfa000000
instruction 0 bxj r0
instruction 0 setend be
instruction 0 cpsid i
instruction 0 ldrt r0, [sp]
instruction 0 strbt r0, [sp]
instruction 0 mrc p15, 0, r0, c13, c0, 3
instruction 0 msr CPSR_x, r0
instruction 0 ldm sp, {r0}^
instruction 0 swp r0, r1, [r2]
instruction 0 ldc p14, c5, [sp]
instruction 0 .word 0xe49dd004
instruction 0 .word 0xe5bf0004
instruction 4 nop; .word 0xe125be70
branch-target 0 b 1f; bic r0, r0, #0xc0000000; 1: ldr r1, [r0]
branch-target 0 b 1f; bic lr, lr, #0xc000000f; 1: bx lr
branch-target 0 b 1f; mov sp, r0; 1: bic sp, sp, #0xc0000000
branch-target 0 b 1f; .p2align 4; .word 0xe125be70; 1: svc #0
branch-target 0 b exit + 4
branch-target 0 b . + 0x1000
entry 0 .word 0xe125be70
indirect-branch 0 bx lr
indirect-branch 0 pop {r4, pc}
indirect-branch 0 mov pc, lr
indirect-branch 0 ldr pc, [sp]
indirect-branch 4 bic lr, lr, #0xc0000000; bx lr
indirect-branch 4 bic r0, r0, #0xc000000f; bx lr
indirect-branch 4 biceq lr, lr, #0xc000000f; bx lr
indirect-branch 16 nop; nop; nop; bic lr, lr, #0xc000000f; bx lr
call-position 0 bl exit
call-position 4 bic r0, r0, #0xc000000f; blx r0
memory 0 ldr r0, [r1]
memory 0 stm r1, {r2, r3}
memory 0 ldrex r0, [r1]
memory 0 vstr d0, [r1]
memory 0 vst1.8 {d0}, [r1]
memory 0 vld1.8 {d0}, [sp], r1
memory 0 ldr r0, [sp, r1]
memory 0 str r0, [pc]
memory 4 bic r1, r1, #0x80000000; str r0, [r1]
memory 4 bic r2, r1, #0xc0000000; str r0, [r1]
memory 4 biceq r1, r1, #0xc0000000; strne r0, [r1]
memory 4 bicseq r1, r1, #0xc0000000; streq r0, [r1]
memory 16 nop; nop; nop; bic r1, r1, #0xc0000000; str r0, [r1]
reserved-register 0 mov r9, r0
reserved-register 0 mov r0, r9
reserved-register 0 ldr r0, [r9]
reserved-register 0 ldrd r8, r9, [sp]
reserved-register 0 pop {r8, r9}
stack 0 sub sp, sp, #8; nop
stack 0 ldr sp, [sp]; nop
stack 0 ldrd r12, sp, [sp]; nop
stack 0 mov sp, r0; biceq sp, sp, #0xc0000000
stack 0 movseq sp, r0; biceq sp, sp, #0xc0000000
stack 12 nop; nop; nop; mov sp, r0; bic sp, sp, #0xc0000000
EOF
}

# The linker script fills the last bundle, so this program is linked without it.
test_arm_code_must_end_with_a_whole_word() {
    local code
    for code in 'nop' '.word 0xe125be70'; do
        assemble arm32 program "nop; .p2align 4; $code; .section .tail, \"ax\"; .byte 0"
        write cut.ld 'PHDRS { text PT_LOAD; } SECTIONS { .text 0x20000 : { *(.text) *(.tail) } :text }'
        arm-linux-gnueabihf-ld -z noexecstack -T cut.ld -o program program.o
        run 1 tcrun-sandbox --validate program
        assert_contains 'rule bundle: the code ends inside a word'
    done
}

test_arm_acceptances() {
    accepts arm32 4 <<'EOF'
1: bic lr, lr, #0xc000000f; bx lr; beq 1b; b exit
nop; nop; bicne r0, r0, #0xc000000f; blxne r0
bic ip, r1, #0xc0000000; ldrd r0, r1, [ip, #-8]; biceq r1, r1, #0xc0000000; strbeq r0, [r1], #1
push {r4, lr}; vpop {d8-d15}; ldr r0, 2f; add r0, pc, #4; .word 0xe125be70; 2: svc #0; bx lr; mov r9, r0
subeq sp, sp, r0; biceq sp, sp, #0xc0000000; bic sp, r0, #0xc0000000; udf #0
bic r0, r0, #0xc0000000; strex r1, r2, [r0]; dmb ish; sdiv r0, r1, r2
vfma.f64 d0, d1, d2; vmrs APSR_nzcv, fpscr; vadd.i32 q0, q1, q2; vld1.8 {d0, d1}, [sp]!
EOF
}
