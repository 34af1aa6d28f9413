// Machine code in SSA form, from selection to emission. The target gives instructions their meaning; shared
// code sees only their operands' constraints. The function's arena owns everything here.
#ifndef TRANSLATOR_CODEGEN_MACHINE_H
#define TRANSLATOR_CODEGEN_MACHINE_H

#include "translator/emit/code.h"
#include "translator/ir/flow.h"
#include "translator/ir/module.h"

typedef uint64_t RegisterSet;

typedef enum RegisterClass { CLASS_INTEGER, CLASS_VECTOR, CLASS_COUNT } RegisterClass;

// A register's number, or one of these.
typedef uint32_t Location;

enum {
    REGISTER_LIMIT = 63,
    LOCATION_HOME = REGISTER_LIMIT, // the value's own slot, or the constant that it is
    LOCATION_FRAME,                 // plus the index of a frame object
};

#define REGISTER_ANY (((RegisterSet)1 << REGISTER_LIMIT) - 1)
// The empty set for LOCATION_HOME.
#define REGISTER_BIT(number) ((RegisterSet)1 << (number)&REGISTER_ANY)

typedef enum ValueKind {
    VALUE_ORDINARY,
    VALUE_INCOMING, // a parameter that is in its slot from the start
    // Constants have no definition, and are made afresh for each use.
    VALUE_IMMEDIATE, // can be stored without a register
    VALUE_ADDRESS,   // of a frame object
    VALUE_POOLED,    // in the function's data, or all zeros if `constant` is a number
} ValueKind;

// Legal IR values keep their numbers here, and temporaries follow.
typedef struct MachineValue {
    uint8_t kind, register_class, size;
    union {
        uint32_t slot; // a frame object, if it needs one
        Reference constant;
    };
} MachineValue;

typedef enum OperandRole {
    ROLE_USE,
    ROLE_USE_ANYWHERE, // may stay in its slot
    ROLE_TIED,         // is copied into the register of operand 0, the definition, before the instruction
    ROLE_DEFINE,       // may get the register of any use
} OperandRole;

typedef struct MachineOperand {
    RegisterSet allowed;
    Value value;
    uint8_t role;
    uint8_t field;    // for the target
    uint8_t location; // from the allocator: a register or LOCATION_HOME
} MachineOperand;

enum {
    MACHINE_COMMUTES = 1, // the values of operands 1 (tied) and 2 may be exchanged
    MACHINE_CALLS = 2,
    MACHINE_PLAIN_JUMP = 4, // a terminator that only goes to its one edge
    MACHINE_RESUMES = 8,    // a call that may return again, by an indirect jump
};

// Moves may be inserted before any instruction, so they must leave condition flags alone.
typedef struct MachineInstruction {
    RegisterSet clobbers;
    uint32_t first_operand;
    uint8_t operand_count, properties;
    // For the target.
    uint8_t size, condition, scale;
    uint16_t form;
    uint16_t popped;  // bytes that the callee releases, or that make way for pushes
    uint32_t handler; // of a call, as in IrSignature
    Reference displacement, immediate;
} MachineInstruction;

// `value` gives the class and size, and is the constant if `from` is LOCATION_HOME.
typedef struct MachineMove {
    uint32_t before; // an instruction; unused on an edge
    Value value;
    Location to, from;
} MachineMove;

typedef VECTOR(MachineMove) MoveList;

typedef struct MachineEdge {
    uint32_t from, to;
    const Value *arguments;
    float frequency;
    uint32_t first_move, move_count; // in edge_moves
} MachineEdge;

// Blocks are numbered in the order of their Flow, and their instructions follow that order too.
typedef struct MachineBlock {
    uint32_t first, end;
    uint32_t first_edge, edge_count;
    const Value *phis;
    uint32_t phi_count;
    uint32_t first_move, end_move;
    const IrInstruction *terminator;
} MachineBlock;

typedef struct FrameObject {
    uint32_t size, alignment;
    int32_t offset; // incoming: from the first stack argument; others: set by the target's frame layout
    bool is_incoming;
    uint8_t exposure; // an IrExposure
} FrameObject;

typedef struct MachineFunction {
    Arena *arena;
    Arena *scratch; // for what only the allocator needs; `arena`, unless the caller lends another
    Failure *failure;
    const Module *module;
    const IrFunction *ir;
    Flow flow;         // its predecessors go by IR block; edges have the same numbers in both
    bool is_optimized; // by the recipe O2
    MachineBlock *blocks;
    MachineEdge *edges;
    uint32_t block_count;
    VECTOR(MachineInstruction) instructions;
    IrPlaceList places;
    VECTOR(MachineOperand) operands;
    VECTOR(MachineValue) values;
    VECTOR(FrameObject) frame; // starts with the IR's locals
    ByteList data;

    // From the target's selector.
    RegisterSet allocatable[CLASS_COUNT], callee_saved;
    RegisterSet half_saved;              // those of callee_saved of which a call keeps only the low 8 bytes
    uint8_t register_sizes[CLASS_COUNT]; // in bytes; 4 and 16 unless the target says otherwise
    uint32_t outgoing_size, popped_by_return;
    uint32_t pushed_argument_size; // of argument registers that must lie next to the stack arguments
    bool has_calls, has_frame_pointer;
    bool moves_stack_pointer;  // after the prologue
    bool stores_need_register; // even those of a VALUE_IMMEDIATE
    bool may_resume;           // a call can return twice, so no two values may share a slot

    // From the allocator.
    MoveList moves, edge_moves;
    RegisterSet used_registers;
} MachineFunction;

static inline MachineOperand *machine_operands(const MachineFunction *function,
                                               const MachineInstruction *instruction) {
    return function->operands.items + instruction->first_operand;
}

static inline bool machine_is_constant(const MachineFunction *function, Value value) {
    return function->values.items[value].kind >= VALUE_IMMEDIATE;
}

static inline RegisterSet machine_registers_for(const MachineFunction *function, Value value) {
    return function->allocatable[function->values.items[value].register_class];
}

// Those of callee_saved in which the value would still not survive a call.
static inline RegisterSet machine_too_narrow_for(const MachineFunction *function, Value value) {
    return function->values.items[value].size > sizeof(uint64_t) ? function->half_saved : 0;
}

// If the instruction starts another line of the source, adds that to the code. The caller then gives its
// offset.
static inline bool machine_starts_line(const MachineFunction *function, FunctionCode *code, uint32_t index) {
    IrPlace place = ir_place_at(&function->places, index);
    if (!place.file || (code->places.count && VECTOR_LAST(&code->places).place.file == place.file &&
                        VECTOR_LAST(&code->places).place.line == place.line))
        return false;
    VECTOR_PUSH(function->arena, &code->places, (CodePlace){.place = place});
    return true;
}

// The edges into a block.
typedef struct EdgeList {
    const uint32_t *numbers;
    uint32_t count;
} EdgeList;

static inline EdgeList machine_edges_into(const MachineFunction *function, uint32_t block) {
    const uint32_t *start = &function->flow.predecessors.starts[function->flow.order.blocks[block]];
    return (EdgeList){function->flow.predecessors.edges + start[0], start[1] - start[0]};
}

static inline uint32_t machine_add_frame_object(MachineFunction *function, FrameObject object) {
    VECTOR_PUSH(function->arena, &function->frame, object);
    return (uint32_t)function->frame.count - 1;
}

#endif
