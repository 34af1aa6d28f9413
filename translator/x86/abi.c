#include "translator/x86/abi.h"

enum { ARGUMENT_REGISTERS = 3, VECTOR_RESULTS = 4, X87_RESULTS = 2, STACK_ARGUMENT_LIMIT = 1 << 29 };

typedef struct ConventionRules {
    uint32_t convention;
    uint8_t integers[ARGUMENT_REGISTERS];
    uint8_t integer_count;
    bool needs_in_register; // only parameters so marked get integer or float registers
    bool callee_pops;
} ConventionRules;

static const ConventionRules conventions[] = {
    {IR_CONVENTION_C, {X86_EAX, X86_EDX, X86_ECX}, 3, true, false},
    {IR_CONVENTION_FAST, {X86_ECX, X86_EDX}, 2, false, false},
    {IR_CONVENTION_X86_STDCALL, {X86_EAX, X86_EDX, X86_ECX}, 3, true, true},
    {IR_CONVENTION_X86_FASTCALL, {X86_ECX, X86_EDX}, 2, true, true},
};

typedef struct Assigner {
    const ConventionRules *rules;
    bool is_variadic;
    unsigned integers, vectors; // registers taken
    uint64_t stack_size;
} Assigner;

static X86Slot abi_on_stack(Assigner *assigner, uint32_t size, uint32_t alignment) {
    uint64_t offset = bits_align(assigner->stack_size, MAXIMUM(alignment, X86_WORD));
    assigner->stack_size = offset + bits_align(MAXIMUM(size, 1), X86_WORD);
    return (X86Slot){X86_ON_STACK, (uint32_t)offset};
}

static X86Slot abi_assign_parameter(Assigner *assigner, const IrParameter *parameter) {
    const ConventionRules *rules = assigner->rules;
    Type type = parameter->type;
    bool wants_register = !rules->needs_in_register || (parameter->flags & IR_PARAMETER_IN_REGISTER);
    if (parameter->flags & IR_PARAMETER_BY_VALUE)
        return abi_on_stack(assigner, parameter->size, parameter->alignment);
    if (type_is_scalar_integer(type)) {
        if (wants_register && assigner->integers < rules->integer_count &&
            (!assigner->is_variadic || rules->integers[0] != X86_EAX))
            return (X86Slot){rules->integers[assigner->integers++], 0};
        return abi_on_stack(assigner, X86_WORD, X86_WORD);
    }
    if ((type_is_vector(type) || (wants_register && type != TYPE_F80)) && !assigner->is_variadic &&
        assigner->vectors < ARGUMENT_REGISTERS)
        return (X86Slot){(uint8_t)(X86_XMM0 + assigner->vectors++), 0};
    bool is_natural = type_is_vector(type) || (type == TYPE_F64 && rules->convention == IR_CONVENTION_FAST);
    return abi_on_stack(assigner, type_store_size(type), is_natural ? type_store_size(type) : X86_WORD);
}

// False if they do not fit. `slots` may be NULL.
static bool abi_assign_results(const IrSignature *signature, X86Slot *slots) {
    static const uint8_t integer_results[ARGUMENT_REGISTERS] = {X86_EAX, X86_EDX, X86_ECX};
    unsigned integers = 0, vectors = 0, stacked = 0;
    for (uint32_t i = 0; i < signature->result_count; i++) {
        const IrParameter *result = &signature->results[i];
        bool prefers_vector =
            signature->convention == IR_CONVENTION_FAST || (result->flags & IR_PARAMETER_IN_REGISTER);
        unsigned vector_limit = type_is_vector(result->type)                 ? VECTOR_RESULTS
                                : prefers_vector && result->type != TYPE_F80 ? ARGUMENT_REGISTERS
                                                                             : 0;
        uint8_t where = X86_ON_X87;
        if (type_is_scalar_integer(result->type) && integers < ARGUMENT_REGISTERS)
            where = integer_results[integers++];
        else if (!type_is_scalar_integer(result->type) && vectors < vector_limit)
            where = (uint8_t)(X86_XMM0 + vectors++);
        else if (type_is_scalar_integer(result->type) || vector_limit || stacked++ == X87_RESULTS)
            return false;
        if (slots)
            slots[i].where = where;
    }
    return true;
}

bool x86_abi_returns_in_registers(const IrSignature *signature) {
    return abi_assign_results(signature, NULL);
}

static uint32_t abi_popped_by_callee(const Assigner *assigner, const IrSignature *signature,
                                     const X86Slot *slots) {
    if (assigner->rules->callee_pops && !assigner->is_variadic)
        return (uint32_t)assigner->stack_size;
    bool has_result_address =
        signature->parameter_count && (signature->parameters[0].flags & IR_PARAMETER_RESULT_ADDRESS);
    return has_result_address && slots[0].where == X86_ON_STACK ? X86_WORD : 0;
}

X86Convention x86_abi_assign(const MachineFunction *function, const IrSignature *signature) {
    Assigner assigner = {.is_variadic = signature->flags & IR_FUNCTION_VARIADIC};
    for (size_t i = 0; i < COUNT_OF(conventions); i++)
        assigner.rules =
            conventions[i].convention == signature->convention ? &conventions[i] : assigner.rules;
    if (!assigner.rules)
        failure_unsupported(function->failure, "calling convention %u", signature->convention);
    X86Convention result = {.parameters =
                                ARENA_ARRAY(function->arena, X86Slot,
                                            (size_t)signature->parameter_count + signature->result_count)};
    result.results = result.parameters + signature->parameter_count;
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        if ((signature->parameters[i].flags & IR_PARAMETER_BY_VALUE) &&
            signature->parameters[i].alignment > X86_STACK_ALIGNMENT)
            failure_unsupported(function->failure, "a byval argument aligned to more than %d bytes",
                                X86_STACK_ALIGNMENT);
        result.parameters[i] = abi_assign_parameter(&assigner, &signature->parameters[i]);
    }
    abi_assign_results(signature, result.results);
    result.stack_size = (uint32_t)assigner.stack_size;
    result.popped_by_callee = abi_popped_by_callee(&assigner, signature, result.parameters);
    if (assigner.stack_size > STACK_ARGUMENT_LIMIT || result.popped_by_callee > UINT16_MAX)
        failure_unsupported(function->failure, "%llu bytes of arguments",
                            (unsigned long long)assigner.stack_size);
    return result;
}
