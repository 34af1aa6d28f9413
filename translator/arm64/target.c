#include "translator/arm64/target.h"

#include "translator/arm64/emitter.h"
#include "translator/arm64/select.h"
#include "translator/emit/unwind.h"

#include <elf.h>

#define NO_OPERATION 0xd503201fU

#define X(form, ...) #form,
static const char *const form_names[] = {A64_PSEUDO_FORMS(X) A64_FORMS(X)};
#undef X

static void target_describe_module(Object *object) {
    enum { GUARDED_CONTROL_STACK = 4 };
    uint32_t flags = object->module->function_flags;
    object_add_property(
        object, GNU_PROPERTY_AARCH64_FEATURE_1_AND,
        (flags & IR_FUNCTION_MARKS_TARGETS ? GNU_PROPERTY_AARCH64_FEATURE_1_BTI : 0) |
            (flags & IR_FUNCTION_SIGNS_SAVED_RETURN ? GNU_PROPERTY_AARCH64_FEATURE_1_PAC : 0) |
            (flags & IR_FUNCTION_SHADOW_STACK ? GUARDED_CONTROL_STACK : 0));
}

const Target arm64_target = {
    .names = (const char *const[]){"arm64", "aarch64", NULL},
    .triple_prefixes = (const char *const[]){"aarch64-", "arm64-", NULL},
    .features = (const TargetFeature[]){{0}},
    .pointer_bits = 64,
    .requests = &a64_requests,
    .legal =
        {
            .word = TYPE_I64,
            .stack_alignment = A64_STACK_ALIGNMENT,
            .va_list_size = A64_VA_LIST_SIZE,
            .has_vector_operation = a64_has_vector_operation,
            .returns_in_registers = a64_abi_returns_in_registers,
            .intrinsics = a64_intrinsics,
            .has_operation = {[IR_SDIV] = true,
                              [IR_FPTOUI] = true,
                              [IR_FROUND] = true,
                              [IR_MULTIPLY_ADD] = true,
                              [IR_TO_HALF] = true,
                              [IR_LOAD] = true,
                              [IR_COMPARE_SWAP] = true},
            .long_double = TYPE_F128,
            .without_float_passing = IR_FUNCTION_NO_VECTOR_REGISTERS,
            .makes_tail_calls = true,
            .exchanges_pairs = true,
            .assembly = &a64_assembly,
        },
    .selector = &a64_selector_hooks,
    .emit = a64_emit_function,
    .form_names = form_names,
    .object =
        {
            .machine = EM_AARCH64,
            .assembler = "aarch64-linux-gnu-as",
            .jump = "b",
            .assembly_header =
                ".arch armv8.5-a+crypto+sha3+sm4+i8mm+fp16+sve+memtag+rng\n", // for inline assembly
            .is_64_bit = true,
            .has_addends = true,
            .absolute = R_AARCH64_ABS64,
            .short_absolute = R_AARCH64_ABS32,
            .relative = R_AARCH64_PREL32,
            .relocation_names = a64_relocation_names,
            .function_alignment = A64_INSTRUCTION_SIZE,
            .code_filler = NO_OPERATION,
            .stack_register = A64_SP,
            .return_register = A64_LR,
            .has_link_register = true,
            .code_mark = "$x",
            .add_unwind_table = dwarf_add_function,
            .describe_module = target_describe_module,
        },
};
