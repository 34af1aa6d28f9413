// What the runner and a fork server say to each other.
//
// A server is a tool that was started with warm.so preloaded, and with one end of a SOCK_SEQPACKET pair as
// its standard input. Each packet asks for one job. The job's process writes its id to the pid socket before
// it calls main; one that closes without an id means that the server has gone and the job did not start.
//
// A server for observed jobs first gets a packet with the cache's filter, which they all inherit from it.
#ifndef RUNNER_ENGINE_WARM_PROTOCOL_H
#define RUNNER_ENGINE_WARM_PROTOCOL_H

#include "runner/cache/trace/observe.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

enum { WARM_PACKET_BYTES = 64 << 10 };

// Set for a server whose heap is to stay in small pages. Jobs do not see it.
#define WARM_FRUGAL_VARIABLE "TCRUN_WARM_FRUGAL"

// The descriptors that come with a job. The last is there only for an observed one.
enum { WARM_INPUT, WARM_OUTPUT, WARM_ERRORS, WARM_PID_SOCKET, WARM_JOURNAL, WARM_DESCRIPTOR_COUNT };
// Those that come with a filter.
enum { WARM_OBSERVER, WARM_KNOWN_PATHS };

// Followed either by a filter, or by a job's directory, arguments and variables, each with its NUL.
typedef struct WarmRequest {
    uint64_t file_bytes;
    uint32_t argument_count, variable_count;
    uint32_t filter_length, filter_flags;
} WarmRequest;

// Whether it is the same file, unchanged.
static inline bool warm_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_ctim.tv_sec == b->st_ctim.tv_sec && a->st_ctim.tv_nsec == b->st_ctim.tv_nsec;
}

#endif
