// What every job depends on without opening a file.
#ifndef RUNNER_CACHE_MACHINE_H
#define RUNNER_CACHE_MACHINE_H

#include "support/fingerprint.h"

// Adds the kernel, the processor, and the user and limits that jobs inherit.
void machine_describe(Fingerprint *print);

#endif
