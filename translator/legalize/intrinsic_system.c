// Intrinsics for memory, the stack and control, and those that only inform an optimiser.
#include "translator/legalize/intrinsic.h"

enum { FRAME_DEPTH_LIMIT = 1024, UNROLLED_LIMIT = 1 << 16 };

static Lowered system_void(void) {
    return (Lowered){0};
}

static Lowered system_identity(Legalizer *legalizer, const IntrinsicCall *call) {
    (void)legalizer;
    return call->arguments[0];
}

static Lowered system_mask_pointer(Legalizer *legalizer, const IntrinsicCall *call) {
    return lower_binary(legalizer, IR_AND, call->arguments[0], call->arguments[1]);
}

// `detail` is the legal opcode, which takes the argument if there is one.
static Lowered system_instruction(Legalizer *legalizer, const IntrinsicCall *call) {
    Value operand = call->arguments[0].parts ? call->arguments[0].parts[0] : VALUE_NONE;
    Value result =
        build_operation(&legalizer->builder, call->intrinsic->detail, call->type, operand, VALUE_NONE);
    return call->type == TYPE_VOID ? system_void() : lowered_single(legalizer, call->type, result);
}

// ubsantrap passes on the kind of its check.
static Lowered system_trap(Legalizer *legalizer, const IntrinsicCall *call) {
    if (!call->trap_function) {
        build_operation(&legalizer->builder, IR_TRAP, TYPE_VOID, VALUE_NONE, VALUE_NONE);
        return system_void();
    }
    Lowered kind = call->arguments[0];
    if (kind.parts)
        kind = lower_integer_resize(legalizer, kind, TYPE_I32, false);
    return lower_helper_call(legalizer, call->trap_function, 0, TYPE_VOID, &kind, kind.parts != NULL);
}

static Lowered system_memory_call(Legalizer *legalizer, const IntrinsicCall *call, const char *name,
                                  Lowered second) {
    const Lowered arguments[] = {
        call->arguments[0], second,
        lower_integer_resize(legalizer, call->arguments[2], legalizer->module->pointer, false)};
    return lower_helper_call(legalizer, name, 0, TYPE_VOID, arguments, COUNT_OF(arguments));
}

// `detail` says whether the two may overlap.
static Lowered system_copy(Legalizer *legalizer, const IntrinsicCall *call) {
    bool may_overlap = call->intrinsic->detail;
    uint64_t size;
    if (module_number(legalizer->module, legalizer->source, call->operands[2], &size) &&
        lower_inline_copy(legalizer, call->arguments[0].parts[0], call->arguments[1].parts[0], size,
                          may_overlap))
        return system_void();
    return system_memory_call(legalizer, call, may_overlap ? "memmove" : "memcpy", call->arguments[1]);
}

static Lowered system_fill(Legalizer *legalizer, const IntrinsicCall *call) {
    uint64_t byte, size;
    if (module_number(legalizer->module, legalizer->source, call->operands[1], &byte) &&
        module_number(legalizer->module, legalizer->source, call->operands[2], &size) &&
        lower_inline_fill(legalizer, call->arguments[0].parts[0], (uint8_t)byte, size))
        return system_void();
    return system_memory_call(legalizer, call, "memset",
                              lower_integer_resize(legalizer, call->arguments[1], TYPE_I32, false));
}

// These promise not to call the C library, so that it can be written with them. `detail` says to fill.
static Lowered system_unrolled(Legalizer *legalizer, const IntrinsicCall *call) {
    uint64_t size;
    if (!module_number(legalizer->module, legalizer->source, call->operands[2], &size) ||
        size > UNROLLED_LIMIT)
        failure_unsupported(legalizer->failure, "llvm.%s of a variable size, or of more than %d bytes",
                            call->intrinsic->name, UNROLLED_LIMIT);
    Builder *builder = &legalizer->builder;
    bool fills = call->intrinsic->detail;
    Lowered source = call->arguments[1];
    if (fills)
        source = lower_immediate(legalizer, IR_MUL,
                                 lower_integer_resize(legalizer, source, legalizer->word, false),
                                 bits_mask(legalizer->word_bits) / UINT8_MAX);
    for (uint64_t offset = 0, piece; offset < size; offset += piece) {
        piece = MINIMUM(size - offset, fills ? legalizer->word_bits / 8 : IR_VECTOR_BYTES);
        Value to = build_immediate(builder, IR_ADD, call->arguments[0].parts[0], offset);
        if (fills)
            lower_store(legalizer, to,
                        lower_cast(legalizer, IR_TRUNC, source, type_integer((unsigned)piece * 8)));
        else
            lower_inline_copy(legalizer, to, build_immediate(builder, IR_ADD, source.parts[0], offset), piece,
                              false);
    }
    return system_void();
}

