// Every A64 instruction form that we write, once. The encoder and the printer both read this table.
#ifndef TRANSLATOR_ARM64_FORMS_H
#define TRANSLATOR_ARM64_FORMS_H

#include <stdint.h>

// An instruction's size is the logarithm of the bytes in its registers, its lanes or its access. This says
// which sizes a form has, and where they go.
typedef enum A64Sizing {
    A64_UNSIZED,
    A64_WORDS,          // 4 or 8 bytes, in bit 31
    A64_WORDS_TWICE,    // the same, and in bit 22
    A64_FLOATS,         // 4 or 8, in bit 22
    A64_LANES,          // 1 to 8, in bits 22 and 23
    A64_NARROW_LANES,   // the same, up to 4
    A64_ACCESS,         // 1 to 8, in bits 30 and 31
    A64_NARROW_ACCESS,  // the same, up to 4
    A64_VECTOR_ACCESS,  // the same, and 16 in bit 23
    A64_LANES_IN_NUMBER // 1 to 8, as part of the immediate
} A64Sizing;

// What a form has beside its registers, and the fields of A64Instruction that give it.
typedef enum A64Immediate {
    A64_PLAIN,
    A64_TWELVE_BITS, // the number, shifted left by `amount`: 0 or 12
    A64_SHIFTED,     // `modifier` is an A64Shift of register m by `amount`
    A64_EXTENDED,    // `modifier` is an A64Extension of register m, which is then shifted by `amount`
    A64_MASK,        // the number comes from a64_mask_code
    A64_HALF,        // 16 bits, at bit `amount`
    A64_BIT_FIELD,   // rotates right by `amount`; the number is the highest bit of the source
    A64_BIT_COUNT,
    A64_CONDITION, // `modifier`
    A64_ADDRESS,   // base n, plus the number or, with an A64Extension, register m shifted by `amount`
    A64_PAIR,      // base n plus the number; `modifier` is an A64Indexing
    A64_PAGE,
    A64_FAR_TARGET,  // the number is the distance from the instruction, like the next two
    A64_NEAR_TARGET, // for b.cond, `modifier` is the condition
    A64_BIT_TARGET,  // tests bit `amount`
    A64_FLOAT_CODE,
    A64_BYTE,
    A64_BYTE_OFFSET,
    A64_LEFT_COUNT,
    A64_RIGHT_COUNT,
    A64_LANE,      // lane `amount`
    A64_TWO_LANES, // lane `amount` gets the lane with the number
} A64Immediate;

// The text of a form is assembly, in which capitals stand for parts of the instruction. A register is a
// capital and its field: d, n, m or a.
//
//   R  a general register of the size    X, W  of 64 or 32 bits     P, B  like R and X, but 31 is sp
//   F  a float of the size               H, S, D  of 16, 32 or 64 bits
//   V  a vector with lanes of the size   N  its low half            G  with lanes twice as wide     U  just
//   its name I  the immediate                     C  the condition           K  the amount Z  b or h for a
//   narrow access        Y  the same, or w          L  the letter of a lane

