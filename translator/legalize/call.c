// Parameters, returns and calls. Each part of a value is passed on its own, as llc does it; where each one
// goes is the target's business.
#include "translator/legalize/intrinsic.h"

// llc has ways of its own for masks and odd vectors, and passing them in ours would be silently wrong.
static void call_check_vector(Legalizer *legalizer, Type type, bool is_own) {
    unsigned lanes = type_lanes(type);
    const LegalTarget *target = legalizer->shared->target;
    if (lanes && !is_own && type_total_bits(type) > target->common_vector_bits &&
        (legalizer->source->signature.flags & IR_FUNCTION_OTHER_VECTORS))
        failure_unsupported(legalizer->failure, "passing a vector in code for %s", target->other_vectors);
    bool is_regular = bits_is_single(lanes) || (lanes == 3 && type_width(type) == 32);
    if (lanes > 1 && target->has_vector_operation &&
        (!is_regular || !vector_is_packed(legalizer, type) || vector_is_mask(type)))
        failure_unsupported(legalizer->failure, "passing a %s", type_name(legalizer->arena, type));
}

// Whether the function may not use the registers in which the ABI passes floats.
static bool call_lacks_float_registers(const Legalizer *legalizer) {
    return legalizer->source->signature.flags & legalizer->shared->target->without_float_passing;
}

typedef VECTOR(IrParameter) ParameterList;

static void call_add_parts(Legalizer *legalizer, ParameterList *parts, IrParameter source, bool is_own) {
    Type type = source.type;
    unsigned count = lowered_new(legalizer, type).count;
    if (type_is_composite(type)) {
        for (uint64_t i = 0; i < type_member_count(legalizer->types, type); i++) {
            source.type = type_member(legalizer->types, type, i);
            call_add_parts(legalizer, parts, source, is_own);
        }
        return;
    }
    call_check_vector(legalizer, type, is_own);
    if ((type_is_float(type) || type_is_vector(type)) && call_lacks_float_registers(legalizer))
        failure_unsupported(legalizer->failure,
                            "passing a %s in code built without floating-point registers (target-features)",
                            type_name(legalizer->arena, type));
    const Type *types = lowered_part_types(legalizer, type);
    for (unsigned i = 0; i < count; i++) {
        IrParameter part = source;
        part.leaf = type;
        part.type = lowered_register_type(types[i]);
        if (i == 0 && count > 1 && type_is_integer(type) && !vector_is_packed(legalizer, type)) {
            part.flags |= IR_PARAMETER_SPLIT;
            part.size = count * legalizer->word_bits / 8;
            part.alignment = type_alignment(legalizer->types, legalizer->failure, type);
        }
        VECTOR_PUSH(legalizer->arena, parts, part);
    }
}

// Most parameters need no more than this.
static void call_add_word(Legalizer *legalizer, ParameterList *parts, const IrParameter *source) {
    VECTOR_RESERVE(legalizer->arena, parts, parts->count + 1);
    IrParameter *part = &parts->items[parts->count++];
    *part = *source;
    part->type = lowered_word(legalizer, source->type);
    part->whole = part->leaf = source->type;
    part->part = 0;
}

static IrParameter *call_expand(Legalizer *legalizer, const IrParameter *sources, uint32_t source_count,
                                bool is_own, uint32_t *count) {
    ParameterList parts = {0};
    // One spare in front, for the address of results that go through memory.
    VECTOR_RESERVE(legalizer->arena, &parts, source_count + 1);
    VECTOR_PUSH(legalizer->arena, &parts,
                (IrParameter){legalizer->module->pointer, IR_PARAMETER_RESULT_ADDRESS,
                              .whole = legalizer->module->pointer, .leaf = legalizer->module->pointer});
    for (uint32_t i = 0; i < source_count; i++) {
        if (lowered_is_one_word(legalizer, sources[i].type)) {
            call_add_word(legalizer, &parts, &sources[i]);
            continue;
        }
        size_t first = parts.count;
        call_add_parts(legalizer, &parts, sources[i], is_own);
        for (size_t n = first; n < parts.count; n++) {
            parts.items[n].whole = sources[i].type;
            parts.items[n].part = (uint32_t)(n - first);
        }
    }
    *count = (uint32_t)parts.count - 1;
    return parts.items + 1;
}

