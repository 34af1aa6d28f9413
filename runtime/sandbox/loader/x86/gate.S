// Crossing into an x86-32 or x86-64 sandbox and back, from a 64-bit host. The services compute nothing in
// floating point, so MXCSR and the x87 unit stay the program's throughout.
#include "runtime/sandbox/loader/x86/gate.h"

#ifdef __x86_64__

#define RECORDED rax, rcx, rdx, rbx, rbp, rsi, rdi, r12, r13, r14, r15

    .text
    .globl gate_enter, gate_leave, gate_reset_floating_point

gate_enter:
    .irp register, rbx, rbp, r12, r13, r14, r15
    push %\register
    .endr
    mov %rdi, %r11
    mov %rsp, GATE_HOST_STACK(%r11)
    mov %ss, GATE_HOST_SEGMENT(%r11)
    .set slot, GATE_REGISTERS
    .irp register, RECORDED
    mov slot(%r11), %\register
    .set slot, slot + 8
    .endr
    .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    pxor %xmm\number, %xmm\number
    .endr
    .irp register, r8d, r9d, r10d
    xor %\register, %\register
    .endr
    // Only x86-32 has segments of its own. On x86-64, r11 ends as it does after any masked return.
    cmpq $0, GATE_DATA_SEGMENT(%r11)
    jne 1f
    mov GATE_STACK(%r11), %rsp
    mov GATE_FRAME(%r11), %r11
    jmp *%r11
1:  mov GATE_DATA_SEGMENT(%r11), %ds
    mov GATE_DATA_SEGMENT(%r11), %es
    lea GATE_FRAME(%r11), %rsp
    xor %r11d, %r11d
    // Sets the mode, the stack and the flags in one step.
    iretq

gate_leave:
    .set slot, GATE_REGISTERS
    .irp register, RECORDED
    mov %\register, slot(%r11)
    .set slot, slot + 8
    .endr
    mov %rsp, GATE_STACK(%r11)
    mov GATE_HOST_SEGMENT(%r11), %ss
    mov GATE_HOST_STACK(%r11), %rsp
    cld
    .irp register, r15, r14, r13, r12, rbp, rbx
    pop %\register
    .endr
    ret

gate_reset_floating_point:
    // fninit only marks the registers as empty.
    fninit
    .rept 8
    fldz
    .endr
    fninit
    movl $0x1f80, -4(%rsp)
    ldmxcsr -4(%rsp)
    ret

#endif

    .section .note.GNU-stack, "", %progbits
