// Does numbered pieces of work on several threads, and takes their results strictly in order, so that the
// outcome does not depend on the threads.
#ifndef TRANSLATOR_WORKERS_H
#define TRANSLATOR_WORKERS_H

#include "support/arena.h"

#include <stdbool.h>
#include <stdint.h>

enum { WORKERS_LIMIT = 256 };

// A piece keeps its `slot` from `prepare` until `accept` has returned, and no other has that slot meanwhile.
typedef struct WorkersClient {
    void *self;
    size_t count;
    // About how long a piece will take, in any unit.
    uint32_t (*weigh)(void *self, size_t number);
    // Runs alongside anything. Nothing in `scratch`, which is the thread's own, may be needed afterwards.
    void (*prepare)(void *self, size_t number, size_t slot, Arena *scratch);
    // Runs for one piece at a time. False stops the work.
    bool (*accept)(void *self, size_t slot);
} WorkersClient;

// How many slots the client must have for this many threads.
size_t workers_slot_count(unsigned threads);

// The caller's thread is one of `threads`. False if a piece was not accepted.
bool workers_run(const WorkersClient *client, unsigned threads);

#endif
