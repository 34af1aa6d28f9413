// The intrinsics of SSE to SSE4.2, and those of AVX that are the same on each 128 bits. Those that the IR
// cannot say exactly, or cheaply, name their instruction.
#include "translator/legalize/intrinsic.h"
#include "translator/x86/select.h"
#include "translator/x86/target.h"

#include <string.h>

// Unless the first operand wins, SSE gives the second, even if that is a NaN.
static Lowered sse_extreme(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered a = call->arguments[0], b = call->arguments[1];
    return lower_select(legalizer, lower_compare(legalizer, call->intrinsic->detail, a, b), a, b);
}

static Lowered sse_gather_signs(Legalizer *legalizer, const IntrinsicCall *call) {
    Type type = call->arguments[0].type;
    Lowered bits =
        lower_bitcast(legalizer, call->arguments[0], type_with_element(type, type_integer(type_width(type))));
    Lowered signs = lower_bitcast(legalizer, lower_compare_immediate(legalizer, IR_SLT, bits, 0),
                                  type_integer(type_lanes(type)));
    return lower_integer_resize(legalizer, signs, call->type, false);
}

// `detail` is the opcode. An amount beyond the width shifts every bit out.
static Lowered sse_shift(Legalizer *legalizer, const IntrinsicCall *call) {
    IrOpcode opcode = call->intrinsic->detail;
    unsigned most = type_width(call->type) - 1;
    Lowered amount = call->arguments[1], is_beyond = lower_compare_immediate(legalizer, IR_UGT, amount, most);
    amount = lower_select(legalizer, is_beyond, lowered_number(legalizer, amount.type, most), amount);
    if (amount.type != call->type)
        amount = lowered_splat(legalizer, call->type,
                               lower_integer_resize(legalizer, amount, type_element(call->type), false));
    Lowered shifted = lower_binary(legalizer, opcode, call->arguments[0], amount);
    return opcode == IR_ASHR
               ? shifted
               : lower_select(legalizer, is_beyond, lowered_zero(legalizer, call->type), shifted);
}

static Lowered sse_blend(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered bits = lower_bitcast(legalizer, call->arguments[2],
                                 type_with_element(call->type, type_integer(type_width(call->type))));
    return lower_select(legalizer, lower_compare_immediate(legalizer, IR_SLT, bits, 0), call->arguments[1],
                        call->arguments[0]);
}

static Lowered sse_compare_first(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered holds =
        lower_compare(legalizer, call->intrinsic->detail, lowered_member(legalizer, call->arguments[0], 0),
                      lowered_member(legalizer, call->arguments[1], 0));
    return lower_integer_resize(legalizer, holds, call->type, false);
}

// Of the three operands, the first gives the highest bit of the index into the table.
static Lowered sse_look_up_bits(Legalizer *legalizer, const Lowered *operands, unsigned count,
                                unsigned table) {
    if (!count)
        return lowered_number(legalizer, operands[-1].type, table ? UINT64_MAX : 0);
    unsigned half = 1U << (count - 1), low = table & (unsigned)bits_mask(half), high = table >> half;
    Lowered if_clear = sse_look_up_bits(legalizer, operands + 1, count - 1, low);
    if (low == high)
        return if_clear;
    Lowered change = sse_look_up_bits(legalizer, operands + 1, count - 1, low ^ high);
    return lower_binary(legalizer, IR_XOR, if_clear, lower_binary(legalizer, IR_AND, operands[0], change));
}

static Lowered sse_truth_table(Legalizer *legalizer, const IntrinsicCall *call) {
    return sse_look_up_bits(legalizer, call->arguments, 3,
                            (unsigned)intrinsic_number(legalizer, call, 3, 0, UINT8_MAX));
}

