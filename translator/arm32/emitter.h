// From allocated machine code to a list of real instructions, and then to bytes.
#ifndef TRANSLATOR_ARM32_EMITTER_H
#define TRANSLATOR_ARM32_EMITTER_H

#include "translator/arm32/abi.h"
#include "translator/codegen/layout.h"

// From high addresses to low: stack arguments, pushed argument registers, saved core registers (lr and the
// frame pointer first), saved d registers, locals and slots with the smallest lowest, and outgoing arguments.
typedef struct ArmFrame {
    RegisterSet saved;      // none, or an even number with lr if any can be spared
    unsigned saved_doubles; // from d8
    uint32_t pushed;        // bytes from the first stack argument down to the last saved register
    uint32_t size;          // and to the stack pointer
    uint32_t outgoing;
    RegisterSet filler; // pushed with the saved registers, to make room for a small frame
} ArmFrame;

typedef VECTOR(ArmInstruction) ArmList;

typedef struct ArmEmitter {
    MachineFunction *function;
    Layout layout;
    ArmFrame frame;
    ArmList instructions, spare; // branches hold labels until the end
    VECTOR(uint32_t) labels;     // positions in the list: of the layout's labels, and then of further ones
    uint32_t next_label;         // of the code that follows the current block, or INDEX_NONE
    FunctionCode *code;
} ArmEmitter;

// The result lives in the function's arena.
FunctionCode *arm_emit_function(MachineFunction *function);

static inline Reference arm_new_label(ArmEmitter *emitter, uint32_t position) {
    VECTOR_PUSH(emitter->function->arena, &emitter->labels, position);
    return (Reference){.kind = REFERENCE_LABEL, .index = (uint32_t)emitter->labels.count - 1};
}

// The pointer holds until the next instruction is appended.
static inline ArmInstruction *arm_append(ArmEmitter *emitter, ArmForm form, unsigned first, unsigned second,
                                         uint32_t number) {
    VECTOR_PUSH(emitter->function->arena, &emitter->instructions,
                (ArmInstruction){.form = (uint16_t)form,
                                 .condition = ARM_ALWAYS,
                                 .registers = {(uint8_t)first, (uint8_t)second},
                                 .immediate.offset = (int32_t)number});
    return &VECTOR_LAST(&emitter->instructions);
}

// The same with a register for the last operand.
static inline ArmInstruction *arm_append_registers(ArmEmitter *emitter, ArmForm form, unsigned first,
                                                   unsigned second, unsigned third) {
    ArmInstruction *instruction = arm_append(emitter, form, first, second, 0);
    instruction->mode = ARM_REGISTER;
    instruction->registers[2] = (uint8_t)third;
    return instruction;
}

// The number that an instruction has for one of the allocator's registers.
static inline unsigned arm_real_register(const ArmEmitter *emitter, unsigned location) {
    return location < ARM_FIRST_UNIT ? location
                                     : (location - ARM_FIRST_UNIT) * arm_unit_words(emitter->function);
}

// move.c. These leave the flags alone, and may destroy ip.
// A move leaves constants and places in the frame for the next three to spell out.
void arm_emit_move(ArmEmitter *emitter, const MachineMove *move);
void arm_emit_constant(ArmEmitter *emitter, unsigned to, Reference constant);
void arm_emit_addition(ArmEmitter *emitter, unsigned to, unsigned from, uint32_t number);
// A load, a store or an ARM_ADD that takes the address, at a place in the frame.
void arm_emit_in_frame(ArmEmitter *emitter, ArmForm form, unsigned number, Reference place);

// output.c: fills in the code from a list without pseudo-instructions.
void arm_write_code(ArmEmitter *emitter);

// frame.c
void arm_lay_out_frame(ArmEmitter *emitter);
// The place's offset from the register that is returned.
unsigned arm_locate(const ArmEmitter *emitter, Reference place, uint32_t *offset);
void arm_emit_prologue(ArmEmitter *emitter);
// For an ARM_LEAVE or an ARM_TAIL_CALL.
void arm_emit_epilogue(ArmEmitter *emitter, const ArmInstruction *exit);
// Fills in the code's unwinding instructions.
void arm_describe_frame(ArmEmitter *emitter);

#endif
