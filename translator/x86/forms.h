// Every x86 instruction form that we emit, once. Suffixes give the operands in Intel order: R is the register
// field, M the register-or-memory field, and I an immediate.
#ifndef TRANSLATOR_X86_FORMS_H
#define TRANSLATOR_X86_FORMS_H

#include <stdint.h>

typedef enum X86Register {
    X86_EAX,
    X86_ECX,
    X86_EDX,
    X86_EBX,
    X86_ESP,
    X86_EBP,
    X86_ESI,
    X86_EDI,
    X86_XMM0 = 16,
    X86_NO_REGISTER = 0xff,
} X86Register;

// The processor's numbering, in which the lowest bit inverts. The last two also test the parity flag.
typedef enum X86Condition {
    X86_BELOW = 2,
    X86_ABOVE_OR_EQUAL,
    X86_EQUAL,
    X86_NOT_EQUAL,
    X86_BELOW_OR_EQUAL,
    X86_ABOVE,
    X86_PARITY = 10,
    X86_NO_PARITY,
    X86_LESS,
    X86_GREATER_OR_EQUAL,
    X86_LESS_OR_EQUAL,
    X86_GREATER,
    X86_FLOAT_EQUAL,
    X86_FLOAT_NOT_EQUAL,
} X86Condition;

// Where the operands go. 0 to 7 is a ModRM byte with that digit in place of the register.
enum { X86_MODRM = 8, X86_IN_OPCODE, X86_BARE, X86_PSEUDO };

typedef enum X86Immediate {
    X86_NO_IMMEDIATE,
    X86_BYTE,
    X86_HALF,
    X86_FULL,      // the operand size
    X86_SHRINKING, // the same, or a signed byte with bit 1 of the opcode set
    X86_RELATIVE,  // 32 bits, from the end of the instruction
} X86Immediate;

enum {
    X86_SIZED = 1,       // also works on 8 bits (opcode - 1) and 16 bits (prefix 0x66)
    X86_CONDITIONAL = 2, // the condition is added to the opcode
    X86_SETS_FLAGS = 4,
    X86_READS_FLAGS = 8,
    X86_ARITHMETIC = X86_SIZED | X86_SETS_FLAGS,
};

