// The checker of register allocation passes what both allocators make, and catches it when it is spoilt.
#include "translator/codegen/checker.h"
#include "tests/unit/unit.h"
#include "translator/arm32/select.h"
#include "translator/codegen/allocator.h"
#include "translator/ir/builder.h"

enum { VARIABLES = 14, LOOP = 1, AFTER, BLOCKS };

// A loop with a call, and with more variables than registers, which change places in each round.
static IrFunction *crowded_loop(void) {
    Builder builder = {.arena = unit_arena(), .function = ARENA_NEW(unit_arena(), IrFunction)};
    Value *initial = ARENA_ARRAY(unit_arena(), Value, VARIABLES),
          *next = ARENA_ARRAY(unit_arena(), Value, VARIABLES);
    build_instruction(&builder, (IrInstruction){0});
    VECTOR_PUSH(unit_arena(), &builder.function->signatures, (IrSignature){0});
    for (int i = 0; i < BLOCKS; i++)
        build_new_block(&builder);
    build_start_block(&builder, 0);
    for (unsigned i = 0; i < VARIABLES; i++)
        initial[i] = build_load(&builder, TYPE_I32, build_constant(&builder, TYPE_I32, i), 4, 0);
    build_jump(&builder, (IrEdge){.to = LOOP, .arguments = initial});

    build_start_block(&builder, LOOP);
    for (unsigned i = 0; i < VARIABLES; i++)
        next[(i + 1) % VARIABLES] = build_phi(&builder, TYPE_I32, false);
    build_instruction(&builder, (IrInstruction){.opcode = IR_CALL, .count = 1, .list = initial});
    for (unsigned i = 0; i < VARIABLES; i += 3)
        next[i] = build_binary(&builder, IR_SUB, next[i], next[i + 1]);
    build_branch(&builder, build_compare(&builder, IR_ULT, next[0], next[5]),
                 (IrEdge){.to = LOOP, .arguments = next}, (IrEdge){.to = AFTER});

    build_start_block(&builder, AFTER);
    build_store(&builder, next[3], next[7], 4);
    build_terminator(&builder, (IrInstruction){.opcode = IR_RETURN}, NULL, 0);
    return builder.function;
}

static MachineFunction *allocate(bool optimizes) {
    IrFunction *legal = crowded_loop();
    Flow flow = flow_analyze(unit_arena(), legal, optimizes);
    MachineFunction *function =
        selector_run(unit_arena(), ARENA_NEW(unit_arena(), Failure), ARENA_NEW(unit_arena(), Module), legal,
                     &arm_selector_hooks, &flow);
    (optimizes ? allocator_scan : allocator_use_stack)(function);
    ck_assert_pstr_eq(checker_find_fault(function), NULL);
    return function;
}

static void assert_fault(const MachineFunction *function, const char *part) {
    const char *fault = checker_find_fault(function);
    ASSERT_CONTAINS(fault ? fault : "no fault", part);
}

// No value is ever in ip.
static void spoil_each_move(const MachineFunction *function, const MoveList *moves) {
    ck_assert_uint_gt(moves->count, VARIABLES);
    VECTOR_EACH (move, moves) {
        MachineMove right = *move;
        move->from = ARM_IP;
        assert_fault(function, "does not find its value");
        *move = right;
    }
}

UNIT_TEST_ROWS(any_move_from_the_wrong_place_is_caught, 2) {
    MachineFunction *function = allocate(row);
    spoil_each_move(function, &function->moves);
    spoil_each_move(function, &function->edge_moves);
}

UNIT_TEST_ROWS(any_operand_in_another_register_is_caught, 2) {
    MachineFunction *function = allocate(row);
    VECTOR_EACH (operand, &function->operands) {
        uint8_t right = operand->location;
        operand->location = ARM_IP;
        assert_fault(function, operand->role == ROLE_DEFINE ? "not allocatable" : "does not find its value");
        operand->location = right;
    }
}

UNIT_TEST(a_value_in_a_register_that_a_call_destroys_is_caught) {
    MachineFunction *function = allocate(true);
    VECTOR_EACH (instruction, &function->instructions)
        instruction->clobbers |= instruction->properties & MACHINE_CALLS ? REGISTER_BIT(4) : 0;
    assert_fault(function, "does not find its value");
}

UNIT_TEST(a_broken_constraint_and_an_unsaved_register_are_caught) {
    MachineFunction *function = allocate(true);
    MachineOperand *operand = &function->operands.items[0];
    operand->allowed ^= REGISTER_BIT(operand->location);
    assert_fault(function, "breaks its constraint");
    operand->allowed ^= REGISTER_BIT(operand->location);
    function->used_registers &= ~REGISTER_BIT(4);
    assert_fault(function, "not marked as used");
}
