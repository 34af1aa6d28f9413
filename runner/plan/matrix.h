// Which suites run in which configurations. The context's arena owns everything.
#ifndef RUNNER_PLAN_MATRIX_H
#define RUNNER_PLAN_MATRIX_H

#include "runner/toolchain/configuration.h"
#include "runner/toolchain/context.h"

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
    const char *filter;           // for each cell
} MatrixAxes;

// Adds every combination; a cell that is there already only widens its filter.
bool matrix_add(Context *context, Matrix *matrix, SuiteSettings *suite, MatrixAxes axes, Error *error);

bool matrix_uses(const Matrix *matrix, OptTool tool);

#endif
