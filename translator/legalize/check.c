#include "translator/legalize/check.h"

#include <stdio.h>
#include <stdlib.h>

static bool check_fits_register(Type type, Type word) {
    if (!type_is_number(type))
        return false;
    if (type_is_vector(type))
        return type_total_bits(type) == IR_VECTOR_BYTES * 8;
    return type_is_float(type) || type == TYPE_I32 || type == word;
}

static bool check_is_value(const IrFunction *function, Value value) {
    return value < function->instructions.count && ir_at(function, value)->type != TYPE_VOID;
}

static bool check_shuffle(const IrInstruction *shuffle) {
    unsigned limit = shuffle->a == shuffle->b ? IR_VECTOR_BYTES : 2 * IR_VECTOR_BYTES;
    for (unsigned i = 0; i < IR_VECTOR_BYTES; i++)
        if (shuffle->bytes[i] >= limit && shuffle->bytes[i] != IR_ANY_BYTE)
            return false;
    return true;
}

static const char *check_instruction(IrFunction *function, const IrBlock *block, Value value, Type word) {
    IrInstruction *instruction = ir_at(function, value);
    // Some targets convert unsigned integers themselves.
    bool is_unsigned_cast = instruction->opcode == IR_FPTOUI || instruction->opcode == IR_UITOFP;
    if (instruction->opcode >= IR_FREM && instruction->opcode <= IR_RESUME && !is_unsigned_cast)
        return "is an operation of source IR";
    if (instruction->type != TYPE_VOID && !check_fits_register(instruction->type, word))
        return "does not fit a register";
    if (ir_has_property(instruction, IR_TERMINATOR) != (value + 1 == block->end))
        return "is a terminator inside its block, or none at the end";
    if ((instruction->opcode == IR_PHI) != (value < block->first + block->phi_count))
        return "is a phi after the start of its block, or none among them";
    if (instruction->opcode == IR_SHUFFLE && !check_shuffle(instruction))
        return "takes a byte from beyond its inputs";
    for (uint32_t i = 0; i < ir_operand_count(instruction); i++) {
        Value operand = ir_operands(instruction)[i];
        if (!check_is_value(function, operand))
            return "has an operand that is not a value";
        if (operand >= value && operand < block->end &&
            !ir_has_property(ir_at(function, operand), IR_FLOATING))
            return "uses a value before its definition";
    }
    return NULL;
}

static const char *check_edge(const IrFunction *function, const IrEdge *edge, const bool *is_in_use) {
    if (edge->to >= function->blocks.count || !is_in_use[edge->to])
        return "goes to a block that was never built";
    const IrBlock *to = &function->blocks.items[edge->to];
    for (uint32_t i = 0; i < to->phi_count; i++)
        if (!check_is_value(function, edge->arguments[i]) ||
            type_is_scalar_integer(ir_at(function, edge->arguments[i])->type) !=
                type_is_scalar_integer(ir_at(function, to->first + i)->type))
            return "gives a phi something that its register cannot hold";
    return NULL;
}

const char *check_legal_function(Arena *arena, IrFunction *function, Type word) {
    bool *is_in_use = ARENA_ARRAY(arena, bool, function->blocks.count);
    VECTOR_EACH (number, &function->order)
        is_in_use[*number] = true;
    VECTOR_EACH (number, &function->order) {
        const IrBlock *block = &function->blocks.items[*number];
        const char *fault = block->first < block->end ? NULL : "is empty";
        for (Value value = block->first; value < block->end; value++)
            if ((fault = check_instruction(function, block, value, word)))
                return text_format(arena, "%%%u (%s) %s", value,
                                   ir_opcodes[ir_at(function, value)->opcode].name, fault);
        for (uint32_t i = 0; !fault && i < block->edge_count; i++)
            fault = check_edge(function, &function->edges.items[block->first_edge + i], is_in_use);
        if (fault)
            return text_format(arena, "block%u %s", *number, fault);
    }
    return NULL;
}

void check_assert_legal(const LegalModule *shared, Arena *arena, IrFunction *function) {
#ifdef TCRUN_CHECKING
    const char *fault = check_legal_function(arena, function, shared->target->word);
    if (!fault)
        return;
    fprintf(stderr, "tcrun-sz: wrong legal IR in '%s': %s\n",
            shared->module->globals.items[function->global].name, fault);
    abort();
#else
    (void)shared, (void)arena, (void)function;
#endif
}
