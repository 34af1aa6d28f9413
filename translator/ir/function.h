// A function in SSA form: one array of instructions, with blocks as ranges of it.
// The per-function arena owns everything that an IrFunction points to.
#ifndef TRANSLATOR_IR_FUNCTION_H
#define TRANSLATOR_IR_FUNCTION_H

#include "translator/ir/byte_list.h"
#include "translator/ir/opcode.h"
#include "translator/ir/type.h"

// The index of the instruction that defines it. Instruction 0 is a placeholder, so 0 means "no value".
// In source IR, VALUE_CONSTANT marks the number of a Constant instead.
typedef uint32_t Value;

#define VALUE_NONE 0U
#define VALUE_CONSTANT 0x80000000U
#define INDEX_NONE UINT32_MAX

// Two words, or the two results of one instruction.
typedef struct ValuePair {
    Value low, high;
} ValuePair;

enum { IR_VECTOR_BYTES = 16, IR_ANY_BYTE = 0xff };

// With 64-bit addresses, a symbol or a local takes only offsets below this, which instructions can hold.
enum { IR_OFFSET_LIMIT = 1 << 19 };

enum {
    IR_VOLATILE = 1,
    IR_ATOMIC = 2,
    IR_UNALIGNED = 4,     // source only: to less than 4 bytes
    IR_ONLY_RELEASES = 8, // of an atomic store: later loads may pass it
};

// The least size of the gap below a stack.
enum { IR_PAGE_SIZE = 4096 };

typedef struct IrInstruction {
    uint8_t opcode;
    union {
        uint8_t predicate;
        uint8_t size;
        bool is_rarely_true; // of a legal branch
    };
    // Legal integers: the value is the zero extension, and the sign extension, of this many low bits.
    uint8_t unsigned_bits, signed_bits;
    Type type;
    union {
        Value operands[4];
        struct {
            Value a, b;
            union {
                Value c;
                uint32_t flags;
            };
            union {
                Value d;
                Type from;
                uint32_t access_alignment; // of a load, store or atomic operation; 0 if unspecified
            };
        };
        struct {
            uint32_t count;
            union {
                uint32_t index;
                uint32_t alignment;
            };
            union {
                Value *list;
                uint64_t bits;
                const uint8_t *bytes;
                const uint32_t *path; // member indices, ended by INDEX_NONE
            };
        };
    };
} IrInstruction;

// Phis come first in their block, and the terminator last.
typedef struct IrBlock {
    uint32_t first, end;
    uint32_t phi_count;
    uint32_t first_edge, edge_count;
} IrBlock;

typedef struct IrEdge {
    uint32_t from, to;
    Value *arguments; // one for each phi of `to`; edges between the same blocks may share them
} IrEdge;

enum {
    IR_PARAMETER_ZERO_EXTEND = 1,
    IR_PARAMETER_SIGN_EXTEND = 2,
    IR_PARAMETER_IN_REGISTER = 4,
    IR_PARAMETER_BY_VALUE = 8, // the address of `size` bytes, which are passed as a copy
    IR_PARAMETER_RESULT_ADDRESS = 16,
    IR_PARAMETER_SPLIT = 32, // legal IR: the first word of an integer with this `size` and `alignment`
};

typedef struct IrParameter {
    Type type;
    uint32_t flags;
    uint32_t size, alignment;
    uint32_t stack_alignment; // that it asks for if it goes on the stack, or 0
    // Legal IR: this is part number `part` of a source value of type `whole`, within a scalar or vector
    // `leaf`.
    Type whole, leaf;
    uint32_t part;
} IrParameter;

enum {
    IR_FUNCTION_VARIADIC = 1,
    IR_FUNCTION_RETURNS_TWICE = 2,
    IR_FUNCTION_NO_UNWIND = 4,
    IR_FUNCTION_UNWIND_TABLE = 8,
    IR_FUNCTION_COLD = 16,
    IR_FUNCTION_FRAME_POINTER = 32,
    IR_FUNCTION_CLOBBERS_ALL = 64,   // not even callee-saved registers survive
    IR_FUNCTION_OTHER_VECTORS = 128, // built for a processor that passes vectors in other registers, or none
    IR_FUNCTION_NO_VECTOR_REGISTERS = 256, // nor those of floats
    IR_FUNCTION_TAIL_CALL = 512,           // of a call: it may become a jump
    IR_FUNCTION_KEEPS_FRAME = 1024,        // none of its calls may
    IR_FUNCTION_NO_BUILTINS = 2048,        // library functions may not be what their names say
    IR_FUNCTION_NO_EXTENDED_FLOATS = 4096,
    IR_FUNCTION_NO_IMPLICIT_VECTORS =
        8192, // their registers serve only where the source has floats or vectors
    IR_FUNCTION_NO_JUMP_TABLES = 16384,
    IR_FUNCTION_UNIQUE_CALLS = 32768,    // of a call, and so of its caller: no code is merged or copied
    IR_FUNCTION_REQUIRED_JUMP = 1 << 16, // of a call, and so of its caller: it must become a jump
    // A guard lies above the locals: if there are arrays, also if an address is taken, or always.
    IR_FUNCTION_GUARDS_ARRAYS = 1 << 17,
    IR_FUNCTION_GUARDS_ADDRESSES = 1 << 18,
    IR_FUNCTION_GUARDS_ALWAYS = 1 << 19,
    IR_FUNCTION_PROBES_STACK = 1 << 20,  // the stack pointer passes no page without touching it
    IR_FUNCTION_MARKS_TARGETS = 1 << 21, // indirect branches may land only on marks
    IR_FUNCTION_UNMARKED = 1 << 22,      // its entry has none
    IR_FUNCTION_SIGNS_SAVED_RETURN = 1 << 23,
    IR_FUNCTION_SIGNS_EVERY_RETURN = 1 << 24,
    IR_FUNCTION_SHADOW_STACK = 1 << 25,    // each return must match its call
    IR_FUNCTION_EXCHANGES_PAIRS = 1 << 26, // its processor has atomics of two words
    IR_FUNCTION_GUARDS = IR_FUNCTION_GUARDS_ARRAYS | IR_FUNCTION_GUARDS_ADDRESSES | IR_FUNCTION_GUARDS_ALWAYS,
};

