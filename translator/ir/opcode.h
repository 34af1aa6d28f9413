// Every IR operation, once. The reader makes "source" IR, with LLVM's types and operations. The legaliser
// turns it into "legal" IR, in which each value fits one register: i32, a word, a float or 128 bits.
#ifndef TRANSLATOR_IR_OPCODE_H
#define TRANSLATOR_IR_OPCODE_H

#include <stdint.h>

enum {
    IR_OPERAND_LIST = 0xff, // operand count: `count` operands in `list`

    IR_EFFECT = 1, // kept even if unused, and loads do not move across it
    IR_COMMUTES = 2,
    IR_TERMINATOR = 4, // ends a block; its successors are the block's edges
    IR_FLOATING = 8,   // a constant: available everywhere, wherever it stands
    IR_ENDS = IR_EFFECT | IR_TERMINATOR,
};

// X(opcode, name, operand count, properties). Comments name fields of IrInstruction.
// clang-format off
#define IR_OPCODES(X) \
    X(NONE, "none", 0, 0) \
    /* Both forms. */ \
    X(PARAMETER, "parameter", 0, 0)                 /* index */ \
    X(PHI, "phi", 0, 0)                             /* its inputs are the arguments of the edges */ \
    X(ADD, "add", 2, IR_COMMUTES) \
    X(SUB, "sub", 2, 0) \
    X(MUL, "mul", 2, IR_COMMUTES) \
    X(UDIV, "udiv", 2, 0) \
    X(SDIV, "sdiv", 2, 0) \
    X(UREM, "urem", 2, 0) \
    X(SREM, "srem", 2, 0) \
    X(SHL, "shl", 2, 0)                             /* legal: all lanes shift by one amount */ \
    X(LSHR, "lshr", 2, 0) \
    X(ASHR, "ashr", 2, 0) \
    X(AND, "and", 2, IR_COMMUTES)                   /* legal: these three also take floats */ \
    X(OR, "or", 2, IR_COMMUTES) \
    X(XOR, "xor", 2, IR_COMMUTES) \
    X(FADD, "fadd", 2, IR_COMMUTES) \
    X(FSUB, "fsub", 2, 0) \
    X(FMUL, "fmul", 2, IR_COMMUTES) \
    X(FDIV, "fdiv", 2, 0) \
    X(ICMP, "icmp", 2, 0)                           /* predicate, from; legal: 0 or 1, or a lane mask */ \
    X(FCMP, "fcmp", 2, 0) \
    X(SELECT, "select", 3, 0)                       /* a ? b : c */ \
    X(FPTOSI, "fptosi", 1, 0)                       /* from; legal vectors convert their low lanes */ \
    X(SITOFP, "sitofp", 1, 0) \
    X(FPTRUNC, "fptrunc", 1, 0) \
    X(FPEXT, "fpext", 1, 0) \
    X(LOAD, "load", 1, 0)                           /* flags; legal: size, zero-extended */ \
    X(STORE, "store", 2, IR_EFFECT)                 /* b to address a */ \
    X(CALL, "call", IR_OPERAND_LIST, IR_EFFECT)     /* callee, arguments; index of the signature */ \
    X(JUMP, "br", 0, IR_ENDS) \
    X(BRANCH, "br", 1, IR_ENDS)                     /* the first edge if true */ \
    X(INDIRECT_JUMP, "indirectbr", 1, IR_ENDS) \
    X(INVOKE, "invoke", 0, IR_ENDS)                 /* the call before it returned, or unwound */ \
    X(RETURN, "ret", IR_OPERAND_LIST, IR_ENDS) \
    X(UNREACHABLE, "unreachable", 0, IR_ENDS) \
    /* Source only. */ \
    X(FREM, "frem", 2, 0) \
    X(FNEG, "fneg", 1, 0) \
    X(TRUNC, "trunc", 1, 0) \
    X(ZEXT, "zext", 1, 0) \
    X(SEXT, "sext", 1, 0) \
    X(RESIZE, "pointer cast", 1, 0)                 /* truncates or zero-extends */ \
    X(FPTOUI, "fptoui", 1, 0) \
    X(UITOFP, "uitofp", 1, 0) \
    X(BITCAST, "bitcast", 1, 0) \
    X(FREEZE, "freeze", 1, 0) \
    X(ELEMENT_ADDRESS, "getelementptr", IR_OPERAND_LIST, 0) /* index holds the element type */ \
    X(ALLOCA, "alloca", 1, 0)                       /* a elements of type from; alignment */ \
    X(ATOMIC_UPDATE, "atomicrmw", 2, IR_EFFECT)     /* predicate holds LLVM's operation code */ \
    X(ATOMIC_EXCHANGE, "cmpxchg", 3, IR_EFFECT) \
    X(FENCE, "fence", 0, IR_EFFECT) \
    X(EXTRACT_VALUE, "extractvalue", 1, 0)          /* path */ \
    X(INSERT_VALUE, "insertvalue", 2, 0) \
    X(EXTRACT_ELEMENT, "extractelement", 2, 0) \
    X(INSERT_ELEMENT, "insertelement", 3, 0) \
    X(SHUFFLE_VECTOR, "shufflevector", 3, 0) \
    X(LANDING_PAD, "landingpad", IR_OPERAND_LIST, IR_EFFECT) /* clauses; predicate is 1 for a cleanup */ \
    X(SWITCH, "switch", IR_OPERAND_LIST, IR_ENDS)   /* item i > 0 selects edge i; edge 0 is the default */ \
    X(ASSEMBLY_JUMP, "callbr", 0, IR_ENDS)          /* the asm goto before it fell through, or chose a later edge */ \
    X(RESUME, "resume", 1, IR_ENDS) \
    /* Legal only. */ \
    X(CONSTANT, "constant", 0, IR_FLOATING)         /* bits, or 16 bytes */ \
    X(SYMBOL, "symbol", 0, IR_FLOATING)             /* global `index`, plus bits */ \
    X(BLOCK_ADDRESS, "blockaddress", 0, IR_FLOATING) /* source block `count` of global `index` */ \
    X(FRAME, "frame", 0, IR_FLOATING)               /* local `index`, plus bits */ \
    X(THREAD_ADDRESS, "thread-local", 0, 0)         /* global `index`; `count` is the symbol of any thread_helper */ \
    X(RESULT, "result", 1, 0)                       /* a further result of a, which it follows directly */ \
    X(SIGN_EXTEND, "sign-extend", 1, 0)             /* the low `size` bytes; may also turn i32 into i64 */ \
    X(ZERO_EXTEND, "zero-extend", 1, 0)             /* i32 to i64 */ \
    X(LOW_HALF, "low-half", 1, 0)                   /* i64 to i32 */ \
    X(UMUL_HIGH, "umul-high", 2, IR_COMMUTES)       /* the upper halves of products, on vectors */ \
    X(SMUL_HIGH, "smul-high", 2, IR_COMMUTES) \
    X(UADD_SATURATE, "uadd-saturate", 2, IR_COMMUTES) /* these five too are only on vectors */ \
    X(SADD_SATURATE, "sadd-saturate", 2, IR_COMMUTES) \
    X(USUB_SATURATE, "usub-saturate", 2, 0) \
    X(SSUB_SATURATE, "ssub-saturate", 2, 0) \
    X(AVERAGE, "average", 2, IR_COMMUTES)           /* unsigned, and rounded up */ \
    X(SHIFT_LANES, "shift-lanes", 2, 0)             /* each to the left by its lane of b; predicate: signed */ \
    X(AND_NOT, "and-not", 2, 0)                     /* ~a & b, on vectors */ \
    X(ADD_PAIR, "add-pair", 4, 0)                   /* b:a + d:c; the high word is a RESULT */ \
    X(SUB_PAIR, "sub-pair", 4, 0) \
    X(ICMP_PAIR, "icmp-pair", 4, 0)                 /* only "less" and "greater or equal" */ \
    X(UMUL_WIDE, "umul-wide", 2, 0) \
    X(SMUL_WIDE, "smul-wide", 2, 0) \
    X(FUNNEL_LEFT, "funnel-left", 3, 0)             /* the high word of a:b << c */ \
    X(FUNNEL_RIGHT, "funnel-right", 3, 0)           /* the low word of a:b >> c */ \
    X(LEADING_ZEROS, "leading-zeros", 1, 0)         /* unspecified for 0, like the next */ \
    X(TRAILING_ZEROS, "trailing-zeros", 1, 0) \
    X(BYTE_SWAP, "byte-swap", 1, 0) \
    X(FSQRT, "fsqrt", 1, 0) \
    X(FARCTAN, "farctan", 2, 0)                     /* the angle of the point (b, a) */ \
    X(FROUND, "fround", 1, 0)                       /* to a whole number; predicate holds an IrRounding */ \
    X(MULTIPLY_ADD, "multiply-add", 3, 0)           /* a * b + c, rounded once */ \
    X(TO_HALF, "to-half", 1, 0)                     /* from; the result lies in the low bits of a float */ \
    X(FLOAT_TO_WORDS, "float-to-words", 1, 0)       /* a double's high word is a RESULT */ \
    X(FLOAT_FROM_WORDS, "float-from-words", 2, 0)   /* b:a; for a float, b is a */ \
    X(PAIR_TO_FLOAT, "pair-to-float", 2, 0)         /* the integer b:a; predicate is 1 if it is signed */ \
    X(TO_VECTOR, "to-vector", 1, 0)                 /* a scalar's bits in the low bytes */ \
    X(FROM_VECTOR, "from-vector", 1, 0) \
    X(SHUFFLE, "shuffle", 2, 0)                     /* bytes: 16 indices into b:a, or IR_ANY_BYTE */ \
    X(STACK_ALLOCATE, "stack-allocate", 1, IR_EFFECT) /* a is a multiple of the stack's alignment */ \
    X(STACK_SAVE, "stack-save", 0, IR_EFFECT) \
    X(STACK_RESTORE, "stack-restore", 1, IR_EFFECT) \
    X(FRAME_ADDRESS, "frame-address", 0, 0)         /* `index` frames up, like the next */ \
    X(RETURN_ADDRESS, "return-address", 0, 0) \
    X(VARARGS_START, "varargs-start", 1, IR_EFFECT) \
    X(EXCEPTION, "exception", 0, IR_EFFECT)         /* the unwinder's pointer; its selector is a RESULT */ \
    X(COMPARE_SWAP, "compare-swap", 3, IR_EFFECT)   /* `size` bytes at a become c if they are b; gives them */ \
    X(SWAP, "swap", 2, IR_EFFECT)                   /* they become b */ \
    X(FETCH_ADD, "fetch-add", 2, IR_EFFECT)         /* they grow by b */ \
    X(ORDER, "order", 0, IR_EFFECT)                 /* a fence between all accesses, for all threads */ \
    X(STACK_GUARD, "stack-guard", 0, IR_EFFECT)     /* the thread's own value for guards */ \
    X(STATEMENT, "statement", IR_OPERAND_LIST, IR_EFFECT) /* inline assembly; index of the IrStatement */ \
    X(NATIVE, "native", IR_OPERAND_LIST, 0)         /* for a target's own intrinsic; it gives `index` a meaning */ \
    X(NATIVE_EFFECT, "native-effect", IR_OPERAND_LIST, IR_EFFECT) \
    X(BARRIER, "barrier", 0, IR_EFFECT) \
    X(TRAP, "trap", 0, IR_EFFECT) \
    X(JUMP_TABLE, "jump-table", 1, IR_ENDS)         /* takes edge list[a]; the list has `index` items */
