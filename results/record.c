// Writing runs and their results.
#include "results/liveness.h"
#include "results/logs.h"

#include <time.h>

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
    step->id = database_execute(
        store,
        "INSERT INTO configurations(suite, toolchain, arch, optset, filetype, sandbox, mattr)"
        " VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET suite = suite RETURNING id",
        "tttttit", step->suite, step->toolchain, step->arch, step->optset, step->filetype,
        (int64_t)step->sandbox, step->mattr);
    database_execute(store,
                     "INSERT INTO steps(run_id, configuration_id, position, source, version, error, planned)"
                     " VALUES (?, ?, ?, ?, ?, ?, ?)",
                     "iiittti", run_id, step->id, position, step->source, step->version, step->error,
                     (int64_t)step->planned);
    for (size_t i = 0; i < step->tools.count; i++)
        record_tool(store, run_id, step->id, (int64_t)i, &step->tools.items[i]);
}

bool store_begin_run(Store *store, RunRecord *run, StepRecordList *steps, Error *error) {
    run->started = record_now(&store->arena);
    run->status = RUN_RUNNING;
    run->planned = 0;
    VECTOR_EACH (step, steps)
        run->planned += step->planned;
    database_begin_writing(store);
    run->id = database_execute(
        store,
        "INSERT INTO runs(uid, revision, machine, started, command, selection, shard, shard_count,"
        " check_excludes, status, planned, recorded)"
        " VALUES (randomblob(16), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0) RETURNING id",
        "tttttiiiii", run->revision, run->machine, run->started, run->command, run->selection,
        (int64_t)run->shard, (int64_t)run->shard_count, (int64_t)run->check_excludes, (int64_t)run->status,
        (int64_t)run->planned);
    liveness_claim(store, run->id);
    for (size_t i = 0; i < steps->count; i++)
        record_step(store, run->id, (int64_t)i, &steps->items[i]);
    return database_finish(store, error);
}

bool store_add_result(Store *store, int64_t run_id, int64_t step_id, const Result *result, Error *error) {
    database_begin_writing(store);
    int64_t test = record_intern(store, "SELECT id FROM tests WHERE name = ?",
                                 "INSERT INTO tests(name) VALUES (?) RETURNING id", result->test);
    int64_t reason = record_message(store, result->reason), notes = record_message(store, result->notes);
    int64_t commands = logs_store(store, result->commands), log = logs_store(store, result->log);
    const Measure *metrics = result->metrics;
    database_execute(store,
                     "INSERT INTO results(run_id, configuration_id, test_id, verdict, phase, reason_id,"
                     " notes_id, compile_us, translate_us, link_us, run_us, text_bytes, code_hash,"
                     " commands_id, log_id) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                     "iiiirrrmmmmmmrr", run_id, step_id, test, (int64_t)result->verdict,
                     (int64_t)result->phase, reason, notes, metrics[METRIC_COMPILE],
                     metrics[METRIC_TRANSLATE], metrics[METRIC_LINK], metrics[METRIC_RUN],
                     metrics[METRIC_TEXT_BYTES], result->code_hash, commands, log);
    database_execute(store, "UPDATE runs SET recorded = recorded + 1 WHERE id = ?", "i", run_id);
    return database_finish(store, error);
}

bool store_end_run(Store *store, int64_t run_id, int exit_status, Error *error) {
    database_execute(store,
                     "UPDATE runs SET ended = ?, exit_status = ?, status = CASE WHEN recorded = planned AND"
                     " NOT EXISTS (SELECT 1 FROM steps WHERE run_id = runs.id AND error IS NOT NULL)"
                     " THEN ? ELSE ? END WHERE id = ?",
                     "tiiii", record_now(&store->scratch), (int64_t)exit_status, (int64_t)RUN_COMPLETE,
                     (int64_t)RUN_INCOMPLETE, run_id);
    return database_finish(store, error);
}
