// The stack frame, and the unwind information that describes it at every instruction.
#include "translator/codegen/slots.h"
#include "translator/emit/dwarf.h"
#include "translator/x86/emitter.h"

// The first stack argument is aligned, so the stack pointer is if the whole frame is.
void x86_lay_out_frame(X86Emitter *emitter) {
    MachineFunction *function = emitter->function;
    X86Frame *frame = &emitter->frame;
    uint32_t word = emitter->mode.word, alignment = function->has_calls ? X86_STACK_ALIGNMENT : word;
    if (x86_probes_in_loop(function))
        function->used_registers |= REGISTER_BIT(x86_probe_counter(function));
    frame->saved = function->used_registers & function->callee_saved & function->allocatable[CLASS_INTEGER];
    if (x86_has_table_register(function))
        frame->saved |= REGISTER_BIT(X86_EBX);
    frame->pushed = word * (1U + function->has_frame_pointer + (unsigned)__builtin_popcountll(frame->saved));
    frame->outgoing = (uint32_t)bits_align(function->outgoing_size,
                                           function->has_frame_pointer ? X86_STACK_ALIGNMENT : word);
    frame->size = slots_lay_out_frame(function, frame->outgoing, frame->pushed, alignment);
    // A displacement cannot wrap round in 64-bit mode.
    VECTOR_EACH (object, &function->frame)
        if (object->is_incoming && (int64_t)object->offset + frame->size > INT32_MAX - IR_OFFSET_LIMIT)
            failure_unsupported(function->failure, "a stack frame and arguments of more than 2 GiB");
}

void x86_resolve_place(const X86Emitter *emitter, X86Place *place) {
    ReferenceKind kind = place->displacement.kind;
    if (kind == REFERENCE_JUMP_TABLE)
        place->displacement = (Reference){.kind = REFERENCE_DATA, .offset = (int32_t)emitter->current_table};
    if (kind < REFERENCE_FRAME) {
        bool is_absolute = kind == REFERENCE_NUMBER || kind == REFERENCE_THREAD_OFFSET;
        if (x86_has_table_register(emitter->function) && !is_absolute)
            place->base = X86_EBX;
        return;
    }
    uint32_t object = place->displacement.index, offset = (uint32_t)place->displacement.offset;
    if (kind != REFERENCE_FRAME)
        offset += (kind == REFERENCE_OUTGOING_END ? emitter->frame.outgoing : 0) - emitter->released;
    place->base = X86_ESP;
    place->displacement = (Reference){.offset = (int32_t)offset};
    if (kind == REFERENCE_FRAME)
        x86_resolve_object(emitter, place, object);
}

// In 32-bit mode, DWARF numbers the registers as the processor does.
static unsigned frame_dwarf_number(const X86Emitter *emitter, unsigned number) {
    static const uint8_t first_eight[] = {0, 2, 1, 3, 7, 6, 4, 5};
    return emitter->mode.word == 8 && number < X86_R8 ? first_eight[number] : number;
}

// Describes the state after the latest instruction.
static void frame_describe(X86Emitter *emitter, unsigned operation, unsigned count, uint32_t first,
                           uint32_t second) {
    Arena *arena = emitter->function->arena;
    if (!emitter->unwind.count || VECTOR_LAST(&emitter->instructions).form != X86_LABEL ||
        VECTOR_LAST(&emitter->instructions).immediate.index != VECTOR_LAST(&emitter->unwind).mark)
        VECTOR_PUSH(arena, &emitter->unwind, (UnwindStep){x86_label_here(emitter), {0}});
    dwarf_add_instruction(arena, &VECTOR_LAST(&emitter->unwind).instructions, operation, count, first,
                          second);
}

static void frame_describe_depth(X86Emitter *emitter, uint32_t depth) {
    if (!emitter->function->has_frame_pointer)
        frame_describe(emitter, DWARF_FRAME_OFFSET, 1, depth, 0);
}

