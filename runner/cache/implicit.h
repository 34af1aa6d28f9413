// What a warm job relies on, and its own trace cannot show. A set-up is work that is done, and traced, once
// for many jobs: a driver's answer to -###, or a tool's start-up in a fork server.
#ifndef RUNNER_CACHE_IMPLICIT_H
#define RUNNER_CACHE_IMPLICIT_H

#include "support/text.h"

// A zeroed one describes a job that did everything itself.
typedef struct ImplicitInputs {
    VECTOR(size_t) setups; // as they were numbered for a SetupObserver
    bool reloaded;         // a tool may not be what this run first loaded under its name
    TextList searched;     // where a program was looked for in the driver's stead, found or not
    const char *problem;   // why these are not all; or NULL
} ImplicitInputs;

// Gives the observer for a new set-up, or NULL. Numbers begin at 1, and none is used twice.
typedef const struct Observer *SetupObserver(void *self, size_t number);

#endif
