// Each way in which hardened code must go on working, and with an argument a fault that it must catch.
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>
#define APART __attribute__((noinline)) static

static volatile int length, zero;

APART int fill(volatile char *bytes, int count) {
    for (int i = 0; i < count; i++)
        bytes[i] = (char)(i + 1);
    return bytes[0];
}

APART int overrun(void) {
    int other = 3;
    char text[20];
    return fill((char *)&other, 1) + fill(text, length) + other;
}

APART int overrun_scalar(void) {
    long cell;
    return fill((char *)&cell, length == 20 ? sizeof cell : length);
}

// Each touches only the far end of its memory.
#define FRAME(name, size) \
    APART int name(void) { \
        char bytes[size]; \
        return fill(bytes, 1); \
    }
FRAME(medium, 24000)
FRAME(large, 200000)
FRAME(variable, 24000 + zero)

// The stack has 8 KiB, then a page that may not be touched, and then other memory.
APART void on_small_stack(int (*function)(void)) {
    static ucontext_t outer, inner;
    enum { OTHER = 1 << 18, PAGE = 4096, STACK = 8192 };
    char *memory = mmap(NULL, OTHER + PAGE + STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(memory + OTHER, PAGE, PROT_NONE);
    getcontext(&inner);
    inner.uc_stack = (stack_t){.ss_sp = memory + OTHER + PAGE, .ss_size = STACK};
    inner.uc_link = &outer;
    makecontext(&inner, (void (*)(void))function, 0);
    swapcontext(&outer, &inner);
}

APART int branches(int (*function)(void), int which) {
    static void *const labels[] = {&&even, &&odd};
    static jmp_buf place;
    if (!setjmp(place))
        longjmp(place, 1);
    switch (which) {
    case 0: zero *= 2;
    case 1: which += function();
    case 2: zero *= 3;
    case 3: which += function();
    case 4: zero *= 5;
    }
    goto *labels[which & 1];
even:
    return which;
odd:
    return -which;
}

int main(int count, char **words) {
    int (*const volatile functions[])(void) = {overrun, overrun_scalar, medium, large, variable};
    length = count > 1 ? 64 : 20;
    if (count > 1 && atoi(words[1]) < 2)
        return functions[atoi(words[1])]() & 0;
    if (count > 1)
        on_small_stack(functions[atoi(words[1])]);
    else
        for (int i = 0; i < 5; i++)
            printf("%d ", branches(functions[i], i) + functions[i]());
    return 0;
}