// clang-format off
#define X86_ALU(X, NAME, name, digit, more) \
    X(NAME##_RM, name, 0, 8 * (digit) + 3, X86_MODRM, X86_NO_IMMEDIATE, X86_ARITHMETIC | (more)) \
    X(NAME##_MR, name, 0, 8 * (digit) + 1, X86_MODRM, X86_NO_IMMEDIATE, X86_ARITHMETIC | (more)) \
    X(NAME##_MI, name, 0, 0x81, digit, X86_SHRINKING, X86_ARITHMETIC | (more))
#define X86_SHIFT(X, NAME, name, digit) \
    X(NAME##_MI, name, 0, 0xc1, digit, X86_BYTE, X86_ARITHMETIC) \
    X(NAME##_M_CL, name, 0, 0xd3, digit, X86_NO_IMMEDIATE, X86_ARITHMETIC)
#define X86_PLAIN(X, NAME, name, prefix, opcode, operands) X(NAME, name, prefix, opcode, operands, X86_NO_IMMEDIATE, 0)
#define X86_SSE(X, NAME, name, prefix, opcode) X86_PLAIN(X, NAME, name, prefix, 0x0f00 + (opcode), X86_MODRM)
#define X86_SSE_BYTE(X, NAME, name, prefix, opcode, operands) X(NAME, name, prefix, 0x0f00 + (opcode), operands, X86_BYTE, 0)
#define X86_FLOAT(X, NAME, name, opcode) \
    X86_SSE(X, NAME##SS, name "ss", 0xf3, opcode) X86_SSE(X, NAME##SD, name "sd", 0xf2, opcode) \
    X86_SSE(X, NAME##PS, name "ps", 0, opcode) X86_SSE(X, NAME##PD, name "pd", 0x66, opcode)
#define X86_MARKER(X, NAME) X(NAME, #NAME, 0, 0, X86_PSEUDO, X86_NO_IMMEDIATE, 0)

// X(form, mnemonic, prefix, opcode, operands, immediate, properties). An opcode above 0xff has two bytes.
#define X86_FORMS(X) \
    X86_MARKER(X, NOTHING)       /* only constrains registers */ \
    X86_MARKER(X, LABEL) \
    X86_MARKER(X, ALIGN) \
    X86_MARKER(X, JUMP)          /* to a label; the encoder picks the size, as for the next */ \
    X(BRANCH, "BRANCH", 0, 0, X86_PSEUDO, X86_NO_IMMEDIATE, X86_READS_FLAGS) \
    X(MOVE_IF, "MOVE_IF", 0, 0, X86_PSEUDO, X86_NO_IMMEDIATE, X86_READS_FLAGS) /* cmov for vector registers */ \
    X86_MARKER(X, JUMP_TABLE) \
    X86_MARKER(X, LEAVE)         /* the epilogue */ \
    X86_ALU(X, ADD, "add", 0, 0) \
    X86_ALU(X, OR, "or", 1, 0) \
    X86_ALU(X, ADC, "adc", 2, X86_READS_FLAGS) \
    X86_ALU(X, SBB, "sbb", 3, X86_READS_FLAGS) \
    X86_ALU(X, AND, "and", 4, 0) \
    X86_ALU(X, SUB, "sub", 5, 0) \
    X86_ALU(X, XOR, "xor", 6, 0) \
    X86_ALU(X, CMP, "cmp", 7, 0) \
    X86_SHIFT(X, ROL, "rol", 0) \
    X86_SHIFT(X, ROR, "ror", 1) \
    X86_SHIFT(X, SHL, "shl", 4) \
    X86_SHIFT(X, SHR, "shr", 5) \
    X86_SHIFT(X, SAR, "sar", 7) \
    X(SHLD_MRI, "shld", 0, 0x0fa4, X86_MODRM, X86_BYTE, X86_SETS_FLAGS) \
    X(SHLD_MR_CL, "shld", 0, 0x0fa5, X86_MODRM, X86_NO_IMMEDIATE, X86_SETS_FLAGS) \
    X(SHRD_MRI, "shrd", 0, 0x0fac, X86_MODRM, X86_BYTE, X86_SETS_FLAGS) \
    X(SHRD_MR_CL, "shrd", 0, 0x0fad, X86_MODRM, X86_NO_IMMEDIATE, X86_SETS_FLAGS) \
    X(TEST_MR, "test", 0, 0x85, X86_MODRM, X86_NO_IMMEDIATE, X86_ARITHMETIC) \
    X(TEST_MI, "test", 0, 0xf7, 0, X86_FULL, X86_ARITHMETIC) \
    X(NOT_M, "not", 0, 0xf7, 2, X86_NO_IMMEDIATE, X86_SIZED) \
    X(NEG_M, "neg", 0, 0xf7, 3, X86_NO_IMMEDIATE, X86_ARITHMETIC) \
    X(MUL_M, "mul", 0, 0xf7, 4, X86_NO_IMMEDIATE, X86_ARITHMETIC) \
    X(IMUL_M, "imul", 0, 0xf7, 5, X86_NO_IMMEDIATE, X86_ARITHMETIC) \
    X(DIV_M, "div", 0, 0xf7, 6, X86_NO_IMMEDIATE, X86_ARITHMETIC) \
    X(IDIV_M, "idiv", 0, 0xf7, 7, X86_NO_IMMEDIATE, X86_ARITHMETIC) \
    X(IMUL_RM, "imul", 0, 0x0faf, X86_MODRM, X86_NO_IMMEDIATE, X86_SETS_FLAGS) \
    X(IMUL_RMI, "imul", 0, 0x69, X86_MODRM, X86_SHRINKING, X86_SETS_FLAGS) \
    X(BSF_RM, "bsf", 0, 0x0fbc, X86_MODRM, X86_NO_IMMEDIATE, X86_SETS_FLAGS) \
    X(BSR_RM, "bsr", 0, 0x0fbd, X86_MODRM, X86_NO_IMMEDIATE, X86_SETS_FLAGS) \
    X(SET_M, "set", 0, 0x0f90, 0, X86_NO_IMMEDIATE, X86_CONDITIONAL | X86_READS_FLAGS) \
    X(CMOV_RM, "cmov", 0, 0x0f40, X86_MODRM, X86_NO_IMMEDIATE, X86_CONDITIONAL | X86_READS_FLAGS) \
    X(MOV_RM, "mov", 0, 0x8b, X86_MODRM, X86_NO_IMMEDIATE, X86_SIZED) \
    X(MOV_MR, "mov", 0, 0x89, X86_MODRM, X86_NO_IMMEDIATE, X86_SIZED) \
    X(MOV_MI, "mov", 0, 0xc7, 0, X86_FULL, X86_SIZED) \
    X(MOV_RI, "mov", 0, 0xb8, X86_IN_OPCODE, X86_FULL, 0) \
    X86_PLAIN(X, MOV_RM_GS, "mov", 0x65, 0x8b, X86_MODRM) \
    X86_PLAIN(X, LEA_RM, "lea", 0, 0x8d, X86_MODRM) \
    X86_PLAIN(X, MOVZX_RM8, "movzx", 0, 0x0fb6, X86_MODRM) \
    X86_PLAIN(X, MOVZX_RM16, "movzx", 0, 0x0fb7, X86_MODRM) \
    X86_PLAIN(X, MOVSX_RM8, "movsx", 0, 0x0fbe, X86_MODRM) \
    X86_PLAIN(X, MOVSX_RM16, "movsx", 0, 0x0fbf, X86_MODRM) \
    X86_PLAIN(X, BSWAP_R, "bswap", 0, 0x0fc8, X86_IN_OPCODE) \
    X86_PLAIN(X, PUSH_R, "push", 0, 0x50, X86_IN_OPCODE) \
    X86_PLAIN(X, POP_R, "pop", 0, 0x58, X86_IN_OPCODE) \
    X86_PLAIN(X, CDQ, "cdq", 0, 0x99, X86_BARE) \
    X86_PLAIN(X, REP_MOVS, "movsd", 0xf3, 0xa5, X86_BARE) \
    X86_PLAIN(X, UD2, "ud2", 0, 0x0f0b, X86_BARE) \
    X86_PLAIN(X, JMP_M, "jmp", 0, 0xff, 4) \
    X86_PLAIN(X, RET, "ret", 0, 0xc3, X86_BARE) \
    X(RET_I, "ret", 0, 0xc2, X86_BARE, X86_HALF, 0) \
    X(CALL_I, "call", 0, 0xe8, X86_BARE, X86_RELATIVE, X86_SETS_FLAGS) \
    X(CALL_M, "call", 0, 0xff, 2, X86_NO_IMMEDIATE, X86_SETS_FLAGS) \
    X86_SSE(X, MOVAPS_RM, "movaps", 0, 0x28) \
    X86_SSE(X, MOVUPS_RM, "movups", 0, 0x10) \
    X86_SSE(X, MOVUPS_MR, "movups", 0, 0x11) \
    X86_SSE(X, MOVSS_RM, "movss", 0xf3, 0x10) \
    X86_SSE(X, MOVSS_MR, "movss", 0xf3, 0x11) \
    X86_SSE(X, MOVSD_RM, "movsd", 0xf2, 0x10) \
    X86_SSE(X, MOVSD_MR, "movsd", 0xf2, 0x11) \
    X86_SSE(X, MOVD_RM, "movd", 0x66, 0x6e) \
    X86_SSE(X, MOVD_MR, "movd", 0x66, 0x7e) \
    X86_FLOAT(X, SQRT, "sqrt", 0x51) \
    X86_FLOAT(X, ADD, "add", 0x58) \
    X86_FLOAT(X, MUL, "mul", 0x59) \
    X86_FLOAT(X, SUB, "sub", 0x5c) \
    X86_FLOAT(X, DIV, "div", 0x5e) \
    X86_SSE(X, ANDPS, "andps", 0, 0x54) \
    X86_SSE(X, ANDNPS, "andnps", 0, 0x55) \
    X86_SSE(X, ORPS, "orps", 0, 0x56) \
    X86_SSE(X, XORPS, "xorps", 0, 0x57) \
    X(UCOMISS, "ucomiss", 0, 0x0f2e, X86_MODRM, X86_NO_IMMEDIATE, X86_SETS_FLAGS) \
    X(UCOMISD, "ucomisd", 0x66, 0x0f2e, X86_MODRM, X86_NO_IMMEDIATE, X86_SETS_FLAGS) \
    X86_SSE_BYTE(X, CMPPS, "cmpps", 0, 0xc2, X86_MODRM) \
    X86_SSE_BYTE(X, CMPPD, "cmppd", 0x66, 0xc2, X86_MODRM) \
    X86_SSE(X, CVTSI2SS, "cvtsi2ss", 0xf3, 0x2a) \
    X86_SSE(X, CVTSI2SD, "cvtsi2sd", 0xf2, 0x2a) \
    X86_SSE(X, CVTTSS2SI, "cvttss2si", 0xf3, 0x2c) \
    X86_SSE(X, CVTTSD2SI, "cvttsd2si", 0xf2, 0x2c) \
    X86_SSE(X, CVTSS2SD, "cvtss2sd", 0xf3, 0x5a) \
    X86_SSE(X, CVTSD2SS, "cvtsd2ss", 0xf2, 0x5a) \
    X86_SSE(X, CVTPS2PD, "cvtps2pd", 0, 0x5a) \
    X86_SSE(X, CVTPD2PS, "cvtpd2ps", 0x66, 0x5a) \
    X86_SSE(X, CVTDQ2PS, "cvtdq2ps", 0, 0x5b) \
    X86_SSE(X, CVTDQ2PD, "cvtdq2pd", 0xf3, 0xe6) \
    X86_SSE(X, CVTTPS2DQ, "cvttps2dq", 0xf3, 0x5b) \
    X86_SSE(X, CVTTPD2DQ, "cvttpd2dq", 0x66, 0xe6) \
    X86_SSE(X, PADDB, "paddb", 0x66, 0xfc) \
    X86_SSE(X, PADDW, "paddw", 0x66, 0xfd) \
    X86_SSE(X, PADDD, "paddd", 0x66, 0xfe) \
    X86_SSE(X, PADDQ, "paddq", 0x66, 0xd4) \
    X86_SSE(X, PSUBB, "psubb", 0x66, 0xf8) \
    X86_SSE(X, PSUBW, "psubw", 0x66, 0xf9) \
    X86_SSE(X, PSUBD, "psubd", 0x66, 0xfa) \
    X86_SSE(X, PSUBQ, "psubq", 0x66, 0xfb) \
    X86_SSE(X, PMULLW, "pmullw", 0x66, 0xd5) \
    X86_SSE(X, PMULUDQ, "pmuludq", 0x66, 0xf4) \
    X86_SSE(X, PCMPEQB, "pcmpeqb", 0x66, 0x74) \
    X86_SSE(X, PCMPEQW, "pcmpeqw", 0x66, 0x75) \
    X86_SSE(X, PCMPEQD, "pcmpeqd", 0x66, 0x76) \
    X86_SSE(X, PCMPGTB, "pcmpgtb", 0x66, 0x64) \
    X86_SSE(X, PCMPGTW, "pcmpgtw", 0x66, 0x65) \
    X86_SSE(X, PCMPGTD, "pcmpgtd", 0x66, 0x66) \
    X86_SSE_BYTE(X, PSRLW, "psrlw", 0x66, 0x71, 2) \
    X86_SSE_BYTE(X, PSRAW, "psraw", 0x66, 0x71, 4) \
    X86_SSE_BYTE(X, PSLLW, "psllw", 0x66, 0x71, 6) \
    X86_SSE_BYTE(X, PSRLD, "psrld", 0x66, 0x72, 2) \
    X86_SSE_BYTE(X, PSRAD, "psrad", 0x66, 0x72, 4) \
    X86_SSE_BYTE(X, PSLLD, "pslld", 0x66, 0x72, 6) \
    X86_SSE_BYTE(X, PSRLQ, "psrlq", 0x66, 0x73, 2) \
    X86_SSE_BYTE(X, PSRLDQ, "psrldq", 0x66, 0x73, 3) \
    X86_SSE_BYTE(X, PSLLQ, "psllq", 0x66, 0x73, 6) \
    X86_SSE(X, PUNPCKLBW, "punpcklbw", 0x66, 0x60) \
    X86_SSE(X, PUNPCKLWD, "punpcklwd", 0x66, 0x61) \
    X86_SSE(X, PUNPCKLDQ, "punpckldq", 0x66, 0x62) \
    X86_SSE(X, PUNPCKLQDQ, "punpcklqdq", 0x66, 0x6c) \
    X86_SSE(X, PUNPCKHBW, "punpckhbw", 0x66, 0x68) \
    X86_SSE(X, PUNPCKHWD, "punpckhwd", 0x66, 0x69) \
    X86_SSE(X, PUNPCKHDQ, "punpckhdq", 0x66, 0x6a) \
    X86_SSE(X, PUNPCKHQDQ, "punpckhqdq", 0x66, 0x6d) \
    X86_SSE(X, PACKUSWB, "packuswb", 0x66, 0x67) \
    X86_SSE(X, PACKSSDW, "packssdw", 0x66, 0x6b) \
    X86_SSE_BYTE(X, PSHUFD, "pshufd", 0x66, 0x70, X86_MODRM) \
    X86_SSE_BYTE(X, PSHUFLW, "pshuflw", 0xf2, 0x70, X86_MODRM) \
    X86_SSE_BYTE(X, PSHUFHW, "pshufhw", 0xf3, 0x70, X86_MODRM) \
    X86_SSE_BYTE(X, SHUFPS, "shufps", 0, 0xc6, X86_MODRM) \
    X86_SSE_BYTE(X, PINSRW, "pinsrw", 0x66, 0xc4, X86_MODRM) \
    X86_PLAIN(X, FLD32, "fld", 0, 0xd9, 0) \
    X86_PLAIN(X, FLD64, "fld", 0, 0xdd, 0) \
    X86_PLAIN(X, FLD80, "fld", 0, 0xdb, 5) \
    X86_PLAIN(X, FSTP32, "fstp", 0, 0xd9, 3) \
    X86_PLAIN(X, FSTP64, "fstp", 0, 0xdd, 3) \
    X86_PLAIN(X, FSTP80, "fstp", 0, 0xdb, 7) \
    X86_PLAIN(X, FPOP, "fstp", 0, 0xddd8, X86_BARE) \
    X86_PLAIN(X, FADDP, "faddp", 0, 0xdec1, X86_BARE) \
    X86_PLAIN(X, FMULP, "fmulp", 0, 0xdec9, X86_BARE) \
    X86_PLAIN(X, FSUBP, "fsubp", 0, 0xdee9, X86_BARE) \
    X86_PLAIN(X, FDIVP, "fdivp", 0, 0xdef9, X86_BARE) \
    X86_PLAIN(X, FSQRT, "fsqrt", 0, 0xd9fa, X86_BARE) \
    X(FUCOMIP, "fucomip", 0, 0xdfe9, X86_BARE, X86_NO_IMMEDIATE, X86_SETS_FLAGS)
// clang-format on

typedef enum X86Form {
#define X(form, mnemonic, prefix, opcode, operands, immediate, properties) X86_##form,
    X86_FORMS(X)
#undef X
        X86_FORM_COUNT
} X86Form;

// The other forms of an X86_ALU instruction, from its _RM one; and of a shift, from the one with an
// immediate.
#define X86_TO_MEMORY(form) ((X86Form)((form) + 1))
#define X86_WITH_IMMEDIATE(form) ((X86Form)((form) + 2))
#define X86_BY_CL(form) ((X86Form)((form) + 1))

typedef struct X86FormInfo {
    const char *mnemonic;
    uint8_t prefix;
    uint16_t opcode;
    uint8_t operands, immediate, properties;
} X86FormInfo;

extern const X86FormInfo x86_forms[X86_FORM_COUNT];

#endif
