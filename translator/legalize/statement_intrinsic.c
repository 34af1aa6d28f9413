// Rare intrinsics, each of which is an instruction or two of its target. They become inline assembly, so the
// target need not encode them.
#include "translator/legalize/assembly.h"
#include "translator/legalize/intrinsic.h"

#include <string.h>

// `rest` follows the row's prefix. Returns the name that it matches, up to any dot, or NULL.
static const char *intrinsic_find_name(Arena *arena, const IntrinsicStatement *row, const char *rest) {
    TextList names = text_split(arena, row->names, ' ');
    VECTOR_EACH (name, &names)
        if (intrinsic_matches(rest, *name))
            return text_copy_range(arena, *name, strcspn(*name, "."));
    return NULL;
}

bool statement_lower_intrinsic(Legalizer *legalizer, const IrInstruction *call, const char *name,
                               Lowered *result) {
    const Module *module = legalizer->module;
    name += strlen("llvm.");
    for (const IntrinsicStatement *row = legalizer->shared->target->assembly->intrinsics;
         row->names && !module->options.has_sandbox_abi; row++) {
        bool applies = text_starts_with(name, row->prefix) &&
                       (!row->pointer_bits || row->pointer_bits == type_width(module->pointer));
        const char *found =
            applies ? intrinsic_find_name(legalizer->arena, row, name + strlen(row->prefix)) : NULL;
        if (found) {
            InlineAssembly assembly = {text_replace(legalizer->arena, row->text, "?", found),
                                       row->constraints, false};
            *result = statement_lower(legalizer, call, &assembly);
            return true;
        }
    }
    return false;
}
