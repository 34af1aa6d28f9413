// Addresses: stack memory and getelementptr.
#include "translator/legalize/legalizer.h"

enum { LOCAL_SIZE_LIMIT = 1 << 30 };

// The frame is never realigned. Memory that needs more than the stack's alignment gets room to align itself.
static uint32_t address_slack(const Legalizer *legalizer, uint32_t alignment) {
    return alignment - MINIMUM(alignment, legalizer->shared->target->stack_alignment);
}

static Value address_round_up(Legalizer *legalizer, Value value, uint32_t alignment) {
    return build_immediate(&legalizer->builder, IR_AND,
                           build_immediate(&legalizer->builder, IR_ADD, value, alignment - 1),
                           -(uint64_t)alignment);
}

Value lower_new_local(Legalizer *legalizer, uint64_t size, uint32_t alignment) {
    if (size > LOCAL_SIZE_LIMIT)
        failure_unsupported(legalizer->failure, "a local variable of more than %d bytes", LOCAL_SIZE_LIMIT);
    IrFunction *function = legalizer->builder.function;
    uint32_t slack = address_slack(legalizer, alignment);
    IrInstruction frame = {
        .opcode = IR_FRAME, .type = legalizer->module->pointer, .index = (uint32_t)function->locals.count};
    VECTOR_PUSH(legalizer->arena, &function->locals,
                (IrLocal){(uint32_t)MAXIMUM(size, 1) + slack, alignment - slack, IR_UNEXPOSED});
    Value address = build_instruction(&legalizer->builder, frame);
    return slack ? address_round_up(legalizer, address, alignment) : address;
}

Value lower_alloca(Legalizer *legalizer, const IrInstruction *instruction) {
    Builder *builder = &legalizer->builder;
    Type pointer = legalizer->module->pointer;
    uint64_t size = type_size(legalizer->types, legalizer->failure, instruction->from), count, total;
    uint32_t alignment = instruction->alignment
                             ? instruction->alignment
                             : type_alignment(legalizer->types, legalizer->failure, instruction->from);
    if (legalizer->block == 0 &&
        module_number(legalizer->module, legalizer->source, instruction->a, &count)) {
        Value local = lower_new_local(
            legalizer, __builtin_mul_overflow(size, count, &total) ? UINT64_MAX : total, alignment);
        VECTOR_LAST(&builder->function->locals).exposure = guard_exposure(legalizer, instruction);
        return local;
    }
    uint32_t slack = address_slack(legalizer, alignment);
    Value bytes =
        lower_integer_resize(legalizer, lower_value(legalizer, instruction->a), pointer, false).parts[0];
    bytes = build_immediate(builder, IR_ADD, build_immediate(builder, IR_MUL, bytes, size), slack);
    bytes = address_round_up(legalizer, bytes, legalizer->shared->target->stack_alignment);
    Value address = guard_allocate(legalizer, bytes);
    return slack ? address_round_up(legalizer, address, alignment) : address;
}

// An index into a struct may be a vector, if all its lanes agree.
static uint64_t address_member_number(Legalizer *legalizer, Value index, Type type) {
    Constant constant = {.kind = CONSTANT_FOREIGN};
    if (value_is_constant(index))
        constant = *module_constant(legalizer->module, legalizer->source, index);
    if (type_is_vector(constant.type))
        constant =
            module_constant_member(legalizer->module, legalizer->source, legalizer->failure, &constant, 0);
    uint64_t number = constant.kind == CONSTANT_NUMBER ? constant.bits : 0;
    if ((constant.kind != CONSTANT_NUMBER && constant.kind != CONSTANT_ZERO) ||
        number >= type_member_count(legalizer->types, type))
        failure_invalid(legalizer->failure, "getelementptr names no member of its struct");
    return number;
}

// Converts a base or an index to the type of the result.
static Lowered address_operand(Legalizer *legalizer, Value value, Type type) {
    Lowered operand = lower_value(legalizer, value);
    Type resized = type_with_element(operand.type, type);
    operand = lower_cast(legalizer, type_width(operand.type) < type_width(type) ? IR_SEXT : IR_TRUNC, operand,
                         resized);
    return resized == type ? operand : lowered_splat(legalizer, type, operand);
}

// Constant offsets are added last, where an addressing mode can take them.
Lowered lower_element_address(Legalizer *legalizer, const IrInstruction *instruction) {
    const TypeTable *types = legalizer->types;
    Lowered address = address_operand(legalizer, instruction->list[0], instruction->type);
    Type type = instruction->index;
    uint64_t offset = 0, number;
    for (uint32_t i = 1; i < instruction->count; i++) {
        Value index = instruction->list[i];
        if (i > 1 && !type_is_vector(type) && !type_is_aggregate(types, type))
            failure_invalid(legalizer->failure, "getelementptr indexes into a scalar");
        if (i > 1 && type_is_composite(type) && type_composite(types, type)->kind != COMPOSITE_ARRAY) {
            number = address_member_number(legalizer, index, type);
            offset += type_member_offset(types, legalizer->failure, type, number);
            type = type_member(types, type, number);
            continue;
        }
        type = i > 1 ? type_member(types, type, 0) : type;
        uint64_t size = type_size(types, legalizer->failure, type);
        if (module_number(legalizer->module, legalizer->source, index, &number))
            offset +=
                size * (uint64_t)bits_sign_extend(
                           number, type_width(module_type_of(legalizer->module, legalizer->source, index)));
        else
            address =
                lower_binary(legalizer, IR_ADD, address,
                             lower_immediate(legalizer, IR_MUL,
                                             address_operand(legalizer, index, instruction->type), size));
    }
    return offset ? lower_immediate(legalizer, IR_ADD, address, offset) : address;
}
