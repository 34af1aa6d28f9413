// Calls that only clang 19 has, or that it lays out anew. Built as calls.c is.
#include <stdio.h>

struct Halves { _Float16 a, b, c; };
typedef _BitInt(200) Huge;

_Float16 halves(_Float16 a, int b, _Float16 c, struct Halves d, _Complex _Float16 e);
_Complex _Float16 swapped(_Float16 a, _Float16 b);
double huge(Huge a, int b, Huge c);
#ifdef __x86_64__
// Only one register is left for `f`, so all of it goes on the stack.
long straddling(long a, long b, long c, long d, long e, __int128 f, long g, __int128 h);
#endif

#ifdef CALLEE
_Float16 halves(_Float16 a, int b, _Float16 c, struct Halves d, _Complex _Float16 e) { return a / b - c * d.c + d.a - __imag__ e; }
_Complex _Float16 swapped(_Float16 a, _Float16 b) { return (_Complex _Float16){b, a}; }
double huge(Huge a, int b, Huge c) { return (long long)((a / c + a % c) >> b); }
#ifdef __x86_64__
long straddling(long a, long b, long c, long d, long e, __int128 f, long g, __int128 h) {
    return a + b + c + d + e + (long)(f >> 64) * 100 + (long)f * 1000 + g * 10000 + (long)(h >> 64) * 100000;
}
#endif
#else
int main(int count, char **arguments) {
    (void)arguments;
    _Complex _Float16 pair = swapped(count, 0.1);
    printf("%g %g\n", (double)halves(count, 3, 0.7, (struct Halves){2, 3, 5}, pair), (double)__real__ pair);
    printf("%.17g\n", huge(-((Huge)count << 190) - 12345, 70, ((Huge)7 << 75) + 1));
#ifdef __x86_64__
    printf("%ld\n", straddling(count, 2, 3, 4, 5, ((__int128)6 << 64) + 7, 8, (__int128)9 << 64));
#endif
    return 0;
}
#endif
