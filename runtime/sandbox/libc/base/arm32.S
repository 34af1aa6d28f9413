#define BUNDLE_SHIFT 4
#include "runtime/sandbox/libc/base/routine.inc"

    .macro resume // at lr
    .bundle_lock
    bic lr, lr, #0xC000000F
    bx lr
    .bundle_unlock
    .endm

    .macro access instruction:vararg // through r0
    .bundle_lock
    bic r0, r0, #0xC0000000
    \instruction
    .bundle_unlock
    .endm

routine setjmp, _setjmp, sigsetjmp
    mov ip, sp
    access stm r0!, {r4-r8, r10, r11, ip, lr}
    access vstm r0, {d8-d15}
    mov r0, #0
    resume

routine longjmp, _longjmp, siglongjmp
    access ldm r0!, {r4-r8, r10, r11, ip, lr}
    access vldm r0, {d8-d15}
    movs r0, r1
    moveq r0, #1
.Lrestore:
    .bundle_lock
    mov sp, ip
    bic sp, sp, #0xC0000000
    .bundle_unlock
    resume

routine __Sz_builtin_setjmp
    access str lr, [r0, #4]
    mov r0, #0
    resume

routine __Sz_builtin_longjmp
    access ldm r0, {r1, r2, ip}
    mov r11, r1
    mov lr, r2
    mov r0, #1
    b .Lrestore

routine __sandbox_float_state
    vmrs r0, fpscr
    resume

routine __sandbox_set_float_state
    vmsr fpscr, r0
    resume

    .p2align BUNDLE_SHIFT
