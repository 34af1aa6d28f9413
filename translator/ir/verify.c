// The typing rules of source IR.
#include "translator/ir/module.h"

typedef struct Verifier {
    const Module *module;
    const IrFunction *function;
    const IrInstruction *instruction;
    Type result;
} Verifier;

static inline Type verify_type(const Verifier *verifier, unsigned operand) {
    return module_type_of(verifier->module, verifier->function, verifier->instruction->operands[operand]);
}

static inline bool verify_both_are(const Verifier *verifier, unsigned first, Type type) {
    return verify_type(verifier, first) == type && verify_type(verifier, first + 1) == type;
}

static inline Type verify_listed_type(const Verifier *verifier, uint32_t index) {
    Value value = verifier->instruction->list[index];
    return value ? module_type_of(verifier->module, verifier->function, value) : TYPE_VOID;
}

static bool verify_cast(const Verifier *verifier) {
    Type from = verify_type(verifier, 0), to = verifier->result;
    if (!type_is_number(from) || !type_is_number(to))
        return false;
    if (verifier->instruction->opcode == IR_BITCAST)
        return type_total_bits(from) == type_total_bits(to);
    if (type_lanes(from) != type_lanes(to))
        return false;
    switch (verifier->instruction->opcode) {
    case IR_FPTOSI:
    case IR_FPTOUI: return type_is_float(from) && type_is_integer(to);
    case IR_SITOFP:
    case IR_UITOFP: return type_is_integer(from) && type_is_float(to);
    case IR_FPTRUNC: return type_is_float(from) && type_is_float(to) && type_width(from) > type_width(to);
    case IR_FPEXT: return type_is_float(from) && type_is_float(to) && type_width(from) < type_width(to);
    default: return type_is_integer(from) && type_is_integer(to);
    }
}

static bool verify_compare(const Verifier *verifier) {
    unsigned predicate = verifier->instruction->predicate;
    Type type = verify_type(verifier, 0);
    if (type != verify_type(verifier, 1) || verifier->result != type_with_element(type, TYPE_I1))
        return false;
    if (verifier->instruction->opcode == IR_FCMP)
        return type_is_float(type) && predicate <= IR_FLOAT_TRUE;
    return type_is_integer(type) && predicate >= IR_EQ && predicate <= IR_SLE;
}

static bool verify_element_address(const Verifier *verifier) {
    if (!verifier->instruction->count || type_element(verifier->result) != verifier->module->pointer ||
        type_element(verify_listed_type(verifier, 0)) != verifier->module->pointer)
        return false;
    for (uint32_t i = 0; i < verifier->instruction->count; i++) {
        Type type = verify_listed_type(verifier, i);
        if (!type_is_integer(type) ||
            (type_is_vector(type) && type_lanes(type) != type_lanes(verifier->result)))
            return false;
    }
    return true;
}

// TYPE_VOID if the path leaves the aggregate.
static Type verify_path(const Verifier *verifier) {
    const TypeTable *types = &verifier->module->types;
    Type type = verify_type(verifier, 0);
    for (const uint32_t *index = verifier->instruction->path; *index != INDEX_NONE; index++) {
        if (!type_is_aggregate(types, type) || *index >= type_member_count(types, type))
            return TYPE_VOID;
        type = type_member(types, type, *index);
    }
    return type;
}

static bool verify_call(const Verifier *verifier) {
    const IrSignature *signature = &verifier->function->signatures.items[verifier->instruction->index];
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (verify_listed_type(verifier, i + 1) != signature->parameters[i].type)
            return false;
    return verify_listed_type(verifier, 0) == verifier->module->pointer;
}

static bool verify_return(const Verifier *verifier) {
    const IrSignature *signature = &verifier->function->signature;
    return verifier->instruction->count == signature->result_count &&
           (!signature->result_count || verify_listed_type(verifier, 0) == signature->results[0].type);
}

static bool verify_switch(const Verifier *verifier) {
    Type type = verify_listed_type(verifier, 0);
    for (uint32_t i = 1; i < verifier->instruction->count; i++)
        if (!value_is_constant(verifier->instruction->list[i]) || verify_listed_type(verifier, i) != type)
            return false;
    return type_is_scalar_integer(type);
}

// What a landing pad receives: the exception and its selector.
static bool verify_exception(const Verifier *verifier, Type type) {
    const TypeTable *types = &verifier->module->types;
    return type_is_aggregate(types, type) && type_member_count(types, type) == 2 &&
           type_member(types, type, 0) == verifier->module->pointer &&
           type_member(types, type, 1) == TYPE_I32;
}

