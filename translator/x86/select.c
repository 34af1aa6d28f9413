// x86 instruction selection: the dispatch, control flow, and operations on the stack and the thread.
#include "translator/x86/select.h"

#include "translator/x86/branch.h"

enum { GUARD_WORD = 5 }; // of the C library's block for each thread

// Each frame pointer points at the caller's, with the return address above it.
static void select_outer_frame(Selector *selector, const IrInstruction *instruction) {
    unsigned word = x86_word(selector->machine), size = x86_pointer_size(selector->machine);
    X86Operand frame = x86_incoming(selector, -2 * (int32_t)word);
    selector->machine->has_frame_pointer |= instruction->opcode == IR_FRAME_ADDRESS || instruction->index;
    for (uint32_t i = 0; i < instruction->index; i++) {
        Value outer = x86_new_pointer(selector);
        x86_load(selector, outer, frame, size);
        frame = (X86Operand){.base = outer};
    }
    if (instruction->opcode == IR_FRAME_ADDRESS)
        x86_emit_dm(selector, X86_LEA_RM, selector->current, frame);
    else
        x86_load(selector, selector->current, x86_displaced(frame, (int32_t)word), size);
}

// With no operand in it, the register field is esp. New memory starts above the outgoing arguments, which
// move down with it.
static void select_stack(Selector *selector, const IrInstruction *instruction) {
    selector->machine->has_frame_pointer = true;
    selector->machine->has_calls = true; // keeps the stack aligned
    if (instruction->opcode != IR_STACK_SAVE)
        x86_emit_m(selector, instruction->opcode == IR_STACK_ALLOCATE ? X86_SUB_RM : X86_MOV_RM,
                   x86_in_register(instruction->a))
            ->size = (uint8_t)x86_pointer_size(selector->machine);
    if (instruction->opcode != IR_STACK_RESTORE) {
        Reference start = {.kind = instruction->opcode == IR_STACK_SAVE ? REFERENCE_OUTGOING
                                                                        : REFERENCE_OUTGOING_END};
        x86_emit_dm(selector, X86_LEA_RM, selector->current, (X86Operand){.displacement = start});
    }
}

static void select_from_thread(Selector *selector, Value result, int32_t offset) {
    x86_emit_dm(selector, x86_word(selector->machine) == 8 ? X86_MOV_RM_FS : X86_MOV_RM_GS, result,
                (X86Operand){.displacement.offset = offset});
}

static void select_thread_call(Selector *selector, Reference variable, uint32_t helper) {
    const X86Registers *registers = x86_registers(selector->machine);
    MachineInstruction *call = selector_emit(selector, X86_THREAD_CALL);
    call->displacement = variable;
    call->immediate = (Reference){.kind = REFERENCE_SYMBOL_SLOT, .index = helper};
    call->properties = MACHINE_CALLS;
    call->clobbers = (registers->integers | registers->vectors) & ~registers->callee_saved;
    x86_fix(selector, selector->current, ROLE_DEFINE, X86_EAX);
    selector->machine->has_calls = true;
}

static void select_thread_address(Selector *selector, const IrInstruction *address) {
    Reference variable = code_thread_reference(selector->module, address->index);
    if (variable.kind == REFERENCE_THREAD_DESCRIPTOR) {
        select_thread_call(selector, variable, address->count);
        return;
    }
    Value thread = x86_new_pointer(selector);
    select_from_thread(selector, thread, 0);
    if (variable.kind == REFERENCE_THREAD_OFFSET)
        x86_emit_dm(selector, X86_LEA_RM, selector->current,
                    (X86Operand){.base = thread, .displacement = variable});
    else
        x86_emit_tm(selector, X86_ADD_RM, selector->current, thread, (X86Operand){.displacement = variable});
}

static void select_exception(Selector *selector) {
    selector_emit(selector, X86_NOTHING);
    x86_fix(selector, selector->current, ROLE_DEFINE, X86_EAX);
    x86_fix(selector, selector->current + 1, ROLE_DEFINE, X86_EDX);
}

static void select_jump_table(Selector *selector, Value index) {
    unsigned size = x86_pointer_size(selector->machine);
    Reference table = {.kind = REFERENCE_JUMP_TABLE};
    if (!selector->module->options.is_position_independent) {
        X86Operand entry = {.index = index, .scale = (uint8_t)bits_lowest(size), .displacement = table};
        x86_emit_m(selector, X86_JUMP_TABLE, x86_branch_target(selector, entry));
        return;
    }
    Value start = x86_new_pointer(selector), distance = x86_new_pointer(selector),
          target = x86_new_pointer(selector);
    x86_emit_dm(selector, X86_LEA_RM, start, (X86Operand){.displacement = table});
    x86_emit_dm(selector, size == 8 ? X86_MOVSX_RM32 : X86_MOV_RM, distance,
                (X86Operand){.base = start, .index = index, .scale = 2});
    x86_arithmetic(selector, X86_ADD_RM, target, distance, start);
    x86_emit_m(selector, X86_JUMP_TABLE, x86_in_register(target));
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
    case IR_JUMP_TABLE: select_jump_table(selector, instruction->a); break;
    case IR_INDIRECT_JUMP: {
        X86Operand target = x86_source(selector, instruction->a, x86_pointer_size(selector->machine));
        x86_emit_m(selector, X86_JMP_M, x86_branch_target(selector, target));
        break;
    }
    case IR_RETURN: x86_select_return(selector, instruction); break;
    default: selector_emit(selector, X86_UD2); break;
    }
}

