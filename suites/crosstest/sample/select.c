// Choices between values: selects, minima and maxima, switches, and values that a loop carries round.
#include "cases.h"

#define CHOICES(X, T, k) \
    X(by_integer_##T, k k "w", T, T, AS(2, i32) < 10 ? a : b) \
    X(by_wide_integer_##T, k k "q", T, T, AS(2, u64) > 0xffffffff ? a : b) \
    X(by_real_##T, k k "d", T, T, AS(2, f64) == 1.5 || AS(2, f64) < 0 ? a : b) \
    X(rotated_##T, k k "n", T, T, ({ \
          T held = b; \
          for (u32 turns = AS(2, u32); turns--;) { \
              T next = a; \
              a = b, b = held, held = next; \
          } \
          a; \
      }))

#define SCALAR(X, T, k) \
    CHOICES(X, T, k) \
    X(minimum_##T, k k, T, T, a < b ? a : b) \
    X(maximum_##T, k k, T, T, a > b ? a : b) \
    X(of_constants_##T, k k, T, T, a != b ? (T)100 : (T)3)

#define SWITCH(X, T, k) \
    X(switch_##T, k k, T, T, ({ \
          switch (a) { \
          case 0: b += 1; break; \
          case 1: b ^= 0x55; break; \
          case 2: b >>= 1; /* and on */ \
          case 3: b = ~b; break; \
          case 7: b *= 3; break; \
          case 30 ... 33: b -= a; break; \
          case 0x80: b |= 6; break; \
          case (T)-2: b = 0; break; \
          } \
          b; \
      }))

#define CASES(X) \
    SCALAR(X, i8, "b") SCALAR(X, u16, "h") SCALAR(X, i32, "w") SCALAR(X, u32, "w") \
    SCALAR(X, i64, "q") SCALAR(X, u64, "q") IF_128(SCALAR(X, i128, "o")) SCALAR(X, f32, "f") SCALAR(X, f64, "d") \
    CHOICES(X, vu8, "B") CHOICES(X, vf32, "F") \
    SWITCH(X, u8, "b") SWITCH(X, u32, "w") SWITCH(X, u64, "q")

SUBJECT(0)
