// The residents of a loop: the values that are in registers at its header. Others are loaded and stored
// outside the loop, or where it needs them. Inner loops choose for themselves, so each block is looked at
// once.
#include "translator/codegen/scan.h"

#include <stdlib.h>

typedef struct Candidate {
    Value value;
    uint8_t entry_register; // its register on the way in, or REGISTER_NONE
    bool is_phi;
    float benefit; // memory accesses that a register saves
} Candidate;

typedef struct LoopUsage {
    Scan *scan;
    const RegisterState *outside;
    uint32_t start; // position of the header
    VECTOR(Candidate) candidates;
    float clobber_cost[REGISTER_LIMIT]; // how often the loop demands or destroys each register
    int pressure[CLASS_COUNT];          // registers that its hot blocks need for their own values
} LoopUsage;

static Candidate *usage_find(const LoopUsage *usage, Value value) {
    uint32_t number = scan_web(usage->scan, value)->candidate;
    return number ? &usage->candidates.items[number - 1] : NULL;
}

static Candidate *usage_add(LoopUsage *usage, Value value, Value input) {
    Candidate candidate = {value, (uint8_t)scan_state_find(usage->outside, input), value != input, 0};
    VECTOR_PUSH(usage->scan->function->scratch, &usage->candidates, candidate);
    scan_web(usage->scan, value)->candidate = (uint32_t)usage->candidates.count;
    return &VECTOR_LAST(&usage->candidates);
}

// `live` counts the values that the block has defined for itself and still needs.
static void usage_operand(LoopUsage *usage, const MachineOperand *operand, uint32_t block, uint32_t index,
                          int *live) {
    const Scan *scan = usage->scan;
    Value value = operand->value;
    float frequency = scan->function->flow.frequency_at[block];
    if (bits_is_single(operand->allowed))
        usage->clobber_cost[bits_lowest(operand->allowed)] += frequency;
    if (machine_is_constant(scan->function, value))
        return;
    Candidate *candidate = usage_find(usage, value);
    if (!candidate && liveness_is_live_in(&scan->liveness, value, usage->start))
        candidate = usage_add(usage, value, value);
    int *count = &live[scan->function->values.items[value].register_class];
    if (candidate)
        candidate->benefit += operand->role == ROLE_USE_ANYWHERE ? frequency / 2 : frequency;
    else if (operand->role == ROLE_DEFINE)
        *count += scan->liveness.values[value].use_count > 0;
    else if (*count && !liveness_is_live(&scan->liveness, value, index * 2 + 1))
        --*count;
}

static void usage_block(LoopUsage *usage, uint32_t number) {
    const MachineFunction *function = usage->scan->function;
    float frequency = function->flow.frequency_at[number];
    bool is_hot = frequency * 4 > function->flow.frequency_at[usage->scan->block];
    int live[CLASS_COUNT] = {0};
    for (uint32_t index = function->blocks[number].first; index < function->blocks[number].end; index++) {
        const MachineInstruction *instruction = &function->instructions.items[index];
        const MachineOperand *operands = machine_operands(function, instruction);
        BITS_EACH (clobbered, instruction->clobbers)
            usage->clobber_cost[clobbered] += frequency;
        // Definitions come first among the operands, and happen last.
        for (unsigned i = instruction->operand_count; i--;)
            usage_operand(usage, &operands[i], number, index, live);
        for (int i = 0; is_hot && i < CLASS_COUNT; i++)
            usage->pressure[i] = MAXIMUM(usage->pressure[i], live[i]);
    }
}

// A value that goes on as the phi of an inner loop is wanted in a register there.
static void usage_inner_phis(LoopUsage *usage, uint32_t header) {
    const MachineFunction *function = usage->scan->function;
    EdgeList edges = machine_edges_into(function, header);
    for (uint32_t i = 0; i < edges.count; i++) {
        const MachineEdge *edge = &function->edges[edges.numbers[i]];
        for (uint32_t phi = 0; edge->from < header && phi < function->blocks[header].phi_count; phi++) {
            Candidate *candidate = usage_find(usage, edge->arguments[phi]);
            if (candidate && candidate->is_phi)
                candidate->benefit += 2 * edge->frequency;
        }
    }
}

