// A sandboxed program has one thread and no signals, so plain accesses are atomic. Targets are little-endian.
#include "runtime/sandbox/libc/base/base.h"
#include "runtime/szrt.h"

#include <stddef.h>

// These have the names of libatomic's routines, which clang keeps for its builtins.
void atomic_load_any(size_t size, const void *address, void *result) __asm__("__atomic_load");
void atomic_store_any(size_t size, void *address, const void *value) __asm__("__atomic_store");
void atomic_exchange_any(size_t size, void *address, const void *value,
                         void *old) __asm__("__atomic_exchange");
bool atomic_compare_exchange_any(size_t size, void *address, void *expected,
                                 const void *desired) __asm__("__atomic_compare_exchange");

void atomic_load_any(size_t size, const void *address, void *result) {
    for (size_t i = 0; i < size; i++)
        ((char *)result)[i] = ((const char *)address)[i];
}

void atomic_store_any(size_t size, void *address, const void *value) {
    atomic_load_any(size, value, address);
}

// `value` and `old` may be the same.
void atomic_exchange_any(size_t size, void *address, const void *value, void *old) {
    for (size_t i = 0; i < size; i++) {
        char previous = ((char *)address)[i];
        ((char *)address)[i] = ((const char *)value)[i];
        ((char *)old)[i] = previous;
    }
}

bool atomic_compare_exchange_any(size_t size, void *address, void *expected, const void *desired) {
    for (size_t i = 0; i < size; i++) {
        if (((char *)address)[i] != ((char *)expected)[i]) {
            atomic_load_any(size, address, expected);
            return false;
        }
    }
    atomic_store_any(size, address, desired);
    return true;
}

HELPER(uint64_t, atomic_load, (void *address, unsigned size)) {
    uint64_t value = 0;
    atomic_load_any(size, address, &value);
    return value;
}

HELPER(uint64_t, atomic_compare_exchange,
       (void *address, unsigned size, uint64_t expected, uint64_t desired)) {
    uint64_t old = 0;
    atomic_load_any(size, address, &old);
    atomic_compare_exchange_any(size, address, &expected, &desired);
    return old;
}

HELPER(void, atomic_fence, (void)) {
}

// Code cannot change.
ROUTINE(void, __clear_cache, (void *start, void *end)) {
    (void)start, (void)end;
}
