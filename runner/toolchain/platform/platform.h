// Where a program runs, and so how it is linked and started: on this machine, under an emulator, on a board
// behind a wrapper, or in the sandbox. No other part of the runner tells these apart.
#ifndef RUNNER_TOOLCHAIN_PLATFORM_PLATFORM_H
#define RUNNER_TOOLCHAIN_PLATFORM_PLATFORM_H

#include "runner/judge/attempt.h"
#include "runner/toolchain/platform/target.h"

struct Resolver;

typedef struct PlatformKind {
    const char *name;            // for labels; NULL for the target's own system
    const char *translator_flag; // if it runs only what the translator writes with this flag; else NULL
    const char *directory_flag;  // opens one more directory to the program; NULL if all are open
    bool is_trimmed;             // see TestProgram
    bool has_cxx_library;
    // What the front end compiles for; NULL if the target lacks this kind.
    const char *(*triple)(const Target *target);
    // Fill in the Platform, once the compiler and the back end have been found.
    bool (*resolve_link)(struct Resolver *resolver);
    bool (*resolve_run)(struct Resolver *resolver);
    void (*amend)(Arena *arena, const Attempt *attempt, Result *result); // see Attempt
} PlatformKind;

typedef VECTOR(const PlatformKind *) PlatformKindList;

extern const PlatformKind PLATFORM_SYSTEM, PLATFORM_SANDBOX;

typedef struct Platform {
    const PlatformKind *kind;

    TextList linkers[2]; // drivers, by TestLanguage
    const char *runtime; // goes between the objects and link_flags; may be NULL
    TextList link_flags;
    TextList probe_link_flags; // for a suite's questions

    TextList run_prefix;
    bool is_wrapped;      // by something other than qemu, whose habits we do not know
    const char *packages; // what to install if nothing works; or NULL

    // If it runs only the translator's code: the same configuration on the target's own system. Else NULL.
    const struct Configuration *host;
} Platform;

// NULL past the last kind.
const PlatformKind *platform_kind_at(size_t index);
// Sets the step's column, and no more.
StepRecord platform_kind_as_step(const PlatformKind *kind);

#endif
