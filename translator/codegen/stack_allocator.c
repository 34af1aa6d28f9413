// The Om1 allocator. It needs no liveness: a value that leaves its block keeps its slot for the whole
// function.
#include "translator/codegen/allocator.h"
#include "translator/codegen/checker.h"
#include "translator/codegen/moves.h"
#include "translator/codegen/slots.h"

#include <assert.h>

static Range *stack_find_spans(const MachineFunction *function) {
    Range *spans = ARENA_ARRAY(function->scratch, Range, function->values.count);
    const Range everywhere = {0, (uint32_t)function->instructions.count * 2};
    for (const MachineBlock *block = function->blocks; block < function->blocks + function->block_count;
         block++) {
        for (uint32_t i = 0; i < block->phi_count; i++)
            spans[block->phis[i]] = everywhere;
        for (uint32_t index = block->first; index < block->end; index++) {
            const MachineInstruction *instruction = &function->instructions.items[index];
            const MachineOperand *operands = machine_operands(function, instruction);
            for (const MachineOperand *operand = operands; operand < operands + instruction->operand_count;
                 operand++) {
                Range *span = &spans[operand->value];
                if (operand->role == ROLE_DEFINE && !span->to)
                    *span = (Range){index * 2 + 1, index * 2 + 1};
                else if (function->values.items[operand->value].kind == VALUE_ORDINARY)
                    *span = span->from > block->first * 2 ? (Range){span->from, index * 2 + 1} : everywhere;
            }
        }
    }
    for (size_t i = 0; i < function->ir->edges.count; i++)
        for (uint32_t n = 0; n < function->blocks[function->edges[i].to].phi_count; n++)
            if (function->values.items[function->edges[i].arguments[n]].kind == VALUE_ORDINARY)
                spans[function->edges[i].arguments[n]] = everywhere;
    return spans;
}

static inline void stack_move(MachineFunction *function, uint32_t before, Value value, Location to,
                              Location from) {
    VECTOR_PUSH(function->arena, &function->moves, (MachineMove){before, value, to, from});
}

static inline void stack_choose_register(const MachineFunction *function, MachineOperand *operand,
                                         RegisterSet *taken) {
    RegisterSet choices = operand->allowed & machine_registers_for(function, operand->value) & ~*taken;
    assert(choices);
    operand->location =
        (uint8_t)bits_lowest(choices & ~function->callee_saved ? choices & ~function->callee_saved : choices);
    *taken |= REGISTER_BIT(operand->location);
}

static inline bool stack_needs_register(const MachineFunction *function, const MachineOperand *operand) {
    return operand->location == LOCATION_HOME && operand->role != ROLE_TIED &&
           (operand->role != ROLE_USE_ANYWHERE || machine_is_constant(function, operand->value));
}

static RegisterSet stack_choose_constrained(const MachineFunction *function, MachineOperand *operands,
                                            const MachineOperand *end) {
    RegisterSet taken = 0;
    for (MachineOperand *operand = operands; operand < end; operand++) {
        if (bits_is_single(operand->allowed)) {
            operand->location = (uint8_t)bits_lowest(operand->allowed);
            taken |= operand->allowed;
        }
    }
    for (MachineOperand *operand = operands; operand < end; operand++)
        if (stack_needs_register(function, operand) &&
            (machine_registers_for(function, operand->value) & ~operand->allowed))
            stack_choose_register(function, operand, &taken);
    return taken;
}

// No two operands share a register, unless both demand the same one. The narrowest constraints choose first.
static void stack_allocate_instruction(MachineFunction *function, const Range *spans, uint32_t index) {
    const MachineInstruction *instruction = &function->instructions.items[index];
    MachineOperand *operands = machine_operands(function, instruction),
                   *end = operands + instruction->operand_count;
    RegisterSet allowed = REGISTER_ANY;
    bool defines = false;
    for (const MachineOperand *operand = operands; operand < end; operand++)
        allowed &= operand->allowed;
    RegisterSet taken = allowed != REGISTER_ANY ? stack_choose_constrained(function, operands, end) : 0;
    for (MachineOperand *operand = operands; operand < end; operand++) {
        if (stack_needs_register(function, operand))
            stack_choose_register(function, operand, &taken);
        else if (operand->role == ROLE_TIED)
            operand->location = operands[0].location;
        defines |= operand->role == ROLE_DEFINE;
        if (operand->role != ROLE_DEFINE && operand->location != LOCATION_HOME)
            stack_move(function, index, operand->value, operand->location,
                       slots_home(function, operand->value));
    }
    function->used_registers |= instruction->clobbers | taken;
    for (const MachineOperand *operand = operands; defines && operand < end; operand++)
        if (operand->role == ROLE_DEFINE && spans[operand->value].from < spans[operand->value].to)
            stack_move(function, index + 1, operand->value, slots_home(function, operand->value),
                       operand->location);
}

void allocator_use_stack(MachineFunction *function) {
    const Range *spans = stack_find_spans(function);
    slots_assign(function, spans);
    VECTOR_RESERVE(function->arena, &function->moves, function->operands.count);
    for (MachineBlock *block = function->blocks; block < function->blocks + function->block_count; block++) {
        block->first_move = (uint32_t)function->moves.count;
        for (uint32_t index = block->first; index < block->end; index++)
            stack_allocate_instruction(function, spans, index);
        block->end_move = (uint32_t)function->moves.count;
    }
    MoveResolver resolver = moves_new_resolver(function);
    MoveList copies = {0};
    for (MachineEdge *edge = function->edges; edge < function->edges + function->ir->edges.count; edge++) {
        const MachineBlock *target = &function->blocks[edge->to];
        copies.count = 0;
        for (uint32_t i = 0; i < target->phi_count; i++)
            VECTOR_PUSH(function->scratch, &copies,
                        (MachineMove){0, edge->arguments[i], slots_home(function, target->phis[i]),
                                      slots_home(function, edge->arguments[i])});
        moves_resolve(&resolver, edge, copies.items, target->phi_count);
    }
    checker_assert(function);
}
