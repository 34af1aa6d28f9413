// A stored result is never changed, so the sides first run into a database of their own, and are copied to
// the user's with their samples.
#include "runner/tools/ab/ab.h"

#include "runner/judge/sinks/summary.h"
#include "runner/tools/ab/keep.h"
#include "runner/tools/ab/measure.h"
#include "runner/tools/ab/page_cache.h"
#include "runner/tools/ab/survey.h"
#include "support/clock.h"

#include <math.h>

enum { AB_LEVELLING_TRIES = 10 };

// The least seconds of sampling from one levelling to the next; and how many for each second that it takes.
static const double AB_LEVELLING_PERIOD = 0.5, AB_LEVELLING_RATIO = 10;

typedef struct Ab {
    Context *context;
    const AbRequest *request;
    Study *study;
    RunEnd drafts[STUDY_SIDES];
    Error *error;
    TextList own_files;    // of one side's tools
    double next_levelling; // by the study's seconds
} Ab;

static size_t ab_count_cells(const Matrix *matrix, const Suite *suite) {
    size_t count = 0;
    VECTOR_EACH (cell, &matrix->cells)
        count += cell->suite->suite == suite;
    return count;
}

bool ab_check_matrices(const Matrix *a, const Matrix *b, Error *error) {
    const Suite *suite;
    for (size_t i = 0; (suite = suite_at(i)); i++)
        if (ab_count_cells(a, suite) != ab_count_cells(b, suite))
            return error_set(error,
                             "the sides must have as many configurations of %s, but A has %zu and B has %zu;"
                             " an option outside --a and --b adds to both",
                             suite->name, ab_count_cells(a, suite), ab_count_cells(b, suite));
    return true;
}

static bool ab_check_tools(const Ab *ab, const char *changed) {
    return !changed ||
           error_set(ab->error, "%s changed while it was measured; run again once the tools are in place",
                     changed);
}

static bool ab_check_canaries(const Ab *ab, size_t side) {
    VECTOR_EACH (configuration, &ab->request->sides[side].plan->matrix.configurations)
        if ((*configuration)->problem)
            return error_set(ab->error, "side %s: %s: %s", study_side_name(side), (*configuration)->label,
                             (*configuration)->problem);
    return true;
}

static bool ab_draft(Ab *ab, size_t side, Store *drafts) {
    const AbSide *own = &ab->request->sides[side];
    RunEnd *end = &ab->drafts[side];
    RunRequest request = own->request;
    request.title = text_format(&ab->context->arena, "Side %s", study_side_name(side));
    if (!run_plan(ab->context, own->plan, drafts, &request, end, ab->error) || end->store_failed)
        return false;
    // The store's copies go with the drafts.
    VECTOR_EACH (step, &end->view.steps)
        step_record_read_flags(&ab->context->arena, step);
    return context_may_continue(ab->context, ab->error) && ab_check_tools(ab, end->changed_tool) &&
           store_end_run(drafts, end->view.run.id, 0, ab->error);
}

// A run has its steps in the order of its groups. No `group` if the cell has no selected test.
static StudyStep ab_find_step(const Ab *ab, size_t side, const MatrixCell *cell) {
    const StepRecord *record = ab->drafts[side].view.steps.items;
    VECTOR_EACH (group, &ab->request->sides[side].plan->groups)
        VECTOR_EACH (configuration, &group->configurations) {
            if (group->suite->settings == cell->suite && *configuration == cell->configuration)
                return (StudyStep){group, *configuration, record};
            record++;
        }
    return (StudyStep){0};
}

static bool ab_pair_cells(Ab *ab, const MatrixCell *a, const MatrixCell *b) {
    StudyPair pair = {.sides = {ab_find_step(ab, STUDY_A, a), ab_find_step(ab, STUDY_B, b)}};
    if (!pair.sides[STUDY_A].group != !pair.sides[STUDY_B].group)
        return error_set(ab->error, "only one side has tests of %s to run", a->suite->suite->name);
    if (pair.sides[STUDY_A].group)
        VECTOR_PUSH(ab->study->arena, &ab->study->pairs, arena_copy(ab->study->arena, &pair, sizeof pair));
    return true;
}

// A suite's cells go together in the order in which they were asked for.
static bool ab_pair_steps(Ab *ab) {
    const Matrix *other = &ab->request->sides[STUDY_B].plan->matrix;
    bool *is_taken = ARENA_ARRAY(ab->study->arena, bool, other->cells.count);
    VECTOR_EACH (cell, &ab->request->sides[STUDY_A].plan->matrix.cells) {
        size_t i = 0;
        while (is_taken[i] || other->cells.items[i].suite->suite != cell->suite->suite)
            i++;
        is_taken[i] = true;
        if (!ab_pair_cells(ab, cell, &other->cells.items[i]))
            return false;
    }
    return true;
}

static bool ab_survey(Ab *ab, Store *drafts) {
    int64_t runs[] = {ab->drafts[STUDY_A].view.run.id, ab->drafts[STUDY_B].view.run.id};
    VECTOR_EACH (pair, &ab->study->pairs)
        if (!survey_pair(ab->context, drafts, runs, ab->study, *pair, ab->error))
            return false;
    return true;
}

