#include "translator/arm64/emitter.h"

#include "translator/arm64/select.h"

#include <elf.h>

static void emit_edge_moves(A64Emitter *emitter, uint32_t number) {
    const MachineEdge *edge = &emitter->function->edges[number];
    for (uint32_t i = 0; i < edge->move_count; i++)
        a64_emit_move(emitter, &emitter->function->edge_moves.items[edge->first_move + i]);
}

static uint32_t emit_edge_label(const A64Emitter *emitter, const MachineBlock *block, uint32_t index) {
    return layout_edge_label(emitter->function, &emitter->layout, block->first_edge + index);
}

static void emit_block_code(A64Emitter *emitter, uint32_t number);

static void emit_jump(A64Emitter *emitter, uint32_t label) {
    if (label == emitter->next_label)
        return;
    if (layout_is_worth_copying(emitter->function, &emitter->layout, label))
        emit_block_code(emitter, label);
    else
        a64_append(emitter, A64_B, 0, 0, 0)->immediate = a64_label(label);
}

// If neither edge falls through, the likelier one gets the branch, and the other the jump after it.
static void emit_two_way(A64Emitter *emitter, const MachineBlock *block, A64Instruction branch) {
    const MachineEdge *edges = &emitter->function->edges[block->first_edge];
    unsigned taken = edges[1].frequency > edges[0].frequency;
    taken ^= emit_edge_label(emitter, block, taken) == emitter->next_label;
    if (taken)
        a64_invert_branch(&branch);
    branch.immediate = a64_label(emit_edge_label(emitter, block, taken));
    VECTOR_PUSH(emitter->function->arena, &emitter->instructions, branch);
    emit_jump(emitter, emit_edge_label(emitter, block, !taken));
}

// An entry is the distance from the start of the table.
static uint32_t emit_table(A64Emitter *emitter, const MachineBlock *block) {
    MachineFunction *function = emitter->function;
    byte_list_align(function->arena, &function->data, sizeof(int32_t));
    uint32_t start = (uint32_t)function->data.count;
    for (uint32_t i = 0, offset = 0; i < block->terminator->index; i++, offset += sizeof(int32_t))
        VECTOR_PUSH(function->arena, &emitter->code->fixups,
                    (Fixup){start + offset, true,
                            a64_label(emit_edge_label(emitter, block, block->terminator->list[i])),
                            R_AARCH64_PREL32, (int32_t)offset, NULL});
    byte_list_extend(function->arena, &function->data, block->terminator->index * sizeof(int32_t));
    return start;
}

// The copies of a block share its table.
static void emit_jump_table(A64Emitter *emitter, const MachineBlock *block, unsigned index) {
    uint32_t *table = &emitter->tables[block - emitter->function->blocks];
    if (!*table)
        *table = 1 + emit_table(emitter, block);
    a64_emit_address(emitter, A64_IP0, (Reference){.kind = REFERENCE_DATA, .offset = (int32_t)*table - 1});
    A64Instruction *load = a64_append_three(emitter, A64_LDRS, A64_SIZE_32, A64_IP1, A64_IP0, index);
    load->modifier = A64_UXTX;
    load->amount = A64_SIZE_32;
    a64_append_three(emitter, A64_ADD, A64_SIZE_64, A64_IP0, A64_IP0, A64_IP1);
    a64_append(emitter, A64_BR, 0, 0, A64_IP0);
}

// Nothing may touch memory between the exclusive load and its store, so the allocator never sees this loop.
static void emit_compare_swap(A64Emitter *emitter, const A64Instruction *swap) {
    const uint8_t *registers = swap->registers;
    unsigned word = MAXIMUM(swap->size, A64_SIZE_32);
    Reference again = a64_label_ahead(emitter, 0), done = a64_label_ahead(emitter, 5);
    a64_append(emitter, A64_LDAXR, swap->size, A64_IP0, registers[A64_N]);
    a64_append_three(emitter, A64_SUBS_EXTENDED, word, A64_ZR, A64_IP0, registers[A64_M])->modifier =
        (uint8_t)(A64_UXTB + swap->size);
    A64Instruction *leave = a64_append(emitter, A64_B_IF, 0, 0, 0);
    leave->modifier = A64_NE;
    leave->immediate = done;
    a64_append_three(emitter, A64_STLXR, swap->size, registers[A64_A], registers[A64_N], A64_IP1);
    a64_append(emitter, A64_CBNZ, A64_SIZE_32, A64_IP1, 0)->immediate = again;
    a64_append_three(emitter, A64_ORR, word, registers[A64_D], A64_ZR, A64_IP0);
}

// The linker may rewrite these four, and relies on x0.
static void emit_thread_call(A64Emitter *emitter, Reference variable) {
    a64_append(emitter, A64_ADRP, 0, 0, 0)->immediate = variable;
    a64_append(emitter, A64_LDR, A64_SIZE_64, A64_IP0, 0)->immediate = variable;
    a64_append(emitter, A64_ADD_NUMBER, A64_SIZE_64, 0, 0)->immediate = variable;
    a64_append(emitter, A64_BLR, 0, 0, A64_IP0)->immediate = variable;
}

// The address may have been signed, and the signature can be taken off only in x30.
static void emit_return_address(A64Emitter *emitter, const A64Instruction *source) {
    a64_append(emitter, A64_LDR, A64_SIZE_64, A64_LR, source->registers[A64_N])->immediate.offset = A64_WORD;
    a64_append(emitter, A64_XPACLRI, 0, 0, 0);
    a64_append_three(emitter, A64_ORR, A64_SIZE_64, source->registers[A64_D], A64_ZR, A64_LR);
}

