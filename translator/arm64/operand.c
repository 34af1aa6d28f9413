// Building instructions, and folding numbers, shifts and extensions into their last operand.
#include "translator/arm64/select.h"

enum { EXTENDED_SHIFT_LIMIT = 4 };

// A register that is shifted, or extended and then shifted left.
typedef struct Modified {
    Value value;
    bool is_extended;
    uint8_t modifier, amount;
} Modified;

static void operand_add(Selector *selector, Value value, OperandRole role, A64Field field) {
    if (value == A64_REGISTER_31)
        VECTOR_LAST(&selector->machine->instructions).popped |= 1U << field;
    else if (value)
        selector_add_operand(selector, value, role, REGISTER_ANY, field);
}

void a64_use(Selector *selector, Value value, A64Field field) {
    operand_add(selector, value, ROLE_USE, field);
}

MachineInstruction *a64_emit_over(Selector *selector, A64Form form, unsigned size, Value result, Value old,
                                  Value n, Value m) {
    MachineInstruction *instruction = selector_emit(selector, form);
    instruction->size = (uint8_t)size;
    operand_add(selector, result, ROLE_DEFINE, A64_D);
    operand_add(selector, old, ROLE_TIED, A64_D);
    a64_use(selector, n, A64_N);
    a64_use(selector, m, A64_M);
    return instruction;
}

MachineInstruction *a64_emit(Selector *selector, A64Form form, unsigned size, Value result, Value n,
                             Value m) {
    return a64_emit_over(selector, form, size, result, VALUE_NONE, n, m);
}

void a64_fix(Selector *selector, Value value, OperandRole role, unsigned number) {
    selector_add_operand(selector, value, role, REGISTER_BIT(number), A64_IMPLIED);
}

void a64_copy(Selector *selector, Value result, Value value) {
    a64_emit_over(selector, A64_NOTHING, 0, result, value, VALUE_NONE, VALUE_NONE);
}

bool a64_number(const Selector *selector, Value value, int64_t *number) {
    const IrInstruction *constant = selector_at(selector, value);
    if (constant->opcode != IR_CONSTANT || !type_is_scalar_integer(constant->type))
        return false;
    *number = bits_sign_extend(constant->bits, type_width(constant->type));
    return true;
}

Value a64_or_zero(const Selector *selector, Value value) {
    int64_t number = 0;
    return a64_number(selector, value, &number) && !number ? A64_REGISTER_31 : value;
}

static Modified operand_shifted(const Selector *selector, Value value) {
    const IrInstruction *shift = selector_at(selector, value);
    int64_t amount = 0;
    if (shift->opcode < IR_SHL || shift->opcode > IR_ASHR ||
        !selector_can_fold(selector, value, shift->opcode) || !a64_number(selector, shift->b, &amount) ||
        amount <= 0 || amount >= type_width(shift->type))
        return (Modified){.value = value};
    return (Modified){shift->a, false, (uint8_t)(shift->opcode - IR_SHL), (uint8_t)amount};
}

// Takes an extension into an operand that is shifted left, or not at all.
static Modified operand_extended(const Selector *selector, Modified operand) {
    const IrInstruction *extension = selector_at(selector, operand.value);
    bool is_signed = extension->opcode == IR_SIGN_EXTEND;
    if (operand.modifier != A64_SHIFT_LEFT || operand.amount > EXTENDED_SHIFT_LIMIT ||
        !selector_can_fold(selector, operand.value, is_signed ? IR_SIGN_EXTEND : IR_ZERO_EXTEND))
        return operand;
    return (Modified){extension->a, true,
                      (uint8_t)(is_signed ? A64_SXTB + a64_size_of_bytes(extension->size) : A64_UXTW),
                      operand.amount};
}

