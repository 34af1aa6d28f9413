#include "results/report/source.h"

void source_index_runs(Source *source) {
    source->runs = ARENA_ARRAY(&source->arena, SourceRun, source->trend.runs.count);
    VECTOR_EACH (run, &source->trend.runs) {
        SourceRun *indexed = &source->runs[source_run_index(source, run)];
        *indexed = (SourceRun){run, .key.uncertain = !run->stamp};
        int64_t numbers[] = {run->stamp, run->id, run->status, (int64_t)run->planned};
        fingerprint_bytes(&indexed->key, numbers, sizeof numbers);
    }
    VECTOR_EACH (track, &source->trend.tracks)
        for (uint32_t position = 0; position < track->runs.count; position++) {
            SourceRun *run = &source->runs[source_run_index(source, track->runs.items[position])];
            VECTOR_PUSH(&source->arena, &run->places, (Place){track, position});
        }
}

const Tally *source_tally(const Source *source, Place place) {
    return &source->trend.track_trends[source_track_index(source, place.track)].totals[place.position].tally;
}

Fingerprint source_key(const SourceRun *run, const char *kind) {
    Fingerprint key = run->key;
    fingerprint_text(&key, kind);
    return key;
}

StepRecordList source_read_steps(Source *source, Arena *arena, const RunRecord *run) {
    Site *site = &source->site;
    StepRecordList steps = {0};
    bool read = !site->failed && store_read_steps(source->store, arena, run->id, &steps, &site->failure);
    return site_check(site, read) ? steps : (StepRecordList){0};
}

const StepRecord *source_find_step(Source *source, const StepRecordList *steps, Place place) {
    VECTOR_EACH (step, steps)
        if (step->id == place.track->step.id)
            return step;
    if (!source->site.failed)
        site_check(&source->site,
                   error_set(&source->site.failure,
                             "run %lld was deleted while the report was being written; try again",
                             (long long)place.track->runs.items[place.position]->id));
    return NULL;
}

void source_visit_results(Source *source, const ResultQuery *query) {
    if (!source->site.failed)
        site_check(&source->site, store_visit_results(source->store, query, &source->site.failure));
}

static void source_note_reason(void *self, const Result *result) {
    *(json_t **)self = script_text(result->reason);
}

json_t *source_read_reason(Source *source, int64_t run_id, int64_t step_id, const char *test) {
    json_t *reason = json_null();
    source_visit_results(source,
                         &(ResultQuery){run_id, step_id, test, .visit = source_note_reason, .self = &reason});
    return reason;
}

unsigned source_unexpected_verdicts(void) {
    unsigned verdicts = 0;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        verdicts |= (unsigned)(verdict_severity(verdict, false) != SEVERITY_GOOD) << verdict;
    return verdicts;
}
