// The residents of a loop: the values that are in registers at its header. Others are loaded and stored
// outside the loop, or where it needs them. Inner loops choose for themselves, so each block is looked at
// once.
#include "translator/codegen/scan.h"

#include <stdlib.h>

typedef struct Candidate {
    Value value;
    uint8_t arrival; // its register on the way in, or REGISTER_NONE
    bool is_phi;
    float benefit; // memory accesses that a register saves
} Candidate;

typedef struct LoopSurvey {
    Scan *scan;
    const RegisterState *outside;
    uint32_t start; // position of the header
    VECTOR(Candidate) candidates;
    float disturbance[REGISTER_LIMIT]; // how often the loop demands or destroys each register
    int pressure[CLASS_COUNT];         // registers that its hot blocks need for their own values
} LoopSurvey;

static Candidate *survey_find(const LoopSurvey *survey, Value value) {
    uint32_t number = scan_web(survey->scan, value)->candidate;
    return number ? &survey->candidates.items[number - 1] : NULL;
}

static Candidate *survey_add(LoopSurvey *survey, Value value, Value input) {
    Candidate candidate = {value, (uint8_t)scan_state_find(survey->outside, input), value != input, 0};
    VECTOR_PUSH(survey->scan->function->arena, &survey->candidates, candidate);
    scan_web(survey->scan, value)->candidate = (uint32_t)survey->candidates.count;
    return &VECTOR_LAST(&survey->candidates);
}

// `live` counts the values that the block has defined for itself and still needs.
static void survey_operand(LoopSurvey *survey, const MachineOperand *operand, uint32_t block, uint32_t index,
                           int *live) {
    const Scan *scan = survey->scan;
    Value value = operand->value;
    float frequency = scan->function->flow.frequency_at[block];
    if (bits_is_single(operand->allowed))
        survey->disturbance[bits_lowest(operand->allowed)] += frequency;
    if (machine_is_constant(scan->function, value))
        return;
    Candidate *candidate = survey_find(survey, value);
    if (!candidate && liveness_is_live_in(&scan->liveness, value, survey->start))
        candidate = survey_add(survey, value, value);
    int *count = &live[scan->function->values.items[value].register_class];
    if (candidate)
        candidate->benefit += operand->role == ROLE_USE_ANYWHERE ? frequency / 2 : frequency;
    else if (operand->role == ROLE_DEFINE)
        *count += scan->liveness.values[value].use_count > 0;
    else if (*count && !liveness_is_live(&scan->liveness, value, index * 2 + 1))
        --*count;
}

static void survey_block(LoopSurvey *survey, uint32_t number) {
    const MachineFunction *function = survey->scan->function;
    float frequency = function->flow.frequency_at[number];
    bool is_hot = frequency * 4 > function->flow.frequency_at[survey->scan->block];
    int live[CLASS_COUNT] = {0};
    for (uint32_t index = function->blocks[number].first; index < function->blocks[number].end; index++) {
        const MachineInstruction *instruction = &function->instructions.items[index];
        const MachineOperand *operands = machine_operands(function, instruction);
        BITS_EACH (clobbered, instruction->clobbers)
            survey->disturbance[clobbered] += frequency;
        // Definitions come first among the operands, and happen last.
        for (unsigned i = instruction->operand_count; i--;)
            survey_operand(survey, &operands[i], number, index, live);
        for (int i = 0; is_hot && i < CLASS_COUNT; i++)
            survey->pressure[i] = MAXIMUM(survey->pressure[i], live[i]);
    }
}

// A value that goes on as the phi of an inner loop is wanted in a register there.
static void survey_inner_phis(LoopSurvey *survey, uint32_t header) {
    const MachineFunction *function = survey->scan->function;
    EdgeList edges = machine_edges_into(function, header);
    for (uint32_t i = 0; i < edges.count; i++) {
        const MachineEdge *edge = &function->edges[edges.numbers[i]];
        for (uint32_t phi = 0; edge->from < header && phi < function->blocks[header].phi_count; phi++) {
            Candidate *candidate = survey_find(survey, edge->arguments[phi]);
            if (candidate && candidate->is_phi)
                candidate->benefit += 2 * edge->frequency;
        }
    }
}

