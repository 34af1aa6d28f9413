// Finding an intrinsic, and checking a call against its shape.
#include "translator/legalize/intrinsic.h"

#include "translator/legalize/assembly.h"

#include <ctype.h>
#include <string.h>

static const Intrinsic unknown_intrinsic = {0};

// Overloaded names go on with types such as ".i32", ".v4f32" or ".p0i8", or with a width such as ".256".
bool intrinsic_matches(const char *name, const char *base) {
    size_t length = strcspn(base, "*");
    if (strncmp(name, base, length) != 0)
        return false;
    const char *rest = name + length;
    return base[length] || !rest[0] || (rest[0] == '.' && rest[1] && isdigit((unsigned char)rest[2]));
}

const Intrinsic *intrinsic_find(const LegalTarget *target, const char *name) {
    const Intrinsic *const groups[] = {system_intrinsics,   integer_intrinsics, float_intrinsics,
                                       classify_intrinsics, vector_intrinsics,  target->intrinsics};
    static const char prefix[] = "llvm.";
    if (!text_starts_with(name, prefix))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        for (const Intrinsic *intrinsic = groups[i]; intrinsic && intrinsic->name; intrinsic++)
            if (intrinsic_matches(name + strlen(prefix), intrinsic->name))
                return intrinsic;
    return &unknown_intrinsic;
}

static bool intrinsic_fits(const Legalizer *legalizer, char letter, Type type, Type overloaded) {
    switch (letter) {
    case 'I': return type == overloaded && type_is_integer(type);
    case 'F': return type == overloaded && type_is_float(type);
    case 'V': return type == overloaded && type_is_vector(type) && type_is_integer(type);
    case 'W': return type == overloaded && type_is_vector(type) && type_is_float(type);
    case 'e': return type == type_element(overloaded);
    case 'i': return type_is_scalar_integer(type);
    case 'j': return type_is_integer(type) && type_lanes(type) == type_lanes(overloaded);
    case 'b': return type == type_with_element(overloaded, TYPE_I1);
    case 'x': return type_is_vector(type);
    case 'p': return type == legalizer->module->pointer;
    case '-': return type == TYPE_VOID;
    case 'O':
        return type_is_aggregate(legalizer->types, type) && type_member_count(legalizer->types, type) == 2 &&
               type_member(legalizer->types, type, 0) == overloaded &&
               type_member(legalizer->types, type, 1) == type_with_element(overloaded, TYPE_I1);
    default: return true;
    }
}

static bool intrinsic_lower_arguments(Legalizer *legalizer, const IrInstruction *instruction,
                                      IntrinsicCall *call) {
    const char *shape = call->intrinsic->shape;
    size_t count = strlen(shape) - 1;
    Type overloaded = TYPE_VOID;
    if (count >= instruction->count)
        return false;
    for (size_t i = 0; i < count; i++) {
        call->arguments[i] = lower_value(legalizer, call->operands[i]);
        if (strchr("IFVW", shape[i + 1]))
            overloaded = call->arguments[i].type;
    }
    bool fits = intrinsic_fits(legalizer, shape[0], call->type, overloaded);
    for (size_t i = 0; i < count; i++)
        fits &= intrinsic_fits(legalizer, shape[i + 1], call->arguments[i].type, overloaded);
    return fits;
}

void intrinsic_require(Legalizer *legalizer, const IntrinsicCall *call, bool condition) {
    if (!condition)
        failure_unsupported(legalizer->failure, "the intrinsic llvm.%s with these types",
                            call->intrinsic->name);
}

uint64_t intrinsic_number(Legalizer *legalizer, const IntrinsicCall *call, unsigned operand, uint64_t least,
                          uint64_t most) {
    uint64_t number = 0;
    intrinsic_require(
        legalizer, call,
        operand < call->count &&
            module_number(legalizer->module, legalizer->source, call->operands[operand], &number) &&
            number >= least && number <= most);
    return number;
}

// What the instruction for one of `count` parts takes or gives.
static Value intrinsic_register(Legalizer *legalizer, const IntrinsicCall *call, Lowered value, unsigned part,
                                unsigned count) {
    intrinsic_require(legalizer, call,
                      type_is_vector(value.type) ? vector_has_lanes(legalizer, value.type) &&
                                                       (value.count == 1 || value.count == count)
                                                 : type_is_scalar_integer(value.type) && value.count == 1);
    return value.parts[value.count == 1 ? 0 : part];
}

