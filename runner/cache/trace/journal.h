// Memory that a warm tool shares with the cache. A call that the tool has written down there need not be
// stopped; every other call still is.
//
// The cache must stamp a file before a job uses it. So a tool writes down only paths in its own directory,
// which are never stamped, and paths that the cache has put in KnownPaths.
#ifndef RUNNER_CACHE_TRACE_JOURNAL_H
#define RUNNER_CACHE_TRACE_JOURNAL_H

#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { JOURNAL_BYTES = 60 << 10, JOURNAL_KNOWN_PATHS_COUNT = 1 << 15 };
enum { JOURNAL_UNFINISHED, JOURNAL_LOOKS, JOURNAL_WRITES };

// One job's. An entry is one of those kinds, which is stored last, then a path and its NUL.
typedef struct Journal {
    atomic_int session;   // of the job's latest warm process, by which its stopped calls are known
    atomic_bool untraced; // the kernel refused the server's filter
    atomic_bool closed;   // to relative paths, when the cache does not know the working directory
    atomic_uint used;
    char entries[JOURNAL_BYTES];
} Journal;

// The run's: hashes of absolute paths, each in one of a pair of places. Tools can only read it.
typedef struct KnownPaths {
    _Atomic uint64_t hashes[JOURNAL_KNOWN_PATHS_COUNT];
} KnownPaths;

static inline uint64_t known_paths_hash(const char *path) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325); // FNV-1a
    for (; *path; path++)
        hash = (hash ^ (unsigned char)*path) * UINT64_C(0x100000001b3);
    return hash ^ hash >> 32;
}

static inline bool known_paths_has(const KnownPaths *known_paths, uint64_t hash) {
    unsigned place = hash % JOURNAL_KNOWN_PATHS_COUNT;
    return known_paths->hashes[place] == hash || known_paths->hashes[place ^ 1] == hash;
}

static inline bool journal_open_writes(uint64_t flags) {
    return flags & (O_ACCMODE | O_CREAT | O_TRUNC);
}

#endif
