// The Fortran compiler of a configuration, which is looked for only if a suite has Fortran to build.
#ifndef RUNNER_TOOLCHAIN_FORTRAN_H
#define RUNNER_TOOLCHAIN_FORTRAN_H

#include "runner/toolchain/configuration.h"
#include "runner/toolchain/context.h"

// Takes --fc, or else the compiler beside the C compiler, or else the target's gfortran. The configuration
// must have been resolved.
bool fortran_resolve(Context *context, Configuration *configuration, Error *error);

#endif
