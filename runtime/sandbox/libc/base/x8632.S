#define BUNDLE_SHIFT 5
#include "runtime/sandbox/libc/base/routine.inc"

    .macro resume // at %ecx
    .bundle_lock
    andl $-32, %ecx
    jmp *%ecx
    .bundle_unlock
    .endm

routine setjmp, _setjmp, sigsetjmp, __sandbox_save_registers
    popl %ecx
    movl (%esp), %eax
    movl %ebp, (%eax)
    movl %ecx, 4(%eax)
    movl %esp, 8(%eax)
    movl %ebx, 12(%eax)
    movl %esi, 16(%eax)
    movl %edi, 20(%eax)
    xorl %eax, %eax
    resume

routine __sandbox_land
    movl 12(%esp), %edx // and on into the next

routine longjmp, _longjmp, siglongjmp
    movl 4(%esp), %ecx
    movl 8(%esp), %eax
    cmpl $1, %eax // 0 becomes 1
    adcl $0, %eax
    movl 12(%ecx), %ebx
    movl 16(%ecx), %esi
    movl 20(%ecx), %edi
.Lrestore:
    movl (%ecx), %ebp
    movl 8(%ecx), %esp
    movl 4(%ecx), %ecx
    resume

routine __Sz_builtin_setjmp
    popl %ecx
    movl (%esp), %eax
    movl %ecx, 4(%eax)
    xorl %eax, %eax
    resume

routine __Sz_builtin_longjmp
    movl 4(%esp), %ecx
    movl $1, %eax
    jmp .Lrestore

// MXCSR, with the exceptions of the x87 added.
routine __sandbox_float_state
    pushl %eax
    stmxcsr (%esp)
    fnstsw %ax
    andl $0x3f, %eax
    popl %edx
    orl %edx, %eax
    popl %ecx
    resume

// The x87 takes the same rounding mode, three bits lower.
routine __sandbox_set_float_state
    popl %ecx
    ldmxcsr (%esp)
    shrl $3, (%esp)
    andl $0xc00, (%esp)
    orl $0x37f, (%esp)
    fnclex
    fldcw (%esp)
    resume

    .p2align BUNDLE_SHIFT
