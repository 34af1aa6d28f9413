// Claiming the lowest GiB, which is the ARM sandbox, and its guards.
#ifndef RUNTIME_SANDBOX_LOADER_ARM_RESERVE_H
#define RUNTIME_SANDBOX_LOADER_ARM_RESERVE_H

#include "support/error.h"

// Must come before anything is allocated, which qemu would put there.
bool reserve_sandbox(Error *error);

#endif
