// Both ends of many kinds of call. Built once as the callers and once with -DCALLEE, by different back ends.
#include <stdarg.h>
#include <stdio.h>

typedef int Words __attribute__((vector_size(16)));
#ifdef NARROW_VECTORS
typedef float Wide __attribute__((vector_size(16)));
#else
typedef double Wide __attribute__((vector_size(32)));
#endif
struct Odd { char bytes[7]; };
struct Mixed { char tag; double value; short count; };
struct Large { int items[101]; char last[3]; };
struct __attribute__((aligned(64))) Line { int items[3]; };
struct Pair { float x, y; long tag; };
#if defined NARROW_VECTORS && defined __i386__
// gcc aligns an argument that holds a vector, and clang 14 does not.
struct Aligned { int words[4], extra; };
#else
struct Aligned { Words words; int extra; };
#endif

int narrow(signed char a, unsigned char b, short c, unsigned short d, _Bool e);
signed char narrow_result(int value);
long long wide(int a, long long b, int c, unsigned long long d);
long double floats(float a, double b, long double c, int d, long double e);
float _Complex small_complex(float _Complex a);
long double _Complex large_complex(long double _Complex a, double _Complex b);
struct Mixed structs(struct Odd a, struct Mixed b, struct Large c, struct Aligned d);
Words vectors(Words a, int b, Words c, Words d, Words e, Words f);
Wide wide_vectors(Wide a, Wide b);
double variadic(const char *kinds, ...);
__attribute__((regparm(3))) long long in_registers(int a, long long b, int c);
__attribute__((regparm(2))) struct Mixed result_in_register(int a, int b);
__attribute__((stdcall)) struct Mixed callee_pops(int a, double b);
__attribute__((fastcall)) int fast_call(int a, double b, char c, int d);
double crowded(double a, long b, float c, struct Pair d, char e, double f, double g, double h, double i, void *j, short k,
               struct Pair l, float m, double n, long long o, int p, ...);
#ifdef __x86_64__
int lines(int a, struct Line b, int c, ...);
__int128 widest(int a, __int128 b, __int128 c);
__float128 quads(__float128 a, double b, __float128 c);
#endif
int is_stack_aligned(void);
int calls_back(int (*callback)(int, double), int count);

#ifdef CALLEE
int narrow(signed char a, unsigned char b, short c, unsigned short d, _Bool e) { return a * 3 + b * 5 + c * 7 + d * 11 + e; }
signed char narrow_result(int value) { return value; }
long long wide(int a, long long b, int c, unsigned long long d) { return a * b + c * d; }
long double floats(float a, double b, long double c, int d, long double e) { return a - b * c + d / e; }
float _Complex small_complex(float _Complex a) { return a * a; }
long double _Complex large_complex(long double _Complex a, double _Complex b) { return a - b; }

struct Mixed structs(struct Odd a, struct Mixed b, struct Large c, struct Aligned d) {
    c.items[0] += a.bytes[6];
    return (struct Mixed){a.bytes[0] + c.last[2], b.value + c.items[100] + c.items[0], b.count + d.words[3] + d.extra};
}

Words vectors(Words a, int b, Words c, Words d, Words e, Words f) { return (a + b) * c - d + e * f; }
Wide wide_vectors(Wide a, Wide b) { return a / b; }

double variadic(const char *kinds, ...) {
    va_list list, copy;
    va_start(list, kinds);
    va_copy(copy, list);
    double sum = va_arg(copy, int);
    for (; *kinds; kinds++)
        sum = sum * 3 + (*kinds == 'i'   ? va_arg(list, int)
                         : *kinds == 'l' ? va_arg(list, long long)
                         : *kinds == 'd' ? va_arg(list, double)
                         : *kinds == 'x' ? va_arg(list, long double)
                         : *kinds == 'v' ? va_arg(list, Words)[2]
                                         : va_arg(list, struct Mixed).value);
    va_end(copy);
    va_end(list);
    return sum;
}

__attribute__((regparm(3))) long long in_registers(int a, long long b, int c) { return a * b - c; }
__attribute__((regparm(2))) struct Mixed result_in_register(int a, int b) { return (struct Mixed){a, b, a - b}; }
__attribute__((stdcall)) struct Mixed callee_pops(int a, double b) { return (struct Mixed){a, b, 3}; }
__attribute__((fastcall)) int fast_call(int a, double b, char c, int d) { return a - b * c + d; }
int is_stack_aligned(void) { return ((unsigned long)__builtin_frame_address(0) + 2 * sizeof(long)) % 16 == 0; }