static void survey_loop(LoopSurvey *survey, const MachineEdge *primary) {
    const Scan *scan = survey->scan;
    const Flow *flow = &scan->function->flow;
    const MachineBlock *header = &scan->function->blocks[scan->block];
    uint32_t number = flow->loop_at[scan->block];
    const Loop *loop = &flow->loops[number];
    for (uint32_t i = 0; i < header->phi_count; i++)
        survey_add(survey, header->phis[i], primary->arguments[i]);
    for (uint32_t block = loop->first; block < loop->end;) {
        if (flow->loop_at[block] == number) {
            survey_block(survey, block++);
        } else {
            survey_inner_phis(survey, block);
            block = flow->loops[flow->loop_at[block]].end;
        }
    }
    // What only passes through may stay too, if there is room to spare.
    BITS_EACH (held, loop->is_innermost ? survey->outside->occupied : 0) {
        Value value = survey->outside->holders[held];
        if (!survey_find(survey, value) && liveness_is_live_in(&scan->liveness, value, survey->start))
            survey_add(survey, value, value);
    }
    for (int i = 0; i < CLASS_COUNT; i++)
        survey->pressure[i] += loop->end - loop->first > 1 && survey->pressure[i];
    VECTOR_EACH (candidate, &survey->candidates)
        scan_web(scan, candidate->value)->candidate = 0;
}

static int survey_order_candidates(const void *first, const void *second) {
    const Candidate *a = first, *b = second;
    return a->benefit != b->benefit ? (a->benefit < b->benefit) - (a->benefit > b->benefit)
                                    : (a->value > b->value) - (a->value < b->value);
}

// Returns REGISTER_NONE if every register would cost more than it saves.
static unsigned survey_cheapest_register(const LoopSurvey *survey, const Candidate *candidate,
                                         RegisterSet available, RegisterSet arrivals) {
    const Scan *scan = survey->scan;
    const MachineFunction *function = scan->function;
    const LiveValue *live = &scan->liveness.values[candidate->value];
    float nudge = function->flow.frequency_at[scan->block] / 256, least = candidate->benefit + 4 * nudge;
    unsigned best = REGISTER_NONE;
    BITS_EACH (number, available) {
        RegisterSet bit = REGISTER_BIT(number);
        // A register that is demanded for this very value disturbs nothing.
        float cost =
            live->preferred == bit ? 0 : survey->disturbance[number] * (candidate->is_phi ? 1.0F : 0.5F);
        cost += live->preferred & bit ? 0 : MINIMUM(candidate->benefit / 4, 64 * nudge);
        if (number != candidate->arrival)
            cost += nudge * (arrivals & bit                                             ? 3.0F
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
    LoopSurvey survey = {.scan = scan,
                         .outside = &scan->exits[primary->from],
                         .start = function->blocks[scan->block].first * 2};
    survey_loop(&survey, primary);
    if (!survey.candidates.count)
        return;
    qsort(survey.candidates.items, survey.candidates.count, sizeof(Candidate), survey_order_candidates);
    RegisterSet arrivals = 0;
    VECTOR_EACH (candidate, &survey.candidates)
        arrivals |= REGISTER_BIT(candidate->arrival);
    RegisterState *entry = &scan->entries[scan->block];
    VECTOR_EACH (candidate, &survey.candidates) {
        RegisterSet all = machine_registers_for(function, candidate->value),
                    available = all & ~entry->occupied;
        int pressure = survey.pressure[function->values.items[candidate->value].register_class];
        // Under heavy pressure something spills anyway, and it should not be the busiest values.
        if (candidate->benefit > 0)
            pressure = MINIMUM(pressure, __builtin_popcount(all) / 2);
        if (__builtin_popcount(available) <= MAXIMUM(pressure, 1) ||
            (candidate->benefit == 0 && candidate->arrival == REGISTER_NONE))
            continue;
        // Only phis change inside the loop. The rest count as clean, so that any store happens before it.
        unsigned number = survey_cheapest_register(&survey, candidate, available, arrivals);
        if (number != REGISTER_NONE)
            scan_state_put(entry, number, candidate->value, candidate->is_phi);
    }
}
