#include "runner/engine/worker/pool.h"

#include "support/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WORKER_READ_BYTES = 64 << 10, WORKER_SEND_MILLISECONDS = 30000, WORKER_EXIT_MILLISECONDS = 1000 };

// Nothing of it holds its output open. Its id may then be another process's.
static bool worker_has_gone(const Worker *worker, int milliseconds) {
    return poll(&(struct pollfd){worker->messages, 0, 0}, 1, milliseconds) > 0;
}

static void worker_close(int *descriptor) {
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static bool worker_start(Worker *worker, Job job, const Guardian *guardian, Error *error) {
    int streams[3], messages[2];
    job.directory = worker->directory;
    job.limits.file_bytes = SIZE_MAX;
    if (!file_make_directories(worker->directory, error) ||
        !process_open_streams(&worker->arena, &job, &worker->process, streams, error))
        return false;
    close(streams[0]);
    if (pipe2(worker->requests, O_CLOEXEC) != 0 || pipe2(messages, O_CLOEXEC) != 0)
        return error_set_system(error, "cannot make a pipe to a worker");
    worker->messages = messages[0];
    fcntl(worker->requests[1], F_SETFL, O_NONBLOCK);
    fcntl(worker->messages, F_SETFL, O_NONBLOCK);
    worker->process.id = process_start_server(&worker->arena, &job, guardian,
                                              (int[]){worker->requests[0], messages[1], streams[2]});
    bool started = worker->process.id || error_set_system(error, "cannot run %s", job.command.items[0]);
    close(messages[1]);
    return started;
}

static void pool_remove(WorkerPool *pool, const Worker *worker) {
    size_t kept = 0;
    VECTOR_EACH (each, &pool->workers)
        if (*each != worker)
            pool->workers.items[kept++] = *each;
    pool->workers.count = kept;
}

void pool_retire(WorkerPool *pool, Worker *worker, Arena *arena, Bytes *last_words) {
    JobResult result;
    pool_remove(pool, worker);
    worker_close(&worker->requests[1]);
    // An idle one ends by itself, and may have a board to let go of.
    if (worker->process.id && !worker_has_gone(worker, worker->is_busy ? 0 : WORKER_EXIT_MILLISECONDS))
        kill(-worker->process.id, SIGKILL);
    if (last_words) {
        process_collect(arena, &worker->process, JOB_EXCERPT_BYTES, &result);
        *last_words = result.output;
    }
    process_release(&worker->process);
    worker_close(&worker->requests[0]);
    worker_close(&worker->messages);
    tree_remove(worker->directory);
    arena_release(&worker->lasting.arena);
    arena_release(&worker->arena);
    free(worker->received);
    free(worker);
}

static Worker *pool_add(WorkerPool *pool, const Job *job, Fingerprint kind, Error *error) {
    for (size_t i = 0; pool->workers.count >= pool->limit && i < pool->workers.count; i++)
        if (!pool->workers.items[i]->is_busy)
            pool_retire(pool, pool->workers.items[i], NULL, NULL);
    Worker *worker = memory_resize(NULL, sizeof *worker);
    *worker = (Worker){.kind = kind, .process = PROCESS_NONE, .requests = {-1, -1}, .messages = -1};
    worker->directory =
        text_format(&worker->arena, "%s/worker-%zu", pool->scratch_directory, ++pool->started);
    VECTOR_PUSH(&pool->arena, &pool->workers, worker);
    if (worker_start(worker, *job, pool->guardian, error))
        return worker;
    pool_retire(pool, worker, NULL, NULL);
    return NULL;
}

static Fingerprint pool_kind(const Job *job) {
    Fingerprint kind = {0};
    fingerprint_list(&kind, &job->command);
    fingerprint_list(&kind, &job->environment);
    return kind;
}

static Fingerprint pool_group(const char *name) {
    Fingerprint group = {0};
    fingerprint_text(&group, name);
    return group;
}

static Worker *pool_find(const WorkerPool *pool, const Fingerprint *kind, const Fingerprint *group) {
    Worker *found = NULL;
    VECTOR_EACH (each, &pool->workers)
        if (!(*each)->is_busy && fingerprint_equal(&(*each)->kind, kind) &&
            (!found || fingerprint_equal(&(*each)->group, group)))
            found = *each;
    return found;
}

// None of a worker's answers can be kept once its inputs are in doubt, so it serves only its group to the
// end.
Worker *pool_acquire(WorkerPool *pool, const Job *job, const char *group, Error *error) {
    Fingerprint kind = pool_kind(job), named = pool_group(group);
    Worker *worker;
    while ((worker = pool_find(pool, &kind, &named)) &&
           (worker_has_gone(worker, 0) ||
            (worker->lasting.problem && !fingerprint_equal(&worker->group, &named))))
        pool_retire(pool, worker, NULL, NULL);
    worker = worker ? worker : pool_add(pool, job, kind, error);
    if (worker)
        worker->is_busy = true, worker->group = named;
    return worker;
}

void pool_release(WorkerPool *pool, Worker *worker) {
    worker->is_busy = false;
    pool_remove(pool, worker);
    VECTOR_PUSH(&pool->arena, &pool->workers, worker);
}

void pool_close(WorkerPool *pool) {
    VECTOR_EACH (worker, &pool->workers)
        worker_close(&(*worker)->requests[1]);
    while (pool->workers.count)
        pool_retire(pool, pool->workers.items[0], NULL, NULL);
    arena_release(&pool->arena);
}

bool worker_serves(const Worker *worker, const Job *job, const char *group) {
    Fingerprint kind = pool_kind(job), named = pool_group(group);
    return fingerprint_equal(&worker->kind, &kind) && fingerprint_equal(&worker->group, &named);
}

bool worker_send(Worker *worker, Arena *arena, const Message *message) {
    struct pollfd events[] = {{worker->requests[1], POLLOUT, 0}, {worker->messages, 0, 0}};
    for (Bytes rest = message_pack(arena, message); rest.size;) {
        ssize_t size = write(worker->requests[1], rest.data, rest.size);
        if (size > 0)
            rest = (Bytes){rest.data + size, rest.size - (size_t)size};
        else if (errno != EAGAIN || poll(events, COUNT_OF(events), WORKER_SEND_MILLISECONDS) == 0 ||
                 events[1].revents)
            return false;
    }
    return true;
}

bool worker_read(Worker *worker) {
    worker->size -= worker->taken;
    if (worker->taken)
        memmove(worker->received, worker->received + worker->taken, worker->size);
    worker->taken = 0;
    if (worker->size + WORKER_READ_BYTES > worker->capacity) {
        worker->capacity = 2 * (worker->size + WORKER_READ_BYTES);
        worker->received = memory_resize(worker->received, worker->capacity);
    }
    ssize_t size = read(worker->messages, worker->received + worker->size, worker->capacity - worker->size);
    worker->size += size > 0 ? (size_t)size : 0;
    return size > 0 || (size < 0 && errno == EAGAIN);
}

MessageState worker_take(Worker *worker, Arena *arena, Message *message) {
    if (worker->taken == worker->size)
        return MESSAGE_INCOMPLETE;
    Bytes rest = {worker->received + worker->taken, worker->size - worker->taken};
    MessageState state = message_take(arena, &rest, message);
    worker->taken = worker->size - rest.size;
    return state;
}
