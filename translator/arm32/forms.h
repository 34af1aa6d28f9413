// Every A32 instruction form that we write, once. The encoder and the printer both read this table.
#ifndef TRANSLATOR_ARM32_FORMS_H
#define TRANSLATOR_ARM32_FORMS_H

#include <stdint.h>

// X(kind, bank, bit position of the register's number, and of its fifth bit). An operand at position p takes
// its register from registers[p]. The flexible operand and addresses come last, and may take the next too.
// clang-format off
#define ARM_OPERAND_KINDS(X) \
    X(NO_OPERAND, NONE, 0, 0) \
    X(R0, CORE, 0, 0) X(R8, CORE, 8, 0) X(R12, CORE, 12, 0) X(R16, CORE, 16, 0) \
    X(SD, SINGLE, 12, 22) X(SN, SINGLE, 16, 7) X(SM, SINGLE, 0, 5) \
    X(DD, DOUBLE, 12, 22) X(DN, DOUBLE, 16, 7) X(DM, DOUBLE, 0, 5) \
    X(QD, QUAD, 12, 22) X(QN, QUAD, 16, 7) X(QM, QUAD, 0, 5) \
    X(WORD_N, DOUBLE, 16, 7)     /* d1[0] */ \
    X(LANE_M, DOUBLE, 0, 5)      /* d1[immediate] */ \
    X(WORD_LIST, DOUBLE, 12, 22) /* {d1[0]} */ \
    X(ONE_LIST, DOUBLE, 12, 22)  /* {d1} */ \
    X(TWO_LIST, DOUBLE, 12, 22)  /* {d2, d3} */ \
    X(TABLE, DOUBLE, 16, 7)      /* {d2, d3} */ \
    X(SAVE_LIST, DOUBLE, 12, 22) /* `immediate` registers from this one */ \
    X(ADDRESS, CORE, 16, 0)      /* an offset of 12 bits, or a shifted index */ \
    X(HALF_ADDRESS, CORE, 16, 0) /* an offset of 8 bits, or an index */ \
    X(FLOAT_ADDRESS, CORE, 16, 0) /* an offset of 8 bits, in words */ \
    X(BARE_ADDRESS, CORE, 16, 0) \
    X(FLEXIBLE, NONE, 0, 0) \
    X(HALF, NONE, 0, 0)          /* 16 bits of a number or a symbol */ \
    X(BIT_FIELD, NONE, 0, 0)     /* `immediate` bits from bit `amount` */ \
    X(CORE_LIST, NONE, 0, 0)     /* the set in `immediate` */ \
    X(TARGET, NONE, 0, 0) \
    X(FLOAT_CODE, NONE, 0, 0)    /* a float, in VFP's 8 bits */ \
    X(BYTE, NONE, 0, 0) \
    X(BYTE_OFFSET, NONE, 0, 0) \
    X(LEFT_COUNT, NONE, 0, 0) \
    X(RIGHT_COUNT, NONE, 0, 0) \
    X(ZERO, NONE, 0, 0) \
    X(THREAD, NONE, 0, 0)        /* the coprocessor register that holds the thread pointer */

