// The allocator's moves, and the making of constants. No literal lies among the instructions.
#include "translator/arm64/emitter.h"
#include "translator/emit/minifloat.h"

#include <string.h>

static unsigned move_count_halves(uint64_t bits) {
    unsigned count = 0;
    for (; bits; bits >>= 16)
        count += (uint16_t)bits != 0;
    return count;
}

// Starts from all zeros or all ones, whichever leaves fewer halves to fill in.
static void move_number(A64Emitter *emitter, unsigned to, unsigned size, uint64_t bits) {
    size = bits >> 32 ? size : A64_SIZE_32;
    uint64_t all = bits_mask(8U << size), inverse = ~bits & all;
    bits &= all;
    bool inverts = move_count_halves(inverse) < move_count_halves(bits);
    uint64_t differing = inverts ? inverse : bits;
    int32_t code = 0;
    if (move_count_halves(differing) > 1 && a64_mask_code(bits, size, &code)) {
        a64_append(emitter, A64_ORR_NUMBER, size, to, A64_ZR)->immediate.offset = code;
        return;
    }
    A64Form form = inverts ? A64_MOVN : A64_MOVZ;
    do {
        unsigned position = differing ? bits_lowest(differing) / 16 * 16 : 0;
        A64Instruction *half = a64_append(emitter, form, size, to, 0);
        half->amount = (uint8_t)position;
        half->immediate.offset = (uint16_t)((form == A64_MOVN ? inverse : bits) >> position);
        differing &= ~((uint64_t)UINT16_MAX << position);
        form = A64_MOVK;
    } while (differing);
}

void a64_emit_addition(A64Emitter *emitter, unsigned to, unsigned from, int64_t number) {
    uint64_t magnitude = number < 0 ? -(uint64_t)number : (uint64_t)number;
    A64Form form = number < 0 ? A64_SUB : A64_ADD;
    if (magnitude >> 24) {
        move_number(emitter, A64_IP0, A64_SIZE_64, magnitude);
        a64_append_three(emitter, form + A64_WITH_EXTENSION, A64_SIZE_64, to, from, A64_IP0)->modifier =
            A64_UXTX;
        return;
    }
    if (magnitude >> 12) {
        A64Instruction *upper = a64_append(emitter, form + A64_WITH_NUMBER, A64_SIZE_64, to, from);
        upper->immediate.offset = (int32_t)(magnitude >> 12);
        upper->amount = 12;
        from = to;
    }
    if (magnitude % A64_TWELVE_BIT_LIMIT || from != to)
        a64_append(emitter, form + A64_WITH_NUMBER, A64_SIZE_64, to, from)->immediate.offset =
            (int32_t)(magnitude % A64_TWELVE_BIT_LIMIT);
}

void a64_emit_in_frame(A64Emitter *emitter, A64Form form, unsigned size, unsigned number, Reference place) {
    int64_t offset;
    unsigned base = a64_locate(emitter, place, &offset);
    if (form == A64_ADD_NUMBER) {
        a64_emit_addition(emitter, number, base, offset);
    } else if (a64_reaches(size, offset)) {
        a64_append(emitter, form, size, number, base)->immediate.offset = (int32_t)offset;
    } else {
        move_number(emitter, A64_IP0, A64_SIZE_64, (uint64_t)offset);
        a64_append_three(emitter, form, size, number, base, A64_IP0)->modifier = A64_UXTX;
    }
}

// The form takes the low bits of the place, on top of its page in `base`.
static void move_by_page(A64Emitter *emitter, A64Form form, unsigned size, unsigned to, unsigned base,
                         Reference place) {
    a64_append(emitter, A64_ADRP, 0, base, 0)->immediate = place;
    a64_append(emitter, form, size, to, base)->immediate = place;
}

void a64_emit_address(A64Emitter *emitter, unsigned to, Reference place) {
    move_by_page(emitter, A64_ADD_NUMBER, A64_SIZE_64, to, to, place);
}

static void move_pooled(A64Emitter *emitter, unsigned to, const MachineValue *value) {
    static const uint8_t zeros[IR_VECTOR_BYTES];
    const uint8_t *bytes = value->constant.kind == REFERENCE_NUMBER
                               ? zeros
                               : emitter->function->data.items + value->constant.offset;
    unsigned size = bits_lowest(value->size);
    int32_t code = 0;
    if (memcmp(bytes, bytes + 1, value->size - 1U) == 0)
        a64_append(emitter, A64_MOVI, 0, to, 0)->immediate.offset = bytes[0];
    else if (size < A64_SIZE_128 && minifloat_code(bits_load(bytes, value->size), value->size, &code))
        a64_append(emitter, A64_FMOV_CODE, size, to, 0)->immediate.offset = code;
    else
        move_by_page(emitter, A64_LDR_FLOAT, size, to, A64_IP0, value->constant);
}

static void move_constant(A64Emitter *emitter, unsigned to, const MachineValue *value) {
    Reference constant = value->constant;
    if (value->kind == VALUE_POOLED) {
        move_pooled(emitter, to, value);
    } else if (constant.kind == REFERENCE_FRAME) {
        a64_emit_in_frame(emitter, A64_ADD_NUMBER, A64_SIZE_64, to, constant);
    } else if (constant.kind == REFERENCE_NUMBER) {
        move_number(emitter, to, A64_SIZE_32, (uint32_t)constant.offset);
    } else if (constant.kind == REFERENCE_WIDE_NUMBER) {
        move_number(emitter, to, A64_SIZE_64, (uint64_t)constant.index << 32 | (uint32_t)constant.offset);
    } else if (constant.kind == REFERENCE_BLOCK || a64_is_near(emitter->function->module, constant.index)) {
        a64_emit_address(emitter, to, constant);
    } else {
        move_by_page(emitter, A64_LDR, A64_SIZE_64, to, to,
                     (Reference){.kind = REFERENCE_SYMBOL_SLOT, .index = constant.index});
        a64_emit_addition(emitter, to, to, constant.offset);
    }
}

void a64_emit_move(A64Emitter *emitter, const MachineMove *move) {
    const MachineValue *value = &emitter->function->values.items[move->value];
    bool is_integer = value->register_class == CLASS_INTEGER;
    unsigned size = bits_lowest(value->size);
    if (move->from == LOCATION_HOME)
        move_constant(emitter, move->to, value);
    else if (move->from >= LOCATION_FRAME)
        a64_emit_in_frame(emitter, is_integer ? A64_LDR : A64_LDR_FLOAT, size, move->to,
                          (Reference){.kind = REFERENCE_FRAME, .index = move->from - LOCATION_FRAME});
    else if (move->to >= LOCATION_FRAME)
        a64_emit_in_frame(emitter, is_integer ? A64_STR : A64_STR_FLOAT, size, move->from,
                          (Reference){.kind = REFERENCE_FRAME, .index = move->to - LOCATION_FRAME});
    else if (is_integer)
        a64_append_three(emitter, A64_ORR, size, move->to, A64_ZR, move->from);
    else if (size == A64_SIZE_128)
        a64_append_three(emitter, A64_ORR_BYTES, 0, move->to, move->from, move->from);
    else
        a64_append(emitter, A64_FMOV, size, move->to, move->from);
}
