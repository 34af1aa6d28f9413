#include "translator/x86/emitter.h"

#include "translator/codegen/slots.h"
#include "translator/x86/relocation.h"
#include "translator/x86/select.h"

#include <stdlib.h>

static inline void emit_set_place(const X86Emitter *emitter, X86Place *place, Location location) {
    if (location < REGISTER_LIMIT) {
        *place = (X86Place){.base = (uint8_t)location};
        return;
    }
    *place = (X86Place){.is_memory = true, .index = X86_NO_REGISTER};
    x86_resolve_object(emitter, place, location - LOCATION_FRAME);
}

// Writing 32 bits clears the rest of a register. A symbol is within the lowest 2 GiB, but one with a negative
// offset may be below 0.
static X86Form emit_immediate_form(const MachineValue *value, Location to, bool keeps_flags) {
    if (to >= REGISTER_LIMIT)
        return X86_MOV_MI;
    if (value->constant.kind == REFERENCE_NUMBER && value->constant.offset == 0 && !keeps_flags)
        return X86_XOR_RM;
    return value->size == 8 && value->constant.offset < 0 ? X86_MOV_SIGNED_MI : X86_MOV_RI;
}

static X86Instruction *emit_from_memory(X86Emitter *emitter, X86Form form, const MachineValue *value,
                                        Location to, const Reference *displacement) {
    X86Instruction *load = x86_append_form(emitter, form);
    load->size = value->size;
    load->reg = (uint8_t)to;
    load->place = (X86Place){true, X86_NO_REGISTER, X86_NO_REGISTER, 0, *displacement};
    x86_resolve_place(emitter, &load->place);
    return load;
}

// For a symbol that is in a slot, or whose offset the linker could not add.
static void emit_symbol_then_offset(X86Emitter *emitter, const MachineValue *value, Location to) {
    Reference symbol = {.kind = value->constant.kind, .index = value->constant.index};
    Reference offset = x86_number_reference(value->constant.offset);
    emit_from_memory(emitter, symbol.kind == REFERENCE_SYMBOL_SLOT ? X86_MOV_RM : X86_LEA_RM, value, to,
                     &symbol);
    if (offset.offset)
        emit_from_memory(emitter, X86_LEA_RM, value, to, &offset)->place.base = (uint8_t)to;
}

static X86Instruction *emit_immediate(X86Emitter *emitter, X86Form form, const MachineValue *value,
                                      Location to) {
    X86Instruction *move = x86_append_form(emitter, form);
    move->size = form == X86_MOV_MI ? value->size : 0;
    move->reg = (uint8_t)to;
    move->immediate = value->constant;
    emit_set_place(emitter, &move->place, to);
    return move;
}

static void emit_constant(X86Emitter *emitter, const MachineValue *value, Location to, bool keeps_flags) {
    const Reference *constant = &value->constant;
    if (value->kind == VALUE_IMMEDIATE)
        emit_immediate(emitter, emit_immediate_form(value, to, keeps_flags), value, to);
    else if (constant->kind == REFERENCE_NUMBER)
        emit_immediate(emitter, X86_XORPS, value, to);
    else if (constant->kind == REFERENCE_WIDE_NUMBER && constant->index)
        emit_immediate(emitter, X86_MOV_WIDE_RI, value, to);
    else if (constant->kind == REFERENCE_WIDE_NUMBER)
        emit_immediate(emitter, X86_MOV_RI, value, to)->immediate = x86_number_reference(constant->offset);
    else if (constant->kind == REFERENCE_SYMBOL_SLOT || x86_may_wrap(emitter->function, *constant))
        emit_symbol_then_offset(emitter, value, to);
    else
        emit_from_memory(emitter,
                         value->kind == VALUE_ADDRESS ? X86_LEA_RM : x86_load_form(CLASS_VECTOR, value->size),
                         value, to, constant);
}

static void emit_move(X86Emitter *emitter, const MachineMove *move, bool keeps_flags) {
    const MachineValue *value = &emitter->function->values.items[move->value];
    if (move->from == LOCATION_HOME) {
        emit_constant(emitter, value, move->to, keeps_flags);
        return;
    }
    bool stores = move->to >= REGISTER_LIMIT;
    X86Form form = stores ? x86_store_form(value->register_class, value->size)
                          : x86_load_form(value->register_class, value->size);
    if (value->register_class == CLASS_VECTOR && !stores && move->from < REGISTER_LIMIT)
        form = X86_MOVAPS_RM;
    X86Instruction *instruction = x86_append_form(emitter, form);
    instruction->size = value->size;
    instruction->reg = (uint8_t)(stores ? move->from : move->to);
    emit_set_place(emitter, &instruction->place, stores ? move->to : move->from);
}

