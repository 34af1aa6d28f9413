// NEON's common intrinsics, checksums, hints and barriers.
#include "translator/arm64/select.h"
#include "translator/arm64/target.h"
#include "translator/legalize/simd.h"

#include <string.h>

// `detail` is the form, whose operands and result all have lanes of one width.
static Lowered neon_native(Legalizer *legalizer, const IntrinsicCall *call) {
    Type type = call->arguments[0].type;
    intrinsic_require(
        legalizer, call,
        type_lanes(type) > 1 && type_lanes(call->type) == type_lanes(type) &&
            type_width(call->type) == type_width(type) &&
            (type_is_integer(type) || type_element(type) == TYPE_F32 || type_element(type) == TYPE_F64));
    return intrinsic_native(legalizer, call, call->intrinsic->detail + A64_NATIVE_SIZE * a64_lane_size(type),
                            call->arguments, (uint32_t)strlen(call->intrinsic->shape + 1));
}

// `detail` is the number of tables. A further operand before them gives the lanes whose index lies beyond.
// The instructions would need their tables in a row of registers, so each table gets one of its own.
static Lowered neon_look_up(Legalizer *legalizer, const IntrinsicCall *call) {
    unsigned tables = call->intrinsic->detail, first = call->count - 1 - tables;
    intrinsic_require(legalizer, call, call->count > tables && first <= 1 && type_width(call->type) == 8);
    Lowered indices = lower_value(legalizer, call->operands[call->count - 1]),
            result = first ? lower_value(legalizer, call->operands[0]) : lowered_zero(legalizer, call->type);
    for (unsigned i = 0; i < tables; i++) {
        Lowered table = lower_value(legalizer, call->operands[first + i]);
        intrinsic_require(legalizer, call,
                          table.type == TYPE_V16I8 && indices.type == call->type &&
                              result.type == call->type);
        if (i)
            indices = lower_immediate(legalizer, IR_SUB, indices, IR_VECTOR_BYTES);
        result = intrinsic_native(legalizer, call, A64_TBX, (Lowered[]){result, table, indices}, 3);
    }
    return result;
}

// `detail` is the opcode. The first operand keeps the bits that the shift of the second leaves empty.
static Lowered neon_shift_and_insert(Legalizer *legalizer, const IntrinsicCall *call) {
    unsigned width = type_width(call->type);
    bool is_right = call->intrinsic->detail == IR_LSHR;
    intrinsic_require(legalizer, call, width <= 64);
    unsigned amount = (unsigned)intrinsic_number(legalizer, call, 2, is_right, width - !is_right);
    if (amount == width)
        return call->arguments[0];
    uint64_t all = bits_mask(width), filled = is_right ? all >> amount : all << amount;
    Lowered kept = lower_immediate(legalizer, IR_AND, call->arguments[0], all & ~filled);
    return lower_binary(legalizer, IR_OR, kept,
                        lower_immediate(legalizer, call->intrinsic->detail, call->arguments[1], amount));
}

// `detail` is the form.
static Lowered core_checksum(Legalizer *legalizer, const IntrinsicCall *call) {
    A64Form form = call->intrinsic->detail;
    Type data = form == A64_CRC32X || form == A64_CRC32CX ? TYPE_I64 : TYPE_I32;
    intrinsic_require(legalizer, call,
                      call->type == TYPE_I32 && call->arguments[0].type == TYPE_I32 &&
                          call->arguments[1].type == data);
    return intrinsic_native(legalizer, call, form, call->arguments, 2);
}

// `detail` is a form without operands. A barrier's is the strongest of its kind, which serves for any option.
static Lowered core_plain(Legalizer *legalizer, const IntrinsicCall *call) {
    return intrinsic_native(legalizer, call, call->intrinsic->detail, NULL, 0);
}

static Lowered core_hint(Legalizer *legalizer, const IntrinsicCall *call) {
    uint64_t number = intrinsic_number(legalizer, call, 0, 0, A64_SEVL - A64_NOP);
    return intrinsic_native(legalizer, call, A64_NOP + (uint32_t)number, NULL, 0);
}

