#include "translator/bitcode/requests.h"

#include "translator/ir/function.h"

#include <string.h>

// In each table, the first row that matches counts.
// clang-format off
static const Request attributes[] = {
    // Promises, which only an optimiser uses.
    {ANSWER_HINT, 0,
     "nocapture, captures, noalias, noundef, nonnull, dereferenceable, dereferenceable_or_null, returned, "
     "readnone, readonly, writeonly, writable, memory, argmemonly, inaccessiblememonly, "
     "inaccessiblemem_or_argmemonly, range, nofpclass, initializes, dead_on_unwind, dead_on_return, "
     "noreturn, willreturn, mustprogress, nofree, nosync, norecurse, nocallback, speculatable, "
     "nocreateundeforpoison, immarg, elementtype, byref, noext, allocsize, allocalign, allocptr, "
     "allockind, alloc-family, alloc-variant-zeroed, modular-format, builtin, llvm.assume, "
     "vector-function-abi-variant, nodivergencesource, vscale_range",
     NULL},
    // Advice on speed and size. The recipe decides how much is optimised.
    {ANSWER_HINT, 0,
     "noinline, inlinehint, alwaysinline, optnone, optsize, minsize, optdebug, optforfuzzing, hot, "
     "convergent, jumptable, tune-cpu, min-legal-vector-width, prefer-vector-width",
     NULL},
    // The notes of the inliner, and of the profiler of allocations.
    {ANSWER_HINT, 0,
     "function-inline-cost, function-inline-cost-multiplier, function-inline-threshold, call-inline-cost, "
     "call-threshold-bonus, inline-remark, memprof",
     NULL},
    // Leave to depart from IEEE arithmetic, which we do not take.
    {ANSWER_HINT, 0,
     "no-trapping-math, no-infs-fp-math, no-nans-fp-math, no-signed-zeros-fp-math, approx-func-fp-math, "
     "unsafe-fp-math, less-precise-fpmad, reciprocal-estimates, denormal-fp-math, denormal-fp-math-f32",
     NULL},
    {ANSWER_HONOURED, IR_FUNCTION_NO_UNWIND, "nounwind", NULL},
    {ANSWER_HONOURED, IR_FUNCTION_UNWIND_TABLE, "uwtable", NULL},
    {ANSWER_HONOURED, IR_FUNCTION_COLD, "cold", NULL},
    {ANSWER_HONOURED, IR_FUNCTION_RETURNS_TWICE, "returns_twice", NULL},
    {ANSWER_HONOURED, IR_FUNCTION_NO_BUILTINS, "nobuiltin, no-builtins", NULL},
    {ANSWER_HONOURED, IR_FUNCTION_NO_BUILTINS, "no-builtin-*", NULL},
    {ANSWER_HONOURED, IR_FUNCTION_UNIQUE_CALLS, "nomerge, noduplicate", NULL},
    {ANSWER_HONOURED, IR_FUNCTION_NO_IMPLICIT_VECTORS, "noimplicitfloat", NULL},
    {ANSWER_HONOURED, IR_FUNCTION_FRAME_POINTER,
     "frame-pointer",
     "all, non-leaf, non-leaf-no-reserve, reserved"},
    {ANSWER_HONOURED, IR_FUNCTION_KEEPS_FRAME, "disable-tail-calls", "true"},
    {ANSWER_HONOURED, IR_FUNCTION_NO_JUMP_TABLES, "no-jump-tables", "true"},
    {ANSWER_HONOURED, IR_PARAMETER_BY_VALUE, "byval", NULL},
    {ANSWER_HONOURED, IR_PARAMETER_IN_REGISTER, "inreg", NULL},
    {ANSWER_HONOURED, IR_PARAMETER_RESULT_ADDRESS, "sret", NULL},
    {ANSWER_HONOURED, IR_PARAMETER_SIGN_EXTEND, "signext", NULL},
    {ANSWER_HONOURED, IR_PARAMETER_ZERO_EXTEND, "zeroext", NULL},
    {ANSWER_HONOURED, 0, "align, noredzone, null_pointer_is_valid, strictfp", NULL},
    {ANSWER_HONOURED, IR_FUNCTION_GUARDS_ARRAYS, "ssp", NULL},
    {ANSWER_HONOURED, IR_FUNCTION_GUARDS_ARRAYS | IR_FUNCTION_GUARDS_ADDRESSES, "sspstrong", NULL},
    {ANSWER_HONOURED, IR_FUNCTION_GUARDS_ALWAYS, "sspreq", NULL},
    // We guard arrays of any size, and probe every page of the least size.
    {ANSWER_HONOURED, 0, "stack-protector-buffer-size", NULL},
    {ANSWER_HONOURED, 0, "stack-probe-size", "4096, 8192, 16384, 32768, 65536"},
    {ANSWER_FEATURES, 0, "target-features", NULL},
    {ANSWER_HINT, 0, "target-cpu", NULL},
    // Details of protection and tracing that matter only beside an attribute that is refused.
    {ANSWER_HINT, 0,
     "no-stack-arg-probe, nocf_check, "
     "xray-skip-entry, xray-skip-exit, xray-ignore-loops, xray-log-args, thunk, "
     "cfi-canonical-jump-table",
     NULL},
    // For passes that the front end has already run, and for debug information.
    {ANSWER_HINT, 0,
     "sanitize_address, sanitize_thread, sanitize_memory, sanitize_hwaddress, "
     "sanitize_numerical_stability, sanitize_realtime, sanitize_realtime_blocking, sanitize_type, "
     "sanitize_alloc_token, nosanitize_bounds, nosanitize_coverage, disable_sanitizer_instrumentation, "
     "sanitize_thread_no_checking_at_run_time, noprofile, skipprofile, profile-sample-accurate, "
     "use-sample-profile, sample-profile-suffix-elision-policy, coro_only_destroy_when_complete, "
     "coro_elide_safe, no-inline-line-tables",
     NULL},
    // The names of vector variants, from "omp declare simd".
    {ANSWER_HINT, 0, "_ZGV*", NULL},
    {ANSWER_TRAP_FUNCTION, 0, "trap-func-name", NULL},
    {ANSWER_CALL_ERROR, 0, "dontcall-error", NULL},
    {ANSWER_CALL_WARNING, 0, "dontcall-warn", NULL},
    {ANSWER_FRAME_LIMIT, 0, "warn-stack-size", NULL},
    // Switched off.
    {ANSWER_HONOURED, 0,
     "frame-pointer, disable-tail-calls, no-jump-tables, use-soft-float, fentry-call, "
     "patchable-function-entry, patchable-function-prefix, zero-call-used-regs, function-instrument, "
     "sign-return-address, branch-target-enforcement",
     "none, false, 0, skip, xray-never"},
    {ANSWER_REFUSED_IN_BODY, 0,
     "naked, alignstack, stackrealign, stack-probe-size, sign-return-address-key, safestack, shadowcallstack, split-stack, "
     "probe-stack, speculative_load_hardening, fn_ret_thunk_extern, zero-call-used-regs, "
     "no_caller_saved_registers, interrupt, cmse_nonsecure_entry, patchable-function, "
     "patchable-function-entry, patchable-function-prefix, fentry-call, instrument-function-entry, "
     "instrument-function-exit, instrument-function-entry-inlined, instrument-function-exit-inlined, "
     "function-instrument, xray-instruction-threshold, implicit-section-name, indirect-tls-seg-refs, "
     "use-soft-float, sign-return-address, branch-target-enforcement",
     NULL},
    {ANSWER_REFUSED, 0, "*", NULL},
};