static void emit_edge_moves(X86Emitter *emitter, uint32_t number) {
    const MachineEdge *edge = &emitter->function->edges[number];
    for (uint32_t i = 0; i < edge->move_count; i++)
        emit_move(emitter, &emitter->function->edge_moves.items[edge->first_move + i], false);
}

// Whether all the code at the label is one `ret`.
static bool emit_only_returns(const X86Emitter *emitter, uint32_t label) {
    const MachineFunction *function = emitter->function;
    if (emitter->frame.size != emitter->mode.word || emitter->mode.is_sandboxed ||
        label >= function->block_count)
        return false;
    const MachineBlock *block = &function->blocks[label];
    return block->first_move == block->end_move &&
           function->instructions.items[block->first].form == X86_LEAVE;
}

static void emit_block_code(X86Emitter *emitter, uint32_t number);

static void emit_jump(X86Emitter *emitter, uint32_t label) {
    if (label == emitter->next_label)
        return;
    if (emit_only_returns(emitter, label))
        x86_emit_epilogue(emitter, &(MachineInstruction){.form = X86_LEAVE});
    else if (layout_is_worth_copying(emitter->function, &emitter->layout, label))
        emit_block_code(emitter, label);
    else
        x86_append_form(emitter, X86_JUMP)->immediate.index = label;
}

static void emit_branch(X86Emitter *emitter, unsigned condition, uint32_t label) {
    X86Instruction *branch = x86_append_form(emitter, X86_BRANCH);
    branch->condition = (uint8_t)condition;
    branch->immediate.index = label;
}

static void emit_two_way(X86Emitter *emitter, unsigned condition, uint32_t if_true, uint32_t if_false) {
    if (condition == X86_FLOAT_EQUAL) {
        emit_two_way(emitter, X86_FLOAT_NOT_EQUAL, if_false, if_true);
    } else if (condition == X86_FLOAT_NOT_EQUAL) {
        emit_branch(emitter, X86_NOT_EQUAL, if_true);
        emit_two_way(emitter, X86_PARITY, if_true, if_false);
    } else {
        bool inverts = if_true == emitter->next_label;
        emit_branch(emitter, condition ^ inverts, inverts ? if_false : if_true);
        emit_jump(emitter, inverts ? if_true : if_false);
    }
}

// If neither edge falls through, the likelier one gets the branch, and the other the jump after it.
static void emit_two_edges(X86Emitter *emitter, unsigned condition, uint32_t first) {
    const MachineFunction *function = emitter->function;
    unsigned inverts = function->edges[first + 1].frequency > function->edges[first].frequency;
    emit_two_way(emitter, condition ^ inverts, layout_edge_label(function, &emitter->layout, first + inverts),
                 layout_edge_label(function, &emitter->layout, first + 1 - inverts));
}

// Fills in x86_next, without appending it.
static X86Instruction *emit_resolve(X86Emitter *emitter, const MachineInstruction *source) {
    X86Instruction *result = x86_next(emitter);
    result->form = source->form;
    result->size = source->size;
    result->condition = source->condition;
    result->reg = X86_ESP;
    result->place = (X86Place){true, X86_NO_REGISTER, X86_NO_REGISTER, source->scale, source->displacement};
    result->immediate = source->immediate;
    result->length = 0;
    if (source->displacement.kind != REFERENCE_NUMBER)
        x86_resolve_place(emitter, &result->place);
    const MachineOperand *operand = machine_operands(emitter->function, source);
    for (const MachineOperand *end = operand + source->operand_count; operand < end; operand++) {
        if (operand->field == X86_FIELD_REG)
            result->reg = operand->location;
        else if (operand->field == X86_FIELD_BASE)
            result->place.base = operand->location;
        else if (operand->field == X86_FIELD_INDEX)
            result->place.index = operand->location;
        else if (operand->field == X86_FIELD_RM)
            emit_set_place(emitter, &result->place,
                           operand->location == LOCATION_HOME ? slots_home(emitter->function, operand->value)
                                                              : operand->location);
    }
    return result;
}

