// The results database. Any number of processes may use one file at once.
#ifndef RESULTS_STORE_H
#define RESULTS_STORE_H

#include "results/result.h"
#include "support/table.h"

typedef struct Store Store;

typedef enum StoreMode { STORE_EXISTING, STORE_CREATE } StoreMode;

// NULL on failure. Brings an older file up to date; refuses a newer or foreign one without changing it.
// Runs whose process has died become incomplete. A user who may only read sees the same, changes nothing, and
// fails at the first write. Another program's lock is awaited for two minutes.
Store *store_open(const char *path, StoreMode mode, Error *error);

typedef struct StoreWaiter {
    void *self;
    // Asked many times a second while another program's lock is in the way, with the time spent on that lock.
    // Must not use the store.
    bool (*persists)(void *self, double seconds);
} StoreWaiter;

// The same, but locks are awaited for as long as the waiter says.
Store *store_open_waiting(const char *path, StoreMode mode, StoreWaiter waiter, Error *error);
bool store_is_read_only(const Store *store);
// Moves what was written from the log into the file, so that a copy of the file alone has it. False if the
// disk is full, or if another program has stayed in one reading transaction for some seconds.
bool store_flush(Store *store);
// Flushes. Accepts NULL. A run that was begun and not ended counts as dead from here on.
void store_close(Store *store);
// For a process that mostly appends, and needs its memory for other things.
void store_shrink_cache(Store *store);

// Recording. Each call is one transaction: what it wrote survives the death of the process.

// Leaves a trace of a run whose set-up is yet to be done, so that it is incomplete if it gets no further.
// store_begin_run takes over its number.
bool store_announce_run(Store *store, RunRecord *run, Error *error);
// Ends the announced run as incomplete, or with a NULL `problem` deletes it. Does nothing if there is none.
bool store_abandon_run(Store *store, const char *problem, int exit_status, Error *error);

// Fills in the ids and the steps' flags, and the run's start, status and planned count.
bool store_begin_run(Store *store, RunRecord *run, StepRecordList *steps, Error *error);
bool store_add_result(Store *store, int64_t run_id, int64_t step_id, const Result *result, Error *error);

typedef struct StepResult {
    int64_t step_id;
    Result result;
    // Added to the planned counts of its step and its run: 1 for a result that nobody planned, or -1 for a
    // test that turns out to have no result of its own, and whose `result` is then zeroed.
    int plan_change;
} StepResult;

typedef VECTOR(StepResult) StepResultList;

// Several times cheaper for each result than store_add_result. Report them only once it has returned.
bool store_add_results(Store *store, int64_t run_id, const StepResultList *results, Error *error);
// Numbers the hosted checks that share a name in the order of their origins, not that of their arrival.
bool store_renumber_repeats(Store *store, int64_t run_id, int64_t step_id, Error *error);
// The run is complete if every step could be tried and has all its results.
bool store_end_run(Store *store, int64_t run_id, int exit_status, Error *error);

// Small, since a .sum has half a million that say no more than this.
typedef struct ImportedResult {
    const char *test, *reason;
    Verdict verdict;
    uint32_t step;       // an index into the run's steps
    const Result *whole; // NULL if there is no more to it
} ImportedResult;

typedef struct ImportedRun {
    Bytes identity; // runs with equal bytes here are one run: the file's contents, and whatever else names it
    RunRecord
        run; // `started` is "YYYY-MM-DDTHH:MM:SSZ", or NULL for now; `command` and `selection` may be NULL
    StepRecordList steps;           // distinct configurations; `planned` is counted for you
    VECTOR(ImportedResult) results; // names are distinct within a step
    bool already_present;           // set by the store, as is `run.id`
} ImportedRun;

// Runs are added one at a time, and count only once the import has ended: closing the store before that drops
// them all. A run is complete unless its `status` is RUN_INCOMPLETE.
void store_begin_import(Store *store);
bool store_import_run(Store *store, ImportedRun *imported, Error *error);
bool store_end_import(Store *store, Error *error);

// Text attached afterwards, such as a diagnosis, to a result or (with no `test`) to a step.
typedef struct Remark {
    const char *test, *topic, *text;
} Remark;

typedef VECTOR(Remark) RemarkList;

// The topics. What triage found has a headline for its first line; a step's options are for triage to repeat.
#define REMARK_TRIAGE "triage"
#define REMARK_OPTIONS "options"
// The seconds that a test slept, if they are many. A step has it too, if all such tests of it have.
#define REMARK_WAIT "wait"

// The text, or NULL. `test` is NULL for the step itself.
const char *remarks_find(const RemarkList *remarks, const char *test, const char *topic);

// Replaces the remark on the same topic.
bool store_set_remark(Store *store, int64_t run_id, int64_t step_id, const Remark *remark, Error *error);

// Reading. What is returned lives in `arena`.

typedef VECTOR(RunRecord) RunRecordList;

// The newest runs, oldest first.
bool store_list_runs(Store *store, Arena *arena, size_t limit, RunRecordList *runs, Error *error);
// `name` is a number, or "last" for the newest run that has ended, in ORDER_OF_EVENTS (see order.h).
bool store_find_run(Store *store, Arena *arena, const char *name, RunRecord *run, Error *error);
// The same as "last", among the runs that got past their set-up.
bool store_find_last_started_run(Store *store, Arena *arena, RunRecord *run, Error *error);
// A run that did not get past its set-up has one step, which has its problem and no results.
bool store_read_steps(Store *store, Arena *arena, int64_t run_id, StepRecordList *steps, Error *error);

typedef struct ResultQuery {
    int64_t run_id, step_id;
    const char *test; // NULL for all
    bool with_logs;   // also reads the commands, the log and the samples
    // The result lasts only for the call, which must not use the store.
    void (*visit)(void *self, const Result *result);
    void *self;
    bool with_hosted_checks; // also those whose origin has `test` for its file or its part
    bool skips_good_logs;    // those of PASS, XFAIL and UNSUPPORTED
    bool by_origin;          // in order of origin, and then as the names first came
    unsigned verdicts;       // a bit for each that is wanted, or 0 for all. The others cost next to nothing
} ResultQuery;

// Visits the results of one step in order of name, unless the query says otherwise.
bool store_visit_results(Store *store, const ResultQuery *query, Error *error);

// The name of the test that `name` is a check of, or else `name`. NULL on failure.
const char *store_find_test_of(Store *store, Arena *arena, int64_t run_id, const StepRecord *step,
                               const char *name, Error *error);

bool store_read_remarks(Store *store, Arena *arena, int64_t run_id, int64_t step_id, RemarkList *remarks,
                        Error *error);

// CPU microseconds; 0 for a phase that did not run.
typedef struct Cost {
    int64_t times[METRIC_TIME_COUNT];
} Cost;

// Maps the names of tests, and the origins of hosted checks, to their newest Cost, in the suite and
// configuration of `step`, whose id is not used. It reads about two runs' worth, however long the history.
bool store_read_costs(Store *store, Arena *arena, const StepRecord *step, Table *costs, Error *error);

typedef struct NewestResult {
    int64_t run_id;
    StepRecord step; // only its suite and configuration
    Verdict verdict;
    Phase phase;
    const char *reason;
} NewestResult;

typedef VECTOR(NewestResult) NewestResultList;

// For each configuration that ever ran the test, its newest result up to the given run.
bool store_read_newest_results(Store *store, Arena *arena, int64_t run_id, const char *test,
                               NewestResultList *results, Error *error);

#endif