// clang-format off
#define A64_SUM(X, NAME, name, result, bits) \
    X(NAME, name " Rd, Rn, RmI", (bits) | 0x0b000000, A64_WORDS, A64_SHIFTED) \
    X(NAME##_NUMBER, name " " result ", Pn, I", (bits) | 0x11000000, A64_WORDS, A64_TWELVE_BITS) \
    X(NAME##_EXTENDED, name " " result ", Pn, I", (bits) | 0x0b200000, A64_WORDS, A64_EXTENDED)
#define A64_LOGIC(X, NAME, name, inverting, result, bits) \
    X(NAME, name " Rd, Rn, RmI", (bits) | 0x0a000000, A64_WORDS, A64_SHIFTED) \
    X(NAME##_NUMBER, name " " result ", Rn, I", (bits) | 0x12000000, A64_WORDS, A64_MASK) \
    X(NAME##_NOT, inverting " Rd, Rn, RmI", (bits) | 0x0a200000, A64_WORDS, A64_SHIFTED)
#define A64_FIXED(X, NAME, text, bits) X(NAME, text, bits, A64_UNSIZED, A64_PLAIN)
#define A64_WORD3(X, NAME, name, bits) X(NAME, name " Rd, Rn, Rm", bits, A64_WORDS, A64_PLAIN)
#define A64_CHECKSUM(X, NAME, name, bits) \
    A64_FIXED(X, NAME##B, name "b Wd, Wn, Wm", bits) \
    A64_FIXED(X, NAME##H, name "h Wd, Wn, Wm", (bits) | 0x400) \
    A64_FIXED(X, NAME##W, name "w Wd, Wn, Wm", (bits) | 0x800) \
    A64_FIXED(X, NAME##X, name "x Wd, Wn, Xm", (bits) | 0x80000c00)
#define A64_FLOAT(X, NAME, text, bits) X(NAME, text, bits, A64_FLOATS, A64_PLAIN)
// The form for vectors follows that for scalars.
#define A64_FLOAT2(X, NAME, name, scalar, vector) \
    A64_FLOAT(X, NAME, name " Fd, Fn", scalar) A64_FLOAT(X, NAME##_LANES, name " Vd, Vn", vector)
#define A64_FLOAT3(X, NAME, name, scalar, vector) \
    A64_FLOAT(X, NAME, name " Fd, Fn, Fm", scalar) A64_FLOAT(X, NAME##_LANES, name " Vd, Vn, Vm", vector)
#define A64_TO_INTEGERS(X, NAME, name, bits) \
    A64_FLOAT(X, NAME##S_LANES, name "s Vd, Vn", bits) \
    A64_FLOAT(X, NAME##U_LANES, name "u Vd, Vn", (bits) | 0x20000000)
#define A64_LANES3(X, NAME, name, bits) X(NAME, name " Vd, Vn, Vm", bits, A64_LANES, A64_PLAIN)
#define A64_BYTES3(X, NAME, name, bits) A64_FIXED(X, NAME, name " Ud.16b, Un.16b, Um.16b", bits)

// These stand for no instruction or several, and end in the emitter.
#define A64_PSEUDO_FORMS(X) \
    A64_FIXED(X, NOTHING, NULL, 0) \
    A64_FIXED(X, JUMP, NULL, 0) \
    A64_FIXED(X, JUMP_TABLE, NULL, 0)     /* by the index in n */ \
    A64_FIXED(X, LEAVE, NULL, 0) \
    A64_FIXED(X, TAIL_CALL, NULL, 0)      /* to register n, unless there is a symbol */ \
    A64_FIXED(X, STATEMENT, NULL, 0)      /* inline assembly */ \
    A64_FIXED(X, FRAME_RECORD, NULL, 0)   /* d gets its address */ \
    A64_FIXED(X, RETURN_ADDRESS, NULL, 0) /* d from the frame record at n */ \
    A64_FIXED(X, COMPARE_SWAP, NULL, 0)   /* d gets what is at n, and that becomes a if it was m */ \
    A64_FIXED(X, THREAD_CALL, NULL, 0)    /* x0 gets the symbol's distance from the thread pointer */

// X(form, text, bits, sizing, immediate)
#define A64_FORMS(X) \
    A64_SUM(X, ADD, "add", "Pd", 0) \
    A64_SUM(X, SUB, "sub", "Pd", 0x40000000) \
    A64_SUM(X, ADDS, "adds", "Rd", 0x20000000) \
    A64_SUM(X, SUBS, "subs", "Rd", 0x60000000) \
    A64_LOGIC(X, AND, "and", "bic", "Pd", 0) \
    A64_LOGIC(X, ORR, "orr", "orn", "Pd", 0x20000000) \
    A64_LOGIC(X, EOR, "eor", "eon", "Pd", 0x40000000) \
    A64_LOGIC(X, ANDS, "ands", "bics", "Rd", 0x60000000) \
    A64_WORD3(X, ADC, "adc", 0x1a000000) \
    A64_WORD3(X, SBC, "sbc", 0x5a000000) \
    A64_WORD3(X, SBCS, "sbcs", 0x7a000000) \
    A64_WORD3(X, LSL, "lsl", 0x1ac02000) \
    A64_WORD3(X, LSR, "lsr", 0x1ac02400) \
    A64_WORD3(X, ASR, "asr", 0x1ac02800) \
    A64_WORD3(X, ROR, "ror", 0x1ac02c00) \
    A64_WORD3(X, UDIV, "udiv", 0x1ac00800) \
    A64_WORD3(X, SDIV, "sdiv", 0x1ac00c00) \
    A64_WORD3(X, MUL, "mul", 0x1b007c00) \
    X(MADD, "madd Rd, Rn, Rm, Ra", 0x1b000000, A64_WORDS, A64_PLAIN) \
    X(MSUB, "msub Rd, Rn, Rm, Ra", 0x1b008000, A64_WORDS, A64_PLAIN) \
    A64_FIXED(X, SMULL, "smull Xd, Wn, Wm", 0x9b207c00) \
    A64_FIXED(X, UMULL, "umull Xd, Wn, Wm", 0x9ba07c00) \
    A64_FIXED(X, SMULH, "smulh Xd, Xn, Xm", 0x9b407c00) \
    A64_FIXED(X, UMULH, "umulh Xd, Xn, Xm", 0x9bc07c00) \
    X(MOVN, "movn Rd, I", 0x12800000, A64_WORDS, A64_HALF) \
    X(MOVZ, "movz Rd, I", 0x52800000, A64_WORDS, A64_HALF) \
    X(MOVK, "movk Rd, I", 0x72800000, A64_WORDS, A64_HALF) \
    X(SBFM, "sbfm Rd, Rn, #K, I", 0x13000000, A64_WORDS_TWICE, A64_BIT_FIELD) \
    X(UBFM, "ubfm Rd, Rn, #K, I", 0x53000000, A64_WORDS_TWICE, A64_BIT_FIELD) \
    X(EXTR, "extr Rd, Rn, Rm, I", 0x13800000, A64_WORDS_TWICE, A64_BIT_COUNT) \
    X(RBIT, "rbit Rd, Rn", 0x5ac00000, A64_WORDS, A64_PLAIN) \
    X(CLZ, "clz Rd, Rn", 0x5ac01000, A64_WORDS, A64_PLAIN) \
    A64_FIXED(X, REV_W, "rev Wd, Wn", 0x5ac00800) \
    A64_FIXED(X, REV_X, "rev Xd, Xn", 0xdac00c00) \
    A64_CHECKSUM(X, CRC32, "crc32", 0x1ac04000) \
    A64_CHECKSUM(X, CRC32C, "crc32c", 0x1ac05000) \
    X(CSEL, "csel Rd, Rn, Rm, C", 0x1a800000, A64_WORDS, A64_CONDITION) \
    X(CSINC, "csinc Rd, Rn, Rm, C", 0x1a800400, A64_WORDS, A64_CONDITION) \
    X(CSINV, "csinv Rd, Rn, Rm, C", 0x5a800000, A64_WORDS, A64_CONDITION) \
    X(ADRP, "adrp Xd, I", 0x90000000, A64_UNSIZED, A64_PAGE) \
    /* Memory */ \
    X(LDR, "ldrZ Rd, I", 0x38400000, A64_ACCESS, A64_ADDRESS) \
    X(STR, "strZ Rd, I", 0x38000000, A64_ACCESS, A64_ADDRESS) \
    X(LDRS, "ldrsY Xd, I", 0x38800000, A64_NARROW_ACCESS, A64_ADDRESS) \
    X(LDR_FLOAT, "ldr Fd, I", 0x3c400000, A64_VECTOR_ACCESS, A64_ADDRESS) \
    X(STR_FLOAT, "str Fd, I", 0x3c000000, A64_VECTOR_ACCESS, A64_ADDRESS) \
    X(LDP, "ldp Xd, Xa, I", 0xa8400000, A64_UNSIZED, A64_PAIR) \
    X(STP, "stp Xd, Xa, I", 0xa8000000, A64_UNSIZED, A64_PAIR) \
    X(LDP_FLOAT, "ldp Dd, Da, I", 0x6c400000, A64_UNSIZED, A64_PAIR) \
    X(STP_FLOAT, "stp Dd, Da, I", 0x6c000000, A64_UNSIZED, A64_PAIR) \
    X(LDAR, "ldarZ Rd, [Bn]", 0x08dffc00, A64_ACCESS, A64_PLAIN) \
    X(STLR, "stlrZ Rd, [Bn]", 0x089ffc00, A64_ACCESS, A64_PLAIN) \
    X(LDAXR, "ldaxrZ Rd, [Bn]", 0x085ffc00, A64_ACCESS, A64_PLAIN) \
    X(STLXR, "stlxrZ Wm, Rd, [Bn]", 0x0800fc00, A64_ACCESS, A64_PLAIN) \
    A64_FIXED(X, DMB, "dmb ish", 0xd5033bbf) \
    A64_FIXED(X, DMB_SYSTEM, "dmb sy", 0xd5033fbf) \
    A64_FIXED(X, DSB_SYSTEM, "dsb sy", 0xd5033f9f) \
    A64_FIXED(X, ISB, "isb", 0xd5033fdf) \
    /* Control */ \
    X(B, "b I", 0x14000000, A64_UNSIZED, A64_FAR_TARGET) \
    X(BL, "bl I", 0x94000000, A64_UNSIZED, A64_FAR_TARGET) \
    X(B_IF, "b.C I", 0x54000000, A64_UNSIZED, A64_NEAR_TARGET) \
    X(CBZ, "cbz Rd, I", 0x34000000, A64_WORDS, A64_NEAR_TARGET) \
    X(CBNZ, "cbnz Rd, I", 0x35000000, A64_WORDS, A64_NEAR_TARGET) \
    X(TBZ, "tbz Rd, #K, I", 0x36000000, A64_WORDS, A64_BIT_TARGET) /* 8 bytes only for the upper bits */ \
    X(TBNZ, "tbnz Rd, #K, I", 0x37000000, A64_WORDS, A64_BIT_TARGET) \
    A64_FIXED(X, BR, "br Xn", 0xd61f0000) \
    A64_FIXED(X, BLR, "blr Xn", 0xd63f0000) \
    A64_FIXED(X, RET, "ret", 0xd65f03c0) \
    A64_FIXED(X, BRK, "brk #1", 0xd4200020) \
    A64_FIXED(X, THREAD_POINTER, "mrs Xd, tpidr_el0", 0xd53bd040) \
    A64_FIXED(X, NOP, "nop", 0xd503201f) /* these six are in the order of their numbers as hints */ \
    A64_FIXED(X, YIELD, "yield", 0xd503203f) \
    A64_FIXED(X, WFE, "wfe", 0xd503205f) A64_FIXED(X, WFI, "wfi", 0xd503207f) \
    A64_FIXED(X, SEV, "sev", 0xd503209f) A64_FIXED(X, SEVL, "sevl", 0xd50320bf) \
    A64_FIXED(X, XPACLRI, "hint #7", 0xd50320ff) /* hints do nothing where their extension is missing */ \
    A64_FIXED(X, PACIASP, "hint #25", 0xd503233f) \
    A64_FIXED(X, AUTIASP, "hint #29", 0xd50323bf) \
    A64_FIXED(X, BTI_C, "hint #34", 0xd503245f) \
    A64_FIXED(X, BTI_J, "hint #36", 0xd503249f) \
    /* Floats */ \
    A64_FLOAT3(X, FADD, "fadd", 0x1e202800, 0x4e20d400) \
    A64_FLOAT3(X, FSUB, "fsub", 0x1e203800, 0x4ea0d400) \
    A64_FLOAT3(X, FMUL, "fmul", 0x1e200800, 0x6e20dc00) \
    A64_FLOAT3(X, FDIV, "fdiv", 0x1e201800, 0x6e20fc00) \
    A64_FLOAT2(X, FABS, "fabs", 0x1e20c000, 0x4ea0f800) \
    A64_FLOAT2(X, FNEG, "fneg", 0x1e214000, 0x6ea0f800) \
    A64_FLOAT2(X, FSQRT, "fsqrt", 0x1e21c000, 0x6ea1f800) \
    A64_FLOAT2(X, FRINTN, "frintn", 0x1e244000, 0x4e218800) \
    A64_FLOAT2(X, FRINTM, "frintm", 0x1e254000, 0x4e219800) \
    A64_FLOAT2(X, FRINTP, "frintp", 0x1e24c000, 0x4ea18800) \
    A64_FLOAT2(X, FRINTZ, "frintz", 0x1e25c000, 0x4ea19800) \
    A64_FLOAT2(X, FRINTX, "frintx", 0x1e274000, 0x6e219800) \
    A64_FLOAT2(X, FRINTI, "frinti", 0x1e27c000, 0x6ea19800) \
    A64_FLOAT(X, FMADD, "fmadd Fd, Fn, Fm, Fa", 0x1f000000) \
    A64_FLOAT(X, FMSUB, "fmsub Fd, Fn, Fm, Fa", 0x1f008000)   /* negates the product */ \
    A64_FLOAT(X, FNMSUB, "fnmsub Fd, Fn, Fm, Fa", 0x1f208000) /* the addend */ \
    A64_FLOAT(X, FNMADD, "fnmadd Fd, Fn, Fm, Fa", 0x1f200000) /* both */ \
    A64_FLOAT(X, FMLA, "fmla Vd, Vn, Vm", 0x4e20cc00) \
    A64_FLOAT(X, FMLS, "fmls Vd, Vn, Vm", 0x4ea0cc00) \
    A64_FLOAT(X, FMOV, "fmov Fd, Fn", 0x1e204000) \
    X(FMOV_CODE, "fmov Fd, I", 0x1e201000, A64_FLOATS, A64_FLOAT_CODE) \
    X(FMOV_TO_WORD, "fmov Rd, Fn", 0x1e260000, A64_WORDS_TWICE, A64_PLAIN) \
    X(FMOV_FROM_WORD, "fmov Fd, Rn", 0x1e270000, A64_WORDS_TWICE, A64_PLAIN) \
    A64_FLOAT(X, FCMP, "fcmp Fn, Fm", 0x1e202000) \
    A64_FLOAT(X, FCMP_ZERO, "fcmp Fn, #0.0", 0x1e202008) \
    A64_FLOAT(X, FCCMP, "fccmp Fn, Fm, #1, ne", 0x1e201401) /* makes "equal" read as "unordered" */ \
    X(FCSEL, "fcsel Fd, Fn, Fm, C", 0x1e200c00, A64_FLOATS, A64_CONDITION) \
    A64_FIXED(X, FCVT_D_S, "fcvt Dd, Sn", 0x1e22c000) \
    A64_FIXED(X, FCVT_S_D, "fcvt Sd, Dn", 0x1e624000) \
    A64_FIXED(X, FCVT_S_H, "fcvt Sd, Hn", 0x1ee24000) \
    A64_FLOAT(X, FCVT_H, "fcvt Hd, Fn", 0x1e23c000) \
    A64_FLOAT(X, SCVTF_W, "scvtf Fd, Wn", 0x1e220000) A64_FLOAT(X, SCVTF_X, "scvtf Fd, Xn", 0x9e220000) \
    A64_FLOAT(X, UCVTF_W, "ucvtf Fd, Wn", 0x1e230000) A64_FLOAT(X, UCVTF_X, "ucvtf Fd, Xn", 0x9e230000) \
    A64_FLOAT(X, FCVTZS_W, "fcvtzs Wd, Fn", 0x1e380000) A64_FLOAT(X, FCVTZS_X, "fcvtzs Xd, Fn", 0x9e380000) \
    A64_FLOAT(X, FCVTZU_W, "fcvtzu Wd, Fn", 0x1e390000) A64_FLOAT(X, FCVTZU_X, "fcvtzu Xd, Fn", 0x9e390000) \
    /* Vectors */ \
    A64_FLOAT(X, SCVTF_LANES, "scvtf Vd, Vn", 0x4e21d800) \
    A64_TO_INTEGERS(X, FCVTZ, "fcvtz", 0x4ea1b800) \
    A64_TO_INTEGERS(X, FCVTN, "fcvtn", 0x4e21a800) \
    A64_TO_INTEGERS(X, FCVTM, "fcvtm", 0x4e21b800) \
    A64_TO_INTEGERS(X, FCVTP, "fcvtp", 0x4ea1a800) \
    A64_TO_INTEGERS(X, FCVTA, "fcvta", 0x4e21c800) \
    A64_FLOAT(X, FRECPE, "frecpe Vd, Vn", 0x4ea1d800) \
    A64_FLOAT(X, FRECPS, "frecps Vd, Vn, Vm", 0x4e20fc00) \
    A64_FLOAT(X, FRSQRTE, "frsqrte Vd, Vn", 0x6ea1d800) \
    A64_FLOAT(X, FRSQRTS, "frsqrts Vd, Vn, Vm", 0x4ea0fc00) \
    A64_FLOAT(X, FMAXNM, "fmaxnm Vd, Vn, Vm", 0x4e20c400) \
    A64_FLOAT(X, FMINNM, "fminnm Vd, Vn, Vm", 0x4ea0c400) \
    A64_FLOAT(X, FABD, "fabd Vd, Vn, Vm", 0x6ea0d400) \
    A64_FLOAT(X, FACGE, "facge Vd, Vn, Vm", 0x6e20ec00) \
    A64_FLOAT(X, FACGT, "facgt Vd, Vn, Vm", 0x6ea0ec00) \
    A64_FIXED(X, FCVTL, "fcvtl Ud.2d, Un.2s", 0x0e617800) \
    A64_FIXED(X, FCVTN, "fcvtn Ud.2s, Un.2d", 0x0e616800) \
    A64_FLOAT(X, FCMEQ, "fcmeq Vd, Vn, Vm", 0x4e20e400) \
    A64_FLOAT(X, FCMGE, "fcmge Vd, Vn, Vm", 0x6e20e400) \
    A64_FLOAT(X, FCMGT, "fcmgt Vd, Vn, Vm", 0x6ea0e400) \
    A64_LANES3(X, ADD_LANES, "add", 0x4e208400) \
    A64_LANES3(X, SUB_LANES, "sub", 0x6e208400) \
    X(MUL_LANES, "mul Vd, Vn, Vm", 0x4e209c00, A64_NARROW_LANES, A64_PLAIN) \
    X(URHADD, "urhadd Vd, Vn, Vm", 0x6e201400, A64_NARROW_LANES, A64_PLAIN) \
    X(UMULL_LOW, "umull Gd, Nn, Nm", 0x2e20c000, A64_NARROW_LANES, A64_PLAIN) \
    X(UMULL_HIGH, "umull2 Gd, Vn, Vm", 0x6e20c000, A64_NARROW_LANES, A64_PLAIN) \
    X(SMULL_LOW, "smull Gd, Nn, Nm", 0x0e20c000, A64_NARROW_LANES, A64_PLAIN) \
    X(SMULL_HIGH, "smull2 Gd, Vn, Vm", 0x4e20c000, A64_NARROW_LANES, A64_PLAIN) \
    A64_LANES3(X, CMEQ, "cmeq", 0x6e208c00) \
    A64_LANES3(X, CMGT, "cmgt", 0x4e203400) \
    A64_LANES3(X, UQADD, "uqadd", 0x6e200c00) \
    A64_LANES3(X, SQADD, "sqadd", 0x4e200c00) \
    A64_LANES3(X, UQSUB, "uqsub", 0x6e202c00) \
    A64_LANES3(X, SQSUB, "sqsub", 0x4e202c00) \
    A64_LANES3(X, USHL, "ushl", 0x6e204400) \
    A64_LANES3(X, SSHL, "sshl", 0x4e204400) \
    A64_LANES3(X, UQSHL, "uqshl", 0x6e204c00) \
    A64_LANES3(X, SQSHL, "sqshl", 0x4e204c00) \
    A64_LANES3(X, UQRSHL, "uqrshl", 0x6e205c00) \
    A64_LANES3(X, SQRSHL, "sqrshl", 0x4e205c00) \
    X(SQABS, "sqabs Vd, Vn", 0x4e207800, A64_LANES, A64_PLAIN) \
    X(SQNEG, "sqneg Vd, Vn", 0x6e207800, A64_LANES, A64_PLAIN) \
    X(SHL, "shl Vd, Vn, I", 0x4f005400, A64_LANES_IN_NUMBER, A64_LEFT_COUNT) \
    X(USHR, "ushr Vd, Vn, I", 0x6f000400, A64_LANES_IN_NUMBER, A64_RIGHT_COUNT) \
    X(SSHR, "sshr Vd, Vn, I", 0x4f000400, A64_LANES_IN_NUMBER, A64_RIGHT_COUNT) \
    A64_FIXED(X, SXTL, "sshll Ud.2d, Un.2s, #0", 0x0f20a400) \
    A64_FIXED(X, SQXTN, "sqxtn Ud.2s, Un.2d", 0x0ea14800) \
    A64_BYTES3(X, AND_BYTES, "and", 0x4e201c00) \
    A64_BYTES3(X, BIC_BYTES, "bic", 0x4e601c00) \
    A64_BYTES3(X, ORR_BYTES, "orr", 0x4ea01c00) \
    A64_BYTES3(X, EOR_BYTES, "eor", 0x6e201c00) \
    A64_BYTES3(X, BSL, "bsl", 0x6e601c00) \
    A64_FIXED(X, MVN_BYTES, "mvn Ud.16b, Un.16b", 0x6e205800) \
    X(MOVI, "movi Ud.16b, I", 0x4f00e400, A64_UNSIZED, A64_BYTE) \
    A64_LANES3(X, ZIP1, "zip1", 0x4e003800) A64_LANES3(X, ZIP2, "zip2", 0x4e007800) \
    A64_LANES3(X, UZP1, "uzp1", 0x4e001800) A64_LANES3(X, UZP2, "uzp2", 0x4e005800) \
    A64_LANES3(X, TRN1, "trn1", 0x4e002800) A64_LANES3(X, TRN2, "trn2", 0x4e006800) \
    X(REV64, "rev64 Vd, Vn", 0x4e200800, A64_NARROW_LANES, A64_PLAIN) \
    A64_FIXED(X, REV32, "rev32 Ud.16b, Un.16b", 0x6e200800) \
    A64_FIXED(X, REV16, "rev16 Ud.16b, Un.16b", 0x4e201800) \
    X(EXT, "ext Ud.16b, Un.16b, Um.16b, I", 0x6e000000, A64_UNSIZED, A64_BYTE_OFFSET) \
    A64_FIXED(X, TBL, "tbl Ud.16b, {Un.16b}, Um.16b", 0x4e000000) \
    A64_FIXED(X, TBX, "tbx Ud.16b, {Un.16b}, Um.16b", 0x4e001000) \
    A64_FIXED(X, DUP_WORD, "dup Ud.4s, Wn", 0x4e040c00) \
    X(DUP, "dup Vd, Un.L[K]", 0x4e000400, A64_LANES_IN_NUMBER, A64_LANE) \
    X(INS, "ins Ud.L[K], Un.L[I]", 0x6e000400, A64_LANES_IN_NUMBER, A64_TWO_LANES) \
    X(INS_WORD, "ins Ud.L[K], Rn", 0x4e001c00, A64_LANES_IN_NUMBER, A64_LANE) \
    X(UMOV, "umov Rd, Un.L[K]", 0x0e003c00, A64_LANES_IN_NUMBER, A64_LANE)
// clang-format on

typedef enum A64Form {
#define X(form, ...) A64_##form,
    A64_PSEUDO_FORMS(X) A64_FORMS(X)
#undef X
        A64_FORM_COUNT,
    A64_FIRST_REAL_FORM = A64_ADD
} A64Form;

// Added to the first form of a sum or of a logical operation.
enum { A64_WITH_NUMBER = 1, A64_WITH_EXTENSION = 2, A64_WITH_INVERSE = 2 };

typedef struct A64FormInfo {
    const char *text;
    uint32_t bits;
    uint8_t sizing, immediate;
} A64FormInfo;

extern const A64FormInfo a64_forms[A64_FORM_COUNT];

#endif
