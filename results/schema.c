// A file's format is its user_version. A new file gets the tables of the oldest format and then every
// migration, so it cannot differ from an upgraded one. A released format never changes.
//
// A result is one short row of integers, clustered by run and configuration, so that recording appends and
// reading a step is one range. All that repeats from night to night is stored once: names, reasons and
// tools by value; commands and logs by digest, compressed. The views need nothing but plain SQLite.
#include "results/schema.h"

#include "results/access.h"

enum { SCHEMA_APPLICATION_ID = 0x7463726e }; // "tcrn"
enum { SCHEMA_OLDEST_VERSION = 2 };

// For the migration to format 3. A named toolchain's flags come before the user's, as in
// step_record_read_flags.
#define SCHEMA_FLAGS_OF_ROLE(role) \
    "coalesce((SELECT command FROM step_tools AS used JOIN tools ON tools.id = tool_id WHERE role = '" role \
    "' AND used.run_id = steps.run_id AND used.configuration_id = steps.configuration_id), '')"
#define SCHEMA_FLAGS(name) \
    " trim(" SCHEMA_FLAGS_OF_ROLE("its " name) " || ' ' || " SCHEMA_FLAGS_OF_ROLE(name) ") AS " name
#define SCHEMA_MOVE(table) \
    "UPDATE " table " SET configuration_id = (SELECT new FROM moves WHERE moves.run_id = " table ".run_id" \
    " AND old = configuration_id) WHERE (run_id, configuration_id) IN (SELECT run_id, old FROM moves);"

// clang-format off
#define SCHEMA_OUTCOMES(more_columns) \
    "CREATE VIEW outcomes AS SELECT run_id, revision, suite, tests.name AS test, toolchain, arch, optset," \
    " filetype, sandbox, mattr, verdicts.name AS verdict, phases.name AS phase, messages.text AS reason," \
    " flags & 1 AS reused, compile_us / 1000.0 AS compile_ms, translate_us / 1000.0 AS translate_ms," \
    " link_us / 1000.0 AS link_ms, run_us / 1000.0 AS run_ms, text_bytes, instructions, cflags, ldflags" \
    more_columns \
    " FROM results JOIN runs ON runs.id = run_id JOIN configurations ON configurations.id = configuration_id" \
    " JOIN tests ON tests.id = test_id JOIN verdicts ON verdicts.id = results.verdict" \
    " LEFT JOIN phases ON phases.id = results.phase LEFT JOIN messages ON messages.id = reason_id;"

