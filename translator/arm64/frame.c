// The stack frame, and the unwind information that describes it at every instruction.
#include "translator/arm64/emitter.h"
#include "translator/codegen/slots.h"
#include "translator/emit/dwarf.h"

enum { PAIR_SIZE = 2 * A64_WORD, DWARF_V0 = 64, DWARF_TOGGLE_SIGNATURE = 0x2d };
// A caller may leave this much of the stack untouched.
enum { UNPROBED_LIMIT = 1024 };

// Registers are saved in pairs, and each class has an even number to choose from.
static RegisterSet frame_choose_saved(RegisterSet used, RegisterSet candidates) {
    RegisterSet saved = used & candidates;
    return saved | (__builtin_popcountll(saved) % 2 ? REGISTER_BIT(bits_lowest(candidates & ~saved)) : 0);
}

// Only a small frame of a function that calls nothing does without a record.
void a64_lay_out_frame(A64Emitter *emitter) {
    MachineFunction *function = emitter->function;
    A64Frame *frame = &emitter->frame;
    frame->saved = frame_choose_saved(function->used_registers, A64_SAVED_INTEGERS) |
                   frame_choose_saved(function->used_registers, A64_SAVED_VECTORS);
    frame->outgoing = (uint32_t)bits_align(function->outgoing_size, A64_STACK_ALIGNMENT);
    frame->size = slots_lay_out_frame(function, frame->outgoing, 0, A64_STACK_ALIGNMENT);
    uint32_t flags = function->ir->signature.flags;
    frame->is_probed = (flags & IR_FUNCTION_PROBES_STACK) && frame->size > UNPROBED_LIMIT;
    if (frame->saved || frame->is_probed || function->has_calls || function->has_frame_pointer ||
        frame->size >= A64_TWELVE_BIT_LIMIT)
        frame->pushed = PAIR_SIZE + A64_WORD * (uint32_t)__builtin_popcountll(frame->saved);
    frame->size += frame->pushed;
    frame->is_signed =
        flags & (IR_FUNCTION_SIGNS_EVERY_RETURN | (frame->pushed ? IR_FUNCTION_SIGNS_SAVED_RETURN : 0));
}

unsigned a64_locate(const A64Emitter *emitter, Reference place, int64_t *offset) {
    const A64Frame *frame = &emitter->frame;
    *offset = (int64_t)place.offset + (place.kind == REFERENCE_OUTGOING_END ? frame->outgoing : 0);
    if (place.kind != REFERENCE_FRAME)
        return A64_SP;
    const FrameObject *object = &emitter->function->frame.items[place.index];
    *offset += (int64_t)object->offset + (object->is_incoming ? frame->size : 0);
    if (!emitter->function->moves_stack_pointer)
        return A64_SP;
    *offset -= frame->size - frame->pushed;
    return A64_FP;
}

// Describes the state after the latest instruction.
static void frame_describe(A64Emitter *emitter, unsigned operation, unsigned count, uint32_t first,
                           uint32_t second) {
    Arena *arena = emitter->function->arena;
    uint32_t position = (uint32_t)emitter->instructions.count;
    if (!emitter->unwind.count || VECTOR_LAST(&emitter->unwind).mark != position)
        VECTOR_PUSH(arena, &emitter->unwind, (UnwindStep){position, {0}});
    dwarf_add_instruction(arena, &VECTOR_LAST(&emitter->unwind).instructions, operation, count, first,
                          second);
}

static unsigned frame_dwarf_number(unsigned number) {
    return number < A64_V0 ? number : number - A64_V0 + DWARF_V0;
}

static void frame_describe_saved(A64Emitter *emitter, unsigned number, uint32_t depth) {
    if (number < A64_V0)
        frame_describe(emitter, DWARF_SAVED_REGISTER + number, 1, depth / A64_WORD, 0);
    else
        frame_describe(emitter, DWARF_SAVED_HIGH_REGISTER, 2, frame_dwarf_number(number), depth / A64_WORD);
}

static void frame_pair(A64Emitter *emitter, A64Form form, unsigned first, unsigned second,
                       A64Indexing indexing, int32_t offset) {
    A64Instruction *pair = a64_append(emitter, form, 0, first, A64_SP);
    pair->registers[A64_A] = (uint8_t)second;
    pair->modifier = (uint8_t)indexing;
    pair->immediate.offset = offset;
}

// Takes the form for integers.
static void frame_move_saved(A64Emitter *emitter, A64Form form) {
    int32_t offset = PAIR_SIZE;
    for (RegisterSet rest = emitter->frame.saved; rest; rest &= rest - 1, offset += PAIR_SIZE) {
        unsigned first = bits_lowest(rest);
        rest &= rest - 1;
        frame_pair(emitter, form + (first >= A64_V0 ? A64_LDP_FLOAT - A64_LDP : 0), first, bits_lowest(rest),
                   A64_OFFSET, offset);
    }
}

static void frame_step_and_probe(A64Emitter *emitter, uint32_t size) {
    a64_emit_addition(emitter, A64_SP, A64_SP, -(int64_t)size);
    a64_append(emitter, A64_STR, A64_SIZE_64, A64_ZR, A64_SP);
}

