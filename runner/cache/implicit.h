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

// Set-ups are numbered from 1, and no number is used twice.
typedef struct SetupObserver {
    void *self;
    // Gives the observer for a new one, or NULL.
    const struct Observer *(*begin)(void *self, size_t number);
    // Its process has ended, and its id may soon be another's.
    void (*end)(void *self, size_t number);
} SetupObserver;

#endif
