// Which suites run in which configurations. The context's arena owns everything.
#ifndef RUNNER_PLAN_MATRIX_H
#define RUNNER_PLAN_MATRIX_H

#include "runner/toolchain/context.h"

// A recorded tool as it is started. Its record masks secrets, and so may no longer name a file.
typedef struct ToolUse {
    const char *role, *digest;
    TextList command;
    bool is_run_wrapper;
} ToolUse;

// One way to build and run a program.
typedef struct Configuration {
    const Target *target;
    const Opt *front; // a front end, a one-step set, or "none" for a suite that builds itself
    const Opt *back;  // NULL for a one-step set
    const Mattr *mattr;
    const char *filetype;
    bool is_sandboxed;
    const char *optset;
    TextList variant;  // its filetype, sandbox and mattr, where they are not the defaults
    const char *label; // "x86-32 O3f,O2b", and the variant
    bool is_compared;  // with llc, by some suite

    // Set by toolchain_resolve.
    const char *compiler;      // "clang-14"
    bool compiler_is_chosen;   // not the default, so step names show it
    TextList drivers[2];       // by TestLanguage, with the target's flags; the C++ one may be empty
    TextList linkers[2];       // the same, unless the compiler only writes assembly
    TextList whole_drivers[2]; // for suites; set only if it does
    bool writes_assembly;
    TextList link_flags;
    const char *runtime; // goes between the objects and link_flags; may be NULL
    TextList bitcode_linker, back_end;
    TextList assembler; // if the filetype needs one
    TextList reference; // llc, if it is compared
    TextList run_prefix;
    bool wrapped; // by something other than qemu
    ToolRecordList tools;
    VECTOR(ToolUse) tool_uses;
    // If it is sandboxed.
    const struct Library *library;
    const struct Configuration *native; // the same, unsandboxed, for code that is not the translator's

    const char *problem; // why it cannot be trusted: a canary's failure, or its C library's; or NULL
} Configuration;

typedef VECTOR(Configuration *) ConfigurationList;

typedef struct MatrixCell {
    SuiteSettings *suite; // NULL for commands that run no suite
    Configuration *configuration;
    const char *filter; // a valid pattern for the tests that it runs; NULL for all
} MatrixCell;

// A zeroed Matrix is empty.
typedef struct Matrix {
    VECTOR(MatrixCell) cells;
    ConfigurationList configurations;
    TextList left_out; // targets that were asked for an _sz set and have no translator
    TextList notices;  // of what else was left out
} Matrix;

// Names to be crossed, and where they were written. An empty list means the default.
typedef struct MatrixAxis {
    TextList names;
    const char *place;
} MatrixAxis;

// The axis that --arch or --opt gives.
MatrixAxis matrix_arch_axis(const Context *context);
MatrixAxis matrix_opt_axis(const Context *context);

typedef struct MatrixAxes {
    MatrixAxis archs, opts, filetypes, mattrs, sandboxes;
    const char *filter; // for each cell
} MatrixAxes;

// Adds the product; a cell that is there already only widens its filter. A filetype, sandbox or mattr from
// the command line replaces the one given here, and one from the configuration file stands in for an empty
// one.
bool matrix_add_axes(Context *context, Matrix *matrix, SuiteSettings *suite, MatrixAxes axes, Error *error);
// The same, with the filetypes, sandboxes and mattrs of the settings.
bool matrix_add(Context *context, Matrix *matrix, SuiteSettings *suite, MatrixAxis archs, MatrixAxis opts,
                Error *error);
// Tells the user what was left out. Fails if nothing is left, or if a tool that was asked for has no use.
bool matrix_check(Context *context, const Matrix *matrix, Error *error);

// What the front end compiles for.
const char *configuration_triple(const Configuration *configuration);
bool configuration_uses(const Configuration *configuration, OptTool tool);

#endif
