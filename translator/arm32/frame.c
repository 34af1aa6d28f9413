// The stack frame, and how ARM's exception handling ABI takes it down.
#include "translator/arm32/emitter.h"
#include "translator/codegen/slots.h"

enum {
    FRAME_RECORD = 2 * ARM_WORD, // the caller's frame pointer, and lr
    FILLER_LIMIT = 3,
    DOUBLE_SIZE = 2 * ARM_WORD,
    UNWIND_ADD = 0x00, // plus a number of words less one, up to UNWIND_SHORT_LIMIT bytes; like the next
    UNWIND_SUBTRACT = 0x40,
    UNWIND_SHORT_LIMIT = 0x100,
    UNWIND_POP_SET = 0x80,  // and 12 bits for r15 to r4
    UNWIND_FROM = 0x90,     // plus a register
    UNWIND_POP_RUN = 0xa8,  // r4 and this many more, and lr
    UNWIND_ADD_LONG = 0xb2, // and the words beyond UNWIND_LONG_BASE bytes, in LEB128
    UNWIND_LONG_BASE = 0x204,
    UNWIND_POP_DOUBLES = 0xd0, // d8 and this many more
};

static uint32_t frame_size_of(RegisterSet registers) {
    return ARM_WORD * (uint32_t)__builtin_popcountll(registers);
}

// Saving one more register keeps the stack aligned at no cost in instructions.
static RegisterSet frame_choose_saved(const MachineFunction *function) {
    RegisterSet usable = ARM_SAVED_CORE_REGISTERS & arm_usable_registers(function);
    RegisterSet saved = function->used_registers & (usable | REGISTER_BIT(ARM_LR));
    saved |= function->has_frame_pointer ? REGISTER_BIT(ARM_FP) : 0;
    saved |= saved || function->has_calls ? REGISTER_BIT(ARM_LR) : 0;
    RegisterSet spare = usable & ~saved;
    return saved |
           (spare && frame_size_of(saved) % ARM_STACK_ALIGNMENT ? REGISTER_BIT(bits_lowest(spare)) : 0);
}

// Pushing and popping a register or two more is shorter than moving the stack pointer.
static RegisterSet frame_choose_filler(const ArmEmitter *emitter) {
    const ArmFrame *frame = &emitter->frame;
    uint32_t words = (frame->size - frame->pushed) / ARM_WORD;
    if (!frame->saved || frame->saved_doubles || emitter->function->has_frame_pointer || words > FILLER_LIMIT)
        return 0;
    return (RegisterSet)bits_mask(words) << (ARM_CORE_ARGUMENTS - words);
}

void arm_lay_out_frame(ArmEmitter *emitter) {
    MachineFunction *function = emitter->function;
    ArmFrame *frame = &emitter->frame;
    RegisterSet units = function->used_registers & function->callee_saved & ARM_UNITS;
    frame->saved = frame_choose_saved(function);
    frame->saved_doubles =
        units ? (arm_real_register(emitter, bits_length(units)) - ARM_FIRST_SAVED_WORD) / 2 : 0;
    frame->pushed =
        function->pushed_argument_size + frame_size_of(frame->saved) + frame->saved_doubles * DOUBLE_SIZE;
    frame->outgoing = (uint32_t)bits_align(function->outgoing_size, ARM_STACK_ALIGNMENT);
    VECTOR_EACH (object, &function->frame)
        object->alignment = MINIMUM(object->alignment, ARM_STACK_ALIGNMENT);
    frame->size = slots_lay_out_frame(function, frame->outgoing, frame->pushed, ARM_STACK_ALIGNMENT);
    frame->filler = frame_choose_filler(emitter);
}

// How far above the stack pointer the frame pointer is, after the prologue.
static uint32_t frame_pointer_height(const ArmEmitter *emitter) {
    return emitter->frame.size - emitter->function->pushed_argument_size - FRAME_RECORD;
}

// How far below the frame pointer the last saved register is.
static uint32_t frame_saved_depth(const ArmEmitter *emitter) {
    return emitter->frame.pushed - emitter->function->pushed_argument_size - FRAME_RECORD;
}

unsigned arm_locate(const ArmEmitter *emitter, Reference place, uint32_t *offset) {
    *offset = (uint32_t)place.offset + (place.kind == REFERENCE_OUTGOING_END ? emitter->frame.outgoing : 0);
    if (place.kind != REFERENCE_FRAME)
        return ARM_SP;
    const FrameObject *object = &emitter->function->frame.items[place.index];
    *offset += (uint32_t)object->offset + (object->is_incoming ? emitter->frame.size : 0);
    if (!emitter->function->moves_stack_pointer)
        return ARM_SP;
    *offset -= frame_pointer_height(emitter);
    return ARM_FP;
}

