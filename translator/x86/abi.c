#include "translator/x86/abi.h"

enum { ARGUMENT_REGISTERS = 3, VECTOR_RESULTS = 4, X87_RESULTS = 2, STACK_ARGUMENT_LIMIT = 1 << 29 };

const uint8_t x86_64_integer_arguments[] = {X86_EDI, X86_ESI, X86_EDX, X86_ECX, X86_R8, X86_R9};

const X86Registers *x86_registers(const MachineFunction *function) {
    enum {
        STACK = REGISTER_BIT(X86_ESP),
        KEPT = REGISTER_BIT(X86_EBX) | REGISTER_BIT(X86_EBP),
        RESERVED = REGISTER_BIT(X86_EBP) | REGISTER_BIT(X86_R11) | REGISTER_BIT(X86_R15),
    };
    static const X86Registers narrow = {0xff & ~STACK, 0x0f, 0xffU << X86_XMM0,
                                        KEPT | REGISTER_BIT(X86_ESI) | REGISTER_BIT(X86_EDI)};
    static const X86Registers wide = {0xffff & ~STACK, REGISTER_ANY, 0xffffU << X86_XMM0,
                                      KEPT | 0xf << X86_R12};
    static const X86Registers sandboxed = {0xffff & ~STACK & ~RESERVED, REGISTER_ANY, 0xffffU << X86_XMM0,
                                           (KEPT | 0xf << X86_R12) & ~RESERVED};
    return x86_word(function) == 4 ? &narrow : function->module->options.is_sandboxed ? &sandboxed : &wide;
}

// Of 32-bit mode.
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
    {X86_CONVENTION_STDCALL, {X86_EAX, X86_EDX, X86_ECX}, 3, true, true},
    {X86_CONVENTION_FASTCALL, {X86_ECX, X86_EDX}, 2, true, true},
};

typedef struct Assigner {
    const ConventionRules *rules;
    unsigned word, release;
    bool is_variadic;
    bool has_half_on_stack;     // the previous word began an i128 there
    unsigned integers, vectors; // registers taken
    uint64_t stack_size;
    uint32_t stack_alignment;
} Assigner;

static X86Slot abi_on_stack(Assigner *assigner, uint32_t size, uint32_t alignment) {
    uint64_t offset = bits_align(assigner->stack_size, MAXIMUM(alignment, assigner->word));
    assigner->stack_size = offset + bits_align(MAXIMUM(size, 1), assigner->word);
    assigner->stack_alignment = MAXIMUM(assigner->stack_alignment, alignment);
    return (X86Slot){X86_ON_STACK, (uint32_t)offset};
}

static bool abi_starts_i128(const IrParameter *parameter) {
    return (parameter->flags & IR_PARAMETER_SPLIT) && parameter->whole == type_integer(128);
}

// LLVM 18 stopped splitting wide integers between r9 and the stack, and left r9 unused instead. From LLVM 20
// on, only an i128 stays whole, and a later argument may take r9.
static X86Slot abi_assign_integer_64(Assigner *assigner, const IrParameter *parameter) {
    bool is_recent = assigner->release >= 20;
    bool stays_whole = is_recent ? abi_starts_i128(parameter)
                                 : (parameter->flags & IR_PARAMETER_SPLIT) && assigner->release >= 18;
    if (!assigner->has_half_on_stack && assigner->integers + stays_whole < X86_64_INTEGER_ARGUMENTS)
        return (X86Slot){x86_64_integer_arguments[assigner->integers++], 0};
    assigner->has_half_on_stack = stays_whole;
    if (!is_recent)
        assigner->integers = X86_64_INTEGER_ARGUMENTS;
    return abi_on_stack(assigner, assigner->word, stays_whole ? 2 * assigner->word : assigner->word);
}

static X86Slot abi_assign_parameter_64(Assigner *assigner, const IrParameter *parameter) {
    if (parameter->flags & IR_PARAMETER_BY_VALUE)
        return abi_on_stack(assigner, parameter->size, parameter->alignment);
    if (!type_is_scalar_integer(parameter->type)) {
        if (parameter->type != TYPE_F80 && assigner->vectors < X86_64_VECTOR_ARGUMENTS)
            return (X86Slot){(uint8_t)(X86_XMM0 + assigner->vectors++), 0};
        unsigned size = ir_is_wide(parameter->type) ? IR_VECTOR_BYTES : assigner->word;
        return abi_on_stack(assigner, size, size);
    }
    return abi_assign_integer_64(assigner, parameter);
}

