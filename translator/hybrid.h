// For tcrun-cc: one object that has the functions chosen by the environment from us, and the rest from llc.
#ifndef TRANSLATOR_HYBRID_H
#define TRANSLATOR_HYBRID_H

#include "support/file.h"

typedef struct HybridJob {
    const char *prefix, *folder; // of our installation, and for files on the way
    const char *clang, *triple;  // the front end's real path, beside which llc lies
    const char *bitcode, *result;
    const char *relocation_model;
    bool optimizes;
    TextList translator; // its command, without an output
} HybridJob;

// The options of `tcrun splice` for TCRUN_INCLUDE and TCRUN_EXCLUDE. Without any, no hybrid is wanted.
TextList hybrid_choice(Arena *arena);

// A program that fails has said why, and leaves its status in place of an error.
bool hybrid_make(Arena *arena, const HybridJob *job, int *status, Error *error);

#endif
