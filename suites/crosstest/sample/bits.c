// Counting, reversing and rotating bits, and arithmetic that reports or limits overflow.
#include "cases.h"

#define COUNTS(X, T, k, suffix) \
    X(leading_zeros_##T, k, T, u32, a ? __builtin_clz##suffix(a) : 99) \
    X(trailing_zeros_##T, k, T, u32, a ? __builtin_ctz##suffix(a) : 99) \
    X(sign_bits_##T, k, T, u32, __builtin_clrsb##suffix(a)) \
    X(first_set_##T, k, T, u32, __builtin_ffs##suffix(a)) \
    X(population_##T, k, T, u32, __builtin_popcount##suffix(a)) \
    X(parity_##T, k, T, u32, __builtin_parity##suffix(a))

#define OVERFLOW(X, operation, T, k) \
    X(operation##_overflow_##T, k k, T, vu64, ({ \
          u64 overflows = __builtin_##operation##_overflow(a, b, &c); \
          (vu64){c, overflows}; \
      }))
#define OVERFLOWS(X, T, k) OVERFLOW(X, add, T, k) OVERFLOW(X, sub, T, k) OVERFLOW(X, mul, T, k)

#define WIDTH(X, bits, k) \
    X(reverse_##bits, k, u##bits, u##bits, __builtin_bitreverse##bits(a)) \
    X(rotate_left_##bits, k k, u##bits, u##bits, __builtin_rotateleft##bits(a, b)) \
    X(rotate_right_##bits, k k, u##bits, u##bits, __builtin_rotateright##bits(a, b)) \
    X(funnel_##bits, k k, u##bits, u##bits, (a + 0u) << 3 | b >> (bits - 3)) \
    X(saturated_sum_##bits, k k, u##bits, u##bits, (u##bits)(a + b) < a ? (u##bits)-1 : a + b) \
    X(saturated_difference_##bits, k k, u##bits, u##bits, a > b ? a - b : 0) \
    OVERFLOWS(X, i##bits, k) OVERFLOWS(X, u##bits, k)

typedef struct Fields {
    i32 low : 5;
    u32 middle : 17;
    i32 high : 10;
} Fields;

#define CASES(X) \
    COUNTS(X, u32, "w", ) COUNTS(X, u64, "q", ll) \
    WIDTH(X, 8, "b") WIDTH(X, 16, "h") WIDTH(X, 32, "w") WIDTH(X, 64, "q") \
    X(swap_16, "h", u16, u16, __builtin_bswap16(a)) \
    X(swap_32, "w", u32, u32, __builtin_bswap32(a)) \
    X(swap_64, "q", u64, u64, __builtin_bswap64(a)) \
    X(fields, "ww", Fields, Fields, (a.middle = b.low + a.high, a.low = b.high >> 5, a))

SUBJECT(0)
