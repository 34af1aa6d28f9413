// A new file gets the tables of the oldest format and then every migration, so it cannot differ from an
// upgraded one. A released format never changes.
//
// All that repeats from night to night is stored once: names, reasons and tools by value; commands and logs
// by digest, compressed; and results in strips.
#include "results/migration.h"

#include "results/strip.h"

// For the migration to format 3. A named toolchain's flags come before the user's, as in
// step_record_read_flags.
#define MIGRATION_FLAGS_OF_ROLE(role) \
    "coalesce((SELECT command FROM step_tools AS used JOIN tools ON tools.id = tool_id WHERE role = '" role \
    "' AND used.run_id = steps.run_id AND used.configuration_id = steps.configuration_id), '')"
#define MIGRATION_FLAGS(name) \
    " trim(" MIGRATION_FLAGS_OF_ROLE("its " name) " || ' ' || " MIGRATION_FLAGS_OF_ROLE(name) ") AS " name
#define MIGRATION_MOVE(table) \
    "UPDATE " table " SET configuration_id = (SELECT new FROM moves WHERE moves.run_id = " table ".run_id" \
    " AND old = configuration_id) WHERE (run_id, configuration_id) IN (SELECT run_id, old FROM moves);"

// clang-format off
// A result's field, from its row or else from its sheet's strip (see strip.c).
#define MIGRATION_PACKED(field) \
    "(SELECT CAST(substr(data, nullif(instr(data, mark), 0) + 1, 20) AS INTEGER) FROM strips" \
    " WHERE strips.id = sheets." field ")"
#define MIGRATION_FIELD(field) " coalesce(results." field ", " MIGRATION_PACKED(field) ")"
#define MIGRATION_LOOK_UP(column, table, field) " (SELECT " column " FROM " table " WHERE id =" MIGRATION_FIELD(field) ")"
#define MIGRATION_OPEN_SHEET(name, event) \
    "CREATE TRIGGER " name " AFTER " event " ON results WHEN new.test_id > 0 BEGIN" \
    " INSERT INTO sheets(run_id, configuration_id, number)" \
    " VALUES (new.run_id, new.configuration_id, new.test_id >> 7) ON CONFLICT DO NOTHING; END;"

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

// Each takes a file to the next format, starting from the oldest.
static const char *const MIGRATIONS[] = {
    // Flags become part of a configuration, so the steps that had some move to configurations of their own.
    // `problem` says why a run did not get past its set-up.
    "ALTER TABLE runs ADD COLUMN problem TEXT;"
    "CREATE TABLE wider(id INTEGER PRIMARY KEY, suite TEXT NOT NULL, toolchain TEXT NOT NULL,"
    " arch TEXT NOT NULL, optset TEXT NOT NULL, filetype TEXT NOT NULL, sandbox INTEGER NOT NULL,"
    " mattr TEXT NOT NULL, cflags TEXT NOT NULL, ldflags TEXT NOT NULL,"
    " UNIQUE(suite, toolchain, arch, optset, filetype, sandbox, mattr, cflags, ldflags));"
    "INSERT INTO wider SELECT *, '', '' FROM configurations;"
    "CREATE TEMP TABLE flagged AS SELECT run_id, configuration_id AS old, suite, toolchain, arch, optset,"
    " filetype, sandbox, mattr," MIGRATION_FLAGS("cflags") "," MIGRATION_FLAGS("ldflags")
    " FROM steps JOIN configurations ON id = configuration_id;"
    "INSERT OR IGNORE INTO wider SELECT NULL, suite, toolchain, arch, optset, filetype, sandbox, mattr,"
    " cflags, ldflags FROM flagged;"
    "CREATE TEMP TABLE moves(run_id INTEGER, old INTEGER, new INTEGER, PRIMARY KEY(run_id, old));"
    "INSERT INTO moves SELECT run_id, old, id FROM flagged NATURAL JOIN wider WHERE id != old;"
    MIGRATION_MOVE("steps") MIGRATION_MOVE("step_tools") MIGRATION_MOVE("results") MIGRATION_MOVE("samples")
    MIGRATION_MOVE("remarks")
    "DROP TABLE flagged;"
    "DROP TABLE moves;"
    "DROP TABLE configurations;"
    "ALTER TABLE wider RENAME TO configurations;",

    "ALTER TABLE results ADD COLUMN origin_id INTEGER REFERENCES messages;",

    "ALTER TABLE results ADD COLUMN iteration_ps INTEGER;"
    "ALTER TABLE results ADD COLUMN others_id INTEGER REFERENCES messages;",

    // Runs that have ended are packed (see pack.h). This leaves them all in rows, so it moves no result.
    "ALTER TABLE results ADD COLUMN peak_memory INTEGER;"
    "ALTER TABLE runs ADD COLUMN stamp INTEGER;"
    "CREATE TABLE strips(id INTEGER PRIMARY KEY, digest INTEGER NOT NULL, data BLOB NOT NULL);"
    "CREATE INDEX strips_by_digest ON strips(digest);"
    "CREATE TABLE slots(id INTEGER PRIMARY KEY, mark BLOB NOT NULL);"
    // A sheet's number is its tests' ids without the lowest seven bits. The other columns are ids of strips.
    "CREATE TABLE sheets(run_id INTEGER, configuration_id INTEGER, number INTEGER, verdict, phase, reason_id,"
    " notes_id, origin_id, others_id, commands_id, log_id, code_hash, compile_us, translate_us, link_us,"
    " run_us, text_bytes, instructions, iteration_ps, peak_memory, reused, timings, spelling,"
    " PRIMARY KEY(run_id, configuration_id, number)) WITHOUT ROWID;"
    "INSERT OR IGNORE INTO sheets(run_id, configuration_id, number)"
    " SELECT run_id, configuration_id, test_id >> 7 FROM results;"
    MIGRATION_OPEN_SHEET("result_added", "INSERT") MIGRATION_OPEN_SHEET("result_renamed", "UPDATE OF test_id")
    "CREATE TABLE tallies(run_id INTEGER, configuration_id INTEGER, verdict INTEGER, count INTEGER NOT NULL,"
    " PRIMARY KEY(run_id, configuration_id, verdict)) WITHOUT ROWID;"
    // Derived from the rest, and safe to empty (see trend/checkpoint.h).
    "CREATE TABLE checkpoints(id INTEGER PRIMARY KEY, machine TEXT NOT NULL, configuration_id INTEGER NOT NULL,"
    " run_count INTEGER NOT NULL, digest INTEGER NOT NULL, UNIQUE(machine, configuration_id));"
    "CREATE TABLE checkpoint_parts(checkpoint_id INTEGER NOT NULL REFERENCES checkpoints,"
    " number INTEGER NOT NULL, zstd BLOB NOT NULL, UNIQUE(checkpoint_id, number));",
};

