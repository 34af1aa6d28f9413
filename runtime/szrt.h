// Helpers for operations that are too rare to translate inline. They follow the C calling convention, and
// need nothing from the C library. clang builds them, so values out of range convert as they do through llc.
//
// Each file is a member of an archive, so a program takes only the groups that it calls.
#ifndef RUNTIME_SZRT_H
#define RUNTIME_SZRT_H

#include <stdbool.h>
#include <stdint.h>

// Only translated code calls these, so each definition is its own prototype.
#define HELPER(Result, name, parameters) \
    __attribute__((visibility("hidden"))) Result __Sz_##name parameters; \
    Result __Sz_##name parameters

#define CONVERSION(name, From, To) \
    HELPER(To, name, (From value)) { \
        return (To)value; \
    }

#endif
