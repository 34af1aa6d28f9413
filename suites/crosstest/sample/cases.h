// What a cross test shares with the driver.
//
// A test defines CASES(X) as a list of X(name, operands, Type, Result, expression), and ends with SUBJECT.
// The expression sees the operands as a, b and c of that Type, and with AS(index, Type) as any other.
// `operands` has a letter for each, which chooses its edge values:
//
//   b h w q o    an integer of 8, 16, 32, 64 or 128 bits
//   f d          a float or a double
//   n            a count from 0 to 47
//   B H W Q F D  a 128-bit vector of those
#ifndef CASES_H
#define CASES_H

#include <stdint.h>

typedef int8_t i8;
typedef int16_t i16;
typedef int32_t i32;
typedef int64_t i64;
typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef float f32;
typedef double f64;
typedef long double widest;

#ifdef __SIZEOF_INT128__
typedef __int128 i128;
typedef unsigned __int128 u128;
#define IF_128(...) __VA_ARGS__
#else
#define IF_128(...)
#endif

#define VECTOR_OF(Lane) typedef Lane v##Lane __attribute__((vector_size(16)));
VECTOR_OF(i8) VECTOR_OF(i16) VECTOR_OF(i32) VECTOR_OF(i64) VECTOR_OF(f32)
VECTOR_OF(u8) VECTOR_OF(u16) VECTOR_OF(u32) VECTOR_OF(u64) VECTOR_OF(f64)

enum { OPERAND_LIMIT = 3, RESULT_LIMIT = 128 };

typedef struct __attribute__((aligned(16))) Operand {
    u8 bytes[16];
} Operand;

// `callees` are those of either translation, for tests of calls.
typedef struct Case {
    const char *name, *operands;
    void (*run)(const Operand *operands, void *result, const void *callees);
} Case;

typedef struct Subject {
    const Case *cases; // ended by one without a name
    const void *callees;
} Subject;

#define AS(index, Type) ({ Type value_; __builtin_memcpy(&value_, &operands[index], sizeof value_); value_; })

// A result must have no padding, as every byte is compared.
#define DEFINE_CASE(name, kinds, Type, Result, ...) \
    static void name(const Operand *operands, void *result, const void *callees) { \
        Type a = AS(0, Type), b = AS(1, Type), c = AS(2, Type); \
        Result outcome = __VA_ARGS__; \
        _Static_assert(sizeof outcome <= RESULT_LIMIT, "the result is too large"); \
        __builtin_memcpy(result, &outcome, sizeof outcome); \
    }
#define LIST_CASE(name, kinds, ...) {#name, kinds, name},

#ifdef __cplusplus
#define UNMANGLED extern "C"
#else
#define UNMANGLED
#endif

#define SUBJECT(callees) \
    CASES(DEFINE_CASE) \
    static const Case cases[] = {CASES(LIST_CASE){0, 0, 0}}; \
    UNMANGLED const Subject subject = {cases, callees};

#endif
