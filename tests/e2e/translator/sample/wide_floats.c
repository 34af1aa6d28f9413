// Conversions between floats and integers wider than libgcc's, and arithmetic on __float128. No llc does all of
// these on 32 bits, so the program checks them against results that it works out another way.
#include <stdio.h>

#define CHECK(condition) ((condition) ? passed++ : printf("line %d, shift %d: %s\n", __LINE__, shift, #condition))

typedef unsigned _BitInt(128) Unsigned;
typedef _BitInt(128) Signed;

static int passed;

// `digits` is the precision. At that length, 100...01 with a half after it lies between two floats.
#define TRY(Float, digits) \
    do { \
        volatile Float scale = 1; \
        for (int shift = 0; shift + digits + 2 < 127; shift++, scale *= 2) { \
            volatile Unsigned unit = (Unsigned)4 << shift, even = unit << (digits - 1), odd = even + unit; \
            Float top = 1; \
            for (int i = 1; i < digits; i++) \
                top *= 2; \
            CHECK((Float)odd == (top + 1) * 4 * scale); \
            CHECK((Float)(even + unit / 2) == top * 4 * scale); \
            CHECK((Float)(even + unit / 2 + 1) == (top + 1) * 4 * scale); \
            CHECK((Float) - (Signed)(odd + unit / 2) == -(top + 2) * 4 * scale); \
            CHECK((Unsigned)((top + 1) * 4 * scale) == odd); \
            CHECK((Signed)(-(top + 1) * 4 * scale) == -(Signed)odd); \
            CHECK((Signed)(scale * (Float)0.75) == (Signed)(unit * 3 / 16) && (Float)(unit >> shift) == 4); \
            CHECK((Float)(unit - unit) == 0 && (Signed)(-1 / scale / 2) == 0); \
        } \
    } while (0)

int main(void) {
    TRY(float, 24);
    TRY(double, 53);
#if __LDBL_MANT_DIG__ == 64
    TRY(long double, 64);
    TRY(__float128, 113);
#endif
    printf("%d\n", passed);
    return 0;
}
