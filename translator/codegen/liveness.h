// Where each value is live, and which values can share a home. Positions are those of slots.h.
// In a huge function, a range may also cover places where its value is dead, or was never defined.
#ifndef TRANSLATOR_CODEGEN_LIVENESS_H
#define TRANSLATOR_CODEGEN_LIVENESS_H

#include "translator/codegen/slots.h"

typedef struct LiveValue {
    const Range *ranges; // in order, starting at the definition; none for constants and unused numbers
    uint32_t range_count;
    uint32_t first_use, use_count; // in Liveness.uses
    // Phis and their inputs that are never live together form a web, which shares one slot and likes to share
    // a register. This is the member that stands for it.
    Value web;
    RegisterSet preferred; // satisfies as many of its operands as it can
    bool crosses_call;
} LiveValue;

// The function's scratch arena owns the arrays.
typedef struct Liveness {
    LiveValue *values;
    uint32_t *uses;     // positions, in order for each value
    uint32_t *block_at; // by instruction
} Liveness;

Liveness liveness_analyze(const MachineFunction *function);
void liveness_join_webs(const MachineFunction *function, Liveness *liveness);

// The first of `count` ordered ranges that ends after the position, or `count`.
static inline uint32_t liveness_search(const Range *ranges, uint32_t count, uint32_t position) {
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = (low + count) / 2;
        if (ranges[middle].to <= position)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static inline bool liveness_is_live(const Liveness *liveness, Value value, uint32_t position) {
    const LiveValue *live = &liveness->values[value];
    uint32_t index = liveness_search(live->ranges, live->range_count, position);
    return index < live->range_count && live->ranges[index].from <= position;
}

// Whether the value arrives at this position from earlier code, which a phi defined there does not.
static inline bool liveness_is_live_in(const Liveness *liveness, Value value, uint32_t position) {
    return liveness_is_live(liveness, value, position) && liveness->values[value].ranges[0].from < position;
}

// The first use at or after the position, or INDEX_NONE.
uint32_t liveness_next_use(const Liveness *liveness, Value value, uint32_t position);

#endif
