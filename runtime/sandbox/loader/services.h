// The services of runtime/sandbox/abi.h. Every argument comes from the program, and is checked.
#ifndef RUNTIME_SANDBOX_LOADER_SERVICES_H
#define RUNTIME_SANDBOX_LOADER_SERVICES_H

#include "runtime/sandbox/abi.h"
#include "runtime/sandbox/loader/finish.h"
#include "runtime/sandbox/loader/grants.h"
#include "runtime/sandbox/loader/space.h"

typedef struct ServicesFile {
    int descriptor;   // the host's
    unsigned access;  // SANDBOX_OPEN_READ and SANDBOX_OPEN_WRITE; 0 if it is not open
    bool is_borrowed; // a standard stream or the null device, which is never closed or truncated
} ServicesFile;

typedef struct Services {
    Space *space;
    const Grants *grants;
    const Finish *how;
    int null_device;
    ServicesFile files[SANDBOX_DESCRIPTOR_LIMIT];
} Services;

// Keeps the pointers.
bool services_start(Services *services, Space *space, const Grants *grants, const Finish *how, Error *error);

// Allocates nothing, and makes only the system calls that confine.c allows.
int32_t services_call(Services *services, SandboxService service, const uint32_t *arguments);

#endif
