// 128-bit vectors: arithmetic, comparisons, conversions, lanes and shuffles.
#include "cases.h"

#define LANES(vector) (sizeof(vector) / sizeof(vector)[0])
#define AMOUNTS (b & (sizeof b[0] * 8 - 1))

#define ANY(X, T, Mask, k) \
    X(add_##T, k k, T, T, a + b) \
    X(subtract_##T, k k, T, T, a - b) \
    X(multiply_##T, k k, T, T, a * b) \
    X(negate_##T, k, T, T, -a) \
    X(equal_##T, k k, T, Mask, a == b) \
    X(unequal_##T, k k, T, Mask, a != b) \
    X(less_##T, k k, T, Mask, a < b) \
    X(at_least_##T, k k, T, Mask, a >= b) \
    X(blend_##T, k k k, T, Mask, ((a > c) & (Mask)a) | (~(a > c) & (Mask)b)) \
    X(extract_##T, k "n", T, __typeof__(a[0]), a[AS(1, u32) % LANES(a)]) \
    X(insert_##T, k k "n", T, T, (a[AS(2, u32) % LANES(a)] = b[1], a)) \
    X(insert_last_##T, k k, T, T, (a[LANES(a) - 1] = b[0], a)) \
    X(splat_##T, k k, T, T, a + b[1])

// Divisors are made odd and positive.
#define INTEGER(X, S, U, k) \
    ANY(X, U, S, k) \
    X(logic_##U, k k k, U, U, (a & ~b) ^ (b | c)) \
    X(divide_##U, k k, U, U, a / (b | 1)) \
    X(remainder_##S, k k, S, S, a % (S)((U)b >> 1 | 1)) \
    X(less_##S, k k, S, S, a < b) \
    X(shift_left_##U, k k, U, U, a << AMOUNTS) \
    X(shift_right_##U, k k, U, U, a >> AMOUNTS) \
    X(shift_right_##S, k k, S, S, a >> AMOUNTS) \
    X(constant_shifts_##U, k, U, U, a << 3 ^ a >> 2 ^ (U)((S)a >> 5)) \
    X(minimum_##S, k k, S, S, __builtin_elementwise_min(a, b)) \
    X(maximum_##U, k k, U, U, __builtin_elementwise_max(a, b)) \
    X(largest_##S, k, S, i64, __builtin_reduce_max(a))

// ARM's vector unit takes the smallest floats for zero, and llc chooses that unit as it likes.
static vf32 normal(vf32 value) {
    return (vf32)((vi32)value & (((vi32)value & 0x7f800000) != 0));
}

#define CASES(X) \
    INTEGER(X, vi8, vu8, "B") INTEGER(X, vi16, vu16, "H") INTEGER(X, vi32, vu32, "W") INTEGER(X, vi64, vu64, "Q") \
    ANY(X, vf64, vi64, "D") \
    X(divide_vf64, "DD", vf64, vf64, a / b) \
    X(add_vf32, "FF", vf32, vf32, normal(a) + normal(b)) \
    X(multiply_vf32, "FF", vf32, vf32, normal(a) * normal(b)) \
    X(divide_vf32, "FF", vf32, vf32, a / b) \
    X(less_vf32, "FF", vf32, vi32, normal(a) < normal(b)) \
    X(unequal_vf32, "FF", vf32, vi32, normal(a) != normal(b)) \
    X(signed_to_float, "W", vi32, vf32, __builtin_convertvector(a, vf32)) \
    X(unsigned_to_float, "W", vu32, vf32, __builtin_convertvector(a, vf32)) \
    X(float_to_signed, "W", vi32, vi32, __builtin_convertvector(__builtin_convertvector(a, vf32) * 0.3f, vi32)) \
    X(wide_to_double, "Q", vi64, vf64, __builtin_convertvector(a, vf64)) \
    X(widen, "H", vi16, vi32, __builtin_convertvector(__builtin_shufflevector(a, a, 4, 5, 6, 7), vi32)) \
    X(narrow, "WW", vu32, vu16, \
      __builtin_convertvector(__builtin_shufflevector(a, b, 0, 1, 2, 3, 4, 5, 6, 7), vu16)) \
    X(mix_words, "WW", vu32, vu32, __builtin_shufflevector(a, b, 3, 4, 1, 6)) \
    X(interleave_halves, "HH", vu16, vu16, __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11)) \
    X(swap_doubles, "DD", vf64, vf64, __builtin_shufflevector(a, b, 1, 2)) \
    X(mix_bytes, "BB", vu8, vu8, \
      __builtin_shufflevector(a, b, 15, 0, 31, 7, 7, 16, 2, 29, 11, 12, 13, 1, 20, 5, 9, 24))

SUBJECT(0)
