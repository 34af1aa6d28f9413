// The walk, and the allocation of one instruction.
#include "translator/codegen/scan.h"

#include "translator/codegen/allocator.h"
#include "translator/codegen/checker.h"

#include <assert.h>

// A use beyond the end of a loop is further away than any inside it.
#define LOOP_EXIT_DISTANCE 1e6F

static void scan_add_move(Scan *scan, Value value, Location to, Location from) {
    VECTOR_PUSH(scan->function->scratch, &scan->moves, (MachineMove){scan->index, value, to, from});
    scan->values[value].is_slot_read |= from == LOCATION_HOME;
    scan->remembered &= ~REGISTER_BIT(to);
    if (to == LOCATION_HOME)
        scan->values[value].spill_cost += scan->function->flow.frequency_at[scan->block];
}

static void scan_occupy(Scan *scan, unsigned number, Value value, bool is_dirty) {
    scan_state_put(&scan->state, number, value, is_dirty);
    scan->remembered &= ~REGISTER_BIT(number);
    scan->values[value].current = scan_web(scan, value)->hint = (uint8_t)number;
    scan->function->used_registers |= REGISTER_BIT(number);
}

static void scan_release(Scan *scan, unsigned number) {
    scan->values[scan->state.holders[number]].current = REGISTER_NONE;
    scan->state.occupied &= ~REGISTER_BIT(number);
}

static bool scan_outlives_instruction(const Scan *scan, Value value) {
    return scan->liveness.values[value].use_count &&
           liveness_is_live(&scan->liveness, value, scan->index * 2 + 1);
}

// How far it is to the next use, going round enclosing loops as execution would.
static float scan_distance(const Scan *scan, Value value, uint32_t position) {
    const MachineFunction *function = scan->function;
    uint32_t next = liveness_next_use(&scan->liveness, value, position);
    float exits = 0;
    for (uint32_t number = function->flow.loop_at[scan->block]; number != INDEX_NONE;
         number = function->flow.loops[number].parent) {
        const Loop *loop = &function->flow.loops[number];
        uint32_t start = function->blocks[loop->first].first * 2,
                 end = function->blocks[loop->end - 1].end * 2;
        if (next < end)
            break;
        uint32_t earlier = liveness_next_use(&scan->liveness, value, start);
        if (earlier < position && scan->liveness.values[value].ranges[0].from < start)
            return exits + (float)(end - position + earlier - start);
        exits += LOOP_EXIT_DISTANCE;
    }
    if (next == INDEX_NONE)
        return exits + LOOP_EXIT_DISTANCE;
    // A use on a rare path is as good as a distant one.
    const float *frequencies = function->flow.frequency_at;
    float rarity = frequencies[scan->block] / frequencies[scan->liveness.block_at[next / 2]];
    return exits + (float)(next - position) * MAXIMUM(1, MINIMUM(rarity, 64));
}

// A clean value leaves for free. A resident of the loop would have to come back before the next round.
static unsigned scan_choose_victim(const Scan *scan, RegisterSet choices, uint32_t position) {
    unsigned victim = bits_lowest(choices);
    float furthest = -1;
    BITS_EACH (number, choices) {
        Value value = scan->state.holders[number];
        float distance = scan_distance(scan, value, position);
        distance *= scan->state.dirty & REGISTER_BIT(number) ? 1.0F : 2.0F;
        distance *= scan_web(scan, value)->resident == REGISTER_NONE ? 1.0F : 0.25F;
        if (distance > furthest) {
            furthest = distance;
            victim = number;
        }
    }
    return victim;
}

static RegisterSet scan_narrow(RegisterSet choices, RegisterSet preferred) {
    return choices & preferred ? choices & preferred : choices;
}

