#include "translator/target.h"
#include "translator/x86/emitter.h"
#include "translator/x86/relocation.h"
#include "translator/x86/select.h"

#include <elf.h>

enum { FUNCTION_ALIGNMENT = 16, NARROW_VA_LIST_SIZE = 16 };

#define BREAKPOINTS 0xccccccccU
#define HALTS 0xf4f4f4f4U

static const char *const attributes[] = {"base", "sse2", "sse4.1", NULL};

#define X(form, ...) #form,
static const char *const form_names[] = {X86_FORMS(X)};
#undef X

static void target_configure(Target *target, const CodeOptions *options) {
    target->legal.rounds_floats = options->features & FEATURE_SSE41;
    if (options->is_sandboxed) {
        target->object.function_alignment = X86_BUNDLE;
        target->object.code_filler = HALTS;
    }
}

static void target_configure_32(Target *target, const CodeOptions *options) {
    target_configure(target, options);
    if (options->is_sandboxed)
        target->legal.returns_in_registers = x86_32_sandbox_returns_in_registers;
}

// The sandbox takes the types of x32, but its objects stay ELF64.
static void target_configure_64(Target *target, const CodeOptions *options) {
    target_configure(target, options);
    target->legal.makes_tail_calls = !options->has_sandbox_abi;
    if (!options->has_sandbox_abi)
        return;
    target->pointer_bits = 32;
    target->legal.va_list_size = NARROW_VA_LIST_SIZE;
    target->object.absolute = R_X86_64_32;
    target->object.signed_absolute = R_X86_64_32S;
}

const Target target_x86_32 = {
    .names = (const char *const[]){"x8632", "x86-32", "x86_32", NULL},
    .triple_prefixes = (const char *const[]){"i386-", "i486-", "i586-", "i686-", NULL},
    .attributes = attributes,
    .pointer_bits = 32,
    .has_sandbox = true,
    .legal = {TYPE_I32, X86_STACK_ALIGNMENT, .va_list_size = 4, x86_has_vector_operation,
              x86_32_returns_in_registers, .shifts_by_vector = true, .copies_by_halves = true,
              .converts_pairs = true, .has_ordered_loads = true, .has_x87 = true, .has_fp128 = true},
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
            .code_filler = BREAKPOINTS,
            .stack_register = 4,
            .return_register = 8,
        },
    .configure = target_configure_32,
};

const Target target_x86_64 = {
    .names = (const char *const[]){"x8664", "x86-64", "x86_64", NULL},
    .triple_prefixes = (const char *const[]){"x86_64-", NULL},
    .attributes = attributes,
    .pointer_bits = 64,
    .has_sandbox = true,
    .legal = {TYPE_I64, X86_STACK_ALIGNMENT, .va_list_size = 24, x86_has_vector_operation,
              x86_64_returns_in_registers, .shifts_by_vector = true, .has_ordered_loads = true,
              .has_x87 = true, .has_fp128 = true},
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
            .code_filler = BREAKPOINTS,
            .stack_register = 7,
            .return_register = 16,
        },
    .configure = target_configure_64,
};