static Lowered system_copy_varargs(Legalizer *legalizer, const IntrinsicCall *call) {
    lower_inline_copy(legalizer, call->arguments[0].parts[0], call->arguments[1].parts[0],
                      legalizer->shared->target->va_list_size, false);
    return system_void();
}

// An entry of a table that holds distances from its start.
static Lowered system_load_relative(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered table = call->arguments[0];
    Lowered entry = lower_binary(legalizer, IR_ADD, table,
                                 lower_integer_resize(legalizer, call->arguments[1], table.type, true));
    Lowered distance = lower_load(legalizer, TYPE_I32, entry.parts[0], 0);
    return lower_binary(legalizer, IR_ADD, table,
                        lower_integer_resize(legalizer, distance, table.type, true));
}

static Lowered system_outer_frame(Legalizer *legalizer, const IntrinsicCall *call) {
    uint64_t depth;
    if (!module_number(legalizer->module, legalizer->source, call->operands[0], &depth) ||
        depth > FRAME_DEPTH_LIMIT)
        failure_unsupported(legalizer->failure, "llvm.%s of more than %d frames up", call->intrinsic->name,
                            FRAME_DEPTH_LIMIT);
    IrInstruction address = {
        .opcode = (uint8_t)call->intrinsic->detail, .type = call->type, .index = (uint32_t)depth};
    return lowered_single(legalizer, call->type, build_instruction(&legalizer->builder, address));
}

static void system_refuse_protected_jump(Legalizer *legalizer, const IntrinsicCall *call) {
    if (legalizer->source->signature.flags & (IR_FUNCTION_MARKS_TARGETS | IR_FUNCTION_SHADOW_STACK))
        failure_unsupported(legalizer->failure, "llvm.%s with -fcf-protection", call->intrinsic->name);
}

// The jump back restores only the frame and stack pointers, which the front end has stored in the buffer.
static Lowered system_set_jump(Legalizer *legalizer, const IntrinsicCall *call) {
    system_refuse_protected_jump(legalizer, call);
    return lower_helper_call(legalizer, "__Sz_builtin_setjmp",
                             IR_FUNCTION_RETURNS_TWICE | IR_FUNCTION_CLOBBERS_ALL, call->type,
                             call->arguments, 1);
}

static Lowered system_long_jump(Legalizer *legalizer, const IntrinsicCall *call) {
    system_refuse_protected_jump(legalizer, call);
    return lower_helper_call(legalizer, "__Sz_builtin_longjmp", 0, TYPE_VOID, call->arguments, 1);
}

// After a call that keeps no register, the frame holds all that a collector of garbage looks for.
static Lowered system_save_registers(Legalizer *legalizer, const IntrinsicCall *call) {
    intrinsic_require(legalizer, call, !legalizer->module->options.has_sandbox_abi);
    return lower_helper_call(legalizer, "__Sz_do_nothing", IR_FUNCTION_CLOBBERS_ALL, TYPE_VOID, NULL, 0);
}

static Lowered system_clear_cache(Legalizer *legalizer, const IntrinsicCall *call) {
    return lower_helper_call(legalizer, "__clear_cache", 0, TYPE_VOID, call->arguments, 2);
}

static Lowered system_rounding_mode(Legalizer *legalizer, const IntrinsicCall *call) {
    return lower_helper_call(legalizer, "__Sz_rounding_mode", 0, call->type, NULL, 0);
}

static Lowered system_set_rounding_mode(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered mode = lower_integer_resize(legalizer, call->arguments[0], TYPE_I32, false);
    return lower_helper_call(legalizer, "__Sz_set_rounding_mode", 0, TYPE_VOID, &mode, 1);
}

static Lowered system_caught_type(Legalizer *legalizer, const IntrinsicCall *call) {
    return lowered_number(legalizer, call->type, (uint64_t)lower_caught_type(legalizer, call->operands[0]));
}