unsigned scan_choose_register(const Scan *scan, Value value, RegisterSet choices) {
    const MachineFunction *function = scan->function;
    const LiveValue *live = &scan->liveness.values[value];
    const ScanValue *web = scan_web(scan, value);
    if (live->crosses_call)
        choices = scan_narrow(choices, (function->callee_saved & ~machine_too_narrow_for(function, value)) |
                                           REGISTER_BIT(web->resident));
    choices = scan_narrow(scan_narrow(choices, REGISTER_BIT(web->resident)), REGISTER_BIT(web->hint));
    if (scan->loop != INDEX_NONE)
        choices = scan_narrow(choices, ~scan->entries[function->flow.loops[scan->loop].first].occupied);
    choices = scan_narrow(scan_narrow(choices, live->preferred), ~function->callee_saved);
    return bits_lowest(scan_narrow(scan_narrow(choices, ~scan->remembered), function->used_registers));
}

// Splits the holder's lifetime here. The register still has the value when the instruction runs.
static void scan_vacate(Scan *scan, unsigned number) {
    Value value = scan->state.holders[number];
    bool is_dirty = scan->state.dirty & REGISTER_BIT(number);
    RegisterSet unsafe = scan_outlives_instruction(scan, value) ? scan->reserved : scan->demanded;
    if (scan->function->instructions.items[scan->index].properties & MACHINE_CALLS)
        unsafe |= machine_too_narrow_for(scan->function, value);
    RegisterSet spare_registers =
        machine_registers_for(scan->function, value) & ~(scan->state.occupied | scan->locked | unsafe);
    scan_release(scan, number);
    if (spare_registers) {
        unsigned spare = scan_choose_register(scan, value, spare_registers);
        scan_add_move(scan, value, spare, number);
        scan_occupy(scan, spare, value, is_dirty);
    } else if (is_dirty) {
        scan_add_move(scan, value, LOCATION_HOME, number);
    }
}

// Frees one of `choices`, sparing the values that are used soonest from `position` on.
static unsigned scan_take_register(Scan *scan, Value value, RegisterSet choices, uint32_t position) {
    choices &= machine_registers_for(scan->function, value);
    assert(choices);
    if (choices & ~scan->state.occupied)
        return scan_choose_register(scan, value, choices & ~scan->state.occupied);
    unsigned victim = scan_choose_victim(scan, choices, position);
    scan_vacate(scan, victim);
    return victim;
}

static void scan_lock(Scan *scan, MachineOperand *operand, unsigned number) {
    operand->location = (uint8_t)number;
    scan->locked |= REGISTER_BIT(number);
    scan->function->used_registers |= REGISTER_BIT(number);
}

// A value that is loaded stays in the register, and one that ends here moves there. Any other copy is there
// for this instruction only.
static void scan_bring_into_register(Scan *scan, MachineOperand *operand, RegisterSet choices) {
    Value value = operand->value;
    unsigned number = scan_take_register(scan, value, choices & ~scan->locked, scan->index * 2),
             current = scan->values[value].current;
    scan_add_move(scan, value, number, current);
    if (machine_is_constant(scan->function, value)) {
        scan->constants[number] = value;
        scan->remembered |= scan->values[value].last_use > scan->index ? REGISTER_BIT(number) : 0;
    } else if (current == REGISTER_NONE) {
        scan_occupy(scan, number, value, false);
    } else if (!(scan->locked & REGISTER_BIT(current)) && !scan_outlives_instruction(scan, value)) {
        bool is_dirty = scan->state.dirty & REGISTER_BIT(current);
        scan_release(scan, current);
        scan_occupy(scan, number, value, is_dirty);
    }
    scan_lock(scan, operand, number);
}

static bool scan_use_remembered(Scan *scan, MachineOperand *operand) {
    BITS_EACH (number, scan->remembered & operand->allowed) {
        if (scan->constants[number] != operand->value)
            continue;
        scan_lock(scan, operand, number);
        if (scan->values[operand->value].last_use <= scan->index)
            scan->remembered &= ~REGISTER_BIT(number);
        return true;
    }
    return false;
}

