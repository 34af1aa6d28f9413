// Private to results/: rows that several readers turn into values.
#ifndef RESULTS_QUERY_H
#define RESULTS_QUERY_H

#include "results/sheet.h"

#define QUERY_RUNS \
    "SELECT id, revision, machine, started, command, selection, shard, shard_count, check_excludes, status," \
    " planned, recorded, strftime('%s', ended) - strftime('%s', started), exit_status, imported, pinned," \
    " problem, stamp FROM runs"
RunRecord query_run(Store *store, Arena *arena, sqlite3_stmt *row);

#define QUERY_CONFIGURATION \
    "configuration_id, suite, toolchain, arch, optset, filetype, mattr, sandbox, cflags, ldflags"
enum { QUERY_CONFIGURATION_COLUMNS = 10 };
StepRecord query_configuration(Arena *arena, sqlite3_stmt *row);

// Without their tallies and tools.
StepRecordList query_bare_steps(Store *store, Arena *arena, int64_t run_id);
StepRecordList query_steps(Store *store, Arena *arena, int64_t run_id);

// Of a result in the sheet, with its secrets hidden; NULL if it has none.
const char *query_reason(Sheet *sheet, Arena *arena, int64_t test_id);

// Within a transaction. A run that was pruned since it was found must not read as one without results.
void query_require_run(Store *store, int64_t run_id);

// Stored numbers index tables of ours, so they are not taken on trust.
int query_enum(Store *store, sqlite3_stmt *row, int column, int count);

#endif
