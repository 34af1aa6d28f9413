// Whatever the weights, each piece is prepared once, keeps its slot, and is accepted in order.
#include "translator/workers.h"
#include "tests/unit/unit.h"

enum { PIECES = 600, THREADS = 3, SLOT_LIMIT = 256 };

typedef struct Job {
    uint32_t (*weight_of)(size_t number);
    size_t accepted, last;      // the work stops after the last
    size_t holders[SLOT_LIMIT]; // 1 + the piece in each slot
    unsigned preparations[PIECES];
} Job;

static uint32_t weigh(void *self, size_t number) {
    return ((const Job *)self)->weight_of(number);
}

static void prepare(void *self, size_t number, size_t slot, Arena *scratch) {
    Job *job = self;
    (void)scratch;
    job->preparations[number]++;
    job->holders[slot] += 1 + number;
}

static bool take(void *self, size_t slot) {
    Job *job = self;
    if (job->holders[slot] != 1 + job->accepted)
        return false;
    job->holders[slot] = 0;
    return job->accepted++ != job->last;
}

static uint32_t some_heavy(size_t number) {
    return number % 50 == 49 ? 400 : 1;
}

static uint32_t ever_heavier(size_t number) {
    return 1U << number % 32;
}

static uint32_t weightless(size_t number) {
    (void)number;
    return 0;
}

static uint32_t (*const weights[])(size_t) = {some_heavy, ever_heavier, weightless};

UNIT_TEST_ROWS(workers_accept_every_piece_in_order, COUNT_OF(weights)) {
    ck_assert_uint_le(workers_slot_count(THREADS), SLOT_LIMIT);
    for (unsigned threads = 1; threads <= THREADS; threads++) {
        Job job = {.weight_of = weights[row], .last = PIECES};
        ck_assert(workers_run(&(WorkersClient){&job, PIECES, weigh, prepare, take}, threads));
        ck_assert_uint_eq(job.accepted, PIECES);
        for (size_t i = 0; i < PIECES; i++)
            ck_assert_uint_eq(job.preparations[i], 1);
    }
}

UNIT_TEST_ROWS(workers_stop_at_a_refusal, COUNT_OF(weights)) {
    Job job = {.weight_of = weights[row], .last = PIECES / 2};
    ck_assert(!workers_run(&(WorkersClient){&job, PIECES, weigh, prepare, take}, THREADS));
    ck_assert_uint_eq(job.accepted, PIECES / 2 + 1);
}