static bool scan_use_in_place(Scan *scan, MachineOperand *operand) {
    if (!(REGISTER_BIT(scan->values[operand->value].current) & operand->allowed))
        return scan->remembered && scan_use_remembered(scan, operand);
    scan_lock(scan, operand, scan->values[operand->value].current);
    return true;
}

// Loading pays only if a register is free and the value is soon wanted again.
static bool scan_may_stay_in_slot(const Scan *scan, const MachineOperand *operand) {
    Value value = operand->value;
    if (operand->role != ROLE_USE_ANYWHERE || machine_is_constant(scan->function, value) ||
        scan->values[value].current != REGISTER_NONE)
        return false;
    RegisterSet available = operand->allowed & machine_registers_for(scan->function, value) &
                            ~(scan->state.occupied | scan->locked | scan->reserved);
    uint32_t next = liveness_next_use(&scan->liveness, value, scan->index * 2 + 1);
    bool is_wanted =
        scan_web(scan, value)->resident != REGISTER_NONE ||
        next < scan->function->blocks[scan->block].end * 2 - 1 ||
        (next != INDEX_NONE && scan->loop == INDEX_NONE && !scan->liveness.values[value].crosses_call);
    return bits_is_single(available) || !available || !is_wanted;
}

static bool scan_awaits_fixed_register(const MachineOperand *operand) {
    return operand->role == ROLE_USE && operand->location == LOCATION_HOME &&
           bits_is_single(operand->allowed);
}

// Filling the free registers first may free the others, as among the arguments of a call.
static void scan_place_fixed_uses(Scan *scan, MachineOperand *operands, const MachineOperand *end) {
    for (MachineOperand *blocked = operands; blocked;) {
        bool has_placed = false;
        blocked = NULL;
        for (MachineOperand *operand = operands; operand < end; operand++) {
            if (!scan_awaits_fixed_register(operand) || scan_use_in_place(scan, operand))
                continue;
            if (operand->allowed & scan->state.occupied) {
                // A holder that outlives the instruction will not leave by itself, so that goes first.
                Value holder = scan->state.holders[bits_lowest(operand->allowed)];
                blocked = !blocked || scan_outlives_instruction(scan, holder) ? operand : blocked;
                continue;
            }
            scan_bring_into_register(scan, operand, operand->allowed);
            has_placed = true;
        }
        if (blocked && !has_placed)
            scan_bring_into_register(scan, blocked, blocked->allowed);
    }
}

// Fixed registers first, then the operands that are already well placed, so that nothing displaces them.
static void scan_place_uses(Scan *scan, MachineOperand *operands, const MachineOperand *end) {
    if (scan->demanded)
        scan_place_fixed_uses(scan, operands, end);
    for (MachineOperand *operand = operands; operand < end; operand++)
        if (operand->role <= ROLE_USE_ANYWHERE && operand->location == LOCATION_HOME)
            scan_use_in_place(scan, operand);
    for (MachineOperand *operand = operands; operand < end; operand++) {
        if (operand->role > ROLE_USE_ANYWHERE || operand->location != LOCATION_HOME ||
            scan_use_in_place(scan, operand))
            continue;
        if (scan_may_stay_in_slot(scan, operand))
            scan->values[operand->value].is_slot_read = true;
        else
            scan_bring_into_register(scan, operand,
                                     scan_narrow(operand->allowed &
                                                     machine_registers_for(scan->function, operand->value) &
                                                     ~scan->locked,
                                                 ~scan->reserved));
    }
}

// How good it is to overwrite this operand: best if that frees its register, and the result wants it.
static int scan_tie_score(const Scan *scan, Value result, Value value) {
    unsigned current = scan->values[value].current;
    if (current == REGISTER_NONE || scan_outlives_instruction(scan, value))
        return 0;
    return current == scan_web(scan, result)->resident || current == scan_web(scan, result)->hint ? 2 : 1;
}