// Returns true if the results go through memory.
static bool call_legal_signature(Legalizer *legalizer, const IrSignature *source, IrSignature *legal) {
    *legal = (IrSignature){.convention = source->convention, .flags = source->flags};
    // The optimiser gives this convention to the local functions whose address nothing takes.
    bool is_own = legalizer->module->options.owns_local_calls && source->convention == IR_CONVENTION_FAST;
    legal->parameters =
        call_expand(legalizer, source->parameters, source->parameter_count, is_own, &legal->parameter_count);
    legal->results =
        call_expand(legalizer, source->results, source->result_count, is_own, &legal->result_count);
    if (legalizer->shared->target->returns_in_registers(legal))
        return false;
    legal->parameters--;
    legal->parameter_count++;
    legal->result_count = 0;
    return true;
}

// Stores the parts at `next`, and returns their end.
static Value *call_send(Legalizer *legalizer, Lowered value, const IrParameter *parameter, Value *next) {
    if (type_is_scalar_integer(value.type) &&
        (parameter->flags & (IR_PARAMETER_ZERO_EXTEND | IR_PARAMETER_SIGN_EXTEND)))
        value = lower_integer_extend(legalizer, value, parameter->flags & IR_PARAMETER_SIGN_EXTEND);
    for (unsigned i = 0; i < value.count; i++)
        *next++ = value.parts[i];
    return next;
}

// The parts are consecutive values from `first`. Compilers disagree on who extends, so we trust nobody.
static Lowered call_receive(Legalizer *legalizer, Type type, Value first) {
    Lowered value = lowered_new(legalizer, type);
    const Type *types = lowered_part_types(legalizer, type);
    for (unsigned i = 0; i < value.count; i++)
        value.parts[i] =
            types[i] == TYPE_I1 ? build_extend(&legalizer->builder, first + i, 1, false) : first + i;
    return value;
}

void lower_parameters(Legalizer *legalizer) {
    IrFunction *function = legalizer->builder.function;
    const IrSignature *source = &legalizer->source->signature;
    bool through_memory = call_legal_signature(legalizer, source, &function->signature);
    Value next = (Value)function->instructions.count;
    for (uint32_t i = 0; i < function->signature.parameter_count; i++)
        build_instruction(&legalizer->builder, (IrInstruction){.opcode = IR_PARAMETER,
                                                               .type = function->signature.parameters[i].type,
                                                               .index = i});
    if (through_memory)
        legalizer->result_address = next++;
    for (uint32_t i = 0; i < source->parameter_count; i++) {
        legalizer->values[1 + i] = call_receive(legalizer, source->parameters[i].type, next);
        next += legalizer->values[1 + i].count;
    }
    guard_set(legalizer);
}

void lower_return(Legalizer *legalizer, const IrInstruction *instruction) {
    if (!legalizer->has_jumped)
        guard_check(legalizer);
    legalizer->has_jumped = false;
    IrInstruction exit = {.opcode = IR_RETURN, .count = legalizer->builder.function->signature.result_count};
    exit.list = ARENA_ARRAY(legalizer->arena, Value, exit.count);
    if (instruction->count && legalizer->result_address)
        lower_store(legalizer, legalizer->result_address, lower_value(legalizer, instruction->list[0]));
    else if (instruction->count)
        call_send(legalizer, lower_value(legalizer, instruction->list[0]),
                  &legalizer->source->signature.results[0], exit.list);
    build_terminator(&legalizer->builder, exit, NULL, 0);
}

static Lowered call_emit(Legalizer *legalizer, const IrSignature *source, Value callee,
                         const Lowered *arguments, bool is_invoke) {
    Builder *builder = &legalizer->builder;
    Type type = source->result_count ? source->results[0].type : TYPE_VOID;
    IrSignature signature;
    Value buffer = VALUE_NONE;
    if (call_legal_signature(legalizer, source, &signature))
        buffer = lower_new_local(legalizer, type_size(legalizer->types, legalizer->failure, type),
                                 type_alignment(legalizer->types, legalizer->failure, type));

    if (buffer && (source->flags & IR_FUNCTION_REQUIRED_JUMP))
        failure_unsupported(legalizer->failure, "a musttail call whose results do not fit in registers");
    IrInstruction call = {.opcode = IR_CALL, .count = 1 + signature.parameter_count};
    Value *next = call.list = ARENA_ARRAY(legalizer->arena, Value, call.count);
    *next++ = callee;
    if (buffer)
        *next++ = buffer;
    for (uint32_t i = 0; i < source->parameter_count; i++)
        next = call_send(legalizer, arguments[i], &source->parameters[i], next);
    call.type = signature.result_count ? signature.results[0].type : TYPE_VOID;
    call.index = (uint32_t)builder->function->signatures.count;
    Value first = build_instruction(builder, call);
    for (uint32_t i = 1; i < signature.result_count; i++)
        build_result(builder, first, signature.results[i].type);
    VECTOR_PUSH(legalizer->arena, &builder->function->signatures, signature);
    if (signature.flags & IR_FUNCTION_RETURNS_TWICE)
        VECTOR_PUSH(legalizer->arena, &legalizer->resuming_blocks, legalizer->block);
    if (is_invoke) {
        uint32_t handler = lower_unwind_edge(legalizer);
        builder->function->signatures.items[call.index].handler = handler;
    }

    if (type == TYPE_VOID)
        return (Lowered){0};
    return buffer ? lower_load(legalizer, type, buffer, 0) : call_receive(legalizer, type, first);
}