// They need nothing but plain SQLite. `outcomes` is no UNION, which would make SQLite read every column of every
// row before it counts or groups any. Its tests and sheets are joined both ways, so that either leads to the other.
// The likelihoods and plus signs say that a step has many sheets. Else a join of two runs pairs every sheet of one
// with every sheet of the other.
static const char VIEWS[] =
    "CREATE VIEW outcomes AS SELECT steps.run_id, revision, suite, tests.name AS test, toolchain, arch, optset,"
    " filetype, sandbox, mattr, verdicts.name AS verdict,"
    MIGRATION_LOOK_UP("name", "phases", "phase") " AS phase,"
    MIGRATION_LOOK_UP("text", "messages", "reason_id") " AS reason,"
    " coalesce(flags & 1, " MIGRATION_PACKED("reused") ", 0) AS reused,"
    MIGRATION_FIELD("compile_us") " / 1000.0 AS compile_ms,"
    MIGRATION_FIELD("translate_us") " / 1000.0 AS translate_ms,"
    MIGRATION_FIELD("link_us") " / 1000.0 AS link_ms,"
    MIGRATION_FIELD("run_us") " / 1000.0 AS run_ms,"
    " CAST(" MIGRATION_FIELD("text_bytes") " AS INTEGER) AS text_bytes,"
    " CAST(" MIGRATION_FIELD("instructions") " AS INTEGER) AS instructions, cflags, ldflags,"
    MIGRATION_FIELD("iteration_ps") " / 1000.0 AS iteration_ns,"
    MIGRATION_LOOK_UP("text", "messages", "others_id") " AS other_metrics,"
    " CAST(" MIGRATION_FIELD("peak_memory") " AS INTEGER) AS peak_memory_bytes"
    " FROM steps JOIN runs ON runs.id = steps.run_id"
    " JOIN configurations ON configurations.id = steps.configuration_id"
    " JOIN sheets ON likelihood(sheets.run_id = +steps.run_id, 0.1)"
    " AND likelihood(sheets.configuration_id = +steps.configuration_id, 0.01)"
    " JOIN tests ON likelihood(tests.id >= number << 7, 0.01) AND likelihood(tests.id < (number + 1) << 7, 0.01)"
    " AND number = tests.id >> 7"
    " CROSS JOIN slots ON slots.id = tests.id & 127"
    " LEFT JOIN results ON results.run_id = steps.run_id AND results.configuration_id = steps.configuration_id"
    " AND test_id = tests.id"
    " CROSS JOIN verdicts ON verdicts.id =" MIGRATION_FIELD("verdict") ";"

    "CREATE VIEW run_summaries AS SELECT runs.id AS run_id, revision, machine, started,"
    " statuses.name AS status, planned, recorded, imported, pinned, problem"
    " FROM runs JOIN statuses ON statuses.id = runs.status;";
// clang-format on

_Static_assert(MIGRATION_OLDEST_FORMAT + COUNT_OF(MIGRATIONS) == MIGRATION_NEWEST_FORMAT,
               "a script for each format");

void migration_apply(Store *store, int64_t format) {
    database_run_script(store, format ? "DROP VIEW IF EXISTS outcomes; DROP VIEW IF EXISTS run_summaries"
                                      : OLDEST_TABLES);
    for (format = MAXIMUM(format, MIGRATION_OLDEST_FORMAT); format < MIGRATION_NEWEST_FORMAT; format++)
        database_run_script(store, MIGRATIONS[format - MIGRATION_OLDEST_FORMAT]);
    for (int64_t slot = 0; slot < STRIP_LENGTH; slot++)
        database_execute(store, "REPLACE INTO slots VALUES (?, ?)", "ib", slot,
                         (Bytes){&(char){(char)(STRIP_FIRST_MARK + slot)}, 1});
    database_run_script(store, VIEWS);
}
