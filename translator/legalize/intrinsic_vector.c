// Intrinsics that rearrange lanes, search a mask, or access memory under one.
#include "translator/legalize/intrinsic.h"

// The details of masked accesses.
enum { ACCESS_STORES = 1, ACCESS_SCATTERED = 2, ACCESS_COMPACT = 4 };

static Lowered lanes_reverse(Legalizer *legalizer, const IntrinsicCall *call) {
    unsigned count = type_lanes(call->type);
    intrinsic_require(legalizer, call, count && call->arguments[0].type == call->type);
    uint32_t *lanes = ARENA_ARRAY(legalizer->arena, uint32_t, count);
    for (unsigned i = 0; i < count; i++)
        lanes[i] = count - 1 - i;
    return vector_shuffle(legalizer, call->arguments[0], call->arguments[0], lanes, count);
}

// The lane of `whole` where `part` starts, which is the last operand.
static unsigned lanes_start_of_part(Legalizer *legalizer, const IntrinsicCall *call, Type whole, Type part) {
    uint64_t first = 0;
    intrinsic_require(
        legalizer, call,
        type_is_vector(whole) && type_is_vector(part) && type_element(whole) == type_element(part) &&
            module_number(legalizer->module, legalizer->source, call->operands[call->count - 1], &first) &&
            first < type_lanes(whole) && first + type_lanes(part) <= type_lanes(whole));
    return (unsigned)first;
}

static Lowered lanes_extract(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered whole = call->arguments[0];
    return intrinsic_lanes(legalizer, whole, lanes_start_of_part(legalizer, call, whole.type, call->type),
                           type_lanes(call->type));
}

static Lowered lanes_insert(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered whole = call->arguments[0], part = call->arguments[1];
    intrinsic_require(legalizer, call, whole.type == call->type);
    unsigned first = lanes_start_of_part(legalizer, call, whole.type, part.type);
    for (unsigned i = 0; i < type_lanes(part.type); i++)
        whole = lowered_with_member(legalizer, whole, first + i, lowered_member(legalizer, part, i));
    return whole;
}

// The number of the first lane that is not 0, or of all lanes.
static Lowered lanes_first_active(Legalizer *legalizer, const IntrinsicCall *call) {
    unsigned lane = type_lanes(call->arguments[0].type);
    Lowered first = lowered_number(legalizer, call->type, lane);
    while (lane--) {
        Lowered is_active =
            lower_compare_immediate(legalizer, IR_NE, lowered_member(legalizer, call->arguments[0], lane), 0);
        first = lower_select(legalizer, is_active, lowered_number(legalizer, call->type, lane), first);
    }
    return first;
}

static Lowered lanes_last_active(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered values = call->arguments[0], mask = call->arguments[1], last = call->arguments[2];
    intrinsic_require(legalizer, call,
                      type_is_vector(values.type) && mask.type == type_with_element(values.type, TYPE_I1) &&
                          last.type == type_element(values.type) && last.type == call->type);
    for (unsigned lane = 0; lane < type_lanes(values.type); lane++)
        last = lower_select(legalizer, lowered_member(legalizer, mask, lane),
                            lowered_member(legalizer, values, lane), last);
    return last;
}

// Lane i says whether base + i is below the limit, as if the sum could not wrap.
static Lowered lanes_below_limit(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered base = call->arguments[0], limit = call->arguments[1];
    intrinsic_require(legalizer, call, vector_is_mask(call->type) && base.type == limit.type);
    Lowered left =
        lower_select(legalizer, lower_compare(legalizer, IR_ULT, base, limit),
                     lower_binary(legalizer, IR_SUB, limit, base), lowered_zero(legalizer, base.type));
    Lowered *lanes = ARENA_ARRAY(legalizer->arena, Lowered, type_lanes(call->type));
    for (unsigned i = 0; i < type_lanes(call->type); i++)
        lanes[i] =
            lower_compare_immediate(legalizer, IR_UGT, left, MINIMUM(i, bits_mask(type_width(left.type))));
    return lowered_from_members(legalizer, call->type, lanes);
}

