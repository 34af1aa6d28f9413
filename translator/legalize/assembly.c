// Inline assembly that needs no assembler. Programs use a statement without instructions to hide values from
// the optimiser, and all that is left of it is that each output gets the value of the input that shares its
// register. A few idioms then change those values.
#include "translator/legalize/assembly.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool assembly_is_blank(const char *text) {
    for (;;) {
        text += strspn(text, " \t\r\n;");
        const char *end = text_starts_with(text, "/*") ? strstr(text + 2, "*/") : NULL;
        if (end)
            text = end + 2;
        else if (*text == '#' || *text == '@' || text_starts_with(text, "//"))
            text += strcspn(text, "\n");
        else
            return !*text;
    }
}

static const char *assembly_register(const Legalizer *legalizer, const char *constraint) {
    const AssemblyTarget *target = legalizer->shared->target->assembly;
    return *constraint != '{' ? "" : target->register_of ? target->register_of(constraint) : constraint + 1;
}

// Nothing puts a value there, so the program wants what the register really holds.
static bool assembly_is_special(const Legalizer *legalizer, const char *name) {
    for (const char *const *special = legalizer->shared->target->assembly->special_registers; *special;
         special++)
        if (text_equal(name, *special))
            return true;
    return false;
}

static void assembly_tie(Legalizer *legalizer, AssemblyOperands *operands, const char *constraint,
                         Value input) {
    for (size_t i = 0; i < operands->outputs.count; i++) {
        bool by_number = isdigit((unsigned char)*constraint) && strtoul(constraint, NULL, 10) == i;
        if (by_number || (*constraint == '{' &&
                          text_equal(assembly_register(legalizer, constraint),
                                     assembly_register(legalizer, operands->outputs.items[i].constraint))))
            operands->outputs.items[i].value = lower_value(legalizer, input);
    }
}

static AssemblyOperands assembly_read_constraints(Legalizer *legalizer, const IrInstruction *call,
                                                  const char *text) {
    AssemblyOperands operands = {.constraints = text};
    uint32_t next = 1;
    TextList constraints = text_split(legalizer->arena, text, ',');
    VECTOR_EACH (item, &constraints) {
        size_t modifiers = strspn(*item, "=&*%");
        bool is_output = **item == '=', is_indirect = memchr(*item, '*', modifiers);
        if (**item == '~' || !**item)
            continue;
        if ((!is_output || is_indirect) && next == call->count)
            failure_invalid(legalizer->failure, "inline assembly has too few operands");
        Value operand = !is_output || is_indirect ? call->list[next++] : VALUE_NONE;
        if (is_output && assembly_is_special(legalizer, assembly_register(legalizer, *item + modifiers)))
            failure_unsupported(legalizer->failure, "inline assembly that reads the stack or frame pointer");
        if (is_indirect &&
            module_type_of(legalizer->module, legalizer->source, operand) != legalizer->module->pointer)
            failure_invalid(legalizer->failure, "an indirect operand of inline assembly is not a pointer");
        if (is_output)
            VECTOR_PUSH(legalizer->arena, &operands.outputs,
                        (AssemblyOutput){*item + modifiers, operand, {0}});
        else
            VECTOR_PUSH(legalizer->arena, &operands.inputs, is_indirect ? VALUE_NONE : operand);
        if (!is_output && !is_indirect)
            assembly_tie(legalizer, &operands, *item + modifiers, operand);
    }
    return operands;
}

Lowered assembly_reinterpret(Legalizer *legalizer, Lowered value, Type type) {
    if (!value.parts || value.type == type)
        return value.parts ? value : lowered_zero(legalizer, type);
    if (!type_is_number(value.type) || !type_is_number(type) ||
        MAXIMUM(type_total_bits(value.type), type_total_bits(type)) > TYPE_WIDTH_LIMIT)
        failure_unsupported(legalizer->failure, "inline assembly that ties operands of unlike types");
    // A register may hold every float in one format.
    if (type_is_float(value.type) && type_is_float(type) && type_width(value.type) != type_width(type))
        failure_unsupported(legalizer->failure, "inline assembly that ties floats of different widths");
    value = lower_bitcast(legalizer, value, type_integer(type_total_bits(value.type)));
    return lower_bitcast(
        legalizer, lower_integer_resize(legalizer, value, type_integer(type_total_bits(type)), false), type);
}

Lowered lower_inline_assembly(Legalizer *legalizer, const IrInstruction *call,
                              const InlineAssembly *assembly) {
    if (call[1].opcode == IR_ASSEMBLY_JUMP || strstr(assembly->constraints, "{@"))
        return statement_lower(legalizer, call, assembly);
    AssemblyOperands operands = assembly_read_constraints(legalizer, call, assembly->constraints);
    const AssemblyTarget *target = legalizer->shared->target->assembly;
    if (!assembly_is_blank(assembly->text) && (assembly->has_other_dialect || !target->lower_idiom ||
                                               !target->lower_idiom(legalizer, assembly->text, &operands)))
        return statement_lower(legalizer, call, assembly);
    build_instruction(&legalizer->builder, (IrInstruction){.opcode = IR_BARRIER});
    VECTOR(Lowered) results = {0};
    VECTOR_EACH (output, &operands.outputs) {
        if (!output->address)
            VECTOR_PUSH(legalizer->arena, &results, output->value);
        else if (output->value.parts)
            lower_store(legalizer, lower_scalar(legalizer, output->address), output->value);
    }
    if (results.count == 1 && call->type != TYPE_VOID)
        return assembly_reinterpret(legalizer, results.items[0], call->type);
    if (results.count != type_member_count(legalizer->types, call->type))
        failure_invalid(legalizer->failure, "the outputs of inline assembly do not match its type");
    for (size_t i = 0; i < results.count; i++)
        results.items[i] =
            assembly_reinterpret(legalizer, results.items[i], type_member(legalizer->types, call->type, i));
    return results.count ? lowered_from_members(legalizer, call->type, results.items) : (Lowered){0};
}