Lowered intrinsic_native(Legalizer *legalizer, const IntrinsicCall *call, uint32_t index,
                         const Lowered *operands, uint32_t count) {
    if (legalizer->module->options.has_sandbox_abi)
        failure_unsupported(legalizer->failure, "the intrinsic llvm.%s in the sandbox",
                            call->intrinsic->name);
    IrInstruction native = {.opcode = IR_NATIVE_EFFECT, .count = count, .index = index};
    Lowered result = {0};
    if (call->type != TYPE_VOID) {
        result = lowered_new(legalizer, call->type);
        intrinsic_register(legalizer, call, result, 0, result.count);
        native.opcode = IR_NATIVE;
        native.type = type_is_vector(call->type) ? vector_register_type(type_element(call->type))
                                                 : lowered_word(legalizer, call->type);
    }
    for (unsigned part = 0; part < MAXIMUM(result.count, 1U); part++) {
        native.list = ARENA_ARRAY(legalizer->arena, Value, count);
        for (uint32_t i = 0; i < count; i++)
            native.list[i] = intrinsic_register(legalizer, call, operands[i], part, result.count);
        Value value = build_instruction(&legalizer->builder, native);
        if (result.count)
            result.parts[part] = value;
    }
    return result;
}

Lowered intrinsic_each_lane(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered *lanes = ARENA_ARRAY(legalizer->arena, Lowered, type_lanes(call->type));
    IntrinsicCall scalar = *call;
    scalar.type = type_element(call->type);
    for (unsigned lane = 0; lane < type_lanes(call->type); lane++) {
        for (unsigned i = 0; i < INTRINSIC_ARGUMENT_LIMIT; i++)
            if (type_is_vector(call->arguments[i].type))
                scalar.arguments[i] = lowered_member(legalizer, call->arguments[i], lane);
        lanes[lane] = call->intrinsic->lower(legalizer, &scalar);
    }
    return lowered_from_members(legalizer, call->type, lanes);
}

Lowered intrinsic_apply(Legalizer *legalizer, const IntrinsicCall *call) {
    if (call->intrinsic->is_scalar && type_is_vector(call->type))
        return intrinsic_each_lane(legalizer, call);
    return call->intrinsic->lower(legalizer, call);
}

Lowered intrinsic_lower(Legalizer *legalizer, const Intrinsic *intrinsic, const char *name,
                        const IrInstruction *instruction) {
    bool is_known = intrinsic != &unknown_intrinsic;
    IntrinsicCall call = {.intrinsic = intrinsic,
                          .operands = instruction->list + 1,
                          .count = instruction->count - 1,
                          .trap_function =
                              legalizer->source->signatures.items[instruction->index].trap_function,
                          .type = instruction->type};
    bool fits = is_known && intrinsic_lower_arguments(legalizer, instruction, &call);
    // A vector of one lane is a scalar to us, which no instruction for vectors takes.
    Lowered result;
    if ((!fits || type_lanes(call.type) == 1) &&
        statement_lower_intrinsic(legalizer, instruction, name, &result))
        return result;
    if (!fits)
        failure_unsupported(legalizer->failure, "the intrinsic %s%s", name,
                            is_known ? " with these types" : "");
    if (!intrinsic->lower)
        return call.type == TYPE_VOID ? (Lowered){0} : lowered_zero(legalizer, call.type);
    return intrinsic_apply(legalizer, &call);
}

Lowered intrinsic_lanes(Legalizer *legalizer, Lowered vector, unsigned first, unsigned count) {
    uint32_t *lanes = ARENA_ARRAY(legalizer->arena, uint32_t, count);
    for (unsigned i = 0; i < count; i++)
        lanes[i] = first + i;
    return vector_shuffle(legalizer, vector, vector, lanes, count);
}

static Lowered intrinsic_lane_range(Legalizer *legalizer, Lowered vector, unsigned first, unsigned count) {
    return count == 1 ? lowered_member(legalizer, vector, first)
                      : intrinsic_lanes(legalizer, vector, first, count);
}

Lowered intrinsic_reduce(Legalizer *legalizer, const IntrinsicCall *call, IntrinsicLowering combine) {
    Lowered vector = call->arguments[0];
    unsigned count = type_lanes(vector.type), half = count / 2;
    if (count <= 1)
        return count ? lowered_member(legalizer, vector, 0) : vector;
    IntrinsicCall step = *call;
    step.arguments[0] = intrinsic_lane_range(legalizer, vector, 0, half);
    step.arguments[1] = intrinsic_lane_range(legalizer, vector, half, half);
    step.type = step.arguments[0].type;
    step.arguments[0] = combine(legalizer, &step);
    step.arguments[0] = intrinsic_reduce(legalizer, &step, combine);
    if (count % 2 == 0)
        return step.arguments[0];
    step.arguments[1] = lowered_member(legalizer, vector, count - 1);
    step.type = step.arguments[0].type;
    return combine(legalizer, &step);
}
