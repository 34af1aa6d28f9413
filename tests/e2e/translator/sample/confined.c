// All that the sandbox makes the translator write differently. It prints the same with any 32-bit pointers.
#include "freestanding.h"

#include <stdarg.h>

static volatile uint64_t junk = 0xdeadbeef00000000;
static volatile int one = 1;
int table[300];
// The linker must take these below address 0 and round to the top.
char *before = (char *)table - 0x30000000, *just_before = (char *)table - 8;
_Thread_local int counter = 5, cleared;
extern void absent(void) __attribute__((weak));

// The upper half of the register is not part of a pointer.
APART int through(uint64_t bits) { return *(int *)(uintptr_t)bits + ((int *)(uintptr_t)bits)[one]; }
APART uint64_t call_through(uint64_t bits) { return ((int (*)(int))(uintptr_t)bits)(3) + (bits >> 32); }

// Sums that are right only modulo 2^32.
APART int backwards(const int *items, int index) { return items[index] + table[index + 9] + items[-2]; }
APART int wrapped(uintptr_t base) { return *(int *)(base + 0x20000000) + *(int *)(base + (uintptr_t)table - (uintptr_t)(table - 0x8000000)); }
APART int from_below(int index) { return (table - 100000)[index] + *(int *)((uintptr_t)table + 0x80000000 + (one << 31)); }
APART uintptr_t below(void) { return (uintptr_t)table - 400000; }
APART int looked_up(const uint8_t *bytes, int index) {
    volatile int local[16];
    for (int i = 0; i < 16; i++)
        local[i] = i * i;
    return table[bytes[0]] + table[index & 255] + local[bytes[1] & 15] + (local + 12)[(int8_t)bytes[2]] + table[index & -0x7fffff01];
}

typedef struct Node { struct Node *next; int value; } Node;
APART int chase(Node *n) { return n->next->next->next->next->next->next->next->value; }

APART static int twice(int value) { return 2 * value; }
APART static int negated(int value) { return -value; }
int (*functions[])(int) = {twice, negated};
APART int repeat(int (*function)(int)) { return function(function(one)) + 100 * (function == twice); }

// Cases that fall into each other, and one that starts with a call.
APART int choose(int which, int value) {
    switch (which) {
    case 0: value += one;
    case 1: value *= one + 2;
    case 2: return value - one;
    case 3: return repeat(twice) + 1;
    case 5: value ^= one;
    case 6: return twice(value) + 3;
    default: return -1;
    }
}

APART int interpret(const uint8_t *program) {
    static const void *const labels[] = {&&add, &&scale, &&end};
    int value = 0;
    goto *labels[*program++];
add:
    value += 3;
    goto *labels[*program++];
scale:
    value = twice(value);
    goto *labels[*program++];
end:
    return value;
}

typedef struct { int words[100]; char tail; } Large;
typedef struct { _Alignas(64) int word; } Aligned;
APART Large reversed(Large large, Aligned aligned) {
    Large *to = &large;
    to->words[0] = to->words[99] + to->tail + aligned.word;
    return (Large){{to->words[0], to->words[50]}};
}

APART uint64_t sum(int count, ...) {
    va_list first, second;
    va_start(first, count);
    uint64_t total = va_arg(first, uint64_t);
    va_copy(second, first);
    for (int i = 0; i < count; i++)
        total = total * 7 + *va_arg(second, int *) + (int)va_arg(second, double);
    return total + *va_arg(first, int *);
}

APART int growing(int count) {
    int total = 0;
    for (int size = 1; size <= count; size++) {
        volatile int items[size * 9];
        items[size * 9 - 1] = size;
        total += twice(items[size * 9 - 1]);
    }
    return total;
}

APART static int is_called_from(void *function, void *frame) {
    return (uintptr_t)__builtin_return_address(0) - (uintptr_t)function < 1000 && __builtin_frame_address(1) == frame;
}
APART int calls_back(void) { return is_called_from(calls_back, __builtin_frame_address(0)) + 1; }

#ifndef NATIVE
void *memset(void *to, int byte, unsigned size) {
    while (size--)
        ((volatile char *)to)[size] = (char)byte;
    return to;
}
#endif

int main(void) {
    static Large large = {{[50] = 4, [99] = 30}, 7};
    int local[2] = {40, 2};
    Node nodes[3] = {{&nodes[1], 10}, {&nodes[2], 20}, {&nodes[0], 30}};
    for (int i = 0; i < 300; i++)
        table[i] = i * 3 + one;
    show(through(junk + (uintptr_t)local)), show(call_through(junk + (uintptr_t)twice));
    show(backwards(table + 20, -one)), show(wrapped((uintptr_t)(table + 7) - 0x20000000)), show(from_below(100003 + one));
    show((uintptr_t)table - below()), show(*(int *)(before + 0x30000004) + *(int *)(just_before + 16));
    show(looked_up((uint8_t[]){200, 0xf3, 0xfe}, one * 0x80000011)), show(chase(nodes));
    show(repeat(functions[0])), show(repeat(functions[one]));
    for (int i = -1; i < 8; i++)
        show(choose(i, 20));
    show(interpret((uint8_t[]){0, 1, 0, 1, 2}));
    Large result = reversed(large, (Aligned){500});
    show(result.words[0] + result.words[1] + large.words[0]);
#define PAIRS local, 1.0, table, 2.0, local + 1, 3.0
    show(sum(9, junk, PAIRS, PAIRS, PAIRS));
    show(growing(5)), show(calls_back()), show(++counter + cleared);
    if (absent)
        absent();
    return 0;
}
