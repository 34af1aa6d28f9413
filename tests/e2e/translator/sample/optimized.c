// One function for each way in which O2 improves code, and for the cases where it must not.
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline))
#define PLAIN_LOOP _Pragma("clang loop unroll(disable) vectorize(disable)")

typedef float Floats __attribute__((vector_size(16)));
typedef int Words __attribute__((vector_size(16)));
typedef unsigned Naturals __attribute__((vector_size(16)));
typedef unsigned char Bytes __attribute__((vector_size(16)));
typedef int WideBytes __attribute__((vector_size(64)));
typedef int WideHalves __attribute__((vector_size(32)));
typedef short Halves __attribute__((vector_size(16)));
typedef long long Longs __attribute__((vector_size(16)));

typedef struct Point {
    double x, y, z;
} Point;

int grid[8][11], total, *volatile anywhere = &total;
unsigned boxes[8][64];

APART int sink(int a, int b, int c) { return total = total * 3 + a - 2 * b + c; }

APART int neighbours(long row, long column) { return grid[row][column] * 2 + grid[row + 1][column]; }

APART int row_sum(long row, long count) {
    int sum = 0;
    PLAIN_LOOP for (long i = 0; i < count; i++) sum += grid[row][i];
    return sum;
}

APART int shifted_sum(const int *items, long first, long second, long count) {
    int sum = 0;
    PLAIN_LOOP for (long i = 0; i < count; i++) sum ^= items[first + i] * grid[0][second + i];
    return sum;
}

// The total passes through the outer loop without being used there.
APART float nested_total(const float *items, int rows, volatile int *length) {
    float sum = 0;
    PLAIN_LOOP for (int row = 0; row < rows; row++) {
        PLAIN_LOOP for (int i = 0; i < *length; i++) sum += items[i];
    }
    return sum;
}

// With no rounds, the divisor may be zero.
APART int unused_divisor(int divisor, int count) {
    int sum = 0;
    PLAIN_LOOP for (int i = 0; i < count; i++) sum += grid[0][i] ? 100 / divisor : i;
    return sum;
}

APART int backwards(const int *items, long i) { return items[1 - i] ^ items[2 - i] * 2 ^ items[5 - i]; }

APART int odd_and_even(const int *items, long i) { return items[2 * i] - items[2 * i | 1]; }
APART unsigned may_carry(unsigned a, unsigned b) { return a << 2 | (b & 7); }

APART int digits(int a, int b, int *rest) {
    *rest = a % b;
    return a / b;
}

APART void both(int a, int b) {
    if ((a > 3) & (b < 9))
        sink(a, b, 0);
}

APART void either(double a, int b) {
    if ((a == 0.5) | (b == 9))
        sink(0, b, 1);
}

APART double root(double a) { return sqrt(a) + 1; }
APART double subtractions(double a, double b, double c) { return (a * b - c) / (c - a * a); }
APART double negations(double a, double b, double c) { return (-a * -b + c) / (-a * b - c); }
APART double lesser(double a, double b) { return a < b ? a : b; }
APART double or_zero(double a, double b, double c) { return a >= b ? c : 0; }

APART int pushes(int a, int b) {
    int local = a;
    anywhere = &local;
    return sink(b, local, (int)(long)&local != 0) + sink(grid[1][1], 300, a);
}

APART int count_down(int count) {
    int sum = 0;
    PLAIN_LOOP do sum += *anywhere ^ count;
    while (--count);
    return sum;
}

APART int dot(const short *a, const short *b, int count) {
    int sum = 0;
    PLAIN_LOOP do sum += *a++ * *b++;
    while (--count);
    return sum;
}

APART float from_wide(unsigned long long a) { return a; }
APART unsigned long to_word(double a) { return a; }

APART long long carried(long long a) { return a + 1; }

// Eight indices at once would not fit in the registers of x86-32.
APART unsigned substitute(unsigned a, unsigned b) {
    unsigned i0 = a & 63, i1 = a >> 6 & 63, i2 = a >> 12 & 63, i3 = a >> 18 & 63;
    unsigned i4 = b & 63, i5 = b >> 6 & 63, i6 = b >> 12 & 63, i7 = b >> 18 & 63;
    return boxes[0][i0] ^ boxes[1][i1] ^ boxes[2][i2] ^ boxes[3][i3] ^ boxes[4][i4] ^ boxes[5][i5] ^
           boxes[6][i6] ^ boxes[7][i7];
}