// In position-independent code, an entry is the distance from the start of the table.
static uint32_t emit_jump_table(X86Emitter *emitter, const MachineBlock *block) {
    MachineFunction *function = emitter->function;
    bool is_relative = emitter->mode.is_position_independent;
    unsigned size = is_relative ? sizeof(int32_t) : x86_pointer_size(function);
    X86Use use = is_relative                 ? X86_USE_RELATIVE
                 : size < emitter->mode.word ? X86_USE_UNSIGNED
                                             : X86_USE_POINTER;
    byte_list_align(function->arena, &function->data, emitter->mode.word);
    uint32_t start = (uint32_t)function->data.count;
    for (uint32_t i = 0; i < block->terminator->index; i++) {
        Reference target = {.kind = REFERENCE_LABEL,
                            .index = layout_edge_label(function, &emitter->layout,
                                                       block->first_edge + block->terminator->list[i])};
        Fixup entry;
        x86_make_fixup(emitter->mode, &target, use, &entry);
        entry.offset = (uint32_t)function->data.count;
        entry.is_in_data = true;
        entry.bias = is_relative ? (int32_t)(i * size) : 0;
        VECTOR_PUSH(function->arena, &emitter->code->fixups, entry);
        byte_list_extend(function->arena, &function->data, size);
    }
    return start;
}

static void emit_call(X86Emitter *emitter, const MachineInstruction *source) {
    const MachineFunction *function = emitter->function;
    uint32_t start = source->handler ? x86_label_here(emitter) : 0;
    emit_resolve(emitter, source);
    emitter->instructions.count++;
    if (source->handler) {
        const IrHandler *handler = &function->ir->exceptions.handlers.items[source->handler - 1];
        CallSite site = {start, x86_label_here(emitter), function->flow.order.positions[handler->block],
                         handler};
        VECTOR_PUSH(function->arena, &emitter->code->call_sites, site);
    }
    if (source->properties & MACHINE_RESUMES)
        x86_mark_target(emitter);
    if (source->popped)
        x86_emit_stack_repair(emitter, source->popped);
    if (source->clobbers & REGISTER_BIT(X86_EBX))
        x86_load_table_register(emitter);
}

// The linker may rewrite these two, and relies on their very bytes.
static void emit_thread_call(X86Emitter *emitter, const MachineInstruction *source) {
    bool is_wide = emitter->mode.word == 8;
    X86Place descriptor = {true, X86_NO_REGISTER, is_wide ? X86_NO_REGISTER : X86_EBX, 0,
                           source->displacement};
    x86_append(emitter, (X86Instruction){.form = is_wide ? X86_PADDED_LEA : X86_LEA_RM,
                                         .reg = is_wide ? X86_EDI : X86_EAX,
                                         .place = descriptor});
    x86_append(emitter, (X86Instruction){.form = is_wide ? X86_PADDED_CALL : X86_CALL_I,
                                         .immediate = source->immediate});
}

static const char *emit_place_locals(const X86Emitter *emitter, const char *text) {
    Arena *arena = emitter->function->arena;
    TextList parts = text_split(arena, text, *IR_STATEMENT_LOCAL);
    for (size_t i = 1; i < parts.count; i += 2) {
        X86Place place = {0};
        x86_resolve_object(emitter, &place, (uint32_t)strtoul(parts.items[i], NULL, 10));
        parts.items[i] = text_format(arena, "%d(%%%s)", place.displacement.offset,
                                     x86_register_name(place.base, emitter->mode.word));
    }
    return text_join(arena, &parts, "");
}

static void emit_statement(X86Emitter *emitter, uint32_t index) {
    enum { JUMP_SIZE = 5 };
    VECTOR_PUSH(
        emitter->function->arena, &emitter->code->statements,
        (CodeStatement){x86_label_here(emitter), JUMP_SIZE,
                        emit_place_locals(emitter, emitter->function->ir->statements.items[index].text)});
    x86_append_form(emitter, X86_JMP_I);
}

static void emit_move_if(X86Emitter *emitter, X86Instruction move) {
    uint32_t skip = emitter->label_count++;
    emit_branch(emitter, move.condition ^ 1U, skip);
    move.form = X86_MOVAPS_RM;
    x86_append(emitter, move);
    x86_bind_label(emitter, skip);
}

static void emit_instruction(X86Emitter *emitter, const MachineBlock *block, uint32_t index) {
    const MachineFunction *function = emitter->function;
    const MachineInstruction *source = &function->instructions.items[index];
    if ((source->form == X86_PUSH_M || source->form == X86_PUSH_I) && source->popped)
        x86_release_arguments(emitter, source->popped);
    switch (source->form) {
    case X86_NOTHING: break;
    case X86_JUMP:
        if (source->properties & MACHINE_PLAIN_JUMP)
            emit_edge_moves(emitter, block->first_edge);
        emit_jump(emitter, layout_edge_label(function, &emitter->layout, block->first_edge));
        break;
    case X86_BRANCH: emit_two_edges(emitter, source->condition, block->first_edge); break;
    case X86_PUSH_M:
    case X86_PUSH_I: x86_push_argument(emitter, *emit_resolve(emitter, source)); break;
    case X86_JUMP_TABLE:
        emit_resolve(emitter, source)->form = X86_JMP_M;
        emitter->instructions.count++;
        break;
    case X86_LEAVE:
    case X86_TAIL_CALL: x86_emit_epilogue(emitter, source); break;
    case X86_THREAD_CALL: emit_thread_call(emitter, source); break;
    case X86_STATEMENT: emit_statement(emitter, source->immediate.index); break;
    case X86_MOVE_IF: emit_move_if(emitter, *emit_resolve(emitter, source)); break;
    case X86_CALL_I:
    case X86_CALL_M: emit_call(emitter, source); break;
    default:
        emit_resolve(emitter, source);
        x86_append_shortest(emitter, index, block->end);
        break;
    }
}

