// The plain values that describe runs and their results. They own nothing.
#ifndef RESULTS_RESULT_H
#define RESULTS_RESULT_H

#include "support/secret.h"

#include <stdint.h>

// Databases hold the numbers of these three enums: only append, and add a migration that names the new one.
typedef enum Verdict {
    VERDICT_PASS,
    VERDICT_FAIL,
    VERDICT_XFAIL,
    VERDICT_XPASS,
    VERDICT_FLAKY,
    VERDICT_TIMEOUT,
    VERDICT_UNSUPPORTED,
    VERDICT_ERROR,
    VERDICT_COUNT
} Verdict;

// That of a test which a step lacks.
#define VERDICT_ABSENT VERDICT_COUNT

typedef enum Phase {
    PHASE_NONE,
    PHASE_COMPILE,
    PHASE_TRANSLATE,
    PHASE_ASSEMBLE,
    PHASE_LINK,
    PHASE_INSPECT,
    PHASE_RUN,
    PHASE_VERIFY,
    PHASE_COUNT
} Phase;

typedef enum RunStatus { RUN_RUNNING, RUN_COMPLETE, RUN_INCOMPLETE, RUN_STATUS_COUNT } RunStatus;

// Times are CPU microseconds.
typedef enum Metric {
    METRIC_COMPILE,
    METRIC_TRANSLATE,
    METRIC_LINK,
    METRIC_RUN,
    METRIC_TEXT_BYTES,
    METRIC_INSTRUCTIONS, // retired by the run phase
    METRIC_ITERATION,    // of a micro-benchmark, as it timed itself; in picoseconds
    METRIC_PEAK_MEMORY,  // the largest resident size among its compile and translate jobs, in bytes
    METRIC_COUNT
} Metric;

enum { METRIC_TIME_COUNT = METRIC_RUN + 1 };

// Flags that say how a time was taken. Times are compared only where their flags are equal, and never if
// reused.
enum {
    TIMING_WARM = 1 << 0,   // by a tool that was already loaded, or a linker called without its driver
    TIMING_ALONE = 1 << 1,  // with nothing else running
    TIMING_REUSED = 1 << 2, // by an earlier run: the job came from the cache
};

// Ordered, so that the worst of several is their maximum.
typedef enum Severity { SEVERITY_GOOD, SEVERITY_WARNING, SEVERITY_FAILURE, SEVERITY_ERROR } Severity;

typedef struct Measure {
    bool known;
    int64_t value;
} Measure;

typedef VECTOR(int64_t) SampleList;

// Among the other metrics of a program with micro-benchmarks: how many it has.
#define RESULT_BENCHMARK_COUNT "MicroBenchmarks"

typedef struct Result {
    const char *test;
    Verdict verdict;
    Phase phase;        // where it failed
    const char *reason; // one line, or NULL
    const char *notes;  // lines, or NULL
    bool reused; // the verdict came from the cache, though a phase before it may have been timed afresh
    Measure metrics[METRIC_COUNT];
    uint8_t timings[METRIC_TIME_COUNT]; // the instruction count shares the run's TIMING_REUSED
    SampleList samples[METRIC_COUNT];   // empty unless repeated; the metric is then their minimum
    Measure code_hash;
    // A JSON object of what has no Metric: sizes under lit's names, or all that a micro-benchmark said of
    // itself. May be NULL.
    const char *other_metrics;
    Bytes commands; // a shell script that repeats the test in an empty directory
    Bytes log;
    // Of a check that a hosted harness has named: the part of the harness that it came from, then "=" and its
    // test, unless that is the whole part. Else NULL.
    const char *origin;
    bool is_repeat;          // we have numbered its name, as in "NAME #2"
    uint8_t trailing_spaces; // that followed the name where a harness gave it
} Result;

typedef struct ToolRecord {
    const char *role, *command, *version, *digest;
} ToolRecord;

typedef VECTOR(ToolRecord) ToolRecordList;

typedef struct Tally {
    size_t verdicts[VERDICT_COUNT];
    size_t reused;
} Tally;

// The opt set of a hosted step is its tool and its board, as in "check-gcc,unix/-m32".
#define OPTSET_TOOL_PREFIX "check-"

// One suite in one configuration. What an imported file does not say reads STEP_UNKNOWN.
#define STEP_UNKNOWN "unknown"

// The tool that stands for the user's options for CMake, which count as flags.
#define STEP_ROLE_CMAKE "CMake options"

// In a toolchain's name, between the compiler and the label of one build of it: "gcc-12~patched".
#define TOOLCHAIN_LABEL_MARK '~'

typedef struct StepRecord {
    int64_t id; // given by the store; the same in every run
    const char *suite, *toolchain, *arch, *optset, *filetype, *mattr;
    bool sandbox;
    const char *cflags, *ldflags; // as a shell would read them; "" or NULL for none
    const char *source, *version;
    const char *error; // why the step could not be tried, or NULL
    size_t planned;
    ToolRecordList tools;
    Tally tally;    // counted, not stored
    bool has_rival; // another step of its run is alike, so that only the toolchain tells which is meant
} StepRecord;

typedef VECTOR(StepRecord) StepRecordList;

