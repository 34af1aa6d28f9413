// Telling the programs that we know how to warm from all others.
#ifndef RUNNER_ENGINE_WARM_PROGRAM_H
#define RUNNER_ENGINE_WARM_PROGRAM_H

#include "support/text.h"

enum {
    PROGRAM_FORKS = 1 << 0,    // can be a fork server
    PROGRAM_DRIVES = 1 << 1,   // answers -###
    PROGRAM_THREADED = 1 << 2, // starts a thread for each processor, unless given --threads=1
    PROGRAM_FRUGAL = 1 << 3,   // most of its jobs use too little memory to repay clearing a huge page
    PROGRAM_SPAWNS =
        1 << 4, // its children do its work, and under a server they would all wait for one tracer
};

// By the name of the file, in which links have been resolved. None for a script or an unknown wrapper.
unsigned program_traits(const char *real_path);

#endif