static void emit_block_code(X86Emitter *emitter, uint32_t number) {
    const MachineFunction *function = emitter->function;
    const MachineBlock *block = &function->blocks[number];
    uint32_t next_move = block->first_move;
    // The copies of a block share its table.
    if (block->terminator->opcode == IR_JUMP_TABLE) {
        if (!emitter->tables[number])
            emitter->tables[number] = 1 + emit_jump_table(emitter, block);
        emitter->current_table = emitter->tables[number] - 1;
    }
    for (uint32_t index = block->first; index < block->end; index++) {
        if (machine_starts_line(function, emitter->code, index))
            VECTOR_LAST(&emitter->code->places).offset = x86_label_here(emitter);
        for (; next_move < block->end_move && function->moves.items[next_move].before == index; next_move++) {
            const MachineMove *move = &function->moves.items[next_move];
            emit_move(emitter, move,
                      move->from == LOCATION_HOME && x86_flags_matter(emitter, index, block->end));
        }
        emit_instruction(emitter, block, index);
    }
}

static void emit_label(X86Emitter *emitter, uint32_t label) {
    x86_bind_label(emitter, label);
    if (emitter->layout.is_marked && emitter->layout.is_marked[label])
        x86_mark_target(emitter);
}

static void emit_block(X86Emitter *emitter, uint32_t number) {
    emit_label(emitter, number);
    if (number == 0)
        x86_emit_prologue(emitter);
    emit_block_code(emitter, number);
}

static void emit_stub(X86Emitter *emitter, uint32_t label) {
    uint32_t edge = label - emitter->function->block_count;
    emit_label(emitter, label);
    emit_edge_moves(emitter, edge);
    emit_jump(emitter, emitter->layout.destinations[emitter->function->edges[edge].to]);
}

static uint32_t emit_label_at(const X86Emitter *emitter, size_t position) {
    return position < emitter->layout.labels.count ? emitter->layout.labels.items[position] : INDEX_NONE;
}

static void emit_body(X86Emitter *emitter) {
    for (size_t i = 0; i < emitter->layout.labels.count; i++) {
        uint32_t label = emit_label_at(emitter, i), loop_length = emitter->layout.loop_lengths[label];
        emitter->next_label = emit_label_at(emitter, i + 1);
        if (loop_length)
            x86_append_form(emitter, X86_ALIGN)->immediate.index = emit_label_at(emitter, i + loop_length);
        (label < emitter->function->block_count ? emit_block : emit_stub)(emitter, label);
    }
}

FunctionCode *x86_emit_function(MachineFunction *function) {
    X86Emitter emitter = {function, layout_arrange(function, false), x86_mode(function),
                          .label_count = function->block_count + (uint32_t)function->ir->edges.count};
    emitter.code = ARENA_NEW(function->arena, FunctionCode);
    emitter.code->function = function->ir;
    emitter.tables = ARENA_ARRAY(function->arena, uint32_t, function->block_count);
    x86_lay_out_frame(&emitter);
    emitter.code->frame_size = emitter.frame.size;
    VECTOR_RESERVE(function->arena, &emitter.instructions,
                   function->instructions.count + function->moves.count + function->edge_moves.count +
                       3 * emitter.layout.labels.count + 32);
    emit_body(&emitter);
    if (emitter.mode.is_sandboxed)
        x86_sandbox(&emitter);
    const uint32_t *labels =
        x86_encode(function->arena, emitter.mode, &emitter.instructions, emitter.label_count, emitter.code);
    if (function->module->options.filetype == FILETYPE_ASM)
        x86_print(function->arena, emitter.mode, &emitter.instructions, labels, emitter.code);
    emitter.code->data = function->data;
    layout_resolve_labels(function, &emitter.layout, emitter.code, labels);
    code_resolve_marks(function->arena, emitter.code, &emitter.unwind, labels, labels);
    return emitter.code;
}
