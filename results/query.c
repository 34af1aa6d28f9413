// Reading runs and their results back. Runs from before format 3 may hold secrets, so those are found in the
// commands and sources as they are read, and hidden there and in all that may repeat them.
#include "results/query.h"

#include "results/brief.h"
#include "results/logs.h"
#include "results/order.h"
#include "results/pack.h"

#include <stdlib.h>
#include <string.h>

int query_enum(Store *store, sqlite3_stmt *row, int column, int count) {
    int64_t value = sqlite3_column_int64(row, column);
    if (value >= 0 && value < count)
        return (int)value;
    database_fail(store, "the database is damaged: a verdict, phase or status is out of range");
    return 0;
}

static const char *query_hidden_text(Arena *arena, sqlite3_stmt *row, int column) {
    return secret_hide(arena, database_text(arena, row, column));
}

static SecretList query_find_step_secrets(Store *store, Arena *arena, int64_t run_id, int64_t step_id) {
    SecretList secrets = {0};
    sqlite3_stmt *row = database_query(
        store,
        "SELECT command FROM runs WHERE id = ?1 UNION SELECT source FROM steps WHERE run_id = ?1 AND"
        " configuration_id = ?2 AND source IS NOT NULL UNION SELECT command FROM step_tools JOIN tools ON"
        " id = tool_id WHERE run_id = ?1 AND configuration_id = ?2",
        "ii", run_id, step_id);
    while (database_next(store, row))
        secrets_find_in_text(arena, &secrets, database_text(arena, row, 0));
    return secrets;
}

static SecretList query_find_secrets(Arena *arena, Bytes commands) {
    SecretList secrets = {0};
    if (commands.size)
        secrets_find_in_text(arena, &secrets, text_copy_range(arena, commands.data, commands.size));
    return secrets;
}

const char *query_reason(Sheet *sheet, Arena *arena, int64_t test_id) {
    Store *store = sheet->store;
    size_t slot = (size_t)test_id % STRIP_LENGTH;
    const char *reason = brief_message(store, arena, sheet_strip(sheet, FIELD_REASON)->values[slot]);
    if (!reason || sheet_strip(sheet, FIELD_ORIGIN)->known[slot] ||
        !sheet_strip(sheet, FIELD_COMMANDS)->known[slot])
        return reason;
    Arena scratch = {0};
    SecretList secrets = {0};
    sqlite3_stmt *row = database_query(store, "SELECT zstd FROM logs WHERE id = ?", "i",
                                       sheet_strip(sheet, FIELD_COMMANDS)->values[slot]);
    while (database_next(store, row))
        secrets = query_find_secrets(&scratch, logs_read(store, &scratch, row, 0));
    reason = secrets_mask_text(arena, &secrets, reason);
    arena_release(&scratch);
    return reason;
}

void query_require_run(Store *store, int64_t run_id) {
    if (!database_execute(store, "SELECT 1 FROM main.runs WHERE id = ?", "i", run_id))
        database_fail(store,
                      text_format(&store->scratch, "run %lld was deleted while it was being read; try again",
                                  (long long)run_id));
}

RunRecord query_run(Store *store, Arena *arena, sqlite3_stmt *row) {
    return (RunRecord){
        .id = sqlite3_column_int64(row, 0),
        .revision = database_text(arena, row, 1),
        .machine = database_text(arena, row, 2),
        .started = database_text(arena, row, 3),
        .command = query_hidden_text(arena, row, 4),
        .selection = database_text(arena, row, 5),
        .shard = (unsigned)sqlite3_column_int(row, 6),
        .shard_count = (unsigned)sqlite3_column_int(row, 7),
        .check_excludes = sqlite3_column_int(row, 8),
        .status = (RunStatus)query_enum(store, row, 9, RUN_STATUS_COUNT),
        .planned = (size_t)sqlite3_column_int64(row, 10),
        .recorded = (size_t)sqlite3_column_int64(row, 11),
        .seconds = database_measure(row, 12),
        .exit_status = database_measure(row, 13),
        .imported = sqlite3_column_int(row, 14),
        .pinned = sqlite3_column_int(row, 15),
        .problem = database_text(arena, row, 16),
        .stamp = sqlite3_column_int64(row, 17),
    };
}

