// x86 instruction selection: the dispatch, control flow, and operations on the stack and the thread.
#include "translator/x86/select.h"

// A place at a fixed distance from the first stack argument.
static X86Operand select_incoming(Selector *selector, int32_t offset) {
    uint32_t object =
        machine_add_frame_object(selector->machine, (FrameObject){.offset = offset, .is_incoming = true});
    return (X86Operand){.displacement = {.kind = REFERENCE_FRAME, .index = object}};
}

// Each frame pointer points at the caller's, with the return address above it.
static void select_outer_frame(Selector *selector, const IrInstruction *instruction) {
    X86Operand frame = select_incoming(selector, -2 * X86_WORD);
    selector->machine->has_frame_pointer |= instruction->opcode == IR_FRAME_ADDRESS || instruction->index;
    for (uint32_t i = 0; i < instruction->index; i++) {
        Value outer = selector_new_value(selector, TYPE_I32);
        x86_load(selector, outer, frame, X86_WORD);
        frame = (X86Operand){.base = outer};
    }
    if (instruction->opcode == IR_FRAME_ADDRESS)
        x86_emit_dm(selector, X86_LEA_RM, selector->current, frame);
    else
        x86_load(selector, selector->current, x86_displaced(frame, X86_WORD), X86_WORD);
}

// With no operand in it, the register field is esp. New memory starts above the outgoing arguments, which
// move down with it.
static void select_stack(Selector *selector, const IrInstruction *instruction) {
    selector->machine->has_frame_pointer = true;
    selector->machine->has_calls = true; // keeps the stack aligned
    if (instruction->opcode != IR_STACK_SAVE)
        x86_emit_m(selector, instruction->opcode == IR_STACK_ALLOCATE ? X86_SUB_RM : X86_MOV_RM,
                   x86_in_register(instruction->a));
    if (instruction->opcode != IR_STACK_RESTORE) {
        Reference start = {.kind = instruction->opcode == IR_STACK_SAVE ? REFERENCE_OUTGOING
                                                                        : REFERENCE_OUTGOING_END};
        x86_emit_dm(selector, X86_LEA_RM, selector->current, (X86Operand){.displacement = start});
    }
}

static void select_varargs_start(Selector *selector, Value list) {
    const X86Selection *state = selector->target_state;
    Value first = selector_new_value(selector, TYPE_I32);
    x86_emit_dm(selector, X86_LEA_RM, first,
                select_incoming(selector, (int32_t)state->convention.stack_size));
    x86_store(selector, x86_address(selector, list), first, X86_WORD);
}

// In an executable, the linker knows the offset of its own variables. That of a library's comes from a slot.
static void select_thread_address(Selector *selector, uint32_t global) {
    Value thread = selector_new_value(selector, TYPE_I32);
    x86_emit_dm(selector, X86_MOV_RM_GS, thread, (X86Operand){0});
    if (selector->module->globals.items[global].is_defined)
        x86_emit_dm(
            selector, X86_LEA_RM, selector->current,
            (X86Operand){.base = thread, .displacement = {.kind = REFERENCE_THREAD_OFFSET, .index = global}});
    else
        x86_emit_tm(selector, X86_ADD_RM, selector->current, thread,
                    (X86Operand){.displacement = {.kind = REFERENCE_THREAD_SLOT, .index = global}});
}

static void select_exception(Selector *selector) {
    selector_emit(selector, X86_NOTHING);
    x86_fix(selector, selector->current, ROLE_DEFINE, X86_EAX);
    x86_fix(selector, selector->current + 1, ROLE_DEFINE, X86_EDX);
}

static void select_terminator(Selector *selector, const IrInstruction *instruction) {
    switch (instruction->opcode) {
    case IR_JUMP: selector_emit(selector, X86_JUMP)->properties = MACHINE_PLAIN_JUMP; break;
    case IR_INVOKE: selector_emit(selector, X86_JUMP); break;
    case IR_BRANCH: {
        X86Condition condition = x86_test(selector, instruction->a);
        selector_emit(selector, X86_BRANCH)->condition = (uint8_t)condition;
        break;
    }
    case IR_JUMP_TABLE:
        x86_emit_m(selector, X86_JUMP_TABLE, (X86Operand){.index = instruction->a, .scale = 2});
        break;
    case IR_INDIRECT_JUMP:
        x86_emit_m(selector, X86_JMP_M, x86_source(selector, instruction->a, X86_WORD));
        break;
    case IR_RETURN: x86_select_return(selector, instruction); break;
    default: selector_emit(selector, X86_UD2); break;
    }
}

static void select_arithmetic(Selector *selector, const IrInstruction *instruction) {
    bool is_scalar = type_is_scalar_integer(instruction->type);
    switch (instruction->opcode) {
    case IR_FADD ... IR_FDIV:
    case IR_FPTOSI ... IR_FPEXT:
    case IR_FSQRT: x86_select_float(selector, instruction); break;
    case IR_SHUFFLE: x86_select_shuffle(selector, instruction); break;
    case IR_SELECT: x86_select_select(selector, instruction); break;
    case IR_FROM_VECTOR: x86_select_vector(selector, instruction); break;
    case IR_ICMP:
    case IR_FCMP:
    case IR_ICMP_PAIR:
        if (is_scalar)
            x86_select_compare(selector);
        else
            x86_select_vector(selector, instruction);
        break;
    default: (is_scalar ? x86_select_integer : x86_select_vector)(selector, instruction); break;
    }
}

static void select_instruction(Selector *selector) {
    const IrInstruction *instruction = selector_at(selector, selector->current);
    switch (instruction->opcode) {
    case IR_LOAD:
        x86_load(selector, selector->current, x86_address(selector, instruction->a), instruction->size);
        break;
    case IR_STORE: x86_select_store(selector, instruction); break;
    case IR_CALL: x86_select_call(selector, instruction); break;
    case IR_STACK_ALLOCATE ... IR_STACK_RESTORE: select_stack(selector, instruction); break;
    case IR_FRAME_ADDRESS:
    case IR_RETURN_ADDRESS: select_outer_frame(selector, instruction); break;
    case IR_VARARGS_START: select_varargs_start(selector, instruction->a); break;
    case IR_THREAD_ADDRESS: select_thread_address(selector, instruction->index); break;
    case IR_EXCEPTION: select_exception(selector); break;
    case IR_TRAP: selector_emit(selector, X86_UD2); break;
    case IR_BARRIER: break;
    default:
        (ir_has_property(instruction, IR_TERMINATOR) ? select_terminator : select_arithmetic)(selector,
                                                                                              instruction);
        break;
    }
}

static void select_begin(Selector *selector) {
    selector->target_state = ARENA_NEW(selector->machine->arena, X86Selection);
    selector->machine->has_frame_pointer = selector->ir->signature.flags & IR_FUNCTION_FRAME_POINTER;
    x86_select_parameters(selector);
}

// Only now is it known whether ebp is free.
static void select_enter(Selector *selector) {
    MachineFunction *machine = selector->machine;
    machine->allocatable[CLASS_INTEGER] =
        X86_INTEGER_REGISTERS & ~(machine->has_frame_pointer ? REGISTER_BIT(X86_EBP) : 0);
    machine->allocatable[CLASS_VECTOR] = X86_VECTOR_REGISTERS;
    machine->callee_saved = X86_CALLEE_SAVED;
    x86_select_entry(selector);
}

const SelectorHooks x86_selector_hooks = {select_begin, select_instruction, select_enter};
