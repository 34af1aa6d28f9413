// Atomic operations, from an atomic load and a compare-and-exchange where the target has nothing closer.
// Aligned ones of up to a word are instructions, the runtime has the others for which llc takes no lock, and
// libatomic the rest. All but stores are treated as sequentially consistent.
#include "translator/legalize/legalizer.h"

// LLVM's numbering.
typedef enum AtomicOperation {
    ATOMIC_EXCHANGE,
    ATOMIC_ADD,
    ATOMIC_SUBTRACT,
    ATOMIC_AND,
    ATOMIC_NAND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_SIGNED_MAXIMUM,
    ATOMIC_SIGNED_MINIMUM,
    ATOMIC_UNSIGNED_MAXIMUM,
    ATOMIC_UNSIGNED_MINIMUM,
    ATOMIC_FLOAT_ADD,
    ATOMIC_FLOAT_SUBTRACT,
    ATOMIC_FLOAT_MAXIMUM,
    ATOMIC_FLOAT_MINIMUM,
    ATOMIC_INCREMENT_AND_WRAP,
    ATOMIC_DECREMENT_AND_WRAP,
    ATOMIC_SUBTRACT_IF_POSSIBLE,
    ATOMIC_SUBTRACT_AND_SATURATE,
    ATOMIC_FLOAT_MAXIMUM_OR_NAN,
    ATOMIC_FLOAT_MINIMUM_OR_NAN,
    ATOMIC_OPERATIONS,
} AtomicOperation;

enum { SEQUENTIALLY_CONSISTENT = 5 }; // as libatomic numbers it

typedef struct AtomicPlace {
    Lowered address;
    uint32_t alignment; // 0 for the size of the contents
} AtomicPlace;

// On a misaligned place, the processor's own instructions trap or tear, and would ignore libatomic's lock.
static bool atomic_needs_library(const Legalizer *legalizer, AtomicPlace place, Type type) {
    bool exchanges_pairs = legalizer->shared->target->exchanges_pairs ||
                           (legalizer->source->signature.flags & IR_FUNCTION_EXCHANGES_PAIRS);
    unsigned limit = exchanges_pairs ? 2 * type_width(legalizer->module->pointer) : 64;
    return type_total_bits(type) > limit || (place.alignment && place.alignment < type_store_size(type));
}

static Type atomic_integer_type(Legalizer *legalizer, Type type) {
    unsigned width = type_total_bits(type);
    if (!type_is_number(type) || width > TYPE_WIDTH_LIMIT || width < 8 || !bits_is_single(width))
        failure_unsupported(legalizer->failure, "an atomic operation on %s",
                            type_name(legalizer->arena, type));
    return type_integer(width);
}

static Lowered atomic_temporary(Legalizer *legalizer, Lowered contents) {
    Value address = lower_new_local(legalizer, type_store_size(contents.type), sizeof(uint64_t));
    lower_store(legalizer, address, contents);
    return lowered_single(legalizer, legalizer->module->pointer, address);
}

// Without `desired`, it only loads. Returns the old contents.
static Lowered atomic_by_library(Legalizer *legalizer, Lowered address, Lowered expected,
                                 const Lowered *desired) {
    Lowered order = lowered_number(legalizer, TYPE_I32, SEQUENTIALLY_CONSISTENT),
            old = atomic_temporary(legalizer, expected);
    Lowered size = lowered_number(legalizer, address.type, type_store_size(expected.type));
    const Lowered arguments[] = {size,  address, old, desired ? atomic_temporary(legalizer, *desired) : order,
                                 order, order};
    lower_helper_call(legalizer, desired ? "__atomic_compare_exchange" : "__atomic_load", 0, TYPE_VOID,
                      arguments, desired ? 6 : 4);
    return lower_load(legalizer, expected.type, old.parts[0], 0);
}

static bool atomic_has_instructions(const Legalizer *legalizer, AtomicPlace place, Type type) {
    return lower_target_has(legalizer, IR_COMPARE_SWAP) && type_total_bits(type) <= legalizer->word_bits &&
           !atomic_needs_library(legalizer, place, type);
}

static Lowered atomic_instruction(Legalizer *legalizer, IrOpcode opcode, AtomicPlace place, Lowered b,
                                  Value c) {
    IrInstruction instruction = {.opcode = (uint8_t)opcode,
                                 .size = (uint8_t)type_store_size(b.type),
                                 .type = opcode == IR_STORE ? TYPE_VOID : lowered_word(legalizer, b.type),
                                 .a = place.address.parts[0],
                                 .b = b.parts[0],
                                 .c = c};
    return lowered_single(legalizer, b.type, build_instruction(&legalizer->builder, instruction));
}

