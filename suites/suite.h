// What a suite gives the runner: plain Test values, and a judgement of what a test printed.
// Everything that a suite returns lives in SuiteContext.arena. Suites never write into their source,
// and start processes only through SuiteHost.
#ifndef SUITES_SUITE_H
#define SUITES_SUITE_H

#include "support/file.h"
#include "support/progress.h"

typedef enum TestLanguage { TEST_LANGUAGE_C, TEST_LANGUAGE_CXX, TEST_LANGUAGE_FORTRAN } TestLanguage;

// The last step that a test takes. Each stops earlier than the one before.
typedef enum TestGoal {
    TEST_GOAL_RUN,
    TEST_GOAL_LINK,
    TEST_GOAL_COMPILE,    // -c
    TEST_GOAL_ASSEMBLY,   // -S
    TEST_GOAL_PREPROCESS, // -E
} TestGoal;

// Whether a test can be tried at all. Anything but READY comes with Test.reason.
typedef enum TestState { TEST_READY, TEST_UNSUPPORTED, TEST_BROKEN } TestState;

// Where the bitcode of a source goes, in a set that has a back end.
typedef enum TestBackEnds {
    TEST_BACK_END_TESTED,    // joined with the others of its kind, through the set's back end
    TEST_BACK_END_REFERENCE, // through llc, by itself
    TEST_BACK_END_BOTH,
} TestBackEnds;

typedef struct TestSource {
    const char *path; // absolute
    TestLanguage language;
    TextList flags; // follow the configuration's own, so they may override its -O level
    TestBackEnds back_ends;
} TestSource;

typedef VECTOR(TestSource) TestSourceList;

// A static library that is built as the test is. Its times are not the test's.
typedef struct TestLibrary {
    const char *name; // the word that stands for it among the link flags
    TestSourceList sources;
    const char *archiver;
} TestLibrary;

// An entry that the runner makes in the test's private working directory before the run.
typedef struct TestFile {
    const char *name;   // relative; parent directories are created
    const char *target; // absolute path of the file to copy, or NULL for a directory
} TestFile;

// One run of a test's program. Its paths are absolute, or relative to its own directory.
typedef struct TestRun {
    const char *directory;       // in plain form, inside the working directory; NULL for that itself
    TextList arguments;          // without the program itself
    const char *input;           // standard input; NULL for /dev/null
    const char *output, *errors; // files that take the streams; NULL for the runner's choice
} TestRun;

typedef VECTOR(TestRun) TestRunList;

typedef enum TestSubject { TEST_SUBJECT_DIAGNOSTICS, TEST_SUBJECT_ASSEMBLY, TEST_SUBJECT_OUTPUT } TestSubject;

enum { TEST_CHECK_ANY = -1 };

// What a test asks beyond that it builds and runs. Each check is a result of its own.
typedef struct TestCheck {
    const char *name;             // the test's, a space, and more; unique
    const char *refusal;          // why it is not made; or NULL
    const char *expected_failure; // the suite's own reason; or NULL
    const char *pattern;          // in the suite's syntax
    int matches;                  // how many it wants, or TEST_CHECK_ANY for at least one
    TestSubject subject : 8;
    bool is_left_out; // by the user's filters, so it is not recorded
} TestCheck;

// A plan holds one for each test and front end, and they are most of the runner's memory.
typedef struct Test {
    const char *name;
    TestState state : 8;
    TestGoal goal : 8;
    bool merge_output;              // in its runs, standard error goes into standard output
    bool is_invalid;                // it passes only if the compiler refuses it
    bool has_reports;               // its last run is for Suite.report, and so is never reused
    TestLanguage link_language : 8; // chooses the driver that links, unless it is C
    const char *reason;
    TextList notes; // recorded on the result: flags dropped, checks skipped

    TestSourceList sources; // those in Fortran are compiled one by one, as each may use the modules before it
    TextList link_flags;    // follow the objects; by default, any C++ source selects the C++ driver

    const struct TestExtras *extras; // may be NULL

    TextList command; // in a suite that builds itself: what to run, in place of sources and a program

    VECTOR(TestFile) files;
    const char
        *program_name;     // the executable, as FILE or WORKING_DIRECTORY/FILE; NULL for the runner's choice
    TestRunList runs;      // all but the last must exit with 0; none means one without arguments
    double timeout_factor; // scales the run's time limit; 0 means 1

    // The suite's own reason for expecting a failure while building, or while running; else NULL.
    const char *expected_build_failure, *expected_run_failure;

    VECTOR(TestCheck) checks;
    const void *expectation; // private to the suite
} Test;

