#include "translator/target.h"
#include "translator/arm32/emitter.h"
#include "translator/arm32/select.h"

#include <elf.h>

// Build attributes, from the addenda to ARM's ABI. Linkers learn from them that they may use blx and movw.
enum {
    TAG_ARCHITECTURE = 6,
    TAG_PROFILE = 7,
    TAG_ARM = 8,
    TAG_THUMB = 9,
    TAG_VFP = 10,
    TAG_NEON = 12,
    TAG_ALIGNMENT_NEEDED = 24,
    TAG_ALIGNMENT_PRESERVED = 25,
    TAG_VFP_ARGUMENTS = 28,
    TAG_UNALIGNED_ACCESS = 34,
    TAG_DIVIDE = 44,
};

enum { ARMV7 = 10, THUMB2 = 2, VFPV3 = 3, VFPV3_D16 = 4, DIVIDE_EXTENSION = 2 };

#define SANDBOX_HALT 0xe7fedeffU

#define ATTRIBUTES(neon, divide) \
    { \
        {TAG_ARCHITECTURE, ARMV7}, {TAG_PROFILE, 'A'}, {TAG_ARM, 1}, {TAG_THUMB, THUMB2}, \
            {TAG_VFP, (neon) ? VFPV3 : VFPV3_D16}, {TAG_NEON, neon}, {TAG_ALIGNMENT_NEEDED, 1}, \
            {TAG_ALIGNMENT_PRESERVED, 1}, {TAG_VFP_ARGUMENTS, 1}, {TAG_UNALIGNED_ACCESS, 1}, \
            {TAG_DIVIDE, divide}, \
    }

#define HEADER(unit, extension) ".syntax unified\n.arch armv7-a\n" extension ".fpu " unit "\n.arm\n"
#define WITH_DIVIDE ".arch_extension idiv\n"

// By NEON, and by hardware division.
static const struct {
    const char *header;
    BuildAttribute attributes[12];
} variants[2][2] = {
    {{HEADER("vfpv3-d16", ""), ATTRIBUTES(0, 0)},
     {HEADER("vfpv3-d16", WITH_DIVIDE), ATTRIBUTES(0, DIVIDE_EXTENSION)}},
    {{HEADER("neon", ""), ATTRIBUTES(1, 0)}, {HEADER("neon", WITH_DIVIDE), ATTRIBUTES(1, DIVIDE_EXTENSION)}},
};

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

static void target_configure(Target *target, const CodeOptions *options) {
    bool has_neon = options->features & FEATURE_NEON, divides = options->features & FEATURE_HARDWARE_DIVIDE;
    target->legal.has_vector_operation = has_neon ? arm_has_vector_operation : NULL;
    target->legal.returns_in_registers =
        has_neon ? arm_abi_returns_in_neon_registers : arm_abi_returns_in_registers;
    target->legal.lacks_divide = !divides;
    target->object.assembly_header = variants[has_neon][divides].header;
    target->object.build_attributes = variants[has_neon][divides].attributes;
    if (options->is_sandboxed) {
        target->object.function_alignment = ARM_BUNDLE_SIZE;
        target->object.code_filler = SANDBOX_HALT;
    }
}

const Target target_arm32 = {
    .names = (const char *const[]){"arm32", "arm", NULL},
    .triple_prefixes =
        (const char *const[]){"arm-", "armv6-", "armv6k", "armv7-", "armv7a-", "armv7l-", "armv7ve-", "armv8",
                              "thumbv7-", "thumbv7a-", "thumbv7ve-", "thumbv8-", "thumbv8a-", NULL},
    .triple_suffix = "eabihf",
    .attributes = (const char *const[]){"base", "neon", "hwdiv-arm", NULL},
    .pointer_bits = 32,
    .has_sandbox = true,
    .legal =
        {
            .word = TYPE_I32,
            .stack_alignment = ARM_STACK_ALIGNMENT,
            .va_list_size = ARM_WORD,
            .converts_unsigned = true,
            .moves_float_words = true,
            .needs_aligned_floats = true,
            .has_gnu_half_helpers = true,
            .makes_tail_calls = true,
            .cleanup_end = "__cxa_end_cleanup",
        },
    .selector = &arm_selector_hooks,
    .emit = arm_emit_function,
    .form_names = form_names,
    .object =
        {
            .machine = EM_ARM,
            .flags = EF_ARM_EABI_VER5,
            .absolute = R_ARM_ABS32,
            .relative = R_ARM_REL32,
            .relocation_names = relocation_names,
            .store_addend = arm_store_addend,
            .function_alignment = ARM_WORD,
        },
    .configure = target_configure,
};
