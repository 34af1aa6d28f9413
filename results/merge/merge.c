// The runs of all the files are listed first, and taken in the order in which they started, so that the
// outcome does not depend on the order of the files.
#include "results/merge/merge.h"

#include "results/access.h"
#include "results/merge/copy.h"
#include "results/merge/shards.h"
#include "results/pack.h"
#include "results/query.h"
#include "results/record.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct IncomingRun {
    const char *path; // NULL for a shard that lies in the destination
    size_t order;
    RunRecord run;
    StepRecordList steps; // only of a shard
    Bytes uid;
    int64_t existing; // the run that holds it already, or 0
    bool optional;    // nobody asked for it to be joined
} IncomingRun;

typedef struct Merge {
    Store *store;
    Arena *arena;
    const char *machine;
    MergeOutcome *outcome;
    VECTOR(IncomingRun) incoming_runs;
    int64_t newest_run;   // of the destination, before the merge
    const char *attached; // the path of the file that is the schema "source", or NULL
} Merge;

static bool merge_is_shard(const RunRecord *run) {
    return run->shard && run->shard_count > 1 && !run->problem;
}

// It did not get past its set-up, so it has no steps to tell which run it belongs to.
static bool merge_is_dead_shard(const RunRecord *run) {
    return run->shard_count > 1 && run->problem;
}

// The run that is, or was joined from, the run with this identity. A lone shard has none yet.
static int64_t merge_find_existing(Store *store, const IncomingRun *incoming) {
    return database_execute(store,
                            "SELECT run_id FROM main.shards WHERE uid = ?1 UNION ALL"
                            " SELECT id FROM main.runs WHERE uid = ?1 AND NOT ?2",
                            "bi", incoming->uid, (int64_t)merge_is_shard(&incoming->run));
}

static Bytes merge_read_uid(Store *store, Arena *arena, int64_t run_id) {
    Bytes uid = {"", 0};
    sqlite3_stmt *row = database_query(store, "SELECT uid FROM runs WHERE id = ?", "i", run_id);
    while (database_next(store, row))
        if (sqlite3_column_bytes(row, 0)) {
            uid.size = (size_t)sqlite3_column_bytes(row, 0);
            uid.data = arena_copy(arena, sqlite3_column_blob(row, 0), uid.size);
        }
    return uid;
}

static bool merge_list(Merge *merge, Store *source, const char *path, bool optional, Error *error) {
    Arena *arena = merge->arena;
    RunRecordList runs;
    if (!store_list_runs(source, arena, INT64_MAX, &runs, error))
        return false;
    VECTOR_EACH (run, &runs) {
        if (run->status == RUN_RUNNING && !optional)
            VECTOR_PUSH(arena, &merge->outcome->notices,
                        text_format(arena, "%s: run %lld is still going, and is left for a later merge",
                                    source->path, (long long)run->id));
        if (run->status == RUN_RUNNING || (!path && !merge_is_shard(run)))
            continue;
        IncomingRun incoming = {path, merge->incoming_runs.count, *run,
                                .uid = merge_read_uid(source, arena, run->id), .optional = optional};
        if (merge_is_shard(run))
            incoming.steps = query_steps(source, arena, run->id);
        VECTOR_PUSH(arena, &merge->incoming_runs, incoming);
    }
    return database_finish(source, error);
}

static bool merge_same_file(const char *a, const char *b) {
    struct stat left, right;
    return stat(a, &left) == 0 && stat(b, &right) == 0 && left.st_dev == right.st_dev &&
           left.st_ino == right.st_ino;
}

static void merge_list_file(Merge *merge, const char *path) {
    Error cause;
    Store *source = NULL;
    if (!file_exists(path))
        error_set(&cause, "%s: there is no such file", path);
    else
        source = store_open(path, STORE_EXISTING, &cause);
    if (!source || !merge_list(merge, source, path, false, &cause))
        VECTOR_PUSH(merge->arena, &merge->outcome->problems, text_copy(merge->arena, cause.message));
    store_close(source);
}

static int merge_compare_incoming(const void *left, const void *right) {
    const IncomingRun *a = left, *b = right;
    int order = merge_is_dead_shard(&a->run) - merge_is_dead_shard(&b->run);
    order = order ? order : strcmp(a->run.started, b->run.started);
    return order ? order : (a->order > b->order) - (a->order < b->order);
}

static bool merge_is_wanted(const Merge *merge, const IncomingRun *incoming) {
    VECTOR_EACH (other, &merge->incoming_runs)
        if (!other->optional &&
            shards_belong_together(&incoming->run, &incoming->steps, &other->run, &other->steps))
            return true;
    return false;
}

static bool merge_has_shard(Store *store, int64_t run_id, unsigned shard, RunStatus status) {
    return database_execute(store, "SELECT 1 FROM main.shards WHERE run_id = ? AND shard = ? AND status = ?",
                            "iii", run_id, (int64_t)shard, (int64_t)status);
}

