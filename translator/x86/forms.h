// Every x86 instruction form that we emit, once. Suffixes give the operands in Intel order: R is the register
// field, M the register-or-memory field, and I an immediate.
#ifndef TRANSLATOR_X86_FORMS_H
#define TRANSLATOR_X86_FORMS_H

#include <stdint.h>

// The first eight go by their 32-bit names in both modes.
typedef enum X86Register {
    X86_EAX,
    X86_ECX,
    X86_EDX,
    X86_EBX,
    X86_ESP,
    X86_EBP,
    X86_ESI,
    X86_EDI,
    X86_R8,
    X86_R9,
    X86_R10,
    X86_R11,
    X86_R12,
    X86_R13,
    X86_R14,
    X86_R15,
    X86_XMM0,
    X86_NO_REGISTER = 0xff,
} X86Register;

// The processor's numbering, in which the lowest bit inverts. The last two also test the parity flag.
typedef enum X86Condition {
    X86_OVERFLOW,
    X86_BELOW = 2,
    X86_ABOVE_OR_EQUAL,
    X86_EQUAL,
    X86_NOT_EQUAL,
    X86_BELOW_OR_EQUAL,
    X86_ABOVE,
    X86_SIGN,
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
    X86_FULL,      // the operand size, but at most 32 bits
    X86_SHRINKING, // the same, or a signed byte with bit 1 of the opcode set
    X86_DOUBLE,    // 64 bits
    X86_RELATIVE,  // 32 bits, from the end of the instruction
} X86Immediate;

enum {
    X86_WIDE = 1,        // also works on 64 bits (REX.W)
    X86_NARROW = 2,      // also works on 8 bits (opcode - 1) and 16 bits (prefix 0x66)
    X86_CONDITIONAL = 4, // the condition is added to the opcode
    X86_SETS_FLAGS = 8,
    X86_READS_FLAGS = 16,
    X86_BYTE_PLACE = 32, // the register-or-memory operand is a byte, whatever the size
    X86_ONLY_64 = 64,    // always has REX.W
    X86_ONLY_32 = 128,
    X86_SIZED = X86_WIDE | X86_NARROW,
    X86_ARITHMETIC = X86_SIZED | X86_SETS_FLAGS,
};

// Where an instruction has two encodings, we take the one that assemblers take.
typedef enum X86Shortcut {
    X86_NO_SHORTCUT,
    X86_REVERSES,       // between two registers, opcode - 2 with the fields exchanged
    X86_ON_ACCUMULATOR, // an opcode of its own for eax and a full immediate
    X86_BY_ONE,         // opcode + 0x10 for a shift by 1
    X86_ABSOLUTE,       // in 32-bit mode, an opcode of its own for eax and a plain address
    X86_REVERSES_OR_ABSOLUTE,
} X86Shortcut;

// The text of a form is AT&T assembly, in which a capital letter stands for a part of the instruction:
//
//   Z  the size suffix          R  the register field      M  the register-or-memory field, and the same
//   C  the condition            P  the same, as a pointer  Q  as a pointer   B, H, L  as 8, 16 or 32 bits
//   I  the immediate            X  the same, as a vector   Y  as a vector    A  only memory
//   T  the target of a call                                V  only a vector register   G  only a register

