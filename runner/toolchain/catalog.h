// All that the configuration files define. The arena that they were loaded into owns it.
#ifndef RUNNER_TOOLCHAIN_CATALOG_H
#define RUNNER_TOOLCHAIN_CATALOG_H

#include "runner/toolchain/platform/target.h"
#include "suites/suite.h"

#define MATTR_BASE "base"
#define FILETYPE_OBJECT "obj"
#define OPTSET_CMAKE "cmake"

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

typedef struct Catalog {
    const char *prefix; // holds bin/ and share/
    const char *data_directory;
    VECTOR(Target) targets;
    VECTOR(Opt) opts;
    VECTOR(Mattr) mattrs;
    VECTOR(NamedToolchain) toolchains;
    VECTOR(SuiteSettings) suites; // one for every suite
} Catalog;

// Each fails with the nearest valid name, and `place` in front.
const Target *catalog_target(Arena *arena, const Catalog *catalog, const char *name, const char *place,
                             Error *error);
const Opt *catalog_opt(Arena *arena, const Catalog *catalog, const char *name, const char *place,
                       Error *error);
const Mattr *catalog_mattr(Arena *arena, const Catalog *catalog, const char *name, const char *place,
                           Error *error);
SuiteSettings *catalog_suite(Arena *arena, const Catalog *catalog, const char *name, const char *place,
                             Error *error);

#endif
