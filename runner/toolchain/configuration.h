// One way to build and run a program. The context's arena owns it.
#ifndef RUNNER_TOOLCHAIN_CONFIGURATION_H
#define RUNNER_TOOLCHAIN_CONFIGURATION_H

#include "runner/toolchain/catalog.h"
#include "runner/toolchain/platform/platform.h"

#define LLVM_AUTO "auto"

// What may follow a compiler's name, to tell one build of it from another.
typedef struct ToolLabels {
    const char *cc, *llvm; // that the user gave, or NULL
    const char *spare;     // for when another configuration would have the same name
} ToolLabels;

// The tools and flags that the user chose.
typedef struct ToolSettings {
    const char *llvm; // LLVM_AUTO, a version, or an absolute directory
    const char *newlib;
    const char *libcxx; // or NULL, to do without
    TextList cc, cxx, translator, run_under, cflags, ldflags;
    TextList fc, cmake_caches, cmake_defines;
    ToolLabels labels;
    bool is_as_hosted; // a test has a hosted suite's flags, so the drivers get no more than they would there
} ToolSettings;

// A recorded tool as it is started. Its record masks secrets, and so may no longer name a file.
typedef struct ToolUse {
    const char *role, *digest;
    TextList command;
    bool is_run_wrapper;
} ToolUse;

typedef struct Configuration {
    // What it is.
    const ToolSettings *settings;
    const Target *target;
    const Opt *front; // a front end, a one-step set, or "none" for a suite that builds itself
    const Opt *back;  // NULL for a one-step set
    const Mattr *mattr;
    const char *filetype;
    Platform platform;        // only its kind, until it is resolved
    const char *tool, *board; // of a hosted suite; else NULL
    bool needs_reference;     // some suite wants llc beside its back end
    double timeout_seconds;   // that its steps were given for a run; else 0

    // Set by configuration_name.
    const char *optset;
    TextList variant;  // its filetype, platform and mattr, where they are not the defaults
    const char *label; // "x86-32 O3f,O2b", and the variant; matrix_tell_apart may add the toolchain

    // Set by toolchain_resolve.
    const char *compiler;      // "clang-14"
    const char *toolchain;     // the same as results have it, with any label: "clang-14~patched"
    bool compiler_is_chosen;   // not the default, so step names show it
    TextList drivers[2];       // by TestLanguage, with the target's flags; the C++ one may be empty
    TextList whole_drivers[2]; // for suites; set only if the compiler writes nothing but assembly
    bool writes_assembly;
    TextList fortran; // a driver, if a suite needs one
    TextList fortran_link_flags;
    const char *machine; // for a hosted suite, the compiler's own name for its target
    TextList bitcode_linker, back_end;
    TextList assembler; // if the filetype needs one
    TextList reference; // llc, if it is needed
    ToolRecordList tools;
    VECTOR(ToolUse) tool_uses;

    const char *problem;     // why it cannot be trusted: a canary's failure, or its platform's; or NULL
    const char *cxx_problem; // the same for C++ alone
    bool lacks_arguments;    // its programs get no argv
} Configuration;

typedef VECTOR(Configuration *) ConfigurationList;

void configuration_name(Arena *arena, Configuration *configuration);

// `label` may be NULL.
void configuration_name_compiler(Arena *arena, Configuration *configuration, const char *name,
                                 const char *label);

// They differ at most in the back end and its filetype, and so can share their tests and bitcode.
bool configuration_same_front_end(const Configuration *a, const Configuration *b);
bool configuration_uses(const Configuration *configuration, OptTool tool);
bool configuration_has_base_mattr(const Configuration *configuration);

// With the target's flags; empty if there is none.
const TextList *configuration_driver(const Configuration *configuration, TestLanguage language);

// The columns that describe it, and its tools.
StepRecord configuration_as_step(const Configuration *configuration);

#endif