// The load must not follow its user past the store.
APART int read_then_write(signed char *place, signed char *other) {
    int index = *place & 7;
    *other = 2;
    return grid[0][index];
}

APART void copy_point(Point *to, const Point *from) { *to = *from; }

APART void aligned(Floats *a, const Floats *b) { *a = *a * *b; }
APART void shift_all(Words *a, int amount) { *a <<= amount; }
APART void divide_all(Halves *a) { *a /= 7; }
APART void multiply_all(Longs *a, const Longs *b) { *a *= *b; }

#define AS __builtin_convertvector
APART void average(Bytes *a, const Bytes *b) { *a = AS((AS(*a, WideBytes) + AS(*b, WideBytes) + 1) >> 1, Bytes); }
APART void mix(Bytes *a, const Bytes *b) { *a = AS((AS(*a, WideBytes) * 77 + AS(*b, WideBytes) * 179) >> 8, Bytes); }
APART void scale(Halves *a, const Halves *b) { *a = AS(AS(*a, WideHalves) * AS(*b, WideHalves) >> 16, Halves); }
APART void brighter(Bytes *a, const Bytes *b) { *a = __builtin_elementwise_max(*a, *b); }
APART void rotate_all(Naturals *a) { *a = *a << 5 | *a >> 27; }
APART void shift_each(Naturals *a, const Naturals *b) { *a >>= *b; }
APART void compare_all(Longs *a, const Longs *b) { *a = (*a > *b) >> 7; }
APART void to_floats(Floats *a, const Naturals *b) { *a = AS(*b, Floats); }

APART void extended(long double *a, const long double *b, double c) { *a = (b[0] * b[1] - c) / (b[2] + b[3]); }
APART double fifth_power(double a) { return __builtin_powi(a, 5); }

APART int same_7(const char *a, const char *b) { return !memcmp(a, b, 7); }
APART int order_7(const char *a, const char *b) { return memcmp(a, b, 7); }

// Interpreters: each handler is to get a jump of its own.
APART int threaded(const unsigned char *code, int value) {
    static void *const handlers[] = {&&stop, &&add, &&triple, &&record};
    goto *handlers[*code++];
add:
    value += *code++;
    goto *handlers[*code++];
triple:
    value *= 3;
    goto *handlers[*code++];
record:
    sink(value, 0, 0);
    goto *handlers[*code++];
stop:
    return value;
}

APART int switched(const unsigned char *code, int value) {
    for (;;)
        switch (*code++) {
        case 0: return value;
        case 1: value += *code++; break;
        case 2: value *= 3; break;
        case 3: sink(value, 0, 0); break;
        case 4: value ^= total; break;
        default: value = -value;
        }
}

APART int masked(const unsigned char *code, int value) {
    for (;;)
        switch (*code++ & 7) {
        case 0: return value;
        case 1: value += *code++; break;
        case 2: value *= 3; break;
        case 3: sink(value, 0, 0); break;
        case 4: value ^= 5; break;
        case 5: value >>= 1; break;
        case 6: value = -value; break;
        case 7: value |= 64; break;
        }
}

// Most rounds skip the second test.
APART int overlaps(const int *a, const int *b, int count) {
    PLAIN_LOOP for (int i = 0; i < count; i++) if (a[i] && b[i]) return 1;
    return 0;
}

static void show_interpreters(int one) {
    static const unsigned char code[] = {1, 4, 2, 3, 2, 1, 9, 0}, longer[] = {1, 4, 2, 12, 5, 3, 7, 6, 0};
    printf("interpreters %d %d", threaded(code, one), switched(code, 2 * one));
    printf(" %d %d%d\n", masked(longer, one), overlaps(grid[0], grid[1], one), overlaps(grid[0], grid[1], 2 * one));
}