A64Address a64_index(const Selector *selector, Value value, unsigned size) {
    Modified index = operand_shifted(selector, value);
    if (index.modifier != A64_SHIFT_LEFT || index.amount != size)
        index = (Modified){.value = value};
    Modified extended = operand_extended(selector, index);
    if (extended.is_extended && (extended.modifier == A64_UXTW || extended.modifier == A64_SXTW))
        return (A64Address){.index = extended.value, extended.modifier, index.amount, {0}};
    return (A64Address){.index = index.value, A64_UXTX, index.amount, {0}};
}

static void operand_emit_modified(Selector *selector, A64Form form, unsigned size, Value result, Value a,
                                  Modified b) {
    MachineInstruction *instruction = a64_emit(selector, form, size, result, a, b.value);
    instruction->condition = b.modifier;
    instruction->scale = b.amount;
}

// The opposite form takes a negative number. The flags come out the same, since that is neither 0 nor the
// least.
static bool operand_emit_sum_with_number(Selector *selector, A64Form form, Value result, Value a, Value b) {
    static const A64Form opposites[] = {
        [A64_ADD] = A64_SUB, [A64_SUB] = A64_ADD, [A64_ADDS] = A64_SUBS, [A64_SUBS] = A64_ADDS};
    int64_t number = 0;
    if (!a64_number(selector, b, &number))
        return false;
    uint64_t magnitude = number < 0 ? -(uint64_t)number : (uint64_t)number;
    unsigned amount = magnitude >= A64_TWELVE_BIT_LIMIT ? 12 : 0;
    if (magnitude & ~(bits_mask(12) << amount))
        return false;
    MachineInstruction *sum = a64_emit(selector, (number < 0 ? opposites[form] : form) + A64_WITH_NUMBER,
                                       a64_size(selector, a), result, a, VALUE_NONE);
    sum->scale = (uint8_t)amount;
    sum->immediate.offset = (int32_t)(magnitude >> amount);
    return true;
}

void a64_emit_sum(Selector *selector, A64Form form, Value result, Value a, Value b) {
    unsigned size = a64_size(selector, a);
    if (operand_emit_sum_with_number(selector, form, result, a, b))
        return;
    Modified right = operand_extended(selector, operand_shifted(selector, b));
    if (right.value == b && (form == A64_ADD || form == A64_ADDS)) {
        right = operand_extended(selector, operand_shifted(selector, a));
        a = b;
    }
    if (right.is_extended)
        operand_emit_modified(selector, form + A64_WITH_EXTENSION, size, result, a, right);
    else
        operand_emit_modified(selector, form, size, result, a64_or_zero(selector, a), right);
}

// What the value is the inverse of, or VALUE_NONE.
static Value operand_inverted(const Selector *selector, Value value) {
    const IrInstruction *logic = selector_at(selector, value);
    int64_t number = 0;
    return selector_can_fold(selector, value, IR_XOR) && a64_number(selector, logic->b, &number) &&
                   number == -1
               ? logic->a
               : VALUE_NONE;
}

static bool operand_folds_into_logic(const Selector *selector, Value value) {
    return operand_inverted(selector, value) || operand_shifted(selector, value).value != value;
}

void a64_emit_logic(Selector *selector, A64Form form, Value result, Value a, Value b) {
    unsigned size = a64_size(selector, a);
    int64_t number = 0;
    int32_t code = 0;
    bool is_number = a64_number(selector, b, &number);
    if (is_number && a64_mask_code((uint64_t)number, size, &code)) {
        a64_emit(selector, form + A64_WITH_NUMBER, size, result, a, VALUE_NONE)->immediate.offset = code;
    } else if (is_number && number == -1 && form == A64_EOR) {
        operand_emit_modified(selector, A64_ORR_NOT, size, result, A64_REGISTER_31,
                              operand_shifted(selector, a));
    } else {
        bool swaps = !operand_folds_into_logic(selector, b) && operand_folds_into_logic(selector, a);
        Value right = swaps ? a : b, inverted = operand_inverted(selector, right);
        operand_emit_modified(selector, form + (inverted ? A64_WITH_INVERSE : 0), size, result, swaps ? b : a,
                              operand_shifted(selector, inverted ? inverted : right));
    }
}