static void emit_note_call_site(A64Emitter *emitter, uint32_t number) {
    const MachineFunction *function = emitter->function;
    const IrHandler *handler = &function->ir->exceptions.handlers.items[number - 1];
    uint32_t end = (uint32_t)emitter->instructions.count;
    VECTOR_PUSH(function->arena, &emitter->code->call_sites,
                (CallSite){end - 1, end, function->flow.order.positions[handler->block], handler});
}

static A64Instruction emit_resolve(const A64Emitter *emitter, const MachineInstruction *source) {
    A64Instruction result = {source->form, source->size, source->condition, source->scale,
                             .immediate = source->immediate};
    BITS_EACH (field, source->popped)
        result.registers[field] = A64_SP;
    const MachineOperand *operands = machine_operands(emitter->function, source);
    for (const MachineOperand *operand = operands; operand < operands + source->operand_count; operand++)
        if (operand->field != A64_IMPLIED)
            result.registers[operand->field] = operand->location;
    return result;
}

static void emit_instruction(A64Emitter *emitter, const MachineBlock *block,
                             const MachineInstruction *source) {
    A64Instruction instruction = emit_resolve(emitter, source);
    switch (source->form) {
    case A64_NOTHING: break;
    case A64_JUMP:
        if (source->properties & MACHINE_PLAIN_JUMP)
            emit_edge_moves(emitter, block->first_edge);
        emit_jump(emitter, emit_edge_label(emitter, block, 0));
        break;
    case A64_B_IF ... A64_TBNZ: emit_two_way(emitter, block, instruction); break;
    case A64_JUMP_TABLE: emit_jump_table(emitter, block, instruction.registers[A64_N]); break;
    case A64_LEAVE:
    case A64_TAIL_CALL: a64_emit_epilogue(emitter, &instruction); break;
    case A64_STATEMENT:
        VECTOR_PUSH(emitter->function->arena, &emitter->code->statements,
                    (CodeStatement){(uint32_t)emitter->instructions.count, A64_INSTRUCTION_SIZE,
                                    emitter->function->ir->statements.items[source->immediate.index].text});
        a64_append(emitter, A64_BRK, 0, 0, 0);
        break;
    case A64_FRAME_RECORD: a64_emit_addition(emitter, instruction.registers[A64_D], A64_FP, 0); break;
    case A64_RETURN_ADDRESS: emit_return_address(emitter, &instruction); break;
    case A64_COMPARE_SWAP: emit_compare_swap(emitter, &instruction); break;
    case A64_THREAD_CALL: emit_thread_call(emitter, instruction.immediate); break;
    default:
        if (source->displacement.kind)
            a64_emit_in_frame(emitter, source->form, source->size, instruction.registers[A64_D],
                              source->displacement);
        else
            VECTOR_PUSH(emitter->function->arena, &emitter->instructions, instruction);
        if (source->handler)
            emit_note_call_site(emitter, source->handler);
        if ((source->properties & MACHINE_RESUMES) && emitter->layout.is_marked)
            a64_append(emitter, A64_BTI_J, 0, 0, 0);
        break;
    }
}

static void emit_block_code(A64Emitter *emitter, uint32_t number) {
    const MachineFunction *function = emitter->function;
    const MachineBlock *block = &function->blocks[number];
    uint32_t next_move = block->first_move;
    for (uint32_t index = block->first; index < block->end; index++) {
        if (machine_starts_line(function, emitter->code, index))
            VECTOR_LAST(&emitter->code->places).offset = (uint32_t)emitter->instructions.count;
        for (; next_move < block->end_move && function->moves.items[next_move].before == index; next_move++)
            a64_emit_move(emitter, &function->moves.items[next_move]);
        emit_instruction(emitter, block, &function->instructions.items[index]);
    }
}

static void emit_stub(A64Emitter *emitter, uint32_t label) {
    uint32_t edge = label - emitter->function->block_count;
    emit_edge_moves(emitter, edge);
    emit_jump(emitter, emitter->layout.destinations[emitter->function->edges[edge].to]);
}

static void emit_body(A64Emitter *emitter) {
    for (size_t i = 0; i < emitter->layout.labels.count; i++) {
        uint32_t label = emitter->layout.labels.items[i];
        emitter->next_label =
            i + 1 < emitter->layout.labels.count ? emitter->layout.labels.items[i + 1] : INDEX_NONE;
        emitter->labels.items[label] = (uint32_t)emitter->instructions.count;
        if (emitter->layout.is_marked && emitter->layout.is_marked[label])
            a64_append(emitter, A64_BTI_J, 0, 0, 0);
        (label < emitter->function->block_count ? emit_block_code : emit_stub)(emitter, label);
    }
}

FunctionCode *a64_emit_function(MachineFunction *function) {
    Arena *arena = function->arena;
    size_t labels = function->block_count + function->ir->edges.count;
    A64Emitter emitter = {function, layout_arrange(function, false),
                          .tables = ARENA_ARRAY(arena, uint32_t, function->block_count),
                          .code = ARENA_NEW(arena, FunctionCode)};
    emitter.labels.items = ARENA_ARRAY(arena, uint32_t, labels);
    emitter.labels.count = emitter.labels.capacity = labels;
    VECTOR_RESERVE(arena, &emitter.instructions,
                   function->instructions.count + 2 * (function->moves.count + function->edge_moves.count) +
                       32);
    a64_lay_out_frame(&emitter);
    *emitter.code = (FunctionCode){.function = function->ir, .frame_size = emitter.frame.size};
    a64_emit_prologue(&emitter);
    emit_body(&emitter);
    a64_write_code(&emitter);
    return emitter.code;
}
