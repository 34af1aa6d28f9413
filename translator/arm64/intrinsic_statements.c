// The rarer intrinsics of AArch64, as inline assembly. The first row that matches counts.
#include "translator/arm64/target.h"

#define NEON "aarch64.neon."
#define CRYPTO "aarch64.crypto."

// clang-format off
const IntrinsicStatement a64_intrinsic_statements[] = {
    {"", "debugtrap", "", "brk 0xf000", 0},
    {"", "readcyclecounter", "=r", "mrs $0, cntvct_el0", 0},
    {"aarch64.", "clrex", "", "?", 0},

    {NEON, "fmaxnmv.f32.v2f32 fmaxnmv.f64", "=w,w", "fmaxnmp ${0:T}, ${1:T}", 0},
    {NEON, "fminnmv.f32.v2f32 fminnmv.f64", "=w,w", "fminnmp ${0:T}, ${1:T}", 0},
    {NEON, "sqabs sqneg cls frecpe frecpx frsqrte urecpe ursqrte fmaxnmv fminnmv fcvtxn frintn frint32x frint32z "
     "frint64x frint64z", "=w,w", "? ${0:T}, ${1:T}", 0},
    {NEON "scalar.", "sqxtn uqxtn sqxtun", "=w,w", "? ${0:T}, ${1:T}", 0},
    {NEON, "fcvtas fcvtau fcvtms fcvtmu fcvtns fcvtnu fcvtps fcvtpu fcvtzs fcvtzu", "=wr,w", "? ${0:T}, ${1:T}", 0},
    {NEON, "sqshl uqshl sqrshl uqrshl sqdmull sqdmulh sqrdmulh pmul pmull addhn subhn raddhn rsubhn fabd fmulx frecps "
     "frsqrts fmaxnm fminnm fmaxnmp fminnmp facge facgt", "=w,w,w", "? ${0:T}, ${1:T}, ${2:T}", 0},
    {NEON, "sqshlu sqshrn uqshrn sqrshrn uqrshrn sqshrun sqrshrun", "=w,w,n", "? ${0:T}, ${1:T}, #$2", 0},
    {NEON, "suqadd usqadd", "=w,0,w", "? ${0:T}, ${2:T}", 0},
    {NEON, "sdot udot usdot smmla ummla usmmla sqrdmlah sqrdmlsh", "=w,0,w,w", "? ${0:T}, ${2:T}, ${3:T}", 0},
    {NEON, "sqdmulh.lane sqdmulh.laneq sqrdmulh.lane sqrdmulh.laneq", "=w,w,x,n", "? ${0:T}, ${1:T}, ${2:L}[$3]", 0},
    {NEON, "sqdmulls.scalar", "=w,w,w", "sqdmull ${0:T}, ${1:T}, ${2:T}", 0},
    {NEON, "pmull64", "=w,w,w", "pmull $0.1q, $1.1d, $2.1d", 0},
    {NEON, "vcvtfp2fxs", "=w,w,n", "fcvtzs ${0:T}, ${1:T}, #$2", 0},
    {NEON, "vcvtfp2fxu", "=w,w,n", "fcvtzu ${0:T}, ${1:T}, #$2", 0},
    {NEON, "vcvtfxs2fp", "=w,w,n", "scvtf ${0:T}, ${1:T}, #$2", 0},
    {NEON, "vcvtfxu2fp", "=w,w,n", "ucvtf ${0:T}, ${1:T}, #$2", 0},
    {NEON, "vcvtfp2hf", "=w,w", "fcvtn ${0:T}, ${1:T}", 0},
    {NEON, "vcvthf2fp", "=w,w", "fcvtl ${0:T}, ${1:T}", 0},
    {"aarch64.sisd.", "fabd", "=w,w,w", "? ${0:T}, ${1:T}, ${2:T}", 0},
    {"aarch64.sisd.", "fcvtxn", "=w,w", "? ${0:T}, ${1:T}", 0},

    {CRYPTO, "aesmc aesimc sha1h", "=w,w", "? ${0:T}, ${1:T}", 0},
    {CRYPTO, "aese aesd sha1su1 sha256su0 sha512su0", "=w,0,w", "? ${0:T}, ${2:T}", 0},
    {CRYPTO, "sha1su0 sha256su1 sha512su1", "=w,0,w,w", "? ${0:T}, ${2:T}, ${3:T}", 0},
    {CRYPTO, "sha1c sha1m sha1p", "=w,0,w,w", "? ${0:q}, ${2:s}, ${3:T}", 0},
    {CRYPTO, "sha256h sha256h2 sha512h sha512h2", "=w,0,w,w", "? ${0:q}, ${2:q}, ${3:T}", 0},
    {CRYPTO, "eor3s eor3u", "=w,w,w,w", "eor3 $0.16b, $1.16b, $2.16b, $3.16b", 0},
    {CRYPTO, "bcaxs bcaxu", "=w,w,w,w", "bcax $0.16b, $1.16b, $2.16b, $3.16b", 0},
    {CRYPTO, "rax1", "=w,w,w", "? ${0:T}, ${1:T}, ${2:T}", 0},
    {CRYPTO, "xar", "=w,w,w,n", "? ${0:T}, ${1:T}, ${2:T}, #$3", 0},
    {0},
};
// clang-format on