const Intrinsic a64_intrinsics[] = {
    {"aarch64.hint", "-", core_hint, 0, false},
    {"aarch64.dmb", "-", core_plain, A64_DMB_SYSTEM, false},
    {"aarch64.dsb", "-", core_plain, A64_DSB_SYSTEM, false},
    {"aarch64.isb", "-", core_plain, A64_ISB, false},
    {"aarch64.prefetch", "-", NULL, 0, false},
    {"thread.pointer", "p", core_plain, A64_THREAD_POINTER, false},
    {"aarch64.crc32b", "iii", core_checksum, A64_CRC32B, false},
    {"aarch64.crc32h", "iii", core_checksum, A64_CRC32H, false},
    {"aarch64.crc32w", "iii", core_checksum, A64_CRC32W, false},
    {"aarch64.crc32x", "iii", core_checksum, A64_CRC32X, false},
    {"aarch64.crc32cb", "iii", core_checksum, A64_CRC32CB, false},
    {"aarch64.crc32ch", "iii", core_checksum, A64_CRC32CH, false},
    {"aarch64.crc32cw", "iii", core_checksum, A64_CRC32CW, false},
    {"aarch64.crc32cx", "iii", core_checksum, A64_CRC32CX, false},
    {"aarch64.neon.fcvtzs", "jW", neon_native, A64_FCVTZS_LANES, false},
    {"aarch64.neon.fcvtzu", "jW", neon_native, A64_FCVTZU_LANES, false},
    {"aarch64.neon.fcvtns", "jW", neon_native, A64_FCVTNS_LANES, false},
    {"aarch64.neon.fcvtnu", "jW", neon_native, A64_FCVTNU_LANES, false},
    {"aarch64.neon.fcvtms", "jW", neon_native, A64_FCVTMS_LANES, false},
    {"aarch64.neon.fcvtmu", "jW", neon_native, A64_FCVTMU_LANES, false},
    {"aarch64.neon.fcvtps", "jW", neon_native, A64_FCVTPS_LANES, false},
    {"aarch64.neon.fcvtpu", "jW", neon_native, A64_FCVTPU_LANES, false},
    {"aarch64.neon.fcvtas", "jW", neon_native, A64_FCVTAS_LANES, false},
    {"aarch64.neon.fcvtau", "jW", neon_native, A64_FCVTAU_LANES, false},
    {"aarch64.neon.frecpe", "WW", neon_native, A64_FRECPE, false},
    {"aarch64.neon.frsqrte", "WW", neon_native, A64_FRSQRTE, false},
    {"aarch64.neon.frecps", "WWW", neon_native, A64_FRECPS, false},
    {"aarch64.neon.frsqrts", "WWW", neon_native, A64_FRSQRTS, false},
    {"aarch64.neon.fmaxnm", "WWW", neon_native, A64_FMAXNM, false},
    {"aarch64.neon.fminnm", "WWW", neon_native, A64_FMINNM, false},
    {"aarch64.neon.fabd", "WWW", neon_native, A64_FABD, false},
    {"aarch64.neon.facge", "jWW", neon_native, A64_FACGE, false},
    {"aarch64.neon.facgt", "jWW", neon_native, A64_FACGT, false},
    {"aarch64.neon.uqshl", "VVV", neon_native, A64_UQSHL, false},
    {"aarch64.neon.sqshl", "VVV", neon_native, A64_SQSHL, false},
    {"aarch64.neon.uqrshl", "VVV", neon_native, A64_UQRSHL, false},
    {"aarch64.neon.sqrshl", "VVV", neon_native, A64_SQRSHL, false},
    {"aarch64.neon.sqabs", "VV", neon_native, A64_SQABS, false},
    {"aarch64.neon.sqneg", "VV", neon_native, A64_SQNEG, false},
    {"aarch64.neon.umax", "VVV", simd_combine, SIMD_MAXIMUM, false},
    {"aarch64.neon.smax", "VVV", simd_combine, SIMD_MAXIMUM | SIMD_SIGNED, false},
    {"aarch64.neon.umaxp", "VVV", simd_pairwise, SIMD_MAXIMUM, false},
    {"aarch64.neon.smaxp", "VVV", simd_pairwise, SIMD_MAXIMUM | SIMD_SIGNED, false},
    {"aarch64.neon.umaxv", "iV", simd_reduce, SIMD_MAXIMUM, false},
    {"aarch64.neon.smaxv", "iV", simd_reduce, SIMD_MAXIMUM | SIMD_SIGNED, false},
    {"aarch64.neon.fmax", "FFF", simd_combine, SIMD_MAXIMUM, false},
    {"aarch64.neon.fmaxp", "WWW", simd_pairwise, SIMD_MAXIMUM, false},
    {"aarch64.neon.fmaxv", "eW", simd_reduce, SIMD_MAXIMUM, false},
    {"aarch64.neon.umin", "VVV", simd_combine, SIMD_MINIMUM, false},
    {"aarch64.neon.smin", "VVV", simd_combine, SIMD_MINIMUM | SIMD_SIGNED, false},
    {"aarch64.neon.uminp", "VVV", simd_pairwise, SIMD_MINIMUM, false},
    {"aarch64.neon.sminp", "VVV", simd_pairwise, SIMD_MINIMUM | SIMD_SIGNED, false},
    {"aarch64.neon.uminv", "iV", simd_reduce, SIMD_MINIMUM, false},
    {"aarch64.neon.sminv", "iV", simd_reduce, SIMD_MINIMUM | SIMD_SIGNED, false},
    {"aarch64.neon.fmin", "FFF", simd_combine, SIMD_MINIMUM, false},
    {"aarch64.neon.fminp", "WWW", simd_pairwise, SIMD_MINIMUM, false},
    {"aarch64.neon.fminv", "eW", simd_reduce, SIMD_MINIMUM, false},
    {"aarch64.neon.uqadd", "III", simd_combine, SIMD_ADD | SIMD_SATURATES, false},
    {"aarch64.neon.sqadd", "III", simd_combine, SIMD_ADD | SIMD_SATURATES | SIMD_SIGNED, false},
    {"aarch64.neon.uqsub", "III", simd_combine, SIMD_SUBTRACT | SIMD_SATURATES, false},
    {"aarch64.neon.sqsub", "III", simd_combine, SIMD_SUBTRACT | SIMD_SATURATES | SIMD_SIGNED, false},
    {"aarch64.neon.addp", "VVV", simd_pairwise, SIMD_ADD, false},
    {"aarch64.neon.faddp", "WWW", simd_pairwise, SIMD_ADD, false},
    {"aarch64.neon.faddv", "eW", simd_reduce, SIMD_ADD, false},
    {"aarch64.neon.uaddlp", "xV", simd_pairwise, SIMD_ADD | SIMD_WIDENS, false},
    {"aarch64.neon.saddlp", "xV", simd_pairwise, SIMD_ADD | SIMD_WIDENS | SIMD_SIGNED, false},
    {"aarch64.neon.uaddv", "iV", simd_reduce, SIMD_ADD, false},
    {"aarch64.neon.saddv", "iV", simd_reduce, SIMD_ADD | SIMD_SIGNED, false},
    {"aarch64.neon.uaddlv", "iV", simd_reduce, SIMD_ADD | SIMD_WIDENS, false},
    {"aarch64.neon.saddlv", "iV", simd_reduce, SIMD_ADD | SIMD_WIDENS | SIMD_SIGNED, false},
    {"aarch64.neon.uhadd", "VVV", simd_halve, SIMD_ADD, false},
    {"aarch64.neon.shadd", "VVV", simd_halve, SIMD_ADD | SIMD_SIGNED, false},
    {"aarch64.neon.urhadd", "VVV", simd_halve, SIMD_ADD | SIMD_ROUNDS, false},
    {"aarch64.neon.srhadd", "VVV", simd_halve, SIMD_ADD | SIMD_ROUNDS | SIMD_SIGNED, false},
    {"aarch64.neon.uhsub", "VVV", simd_halve, SIMD_SUBTRACT, false},
    {"aarch64.neon.shsub", "VVV", simd_halve, SIMD_SUBTRACT | SIMD_SIGNED, false},
    {"aarch64.neon.uabd", "VVV", simd_distance, 0, false},
    {"aarch64.neon.sabd", "VVV", simd_distance, SIMD_SIGNED, false},
    {"aarch64.neon.abs", "II", simd_distance, SIMD_SIGNED, false},
    {"aarch64.neon.umull", "xVV", simd_multiply_long, 0, false},
    {"aarch64.neon.smull", "xVV", simd_multiply_long, SIMD_SIGNED, false},
    {"aarch64.neon.sqdmulh", "VVV", simd_multiply_fractions, SIMD_SIGNED | SIMD_SATURATES, false},
    {"aarch64.neon.sqrdmulh", "VVV", simd_multiply_fractions, SIMD_SIGNED | SIMD_SATURATES | SIMD_ROUNDS,
     false},
    {"aarch64.neon.ushl", "III", simd_shift, 0, false},
    {"aarch64.neon.sshl", "III", simd_shift, SIMD_SIGNED, false},
    {"aarch64.neon.urshl", "III", simd_shift, SIMD_ROUNDS, false},
    {"aarch64.neon.srshl", "III", simd_shift, SIMD_ROUNDS | SIMD_SIGNED, false},
    {"aarch64.neon.uqxtn", "xV", simd_narrow, SIMD_SATURATES, false},
    {"aarch64.neon.sqxtn", "xV", simd_narrow, SIMD_SATURATES | SIMD_SIGNED, false},
    {"aarch64.neon.uqshrn", "xVi", simd_narrow, SIMD_SATURATES, false},
    {"aarch64.neon.sqshrn", "xVi", simd_narrow, SIMD_SATURATES | SIMD_SIGNED, false},
    {"aarch64.neon.uqrshrn", "xVi", simd_narrow, SIMD_SATURATES | SIMD_ROUNDS, false},
    {"aarch64.neon.sqrshrn", "xVi", simd_narrow, SIMD_SATURATES | SIMD_ROUNDS | SIMD_SIGNED, false},
    {"aarch64.neon.sqxtun", "xV", simd_narrow, SIMD_SIGNED | SIMD_SATURATES | SIMD_TO_UNSIGNED, false},
    {"aarch64.neon.sqshrun", "xVi", simd_narrow, SIMD_SIGNED | SIMD_SATURATES | SIMD_TO_UNSIGNED, false},
    {"aarch64.neon.sqrshrun", "xVi", simd_narrow,
     SIMD_SIGNED | SIMD_SATURATES | SIMD_TO_UNSIGNED | SIMD_ROUNDS, false},
    {"aarch64.neon.rshrn", "xVi", simd_narrow, SIMD_ROUNDS, false},
    {"aarch64.neon.ld2", "*", simd_load, SIMD_INTERLEAVES, false},
    {"aarch64.neon.ld1x2", "*", simd_load, 0, false},
    {"aarch64.neon.st2", "-", simd_store, SIMD_INTERLEAVES, false},
    {"aarch64.neon.st1x2", "-", simd_store, 0, false},
    {"aarch64.neon.ld3", "*", simd_load, SIMD_INTERLEAVES, false},
    {"aarch64.neon.ld1x3", "*", simd_load, 0, false},
    {"aarch64.neon.st3", "-", simd_store, SIMD_INTERLEAVES, false},
    {"aarch64.neon.st1x3", "-", simd_store, 0, false},
    {"aarch64.neon.ld4", "*", simd_load, SIMD_INTERLEAVES, false},
    {"aarch64.neon.ld1x4", "*", simd_load, 0, false},
    {"aarch64.neon.st4", "-", simd_store, SIMD_INTERLEAVES, false},
    {"aarch64.neon.st1x4", "-", simd_store, 0, false},
    {"aarch64.neon.ld2r", "*", simd_load, SIMD_REPEATS, false},
    {"aarch64.neon.ld2lane", "*", simd_load, SIMD_ONE_LANE, false},
    {"aarch64.neon.st2lane", "-", simd_store, SIMD_ONE_LANE, false},
    {"aarch64.neon.ld3r", "*", simd_load, SIMD_REPEATS, false},
    {"aarch64.neon.ld3lane", "*", simd_load, SIMD_ONE_LANE, false},
    {"aarch64.neon.st3lane", "-", simd_store, SIMD_ONE_LANE, false},
    {"aarch64.neon.ld4r", "*", simd_load, SIMD_REPEATS, false},
    {"aarch64.neon.ld4lane", "*", simd_load, SIMD_ONE_LANE, false},
    {"aarch64.neon.st4lane", "-", simd_store, SIMD_ONE_LANE, false},
    {"aarch64.neon.tbl1", "x", neon_look_up, 1, false},
    {"aarch64.neon.tbl2", "x", neon_look_up, 2, false},
    {"aarch64.neon.tbl3", "x", neon_look_up, 3, false},
    {"aarch64.neon.tbl4", "x", neon_look_up, 4, false},
    {"aarch64.neon.tbx1", "x", neon_look_up, 1, false},
    {"aarch64.neon.tbx2", "x", neon_look_up, 2, false},
    {"aarch64.neon.tbx3", "x", neon_look_up, 3, false},
    {"aarch64.neon.tbx4", "x", neon_look_up, 4, false},
    {"aarch64.neon.vsli", "VVVi", neon_shift_and_insert, IR_SHL, false},
    {"aarch64.neon.vsri", "VVVi", neon_shift_and_insert, IR_LSHR, false},
    {0},
};