bool store_list_runs(Store *store, Arena *arena, size_t limit, RunRecordList *runs, Error *error) {
    *runs = (RunRecordList){0};
    sqlite3_stmt *row = database_query(
        store, "SELECT * FROM (" QUERY_RUNS " ORDER BY id DESC LIMIT ?) ORDER BY id", "i", (int64_t)limit);
    while (database_next(store, row))
        VECTOR_PUSH(arena, runs, query_run(store, arena, row));
    return database_finish(store, error);
}

static RunRecord query_numbered_run(Store *store, Arena *arena, int64_t id) {
    RunRecord run = {0};
    sqlite3_stmt *row = database_query(store, QUERY_RUNS " WHERE id = ?", "i", id);
    while (database_next(store, row))
        run = query_run(store, arena, row);
    return run;
}

static RunRecord query_last_run(Store *store, Arena *arena, bool must_have_started) {
    RunRecordList runs = order_read_runs(store, &store->scratch, ORDER_OF_EVENTS);
    int64_t id = 0;
    VECTOR_EACH (run, &runs)
        id = run->status == RUN_RUNNING || (must_have_started && run->problem) ? id : run->id;
    return query_numbered_run(store, arena, id);
}

bool store_find_run(Store *store, Arena *arena, const char *name, RunRecord *run, Error *error) {
    bool last = text_equal(name, "last");
    if (!last && (!*name || name[strspn(name, "0123456789")]))
        return error_set(error, "'%s' is not a run: give its number, or 'last'", name);
    *run = last ? query_last_run(store, arena, false)
                : query_numbered_run(store, arena, strtoll(name, NULL, 10));
    if (!run->id)
        database_fail(store, text_format(arena, "there is no run %s; 'tcrun show' lists the runs",
                                         last ? "that has ended" : name));
    return database_finish(store, error);
}

bool store_find_last_started_run(Store *store, Arena *arena, RunRecord *run, Error *error) {
    *run = query_last_run(store, arena, true);
    if (!run->id)
        database_fail(store, "there is no run that has ended and tried a test; 'tcrun show' lists the runs");
    return database_finish(store, error);
}

StepRecord query_configuration(Arena *arena, sqlite3_stmt *row) {
    return (StepRecord){
        .id = sqlite3_column_int64(row, 0),
        .suite = database_text(arena, row, 1),
        .toolchain = database_text(arena, row, 2),
        .arch = database_text(arena, row, 3),
        .optset = database_text(arena, row, 4),
        .filetype = database_text(arena, row, 5),
        .mattr = database_text(arena, row, 6),
        .sandbox = sqlite3_column_int(row, 7),
        .cflags = query_hidden_text(arena, row, 8),
        .ldflags = query_hidden_text(arena, row, 9),
    };
}

static void query_step_details(Store *store, Arena *arena, int64_t run_id, StepRecord *step) {
    step->tally = pack_read_tally(store, run_id, step->id);
    sqlite3_stmt *row =
        database_query(store,
                       "SELECT role, command, version, digest FROM step_tools JOIN tools ON id = tool_id"
                       " WHERE run_id = ? AND configuration_id = ? ORDER BY position",
                       "ii", run_id, step->id);
    while (database_next(store, row))
        VECTOR_PUSH(arena, &step->tools,
                    (ToolRecord){database_text(arena, row, 0), query_hidden_text(arena, row, 1),
                                 database_text(arena, row, 2), database_text(arena, row, 3)});
}

StepRecordList query_bare_steps(Store *store, Arena *arena, int64_t run_id) {
    StepRecordList steps = {0};
    sqlite3_stmt *row = database_query(
        store,
        "SELECT " QUERY_CONFIGURATION ", source, version, error, planned"
        " FROM steps JOIN configurations ON id = configuration_id WHERE run_id = ? ORDER BY position",
        "i", run_id);
    while (database_next(store, row)) {
        StepRecord step = query_configuration(arena, row);
        int column = QUERY_CONFIGURATION_COLUMNS;
        step.source = query_hidden_text(arena, row, column++);
        step.version = database_text(arena, row, column++);
        step.error = database_text(arena, row, column++);
        step.planned = (size_t)sqlite3_column_int64(row, column);
        SecretList secrets =
            step.error ? query_find_step_secrets(store, arena, run_id, step.id) : (SecretList){0};
        step.error = secrets_mask_text(arena, &secrets, step.error);
        VECTOR_PUSH(arena, &steps, step);
    }
    return steps;
}

