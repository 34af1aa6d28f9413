// ARM instruction selection: the dispatch, control flow, and operations on the stack and the thread.
#include "translator/arm32/select.h"

// As with llc, each frame pointer points at the caller's, with the return address above it.
static void select_outer_frame(Selector *selector, const IrInstruction *instruction) {
    MachineFunction *machine = selector->machine;
    ArmAddress frame = arm_incoming(selector, -(int32_t)machine->pushed_argument_size - 2 * ARM_WORD);
    machine->has_frame_pointer |= instruction->opcode == IR_FRAME_ADDRESS || instruction->index;
    machine->has_calls = true; // saves lr
    for (uint32_t i = 0; i < instruction->index; i++) {
        Value outer = arm_new_word(selector);
        arm_load(selector, ARM_LDR, outer, frame);
        frame = (ArmAddress){.base = outer};
    }
    if (instruction->opcode == IR_RETURN_ADDRESS) {
        frame.displacement.offset += ARM_WORD;
        arm_load(selector, ARM_LDR, selector->current, frame);
    } else if (frame.base) {
        arm_copy(selector, selector->current, frame.base);
    } else {
        arm_take_address(selector, selector->current, frame.displacement);
    }
}

// New memory starts above the outgoing arguments, which move down with the stack pointer.
static void select_stack(Selector *selector, const IrInstruction *instruction) {
    bool allocates = instruction->opcode == IR_STACK_ALLOCATE;
    selector->machine->has_frame_pointer = selector->machine->moves_stack_pointer = true;
    if (instruction->opcode != IR_STACK_SAVE) {
        arm_begin(selector, allocates ? ARM_SUB : ARM_MOV)->size = ARM_REGISTER;
        arm_skip(selector);
        if (allocates)
            arm_skip(selector);
        arm_use(selector, instruction->a);
    }
    if (instruction->opcode != IR_STACK_RESTORE)
        arm_take_address(selector, selector->current,
                         (Reference){.kind = allocates ? REFERENCE_OUTGOING_END : REFERENCE_OUTGOING});
}

static void select_thread_call(Selector *selector, Value descriptor, uint32_t helper) {
    MachineInstruction *call = arm_begin(selector, ARM_BL);
    call->immediate = (Reference){.kind = REFERENCE_SYMBOL, .index = helper};
    call->properties = MACHINE_CALLS;
    call->clobbers = (ARM_CORE_REGISTERS | ARM_UNITS) & ~selector->machine->callee_saved;
    arm_fix(selector, selector->current, ROLE_DEFINE, 0);
    arm_fix(selector, descriptor, ROLE_USE, 0);
    selector->machine->has_calls = true;
}

static void select_thread_address(Selector *selector, const IrInstruction *address) {
    Reference variable = code_thread_reference(selector->module, address->index);
    Value thread = arm_new_word(selector), linked = selector_new_number(selector, 0);
    selector->machine->values.items[linked].constant = variable;
    if (variable.kind == REFERENCE_THREAD_DESCRIPTOR) {
        select_thread_call(selector, linked, address->count);
        return;
    }
    arm_emit(selector, ARM_MRC, thread, VALUE_NONE, VALUE_NONE);
    arm_emit_flexible(selector, ARM_ADD, selector->current, thread, (ArmFlexible){.value = linked});
}

static void select_exception(Selector *selector) {
    arm_begin(selector, ARM_NOTHING);
    arm_fix(selector, selector->current, ROLE_DEFINE, 0);
    arm_fix(selector, selector->current + 1, ROLE_DEFINE, 1);
}

// A call that does not return needs no trap after it.
static void select_unreachable(Selector *selector) {
    IrOpcode before = selector_is_local(selector, selector->current - 1)
                          ? selector_at(selector, selector->current - 1)->opcode
                          : IR_NONE;
    if (before != IR_CALL && before != IR_TRAP)
        arm_begin(selector, ARM_UDF);
    arm_begin(selector, ARM_END);
}

