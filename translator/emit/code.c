#include "translator/emit/code.h"

#include "translator/emit/dwarf.h"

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

void code_resolve_marks(Arena *arena, FunctionCode *code, const UnwindStepList *steps, const uint32_t *marks,
                        const uint32_t *labels) {
    VECTOR_EACH (site, &code->call_sites)
        *site = (CallSite){marks[site->start], marks[site->end], labels[site->landing], site->handler};
    VECTOR_EACH (statement, &code->statements)
        statement->offset = marks[statement->offset];
    VECTOR_EACH (place, &code->places)
        place->offset = marks[place->offset];
    uint32_t described = 0;
    VECTOR_EACH (step, steps) {
        dwarf_advance(arena, &code->unwind, marks[step->mark] - described);
        byte_list_append(arena, &code->unwind, step->instructions.items, step->instructions.count);
        described = marks[step->mark];
    }
}

void code_add_line(Arena *arena, FunctionCode *code, CodeLine line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    line.text = text_format_list(arena, format, arguments);
    va_end(arguments);
    VECTOR_PUSH(arena, &code->lines, line);
}
