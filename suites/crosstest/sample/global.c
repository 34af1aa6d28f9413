// Variables of every kind of storage: their first contents, their alignment, and the addresses in them.
#include "cases.h"

typedef struct Node {
    u8 tag;
    const struct Node *next;
    const u16 *inside;
    u32 (*function)(u32);
} Node;

static u32 twice(u32 value) {
    return value * 2;
}

u32 tripled(u32 value) {
    return value * 3;
}

const u16 halves[48] = {1, 0xffff, [20] = 0x8000, [47] = 47};
const Node ring[3] = {{1, &ring[2], &halves[20], twice}, {2, &ring[0], halves + 47, tripled}, {3, &ring[1], halves, twice}};
const char *const words[] = {"", "one", "two\0hidden", "a longer one" + 2};
volatile u8 zeros[5000];
volatile u64 wide[3] = {0x8000000000000001, 0, 0x1122334455667788};
volatile f64 reals[3] = {-0.0, 1e300, 0.1};
volatile vu16 lanes = {1, 2, 3, 4, 5, 6, 7, 0xffff};
_Alignas(256) u8 aligned[3] = {1, 2, 3};
__attribute__((weak)) u32 replaceable = 17;
__attribute__((common)) u32 shared;
__attribute__((section("cross"))) u32 apart[2] = {5, 6};
extern const u16 other_name[48] __attribute__((alias("halves")));
extern u32 absent __attribute__((weak));
static _Thread_local u32 own_zero;
_Thread_local u64 own[3] = {4, 5, 0x600000007};
static volatile u32 constructed;

__attribute__((constructor(300))) static void later(void) {
    constructed = constructed * 10 + 2;
}

__attribute__((constructor(200))) static void earlier(void) {
    constructed = constructed * 10 + 1;
}

static u32 count_calls(u32 step) {
    static u32 count = 100;
    return count += step;
}

#define CASES(X) \
    X(constant_array, "n", u32, u32, halves[a] + other_name[47 - a]) \
    X(linked, "n", u32, u32, ring[a % 3].next->tag + *ring[a % 3].inside + ring[a % 3].next->next->function(a)) \
    X(strings, "n", u32, u64, __builtin_strlen(words[a % 4]) * 256 + words[a % 4][0]) \
    X(zeroed, "n", u32, u32, zeros[a * 100]++ + zeros[4999]) \
    X(wide_numbers, "nq", u64, u64, wide[a % 3] ^= b) \
    X(real_numbers, "n", u32, f64, reals[a % 3]) \
    X(vector, "H", vu16, vu16, lanes += a) \
    X(alignment, "n", u32, u64, ({ u8 *volatile address = aligned; (uintptr_t)address % 256 + address[a % 3]; })) \
    X(linkages, "w", u32, u32, (replaceable += a) ^ (shared -= a) ^ apart[a & 1] ^ (&absent ? 1 : 2)) \
    X(thread_local, "nw", u32, u64, (own[a % 3] += b) + (own_zero ^= b)) \
    X(constructors, "", u32, u32, constructed) \
    X(static_local, "w", u32, u32, count_calls(a))

SUBJECT(0)
