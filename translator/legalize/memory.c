// Loads and stores of any type, as accesses of 1, 2, 4, 8 or 16 bytes, or 10 for an x86_fp80. They touch
// exactly the bytes of the value.
#include "translator/legalize/legalizer.h"

// The first two count the widest pieces.
enum { INLINE_COPY_LIMIT = 8, INLINE_MOVE_LIMIT = 4, INLINE_PIECE_LIMIT = 16 };
enum { SHORT_COPY_LIMIT = 64 };
enum { INLINE_EQUALITY_LIMIT = 4, INLINE_ORDER_LIMIT = 2 }; // words

static Value memory_at(Legalizer *legalizer, Value address, uint64_t offset) {
    return offset ? build_immediate(&legalizer->builder, IR_ADD, address, offset) : address;
}

// The largest single access within `size` bytes.
static unsigned memory_piece(uint64_t size) {
    return size >= IR_VECTOR_BYTES ? IR_VECTOR_BYTES : (unsigned)bits_sign(bits_length(size));
}

static Value memory_load_word(Legalizer *legalizer, Type type, Value address, unsigned size, uint32_t flags) {
    Builder *builder = &legalizer->builder;
    unsigned piece = memory_piece(size);
    Value low = build_load(builder, type, address, piece, flags);
    if (piece == size)
        return low;
    Value high = memory_load_word(legalizer, type, memory_at(legalizer, address, piece), size - piece, flags);
    return build_binary(builder, IR_OR, low, build_immediate(builder, IR_SHL, high, (uint64_t)piece * 8));
}

static void memory_store_word(Legalizer *legalizer, Value address, Value word, unsigned size) {
    unsigned piece = memory_piece(size);
    build_store(&legalizer->builder, address, word, piece);
    if (piece < size)
        memory_store_word(legalizer, memory_at(legalizer, address, piece),
                          build_immediate(&legalizer->builder, IR_LSHR, word, (uint64_t)piece * 8),
                          size - piece);
}

// The low `size` bytes of a vector register.
static Value memory_load_register(Legalizer *legalizer, Value address, unsigned size, uint32_t flags) {
    Builder *builder = &legalizer->builder;
    if (size < 4)
        return build_to_vector(builder, memory_load_word(legalizer, TYPE_I32, address, size, flags));
    unsigned piece = memory_piece(size);
    Value low = build_load(builder, TYPE_V16I8, address, piece, flags);
    if (piece == size)
        return low;
    uint8_t indices[IR_VECTOR_BYTES];
    for (unsigned i = 0; i < IR_VECTOR_BYTES; i++)
        indices[i] = (uint8_t)(i < piece ? i : i < size ? IR_VECTOR_BYTES + i - piece : IR_ANY_BYTE);
    return build_shuffle(
        builder, low,
        memory_load_register(legalizer, memory_at(legalizer, address, piece), size - piece, flags), indices);
}

static void memory_store_register(Legalizer *legalizer, Value address, Value vector, unsigned size) {
    unsigned piece = size < 4 ? 0 : memory_piece(size);
    if (piece)
        build_store(&legalizer->builder, address, vector, piece);
    for (unsigned offset = piece; offset < size; offset += 4)
        memory_store_word(legalizer, memory_at(legalizer, address, offset),
                          vector_read(legalizer, &vector, offset, TYPE_I32), MINIMUM(size - offset, 4));
}

// Aggregates, and vectors that are held as scalars of whole bytes.
static bool memory_goes_by_member(const Legalizer *legalizer, Type type) {
    return type_is_composite(type) ||
           (type_is_vector(type) && !vector_is_packed(legalizer, type) && type_width(type) % 8 == 0);
}

static uint64_t memory_member_offset(Legalizer *legalizer, Type type, uint64_t index) {
    return type_is_vector(type) ? index * type_width(type) / 8
                                : type_member_offset(legalizer->types, legalizer->failure, type, index);
}

// Any other vector that is not stored as it is held lies in memory as one string of bits. So do a half, and
// a float that the target cannot reach where it is.
static bool memory_needs_bitcast(const Legalizer *legalizer, Type type, uint32_t flags) {
    if (type_is_vector(type))
        return vector_is_mask(type) || !vector_is_packed(legalizer, type);
    return type == TYPE_F16 ||
           (type_is_float(type) && (flags & IR_UNALIGNED) && legalizer->shared->target->float_alignment);
}

