// Atomic operations at every size: what they return, what they leave, and that their neighbours stay.
#include "cases.h"

// The cell is the second of three, which all start as a.
#define ON_CELL(X, name, T, k, ...) \
    X(name##_##T, k, T, struct { u64 all[4]; }, ({ \
          static _Alignas(8) T cells[3]; \
          T *cell = &cells[1]; \
          cells[0] = cells[1] = cells[2] = a; \
          u64 returned = (__VA_ARGS__); \
          (__typeof__(outcome)){{returned, cells[0], cells[1], cells[2]}}; \
      }))

#define UPDATE(X, operation, T, k) \
    ON_CELL(X, operation, T, k k, __atomic_##operation(cell, b, __ATOMIC_SEQ_CST))

#define OPERATIONS(X, S, U, k) \
    UPDATE(X, fetch_add, U, k) UPDATE(X, fetch_sub, U, k) UPDATE(X, fetch_and, U, k) UPDATE(X, fetch_or, U, k) \
    UPDATE(X, fetch_xor, U, k) UPDATE(X, fetch_nand, U, k) UPDATE(X, add_fetch, S, k) UPDATE(X, exchange_n, U, k) \
    UPDATE(X, fetch_min, S, k) UPDATE(X, fetch_max, S, k) UPDATE(X, fetch_min, U, k) UPDATE(X, fetch_max, U, k) \
    ON_CELL(X, load, S, k, __atomic_load_n(cell, __ATOMIC_ACQUIRE)) \
    ON_CELL(X, store, U, k k, __atomic_store_n(cell, b, __ATOMIC_SEQ_CST), __atomic_thread_fence(__ATOMIC_SEQ_CST), 0) \
    ON_CELL(X, swap_if_equal, S, k k, __sync_val_compare_and_swap(cell, b, (S)~b)) \
    ON_CELL(X, was_equal, S, k k, __sync_bool_compare_and_swap(cell, b, (S)~b))

// Aligned, so that no target calls a library for it.
typedef i64 __attribute__((aligned(8))) aligned_i64;
typedef u64 __attribute__((aligned(8))) aligned_u64;

#define CASES(X) \
    OPERATIONS(X, i8, u8, "b") OPERATIONS(X, i16, u16, "h") OPERATIONS(X, i32, u32, "w") \
    OPERATIONS(X, aligned_i64, aligned_u64, "q")

SUBJECT(0)