// Rows in a family are consecutive, so that precision, or the logarithm of a lane's size, can be added.
#define ARM_ALU(X, name, text, bits) X(name, text, bits, ARM_R12, ARM_R16, ARM_FLEXIBLE)
#define ARM_VFP2(X, name, text, bits) \
    X(name##_F32, text ".f32", bits, ARM_SD, ARM_SM) \
    X(name##_F64, text ".f64", (bits) | 0x100, ARM_DD, ARM_DM)
#define ARM_VFP3(X, name, text, bits) \
    X(name##_F32, text ".f32", bits, ARM_SD, ARM_SN, ARM_SM) \
    X(name##_F64, text ".f64", (bits) | 0x100, ARM_DD, ARM_DN, ARM_DM)
#define ARM_NEON(X, name, text, bits) X(name, text, bits, ARM_QD, ARM_QN, ARM_QM)
#define ARM_LANES(X, name, text, bits) \
    ARM_NEON(X, name##_8, text "8", bits) \
    ARM_NEON(X, name##_16, text "16", (bits) | 0x100000) \
    ARM_NEON(X, name##_32, text "32", (bits) | 0x200000)
#define ARM_SHIFTS(X, name, text, bits, count) \
    X(name##_8, text "8", (bits) | 0x80000, ARM_QD, ARM_QM, count) \
    X(name##_16, text "16", (bits) | 0x100000, ARM_QD, ARM_QM, count) \
    X(name##_32, text "32", (bits) | 0x200000, ARM_QD, ARM_QM, count) \
    X(name##_64, text "64", (bits) | 0x80, ARM_QD, ARM_QM, count)

// These stand for no instruction or several, and end in the emitter.
#define ARM_PSEUDO_FORMS(X) \
    X(NOTHING, NULL, 0, ARM_NO_OPERAND) \
    X(JUMP, NULL, 0, ARM_NO_OPERAND) \
    X(BRANCH, NULL, 0, ARM_NO_OPERAND) \
    X(JUMP_TABLE, NULL, 0, ARM_R0)      /* followed by its cases */ \
    X(CASE, NULL, 0, ARM_TARGET) \
    X(LEAVE, NULL, 0, ARM_NO_OPERAND) \
    X(TAIL_CALL, NULL, 0, ARM_R0)       /* to the register, unless there is a symbol */ \
    X(END, NULL, 0, ARM_NO_OPERAND)     /* is never reached */ \
    X(MAKE_CONSTANT, NULL, 0, ARM_R12) \
    X(STATEMENT, NULL, 0, ARM_NO_OPERAND)  /* inline assembly; it lasts until the output */ \
    X(COMPARE_SWAP, NULL, 0, ARM_NO_OPERAND) /* r3 gets what is at r0, and that becomes r2 if it was r1 */ \
    X(COPY_WORDS, NULL, 0, ARM_NO_OPERAND) /* r2 of them, from r1 to r0 */

// X(form, text, bits, operands). A form whose top four bits are clear takes a condition there.
#define ARM_FORMS(X) \
    ARM_ALU(X, AND, "and", 0x00000000) \
    ARM_ALU(X, EOR, "eor", 0x00200000) \
    ARM_ALU(X, SUB, "sub", 0x00400000) \
    ARM_ALU(X, SUBS, "subs", 0x00500000) \
    ARM_ALU(X, RSB, "rsb", 0x00600000) \
    ARM_ALU(X, RSBS, "rsbs", 0x00700000) \
    ARM_ALU(X, ADD, "add", 0x00800000) \
    ARM_ALU(X, ADDS, "adds", 0x00900000) \
    ARM_ALU(X, ADC, "adc", 0x00a00000) \
    ARM_ALU(X, ADCS, "adcs", 0x00b00000) \
    ARM_ALU(X, SBC, "sbc", 0x00c00000) \
    ARM_ALU(X, SBCS, "sbcs", 0x00d00000) \
    ARM_ALU(X, RSC, "rsc", 0x00e00000) \
    ARM_ALU(X, RSCS, "rscs", 0x00f00000) \
    ARM_ALU(X, ORR, "orr", 0x01800000) \
    ARM_ALU(X, BIC, "bic", 0x01c00000) \
    X(TST, "tst", 0x01100000, ARM_R16, ARM_FLEXIBLE) \
    X(CMP, "cmp", 0x01500000, ARM_R16, ARM_FLEXIBLE) \
    X(CMN, "cmn", 0x01700000, ARM_R16, ARM_FLEXIBLE) \
    X(MOV, "mov", 0x01a00000, ARM_R12, ARM_FLEXIBLE) \
    X(MVN, "mvn", 0x01e00000, ARM_R12, ARM_FLEXIBLE) \
    X(MOVW, "movw", 0x03000000, ARM_R12, ARM_HALF) \
    X(MOVT, "movt", 0x03400000, ARM_R12, ARM_HALF) \
    X(MUL, "mul", 0x00000090, ARM_R16, ARM_R0, ARM_R8) \
    X(MLA, "mla", 0x00200090, ARM_R16, ARM_R0, ARM_R8, ARM_R12) \
    X(MLS, "mls", 0x00600090, ARM_R16, ARM_R0, ARM_R8, ARM_R12) \
    X(UMULL, "umull", 0x00800090, ARM_R12, ARM_R16, ARM_R0, ARM_R8) \
    X(SMULL, "smull", 0x00c00090, ARM_R12, ARM_R16, ARM_R0, ARM_R8) \
    X(SDIV, "sdiv", 0x0710f010, ARM_R16, ARM_R0, ARM_R8) \
    X(UDIV, "udiv", 0x0730f010, ARM_R16, ARM_R0, ARM_R8) \
    X(CLZ, "clz", 0x016f0f10, ARM_R12, ARM_R0) \
    X(RBIT, "rbit", 0x06ff0f30, ARM_R12, ARM_R0) \
    X(REV, "rev", 0x06bf0f30, ARM_R12, ARM_R0) \
    X(SXTB, "sxtb", 0x06af0070, ARM_R12, ARM_R0) \
    X(SXTH, "sxth", 0x06bf0070, ARM_R12, ARM_R0) \
    X(SBFX, "sbfx", 0x07a00050, ARM_R12, ARM_R0, ARM_BIT_FIELD) \
    X(UBFX, "ubfx", 0x07e00050, ARM_R12, ARM_R0, ARM_BIT_FIELD) \
    X(LDR, "ldr", 0x04100000, ARM_R12, ARM_ADDRESS) \
    X(STR, "str", 0x04000000, ARM_R12, ARM_ADDRESS) \
    X(LDRB, "ldrb", 0x04500000, ARM_R12, ARM_ADDRESS) \
    X(STRB, "strb", 0x04400000, ARM_R12, ARM_ADDRESS) \
    X(LDRH, "ldrh", 0x011000b0, ARM_R12, ARM_HALF_ADDRESS) \
    X(STRH, "strh", 0x010000b0, ARM_R12, ARM_HALF_ADDRESS) \
    X(LDRSB, "ldrsb", 0x011000d0, ARM_R12, ARM_HALF_ADDRESS) \
    X(LDRSH, "ldrsh", 0x011000f0, ARM_R12, ARM_HALF_ADDRESS) \
    X(LDREXB, "ldrexb", 0x01d00f9f, ARM_R12, ARM_BARE_ADDRESS) /* by size, like the next three */ \
    X(LDREXH, "ldrexh", 0x01f00f9f, ARM_R12, ARM_BARE_ADDRESS) \
    X(LDREX, "ldrex", 0x01900f9f, ARM_R12, ARM_BARE_ADDRESS) \
    X(STREXB, "strexb", 0x01c00f90, ARM_R12, ARM_R0, ARM_BARE_ADDRESS) \
    X(STREXH, "strexh", 0x01e00f90, ARM_R12, ARM_R0, ARM_BARE_ADDRESS) \
    X(STREX, "strex", 0x01800f90, ARM_R12, ARM_R0, ARM_BARE_ADDRESS) \
    X(DMB, "dmb ish", 0xf57ff05b, ARM_NO_OPERAND) \
    X(PUSH, "push", 0x092d0000, ARM_CORE_LIST) /* of two or more: assemblers encode one otherwise */ \
    X(POP, "pop", 0x08bd0000, ARM_CORE_LIST) \
    X(B, "b", 0x0a000000, ARM_TARGET) \
    X(BL, "bl", 0xeb000000, ARM_TARGET) \
    X(BX, "bx", 0x012fff10, ARM_R0) \
    X(BLX, "blx", 0x012fff30, ARM_R0) \
    X(NOP, "nop", 0x0320f000, ARM_NO_OPERAND) \
    X(UDF, "udf #65006", 0xe7ffdefe, ARM_NO_OPERAND) \
    X(MRC, "mrc p15, 0,", 0x0e1d0f70, ARM_R12, ARM_THREAD) \
    /* VFP */ \
    ARM_VFP3(X, VADD, "vadd", 0x0e300a00) \
    ARM_VFP3(X, VSUB, "vsub", 0x0e300a40) \
    ARM_VFP3(X, VMUL, "vmul", 0x0e200a00) \
    ARM_VFP3(X, VDIV, "vdiv", 0x0e800a00) \
    ARM_VFP3(X, VMLA, "vmla", 0x0e000a00) /* rounds the product, like the next */ \
    ARM_VFP3(X, VMLS, "vmls", 0x0e000a40) \
    ARM_VFP2(X, VMOV, "vmov", 0x0eb00a40) \
    ARM_VFP2(X, VABS, "vabs", 0x0eb00ac0) \
    ARM_VFP2(X, VNEG, "vneg", 0x0eb10a40) \
    ARM_VFP2(X, VSQRT, "vsqrt", 0x0eb10ac0) \
    ARM_VFP2(X, VCMP, "vcmp", 0x0eb40a40) \
    X(VCMP_ZERO_F32, "vcmp.f32", 0x0eb50a40, ARM_SD, ARM_ZERO) \
    X(VCMP_ZERO_F64, "vcmp.f64", 0x0eb50b40, ARM_DD, ARM_ZERO) \
    X(VMRS, "vmrs APSR_nzcv, fpscr", 0x0ef1fa10, ARM_NO_OPERAND) \
    X(VMOV_CODE_F32, "vmov.f32", 0x0eb00a00, ARM_SD, ARM_FLOAT_CODE) \
    X(VMOV_CODE_F64, "vmov.f64", 0x0eb00b00, ARM_DD, ARM_FLOAT_CODE) \
    X(VCVT_F64_F32, "vcvt.f64.f32", 0x0eb70ac0, ARM_DD, ARM_SM) \
    X(VCVT_F32_F64, "vcvt.f32.f64", 0x0eb70bc0, ARM_SD, ARM_DM) \
    X(VCVT_F32_S32, "vcvt.f32.s32", 0x0eb80ac0, ARM_SD, ARM_SM) \
    X(VCVT_F64_S32, "vcvt.f64.s32", 0x0eb80bc0, ARM_DD, ARM_SM) \
    X(VCVT_F32_U32, "vcvt.f32.u32", 0x0eb80a40, ARM_SD, ARM_SM) \
    X(VCVT_F64_U32, "vcvt.f64.u32", 0x0eb80b40, ARM_DD, ARM_SM) \
    X(VCVT_S32_F32, "vcvt.s32.f32", 0x0ebd0ac0, ARM_SD, ARM_SM) \
    X(VCVT_S32_F64, "vcvt.s32.f64", 0x0ebd0bc0, ARM_SD, ARM_DM) \
    X(VCVT_U32_F32, "vcvt.u32.f32", 0x0ebc0ac0, ARM_SD, ARM_SM) \
    X(VCVT_U32_F64, "vcvt.u32.f64", 0x0ebc0bc0, ARM_SD, ARM_DM) \
    X(VMOV_TO_WORD, "vmov.32", 0x0e000b10, ARM_WORD_N, ARM_R12) \
    X(VMOV_FROM_WORD, "vmov.32", 0x0e100b10, ARM_R12, ARM_WORD_N) \
    X(VMOV_TO_PAIR, "vmov", 0x0c400b10, ARM_DM, ARM_R12, ARM_R16) \
    X(VMOV_FROM_PAIR, "vmov", 0x0c500b10, ARM_R12, ARM_R16, ARM_DM) \
    X(VLDR_F32, "vldr", 0x0d100a00, ARM_SD, ARM_FLOAT_ADDRESS) \
    X(VLDR_F64, "vldr", 0x0d100b00, ARM_DD, ARM_FLOAT_ADDRESS) \
    X(VSTR_F32, "vstr", 0x0d000a00, ARM_SD, ARM_FLOAT_ADDRESS) \
    X(VSTR_F64, "vstr", 0x0d000b00, ARM_DD, ARM_FLOAT_ADDRESS) \
    X(VPUSH, "vpush", 0x0d2d0b00, ARM_SAVE_LIST) \
    X(VPOP, "vpop", 0x0cbd0b00, ARM_SAVE_LIST) \
    /* NEON */ \
    ARM_LANES(X, VADD, "vadd.i", 0xf2000840) \
    ARM_NEON(X, VADD_64, "vadd.i64", 0xf2300840) \
    ARM_LANES(X, VSUB, "vsub.i", 0xf3000840) \
    ARM_NEON(X, VSUB_64, "vsub.i64", 0xf3300840) \
    ARM_LANES(X, VMUL, "vmul.i", 0xf2000950) \
    ARM_LANES(X, VCEQ, "vceq.i", 0xf3000850) \
    ARM_LANES(X, VCGT, "vcgt.s", 0xf2000340) \
    ARM_SHIFTS(X, VSHL, "vshl.i", 0xf2800550, ARM_LEFT_COUNT) \
    ARM_SHIFTS(X, VSHR_U, "vshr.u", 0xf3800050, ARM_RIGHT_COUNT) \
    ARM_SHIFTS(X, VSHR_S, "vshr.s", 0xf2800050, ARM_RIGHT_COUNT) \
    ARM_NEON(X, VAND, "vand", 0xf2000150) \
    ARM_NEON(X, VBIC, "vbic", 0xf2100150) \
    ARM_NEON(X, VORR, "vorr", 0xf2200150) \
    ARM_NEON(X, VEOR, "veor", 0xf3000150) \
    X(VMVN, "vmvn", 0xf3b005c0, ARM_QD, ARM_QM) \
    ARM_NEON(X, VADD_FLOATS, "vadd.f32", 0xf2000d40) \
    ARM_NEON(X, VSUB_FLOATS, "vsub.f32", 0xf2200d40) \
    ARM_NEON(X, VMUL_FLOATS, "vmul.f32", 0xf3000d50) \
    ARM_NEON(X, VCEQ_FLOATS, "vceq.f32", 0xf2000e40) \
    ARM_NEON(X, VCGE_FLOATS, "vcge.f32", 0xf3000e40) \
    ARM_NEON(X, VCGT_FLOATS, "vcgt.f32", 0xf3200e40) \
    X(VCVT_TO_FLOATS, "vcvt.f32.s32", 0xf3bb0640, ARM_QD, ARM_QM) \
    X(VCVT_FROM_FLOATS, "vcvt.s32.f32", 0xf3bb0740, ARM_QD, ARM_QM) \
    X(VMOVL_8, "vmovl.u8", 0xf3880a10, ARM_QD, ARM_DM) /* named by the narrow lane, like the next */ \
    X(VMOVL_16, "vmovl.u16", 0xf3900a10, ARM_QD, ARM_DM) \
    X(VMOVL_32, "vmovl.u32", 0xf3a00a10, ARM_QD, ARM_DM) \
    X(VMOVN_8, "vmovn.i16", 0xf3b20200, ARM_DD, ARM_QM) \
    X(VMOVN_16, "vmovn.i32", 0xf3b60200, ARM_DD, ARM_QM) \
    X(VMOVN_32, "vmovn.i64", 0xf3ba0200, ARM_DD, ARM_QM) \
    X(VDUP_8, "vdup.8", 0xf3b10c40, ARM_QD, ARM_LANE_M) \
    X(VDUP_16, "vdup.16", 0xf3b20c40, ARM_QD, ARM_LANE_M) \
    X(VDUP_32, "vdup.32", 0xf3b40c40, ARM_QD, ARM_LANE_M) \
    X(VEXT, "vext.8", 0xf2b00040, ARM_QD, ARM_QN, ARM_QM, ARM_BYTE_OFFSET) \
    X(VTBL, "vtbl.8", 0xf3b00900, ARM_DD, ARM_TABLE, ARM_DM) \
    X(VTBX, "vtbx.8", 0xf3b00940, ARM_DD, ARM_TABLE, ARM_DM) \
    X(VMOV_BYTES, "vmov.i8", 0xf2800e50, ARM_QD, ARM_BYTE) \
    X(VLD1_4, "vld1.32", 0xf4a0080f, ARM_WORD_LIST, ARM_BARE_ADDRESS) /* by size; any alignment */ \
    X(VLD1_8, "vld1.8", 0xf420070f, ARM_ONE_LIST, ARM_BARE_ADDRESS) \
    X(VLD1_16, "vld1.8", 0xf4200a0f, ARM_TWO_LIST, ARM_BARE_ADDRESS) \
    X(VST1_4, "vst1.32", 0xf480080f, ARM_WORD_LIST, ARM_BARE_ADDRESS) \
    X(VST1_8, "vst1.8", 0xf400070f, ARM_ONE_LIST, ARM_BARE_ADDRESS) \
    X(VST1_16, "vst1.8", 0xf4000a0f, ARM_TWO_LIST, ARM_BARE_ADDRESS)
// clang-format on

typedef enum ArmOperandKind {
#define X(kind, bank, position, fifth) ARM_##kind,
    ARM_OPERAND_KINDS(X)
#undef X
} ArmOperandKind;

typedef enum ArmForm {
#define X(form, ...) ARM_##form,
    ARM_PSEUDO_FORMS(X) ARM_FORMS(X)
#undef X
        ARM_FORM_COUNT,
    ARM_LAST_PSEUDO = ARM_COPY_WORDS
} ArmForm;

typedef enum ArmBank {
    ARM_BANK_NONE,
    ARM_BANK_CORE,
    ARM_BANK_SINGLE,
    ARM_BANK_DOUBLE,
    ARM_BANK_QUAD
} ArmBank;

enum { ARM_OPERAND_LIMIT = 4 };

typedef struct ArmFormInfo {
    const char *text;
    uint32_t bits;
    uint8_t operands[ARM_OPERAND_LIMIT];
} ArmFormInfo;

typedef struct ArmOperandInfo {
    uint8_t bank, position, fifth_position;
} ArmOperandInfo;

extern const ArmFormInfo arm_forms[ARM_FORM_COUNT];
extern const ArmOperandInfo arm_operand_kinds[];

#endif
