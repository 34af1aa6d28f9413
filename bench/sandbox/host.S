// What host.c cannot say, and the floating-point state for the C library. There is no setjmp.
    .globl host_entry, host_enter, host_system_call, __sandbox_float_state
    .text

#ifdef __x86_64__
host_entry:
    movq %rsp, %rdi
    call host_start

// The stack continues below the SandboxStart.
host_enter:
    movq %rdi, %rsp
    call _start

host_system_call:
    movq %rdi, %rax
    movq %rsi, %rdi
    movq %rdx, %rsi
    movq %rcx, %rdx
    movq %r8, %r10
    movq %r9, %r8
    movq 8(%rsp), %r9
    syscall
    ret

__sandbox_float_state:
    stmxcsr -4(%rsp)
    movl -4(%rsp), %eax
    ret
#else
host_entry:
    movl %esp, %eax
    subl $12, %esp
    pushl %eax
    call host_start

host_enter:
    movl 4(%esp), %eax
    leal -12(%eax), %esp
    pushl %eax
    call _start

host_system_call:
    pushl %ebx
    pushl %esi
    pushl %edi
    pushl %ebp
    movl 20(%esp), %eax
    movl 24(%esp), %ebx
    movl 28(%esp), %ecx
    movl 32(%esp), %edx
    movl 36(%esp), %esi
    movl 40(%esp), %edi
    movl 44(%esp), %ebp
    call *host_kernel_entry
    popl %ebp
    popl %edi
    popl %esi
    popl %ebx
    ret

__sandbox_float_state:
    pushl %eax
    stmxcsr (%esp)
    popl %eax
    ret
#endif

    .section .note.GNU-stack, "", %progbits
