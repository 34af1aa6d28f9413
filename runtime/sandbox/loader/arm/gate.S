// Crossing into an ARM sandbox and back.
#include "runtime/sandbox/loader/arm/gate.h"

    .syntax unified
    .arm
    .fpu vfpv3
    .text
    .globl gate_enter, gate_leave
    .type gate_enter, %function
    .type gate_leave, %function

gate_enter:
    push {r4-r11, lr}
    vpush {d8-d15}
    str sp, [r0, #GATE_HOST_STACK]
    mov r1, #0
    .irp number, 0, 1, 2, 3, 4, 5, 6, 7
    vmov d\number, r1, r1
    .endr
    ldr r2, [r0, #GATE_HAS_32_DOUBLES]
    cmp r2, #0
    beq 1f
    .irp number, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    vmov d\number, r1, r1
    .endr
1:  msr APSR_nzcvqg, r1
    ldr r1, [r0, #GATE_FLOAT_STATUS]
    vmsr fpscr, r1
    add r1, r0, #GATE_DOUBLES
    vldm r1, {d8-d15}
    ldr sp, [r0, #GATE_STACK]
    ldr lr, [r0, #GATE_LINK]
    str r0, [r0, #GATE_REGISTERS + 4 * 9]
    add r0, r0, #GATE_REGISTERS
    ldm r0, {r0-r12}
    ldr pc, [r9, #GATE_COUNTER]

gate_leave:
    str sp, [r9, #GATE_STACK]
    str lr, [r9, #GATE_LINK]
    add lr, r9, #GATE_REGISTERS
    stm lr, {r0-r12}
    add r1, r9, #GATE_DOUBLES
    vstm r1, {d8-d15}
    vmrs r1, fpscr
    str r1, [r9, #GATE_FLOAT_STATUS]
    // The program may have set a vector length, which would change what the host's moves do.
    mov r1, #0
    vmsr fpscr, r1
    ldr sp, [r9, #GATE_HOST_STACK]
    vpop {d8-d15}
    pop {r4-r11, pc}

    .section .note.GNU-stack, "", %progbits
