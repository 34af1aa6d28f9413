#include "translator/dump.h"

#include <inttypes.h>
#include <string.h>

void dump_print(Dump *dump, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = text_format_list(dump->arena, format, arguments);
    va_end(arguments);
    byte_list_append(dump->arena, &dump->text, text, strlen(text));
}

static const char *dump_symbol_name(const Dump *dump, const IrFunction *function, uint32_t symbol) {
    size_t globals = dump->module->globals.count;
    return symbol < globals ? dump->module->globals.items[symbol].name
                            : function->helpers.items[symbol - globals];
}

static void dump_value(Dump *dump, const IrFunction *function, Value value) {
    uint64_t bits;
    uint32_t global = module_global_of(dump->module, function, value);
    if (!value_is_constant(value))
        dump_print(dump, " %%%u", value);
    else if (global != INDEX_NONE)
        dump_print(dump, " @%s", dump_symbol_name(dump, function, global));
    else if (module_number(dump->module, function, value, &bits))
        dump_print(dump, " %#" PRIx64, bits);
    else
        dump_print(dump, " constant%u", value & ~VALUE_CONSTANT);
}

static void dump_details(Dump *dump, const IrFunction *function, const IrInstruction *instruction) {
    switch (instruction->opcode) {
    case IR_ICMP:
    case IR_FCMP: dump_print(dump, " predicate=%u", instruction->predicate); break;
    case IR_PARAMETER: dump_print(dump, " %u", instruction->index); break;
    case IR_FRAME:
        dump_print(dump, " local%u%+" PRId64, instruction->index, (int64_t)instruction->bits);
        break;
    case IR_SYMBOL:
        dump_print(dump, " @%s%+" PRId64, dump_symbol_name(dump, function, instruction->index),
                   (int64_t)instruction->bits);
        break;
    case IR_CONSTANT:
        if (type_width(instruction->type) <= 64 && !ir_is_wide(instruction->type))
            dump_print(dump, " %#" PRIx64, instruction->bits);
        break;
    default: break;
    }
}

static void dump_instructions(Dump *dump, IrFunction *function, Value first, Value end) {
    for (Value value = first; value < end; value++) {
        IrInstruction *instruction = ir_at(function, value);
        dump_print(dump, "  ");
        if (instruction->type != TYPE_VOID)
            dump_print(dump, "%%%u = %s ", value, type_name(dump->arena, instruction->type));
        dump_print(dump, "%s", ir_opcodes[instruction->opcode].name);
        dump_details(dump, function, instruction);
        for (uint32_t i = 0; i < ir_operand_count(instruction); i++)
            dump_value(dump, function, ir_operands(instruction)[i]);
        dump_print(dump, "\n");
    }
}

static void dump_block(Dump *dump, IrFunction *function, uint32_t number) {
    const IrBlock *block = &function->blocks.items[number];
    dump_print(dump, "block%u:\n", number);
    dump_instructions(dump, function, number ? block->first : 1, block->end);
    for (uint32_t i = 0; i < block->edge_count; i++) {
        const IrEdge *edge = &function->edges.items[block->first_edge + i];
        dump_print(dump, "    -> block%u", edge->to);
        for (uint32_t phi = 0; phi < function->blocks.items[edge->to].phi_count; phi++)
            dump_value(dump, function, edge->arguments[phi]);
        dump_print(dump, "\n");
    }
}

void dump_ir(Dump *dump, IrFunction *function) {
    for (uint32_t i = 0; !function->order.count && i < function->blocks.count; i++)
        dump_block(dump, function, i);
    VECTOR_EACH (number, &function->order)
        dump_block(dump, function, *number);
}

static const char *dump_location(const Dump *dump, Location location) {
    return location == LOCATION_HOME  ? "home"
           : location < LOCATION_HOME ? text_format(dump->arena, "r%u", location)
                                      : text_format(dump->arena, "slot%u", location - LOCATION_FRAME);
}

static void dump_move(Dump *dump, const char *indent, const MachineMove *move) {
    dump_print(dump, "%smove %%%u: %s -> %s\n", indent, move->value, dump_location(dump, move->from),
               dump_location(dump, move->to));
}

static void dump_machine_instruction(Dump *dump, const MachineFunction *function,
                                     const MachineInstruction *instruction, bool is_allocated) {
    const MachineOperand *operands = machine_operands(function, instruction);
    if (dump->target->form_names)
        dump_print(dump, "  %s", dump->target->form_names[instruction->form]);
    else
        dump_print(dump, "  form%u", instruction->form);
    for (const MachineOperand *operand = operands; operand < operands + instruction->operand_count; operand++)
        dump_print(dump, " %s%%%u%s%s", operand->role == ROLE_DEFINE ? "=" : "", operand->value,
                   is_allocated ? ":" : "", is_allocated ? dump_location(dump, operand->location) : "");
    dump_print(dump, "\n");
}

void dump_machine(Dump *dump, const MachineFunction *function, bool is_allocated) {
    for (uint32_t number = 0; number < function->block_count; number++) {
        const MachineBlock *block = &function->blocks[number];
        uint32_t move = block->first_move;
        dump_print(dump, "block%u:\n", number);
        for (uint32_t index = block->first; index < block->end; index++) {
            for (; is_allocated && move < block->end_move && function->moves.items[move].before == index;
                 move++)
                dump_move(dump, "  ", &function->moves.items[move]);
            dump_machine_instruction(dump, function, &function->instructions.items[index], is_allocated);
        }
        for (uint32_t i = 0; i < block->edge_count; i++) {
            const MachineEdge *edge = &function->edges[block->first_edge + i];
            dump_print(dump, "    -> block%u\n", edge->to);
            for (uint32_t j = 0; is_allocated && j < edge->move_count; j++)
                dump_move(dump, "       ", &function->edge_moves.items[edge->first_move + j]);
        }
    }
}
