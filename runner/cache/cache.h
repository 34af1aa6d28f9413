// Remembers what jobs gave, for as long as all that they used stays the same.
//
// A key says what the runner gave a job. What else the job used is found by tracing it, and is kept beside
// its outputs. Only the main thread may call these functions. Reasons are in the arena that is passed in.
#ifndef RUNNER_CACHE_CACHE_H
#define RUNNER_CACHE_CACHE_H

#include "runner/cache/expiry.h"
#include "runner/cache/implicit.h"
#include "runner/cache/input_set.h"
#include "runner/cache/trace/tracer.h"

typedef struct Cache Cache;

typedef struct CachePlace {
    const char *directory; // shared with other runners
    size_t size_limit;
    const char *scratch_directory;
    const char *warm_library; // warm.so
} CachePlace;

bool cache_exists(Arena *arena, const char *directory);
// NULL, with the reason, if the kernel or the directory does not allow a cache. The arena owns it.
Cache *cache_open(Arena *arena, CachePlace place, Error *error);
// Accepts NULL. All other tracees must have been released.
void cache_close(Cache *cache);

// The start of every key: the cache's format, and this machine with the limits that every job inherits.
Fingerprint cache_begin_key(const Cache *cache);
// Adds this very tcrun, for a record that holds its judgement and not just a tool's outputs.
Fingerprint cache_sign_key(const Cache *cache, Fingerprint key);

typedef struct CacheAnswer {
    Bytes payload; // followed by a NUL
    Bytes inputs;  // for cache_add_found
    bool from_this_run;
    const char *miss; // why the key's record cannot be used; NULL if it has none
} CacheAnswer;

bool cache_find(Cache *cache, Arena *arena, const Fingerprint *key, CacheAnswer *answer);
void cache_forget(Cache *cache, const Fingerprint *key);
// Moves a record, if it is still there, to another key.
void cache_rename(Cache *cache, const Fingerprint *from, const Fingerprint *to);

// Why a job of this program would be traced in vain; or NULL.
const char *cache_refuse_program(Cache *cache, Arena *arena, const char *path);

// The cache owns it.
Expiry *cache_expiry(Cache *cache);

// For a tool's job that starts in `directory`, or with NULL for any number of probes. NULL on failure.
Tracee *cache_trace(Cache *cache, const char *directory);
// The same for a program under test, which owns `home` or shares it. The arena of `nondeterminism` must
// outlast the result.
Tracee *cache_trace_program(Cache *cache, const char *directory, const char *home, bool shares_home,
                            Nondeterminism nondeterminism);

SetupObserver cache_setup_observer(Cache *cache);

typedef struct CacheOffer {
    Fingerprint key;
    Bytes payload; // without `data`, nothing is kept
    Tracee *tracee;
    const ImplicitInputs *implicit; // may be NULL
    const char *near;               // a directory with inputs that few other jobs share; may be NULL
    bool compiles;
    InputSet *set; // receives its inputs, or why they are not known; may be NULL
} CacheOffer;

// NULL if it is kept; else why not.
const char *cache_keep(Cache *cache, Arena *arena, const CacheOffer *offer);
// Keeps an empty record that depends on these files alone. False if it is not kept.
bool cache_keep_with_files(Cache *cache, Arena *arena, const Fingerprint *key, const TextList *files);

// Adds the inputs of a record that has just been found.
void cache_add_found(Cache *cache, InputSet *set, const CacheAnswer *answer);
// Adds a path that a process has used untraced, at some time during the run.
void cache_add_declared(Cache *cache, InputSet *set, CallEffect effect, const char *path);
// As cache_keep, for a record with the inputs of both sets. Many records have those of `common`.
const char *cache_keep_sets(Cache *cache, Arena *arena, const Fingerprint *key, Bytes payload,
                            InputSet *common, const InputSet *own);

// A job that we could not follow has ended, and may have changed any file.
void cache_distrust(Cache *cache);

// XXH3-128 of a file, remembered by its stamp. `cache` may be NULL.
bool cache_digest(Cache *cache, const char *path, Fingerprint *digest);

#endif