static void scan_commute(const Scan *scan, MachineOperand *operands) {
    Value tied = operands[1].value, other = operands[2].value;
    if (scan_tie_score(scan, operands[0].value, other) > scan_tie_score(scan, operands[0].value, tied)) {
        operands[1].value = other;
        operands[2].value = tied;
    }
}

static void scan_place_tied(Scan *scan, MachineOperand *result, MachineOperand *input) {
    unsigned source = scan->values[input->value].current, number = source;
    if (!(REGISTER_BIT(source) & result->allowed) || scan_outlives_instruction(scan, input->value)) {
        number =
            scan_take_register(scan, result->value, result->allowed & ~scan->locked, scan->index * 2 + 1);
        if (number != source)
            scan_add_move(scan, input->value, number, source);
    }
    scan_lock(scan, input, number);
    result->location = (uint8_t)number;
}

// The values that are needed soonest get the first pick of the registers that survive.
static void scan_vacate_all(Scan *scan, RegisterSet destroyed) {
    for (RegisterSet left; (left = destroyed & scan->state.occupied);) {
        unsigned nearest = bits_lowest(left);
        uint32_t soonest = INDEX_NONE;
        BITS_EACH (number, left) {
            uint32_t next =
                liveness_next_use(&scan->liveness, scan->state.holders[number], scan->index * 2 + 1);
            nearest = next < soonest ? number : nearest;
            soonest = MINIMUM(soonest, next);
        }
        scan_vacate(scan, nearest);
    }
}

static void scan_release_dead(Scan *scan, const MachineOperand *operands, const MachineOperand *end) {
    for (const MachineOperand *operand = operands; operand < end; operand++) {
        unsigned current = scan->values[operand->value].current;
        if (current != REGISTER_NONE && !scan_outlives_instruction(scan, operand->value))
            scan_release(scan, current);
    }
}

static void scan_place_definitions(Scan *scan, MachineOperand *operands, const MachineOperand *end) {
    RegisterSet defined = 0;
    for (MachineOperand *operand = operands; operand < end; operand++) {
        if (operand->role != ROLE_DEFINE)
            continue;
        if (operand->location == LOCATION_HOME)
            operand->location = (uint8_t)scan_take_register(scan, operand->value, operand->allowed & ~defined,
                                                            scan->index * 2 + 1);
        defined |= REGISTER_BIT(operand->location);
        scan_occupy(scan, operand->location, operand->value, true);
    }
}

// The registers whose holders a call would cut short.
static RegisterSet scan_cut_by_call(Scan *scan) {
    RegisterSet cut = 0;
    BITS_EACH (number, scan->function->half_saved & scan->state.occupied)
        cut |= REGISTER_BIT(number) & machine_too_narrow_for(scan->function, scan->state.holders[number]);
    scan->reserved |= cut;
    scan->remembered &= ~scan->function->half_saved;
    return cut;
}

static void scan_instruction(Scan *scan) {
    const MachineInstruction *instruction = &scan->function->instructions.items[scan->index];
    MachineOperand *operands = machine_operands(scan->function, instruction),
                   *end = operands + instruction->operand_count;
    RegisterSet destroyed = instruction->clobbers;
    scan->locked = 0;
    scan->demanded = 0;
    for (const MachineOperand *operand = operands; operand < end; operand++) {
        scan->demanded |= bits_is_single(operand->allowed) ? operand->allowed : 0;
        destroyed |= bits_is_single(operand->allowed) && operand->role == ROLE_DEFINE ? operand->allowed : 0;
    }
    scan->reserved = scan->demanded | destroyed;
    if (instruction->properties & MACHINE_COMMUTES)
        scan_commute(scan, operands);
    scan_place_uses(scan, operands, end);
    if (instruction->operand_count > 1 && operands[1].role == ROLE_TIED)
        scan_place_tied(scan, &operands[0], &operands[1]);
    scan_release_dead(scan, operands, end);
    if (instruction->properties & MACHINE_CALLS)
        destroyed |= scan_cut_by_call(scan);
    scan_vacate_all(scan, destroyed);
    scan->function->used_registers |= destroyed;
    scan->remembered &= ~destroyed;
    scan_place_definitions(scan, operands, end);
    scan_release_dead(scan, operands, end);
}

