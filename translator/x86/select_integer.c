// Integer arithmetic on i32 and i64.
#include "translator/x86/select.h"

X86Form x86_arithmetic_form(IrOpcode opcode) {
    switch (opcode) {
    case IR_ADD: return X86_ADD_RM;
    case IR_SUB: return X86_SUB_RM;
    case IR_AND: return X86_AND_RM;
    case IR_OR: return X86_OR_RM;
    case IR_XOR: return X86_XOR_RM;
    default: return X86_NOTHING;
    }
}

static bool integer_folds(Selector *selector, Value value) {
    return selector_can_fold_load(selector, value) &&
           selector_at(selector, value)->size == x86_size(selector, value);
}

// Puts a load or a constant second, where the instruction can take it.
static void integer_commute(Selector *selector, Value *left, Value *right) {
    if (machine_is_constant(selector->machine, *right) || integer_folds(selector, *right) ||
        !(integer_folds(selector, *left) || machine_is_constant(selector->machine, *left)))
        return;
    Value first = *left;
    *left = *right;
    *right = first;
}

void x86_arithmetic(Selector *selector, X86Form form, Value result, Value left, Value right) {
    bool commutes = form != X86_SUB_RM && form != X86_SBB_RM;
    Reference immediate;
    if (commutes)
        integer_commute(selector, &left, &right);
    if (form != X86_IMUL_RM && x86_immediate(selector, right, &immediate)) {
        x86_emit_t(selector, X86_WITH_IMMEDIATE(form), result, left)->immediate = immediate;
        return;
    }
    MachineInstruction *instruction =
        x86_emit_tm(selector, form, result, left, x86_source(selector, right, x86_size(selector, result)));
    if (commutes)
        x86_allow_commuting(selector, instruction);
}

// Worth it when it does the work of two instructions, or of a slow one.
static bool integer_as_address(Selector *selector) {
    X86Operand address = x86_private_address(selector, selector->current);
    bool has_displacement = address.displacement.kind != REFERENCE_NUMBER || address.displacement.offset;
    if (address.displacement.kind != REFERENCE_FRAME && !address.scale &&
        !(address.base && address.index && has_displacement))
        return false;
    x86_emit_dm(selector, X86_LEA_RM, selector->current, address);
    return true;
}

// An operation that has a special form for this right operand.
static bool integer_with_number(Selector *selector, const IrInstruction *instruction, int32_t number) {
    Value result = selector->current;
    if (instruction->opcode == IR_AND && (number == UINT8_MAX || number == UINT16_MAX)) {
        unsigned size = number == UINT8_MAX ? 1 : 2;
        x86_load(selector, result, x86_source(selector, instruction->a, size), size);
    } else if (instruction->opcode == IR_XOR && number == -1) {
        x86_emit_t(selector, X86_NOT_M, result, instruction->a);
    } else if (instruction->opcode == IR_MUL) {
        x86_emit_dm(selector, X86_IMUL_RMI, result,
                    x86_source(selector, instruction->a, x86_size(selector, result)))
            ->immediate = x86_number_reference(number);
    } else {
        return false;
    }
    return true;
}

static void integer_binary(Selector *selector, const IrInstruction *instruction) {
    IrOpcode opcode = instruction->opcode;
    int32_t number;
    uint64_t mask;
    if (opcode == IR_AND && ir_integer_constant(selector->ir, instruction->b, &mask) && mask == UINT32_MAX) {
        x86_load(selector, selector->current, x86_source(selector, instruction->a, 4), 4);
        return;
    }
    if ((opcode == IR_ADD || opcode == IR_MUL) && integer_as_address(selector))
        return;
    if (x86_number(selector, instruction->b, &number) && integer_with_number(selector, instruction, number))
        return;
    if (opcode == IR_SUB && x86_number(selector, instruction->a, &number) && number == 0)
        x86_emit_t(selector, X86_NEG_M, selector->current, instruction->b);
    else
        x86_arithmetic(selector, opcode == IR_MUL ? X86_IMUL_RM : x86_arithmetic_form(opcode),
                       selector->current, instruction->a, instruction->b);
}