typedef struct RunRecord {
    int64_t id;
    const char *revision; // may be NULL
    const char *machine, *started, *command;
    const char *selection;       // the options that left tests out, apart from --shard; "" for none
    unsigned shard, shard_count; // shard 0 is a run that was merged from shards
    bool check_excludes;
    bool imported, pinned;
    RunStatus status;
    const char *problem; // why it did not get past its set-up, or NULL
    size_t planned, recorded;
    Measure seconds, exit_status; // known once the run has ended by itself
    // Random, and renewed whenever its results are written in this database. 0 while they may yet change.
    int64_t stamp;
} RunRecord;

const char *verdict_name(Verdict verdict);
// NULL for PHASE_NONE.
const char *phase_name(Phase phase);
const char *run_status_name(RunStatus status);

// The column of `outcomes`, such as "run_ms".
const char *metric_name(Metric metric);
// Such as "run time".
const char *metric_title(Metric metric);
// A stored value in the unit of that column.
double metric_in_public_unit(Metric metric, double value);
// A stored time in seconds.
double metric_in_seconds(Metric metric, double value);
// Such as "4.12 ms" or "1024 bytes".
char *metric_describe(Arena *arena, Metric metric, double value);

static inline bool metric_is_time(Metric metric) {
    return metric <= METRIC_RUN || metric == METRIC_ITERATION;
}

// Only a change of code can make a regression in it.
static inline bool metric_follows_code(Metric metric) {
    return metric == METRIC_RUN || metric == METRIC_INSTRUCTIONS || metric == METRIC_ITERATION;
}

// The TIMING_ flags that bear on a metric. A size is exact, so it has none.
static inline unsigned metric_timing(const uint8_t *timings, Metric metric) {
    if (metric_is_time(metric))
        return timings[MINIMUM(metric, METRIC_RUN)];
    if (metric == METRIC_PEAK_MEMORY)
        return (timings[METRIC_COMPILE] | timings[METRIC_TRANSLATE]) & (TIMING_WARM | TIMING_REUSED);
    return metric == METRIC_INSTRUCTIONS ? timings[METRIC_RUN] & TIMING_REUSED : 0;
}

// The same of a result. One that is reused, and does not say which of its times are, has only reused times.
unsigned result_timing(const Result *result, Metric metric);

// The metric, unless an earlier run measured it. A size is never stale.
Measure result_fresh_metric(const Result *result, Metric metric);

// The copy shares no memory with the original.
Result result_copy(Arena *arena, const Result *result);
// Takes the secrets out of its texts and logs.
void result_mask(Arena *arena, const SecretList *secrets, Result *result);

// Without the directories of the file that it begins with. A check's pattern may hold slashes of its own.
const char *result_short_name(const char *name);

// The values of an option in the run's `selection`.
TextList run_record_selected(Arena *arena, const RunRecord *run, const char *option);
// The run was meant to have every test of its steps, and has.
bool run_record_is_whole(const RunRecord *run);

// The test did what it should, whether or not a list expected that.
static inline bool verdict_passed(Verdict verdict) {
    return verdict == VERDICT_PASS || verdict == VERDICT_XPASS || verdict == VERDICT_FLAKY;
}

// It did not, and no list excuses that.
static inline bool verdict_failed(Verdict verdict) {
    return verdict == VERDICT_FAIL || verdict == VERDICT_TIMEOUT || verdict == VERDICT_ERROR;
}

// As a set of bits.
enum { VERDICTS_FAILED = 1 << VERDICT_FAIL | 1 << VERDICT_TIMEOUT | 1 << VERDICT_ERROR };

Severity verdict_severity(Verdict verdict, bool check_excludes);
int severity_exit_status(Severity severity);

size_t tally_total(const Tally *tally);
// "12 passed, 1 failed".
char *tally_describe(Arena *arena, const Tally *tally);

// NULL if the step has none in that role.
const ToolRecord *step_record_tool(const StepRecord *step, const char *role);
// Sets the flags from the tools: those of a named toolchain, and then the user's.
void step_record_read_flags(Arena *arena, StepRecord *step);
// "cflags=-ffast-math ldflags=-static", without the empty ones.
const char *step_record_flags(Arena *arena, const StepRecord *step);

// Where its programs ran, as a known-failures list says it.
const char *step_record_platform(const StepRecord *step);

// Whether a result named "FILE CHECK" may be one check of the test FILE.
bool step_record_has_checks(const StepRecord *step);

bool step_record_same_flags(const StepRecord *a, const StepRecord *b);
// They differ at most in the compiler and its flags.
bool step_record_alike(const StepRecord *a, const StepRecord *b);
void step_records_find_rivals(StepRecordList *steps);
// How many of the steps before it are alike: the position of its compiler among those of its run.
size_t step_record_rank(const StepRecordList *steps, const StepRecord *step);
// NULL if the toolchain has no label.
const char *step_record_build_label(const StepRecord *step);
// Whether both toolchains have a label, and the same. Then they are one line of builds, whatever the version.
bool step_record_same_label(const StepRecord *a, const StepRecord *b);
bool step_record_same_configuration(const StepRecord *a, const StepRecord *b);
// "x86-32 O3f,O2b_sz", and then "asm", "sandbox" or "sse4.1" where they differ from the default.
const char *step_record_configuration(Arena *arena, const StepRecord *step);
// That between the suite and the compiler with its flags, without what is unknown.
const char *step_record_label(Arena *arena, const StepRecord *step);

// Why a step says nothing or too little about its toolchain, whatever its verdicts; else NULL.
const char *step_record_problem(Arena *arena, const StepRecord *step);
Severity step_record_severity(const StepRecord *step, bool check_excludes);

#endif
