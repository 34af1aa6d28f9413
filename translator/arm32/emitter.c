#include "translator/arm32/emitter.h"

#include "translator/arm32/select.h"

#include <elf.h>

// What a branch can span.
enum { FUNCTION_LIMIT = (1 << 25) - ARM_PC_AHEAD };

static void emit_edge_moves(ArmEmitter *emitter, uint32_t number) {
    const MachineEdge *edge = &emitter->function->edges[number];
    for (uint32_t i = 0; i < edge->move_count; i++)
        arm_emit_move(emitter, &emitter->function->edge_moves.items[edge->first_move + i]);
}

static void emit_branch(ArmEmitter *emitter, ArmCondition condition, uint32_t label) {
    ArmInstruction *branch = arm_append(emitter, ARM_B, 0, 0, 0);
    branch->condition = (uint8_t)condition;
    branch->immediate = (Reference){.kind = REFERENCE_LABEL, .index = label};
}

static void emit_jump(ArmEmitter *emitter, uint32_t label) {
    if (label != emitter->next_label)
        emit_branch(emitter, ARM_ALWAYS, label);
}

static uint32_t emit_edge_label(const ArmEmitter *emitter, const MachineBlock *block, uint32_t index) {
    return layout_edge_label(emitter->function, &emitter->layout, block->first_edge + index);
}

static void emit_two_way(ArmEmitter *emitter, const MachineBlock *block, ArmCondition condition) {
    bool inverts = emit_edge_label(emitter, block, 0) == emitter->next_label;
    emit_branch(emitter, condition ^ inverts, emit_edge_label(emitter, block, inverts));
    emit_jump(emitter, emit_edge_label(emitter, block, !inverts));
}

// A table of branches needs no data and no relocation. It starts where pc points, two instructions on.
static void emit_jump_table(ArmEmitter *emitter, const MachineBlock *block, unsigned index) {
    arm_append_registers(emitter, ARM_ADD, ARM_PC, ARM_PC, index)->amount = (uint8_t)bits_lowest(ARM_WORD);
    arm_append(emitter, ARM_NOP, 0, 0, 0);
    for (uint32_t i = 0; i < block->terminator->index; i++)
        emit_branch(emitter, ARM_ALWAYS, emit_edge_label(emitter, block, block->terminator->list[i]));
}

static void emit_copy_words(ArmEmitter *emitter) {
    enum { TO, FROM, COUNT };
    uint32_t start = arm_here(emitter);
    arm_append(emitter, ARM_LDR, ARM_IP, FROM, ARM_WORD)->mode = ARM_POST_INDEX;
    arm_append(emitter, ARM_SUBS, COUNT, COUNT, 1);
    arm_append(emitter, ARM_STR, ARM_IP, TO, ARM_WORD)->mode = ARM_POST_INDEX;
    arm_append(emitter, ARM_B, 0, 0, start - arm_here(emitter))->condition = ARM_NE;
}

static ArmInstruction emit_resolve(const ArmEmitter *emitter, const MachineInstruction *source) {
    ArmInstruction result = {source->form,
                             source->condition,
                             source->size,
                             source->scale / ARM_SCALE_SHIFT,
                             source->scale % ARM_SCALE_SHIFT,
                             {ARM_SP, ARM_SP, ARM_SP, ARM_SP},
                             source->immediate};
    const MachineOperand *operands = machine_operands(emitter->function, source);
    for (const MachineOperand *operand = operands; operand < operands + source->operand_count; operand++)
        if (operand->field != ARM_FIELD_IMPLIED)
            result.registers[operand->field % ARM_FIELD_WORD] =
                (uint8_t)(arm_real_register(emitter, operand->location) + operand->field / ARM_FIELD_WORD);
    return result;
}

static void emit_ordinary(ArmEmitter *emitter, const MachineInstruction *source, ArmInstruction instruction) {
    const MachineFunction *function = emitter->function;
    uint32_t start = arm_here(emitter);
    if (instruction.immediate.kind >= REFERENCE_FRAME)
        arm_emit_in_frame(emitter, instruction.form, instruction.registers[0], instruction.immediate);
    else
        VECTOR_PUSH(function->arena, &emitter->instructions, instruction);
    if (!source->handler)
        return;
    const IrHandler *handler = &function->ir->exceptions.handlers.items[source->handler - 1];
    VECTOR_PUSH(
        function->arena, &emitter->code->call_sites,
        (CallSite){start, arm_here(emitter), function->flow.order.positions[handler->block], handler});
}

static void emit_instruction(ArmEmitter *emitter, const MachineBlock *block,
                             const MachineInstruction *source) {
    ArmInstruction instruction = emit_resolve(emitter, source);
    switch (source->form) {
    case ARM_NOTHING: break;
    case ARM_JUMP:
        if (source->properties & MACHINE_PLAIN_JUMP)
            emit_edge_moves(emitter, block->first_edge);
        emit_jump(emitter, emit_edge_label(emitter, block, 0));
        break;
    case ARM_BRANCH: emit_two_way(emitter, block, source->condition); break;
    case ARM_JUMP_TABLE: emit_jump_table(emitter, block, instruction.registers[0]); break;
    case ARM_LEAVE: arm_emit_epilogue(emitter); break;
    case ARM_COPY_WORDS: emit_copy_words(emitter); break;
    default: emit_ordinary(emitter, source, instruction); break;
    }
}

