#include "translator/workers.h"

#include "support/arena.h"

#include <pthread.h>

// How far the others can run ahead of a thread with a large function. Each result waits with all its memory.
enum { SLOTS_PER_THREAD = 32 };

typedef struct Workers {
    const WorkersClient *client;
    size_t slot_count;
    pthread_mutex_t lock; // guards all below
    pthread_cond_t progress;
    size_t *free_slots, free_count; // a stack, so that the memory still in the cache is used first
    size_t *prepared;               // 1 + a slot, or 0; by number modulo slot_count
    size_t started, accepted;
    bool is_accepting, has_stopped;
} Workers;

size_t workers_slot_count(unsigned threads) {
    return threads > 1 ? (size_t)threads * SLOTS_PER_THREAD : 1;
}

// Called with the lock held. Whoever finds the next result ready takes it, and all that follow it.
static void workers_accept_ready(Workers *workers) {
    while (!workers->is_accepting && !workers->has_stopped) {
        size_t *entry = &workers->prepared[workers->accepted % workers->slot_count], slot = *entry - 1;
        if (!*entry)
            return;
        *entry = 0;
        workers->is_accepting = true;
        pthread_mutex_unlock(&workers->lock);
        bool goes_on = workers->client->accept(workers->client->self, slot);
        pthread_mutex_lock(&workers->lock);
        workers->is_accepting = false;
        workers->has_stopped = !goes_on;
        workers->accepted++;
        workers->free_slots[workers->free_count++] = slot;
        pthread_cond_broadcast(&workers->progress);
    }
}

static void *workers_work(void *argument) {
    Workers *workers = argument;
    pthread_mutex_lock(&workers->lock);
    while (!workers->has_stopped && workers->started < workers->client->count) {
        if (!workers->free_count) {
            pthread_cond_wait(&workers->progress, &workers->lock);
            continue;
        }
        size_t number = workers->started++, slot = workers->free_slots[--workers->free_count];
        pthread_mutex_unlock(&workers->lock);
        workers->client->prepare(workers->client->self, number, slot);
        pthread_mutex_lock(&workers->lock);
        workers->prepared[number % workers->slot_count] = slot + 1;
        workers_accept_ready(workers);
    }
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

bool workers_run(const WorkersClient *client, unsigned threads) {
    Arena arena = {0};
    Workers workers = {.client = client,
                       .slot_count = workers_slot_count(threads),
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .progress = PTHREAD_COND_INITIALIZER};
    workers.free_slots = ARENA_ARRAY(&arena, size_t, workers.slot_count);
    workers.prepared = ARENA_ARRAY(&arena, size_t, workers.slot_count);
    for (; workers.free_count < workers.slot_count; workers.free_count++)
        workers.free_slots[workers.free_count] = workers.free_count;
    // If the system refuses a thread, the others do its share.
    pthread_t others[WORKERS_LIMIT];
    size_t count = 0, wanted = MINIMUM(MINIMUM(threads, WORKERS_LIMIT), client->count);
    while (count + 1 < wanted && pthread_create(&others[count], NULL, workers_work, &workers) == 0)
        count++;
    workers_work(&workers);
    while (count)
        pthread_join(others[--count], NULL);
    arena_release(&arena);
    return !workers.has_stopped;
}
