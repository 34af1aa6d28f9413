#include "translator/x86/target.h"
#include "translator/emit/unwind.h"
#include "translator/x86/emitter.h"
#include "translator/x86/relocation.h"
#include "translator/x86/select.h"

#include <elf.h>

enum { FUNCTION_ALIGNMENT = 16, NARROW_VA_LIST_SIZE = 16 };

#define BREAKPOINTS 0xccccccccU
#define HALTS 0xf4f4f4f4U

static const TargetFeature features[] = {{"sse2", 0}, {"sse4.1", X86_FEATURE_SSE41}, {0}};

#define X(form, ...) #form,
static const char *const form_names[] = {X86_FORMS(X)};
#undef X

static void target_describe_module(Object *object) {
    uint32_t flags = object->module->function_flags;
    object_add_property(object, GNU_PROPERTY_X86_FEATURE_1_AND,
                        (flags & IR_FUNCTION_MARKS_TARGETS ? GNU_PROPERTY_X86_FEATURE_1_IBT : 0) |
                            (flags & IR_FUNCTION_SHADOW_STACK ? GNU_PROPERTY_X86_FEATURE_1_SHSTK : 0));
}

static void target_configure(Target *target, const CodeOptions *options) {
    target->legal.has_operation[IR_FROUND] = options->features & X86_FEATURE_SSE41;
    // The sandbox has one thread, and its validator knows none of these instructions.
    target->legal.has_operation[IR_COMPARE_SWAP] = target->legal.has_operation[IR_FETCH_ADD] =
        !options->has_sandbox_abi;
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

#define LEGAL_IN_BOTH_MODES \
    .stack_alignment = X86_STACK_ALIGNMENT, .has_vector_operation = x86_has_vector_operation, \
    .long_double = TYPE_F80, .other_wide_float = TYPE_F128, \
    .other_vectors = "a processor with AVX or without SSE2", .intrinsics = x86_intrinsics, \
    .assembly = &x86_assembly
#define OPERATIONS_IN_BOTH_MODES [IR_SDIV] = true, [IR_SHL] = true, [IR_LOAD] = true, [IR_STACK_GUARD] = true

const Target x86_32_target = {
    .names = (const char *const[]){"x8632", "x86-32", "x86_32", NULL},
    .triple_prefixes = (const char *const[]){"i386-", "i486-", "i586-", "i686-", NULL},
    .features = features,
    .requests = &x86_requests,
    .pointer_bits = 32,
    .sandbox_triple = "i686-linux-gnu",
    .legal =
        {
            .word = TYPE_I32,
            .va_list_size = 4,
            .thread_helper = "___tls_get_addr",
            .returns_in_registers = x86_32_returns_in_registers,
            .has_operation = {OPERATIONS_IN_BOTH_MODES, [IR_PAIR_TO_FLOAT] = true},
            .short_copy_piece = IR_VECTOR_BYTES / 2,
            .without_float_passing = IR_FUNCTION_NO_VECTOR_REGISTERS | IR_FUNCTION_NO_EXTENDED_FLOATS,
            LEGAL_IN_BOTH_MODES,
        },
    .selector = &x86_32_selector_hooks,
    .emit = x86_emit_function,
    .form_names = form_names,
    .object =
        {
            .machine = EM_386,
            .assembler = "i686-linux-gnu-as",
            .jump = "{disp32} jmp",
            .absolute = R_386_32,
            .relative = R_386_PC32,
            .relocation_names = x86_32_relocation_names,
            .function_alignment = FUNCTION_ALIGNMENT,
            .code_filler = BREAKPOINTS,
            .add_unwind_table = dwarf_add_function,
            .describe_module = target_describe_module,
            .stack_register = 4,
            .return_register = 8,
        },
    .configure = target_configure_32,
};

const Target x86_64_target = {
    .names = (const char *const[]){"x8664", "x86-64", "x86_64", NULL},
    .triple_prefixes = (const char *const[]){"x86_64-", NULL},
    .features = features,
    .requests = &x86_requests,
    .pointer_bits = 64,
    .sandbox_triple = "x86_64-linux-gnux32",
    .legal =
        {
            .word = TYPE_I64,
            .va_list_size = 24,
            .thread_helper = "__tls_get_addr",
            .returns_in_registers = x86_64_returns_in_registers,
            .has_operation = {OPERATIONS_IN_BOTH_MODES},
            .common_vector_bits = 128, // small structs of floats travel so
            .without_float_passing = IR_FUNCTION_NO_VECTOR_REGISTERS,
            LEGAL_IN_BOTH_MODES,
        },
    .selector = &x86_64_selector_hooks,
    .emit = x86_emit_function,
    .form_names = form_names,
    .object =
        {
            .machine = EM_X86_64,
            .assembler = "x86_64-linux-gnu-as",
            .jump = "{disp32} jmp",
            .is_64_bit = true,
            .has_addends = true,
            .absolute = R_X86_64_64,
            .short_absolute = R_X86_64_32,
            .relative = R_X86_64_PC32,
            .linked_call = R_X86_64_PLT32,
            .relocation_names = x86_64_relocation_names,
            .function_alignment = FUNCTION_ALIGNMENT,
            .code_filler = BREAKPOINTS,
            .add_unwind_table = dwarf_add_function,
            .describe_module = target_describe_module,
            .stack_register = 7,
            .return_register = 16,
        },
    .configure = target_configure_64,
};
