#include "translator/emit/code.h"

bool code_may_branch_to(const Module *module, uint32_t symbol) {
    if (!module->options.is_sandboxed || symbol >= module->globals.count)
        return true;
    const Global *global = &module->globals.items[symbol];
    return global->kind != GLOBAL_VARIABLE && (global->is_defined || global->linkage != LINKAGE_WEAK);
}

// In an executable, the linker knows the offset of its own variables, and the others come from slots. A
// library may be loaded late, and must ask. The general dynamic model also serves where the local dynamic one
// is allowed.
Reference code_thread_reference(const Module *module, uint32_t global) {
    const Global *variable = &module->globals.items[global];
    Reference reference = {.kind = REFERENCE_THREAD_SLOT, .index = global};
    if (!module->options.is_position_independent && variable->is_defined)
        reference.kind = REFERENCE_THREAD_OFFSET;
    else if (module->options.is_position_independent && !module->is_executable &&
             variable->thread_model < THREAD_INITIAL_EXEC)
        reference.kind = REFERENCE_THREAD_DESCRIPTOR;
    return reference;
}

void code_add_line(Arena *arena, FunctionCode *code, CodeLine line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    line.text = text_format_list(arena, format, arguments);
    va_end(arguments);
    VECTOR_PUSH(arena, &code->lines, line);
}
