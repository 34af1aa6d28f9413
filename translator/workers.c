#include "translator/workers.h"

#include <pthread.h>

// How many results may wait for an earlier one, each with all its memory.
enum { SLOTS_PER_THREAD = 32 };

typedef struct Turn {
    int64_t time; // in the weight of the pieces that have been started by then
    size_t number;
} Turn;

typedef struct Piece {
    size_t slot;
    bool is_started, is_prepared;
} Piece;

typedef struct Workers {
    const WorkersClient *client;
    const Turn *turns;
    pthread_mutex_t lock; // guards all below
    pthread_cond_t progress;
    Piece *pieces;
    size_t *free_slots, free_count; // a stack, so that the memory still in the cache is used first
    size_t next_turn, first_unstarted, accepted;
    bool is_accepting, has_stopped;
} Workers;

size_t workers_slot_count(unsigned threads) {
    return threads > 1 ? (size_t)threads * SLOTS_PER_THREAD : 1;
}

// A heavy piece starts so early that the other threads finish its predecessors just as it ends. Then few
// results wait, and no thread is left alone at the end. A piece passes others only in proportion to its
// weight, so sorting by insertion is linear.
static const Turn *workers_plan(Arena *arena, const WorkersClient *client, size_t others) {
    Turn *turns = ARENA_ARRAY(arena, Turn, client->count);
    int64_t before = 0;
    for (size_t number = 0; number < client->count; number++) {
        int64_t weight = client->weigh(client->self, number), time = before - weight * (int64_t)others;
        size_t place = number;
        for (; place && turns[place - 1].time > time; place--)
            turns[place] = turns[place - 1];
        turns[place] = (Turn){time, number};
        before += weight;
    }
    return turns;
}

// Called with the lock held. The last free slot goes to the earliest piece, or all might wait for it for
// ever.
static size_t workers_start_next(Workers *workers) {
    while (workers->pieces[workers->turns[workers->next_turn].number].is_started)
        workers->next_turn++;
    size_t number =
        workers->free_count > 1 ? workers->turns[workers->next_turn].number : workers->first_unstarted;
    workers->pieces[number] = (Piece){.slot = workers->free_slots[--workers->free_count], .is_started = true};
    while (workers->first_unstarted < workers->client->count &&
           workers->pieces[workers->first_unstarted].is_started)
        workers->first_unstarted++;
    return number;
}

// Called with the lock held. Whoever finds the next result ready takes it, and all that follow it. The others
// are woken only then, since waking costs more than a small piece does.
static void workers_accept_ready(Workers *workers) {
    size_t before = workers->accepted;
    while (!workers->is_accepting && !workers->has_stopped && workers->accepted < workers->client->count &&
           workers->pieces[workers->accepted].is_prepared) {
        size_t slot = workers->pieces[workers->accepted].slot;
        workers->is_accepting = true;
        pthread_mutex_unlock(&workers->lock);
        bool goes_on = workers->client->accept(workers->client->self, slot);
        pthread_mutex_lock(&workers->lock);
        workers->is_accepting = false;
        workers->has_stopped = !goes_on;
        workers->accepted++;
        workers->free_slots[workers->free_count++] = slot;
    }
    if (workers->accepted != before)
        pthread_cond_broadcast(&workers->progress);
}

static void *workers_work(void *argument) {
    Workers *workers = argument;
    Arena scratch = {0};
    pthread_mutex_lock(&workers->lock);
    while (!workers->has_stopped && workers->first_unstarted < workers->client->count) {
        if (!workers->free_count) {
            pthread_cond_wait(&workers->progress, &workers->lock);
            continue;
        }
        size_t number = workers_start_next(workers), slot = workers->pieces[number].slot;
        pthread_mutex_unlock(&workers->lock);
        workers->client->prepare(workers->client->self, number, slot, &scratch);
        pthread_mutex_lock(&workers->lock);
        workers->pieces[number].is_prepared = true;
        workers_accept_ready(workers);
    }
    pthread_mutex_unlock(&workers->lock);
    arena_release(&scratch);
    return NULL;
}

bool workers_run(const WorkersClient *client, unsigned threads) {
    Arena arena = {0};
    size_t count = 0, wanted = MINIMUM(MINIMUM(threads, WORKERS_LIMIT), client->count);
    // The lock is held so briefly that spinning beats sleeping.
    Workers workers = {.client = client,
                       .turns = workers_plan(&arena, client, MAXIMUM(wanted, 1) - 1),
                       .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
                       .progress = PTHREAD_COND_INITIALIZER,
                       .pieces = ARENA_ARRAY(&arena, Piece, client->count),
                       .free_slots = ARENA_ARRAY(&arena, size_t, workers_slot_count(threads))};
    for (; workers.free_count < workers_slot_count(threads); workers.free_count++)
        workers.free_slots[workers.free_count] = workers.free_count;
    // If the system refuses a thread, the others do its share.
    pthread_t others[WORKERS_LIMIT];
    while (count + 1 < wanted && pthread_create(&others[count], NULL, workers_work, &workers) == 0)
        count++;
    workers_work(&workers);
    while (count)
        pthread_join(others[--count], NULL);
    arena_release(&arena);
    return !workers.has_stopped;
}
