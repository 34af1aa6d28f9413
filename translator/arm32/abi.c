// The AAPCS with floats in VFP registers. Where it leaves LLVM's types open, this does what llc does.
#include "translator/arm32/abi.h"

enum {
    CONVENTION_AAPCS = 67,
    CONVENTION_AAPCS_VFP = 68,
    HOMOGENEOUS_LIMIT = 4,
    STACK_ARGUMENT_LIMIT = 1 << 29,
    TYPE_V1I64 = TYPE_MAKE(TYPE_KIND_INTEGER, 64, 1),
};

typedef struct Assigner {
    bool uses_floats, has_neon;
    unsigned next_core;
    uint32_t taken_floats; // words; a later float fills a gap that a double left
    uint64_t stack_size;
} Assigner;

static Assigner abi_new_assigner(const IrSignature *signature, bool has_neon) {
    return (Assigner){.uses_floats = signature->convention != CONVENTION_AAPCS &&
                                     !(signature->flags & IR_FUNCTION_VARIADIC),
                      .has_neon = has_neon};
}

// With NEON this vector goes as a double does, although its parts are two words.
static bool abi_is_word_pair(const Assigner *assigner, const IrParameter *part) {
    return assigner->has_neon && part->leaf == TYPE_V1I64;
}

static bool abi_wants_floats(const Assigner *assigner, const IrParameter *part) {
    return assigner->uses_floats && (!type_is_scalar_integer(part->type) || abi_is_word_pair(assigner, part));
}

static uint32_t abi_words(const IrParameter *part) {
    if (part->flags & IR_PARAMETER_BY_VALUE)
        return (MAXIMUM(part->size, 1) - 1) / ARM_WORD + 1;
    if (type_is_vector(part->type) && type_total_bits(part->leaf) <= 64)
        return 2;
    return type_store_size(part->type) / ARM_WORD;
}

// Of the registers that one part needs, in words.
static unsigned abi_register_alignment(const Assigner *assigner, const IrParameter *part) {
    return abi_is_word_pair(assigner, part) ? 2 : abi_words(part);
}

// Fills in the sizes of the slots, and returns their sum.
static uint64_t abi_measure(const IrParameter *parts, ArmSlot *slots, uint32_t count) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        slots[i] = (ArmSlot){.words = abi_words(&parts[i])};
        total += slots[i].words;
    }
    return total;
}

static bool abi_take_floats(Assigner *assigner, const IrParameter *parts, ArmSlot *slots, uint32_t count) {
    uint64_t words = abi_measure(parts, slots, count);
    for (unsigned first = 0; first + words <= ARM_FIRST_SAVED_WORD;
         first += abi_register_alignment(assigner, parts)) {
        uint32_t wanted = (uint32_t)bits_mask((unsigned)words) << first;
        if (assigner->taken_floats & wanted)
            continue;
        assigner->taken_floats |= wanted;
        for (uint32_t i = 0; i < count; first += slots[i++].words) {
            slots[i].is_in_floats = true;
            slots[i].first = (uint8_t)first;
        }
        return true;
    }
    assigner->taken_floats = UINT32_MAX;
    return false;
}

// Core registers while they last, and then the stack.
static void abi_take_words(Assigner *assigner, ArmSlot *slots, uint32_t count, bool takes_core) {
    for (ArmSlot *slot = slots; slot < slots + count; slot++) {
        slot->first = (uint8_t)assigner->next_core;
        slot->core_words =
            takes_core ? (uint8_t)MINIMUM(slot->words, ARM_CORE_ARGUMENTS - assigner->next_core) : 0;
        slot->offset = (uint32_t)assigner->stack_size;
        assigner->next_core += slot->core_words;
        assigner->stack_size += (uint64_t)(slot->words - slot->core_words) * ARM_WORD;
    }
}

// Parts that stay together. They straddle the registers and the stack only if nothing is on the stack yet.
static void abi_place(Assigner *assigner, const IrParameter *parts, ArmSlot *slots, uint32_t count,
                      bool is_aligned) {
    bool wants_floats = abi_wants_floats(assigner, parts);
    if (wants_floats && abi_take_floats(assigner, parts, slots, count))
        return;
    uint64_t words = abi_measure(parts, slots, count);
    if (!wants_floats) {
        assigner->next_core += is_aligned && assigner->next_core % 2;
        if (assigner->stack_size && assigner->next_core + words > ARM_CORE_ARGUMENTS)
            assigner->next_core = ARM_CORE_ARGUMENTS;
    }
    if (is_aligned && (wants_floats || assigner->next_core == ARM_CORE_ARGUMENTS))
        assigner->stack_size = bits_align(assigner->stack_size, ARM_STACK_ALIGNMENT);
    abi_take_words(assigner, slots, count, !wants_floats);
}

// How many members it has if they are all floats of one type, or all vectors of 64 or of 128 bits; else 0.
static uint64_t abi_homogeneous_members(const TypeTable *types, Type type, Type *base) {
    if (!type_is_composite(type)) {
        unsigned bits = type_total_bits(type);
        Type kind = type_is_vector(type) ? type_integer(bits) : type;
        bool qualifies =
            type_is_vector(type) ? bits == 64 || bits == 128 : type == TYPE_F32 || type == TYPE_F64;
        *base = *base ? *base : kind;
        return qualifies && *base == kind;
    }
    uint64_t total = 0;
    for (uint64_t i = 0; i < type_member_count(types, type); i++) {
        uint64_t members = abi_homogeneous_members(types, type_member(types, type, i), base);
        total += members;
        if (!members || total > HOMOGENEOUS_LIMIT)
            return 0;
    }
    return total;
}