// Every size, with the first difference in each place and the opposite one after it.
static int wrong_comparisons(void) {
    static volatile unsigned char low = 0x7f, high = 0x80;
    int wrong = 0;
#define COMPARE(size) \
    for (int place = 0; place <= size; place++) { \
        unsigned char a[40] = {0}, b[40] = {0}; \
        a[place + 1] = b[place + 2] = low; \
        a[place + 2] = b[place + 1] = high; \
        int forward = memcmp(a + 1, b + 1, size), backward = memcmp(b + 1, a + 1, size); \
        wrong += place < size ? forward >= 0 || backward <= 0 : forward || backward; \
        a[0] = low; \
        wrong += !memcmp(a + 1, b + 1, size) != (place == size); \
    }
#define FOUR(size) COMPARE(size) COMPARE(size + 1) COMPARE(size + 2) COMPARE(size + 3)
    FOUR(1) FOUR(5) FOUR(9) FOUR(14) FOUR(23) FOUR(30)
    return wrong;
}

static void show_floats(void) {
    static volatile double values[] = {-1, -0.0, 0, 6.25, NAN};
    for (int i = 0; i < 5; i++) {
        errno = 0;
        double result = root(values[i]);
        printf("root %g %d\n", fabs(result), errno == EDOM);
        for (int j = 0; j < 5; j++)
            printf("choice %d%d %g %g\n", i, j, lesser(values[i], values[j]), or_zero(values[i], values[j], 3));
        either(values[i] / 12.5, i + 8);
    }
}

static void show_vectors(void) {
    Floats floats = {1, 2, 3, 4};
    Words words = {1, -1, 3, 4};
    Halves halves = {-32768, 32767, -7, 6};
    Longs longs = {0x100000003, -5};
    aligned(&floats, &floats);
    shift_all(&words, grid[0][2]);
    divide_all(&halves);
    multiply_all(&longs, &longs);
    printf("vectors %g %d %d %d %d %llx %lld\n", floats[3], words[1], halves[0], halves[1], halves[2], longs[0],
           longs[1]);
}

int main(int one, char **words) {
    for (int i = 0; i < 88; i++)
        grid[i / 11][i % 11] = i * i;
    for (unsigned i = 0; i < 512; i++)
        boxes[i / 64][i % 64] = i * 2654435761U;
    int rest, quotient = digits(-47 * one, 10 * one, &rest);
    signed char byte = 5;
    Point from = {1, 2, 3}, to;
    printf("addresses %d %d %d %d\n", neighbours(one, 2 * one), row_sum(one, 3 * one), backwards(grid[0] + 4, 3 * one),
           odd_and_even(grid[0], 2 * one));
    printf("integers %d %d %d %u %llx\n", unused_divisor(one - 1, one), quotient, rest, may_carry(3 * one, 7 * one),
           carried(0xffffffffLL * one));
    printf("order %d %d %x\n", read_then_write(&byte, &byte), count_down(4 * one), substitute(0x123456 * one, ~one));
    printf("loops %d %g\n", shifted_sum(grid[0], one, 3 * one, 2 * one),
           nested_total((float[]){1, 2, 4}, 5 * one, &(int){2}));
    printf("signs %g %g\n", subtractions(2 * one, 7 * one, 6 * one), negations(2 * one, 7 * one, 6 * one));
    printf("steps %d\n", dot((short[]){1, 2, 3}, (short[]){4, 5, -6}, 3 * one));
    printf("conversions %a %a %lu\n", from_wide(0x8000008000000001 * one), from_wide(0x8000008000000000 * one),
           to_word(4e9 * one));
    copy_point(&to, &from);
    printf("copy %g %g\n", to.x, to.z);
    for (int i = 0; i < 4; i++)
        both(3 + i % 2, 8 + i / 2);
    long double ratio;
    extended(&ratio, (long double[]){3, 5, 1, 7}, one);
    printf("extended %Lg %g\n", ratio, fifth_power(-1.5 * one));
    printf("comparisons %d %d %d\n", wrong_comparisons(), same_7("abcdefg", "abcdefh"), order_7("abcdefg", "abcdefh") < 0);
    show_interpreters(one);
    show_floats();
    show_vectors();
    printf("calls %d\n", pushes(one, 7 * one));
}
