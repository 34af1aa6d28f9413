// Ids differ between databases, so each is mapped through the value that it stands for. Logs stay compressed.
#include "results/merge/copy.h"

#include "results/pack.h"
#include "results/query.h"
#include "results/repeats.h"

#define COPY_FIELDS "suite, toolchain, arch, optset, filetype, sandbox, mattr, cflags, ldflags"
#define COPY_OF_RUN " FROM $_results WHERE run_id = ?1"
#define COPY_STEPS(table) \
    " FROM $" table " AS theirs JOIN temp.step_ids ON old = configuration_id WHERE run_id = ?1"
#define COPY_MAP(table, key, id) \
    " (SELECT ours.id FROM $." table " AS other JOIN main." table " AS ours USING (" key \
    ") WHERE other.id = " id ")"
#define COPY_TEST COPY_MAP("tests", "name", "test_id")
#define COPY_SAME_ORIGIN \
    " (configuration_id, origin_id) IN (SELECT new," COPY_MAP("messages", "text", "origin_id") \
        COPY_STEPS("_results") " AND origin_id IS NOT NULL)"

static const char *const COPY_VALUES[] = {
    "INSERT OR IGNORE INTO main.configurations(" COPY_FIELDS ") SELECT " COPY_FIELDS
    " FROM $.steps JOIN $.configurations ON id = configuration_id WHERE run_id = ?1",
    "CREATE TEMP TABLE IF NOT EXISTS step_ids(old INTEGER PRIMARY KEY, new INTEGER)",
    "DELETE FROM temp.step_ids",
    "INSERT INTO temp.step_ids SELECT other.id, ours.id FROM $.configurations AS other"
    " JOIN main.configurations AS ours USING (" COPY_FIELDS ")",
    "INSERT OR IGNORE INTO main.tools(role, command, version, digest) SELECT role, command, version, digest"
    " FROM $.step_tools JOIN $.tools ON id = tool_id WHERE run_id = ?1",
    "INSERT OR IGNORE INTO main.tests(name) SELECT name FROM $.tests WHERE id IN (SELECT test_id" COPY_OF_RUN
    ")",
    "INSERT OR IGNORE INTO main.messages(text) SELECT text FROM $.messages"
    " WHERE id IN (SELECT reason_id" COPY_OF_RUN " UNION SELECT notes_id" COPY_OF_RUN
    " UNION SELECT origin_id" COPY_OF_RUN " UNION SELECT others_id" COPY_OF_RUN ")",
    "INSERT OR IGNORE INTO main.logs(digest, zstd) SELECT digest, zstd FROM $.logs"
    " WHERE id IN (SELECT commands_id" COPY_OF_RUN " UNION SELECT log_id" COPY_OF_RUN ")",
};

// clang-format off
static const char *const COPY_ROWS[] = {
    // A step keeps the tools of the first shard that had any.
    "INSERT INTO main.step_tools SELECT ?2, new, position,"
    COPY_MAP("tools", "role, command, version, digest", "tool_id") COPY_STEPS(".step_tools")
    " AND new NOT IN (SELECT configuration_id FROM main.step_tools WHERE run_id = ?2)",

    "REPLACE INTO main.results SELECT ?2, new," COPY_TEST ", verdict, phase,"
    COPY_MAP("messages", "text", "reason_id") "," COPY_MAP("messages", "text", "notes_id") ","
    " flags, compile_us, translate_us, link_us, run_us, text_bytes, code_hash,"
    COPY_MAP("logs", "digest", "commands_id") "," COPY_MAP("logs", "digest", "log_id") ", instructions,"
    COPY_MAP("messages", "text", "origin_id") ", iteration_ps," COPY_MAP("messages", "text", "others_id")
    ", peak_memory" COPY_STEPS("_results"),

    "REPLACE INTO main.samples SELECT ?2, new," COPY_TEST ", metric, position, value" COPY_STEPS(".samples"),

    "REPLACE INTO main.remarks SELECT ?2, new, coalesce(" COPY_TEST ", 0), topic, text" COPY_STEPS(".remarks"),

    "UPDATE main.runs SET planned = (SELECT total(planned) FROM main.steps WHERE run_id = ?2),"
    " recorded = (SELECT count(*) FROM main.results WHERE run_id = ?2),"
    " (started, ended, pinned, check_excludes) = (SELECT min(other.started, runs.started),"
    " max(coalesce(other.ended, runs.ended), coalesce(runs.ended, other.ended)), other.pinned OR runs.pinned,"
    " other.check_excludes OR runs.check_excludes FROM $.runs AS other WHERE other.id = ?1) WHERE id = ?2",
};
// clang-format on