// clang-format off
#define X86_ALU(X, NAME, name, digit, more) \
    X(NAME##_RM, name "Z M, R", 0, 8 * (digit) + 3, X86_MODRM, X86_NO_IMMEDIATE, X86_ARITHMETIC | (more), X86_REVERSES) \
    X(NAME##_MR, name "Z R, M", 0, 8 * (digit) + 1, X86_MODRM, X86_NO_IMMEDIATE, X86_ARITHMETIC | (more), 0) \
    X(NAME##_MI, name "Z I, M", 0, 0x81, digit, X86_SHRINKING, X86_ARITHMETIC | (more), X86_ON_ACCUMULATOR)
#define X86_SHIFT(X, NAME, name, digit) \
    X(NAME##_MI, name "Z I, M", 0, 0xc1, digit, X86_BYTE, X86_ARITHMETIC, X86_BY_ONE) \
    X(NAME##_M_CL, name "Z %cl, M", 0, 0xd3, digit, X86_NO_IMMEDIATE, X86_ARITHMETIC, 0)
#define X86_FORM(X, NAME, text, prefix, opcode, operands, properties) \
    X(NAME, text, prefix, opcode, operands, X86_NO_IMMEDIATE, properties, 0)
#define X86_PLAIN(X, NAME, text, prefix, opcode, operands) X86_FORM(X, NAME, text, prefix, opcode, operands, 0)
#define X86_SSE(X, NAME, name, prefix, opcode) X86_PLAIN(X, NAME, name " Y, X", prefix, 0x0f00 + (opcode), X86_MODRM)
#define X86_SSE_BYTE(X, NAME, name, prefix, opcode) X(NAME, name " I, Y, X", prefix, opcode, X86_MODRM, X86_BYTE, 0, 0)
#define X86_SSE_SHIFT(X, NAME, name, opcode, digit) X(NAME, name " I, V", 0x66, 0x0f00 + (opcode), digit, X86_BYTE, 0, 0)
#define X86_LANE_SHIFT(X, NAME, name, opcode, digit, by_vector) \
    X86_SSE_SHIFT(X, NAME, name, opcode, digit) X86_SSE(X, NAME##_BY_VECTOR, name, 0x66, by_vector)
#define X86_FLOAT(X, NAME, name, opcode) \
    X86_SSE(X, NAME##SS, name "ss", 0xf3, opcode) X86_SSE(X, NAME##SD, name "sd", 0xf2, opcode) \
    X86_SSE(X, NAME##PS, name "ps", 0, opcode) X86_SSE(X, NAME##PD, name "pd", 0x66, opcode)
#define X86_MARKER(X, NAME) X86_PLAIN(X, NAME, "", 0, 0, X86_PSEUDO)

// X(form, text, prefix, opcode, operands, immediate, properties, shortcut). An opcode has up to three bytes.
#define X86_FORMS(X) \
    X86_MARKER(X, NOTHING)       /* only constrains registers */ \
    X86_MARKER(X, LABEL) \
    X86_MARKER(X, ALIGN) \
    X86_MARKER(X, GROUP)         /* what follows, up to the next, shares a bundle */ \
    X86_MARKER(X, JUMP)          /* to a label; the encoder picks the size, as for the next */ \
    X86_FORM(X, BRANCH, "", 0, 0, X86_PSEUDO, X86_READS_FLAGS) \
    X86_FORM(X, MOVE_IF, "", 0, 0, X86_PSEUDO, X86_READS_FLAGS) /* cmov for vector registers */ \
    X86_MARKER(X, JUMP_TABLE)    /* JMP_M, and the table that it goes by */ \
    X86_MARKER(X, LEAVE)         /* the epilogue */ \
    X86_MARKER(X, TAIL_CALL)     /* the same, ending in a jump to the symbol or else to x86_tail_target */ \
    X86_MARKER(X, STATEMENT)     /* inline assembly */ \
    X86_MARKER(X, THREAD_CALL)   /* eax gets the address of the displacement, from the function in the immediate */ \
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
    X(SHLD_MRI, "shldZ I, R, M", 0, 0x0fa4, X86_MODRM, X86_BYTE, X86_WIDE | X86_SETS_FLAGS, 0) \
    X86_FORM(X, SHLD_MR_CL, "shldZ %cl, R, M", 0, 0x0fa5, X86_MODRM, X86_WIDE | X86_SETS_FLAGS) \
    X(SHRD_MRI, "shrdZ I, R, M", 0, 0x0fac, X86_MODRM, X86_BYTE, X86_WIDE | X86_SETS_FLAGS, 0) \
    X86_FORM(X, SHRD_MR_CL, "shrdZ %cl, R, M", 0, 0x0fad, X86_MODRM, X86_WIDE | X86_SETS_FLAGS) \
    X86_FORM(X, TEST_MR, "testZ R, M", 0, 0x85, X86_MODRM, X86_ARITHMETIC) \
    X(TEST_MI, "testZ I, M", 0, 0xf7, 0, X86_FULL, X86_ARITHMETIC, X86_ON_ACCUMULATOR) \
    X86_FORM(X, NOT_M, "notZ M", 0, 0xf7, 2, X86_SIZED) \
    X86_FORM(X, NEG_M, "negZ M", 0, 0xf7, 3, X86_ARITHMETIC) \
    X86_FORM(X, MUL_M, "mulZ M", 0, 0xf7, 4, X86_ARITHMETIC) \
    X86_FORM(X, IMUL_M, "imulZ M", 0, 0xf7, 5, X86_ARITHMETIC) \
    X86_FORM(X, DIV_M, "divZ M", 0, 0xf7, 6, X86_ARITHMETIC) \
    X86_FORM(X, IDIV_M, "idivZ M", 0, 0xf7, 7, X86_ARITHMETIC) \
    X86_FORM(X, IMUL_RM, "imulZ M, R", 0, 0x0faf, X86_MODRM, X86_WIDE | X86_SETS_FLAGS) \
    X(IMUL_RMI, "imulZ I, M, R", 0, 0x69, X86_MODRM, X86_SHRINKING, X86_WIDE | X86_SETS_FLAGS, 0) \
    X86_FORM(X, BSF_RM, "bsfZ M, R", 0, 0x0fbc, X86_MODRM, X86_WIDE | X86_SETS_FLAGS) \
    X86_FORM(X, BSR_RM, "bsrZ M, R", 0, 0x0fbd, X86_MODRM, X86_WIDE | X86_SETS_FLAGS) \
    X86_FORM(X, SET_M, "setC B", 0, 0x0f90, 0, X86_BYTE_PLACE | X86_CONDITIONAL | X86_READS_FLAGS) \
    X86_FORM(X, CMOV_RM, "cmovC M, R", 0, 0x0f40, X86_MODRM, X86_WIDE | X86_CONDITIONAL | X86_READS_FLAGS) \
    X(MOV_RM, "movZ M, R", 0, 0x8b, X86_MODRM, X86_NO_IMMEDIATE, X86_SIZED, X86_REVERSES_OR_ABSOLUTE) \
    X(MOV_MR, "movZ R, M", 0, 0x89, X86_MODRM, X86_NO_IMMEDIATE, X86_SIZED, X86_ABSOLUTE) \
    X(MOV_MI, "movZ I, A", 0, 0xc7, 0, X86_FULL, X86_SIZED, 0) \
    X(MOV_RI, "movl I, R", 0, 0xb8, X86_IN_OPCODE, X86_FULL, 0, 0) \
    X(MOV_SIGNED_MI, "movq I, G", 0, 0xc7, 0, X86_FULL, X86_ONLY_64, 0) \
    X(MOV_WIDE_RI, "movabsq I, R", 0, 0xb8, X86_IN_OPCODE, X86_DOUBLE, X86_ONLY_64, 0) \
    X(MOV_RM_GS, "movl %gs:A, R", 0x65, 0x8b, X86_MODRM, X86_NO_IMMEDIATE, X86_ONLY_32, X86_ABSOLUTE) \
    X86_FORM(X, MOV_RM_FS, "movq %fs:A, R", 0x64, 0x8b, X86_MODRM, X86_ONLY_64) \
    X86_FORM(X, LEA_RM, "leaZ A, R", 0, 0x8d, X86_MODRM, X86_WIDE) \
    X86_FORM(X, MOVZX_RM8, "movzbl B, R", 0, 0x0fb6, X86_MODRM, X86_BYTE_PLACE) \
    X86_PLAIN(X, MOVZX_RM16, "movzwl H, R", 0, 0x0fb7, X86_MODRM) \
    X86_FORM(X, MOVSX_RM8, "movsbZ B, R", 0, 0x0fbe, X86_MODRM, X86_WIDE | X86_BYTE_PLACE) \
    X86_FORM(X, MOVSX_RM16, "movswZ H, R", 0, 0x0fbf, X86_MODRM, X86_WIDE) \
    X86_FORM(X, MOVSX_RM32, "movslq L, R", 0, 0x63, X86_MODRM, X86_ONLY_64) \
    X86_FORM(X, BSWAP_R, "bswapZ R", 0, 0x0fc8, X86_IN_OPCODE, X86_WIDE) \
    X86_PLAIN(X, PUSH_R, "push P", 0, 0x50, X86_IN_OPCODE) \
    X86_FORM(X, PUSH_M, "pushl A", 0, 0xff, 6, X86_ONLY_32) \
    X(PUSH_I, "pushl I", 0, 0x68, X86_BARE, X86_SHRINKING, X86_ONLY_32, 0) \
    X86_FORM(X, INC_R, "incl R", 0, 0x40, X86_IN_OPCODE, X86_ONLY_32 | X86_SETS_FLAGS) \
    X86_FORM(X, DEC_R, "decl R", 0, 0x48, X86_IN_OPCODE, X86_ONLY_32 | X86_SETS_FLAGS) \
    X86_PLAIN(X, POP_R, "pop P", 0, 0x58, X86_IN_OPCODE) \
    X86_PLAIN(X, CDQ, "cltd", 0, 0x99, X86_BARE) \
    X86_FORM(X, CQO, "cqto", 0, 0x99, X86_BARE, X86_ONLY_64) \
    X86_PLAIN(X, REP_MOVS, "rep movsl", 0xf3, 0xa5, X86_BARE) \
    X86_PLAIN(X, UD2, "ud2", 0, 0x0f0b, X86_BARE) \
    X86_PLAIN(X, JMP_M, "jmp *Q", 0, 0xff, 4) \
    X(JMP_I, "{disp32} jmp T", 0, 0xe9, X86_BARE, X86_RELATIVE, 0, 0) \
    X86_PLAIN(X, RET, "ret", 0, 0xc3, X86_BARE) \
    X(RET_I, "ret I", 0, 0xc2, X86_BARE, X86_HALF, 0, 0) \
    X(CALL_I, "call T", 0, 0xe8, X86_BARE, X86_RELATIVE, X86_SETS_FLAGS, 0) \
    X86_FORM(X, CALL_M, "call *Q", 0, 0xff, 2, X86_SETS_FLAGS) \
    X86_FORM(X, PADDED_LEA, "data16 leaq A, R", 0x66, 0x8d, X86_MODRM, X86_ONLY_64) \
    X(PADDED_CALL, ".byte 0x66, 0x66, 0x48; call T", 0x66, 0xe8, X86_BARE, X86_RELATIVE, X86_ONLY_64 | X86_SETS_FLAGS, 0) \
    X86_PLAIN(X, ENDBR32, "endbr32", 0xf3, 0x0f1efb, X86_BARE) \
    X86_PLAIN(X, ENDBR64, "endbr64", 0xf3, 0x0f1efa, X86_BARE) \
    X86_FORM(X, LOCK_CMPXCHG_MR, "lock cmpxchgZ R, A", 0xf0, 0x0fb1, X86_MODRM, X86_ARITHMETIC) \
    X86_FORM(X, LOCK_XADD_MR, "lock xaddZ R, A", 0xf0, 0x0fc1, X86_MODRM, X86_ARITHMETIC) \
    X86_FORM(X, XCHG_MR, "xchgZ R, A", 0, 0x87, X86_MODRM, X86_SIZED) \
    X86_PLAIN(X, MFENCE, "mfence", 0, 0x0faef0, X86_BARE) \
    X86_SSE(X, MOVAPS_RM, "movaps", 0, 0x28) \
    X86_SSE(X, MOVUPS_RM, "movups", 0, 0x10) \
    X86_PLAIN(X, MOVUPS_MR, "movups X, A", 0, 0x0f11, X86_MODRM) \
    X86_SSE(X, MOVSS_RM, "movss", 0xf3, 0x10) \
    X86_PLAIN(X, MOVSS_MR, "movss X, A", 0xf3, 0x0f11, X86_MODRM) \
    X86_SSE(X, MOVSD_RM, "movsd", 0xf2, 0x10) \
    X86_PLAIN(X, MOVSD_MR, "movsd X, A", 0xf2, 0x0f11, X86_MODRM) \
    X86_PLAIN(X, MOVD_RM, "movd M, X", 0x66, 0x0f6e, X86_MODRM) \
    X86_PLAIN(X, MOVD_MR, "movd X, M", 0x66, 0x0f7e, X86_MODRM) \
    X86_FORM(X, MOVQ_RM, "movq G, X", 0x66, 0x0f6e, X86_MODRM, X86_ONLY_64) \
    X86_FORM(X, MOVQ_MR, "movq X, G", 0x66, 0x0f7e, X86_MODRM, X86_ONLY_64) \
    X86_FLOAT(X, SQRT, "sqrt", 0x51) \
    X86_FLOAT(X, ADD, "add", 0x58) \
    X86_FLOAT(X, MUL, "mul", 0x59) \
    X86_FLOAT(X, SUB, "sub", 0x5c) \
    X86_FLOAT(X, MIN, "min", 0x5d) \
    X86_FLOAT(X, DIV, "div", 0x5e) \
    X86_FLOAT(X, MAX, "max", 0x5f) \
    X86_SSE(X, ANDPS, "andps", 0, 0x54) \
    X86_SSE(X, ANDNPS, "andnps", 0, 0x55) \
    X86_SSE(X, ORPS, "orps", 0, 0x56) \
    X86_SSE(X, XORPS, "xorps", 0, 0x57) \
    X86_FORM(X, UCOMISS, "ucomiss Y, X", 0, 0x0f2e, X86_MODRM, X86_SETS_FLAGS) \
    X86_FORM(X, UCOMISD, "ucomisd Y, X", 0x66, 0x0f2e, X86_MODRM, X86_SETS_FLAGS) \
    X86_SSE_BYTE(X, CMPSS, "cmpss", 0xf3, 0x0fc2) \
    X86_SSE_BYTE(X, CMPSD, "cmpsd", 0xf2, 0x0fc2) \
    X86_SSE_BYTE(X, CMPPS, "cmpps", 0, 0x0fc2) \
    X86_SSE_BYTE(X, CMPPD, "cmppd", 0x66, 0x0fc2) \
    X86_FORM(X, CVTSI2SS, "cvtsi2ssZ M, X", 0xf3, 0x0f2a, X86_MODRM, X86_WIDE) \
    X86_FORM(X, CVTSI2SD, "cvtsi2sdZ M, X", 0xf2, 0x0f2a, X86_MODRM, X86_WIDE) \
    X86_FORM(X, CVTTSS2SI, "cvttss2si Y, R", 0xf3, 0x0f2c, X86_MODRM, X86_WIDE) \
    X86_FORM(X, CVTTSD2SI, "cvttsd2si Y, R", 0xf2, 0x0f2c, X86_MODRM, X86_WIDE) \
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
    X86_SSE(X, PADDUSB, "paddusb", 0x66, 0xdc) \
    X86_SSE(X, PADDUSW, "paddusw", 0x66, 0xdd) \
    X86_SSE(X, PADDSB, "paddsb", 0x66, 0xec) \
    X86_SSE(X, PADDSW, "paddsw", 0x66, 0xed) \
    X86_SSE(X, PSUBUSB, "psubusb", 0x66, 0xd8) \
    X86_SSE(X, PSUBUSW, "psubusw", 0x66, 0xd9) \
    X86_SSE(X, PSUBSB, "psubsb", 0x66, 0xe8) \
    X86_SSE(X, PSUBSW, "psubsw", 0x66, 0xe9) \
    X86_SSE(X, PAVGB, "pavgb", 0x66, 0xe0) \
    X86_SSE(X, PAVGW, "pavgw", 0x66, 0xe3) \
    X86_SSE(X, PMINUB, "pminub", 0x66, 0xda) \
    X86_SSE(X, PMAXUB, "pmaxub", 0x66, 0xde) \
    X86_SSE(X, PMINSW, "pminsw", 0x66, 0xea) \
    X86_SSE(X, PMAXSW, "pmaxsw", 0x66, 0xee) \
    X86_SSE(X, PMULLW, "pmullw", 0x66, 0xd5) \
    X86_SSE(X, PMULHW, "pmulhw", 0x66, 0xe5) \
    X86_SSE(X, PMULHUW, "pmulhuw", 0x66, 0xe4) \
    X86_SSE(X, PMULUDQ, "pmuludq", 0x66, 0xf4) \
    X86_SSE(X, PCMPEQB, "pcmpeqb", 0x66, 0x74) \
    X86_SSE(X, PCMPEQW, "pcmpeqw", 0x66, 0x75) \
    X86_SSE(X, PCMPEQD, "pcmpeqd", 0x66, 0x76) \
    X86_SSE(X, PCMPGTB, "pcmpgtb", 0x66, 0x64) \
    X86_SSE(X, PCMPGTW, "pcmpgtw", 0x66, 0x65) \
    X86_SSE(X, PCMPGTD, "pcmpgtd", 0x66, 0x66) \
    X86_LANE_SHIFT(X, PSRLW, "psrlw", 0x71, 2, 0xd1) \
    X86_LANE_SHIFT(X, PSRAW, "psraw", 0x71, 4, 0xe1) \
    X86_LANE_SHIFT(X, PSLLW, "psllw", 0x71, 6, 0xf1) \
    X86_LANE_SHIFT(X, PSRLD, "psrld", 0x72, 2, 0xd2) \
    X86_LANE_SHIFT(X, PSRAD, "psrad", 0x72, 4, 0xe2) \
    X86_LANE_SHIFT(X, PSLLD, "pslld", 0x72, 6, 0xf2) \
    X86_LANE_SHIFT(X, PSRLQ, "psrlq", 0x73, 2, 0xd3) \
    X86_SSE_SHIFT(X, PSRLDQ, "psrldq", 0x73, 3) \
    X86_LANE_SHIFT(X, PSLLQ, "psllq", 0x73, 6, 0xf3) \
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
    X86_SSE_BYTE(X, PSHUFD, "pshufd", 0x66, 0x0f70) \
    X86_SSE_BYTE(X, PSHUFLW, "pshuflw", 0xf2, 0x0f70) \
    X86_SSE_BYTE(X, PSHUFHW, "pshufhw", 0xf3, 0x0f70) \
    X86_SSE_BYTE(X, SHUFPS, "shufps", 0, 0x0fc6) \
    X(PINSRW, "pinsrw I, L, X", 0x66, 0x0fc4, X86_MODRM, X86_BYTE, 0, 0) \
    X86_PLAIN(X, PSHUFB, "pshufb Y, X", 0x66, 0x0f3800, X86_MODRM) /* this and the next five need SSE4.1 */ \
    X86_PLAIN(X, PMULLD, "pmulld Y, X", 0x66, 0x0f3840, X86_MODRM) \
    X86_SSE_BYTE(X, ROUNDPS, "roundps", 0x66, 0x0f3a08) \
    X86_SSE_BYTE(X, ROUNDPD, "roundpd", 0x66, 0x0f3a09) \
    X86_SSE_BYTE(X, ROUNDSS, "roundss", 0x66, 0x0f3a0a) \
    X86_SSE_BYTE(X, ROUNDSD, "roundsd", 0x66, 0x0f3a0b) \
    X86_PLAIN(X, FLD32, "flds A", 0, 0xd9, 0) \
    X86_PLAIN(X, FLD64, "fldl A", 0, 0xdd, 0) \
    X86_PLAIN(X, FLD80, "fldt A", 0, 0xdb, 5) \
    X86_PLAIN(X, FILD64, "fildll A", 0, 0xdf, 5) \
    X86_PLAIN(X, FSTP32, "fstps A", 0, 0xd9, 3) \
    X86_PLAIN(X, FSTP64, "fstpl A", 0, 0xdd, 3) \
    X86_PLAIN(X, FSTP80, "fstpt A", 0, 0xdb, 7) \
    X86_PLAIN(X, FPOP, "fstp %st(0)", 0, 0xddd8, X86_BARE) \
    X86_PLAIN(X, FADDP, "faddp %st, %st(1)", 0, 0xdec1, X86_BARE) \
    X86_PLAIN(X, FMULP, "fmulp %st, %st(1)", 0, 0xdec9, X86_BARE) \
    X86_PLAIN(X, FSUBP, "fsubrp %st, %st(1)", 0, 0xdee9, X86_BARE) /* AT&T exchanges the names of these two */ \
    X86_PLAIN(X, FDIVP, "fdivrp %st, %st(1)", 0, 0xdef9, X86_BARE) \
    X86_PLAIN(X, FPATAN, "fpatan", 0, 0xd9f3, X86_BARE) \
    X86_PLAIN(X, FSQRT, "fsqrt", 0, 0xd9fa, X86_BARE) \
    X86_FORM(X, FUCOMIP, "fucomip %st(1), %st", 0, 0xdfe9, X86_BARE, X86_SETS_FLAGS) \
    /* These are only for intrinsics. */ \
    X86_SSE(X, RCPPS, "rcpps", 0, 0x53) \
    X86_SSE(X, RCPSS, "rcpss", 0xf3, 0x53) \
    X86_SSE(X, RSQRTPS, "rsqrtps", 0, 0x52) \
    X86_SSE(X, RSQRTSS, "rsqrtss", 0xf3, 0x52) \
    X86_SSE(X, CVTPS2DQ, "cvtps2dq", 0x66, 0x5b) \
    X86_SSE(X, CVTPD2DQ, "cvtpd2dq", 0xf2, 0xe6) \
    X86_SSE(X, PACKSSWB, "packsswb", 0x66, 0x63) \
    X86_SSE(X, PMADDWD, "pmaddwd", 0x66, 0xf5) \
    X86_SSE(X, PSADBW, "psadbw", 0x66, 0xf6) \
    X86_SSE(X, ADDSUBPS, "addsubps", 0xf2, 0xd0) \
    X86_SSE(X, ADDSUBPD, "addsubpd", 0x66, 0xd0) \
    X86_SSE(X, HADDPS, "haddps", 0xf2, 0x7c) \
    X86_SSE(X, HADDPD, "haddpd", 0x66, 0x7c) \
    X86_SSE(X, HSUBPS, "hsubps", 0xf2, 0x7d) \
    X86_SSE(X, HSUBPD, "hsubpd", 0x66, 0x7d) \
    X86_PLAIN(X, PHADDW, "phaddw Y, X", 0x66, 0x0f3801, X86_MODRM) \
    X86_PLAIN(X, PHADDD, "phaddd Y, X", 0x66, 0x0f3802, X86_MODRM) \
    X86_PLAIN(X, PHADDSW, "phaddsw Y, X", 0x66, 0x0f3803, X86_MODRM) \
    X86_PLAIN(X, PMADDUBSW, "pmaddubsw Y, X", 0x66, 0x0f3804, X86_MODRM) \
    X86_PLAIN(X, PHSUBW, "phsubw Y, X", 0x66, 0x0f3805, X86_MODRM) \
    X86_PLAIN(X, PHSUBD, "phsubd Y, X", 0x66, 0x0f3806, X86_MODRM) \
    X86_PLAIN(X, PHSUBSW, "phsubsw Y, X", 0x66, 0x0f3807, X86_MODRM) \
    X86_PLAIN(X, PSIGNB, "psignb Y, X", 0x66, 0x0f3808, X86_MODRM) \
    X86_PLAIN(X, PSIGNW, "psignw Y, X", 0x66, 0x0f3809, X86_MODRM) \
    X86_PLAIN(X, PSIGND, "psignd Y, X", 0x66, 0x0f380a, X86_MODRM) \
    X86_PLAIN(X, PMULHRSW, "pmulhrsw Y, X", 0x66, 0x0f380b, X86_MODRM) \
    X86_PLAIN(X, PACKUSDW, "packusdw Y, X", 0x66, 0x0f382b, X86_MODRM) \
    X86_PLAIN(X, PHMINPOSUW, "phminposuw Y, X", 0x66, 0x0f3841, X86_MODRM) \
    X86_SSE_BYTE(X, INSERTPS, "insertps", 0x66, 0x0f3a21) \
    X86_SSE_BYTE(X, DPPS, "dpps", 0x66, 0x0f3a40) \
    X86_SSE_BYTE(X, DPPD, "dppd", 0x66, 0x0f3a41) \
    X86_SSE_BYTE(X, MPSADBW, "mpsadbw", 0x66, 0x0f3a42) \
    X(PCMPESTRM, "pcmpestrm I, Y, X", 0x66, 0x0f3a60, X86_MODRM, X86_BYTE, X86_SETS_FLAGS, 0) \
    X(PCMPESTRI, "pcmpestri I, Y, X", 0x66, 0x0f3a61, X86_MODRM, X86_BYTE, X86_SETS_FLAGS, 0) \
    X(PCMPISTRM, "pcmpistrm I, Y, X", 0x66, 0x0f3a62, X86_MODRM, X86_BYTE, X86_SETS_FLAGS, 0) \
    X(PCMPISTRI, "pcmpistri I, Y, X", 0x66, 0x0f3a63, X86_MODRM, X86_BYTE, X86_SETS_FLAGS, 0) \
    X86_FORM(X, PTEST, "ptest Y, X", 0x66, 0x0f3817, X86_MODRM, X86_SETS_FLAGS) \
    X86_FORM(X, CVTSS2SI, "cvtss2si Y, R", 0xf3, 0x0f2d, X86_MODRM, X86_WIDE) \
    X86_FORM(X, CVTSD2SI, "cvtsd2si Y, R", 0xf2, 0x0f2d, X86_MODRM, X86_WIDE) \
    X86_FORM(X, CRC32_RM8, "crc32b B, R", 0xf2, 0x0f38f0, X86_MODRM, X86_BYTE_PLACE) \
    X86_FORM(X, CRC32_RM, "crc32Z M, R", 0xf2, 0x0f38f1, X86_MODRM, X86_WIDE) \
    X86_PLAIN(X, AESIMC, "aesimc Y, X", 0x66, 0x0f38db, X86_MODRM) \
    X86_PLAIN(X, AESENC, "aesenc Y, X", 0x66, 0x0f38dc, X86_MODRM) \
    X86_PLAIN(X, AESENCLAST, "aesenclast Y, X", 0x66, 0x0f38dd, X86_MODRM) \
    X86_PLAIN(X, AESDEC, "aesdec Y, X", 0x66, 0x0f38de, X86_MODRM) \
    X86_PLAIN(X, AESDECLAST, "aesdeclast Y, X", 0x66, 0x0f38df, X86_MODRM) \
    X86_SSE_BYTE(X, AESKEYGENASSIST, "aeskeygenassist", 0x66, 0x0f3adf) \
    X86_SSE_BYTE(X, PCLMULQDQ, "pclmulqdq", 0x66, 0x0f3a44) \
    X86_PLAIN(X, PAUSE, "pause", 0xf3, 0x90, X86_BARE) \
    X86_PLAIN(X, LFENCE, "lfence", 0, 0x0faee8, X86_BARE) \
    X86_PLAIN(X, SFENCE, "sfence", 0, 0x0faef8, X86_BARE) \
    X86_PLAIN(X, LDMXCSR, "ldmxcsr A", 0, 0x0fae, 2) \
    X86_PLAIN(X, STMXCSR, "stmxcsr A", 0, 0x0fae, 3) \
    X86_PLAIN(X, CLFLUSH, "clflush A", 0, 0x0fae, 7)
// clang-format on

typedef enum X86Form {
#define X(form, ...) X86_##form,
    X86_FORMS(X)
#undef X
        X86_FORM_COUNT
} X86Form;

// The other forms of an X86_ALU instruction, from its _RM one; and of a shift, from the one with an
// immediate.
#define X86_TO_MEMORY(form) ((X86Form)((form) + 1))
#define X86_WITH_IMMEDIATE(form) ((X86Form)((form) + 2))
#define X86_BY_CL(form) ((X86Form)((form) + 1))
#define X86_BY_VECTOR(form) ((X86Form)((form) + 1))

typedef struct X86FormInfo {
    const char *text;
    uint8_t prefix;
    uint32_t opcode;
    uint8_t operands, immediate, properties, shortcut;
} X86FormInfo;

extern const X86FormInfo x86_forms[X86_FORM_COUNT];

#endif
