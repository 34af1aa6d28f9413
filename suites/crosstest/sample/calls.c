// The calling convention. The driver lets each translation call its own functions and the other's.
#include "cases.h"

#include <stdarg.h>

typedef struct { u8 bytes[3]; } Tiny;
typedef struct { u32 a, b; } Pair;
typedef struct { f32 x, y, z; } Floats;
typedef struct { f64 x, y; } Doubles;
typedef struct { u64 whole; f64 real; } Mixed;
typedef struct { u32 words[19]; } Large;
typedef struct { vu32 low, high; } Vectors;
typedef struct { u64 sums[4]; } Sums;

// Order matters to it, and so does every bit.
static u64 mix(u64 sum, u64 value) {
    return (sum ^ value) * 0x100000001b3 + (sum >> 29);
}

static u64 mix_real(u64 sum, f64 value) {
    return mix(sum, ((union { f64 real; u64 bits; }){value}).bits);
}

static i8 narrow(i8 a, u8 b, i16 c, u16 d, _Bool e) {
    return (i8)(mix(mix(mix(mix(a, b), c), d), e) >> 32);
}

// More than any target has registers for, with wide ones at odd places.
static u64 integers(u32 a, u64 b, u8 c, u64 d, i16 e, u32 f, u32 g, u64 h, i8 i, u64 j) {
    return mix(mix(mix(mix(mix(mix(mix(mix(mix(a, b), c), d), e), f), g), h), i), j);
}

// On ARM, a float fills the gap that a double has left.
static f64 reals(f32 a, f64 b, f32 c, f64 d, f64 e, f64 f, f64 g, f64 h, f32 i, f64 j, f32 k, f64 l) {
    const f64 all[] = {a, b, c, d, e, f, g, h, i, j, k, l};
    u64 sum = 0;
    for (unsigned n = 0; n < 12; n++)
        sum = mix_real(sum, all[n]);
    return (f64)(sum >> 12);
}

static f32 single(u32 a, f32 b, u64 c, f32 d) {
    return a & c & 1 ? b : d;
}

static widest extended(u8 a, widest b, u32 c, widest d) {
    return a & 1 ? b : c & 1 ? d : 0.5;
}

static vu32 vectors(vu32 a, u32 b, vu32 c, f32 d, vu32 e, vu32 f, vu32 g, vu32 h, vu32 i, vu32 j, vu32 k) {
    return a + b + c * 3 + (d > 0) + e * 5 + f * 7 + g * 9 + h * 11 + i * 13 + j * 15 + k * 17;
}

static Tiny tiny(u8 a, Tiny b) {
    return (Tiny){{b.bytes[2], a, b.bytes[0] ^ b.bytes[1]}};
}

static Pair pair(u32 a, u32 b, u32 c, Pair d, Pair e, Pair f) {
    return (Pair){a + d.a * 3 + e.b * 5 + f.a * 7, b + c * 3 + d.b * 5 + e.a * 7 + f.b * 9};
}

static Floats floats(f64 a, Floats b, Floats c) {
    return a > 0 ? (Floats){b.z, c.x, b.y} : (Floats){c.z, b.x, c.y};
}

static Doubles doubles(Doubles a, f32 b, Doubles c, Doubles d, Doubles e, Doubles f) {
    return b > 0 ? (Doubles){a.y, f.x} : (Doubles){c.x < d.y ? e.x : e.y, f.y};
}

static Mixed mixed(u32 a, Mixed b, Mixed c) {
    return (Mixed){mix(mix(a, b.whole), c.whole), a & 1 ? b.real : c.real};
}

// It changes its copy, which the caller must not see.
static Large large(u32 a, Large b, u32 c) {
    for (unsigned i = 0; i < 19; i++)
        *(volatile u32 *)&b.words[i] += a * i + c;
    return b;
}

static Vectors vector_pair(u32 a, Vectors b) {
    return (Vectors){b.high + a, b.low};
}

static u64 variadic(const char *kinds, ...) {
    va_list first, arguments;
    u64 sum = 0;
    va_start(first, kinds);
    va_copy(arguments, first);
    for (; *kinds; kinds++) {
        if (*kinds == 'm') {
            Mixed both = va_arg(arguments, Mixed);
            sum = mix_real(mix(sum, both.whole), both.real);
        } else {
            sum = *kinds == 'w'   ? mix(sum, va_arg(arguments, u32))
                  : *kinds == 'q' ? mix(sum, va_arg(arguments, u64))
                                  : mix_real(sum, va_arg(arguments, f64));
        }
    }
    va_end(arguments);
    va_end(first);
    return sum;
}

