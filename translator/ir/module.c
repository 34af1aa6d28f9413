// Questions about constants.
#include "translator/ir/module.h"

bool module_number(const Module *module, const IrFunction *function, Value value, uint64_t *bits) {
    if (!value_is_constant(value))
        return false;
    const Constant *constant = module_constant(module, function, value);
    if (!type_is_number(constant->type) || type_is_vector(constant->type) || type_width(constant->type) > 64)
        return false;
    *bits = constant->kind == CONSTANT_NUMBER ? constant->bits : 0;
    return constant->kind == CONSTANT_NUMBER || constant->kind == CONSTANT_ZERO ||
           constant->kind == CONSTANT_UNDEFINED;
}

Constant module_constant_member(const Module *module, const IrFunction *function, Failure *failure,
                                const Constant *whole, uint64_t index) {
    Type type = type_member(&module->types, whole->type, index);
    if (whole->kind == CONSTANT_UNDEFINED || whole->kind == CONSTANT_ZERO)
        return (Constant){.kind = whole->kind, .type = type};
    if (whole->kind == CONSTANT_BYTES) {
        unsigned size = type_store_size(type);
        return (Constant){
            .kind = CONSTANT_NUMBER, .type = type, .bits = bits_load(whole->bytes + index * size, size)};
    }
    if (whole->kind == CONSTANT_SPLAT)
        return *whole->lane;
    if (whole->kind != CONSTANT_MEMBERS)
        failure_unsupported(failure, "a constant expression in place of a list of constants");
    const Constant *member = module_constant(module, function, whole->members[index]);
    if (member->type != type)
        failure_invalid(failure, "a member of a constant has the wrong type");
    return *member;
}

uint32_t module_global_of(const Module *module, const IrFunction *function, Value value) {
    for (int depth = 0; value_is_constant(value) && depth < CONSTANT_DEPTH_LIMIT; depth++) {
        const Constant *constant = module_constant(module, function, value);
        if (constant->kind == CONSTANT_GLOBAL)
            return constant->global;
        if (constant->kind != CONSTANT_EXPRESSION || constant->expression->opcode != IR_BITCAST)
            break;
        value = constant->expression->a;
    }
    return INDEX_NONE;
}

// In an executable, the linker knows the offset of its own variables, and the others come from slots. A
// library may be loaded late, and must ask. The general dynamic model also serves where the local dynamic one
// is allowed.
ThreadModel module_thread_model(const Module *module, uint32_t global) {
    const Global *variable = &module->globals.items[global];
    if (!module->options.is_position_independent)
        return variable->is_defined ? THREAD_LOCAL_EXEC : THREAD_INITIAL_EXEC;
    return module->is_executable || variable->thread_model >= THREAD_INITIAL_EXEC ? THREAD_INITIAL_EXEC
                                                                                  : THREAD_GENERAL_DYNAMIC;
}
