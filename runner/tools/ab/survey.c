#include "runner/tools/ab/survey.h"

#include "runner/tools/ab/measure.h"
#include "suites/common/tests.h"

// Below this, a run is mostly the start of a process.
enum { SURVEY_LEAST_RUN_MICROSECONDS = 2000 };

// What a test's results say together. Only a hosted test has several that count.
typedef struct Outline {
    const Test *tests[STUDY_SIDES];
    Measure metrics[STUDY_SIDES][METRIC_COUNT], code_hashes[STUDY_SIDES];
    size_t passes[STUDY_SIDES];
    bool is_unfit; // to be measured
} Outline;

typedef struct Surveyor {
    Arena arena;
    Context *context;
    Study *study;
    StudyPair *pair;
    size_t side; // whose results are being read
    VECTOR(VerdictDifference *) rows;
    Table rows_by_name, outlines;
} Surveyor;

static const char *survey_key(const Test *test) {
    return tests_origin(test) ? tests_origin(test) : test->name;
}

static void survey_list_tests(Surveyor *surveyor, size_t side) {
    VECTOR_EACH (test, &surveyor->pair->sides[side].group->tests) {
        if (!table_get(&surveyor->outlines, survey_key(test)))
            table_put(&surveyor->arena, &surveyor->outlines, survey_key(test),
                      ARENA_NEW(&surveyor->arena, Outline));
        ((Outline *)table_get(&surveyor->outlines, survey_key(test)))->tests[side] = test;
    }
}

// A sample is judged without the lists of known failures, so it could not tell an expected failure from news.
static void survey_add_to_outline(Outline *outline, size_t side, const Result *result) {
    bool passed = result->verdict == VERDICT_PASS || result->verdict == VERDICT_XPASS;
    outline->passes[side] += passed;
    outline->is_unfit |= !passed && result->verdict != VERDICT_UNSUPPORTED;
    outline->code_hashes[side] = result->code_hash;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        Measure *sum = &outline->metrics[side][metric];
        if (result->metrics[metric].known)
            *sum = (Measure){true, sum->value + result->metrics[metric].value};
    }
}

static void survey_visit(void *self, const Result *result) {
    Surveyor *surveyor = self;
    Arena *arena = &surveyor->arena;
    VerdictDifference *row = table_get(&surveyor->rows_by_name, result->test);
    if (!row) {
        row = ARENA_NEW(arena, VerdictDifference);
        *row = (VerdictDifference){surveyor->pair, text_copy(arena, result->test),
                                   .verdicts = {VERDICT_COUNT, VERDICT_COUNT}};
        table_put(arena, &surveyor->rows_by_name, row->test, row);
        VECTOR_PUSH(arena, &surveyor->rows, row);
    }
    row->verdicts[surveyor->side] = result->verdict;
    if (result->reason && result->verdict != VERDICT_PASS && result->verdict != VERDICT_XPASS)
        row->reason = text_copy(arena, result->reason);
    surveyor->study->errors += result->verdict == VERDICT_ERROR;
    Outline *outline = table_get(&surveyor->outlines, result->origin ? result->origin : result->test);
    if (outline)
        survey_add_to_outline(outline, surveyor->side, result);
}

// The verdict that stands for all that say as much about a toolchain.
static Verdict survey_gist(Verdict verdict) {
    return verdict == VERDICT_COUNT     ? VERDICT_UNSUPPORTED
           : verdict == VERDICT_TIMEOUT ? VERDICT_FAIL
           : verdict == VERDICT_XPASS   ? VERDICT_PASS
                                        : verdict;
}

static void survey_compare_verdicts(const Surveyor *surveyor) {
    Study *study = surveyor->study;
    study->results += surveyor->rows.count;
    VECTOR_EACH (each, &surveyor->rows) {
        VerdictDifference row = **each;
        if (survey_gist(row.verdicts[STUDY_A]) == survey_gist(row.verdicts[STUDY_B])) {
            study->failing += verdict_failed(row.verdicts[STUDY_A]);
            continue;
        }
        row.test = text_copy(study->arena, row.test);
        row.reason = row.reason ? text_copy(study->arena, row.reason) : NULL;
        VECTOR_PUSH(study->arena, &study->differences, row);
    }
}

static bool survey_same(const Fingerprint *a, const Fingerprint *b) {
    return !a->uncertain && !b->uncertain && fingerprint_equal(a, b);
}

static bool survey_same_image(Context *context, const StudyTest *test) {
    Fingerprint a = measure_image(context, test, STUDY_A), b = measure_image(context, test, STUDY_B);
    return survey_same(&a, &b);
}

static Standing survey_run(Context *context, const StudyTest *test, const Outline *outline, bool same_work) {
    const Measure *hashes = outline->code_hashes;
    bool is_short = outline->metrics[STUDY_A][METRIC_RUN].value < SURVEY_LEAST_RUN_MICROSECONDS &&
                    outline->metrics[STUDY_B][METRIC_RUN].value < SURVEY_LEAST_RUN_MICROSECONDS;
    if (same_work && hashes[STUDY_A].known && hashes[STUDY_B].known &&
        hashes[STUDY_A].value == hashes[STUDY_B].value && (is_short || survey_same_image(context, test)))
        return STANDING_SAME;
    if (test->tests[STUDY_A]->has_reports && !tests_request(test->tests[STUDY_A]))
        return STANDING_SELF_TIMED;
    return is_short ? STANDING_TOO_SMALL : STANDING_SAMPLED;
}