static X86Slot abi_assign_parameter_32(Assigner *assigner, const IrParameter *parameter) {
    const ConventionRules *rules = assigner->rules;
    Type type = parameter->type;
    bool wants_register = !rules->needs_in_register || (parameter->flags & IR_PARAMETER_IN_REGISTER);
    if (parameter->flags & IR_PARAMETER_BY_VALUE)
        return abi_on_stack(assigner, parameter->size, parameter->alignment);
    if (type_is_scalar_integer(type)) {
        if (wants_register && assigner->integers < rules->integer_count &&
            (!assigner->is_variadic || rules->integers[0] != X86_EAX))
            return (X86Slot){rules->integers[assigner->integers++], 0};
        bool is_aligned =
            assigner->release >= 21 && abi_starts_i128(parameter) && rules->convention != IR_CONVENTION_FAST;
        return abi_on_stack(assigner, assigner->word, is_aligned ? X86_STACK_ALIGNMENT : assigner->word);
    }
    if ((type_is_vector(type) || (wants_register && !ir_is_wide(type))) && !assigner->is_variadic &&
        assigner->vectors < ARGUMENT_REGISTERS)
        return (X86Slot){(uint8_t)(X86_XMM0 + assigner->vectors++), 0};
    bool is_natural = type_is_vector(type) || type == TYPE_F128 ||
                      (type == TYPE_F64 && rules->convention == IR_CONVENTION_FAST);
    return abi_on_stack(assigner, type_store_size(type), is_natural ? type_store_size(type) : assigner->word);
}

// How many of the first vector registers may hold this result. With 0, it is on the x87 stack.
static unsigned abi_vector_results(const IrSignature *signature, const IrParameter *result, unsigned word) {
    if (type_is_vector(result->type) || result->type == TYPE_F80)
        return result->type == TYPE_F80 ? 0 : VECTOR_RESULTS;
    if (word == 8)
        return 2;
    bool prefers_vector = signature->convention == IR_CONVENTION_FAST ||
                          (result->flags & IR_PARAMETER_IN_REGISTER) || result->leaf == TYPE_F16;
    return prefers_vector ? ARGUMENT_REGISTERS : 0;
}

// False if they do not fit. `slots` may be NULL.
static bool abi_assign_results(const IrSignature *signature, unsigned word, X86Slot *slots) {
    static const uint8_t integer_results[ARGUMENT_REGISTERS] = {X86_EAX, X86_EDX, X86_ECX};
    unsigned integers = 0, vectors = 0, stacked = 0;
    for (uint32_t i = 0; i < signature->result_count; i++) {
        const IrParameter *result = &signature->results[i];
        if (result->type == TYPE_F128 && word == 4)
            return false;
        unsigned vector_limit = abi_vector_results(signature, result, word);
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

bool x86_32_returns_in_registers(const IrSignature *signature) {
    return abi_assign_results(signature, 4, NULL);
}

bool x86_32_sandbox_returns_in_registers(const IrSignature *signature) {
    unsigned integers = 0;
    for (uint32_t i = 0; i < signature->result_count; i++)
        integers += type_is_scalar_integer(signature->results[i].type);
    return integers < ARGUMENT_REGISTERS && x86_32_returns_in_registers(signature);
}

bool x86_64_returns_in_registers(const IrSignature *signature) {
    return abi_assign_results(signature, 8, NULL);
}

static uint32_t abi_popped_by_callee(const Assigner *assigner, const IrSignature *signature,
                                     const X86Slot *slots) {
    if (assigner->word == 8)
        return 0;
    if (assigner->rules->callee_pops && !assigner->is_variadic)
        return (uint32_t)assigner->stack_size;
    bool has_result_address =
        signature->parameter_count && (signature->parameters[0].flags & IR_PARAMETER_RESULT_ADDRESS);
    return has_result_address && slots[0].where == X86_ON_STACK ? assigner->word : 0;
}

// In 64-bit mode, all of these conventions are System V.
static const ConventionRules *abi_rules(const MachineFunction *function, uint32_t convention) {
    for (size_t i = 0; i < COUNT_OF(conventions); i++)
        if (conventions[i].convention == convention)
            return &conventions[i];
    failure_unsupported(function->failure, "calling convention %u", convention);
}

X86Convention x86_abi_assign(const MachineFunction *function, const IrSignature *signature) {
    Assigner assigner = {.rules = abi_rules(function, signature->convention),
                         .word = x86_word(function),
                         .release = function->module->release,
                         .is_variadic = signature->flags & IR_FUNCTION_VARIADIC};
    X86Slot *slots =
        ARENA_ARRAY(function->arena, X86Slot, (size_t)signature->parameter_count + signature->result_count);
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        slots[i] = (assigner.word == 8 ? abi_assign_parameter_64
                                       : abi_assign_parameter_32)(&assigner, &signature->parameters[i]);
    X86Convention result = {.parameters = slots,
                            .results = slots + signature->parameter_count,
                            .stack_size = (uint32_t)assigner.stack_size,
                            .stack_alignment = assigner.stack_alignment,
                            .popped_by_callee = abi_popped_by_callee(&assigner, signature, slots),
                            .integer_count = assigner.integers,
                            .vector_count = assigner.vectors};
    abi_assign_results(signature, assigner.word, result.results);
    if (assigner.stack_size > STACK_ARGUMENT_LIMIT || result.popped_by_callee > UINT16_MAX)
        failure_unsupported(function->failure, "%llu bytes of arguments",
                            (unsigned long long)assigner.stack_size);
    return result;
}
