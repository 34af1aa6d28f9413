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

// DWARF call frame instructions that take effect at a label.
typedef struct UnwindStep {
    uint32_t label;
    ByteList instructions;
} UnwindStep;

typedef struct X86Emitter {
    MachineFunction *function;
    Layout layout;
    X86Mode mode;
    X86Frame frame;
    X86InstructionList instructions;
    uint32_t released; // bytes of the outgoing arguments that are yet to be pushed
    uint32_t label_count;
    uint32_t next_label; // of the code that follows the current block, or INDEX_NONE
    VECTOR(UnwindStep) unwind;
    FunctionCode *code; // its fixups and call sites hold labels until the end
} X86Emitter;

// The result lives in the function's arena.
FunctionCode *x86_emit_function(MachineFunction *function);

static inline X86Place x86_register_place(unsigned number) {
    return (X86Place){.base = (uint8_t)number};
}

static inline X86Place x86_memory_place(unsigned base, Reference displacement) {
    return (X86Place){true, (uint8_t)base, X86_NO_REGISTER, 0, displacement};
}

static inline void x86_append(X86Emitter *emitter, X86Instruction instruction) {
    VECTOR_PUSH(emitter->function->arena, &emitter->instructions, instruction);
}

static inline void x86_bind_label(X86Emitter *emitter, uint32_t label) {
    x86_append(emitter, (X86Instruction){.form = X86_LABEL, .immediate.index = label});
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
// Appends machine instruction `index` in its shortest form, which may depend on its neighbours.
void x86_append_shortest(X86Emitter *emitter, X86Instruction instruction, uint32_t index, uint32_t end);

// frame.c
void x86_lay_out_frame(X86Emitter *emitter);
// Gives a place the base register that its displacement implies, and a number for one in the frame.
X86Place x86_resolve_place(const X86Emitter *emitter, X86Place place);
void x86_emit_prologue(X86Emitter *emitter);
void x86_load_table_register(X86Emitter *emitter);
void x86_emit_epilogue(X86Emitter *emitter);
// Raises the stack pointer, so that pushing this many bytes brings it back.
void x86_release_arguments(X86Emitter *emitter, uint32_t bytes);
void x86_push_argument(X86Emitter *emitter, X86Instruction push);
// After a call, takes back the stack space that the callee released.
void x86_emit_stack_repair(X86Emitter *emitter, uint32_t popped);

#endif
