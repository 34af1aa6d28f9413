// Private to results/merge/: which shards belong together, and the state of a run that is joined from them.
#ifndef RESULTS_MERGE_SHARDS_H
#define RESULTS_MERGE_SHARDS_H

#include "results/database.h"

// The same revision, selection, number of shards, matrix and suite versions.
bool shards_belong_together(const RunRecord *a, const StepRecordList *a_steps, const RunRecord *b,
                            const StepRecordList *b_steps);

// Such as "shards 2/4, 3/4 are missing"; NULL if none is, or the run was not joined.
const char *shards_describe_missing(Store *store, Arena *arena, const RunRecord *run);

// Call these around every change to a joined run. While a shard is missing, every step holds that as its
// error, so that nothing which reads the run can take it for green.
void shards_reopen(Store *store, int64_t run_id);
void shards_settle(Store *store, const RunRecord *run, const char *machine);

#endif
