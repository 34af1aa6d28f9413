// Private to the engine: the processes of hosted harnesses, which stay for many tasks. Each has a directory
// of its own, takes messages on its standard input, and sends them on its standard output.
#ifndef RUNNER_ENGINE_WORKER_POOL_H
#define RUNNER_ENGINE_WORKER_POOL_H

#include "runner/cache/input_set.h"
#include "runner/engine/process/process.h"
#include "support/message.h"

// The pool owns it.
typedef struct Worker {
    Arena arena;
    Fingerprint kind; // of its command and environment
    const char *directory;
    Process process; // whose output is the worker's standard error
    int requests[2]; // a pipe. We hold both ends, so that a write cannot raise SIGPIPE
    int messages;
    char *received; // from malloc
    size_t capacity, size, taken;
    Fingerprint group; // of its last request
    bool is_busy;
    InputSet lasting;                // what may shape all its answers from now on
    VECTOR(Fingerprint) provisional; // the keys of the answers that it has yet to confirm
} Worker;

// Zero it and set the first part.
typedef struct WorkerPool {
    const Guardian *guardian;
    const char *scratch_directory;
    size_t limit; // no more than so many are ever busy

    Arena arena;
    VECTOR(Worker *) workers; // the longest idle first
    size_t started;
} WorkerPool;

// An idle worker with the job's command and environment, if possible from the same group; or a new one. NULL
// on failure.
Worker *pool_acquire(WorkerPool *pool, const Job *job, const char *group, Error *error);
void pool_release(WorkerPool *pool, Worker *worker);
// Kills it, and deletes its directory. If `last_words` is given, it receives the worker's standard error.
void pool_retire(WorkerPool *pool, Worker *worker, Arena *arena, Bytes *last_words);
void pool_close(WorkerPool *pool);

// Whether it has the job's command and environment, and its last request was of that group.
bool worker_serves(const Worker *worker, const Job *job, const char *group);
// False if the worker does not take it.
bool worker_send(Worker *worker, Arena *arena, const Message *message);
// Reads what has arrived, which ends the life of all messages taken so far. False if the worker has gone.
bool worker_read(Worker *worker);
MessageState worker_take(Worker *worker, Arena *arena, Message *message);

#endif
