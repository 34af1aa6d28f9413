// Targets, opts, toolchains and suite settings: builtin.ini with the user's file on top.
// The arena that is passed to config_load owns everything.
#ifndef RUNNER_CLI_CONFIG_CONFIG_H
#define RUNNER_CLI_CONFIG_CONFIG_H

#include "runner/cli/config/settings.h"
#include "suites/suite.h"
#include "support/ini.h"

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
    DriverFlags clang, gcc;
    TextList llc_flags;
    TextList run_prefix;    // its run-under, or else its emulator where one is needed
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

// A [mattr NAME]: how each tool is told of the same processor features.
typedef struct Mattr {
    const char *name;
    TextList clang_flags, gcc_flags, llc_flags;
    const char *qemu_cpu; // or NULL
} Mattr;

typedef enum OptTool { OPT_CLANG, OPT_LLC, OPT_TRANSLATOR, OPT_CC, OPT_NONE } OptTool;

typedef struct Opt {
    const char *name;
    OptTool tool;
    TextList flags;
} Opt;

// A [toolchain NAME], for --cc NAME.
typedef struct NamedToolchain {
    const char *name;
    TextList cc, cxx;
    TextList driver; // assembles and links, if cc only writes assembly
    DriverFlags flags;
} NamedToolchain;

typedef struct SuiteSettings {
    const Suite *suite;
    const char *step_name;
    const char *source; // NULL for the suite's default
    double timeout;
    TextList options;
    TextList needs; // commands and paths that doctor looks for
    const char *packages;
} SuiteSettings;

typedef struct Config {
    const char *prefix; // holds bin/ and share/
    const char *data_directory;
    VECTOR(Target) targets;
    VECTOR(Opt) opts;
    VECTOR(Mattr) mattrs;
    VECTOR(NamedToolchain) toolchains;
    VECTOR(SuiteSettings) suites; // one for every suite
} Config;

// The directory above the one that holds this program.
bool config_find_prefix(Arena *arena, const char **prefix, Error *error);

// `path` is the user's file, or NULL. Its [run] section goes into `settings`.
bool config_load(Arena *arena, const char *prefix, const char *path, Config *config, Settings *settings,
                 Error *error);

// Each fails with the nearest valid name, and `place` in front.
const Target *config_target(Arena *arena, const Config *config, const char *name, const char *place,
                            Error *error);
const Opt *config_opt(Arena *arena, const Config *config, const char *name, const char *place, Error *error);
const Mattr *config_mattr(Arena *arena, const Config *config, const char *name, const char *place,
                          Error *error);
SuiteSettings *config_suite(Arena *arena, const Config *config, const char *name, const char *place,
                            Error *error);

#endif
