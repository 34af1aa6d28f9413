// From allocated machine code to a list of real instructions, and then to bytes.
#ifndef TRANSLATOR_X86_EMITTER_H
#define TRANSLATOR_X86_EMITTER_H

#include "translator/codegen/layout.h"
#include "translator/x86/abi.h"
#include "translator/x86/encode.h"

// From high addresses to low: stack arguments, return address, saved registers (the frame pointer first),
// locals and slots with the smallest lowest, and outgoing arguments.
typedef struct X86Frame {
    RegisterSet saved; // without the frame pointer
    uint32_t pushed;   // bytes from the first stack argument down to the last saved register
    uint32_t size;     // and to the stack pointer
    uint32_t outgoing;
} X86Frame;

typedef struct X86Emitter {
    MachineFunction *function;
    Layout layout;
    X86Mode mode;
    X86Frame frame;
    X86InstructionList instructions;
    uint32_t released; // bytes of the outgoing arguments that are yet to be pushed
    uint32_t label_count;
    uint32_t next_label;    // of the code that follows the current block, or INDEX_NONE
    uint32_t *tables;       // for each block, 1 + the offset of its jump table in the data, once it is there
    uint32_t current_table; // what REFERENCE_JUMP_TABLE stands for
    UnwindStepList unwind;  // their marks are labels
    FunctionCode *code;     // its fixups and call sites hold labels until the end
} X86Emitter;

// The result lives in the function's arena.
FunctionCode *x86_emit_function(MachineFunction *function);

static inline X86Place x86_register_place(unsigned number) {
    return (X86Place){.base = (uint8_t)number};
}

static inline X86Place x86_memory_place(unsigned base, Reference displacement) {
    return (X86Place){true, (uint8_t)base, X86_NO_REGISTER, 0, displacement};
}

// Where the next instruction will stand. Filling it in there is much faster than copying it soon afterwards.
static inline X86Instruction *x86_next(X86Emitter *emitter) {
    VECTOR_RESERVE(emitter->function->arena, &emitter->instructions, emitter->instructions.count + 1);
    return &emitter->instructions.items[emitter->instructions.count];
}

// Appends an instruction whose other fields are zero. The pointer holds until the next one.
static inline X86Instruction *x86_append_form(X86Emitter *emitter, X86Form form) {
    X86Instruction *instruction = x86_next(emitter);
    *instruction = (X86Instruction){.form = (uint16_t)form};
    emitter->instructions.count++;
    return instruction;
}

static inline void x86_append(X86Emitter *emitter, X86Instruction instruction) {
    VECTOR_PUSH(emitter->function->arena, &emitter->instructions, instruction);
}

static inline void x86_bind_label(X86Emitter *emitter, uint32_t label) {
    x86_append_form(emitter, X86_LABEL)->immediate.index = label;
}

// A new label for the next instruction.
static inline uint32_t x86_label_here(X86Emitter *emitter) {
    x86_bind_label(emitter, emitter->label_count);
    return emitter->label_count++;
}

// sandbox.c: replaces the instructions with sandboxed ones.
void x86_sandbox(X86Emitter *emitter);

// peephole.c
// Whether an instruction from `index` up to `end` might read the flags as they are.
bool x86_flags_matter(const X86Emitter *emitter, uint32_t index, uint32_t end);
// Appends x86_next, which is machine instruction `index`, in its shortest form. That may depend on its
// neighbours.
void x86_append_shortest(X86Emitter *emitter, uint32_t index, uint32_t end);

// frame.c
void x86_lay_out_frame(X86Emitter *emitter);
// Gives a place the base register that its displacement implies, and a number for one in the frame.
void x86_resolve_place(const X86Emitter *emitter, X86Place *place);

// Sets the base, and adds the object's offset to the number that the displacement is.
static inline void x86_resolve_object(const X86Emitter *emitter, X86Place *place, uint32_t number) {
    const FrameObject *object = &emitter->function->frame.items[number];
    bool has_frame_pointer = emitter->function->has_frame_pointer;
    uint32_t offset = (uint32_t)object->offset + (object->is_incoming ? emitter->frame.size : 0);
    offset -= has_frame_pointer ? emitter->frame.size - 2U * emitter->mode.word : emitter->released;
    place->base = has_frame_pointer ? X86_EBP : X86_ESP;
    place->displacement.offset = (int32_t)(offset + (uint32_t)place->displacement.offset);
}

// Lets an indirect branch land here, if the function marks such places.
void x86_mark_target(X86Emitter *emitter);
void x86_emit_prologue(X86Emitter *emitter);
void x86_load_table_register(X86Emitter *emitter);
// For an X86_LEAVE or an X86_TAIL_CALL.
void x86_emit_epilogue(X86Emitter *emitter, const MachineInstruction *exit);
// Raises the stack pointer, so that pushing this many bytes brings it back.
void x86_release_arguments(X86Emitter *emitter, uint32_t bytes);
void x86_push_argument(X86Emitter *emitter, X86Instruction push);
// After a call, takes back the stack space that the callee released.
void x86_emit_stack_repair(X86Emitter *emitter, uint32_t popped);

#endif
