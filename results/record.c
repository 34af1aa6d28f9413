// Writing runs and their results.
#include "results/record.h"

#include "results/flags.h"
#include "results/liveness.h"
#include "results/logs.h"
#include "results/pack.h"

#include <fcntl.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

enum { RECORD_RESERVE_BYTES = 16 << 10 };

static const char *record_now(Arena *arena) {
    char text[32];
    struct tm fields;
    time_t now = time(NULL);
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &fields));
    return text_copy(arena, text);
}

// Looking first spares the common case, a known value, any write.
static int64_t record_intern(Store *store, const char *select, const char *insert, const char *text) {
    int64_t id = text ? database_execute(store, select, "t", text) : 0;
    return id || !text ? id : database_execute(store, insert, "t", text);
}

static int64_t record_message(Store *store, const char *text) {
    return record_intern(store, "SELECT id FROM messages WHERE text = ?",
                         "INSERT INTO messages(text) VALUES (?) RETURNING id", text);
}

int64_t record_test(Store *store, const char *name) {
    return record_intern(store, "SELECT id FROM tests WHERE name = ?",
                         "INSERT INTO tests(name) VALUES (?) RETURNING id", name);
}

static void record_tool(Store *store, int64_t run_id, int64_t step_id, int64_t position,
                        const ToolRecord *tool) {
    int64_t id = database_execute(store,
                                  "INSERT INTO tools(role, command, version, digest) VALUES (?, ?, ?, ?)"
                                  " ON CONFLICT DO UPDATE SET role = role RETURNING id",
                                  "tttt", tool->role, tool->command, tool->version, tool->digest);
    database_execute(store, "INSERT INTO step_tools VALUES (?, ?, ?, ?)", "iiii", run_id, step_id, position,
                     id);
}

static void record_step(Store *store, int64_t run_id, int64_t position, StepRecord *step) {
    if (!step->cflags && !step->ldflags)
        step_record_read_flags(&store->arena, step);
    step->id = database_execute(
        store,
        "INSERT INTO configurations(suite, toolchain, arch, optset, filetype, sandbox, mattr, cflags, ldflags)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, coalesce(?, ''), coalesce(?, ''))"
        " ON CONFLICT DO UPDATE SET suite = suite RETURNING id",
        "tttttittt", step->suite, step->toolchain, step->arch, step->optset, step->filetype,
        (int64_t)step->sandbox, step->mattr, step->cflags, step->ldflags);
    database_execute(store,
                     "INSERT INTO steps(run_id, configuration_id, position, source, version, error, planned)"
                     " VALUES (?, ?, ?, ?, ?, ?, ?)",
                     "iiittti", run_id, step->id, position, step->source, step->version, step->error,
                     (int64_t)step->planned);
    for (size_t i = 0; i < step->tools.count; i++)
        record_tool(store, run_id, step->id, (int64_t)i, &step->tools.items[i]);
}

// Without a `number` the run gets the next, and without a `uid` a random one.
static void record_run(Store *store, int64_t number, Bytes uid, RunRecord *run, StepRecordList *steps) {
    run->planned = 0;
    VECTOR_EACH (step, steps)
        run->planned += step->planned;
    run->id = database_execute(
        store,
        "INSERT INTO runs(id, uid, revision, machine, started, command, selection, shard, shard_count,"
        " check_excludes, status, planned, imported, problem, recorded) VALUES (?, coalesce(?, randomblob(16)),"
        " ?, ?, ?, coalesce(?, ''), coalesce(?, ''), ?, ?, ?, ?, ?, ?, ?, 0) RETURNING id",
        "rbtttttiiiiiit", number, uid, run->revision, run->machine, run->started, run->command,
        run->selection, (int64_t)run->shard, (int64_t)run->shard_count, (int64_t)run->check_excludes,
        (int64_t)run->status, (int64_t)run->planned, (int64_t)run->imported, run->problem);
    for (size_t i = 0; i < steps->count; i++)
        record_step(store, run->id, (int64_t)i, &steps->items[i]);
}

