// Arithmetic on i32 and i64.
#include "translator/arm64/select.h"

#include <assert.h>

static Value integer_new_like(Selector *selector, Value value) {
    return selector_new_value(selector, a64_size(selector, value) == A64_SIZE_64 ? TYPE_I64 : TYPE_I32);
}

// Bits `first` to `last` of the value, moved to the bottom; or with `last` below `first`, its low bits moved
// up.
static void integer_field(Selector *selector, A64Form form, unsigned size, Value result, Value value,
                          unsigned first, unsigned last) {
    MachineInstruction *field = a64_emit(selector, form, size, result, value, VALUE_NONE);
    field->scale = (uint8_t)first;
    field->immediate.offset = (int32_t)last;
}

static bool integer_accumulate(Selector *selector, A64Form form, Value total, Value value) {
    const IrInstruction *product = selector_at(selector, value);
    if (!selector_can_fold(selector, value, IR_MUL) || machine_is_constant(selector->machine, total))
        return false;
    a64_emit(selector, form, a64_size(selector, value), selector->current, product->a, product->b);
    a64_use(selector, total, A64_A);
    return true;
}

// A product with one more than a power of two is a single addition.
static void integer_multiply(Selector *selector, Value a, Value b) {
    int64_t number = 0;
    if (a64_number(selector, b, &number) && number > 1 && bits_is_single((uint64_t)number - 1))
        a64_emit(selector, A64_ADD, a64_size(selector, a), selector->current, a, a)->scale =
            (uint8_t)bits_lowest((uint64_t)number - 1);
    else
        a64_emit(selector, A64_MUL, a64_size(selector, a), selector->current, a, b);
}

static void integer_divide(Selector *selector, const IrInstruction *division) {
    bool is_signed = division->opcode == IR_SDIV || division->opcode == IR_SREM;
    unsigned size = a64_lane_size(division->type);
    Value quotient =
        division->opcode <= IR_SDIV ? selector->current : integer_new_like(selector, division->a);
    a64_emit(selector, is_signed ? A64_SDIV : A64_UDIV, size, quotient, division->a, division->b);
    if (quotient == selector->current)
        return;
    a64_emit(selector, A64_MSUB, size, selector->current, quotient, division->b);
    a64_use(selector, division->a, A64_A);
}

// The instruction takes its count modulo the width.
static Value integer_count(const Selector *selector, Value count, unsigned width) {
    const IrInstruction *masking = selector_at(selector, count);
    int64_t mask = 0;
    return selector_can_fold(selector, count, IR_AND) && a64_number(selector, masking->b, &mask) &&
                   !(~(uint64_t)mask & (width - 1))
               ? masking->a
               : count;
}

static void integer_shift(Selector *selector, const IrInstruction *shift) {
    unsigned size = a64_lane_size(shift->type), width = type_width(shift->type);
    int64_t number = 0;
    if (!a64_number(selector, shift->b, &number)) {
        a64_emit(selector, A64_LSL + shift->opcode - IR_SHL, size, selector->current, shift->a,
                 integer_count(selector, shift->b, width));
        return;
    }
    unsigned amount = (uint64_t)number % width;
    if (shift->opcode == IR_SHL)
        integer_field(selector, A64_UBFM, size, selector->current, shift->a, (width - amount) % width,
                      width - 1 - amount);
    else
        integer_field(selector, shift->opcode == IR_ASHR ? A64_SBFM : A64_UBFM, size, selector->current,
                      shift->a, amount, width - 1);
}

// The low bits of a value that was shifted down are a field.
static void integer_and(Selector *selector, const IrInstruction *logic) {
    const IrInstruction *shift = selector_at(selector, logic->a);
    int64_t mask = 0, amount = 0;
    if (a64_number(selector, logic->b, &mask) && mask > 0 && bits_is_single((uint64_t)mask + 1) &&
        selector_can_fold(selector, logic->a, IR_LSHR) && a64_number(selector, shift->b, &amount) &&
        amount > 0 && (uint64_t)amount + bits_length((uint64_t)mask) <= type_width(logic->type))
        integer_field(selector, A64_UBFM, a64_lane_size(logic->type), selector->current, shift->a,
                      (unsigned)amount, (unsigned)amount + bits_length((uint64_t)mask) - 1);
    else
        a64_emit_logic(selector, A64_AND, selector->current, logic->a, logic->b);
}

static void integer_sign_extend(Selector *selector, const IrInstruction *extension) {
    const IrInstruction *load = selector_at(selector, extension->a);
    unsigned size = a64_size_of_bytes(extension->size);
    if (selector_can_fold_load(selector, extension->a) && load->size == extension->size && !load->flags)
        a64_access(selector, A64_LDRS, size, selector->current, a64_address(selector, load->a, 0, size));
    else
        integer_field(selector, A64_SBFM, a64_lane_size(extension->type), selector->current, extension->a, 0,
                      extension->size * 8U - 1);
}

// These always end in an instruction that writes 32 bits, and so does any move or load of their value.
static void integer_zero_extend(Selector *selector, Value value) {
    IrOpcode source = selector_at(selector, value)->opcode;
    if ((source >= IR_ADD && source <= IR_XOR) || source == IR_LOAD || source == IR_ICMP ||
        source == IR_SELECT)
        a64_copy(selector, selector->current, value);
    else
        a64_emit(selector, A64_ORR, A64_SIZE_32, selector->current, A64_REGISTER_31, value);
}

