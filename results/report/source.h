// Private to results/report/: what every part of the report is made from, and where it goes. Failures are
// noted in the site.
#ifndef RESULTS_REPORT_SOURCE_H
#define RESULTS_REPORT_SOURCE_H

#include "results/report/script.h"
#include "results/trend/trend.h"

// One step of one run.
typedef struct Place {
    const Track *track;
    uint32_t position;
} Place;

typedef struct SourceRun {
    const RunRecord *record;
    VECTOR(Place) places;
    Fingerprint key; // changes whenever its steps or their results do
} SourceRun;

typedef struct Source {
    Store *store;
    Site site;
    Arena arena;
    Trend trend;
    SourceRun *runs; // one for each of the trend's
} Source;

// Fills in `runs` from the trend.
void source_index_runs(Source *source);

static inline size_t source_run_index(const Source *source, const RunRecord *run) {
    return (size_t)(run - source->trend.runs.items);
}

static inline size_t source_track_index(const Source *source, const Track *track) {
    return (size_t)(track - source->trend.tracks.items);
}

const Tally *source_tally(const Source *source, Place place);
// The key of a memo of this kind that is made from the run.
Fingerprint source_key(const SourceRun *run, const char *kind);
// Empty after a failure.
StepRecordList source_read_steps(Source *source, Arena *arena, const RunRecord *run);
// Fails if the run has lost that step.
const StepRecord *source_find_step(Source *source, const StepRecordList *steps, Place place);
void source_visit_results(Source *source, const ResultQuery *query);
// A result's reason, with its secrets hidden; or null.
json_t *source_read_reason(Source *source, int64_t run_id, int64_t step_id, const char *test);

// The bits of ResultQuery.verdicts for the results that are not as expected.
unsigned source_unexpected_verdicts(void);

#endif