static bool verify_vector(const Verifier *verifier) {
    Type result = verifier->result, a = verify_type(verifier, 0), b = verify_type(verifier, 1);
    if (!type_is_vector(a))
        return false;
    if (verifier->instruction->opcode == IR_EXTRACT_ELEMENT)
        return result == type_element(a) && type_is_scalar_integer(b);
    Type c = verify_type(verifier, 2);
    if (verifier->instruction->opcode == IR_INSERT_ELEMENT)
        return result == a && b == type_element(a) && type_is_scalar_integer(c);
    return a == b && value_is_constant(verifier->instruction->c) && type_is_vector(c) &&
           type_element(c) == TYPE_I32 && result == type_with_element(c, a);
}

static bool verify_select(const Verifier *verifier) {
    Type condition = verify_type(verifier, 0);
    return verify_both_are(verifier, 1, verifier->result) &&
           (condition == TYPE_I1 || condition == type_with_element(verifier->result, TYPE_I1));
}

static bool verify_exchange(const Verifier *verifier) {
    Type type = verify_type(verifier, 1);
    return verify_type(verifier, 0) == verifier->module->pointer && verify_type(verifier, 2) == type &&
           type_is_scalar_integer(type) && verifier->result != TYPE_VOID;
}

static bool verify_insertion(const Verifier *verifier) {
    Type member = verify_type(verifier, 1);
    return verifier->result == verify_type(verifier, 0) && member != TYPE_VOID &&
           verify_path(verifier) == member;
}

static bool verify_types(const Verifier *verifier) {
    Type result = verifier->result, pointer = verifier->module->pointer;
    switch (verifier->instruction->opcode) {
    case IR_ADD ... IR_XOR: return type_is_integer(result) && verify_both_are(verifier, 0, result);
    case IR_FADD ... IR_FDIV:
    case IR_FREM: return type_is_float(result) && verify_both_are(verifier, 0, result);
    case IR_FNEG: return type_is_float(result) && verify_type(verifier, 0) == result;
    case IR_FREEZE: return verify_type(verifier, 0) == result;
    case IR_ICMP:
    case IR_FCMP: return verify_compare(verifier);
    case IR_SELECT: return verify_select(verifier);
    case IR_FPTOSI ... IR_FPEXT:
    case IR_TRUNC ... IR_BITCAST: return verify_cast(verifier);
    case IR_LOAD:
    case IR_STORE:
    case IR_INDIRECT_JUMP: return verify_type(verifier, 0) == pointer;
    case IR_ATOMIC_UPDATE: return verify_type(verifier, 0) == pointer && verify_type(verifier, 1) == result;
    case IR_ATOMIC_EXCHANGE: return verify_exchange(verifier);
    case IR_ALLOCA: return type_is_scalar_integer(verify_type(verifier, 0));
    case IR_ELEMENT_ADDRESS: return verify_element_address(verifier);
    case IR_EXTRACT_VALUE: return result != TYPE_VOID && verify_path(verifier) == result;
    case IR_INSERT_VALUE: return verify_insertion(verifier);
    case IR_EXTRACT_ELEMENT:
    case IR_INSERT_ELEMENT:
    case IR_SHUFFLE_VECTOR: return verify_vector(verifier);
    case IR_CALL: return verify_call(verifier);
    case IR_BRANCH: return verify_type(verifier, 0) == TYPE_I1;
    case IR_SWITCH: return verify_switch(verifier);
    case IR_RETURN: return verify_return(verifier);
    case IR_LANDING_PAD: return verify_exception(verifier, result);
    case IR_RESUME: return verify_exception(verifier, verify_type(verifier, 0));
    default: return true;
    }
}

void module_verify_instruction(const Module *module, const IrFunction *function, Failure *failure,
                               const IrInstruction *instruction) {
    Verifier verifier = {module, function, instruction, instruction->type};
    if (verify_types(&verifier))
        return;
    // A type that we lack is the likelier cause, and the better message.
    const IrOpcodeInfo *info = &ir_opcodes[instruction->opcode];
    unsigned count = info->operand_count == IR_OPERAND_LIST ? 0 : info->operand_count;
    for (unsigned i = 0; i <= count; i++) {
        Type type = i ? verify_type(&verifier, i - 1) : instruction->type;
        if (type_is_composite(type))
            type_alignment(&module->types, failure, type);
    }
    failure_invalid(failure, "'%s' with operands of the wrong type", info->name);
}
