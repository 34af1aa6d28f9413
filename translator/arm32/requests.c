// What bitcode may ask of an ARM back end in particular.
#include "translator/arm32/target.h"

#include "translator/arm32/abi.h"

#include <string.h>

// clang-format off
static const Request features[] = {
    {ANSWER_HONOURED, IR_FUNCTION_NO_VECTOR_REGISTERS | IR_FUNCTION_NO_IMPLICIT_VECTORS,
     "-fpregs, -fp64, -vfp3d16", NULL},
    // -mattr adds its extensions in spite of the front end.
    {ANSWER_REFUSED_IN_BODY, 0, "-dsp", NULL},
    {ANSWER_HONOURED, 0, "+read-tp-hard, +read-tp-tpidruro", NULL},
    // Instructions that may be used, and advice on them. -mattr says which we use.
    {ANSWER_HINT, 0,
     "+armv7-a, +armv7ve, +dsp, +fp64, +fpregs, +vfp2, +vfp2sp, +vfp3, +vfp3d16, +vfp3d16sp, +vfp3sp, "
     "+vfp4, +vfp4d16, +vfp4d16sp, +vfp4sp, +d32, +neon, +hwdiv, +hwdiv-arm, +aes, +bf16, +crc, +crypto, "
     "+dotprod, +fp-armv8, +fp-armv8d16, +fp-armv8d16sp, +fp-armv8sp, +fp16, +fp16fml, +fullfp16, +i8mm, "
     "+mp, +ras, +sb, +sha2, +trustzone, +virtualization, +fix-cortex-a57-aes-1742098, +no-neg-immediates",
     NULL},
    {ANSWER_HINT, 0, "+armv8*", NULL},
    {ANSWER_HINT, 0, "+armv9*", NULL},
    {0},
};
// clang-format on

static bool requests_pass_other_vectors(const char *list, unsigned added) {
    return strstr(list, "+neon") && !(added & ARM_FEATURE_NEON);
}

const RequestTarget arm_requests = {{[REQUEST_FEATURE] = features}, requests_pass_other_vectors};
