// Integer and bitwise operations on vector registers, and vector comparisons, with SSE2.
#include "translator/x86/select.h"

#include <string.h>

// By the logarithm of the lane's size. X86_NOTHING where SSE2 has no way.
static const X86Form lane_forms[][4] = {
    [IR_ADD] = {X86_PADDB, X86_PADDW, X86_PADDD, X86_PADDQ},
    [IR_SUB] = {X86_PSUBB, X86_PSUBW, X86_PSUBD, X86_PSUBQ},
    [IR_MUL] = {X86_NOTHING, X86_PMULLW, X86_PMULUDQ, X86_PMULUDQ},
    [IR_SHL] = {X86_NOTHING, X86_PSLLW, X86_PSLLD, X86_PSLLQ},
    [IR_LSHR] = {X86_NOTHING, X86_PSRLW, X86_PSRLD, X86_PSRLQ},
    [IR_ASHR] = {X86_NOTHING, X86_PSRAW, X86_PSRAD},
    [IR_ICMP] = {X86_PCMPGTB, X86_PCMPGTW, X86_PCMPGTD},
    [IR_UMUL_HIGH] = {X86_NOTHING, X86_PMULHUW, X86_PMULUDQ},
    [IR_SMUL_HIGH] = {X86_NOTHING, X86_PMULHW},
    [IR_UADD_SATURATE] = {X86_PADDUSB, X86_PADDUSW},
    [IR_SADD_SATURATE] = {X86_PADDSB, X86_PADDSW},
    [IR_USUB_SATURATE] = {X86_PSUBUSB, X86_PSUBUSW},
    [IR_SSUB_SATURATE] = {X86_PSUBSB, X86_PSUBSW},
    [IR_AVERAGE] = {X86_PAVGB, X86_PAVGW},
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

static Value vector_combine(Selector *selector, X86Form form, Value a, Value b) {
    Value result = selector_new_value(selector, TYPE_V4I32);
    x86_vector_binary(selector, form, result, a, b, true);
    return result;
}

// Moves each odd word to the even place before it. A constant is often the same there already.
static Value vector_odd_words(Selector *selector, Value value) {
    enum { ODD_TO_EVEN = 0xf5 };
    const IrInstruction *constant = selector_at(selector, value);
    bool is_same = constant->opcode == IR_CONSTANT && !memcmp(constant->bytes, constant->bytes + 4, 4) &&
                   !memcmp(constant->bytes + 8, constant->bytes + 12, 4);
    return is_same ? value : vector_spread(selector, value, ODD_TO_EVEN);
}

// SSE2's pmuludq multiplies the even words into 64 bits, so the odd ones take a second.
static void vector_multiply_words(Selector *selector, Value a, Value b, bool wants_high) {
    enum { EVEN_TO_LOW = 0xe8, ODD_TO_LOW = 0xed };
    if (x86_has_sse41(selector) && !wants_high) {
        x86_vector_binary(selector, X86_PMULLD, selector->current, a, b, true);
        return;
    }
    Value odd_a = vector_odd_words(selector, a), odd_b = vector_odd_words(selector, b);
    Value even = vector_combine(selector, X86_PMULUDQ, a, b);
    Value odd = vector_combine(selector, X86_PMULUDQ, odd_a, odd_b);
    even = vector_spread(selector, even, wants_high ? ODD_TO_LOW : EVEN_TO_LOW);
    x86_vector_binary(selector, X86_PUNPCKLDQ, selector->current, even,
                      vector_spread(selector, odd, wants_high ? ODD_TO_LOW : EVEN_TO_LOW), false);
}

static unsigned vector_zero_bytes(const Selector *selector, Value value, unsigned depth) {
    const IrInstruction *vector = selector_at(selector, value);
    unsigned zeros = 0, size = type_width(vector->type) / 8, inputs;
    uint64_t amount = 0;
    switch (depth && type_is_vector(vector->type) ? vector->opcode : IR_NONE) {
    case IR_CONSTANT:
        for (unsigned i = 0; i < IR_VECTOR_BYTES; i++)
            zeros |= (unsigned)!vector->bytes[i] << i;
        return zeros;
    case IR_AND:
        return vector_zero_bytes(selector, vector->a, depth - 1) |
               vector_zero_bytes(selector, vector->b, depth - 1);
    case IR_LSHR:
        if (ir_integer_constant(selector->ir, vector->b, &amount))
            for (unsigned i = 0; i < IR_VECTOR_BYTES; i++)
                zeros |= (unsigned)(i % size + amount / 8 >= size) << i;
        return zeros;
    case IR_SHUFFLE:
        inputs = vector_zero_bytes(selector, vector->a, depth - 1) |
                 vector_zero_bytes(selector, vector->b, depth - 1) << IR_VECTOR_BYTES;
        for (unsigned i = 0; i < IR_VECTOR_BYTES; i++)
            zeros |= vector->bytes[i] == IR_ANY_BYTE ? 0 : (inputs >> vector->bytes[i] & 1) << i;
        return zeros;
    default: return 0;
    }
}

unsigned x86_zero_bytes(const Selector *selector, Value value) {
    enum { DEPTH = 4 };
    return vector_zero_bytes(selector, value, DEPTH);
}

static bool vector_has_small_lanes(const Selector *selector, Value value) {
    enum { ODD_WORDS = 0xf0f0 };
    return (x86_zero_bytes(selector, value) & ODD_WORDS) == ODD_WORDS;
}

// The product of the low words, plus those of each high word and the other low one, a word higher.
static void vector_multiply_pairs(Selector *selector, Value a, Value b) {
    Value cross = VALUE_NONE;
    for (unsigned i = 0; i < 2; i++) {
        if (vector_has_small_lanes(selector, i ? b : a))
            continue;
        Value product = i && a == b ? cross
                                    : vector_combine(selector, X86_PMULUDQ,
                                                     vector_odd_words(selector, i ? b : a), i ? a : b);
        cross = cross ? vector_combine(selector, X86_PADDQ, cross, product) : product;
    }
    if (!cross) {
        x86_vector_binary(selector, X86_PMULUDQ, selector->current, a, b, true);
        return;
    }
    Value raised = selector_new_value(selector, TYPE_V4I32);
    x86_emit_t(selector, X86_PSLLQ, raised, cross)->immediate = x86_number_reference(32);
    x86_vector_binary(selector, X86_PADDQ, selector->current, vector_combine(selector, X86_PMULUDQ, a, b),
                      raised, true);
}

static void vector_shift(Selector *selector, const IrInstruction *shift) {
    X86Form form = vector_lane_form(shift->opcode, shift->type);
    const MachineValue amount = *selector_value(selector, shift->b);
    if (amount.register_class == CLASS_VECTOR)
        x86_vector_binary(selector, X86_BY_VECTOR(form), selector->current, shift->a, shift->b, false);
    else
        x86_emit_t(selector, form, selector->current, shift->a)->immediate = amount.constant;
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

void x86_move_from_vector(Selector *selector, Value result, Value vector) {
    selector_emit(selector, x86_size(selector, result) == 8 ? X86_MOVQ_MR : X86_MOVD_MR);
    selector_add_operand(selector, result, ROLE_DEFINE, REGISTER_ANY, X86_FIELD_RM);
    selector_add_operand(selector, vector, ROLE_USE, REGISTER_ANY, X86_FIELD_REG);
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
        x86_move_from_vector(selector, result, input);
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
    case IR_SHL ... IR_ASHR: vector_shift(selector, instruction); break;
    default:
        if ((opcode == IR_MUL || opcode == IR_UMUL_HIGH) && instruction->type == TYPE_V4I32)
            vector_multiply_words(selector, a, b, opcode == IR_UMUL_HIGH);
        else if (opcode == IR_MUL && type_width(instruction->type) == 64)
            vector_multiply_pairs(selector, a, b);
        else if (opcode == IR_ICMP && instruction->predicate == IR_EQ)
            x86_vector_binary(selector, equality_forms[bits_lowest(type_width(instruction->type) / 8)],
                              result, a, b, true);
        else
            x86_vector_binary(selector, vector_lane_form(opcode, instruction->type), result, a, b,
                              ir_has_property(instruction, IR_COMMUTES));
        break;
    }
}
