// NEON's common intrinsics.
#include "translator/arm64/forms.h"
#include "translator/arm64/target.h"
#include "translator/legalize/simd.h"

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

const Intrinsic a64_intrinsics[] = {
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