// Rows must not be packed by another program while they are counted. A savepoint is a transaction that may
// lie within the caller's.
StepRecordList query_steps(Store *store, Arena *arena, int64_t run_id) {
    database_execute(store, "SAVEPOINT steps", "");
    StepRecordList steps = query_bare_steps(store, arena, run_id);
    VECTOR_EACH (step, &steps)
        query_step_details(store, arena, run_id, step);
    database_execute(store, "RELEASE steps", "");
    step_records_find_rivals(&steps);
    return steps;
}

bool store_read_steps(Store *store, Arena *arena, int64_t run_id, StepRecordList *steps, Error *error) {
    *steps = query_steps(store, arena, run_id);
    const char *problem = steps->count ? NULL : query_numbered_run(store, arena, run_id).problem;
    if (problem)
        VECTOR_PUSH(arena, steps,
                    (StepRecord){0, "set-up", STEP_UNKNOWN, STEP_UNKNOWN, STEP_UNKNOWN, "obj", "base",
                                 .cflags = "", .ldflags = "", .error = problem});
    return database_finish(store, error);
}

static Result query_result(Store *store, Arena *arena, sqlite3_stmt *row) {
    Result result = {
        .test = database_text(arena, row, 0),
        .verdict = (Verdict)query_enum(store, row, 1, VERDICT_COUNT),
        .phase = (Phase)query_enum(store, row, 2, PHASE_COUNT),
        .reason = database_text(arena, row, 3),
        .notes = database_text(arena, row, 4),
        .commands = logs_read(store, arena, row, 5),
        .log = logs_read(store, arena, row, 6),
        .code_hash = database_measure(row, 7),
    };
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        result.metrics[metric] = database_measure(row, 8 + metric);
    flags_unpack((unsigned)sqlite3_column_int(row, 8 + METRIC_COUNT), &result);
    result.origin = database_text(arena, row, 10 + METRIC_COUNT);
    result.other_metrics = database_text(arena, row, 11 + METRIC_COUNT);
    // The search is slow, and a result with an origin is newer than format 3.
    SecretList secrets = result.origin ? (SecretList){0} : query_find_secrets(arena, result.commands);
    if (!sqlite3_column_int(row, 12 + METRIC_COUNT))
        result.commands = (Bytes){"", 0};
    result_mask(arena, &secrets, &result);
    return result;
}

static void query_samples(Store *store, const ResultQuery *query, int64_t test_id, Result *result) {
    sqlite3_stmt *row = database_query(store,
                                       "SELECT metric, value FROM samples WHERE run_id = ? AND"
                                       " configuration_id = ? AND test_id = ? ORDER BY metric, position",
                                       "iii", query->run_id, query->step_id, test_id);
    while (database_next(store, row)) {
        SampleList *samples = &result->samples[query_enum(store, row, 0, METRIC_COUNT)];
        VECTOR_PUSH(&store->scratch, samples, sqlite3_column_int64(row, 1));
    }
}

#define QUERY_WANTS_LOGS "?4 AND NOT (?5 AND verdict IN (0, 2, 6))"
#define QUERY_MAY_REPEAT_SECRET "origin_id IS NULL AND coalesce(reason_id, notes_id) IS NOT NULL"
#define QUERY_RESULTS \
    "SELECT name, verdict, phase, (SELECT text FROM messages WHERE id = reason_id)," \
    " (SELECT text FROM messages WHERE id = notes_id)," \
    " (SELECT zstd FROM logs WHERE (" QUERY_WANTS_LOGS " OR " QUERY_MAY_REPEAT_SECRET \
    ") AND id = commands_id)," \
    " (SELECT zstd FROM logs WHERE " QUERY_WANTS_LOGS \
    " AND id = log_id), code_hash, compile_us, translate_us," \
    " link_us, run_us, text_bytes, instructions, iteration_ps, peak_memory, flags, test_id," \
    " (SELECT text FROM messages WHERE id = origin_id) AS origin," \
    " (SELECT text FROM messages WHERE id = others_id), " QUERY_WANTS_LOGS \
    " FROM main_results CROSS JOIN tests ON tests.id = test_id" \
    " WHERE run_id = ?1 AND configuration_id = ?2 AND (NOT ?6 OR ?6 >> verdict & 1)"
