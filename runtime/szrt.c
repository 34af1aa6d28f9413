// Helpers for operations that are too rare to translate inline. clang builds this file, so values out of
// range convert as they do through llc. It needs nothing from the C library.
#include "runtime/szrt.h"

#include <stdbool.h>
#include <stdint.h>

// Only translated code calls these, so each definition is its own prototype.
#define HELPER(Result, name, parameters) \
    Result __Sz_##name parameters; \
    Result __Sz_##name parameters

#define CONVERSION(name, From, To) \
    HELPER(To, name, (From value)) { \
        return (To)value; \
    }

#define CONVERSIONS(suffix, Float) \
    CONVERSION(fptosi_##suffix##_i64, Float, int64_t) \
    CONVERSION(fptoui_##suffix##_i32, Float, uint32_t) \
    CONVERSION(fptoui_##suffix##_i64, Float, uint64_t) \
    CONVERSION(sitofp_i64_##suffix, int64_t, Float) \
    CONVERSION(uitofp_i64_##suffix, uint64_t, Float)

CONVERSIONS(f32, float)
CONVERSIONS(f64, double)
CONVERSIONS(f80, long double)
CONVERSION(fptosi_f80_i32, long double, int32_t)

HELPER(int, rounding_mode, (void)) {
    return __builtin_flt_rounds();
}

// Atomic operands are naturally aligned, which the ABI alone does not promise for 64 bits.
typedef uint64_t AlignedDoubleWord __attribute__((aligned(8)));

HELPER(uint64_t, atomic_load, (void *address, unsigned size)) {
    switch (size) {
    case 1: return __atomic_load_n((uint8_t *)address, __ATOMIC_SEQ_CST);
    case 2: return __atomic_load_n((uint16_t *)address, __ATOMIC_SEQ_CST);
    case 4: return __atomic_load_n((uint32_t *)address, __ATOMIC_SEQ_CST);
    default: return __atomic_load_n((AlignedDoubleWord *)address, __ATOMIC_SEQ_CST);
    }
}

HELPER(uint64_t, atomic_compare_exchange,
       (void *address, unsigned size, uint64_t expected, uint64_t desired)) {
    switch (size) {
    case 1: return __sync_val_compare_and_swap((uint8_t *)address, (uint8_t)expected, (uint8_t)desired);
    case 2: return __sync_val_compare_and_swap((uint16_t *)address, (uint16_t)expected, (uint16_t)desired);
    case 4: return __sync_val_compare_and_swap((uint32_t *)address, (uint32_t)expected, (uint32_t)desired);
    default: return __sync_val_compare_and_swap((AlignedDoubleWord *)address, expected, desired);
    }
}

static uint64_t szrt_combine(SzrtAtomicOperation operation, unsigned size, uint64_t old, uint64_t operand) {
    // Flipping the sign bits turns a signed comparison into an unsigned one.
    uint64_t sign = (uint64_t)1 << (size * 8 - 1);
    bool signed_less = (old ^ sign) < (operand ^ sign);
    switch (operation) {
    case SZRT_ATOMIC_ADD: return old + operand;
    case SZRT_ATOMIC_SUBTRACT: return old - operand;
    case SZRT_ATOMIC_AND: return old & operand;
    case SZRT_ATOMIC_NAND: return ~(old & operand);
    case SZRT_ATOMIC_OR: return old | operand;
    case SZRT_ATOMIC_XOR: return old ^ operand;
    case SZRT_ATOMIC_SIGNED_MAXIMUM: return signed_less ? operand : old;
    case SZRT_ATOMIC_SIGNED_MINIMUM: return signed_less ? old : operand;
    case SZRT_ATOMIC_UNSIGNED_MAXIMUM: return old < operand ? operand : old;
    case SZRT_ATOMIC_UNSIGNED_MINIMUM: return old < operand ? old : operand;
    default: return operand;
    }
}

HELPER(uint64_t, atomic_update, (void *address, unsigned size, uint64_t operand, uint64_t operation)) {
    for (uint64_t expected = __Sz_atomic_load(address, size);;) {
        uint64_t desired = szrt_combine((SzrtAtomicOperation)operation, size, expected, operand);
        uint64_t found = __Sz_atomic_compare_exchange(address, size, expected, desired);
        if (found == expected)
            return found;
        expected = found;
    }
}

HELPER(void, atomic_fence, (void)) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

#ifdef __i386__
// The buffer of __builtin_setjmp holds the frame pointer, where to resume, and the stack pointer. The caller
// stores the first and the last, and expects no other register to survive.
__asm__(".text\n"
        ".globl __Sz_builtin_setjmp\n"
        ".type __Sz_builtin_setjmp, @function\n"
        "__Sz_builtin_setjmp:\n"
        "    movl 4(%esp), %ecx\n"
        "    movl (%esp), %eax\n"
        "    movl %eax, 4(%ecx)\n"
        "    xorl %eax, %eax\n"
        "    ret\n"
        ".globl __Sz_builtin_longjmp\n"
        ".type __Sz_builtin_longjmp, @function\n"
        "__Sz_builtin_longjmp:\n"
        "    movl 4(%esp), %ecx\n"
        "    movl (%ecx), %ebp\n"
        "    movl 8(%ecx), %esp\n"
        "    movl $1, %eax\n"
        "    jmp *4(%ecx)\n");
#endif
