// Exceptions, after the Itanium C++ ABI. The unwinder enters a block of its own for each invoke, which passes
// what it received to the landing pad like any other phi input.
#include "translator/legalize/legalizer.h"

const IrInstruction *lower_landing_pad_of(const Legalizer *legalizer, uint32_t block) {
    const IrBlock *range = &legalizer->source->blocks.items[block];
    const IrInstruction *first = ir_at(legalizer->source, range->first + range->phi_count);
    return first->opcode == IR_LANDING_PAD ? first : NULL;
}

static int32_t exception_type_number(Legalizer *legalizer, const Constant *constant) {
    IrExceptions *exceptions = &legalizer->builder.function->exceptions;
    uint32_t global = constant->kind == CONSTANT_GLOBAL ? constant->global : INDEX_NONE;
    if (constant->kind == CONSTANT_EXPRESSION && constant->expression->opcode == IR_BITCAST)
        global = module_global_of(legalizer->module, legalizer->source, constant->expression->a);
    if (global == INDEX_NONE && constant->kind != CONSTANT_ZERO)
        failure_unsupported(legalizer->failure, "a caught type that is neither a global nor null");
    for (size_t i = 0; i < exceptions->caught_types.count; i++)
        if (exceptions->caught_types.items[i] == global)
            return (int32_t)i + 1;
    VECTOR_PUSH(legalizer->arena, &exceptions->caught_types, global);
    return (int32_t)exceptions->caught_types.count;
}

static const Constant *exception_constant(Legalizer *legalizer, Value value) {
    if (!value_is_constant(value))
        failure_invalid(legalizer->failure, "a caught type is not a constant");
    return module_constant(legalizer->module, legalizer->source, value);
}

int32_t lower_caught_type(Legalizer *legalizer, Value type_information) {
    return exception_type_number(legalizer, exception_constant(legalizer, type_information));
}

static int32_t exception_action(Legalizer *legalizer, Value clause) {
    IrExceptions *exceptions = &legalizer->builder.function->exceptions;
    const Constant *constant = exception_constant(legalizer, clause);
    if (!type_is_aggregate(legalizer->types, constant->type))
        return exception_type_number(legalizer, constant);
    lowered_new(legalizer, constant->type); // refuses one that is too large
    int32_t action = -1 - (int32_t)exceptions->filters.count;
    for (uint64_t i = 0; i < type_member_count(legalizer->types, constant->type); i++) {
        Constant member =
            module_constant_member(legalizer->module, legalizer->source, legalizer->failure, constant, i);
        byte_list_add_unsigned(legalizer->arena, &exceptions->filters,
                               (uint64_t)exception_type_number(legalizer, &member));
    }
    byte_list_add_unsigned(legalizer->arena, &exceptions->filters, 0);
    return action;
}

static uint32_t exception_add_handler(Legalizer *legalizer, uint32_t block, const IrInstruction *pad) {
    IrExceptions *exceptions = &legalizer->builder.function->exceptions;
    int32_t *actions = ARENA_ARRAY(legalizer->arena, int32_t, (size_t)pad->count + 1);
    for (uint32_t i = 0; i < pad->count; i++)
        actions[i] = exception_action(legalizer, pad->list[i]);
    // A handler without actions is a cleanup already.
    uint32_t count = pad->count + (pad->count && pad->predicate);
    VECTOR_PUSH(legalizer->arena, &exceptions->handlers, (IrHandler){block, count, actions});
    return (uint32_t)exceptions->handlers.count;
}

uint32_t lower_unwind_edge(Legalizer *legalizer) {
    Builder *builder = &legalizer->builder;
    if (!legalizer->module->globals.items[legalizer->source->global].personality)
        failure_invalid(legalizer->failure, "an invoke without a personality function");
    uint32_t returned = build_new_block(builder), unwound = build_new_block(builder);
    build_terminator(builder, (IrInstruction){.opcode = IR_INVOKE},
                     (IrEdge[]){{.to = returned}, {.to = unwound}}, 2);

    build_start_block(builder, unwound);
    Value exception = build_instruction(
        builder, (IrInstruction){.opcode = IR_EXCEPTION, .type = legalizer->module->pointer});
    IrEdge edge =
        lower_edge(legalizer, 1, &(ValuePair){exception, build_result(builder, exception, TYPE_I32)});
    build_jump(builder, edge);

    build_start_block(builder, returned);
    return exception_add_handler(legalizer, unwound, lower_landing_pad_of(legalizer, edge.to));
}

Lowered lower_landing_pad(Legalizer *legalizer, const IrInstruction *instruction) {
    Lowered received = lowered_new(legalizer, instruction->type);
    if (legalizer->block == 0 || instruction != lower_landing_pad_of(legalizer, legalizer->block))
        failure_invalid(legalizer->failure, "a misplaced landingpad");
    const IrBlock *block = &legalizer->builder.function->blocks.items[legalizer->block];
    for (unsigned i = 0; i < received.count; i++)
        received.parts[i] = block->first + block->phi_count - received.count + i;
    return received;
}

static bool exception_is_cxx(const Legalizer *legalizer) {
    const Global *globals = legalizer->module->globals.items;
    Value personality = globals[legalizer->source->global].personality;
    uint32_t global = personality ? module_global_of(legalizer->module, NULL, personality) : INDEX_NONE;
    return global != INDEX_NONE && text_equal(globals[global].name, "__gxx_personality_v0");
}

void lower_resume(Legalizer *legalizer, const IrInstruction *instruction) {
    Lowered exception = lowered_member(legalizer, lower_value(legalizer, instruction->a), 0);
    const char *cleanup_end = legalizer->shared->target->cleanup_end;
    if (cleanup_end && exception_is_cxx(legalizer))
        lower_helper_call(legalizer, cleanup_end, 0, TYPE_VOID, NULL, 0);
    else
        lower_helper_call(legalizer, "_Unwind_Resume", 0, TYPE_VOID, &exception, 1);
    build_terminator(&legalizer->builder, (IrInstruction){.opcode = IR_UNREACHABLE}, NULL, 0);
}
