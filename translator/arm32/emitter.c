#include "translator/arm32/list.h"
#include "translator/arm32/select.h"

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

static void emit_jump_table(ArmEmitter *emitter, const MachineBlock *block, unsigned index) {
    arm_append(emitter, ARM_JUMP_TABLE, index, 0, 0);
    for (uint32_t i = 0; i < block->terminator->index; i++)
        arm_append(emitter, ARM_CASE, 0, 0, 0)->immediate = (Reference){
            .kind = REFERENCE_LABEL, .index = emit_edge_label(emitter, block, block->terminator->list[i])};
    arm_append(emitter, ARM_END, 0, 0, 0);
}

static void emit_copy_words(ArmEmitter *emitter) {
    enum { TO, FROM, COUNT };
    Reference start = arm_new_label(emitter, (uint32_t)emitter->instructions.count);
    arm_append(emitter, ARM_LDR, ARM_IP, FROM, ARM_WORD)->mode = ARM_POST_INDEX;
    arm_append(emitter, ARM_SUBS, COUNT, COUNT, 1);
    arm_append(emitter, ARM_STR, ARM_IP, TO, ARM_WORD)->mode = ARM_POST_INDEX;
    emit_branch(emitter, ARM_NE, start.index);
}

// Nothing may be stored between the exclusive load and its store, so the allocator never sees this loop.
static void emit_compare_swap(ArmEmitter *emitter, unsigned order) {
    enum { ADDRESS, EXPECTED, DESIRED, FOUND, LENGTH = 6 };
    uint32_t start = (uint32_t)emitter->instructions.count + 1;
    Reference again = arm_new_label(emitter, start), done = arm_new_label(emitter, start + LENGTH);
    arm_append(emitter, ARM_DMB, 0, 0, 0);
    arm_append(emitter, ARM_LDREXB + order, FOUND, ADDRESS, 0);
    arm_append_registers(emitter, ARM_CMP, FOUND, EXPECTED, 0);
    emit_branch(emitter, ARM_NE, done.index);
    arm_append(emitter, ARM_STREXB + order, ARM_IP, DESIRED, 0)->registers[2] = ADDRESS;
    arm_append(emitter, ARM_CMP, ARM_IP, 0, 0);
    emit_branch(emitter, ARM_NE, again.index);
    arm_append(emitter, ARM_DMB, 0, 0, 0);
}

static ArmInstruction emit_resolve(const ArmEmitter *emitter, const MachineInstruction *source) {
    ArmInstruction result = {source->form,
                             source->condition,
                             source->size,
                             source->scale / ARM_SCALE_SHIFT,
                             source->scale % ARM_SCALE_SHIFT,
                             {ARM_SP, ARM_SP, ARM_SP, ARM_SP},
                             source->immediate,
                             .clobbers = (uint16_t)source->clobbers,
                             .handler = source->handler};
    const MachineOperand *operands = machine_operands(emitter->function, source);
    for (const MachineOperand *operand = operands; operand < operands + source->operand_count; operand++)
        if (operand->field != ARM_FIELD_IMPLIED)
            result.registers[operand->field % ARM_FIELD_WORD] =
                (uint8_t)(arm_real_register(emitter, operand->location) + operand->field / ARM_FIELD_WORD);
        else if (operand->role == ROLE_USE)
            result.arguments |= (uint16_t)REGISTER_BIT(operand->location);
    return result;
}

static void emit_instruction(ArmEmitter *emitter, const MachineBlock *block,
                             const MachineInstruction *source) {
    ArmInstruction instruction = emit_resolve(emitter, source);
    switch (source->form) {
    case ARM_JUMP:
        if (source->properties & MACHINE_PLAIN_JUMP)
            emit_edge_moves(emitter, block->first_edge);
        emit_jump(emitter, emit_edge_label(emitter, block, 0));
        break;
    case ARM_BRANCH: emit_two_way(emitter, block, source->condition); break;
    case ARM_JUMP_TABLE: emit_jump_table(emitter, block, instruction.registers[0]); break;
    case ARM_COMPARE_SWAP: emit_compare_swap(emitter, source->scale); break;
    case ARM_COPY_WORDS: emit_copy_words(emitter); break;
    default: arm_keep(emitter, &instruction); break;
    }
}

