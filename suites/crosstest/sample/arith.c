// Arithmetic on every scalar type, with variable and with constant operands.
#include "cases.h"

// Narrow operands are promoted to int, where a product or a shift could overflow.
#define UNSIGNED(value) ((value) + 0u)
#define CAN_DIVIDE(U) (b != 0 && (b != -1 || (U)a != (U)((U)1 << (sizeof a * 8 - 1))))
#define AMOUNT (b & (sizeof a * 8 - 1))

#define INTEGER(X, S, U, k) \
    X(add_##U, k k, U, U, a + b) \
    X(subtract_##U, k k, U, U, a - b) \
    X(multiply_##U, k k, U, U, UNSIGNED(a) * b) \
    X(multiply_add_##U, k k k, U, U, UNSIGNED(a) * b + c) \
    X(divide_##U, k k, U, U, b ? a / b : 0) \
    X(remainder_##U, k k, U, U, b ? a % b : 0) \
    X(divide_##S, k k, S, S, CAN_DIVIDE(U) ? a / b : 0) \
    X(remainder_##S, k k, S, S, CAN_DIVIDE(U) ? a % b : 0) \
    X(logic_##U, k k k, U, U, (a & ~b) ^ (b | c)) \
    X(shift_left_##U, k k, U, U, UNSIGNED(a) << AMOUNT) \
    X(shift_right_##U, k k, U, U, a >> AMOUNT) \
    X(shift_right_##S, k k, S, S, a >> AMOUNT) \
    X(constants_##U, k, U, U, (UNSIGNED(a) * 9 - 0x1234) ^ a / 7 ^ a % 10 ^ UNSIGNED(a) << 5 ^ a >> 3) \
    X(constants_##S, k, S, S, a / 3 ^ a / -8 ^ a % 16 ^ a % 101 ^ a >> (sizeof a * 8 - 3))

// The residue shows the bits of a long double that a double lacks.
static vf64 split(widest value) {
    f64 high = (f64)value;
    return (vf64){high, high - high == 0 ? (f64)(value - high) : 0};
}

#define REAL(X, name, k, T, Result, wrap, Wide, suffix) \
    X(add_##name, k k, T, Result, wrap((Wide)a + b)) \
    X(subtract_##name, k k, T, Result, wrap((Wide)a - b)) \
    X(multiply_##name, k k, T, Result, wrap((Wide)a * b)) \
    X(divide_##name, k k, T, Result, wrap((Wide)a / b)) \
    X(remainder_##name, k k, T, Result, wrap(__builtin_fmod##suffix(a, b))) \
    X(negate_##name, k, T, Result, wrap(-(Wide)a)) \
    X(absolute_##name, k, T, Result, wrap(__builtin_fabs##suffix(a))) \
    X(copy_sign_##name, k k, T, Result, wrap(__builtin_copysign##suffix(a, b))) \
    X(root_##name, k, T, Result, wrap(__builtin_sqrt##suffix(a))) \
    X(floor_##name, k, T, Result, wrap(__builtin_floor##suffix(a))) \
    X(ceiling_##name, k, T, Result, wrap(__builtin_ceil##suffix(a))) \
    X(truncate_##name, k, T, Result, wrap(__builtin_trunc##suffix(a)))

#define CASES(X) \
    INTEGER(X, i8, u8, "b") \
    INTEGER(X, i16, u16, "h") \
    INTEGER(X, i32, u32, "w") \
    INTEGER(X, i64, u64, "q") \
    IF_128(INTEGER(X, i128, u128, "o")) \
    X(wide_product_u32, "ww", u32, u64, (u64)a * b) \
    X(wide_product_i32, "ww", i32, i64, (i64)a * b) \
    REAL(X, f32, "f", f32, f32, , f32, f) \
    REAL(X, f64, "d", f64, f64, , f64, ) \
    REAL(X, widest, "d", f64, vf64, split, widest, l)

SUBJECT(0)
