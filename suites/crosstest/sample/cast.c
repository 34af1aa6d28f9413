// Conversions between all scalar types. Out of range, and for NaN, the translator must give what llc gives.
#include "cases.h"

// The exceptions. llc's answer depends on the code around it where the result is narrower than a register, and
// for NaN to u64.
#define WITHIN(low, high) (a > low && a < high ? a : 0)

#define FROM_INTEGER(X, T, k) \
    X(T##_to_bool, k, T, u32, (_Bool)a) \
    X(T##_to_i8, k, T, i32, (i8)a) \
    X(T##_to_u8, k, T, u64, (u8)a) \
    X(T##_to_i16, k, T, i64, (i16)a) \
    X(T##_to_u16, k, T, u32, (u16)a) \
    X(T##_to_i32, k, T, i32, (i32)a) \
    X(T##_to_i64, k, T, i64, (i64)a) \
    X(T##_to_f32, k, T, f32, (f32)a) \
    X(T##_to_f64, k, T, f64, (f64)a) \
    X(T##_through_widest, k, T, f64, (f64)((widest)a - (f64)a))

#define FROM_REAL(X, T, k, Bits, bits_kind) \
    X(T##_to_bool, k, T, u32, (_Bool)a) \
    X(T##_to_i8, k, T, i8, (i8)WITHIN(-129, 128)) \
    X(T##_to_u8, k, T, u8, (u8)WITHIN(-1, 256)) \
    X(T##_to_i16, k, T, i16, (i16)WITHIN(-32769, 32768)) \
    X(T##_to_u16, k, T, u16, (u16)WITHIN(-1, 65536)) \
    X(T##_to_i32, k, T, i32, (i32)a) \
    X(T##_to_u32, k, T, u32, (u32)a) \
    X(T##_to_i64, k, T, i64, (i64)a) \
    X(T##_to_u64, k, T, u64, a == a ? (u64)a : 0) \
    IF_128(X(T##_to_i128, k, T, i128, (i128)a) X(T##_to_u128, k, T, u128, (u128)a)) \
    X(T##_to_f32, k, T, f32, (f32)a) \
    X(T##_to_f64, k, T, f64, (f64)a) \
    X(T##_to_bits, k k, T, Bits, ((union { T real; Bits bits; }){a + b}).bits >> 1) \
    X(T##_from_bits, bits_kind, Bits, T, ((union { Bits bits; T real; }){a >> 2}).real * 3)

#define CASES(X) \
    FROM_INTEGER(X, i8, "b") FROM_INTEGER(X, u8, "b") \
    FROM_INTEGER(X, i16, "h") FROM_INTEGER(X, u16, "h") \
    FROM_INTEGER(X, i32, "w") FROM_INTEGER(X, u32, "w") \
    FROM_INTEGER(X, i64, "q") FROM_INTEGER(X, u64, "q") \
    IF_128(FROM_INTEGER(X, i128, "o") FROM_INTEGER(X, u128, "o")) \
    FROM_REAL(X, f32, "f", u32, "w") \
    FROM_REAL(X, f64, "d", u64, "q")

SUBJECT(0)