typedef VECTOR(Test) TestList;

// How to start a worker: a long-lived process of a suite's own harness. See runner/engine/worker/session.h.
typedef struct SuiteHarness {
    TextList command;
    TextList variables;     // NAME=VALUE
    double silence_seconds; // how long it may say nothing; 0 for as long as a tool may run
    // A request's identity has all that its answer takes from the command and the environment.
    bool is_whole_identity;
} SuiteHarness;

typedef struct SuiteRequest {
    const SuiteHarness *harness;
    TextList words;
    TextList identity;   // all of the request that its answer depends on; none if it is never kept
    const char *group;   // the part of the harness that it concerns
    const char *pool;    // of which at most so many run at once; or NULL
    unsigned pool_depth; // 0 for any number
    bool is_light;       // its worker does little but ask for commands, and shares no device with another
} SuiteRequest;

typedef VECTOR(SuiteRequest) SuiteRequestList;

// What few tests need. The suite keeps it in the lasting arena.
typedef struct TestExtras {
    TextList back_end_flags; // for the set's own back end
    // Another program, which writes the test's standard input to the file that follows -o. It is built with
    // llc, and runs where SuiteToolchain.host says. May be NULL.
    const Test *generator;
    // A hosted test is a request, in place of sources and runs. If it has an origin, it has a result of its
    // own only if the worker fails it, and several may share a name. Otherwise its first report is its own
    // result.
    const SuiteRequest *request;
    const char *origin; // of its checks; see Result
    VECTOR(TestLibrary) libraries;
    TextList variables; // NAME=VALUE, for its runs
} TestExtras;

// A last run that ended by itself, within every limit. Its standard output was a file, opened without
// O_APPEND: some tests seek in it.
typedef struct TestOutcome {
    int exit_code; // valid if signal is 0
    int signal;
    const char *output_path, *errors_path; // complete standard output and standard error
    const char *directory;                 // the working directory
    Bytes records; // what a worker has printed for a hosted test, which has nothing else here
} TestOutcome;

typedef enum TestJudgement {
    TEST_PASSED,
    TEST_BAD_EXIT,   // fails in `run`; the runner describes the status
    TEST_BAD_OUTPUT, // fails in `verify`, with a reason
    TEST_UNJUDGED,   // ERROR, with a reason
    TEST_FAILED,     // fails in `run`, with a reason
    // For a suite whose own harness gives verdicts. Each comes with a reason.
    TEST_TIMED_OUT,
    TEST_FAILED_AS_EXPECTED,
    TEST_PASSED_UNEXPECTEDLY,
    TEST_FLAKY,
    TEST_NOT_APPLICABLE,
} TestJudgement;

// What checks are made on. Whatever the test did not get as far as has no `data`, or is NULL.
typedef struct TestEvidence {
    Bytes diagnostics; // all that the build printed
    Bytes assembly;    // of the first source
    const TestOutcome *run;
} TestEvidence;

typedef struct TestFinding {
    TestJudgement judgement;
    const char *reason;
} TestFinding;

typedef enum TestStage { TEST_STAGE_COMPILE, TEST_STAGE_RUN, TEST_STAGE_LINK, TEST_STAGE_VERIFY } TestStage;

typedef struct TestTime {
    bool is_known;
    long long microseconds;
    bool is_reused, is_warm;
} TestTime;

typedef VECTOR(long long) TestSamples;