static void select_arithmetic(Selector *selector, const IrInstruction *instruction) {
    bool is_scalar = type_is_scalar_integer(instruction->type);
    switch (instruction->opcode) {
    case IR_FADD ... IR_FDIV:
    case IR_FPTOSI ... IR_FPEXT:
    case IR_PAIR_TO_FLOAT:
    case IR_FARCTAN:
    case IR_FROUND:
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
    case IR_VARARGS_START: x86_select_varargs_start(selector, instruction->a); break;
    case IR_THREAD_ADDRESS: select_thread_address(selector, instruction); break;
    case IR_STACK_GUARD:
        select_from_thread(selector, selector->current, GUARD_WORD * (int32_t)x86_word(selector->machine));
        break;
    case IR_COMPARE_SWAP ... IR_FETCH_ADD: x86_select_atomic(selector, instruction); break;
    case IR_ORDER: selector_emit(selector, X86_MFENCE); break;
    case IR_EXCEPTION: select_exception(selector); break;
    case IR_TRAP: selector_emit(selector, X86_UD2); break;
    case IR_STATEMENT:
        selector_emit(selector, X86_STATEMENT);
        selector_add_statement(selector, X86_IMPLIED);
        break;
    case IR_NATIVE:
    case IR_NATIVE_EFFECT: x86_select_native(selector, instruction); break;
    case IR_BARRIER: break;
    default:
        (ir_has_property(instruction, IR_TERMINATOR) ? select_terminator : select_arithmetic)(selector,
                                                                                              instruction);
        break;
    }
}

static bool select_may_be_replaced(const Selector *selector, uint32_t symbol) {
    const Module *module = selector->module;
    if (symbol >= module->globals.count)
        return true;
    const Global *global = &module->globals.items[symbol];
    return !global->is_dso_local;
}

// Marks the constants that no instruction can hold, and so must be made in a register.
static void select_classify_constants(Selector *selector) {
    bool is_position_independent = selector->module->options.is_position_independent;
    VECTOR_EACH (number, &selector->constants) {
        const IrInstruction *instruction = ir_at(selector->ir, *number);
        MachineValue *value = &selector->machine->values.items[*number];
        IrOpcode opcode = instruction->opcode;
        bool is_address = opcode == IR_SYMBOL || opcode == IR_BLOCK_ADDRESS;
        if (opcode == IR_CONSTANT && instruction->type == TYPE_I64 &&
            instruction->bits != (uint64_t)bits_sign_extend(instruction->bits, 32)) {
            value->kind = VALUE_ADDRESS;
            value->constant.kind = REFERENCE_WIDE_NUMBER;
            value->constant.index = (uint32_t)(instruction->bits >> 32);
        } else if (is_address &&
                   (is_position_independent || x86_may_wrap(selector->machine, value->constant))) {
            value->kind = VALUE_ADDRESS;
            if (opcode == IR_SYMBOL && is_position_independent &&
                select_may_be_replaced(selector, instruction->index))
                value->constant.kind = REFERENCE_SYMBOL_SLOT;
        }
    }
}

static void select_refuse_x87(const Selector *selector) {
    VECTOR_EACH (instruction, &selector->ir->instructions)
        if (instruction->type == TYPE_F80 || instruction->opcode == IR_PAIR_TO_FLOAT)
            failure_unsupported(selector->machine->failure,
                                "a use of the x87 in code with target-features=-x87");
}

static void select_begin(Selector *selector) {
    selector->target_state = ARENA_NEW(selector->machine->arena, X86Selection);
    selector->machine->has_frame_pointer = selector->ir->signature.flags & IR_FUNCTION_FRAME_POINTER;
    selector->sinks_operands = selector->machine->is_optimized;
    if (x86_word(selector->machine) == 8 || selector->module->options.is_position_independent)
        select_classify_constants(selector);
    x86_select_parameters(selector);
}

static void select_begin_64(Selector *selector) {
    selector->machine->register_sizes[CLASS_INTEGER] = 8;
    select_begin(selector);
}

// Or anything else whose address the linker gives.
static bool select_has_symbols(const Selector *selector) {
    VECTOR_EACH (instruction, &selector->ir->instructions)
        if (instruction->opcode == IR_SYMBOL || instruction->opcode == IR_BLOCK_ADDRESS ||
            instruction->opcode == IR_THREAD_ADDRESS || instruction->opcode == IR_JUMP_TABLE)
            return true;
    return false;
}

// Only now is it known whether ebp and ebx are free.
static void select_enter(Selector *selector) {
    MachineFunction *machine = selector->machine;
    const X86Registers *registers = x86_registers(machine);
    bool needs_table = x86_word(machine) == 4 && selector->module->options.is_position_independent &&
                       (select_has_symbols(selector) || machine->data.count);
    machine->has_frame_pointer |= x86_probes_in_loop(machine);
    machine->allocatable[CLASS_INTEGER] = registers->integers &
                                          ~(machine->has_frame_pointer ? REGISTER_BIT(X86_EBP) : 0) &
                                          ~(needs_table ? REGISTER_BIT(X86_EBX) : 0);
    machine->allocatable[CLASS_VECTOR] = registers->vectors;
    machine->callee_saved = registers->callee_saved;
    if (selector->ir->signature.flags & IR_FUNCTION_NO_EXTENDED_FLOATS)
        select_refuse_x87(selector);
    x86_select_entry(selector);
}

const SelectorHooks x86_32_selector_hooks = {select_begin, select_instruction, select_enter, "SSE2"};
const SelectorHooks x86_64_selector_hooks = {select_begin_64, select_instruction, select_enter, "SSE2"};