static Type memory_bit_string(Legalizer *legalizer, Type type) {
    if (type_total_bits(type) > TYPE_WIDTH_LIMIT)
        failure_unsupported(legalizer->failure, "a %s in memory", type_name(legalizer->arena, type));
    return type_integer(type_total_bits(type));
}

static bool memory_goes_by_pieces(Type type) {
    return ir_is_wide(type) && type != TYPE_F80;
}

static Lowered memory_load_aggregate(Legalizer *legalizer, Type type, Value address, uint32_t flags) {
    uint64_t count = type_member_count(legalizer->types, type);
    Lowered *members = ARENA_ARRAY(legalizer->arena, Lowered, count);
    for (uint64_t i = 0; i < count; i++) {
        uint64_t offset = memory_member_offset(legalizer, type, i);
        members[i] =
            lower_load(legalizer, type_member(legalizer->types, type, i),
                       memory_at(legalizer, address, offset), flags | (offset % 4 ? IR_UNALIGNED : 0));
    }
    return lowered_from_members(legalizer, type, members);
}

Lowered lower_load(Legalizer *legalizer, Type type, Value address, uint32_t flags) {
    Lowered result = lowered_new(legalizer, type);
    if (memory_goes_by_member(legalizer, type))
        return memory_load_aggregate(legalizer, type, address, flags);
    if (memory_needs_bitcast(legalizer, type, flags))
        return lower_bitcast(legalizer,
                             lower_load(legalizer, memory_bit_string(legalizer, type), address, flags), type);
    flags &= ~IR_UNALIGNED;
    unsigned total = type_store_size(type),
             step = type_is_scalar_integer(type) ? legalizer->word_bits / 8 : IR_VECTOR_BYTES;
    for (unsigned i = 0, offset = 0; i < result.count; i++, offset += step) {
        Value part = memory_at(legalizer, address, offset);
        unsigned size = MINIMUM(step, total - offset);
        if (memory_goes_by_pieces(type))
            result.parts[i] = memory_load_register(legalizer, part, size, flags);
        else if (type_is_float(type))
            result.parts[i] = build_load(&legalizer->builder, type, part, size, flags);
        else
            result.parts[i] = memory_load_word(legalizer, lowered_word(legalizer, type), part, size, flags);
    }
    return type == TYPE_I1 ? lower_integer_extend(legalizer, result, false) : result;
}

static void memory_store_number(Legalizer *legalizer, Value address, Lowered value) {
    Type type = value.type;
    unsigned total = type_store_size(type),
             step = type_is_scalar_integer(type) ? legalizer->word_bits / 8 : IR_VECTOR_BYTES;
    if (type_total_bits(type) % 8)
        value = lower_integer_extend(legalizer, value, false);
    for (unsigned i = 0, offset = 0; i < value.count; i++, offset += step) {
        Value part = memory_at(legalizer, address, offset);
        unsigned size = MINIMUM(step, total - offset);
        if (memory_goes_by_pieces(type))
            memory_store_register(legalizer, part, value.parts[i], size);
        else if (type_is_float(type))
            build_store(&legalizer->builder, part, value.parts[i], size);
        else
            memory_store_word(legalizer, part, value.parts[i], size);
    }
}

void lower_flagged_store(Legalizer *legalizer, Value address, Lowered value, uint32_t flags) {
    if (!memory_goes_by_member(legalizer, value.type)) {
        if (memory_needs_bitcast(legalizer, value.type, flags))
            value = lower_bitcast(legalizer, value, memory_bit_string(legalizer, value.type));
        memory_store_number(legalizer, address, value);
        return;
    }
    for (uint32_t i = 0; i < type_member_count(legalizer->types, value.type); i++) {
        uint64_t offset = memory_member_offset(legalizer, value.type, i);
        Value member = memory_at(legalizer, address, offset);
        lower_flagged_store(legalizer, member, lowered_member(legalizer, value, i),
                            flags | (offset % 4 ? IR_UNALIGNED : 0));
    }
}

void lower_store(Legalizer *legalizer, Value address, Lowered value) {
    lower_flagged_store(legalizer, address, value, 0);
}

static unsigned memory_widest_piece(const Legalizer *legalizer) {
    bool uses_vectors = legalizer->shared->target->has_vector_operation &&
                        !(legalizer->source->signature.flags & IR_FUNCTION_NO_IMPLICIT_VECTORS);
    return uses_vectors ? IR_VECTOR_BYTES : legalizer->word_bits / 8;
}