// A check that no plan knew of, as a harness reports one.
typedef struct TestReport {
    const char *name; // whole; it may repeat
    TestFinding finding;
    Bytes log;                         // without one, a check that does not pass takes its test's
    Bytes commands;                    // without them, it takes its test's
    TestTime times[TEST_STAGE_VERIFY]; // of the commands since the check before
    TestStage stage;                   // where a hosted check would fail
    unsigned trailing_spaces;          // that were cut from its name
    TestSamples run_samples;           // in microseconds, if it was timed several times
    long long text_bytes;              // 0 if unknown
    const char *code_hash;             // may be NULL
    // Only for a micro-benchmark.
    long long iteration_picoseconds; // 0 if unknown
    const char *other_metrics;       // see Result
} TestReport;

typedef VECTOR(TestReport) TestReportList;

// The compiler that tests are discovered for. Back ends do not matter here, so configurations that
// share a front end share a list.
typedef struct SuiteToolchain {
    const char *arch;         // x86-32
    const char *triple;       // i686-linux-gnu
    const char *compiler;     // clang-14
    TextList cc, cxx;         // drivers with the target's flags, without -O; cxx is empty if there is none
    TextList link_flags;      // what the drivers need to link for the target
    TextList run_prefix;      // emulator or wrapper; empty for a native run
    const char *optimization; // -O3
    TextList flags;           // all that precedes a C source's own flags, the opt set's included
    // For a platform that runs only the translator's code: its drivers tell what would link, and this one
    // makes programs that run. Else NULL.
    const struct SuiteToolchain *host;
    bool has_back_end; // so it takes only what clang compiles
    bool is_cmake_set; // the opt set has no level, and leaves all choices to the suite's CMake
    TextList fortran_link_flags;
    // Only for a hosted suite, though SuiteSource.needs_fortran also gets that driver.
    const char *tool, *board;
    const char *machine; // the compiler's own name for its target
    TextList fortran;    // a driver; may be empty
    bool is_wrapped;     // the run prefix is no emulator that we know
    double run_seconds;  // the time limit of one run
} SuiteToolchain;

typedef struct SuiteCommandResult {
    int status;         // the exit code, or 128 + signal
    const char *output; // both streams
    bool is_reused;     // it comes from the cache
} SuiteCommandResult;

#define SUITE_PROBE_OUTPUT "probe"

// A question that is put to a toolchain by building a program in an empty directory, and perhaps running it.
typedef struct SuiteProbe {
    const char *source_name, *source;
    TextList build; // reads the source by its name, and writes SUITE_PROBE_OUTPUT
    TextList run;   // may be empty
    double timeout_seconds;
    // Whether the result may be given again for as long as no file that the commands used changes. NULL for
    // never.
    bool (*is_answer)(const SuiteCommandResult *result, bool has_run);
} SuiteProbe;

typedef struct SuiteAnswer {
    Bytes output;
    const char *failure; // why the worker did not finish; or NULL
    const char *errors;  // what it then printed on its standard error
} SuiteAnswer;

typedef struct SuiteListener {
    void *self;
    // The answer and the arena last only for the call. If it returns false, it has set the error.
    bool (*take)(void *self, Arena *arena, size_t index, const SuiteAnswer *answer);
} SuiteListener;

// The options for a hosted harness, in DejaGnu's words.
typedef struct HarnessSettings {
    TextList tools, boards;
    TextList parts; // --exp
    TextList flags;
} HarnessSettings;

// The board that runs programs as the target of a configuration does.
#define HARNESS_OWN_BOARD "unix"

// Whether it is that one, or a variation such as unix/-m32.
static inline bool harness_board_is_own(const char *board) {
    return text_equal(board, HARNESS_OWN_BOARD) || text_starts_with(board, HARNESS_OWN_BOARD "/");
}

// Whether the tool is one of GCC's compilers, which --cc names. Any other is found by its own testsuite.
static inline bool harness_tool_is_gcc(const char *tool) {
    return text_equal(tool, "gcc") || text_equal(tool, "g++") || text_equal(tool, "gfortran") ||
           text_equal(tool, "objc") || text_equal(tool, "obj-c++");
}

