// A run of a few tests adds to the night before it, and does not replace it.
#include "results/report/standing.h"

#include "results/compare/compare.h"
#include "results/report/steps.h"

struct Standing {
    size_t *counts;      // of latest results, by position
    uint32_t last_whole; // a test that this run lacks is gone
    Tally tally;
    Severity severity;
    size_t failures, unexpected;
    Table latest; // the first of the unexpected, by test
};

typedef struct Latest {
    uint32_t position;
    const Failure *failure; // NULL if it only warns
} Latest;

typedef struct StandingVisit {
    const Source *source;
    const Standing *standing;
    uint32_t position;
    json_t *findings;
} StandingVisit;

static Standing *standings_of(Standings *standings, const Track *track) {
    Source *source = standings->source;
    if (!standings->tracks)
        standings->tracks = ARENA_ARRAY(&source->arena, Standing, source->trend.tracks.count);
    Standing *standing = &standings->tracks[source_track_index(source, track)];
    if (standing->counts)
        return standing;
    standing->counts = ARENA_ARRAY(&source->arena, size_t, track->runs.count);
    for (uint32_t position = 0; position < track->runs.count; position++)
        if (run_record_is_whole(track->runs.items[position]))
            standing->last_whole = position;
    return standing;
}

void standings_note(void *self, const TestTrend *test) {
    Standings *standings = self;
    Arena *arena = &standings->source->arena;
    Standing *standing = standings_of(standings, test->track);
    if (test->position < standing->last_whole)
        return;
    Severity severity =
        verdict_severity(test->verdict, test->track->runs.items[test->position]->check_excludes);
    standing->counts[test->position]++;
    standing->tally.verdicts[test->verdict]++;
    standing->severity = MAXIMUM(standing->severity, severity);
    standing->failures += severity >= SEVERITY_FAILURE;
    if (severity != SEVERITY_GOOD && standing->unexpected++ < STEPS_MOST_FINDINGS)
        table_put(arena, &standing->latest, text_copy(arena, test->test),
                  arena_copy(arena, &(Latest){.position = test->position}, sizeof(Latest)));
}

static void standings_add_finding(void *self, const Result *result) {
    const StandingVisit *visit = self;
    const Latest *latest = table_get(&visit->standing->latest, result->test);
    if (!latest || latest->position != visit->position)
        return;
    json_t *finding = steps_finding(result);
    json_array_append_new(visit->findings, finding);
    json_object_set_new(finding, "position", json_integer(latest->position));
    const Failure *failure = latest->failure;
    if (!failure)
        return;
    json_object_set_new(finding, "since", json_integer(failure->position));
    Arena arena = {0};
    if (failure->last_pass.run)
        json_object_set_new(
            finding, "lastPass",
            json_pack("[oo]", script_count(source_run_index(visit->source, failure->last_pass.run)),
                      script_text(history_describe_pass(&arena, &failure->last_pass, failure->track))));
    arena_release(&arena);
}

static json_t *standings_findings(Source *source, const Track *track, const Standing *standing) {
    VECTOR_EACH (failure, &source->trend.failures) {
        Latest *latest = failure->track == track ? table_get(&standing->latest, failure->test) : NULL;
        if (latest)
            latest->failure = failure;
    }
    StandingVisit visit = {source, standing, .findings = json_array()};
    for (; visit.position < track->runs.count && standing->unexpected; visit.position++)
        if (standing->counts[visit.position])
            source_visit_results(source, &(ResultQuery){track->runs.items[visit.position]->id, track->step.id,
                                                        .visit = standings_add_finding, .self = &visit,
                                                        .verdicts = source_unexpected_verdicts()});
    return visit.findings;
}

static json_t *standings_verdict(Verdict verdict) {
    return verdict == VERDICT_ABSENT ? json_null() : json_integer(verdict);
}