static const Request features[] = {
    // The target's table has those that we would miss.
    {ANSWER_HONOURED, 0, "-*", NULL},
    {ANSWER_REFUSED_IN_BODY, 0, "*", NULL},
};

static const Request module_flags[] = {
    {ANSWER_WIDE_CHARACTER_SIZE, 0, "wchar_size", "2, 4"},
    {ANSWER_ENUM_SIZE, 0, "min_enum_size", "1, 4"},
    {ANSWER_STACK_ALIGNMENT, 0, "override-stack-alignment", NULL},
    {ANSWER_EXECUTABLE, 0, "PIE Level", NULL},
    // Each function or variable says this again. As with llc, -relocation-model decides on PIC.
    {ANSWER_HINT, 0, "uwtable, frame-pointer, probe-stack, stack-probe-size, PIC Level,  SemanticInterposition", NULL},
    {ANSWER_HINT, 0, "direct-access-external-data", "1"},
    // Debug information is dropped.
    {ANSWER_HINT, 0,
     "Dwarf Version, Debug Info Version, DWARF64, CodeView, debug-info-assignment-tracking",
     NULL},
    // For optimisers, and for passes that the front end has already run.
    {ANSWER_HINT, 0,
     "ThinLTO, UnifiedLTO, LTOPostLink, EnableSplitLTOUnit, Virtual Function Elim, StrictVTablePointers, "
     "StrictVTablePointersRequirement, CFI Canonical Jump Tables, Unique Source File Identifier, "
     "ProfileSummary, CSProfileSummary, CG Profile, EnableValueProfiling, MemProfProfileFilename, "
     "nosanitize_address, nosanitize_thread, nosanitize_memory, nosanitize_hwaddress, openmp, SkipRaxSetup",
     NULL},
    // Details of what is refused.
    {ANSWER_HINT, 0, "Large Data Threshold", NULL},
    // Switched off, and the small code model.
    {ANSWER_HONOURED, 0,
     "NumRegisterParameters, cf-protection-branch, cf-protection-return, kcfi, branch-target-enforcement, "
     "branch-protection-pauth-lr, guarded-control-stack, sign-return-address, sign-return-address-all, "
     "sign-return-address-with-bkey",
     "0"},
    {ANSWER_HONOURED, 0, "Code Model", "1"},
    {ANSWER_REFUSED, 0, "*", NULL},
};

