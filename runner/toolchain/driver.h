// Private to the toolchain: what follows from a driver's name and place.
#ifndef RUNNER_TOOLCHAIN_DRIVER_H
#define RUNNER_TOOLCHAIN_DRIVER_H

#include "runner/toolchain/resolver.h"

typedef enum Sibling { SIBLING_CXX = 1, SIBLING_FORTRAN } Sibling;

// The driver of another language that goes with this one, by the usual naming; empty if there is none.
TextList driver_guess_sibling(Arena *arena, const TextList *cc, Sibling sibling);

// A copy that works from any directory. A GCC build directory becomes its xgcc, with the -B that it needs.
TextList driver_complete(Arena *arena, const TextList *given);

// Shows the C++ driver of a GCC build where that build's libstdc++ is. A hosted testsuite does so itself.
void driver_add_built_cxx_library(Resolver *resolver);

#endif