static json_t *standings_difference(const Difference *difference) {
    json_t *item = json_pack("{ss so sb}", "kind", difference_kind_key(difference->kind), "test",
                             script_name(difference->test), "regression", difference->regression);
    if (difference->kind == DIFFERENCE_WORSE || difference->kind == DIFFERENCE_BETTER)
        json_object_update_new(item, json_pack("{si sI sI}", "metric", difference->metric, "before",
                                               (json_int_t)difference->old_value, "after",
                                               (json_int_t)difference->new_value));
    else
        json_object_update_new(item,
                               json_pack("{so so si so}", "before", standings_verdict(difference->before),
                                         "after", standings_verdict(difference->after), "phase",
                                         difference->phase, "reason", script_text(difference->reason)));
    return item;
}

static json_t *standings_comparison(const Comparison *comparison, uint32_t position) {
    const StepPair *pair = comparison->pairs.items;
    json_t *counts = json_object(), *means = json_array(), *tools = json_array(), *differences = json_array();
    for (DifferenceKind kind = 0; kind < DIFFERENCE_KIND_COUNT; kind++) {
        const DifferenceList *list = &comparison->differences[kind];
        json_object_set_new(counts, difference_kind_key(kind), script_count(pair->counts[kind]));
        for (size_t i = 0; kind < DIFFERENCE_STILL_FAILING && i < MINIMUM(list->count, STEPS_MOST_FINDINGS);
             i++)
            json_array_append_new(differences, standings_difference(&list->items[i]));
    }
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        json_array_append_new(means, pair->means[metric].count ? script_real(pair->means[metric].ratio)
                                                               : json_null());
    VECTOR_EACH (change, &pair->tools)
        json_array_append_new(tools,
                              json_pack("[oo]", script_tool(change->before), script_tool(change->after)));
    return json_pack("{sI sI so so so so}", "position", (json_int_t)position, "against",
                     (json_int_t)comparison->before.run.id, "counts", counts, "means", means, "tools", tools,
                     "differences", differences);
}

static void standings_compare(Source *source, Place place, json_t *comparisons) {
    Arena arena = {0};
    const RunRecord *run = place.track->runs.items[place.position];
    StepRecordList steps = source_read_steps(source, &arena, run);
    const StepRecord *step = source_find_step(source, &steps, place);
    Comparison comparison;
    if (step &&
        site_check(&source->site,
                   compare_step(source->store, &arena, run, step, &comparison, &source->site.failure)) &&
        comparison.pairs.count)
        json_array_append_new(comparisons, standings_comparison(&comparison, place.position));
    arena_release(&arena);
}

static json_t *standings_flakes(const Source *source, const Track *track) {
    json_t *flakes = json_array();
    VECTOR_EACH (flake, &source->trend.flakes)
        if (flake->track == track)
            json_array_append_new(flakes,
                                  json_pack("[oo]", script_name(flake->test), script_count(flake->flakes)));
    return flakes;
}

json_t *standings_add(Standings *standings, const Track *track) {
    Source *source = standings->source;
    const Standing *standing = standings_of(standings, track);
    uint32_t last = (uint32_t)track->runs.count - 1, base = last;
    json_t *positions = json_array(), *tally = json_array(), *comparisons = json_array();
    for (uint32_t position = last + 1; position--;) {
        if (standing->counts[position])
            json_array_append_new(positions, json_integer(position));
        base = standing->counts[position] > standing->counts[base] ? position : base;
    }
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        json_array_append_new(tally, script_count(standing->tally.verdicts[verdict]));
    standings_compare(source, (Place){track, base}, comparisons);
    if (base != last)
        standings_compare(source, (Place){track, last}, comparisons);
    json_t *findings = standings_findings(source, track, standing);
    json_t *pass_logs = steps_add_pass_logs(source, (Place){track, last});
    return script_add(&source->site,
                      json_pack("{so sI so si so so so so so so}", "positions", positions, "base",
                                (json_int_t)base, "tally", tally, "severity", standing->severity, "failures",
                                script_count(standing->failures), "unexpected",
                                script_count(standing->unexpected), "findings", findings, "flakes",
                                standings_flakes(source, track), "comparisons", comparisons, "passLogs",
                                pass_logs));
}