#define QUERY_ONE_TEST " AND test_id = (SELECT id FROM tests WHERE name = ?3)"
// The unary plus keeps SQLite from looking up each arm by itself.
#define QUERY_TEST_OR_ITS_CHECKS \
    " AND (?3 IS NULL OR +test_id = (SELECT id FROM tests WHERE name = ?3) OR +origin_id IN" \
    " (SELECT id FROM messages WHERE ?3 IN (substr(text, instr(text, '=') + 1), substr(text, 1, instr(text, '=') - 1))))"

bool store_visit_results(Store *store, const ResultQuery *query, Error *error) {
    const char *sql = query->test && !query->with_hosted_checks ? QUERY_RESULTS QUERY_ONE_TEST
                      : query->by_origin ? QUERY_RESULTS QUERY_TEST_OR_ITS_CHECKS " ORDER BY origin, test_id"
                                         : QUERY_RESULTS QUERY_TEST_OR_ITS_CHECKS " ORDER BY name";
    database_begin_reading(store);
    query_require_run(store, query->run_id);
    sqlite3_stmt *row =
        database_query(store, sql, "iitiii", query->run_id, query->step_id, query->test,
                       (int64_t)query->with_logs, (int64_t)query->skips_good_logs, (int64_t)query->verdicts);
    while (database_next(store, row)) {
        Result result = query_result(store, &store->scratch, row);
        if (query->with_logs)
            query_samples(store, query, sqlite3_column_int64(row, 9 + METRIC_COUNT), &result);
        if (!store->failed)
            query->visit(query->self, &result);
        arena_reset(&store->scratch);
    }
    return database_finish(store, error);
}

const char *store_find_test_of(Store *store, Arena *arena, int64_t run_id, const StepRecord *step,
                               const char *name, Error *error) {
    const char *test = name, *space = step_record_has_checks(step) ? strchr(name, ' ') : NULL;
    for (; space && test == name; space = strchr(space + 1, ' ')) {
        const char *prefix = text_copy_range(arena, name, (size_t)(space - name));
        if (database_execute(store,
                             "SELECT 1 FROM main_results WHERE run_id = ? AND configuration_id = ? AND"
                             " test_id = (SELECT id FROM tests WHERE name = ?)",
                             "iit", run_id, step->id, prefix))
            test = prefix;
    }
    return database_finish(store, error) ? test : NULL;
}

bool store_read_remarks(Store *store, Arena *arena, int64_t run_id, int64_t step_id, RemarkList *remarks,
                        Error *error) {
    *remarks = (RemarkList){0};
    sqlite3_stmt *row = database_query(store,
                                       "SELECT name, topic, text FROM remarks LEFT JOIN tests ON id = test_id"
                                       " WHERE run_id = ? AND configuration_id = ? ORDER BY name, topic",
                                       "ii", run_id, step_id);
    while (database_next(store, row))
        VECTOR_PUSH(arena, remarks,
                    (Remark){database_text(arena, row, 0), database_text(arena, row, 1),
                             database_text(arena, row, 2)});
    SecretList secrets =
        remarks->count ? query_find_step_secrets(store, arena, run_id, step_id) : (SecretList){0};
    VECTOR_EACH (remark, remarks)
        remark->text = secrets_mask_text(arena, &secrets, remark->text);
    return database_finish(store, error);
}

const char *remarks_find(const RemarkList *remarks, const char *test, const char *topic) {
    VECTOR_EACH (remark, remarks)
        if (text_equal(remark->topic, topic) &&
            (test && remark->test ? text_equal(test, remark->test) : test == remark->test))
            return remark->text;
    return NULL;
}