static Type memory_piece_type(const Legalizer *legalizer, unsigned size) {
    return size * 8 > legalizer->word_bits ? TYPE_V16I8 : lowered_word(legalizer, type_integer(size * 8));
}

bool lower_inline_copy(Legalizer *legalizer, Value to, Value from, uint64_t size, bool may_overlap) {
    uint64_t widest = memory_widest_piece(legalizer);
    if (size > widest * (may_overlap ? INLINE_MOVE_LIMIT : INLINE_COPY_LIMIT))
        return false;
    // A load that spans two recent stores waits for both to reach the cache, and a short copy often follows
    // the stores that made its source.
    if (legalizer->shared->target->short_copy_piece && size <= SHORT_COPY_LIMIT)
        widest = MINIMUM(widest, legalizer->shared->target->short_copy_piece);
    Builder *builder = &legalizer->builder;
    Value pieces[INLINE_PIECE_LIMIT] = {0};
    for (unsigned i = 0, offset = 0, piece; offset < size; i++, offset += piece) {
        piece = memory_piece(MINIMUM(size - offset, widest));
        pieces[i] = build_load(builder, memory_piece_type(legalizer, piece),
                               memory_at(legalizer, from, offset), piece, 0);
        if (!may_overlap)
            build_store(builder, memory_at(legalizer, to, offset), pieces[i], piece);
    }
    for (unsigned i = 0, offset = 0, piece; may_overlap && offset < size; i++, offset += piece) {
        piece = memory_piece(MINIMUM(size - offset, widest));
        build_store(builder, memory_at(legalizer, to, offset), pieces[i], piece);
    }
    return true;
}

bool lower_inline_fill(Legalizer *legalizer, Value to, uint8_t byte, uint64_t size) {
    uint64_t widest = memory_widest_piece(legalizer);
    if (size > widest * INLINE_COPY_LIMIT)
        return false;
    Builder *builder = &legalizer->builder;
    Value vector = build_splat_constant(builder, TYPE_V16I8, byte);
    for (unsigned offset = 0, piece; offset < size; offset += piece) {
        piece = memory_piece(MINIMUM(size - offset, widest));
        Type type = memory_piece_type(legalizer, piece);
        Value filling =
            type_is_vector(type) ? vector : build_constant(builder, type, UINT64_MAX / 0xff * byte);
        build_store(builder, memory_at(legalizer, to, offset), filling, piece);
    }
    return true;
}

// -1, 0 or 1. The first byte matters most.
static Value memory_order(Builder *builder, Value a, Value b) {
    a = build_operation(builder, IR_BYTE_SWAP, build_type_of(builder, a), a, VALUE_NONE);
    b = build_operation(builder, IR_BYTE_SWAP, build_type_of(builder, b), b, VALUE_NONE);
    Value is_greater = build_compare(builder, IR_UGT, a, b);
    return build_binary(builder, IR_SUB, is_greater, build_compare(builder, IR_ULT, a, b));
}

// The pieces have one size, so the first may overlap the second. An earlier one that differs overrides.
Value lower_inline_compare(Legalizer *legalizer, Value first, Value second, uint64_t size, bool gives_order) {
    uint64_t word = legalizer->word_bits / 8;
    if (!size || size > word * (gives_order ? INLINE_ORDER_LIMIT : INLINE_EQUALITY_LIMIT))
        return VALUE_NONE;
    Builder *builder = &legalizer->builder;
    unsigned piece = memory_piece(MINIMUM(size, word));
    Type type = memory_piece_type(legalizer, piece);
    Value result = VALUE_NONE;
    while (size) {
        size -= MINIMUM(size, piece);
        Value a = build_load(builder, type, memory_at(legalizer, first, size), piece, 0);
        Value b = build_load(builder, type, memory_at(legalizer, second, size), piece, 0);
        Value here = gives_order ? memory_order(builder, a, b) : build_binary(builder, IR_XOR, a, b);
        if (result && gives_order)
            result = build_select(builder, build_compare_immediate(builder, IR_NE, here, 0), here, result);
        else
            result = result ? build_binary(builder, IR_OR, result, here) : here;
    }
    return gives_order ? result : build_compare_immediate(builder, IR_NE, result, 0);
}