static Series *survey_add_series(Study *study, StudyTest *test, Metric metric, Standing standing) {
    test->series[metric] = ARENA_NEW(study->arena, Series);
    test->series[metric]->standing = standing;
    return test->series[metric];
}

static bool survey_has(const Outline *outline, Metric metric) {
    return outline->metrics[STUDY_A][metric].known && outline->metrics[STUDY_B][metric].known;
}

// The times that a lit test reports of its build are not of this run.
static void survey_add_times(const Surveyor *surveyor, StudyTest *test, const Outline *outline) {
    bool is_hosted = tests_request(test->tests[STUDY_A]);
    bool only_runs = is_hosted && !test->pair->sides[STUDY_A].configuration->tool;
    Fingerprint work[STUDY_SIDES][METRIC_TIME_COUNT] = {0};
    for (size_t side = 0; side < STUDY_SIDES && !is_hosted; side++)
        measure_describe_work(surveyor->context, test, side, work[side]);
    for (Metric metric = only_runs ? METRIC_RUN : 0; metric <= METRIC_RUN; metric++) {
        if (!survey_has(outline, metric) ||
            (metric == METRIC_TRANSLATE && study_joins_translation(test->pair)))
            continue;
        bool same_work = !is_hosted && survey_same(&work[STUDY_A][metric], &work[STUDY_B][metric]);
        Standing standing = metric == METRIC_RUN ? survey_run(surveyor->context, test, outline, same_work)
                            : same_work          ? STANDING_SAME
                                                 : STANDING_SAMPLED;
        // We do not know which files a linker or a lit test uses.
        survey_add_series(surveyor->study, test, metric, standing)->is_coarse =
            only_runs || metric == METRIC_LINK;
    }
}

static unsigned survey_sampled(const StudyTest *test, Metric metric) {
    return (unsigned)(study_standing(test, metric) == STANDING_SAMPLED) << metric;
}

static void survey_add_subject(Study *study, StudyTest *test, unsigned metrics) {
    if (metrics)
        VECTOR_PUSH(study->arena, &study->subjects, (Subject){test, .metrics = metrics});
}

// A harness does all of a test at once.
static void survey_add_subjects(Study *study, StudyTest *test) {
    unsigned build = survey_sampled(test, METRIC_COMPILE) | survey_sampled(test, METRIC_TRANSLATE);
    unsigned link = survey_sampled(test, METRIC_LINK), run = survey_sampled(test, METRIC_RUN);
    if (tests_request(test->tests[STUDY_A])) {
        survey_add_subject(study, test, build | link | run);
        return;
    }
    if (test->series[METRIC_COMPILE])
        survey_add_series(study, test, METRIC_PEAK_MEMORY, build ? STANDING_SAMPLED : STANDING_SAME);
    survey_add_subject(study, test, build | survey_sampled(test, METRIC_PEAK_MEMORY));
    survey_add_subject(study, test, link);
    survey_add_subject(study, test, run);
}

static void survey_add_test(const Surveyor *surveyor, const Outline *outline) {
    Study *study = surveyor->study;
    StudyTest *test = ARENA_NEW(study->arena, StudyTest);
    *test = (StudyTest){survey_key(outline->tests[STUDY_A]), surveyor->pair,
                        .tests = {outline->tests[STUDY_A], outline->tests[STUDY_B]}};
    VECTOR_PUSH(study->arena, &study->tests, test);
    table_put(study->arena, &surveyor->pair->tests, test->name, test);
    survey_add_times(surveyor, test, outline);
    survey_add_subjects(study, test);
    if (!survey_has(outline, METRIC_TEXT_BYTES))
        return;
    Series *size = survey_add_series(study, test, METRIC_TEXT_BYTES, STANDING_EXACT);
    for (size_t side = 0; side < STUDY_SIDES; side++)
        VECTOR_PUSH(study->arena, &size->values[side], outline->metrics[side][METRIC_TEXT_BYTES].value);
}

static void survey_add_tests(const Surveyor *surveyor) {
    VECTOR_EACH (test, &surveyor->pair->sides[STUDY_A].group->tests) {
        const Outline *outline = table_get(&surveyor->outlines, survey_key(test));
        if (!outline->is_unfit && outline->passes[STUDY_A] &&
            outline->passes[STUDY_A] == outline->passes[STUDY_B] && outline->tests[STUDY_B])
            survey_add_test(surveyor, outline);
    }
}

bool survey_pair(Context *context, Store *store, const int64_t runs[STUDY_SIDES], Study *study,
                 StudyPair *pair, Error *error) {
    Surveyor surveyor = {.context = context, study, pair};
    bool is_read = true;
    for (; surveyor.side < STUDY_SIDES && is_read; surveyor.side++) {
        survey_list_tests(&surveyor, surveyor.side);
        ResultQuery query = {runs[surveyor.side], pair->sides[surveyor.side].record->id,
                             .visit = survey_visit, .self = &surveyor};
        is_read = store_visit_results(store, &query, error);
    }
    if (is_read) {
        survey_compare_verdicts(&surveyor);
        survey_add_tests(&surveyor);
    }
    arena_release(&surveyor.arena);
    return is_read && context_may_continue(context, error);
}