static void frame_adjust(X86Emitter *emitter, X86Form form, uint32_t bytes) {
    x86_append(emitter, (X86Instruction){.form = (uint16_t)form,
                                         .size = emitter->mode.word,
                                         .place = x86_register_place(X86_ESP),
                                         .immediate.offset = (int32_t)bytes});
}

static void frame_push(X86Emitter *emitter, unsigned number, uint32_t depth) {
    x86_append(emitter, (X86Instruction){.form = X86_PUSH_R, .reg = (uint8_t)number});
    frame_describe(emitter, DWARF_SAVED_REGISTER + frame_dwarf_number(emitter, number), 1,
                   depth / emitter->mode.word, 0);
}

// A call to the next instruction pushes its address. The table's distance is counted from there, one byte
// before the addition.
void x86_load_table_register(X86Emitter *emitter) {
    if (!x86_has_table_register(emitter->function))
        return;
    x86_append(emitter, (X86Instruction){.form = X86_CALL_I});
    frame_describe_depth(emitter, emitter->frame.size + emitter->mode.word);
    x86_append(emitter, (X86Instruction){.form = X86_POP_R, .reg = X86_EBX});
    frame_describe_depth(emitter, emitter->frame.size);
    x86_append(emitter, (X86Instruction){.form = X86_ADD_MI,
                                         .place = x86_register_place(X86_EBX),
                                         .immediate = {.kind = REFERENCE_SLOT_TABLE, .offset = 1}});
}

static void frame_probe(X86Emitter *emitter) {
    x86_append(emitter,
               (X86Instruction){.form = X86_OR_MI, .place = x86_memory_place(X86_ESP, (Reference){0})});
}

static void frame_probe_in_loop(X86Emitter *emitter, uint32_t pages) {
    X86Register counter = x86_probe_counter(emitter->function);
    x86_append(emitter,
               (X86Instruction){.form = X86_MOV_RI, .reg = counter, .immediate.offset = (int32_t)pages});
    uint32_t again = x86_label_here(emitter);
    frame_adjust(emitter, X86_SUB_MI, IR_PAGE_SIZE);
    frame_probe(emitter);
    x86_append(emitter, (X86Instruction){
                            .form = X86_SUB_MI, .place = x86_register_place(counter), .immediate.offset = 1});
    x86_append(emitter,
               (X86Instruction){.form = X86_BRANCH, .condition = X86_NOT_EQUAL, .immediate.index = again});
}

// What is left without a probe is less than a page, even with the return address of a call.
static void frame_allocate(X86Emitter *emitter) {
    const X86Frame *frame = &emitter->frame;
    bool probes = emitter->function->ir->signature.flags & IR_FUNCTION_PROBES_STACK;
    uint32_t depth = frame->pushed;
    if (x86_probes_in_loop(emitter->function)) {
        uint32_t pages = (frame->size - depth) / IR_PAGE_SIZE;
        frame_probe_in_loop(emitter, pages);
        depth += pages * IR_PAGE_SIZE;
    }
    while (depth < frame->size) {
        uint32_t step = probes ? MINIMUM(frame->size - depth, IR_PAGE_SIZE) : frame->size - depth;
        frame_adjust(emitter, X86_SUB_MI, step);
        frame_describe_depth(emitter, depth += step);
        if (probes && step > IR_PAGE_SIZE - X86_STACK_ALIGNMENT)
            frame_probe(emitter);
    }
}

void x86_mark_target(X86Emitter *emitter) {
    if (emitter->layout.is_marked)
        x86_append_form(emitter, emitter->mode.word == 8 ? X86_ENDBR64 : X86_ENDBR32);
}

