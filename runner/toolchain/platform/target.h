// A [target NAME]: an architecture, and how to build for it and run there.
#ifndef RUNNER_TOOLCHAIN_PLATFORM_TARGET_H
#define RUNNER_TOOLCHAIN_PLATFORM_TARGET_H

#include "support/text.h"

typedef struct DriverFlags {
    TextList compile, link;
} DriverFlags;

typedef struct TargetSandbox {
    const char *name;             // tcrun-sandbox's for the architecture; NULL if there is no sandbox
    const char *triple;           // for the front end
    const char *runtime, *script; // what the link takes, besides the C library
} TargetSandbox;

typedef struct Target {
    const char *name, *triple;
    unsigned elf_machine, elf_bits;
    bool native; // this machine runs its code directly
    bool is_gcc_only;
    bool has_cxx_library;
    DriverFlags clang, gcc;
    bool has_hosted_defaults; // so a hosted suite goes without those flags
    TextList llc_flags;
    TextList run_prefix;    // its run-under, or else its emulator or simulator where one is needed
    bool is_simulated;      // by that prefix, which shows a program no more of this machine than qemu does
    double slowdown;        // scales the suites' time limits
    const char *translator; // tcrun-sz's name for it; NULL if there is no translator
    const char *runtime;    // the object that translated programs link with, or NULL
    const char *packages;   // what to install for it, or NULL
    TextList assembler;     // for what the translator writes as text
    TextList mattrs;        // the values of --mattr that it has, besides base
    const char *qemu_cpu;   // a processor with no more than base, or NULL
    TargetSandbox sandbox;
} Target;

// Whether the words that run a program start qemu, and not some wrapper of unknown habits.
bool target_is_emulator(const TextList *run_prefix);

#endif