int64_t copy_execute(const Copy *copy, const char *sql) {
    Store *store = copy->store;
    sqlite3_stmt *row = database_query(store, text_replace(&store->scratch, sql, "$", copy->schema), "");
    for (int i = 1; i <= sqlite3_bind_parameter_count(row); i++)
        sqlite3_bind_int64(row, i, i == 1 ? copy->from : copy->to);
    int64_t value = 0;
    while (database_next(store, row))
        value = sqlite3_column_int64(row, 0);
    return value;
}

void copy_begin_run(Copy *copy, bool joined) {
    copy->to = copy_execute(
        copy, text_format(
                  &copy->store->scratch,
                  "INSERT INTO main.runs SELECT NULL, %s, revision, machine, started, ended, command,"
                  " selection, %s, shard_count, check_excludes, status, exit_status, 0, 0, imported, pinned,"
                  " problem, NULL FROM $.runs WHERE id = ?1 RETURNING id",
                  joined ? "randomblob(16)" : "uid", joined ? "0" : "shard"));
}

static bool copy_overlaps(const Copy *copy) {
    return copy_execute(
        copy,
        "SELECT 1" COPY_STEPS(
            "_results") " AND EXISTS (SELECT 1 FROM main.results AS held"
                        " WHERE held.run_id = ?2 AND held.configuration_id = new AND held.test_id =" COPY_MAP(
                            "tests", "name", "theirs.test_id") ") LIMIT 1");
}

// Hosted tests in different shards may report the same name. The row that is here already makes way until it
// is numbered afresh.
static void copy_make_way(const Copy *copy, bool again) {
    // clang-format off
    static const char *const REPLACED[] = {
        "DELETE FROM main.remarks WHERE run_id = ?2 AND (configuration_id, test_id) IN (SELECT configuration_id,"
        " test_id FROM main.results WHERE run_id = ?2 AND" COPY_SAME_ORIGIN ")",
        "DELETE FROM main.results WHERE run_id = ?2 AND" COPY_SAME_ORIGIN};
    static const char *const SHARED[] = {
        "UPDATE main.results SET test_id = -test_id WHERE run_id = ?2 AND origin_id IS NOT NULL AND"
        " (configuration_id, test_id) IN (SELECT new," COPY_TEST COPY_STEPS("_results") " AND origin_id IS NOT NULL)"
        " AND NOT" COPY_SAME_ORIGIN,
        "UPDATE main.remarks SET test_id = -test_id WHERE run_id = ?2 AND (configuration_id, -test_id) IN"
        " (SELECT configuration_id, test_id FROM main.results WHERE run_id = ?2 AND test_id < 0)"};
    // clang-format on
    for (size_t i = 0; again && i < COUNT_OF(REPLACED); i++)
        copy_execute(copy, REPLACED[i]);
    for (size_t i = 0; i < COUNT_OF(SHARED); i++)
        copy_execute(copy, SHARED[i]);
}

void copy_contents(const Copy *copy, bool again) {
    pack_turn_to_rows(copy->store, copy->to);
    for (size_t i = 0; i < COUNT_OF(COPY_VALUES); i++)
        copy_execute(copy, COPY_VALUES[i]);
    bool joins = copy_execute(copy, "SELECT 1 FROM main.steps WHERE run_id = ?2");
    if (joins)
        copy_make_way(copy, again);
    if (!again && copy_overlaps(copy))
        database_fail(copy->store,
                      "another shard has some of the same tests, so they did not split the same suite");
    if (!again)
        copy_execute(
            copy,
            "INSERT INTO main.steps SELECT ?2, new, position, source, version, error, planned" COPY_STEPS(
                ".steps") " ON CONFLICT DO UPDATE SET planned = planned + excluded.planned,"
                          " error = coalesce(error, excluded.error)");
    for (size_t i = 0; i < COUNT_OF(COPY_ROWS); i++)
        copy_execute(copy, COPY_ROWS[i]);
    StepRecordList steps = query_bare_steps(copy->store, &copy->store->scratch, copy->to);
    for (size_t i = 0; joins && i < steps.count; i++)
        repeats_renumber(copy->store, copy->to, steps.items[i].id);
}
