// Building instructions. An operand is a register or a flexible second operand, and never memory.
#include "translator/arm32/select.h"

// Each does the work of the other with the number negated, or inverted.
static const struct {
    ArmForm forms[2];
    bool negates;
} opposites[] = {
    {{ARM_ADD, ARM_SUB}, true},    {{ARM_CMP, ARM_CMN}, true},   {{ARM_AND, ARM_BIC}, false},
    {{ARM_MOV, ARM_MVN}, false},   {{ARM_ADDS, ARM_SUBS}, true}, {{ARM_ADC, ARM_SBC}, false},
    {{ARM_ADCS, ARM_SBCS}, false},
};

MachineInstruction *arm_begin(Selector *selector, ArmForm form) {
    ArmSelection *state = selector->target_state;
    MachineInstruction *instruction = selector_emit(selector, form);
    instruction->condition = ARM_ALWAYS;
    state->position = 0;
    return instruction;
}

// Returns the registers that it may have.
static RegisterSet operand_add(Selector *selector, Value value, OperandRole role, unsigned word) {
    ArmSelection *state = selector->target_state;
    unsigned position = state->position++;
    ArmOperandKind kind = arm_forms[VECTOR_LAST(&selector->machine->instructions).form].operands[position];
    RegisterSet allowed = arm_operand_kinds[kind].bank == ARM_BANK_SINGLE
                              ? arm_units_below(selector->machine, ARM_SINGLE_WORDS)
                              : REGISTER_ANY;
    selector_add_operand(selector, value, role, allowed, position + word * ARM_FIELD_WORD);
    return allowed;
}

void arm_define(Selector *selector, Value result) {
    operand_add(selector, result, ROLE_DEFINE, 0);
}

void arm_use(Selector *selector, Value value) {
    operand_add(selector, value, ROLE_USE, 0);
}

void arm_use_words(Selector *selector, ArmWords words) {
    operand_add(selector, words.value, ROLE_USE, words.first);
}

void arm_overwrite(Selector *selector, Value result, Value old, unsigned first) {
    RegisterSet allowed = operand_add(selector, result, ROLE_DEFINE, first);
    if (old)
        selector_add_operand(selector, old, ROLE_TIED, allowed, ARM_FIELD_IMPLIED);
}

void arm_skip(Selector *selector) {
    ArmSelection *state = selector->target_state;
    state->position++;
}

void arm_fix(Selector *selector, Value value, OperandRole role, unsigned number) {
    selector_add_operand(selector, value, role, REGISTER_BIT(number), ARM_FIELD_IMPLIED);
}

MachineInstruction *arm_emit(Selector *selector, ArmForm form, Value result, Value a, Value b) {
    MachineInstruction *instruction = arm_begin(selector, form);
    if (result)
        arm_define(selector, result);
    if (a)
        arm_use(selector, a);
    if (b)
        arm_use(selector, b);
    return instruction;
}

void arm_copy(Selector *selector, Value result, Value value) {
    arm_begin(selector, ARM_NOTHING);
    arm_overwrite(selector, result, value, 0);
}

bool arm_number(Selector *selector, Value value, uint32_t *number) {
    const MachineValue *described = &selector->machine->values.items[value];
    if (described->kind != VALUE_IMMEDIATE || described->constant.kind != REFERENCE_NUMBER)
        return false;
    *number = (uint32_t)described->constant.offset;
    return true;
}

ArmFlexible arm_shifted(Selector *selector, Value value, ArmShift shift, Value count) {
    uint32_t amount;
    if (!arm_number(selector, count, &amount))
        return (ArmFlexible){value, count, .shift = (uint8_t)shift};
    amount %= 32;
    return (ArmFlexible){value, .shift = (uint8_t)(amount ? shift : ARM_LSL), .amount = (uint8_t)amount};
}

ArmFlexible arm_flexible(Selector *selector, Value value) {
    static const ArmShift shifts[] = {[IR_SHL] = ARM_LSL, [IR_LSHR] = ARM_LSR, [IR_ASHR] = ARM_ASR};
    uint32_t number;
    if (arm_number(selector, value, &number))
        return (ArmFlexible){.number = number};
    const IrInstruction *shift = selector_at(selector, value);
    if (shift->opcode >= IR_SHL && shift->opcode <= IR_ASHR &&
        selector_can_fold(selector, value, shift->opcode))
        return arm_shifted(selector, shift->a, shifts[shift->opcode], shift->b);
    return (ArmFlexible){.value = value};
}

// Changes to the opposite form if only that has room for the number. The flags come out the same, since 0 and
// the least integer always fit.
static bool operand_fit(ArmForm *form, uint32_t *number) {
    if (arm_is_flexible(*number))
        return true;
    for (size_t i = 0; i < COUNT_OF(opposites); i++) {
        uint32_t opposite = ~*number + opposites[i].negates;
        if ((opposites[i].forms[0] == *form || opposites[i].forms[1] == *form) && arm_is_flexible(opposite)) {
            *form = opposites[i].forms[opposites[i].forms[0] == *form];
            *number = opposite;
            return true;
        }
    }
    if (*form != ARM_MOV || *number > UINT16_MAX)
        return false;
    *form = ARM_MOVW;
    return true;
}

bool arm_takes(ArmForm form, ArmFlexible operand) {
    return operand.value || operand_fit(&form, &operand.number);
}

// The operand is still to be added, after the others.
static MachineInstruction *operand_begin_flexible(Selector *selector, ArmForm form, ArmFlexible *operand) {
    if (!operand->value && !operand_fit(&form, &operand->number))
        *operand = (ArmFlexible){.value = selector_new_number(selector, (int32_t)operand->number)};
    MachineInstruction *instruction = arm_begin(selector, form);
    instruction->size = operand->count ? ARM_REGISTER_SHIFT : operand->value ? ARM_REGISTER : ARM_IMMEDIATE;
    instruction->scale = (uint8_t)(operand->shift * ARM_SCALE_SHIFT + operand->amount);
    instruction->immediate.offset = (int32_t)operand->number;
    return instruction;
}

static void operand_add_flexible(Selector *selector, ArmFlexible operand) {
    if (operand.value)
        arm_use(selector, operand.value);
    if (operand.count)
        arm_use(selector, operand.count);
}

MachineInstruction *arm_emit_flexible(Selector *selector, ArmForm form, Value result, Value left,
                                      ArmFlexible right) {
    MachineInstruction *instruction = operand_begin_flexible(selector, form, &right);
    if (result)
        arm_define(selector, result);
    if (left)
        arm_use(selector, left);
    operand_add_flexible(selector, right);
    return instruction;
}

void arm_move_if(Selector *selector, ArmCondition condition, Value result, Value otherwise,
                 ArmFlexible chosen) {
    operand_begin_flexible(selector, ARM_MOV, &chosen)->condition = (uint8_t)condition;
    arm_overwrite(selector, result, otherwise, 0);
    operand_add_flexible(selector, chosen);
}
