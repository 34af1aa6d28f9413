// The second line of defence: what the kernel forbids the loader itself, should a program ever get out.
#ifndef RUNTIME_SANDBOX_LOADER_CONFINE_H
#define RUNTIME_SANDBOX_LOADER_CONFINE_H

#include "runtime/sandbox/loader/grants.h"

// Leaves the process the system calls of the services; any other kills it by SIGSYS. Where the kernel has
// Landlock, it can also open and change files only as the grants say.
bool confine_process(const Grants *grants, Error *error);

#endif