// `incoming` is the second operand of a double shift, or VALUE_NONE. The processor masks the amount itself.
static void integer_shift(Selector *selector, X86Form form, Value input, Value incoming, Value amount) {
    const IrInstruction *masking = selector_at(selector, amount);
    int32_t number, mask = (int32_t)x86_size(selector, input) * 8 - 1;
    if (masking->opcode == IR_AND && x86_number(selector, masking->b, &number) && (number & mask) == mask &&
        selector_is_local(selector, amount))
        amount = masking->a;
    bool is_constant = x86_number(selector, amount, &number);
    MachineInstruction *shift =
        x86_emit_t(selector, is_constant ? form : X86_BY_CL(form), selector->current, input);
    if (incoming)
        selector_add_operand(selector, incoming, ROLE_USE, REGISTER_ANY, X86_FIELD_REG);
    if (is_constant)
        shift->immediate = x86_number_reference(number & mask);
    else
        x86_fix(selector, amount, ROLE_USE, X86_ECX);
}

static void integer_funnel(Selector *selector, const IrInstruction *funnel) {
    bool left = funnel->opcode == IR_FUNNEL_LEFT;
    if (funnel->a == funnel->b)
        integer_shift(selector, left ? X86_ROL_MI : X86_ROR_MI, funnel->a, VALUE_NONE, funnel->c);
    else
        integer_shift(selector, left ? X86_SHLD_MRI : X86_SHRD_MRI, left ? funnel->a : funnel->b,
                      left ? funnel->b : funnel->a, funnel->c);
}

// mul and div: both work on edx:eax. The high input may be VALUE_NONE.
static void integer_on_accumulator(Selector *selector, X86Form form, ValuePair results, ValuePair inputs,
                                   Value operand) {
    X86Operand place = x86_source(selector, operand, x86_size(selector, operand));
    selector_emit(selector, form)->size = (uint8_t)x86_size(selector, operand);
    x86_fix(selector, results.low, ROLE_DEFINE, X86_EAX);
    x86_fix(selector, results.high, ROLE_DEFINE, X86_EDX);
    x86_fix(selector, inputs.low, ROLE_USE, X86_EAX);
    if (inputs.high)
        x86_fix(selector, inputs.high, ROLE_USE, X86_EDX);
    x86_add_place(selector, place);
}

static void integer_divide(Selector *selector, const IrInstruction *instruction) {
    bool is_signed = instruction->opcode == IR_SDIV || instruction->opcode == IR_SREM;
    Value high =
        is_signed ? selector_new_value(selector, instruction->type) : selector_new_number(selector, 0);
    if (is_signed) {
        selector_emit(selector, instruction->type == TYPE_I64 ? X86_CQO : X86_CDQ);
        x86_fix(selector, high, ROLE_DEFINE, X86_EDX);
        x86_fix(selector, instruction->a, ROLE_USE, X86_EAX);
    }
    Value unused = selector_new_value(selector, instruction->type);
    ValuePair results = instruction->opcode <= IR_SDIV ? (ValuePair){selector->current, unused}
                                                       : (ValuePair){unused, selector->current};
    integer_on_accumulator(selector, is_signed ? X86_IDIV_M : X86_DIV_M, results,
                           (ValuePair){instruction->a, high}, instruction->b);
}

static void integer_multiply_wide(Selector *selector, const IrInstruction *instruction) {
    Value low = selector->current, high = low + 1, left = instruction->a, right = instruction->b;
    if (!selector->is_needed[high]) {
        x86_arithmetic(selector, X86_IMUL_RM, low, left, right);
        return;
    }
    // A constant has to be put in some register, and eax is about to be overwritten anyway.
    bool swaps = machine_is_constant(selector->machine, right);
    integer_on_accumulator(selector, instruction->opcode == IR_SMUL_WIDE ? X86_IMUL_M : X86_MUL_M,
                           (ValuePair){low, high}, (ValuePair){swaps ? right : left, VALUE_NONE},
                           swaps ? left : right);
}