// Only through an emulator or a wrapper does a program's run use a tool.
static void ab_level_tools(Ab *ab) {
    Study *study = ab->study;
    const AbSide *sides = ab->request->sides;
    ab->own_files =
        page_cache_own_files(study->arena, sides[STUDY_A].plan->monitor, sides[STUDY_B].plan->monitor);
    study->pinned_file = page_cache_level(&ab->own_files, AB_LEVELLING_TRIES);
    ab->next_levelling = study->pinned_file ? INFINITY : AB_LEVELLING_PERIOD;
    for (size_t i = 0; study->pinned_file && i < study->tests.count; i++) {
        StudyTest *test = study->tests.items[i];
        const StudyStep *steps = test->pair->sides;
        bool run_differs =
            !text_equal(text_join(study->arena, &steps[STUDY_A].configuration->platform.run_prefix, " "),
                        text_join(study->arena, &steps[STUDY_B].configuration->platform.run_prefix, " "));
        for (Metric metric = 0; metric < METRIC_COUNT; metric++)
            if (test->series[metric])
                test->series[metric]->is_coarse |= metric != METRIC_RUN || run_differs;
    }
}

// New pages now and then turn a lasting piece of luck into noise.
static void ab_level_again(Ab *ab) {
    double start = clock_seconds();
    page_cache_level(&ab->own_files, 1);
    double seconds = clock_seconds() - start;
    ab->study->seconds += seconds;
    ab->next_levelling = ab->study->seconds + fmax(AB_LEVELLING_PERIOD, AB_LEVELLING_RATIO * seconds);
}

// Progress counts the budget's seconds.
static bool ab_take_sample(void *self, const Subject *subject, size_t side, Sample *sample) {
    Ab *ab = self;
    Console *console = &ab->context->console;
    if (ab->study->seconds >= ab->next_levelling)
        ab_level_again(ab);
    console->done = MINIMUM((size_t)ab->study->seconds, console->total);
    console->work_done = fmin(ab->study->seconds, console->work);
    return measure_sample(ab->context, subject, side, sample);
}

static bool ab_sample(Ab *ab) {
    Context *context = ab->context;
    Study *study = ab->study;
    double budget = ab->request->budget_seconds;
    if (!study->subjects.count)
        return true;
    study->allows_instructions = !ab->request->uses_cpu_time;
    if (!context->console.quiet)
        console_print(&context->console, STYLE_BOLD, "Measuring, one job at a time, for at most %s",
                      console_duration(study->arena, budget));
    ab_level_tools(ab);
    console_begin_progress(&context->console, (size_t)ceil(budget), budget);
    sampling_run(study, (Sampler){ab, ab_take_sample}, budget, (uint64_t)(clock_seconds() * 1e9));
    return ab_check_tools(ab, monitor_find_change(context, ab->request->sides[STUDY_A].plan->monitor)) &&
           ab_check_tools(ab, monitor_find_change(context, ab->request->sides[STUDY_B].plan->monitor));
}

static const char *ab_find_problem(const AbReport *report) {
    const Study *study = &report->study;
    bool has_mean = false, wants_samples = false, has_samples = false;
    VECTOR_EACH (mean, &report->findings.means) {
        has_mean |= mean_is_known(mean);
        wants_samples |= mean->tests[STANDING_SAMPLED] != 0;
        has_samples |= mean->tests[STANDING_SAMPLED] && mean_is_known(mean);
    }
    if (study->errors)
        return text_format(study->arena, "%s could not be judged",
                           summary_count(study->arena, study->errors, "result"));
    VECTOR_EACH (pair, &study->pairs) {
        const StepRecord *step = (*pair)->sides[STUDY_B].record;
        if (step_record_problem(study->arena, step))
            return text_format(study->arena, "in %s, %s", step->suite,
                               step_record_problem(study->arena, step));
    }
    if (wants_samples && !has_samples)
        return "the samples are too few to tell anything; raise --budget, or select fewer tests";
    if (has_mean || study->differences.count)
        return NULL;
    return study->tests.count ? "nothing could be measured" : "no test passes on both sides";
}

static bool ab_study(Ab *ab, Store *drafts) {
    return ab_check_canaries(ab, STUDY_A) && ab_check_canaries(ab, STUDY_B) &&
           ab_draft(ab, STUDY_A, drafts) && ab_draft(ab, STUDY_B, drafts) && ab_pair_steps(ab) &&
           ab_survey(ab, drafts) && ab_sample(ab);
}

bool ab_run(Context *context, const AbRequest *request, Store *store, AbReport *report, Error *error) {
    *report = (AbReport){request, .study.arena = &context->arena};
    Ab ab = {context, request, &report->study, .error = error};
    Store *drafts = store_open(path_join(&context->arena, context->site->scratch_directory, "ab.db"),
                               STORE_CREATE, error);
    bool is_done = drafts && ab_study(&ab, drafts);
    for (size_t side = 0; side < STUDY_SIDES && is_done; side++)
        is_done = keep_side(&report->study, side, &ab.drafts[side].view, store, &report->runs[side], error);
    store_close(drafts);
    report->findings = figure_findings(&context->arena, &report->study);
    report->problem = ab_find_problem(report);
    return is_done;
}

Severity ab_severity(const AbReport *report) {
    return report->problem                   ? SEVERITY_ERROR
           : report->study.differences.count ? SEVERITY_FAILURE
                                             : SEVERITY_GOOD;
}