// Takes integers, and returns the old contents.
static Lowered atomic_compare_exchange(Legalizer *legalizer, AtomicPlace place, Lowered expected,
                                       Lowered desired) {
    Type type = atomic_integer_type(legalizer, expected.type);
    if (atomic_needs_library(legalizer, place, type))
        return atomic_by_library(legalizer, place.address, expected, &desired);
    if (atomic_has_instructions(legalizer, place, type))
        return atomic_instruction(legalizer, IR_COMPARE_SWAP, place,
                                  lower_integer_extend(legalizer, expected, false), desired.parts[0]);
    if (type_width(type) > 64)
        return lower_helper_call(legalizer, "__Sz_atomic_compare_exchange_pair", 0, type,
                                 (Lowered[]){place.address, expected, desired}, 3);
    Lowered arguments[4] = {place.address, lowered_number(legalizer, TYPE_I32, type_store_size(type))};
    arguments[2] = lower_cast(legalizer, IR_ZEXT, expected, TYPE_I64);
    arguments[3] = lower_cast(legalizer, IR_ZEXT, desired, TYPE_I64);
    return lower_cast(legalizer, IR_TRUNC,
                      lower_helper_call(legalizer, "__Sz_atomic_compare_exchange", 0, TYPE_I64, arguments, 4),
                      type);
}

static Lowered atomic_load(Legalizer *legalizer, AtomicPlace place, Type type) {
    if (atomic_needs_library(legalizer, place, type))
        return atomic_by_library(legalizer, place.address, lowered_zero(legalizer, type), NULL);
    // Only a store that succeeds shows that both words were read at once.
    if (type_width(type) > 64)
        return atomic_compare_exchange(legalizer, place, lowered_zero(legalizer, type),
                                       lowered_zero(legalizer, type));
    if (type_width(type) <= legalizer->word_bits && lower_target_has(legalizer, IR_LOAD))
        return lower_load(legalizer, type, place.address.parts[0], IR_ATOMIC);
    const Lowered arguments[] = {place.address, lowered_number(legalizer, TYPE_I32, type_store_size(type))};
    return lower_cast(legalizer, IR_TRUNC,
                      lower_helper_call(legalizer, "__Sz_atomic_load", 0, TYPE_I64, arguments, 2), type);
}

static Lowered atomic_bounded_step(Legalizer *legalizer, AtomicOperation operation, Lowered old,
                                   Lowered operand) {
    Lowered zero = lowered_zero(legalizer, old.type);
    if (operation == ATOMIC_DECREMENT_AND_WRAP) {
        Lowered less = lower_immediate(legalizer, IR_SUB, old, 1); // all ones from 0
        return lower_select(legalizer, lower_compare(legalizer, IR_ULT, less, operand), less, operand);
    }
    Lowered is_below = lower_compare(legalizer, IR_ULT, old, operand);
    if (operation == ATOMIC_INCREMENT_AND_WRAP)
        return lower_select(legalizer, is_below, lower_immediate(legalizer, IR_ADD, old, 1), zero);
    return lower_select(legalizer, is_below, operation == ATOMIC_SUBTRACT_IF_POSSIBLE ? old : zero,
                        lower_binary(legalizer, IR_SUB, old, operand));
}

static bool atomic_takes_floats(unsigned operation) {
    return (operation >= ATOMIC_FLOAT_ADD && operation <= ATOMIC_FLOAT_MINIMUM) ||
           operation >= ATOMIC_FLOAT_MAXIMUM_OR_NAN;
}

static Lowered atomic_combine(Legalizer *legalizer, AtomicOperation operation, Lowered old, Lowered operand) {
    // An opcode, or for the extremes the predicate under which the operand wins.
    static const uint8_t steps[ATOMIC_OPERATIONS] = {
        [ATOMIC_ADD] = IR_ADD,
        [ATOMIC_SUBTRACT] = IR_SUB,
        [ATOMIC_AND] = IR_AND,
        [ATOMIC_OR] = IR_OR,
        [ATOMIC_XOR] = IR_XOR,
        [ATOMIC_SIGNED_MAXIMUM] = IR_SGT,
        [ATOMIC_SIGNED_MINIMUM] = IR_SLT,
        [ATOMIC_UNSIGNED_MAXIMUM] = IR_UGT,
        [ATOMIC_UNSIGNED_MINIMUM] = IR_ULT,
        [ATOMIC_FLOAT_ADD] = IR_FADD,
        [ATOMIC_FLOAT_SUBTRACT] = IR_FSUB,
        [ATOMIC_FLOAT_MAXIMUM] = IR_FLOAT_GREATER,
        [ATOMIC_FLOAT_MINIMUM] = IR_FLOAT_LESS,
        [ATOMIC_FLOAT_MAXIMUM_OR_NAN] = IR_FLOAT_GREATER,
        [ATOMIC_FLOAT_MINIMUM_OR_NAN] = IR_FLOAT_LESS,
    };
    switch (operation) {
    case ATOMIC_EXCHANGE: return operand;
    case ATOMIC_NAND: return lower_not(legalizer, lower_binary(legalizer, IR_AND, old, operand));
    case ATOMIC_SIGNED_MAXIMUM ... ATOMIC_UNSIGNED_MINIMUM:
        return lower_select(legalizer, lower_compare(legalizer, steps[operation], operand, old), operand,
                            old);
    case ATOMIC_FLOAT_MAXIMUM:
    case ATOMIC_FLOAT_MINIMUM: return lower_float_extreme(legalizer, steps[operation], old, operand);
    case ATOMIC_INCREMENT_AND_WRAP ... ATOMIC_SUBTRACT_AND_SATURATE:
        return atomic_bounded_step(legalizer, operation, old, operand);
    case ATOMIC_FLOAT_MAXIMUM_OR_NAN:
    case ATOMIC_FLOAT_MINIMUM_OR_NAN:
        return lower_float_ordered_extreme(legalizer, steps[operation], true, old, operand);
    default: return lower_binary(legalizer, steps[operation], old, operand);
    }
}