static void frame_allocate_with_probes(A64Emitter *emitter, uint32_t size) {
    if (size % IR_PAGE_SIZE)
        frame_step_and_probe(emitter, size % IR_PAGE_SIZE);
    if (size < IR_PAGE_SIZE)
        return;
    a64_emit_addition(emitter, A64_IP1, A64_SP, -(int64_t)(size - size % IR_PAGE_SIZE));
    Reference again = a64_label_ahead(emitter, 0);
    frame_step_and_probe(emitter, IR_PAGE_SIZE);
    a64_append_three(emitter, A64_SUBS_EXTENDED, A64_SIZE_64, A64_ZR, A64_SP, A64_IP1)->modifier = A64_UXTX;
    A64Instruction *branch = a64_append(emitter, A64_B_IF, 0, 0, 0);
    branch->modifier = A64_NE;
    branch->immediate = again;
}

static void frame_toggle_signature(A64Emitter *emitter, A64Form form) {
    a64_append(emitter, form, 0, 0, 0);
    frame_describe(emitter, DWARF_TOGGLE_SIGNATURE, 0, 0, 0);
}

// Signing also marks the entry as a target.
void a64_emit_prologue(A64Emitter *emitter) {
    const A64Frame *frame = &emitter->frame;
    if (frame->is_signed)
        frame_toggle_signature(emitter, A64_PACIASP);
    else if (emitter->layout.is_marked)
        a64_append(emitter, A64_BTI_C, 0, 0, 0);
    if (frame->pushed) {
        uint32_t depth = frame->pushed;
        frame_pair(emitter, A64_STP, A64_FP, A64_LR, A64_PRE_INDEX, -(int32_t)depth);
        frame_describe(emitter, DWARF_FRAME_OFFSET, 1, depth, 0);
        frame_describe_saved(emitter, A64_FP, depth);
        frame_describe_saved(emitter, A64_LR, depth -= A64_WORD);
        frame_move_saved(emitter, A64_STP);
        a64_emit_addition(emitter, A64_FP, A64_SP, 0);
        frame_describe(emitter, DWARF_FRAME_REGISTER, 1, A64_FP, 0);
        BITS_EACH (number, frame->saved)
            frame_describe_saved(emitter, number, depth -= A64_WORD);
    }
    if (frame->is_probed)
        frame_allocate_with_probes(emitter, frame->size - frame->pushed);
    else
        a64_emit_addition(emitter, A64_SP, A64_SP, (int64_t)frame->pushed - frame->size);
    if (frame->size && !frame->pushed)
        frame_describe(emitter, DWARF_FRAME_OFFSET, 1, frame->size, 0);
    for (size_t i = 0; emitter->function->ir->statements.count && i < emitter->unwind.count; i++)
        byte_list_append(emitter->function->arena, &emitter->code->prologue_unwind,
                         emitter->unwind.items[i].instructions.items,
                         emitter->unwind.items[i].instructions.count);
}

static void frame_release(A64Emitter *emitter) {
    const A64Frame *frame = &emitter->frame;
    if (!frame->pushed) {
        a64_emit_addition(emitter, A64_SP, A64_SP, frame->size);
        frame_describe(emitter, DWARF_FRAME_OFFSET, 1, 0, 0);
        return;
    }
    if (emitter->function->moves_stack_pointer || frame->size > frame->pushed)
        a64_emit_addition(emitter, A64_SP, A64_FP, 0);
    frame_move_saved(emitter, A64_LDP);
    frame_pair(emitter, A64_LDP, A64_FP, A64_LR, A64_POST_INDEX, (int32_t)frame->pushed);
    frame_describe(emitter, DWARF_FRAME, 2, A64_SP, 0);
    BITS_EACH (number, frame->saved | REGISTER_BIT(A64_FP) | REGISTER_BIT(A64_LR))
        frame_describe(emitter,
                       number < A64_V0 ? DWARF_RESTORED_REGISTER + number : DWARF_RESTORED_HIGH_REGISTER,
                       number >= A64_V0, frame_dwarf_number(number), 0);
}

// An indirect tail call goes through x17, which no epilogue restores.
void a64_emit_epilogue(A64Emitter *emitter, const A64Instruction *exit) {
    bool is_indirect = exit->form == A64_TAIL_CALL && exit->immediate.kind == REFERENCE_NUMBER;
    if (is_indirect)
        a64_append_three(emitter, A64_ORR, A64_SIZE_64, A64_IP1, A64_ZR, exit->registers[A64_N]);
    bool code_follows =
        (emitter->frame.size || emitter->frame.is_signed) && emitter->next_label != INDEX_NONE;
    if (code_follows)
        frame_describe(emitter, DWARF_REMEMBER, 0, 0, 0);
    if (emitter->frame.size)
        frame_release(emitter);
    if (emitter->frame.is_signed)
        frame_toggle_signature(emitter, A64_AUTIASP);
    if (is_indirect)
        a64_append(emitter, A64_BR, 0, 0, A64_IP1);
    else
        a64_append(emitter, exit->form == A64_LEAVE ? A64_RET : A64_B, 0, 0, 0)->immediate = exit->immediate;
    if (code_follows)
        frame_describe(emitter, DWARF_RESTORE, 0, 0, 0);
}