static void usage_loop(LoopUsage *usage, const MachineEdge *primary) {
    const Scan *scan = usage->scan;
    const Flow *flow = &scan->function->flow;
    const MachineBlock *header = &scan->function->blocks[scan->block];
    uint32_t number = flow->loop_at[scan->block];
    const Loop *loop = &flow->loops[number];
    for (uint32_t i = 0; i < header->phi_count; i++)
        usage_add(usage, header->phis[i], primary->arguments[i]);
    for (uint32_t block = loop->first; block < loop->end;) {
        if (flow->loop_at[block] == number) {
            usage_block(usage, block++);
        } else {
            usage_inner_phis(usage, block);
            block = flow->loops[flow->loop_at[block]].end;
        }
    }
    // What only passes through may stay too, if there is room to spare.
    BITS_EACH (held, loop->is_innermost ? usage->outside->occupied : 0) {
        Value value = usage->outside->holders[held];
        if (!usage_find(usage, value) && liveness_is_live_in(&scan->liveness, value, usage->start))
            usage_add(usage, value, value);
    }
    for (int i = 0; i < CLASS_COUNT; i++)
        usage->pressure[i] += loop->end - loop->first > 1 && usage->pressure[i];
    VECTOR_EACH (candidate, &usage->candidates)
        scan_web(scan, candidate->value)->candidate = 0;
}

static int usage_order_candidates(const void *first, const void *second) {
    const Candidate *a = first, *b = second;
    return a->benefit != b->benefit ? (a->benefit < b->benefit) - (a->benefit > b->benefit)
                                    : (a->value > b->value) - (a->value < b->value);
}

// Returns REGISTER_NONE if every register would cost more than it saves.
static unsigned usage_cheapest_register(const LoopUsage *usage, const Candidate *candidate,
                                        RegisterSet available, RegisterSet entry_registers) {
    const Scan *scan = usage->scan;
    const MachineFunction *function = scan->function;
    const LiveValue *live = &scan->liveness.values[candidate->value];
    float tie_break = function->flow.frequency_at[scan->block] / 256,
          least = candidate->benefit + 4 * tie_break;
    unsigned best = REGISTER_NONE;
    BITS_EACH (number, available) {
        RegisterSet bit = REGISTER_BIT(number);
        // A register that is demanded for this very value disturbs nothing.
        float cost =
            live->preferred == bit ? 0 : usage->clobber_cost[number] * (candidate->is_phi ? 1.0F : 0.5F);
        cost += live->preferred & bit ? 0 : MINIMUM(candidate->benefit / 4, 64 * tie_break);
        if (number != candidate->entry_register)
            cost += tie_break * (entry_registers & bit                                      ? 3.0F
                                 : function->callee_saved & ~function->used_registers & bit ? 2.0F
                                                                                            : 1.0F);
        if (cost < least) {
            least = cost;
            best = number;
        }
    }
    return best;
}

void scan_choose_loop_entry(Scan *scan, const MachineEdge *primary) {
    const MachineFunction *function = scan->function;
    LoopUsage usage = {.scan = scan,
                       .outside = &scan->exits[primary->from],
                       .start = function->blocks[scan->block].first * 2};
    usage_loop(&usage, primary);
    if (!usage.candidates.count)
        return;
    qsort(usage.candidates.items, usage.candidates.count, sizeof(Candidate), usage_order_candidates);
    RegisterSet entry_registers = 0;
    VECTOR_EACH (candidate, &usage.candidates)
        entry_registers |= REGISTER_BIT(candidate->entry_register);
    RegisterState *entry = &scan->entries[scan->block];
    VECTOR_EACH (candidate, &usage.candidates) {
        RegisterSet all = machine_registers_for(function, candidate->value),
                    available = all & ~entry->occupied;
        int pressure = usage.pressure[function->values.items[candidate->value].register_class];
        // Under heavy pressure something spills anyway, and it should not be the busiest values.
        if (candidate->benefit > 0)
            pressure = MINIMUM(pressure, __builtin_popcountll(all) / 2);
        if (__builtin_popcountll(available) <= MAXIMUM(pressure, 1) ||
            (candidate->benefit == 0 && candidate->entry_register == REGISTER_NONE))
            continue;
        // Only phis change inside the loop. The rest count as clean, so that any store happens before it.
        unsigned number = usage_cheapest_register(&usage, candidate, available, entry_registers);
        if (number != REGISTER_NONE)
            scan_state_put(entry, number, candidate->value, candidate->is_phi);
    }
}
