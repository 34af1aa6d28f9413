// Integer and bitwise operations on vector registers, and vector comparisons, with SSE2.
#include "translator/x86/select.h"

// By the logarithm of the lane's size. X86_NOTHING where SSE2 has no way.
static const X86Form lane_forms[][4] = {
    [IR_ADD] = {X86_PADDB, X86_PADDW, X86_PADDD, X86_PADDQ},
    [IR_SUB] = {X86_PSUBB, X86_PSUBW, X86_PSUBD, X86_PSUBQ},
    [IR_MUL] = {X86_NOTHING, X86_PMULLW, X86_PMULUDQ},
    [IR_SHL] = {X86_NOTHING, X86_PSLLW, X86_PSLLD, X86_PSLLQ},
    [IR_LSHR] = {X86_NOTHING, X86_PSRLW, X86_PSRLD, X86_PSRLQ},
    [IR_ASHR] = {X86_NOTHING, X86_PSRAW, X86_PSRAD},
    [IR_ICMP] = {X86_PCMPGTB, X86_PCMPGTW, X86_PCMPGTD},
};

static const X86Form equality_forms[] = {X86_PCMPEQB, X86_PCMPEQW, X86_PCMPEQD};

static X86Form vector_lane_form(IrOpcode opcode, Type type) {
    return opcode < COUNT_OF(lane_forms) ? lane_forms[opcode][bits_lowest(type_width(type) / 8)]
                                         : X86_NOTHING;
}

bool x86_has_vector_operation(IrOpcode opcode, Type type) {
    return type_is_float(type) ? opcode != IR_FREM : vector_lane_form(opcode, type) != X86_NOTHING;
}

static X86Operand vector_operand(Selector *selector, Value value) {
    return x86_source(selector, value, IR_VECTOR_BYTES);
}

void x86_vector_binary(Selector *selector, X86Form form, Value result, Value left, Value right,
                       bool commutes) {
    bool swaps = commutes && vector_operand(selector, right).value && !vector_operand(selector, left).value;
    MachineInstruction *instruction = x86_emit_tm(selector, form, result, swaps ? right : left,
                                                  vector_operand(selector, swaps ? left : right));
    if (commutes)
        x86_allow_commuting(selector, instruction);
}

static Value vector_spread(Selector *selector, Value input, int32_t order) {
    Value result = selector_new_value(selector, TYPE_V4I32);
    x86_emit_dm(selector, X86_PSHUFD, result, vector_operand(selector, input))->immediate =
        x86_number_reference(order);
    return result;
}

// SSE2's pmuludq multiplies the even lanes into 64 bits, so the odd ones take a second.
static void vector_multiply_words(Selector *selector, Value a, Value b) {
    enum { ODD_TO_EVEN = 0xf5, EVEN_TO_LOW = 0xe8 };
    if (x86_has_sse41(selector)) {
        x86_vector_binary(selector, X86_PMULLD, selector->current, a, b, true);
        return;
    }
    Value even = selector_new_value(selector, TYPE_V4I32), odd = selector_new_value(selector, TYPE_V4I32);
    Value odd_a = vector_spread(selector, a, ODD_TO_EVEN), odd_b = vector_spread(selector, b, ODD_TO_EVEN);
    x86_vector_binary(selector, X86_PMULUDQ, even, a, b, true);
    x86_vector_binary(selector, X86_PMULUDQ, odd, odd_a, odd_b, true);
    even = vector_spread(selector, even, EVEN_TO_LOW);
    x86_vector_binary(selector, X86_PUNPCKLDQ, selector->current, even,
                      vector_spread(selector, odd, EVEN_TO_LOW), false);
}

static X86Form vector_compare_form(Type type) {
    return type == TYPE_F32     ? X86_CMPSS
           : type == TYPE_F64   ? X86_CMPSD
           : type == TYPE_V4F32 ? X86_CMPPS
                                : X86_CMPPD;
}