static void select_terminator(Selector *selector, const IrInstruction *instruction) {
    switch (instruction->opcode) {
    case IR_JUMP: arm_begin(selector, ARM_JUMP)->properties = MACHINE_PLAIN_JUMP; break;
    case IR_INVOKE: arm_begin(selector, ARM_JUMP); break;
    case IR_BRANCH: {
        ArmCondition condition = arm_test(selector, instruction->a);
        arm_begin(selector, ARM_BRANCH)->condition = (uint8_t)condition;
        break;
    }
    case IR_JUMP_TABLE: arm_emit(selector, ARM_JUMP_TABLE, VALUE_NONE, instruction->a, VALUE_NONE); break;
    case IR_INDIRECT_JUMP: arm_emit(selector, ARM_BX, VALUE_NONE, instruction->a, VALUE_NONE); break;
    case IR_RETURN: arm_select_return(selector, instruction); break;
    default: select_unreachable(selector); break;
    }
}

static void select_arithmetic(Selector *selector, const IrInstruction *instruction) {
    IrOpcode opcode = instruction->opcode;
    if (opcode == IR_SELECT)
        arm_select_select(selector, instruction);
    else if (type_is_vector(instruction->type) || opcode == IR_FROM_VECTOR)
        arm_select_vector(selector, instruction);
    else if (opcode == IR_ICMP || opcode == IR_FCMP || opcode == IR_ICMP_PAIR)
        arm_select_compare(selector);
    else if (type_is_float(instruction->type) || !arm_is_core(selector, instruction->a))
        arm_select_float(selector, instruction);
    else
        arm_select_integer(selector, instruction);
}

static void select_instruction(Selector *selector) {
    const IrInstruction *instruction = selector_at(selector, selector->current);
    switch (instruction->opcode) {
    case IR_LOAD: arm_select_load(selector, instruction); break;
    case IR_STORE: arm_select_store(selector, instruction); break;
    case IR_CALL: arm_select_call(selector, instruction); break;
    case IR_STACK_ALLOCATE ... IR_STACK_RESTORE: select_stack(selector, instruction); break;
    case IR_FRAME_ADDRESS:
    case IR_RETURN_ADDRESS: select_outer_frame(selector, instruction); break;
    case IR_VARARGS_START: arm_select_varargs_start(selector, instruction->a); break;
    case IR_THREAD_ADDRESS: select_thread_address(selector, instruction); break;
    case IR_COMPARE_SWAP: arm_select_compare_swap(selector, instruction); break;
    case IR_ORDER: arm_begin(selector, ARM_DMB); break;
    case IR_EXCEPTION: select_exception(selector); break;
    case IR_TRAP: arm_begin(selector, ARM_UDF); break;
    case IR_STATEMENT:
        arm_begin(selector, ARM_STATEMENT);
        selector_add_statement(selector, ARM_FIELD_IMPLIED);
        break;
    case IR_BARRIER: break;
    default:
        (ir_has_property(instruction, IR_TERMINATOR) ? select_terminator : select_arithmetic)(selector,
                                                                                              instruction);
        break;
    }
}

static void select_begin(Selector *selector) {
    MachineFunction *machine = selector->machine;
    selector->target_state = ARENA_NEW(machine->arena, ArmSelection);
    machine->has_frame_pointer = selector->ir->signature.flags & IR_FUNCTION_FRAME_POINTER;
    machine->callee_saved = ARM_SAVED_CORE_REGISTERS | (arm_units_below(machine, 2 * ARM_FIRST_SAVED_WORD) &
                                                        ~arm_units_below(machine, ARM_FIRST_SAVED_WORD));
    machine->register_sizes[CLASS_VECTOR] = (uint8_t)(arm_unit_words(machine) * ARM_WORD);
    machine->stores_need_register = true;
    arm_select_parameters(selector);
}

// Only now is it known whether the frame pointer is free.
static void select_enter(Selector *selector) {
    MachineFunction *machine = selector->machine;
    machine->allocatable[CLASS_INTEGER] =
        arm_usable_registers(machine) & ~(machine->has_frame_pointer ? REGISTER_BIT(ARM_FP) : 0);
    machine->allocatable[CLASS_VECTOR] = ARM_UNITS;
    arm_select_entry(selector);
}

const SelectorHooks arm_selector_hooks = {select_begin, select_instruction, select_enter, "VFPv3"};
