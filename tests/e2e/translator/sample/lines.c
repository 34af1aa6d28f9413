// Prints where each call of `here` returns to, and the function, file and line that a debugger should show.
#include <stdio.h>

#define HERE() here(__func__, __FILE__, __LINE__)

volatile int rounds = 2;

__attribute__((noinline)) static void here(const char *function, const char *file, int line) {
    printf("%p %s %s:%d\n", (char *)__builtin_return_address(0) - 1, function, file, line);
}

__attribute__((always_inline)) static inline void inlined(const char *function, int line) {
    here(function, __FILE__, line);
}

__attribute__((noinline, section(".text.apart"))) void apart(void) {
    HERE();
    inlined(__func__, __LINE__);
    rounds++;
}

int main(void) {
    HERE();
    for (int i = 0; i < rounds; i++) {
        HERE();
#line 7000 "/elsewhere/other.h"
        HERE();
#line 3 "/elsewhere/other.h"
        HERE();
    }
    apart();
    HERE();
    return 0;
}
