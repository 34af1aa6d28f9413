// Division of two words, and of one on ARM, which may lack the instruction.
#include "runtime/sandbox/libc/base/base.h"

#ifdef __x86_64__
typedef uint64_t Word;
typedef unsigned __int128 Pair;
typedef __int128 SignedPair;
#else
typedef uint32_t Word;
typedef uint64_t Pair;
typedef int64_t SignedPair;
#endif

enum { WORD_BITS = 8 * sizeof(Word) };

static int quotient_word_length(Word value) {
    return value ? 64 - __builtin_clzll(value) : 0;
}

static int quotient_pair_length(Pair value) {
    Word high = (Word)(value >> WORD_BITS);
    return high ? WORD_BITS + quotient_word_length(high) : quotient_word_length((Word)value);
}

// Leaves the remainder in `rest`. The divisor is not 0.
#define LONG_DIVISION(name, Type, length) \
    static Type name(Type *rest, Type divisor) { \
        Type quotient = 0; \
        int steps = length(*rest) - length(divisor); \
        for (divisor <<= steps > 0 ? steps : 0; steps >= 0; steps--, divisor >>= 1) { \
            bool fits = *rest >= divisor; \
            *rest -= fits ? divisor : 0; \
            quotient = quotient << 1 | fits; \
        } \
        return quotient; \
    }

#define DIVISIONS(mode, Signed, Unsigned, divide) \
    ROUTINE(Unsigned, __udiv##mode##3, (Unsigned a, Unsigned b)) { \
        return divide(&a, b); \
    } \
    ROUTINE(Unsigned, __umod##mode##3, (Unsigned a, Unsigned b)) { \
        divide(&a, b); \
        return a; \
    } \
    ROUTINE(Signed, __div##mode##3, (Signed a, Signed b)) { \
        Unsigned size = \
            __udiv##mode##3(a < 0 ? -(Unsigned)a : (Unsigned)a, b < 0 ? -(Unsigned)b : (Unsigned)b); \
        return (Signed)((a ^ b) < 0 ? -size : size); \
    } \
    ROUTINE(Signed, __mod##mode##3, (Signed a, Signed b)) { \
        Unsigned size = \
            __umod##mode##3(a < 0 ? -(Unsigned)a : (Unsigned)a, b < 0 ? -(Unsigned)b : (Unsigned)b); \
        return (Signed)(a < 0 ? -size : size); \
    }

#ifdef __arm__
LONG_DIVISION(quotient_of_nonzero_words, Word, quotient_word_length)
#endif

// Faults if the divisor is 0.
static Word quotient_of_words(Word *rest, Word divisor) {
#ifdef __arm__
    if (!divisor)
        __builtin_trap();
    return quotient_of_nonzero_words(rest, divisor);
#else
    volatile Word hidden = divisor;
    Word quotient = *rest / hidden;
    *rest -= quotient * divisor;
    return quotient;
#endif
}

LONG_DIVISION(quotient_of_wide_pairs, Pair, quotient_pair_length)

static Pair quotient_of_pairs(Pair *rest, Pair divisor) {
    if (divisor && (*rest | divisor) >> WORD_BITS)
        return quotient_of_wide_pairs(rest, divisor);
    Word low = (Word)*rest, quotient = quotient_of_words(&low, (Word)divisor);
    *rest = low;
    return quotient;
}

#ifdef __x86_64__
DIVISIONS(ti, SignedPair, Pair, quotient_of_pairs)
#else
DIVISIONS(di, SignedPair, Pair, quotient_of_pairs)
#endif
#ifdef __arm__
DIVISIONS(si, int32_t, Word, quotient_of_words)
#endif
