// AArch64 instruction selection: the dispatch, control flow, and operations on the stack and the thread.
#include "translator/arm64/select.h"

// Each frame record holds the address of the caller's, and then the return address.
static void select_outer_frame(Selector *selector, const IrInstruction *instruction) {
    Value frame = a64_new_word(selector);
    selector->machine->has_frame_pointer = true;
    a64_emit(selector, A64_FRAME_RECORD, 0, frame, VALUE_NONE, VALUE_NONE);
    for (uint32_t i = 0; i < instruction->index; i++) {
        Value outer = a64_new_word(selector);
        a64_load(selector, A64_SIZE_64, outer, (A64Address){.base = frame});
        frame = outer;
    }
    if (instruction->opcode == IR_RETURN_ADDRESS)
        a64_emit(selector, A64_RETURN_ADDRESS, 0, selector->current, frame, VALUE_NONE);
    else
        a64_copy(selector, selector->current, frame);
}

// New memory starts above the outgoing arguments, which move down with the stack pointer.
static void select_stack(Selector *selector, const IrInstruction *instruction) {
    bool allocates = instruction->opcode == IR_STACK_ALLOCATE;
    selector->machine->has_frame_pointer = selector->machine->moves_stack_pointer = true;
    if (instruction->opcode == IR_STACK_RESTORE) {
        a64_emit(selector, A64_ADD_NUMBER, A64_SIZE_64, A64_REGISTER_31, instruction->a, VALUE_NONE);
        return;
    }
    if (allocates)
        a64_emit(selector, A64_SUB_EXTENDED, A64_SIZE_64, A64_REGISTER_31, A64_REGISTER_31, instruction->a)
            ->condition = A64_UXTX;
    a64_take_address(selector, selector->current,
                     (Reference){.kind = allocates ? REFERENCE_OUTGOING_END : REFERENCE_OUTGOING});
}

// The function that a descriptor names keeps all registers but its result.
static Value select_thread_distance(Selector *selector, Reference variable) {
    Value distance = a64_new_word(selector);
    if (variable.kind == REFERENCE_THREAD_DESCRIPTOR) {
        selector_emit(selector, A64_THREAD_CALL)->immediate = variable;
        a64_fix(selector, distance, ROLE_DEFINE, 0);
        selector->machine->has_calls = true;
        return distance;
    }
    Value page = a64_new_word(selector);
    a64_emit(selector, A64_ADRP, 0, page, VALUE_NONE, VALUE_NONE)->immediate = variable;
    a64_load(selector, A64_SIZE_64, distance, (A64Address){.base = page, .displacement = variable});
    return distance;
}

static void select_thread_address(Selector *selector, uint32_t global) {
    Reference variable = code_thread_reference(selector->module, global);
    Value distance =
        variable.kind == REFERENCE_THREAD_OFFSET ? VALUE_NONE : select_thread_distance(selector, variable);
    Value thread = a64_new_word(selector);
    a64_emit(selector, A64_THREAD_POINTER, 0, thread, VALUE_NONE, VALUE_NONE);
    if (distance) {
        a64_emit(selector, A64_ADD, A64_SIZE_64, selector->current, thread, distance);
        return;
    }
    Value page = a64_new_word(selector);
    MachineInstruction *upper = a64_emit(selector, A64_ADD_NUMBER, A64_SIZE_64, page, thread, VALUE_NONE);
    upper->immediate = variable;
    upper->scale = 12;
    a64_emit(selector, A64_ADD_NUMBER, A64_SIZE_64, selector->current, page, VALUE_NONE)->immediate =
        variable;
}

static void select_exception(Selector *selector) {
    selector_emit(selector, A64_NOTHING);
    a64_fix(selector, selector->current, ROLE_DEFINE, 0);
    a64_fix(selector, selector->current + 1, ROLE_DEFINE, 1);
}

static void select_native(Selector *selector, const IrInstruction *native) {
    Value operands[3] = {VALUE_NONE};
    for (uint32_t i = 0; i < native->count; i++)
        operands[i + (native->count < COUNT_OF(operands))] = native->list[i];
    a64_emit_over(selector, native->index % A64_NATIVE_SIZE, native->index / A64_NATIVE_SIZE,
                  native->opcode == IR_NATIVE ? selector->current : VALUE_NONE, operands[0], operands[1],
                  operands[2]);
}

