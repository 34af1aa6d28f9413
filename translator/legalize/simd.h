// Operations that several targets have intrinsics for, in terms of plain IR. Each is an IntrinsicLowering.
#ifndef TRANSLATOR_LEGALIZE_SIMD_H
#define TRANSLATOR_LEGALIZE_SIMD_H

#include "translator/legalize/intrinsic.h"

// An intrinsic's detail is one of these, where its lowering wants one, plus flags.
typedef enum SimdOperation {
    SIMD_ADD,
    SIMD_SUBTRACT,
    SIMD_MAXIMUM,
    SIMD_MINIMUM,
    SIMD_OPERATION_MASK = 3,
} SimdOperation;

enum {
    SIMD_SIGNED = 4,
    SIMD_ROUNDS = 8,
    SIMD_SATURATES = 16,
    SIMD_TO_UNSIGNED = 32, // the range that a signed value saturates to
    SIMD_WIDENS = 64,
    SIMD_INTERLEAVES = 128,
    SIMD_ADDRESS_FIRST = 256, // and an alignment last, but for the next
    SIMD_NO_ALIGNMENT = 512,
    SIMD_ONE_LANE = 1024,
    SIMD_REPEATS = 2048, // one number fills each vector
};

// These apply the operation: lane by lane, to neighbours in one or two vectors, and to all lanes of one.
Lowered simd_combine(Legalizer *legalizer, const IntrinsicCall *call);
Lowered simd_pairwise(Legalizer *legalizer, const IntrinsicCall *call);
Lowered simd_reduce(Legalizer *legalizer, const IntrinsicCall *call);
// Half of the sum or difference.
Lowered simd_halve(Legalizer *legalizer, const IntrinsicCall *call);
// The distance between two operands, or of one from 0.
Lowered simd_distance(Legalizer *legalizer, const IntrinsicCall *call);
Lowered simd_multiply_long(Legalizer *legalizer, const IntrinsicCall *call);
// The upper half of twice the signed product, saturated.
Lowered simd_multiply_fractions(Legalizer *legalizer, const IntrinsicCall *call);
// To the left by the signed low byte of each lane of the second operand.
Lowered simd_shift(Legalizer *legalizer, const IntrinsicCall *call);
// To half the width, after a shift to the right if there is a second operand.
Lowered simd_narrow(Legalizer *legalizer, const IntrinsicCall *call);
// Up to four vectors that lie in a row in memory, or whose lanes take turns there. Or else one lane of each,
// whose number follows the vectors.
Lowered simd_load(Legalizer *legalizer, const IntrinsicCall *call);
Lowered simd_store(Legalizer *legalizer, const IntrinsicCall *call);

#endif