static void scan_mark_residents(Scan *scan, bool are_resident) {
    if (scan->loop == INDEX_NONE)
        return;
    const RegisterState *header = &scan->entries[scan->function->flow.loops[scan->loop].first];
    BITS_EACH (number, header->occupied)
        scan_web(scan, header->holders[number])->resident = are_resident ? (uint8_t)number : REGISTER_NONE;
}

static void scan_enter_loop(Scan *scan, uint32_t loop) {
    if (loop == scan->loop)
        return;
    scan_mark_residents(scan, false);
    scan->loop = loop;
    scan_mark_residents(scan, true);
}

static void scan_note_constants(Scan *scan, const MachineBlock *block) {
    scan->remembered = 0;
    for (uint32_t index = block->first; index < block->end; index++) {
        const MachineInstruction *instruction = &scan->function->instructions.items[index];
        const MachineOperand *operands = machine_operands(scan->function, instruction);
        for (unsigned i = 0; i < instruction->operand_count; i++)
            if (operands[i].role <= ROLE_USE_ANYWHERE)
                scan->values[operands[i].value].last_use = index;
    }
}

static RegisterState scan_keep_state(const Scan *scan, const RegisterState *state) {
    size_t size = bits_length(state->occupied) * sizeof(Value);
    return (RegisterState){arena_copy(scan->function->scratch, state->holders, size), state->occupied,
                           state->dirty};
}

static void scan_block(Scan *scan) {
    const Flow *flow = &scan->function->flow;
    const MachineBlock *block = &scan->function->blocks[scan->block];
    uint32_t loop = flow->loop_at[scan->block];
    scan_enter_loop(scan, loop != INDEX_NONE && flow->loops[loop].first == scan->block ? INDEX_NONE : loop);
    scan_note_constants(scan, block);
    RegisterState *entry = &scan->entries[scan->block];
    entry->holders = scan->holders;
    scan_choose_entry(scan);
    *entry = scan_keep_state(scan, entry);
    scan_enter_loop(scan, loop);

    BITS_EACH (number, entry->occupied)
        scan_occupy(scan, number, entry->holders[number], entry->dirty & REGISTER_BIT(number));
    for (uint32_t i = 0; i < block->phi_count; i++)
        scan->values[block->phis[i]].is_defined_in_slot =
            scan->values[block->phis[i]].current == REGISTER_NONE;
    for (scan->index = block->first; scan->index < block->end; scan->index++)
        scan_instruction(scan);
    scan->exits[scan->block] = scan_keep_state(scan, &scan->state);
    BITS_EACH (number, scan->state.occupied)
        scan_release(scan, number);
}

void allocator_scan(MachineFunction *function) {
    Scan scan = {.function = function, .liveness = liveness_analyze(function), .loop = INDEX_NONE};
    scan.state.holders = scan.holders;
    liveness_join_webs(function, &scan.liveness);
    scan.values = arena_allocate_uninitialized(function->scratch, function->values.count * sizeof(ScanValue));
    for (Value value = 0; value < function->values.count; value++)
        scan.values[value] =
            (ScanValue){.current = REGISTER_NONE, .hint = REGISTER_NONE, .resident = REGISTER_NONE};
    scan.entries = ARENA_ARRAY(function->scratch, RegisterState, function->block_count);
    scan.exits = ARENA_ARRAY(function->scratch, RegisterState, function->block_count);
    for (scan.block = 0; scan.block < function->block_count; scan.block++)
        scan_block(&scan);
    scan_finish(&scan);
    checker_assert(function);
}