static const char OLDEST_TABLES[] =
    "CREATE TABLE verdicts(id INTEGER PRIMARY KEY, name TEXT NOT NULL);"
    "INSERT INTO verdicts VALUES (0, 'PASS'), (1, 'FAIL'), (2, 'XFAIL'), (3, 'XPASS'), (4, 'FLAKY'),"
    " (5, 'TIMEOUT'), (6, 'UNSUPPORTED'), (7, 'ERROR');"
    "CREATE TABLE phases(id INTEGER PRIMARY KEY, name TEXT NOT NULL);"
    "INSERT INTO phases VALUES (1, 'compile'), (2, 'translate'), (3, 'assemble'), (4, 'link'),"
    " (5, 'inspect'), (6, 'run'), (7, 'verify');"
    "CREATE TABLE statuses(id INTEGER PRIMARY KEY, name TEXT NOT NULL);"
    "INSERT INTO statuses VALUES (0, 'running'), (1, 'complete'), (2, 'incomplete');"

    // A run's number is never given out twice; its uid tells it apart from those of other databases.
    "CREATE TABLE runs(id INTEGER PRIMARY KEY AUTOINCREMENT, uid BLOB NOT NULL UNIQUE, revision TEXT,"
    " machine TEXT NOT NULL, started TEXT NOT NULL, ended TEXT, command TEXT NOT NULL,"
    " selection TEXT NOT NULL, shard INTEGER NOT NULL, shard_count INTEGER NOT NULL,"
    " check_excludes INTEGER NOT NULL, status INTEGER NOT NULL REFERENCES statuses, exit_status INTEGER,"
    " planned INTEGER NOT NULL, recorded INTEGER NOT NULL, imported INTEGER NOT NULL DEFAULT 0,"
    " pinned INTEGER NOT NULL DEFAULT 0);"
    "CREATE TABLE configurations(id INTEGER PRIMARY KEY, suite TEXT NOT NULL, toolchain TEXT NOT NULL,"
    " arch TEXT NOT NULL, optset TEXT NOT NULL, filetype TEXT NOT NULL, sandbox INTEGER NOT NULL,"
    " mattr TEXT NOT NULL, UNIQUE(suite, toolchain, arch, optset, filetype, sandbox, mattr));"
    "CREATE TABLE steps(run_id INTEGER REFERENCES runs, configuration_id INTEGER REFERENCES configurations,"
    " position INTEGER NOT NULL, source TEXT, version TEXT, error TEXT, planned INTEGER NOT NULL,"
    " PRIMARY KEY(run_id, configuration_id)) WITHOUT ROWID;"
    "CREATE INDEX steps_by_configuration ON steps(configuration_id, run_id);"
    "CREATE TABLE tools(id INTEGER PRIMARY KEY, role TEXT NOT NULL, command TEXT NOT NULL,"
    " version TEXT NOT NULL, digest TEXT NOT NULL, UNIQUE(role, command, version, digest));"
    "CREATE TABLE step_tools(run_id INTEGER, configuration_id INTEGER, position INTEGER,"
    " tool_id INTEGER NOT NULL REFERENCES tools,"
    " PRIMARY KEY(run_id, configuration_id, position)) WITHOUT ROWID;"

    "CREATE TABLE tests(id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);"
    "CREATE TABLE messages(id INTEGER PRIMARY KEY, text TEXT NOT NULL UNIQUE);"
    "CREATE TABLE logs(id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, zstd BLOB NOT NULL);"
    // A column costs a byte in every row, so one holds all the flags (see flags.h), and what few results have
    // lies in tables of its own.
    "CREATE TABLE results(run_id INTEGER, configuration_id INTEGER, test_id INTEGER REFERENCES tests,"
    " verdict INTEGER NOT NULL REFERENCES verdicts, phase INTEGER REFERENCES phases,"
    " reason_id INTEGER REFERENCES messages, notes_id INTEGER REFERENCES messages,"
    " flags INTEGER NOT NULL DEFAULT 0, compile_us INTEGER, translate_us INTEGER, link_us INTEGER,"
    " run_us INTEGER, text_bytes INTEGER, code_hash INTEGER,"
    " commands_id INTEGER REFERENCES logs, log_id INTEGER REFERENCES logs, instructions INTEGER,"
    " PRIMARY KEY(run_id, configuration_id, test_id)) WITHOUT ROWID;"
    "CREATE TABLE samples(run_id INTEGER, configuration_id INTEGER, test_id INTEGER, metric INTEGER,"
    " position INTEGER, value INTEGER NOT NULL,"
    " PRIMARY KEY(run_id, configuration_id, test_id, metric, position)) WITHOUT ROWID;"
    "CREATE TABLE remarks(run_id INTEGER, configuration_id INTEGER, test_id INTEGER, topic TEXT,"
    " text TEXT NOT NULL, PRIMARY KEY(run_id, configuration_id, test_id, topic)) WITHOUT ROWID;"

    // The runs that a merged run was made from.
    "CREATE TABLE shards(uid BLOB PRIMARY KEY, run_id INTEGER NOT NULL REFERENCES runs,"
    " shard INTEGER NOT NULL, machine TEXT NOT NULL, status INTEGER NOT NULL REFERENCES statuses) WITHOUT ROWID;";