// The incoming word shifts in two steps, by one and by the inverse of the count, since that may be 0.
static void integer_funnel_by_register(Selector *selector, const IrInstruction *funnel, bool is_left) {
    unsigned size = a64_lane_size(funnel->type), last = type_width(funnel->type) - 1;
    Value kept = integer_new_like(selector, funnel->a), stepped = integer_new_like(selector, funnel->a),
          rest = integer_new_like(selector, funnel->a), incoming = integer_new_like(selector, funnel->a);
    a64_emit(selector, is_left ? A64_LSL : A64_LSR, size, kept, is_left ? funnel->a : funnel->b, funnel->c);
    integer_field(selector, A64_UBFM, size, stepped, is_left ? funnel->b : funnel->a, is_left ? 1 : last,
                  is_left ? last : last - 1);
    a64_emit(selector, A64_ORR_NOT, size, rest, A64_REGISTER_31, funnel->c);
    a64_emit(selector, is_left ? A64_LSR : A64_LSL, size, incoming, stepped, rest);
    a64_emit(selector, A64_ORR, size, selector->current, kept, incoming);
}

// A constant count is not 0.
static void integer_funnel(Selector *selector, const IrInstruction *funnel) {
    bool is_left = funnel->opcode == IR_FUNNEL_LEFT;
    unsigned size = a64_lane_size(funnel->type), width = type_width(funnel->type);
    int64_t number = 0;
    if (a64_number(selector, funnel->c, &number)) {
        a64_emit(selector, A64_EXTR, size, selector->current, funnel->a, funnel->b)->immediate.offset =
            (int32_t)((is_left ? -(uint64_t)number : (uint64_t)number) % width);
    } else if (funnel->a == funnel->b) {
        Value count = integer_count(selector, funnel->c, width),
              right = is_left ? integer_new_like(selector, funnel->a) : count;
        if (is_left)
            a64_emit(selector, A64_SUB, size, right, A64_REGISTER_31, count);
        a64_emit(selector, A64_ROR, size, selector->current, funnel->a, right);
    } else {
        integer_funnel_by_register(selector, funnel, is_left);
    }
}

static void integer_pair(Selector *selector, const IrInstruction *pair) {
    bool adds = pair->opcode == IR_ADD_PAIR;
    a64_emit_sum(selector, adds ? A64_ADDS : A64_SUBS, selector->current, pair->a, pair->c);
    a64_emit(selector, adds ? A64_ADC : A64_SBC, A64_SIZE_64, selector->current + 1,
             a64_or_zero(selector, pair->b), a64_or_zero(selector, pair->d));
}

// The high word counts as a use of the low one.
static void integer_multiply_wide(Selector *selector, const IrInstruction *product) {
    bool is_signed = product->opcode == IR_SMUL_WIDE;
    Value low = selector->current, high = low + 1;
    bool wants_high = selector->use_counts[high], wants_low = selector->use_counts[low] > wants_high;
    if (wants_low)
        a64_emit(selector, A64_MUL, a64_lane_size(product->type), low, product->a, product->b);
    if (wants_high && product->type == TYPE_I64) {
        a64_emit(selector, is_signed ? A64_SMULH : A64_UMULH, 0, high, product->a, product->b);
    } else if (wants_high) {
        Value whole = a64_new_word(selector);
        a64_emit(selector, is_signed ? A64_SMULL : A64_UMULL, 0, whole, product->a, product->b);
        integer_field(selector, A64_UBFM, A64_SIZE_64, high, whole, 32, 63);
    }
}

static void integer_count_trailing_zeros(Selector *selector, Value value, unsigned size) {
    Value reversed = integer_new_like(selector, value);
    a64_emit(selector, A64_RBIT, size, reversed, value, VALUE_NONE);
    a64_emit(selector, A64_CLZ, size, selector->current, reversed, VALUE_NONE);
}

void a64_select_integer(Selector *selector, const IrInstruction *instruction) {
    Value result = selector->current, a = instruction->a, b = instruction->b;
    unsigned size = a64_lane_size(instruction->type);
    switch (instruction->opcode) {
    case IR_ADD:
        if (!integer_accumulate(selector, A64_MADD, a, b) && !integer_accumulate(selector, A64_MADD, b, a))
            a64_emit_sum(selector, A64_ADD, result, a, b);
        break;
    case IR_SUB:
        if (!integer_accumulate(selector, A64_MSUB, a, b))
            a64_emit_sum(selector, A64_SUB, result, a, b);
        break;
    case IR_MUL: integer_multiply(selector, a, b); break;
    case IR_UDIV ... IR_SREM: integer_divide(selector, instruction); break;
    case IR_SHL ... IR_ASHR: integer_shift(selector, instruction); break;
    case IR_AND: integer_and(selector, instruction); break;
    case IR_OR: a64_emit_logic(selector, A64_ORR, result, a, b); break;
    case IR_XOR: a64_emit_logic(selector, A64_EOR, result, a, b); break;
    case IR_SIGN_EXTEND: integer_sign_extend(selector, instruction); break;
    case IR_ZERO_EXTEND: integer_zero_extend(selector, a); break;
    case IR_LOW_HALF: a64_copy(selector, result, a); break;
    case IR_FUNNEL_LEFT:
    case IR_FUNNEL_RIGHT: integer_funnel(selector, instruction); break;
    case IR_LEADING_ZEROS: a64_emit(selector, A64_CLZ, size, result, a, VALUE_NONE); break;
    case IR_TRAILING_ZEROS: integer_count_trailing_zeros(selector, a, size); break;
    case IR_BYTE_SWAP:
        a64_emit(selector, size == A64_SIZE_64 ? A64_REV_X : A64_REV_W, 0, result, a, VALUE_NONE);
        break;
    case IR_ADD_PAIR:
    case IR_SUB_PAIR: integer_pair(selector, instruction); break;
    case IR_UMUL_WIDE:
    case IR_SMUL_WIDE: integer_multiply_wide(selector, instruction); break;
    default: assert(!"an integer operation that AArch64 does not select");
    }
}
