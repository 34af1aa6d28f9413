#define BUNDLE_SHIFT 5
#include "runtime/sandbox/libc/base/routine.inc"

    .macro resume // at %r11
    .bundle_lock
    andl $-32, %r11d
    addq %r15, %r11
    jmp *%r11
    .bundle_unlock
    .endm

    .macro save register, offset
    .bundle_lock
    movl %edi, %edi
    mov \register, \offset(%r15, %rdi)
    .bundle_unlock
    .endm

    .macro load register, offset
    .bundle_lock
    movl %edi, %edi
    mov \offset(%r15, %rdi), \register
    .bundle_unlock
    .endm

    .macro load_pointer name, offset
    load %ecx, \offset
    .bundle_lock
    movl %ecx, %e\name
    addq %r15, %r\name
    .bundle_unlock
    .endm

routine setjmp, _setjmp, sigsetjmp, __sandbox_save_registers
    popq %r11
    save %ebp, 0
    save %r11d, 4
    save %esp, 8
    save %rbx, 16
    save %r12, 24
    save %r13, 32
    save %r14, 40
    xorl %eax, %eax
    resume

routine longjmp, _longjmp, siglongjmp, __sandbox_land
    movl %esi, %eax
    cmpl $1, %eax // 0 becomes 1
    adcl $0, %eax
    load %rbx, 16
    load %r12, 24
    load %r13, 32
    load %r14, 40
.Lrestore:
    load_pointer bp, 0
    load %r11d, 4
    load_pointer sp, 8
    resume

routine __Sz_builtin_setjmp
    popq %r11
    save %r11d, 4
    xorl %eax, %eax
    resume

routine __Sz_builtin_longjmp
    movl $1, %eax
    jmp .Lrestore

// MXCSR, with the exceptions of the x87 added.
routine __sandbox_float_state
    stmxcsr -4(%rsp)
    fnstsw %ax
    andl $0x3f, %eax
    orl -4(%rsp), %eax
    popq %r11
    resume

// The x87 takes the same rounding mode, three bits lower.
routine __sandbox_set_float_state
    movl %edi, -4(%rsp)
    ldmxcsr -4(%rsp)
    shrl $3, %edi
    andl $0xc00, %edi
    orl $0x37f, %edi
    movl %edi, -4(%rsp)
    fnclex
    fldcw -4(%rsp)
    popq %r11
    resume

    .p2align BUNDLE_SHIFT
