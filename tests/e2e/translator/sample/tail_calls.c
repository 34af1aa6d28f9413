// Calls in tail position. The chain of ping and pong would need far more than a stack holds.
#include <stdarg.h>
#include <stdio.h>

#define APART __attribute__((noinline))

volatile int one = 1;
va_list list;

int ping(int left, int sum);
int (*volatile next)(int, int) = ping;

APART int read_one(void) { return one; }
// The first call makes the function save registers, which it must restore before it jumps.
APART int pong(int left, int sum) { return next(left - read_one(), sum + 2); }
APART int ping(int left, int sum) { return left ? pong(left, sum + 1) : sum; }

APART double variadic(int count, ...) {
    va_list arguments;
    va_start(arguments, count);
    double value = va_arg(arguments, double);
    va_end(arguments);
    return value * count;
}

APART double to_variadic(double value) { return variadic(2, value); }

APART int first_listed(void) {
    volatile char filling[256];
    for (int i = 0; i < 256; i++)
        filling[i] = 0;
    return va_arg(list, int);
}

// The list is no local variable, but it points into this frame.
APART int with_list(int count, ...) {
    va_start(list, count);
    return first_listed();
}

APART int seven(int a, int b, int c, int d, int e, int f, int g) { return a + b + c + d + e + f + g; }
APART int with_stack_arguments(int a) { return seven(a, 2, 3, 4, 5, 6, a + 6); }

APART int peek(volatile int *place) { return read_one() + *place; }

APART int with_local(int a) {
    int local = a;
    return peek(&local);
}

// On x86 the caller must pop the result, or the x87 stack fills up.
APART long double extended(void) { return one * 1.25L; }
APART void dropped(void) { extended(); }

int main(void) {
    int count = 0;
    for (; count < 9 * one; count++)
        dropped();
    printf("%d %g %d %d %d %d %Lg\n", ping(10000000 * one, 0), to_variadic(1.75 * one), with_list(1, 42),
           with_stack_arguments(one), with_local(6 * one), count, extended());
}