// A night at the same revision must not fill the gap in an earlier one. It shows by bringing a shard which
// that run has already.
static bool merge_brings_another_night(const Merge *merge, const RunRecord *run,
                                       const StepRecordList *steps) {
    VECTOR_EACH (other, &merge->incoming_runs)
        if (!other->existing && shards_belong_together(run, steps, &other->run, &other->steps) &&
            merge_has_shard(merge->store, run->id, other->run.shard, RUN_COMPLETE))
            return true;
    return false;
}

// The newest joined run that waits for this shard, or 0.
static int64_t merge_find_run_lacking_shard(const Merge *merge, const IncomingRun *incoming) {
    Store *store = merge->store;
    RunRecordList waiting = {0};
    sqlite3_stmt *row =
        database_query(store, QUERY_RUNS " WHERE shard = 0 AND status = ? AND revision IS ? ORDER BY id DESC",
                       "it", (int64_t)RUN_INCOMPLETE, incoming->run.revision);
    while (database_next(store, row))
        VECTOR_PUSH(&store->scratch, &waiting, query_run(store, &store->scratch, row));
    VECTOR_EACH (run, &waiting) {
        if (merge_has_shard(store, run->id, incoming->run.shard, RUN_COMPLETE))
            continue;
        StepRecordList steps = query_steps(store, &store->scratch, run->id);
        if (shards_belong_together(run, &steps, &incoming->run, &incoming->steps) &&
            (run->id > merge->newest_run || !merge_brings_another_night(merge, run, &steps)))
            return run->id;
    }
    return 0;
}

static void merge_join_shard(const Merge *merge, const IncomingRun *incoming, Copy *copy) {
    Store *store = merge->store;
    const RunRecord *shard = &incoming->run;
    copy->to = merge_find_run_lacking_shard(merge, incoming);
    if (!copy->to)
        copy_begin_run(copy, true);
    bool again =
        database_execute(store, "UPDATE main.shards SET shard = 0 WHERE run_id = ? AND shard = ? RETURNING 1",
                         "ii", copy->to, (int64_t)shard->shard);
    shards_reopen(store, copy->to);
    copy_contents(copy, again);
    database_execute(store, "INSERT INTO main.shards VALUES (?, ?, ?, ?, ?)", "biiti", incoming->uid,
                     copy->to, (int64_t)shard->shard, shard->machine,
                     (int64_t)(shard->recorded < shard->planned ? RUN_INCOMPLETE : RUN_COMPLETE));
    shards_settle(store, &(RunRecord){copy->to, .shard_count = shard->shard_count}, merge->machine);
    int64_t lone = database_execute(store, "SELECT id FROM main.runs WHERE uid = ?", "b", incoming->uid);
    if (lone)
        record_delete_run(store, lone);
}

// A run that was joined elsewhere. If it has shards that we lack, it replaces our run of its other shards.
static bool merge_take_joined(Copy *copy) {
    copy->to =
        copy_execute(copy, "SELECT ours.run_id FROM $.shards AS theirs JOIN main.shards AS ours USING (uid)"
                           " WHERE theirs.run_id = ?1 LIMIT 1");
    if (copy->to &&
        !copy_execute(
            copy, "SELECT 1 FROM $.shards WHERE run_id = ?1 AND uid NOT IN (SELECT uid FROM main.shards)"))
        return false;
    if (copy_execute(
            copy,
            "SELECT 1 FROM main.shards WHERE (run_id = ?2) != (uid IN (SELECT uid FROM $.shards WHERE run_id = ?1))"))
        database_fail(copy->store,
                      "its shards are joined otherwise here; merge the shards' own files instead");
    int64_t pinned = copy_execute(copy, "SELECT pinned FROM main.runs WHERE id = ?2");
    record_delete_run(copy->store, copy->to);
    copy_begin_run(copy, false);
    database_execute(copy->store, "UPDATE main.runs SET pinned = pinned OR ? WHERE id = ?", "ii", pinned,
                     copy->to);
    copy_contents(copy, false);
    copy_execute(
        copy,
        "INSERT INTO main.shards SELECT uid, ?2, shard, machine, status FROM $.shards WHERE run_id = ?1");
    return true;
}

// A run that this merge has joined from its fellows says that the shard is missing, or has a later attempt.
// So the dead one only counts as replaced there. False if there is no such run.
static bool merge_record_dead_shard(const Merge *merge, const IncomingRun *incoming, Copy *copy) {
    const RunRecord *shard = &incoming->run;
    VECTOR_EACH (merged, &merge->outcome->runs)
        if (merged->joined && merged->changed &&
            database_execute(merge->store,
                             "SELECT 1 FROM main.runs WHERE id = ? AND revision IS ? AND selection = ? AND"
                             " shard_count = ?",
                             "itti", merged->run.id, shard->revision, shard->selection,
                             (int64_t)shard->shard_count))
            copy->to = merged->run.id;
    return copy->to &&
           database_execute(merge->store, "INSERT INTO main.shards VALUES (?, ?, 0, ?, ?) RETURNING 1",
                            "biti", incoming->uid, copy->to, shard->machine, (int64_t)RUN_INCOMPLETE);
}