typedef struct MaskedAccess {
    Lowered values; // to store, or for the lanes that are not loaded
    Lowered address, mask;
} MaskedAccess;

// Before LLVM 22, an alignment stands before the mask.
static MaskedAccess lanes_masked_operands(Legalizer *legalizer, const IntrinsicCall *call) {
    unsigned detail = call->intrinsic->detail, last = call->count - 1;
    bool stores = detail & ACCESS_STORES;
    MaskedAccess access = {lower_value(legalizer, call->operands[stores ? 0 : last]),
                           lower_value(legalizer, call->operands[stores]),
                           lower_value(legalizer, call->operands[stores ? last : last - 1])};
    Type type = access.values.type, pointer = legalizer->module->pointer;
    intrinsic_require(
        legalizer, call,
        type_is_vector(type) && type_width(type) % 8 == 0 && call->type == (stores ? TYPE_VOID : type) &&
            access.mask.type == type_with_element(type, TYPE_I1) &&
            access.address.type == (detail & ACCESS_SCATTERED ? type_with_element(type, pointer) : pointer));
    return access;
}

// A lane that is switched off goes to a spare local instead, which needs no branch.
static Lowered lanes_access(Legalizer *legalizer, const IntrinsicCall *call) {
    MaskedAccess access = lanes_masked_operands(legalizer, call);
    unsigned detail = call->intrinsic->detail, count = type_lanes(access.values.type);
    Type element = type_element(access.values.type), pointer = legalizer->module->pointer;
    unsigned size = type_store_size(element);
    Lowered spare = lowered_single(legalizer, pointer, lower_new_local(legalizer, size, sizeof(uint32_t)));
    Lowered next = access.address, *lanes = ARENA_ARRAY(legalizer->arena, Lowered, count);
    for (unsigned i = 0; i < count; i++) {
        Lowered is_active = lowered_member(legalizer, access.mask, i),
                value = lowered_member(legalizer, access.values, i);
        Lowered own = detail & ACCESS_SCATTERED ? lowered_member(legalizer, access.address, i) : next;
        Value address = lower_select(legalizer, is_active, own, spare).parts[0];
        if (detail & ACCESS_STORES)
            lower_flagged_store(legalizer, address, value, IR_UNALIGNED);
        else
            lanes[i] = lower_select(legalizer, is_active,
                                    lower_load(legalizer, element, address, IR_UNALIGNED), value);
        next = lower_immediate(legalizer, IR_ADD, own, size);
        if (detail & ACCESS_COMPACT)
            next = lower_select(legalizer, is_active, next, own);
    }
    return detail & ACCESS_STORES ? (Lowered){0} : lowered_from_members(legalizer, call->type, lanes);
}

const Intrinsic vector_intrinsics[] = {
    {"vector.reverse", "**", lanes_reverse, 0, false},
    {"experimental.vector.reverse", "**", lanes_reverse, 0, false},
    {"vector.extract", "**i", lanes_extract, 0, false},
    {"vector.insert", "***i", lanes_insert, 0, false},
    {"experimental.cttz.elts", "iV", lanes_first_active, 0, false},
    {"experimental.vector.extract.last.active", "****", lanes_last_active, 0, false},
    {"get.active.lane.mask", "*ii", lanes_below_limit, 0, false},
    {"masked.load", "****", lanes_access, 0, false},
    {"masked.store", "****", lanes_access, ACCESS_STORES, false},
    {"masked.gather", "****", lanes_access, ACCESS_SCATTERED, false},
    {"masked.scatter", "****", lanes_access, ACCESS_STORES | ACCESS_SCATTERED, false},
    {"masked.expandload", "****", lanes_access, ACCESS_COMPACT, false},
    {"masked.compressstore", "****", lanes_access, ACCESS_STORES | ACCESS_COMPACT, false},
    {0},
};
