// The buffer of __builtin_setjmp holds the frame pointer, where to resume, and the stack pointer. The caller
// stores the first and the last, and expects no other register to survive.
#include "runtime/szrt.h"

HELPER(void, do_nothing, (void)) {
}

#define ROUTINE(name, instructions) \
    __asm__(".text\n.balign 4\n.globl " name "\n.hidden " name "\n.type " name ", %function\n" name \
            ":\n" instructions "\n")

#if defined __i386__
ROUTINE("__Sz_builtin_setjmp",
        "movl 4(%esp), %ecx; movl (%esp), %eax; movl %eax, 4(%ecx); xorl %eax, %eax; ret");
ROUTINE("__Sz_builtin_longjmp",
        "movl 4(%esp), %ecx; movl (%ecx), %ebp; movl 8(%ecx), %esp; movl $1, %eax; jmp *4(%ecx)");
#elif defined __x86_64__
ROUTINE("__Sz_builtin_setjmp", "movq (%rsp), %rax; movq %rax, 8(%rdi); xorl %eax, %eax; ret");
ROUTINE("__Sz_builtin_longjmp", "movq (%rdi), %rbp; movq 16(%rdi), %rsp; movl $1, %eax; jmp *8(%rdi)");
#elif defined __arm__
ROUTINE("__Sz_builtin_setjmp", "str lr, [r0, #4]; mov r0, #0; bx lr");
ROUTINE("__Sz_builtin_longjmp", "ldr r11, [r0]; ldr sp, [r0, #8]; ldr r1, [r0, #4]; mov r0, #1; bx r1");
#endif