// LLVM's numbering.
enum { IR_CONVENTION_C = 0, IR_CONVENTION_FAST = 8 };

// Of a function, or of one call with its actual arguments. Source IR has at most one result.
typedef struct IrSignature {
    uint32_t convention, flags;
    uint32_t parameter_count, result_count;
    IrParameter *parameters, *results;
    uint32_t handler;          // legal calls: 1 + the index of the IrHandler that it unwinds to, or 0
    const char *trap_function; // source calls: what llvm.trap calls, or NULL
} IrSignature;

// In a frame with a guard, each kind lies above those before it, so that an overrun meets the guard first.
typedef enum IrExposure { IR_UNEXPOSED, IR_EXPOSED_ADDRESS, IR_EXPOSED_ARRAY, IR_GUARD } IrExposure;

// Stack memory of a fixed size.
typedef struct IrLocal {
    uint32_t size, alignment;
    IrExposure exposure;
} IrLocal;

// Where a call unwinds to. A positive action catches caught_types[action - 1], a negative one is the
// filter at filters[-1 - action], and 0 is a cleanup.
typedef struct IrHandler {
    uint32_t block;
    uint32_t action_count;
    const int32_t *actions;
} IrHandler;

typedef struct IrExceptions {
    VECTOR(IrHandler) handlers;
    VECTOR(uint32_t) caught_types; // globals; INDEX_NONE catches everything
    ByteList filters;              // lists of positive actions in LEB128, each ended by 0
} IrExceptions;

// In the text of a statement: a label that is its alone, to which more may be added.
#define IR_STATEMENT_LABEL "\2"
// Two of these, with the number of a local between them, stand for its place in the frame.
#define IR_STATEMENT_LOCAL "\3"

// Inline assembly whose operands have their registers. Results follow it as they do a call.
typedef struct IrStatement {
    const char *text;
    uint32_t result_count;
    const uint8_t *registers; // of the results, and then of the operands, as the allocator numbers them
    uint64_t clobbers;
} IrStatement;

// A line of the source. `file` is NULL if it is not known.
typedef struct IrPlace {
    const char *file;
    uint32_t line;
} IrPlace;

// By instruction. It may stop short, and is empty without debug information.
typedef VECTOR(IrPlace) IrPlaceList;

static inline IrPlace ir_place_at(const IrPlaceList *places, size_t index) {
    return index < places->count ? places->items[index] : (IrPlace){0};
}

// Gives the place to those of the first `count` instructions that the list does not yet reach.
static inline void ir_extend_places(Arena *arena, IrPlaceList *places, size_t count, IrPlace place) {
    while (places->count < count)
        VECTOR_PUSH(arena, places, place);
}

typedef struct Constant Constant;

typedef struct IrFunction {
    uint32_t global;
    IrSignature signature;
    VECTOR(IrInstruction) instructions;
    VECTOR(IrBlock) blocks; // block 0 is the entry
    VECTOR(IrEdge) edges;
    VECTOR(IrSignature) signatures;
    IrPlace start; // of its body
    IrPlaceList places;

    // Source IR: the constants that are numbered after the module's.
    VECTOR(Constant) constants;

    // Legal IR.
    VECTOR(uint32_t) order; // the blocks in use, dominators first
    VECTOR(IrLocal) locals;
    VECTOR(IrStatement) statements;
    TextList helpers; // names of library functions, numbered as symbols after the module's globals
    TextList warnings;
    IrExceptions exceptions;
    uint32_t *address_blocks; // for each source block, the block that stands at its address, or INDEX_NONE
    uint32_t source_block_count;
} IrFunction;

static inline IrInstruction *ir_at(const IrFunction *function, Value value) {
    return &function->instructions.items[value];
}

static inline bool ir_has_property(const IrInstruction *instruction, unsigned property) {
    return ir_opcodes[instruction->opcode].properties & property;
}

static inline bool ir_has_effect(const IrInstruction *instruction) {
    return ir_has_property(instruction, IR_EFFECT) || (instruction->opcode == IR_LOAD && instruction->flags);
}

static inline uint32_t ir_operand_count(const IrInstruction *instruction) {
    uint32_t count = ir_opcodes[instruction->opcode].operand_count;
    return count == IR_OPERAND_LIST ? instruction->count : count;
}

static inline Value *ir_operands(IrInstruction *instruction) {
    bool listed = ir_opcodes[instruction->opcode].operand_count == IR_OPERAND_LIST;
    return listed ? instruction->list : instruction->operands;
}

// Legal IR: whether values of this type fill a vector register. An x86_fp80 or fp128 travels in one too.
static inline bool ir_is_wide(Type type) {
    return type_is_vector(type) || type == TYPE_F80 || type == TYPE_F128;
}

// Legal IR: true for an integer constant, which is then stored zero-extended.
static inline bool ir_integer_constant(const IrFunction *function, Value value, uint64_t *bits) {
    const IrInstruction *instruction = ir_at(function, value);
    if (instruction->opcode != IR_CONSTANT || !type_is_scalar_integer(instruction->type))
        return false;
    *bits = instruction->bits;
    return true;
}

#endif
