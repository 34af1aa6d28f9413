// Room for the registers of any target; ARM saves the most.
#ifndef _MACHINE_SETJMP_H
#define _MACHINE_SETJMP_H

_BEGIN_STD_C

typedef __INT64_TYPE__ jmp_buf[13];
typedef jmp_buf sigjmp_buf;

int _setjmp(jmp_buf) __attribute__((__returns_twice__));
int sigsetjmp(sigjmp_buf, int) __attribute__((__returns_twice__));
void _longjmp(jmp_buf, int) __attribute__((__noreturn__));
void siglongjmp(sigjmp_buf, int) __attribute__((__noreturn__));

_END_STD_C

#endif