void arm_emit_prologue(ArmEmitter *emitter) {
    const ArmFrame *frame = &emitter->frame;
    unsigned pushed_arguments = emitter->function->pushed_argument_size / ARM_WORD;
    if (pushed_arguments)
        arm_append(emitter, ARM_PUSH, 0, 0,
                   (uint32_t)bits_mask(pushed_arguments) << (ARM_CORE_ARGUMENTS - pushed_arguments));
    if (frame->saved)
        arm_append(emitter, ARM_PUSH, 0, 0, frame->saved | frame->filler);
    if (emitter->function->has_frame_pointer)
        arm_emit_addition(emitter, ARM_FP, ARM_SP, frame_size_of(frame->saved) - FRAME_RECORD);
    if (frame->saved_doubles)
        arm_append(emitter, ARM_VPUSH, ARM_FIRST_SAVED_WORD, 0, frame->saved_doubles);
    arm_emit_addition(emitter, ARM_SP, ARM_SP, frame->pushed + frame_size_of(frame->filler) - frame->size);
}

// Returns the core registers that are still to be popped.
static RegisterSet frame_release(ArmEmitter *emitter, RegisterSet live) {
    const ArmFrame *frame = &emitter->frame;
    if (frame->filler && !(frame->filler & live))
        return frame->saved | frame->filler;
    if (emitter->function->moves_stack_pointer)
        arm_emit_addition(emitter, ARM_SP, ARM_FP, -frame_saved_depth(emitter));
    else
        arm_emit_addition(emitter, ARM_SP, ARM_SP, frame->size - frame->pushed);
    if (frame->saved_doubles)
        arm_append(emitter, ARM_VPOP, ARM_FIRST_SAVED_WORD, 0, frame->saved_doubles);
    return frame->saved;
}

// Loading pc returns to Thumb code as well as bx does. For b, the linker adds a veneer.
void arm_emit_epilogue(ArmEmitter *emitter, const ArmInstruction *exit) {
    uint32_t pushed_arguments = emitter->function->pushed_argument_size;
    bool returns = exit->form == ARM_LEAVE, is_direct = exit->immediate.kind == REFERENCE_SYMBOL;
    unsigned target = returns ? ARM_LR : exit->registers[0];
    if (!returns && !is_direct && ((emitter->frame.saved | emitter->frame.filler) & REGISTER_BIT(target))) {
        arm_append_registers(emitter, ARM_MOV, ARM_IP, target, 0);
        target = ARM_IP;
    }
    RegisterSet popped = frame_release(emitter, exit->arguments);
    if (returns && popped && !pushed_arguments && !emitter->function->module->options.is_sandboxed) {
        arm_append(emitter, ARM_POP, 0, 0, popped ^ REGISTER_BIT(ARM_LR) ^ REGISTER_BIT(ARM_PC));
        return;
    }
    if (popped)
        arm_append(emitter, ARM_POP, 0, 0, popped);
    arm_emit_addition(emitter, ARM_SP, ARM_SP, pushed_arguments);
    arm_append(emitter, is_direct ? ARM_B : ARM_BX, target, 0, 0)->immediate = exit->immediate;
}

static void frame_unwind(ArmEmitter *emitter, uint32_t byte) {
    byte_list_add(emitter->function->arena, &emitter->code->unwind, byte, 1);
}

static void frame_unwind_move(ArmEmitter *emitter, uint32_t direction, uint32_t size) {
    if (size >= UNWIND_LONG_BASE && direction == UNWIND_ADD) {
        frame_unwind(emitter, UNWIND_ADD_LONG);
        byte_list_add_unsigned(emitter->function->arena, &emitter->code->unwind,
                               (size - UNWIND_LONG_BASE) / ARM_WORD);
        return;
    }
    for (uint32_t step; size; size -= step) {
        step = MINIMUM(size, UNWIND_SHORT_LIMIT);
        frame_unwind(emitter, direction + step / ARM_WORD - 1);
    }
}

void arm_describe_frame(ArmEmitter *emitter) {
    const ArmFrame *frame = &emitter->frame;
    RegisterSet set = frame->saved >> ARM_CORE_ARGUMENTS,
                run = (frame->saved & ARM_SAVED_CORE_REGISTERS) >> ARM_CORE_ARGUMENTS;
    if (emitter->function->moves_stack_pointer) {
        frame_unwind(emitter, UNWIND_FROM + ARM_FP);
        frame_unwind_move(emitter, UNWIND_SUBTRACT, frame_saved_depth(emitter));
    } else {
        frame_unwind_move(emitter, UNWIND_ADD, frame->size - frame->pushed);
    }
    if (frame->saved_doubles)
        frame_unwind(emitter, UNWIND_POP_DOUBLES + frame->saved_doubles - 1);
    if (run && bits_is_single(run + 1)) {
        frame_unwind(emitter, UNWIND_POP_RUN + bits_length(run) - 1);
    } else if (set) {
        frame_unwind(emitter, UNWIND_POP_SET + (set >> 8));
        frame_unwind(emitter, set);
    }
    frame_unwind_move(emitter, UNWIND_ADD, emitter->function->pushed_argument_size);
}
