// Which suites run in which configurations. The context's arena owns everything.
#ifndef RUNNER_PLAN_MATRIX_H
#define RUNNER_PLAN_MATRIX_H

#include "runner/plan/settings.h"
#include "runner/toolchain/configuration.h"

// What a cell has besides its suite and its configuration.
typedef struct CellDetails {
    const StepSettings *settings; // must outlast the matrix
    const char *filter;           // a valid pattern for the tests that it runs; NULL for all
    const char *name;             // in place of its suite's step name; or NULL
    const char *options;          // to be kept with its step, so that it can be repeated
} CellDetails;

typedef struct MatrixCell {
    SuiteSettings *suite; // NULL for commands that run no suite
    Configuration *configuration;
    CellDetails details;
} MatrixCell;

// A zeroed Matrix is empty.
typedef struct Matrix {
    VECTOR(MatrixCell) cells;
    ConfigurationList configurations;
    TextList left_out; // targets that were asked for an _sz set and have no translator
    TextList notices;  // of what else was left out
} Matrix;

// Names to be crossed, and where they were written.
typedef struct MatrixAxis {
    TextList names;
    const char *place;
} MatrixAxis;

typedef struct MatrixAxes {
    MatrixAxis archs, opts; // empty for the default
    MatrixAxis filetypes, mattrs;
    PlatformKindList platforms;
    HarnessSettings harness;      // its tools and boards, for a hosted suite
    const ToolSettings *settings; // must outlast the matrix
    bool prefers_one_step;        // if no opts are named
    bool prefers_cmake;           // likewise, and before that, for a suite that takes CMake's options
    CellDetails details;
    unsigned
        skipped_fronts; // a bit for each OptTool whose sets another call has added, with the same compiler
} MatrixAxes;

// Adds every combination; a cell that is there already only widens its filter.
bool matrix_add(Context *context, Matrix *matrix, SuiteSettings *suite, MatrixAxes axes, Error *error);

// Once the tools are known: gives their spare labels to compilers whose steps would have the same name.
bool matrix_tell_apart(Arena *arena, Matrix *matrix, Error *error);

bool matrix_uses(const Matrix *matrix, OptTool tool);

#endif