Value lower_helper(Legalizer *legalizer, const char *name) {
    TextList *helpers = &legalizer->builder.function->helpers;
    IrInstruction symbol = {.opcode = IR_SYMBOL,
                            .type = legalizer->module->pointer,
                            .index = (uint32_t)(legalizer->module->globals.count + helpers->count)};
    VECTOR_PUSH(legalizer->arena, helpers, name);
    return build_instruction(&legalizer->builder, symbol);
}

Lowered lower_helper_call(Legalizer *legalizer, const char *name, uint32_t flags, Type result,
                          const Lowered *arguments, uint32_t count) {
    IrSignature signature = {.flags = flags, .parameter_count = count, .result_count = result != TYPE_VOID};
    signature.results = &(IrParameter){.type = result};
    signature.parameters = ARENA_ARRAY(legalizer->arena, IrParameter, count);
    for (uint32_t i = 0; i < count; i++)
        signature.parameters[i].type = arguments[i].type;
    return call_emit(legalizer, &signature, lower_helper(legalizer, name), arguments, false);
}

// Whether the callee's name may be taken to mean the C library's function.
static bool call_is_to_library(const Legalizer *legalizer, const Global *callee,
                               const IrSignature *signature) {
    return signature->result_count == 1 && !callee->is_defined &&
           !((signature->flags | legalizer->source->signature.flags) & IR_FUNCTION_NO_BUILTINS);
}

static bool call_is_square_root(const Legalizer *legalizer, const char *name, const IrSignature *signature,
                                const Lowered *arguments) {
    if (signature->parameter_count != 1 || call_lacks_float_registers(legalizer))
        return false;
    Type type = arguments[0].type;
    return (type == TYPE_F32 || type == TYPE_F64) && signature->results[0].type == type &&
           text_equal(name, type == TYPE_F32 ? "sqrtf" : "sqrt");
}

// VALUE_NONE unless this is memcmp or bcmp of a few bytes.
static Value call_short_comparison(Legalizer *legalizer, const char *name, const IrSignature *signature,
                                   const Lowered *arguments) {
    uint64_t size = 0;
    if (signature->parameter_count != 3 || signature->results[0].type != TYPE_I32)
        return VALUE_NONE;
    for (unsigned i = 0; i < 3; i++)
        if (arguments[i].type != legalizer->module->pointer)
            return VALUE_NONE;
    if (!ir_integer_constant(legalizer->builder.function, arguments[2].parts[0], &size) ||
        !(text_equal(name, "memcmp") || text_equal(name, "bcmp")))
        return VALUE_NONE;
    return lower_inline_compare(legalizer, arguments[0].parts[0], arguments[1].parts[0], size,
                                text_equal(name, "memcmp"));
}

// The library is needed only to set errno, for a negative argument or a NaN.
static Lowered call_square_root(Legalizer *legalizer, const IrSignature *signature, Value callee,
                                Lowered argument) {
    Builder *builder = &legalizer->builder;
    uint32_t slow = build_new_block(builder), fast = build_new_block(builder),
             after = build_new_block(builder);
    Lowered is_invalid = lower_compare(legalizer, IR_FLOAT_LESS | IR_FLOAT_UNORDERED, argument,
                                       lowered_zero(legalizer, argument.type));
    build_terminator(builder,
                     (IrInstruction){.opcode = IR_BRANCH, .is_rarely_true = true, .a = is_invalid.parts[0]},
                     (IrEdge[]){{.to = slow}, {.to = fast}}, 2);
    build_start_block(builder, fast);
    Lowered root =
        lower_operation(legalizer, &(Operation){.opcode = IR_FSQRT, .type = argument.type, .a = argument});
    build_jump(builder, (IrEdge){.to = after, .arguments = root.parts});
    build_start_block(builder, slow);
    root = call_emit(legalizer, signature, callee, &argument, false);
    build_jump(builder, (IrEdge){.to = after, .arguments = root.parts});
    build_start_block(builder, after);
    return lowered_single(legalizer, argument.type, build_phi(builder, argument.type, false));
}

