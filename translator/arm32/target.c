#include "translator/arm32/target.h"
#include "translator/arm32/emitter.h"
#include "translator/arm32/select.h"

#include <elf.h>

#define SANDBOX_HALT 0xe7fedeffU

#define HEADER(unit, extension) ".syntax unified\n.arch armv7-a\n" extension ".fpu " unit "\n.arm\n"
#define WITH_DIVIDE ".arch_extension idiv\n"

// By NEON, and by hardware division.
static const char *const headers[2][2] = {{HEADER("vfpv3-d16", ""), HEADER("vfpv3-d16", WITH_DIVIDE)},
                                          {HEADER("neon", ""), HEADER("neon", WITH_DIVIDE)}};

static const char *const relocation_names[] = {
    RELOCATION_NAME(R_ARM_NONE),         RELOCATION_NAME(R_ARM_ABS32),       RELOCATION_NAME(R_ARM_REL32),
    RELOCATION_NAME(R_ARM_CALL),         RELOCATION_NAME(R_ARM_TARGET1),     RELOCATION_NAME(R_ARM_TARGET2),
    RELOCATION_NAME(R_ARM_PREL31),       RELOCATION_NAME(R_ARM_MOVW_ABS_NC), RELOCATION_NAME(R_ARM_MOVT_ABS),
    RELOCATION_NAME(R_ARM_MOVW_PREL_NC), RELOCATION_NAME(R_ARM_MOVT_PREL),   RELOCATION_NAME(R_ARM_TLS_IE32),
    RELOCATION_NAME(R_ARM_TLS_LE32),     RELOCATION_NAME(R_ARM_JUMP24),
};

#define X(form, ...) #form,
static const char *const form_names[] = {ARM_PSEUDO_FORMS(X) ARM_FORMS(X)};
#undef X

// With .reloc, the assembler would add the symbol's own offset to the field of these.
static const char *target_relocation_operator(RelocationType type) {
    return type == R_ARM_TLS_LE32   ? "(tpoff)"
           : type == R_ARM_TLS_IE32 ? "(gottpoff)"
           : type == R_ARM_TLS_GD32 ? "(tlsgd)"
                                    : NULL;
}

static void target_configure(Target *target, const CodeOptions *options) {
    bool has_neon = options->features & ARM_FEATURE_NEON, divides = options->features & ARM_FEATURE_DIVIDE;
    target->legal.has_vector_operation = has_neon ? arm_has_vector_operation : NULL;
    target->legal.returns_in_registers =
        has_neon ? arm_abi_returns_in_neon_registers : arm_abi_returns_in_registers;
    target->legal.has_operation[IR_SDIV] = divides;
    // The sandbox has one thread, and its validator knows none of these instructions.
    target->legal.has_operation[IR_LOAD] = target->legal.has_operation[IR_COMPARE_SWAP] =
        !options->has_sandbox_abi;
    target->object.assembly_header = headers[has_neon][divides];
    if (options->has_sandbox_abi) // where nothing reads this kind of table
        target->object.add_unwind_table = NULL;
    if (options->is_sandboxed) {
        target->object.function_alignment = ARM_BUNDLE_SIZE;
        target->object.code_filler = SANDBOX_HALT;
    }
}

const Target arm32_target = {
    .names = (const char *const[]){"arm32", "arm", NULL},
    .triple_prefixes =
        (const char *const[]){"arm-", "armv6-", "armv6k", "armv7-", "armv7a-", "armv7l-", "armv7ve-", "armv8",
                              "thumbv7-", "thumbv7a-", "thumbv7ve-", "thumbv8-", "thumbv8a-", NULL},
    .triple_suffix = "eabihf",
    .features = (const TargetFeature[]){{"neon", ARM_FEATURE_NEON}, {"hwdiv-arm", ARM_FEATURE_DIVIDE}, {0}},
    .requests = &arm_requests,
    .pointer_bits = 32,
    .sandbox_triple = "arm-linux-gnueabihf",
    .legal =
        {
            .word = TYPE_I32,
            .stack_alignment = ARM_STACK_ALIGNMENT,
            .va_list_size = ARM_WORD,
            .intrinsics = arm_intrinsics,
            .has_operation = {[IR_FPTOUI] = true, [IR_FLOAT_TO_WORDS] = true},
            .half_helpers = &(const HalfHelpers){"__gnu_h2f_ieee", "__gnu_f2h_ieee", "__gnu_d2h_ieee"},
            .float_alignment = ARM_WORD,
            .other_vectors = "NEON without -mattr=neon",
            .without_float_passing = IR_FUNCTION_NO_VECTOR_REGISTERS,
            .assembly = &arm_assembly,
            .makes_tail_calls = true,
            .thread_helper = "__tls_get_addr",
            .cleanup_end = "__cxa_end_cleanup",
        },
    .selector = &arm_selector_hooks,
    .emit = arm_emit_function,
    .form_names = form_names,
    .object =
        {
            .machine = EM_ARM,
            .assembler = "arm-linux-gnueabihf-as",
            .jump = "b",
            .flags = EF_ARM_EABI_VER5,
            .absolute = R_ARM_ABS32,
            .relative = R_ARM_REL32,
            .relocation_names = relocation_names,
            .store_addend = arm_store_addend,
            .function_alignment = ARM_WORD,
            .relocation_operator = target_relocation_operator,
            .code_mark = "$a",
            .add_unwind_table = arm_add_unwind_table,
            .describe_module = arm_add_build_attributes,
        },
    .configure = target_configure,
};