// Any size that the optimiser could find, it has. "Unknown" is 0 for a minimum, and all ones for a maximum.
static Lowered system_object_size(Legalizer *legalizer, const IntrinsicCall *call) {
    return lowered_number(legalizer, call->type,
                          build_is_constant(&legalizer->builder, call->arguments[1].parts[0], 0) ? UINT64_MAX
                                                                                                 : 0);
}

// No pass has removed the check, so it is to be made.
static Lowered system_allow_check(Legalizer *legalizer, const IntrinsicCall *call) {
    return lowered_number(legalizer, call->type, 1);
}

static Lowered system_is_constant(Legalizer *legalizer, const IntrinsicCall *call) {
    uint64_t bits;
    return lowered_number(legalizer, call->type,
                          module_number(legalizer->module, legalizer->source, call->operands[0], &bits));
}

const Intrinsic system_intrinsics[] = {
    {"memcpy", "-ppi", system_copy, false, false},
    {"memcpy.inline", "-ppi", system_unrolled, false, false},
    {"memmove", "-ppi", system_copy, true, false},
    {"memset", "-pii", system_fill, 0, false},
    {"memset.inline", "-pii", system_unrolled, true, false},
    {"load.relative", "ppi", system_load_relative, 0, false},
    {"va_start", "-p", system_instruction, IR_VARARGS_START, false},
    {"va_copy", "-pp", system_copy_varargs, 0, false},
    {"stacksave", "p", system_instruction, IR_STACK_SAVE, false},
    {"stackrestore", "-p", system_instruction, IR_STACK_RESTORE, false},
    {"frameaddress", "pi", system_outer_frame, IR_FRAME_ADDRESS, false},
    {"returnaddress", "pi", system_outer_frame, IR_RETURN_ADDRESS, false},
    {"trap", "-", system_trap, 0, false},
    {"clear_cache", "-pp", system_clear_cache, 0, false},
    {"ubsantrap", "-i", system_trap, 0, false},
    {"eh.sjlj.setjmp", "ip", system_set_jump, 0, false},
    {"eh.sjlj.longjmp", "-p", system_long_jump, 0, false},
    {"eh.unwind.init", "-", system_save_registers, 0, false},
    {"eh.typeid.for", "ip", system_caught_type, 0, false},
    {"flt.rounds", "i", system_rounding_mode, 0, false},
    {"get.rounding", "i", system_rounding_mode, 0, false},
    {"set.rounding", "-i", system_set_rounding_mode, 0, false},
    {"threadlocal.address", "pp", system_identity, 0, false},
    {"ptrmask", "ppp", system_mask_pointer, 0, false},
    {"objectsize", "ipi", system_object_size, 0, false},
    {"is.constant", "i*", system_is_constant, 0, false},
    {"allow.runtime.check", "i", system_allow_check, 0, false},
    {"allow.ubsan.check", "i", system_allow_check, 0, false},
    {"expect", "II", system_identity, 0, false},
    {"expect.with.probability", "II", system_identity, 0, false},
    {"annotation", "II", system_identity, 0, false},
    {"ptr.annotation", "pp", system_identity, 0, false},
    {"launder.invariant.group", "pp", system_identity, 0, false},
    {"strip.invariant.group", "pp", system_identity, 0, false},
    {"arithmetic.fence", "FF", system_identity, 0, false},
    {"invariant.start", "p", NULL, 0, false},
    {"invariant.end", "-", NULL, 0, false},
    {"lifetime.start", "-", NULL, 0, false},
    {"lifetime.end", "-", NULL, 0, false},
    {"assume", "-", NULL, 0, false},
    {"dbg.addr", "-", NULL, 0, false},
    {"dbg.assign", "-", NULL, 0, false},
    {"dbg.declare", "-", NULL, 0, false},
    {"dbg.label", "-", NULL, 0, false},
    {"dbg.value", "-", NULL, 0, false},
    {"fake.use", "-", NULL, 0, false},
    {"donothing", "-", NULL, 0, false},
    {"experimental.noalias.scope.decl", "-", NULL, 0, false},
    {"prefetch", "-", NULL, 0, false},
    {"sideeffect", "-", NULL, 0, false},
    {"var.annotation", "-", NULL, 0, false},
    {"va_end", "-", NULL, 0, false},
    {0},
};