static void call_diagnose(Legalizer *legalizer, Value callee) {
    uint32_t number = module_global_of(legalizer->module, legalizer->source, callee);
    if (number == INDEX_NONE)
        return;
    const Global *global = &legalizer->module->globals.items[number];
    if (global->diagnostics.call_error)
        failure_forbidden(legalizer->failure, "a call of '%s', which has the attribute dontcall-error: %s",
                          global->name, global->diagnostics.call_error);
    if (global->diagnostics.call_warning)
        VECTOR_PUSH(legalizer->arena, &legalizer->builder.function->warnings,
                    text_format(legalizer->arena, "a call of '%s', which has the attribute dontcall-warn: %s",
                                global->name, global->diagnostics.call_warning));
}

// The jump's arguments overwrite the function's own, from which those in memory may be copied.
static void call_set_copies_aside(Legalizer *legalizer, const IrSignature *signature, Lowered *arguments) {
    Type pointer = legalizer->module->pointer;
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        uint32_t size = signature->parameters[i].size;
        if (!(signature->parameters[i].flags & IR_PARAMETER_BY_VALUE))
            continue;
        Lowered copy = lowered_single(legalizer, pointer, lower_new_local(legalizer, size, sizeof(uint64_t)));
        if (!lower_inline_copy(legalizer, copy.parts[0], arguments[i].parts[0], size, false))
            lower_helper_call(legalizer, "memcpy", 0, TYPE_VOID,
                              (Lowered[]){copy, arguments[i], lowered_number(legalizer, pointer, size)}, 3);
        arguments[i] = copy;
    }
}

Lowered lower_call(Legalizer *legalizer, const IrInstruction *instruction) {
    Value callee = instruction->list[0];
    // Calls are never terminators, so there is always a next instruction.
    bool is_invoke = instruction[1].opcode == IR_INVOKE;
    const Constant *constant =
        value_is_constant(callee) ? module_constant(legalizer->module, legalizer->source, callee) : NULL;
    bool is_assembly = constant && constant->kind == CONSTANT_ASSEMBLY;
    const Intrinsic *intrinsic = constant && constant->kind == CONSTANT_GLOBAL
                                     ? legalizer->shared->intrinsics[constant->global]
                                     : NULL;
    if (is_invoke && (is_assembly || intrinsic))
        failure_unsupported(legalizer->failure, "an invoke of %s",
                            is_assembly ? "inline assembly" : "an intrinsic");
    if (is_assembly)
        return lower_inline_assembly(legalizer, instruction, constant->assembly);
    if (intrinsic)
        return intrinsic_lower(legalizer, intrinsic, legalizer->module->globals.items[constant->global].name,
                               instruction);
    call_diagnose(legalizer, callee);
    Lowered *arguments = ARENA_ARRAY(legalizer->arena, Lowered, instruction->count);
    for (uint32_t i = 1; i < instruction->count; i++)
        arguments[i - 1] = lower_value(legalizer, instruction->list[i]);
    const IrSignature *signature = &legalizer->source->signatures.items[instruction->index];
    const Global *global = constant && constant->kind == CONSTANT_GLOBAL
                               ? &legalizer->module->globals.items[constant->global]
                               : NULL;
    legalizer->has_jumped = signature->flags & IR_FUNCTION_REQUIRED_JUMP;
    if (legalizer->has_jumped) {
        call_set_copies_aside(legalizer, signature, arguments);
        guard_check(legalizer);
    } else if (!is_invoke && global && call_is_to_library(legalizer, global, signature)) {
        if (call_is_square_root(legalizer, global->name, signature, arguments))
            return call_square_root(legalizer, signature, lower_scalar(legalizer, callee), arguments[0]);
        Value comparison = call_short_comparison(legalizer, global->name, signature, arguments);
        if (comparison)
            return lowered_single(legalizer, TYPE_I32, comparison);
    }
    return call_emit(legalizer, signature, lower_scalar(legalizer, callee), arguments, is_invoke);
}
