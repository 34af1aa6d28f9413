#include "translator/emit/code.h"

bool code_may_branch_to(const Module *module, uint32_t symbol) {
    if (!module->options.is_sandboxed || symbol >= module->globals.count)
        return true;
    const Global *global = &module->globals.items[symbol];
    return global->kind != GLOBAL_VARIABLE && (global->is_defined || global->linkage != LINKAGE_WEAK);
}

Reference code_thread_reference(const Module *module, uint32_t global) {
    static const ReferenceKind kinds[] = {[THREAD_GENERAL_DYNAMIC] = REFERENCE_THREAD_DESCRIPTOR,
                                          [THREAD_INITIAL_EXEC] = REFERENCE_THREAD_SLOT,
                                          [THREAD_LOCAL_EXEC] = REFERENCE_THREAD_OFFSET};
    return (Reference){.kind = kinds[module_thread_model(module, global)], .index = global};
}

void code_add_line(Arena *arena, FunctionCode *code, CodeLine line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    line.text = text_format_list(arena, format, arguments);
    va_end(arguments);
    VECTOR_PUSH(arena, &code->lines, line);
}
