// Atomic operations, as calls into the runtime. Every ordering is treated as sequentially consistent.
#include "translator/legalize/legalizer.h"

#include "runtime/szrt.h"

static Lowered atomic_widen(Legalizer *legalizer, Lowered value) {
    return lower_cast(legalizer, IR_ZEXT,
                      lower_bitcast(legalizer, value, type_integer(type_width(value.type))), TYPE_I64);
}

// Each helper takes the address, the size and up to two 64-bit operands, and returns the old contents.
static Lowered atomic_call(Legalizer *legalizer, const char *name, Value address, Type type,
                           const Lowered *operands, uint32_t count) {
    unsigned width = type_width(type);
    if (!type_is_number(type) || type_is_vector(type) || width < 8 || width > 64 || !bits_is_single(width))
        failure_unsupported(legalizer->failure, "an atomic operation on %s",
                            type_name(legalizer->arena, type));
    Lowered arguments[4] = {lower_value(legalizer, address), lowered_number(legalizer, TYPE_I32, width / 8)};
    for (uint32_t i = 0; i < count; i++)
        arguments[2 + i] = atomic_widen(legalizer, operands[i]);
    Lowered old = lower_helper_call(legalizer, name, 0, TYPE_I64, arguments, 2 + count);
    return lower_bitcast(legalizer, lower_cast(legalizer, IR_TRUNC, old, type_integer(width)), type);
}

static Lowered atomic_update(Legalizer *legalizer, const IrInstruction *instruction, unsigned operation) {
    if (operation >= SZRT_ATOMIC_OPERATIONS)
        failure_unsupported(legalizer->failure, "atomicrmw operation %u", operation);
    Lowered value = lower_value(legalizer, instruction->b);
    const Lowered operands[] = {value, lowered_number(legalizer, TYPE_I32, operation)};
    return atomic_call(legalizer, "__Sz_atomic_update", instruction->a, value.type, operands, 2);
}

static Lowered atomic_compare_exchange(Legalizer *legalizer, const IrInstruction *instruction) {
    Lowered expected = lower_value(legalizer, instruction->b);
    const Lowered operands[] = {expected, lower_value(legalizer, instruction->c)};
    Lowered old =
        atomic_call(legalizer, "__Sz_atomic_compare_exchange", instruction->a, expected.type, operands, 2);
    return lowered_from_members(legalizer, instruction->type,
                                (Lowered[]){old, lower_compare(legalizer, IR_EQ, old, expected)});
}

Lowered lower_atomic(Legalizer *legalizer, const IrInstruction *instruction) {
    switch (instruction->opcode) {
    case IR_LOAD:
        return atomic_call(legalizer, "__Sz_atomic_load", instruction->a, instruction->type, NULL, 0);
    case IR_STORE: return atomic_update(legalizer, instruction, SZRT_ATOMIC_EXCHANGE);
    case IR_ATOMIC_UPDATE: return atomic_update(legalizer, instruction, instruction->predicate);
    case IR_ATOMIC_EXCHANGE: return atomic_compare_exchange(legalizer, instruction);
    default: return lower_helper_call(legalizer, "__Sz_atomic_fence", 0, TYPE_VOID, NULL, 0);
    }
}