// False if the destination had it all. Its run is sought again, now that no one else can write.
static bool merge_take(const Merge *merge, const IncomingRun *incoming, Copy *copy) {
    if (!incoming->run.shard && incoming->run.shard_count > 1)
        return merge_take_joined(copy);
    copy->to = merge_find_existing(merge->store, incoming);
    if (copy->to)
        return false;
    if (merge_is_shard(&incoming->run)) {
        merge_join_shard(merge, incoming, copy);
    } else if (!merge_is_dead_shard(&incoming->run) || !merge_record_dead_shard(merge, incoming, copy)) {
        copy_begin_run(copy, false);
        copy_contents(copy, false);
    }
    return true;
}

static void merge_note(Merge *merge, int64_t run_id, bool changed, bool joined) {
    VECTOR_EACH (merged, &merge->outcome->runs)
        if (merged->run.id == run_id) {
            merged->changed |= changed;
            merged->joined |= joined;
            return;
        }
    VECTOR_PUSH(merge->arena, &merge->outcome->runs, (MergedRun){{.id = run_id}, .changed = changed, joined});
}

// Attaching a file that may only be read copies it, so it stays for as long as the incoming runs are its own.
static void merge_attach(Merge *merge, const char *path) {
    if (path == merge->attached)
        return;
    sqlite3_exec(merge->store->connection, "DETACH source", NULL, NULL, NULL);
    Error cause;
    Store *source = path ? store_open(path, STORE_EXISTING, &cause) : NULL;
    if (source)
        access_attach(merge->store, source);
    else if (path)
        database_fail(merge->store, cause.message);
    store_close(source);
    merge->attached = merge->store->failed ? NULL : path;
}

static void merge_run(Merge *merge, const IncomingRun *incoming) {
    Store *store = merge->store;
    Copy copy = {store, incoming->path ? "source" : "main", .from = incoming->run.id};
    merge_attach(merge, incoming->path);
    database_begin_writing(store);
    bool changed = merge_take(merge, incoming, &copy);
    // A run that waits for more shards would only have to be unpacked again.
    if (changed &&
        !(merge_is_shard(&incoming->run) &&
          shards_describe_missing(store, &store->scratch,
                                  &(RunRecord){copy.to, .shard_count = incoming->run.shard_count})))
        pack_run(store, copy.to);
    Error cause;
    if (database_finish(store, &cause))
        merge_note(merge, copy.to, changed, merge_is_shard(&incoming->run));
    else
        VECTOR_PUSH(merge->arena, &merge->outcome->problems,
                    text_format(merge->arena, "cannot merge run %lld of %s into %s",
                                (long long)incoming->run.id, incoming->path ? incoming->path : store->path,
                                cause.message));
}

// A run that a later one replaced is dropped.
static bool merge_describe_runs(Merge *merge, Error *error) {
    size_t count = 0;
    VECTOR_EACH (merged, &merge->outcome->runs) {
        sqlite3_stmt *row = database_query(merge->store, QUERY_RUNS " WHERE id = ?", "i", merged->run.id);
        while (database_next(merge->store, row)) {
            RunRecord run = query_run(merge->store, merge->arena, row);
            merge->outcome->runs.items[count++] =
                (MergedRun){run, merged->changed, merged->joined,
                            shards_describe_missing(merge->store, merge->arena, &run)};
        }
    }
    merge->outcome->runs.count = count;
    return database_finish(merge->store, error);
}

bool merge_files(Store *store, Arena *arena, const TextList *paths, const char *machine,
                 MergeOutcome *outcome, Error *error) {
    *outcome = (MergeOutcome){0};
    Merge merge = {store, arena, machine, outcome,
                   .newest_run = database_execute(store, "SELECT max(id) FROM runs", "")};
    bool names_itself = false;
    VECTOR_EACH (path, paths) {
        if (merge_same_file(*path, store->path))
            names_itself = true;
        else
            merge_list_file(&merge, *path);
    }
    if (!merge_list(&merge, store, NULL, !names_itself, error))
        return false;
    if (merge.incoming_runs.count)
        qsort(merge.incoming_runs.items, merge.incoming_runs.count, sizeof(IncomingRun),
              merge_compare_incoming);
    VECTOR_EACH (incoming, &merge.incoming_runs)
        incoming->existing = merge_find_existing(store, incoming);
    VECTOR_EACH (incoming, &merge.incoming_runs)
        if (!incoming->optional || merge_is_wanted(&merge, incoming))
            merge_run(&merge, incoming);
    merge_attach(&merge, NULL);
    pack_ended_runs(store);
    return merge_describe_runs(&merge, error);
}