// A run that fills the disk must still be able to say that it is incomplete. A nameless file keeps the room
// for that, where the file system has such files.
static void record_reserve_space(Store *store) {
    if (store->reserve_descriptor < 0)
        store->reserve_descriptor =
            open(path_directory(&store->scratch, store->file), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
    if (store->reserve_descriptor >= 0)
        posix_fallocate(store->reserve_descriptor, 0, RECORD_RESERVE_BYTES);
}

static void record_release_space(Store *store) {
    if (store->reserve_descriptor >= 0)
        close(store->reserve_descriptor);
    store->reserve_descriptor = -1;
}

bool store_begin_run(Store *store, RunRecord *run, StepRecordList *steps, Error *error) {
    run->started = record_now(&store->arena);
    run->status = RUN_RUNNING;
    database_begin_writing(store);
    if (store->announced_run)
        record_delete_run(store, store->announced_run);
    record_run(store, store->announced_run, (Bytes){0}, run, steps);
    liveness_claim(store, run->id);
    if (!database_finish(store, error))
        return false;
    store->announced_run = 0;
    record_reserve_space(store);
    return true;
}

bool store_announce_run(Store *store, RunRecord *run, Error *error) {
    run->problem = "it was killed during its set-up";
    bool begun = store_begin_run(store, run, &(StepRecordList){0}, error);
    store->announced_run = begun ? run->id : 0;
    return begun;
}

// No one was told its number, so the next run may have that.
static void record_withdraw_run(Store *store, int64_t run_id) {
    record_delete_run(store, run_id);
    database_execute(store, "UPDATE sqlite_sequence SET seq = seq - 1 WHERE name = 'runs' AND seq = ?", "i",
                     run_id);
}

bool store_abandon_run(Store *store, const char *problem, int exit_status, Error *error) {
    int64_t run_id = store->announced_run;
    if (!run_id)
        return true;
    store->announced_run = 0;
    record_release_space(store);
    database_begin_writing(store);
    if (problem)
        database_execute(store,
                         "UPDATE runs SET ended = ?, exit_status = ?, status = ?, problem = ? WHERE id = ?",
                         "tiiti", record_now(&store->scratch), (int64_t)exit_status, (int64_t)RUN_INCOMPLETE,
                         problem, run_id);
    else
        record_withdraw_run(store, run_id);
    return database_finish(store, error);
}

static Measure record_reference(int64_t id) {
    return (Measure){id != 0, id};
}

Row record_row(Store *store, const Result *result) {
    Row row = {record_test(store, result->test),
               {[FIELD_VERDICT] = {true, result->verdict},
                [FIELD_PHASE] = record_reference(result->phase),
                [FIELD_CODE_HASH] = result->code_hash,
                [FIELD_FLAGS] = {true, flags_pack(result)}}};
    row.columns[FIELD_REASON] = record_reference(record_message(store, result->reason));
    row.columns[FIELD_NOTES] = record_reference(record_message(store, result->notes));
    row.columns[FIELD_ORIGIN] = record_reference(record_message(store, result->origin));
    row.columns[FIELD_OTHERS] = record_reference(record_message(store, result->other_metrics));
    row.columns[FIELD_COMMANDS] = record_reference(logs_store(store, result->commands));
    row.columns[FIELD_LOG] = record_reference(logs_store(store, result->log));
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        row.columns[FIELD_METRICS + metric] = result->metrics[metric];
    return row;
}

static void record_result(Store *store, int64_t run_id, int64_t step_id, const Result *result) {
    Row row = record_row(store, result);
    database_execute(store,
                     "INSERT INTO results(run_id, configuration_id, test_id, " FIELDS_OF_ROW
                     ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                     "iii*", run_id, step_id, row.test_id, row.columns);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        for (size_t i = 0; i < result->samples[metric].count; i++)
            database_execute(store, "INSERT INTO samples VALUES (?, ?, ?, ?, ?, ?)", "iiiiii", run_id,
                             step_id, row.test_id, (int64_t)metric, (int64_t)i,
                             result->samples[metric].items[i]);
    arena_reset(&store->scratch);
}

static void record_count(Store *store, int64_t run_id, size_t count) {
    database_execute(store, "UPDATE runs SET recorded = recorded + ? WHERE id = ?", "ii", (int64_t)count,
                     run_id);
}

static void record_change_plan(Store *store, int64_t run_id, int64_t step_id, int64_t change) {
    database_execute(store,
                     "UPDATE steps SET planned = planned + ? WHERE run_id = ? AND configuration_id = ?",
                     "iii", change, run_id, step_id);
    database_execute(store, "UPDATE runs SET planned = planned + ? WHERE id = ?", "ii", change, run_id);
}

bool store_add_results(Store *store, int64_t run_id, const StepResultList *results, Error *error) {
    size_t count = 0;
    int64_t change = 0;
    database_begin_writing(store);
    // If its -lock file was deleted, another program has taken the run for dead and packed it.
    pack_turn_to_rows(store, run_id);
    VECTOR_EACH (each, results) {
        if (each->result.test)
            record_result(store, run_id, each->step_id, &each->result), count++;
        change += each->plan_change;
        if (change && (each == &VECTOR_LAST(results) || each[1].step_id != each->step_id))
            record_change_plan(store, run_id, each->step_id, change), change = 0;
    }
    record_count(store, run_id, count);
    return database_finish(store, error);
}

bool store_add_result(Store *store, int64_t run_id, int64_t step_id, const Result *result, Error *error) {
    StepResult only = {step_id, .result = *result};
    return store_add_results(store, run_id, &(StepResultList){&only, 1, 1}, error);
}

static void record_import(Store *store, ImportedRun *imported) {
    RunRecord *run = &imported->run;
    XXH128_canonical_t hash;
    XXH128_canonicalFromHash(&hash, XXH3_128bits(imported->identity.data, imported->identity.size));
    Bytes uid = {(const char *)hash.digest, sizeof hash.digest};
    run->id = database_execute(store, "SELECT id FROM runs WHERE uid = ?", "b", uid);
    imported->already_present = run->id != 0;
    if (imported->already_present)
        return;
    run->started = run->started ? run->started : record_now(&store->arena);
    run->status = run->status == RUN_INCOMPLETE ? RUN_INCOMPLETE : RUN_COMPLETE;
    run->shard = run->shard_count = 1;
    run->imported = true;
    run->recorded = imported->results.count;
    VECTOR_EACH (step, &imported->steps)
        step->planned = 0;
    VECTOR_EACH (each, &imported->results)
        imported->steps.items[each->step].planned++;
    record_run(store, 0, uid, run, &imported->steps);
    VECTOR_EACH (each, &imported->results)
        record_result(store, run->id, imported->steps.items[each->step].id,
                      each->whole ? each->whole
                                  : &(Result){each->test, each->verdict, .reason = each->reason});
    record_count(store, run->id, run->recorded);
    database_execute(store,
                     "UPDATE runs SET exit_status = ?, ended = strftime('%Y-%m-%dT%H:%M:%SZ', started,"
                     " ? || ' seconds') WHERE id = ?",
                     "mmi", run->exit_status, run->seconds, run->id);
    pack_run(store, run->id);
}

void store_begin_import(Store *store) {
    database_begin_writing(store);
}

bool store_import_run(Store *store, ImportedRun *imported, Error *error) {
    record_import(store, imported);
    return !store->failed || database_finish(store, error);
}

bool store_end_import(Store *store, Error *error) {
    return database_finish(store, error);
}

// A remark on a step has test 0, since a key cannot be NULL.
bool store_set_remark(Store *store, int64_t run_id, int64_t step_id, const Remark *remark, Error *error) {
    database_begin_writing(store);
    int64_t test = database_execute(store, "SELECT id FROM tests WHERE name = ?", "t", remark->test);
    if (!database_execute(
            store,
            "REPLACE INTO remarks SELECT run_id, configuration_id, ?3, ?4, ?5 FROM steps"
            " WHERE run_id = ?1 AND configuration_id = ?2 AND (?6 IS NULL OR EXISTS (SELECT 1 FROM"
            " main_results WHERE run_id = ?1 AND configuration_id = ?2 AND test_id = ?3)) RETURNING 1",
            "iiittt", run_id, step_id, test, remark->topic, remark->text, remark->test))
        database_fail(store, "the result to remark on is not there");
    return database_finish(store, error);
}

bool store_end_run(Store *store, int64_t run_id, int exit_status, Error *error) {
    record_release_space(store);
    database_execute(store,
                     "UPDATE runs SET ended = ?, exit_status = ?, status = CASE WHEN recorded = planned AND"
                     " NOT EXISTS (SELECT 1 FROM steps WHERE run_id = runs.id AND error IS NOT NULL)"
                     " THEN ? ELSE ? END WHERE id = ?",
                     "tiiii", record_now(&store->scratch), (int64_t)exit_status, (int64_t)RUN_COMPLETE,
                     (int64_t)RUN_INCOMPLETE, run_id);
    if (!database_finish(store, error))
        return false;
    pack_ended_runs(store);
    return true;
}

void record_delete_run(Store *store, int64_t run_id) {
    static const char *const TABLES[] = {"results", "sheets",     "tallies", "samples",
                                         "remarks", "step_tools", "steps",   "shards"};
    for (size_t i = 0; i < COUNT_OF(TABLES); i++)
        database_execute(store,
                         text_format(&store->scratch, "DELETE FROM main.%s WHERE run_id = ?", TABLES[i]), "i",
                         run_id);
    database_execute(store, "DELETE FROM main.runs WHERE id = ?", "i", run_id);
}
