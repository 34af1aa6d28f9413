// Private to the toolchain: finding and recording the tools of one configuration.
#ifndef RUNNER_TOOLCHAIN_RESOLVER_H
#define RUNNER_TOOLCHAIN_RESOLVER_H

#include "runner/toolchain/configuration.h"
#include "runner/toolchain/probe.h"

typedef struct Resolver {
    Context *context;
    Arena *arena;
    Configuration *configuration;
    const Target *target;
    Error *error;
} Resolver;

// Copies `wanted` with the full path of its program.
bool resolver_locate(Resolver *resolver, const char *role, const TextList *wanted, const char *remedy,
                     TextList *command);
bool resolver_locate_llvm(Resolver *resolver, const char *role, const char *name, TextList *command);

// Says exactly which tool is used, so that a change in results can be laid beside a change in tools.
void resolver_record(Resolver *resolver, const char *role, const TextList *command, const char *version_text);
void resolver_record_file(Resolver *resolver, const char *role, const char *path);
// The user's flags change what is tested as much as a new tool does.
void resolver_record_flags(Resolver *resolver, const char *role, const TextList *flags);

// XXH3-128 of a file's contents in hexadecimal; "" if it cannot be read.
const char *resolver_digest(Arena *arena, Engine *engine, const char *path);

// What aims clang at the base processor of the configuration's platform.
TextList resolver_clang_flags(Resolver *resolver);
// Adds them to the drivers and the link.
void resolver_add_flags(Resolver *resolver, const DriverFlags *flags);

#endif
