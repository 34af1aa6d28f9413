// What bitcode may ask of an x86 back end in particular.
#include "translator/x86/target.h"

#include "translator/x86/abi.h"

#include <string.h>

// clang-format off
static const Request attributes[] = {
    {ANSWER_HONOURED, IR_FUNCTION_PROBES_STACK, "probe-stack", "inline-asm"},
    {ANSWER_HONOURED, IR_FUNCTION_UNMARKED, "nocf_check", NULL},
    // Code for these must do without SSE2. i686 lacks it too, but is what clang takes unasked.
    {ANSWER_REFUSED_IN_BODY, 0,
     "target-cpu",
     "i386, i486, i586, pentium, pentium-mmx, pentiumpro, pentium2, pentium3, pentium3m, lakemont, geode, "
     "winchip-c6, winchip2, c3, c3-2, k6, k6-2, k6-3, athlon, athlon-tbird, athlon-4, athlon-xp, athlon-mp"},
    {0},
};

static const Request features[] = {
    {ANSWER_HONOURED, IR_FUNCTION_NO_VECTOR_REGISTERS | IR_FUNCTION_NO_IMPLICIT_VECTORS, "-sse, -sse2", NULL},
    {ANSWER_HONOURED, IR_FUNCTION_NO_EXTENDED_FLOATS, "-x87", NULL},
    {ANSWER_HONOURED, IR_FUNCTION_EXCHANGES_PAIRS, "+cx16", NULL},
    {ANSWER_LACKING_FEATURE, X86_FEATURE_SSE41, "-sse3, -ssse3, -sse4.1", NULL},
    {ANSWER_REFUSED_IN_BODY, 0, "-cmov, -cx8, -64bit", NULL},
    // Instructions that may be used, and advice on them. -mattr says which we use.
    {ANSWER_HINT, 0,
     "+cmov, +cx8, +fxsr, +mmx, +sse, +sse2, +x87, +64bit, +3dnow, +3dnowa, +adx, +aes, +bmi, +bmi2, "
     "+ccmp, +cf, +cldemote, +clflushopt, +clwb, +clzero, +cmpccxadd, +crc32, +egpr, +enqcmd, "
     "+evex512, +f16c, +fma, +fma4, +fsgsbase, +gfni, +hreset, +inline-asm-use-gpr32, +invpcid, +jmpabs, "
     "+kl, +lwp, +lzcnt, +movbe, +movdir64b, +movdiri, +movrs, +mwaitx, +ndd, +nf, +pclmul, +pconfig, "
     "+pku, +popcnt, +ppx, +prefer-no-gather, +prefer-no-scatter, +prefetchi, +prefetchwt1, +prfchw, "
     "+ptwrite, +push2pop2, +raoint, +rdpid, +rdpru, +rdrnd, +rdseed, +rtm, +sahf, +serialize, +sgx, +sha, "
     "+sha512, +shstk, +sm3, +sm4, +sse3, +sse4.1, +sse4.2, +sse4a, +ssse3, +tbm, +tsxldtrk, +uintr, "
     "+usermsr, +vaes, +vpclmulqdq, +vzeroupper, +waitpkg, +wbnoinvd, +widekl, +xop, +xsave, +xsavec, "
     "+xsaveopt, +xsaves, +zu",
     NULL},
    {ANSWER_HINT, 0, "+avx*", NULL},
    {ANSWER_HINT, 0, "+amx-*", NULL},
    {0},
};

static const Request module_flags[] = {
    {ANSWER_HONOURED, IR_FUNCTION_MARKS_TARGETS, "cf-protection-branch", "1"},
    {ANSWER_HONOURED, IR_FUNCTION_SHADOW_STACK, "cf-protection-return", "1"},
    {0},
};
// clang-format on

static bool requests_pass_other_vectors(const char *list, unsigned added) {
    (void)added;
    return strstr(list, "+avx") || (strstr(list, "+x87") && !strstr(list, "+sse2"));
}

const RequestTarget x86_requests = {
    {[REQUEST_ATTRIBUTE] = attributes, [REQUEST_FEATURE] = features, [REQUEST_MODULE_FLAG] = module_flags},
    requests_pass_other_vectors};