// Each lane gains the products of its four unsigned bytes of one operand with the signed ones of the other.
static Lowered sse_dot_bytes(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered sum = call->arguments[0];
    intrinsic_require(legalizer, call, sum.type == call->type && type_element(sum.type) == TYPE_I32);
    for (unsigned i = 1; i < 3; i++)
        intrinsic_require(legalizer, call,
                          type_total_bits(call->arguments[i].type) == type_total_bits(sum.type));
    for (unsigned above = 0; above < 32; above += 8) {
        Lowered bytes[2];
        for (unsigned i = 0; i < 2; i++) {
            bytes[i] = lower_immediate(legalizer, IR_SHL,
                                       lower_bitcast(legalizer, call->arguments[1 + i], sum.type), above);
            bytes[i] = lower_immediate(legalizer, i ? IR_ASHR : IR_LSHR, bytes[i], 24);
        }
        sum = lower_binary(legalizer, IR_ADD, sum, lower_binary(legalizer, IR_MUL, bytes[0], bytes[1]));
    }
    return sum;
}

static Lowered sse_load(Legalizer *legalizer, const IntrinsicCall *call) {
    return lower_load(legalizer, call->type, call->arguments[0].parts[0], IR_UNALIGNED);
}

// `detail` is the index of an IR_NATIVE. If its form takes an immediate, that is the last operand.
static Lowered sse_apply(Legalizer *legalizer, const IntrinsicCall *call, uint32_t count) {
    uint32_t index = call->intrinsic->detail;
    if (x86_forms[index % X86_NATIVE_IMMEDIATE].immediate)
        index += X86_NATIVE_IMMEDIATE * (uint32_t)intrinsic_number(legalizer, call, count, 0, UINT8_MAX);
    Lowered result = intrinsic_native(legalizer, call, index, call->arguments, count);
    return index & X86_NATIVE_TESTS ? lower_immediate(legalizer, IR_AND, result, 1) : result;
}

static Lowered sse_native(Legalizer *legalizer, const IntrinsicCall *call) {
    return sse_apply(legalizer, call, (uint32_t)strcspn(call->intrinsic->shape + 1, "i"));
}

// The other lanes keep their values.
static Lowered sse_native_in_place(Legalizer *legalizer, const IntrinsicCall *call) {
    return intrinsic_native(legalizer, call, call->intrinsic->detail,
                            (Lowered[]){call->arguments[0], call->arguments[0]}, 2);
}

static Lowered sse_compare_strings(Legalizer *legalizer, const IntrinsicCall *call) {
    return sse_apply(legalizer, call, (uint32_t)strlen(call->intrinsic->shape + 1));
}

static Lowered sse_checksum(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered sum = call->arguments[0], data = call->arguments[1];
    unsigned width = type_width(data.type);
    intrinsic_require(legalizer, call, sum.type == call->type && type_width(sum.type) == MAXIMUM(width, 32));
    if (width >= 32)
        return intrinsic_native(legalizer, call, X86_CRC32_RM, call->arguments, 2);
    for (unsigned bit = 0; bit < width; bit += 8)
        sum = intrinsic_native(legalizer, call, X86_CRC32_RM8,
                               (Lowered[]){sum, lower_immediate(legalizer, IR_LSHR, data, bit)}, 2);
    return sum;
}

enum {
    EQUAL = IR_FLOAT_EQUAL,
    LESS = IR_FLOAT_LESS,
    GREATER = IR_FLOAT_GREATER,
    LESS_OR_EQUAL = LESS | EQUAL,
    GREATER_OR_EQUAL = GREATER | EQUAL,
    UNEQUAL = IR_FLOAT_TRUE ^ EQUAL,
};

// SSE has 8 predicates, and would take those of AVX for them. The upper 16 only signal on other NaNs.
static Lowered sse_compare(Legalizer *legalizer, const IntrinsicCall *call) {
    enum { OF_SSE = 8, UNORDERED = IR_FLOAT_UNORDERED };
    static const uint8_t predicates[OF_SSE] = {EQUAL,
                                               LESS,
                                               LESS_OR_EQUAL,
                                               UNORDERED,
                                               UNEQUAL,
                                               GREATER_OR_EQUAL | UNORDERED,
                                               GREATER | UNORDERED,
                                               LESS_OR_EQUAL | GREATER};
    uint64_t number = intrinsic_number(legalizer, call, 2, 0, 4 * OF_SSE - 1);
    if (number < OF_SSE)
        return sse_native(legalizer, call);
    Lowered a = call->arguments[0];
    Lowered holds = lower_compare(legalizer, predicates[number % OF_SSE] ^ (number & OF_SSE ? UNORDERED : 0),
                                  a, call->arguments[1]);
    holds =
        lower_cast(legalizer, IR_SEXT, holds, type_with_element(a.type, type_integer(type_width(a.type))));
    holds = lower_bitcast(legalizer, holds, a.type);
    bool is_scalar = call->intrinsic->detail == X86_CMPSS || call->intrinsic->detail == X86_CMPSD;
    return is_scalar ? lowered_with_member(legalizer, a, 0, lowered_member(legalizer, holds, 0)) : holds;
}