static void emit_block(ArmEmitter *emitter, uint32_t number) {
    const MachineFunction *function = emitter->function;
    const MachineBlock *block = &function->blocks[number];
    uint32_t next_move = block->first_move;
    for (uint32_t index = block->first; index < block->end; index++) {
        if (machine_starts_line(function, emitter->code, index))
            VECTOR_LAST(&emitter->code->places).offset =
                arm_new_label(emitter, (uint32_t)emitter->instructions.count).index;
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

static void emit_body(ArmEmitter *emitter) {
    const MachineFunction *function = emitter->function;
    size_t labels = function->block_count + function->ir->edges.count;
    emitter->labels.items = ARENA_ARRAY(function->arena, uint32_t, labels);
    emitter->labels.count = emitter->labels.capacity = labels;
    VECTOR_RESERVE(function->arena, &emitter->instructions,
                   function->instructions.count + 2 * (function->moves.count + function->edge_moves.count) +
                       32);
    for (size_t i = 0; i < emitter->layout.labels.count; i++) {
        uint32_t label = emitter->layout.labels.items[i];
        emitter->next_label =
            i + 1 < emitter->layout.labels.count ? emitter->layout.labels.items[i + 1] : INDEX_NONE;
        emitter->labels.items[label] = (uint32_t)emitter->instructions.count;
        (label < function->block_count ? emit_block : emit_stub)(emitter, label);
    }
}

// Spells out constants, and all that depends on the frame.
static void emit_expand(ArmEmitter *emitter) {
    ArmRewrite rewrite = arm_begin_rewrite(emitter);
    arm_emit_prologue(emitter);
    for (uint32_t i = 0; i < rewrite.count; i++) {
        const ArmInstruction *instruction = &rewrite.old[i];
        arm_land(emitter, &rewrite, i);
        if (instruction->form == ARM_MAKE_CONSTANT)
            arm_emit_constant(emitter, instruction->registers[0], instruction->immediate);
        else if (instruction->form == ARM_LEAVE || instruction->form == ARM_TAIL_CALL)
            arm_emit_epilogue(emitter, instruction);
        else if (instruction->immediate.kind >= REFERENCE_FRAME)
            arm_emit_in_frame(emitter, instruction->form, instruction->registers[0], instruction->immediate);
        else
            arm_keep(emitter, instruction);
    }
    arm_end_rewrite(emitter, &rewrite);
}

// A table of branches needs no data and no relocation. It starts where pc points, two instructions on.
static void emit_expand_tables(ArmEmitter *emitter) {
    ArmRewrite rewrite = arm_begin_rewrite(emitter);
    for (uint32_t i = 0; i < rewrite.count; i++) {
        const ArmInstruction *instruction = &rewrite.old[i];
        arm_land(emitter, &rewrite, i);
        if (instruction->form == ARM_JUMP_TABLE) {
            arm_append_registers(emitter, ARM_ADD, ARM_PC, ARM_PC, instruction->registers[0])->amount =
                (uint8_t)bits_lowest(ARM_WORD);
            arm_append(emitter, ARM_NOP, 0, 0, 0);
        } else if (instruction->form == ARM_CASE) {
            emit_branch(emitter, ARM_ALWAYS, instruction->immediate.index);
        } else if (instruction->form != ARM_END) {
            arm_keep(emitter, instruction);
        }
    }
    arm_end_rewrite(emitter, &rewrite);
}

// The passes must see every way in which control can go.
static bool emit_may_optimize(const MachineFunction *function) {
    for (uint32_t i = 0; i < function->block_count; i++)
        if (function->blocks[i].terminator->opcode == IR_INDIRECT_JUMP)
            return false;
    return function->is_optimized && !function->may_resume;
}

FunctionCode *arm_emit_function(MachineFunction *function) {
    ArmEmitter emitter = {function, layout_arrange(function, true),
                          .code = ARENA_NEW(function->arena, FunctionCode)};
    *emitter.code = (FunctionCode){.function = function->ir, .data = function->data};
    bool optimizes = emit_may_optimize(function);
    emit_body(&emitter);
    if (optimizes) {
        arm_combine_neighbors(&emitter);
        if (!(function->ir->signature.flags & IR_FUNCTION_UNIQUE_CALLS))
            arm_merge_tails(&emitter);
        arm_share_constants(&emitter);
    }
    arm_lay_out_frame(&emitter);
    emitter.code->frame_size = emitter.frame.size;
    emit_expand(&emitter);
    if (optimizes)
        arm_simplify_branches(&emitter);
    (function->module->options.is_sandboxed ? arm_confine : emit_expand_tables)(&emitter);
    arm_write_code(&emitter);
    arm_describe_frame(&emitter);
    return emitter.code;
}