static void select_terminator(Selector *selector, const IrInstruction *instruction) {
    switch (instruction->opcode) {
    case IR_JUMP: selector_emit(selector, A64_JUMP)->properties = MACHINE_PLAIN_JUMP; break;
    case IR_INVOKE: selector_emit(selector, A64_JUMP); break;
    case IR_BRANCH: a64_select_branch(selector, instruction->a); break;
    case IR_JUMP_TABLE: a64_emit(selector, A64_JUMP_TABLE, 0, VALUE_NONE, instruction->a, VALUE_NONE); break;
    case IR_INDIRECT_JUMP: a64_emit(selector, A64_BR, 0, VALUE_NONE, instruction->a, VALUE_NONE); break;
    case IR_RETURN: a64_select_return(selector, instruction); break;
    default: selector_emit(selector, A64_BRK); break;
    }
}

static void select_arithmetic(Selector *selector, const IrInstruction *instruction) {
    switch (instruction->opcode) {
    case IR_FADD ... IR_FDIV:
    case IR_FPTOSI ... IR_FPEXT:
    case IR_FPTOUI:
    case IR_UITOFP:
    case IR_TO_HALF:
    case IR_MULTIPLY_ADD:
    case IR_FROUND:
    case IR_FSQRT: a64_select_float(selector, instruction); break;
    case IR_SHUFFLE: a64_select_shuffle(selector, instruction); break;
    case IR_FROM_VECTOR: a64_select_from_vector(selector, instruction->a); break;
    case IR_SELECT: a64_select_select(selector, instruction); break;
    default:
        if (!type_is_scalar_integer(instruction->type))
            a64_select_vector(selector, instruction);
        else if (instruction->opcode == IR_ICMP || instruction->opcode == IR_FCMP ||
                 instruction->opcode == IR_ICMP_PAIR)
            a64_select_compare(selector);
        else
            a64_select_integer(selector, instruction);
        break;
    }
}

static void select_instruction(Selector *selector) {
    const IrInstruction *instruction = selector_at(selector, selector->current);
    switch (instruction->opcode) {
    case IR_LOAD:
    case IR_STORE:
    case IR_COMPARE_SWAP: a64_select_memory(selector, instruction); break;
    case IR_ORDER: selector_emit(selector, A64_DMB); break;
    case IR_CALL: a64_select_call(selector, instruction); break;
    case IR_STACK_ALLOCATE ... IR_STACK_RESTORE: select_stack(selector, instruction); break;
    case IR_FRAME_ADDRESS:
    case IR_RETURN_ADDRESS: select_outer_frame(selector, instruction); break;
    case IR_VARARGS_START: a64_select_varargs_start(selector, instruction->a); break;
    case IR_THREAD_ADDRESS: select_thread_address(selector, instruction->index); break;
    case IR_EXCEPTION: select_exception(selector); break;
    case IR_TRAP: selector_emit(selector, A64_BRK); break;
    case IR_STATEMENT:
        selector_emit(selector, A64_STATEMENT);
        selector_add_statement(selector, A64_IMPLIED);
        break;
    case IR_NATIVE:
    case IR_NATIVE_EFFECT: select_native(selector, instruction); break;
    case IR_BARRIER: break;
    default:
        (ir_has_property(instruction, IR_TERMINATOR) ? select_terminator : select_arithmetic)(selector,
                                                                                              instruction);
        break;
    }
}

static void select_mark_wide_numbers(Selector *selector) {
    for (Value number = 1; number < selector->ir->instructions.count; number++) {
        const IrInstruction *constant = ir_at(selector->ir, number);
        if (constant->opcode == IR_CONSTANT && constant->type == TYPE_I64)
            selector->machine->values.items[number].constant =
                (Reference){.kind = REFERENCE_WIDE_NUMBER,
                            .index = (uint32_t)(constant->bits >> 32),
                            .offset = (int32_t)constant->bits};
    }
}

static void select_begin(Selector *selector) {
    MachineFunction *machine = selector->machine;
    selector->target_state = ARENA_NEW(machine->arena, A64Selection);
    machine->has_frame_pointer = selector->ir->signature.flags & IR_FUNCTION_FRAME_POINTER;
    machine->allocatable[CLASS_INTEGER] = A64_INTEGERS;
    machine->allocatable[CLASS_VECTOR] = A64_VECTORS;
    machine->callee_saved = A64_SAVED_INTEGERS | A64_SAVED_VECTORS;
    machine->half_saved = A64_SAVED_VECTORS;
    machine->register_sizes[CLASS_INTEGER] = A64_WORD;
    machine->stores_need_register = true;
    select_mark_wide_numbers(selector);
    a64_select_parameters(selector);
}

const SelectorHooks a64_selector_hooks = {select_begin, select_instruction, a64_select_entry, "FP or NEON"};