// Runs of a few tests are many, so the newest runs are read until they add up to twice the largest.
bool store_read_costs(Store *store, Arena *arena, const StepRecord *step, Table *costs, Error *error) {
    *costs = (Table){0};
    sqlite3_stmt *row = database_query(
        store,
        "WITH recent AS (SELECT run_id, configuration_id, planned FROM steps WHERE configuration_id ="
        " (SELECT id FROM configurations WHERE (suite, toolchain, arch, optset, filetype, sandbox, mattr,"
        " cflags, ldflags) = (?, ?, ?, ?, ?, ?, ?, coalesce(?, ''), coalesce(?, ''))) ORDER BY run_id DESC LIMIT 200),"
        " sized AS (SELECT *, max(planned) OVER () AS largest,"
        " sum(planned) OVER (ORDER BY run_id DESC) - planned AS newer FROM recent)"
        " SELECT coalesce((SELECT text FROM messages WHERE id = origin_id), (SELECT name FROM tests WHERE id = test_id)),"
        " compile_us, translate_us, link_us, run_us, max(run_id) FROM (SELECT run_id, origin_id, test_id,"
        " sum(compile_us) AS compile_us, sum(translate_us) AS translate_us, sum(link_us) AS link_us, sum(run_us) AS run_us"
        " FROM sized CROSS JOIN main_results USING (run_id, configuration_id)"
        " WHERE newer < 2 * largest AND coalesce(compile_us, run_us) IS NOT NULL GROUP BY run_id, coalesce(-origin_id, test_id))"
        " GROUP BY coalesce(-origin_id, test_id)",
        "tttttittt", step->suite, step->toolchain, step->arch, step->optset, step->filetype,
        (int64_t)step->sandbox, step->mattr, step->cflags, step->ldflags);
    while (database_next(store, row)) {
        Cost *cost = ARENA_NEW(arena, Cost);
        for (int metric = 0; metric < METRIC_TIME_COUNT; metric++)
            cost->times[metric] = sqlite3_column_int64(row, 1 + metric);
        table_put(arena, costs, database_text(arena, row, 0), cost);
    }
    return database_finish(store, error);
}

// The newest run up to `run_id` in which the configuration has the test, or 0. The sheet is then that
// result's.
static int64_t query_find_newest(Sheet *sheet, int64_t run_id, int64_t step_id, int64_t test_id) {
    sqlite3_stmt *row = database_query(
        sheet->store,
        "SELECT run_id FROM steps WHERE configuration_id = ? AND run_id <= ? ORDER BY run_id DESC", "ii",
        step_id, run_id);
    int64_t found = 0;
    while (!found && database_next(sheet->store, row))
        found = sheet_find(sheet, sqlite3_column_int64(row, 0), step_id, test_id) ? sheet->run_id : 0;
    sqlite3_reset(row);
    return found;
}

bool store_read_newest_results(Store *store, Arena *arena, int64_t run_id, const char *test,
                               NewestResultList *results, Error *error) {
    *results = (NewestResultList){0};
    database_begin_reading(store);
    int64_t test_id = database_execute(store, "SELECT id FROM tests WHERE name = ?", "t", test);
    size_t slot = (size_t)test_id % STRIP_LENGTH;
    Sheet sheet;
    sheet_begin(&sheet, store, DATABASE_MAIN);
    sqlite3_stmt *row =
        database_query(store,
                       "SELECT " QUERY_CONFIGURATION
                       " FROM (SELECT id AS configuration_id, * FROM configurations) ORDER BY 1",
                       "");
    while (database_next(store, row)) {
        if (!query_find_newest(&sheet, run_id, sqlite3_column_int64(row, 0), test_id))
            continue;
        VECTOR_PUSH(arena, results,
                    (NewestResult){sheet.run_id, query_configuration(arena, row),
                                   (Verdict)sheet_strip(&sheet, FIELD_VERDICT)->values[slot],
                                   (Phase)sheet_strip(&sheet, FIELD_PHASE)->values[slot],
                                   query_reason(&sheet, arena, test_id)});
    }
    return database_finish(store, error);
}
