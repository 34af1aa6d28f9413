// What the files that join newlib to the sandbox share. They are compiled with it, as newlib.ini says.
#ifndef RUNTIME_SANDBOX_LIBC_PORT_PORT_H
#define RUNTIME_SANDBOX_LIBC_PORT_PORT_H

#include "runtime/sandbox/libc/base/base.h"

#include <errno.h>

// A service's result, or else -1 with errno set.
#define PORT_CALL(service, first, second, third) \
    port_check(__sandbox_call(service, (uint32_t)(first), (uint32_t)(second), (uint32_t)(third)))

static inline int port_check(int32_t result) {
    if (result >= 0)
        return result;
    errno = -result;
    return -1;
}

#endif