static void integer_pair(Selector *selector, const IrInstruction *pair) {
    bool adds = pair->opcode == IR_ADD_PAIR;
    Value low = selector->current, high = low + 1;
    x86_arithmetic(selector, adds ? X86_ADD_RM : X86_SUB_RM, low, pair->a, pair->c);
    if (selector->is_needed[high])
        x86_arithmetic(selector, adds ? X86_ADC_RM : X86_SBB_RM, high, pair->b, pair->d);
}

static void integer_leading_zeros(Selector *selector, const IrInstruction *instruction) {
    Value highest = selector_new_value(selector, instruction->type);
    x86_emit_dm(selector, X86_BSR_RM, highest,
                x86_source(selector, instruction->a, x86_size(selector, highest)));
    x86_emit_t(selector, X86_XOR_MI, selector->current, highest)->immediate =
        x86_number_reference((int32_t)type_width(instruction->type) - 1);
}

// Whether the instruction that makes this i32 writes its register as such. Copies and reloads do so too.
static bool integer_clears_upper_half(const Selector *selector, Value value) {
    switch (selector_at(selector, value)->opcode) {
    case IR_ADD ... IR_XOR:
    case IR_ICMP ... IR_FPTOSI:
    case IR_LOAD:
    case IR_SIGN_EXTEND: return true;
    default: return false;
    }
}

// Between i32 and i64. Mostly the register already holds the result.
static void integer_resize(Selector *selector, const IrInstruction *instruction) {
    Value input = instruction->a;
    if (selector_can_fold_load(selector, input)) {
        const IrInstruction *load = selector_at(selector, input);
        x86_load(selector, selector->current, x86_address(selector, load->a), MINIMUM(load->size, 4));
    } else if (instruction->opcode == IR_LOW_HALF || integer_clears_upper_half(selector, input)) {
        x86_emit_t(selector, X86_NOTHING, selector->current, input);
    } else {
        x86_load(selector, selector->current, x86_value(selector, input, 4), 4);
    }
}

void x86_select_integer(Selector *selector, const IrInstruction *instruction) {
    Value result = selector->current, a = instruction->a;
    switch (instruction->opcode) {
    case IR_SHL: integer_shift(selector, X86_SHL_MI, a, VALUE_NONE, instruction->b); break;
    case IR_LSHR: integer_shift(selector, X86_SHR_MI, a, VALUE_NONE, instruction->b); break;
    case IR_ASHR: integer_shift(selector, X86_SAR_MI, a, VALUE_NONE, instruction->b); break;
    case IR_FUNNEL_LEFT:
    case IR_FUNNEL_RIGHT: integer_funnel(selector, instruction); break;
    case IR_UDIV ... IR_SREM: integer_divide(selector, instruction); break;
    case IR_UMUL_WIDE:
    case IR_SMUL_WIDE: integer_multiply_wide(selector, instruction); break;
    case IR_ADD_PAIR:
    case IR_SUB_PAIR: integer_pair(selector, instruction); break;
    case IR_SIGN_EXTEND:
        x86_emit_dm(selector,
                    instruction->size == 1   ? X86_MOVSX_RM8
                    : instruction->size == 2 ? X86_MOVSX_RM16
                                             : X86_MOVSX_RM32,
                    result, x86_source(selector, a, instruction->size));
        break;
    case IR_LEADING_ZEROS: integer_leading_zeros(selector, instruction); break;
    case IR_ZERO_EXTEND:
    case IR_LOW_HALF: integer_resize(selector, instruction); break;
    case IR_TRAILING_ZEROS:
        x86_emit_dm(selector, X86_BSF_RM, result, x86_source(selector, a, x86_size(selector, a)));
        break;
    case IR_BYTE_SWAP: x86_emit_t(selector, X86_BSWAP_R, result, a); break;
    default: integer_binary(selector, instruction); break;
    }
}
