// Conversions between the processor's floats and integers. Out of range, they give what llc's code gives on
// that target.
#include "runtime/sandbox/libc/base/base.h"
#include "runtime/szrt.h"

#define CONVERT(name, From, To, ...) \
    HELPER(To, name, (From value)) { \
        return __VA_ARGS__; \
    }

#ifdef __arm__
// The instruction saturates, and takes NaN to 0.
static uint32_t convert_to_word(double value) {
    return value >= 0x1p32 ? UINT32_MAX : value > 0 ? (uint32_t)value : 0;
}

CONVERT(fptoui_f64_i64, double, uint64_t,
        (uint64_t)convert_to_word(value * 0x1p-32) << 32 |
            convert_to_word(value - convert_to_word(value * 0x1p-32) * 0x1p32))
CONVERT(fptosi_f64_i64, double, int64_t,
        (int64_t)(value < 0 ? -__Sz_fptoui_f64_i64(-value) : __Sz_fptoui_f64_i64(value)))
#else
typedef union Extended {
    long double value;
    struct {
        uint64_t mantissa;
        uint16_t exponent : 15, is_negative : 1;
    };
} Extended;

enum { EXTENDED_BIAS = 16383 };

// What is out of range becomes the lowest integer.
HELPER(int64_t, fptosi_f80_i64, (long double value)) {
    Extended parts = {value};
    int power = parts.exponent - EXTENDED_BIAS;
    if (power < 0 || power >= 63)
        return power < 0 ? 0 : INT64_MIN;
    int64_t size = (int64_t)(parts.mantissa >> (63 - power));
    return parts.is_negative ? -size : size;
}

static int32_t convert_narrow(int64_t value) {
    return value == (int32_t)value ? (int32_t)value : INT32_MIN;
}

CONVERT(fptosi_f80_i32, long double, int32_t, convert_narrow(__Sz_fptosi_f80_i64(value)))
CONVERT(fptoui_f80_i32, long double, uint32_t, (uint32_t)__Sz_fptosi_f80_i64(value))
CONVERT(fptoui_f80_i64, long double, uint64_t,
        value >= 0x1p63L ? (uint64_t)__Sz_fptosi_f80_i64(value - 0x1p63L) ^ (uint64_t)1 << 63
                         : (uint64_t)__Sz_fptosi_f80_i64(value))
CONVERT(sitofp_i64_f80, int64_t, long double, (int32_t)(value >> 32) * 0x1p32L + (uint32_t)value)
CONVERT(uitofp_i64_f80, uint64_t, long double, (uint32_t)(value >> 32) * 0x1p32L + (uint32_t)value)
CONVERT(fptosi_f64_i64, double, int64_t, __Sz_fptosi_f80_i64(value))

// With SSE, a negative result for the value itself brings in the result for its excess over the signed range.
#define UNSIGNED_BY_SSE(Type, convert, limit) \
    (Type)(convert(value) < 0 ? convert(value) | convert(value - (limit)) : convert(value))

#ifdef __x86_64__
CONVERT(fptoui_f64_i64, double, uint64_t, UNSIGNED_BY_SSE(uint64_t, __Sz_fptosi_f64_i64, 0x1p63))

// llc's code calls libgcc for 128 bits, which converts each half in this way.
static uint64_t convert_to_half(double value) {
    return value >= 0x1p63 ? (uint64_t)__Sz_fptosi_f64_i64(value - 0x1p63) ^ (uint64_t)1 << 63
                           : (uint64_t)__Sz_fptosi_f64_i64(value);
}

#define CONVERT_TO_PAIR(mode, Type) \
    ROUTINE(unsigned __int128, __fixuns##mode##ti, (Type value)) { \
        uint64_t high = convert_to_half(value * 0x1p-64); \
        return (unsigned __int128)high << 64 | convert_to_half(value - (double)high * 0x1p64); \
    } \
    ROUTINE(__int128, __fix##mode##ti, (Type value)) { \
        return (__int128)(value < 0 ? -__fixuns##mode##ti(-value) : __fixuns##mode##ti(value)); \
    }

CONVERT_TO_PAIR(sf, float)
CONVERT_TO_PAIR(df, double)
#else
CONVERT(fptoui_f64_i64, double, uint64_t, __Sz_fptoui_f80_i64(value))
CONVERT(fptoui_f64_i32, double, uint32_t, UNSIGNED_BY_SSE(uint32_t, __Sz_fptosi_f80_i32, 0x1p31))
CONVERT(fptoui_f32_i32, float, uint32_t, UNSIGNED_BY_SSE(uint32_t, __Sz_fptosi_f80_i32, 0x1p31f))
#endif
#endif

CONVERT(fptoui_f32_i64, float, uint64_t, __Sz_fptoui_f64_i64(value))

#ifndef __x86_64__
CONVERT(fptosi_f32_i64, float, int64_t, __Sz_fptosi_f64_i64(value))
CONVERT(sitofp_i64_f64, int64_t, double, (int32_t)(value >> 32) * 0x1p32 + (uint32_t)value)
CONVERT(uitofp_i64_f64, uint64_t, double, (uint32_t)(value >> 32) * 0x1p32 + (uint32_t)value)

// Gathers the bits that a double would drop into one that it keeps, so that only the step to float rounds.
static uint64_t convert_fit_double(uint64_t value, bool is_large) {
    return is_large && value & 0x7ff ? (value | 0x800) & ~(uint64_t)0x7ff : value;
}

CONVERT(uitofp_i64_f32, uint64_t, float, (float)__Sz_uitofp_i64_f64(convert_fit_double(value, value >> 53)))
CONVERT(sitofp_i64_f32, int64_t, float,
        (float)__Sz_sitofp_i64_f64((int64_t)convert_fit_double((uint64_t)value, value >> 53 != value >> 63)))
#endif
