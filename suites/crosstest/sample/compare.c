// Every predicate on every scalar type, as a value and as a branch.
#include "cases.h"

// The volatile store keeps the branch from becoming a select.
#define BRANCH(condition) ({ volatile u8 taken = 1; if (condition) taken = 2; taken; })

#define BOTH(X, name, T, k, condition) \
    X(name##_##T, k, T, u32, condition) \
    X(name##_branch_##T, k, T, u8, BRANCH(condition))

#define ORDERED(X, T, k) \
    BOTH(X, equal, T, k k, a == b) \
    BOTH(X, unequal, T, k k, a != b) \
    BOTH(X, less, T, k k, a < b) \
    BOTH(X, at_most, T, k k, a <= b) \
    BOTH(X, greater, T, k k, a > b) \
    BOTH(X, at_least, T, k k, a >= b) \
    BOTH(X, positive, T, k, a > 0) \
    BOTH(X, in_range, T, k, a >= 3 && a < 127)

#define REAL(X, T, k) \
    ORDERED(X, T, k) \
    BOTH(X, not_less, T, k k, !(a < b)) \
    BOTH(X, not_at_most, T, k k, !(a <= b)) \
    BOTH(X, not_greater, T, k k, !(a > b)) \
    BOTH(X, not_at_least, T, k k, !(a >= b)) \
    BOTH(X, apart, T, k k, __builtin_islessgreater(a, b)) \
    BOTH(X, not_apart, T, k k, !__builtin_islessgreater(a, b)) \
    BOTH(X, unordered, T, k k, __builtin_isunordered(a, b)) \
    BOTH(X, ordered, T, k k, !__builtin_isunordered(a, b)) \
    X(classes_##T, k, T, u32, \
      !!__builtin_isnan(a) | !!__builtin_isinf(a) << 1 | !!__builtin_isfinite(a) << 2 | \
          !!__builtin_isnormal(a) << 3 | !!__builtin_signbit(a) << 4)

#define CASES(X) \
    ORDERED(X, i8, "b") ORDERED(X, u8, "b") ORDERED(X, i16, "h") ORDERED(X, u16, "h") \
    ORDERED(X, i32, "w") ORDERED(X, u32, "w") ORDERED(X, i64, "q") ORDERED(X, u64, "q") \
    IF_128(ORDERED(X, i128, "o") ORDERED(X, u128, "o")) \
    REAL(X, f32, "f") REAL(X, f64, "d")

SUBJECT(0)