IF_128(static u128 widest_integers(u32 a, u128 b, u128 c, u64 d, u64 e, u64 f, u128 g) {
    return (b << 1 ^ c) + (g >> 3) + mix(mix(mix(a, d), e), f);
})

static u32 call_back(u32 (*function)(u32), u32 value) {
    return function(value) ^ function(~value);
}

#define CALLEES(Y) \
    Y(narrow) Y(integers) Y(reals) Y(single) Y(extended) Y(vectors) Y(tiny) Y(pair) Y(floats) Y(doubles) Y(mixed) \
    Y(large) Y(vector_pair) Y(variadic) IF_128(Y(widest_integers)) Y(call_back)
#define MEMBER(name) __typeof__(name) *name;
#define ADDRESS(name) name,

static const struct Callees { CALLEES(MEMBER) } table = {CALLEES(ADDRESS)};

#define CALL ((const struct Callees *)callees)

static u32 squared(u32 value) {
    return value * value + 1;
}

// All of these live across the calls, in whatever registers a callee must preserve.
static Sums preserved(const void *callees, u64 a, u64 b, f64 x) {
    u64 c = a * 3, d = b * 5;
    f64 y = x * 2, z = x + 1;
    for (unsigned i = 0; i < 3; i++) {
        a += CALL->integers((u32)a, b, 1, c, 2, 3, 4, d, 5, 6), b ^= a, c += b, d -= c;
        y += CALL->reals(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, (f64)(u32)d), z *= 0.5;
    }
    return (Sums){{a ^ c, b + d, mix_real(0, y), mix_real(mix_real(0, x), z)}};
}

#define CASES(X) \
    X(call_narrow, "ww", u32, i32, CALL->narrow((i8)a, (u8)b, (i16)b, (u16)a, a < b)) \
    X(call_integers, "qq", u64, u64, CALL->integers((u32)a, b, (u8)b, a, (i16)a, 7, (u32)b, ~a, (i8)b, a - b)) \
    X(call_reals, "dd", f64, f64, CALL->reals((f32)a, b, 1.5f, a, 2, 3, b, 4, (f32)b, a, 5, b)) \
    X(call_single, "ffw", f32, f32, CALL->single(AS(2, u32), a, 3, b)) \
    X(call_extended, "ddw", f64, f64, (f64)CALL->extended(AS(2, u8), a, AS(2, u32) >> 1, b)) \
    X(call_vectors, "WW", vu32, vu32, CALL->vectors(a, b[1], b, 1, a + 1, b + 2, a ^ b, a - b, ~a, ~b, a + b)) \
    X(call_tiny, "wb", Tiny, Tiny, CALL->tiny(b.bytes[0], a)) \
    X(call_pair, "qq", Pair, Pair, CALL->pair(1, a.b, b.a, a, b, a)) \
    X(call_floats, "FFd", Floats, Floats, CALL->floats(AS(2, f64), a, b)) \
    X(call_doubles, "DDf", Doubles, Doubles, CALL->doubles(a, AS(2, f32), b, a, b, (Doubles){a.y, b.x})) \
    X(call_mixed, "qd", u64, Mixed, CALL->mixed((u32)a, (Mixed){a, AS(1, f64)}, (Mixed){~a, 2.5})) \
    X(call_large, "ww", u32, Large, ({ \
          Large given = {{a, b, [18] = a ^ b}}, changed = CALL->large(a, given, b); \
          changed.words[5] += given.words[0] + given.words[18]; \
          changed; \
      })) \
    X(call_vector_pair, "WW", vu32, Vectors, CALL->vector_pair(b[0], (Vectors){a, b})) \
    X(call_variadic, "qd", u64, u64, \
      CALL->variadic("wqdwmddddddddqwqd", (u32)a, a, AS(1, f64), 5, (Mixed){~a, 0.25}, 1.0, 2.0, 3.0, 4.0, 5.0, \
                     6.0, 7.0, AS(1, f64), a + 1, 9, a + 2, 8.0)) \
    IF_128(X(call_widest_integers, "oo", u128, u128, CALL->widest_integers(1, a, b, (u64)a, 2, (u64)b, a ^ b))) \
    X(call_and_back, "w", u32, u32, CALL->call_back(squared, a)) \
    X(preserved_registers, "qd", u64, Sums, preserved(callees, a, ~a, AS(1, f64)))

SUBJECT(&table)
