// Stack protection: a guard above the locals that is checked on the way out, and probes for memory that is
// allocated at run time. Where it is not plain whether llc would guard a function, we do.
#include "translator/legalize/legalizer.h"

static bool guard_has_array(const TypeTable *types, Type type) {
    if (!type_is_aggregate(types, type) || type_composite(types, type)->kind == COMPOSITE_ARRAY)
        return type_is_aggregate(types, type);
    // Only a struct that is a member many times over has more leaves than this, and looking would take long.
    if (type_composite(types, type)->leaves > LEGAL_LEAF_LIMIT)
        return true;
    for (uint64_t i = 0; i < type_member_count(types, type); i++)
        if (guard_has_array(types, type_member(types, type, i)))
            return true;
    return false;
}

static bool guard_is_array(const Legalizer *legalizer, const IrInstruction *allocation) {
    uint64_t count = 0;
    return !module_number(legalizer->module, legalizer->source, allocation->a, &count) || count != 1 ||
           guard_has_array(legalizer->types, allocation->from);
}

IrExposure guard_exposure(const Legalizer *legalizer, const IrInstruction *allocation) {
    return !legalizer->guard                       ? IR_UNEXPOSED
           : guard_is_array(legalizer, allocation) ? IR_EXPOSED_ARRAY
                                                   : IR_EXPOSED_ADDRESS;
}

static bool guard_lists_local(const IrFunction *source, const Value *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (!value_is_constant(values[i]) && ir_at(source, values[i])->opcode == IR_ALLOCA)
            return true;
    return false;
}

// Whether a local serves as more than the address of a load or a store.
static bool guard_takes_address(const IrFunction *source) {
    VECTOR_EACH (instruction, &source->instructions) {
        uint32_t first = instruction->opcode == IR_LOAD || instruction->opcode == IR_STORE;
        if (guard_lists_local(source, ir_operands(instruction) + first,
                              ir_operand_count(instruction) - first))
            return true;
    }
    VECTOR_EACH (edge, &source->edges)
        if (guard_lists_local(source, edge->arguments, source->blocks.items[edge->to].phi_count))
            return true;
    return false;
}

static bool guard_is_wanted(const Legalizer *legalizer) {
    uint32_t flags = legalizer->source->signature.flags;
    if (!(flags & IR_FUNCTION_GUARDS) || (flags & IR_FUNCTION_GUARDS_ALWAYS))
        return flags & IR_FUNCTION_GUARDS;
    VECTOR_EACH (instruction, &legalizer->source->instructions)
        if (instruction->opcode == IR_ALLOCA && guard_is_array(legalizer, instruction))
            return true;
    return (flags & IR_FUNCTION_GUARDS_ADDRESSES) && guard_takes_address(legalizer->source);
}

// It is fetched anew each time, since a copy could be spilled to the stack.
static Value guard_fetch(Legalizer *legalizer) {
    Type pointer = legalizer->module->pointer;
    if (lower_target_has(legalizer, IR_STACK_GUARD))
        return build_operation(&legalizer->builder, IR_STACK_GUARD, pointer, VALUE_NONE, VALUE_NONE);
    return lower_load(legalizer, pointer, lower_helper(legalizer, "__stack_chk_guard"), IR_VOLATILE).parts[0];
}

static void guard_refuse_in_sandbox(Legalizer *legalizer) {
    uint32_t flags = legalizer->source->signature.flags;
    const char *name = flags & IR_FUNCTION_GUARDS         ? "-fstack-protector"
                       : flags & IR_FUNCTION_PROBES_STACK ? "-fstack-clash-protection"
                       : flags & (IR_FUNCTION_MARKS_TARGETS | IR_FUNCTION_SHADOW_STACK) ? "-fcf-protection"
                                                                                        : NULL;
    if (name)
        failure_unsupported(legalizer->failure, "%s in the sandbox", name);
}

void guard_set(Legalizer *legalizer) {
    if (legalizer->module->options.has_sandbox_abi)
        guard_refuse_in_sandbox(legalizer);
    if (!guard_is_wanted(legalizer))
        return;
    unsigned size = type_store_size(legalizer->module->pointer);
    legalizer->guard = lower_new_local(legalizer, size, size);
    VECTOR_LAST(&legalizer->builder.function->locals).exposure = IR_GUARD;
    build_store(&legalizer->builder, legalizer->guard, guard_fetch(legalizer), size);
}

void guard_check(Legalizer *legalizer) {
    if (!legalizer->guard)
        return;
    Builder *builder = &legalizer->builder;
    uint32_t smashed = build_new_block(builder), intact = build_new_block(builder);
    Value expected = guard_fetch(legalizer),
          found = lower_load(legalizer, legalizer->module->pointer, legalizer->guard, IR_VOLATILE).parts[0];
    build_terminator(builder,
                     (IrInstruction){.opcode = IR_BRANCH,
                                     .is_rarely_true = true,
                                     .a = build_compare(builder, IR_NE, expected, found)},
                     (IrEdge[]){{.to = smashed}, {.to = intact}}, 2);
    build_start_block(builder, smashed);
    lower_helper_call(legalizer, "__stack_chk_fail", 0, TYPE_VOID, NULL, 0);
    build_terminator(builder, (IrInstruction){.opcode = IR_UNREACHABLE}, NULL, 0);
    build_start_block(builder, intact);
}

static void guard_probe(Legalizer *legalizer) {
    Type pointer = legalizer->module->pointer;
    lower_load(legalizer, pointer,
               build_operation(&legalizer->builder, IR_STACK_SAVE, pointer, VALUE_NONE, VALUE_NONE),
               IR_VOLATILE);
}

Value guard_allocate(Legalizer *legalizer, Value bytes) {
    Builder *builder = &legalizer->builder;
    Type pointer = legalizer->module->pointer;
    if (!(legalizer->source->signature.flags & IR_FUNCTION_PROBES_STACK))
        return build_operation(builder, IR_STACK_ALLOCATE, pointer, bytes, VALUE_NONE);
    uint32_t round = build_new_block(builder);
    guard_probe(legalizer);
    build_jump(builder, (IrEdge){.to = round, .arguments = lowered_single(legalizer, pointer, bytes).parts});
    build_start_block(builder, round);
    Value left = build_phi(builder, pointer, false), page = build_constant(builder, pointer, IR_PAGE_SIZE);
    Value step = build_select(builder, build_compare(builder, IR_ULT, left, page), left, page);
    Value address = build_operation(builder, IR_STACK_ALLOCATE, pointer, step, VALUE_NONE);
    guard_probe(legalizer);
    Lowered rest = lowered_single(legalizer, pointer, build_binary(builder, IR_SUB, left, step));
    lower_leave_if(legalizer, build_compare_immediate(builder, IR_NE, rest.parts[0], 0),
                   (IrEdge){.to = round, .arguments = rest.parts});
    return address;
}