// The first reading is only a guess, which the exchange checks, so it need not be atomic.
static Lowered atomic_update(Legalizer *legalizer, AtomicPlace place, Lowered operand, unsigned operation) {
    Builder *builder = &legalizer->builder;
    Type integer = atomic_integer_type(legalizer, operand.type);
    if (operation >= ATOMIC_OPERATIONS ||
        (operation && type_is_float(operand.type) != atomic_takes_floats(operation)))
        failure_unsupported(legalizer->failure, "atomicrmw operation %u on %s", operation,
                            type_name(legalizer->arena, operand.type));
    IrEdge again = {.to = build_new_block(builder)};
    build_jump(builder, again);
    build_start_block(builder, again.to);
    Lowered guess = lower_load(legalizer, integer, place.address.parts[0], IR_VOLATILE),
            old = lower_bitcast(legalizer, guess, operand.type);
    Lowered desired = lower_bitcast(legalizer, atomic_combine(legalizer, operation, old, operand), integer);
    Lowered found = atomic_compare_exchange(legalizer, place, guess, desired);
    lower_leave_if(legalizer, lower_integer_compare(legalizer, IR_NE, found, guess), again);
    return old;
}

Lowered lower_atomic(Legalizer *legalizer, const IrInstruction *instruction) {
    if (instruction->opcode == IR_FENCE && lower_target_has(legalizer, IR_COMPARE_SWAP)) {
        build_operation(&legalizer->builder, IR_ORDER, TYPE_VOID, VALUE_NONE, VALUE_NONE);
        return (Lowered){0};
    }
    if (instruction->opcode == IR_FENCE)
        return lower_helper_call(legalizer, "__Sz_atomic_fence", 0, TYPE_VOID, NULL, 0);
    AtomicPlace place = {lower_value(legalizer, instruction->a), instruction->access_alignment};
    Type type = instruction->type;
    if (instruction->opcode == IR_LOAD)
        return lower_bitcast(legalizer, atomic_load(legalizer, place, atomic_integer_type(legalizer, type)),
                             type);
    Lowered operand = lower_value(legalizer, instruction->b);
    Type integer = atomic_integer_type(legalizer, operand.type);
    if (instruction->opcode == IR_STORE && atomic_has_instructions(legalizer, place, integer))
        return atomic_instruction(legalizer, IR_STORE, place, lower_bitcast(legalizer, operand, integer),
                                  instruction->flags & (IR_ATOMIC | IR_ONLY_RELEASES));
    if (instruction->opcode == IR_ATOMIC_UPDATE && instruction->predicate <= ATOMIC_SUBTRACT &&
        operand.type == integer && lower_target_has(legalizer, IR_FETCH_ADD) &&
        atomic_has_instructions(legalizer, place, integer)) {
        if (instruction->predicate == ATOMIC_SUBTRACT)
            operand = lower_binary(legalizer, IR_SUB, lowered_zero(legalizer, integer), operand);
        return atomic_instruction(legalizer,
                                  instruction->predicate == ATOMIC_EXCHANGE ? IR_SWAP : IR_FETCH_ADD, place,
                                  operand, VALUE_NONE);
    }
    if (instruction->opcode != IR_ATOMIC_EXCHANGE)
        return atomic_update(legalizer, place, operand,
                             instruction->opcode == IR_STORE ? ATOMIC_EXCHANGE : instruction->predicate);
    Lowered old = atomic_compare_exchange(legalizer, place, operand, lower_value(legalizer, instruction->c));
    return lowered_from_members(legalizer, type,
                                (Lowered[]){old, lower_compare(legalizer, IR_EQ, old, operand)});
}
