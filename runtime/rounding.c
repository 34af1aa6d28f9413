// Reads and sets the rounding mode, as FLT_ROUNDS numbers it.
#include "runtime/szrt.h"

HELPER(int, rounding_mode, (void)) {
    return __builtin_flt_rounds();
}

// Each table gives the processor's two bits for those four modes.
#ifdef __arm__
HELPER(void, set_rounding_mode, (int mode)) {
    enum { SHIFT = 22 };
    static const uint8_t fields[] = {3, 0, 1, 2};
    __builtin_arm_set_fpscr((__builtin_arm_get_fpscr() & ~(3U << SHIFT)) | (unsigned)fields[mode & 3]
                                                                               << SHIFT);
}
#elif defined __aarch64__
HELPER(void, set_rounding_mode, (int mode)) {
    enum { SHIFT = 22 };
    static const uint8_t fields[] = {3, 0, 1, 2};
    __builtin_arm_wsr64("fpcr", (__builtin_arm_rsr64("fpcr") & ~(3UL << SHIFT)) | (uint64_t)fields[mode & 3]
                                                                                      << SHIFT);
}
#else
HELPER(void, set_rounding_mode, (int mode)) {
    enum { X87_SHIFT = 10, SSE_SHIFT = 13 };
    static const uint8_t fields[] = {3, 0, 2, 1};
    unsigned field = fields[mode & 3];
    uint16_t control;
    __asm__ volatile("fnstcw %0" : "=m"(control));
    control = (uint16_t)((control & ~(3U << X87_SHIFT)) | field << X87_SHIFT);
    __asm__ volatile("fldcw %0" : : "m"(control));
    __builtin_ia32_ldmxcsr((__builtin_ia32_stmxcsr() & ~(3U << SSE_SHIFT)) | field << SSE_SHIFT);
}
#endif
