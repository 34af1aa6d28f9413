// Lets a program print numbers both natively and in the sandbox, where it then needs no C library.
#include <stdint.h>

#define APART __attribute__((noinline))

int main(void);

#ifdef NATIVE
#include <unistd.h>
#else
#include "runtime/sandbox/abi.h"

#define write ((int (*)(int, const void *, unsigned))SANDBOX_TRAMPOLINE(SANDBOX_WRITE))

void _start(void) { ((void (*)(int))SANDBOX_TRAMPOLINE(SANDBOX_EXIT))(main()); }
#endif

APART static void show(uint64_t number) {
    char line[17];
    for (int i = 0; i < 16; i++)
        line[i] = "0123456789abcdef"[number >> (60 - 4 * i) & 15];
    line[16] = '\n';
    write(1, line, sizeof line);
}
