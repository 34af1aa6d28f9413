// float and double, with SSE2.
#include "translator/x86/select.h"

#include <assert.h>

// Columns: float, double, 4 floats, 2 doubles.
static const X86Form arithmetic_forms[][4] = {
    [IR_FADD] = {X86_ADDSS, X86_ADDSD, X86_ADDPS, X86_ADDPD},
    [IR_FSUB] = {X86_SUBSS, X86_SUBSD, X86_SUBPS, X86_SUBPD},
    [IR_FMUL] = {X86_MULSS, X86_MULSD, X86_MULPS, X86_MULPD},
    [IR_FDIV] = {X86_DIVSS, X86_DIVSD, X86_DIVPS, X86_DIVPD},
    [IR_FSQRT] = {X86_SQRTSS, X86_SQRTSD, X86_SQRTPS, X86_SQRTPD},
    [IR_FROUND] = {X86_ROUNDSS, X86_ROUNDSD, X86_ROUNDPS, X86_ROUNDPD},
};

// Adding 8 keeps the inexact flag clear.
static const uint8_t rounding_controls[] = {
    [IR_ROUND_TO_EVEN] = 8,  [IR_ROUND_DOWN] = 9,   [IR_ROUND_UP] = 10,
    [IR_ROUND_TO_ZERO] = 11, [IR_ROUND_AS_SET] = 4, [IR_ROUND_QUIETLY] = 12};

static const struct {
    Type to, from;
    X86Form form;
} conversions[] = {
    {TYPE_F32, TYPE_I32, X86_CVTSI2SS},      {TYPE_F64, TYPE_I32, X86_CVTSI2SD},
    {TYPE_I32, TYPE_F32, X86_CVTTSS2SI},     {TYPE_I32, TYPE_F64, X86_CVTTSD2SI},
    {TYPE_F32, TYPE_I64, X86_CVTSI2SS},      {TYPE_F64, TYPE_I64, X86_CVTSI2SD},
    {TYPE_I64, TYPE_F32, X86_CVTTSS2SI},     {TYPE_I64, TYPE_F64, X86_CVTTSD2SI},
    {TYPE_F64, TYPE_F32, X86_CVTSS2SD},      {TYPE_F32, TYPE_F64, X86_CVTSD2SS},
    {TYPE_V4F32, TYPE_V4I32, X86_CVTDQ2PS},  {TYPE_V2F64, TYPE_V4I32, X86_CVTDQ2PD},
    {TYPE_V4I32, TYPE_V4F32, X86_CVTTPS2DQ}, {TYPE_V4I32, TYPE_V2F64, X86_CVTTPD2DQ},
    {TYPE_V2F64, TYPE_V4F32, X86_CVTPS2PD},  {TYPE_V4F32, TYPE_V2F64, X86_CVTPD2PS},
};

static unsigned float_register_size(Type type) {
    return ir_is_wide(type) ? IR_VECTOR_BYTES : type_store_size(type);
}

// A scalar instruction keeps the rest of its register, and so would wait for whatever wrote that last.
static MachineInstruction *float_unary(Selector *selector, X86Form form, Type to, Type from, Value input) {
    static const uint8_t zeros[IR_VECTOR_BYTES];
    X86Operand operand = x86_source(selector, input, float_register_size(from));
    if (to != TYPE_F32 && to != TYPE_F64)
        return x86_emit_dm(selector, form, selector->current, operand);
    if (operand.value && type_is_float(from) && !selector->is_needed[input])
        return x86_emit_tm(selector, form, selector->current, input, x86_in_register(input));
    MachineInstruction *instruction = x86_emit_tm(
        selector, form, selector->current, selector_new_pooled(selector, zeros, IR_VECTOR_BYTES), operand);
    instruction->size = (uint8_t)x86_size(selector, input);
    return instruction;
}

static void float_convert(Selector *selector, const IrInstruction *instruction) {
    size_t row = 0;
    while (row + 1 < COUNT_OF(conversions) &&
           (conversions[row].to != instruction->type || conversions[row].from != instruction->from))
        row++;
    assert(conversions[row].to == instruction->type && conversions[row].from == instruction->from);
    float_unary(selector, conversions[row].form, instruction->type, instruction->from, instruction->a);
}

// The x87 holds any 64-bit integer exactly. One store of both words lets the processor forward them. An
// unsigned number that loads as negative lacks 2^64.
static void float_from_pair(Selector *selector, const IrInstruction *pair) {
    enum { TWO_TO_THE_64TH = 0x5f800000, PAIR_BYTES = 8 };
    Value words[2], both = selector_new_value(selector, TYPE_V4I32);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        x86_emit_dm(selector, X86_MOVD_RM, words[i] = selector_new_value(selector, TYPE_V4I32),
                    x86_value(selector, pair->operands[i], 4));
    x86_vector_binary(selector, X86_PUNPCKLDQ, both, words[0], words[1], false);
    x86_store(selector, x86_scratch(selector, 0), both, PAIR_BYTES);
    x86_emit_m(selector, X86_FILD64, x86_scratch(selector, 0));
    if (!pair->predicate) {
        Value sign = selector_new_value(selector, TYPE_I32), addend = selector_new_value(selector, TYPE_I32);
        x86_emit_t(selector, X86_SAR_MI, sign, pair->b)->immediate = x86_number_reference(31);
        x86_emit_t(selector, X86_AND_MI, addend, sign)->immediate = x86_number_reference(TWO_TO_THE_64TH);
        x86_store(selector, x86_scratch(selector, PAIR_BYTES), addend, 4);
        x86_emit_m(selector, X86_FLD32, x86_scratch(selector, PAIR_BYTES));
        selector_emit(selector, X86_FADDP);
    }
    x86_pop_x87(selector, selector->current, pair->type);
}

static void float_binary(Selector *selector, X86Form form, const IrInstruction *instruction) {
    bool commutes = ir_has_property(instruction, IR_COMMUTES);
    unsigned size = float_register_size(instruction->type);
    Value left = instruction->a, right = instruction->b;
    if (commutes && !x86_source(selector, left, size).value && x86_source(selector, right, size).value) {
        left = instruction->b;
        right = instruction->a;
    }
    MachineInstruction *emitted =
        x86_emit_tm(selector, form, selector->current, left, x86_source(selector, right, size));
    if (commutes)
        x86_allow_commuting(selector, emitted);
}

void x86_select_float(Selector *selector, const IrInstruction *instruction) {
    Type type = instruction->type;
    if (type == TYPE_F80 || (instruction->opcode == IR_FPTRUNC && instruction->from == TYPE_F80)) {
        x86_select_extended(selector, instruction);
        return;
    }
    if (instruction->opcode >= IR_FPTOSI && instruction->opcode <= IR_FPEXT) {
        float_convert(selector, instruction);
        return;
    }
    if (instruction->opcode == IR_PAIR_TO_FLOAT) {
        float_from_pair(selector, instruction);
        return;
    }
    X86Form form = arithmetic_forms[instruction->opcode][2 * type_is_vector(type) + (type_width(type) == 64)];
    if (instruction->opcode == IR_FSQRT) {
        float_unary(selector, form, type, type, instruction->a);
    } else if (instruction->opcode == IR_FROUND) {
        float_unary(selector, form, type, type, instruction->a)->immediate =
            x86_number_reference(rounding_controls[instruction->predicate]);
    } else {
        float_binary(selector, form, instruction);
    }
}
