// What newlib's vfprintf needs besides. Its own conversion of a long double stops at 42 digits, and it would
// take doubles that way too.
#include <float.h>
#include <math.h>
#include <reent.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int __sprint_r(struct _reent *state, FILE *stream, struct __suio *pieces) {
    int status = pieces->uio_resid ? __sfvwrite_r(state, stream, pieces) : 0;
    pieces->uio_resid = 0;
    pieces->uio_iovcnt = 0;
    return status;
}

#ifndef _LDBL_EQ_DBL
enum {
    DECIMAL_BASE = 1000000000,
    DECIMAL_BASE_DIGITS = 9,
    // A negative power of two has fewer significant digits than decimal places.
    DECIMAL_LIMIT = (2 * LDBL_MANT_DIG - LDBL_MIN_EXP) / DECIMAL_BASE_DIGITS,
    DECIMAL_AFTER_POINT = 3, // the mode in which `wanted` counts places, not significant digits
};

typedef struct Decimal {
    int count;
    uint32_t groups[DECIMAL_LIMIT]; // lowest first
} Decimal;

static void decimal_append(Decimal *decimal, uint64_t carry) {
    for (; carry; carry /= DECIMAL_BASE)
        decimal->groups[decimal->count++] = (uint32_t)(carry % DECIMAL_BASE);
}

static void decimal_multiply(Decimal *decimal, uint32_t base, int power) {
    while (power) {
        uint32_t factor = 1;
        for (; power && factor <= UINT32_MAX / base; power--)
            factor *= base;
        uint64_t carry = 0;
        for (int i = 0; i < decimal->count; i++, carry /= DECIMAL_BASE) {
            carry += (uint64_t)decimal->groups[i] * factor;
            decimal->groups[i] = (uint32_t)(carry % DECIMAL_BASE);
        }
        decimal_append(decimal, carry);
    }
}

// Writes every digit, with zeros in front, and returns their end.
static char *decimal_spell(const Decimal *decimal, char *text) {
    char *end = text + decimal->count * DECIMAL_BASE_DIGITS, *next = end;
    for (int i = 0; i < decimal->count; i++)
        for (uint32_t place = 0, rest = decimal->groups[i]; place < DECIMAL_BASE_DIGITS; place++, rest /= 10)
            *--next = (char)('0' + rest % 10);
    return end;
}

// Keeps the digits before `cut`, rounding a tie to even. There is a 0 in front to take a carry.
static void decimal_round(char *cut, const char *end) {
    bool is_tie = *cut == '5';
    for (const char *digit = cut + 1; digit < end; digit++)
        is_tie &= *digit == '0';
    if (*cut < '5' || (is_tie && (cut[-1] - '0') % 2 == 0))
        return;
    while (*--cut == '9')
        *cut = '0';
    ++*cut;
}

int _ldcheck(long double *value) {
    return isnan(*value) ? 1 : isinf(*value) ? 2 : 0;
}

// As dtoa. The digits last until the next call, and the caller may pad them to the length that it asked for.
char *_ldtoa_r(struct _reent *state, long double value, int mode, int wanted, int *point, int *sign,
               char **end) {
    static char *text;
    if (value == (double)value)
        return _dtoa_r(state, (double)value, mode, wanted, point, sign, end);
    int exponent;
    Decimal decimal = {0};
    decimal_append(&decimal, (uint64_t)ldexpl(frexpl(fabsl(value), &exponent), LDBL_MANT_DIG));
    exponent -= LDBL_MANT_DIG;
    decimal_multiply(&decimal, exponent < 0 ? 5 : 2, abs(exponent));
    if (!(text = _realloc_r(state, text, (size_t)(decimal.count * DECIMAL_BASE_DIGITS + wanted + 3))))
        abort();
    *text = '0';
    char *last = decimal_spell(&decimal, text + 1), *first = text + strspn(text, "0");
    *sign = value < 0;
    *point = (int)(last - first) + (exponent < 0 ? exponent : 0);
    int kept = mode == DECIMAL_AFTER_POINT ? *point + wanted : wanted;
    if (kept < last - first) {
        if (kept >= 0)
            decimal_round(first + kept, last);
        last = first + (kept > 0 ? kept : 0);
    }
    if (first[-1] != '0')
        first--, ++*point;
    while (last > first && last[-1] == '0')
        last--;
    if (last == first)
        *point = -wanted;
    *last = '\0';
    *end = last;
    return first;
}
#endif