// clang passes any other struct that is not too large as an array of integers.
static bool abi_stays_together(const Assigner *assigner, const TypeTable *types, const IrParameter *parts,
                               uint32_t count) {
    Type whole = parts->whole, base = TYPE_VOID;
    for (uint32_t i = 1; i < count; i++)
        if (abi_wants_floats(assigner, &parts[i]) != abi_wants_floats(assigner, parts) ||
            abi_register_alignment(assigner, &parts[i]) != abi_register_alignment(assigner, parts))
            return false;
    bool is_integer_array = type_is_composite(whole) &&
                            type_composite(types, whole)->kind == COMPOSITE_ARRAY &&
                            type_is_scalar_integer(type_member(types, whole, 0));
    return assigner->uses_floats && (is_integer_array || abi_homogeneous_members(types, whole, &base));
}

// How many parts make the scalar or vector that starts with this one.
static uint32_t abi_leaf_parts(const IrParameter *part) {
    if (type_is_vector(part->type))
        return (type_store_size(part->leaf) - 1) / IR_VECTOR_BYTES + 1;
    return MAXIMUM(type_lanes(part->leaf), 1) * ((type_width(part->leaf) - 1) / type_width(part->type) + 1);
}

// Whether it starts at a multiple of 8 bytes.
static bool abi_is_aligned(const MachineFunction *function, const IrParameter *part, bool starts_leaf) {
    if (!(part->flags & IR_PARAMETER_BY_VALUE))
        return abi_words(part) > 1 ||
               (starts_leaf &&
                type_alignment(&function->module->types, function->failure, part->leaf) > ARM_WORD);
    if (part->alignment > ARM_STACK_ALIGNMENT)
        failure_unsupported(function->failure, "a byval argument aligned to more than %d bytes",
                            ARM_STACK_ALIGNMENT);
    return part->alignment > ARM_WORD;
}

static void abi_assign_parameter(Assigner *assigner, const MachineFunction *function,
                                 const IrParameter *parts, ArmSlot *slots, uint32_t count) {
    if (count == 1 || abi_stays_together(assigner, &function->module->types, parts, count)) {
        abi_place(assigner, parts, slots, count, abi_is_aligned(function, parts, true));
        // llc loses the last bytes of these, and clang makes none so small.
        if ((parts->flags & IR_PARAMETER_BY_VALUE) && parts->size % ARM_WORD &&
            slots->core_words == slots->words)
            failure_unsupported(function->failure, "a byval argument of %u bytes in registers", parts->size);
        return;
    }
    for (uint32_t i = 0, step, next_leaf = 0; i < count; i += step) {
        step = abi_is_word_pair(assigner, &parts[i]) ? 2 : 1;
        abi_place(assigner, &parts[i], &slots[i], step, abi_is_aligned(function, &parts[i], i == next_leaf));
        next_leaf += i == next_leaf ? abi_leaf_parts(&parts[i]) : 0;
    }
}

// False if they do not fit. `slots` may be NULL.
static bool abi_assign_results(const IrSignature *signature, bool has_neon, ArmSlot *slots) {
    Assigner assigner = abi_new_assigner(signature, has_neon);
    for (uint32_t i = 0, step; i < signature->result_count; i += step) {
        const IrParameter *part = &signature->results[i];
        ArmSlot unwanted[2];
        step = abi_is_word_pair(&assigner, part) ? 2 : 1;
        abi_place(&assigner, part, slots ? &slots[i] : unwanted, step,
                  abi_register_alignment(&assigner, part) > 1);
    }
    return !assigner.stack_size;
}

bool arm_abi_returns_in_registers(const IrSignature *signature) {
    return abi_assign_results(signature, false, NULL);
}

bool arm_abi_returns_in_neon_registers(const IrSignature *signature) {
    return abi_assign_results(signature, true, NULL);
}

ArmConvention arm_abi_assign(const MachineFunction *function, const IrSignature *signature) {
    uint32_t convention = signature->convention, count = signature->parameter_count;
    if (convention != IR_CONVENTION_C && convention != IR_CONVENTION_FAST && convention != CONVENTION_AAPCS &&
        convention != CONVENTION_AAPCS_VFP)
        failure_unsupported(function->failure, "calling convention %u", convention);
    Assigner assigner = abi_new_assigner(signature, function->module->options.features & ARM_FEATURE_NEON);
    ArmSlot *slots = ARENA_ARRAY(function->arena, ArmSlot, (size_t)count + signature->result_count);
    for (uint32_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && signature->parameters[end].part)
            end++;
        abi_assign_parameter(&assigner, function, &signature->parameters[first], &slots[first], end - first);
    }
    if (assigner.stack_size > STACK_ARGUMENT_LIMIT)
        failure_unsupported(function->failure, "%llu bytes of arguments",
                            (unsigned long long)assigner.stack_size);
    abi_assign_results(signature, assigner.has_neon, slots + count);
    return (ArmConvention){slots, slots + count, (uint32_t)assigner.stack_size, assigner.next_core};
}
