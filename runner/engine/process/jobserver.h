// A client of GNU make's jobserver. The first job runs on the token that make holds for us; each further one
// needs a byte from make's pipe, which must go back as it came.
#ifndef RUNNER_ENGINE_PROCESS_JOBSERVER_H
#define RUNNER_ENGINE_PROCESS_JOBSERVER_H

#include <stdbool.h>
#include <stddef.h>

// A zeroed Jobserver is none, and never runs out of tokens.
typedef struct Jobserver {
    struct JobserverTokens *held; // shared with forked processes, so that the guardian can give them back
    int descriptor;               // our own, for reading and writing without blocking
    size_t jobs;                  // make's -j; 0 if it did not say
} Jobserver;

// `flags` is MAKEFLAGS, or NULL. False if they name a jobserver that is out of our reach.
bool jobserver_open(Jobserver *jobserver, const char *flags);
// Gives every token back.
void jobserver_close(Jobserver *jobserver);

// Whether we hold enough tokens for so many jobs, after taking any that are lacking and free.
bool jobserver_allows(const Jobserver *jobserver, size_t jobs);
// Gives back the tokens that so many jobs do not need.
void jobserver_keep(const Jobserver *jobserver, size_t jobs);

#endif