static void emit_block(ArmEmitter *emitter, uint32_t number) {
    const MachineFunction *function = emitter->function;
    const MachineBlock *block = &function->blocks[number];
    uint32_t next_move = block->first_move;
    for (uint32_t index = block->first; index < block->end; index++) {
        for (; next_move < block->end_move && function->moves.items[next_move].before == index; next_move++)
            arm_emit_move(emitter, &function->moves.items[next_move]);
        emit_instruction(emitter, block, &function->instructions.items[index]);
    }
}

static void emit_stub(ArmEmitter *emitter, uint32_t label) {
    uint32_t edge = label - emitter->function->block_count;
    emit_edge_moves(emitter, edge);
    emit_jump(emitter, emitter->layout.destinations[emitter->function->edges[edge].to]);
}

static Fixup emit_fixup(const ArmInstruction *instruction, uint32_t offset) {
    bool is_upper = instruction->form == ARM_MOVT;
    Fixup fixup = {.offset = offset, .target = instruction->immediate};
    if (instruction->form == ARM_BL) {
        fixup.type = R_ARM_CALL;
        fixup.bias = -ARM_PC_AHEAD;
    } else if (instruction->mode == ARM_RELATIVE) {
        fixup.type = is_upper ? R_ARM_MOVT_PREL : R_ARM_MOVW_PREL_NC;
        fixup.bias = -ARM_PC_AHEAD - instruction->amount * ARM_WORD;
    } else {
        fixup.type = is_upper ? R_ARM_MOVT_ABS : R_ARM_MOVW_ABS_NC;
    }
    return fixup;
}

static void emit_encode(ArmEmitter *emitter, ArmInstruction instruction, uint32_t offset) {
    Arena *arena = emitter->function->arena;
    if (instruction.immediate.kind == REFERENCE_LABEL)
        instruction.immediate =
            (Reference){.offset = (int32_t)(emitter->label_offsets[instruction.immediate.index] - offset)};
    if (instruction.immediate.kind != REFERENCE_NUMBER)
        VECTOR_PUSH(arena, &emitter->code->fixups, emit_fixup(&instruction, offset));
    bits_store(emitter->code->text.items + offset, arm_encode(&instruction), ARM_WORD);
    if (emitter->function->module->options.filetype != FILETYPE_ASM)
        return;
    uint32_t distance =
        instruction.form == ARM_B ? (uint32_t)instruction.immediate.offset : instruction.amount * ARM_WORD;
    code_add_line(arena, emitter->code,
                  (CodeLine){.offset = offset, .size = ARM_WORD, .target = offset + distance}, "%s",
                  arm_print(arena, &instruction));
}

static void emit_finish(ArmEmitter *emitter) {
    const MachineFunction *function = emitter->function;
    if (emitter->instructions.count > FUNCTION_LIMIT / ARM_WORD)
        failure_unsupported(function->failure, "a function of more than %d bytes of code", FUNCTION_LIMIT);
    byte_list_extend(function->arena, &emitter->code->text, arm_here(emitter));
    for (uint32_t i = 0; i < emitter->instructions.count; i++)
        emit_encode(emitter, emitter->instructions.items[i], i * ARM_WORD);
    VECTOR_EACH (site, &emitter->code->call_sites)
        site->landing = emitter->label_offsets[site->landing];
    emitter->code->block_offsets = layout_block_offsets(function, &emitter->layout, emitter->label_offsets);
    arm_describe_frame(emitter);
}

FunctionCode *arm_emit_function(MachineFunction *function) {
    Arena *arena = function->arena;
    ArmEmitter emitter = {function, layout_arrange(function),
                          .label_offsets =
                              ARENA_ARRAY(arena, uint32_t, function->block_count + function->ir->edges.count),
                          .code = ARENA_NEW(arena, FunctionCode)};
    *emitter.code = (FunctionCode){.function = function->ir, .data = function->data};
    arm_lay_out_frame(&emitter);
    VECTOR_RESERVE(arena, &emitter.instructions,
                   function->instructions.count + 2 * (function->moves.count + function->edge_moves.count) +
                       32);
    arm_emit_prologue(&emitter);
    for (size_t i = 0; i < emitter.layout.labels.count; i++) {
        uint32_t label = emitter.layout.labels.items[i];
        emitter.next_label =
            i + 1 < emitter.layout.labels.count ? emitter.layout.labels.items[i + 1] : INDEX_NONE;
        emitter.label_offsets[label] = arm_here(&emitter);
        (label < function->block_count ? emit_block : emit_stub)(&emitter, label);
    }
    emit_finish(&emitter);
    return emitter.code;
}
