// From allocated machine code to a list of real instructions, and then to bytes.
#ifndef TRANSLATOR_ARM64_EMITTER_H
#define TRANSLATOR_ARM64_EMITTER_H

#include "translator/arm64/abi.h"
#include "translator/codegen/layout.h"

// From high addresses to low: stack arguments, saved registers, the frame record, locals and slots with the
// smallest lowest, and outgoing arguments. x29 points at the record.
typedef struct A64Frame {
    RegisterSet saved; // an even number of each class
    uint32_t pushed;   // bytes from the first stack argument down to the record; 0 if there is none
    uint32_t size;     // and to the stack pointer
    uint32_t outgoing;
    bool is_signed, is_probed;
} A64Frame;

typedef struct A64Emitter {
    MachineFunction *function;
    Layout layout;
    A64Frame frame;
    VECTOR(A64Instruction) instructions;
    VECTOR(uint32_t) labels; // positions in the list: of the layout's labels, and then of further ones
    uint32_t next_label;     // of the code that follows the current block, or INDEX_NONE
    uint32_t *tables;        // for each block, 1 + the offset of its jump table in the data, once it is there
    UnwindStepList unwind;   // their marks are positions
    FunctionCode *code; // until the end, its fixups hold labels, and its call sites positions and a label
} A64Emitter;

// The result lives in the function's arena.
FunctionCode *a64_emit_function(MachineFunction *function);

// The pointer holds until the next instruction is appended.
static inline A64Instruction *a64_append(A64Emitter *emitter, A64Form form, unsigned size, unsigned d,
                                         unsigned n) {
    VECTOR_RESERVE(emitter->function->arena, &emitter->instructions, emitter->instructions.count + 1);
    A64Instruction *instruction = &emitter->instructions.items[emitter->instructions.count++];
    *instruction = (A64Instruction){
        .form = (uint16_t)form, .size = (uint8_t)size, .registers = {(uint8_t)d, (uint8_t)n}};
    return instruction;
}

// The same with a third register.
static inline A64Instruction *a64_append_three(A64Emitter *emitter, A64Form form, unsigned size, unsigned d,
                                               unsigned n, unsigned m) {
    A64Instruction *instruction = a64_append(emitter, form, size, d, n);
    instruction->registers[A64_M] = (uint8_t)m;
    return instruction;
}

static inline Reference a64_label(uint32_t label) {
    return (Reference){.kind = REFERENCE_LABEL, .index = label};
}

// A new label, this many instructions after the next one.
static inline Reference a64_label_ahead(A64Emitter *emitter, uint32_t count) {
    VECTOR_PUSH(emitter->function->arena, &emitter->labels, (uint32_t)emitter->instructions.count + count);
    return a64_label((uint32_t)emitter->labels.count - 1);
}

// move.c. These leave the flags alone, and may destroy x16.
void a64_emit_move(A64Emitter *emitter, const MachineMove *move);
// Either register may be sp.
void a64_emit_addition(A64Emitter *emitter, unsigned to, unsigned from, int64_t number);
// Of something at a fixed distance from the code.
void a64_emit_address(A64Emitter *emitter, unsigned to, Reference place);
// A load, a store, or an A64_ADD_NUMBER that takes the address.
void a64_emit_in_frame(A64Emitter *emitter, A64Form form, unsigned size, unsigned number, Reference place);

// frame.c
void a64_lay_out_frame(A64Emitter *emitter);
// The place's offset from the register that is returned.
unsigned a64_locate(const A64Emitter *emitter, Reference place, int64_t *offset);
void a64_emit_prologue(A64Emitter *emitter);
// For an A64_LEAVE or an A64_TAIL_CALL.
void a64_emit_epilogue(A64Emitter *emitter, const A64Instruction *exit);

// output.c
// Makes a conditional branch take the other way.
void a64_invert_branch(A64Instruction *branch);
// Fills in the code from the finished list.
void a64_write_code(A64Emitter *emitter);

#endif
