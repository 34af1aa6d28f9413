// The AAPCS64. Where it leaves LLVM's types open, this does what llc does.
#include "translator/arm64/abi.h"

enum { STACK_ARGUMENT_LIMIT = 1 << 29 };

RegisterClass a64_abi_class(const IrParameter *part) {
    bool is_lone_lane = type_lanes(part->leaf) == 1 && type_width(part->leaf) <= 64;
    return type_is_scalar_integer(part->type) && !is_lone_lane ? CLASS_INTEGER : CLASS_VECTOR;
}

// A vector fills half a register at least.
static uint8_t abi_size(const IrParameter *part) {
    if (a64_abi_class(part) == CLASS_INTEGER)
        return (uint8_t)type_store_size(part->type);
    if (type_is_vector(part->leaf))
        return type_total_bits(part->leaf) <= 64 ? A64_WORD : (uint8_t)type_store_size(part->type);
    return (uint8_t)type_store_size(part->leaf);
}

static uint8_t abi_take_register(unsigned taken[CLASS_COUNT], RegisterClass register_class) {
    return (uint8_t)(taken[register_class]++ + (register_class == CLASS_VECTOR ? A64_V0 : 0));
}

// Parts of one class that stay together: all in registers, or all on the stack without gaps.
static void abi_place(A64Convention *convention, const IrParameter *parts, A64Slot *slots, uint32_t count,
                      uint32_t alignment) {
    RegisterClass register_class = a64_abi_class(parts);
    bool fits = convention->taken[register_class] + count <= A64_ARGUMENT_REGISTERS;
    if (!fits) {
        convention->taken[register_class] = A64_ARGUMENT_REGISTERS;
        convention->stack_size = (uint32_t)bits_align(
            convention->stack_size, MINIMUM(MAXIMUM(alignment, A64_WORD), A64_STACK_ALIGNMENT));
    }
    for (uint32_t i = 0; i < count; i++) {
        slots[i] = (A64Slot){fits ? abi_take_register(convention->taken, register_class) : A64_ON_STACK,
                             abi_size(&parts[i]), convention->stack_size};
        convention->stack_size += fits ? 0 : slots[i].size;
    }
    convention->stack_size = (uint32_t)bits_align(convention->stack_size, A64_WORD);
}

// clang passes a homogeneous aggregate as an array of its members, and other small structs as arrays of
// words.
static bool abi_stays_together(const TypeTable *types, const IrParameter *parts, uint32_t count) {
    for (uint32_t i = 1; i < count; i++)
        if (parts[i].leaf != parts->leaf)
            return false;
    return type_is_composite(parts->whole) && type_composite(types, parts->whole)->kind == COMPOSITE_ARRAY &&
           (a64_abi_class(parts) == CLASS_VECTOR || parts->type == TYPE_I64);
}

static void abi_assign_parameter(A64Convention *convention, const MachineFunction *function,
                                 const IrParameter *parts, A64Slot *slots, uint32_t count) {
    const TypeTable *types = &function->module->types;
    if (parts->flags & IR_PARAMETER_BY_VALUE)
        failure_unsupported(function->failure, "a byval argument on this target");
    if (parts->flags & IR_PARAMETER_RESULT_ADDRESS) {
        *slots = (A64Slot){A64_RESULT_ADDRESS, A64_WORD, 0};
    } else if (abi_stays_together(types, parts, count)) {
        abi_place(convention, parts, slots, count,
                  parts->stack_alignment ? parts->stack_alignment
                                         : type_alignment(types, function->failure, parts->leaf));
    } else {
        for (uint32_t i = 0; i < count; i++) {
            // A wide integer starts at an even register.
            bool is_split = (parts[i].flags & IR_PARAMETER_SPLIT) && parts[i].type == TYPE_I64;
            convention->taken[CLASS_INTEGER] += is_split && convention->taken[CLASS_INTEGER] % 2;
            abi_place(convention, &parts[i], &slots[i], 1,
                      is_split ? A64_STACK_ALIGNMENT : abi_size(&parts[i]));
        }
    }
}

bool a64_abi_returns_in_registers(const IrSignature *signature) {
    uint32_t counts[CLASS_COUNT] = {0};
    for (uint32_t i = 0; i < signature->result_count; i++)
        counts[a64_abi_class(&signature->results[i])]++;
    return MAXIMUM(counts[CLASS_INTEGER], counts[CLASS_VECTOR]) <= A64_ARGUMENT_REGISTERS;
}

A64Convention a64_abi_assign(const MachineFunction *function, const IrSignature *signature) {
    uint32_t count = signature->parameter_count;
    if (signature->convention != IR_CONVENTION_C && signature->convention != IR_CONVENTION_FAST)
        failure_unsupported(function->failure, "calling convention %u", signature->convention);
    A64Slot *slots = ARENA_ARRAY(function->arena, A64Slot, (size_t)count + signature->result_count);
    A64Convention convention = {.parameters = slots, .results = slots + count};
    for (uint32_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && signature->parameters[end].part)
            end++;
        abi_assign_parameter(&convention, function, &signature->parameters[first], &slots[first],
                             end - first);
        if (convention.stack_size > STACK_ARGUMENT_LIMIT)
            failure_unsupported(function->failure, "more than %d bytes of arguments", STACK_ARGUMENT_LIMIT);
    }
    unsigned taken[CLASS_COUNT] = {0};
    for (uint32_t i = 0; i < signature->result_count; i++) {
        const IrParameter *part = &signature->results[i];
        convention.results[i] = (A64Slot){abi_take_register(taken, a64_abi_class(part)), abi_size(part), 0};
    }
    return convention;
}