double crowded(double a, long b, float c, struct Pair d, char e, double f, double g, double h, double i, void *j, short k,
               struct Pair l, float m, double n, long long o, int p, ...) {
    va_list list;
    va_start(list, p);
    double rest = va_arg(list, double);
    rest -= va_arg(list, int);
    va_end(list);
    const double all[] = {a, b, c, d.x, d.y, d.tag, e, f, g, h, i, !j, k, l.x, l.y, l.tag, m, n, o, p};
    for (unsigned index = 0; index < sizeof all / sizeof *all; index++)
        rest = rest * 3 + all[index];
    return rest;
}

#ifdef __x86_64__
int lines(int a, struct Line b, int c, ...) {
    va_list list;
    va_start(list, c);
    struct Line d = va_arg(list, struct Line);
    va_end(list);
    return a + b.items[2] * 3 + c * 5 + d.items[1] * 7;
}

__int128 widest(int a, __int128 b, __int128 c) { return b * a - c; }
__float128 quads(__float128 a, double b, __float128 c) { return a / b - c; }
#endif

int calls_back(int (*callback)(int, double), int count) {
    int a = 1, b = 2, c = 3, d = 4, e = 5;
    for (int i = 0; i < count; i++)
        a += callback(b, c), b ^= d, c += e, d += a, e -= i;
    return a + b + c + d + e;
}
#else
static int callback(int a, double b) { return narrow(a, a, b, b, a & 1) % 100; }
static void show(struct Mixed mixed) { printf("%d %g %d\n", mixed.tag, mixed.value, mixed.count); }

int main(int count, char **arguments) {
    (void)arguments;
    // Ten rounds overflow the x87 stack if a result is left on it, and drift the stack if a pop is missed.
    for (int i = count; i < 11; i++) {
        printf("%d %d\n", narrow(-i, 200 + i, -30000, 60000, i & 1), narrow_result(250 * i));
        printf("%lld\n", wide(-i, 1LL << 40, 7, -3ULL));
        floats(1, 2, 3, 4, 5);
        printf("%La\n", floats(i / 3.0f, 0.1, 1 / 3.0L, i, 7.0L));
        float _Complex small = small_complex(i + 2.0if);
        long double _Complex large = large_complex(i + 0.1Li, 3 - 4.0i);
        printf("%g %g %La %La\n", __real__ small, __imag__ small, __real__ large, __imag__ large);
        struct Large big = {.items = {[0] = i, [100] = 9}, .last = {1, 2, 3}};
        show(structs((struct Odd){{1, [6] = i}}, (struct Mixed){1, 2.5, 3}, big, (struct Aligned){{1, 2, 3, 4}, 5}));
        Words words = {i, 2, 3, 4}, sum = vectors(words, 5, words + 1, words + 2, words + 3, words + 4);
        Wide quotient = wide_vectors((Wide){1, 2, 3, i}, (Wide){4, 5, 6, 7});
        printf("%d %d %d %g %g\n", big.items[0], sum[0], sum[3], quotient[0], quotient[3]);
        printf("%.17g\n", variadic("ildxvsi", i, 1LL << 33, 0.25, 0.5L, words, (struct Mixed){1, 6.5, 2}, -1));
        printf("%lld %d\n", in_registers(i, -5000000000, 3), fast_call(i, 2.5, 4, 100));
        show(result_in_register(i, 20));
        show(callee_pops(i, 1.5));
        printf("%.17g\n", variadic("iddddddddddiiiiiil", i, 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 1, 2, 3, 4, 5, 6, -7LL));
        printf("%.17g\n", crowded(i, -2, 3, (struct Pair){4, 5, 6}, -7, 8, 9, 10, 11, NULL, -12, (struct Pair){13, 14, 15}, 16, 17, -18, 19, 20., 21));
#ifdef __x86_64__
        __int128 product = widest(-i, (__int128)3 << 70, 5);
        printf("%d %lx %lx ", lines(1, (struct Line){{2, 3, i}}, 4, (struct Line){{5, 6, 7}}), (long)(product >> 64), (long)product);
        printf("%La\n", (long double)quads(i, 3, 0.5));
#endif
        printf("%d %d\n", is_stack_aligned(), calls_back(callback, i));
    }
    return 0;
}
#endif