static const Request named_metadata[] = {
    {ANSWER_MODULE_FLAGS, 0, "llvm.module.flags", NULL},
    {ANSWER_LIBRARIES, 0, "llvm.dependent-libraries", NULL},
    {ANSWER_COMMAND_LINES, 0, "llvm.commandline", NULL},
    {ANSWER_HINT, 0,
     "llvm.ident, llvm.dbg.cu, llvm.errno.tbaa, llvm.gcov, llvm.asan.globals, llvm.tysan.globals",
     NULL},
    {ANSWER_REFUSED, 0, "*", NULL},
};

static const Request attachments[] = {
    {ANSWER_HINT, 0,
     "dbg, prof, section_prefix, type, vcall_visibility, callback, annotation, srcloc, PGOFuncName, "
     "PGOName, guid",
     NULL},
    {ANSWER_REFUSED, 0, "*", NULL},
};

// In the order of their numbers, from 1.
static const char *const attribute_names[] = {
    "align", "alwaysinline", "byval", "inlinehint", "inreg", "minsize", "naked", "nest", "noalias",
    "nobuiltin", "nocapture", "noduplicate", "noimplicitfloat", "noinline", "nonlazybind", "noredzone",
    "noreturn", "nounwind", "optsize", "readnone", "readonly", "returned", "returns_twice", "signext",
    "alignstack", "ssp", "sspreq", "sspstrong", "sret", "sanitize_address", "sanitize_thread",
    "sanitize_memory", "uwtable", "zeroext", "builtin", "cold", "optnone", "inalloca", "nonnull",
    "jumptable", "dereferenceable", "dereferenceable_or_null", "convergent", "safestack", "argmemonly",
    "swiftself", "swifterror", "norecurse", "inaccessiblememonly", "inaccessiblemem_or_argmemonly",
    "allocsize", "writeonly", "speculatable", "strictfp", "sanitize_hwaddress", "nocf_check",
    "optforfuzzing", "shadowcallstack", "speculative_load_hardening", "immarg", "willreturn", "nofree",
    "nosync", "sanitize_memtag", "preallocated", "nomerge", "null_pointer_is_valid", "noundef", "byref",
    "mustprogress", "nocallback", "hot", "noprofile", "vscale_range", "swiftasync", "nosanitize_coverage",
    "elementtype", "disable_sanitizer_instrumentation", "nosanitize_bounds", "allocalign", "allocptr",
    "allockind", "presplitcoroutine", "fn_ret_thunk_extern", "skipprofile", "memory", "nofpclass",
    "optdebug", "writable", "coro_only_destroy_when_complete", "dead_on_unwind", "range",
    "sanitize_numerical_stability", "initializes", "hybrid_patchable", "sanitize_realtime",
    "sanitize_realtime_blocking", "coro_elide_safe", "noext", "nodivergencesource", "sanitize_type",
    "captures", "dead_on_return", "sanitize_alloc_token", "nocreateundeforpoison",
};
// clang-format on

static bool request_lists(const char *list, const char *word) {
    size_t length = strlen(word);
    if (!length || strchr(word, ','))
        return false;
    for (const char *found = list; (found = strstr(found, word)); found++)
        if ((found == list || (found > list + 1 && found[-2] == ',' && found[-1] == ' ')) &&
            (!found[length] || found[length] == ','))
            return true;
    return false;
}

static bool request_matches(const Request *request, const char *name, const char *value) {
    size_t length = strlen(request->names) - 1;
    bool is_named = request->names[length] == '*' ? strncmp(request->names, name, length) == 0
                                                  : request_lists(request->names, name);
    return is_named && (!request->values || request_lists(request->values, value));
}

const Request *request_find(const RequestTarget *target, RequestKind kind, const char *name,
                            const char *value) {
    static const Request *const tables[] = {[REQUEST_ATTRIBUTE] = attributes,
                                            [REQUEST_FEATURE] = features,
                                            [REQUEST_MODULE_FLAG] = module_flags,
                                            [REQUEST_NAMED_METADATA] = named_metadata,
                                            [REQUEST_ATTACHMENT] = attachments};
    for (const Request *own = target->tables[kind]; own && own->names; own++)
        if (request_matches(own, name, value))
            return own;
    const Request *request = tables[kind];
    while (!request_matches(request, name, value))
        request++;
    return request;
}

const char *request_attribute_name(uint64_t number) {
    return number - 1 < COUNT_OF(attribute_names) ? attribute_names[number - 1] : NULL;
}

const char *request_option(const char *name) {
    static const struct {
        const char *name, *option;
    } options[] = {
        {"NumRegisterParameters", "-mregparm"},
        {"override-stack-alignment", "-mstack-alignment"},
        {"Code Model", "-mcmodel"},
        {"RtLibUseGOT", "-fno-plt"},
        {"cf-protection-branch", "-fcf-protection"},
        {"cf-protection-return", "-fcf-protection"},
        {"stack-protector-guard", "-mstack-protector-guard"},
        {"func_sanitize", "-fsanitize=function"},
    };
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (text_equal(name, options[i].name))
            return options[i].option;
    return NULL;
}
