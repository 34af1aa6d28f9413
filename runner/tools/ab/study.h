// What is known of two sides, A and B, test by test. One arena owns all of it.
#ifndef RUNNER_TOOLS_AB_STUDY_H
#define RUNNER_TOOLS_AB_STUDY_H

#include "runner/plan/plan.h"

enum { STUDY_A, STUDY_B, STUDY_SIDES };

// Where one metric of one test stands.
typedef enum Standing {
    STANDING_ABSENT,     // the test has no such metric
    STANDING_EXACT,      // one look tells it
    STANDING_SAME,       // both sides do the same work, so it is not sampled
    STANDING_SAMPLED,    // or is to be
    STANDING_TOO_SMALL,  // to measure
    STANDING_SELF_TIMED, // a micro-benchmark, which runs for as long as it likes
    STANDING_COUNT
} Standing;

// The two sides' samples at one index are a pair: they were taken one after the other.
typedef struct Series {
    Standing standing;
    bool is_coarse; // the page cache may favour a side
    SampleList values[STUDY_SIDES], instructions[STUDY_SIDES];
    VECTOR(size_t) regular; // the pairs that were not taken because the test looked changed
} Series;

typedef struct StudyStep {
    const PlanGroup *group;
    const Configuration *configuration;
    const StepRecord *record;
} StudyStep;

// A step of A, and the one of B that it is set against.
typedef struct StudyPair {
    StudyStep sides[STUDY_SIDES];
    Table tests; // StudyTest, by name
} StudyPair;

// A test that has passed on both sides.
typedef struct StudyTest {
    const char *name;
    const StudyPair *pair;
    const Test *tests[STUDY_SIDES];
    Series *series[METRIC_COUNT]; // NULL for one that is absent
    const Result *failure;        // of a sample, after which the test counts for nothing; or NULL
    size_t failed_side;
} StudyTest;

// The metrics of a test that one sample gives together.
typedef struct Subject {
    StudyTest *test;
    unsigned metrics;         // a bit for each
    size_t pairs, follow_ups; // the latter are among the former
    double seconds;           // that they have taken
} Subject;

typedef struct VerdictDifference {
    const StudyPair *pair;
    const char *test;
    Verdict verdicts[STUDY_SIDES]; // VERDICT_COUNT where a side lacks the test
    const char *reason;            // or NULL
} VerdictDifference;

typedef struct Study {
    Arena *arena;
    VECTOR(StudyPair *) pairs;
    VECTOR(StudyTest *) tests;
    VECTOR(Subject) subjects;
    VECTOR(VerdictDifference) differences;
    size_t results, failing; // on either side; and those that fail on both
    size_t errors;           // on either side
    bool allows_instructions;
    bool has_counts[METRIC_COUNT], lacks_counts[METRIC_COUNT]; // of instructions, in some sample
    size_t samples;                                            // in pairs
    double seconds;                                            // of sampling
    bool is_out_of_time;
    const char *pinned_file; // of a tool, which made some series coarse; or NULL
} Study;

static inline const char *study_side_name(size_t side) {
    return side == STUDY_A ? "A" : "B";
}

static inline Standing study_standing(const StudyTest *test, Metric metric) {
    return test->failure || !test->series[metric] ? STANDING_ABSENT : test->series[metric]->standing;
}

static inline size_t study_count_sampled(const Study *study, Metric metric) {
    size_t count = 0;
    VECTOR_EACH (test, &study->tests)
        count += study_standing(*test, metric) == STANDING_SAMPLED;
    return count;
}

// Whether instructions stand for this time. A mean must not mix two measures.
static inline bool study_counts(const Study *study, Metric metric) {
    return study->allows_instructions && study->has_counts[metric] && !study->lacks_counts[metric];
}

static inline bool subject_has(const Subject *subject, Metric metric) {
    return subject->metrics >> metric & 1;
}

// One side compiles in one step and the other in two, so compile time must include translation.
static inline bool study_joins_translation(const StudyPair *pair) {
    return !pair->sides[STUDY_A].configuration->back != !pair->sides[STUDY_B].configuration->back;
}

#endif