void x86_compare_to_mask(Selector *selector, Value result, const IrInstruction *compare, unsigned predicate) {
    enum {
        EQUAL = IR_FLOAT_EQUAL,
        LESS = IR_FLOAT_LESS,
        GREATER = IR_FLOAT_GREATER,
        UNORDERED = IR_FLOAT_UNORDERED
    };
    // The instruction's eight predicates. The rest swap the operands, or take two of these.
    static const unsigned encoded[] = {EQUAL,
                                       LESS,
                                       LESS | EQUAL,
                                       UNORDERED,
                                       UNORDERED | LESS | GREATER,
                                       UNORDERED | GREATER | EQUAL,
                                       UNORDERED | GREATER,
                                       LESS | GREATER | EQUAL};
    unsigned mirrored = (predicate & (EQUAL | UNORDERED)) | (predicate & LESS ? GREATER : 0) |
                        (predicate & GREATER ? LESS : 0);
    for (unsigned code = 0; code < COUNT_OF(encoded); code++) {
        if (encoded[code] != predicate && encoded[code] != mirrored)
            continue;
        bool swaps = encoded[code] != predicate;
        x86_emit_tm(selector, vector_compare_form(compare->from), result, swaps ? compare->b : compare->a,
                    x86_value(selector, swaps ? compare->a : compare->b, type_store_size(compare->from)))
            ->immediate = x86_number_reference((int32_t)code);
        return;
    }
    Value first = selector_new_value(selector, compare->from),
          second = selector_new_value(selector, compare->from);
    unsigned lowest = 1U << bits_lowest(predicate);
    x86_compare_to_mask(selector, first, compare, lowest);
    x86_compare_to_mask(selector, second, compare, predicate ^ lowest);
    x86_vector_binary(selector, X86_ORPS, result, first, second, true);
}

static void vector_transfer(Selector *selector, const IrInstruction *instruction) {
    Value result = selector->current, input = instruction->a;
    if (selector_value(selector, input)->register_class == CLASS_INTEGER) {
        X86Operand source = x86_source(selector, input, x86_size(selector, input));
        if (x86_size(selector, input) == 4)
            x86_emit_dm(selector, X86_MOVD_RM, result, source);
        else if (source.value)
            x86_emit_dm(selector, X86_MOVQ_RM, result, x86_in_register(input));
        else
            x86_load(selector, result, source, 8);
    } else if (selector_value(selector, result)->register_class == CLASS_INTEGER) {
        selector_emit(selector, x86_size(selector, result) == 8 ? X86_MOVQ_MR : X86_MOVD_MR);
        selector_add_operand(selector, result, ROLE_DEFINE, X86_ANY_REGISTER, X86_FIELD_RM);
        selector_add_operand(selector, input, ROLE_USE, X86_ANY_REGISTER, X86_FIELD_REG);
    } else {
        x86_emit_t(selector, X86_NOTHING, result, input);
    }
}

void x86_select_vector(Selector *selector, const IrInstruction *instruction) {
    Value result = selector->current, a = instruction->a, b = instruction->b;
    IrOpcode opcode = instruction->opcode;
    switch (opcode) {
    case IR_AND: x86_vector_binary(selector, X86_ANDPS, result, a, b, true); break;
    case IR_OR:
        if (!x86_select_packed_extreme(selector, instruction))
            x86_vector_binary(selector, X86_ORPS, result, a, b, true);
        break;
    case IR_XOR: x86_vector_binary(selector, X86_XORPS, result, a, b, true); break;
    case IR_AND_NOT: x86_vector_binary(selector, X86_ANDNPS, result, a, b, false); break;
    case IR_TO_VECTOR:
    case IR_FROM_VECTOR: vector_transfer(selector, instruction); break;
    case IR_FCMP: x86_compare_to_mask(selector, result, instruction, instruction->predicate); break;
    case IR_SHL ... IR_ASHR:
        x86_emit_t(selector, vector_lane_form(opcode, instruction->type), result, a)->immediate =
            selector_value(selector, b)->constant;
        break;
    default:
        if (opcode == IR_MUL && instruction->type == TYPE_V4I32)
            vector_multiply_words(selector, a, b);
        else if (opcode == IR_ICMP && instruction->predicate == IR_EQ)
            x86_vector_binary(selector, equality_forms[bits_lowest(type_width(instruction->type) / 8)],
                              result, a, b, true);
        else
            x86_vector_binary(selector, vector_lane_form(opcode, instruction->type), result, a, b,
                              ir_has_property(instruction, IR_COMMUTES));
        break;
    }
}
