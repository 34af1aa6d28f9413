// Tests are also deleted, and that must not make every later run incomplete. So a run counts as stopped if it
// lacks more than a small share; or lacks any and ends in a failure, as --max-failures leaves it; or lacks
// the last by name, which is lit's order unless it has the times of an earlier run.
#include "results/formats/stopped.h"

#include "results/formats/label.h"
#include "results/order.h"

#include <string.h>

enum { STOPPED_DELETED_PERCENT = 5, STOPPED_RUNS_SEARCHED = 1000, STOPPED_CANDIDATE_LIMIT = 20 };

// The tests of a complete run.
typedef struct Baseline {
    Arena arena;
    const char *title, *machine, *label;
    TextList names;
} Baseline;

typedef struct BaselineFinder {
    Store *store;
    Arena *arena;
    RunRecordList runs;
    VECTOR(Baseline *) baselines; // the newest for each set of tests
    Error *error;
} BaselineFinder;

// The run that is being imported.
typedef struct LitRun {
    Arena arena;
    ImportedFile file;
    const char *label; // of its first step
    Table names;
} LitRun;

static void stopped_add_name(Baseline *baseline, const char *name) {
    VECTOR_PUSH(&baseline->arena, &baseline->names, text_copy(&baseline->arena, name));
}

static void stopped_add_result(void *baseline, const Result *result) {
    stopped_add_name(baseline, result->test);
}

static void stopped_begin_baseline(Baseline *baseline, const char *title, const LitRun *lit) {
    arena_release(&baseline->arena);
    *baseline = (Baseline){0};
    baseline->title = text_copy(&baseline->arena, title);
    baseline->machine = text_copy(&baseline->arena, lit->file.imported.run.machine);
    baseline->label = text_copy(&baseline->arena, lit->label);
}

static TextList stopped_missing(const Baseline *baseline, LitRun *lit) {
    TextList missing = {0};
    VECTOR_EACH (name, &baseline->names)
        if (!table_get(&lit->names, *name))
            VECTOR_PUSH(&lit->arena, &missing, *name);
    return missing;
}

// One machine may run several lit suites, which all have one label.
static bool stopped_is_comparable(const Baseline *baseline, LitRun *lit) {
    return text_equal(baseline->machine, lit->file.imported.run.machine) &&
           text_equal(baseline->label, lit->label) &&
           (baseline->names.count - stopped_missing(baseline, lit).count) * 2 >= lit->names.count;
}

static bool stopped_is_earlier(const RunRecord *run, const RunRecord *other) {
    if (order_is_number(run->revision) && order_is_number(other->revision))
        return order_compare_numbers(run->revision, other->revision) <= 0;
    return strcmp(run->started, other->started) <= 0;
}

// Leaves the baseline empty unless the run has the lit run's configuration.
static bool stopped_read_baseline(BaselineFinder *finder, const RunRecord *run, LitRun *lit,
                                  Baseline *baseline) {
    StepRecordList steps;
    if (!store_read_steps(finder->store, &lit->arena, run->id, &steps, finder->error))
        return false;
    stopped_begin_baseline(baseline, text_format(&lit->arena, "run %lld", (long long)run->id), lit);
    bool shared = false;
    VECTOR_EACH (step, &steps)
        shared |= text_equal(label_of_step(&lit->arena, step), lit->label);
    VECTOR_EACH (step, &steps) {
        ResultQuery query = {run->id, step->id, .visit = stopped_add_result, .self = baseline};
        if (shared && !store_visit_results(finder->store, &query, finder->error))
            return false;
    }
    return true;
}

// The baseline is empty if no earlier run is comparable. NULL on failure.
static Baseline *stopped_find_baseline(BaselineFinder *finder, LitRun *lit) {
    VECTOR_EACH (known, &finder->baselines)
        if (stopped_is_comparable(*known, lit))
            return *known;
    const RunRecord *own = &lit->file.imported.run;
    Baseline *baseline = ARENA_NEW(finder->arena, Baseline);
    VECTOR_PUSH(finder->arena, &finder->baselines, baseline);
    for (size_t i = finder->runs.count, tried = 0; i-- > 0 && tried < STOPPED_CANDIDATE_LIMIT;) {
        const RunRecord *run = &finder->runs.items[i];
        if (!run->imported || run->status != RUN_COMPLETE || !text_equal(run->machine, own->machine) ||
            !stopped_is_earlier(run, own))
            continue;
        if (!stopped_read_baseline(finder, run, lit, baseline))
            return NULL;
        if (stopped_is_comparable(baseline, lit))
            return baseline;
        tried += baseline->names.count > 0;
    }
    stopped_begin_baseline(baseline, "", lit);
    return baseline;
}

static bool stopped_lacks_the_last(const Baseline *baseline, LitRun *lit) {
    const char *last = "";
    VECTOR_EACH (name, &baseline->names)
        last = strcmp(*name, last) > 0 ? *name : last;
    VECTOR_EACH (each, &lit->file.imported.results)
        if (strcmp(each->test, last) >= 0)
            return false;
    return true;
}

static void stopped_judge(Arena *arena, const Baseline *baseline, LitRun *lit, ImportSource *source) {
    TextList missing = stopped_missing(baseline, lit);
    if (!baseline->names.count)
        source->doubt = "lit does not say whether it was stopped, and no earlier run shows what is missing; "
                        "if it was, use --as status=incomplete";
    if (!missing.count)
        return;
    const char *lack = text_format(arena, "%zu of the %zu tests of %s are missing, such as '%.200s'",
                                   missing.count, baseline->names.count, baseline->title, missing.items[0]);
    Verdict last = VECTOR_LAST(&lit->file.imported.results).verdict;
    if (verdict_failed(last) || last == VERDICT_XPASS || stopped_lacks_the_last(baseline, lit) ||
        missing.count * 100 > baseline->names.count * STOPPED_DELETED_PERCENT)
        source->problem = text_format(arena,
                                      "lit seems to have been stopped: %s; if they were deleted, "
                                      "import with --as status=complete",
                                      lack);
    else
        source->doubt = text_format(arena, "%s; unless they were deleted, use --as status=incomplete", lack);
}

static bool stopped_examine_file(BaselineFinder *finder, LitRun *lit, ImportSource *source) {
    const ImportedRun *imported = &lit->file.imported;
    if (imported->run.status != RUN_COMPLETE)
        return true;
    lit->label = label_of_step(&lit->arena, &imported->steps.items[0]);
    VECTOR_EACH (each, &imported->results)
        table_put(&lit->arena, &lit->names, each->test, each);
    Baseline *baseline = stopped_find_baseline(finder, lit);
    if (!baseline)
        return false;
    stopped_judge(finder->arena, baseline, lit, source);
    if (source->problem)
        return true;
    stopped_begin_baseline(baseline, source->path, lit);
    VECTOR_EACH (each, &imported->results)
        stopped_add_name(baseline, each->test);
    return true;
}

bool stopped_examine(Store *store, Arena *arena, ImportSourceList *sources, const ImportOptions *options,
                     Error *error) {
    BaselineFinder finder = {store, arena, .error = error};
    bool done = store_list_runs(store, arena, STOPPED_RUNS_SEARCHED, &finder.runs, error);
    VECTOR_EACH (source, sources) {
        if (!done || !source->may_hide_skipped)
            continue;
        LitRun lit = {0};
        done = import_load(&lit.arena, source, options, &lit.file, error) &&
               stopped_examine_file(&finder, &lit, source);
        arena_release(&lit.arena);
    }
    VECTOR_EACH (baseline, &finder.baselines)
        arena_release(&(*baseline)->arena);
    return done;
}
