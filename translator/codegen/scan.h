// The O2 allocator: a linear scan in the manner of second-chance binpacking (Traub, Holloway and Smith,
// 1998).
//
// It walks the blocks in order and tracks what each register holds. A value that must give way is split
// there: it moves to another register or to its slot, and gets a register again when it is next needed. A
// live value is always in a register or in its slot, and in both if it is "clean".
//
//   scan_entry.c    chooses what the registers hold at the start of a block
//   scan_loop.c     does that for the header of a loop, by what the loop uses most
//   scan.c          allocates each instruction
//   scan_branch.c   moves the copies of an edge before its branch, where the other edge does not mind
//   scan_finish.c   reconciles the two ends of each edge, places the stores and assigns the slots
#ifndef TRANSLATOR_CODEGEN_SCAN_H
#define TRANSLATOR_CODEGEN_SCAN_H

#include "translator/codegen/liveness.h"

enum { REGISTER_NONE = LOCATION_HOME };

typedef struct RegisterState {
    Value *holders; // by register; once the state is final, only up to the highest that is occupied
    RegisterSet occupied, dirty;
} RegisterState;

typedef struct ScanValue {
    uint8_t current; // its register, or REGISTER_NONE
    // Of a web: the register it last had, and the one it has at the header of the current loop.
    uint8_t hint, resident;
    bool is_slot_read;
    bool is_stored_at_definition; // once and for all, in place of each spill
    bool is_defined_in_slot;
    float spill_cost;   // of storing at each spill
    uint32_t last_use;  // of a constant: an instruction of the current block
    uint32_t candidate; // of a web, while a loop header is chosen: 1 + its index among the candidates
} ScanValue;

typedef struct Scan {
    MachineFunction *function;
    Liveness liveness;
    ScanValue *values;
    RegisterState state, *entries, *exits;
    uint32_t block, index;
    uint32_t loop;        // whose residents are marked, or INDEX_NONE
    RegisterSet locked;   // read by the current instruction
    RegisterSet demanded; // by its operands
    RegisterSet reserved; // demanded or destroyed by it
    // Free registers that still hold a constant which this block will use again.
    RegisterSet remembered;
    Value constants[REGISTER_LIMIT];
    Value holders[REGISTER_LIMIT]; // of `state`, and between blocks of the entry that is being chosen
    MoveList moves; // with LOCATION_HOME for slots; a move into one is a spill, which may be dropped
} Scan;

static inline ScanValue *scan_web(const Scan *scan, Value value) {
    return &scan->values[scan->liveness.values[value].web];
}

static inline void scan_state_put(RegisterState *state, unsigned number, Value value, bool is_dirty) {
    state->holders[number] = value;
    state->occupied |= REGISTER_BIT(number);
    state->dirty = (state->dirty & ~REGISTER_BIT(number)) | (is_dirty ? REGISTER_BIT(number) : 0);
}

// The register that holds the value, or REGISTER_NONE.
static inline unsigned scan_state_find(const RegisterState *state, Value value) {
    BITS_EACH (number, state->occupied)
        if (state->holders[number] == value)
            return number;
    return REGISTER_NONE;
}

// The best of `choices`, which are all free.
unsigned scan_choose_register(const Scan *scan, Value value, RegisterSet choices);

// Both fill in entries[block]. `primary` is its hottest edge from an earlier block.
void scan_choose_entry(Scan *scan);
void scan_choose_loop_entry(Scan *scan, const MachineEdge *primary);

void scan_finish(Scan *scan);
// For the latest block that has got its moves, once the edges have theirs.
void scan_hoist_edge_moves(const Scan *scan, uint32_t number);

#endif
