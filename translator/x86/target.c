#include "translator/target.h"
#include "translator/x86/emitter.h"
#include "translator/x86/relocation.h"
#include "translator/x86/select.h"

#include <elf.h>

enum { FUNCTION_ALIGNMENT = 16, BREAKPOINT = 0xcc };

static const char *const attributes[] = {"base", "sse2", "sse4.1", NULL};

#define X(form, ...) #form,
static const char *const form_names[] = {X86_FORMS(X)};
#undef X

static void target_configure(Target *target, const CodeOptions *options) {
    target->legal.rounds_floats = options->features & FEATURE_SSE41;
}

const Target target_x86_32 = {
    .names = (const char *const[]){"x8632", "x86-32", "x86_32", NULL},
    .triple_prefixes = (const char *const[]){"i386-", "i486-", "i586-", "i686-", NULL},
    .attributes = attributes,
    .pointer_bits = 32,
    .legal = {TYPE_I32, X86_STACK_ALIGNMENT, .va_list_size = 4, x86_has_vector_operation,
              x86_32_returns_in_registers, .has_ordered_loads = true, .has_fp128 = true},
    .selector = &x86_32_selector_hooks,
    .emit = x86_emit_function,
    .form_names = form_names,
    .object =
        {
            .machine = EM_386,
            .absolute = R_386_32,
            .relative = R_386_PC32,
            .relocation_names = x86_32_relocation_names,
            .function_alignment = FUNCTION_ALIGNMENT,
            .code_filler = BREAKPOINT,
            .stack_register = 4,
            .return_register = 8,
        },
    .configure = target_configure,
};

const Target target_x86_64 = {
    .names = (const char *const[]){"x8664", "x86-64", "x86_64", NULL},
    .triple_prefixes = (const char *const[]){"x86_64-", NULL},
    .attributes = attributes,
    .pointer_bits = 64,
    .legal = {TYPE_I64, X86_STACK_ALIGNMENT, .va_list_size = 24, x86_has_vector_operation,
              x86_64_returns_in_registers, .has_ordered_loads = true, .has_fp128 = true},
    .selector = &x86_64_selector_hooks,
    .emit = x86_emit_function,
    .form_names = form_names,
    .object =
        {
            .machine = EM_X86_64,
            .is_64_bit = true,
            .has_addends = true,
            .absolute = R_X86_64_64,
            .relative = R_X86_64_PC32,
            .relocation_names = x86_64_relocation_names,
            .function_alignment = FUNCTION_ALIGNMENT,
            .code_filler = BREAKPOINT,
            .stack_register = 7,
            .return_register = 16,
        },
    .configure = target_configure,
};
