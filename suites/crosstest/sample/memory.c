// Copying and filling memory, at constant and variable sizes and every alignment; and unaligned accesses.
#include "cases.h"

typedef struct Block {
    u8 bytes[RESULT_LIMIT];
} Block;

typedef struct __attribute__((packed)) Packed {
    u8 first;
    u16 half;
    u32 word;
    u64 wide;
    f32 single;
    f64 real;
    vu32 vector;
} Packed;

__attribute__((noinline)) static Block pattern(u32 seed) {
    Block block;
    for (u32 i = 0; i < sizeof block; i++)
        block.bytes[i] = (u8)(seed + i * 7);
    return block;
}

// The whole block is the result, so a byte too many shows.
#define ON_BLOCK(...) ({ Block to = pattern(1), from = pattern(a); __VA_ARGS__; to; })

#define SIZE(X, name, k, size) \
    X(copy_##name, k, u32, Block, ON_BLOCK(__builtin_memcpy(to.bytes + a, from.bytes + b, size))) \
    X(move_##name, k, u32, Block, ON_BLOCK(__builtin_memmove(to.bytes + a, to.bytes + b, size))) \
    X(fill_##name, k, u32, Block, ON_BLOCK(__builtin_memset(to.bytes + a, (int)b * 5, size))) \
    X(clear_##name, "n", u32, Block, ON_BLOCK(__builtin_memset(to.bytes + a, 0, size)))

#define FIXED(X, size) SIZE(X, size, "nn", size)

#define FIELD(X, field) \
    X(unaligned_##field, "nn", u32, Block, \
      ON_BLOCK(((Packed *)(to.bytes + a))->field = ((Packed *)(from.bytes + b))->field))

#define CASES(X) \
    FIXED(X, 1) FIXED(X, 3) FIXED(X, 8) FIXED(X, 13) FIXED(X, 16) FIXED(X, 31) FIXED(X, 64) FIXED(X, 77) \
    SIZE(X, any, "nnn", c) \
    FIELD(X, half) FIELD(X, word) FIELD(X, wide) FIELD(X, single) FIELD(X, real) FIELD(X, vector) \
    X(variable_array, "nn", u32, u32, ({ \
          u8 array[a + 1]; \
          __builtin_memset(array, (int)b, a + 1); \
          *(volatile u8 *)&array[a / 2] + pattern(b).bytes[a]; \
      })) \
    X(aligned_local, "n", u32, u32, ({ \
          _Alignas(64) u8 local[3]; \
          u8 *volatile address = local; \
          (u32)((uintptr_t)address % 64) + a; \
      }))

SUBJECT(0)
