// SSE's own intrinsics, as far as the IR can say exactly what they do.
#include "translator/legalize/intrinsic.h"
#include "translator/x86/target.h"

// Unless the first operand wins, SSE gives the second, even if that is a NaN.
static Lowered sse_extreme(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered a = call->arguments[0], b = call->arguments[1];
    return lower_select(legalizer, lower_compare(legalizer, call->intrinsic->detail, a, b), a, b);
}

static Lowered sse_gather_signs(Legalizer *legalizer, const IntrinsicCall *call) {
    Type type = call->arguments[0].type;
    Lowered bits =
        lower_bitcast(legalizer, call->arguments[0], type_with_element(type, type_integer(type_width(type))));
    Lowered signs = lower_bitcast(legalizer, lower_compare_immediate(legalizer, IR_SLT, bits, 0),
                                  type_integer(type_lanes(type)));
    return lower_integer_resize(legalizer, signs, call->type, false);
}

// `detail` is the opcode. An amount beyond the width shifts every bit out.
static Lowered sse_shift(Legalizer *legalizer, const IntrinsicCall *call) {
    IrOpcode opcode = call->intrinsic->detail;
    unsigned most = type_width(call->type) - 1;
    Lowered amount = call->arguments[1], is_beyond = lower_compare_immediate(legalizer, IR_UGT, amount, most);
    amount = lower_select(legalizer, is_beyond, lowered_number(legalizer, amount.type, most), amount);
    amount = lowered_splat(legalizer, call->type,
                           lower_integer_resize(legalizer, amount, type_element(call->type), false));
    Lowered shifted = lower_binary(legalizer, opcode, call->arguments[0], amount);
    return opcode == IR_ASHR
               ? shifted
               : lower_select(legalizer, is_beyond, lowered_zero(legalizer, call->type), shifted);
}

const Intrinsic x86_intrinsics[] = {
    {"x86.sse.max.ps", "WWW", sse_extreme, IR_FLOAT_GREATER, false},
    {"x86.sse.min.ps", "WWW", sse_extreme, IR_FLOAT_LESS, false},
    {"x86.sse2.max.pd", "WWW", sse_extreme, IR_FLOAT_GREATER, false},
    {"x86.sse2.min.pd", "WWW", sse_extreme, IR_FLOAT_LESS, false},
    {"x86.sse.movmsk.ps", "iW", sse_gather_signs, 0, false},
    {"x86.sse2.movmsk.pd", "iW", sse_gather_signs, 0, false},
    {"x86.sse2.pmovmskb.128", "iV", sse_gather_signs, 0, false},
    {"x86.sse2.pslli.w", "VVi", sse_shift, IR_SHL, false},
    {"x86.sse2.pslli.d", "VVi", sse_shift, IR_SHL, false},
    {"x86.sse2.pslli.q", "VVi", sse_shift, IR_SHL, false},
    {"x86.sse2.psrli.w", "VVi", sse_shift, IR_LSHR, false},
    {"x86.sse2.psrli.d", "VVi", sse_shift, IR_LSHR, false},
    {"x86.sse2.psrli.q", "VVi", sse_shift, IR_LSHR, false},
    {"x86.sse2.psrai.w", "VVi", sse_shift, IR_ASHR, false},
    {"x86.sse2.psrai.d", "VVi", sse_shift, IR_ASHR, false},
    {0},
};