// Each takes a file to the next format, starting from the oldest. The first makes the views.
static const char *const MIGRATIONS[] = {
    // Flags become part of a configuration, so the steps that had some move to configurations of their own.
    // `problem` says why a run did not get past its set-up.
    "DROP VIEW IF EXISTS outcomes;"
    "DROP VIEW IF EXISTS run_summaries;"
    "ALTER TABLE runs ADD COLUMN problem TEXT;"
    "CREATE TABLE wider(id INTEGER PRIMARY KEY, suite TEXT NOT NULL, toolchain TEXT NOT NULL,"
    " arch TEXT NOT NULL, optset TEXT NOT NULL, filetype TEXT NOT NULL, sandbox INTEGER NOT NULL,"
    " mattr TEXT NOT NULL, cflags TEXT NOT NULL, ldflags TEXT NOT NULL,"
    " UNIQUE(suite, toolchain, arch, optset, filetype, sandbox, mattr, cflags, ldflags));"
    "INSERT INTO wider SELECT *, '', '' FROM configurations;"
    "CREATE TEMP TABLE flagged AS SELECT run_id, configuration_id AS old, suite, toolchain, arch, optset,"
    " filetype, sandbox, mattr," SCHEMA_FLAGS("cflags") "," SCHEMA_FLAGS("ldflags")
    " FROM steps JOIN configurations ON id = configuration_id;"
    "INSERT OR IGNORE INTO wider SELECT NULL, suite, toolchain, arch, optset, filetype, sandbox, mattr,"
    " cflags, ldflags FROM flagged;"
    "CREATE TEMP TABLE moves(run_id INTEGER, old INTEGER, new INTEGER, PRIMARY KEY(run_id, old));"
    "INSERT INTO moves SELECT run_id, old, id FROM flagged NATURAL JOIN wider WHERE id != old;"
    SCHEMA_MOVE("steps") SCHEMA_MOVE("step_tools") SCHEMA_MOVE("results") SCHEMA_MOVE("samples")
    SCHEMA_MOVE("remarks")
    "DROP TABLE flagged;"
    "DROP TABLE moves;"
    "DROP TABLE configurations;"
    "ALTER TABLE wider RENAME TO configurations;"

    SCHEMA_OUTCOMES("")
    "CREATE VIEW run_summaries AS SELECT runs.id AS run_id, revision, machine, started,"
    " statuses.name AS status, planned, recorded, imported, pinned, problem"
    " FROM runs JOIN statuses ON statuses.id = runs.status;",

    "ALTER TABLE results ADD COLUMN origin_id INTEGER REFERENCES messages;",

    "ALTER TABLE results ADD COLUMN iteration_ps INTEGER;"
    "ALTER TABLE results ADD COLUMN others_id INTEGER REFERENCES messages;"
    "DROP VIEW outcomes;"
    SCHEMA_OUTCOMES(", iteration_ps / 1000.0 AS iteration_ns,"
                    " (SELECT text FROM messages WHERE id = others_id) AS other_metrics"),

    "ALTER TABLE results ADD COLUMN peak_memory INTEGER;"
    "DROP VIEW outcomes;"
    SCHEMA_OUTCOMES(", iteration_ps / 1000.0 AS iteration_ns,"
                    " (SELECT text FROM messages WHERE id = others_id) AS other_metrics,"
                    " peak_memory AS peak_memory_bytes"),
};
// clang-format on

static const int64_t SCHEMA_VERSION = SCHEMA_OLDEST_VERSION + COUNT_OF(MIGRATIONS);

// One statement reads all three facts, so that another process creating the file is not seen halfway.
static int64_t schema_check_version(Store *store, StoreMode mode) {
    int64_t version = database_execute(
        store,
        "SELECT CASE WHEN application_id = ? AND user_version > 0 THEN user_version"
        " WHEN application_id = 0 AND user_version = 0 AND NOT EXISTS (SELECT 1 FROM sqlite_schema) THEN 0"
        " ELSE -1 END FROM pragma_application_id, pragma_user_version",
        "i", (int64_t)SCHEMA_APPLICATION_ID);
    if (version < 0)
        database_fail(store, "this is not a tcrun database; name another file with --db");
    else if (version == 0 && mode == STORE_EXISTING)
        database_fail(store, "there are no runs here yet; 'tcrun run' records one");
    else if (version > 0 && version < SCHEMA_OLDEST_VERSION)
        database_fail(store, "a tcrun from before the first release wrote this database (format 1); "
                             "move it away to start a new one, or name another file with --db");
    else if (version > SCHEMA_VERSION)
        database_fail(store, text_format(&store->scratch,
                                         "a newer tcrun wrote this database (format %lld; this one reads up "
                                         "to %lld); upgrade tcrun, or name another file with --db",
                                         (long long)version, (long long)SCHEMA_VERSION));
    return version;
}

// SQLite does not wait for the lock that this change needs.
static void schema_enable_write_ahead_log(Store *store) {
    for (int tries = 0; tries < 1000; tries++) {
        if (sqlite3_exec(store->connection, "PRAGMA journal_mode = WAL", NULL, NULL, NULL) != SQLITE_BUSY)
            return;
        sqlite3_sleep(10);
    }
}

void schema_prepare(Store *store, StoreMode mode) {
    if (schema_check_version(store, mode) == SCHEMA_VERSION || store->failed)
        return;
    if (store->refusal)
        access_turn_to_copy(store);
    else
        schema_enable_write_ahead_log(store);
    database_begin_writing(store);
    int64_t version = schema_check_version(store, mode);
    if (version == 0 && !store->failed)
        database_run_script(store, OLDEST_TABLES);
    for (int64_t from = MAXIMUM(version, SCHEMA_OLDEST_VERSION); !store->failed && from < SCHEMA_VERSION;
         from++)
        database_run_script(store, MIGRATIONS[from - SCHEMA_OLDEST_VERSION]);
    database_run_script(store,
                        text_format(&store->scratch, "PRAGMA application_id = %d; PRAGMA user_version = %d",
                                    SCHEMA_APPLICATION_ID, (int)SCHEMA_VERSION));
}