typedef struct SuiteHost {
    void *self;
    // Runs a command to its end. False if it could not start, timed out or was interrupted.
    bool (*execute)(void *self, const TextList *command, const char *directory, double timeout_seconds,
                    SuiteCommandResult *result, Error *error);
    // The same for a probe. `result` is that of the last command that ran.
    bool (*probe)(void *self, const SuiteProbe *probe, SuiteCommandResult *result, Error *error);
    // Has workers answer the requests, in any order and from the cache where it can.
    bool (*ask)(void *self, const SuiteRequestList *requests, SuiteListener listener, Error *error);
    Progress progress; // for slow set-up work
    // Whether the user's filters keep a test, so that a suite can skip work for the others.
    bool (*selects)(void *self, const char *test_name);
    // The filters may keep a test for the name of a check, so list every test that may have Test.checks.
    bool selects_checks;
} SuiteHost;

typedef struct SuiteContext {
    Arena *arena;
    SuiteHost host;
    const char *data_directory;           // the installed suites/ tree: NAME/sample, NAME/known-failures
    const char *cache_directory;          // outlives the run, and is shared with concurrent runs
    const char *scratch_directory;        // private to this run
    TextList directories;                 // --dir; empty for the suite's default set
    TextList options;                     // KEY=VALUE settings of the suite, from the config
    const HarnessSettings *harness;       // as the user gave them
    const TextList *only_parts;           // of the harness, for the discovery in hand; NULL for all
    size_t toolchain_count;               // how many `discover` will be called for
    TextList cmake_caches, cmake_defines; // -C and -D
    const TestList *earlier_tests; // what the last `discover` gave, whose storage the next may share; or NULL
} SuiteContext;

typedef struct SuiteSource {
    const char *root;        // absolute, unpacked
    const char *version;     // gcc-12.2.0, builtin, or "unknown"
    TextList known_failures; // paths of the shipped lists that describe this version
    const char *program;     // the harness of a suite that builds itself, to be recorded among the tools
    TextList cmake_options;  // those that are to be recorded among the tools
    bool needs_fortran;
} SuiteSource;

typedef struct Suite {
    const char *name;       // llvm-testsuite
    const char *step_name;  // llvm-test-suite
    const char *summary;    // one line for --help
    double timeout_seconds; // default limit for one native run
    bool builds_itself;     // opt sets do not apply, and its SuiteToolchain has only `arch` and `triple`
    bool joins_sources;   // it may be named several times, and is then given its sources separated by colons
    bool needs_reference; // its sources go through both llc and the translator, so only _sz sets apply
    bool takes_cmake_options;
    bool records_sizes; // of each executable and its sections
    // Only for a hosted suite, which has a step for each tool on each board, in place of opt sets.
    bool (*settle_harness)(Arena *arena, const HarnessSettings *given, HarnessSettings *settled,
                           Error *error);
    // `source` is what the user gave, or NULL for the suite's default.
    bool (*open)(SuiteContext *context, const char *source, SuiteSource *opened, Error *error);
    // Lists the selected tests, sorted by name; or if it is hosted, in the harness's order.
    bool (*discover)(SuiteContext *context, const SuiteSource *source, const SuiteToolchain *toolchain,
                     TestList *tests, Error *error);
    // `reason` is one line in `arena`.
    TestJudgement (*verify)(Arena *arena, const Test *test, const TestOutcome *outcome, const char **reason);
    // Appends all that `verify` takes from Test.expectation: facts as text, and the absolute paths of the
    // files that it reads outside the working directory. Without this, no run of the suite is reused.
    void (*criteria)(Arena *arena, const Test *test, TextList *facts, TextList *files);
    // For tests with checks. Sets the finding of each that can be made, and leaves the others.
    void (*check)(Arena *arena, const Test *test, const TestEvidence *evidence, TestFinding *findings);
    // For a hosted suite, or one with tests that have reports; else NULL.
    void (*report)(Arena *arena, const Test *test, const TestOutcome *outcome, TestReportList *reports);
    // Whether the checks account for all the errors of a compiler that failed. If not, it may give a reason.
    // NULL if they never do.
    bool (*expects_errors)(Arena *arena, const Test *test, Bytes diagnostics, const char **reason);
} Suite;

// NULL past the last suite.
const Suite *suite_at(size_t index);
// NULL if there is no such suite.
const Suite *suite_find(const char *name);

#endif