void x86_emit_prologue(X86Emitter *emitter) {
    const X86Frame *frame = &emitter->frame;
    uint32_t word = emitter->mode.word, depth = word;
    if (!(emitter->function->ir->signature.flags & IR_FUNCTION_UNMARKED))
        x86_mark_target(emitter);
    if (emitter->function->has_frame_pointer) {
        frame_push(emitter, X86_EBP, depth += word);
        frame_describe(emitter, DWARF_FRAME_OFFSET, 1, depth, 0);
        x86_append(emitter, (X86Instruction){.form = X86_MOV_RM,
                                             .size = emitter->mode.word,
                                             .reg = X86_EBP,
                                             .place = x86_register_place(X86_ESP)});
        frame_describe(emitter, DWARF_FRAME_REGISTER, 1, frame_dwarf_number(emitter, X86_EBP), 0);
    }
    BITS_EACH (number, frame->saved) {
        frame_push(emitter, number, depth += word);
        frame_describe_depth(emitter, depth);
    }
    frame_allocate(emitter);
    x86_load_table_register(emitter);
    for (size_t i = 0; emitter->function->ir->statements.count && i < emitter->unwind.count; i++)
        byte_list_append(emitter->function->arena, &emitter->code->prologue_unwind,
                         emitter->unwind.items[i].instructions.items,
                         emitter->unwind.items[i].instructions.count);
}

static X86Instruction frame_exit(const MachineFunction *function, const MachineInstruction *exit) {
    if (exit->form == X86_LEAVE)
        return (X86Instruction){.form = function->popped_by_return ? X86_RET_I : X86_RET,
                                .immediate.offset = (int32_t)function->popped_by_return};
    if (exit->immediate.kind == REFERENCE_NUMBER)
        return (X86Instruction){.form = X86_JMP_M, .place = x86_register_place(x86_tail_target(function))};
    return (X86Instruction){.form = X86_JMP_I, .immediate = exit->immediate};
}

void x86_emit_epilogue(X86Emitter *emitter, const MachineInstruction *exit) {
    const MachineFunction *function = emitter->function;
    const X86Frame *frame = &emitter->frame;
    uint32_t word = emitter->mode.word, depth = frame->pushed;
    bool code_follows = emitter->next_label != INDEX_NONE && frame->size > word;
    if (code_follows)
        frame_describe(emitter, DWARF_REMEMBER, 0, 0, 0);
    if (function->has_frame_pointer) {
        X86Place saved =
            x86_memory_place(X86_EBP, (Reference){.offset = (int32_t)(2 * word - frame->pushed)});
        x86_append(
            emitter,
            (X86Instruction){.form = X86_LEA_RM, .size = emitter->mode.word, .reg = X86_ESP, .place = saved});
    } else if (frame->size > frame->pushed) {
        frame_adjust(emitter, X86_ADD_MI, frame->size - frame->pushed);
        frame_describe_depth(emitter, depth);
    }
    for (unsigned number = X86_R15; number >= X86_EBX; number--) {
        if (!(frame->saved & REGISTER_BIT(number)))
            continue;
        x86_append(emitter, (X86Instruction){.form = X86_POP_R, .reg = (uint8_t)number});
        frame_describe_depth(emitter, depth -= word);
    }
    if (function->has_frame_pointer) {
        x86_append(emitter, (X86Instruction){.form = X86_POP_R, .reg = X86_EBP});
        frame_describe(emitter, DWARF_FRAME, 2, frame_dwarf_number(emitter, X86_ESP), word);
    }
    x86_append(emitter, frame_exit(function, exit));
    if (code_follows)
        frame_describe(emitter, DWARF_RESTORE, 0, 0, 0);
}

void x86_release_arguments(X86Emitter *emitter, uint32_t bytes) {
    emitter->released = bytes;
    frame_adjust(emitter, X86_ADD_MI, bytes);
    frame_describe_depth(emitter, emitter->frame.size - bytes);
}

void x86_push_argument(X86Emitter *emitter, X86Instruction push) {
    if (push.form == X86_PUSH_M && !push.place.is_memory)
        push = (X86Instruction){.form = X86_PUSH_R, .reg = push.place.base};
    x86_append(emitter, push);
    emitter->released -= emitter->mode.word;
    frame_describe_depth(emitter, emitter->frame.size - emitter->released);
}

void x86_emit_stack_repair(X86Emitter *emitter, uint32_t popped) {
    frame_describe_depth(emitter, emitter->frame.size - popped);
    frame_adjust(emitter, X86_SUB_MI, popped);
    frame_describe_depth(emitter, emitter->frame.size);
}