// clang-format on

typedef enum IrOpcode {
#define X(opcode, name, operands, properties) IR_##opcode,
    IR_OPCODES(X)
#undef X
        IR_OPCODE_COUNT
} IrOpcode;

typedef struct IrOpcodeInfo {
    const char *name;
    uint8_t operand_count, properties;
} IrOpcodeInfo;

extern const IrOpcodeInfo ir_opcodes[];

// LLVM's numbering. A float predicate is the set of outcomes that it accepts.
typedef enum IrPredicate {
    IR_FLOAT_FALSE = 0,
    IR_FLOAT_EQUAL = 1,
    IR_FLOAT_GREATER = 2,
    IR_FLOAT_LESS = 4,
    IR_FLOAT_UNORDERED = 8,
    IR_FLOAT_TRUE = 15,
    IR_EQ = 32,
    IR_NE,
    IR_UGT,
    IR_UGE,
    IR_ULT,
    IR_ULE,
    IR_SGT,
    IR_SGE,
    IR_SLT,
    IR_SLE,
} IrPredicate;

// The last two use the current mode, with and without signalling an inexact result.
typedef enum IrRounding {
    IR_ROUND_TO_EVEN,
    IR_ROUND_DOWN,
    IR_ROUND_UP,
    IR_ROUND_TO_ZERO,
    IR_ROUND_AS_SET,
    IR_ROUND_QUIETLY
} IrRounding;

typedef struct IrPredicateInfo {
    IrPredicate inverse, swapped, unsigned_form;
    uint8_t outcomes; // IR_FLOAT_EQUAL, _GREATER and _LESS
} IrPredicateInfo;

// For integer predicates.
const IrPredicateInfo *ir_predicate(IrPredicate predicate);

#endif
