// Unwinds through frames of every shape. Each must be counted, and give back the registers that it saved.
#include <alloca.h>
#include <cstdarg>
#include <cstdio>
#include <exception>
#include <unwind.h>

#define APART __attribute__((noinline))

struct Large { int words[30]; };
struct Noisy { int number; ~Noisy() { printf("~%d %d\n", number, std::uncaught_exceptions()); } };

volatile int integer = 3;
volatile double real = 0.5;
void *volatile escaped;

APART void bottom() {
    int depth = 0;
    _Unwind_Backtrace([](_Unwind_Context *, void *count) { return ++*static_cast<int *>(count), _URC_NO_REASON; }, &depth);
    throw depth;
}

APART void many_registers() {
    int a = integer, b = integer + 1, c = integer + 2, d = integer + 3, e = integer + 4, f = integer + 5, g = integer + 6;
    double u = real, v = real + 1, w = real + 2, x = real + 3, y = real + 4;
    if (integer)
        bottom();
    integer = a, integer = b, integer = c, integer = d, integer = e, integer = f, integer = g;
    real = u, real = v, real = w, real = x, real = y;
}

template <int size> APART void sized(void (*next)()) {
    char bytes[size];
    escaped = bytes;
    next();
    escaped = bytes;
}

APART void moving() {
    Noisy noisy{integer};
    double kept = real;
    escaped = alloca(integer * 100);
    sized<70000>([] { sized<500>([] { sized<260>(many_registers); integer = 0; }); integer = 0; });
    real = kept;
}

APART void variadic(int first, ...) {
    va_list list;
    va_start(list, first);
    Noisy noisy{va_arg(list, int)};
    moving();
}

APART void by_value(int first, int second, Large large) {
    variadic(first, large.words[0] + large.words[29] + second);
    integer = 0;
}

int main() {
    int a = integer * 2, b = integer * 3, c = integer * 5;
    double x = real * 7, y = real * 11;
    try {
        by_value(1, 2, Large{{40}});
    } catch (int depth) {
        printf("%d %d %d %d %g %g\n", depth, a, b, c, x, y);
    }
}
