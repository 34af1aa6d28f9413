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
     "+fp-armv8, +neon, +outline-atomics, +aes, +altnzcv, +am, +amvs, +bf16, +brbe, +bti, +btie, +ccdp, "
     "+ccidx, +ccpp, +chk, +clrbhb, +cmh, +cmpbr, +complxnum, +cpa, +crc, +crypto, +cssc, +d128, +dit, "
     "+dotprod, +ecv, +ete, +f16f32dot, +f16f32mm, +f16mm, +f32mm, +f64mm, +f8f16mm, +f8f32mm, +faminmax, "
     "+fgt, +flagm, +fp16fml, +fp8, +fp8dot2, +fp8dot4, +fp8fma, +fpac, +fprcvt, +fptoint, +fullfp16, +gcie, "
     "+gcs, +hbc, +hcx, +i8mm, +ite, +jsconv, +lor, +ls64, +lscp, +lse, +lse128, +lse2, +lsfe, +lsui, +lut, "
     "+mec, +mops, +mops-go, +mpam, +mpamv2, +mte, +mtetc, +nmi, +nv, +occmo, +pan, +pan-rwv, +pauth, "
     "+pauth-lr, +pcdphint, +perfmon, +poe2, +pops, +predres, +rand, +ras, +rasv2, +rcpc, +rcpc-immo, +rcpc3, "
     "+rdm, +rme, +sb, +sel2, +sha2, +sha3, +sm4, +spe, +spe-eef, +specres2, +specrestrict, +ssbs, +tev, "
     "+the, +tlb-rmi, +tlbid, +tlbiw, +tracev8.4, +trbe, +uaops, +vh, +wfxt, +xs, +zcm, +zcz", NULL},
    {ANSWER_HINT, 0, "+v8*", NULL},
    {ANSWER_HINT, 0, "+v9*", NULL},
    {ANSWER_HINT, 0, "+sve*", NULL},
    {ANSWER_HINT, 0, "+ssve-*", NULL},
    {ANSWER_HINT, 0, "+sme*", NULL},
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