#define TEST(form, condition) (X86_##form + X86_NATIVE_TESTS + X86_NATIVE_CONDITION * X86_##condition)

const Intrinsic x86_intrinsics[] = {
    {"x86.sse.max.ps", "WWW", sse_extreme, IR_FLOAT_GREATER, false},
    {"x86.sse.min.ps", "WWW", sse_extreme, IR_FLOAT_LESS, false},
    {"x86.sse2.max.pd", "WWW", sse_extreme, IR_FLOAT_GREATER, false},
    {"x86.sse2.min.pd", "WWW", sse_extreme, IR_FLOAT_LESS, false},
    {"x86.sse.movmsk.ps", "iW", sse_gather_signs, 0, false},
    {"x86.sse2.movmsk.pd", "iW", sse_gather_signs, 0, false},
    {"x86.sse2.pmovmskb.128", "iV", sse_gather_signs, 0, false},
    {"x86.sse2.pslli.w", "VVi", sse_shift, IR_SHL, false},
    {"x86.sse2.pslli.d", "VVi", sse_shift, IR_SHL, false},
    {"x86.sse2.pslli.q", "VVi", sse_shift, IR_SHL, false},
    {"x86.sse2.psrli.w", "VVi", sse_shift, IR_LSHR, false},
    {"x86.sse2.psrli.d", "VVi", sse_shift, IR_LSHR, false},
    {"x86.sse2.psrli.q", "VVi", sse_shift, IR_LSHR, false},
    {"x86.sse2.psrai.w", "VVi", sse_shift, IR_ASHR, false},
    {"x86.sse2.psrai.d", "VVi", sse_shift, IR_ASHR, false},
    {"x86.sse.min.ss", "WWW", sse_native, X86_MINSS, false},
    {"x86.sse.max.ss", "WWW", sse_native, X86_MAXSS, false},
    {"x86.sse.cmp.ss", "WWWi", sse_compare, X86_CMPSS, false},
    {"x86.sse.cmp.ps", "WWWi", sse_compare, X86_CMPPS, false},
    {"x86.sse.cvtss2si", "iW", sse_native, X86_CVTSS2SI, false},
    {"x86.sse.cvtss2si64", "iW", sse_native, X86_CVTSS2SI, false},
    {"x86.sse.cvttss2si", "iW", sse_native, X86_CVTTSS2SI, false},
    {"x86.sse.cvttss2si64", "iW", sse_native, X86_CVTTSS2SI, false},
    {"x86.sse.comieq.ss", "iWW", sse_compare_first, EQUAL, false},
    {"x86.sse.comilt.ss", "iWW", sse_compare_first, LESS, false},
    {"x86.sse.comile.ss", "iWW", sse_compare_first, LESS_OR_EQUAL, false},
    {"x86.sse.comigt.ss", "iWW", sse_compare_first, GREATER, false},
    {"x86.sse.comige.ss", "iWW", sse_compare_first, GREATER_OR_EQUAL, false},
    {"x86.sse.comineq.ss", "iWW", sse_compare_first, UNEQUAL, false},
    {"x86.sse.ucomieq.ss", "iWW", sse_compare_first, EQUAL, false},
    {"x86.sse.ucomilt.ss", "iWW", sse_compare_first, LESS, false},
    {"x86.sse.ucomile.ss", "iWW", sse_compare_first, LESS_OR_EQUAL, false},
    {"x86.sse.ucomigt.ss", "iWW", sse_compare_first, GREATER, false},
    {"x86.sse.ucomige.ss", "iWW", sse_compare_first, GREATER_OR_EQUAL, false},
    {"x86.sse.ucomineq.ss", "iWW", sse_compare_first, UNEQUAL, false},
    {"x86.sse2.min.sd", "WWW", sse_native, X86_MINSD, false},
    {"x86.sse2.max.sd", "WWW", sse_native, X86_MAXSD, false},
    {"x86.sse2.cmp.sd", "WWWi", sse_compare, X86_CMPSD, false},
    {"x86.sse2.cmp.pd", "WWWi", sse_compare, X86_CMPPD, false},
    {"x86.sse2.cvtsd2si", "iW", sse_native, X86_CVTSD2SI, false},
    {"x86.sse2.cvtsd2si64", "iW", sse_native, X86_CVTSD2SI, false},
    {"x86.sse2.cvttsd2si", "iW", sse_native, X86_CVTTSD2SI, false},
    {"x86.sse2.cvttsd2si64", "iW", sse_native, X86_CVTTSD2SI, false},
    {"x86.sse2.comieq.sd", "iWW", sse_compare_first, EQUAL, false},
    {"x86.sse2.comilt.sd", "iWW", sse_compare_first, LESS, false},
    {"x86.sse2.comile.sd", "iWW", sse_compare_first, LESS_OR_EQUAL, false},
    {"x86.sse2.comigt.sd", "iWW", sse_compare_first, GREATER, false},
    {"x86.sse2.comige.sd", "iWW", sse_compare_first, GREATER_OR_EQUAL, false},
    {"x86.sse2.comineq.sd", "iWW", sse_compare_first, UNEQUAL, false},
    {"x86.sse2.ucomieq.sd", "iWW", sse_compare_first, EQUAL, false},
    {"x86.sse2.ucomilt.sd", "iWW", sse_compare_first, LESS, false},
    {"x86.sse2.ucomile.sd", "iWW", sse_compare_first, LESS_OR_EQUAL, false},
    {"x86.sse2.ucomigt.sd", "iWW", sse_compare_first, GREATER, false},
    {"x86.sse2.ucomige.sd", "iWW", sse_compare_first, GREATER_OR_EQUAL, false},
    {"x86.sse2.ucomineq.sd", "iWW", sse_compare_first, UNEQUAL, false},
    {"x86.sse.rcp.ps", "WW", sse_native, X86_RCPPS, false},
    {"x86.sse.rcp.ss", "WW", sse_native_in_place, X86_RCPSS, false},
    {"x86.sse.rsqrt.ps", "WW", sse_native, X86_RSQRTPS, false},
    {"x86.sse.rsqrt.ss", "WW", sse_native_in_place, X86_RSQRTSS, false},
    {"x86.sse2.cvtps2dq", "xW", sse_native, X86_CVTPS2DQ, false},
    {"x86.sse2.cvttps2dq", "xW", sse_native, X86_CVTTPS2DQ, false},
    {"x86.sse2.cvtpd2dq", "xW", sse_native, X86_CVTPD2DQ, false},
    {"x86.sse2.cvttpd2dq", "xW", sse_native, X86_CVTTPD2DQ, false},
    {"x86.sse2.cvtpd2ps", "xW", sse_native, X86_CVTPD2PS, false},
    {"x86.sse2.cvtsd2ss", "xxW", sse_native, X86_CVTSD2SS, false},
    {"x86.sse2.packssdw.128", "xVV", sse_native, X86_PACKSSDW, false},
    {"x86.sse2.packsswb.128", "xVV", sse_native, X86_PACKSSWB, false},
    {"x86.sse2.packuswb.128", "xVV", sse_native, X86_PACKUSWB, false},
    {"x86.sse41.packusdw", "xVV", sse_native, X86_PACKUSDW, false},
    {"x86.sse2.pmadd.wd", "xVV", sse_native, X86_PMADDWD, false},
    {"x86.sse2.psad.bw", "xVV", sse_native, X86_PSADBW, false},
    {"x86.ssse3.pmadd.ub.sw.128", "xVV", sse_native, X86_PMADDUBSW, false},
    {"x86.sse2.pavg.b", "VVV", sse_native, X86_PAVGB, false},
    {"x86.sse2.pavg.w", "VVV", sse_native, X86_PAVGW, false},
    {"x86.sse2.pmulh.w", "VVV", sse_native, X86_PMULHW, false},
    {"x86.sse2.pmulhu.w", "VVV", sse_native, X86_PMULHUW, false},
    {"x86.ssse3.pmul.hr.sw.128", "VVV", sse_native, X86_PMULHRSW, false},
    {"x86.ssse3.pshuf.b.128", "VVV", sse_native, X86_PSHUFB, false},
    {"x86.sse2.psll.w", "VVV", sse_native, X86_PSLLW_BY_VECTOR, false},
    {"x86.sse2.psll.d", "VVV", sse_native, X86_PSLLD_BY_VECTOR, false},
    {"x86.sse2.psll.q", "VVV", sse_native, X86_PSLLQ_BY_VECTOR, false},
    {"x86.sse2.psrl.w", "VVV", sse_native, X86_PSRLW_BY_VECTOR, false},
    {"x86.sse2.psrl.d", "VVV", sse_native, X86_PSRLD_BY_VECTOR, false},
    {"x86.sse2.psrl.q", "VVV", sse_native, X86_PSRLQ_BY_VECTOR, false},
    {"x86.sse2.psra.w", "VVV", sse_native, X86_PSRAW_BY_VECTOR, false},
    {"x86.sse2.psra.d", "VVV", sse_native, X86_PSRAD_BY_VECTOR, false},
    {"x86.ssse3.phadd.w.128", "VVV", sse_native, X86_PHADDW, false},
    {"x86.ssse3.phadd.d.128", "VVV", sse_native, X86_PHADDD, false},
    {"x86.ssse3.phadd.sw.128", "VVV", sse_native, X86_PHADDSW, false},
    {"x86.ssse3.phsub.w.128", "VVV", sse_native, X86_PHSUBW, false},
    {"x86.ssse3.phsub.d.128", "VVV", sse_native, X86_PHSUBD, false},
    {"x86.ssse3.phsub.sw.128", "VVV", sse_native, X86_PHSUBSW, false},
    {"x86.ssse3.psign.b.128", "VVV", sse_native, X86_PSIGNB, false},
    {"x86.ssse3.psign.w.128", "VVV", sse_native, X86_PSIGNW, false},
    {"x86.ssse3.psign.d.128", "VVV", sse_native, X86_PSIGND, false},
    {"x86.sse3.addsub.ps", "WWW", sse_native, X86_ADDSUBPS, false},
    {"x86.sse3.addsub.pd", "WWW", sse_native, X86_ADDSUBPD, false},
    {"x86.sse3.hadd.ps", "WWW", sse_native, X86_HADDPS, false},
    {"x86.sse3.hadd.pd", "WWW", sse_native, X86_HADDPD, false},
    {"x86.sse3.hsub.ps", "WWW", sse_native, X86_HSUBPS, false},
    {"x86.sse3.hsub.pd", "WWW", sse_native, X86_HSUBPD, false},
    {"x86.sse3.ldu.dq", "xp", sse_load, 0, false},
    {"x86.sse41.round.ps", "WWi", sse_native, X86_ROUNDPS, false},
    {"x86.sse41.round.pd", "WWi", sse_native, X86_ROUNDPD, false},
    {"x86.sse41.round.ss", "WWWi", sse_native, X86_ROUNDSS, false},
    {"x86.sse41.round.sd", "WWWi", sse_native, X86_ROUNDSD, false},
    {"x86.sse41.dpps", "WWWi", sse_native, X86_DPPS, false},
    {"x86.sse41.dppd", "WWWi", sse_native, X86_DPPD, false},
    {"x86.sse41.insertps", "WWWi", sse_native, X86_INSERTPS, false},
    {"x86.sse41.mpsadbw", "xVVi", sse_native, X86_MPSADBW, false},
    {"x86.sse41.phminposuw", "VV", sse_native, X86_PHMINPOSUW, false},
    {"x86.sse41.blendvps", "WWWW", sse_blend, 0, false},
    {"x86.sse41.blendvpd", "WWWW", sse_blend, 0, false},
    {"x86.sse41.pblendvb", "VVVV", sse_blend, 0, false},
    {"x86.sse41.ptestz", "iVV", sse_native, TEST(PTEST, EQUAL), false},
    {"x86.sse41.ptestc", "iVV", sse_native, TEST(PTEST, BELOW), false},
    {"x86.sse41.ptestnzc", "iVV", sse_native, TEST(PTEST, ABOVE), false},
    {"x86.sse42.pcmpistrm128", "VVV", sse_compare_strings, X86_PCMPISTRM, false},
    {"x86.sse42.pcmpistri128", "iVV", sse_compare_strings, X86_PCMPISTRI, false},
    {"x86.sse42.pcmpistria128", "iVV", sse_compare_strings, TEST(PCMPISTRI, ABOVE), false},
    {"x86.sse42.pcmpistric128", "iVV", sse_compare_strings, TEST(PCMPISTRI, BELOW), false},
    {"x86.sse42.pcmpistrio128", "iVV", sse_compare_strings, TEST(PCMPISTRI, OVERFLOW), false},
    {"x86.sse42.pcmpistris128", "iVV", sse_compare_strings, TEST(PCMPISTRI, SIGN), false},
    {"x86.sse42.pcmpistriz128", "iVV", sse_compare_strings, TEST(PCMPISTRI, EQUAL), false},
    {"x86.sse42.pcmpestrm128", "VViVi", sse_compare_strings, X86_PCMPESTRM, false},
    {"x86.sse42.pcmpestri128", "iViVi", sse_compare_strings, X86_PCMPESTRI, false},
    {"x86.sse42.pcmpestria128", "iViVi", sse_compare_strings, TEST(PCMPESTRI, ABOVE), false},
    {"x86.sse42.pcmpestric128", "iViVi", sse_compare_strings, TEST(PCMPESTRI, BELOW), false},
    {"x86.sse42.pcmpestrio128", "iViVi", sse_compare_strings, TEST(PCMPESTRI, OVERFLOW), false},
    {"x86.sse42.pcmpestris128", "iViVi", sse_compare_strings, TEST(PCMPESTRI, SIGN), false},
    {"x86.sse42.pcmpestriz128", "iViVi", sse_compare_strings, TEST(PCMPESTRI, EQUAL), false},
    {"x86.sse42.crc32.32.8", "iii", sse_checksum, 0, false},
    {"x86.sse42.crc32.32.16", "iii", sse_checksum, 0, false},
    {"x86.sse42.crc32.32.32", "iii", sse_checksum, 0, false},
    {"x86.sse42.crc32.64.64", "iii", sse_checksum, 0, false},
    {"x86.sse2.pause", "-", sse_native, X86_PAUSE, false},
    {"x86.sse2.lfence", "-", sse_native, X86_LFENCE, false},
    {"x86.sse2.mfence", "-", sse_native, X86_MFENCE, false},
    {"x86.sse.sfence", "-", sse_native, X86_SFENCE, false},
    {"x86.sse.ldmxcsr", "-p", sse_native, X86_LDMXCSR, false},
    {"x86.sse.stmxcsr", "-p", sse_native, X86_STMXCSR, false},
    {"x86.sse2.clflush", "-p", sse_native, X86_CLFLUSH, false},
    {"x86.aesni.aesimc", "VV", sse_native, X86_AESIMC, false},
    {"x86.aesni.aeskeygenassist", "VVi", sse_native, X86_AESKEYGENASSIST, false},
    {"x86.aesni.aesenc", "VVV", sse_native, X86_AESENC, false},
    {"x86.aesni.aesenclast", "VVV", sse_native, X86_AESENCLAST, false},
    {"x86.aesni.aesdec", "VVV", sse_native, X86_AESDEC, false},
    {"x86.aesni.aesdeclast", "VVV", sse_native, X86_AESDECLAST, false},
    {"x86.pclmulqdq", "VVVi", sse_native, X86_PCLMULQDQ, false},
    {"x86.avx.max.ps", "WWW", sse_extreme, IR_FLOAT_GREATER, false},
    {"x86.avx.min.ps", "WWW", sse_extreme, IR_FLOAT_LESS, false},
    {"x86.avx.movmsk.ps", "iW", sse_gather_signs, 0, false},
    {"x86.avx.blendv.ps", "WWWW", sse_blend, 0, false},
    {"x86.avx.cmp.ps", "WWWi", sse_compare, X86_CMPPS, false},
    {"x86.avx.addsub.ps", "WWW", sse_native, X86_ADDSUBPS, false},
    {"x86.avx.hadd.ps", "WWW", sse_native, X86_HADDPS, false},
    {"x86.avx.hsub.ps", "WWW", sse_native, X86_HSUBPS, false},
    {"x86.avx.round.ps", "WWi", sse_native, X86_ROUNDPS, false},
    {"x86.avx.max.pd", "WWW", sse_extreme, IR_FLOAT_GREATER, false},
    {"x86.avx.min.pd", "WWW", sse_extreme, IR_FLOAT_LESS, false},
    {"x86.avx.movmsk.pd", "iW", sse_gather_signs, 0, false},
    {"x86.avx.blendv.pd", "WWWW", sse_blend, 0, false},
    {"x86.avx.cmp.pd", "WWWi", sse_compare, X86_CMPPD, false},
    {"x86.avx.addsub.pd", "WWW", sse_native, X86_ADDSUBPD, false},
    {"x86.avx.hadd.pd", "WWW", sse_native, X86_HADDPD, false},
    {"x86.avx.hsub.pd", "WWW", sse_native, X86_HSUBPD, false},
    {"x86.avx.round.pd", "WWi", sse_native, X86_ROUNDPD, false},
    {"x86.avx.rcp.ps", "WW", sse_native, X86_RCPPS, false},
    {"x86.avx.rsqrt.ps", "WW", sse_native, X86_RSQRTPS, false},
    {"x86.avx.dp.ps", "WWWi", sse_native, X86_DPPS, false},
    {"x86.avx.cvt.ps2dq", "xW", sse_native, X86_CVTPS2DQ, false},
    {"x86.avx.cvtt.ps2dq", "xW", sse_native, X86_CVTTPS2DQ, false},
    {"x86.avx.ldu.dq", "xp", sse_load, 0, false},
    {"x86.avx2.pmovmskb", "iV", sse_gather_signs, 0, false},
    {"x86.avx2.pblendvb", "VVVV", sse_blend, 0, false},
    {"x86.avx2.pslli.*", "VVi", sse_shift, IR_SHL, false},
    {"x86.avx2.psllv.*", "VVV", sse_shift, IR_SHL, false},
    {"x86.avx2.psll.w", "VVx", sse_native, X86_PSLLW_BY_VECTOR, false},
    {"x86.avx2.psll.d", "VVx", sse_native, X86_PSLLD_BY_VECTOR, false},
    {"x86.avx2.psll.q", "VVx", sse_native, X86_PSLLQ_BY_VECTOR, false},
    {"x86.avx2.psrli.*", "VVi", sse_shift, IR_LSHR, false},
    {"x86.avx2.psrlv.*", "VVV", sse_shift, IR_LSHR, false},
    {"x86.avx2.psrl.w", "VVx", sse_native, X86_PSRLW_BY_VECTOR, false},
    {"x86.avx2.psrl.d", "VVx", sse_native, X86_PSRLD_BY_VECTOR, false},
    {"x86.avx2.psrl.q", "VVx", sse_native, X86_PSRLQ_BY_VECTOR, false},
    {"x86.avx2.psrai.*", "VVi", sse_shift, IR_ASHR, false},
    {"x86.avx2.psrav.*", "VVV", sse_shift, IR_ASHR, false},
    {"x86.avx2.psra.w", "VVx", sse_native, X86_PSRAW_BY_VECTOR, false},
    {"x86.avx2.psra.d", "VVx", sse_native, X86_PSRAD_BY_VECTOR, false},
    {"x86.avx2.packssdw", "xVV", sse_native, X86_PACKSSDW, false},
    {"x86.avx2.packsswb", "xVV", sse_native, X86_PACKSSWB, false},
    {"x86.avx2.packuswb", "xVV", sse_native, X86_PACKUSWB, false},
    {"x86.avx2.packusdw", "xVV", sse_native, X86_PACKUSDW, false},
    {"x86.avx2.psad.bw", "xVV", sse_native, X86_PSADBW, false},
    {"x86.avx2.pavg.b", "VVV", sse_native, X86_PAVGB, false},
    {"x86.avx2.pavg.w", "VVV", sse_native, X86_PAVGW, false},
    {"x86.avx2.pmulh.w", "VVV", sse_native, X86_PMULHW, false},
    {"x86.avx2.pmulhu.w", "VVV", sse_native, X86_PMULHUW, false},
    {"x86.avx2.pmul.hr.sw", "VVV", sse_native, X86_PMULHRSW, false},
    {"x86.avx2.pshuf.b", "VVV", sse_native, X86_PSHUFB, false},
    {"x86.avx2.pmadd.wd", "xVV", sse_native, X86_PMADDWD, false},
    {"x86.avx2.pmadd.ub.sw", "xVV", sse_native, X86_PMADDUBSW, false},
    {"x86.avx2.phadd.w", "VVV", sse_native, X86_PHADDW, false},
    {"x86.avx2.phadd.d", "VVV", sse_native, X86_PHADDD, false},
    {"x86.avx2.phadd.sw", "VVV", sse_native, X86_PHADDSW, false},
    {"x86.avx2.phsub.w", "VVV", sse_native, X86_PHSUBW, false},
    {"x86.avx2.phsub.d", "VVV", sse_native, X86_PHSUBD, false},
    {"x86.avx2.phsub.sw", "VVV", sse_native, X86_PHSUBSW, false},
    {"x86.avx2.psign.b", "VVV", sse_native, X86_PSIGNB, false},
    {"x86.avx2.psign.w", "VVV", sse_native, X86_PSIGNW, false},
    {"x86.avx2.psign.d", "VVV", sse_native, X86_PSIGND, false},
    {"x86.avx512.pslli.*", "VVi", sse_shift, IR_SHL, false},
    {"x86.avx512.psllv.*", "VVV", sse_shift, IR_SHL, false},
    {"x86.avx512.psll.w", "VVx", sse_native, X86_PSLLW_BY_VECTOR, false},
    {"x86.avx512.psll.d", "VVx", sse_native, X86_PSLLD_BY_VECTOR, false},
    {"x86.avx512.psll.q", "VVx", sse_native, X86_PSLLQ_BY_VECTOR, false},
    {"x86.avx512.psrli.*", "VVi", sse_shift, IR_LSHR, false},
    {"x86.avx512.psrlv.*", "VVV", sse_shift, IR_LSHR, false},
    {"x86.avx512.psrl.w", "VVx", sse_native, X86_PSRLW_BY_VECTOR, false},
    {"x86.avx512.psrl.d", "VVx", sse_native, X86_PSRLD_BY_VECTOR, false},
    {"x86.avx512.psrl.q", "VVx", sse_native, X86_PSRLQ_BY_VECTOR, false},
    {"x86.avx512.psrai.*", "VVi", sse_shift, IR_ASHR, false},
    {"x86.avx512.psrav.*", "VVV", sse_shift, IR_ASHR, false},
    {"x86.avx512.psra.w", "VVx", sse_native, X86_PSRAW_BY_VECTOR, false},
    {"x86.avx512.psra.d", "VVx", sse_native, X86_PSRAD_BY_VECTOR, false},
    {"x86.avx512.packssdw", "xVV", sse_native, X86_PACKSSDW, false},
    {"x86.avx512.packsswb", "xVV", sse_native, X86_PACKSSWB, false},
    {"x86.avx512.packuswb", "xVV", sse_native, X86_PACKUSWB, false},
    {"x86.avx512.packusdw", "xVV", sse_native, X86_PACKUSDW, false},
    {"x86.avx512.psad.bw", "xVV", sse_native, X86_PSADBW, false},
    {"x86.avx512.pavg.b", "VVV", sse_native, X86_PAVGB, false},
    {"x86.avx512.pavg.w", "VVV", sse_native, X86_PAVGW, false},
    {"x86.avx512.pmulh.w", "VVV", sse_native, X86_PMULHW, false},
    {"x86.avx512.pmulhu.w", "VVV", sse_native, X86_PMULHUW, false},
    {"x86.avx512.pmul.hr.sw", "VVV", sse_native, X86_PMULHRSW, false},
    {"x86.avx512.pshuf.b", "VVV", sse_native, X86_PSHUFB, false},
    {"x86.avx512.pmaddw.d", "xVV", sse_native, X86_PMADDWD, false},
    {"x86.avx512.pmaddubs.w", "xVV", sse_native, X86_PMADDUBSW, false},
    {"x86.avx512.pternlog.*", "VVVVi", sse_truth_table, 0, false},
    {"x86.avx512.vpdpbusd", "xxxx", sse_dot_bytes, 0, false},
    {0},
};
