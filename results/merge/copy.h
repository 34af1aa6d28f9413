// Private to results/merge/: moving rows from one database to another, within the caller's transaction.
#ifndef RESULTS_MERGE_COPY_H
#define RESULTS_MERGE_COPY_H

#include "results/database.h"

typedef struct Copy {
    Store *store;
    const char *schema; // of the source: "main", or the name under which it is attached
    int64_t from, to;   // runs
} Copy;

// Runs SQL in which $ stands for the source's schema, ?1 for `from` and ?2 for `to`. Returns its first value.
int64_t copy_execute(const Copy *copy, const char *sql);

// Makes the run's row, and sets `to`. A run that is `joined` from shards gets an identity of its own.
void copy_begin_run(Copy *copy, bool joined);

// Adds the steps and results to those that `to` has. `again` is for another attempt at a shard: its results
// replace those of the first, and were planned already.
void copy_contents(const Copy *copy, bool again);

#endif
