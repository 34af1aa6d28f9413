// What the translator builds every atomic operation from. `size` is 1, 2, 4 or 8.
#include "runtime/szrt.h"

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

#ifdef __LP64__
typedef unsigned Pair __attribute__((mode(TI)));

HELPER(Pair, atomic_compare_exchange_pair, (void *address, Pair expected, Pair desired)) {
#ifdef __x86_64__
    uint64_t low = (uint64_t)expected, high = (uint64_t)(expected >> 64);
    __asm__ volatile("lock cmpxchg16b %2"
                     : "+a"(low), "+d"(high), "+m"(*(Pair *)address)
                     : "b"((uint64_t)desired), "c"((uint64_t)(desired >> 64))
                     : "memory");
    return (Pair)high << 64 | low;
#else
    return __sync_val_compare_and_swap((Pair *)address, expected, desired);
#endif
}
#endif

HELPER(void, atomic_fence, (void)) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
