// What bitcode may ask of an AArch64 back end in particular.
#include "translator/arm64/target.h"

// clang-format off
static const Request attributes[] = {
    // Every function that calls has a frame record, and x29 serves for nothing else.
    {ANSWER_HONOURED, 0, "frame-pointer", "non-leaf, non-leaf-no-reserve, reserved"},
    {ANSWER_HONOURED, IR_FUNCTION_PROBES_STACK, "probe-stack", "inline-asm"},
    {ANSWER_HONOURED, 0, "branch-target-enforcement", "false"},
    {ANSWER_HONOURED, IR_FUNCTION_MARKS_TARGETS, "branch-target-enforcement", NULL},
    {ANSWER_HONOURED, IR_FUNCTION_SIGNS_SAVED_RETURN, "sign-return-address", "non-leaf"},
    {ANSWER_HONOURED, IR_FUNCTION_SIGNS_EVERY_RETURN, "sign-return-address", "all"},
    {ANSWER_HONOURED, 0, "sign-return-address-key", "a_key"},
    {ANSWER_HONOURED, 0, "guarded-control-stack", NULL},
    {0},
};

static const Request features[] = {
    {ANSWER_HONOURED, IR_FUNCTION_NO_VECTOR_REGISTERS | IR_FUNCTION_NO_IMPLICIT_VECTORS, "-fp-armv8, -neon", NULL},
    {ANSWER_HONOURED, 0, "+reserve-x18", NULL},
    // Instructions that may be used, and advice on them. We use those of ARMv8.0.
    {ANSWER_HINT, 0,
     "+fp-armv8, +neon, +outline-atomics, +aes, +altnzcv, +bf16, +bti, +ccdp, +ccidx, +ccpp, +complxnum, +crc, "
     "+crypto, +dit, +dotprod, +flagm, +fp16fml, +fptoint, +fullfp16, +i8mm, +jsconv, +lse, +lse2, +mte, +pauth, "
     "+perfmon, +predres, +rand, +ras, +rcpc, +rcpc-immo, +rdm, +sb, +sha2, +sha3, +sm4, +spe, +specrestrict, +ssbs, "
     "+zcm, +zcz", NULL},
    {ANSWER_HINT, 0, "+v8*", NULL},
    {ANSWER_HINT, 0, "+v9*", NULL},
    {ANSWER_HINT, 0, "+sve*", NULL},
    {0},
};

// With the value 2, each function also says this itself.
static const Request module_flags[] = {
    {ANSWER_HONOURED, IR_FUNCTION_MARKS_TARGETS, "branch-target-enforcement", "1, 2"},
    {ANSWER_HONOURED, IR_FUNCTION_SIGNS_SAVED_RETURN, "sign-return-address", "1, 2"},
    {ANSWER_HONOURED, IR_FUNCTION_SIGNS_EVERY_RETURN, "sign-return-address-all", "1, 2"},
    {ANSWER_HONOURED, IR_FUNCTION_SHADOW_STACK, "guarded-control-stack", "1, 2"},
    {0},
};
// clang-format on

const RequestTarget a64_requests = {
    {[REQUEST_ATTRIBUTE] = attributes, [REQUEST_FEATURE] = features, [REQUEST_MODULE_FLAG] = module_flags},
    NULL};
