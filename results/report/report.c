// Writes every data script, and last the outline, which names them.
#include "results/report/report.h"

#include "results/report/changes.h"
#include "results/report/outline.h"
#include "results/report/page.h"
#include "results/report/standing.h"
#include "results/report/steps.h"

static void report_add_runs(Source *source, json_t *runs) {
    BlockList blocks = tiles_choose_blocks(source);
    json_t *changes = changes_add(source, &blocks);
    for (size_t i = 0; i < blocks.count && !source->site.failed; i++) {
        const char *block = tiles_add_block(source, &blocks.items[i]);
        VECTOR_EACH (run, &blocks.items[i])
            json_object_update_new(json_array_get(runs, (size_t)(*run - source->runs)),
                                   json_pack("{ss ss sO}", "block", block, "steps", steps_add(source, *run),
                                             "changes", json_array_get(changes, i)));
    }
    json_decref(changes);
}

static void report_note_phase(void *self, const Result *result) {
    *(Phase *)self = result->phase;
}

static json_t *report_triage(Source *source, Place place, const Remark *remark) {
    Phase phase = PHASE_NONE;
    source_visit_results(source,
                         &(ResultQuery){place.track->runs.items[place.position]->id, place.track->step.id,
                                        remark->test, .visit = report_note_phase, .self = &phase});
    return json_pack("{so so si so}", "test", script_name(remark->test), "position",
                     script_count(place.position), "phase", phase, "text", script_text(remark->text));
}

// They come after their runs, so they are in no memo. The page works out which other nights each holds for.
static json_t *report_add_triages(Source *source, const Track *track) {
    Site *site = &source->site;
    Arena arena = {0};
    json_t *triages = json_array();
    for (Place place = {track, 0}; place.position < track->runs.count && !site->failed; place.position++) {
        RemarkList remarks = {0};
        site_check(site, store_read_remarks(source->store, &arena, track->runs.items[place.position]->id,
                                            track->step.id, &remarks, &site->failure));
        VECTOR_EACH (remark, &remarks)
            if (remark->test && text_equal(remark->topic, REMARK_TRIAGE))
                json_array_append_new(triages, report_triage(source, place, remark));
        arena_reset(&arena);
    }
    arena_release(&arena);
    return script_add_list(site, triages);
}

static void report_add_tracks(Source *source, Standings *standings, json_t *tracks) {
    VECTOR_EACH (track, &source->trend.tracks) {
        json_t *summary = json_array_get(tracks, source_track_index(source, track));
        json_object_set_new(summary, "standing", standings_add(standings, track));
        json_object_set_new(summary, "triages", report_add_triages(source, track));
    }
}

// Returns the page, or NULL after a failure.
static const char *report_add_all(Source *source, const ReportSettings *settings) {
    Site *site = &source->site;
    Standings standings = {.source = source};
    TrendQuery query = {.visit = standings_note, .self = &standings};
    if (!site_check(site,
                    trend_analyze(source->store, &source->arena, &query, &source->trend, &site->failure)) ||
        !site_check(site, source->trend.runs.count ||
                              error_set(&site->failure, "no run has ended yet; 'tcrun run' records one")))
        return NULL;
    source_index_runs(source);
    json_t *outline = outline_of_history(source);
    report_add_runs(source, json_object_get(outline, "runs"));
    report_add_tracks(source, &standings, json_object_get(outline, "tracks"));
    json_object_set_new(outline, "names", tiles_add_names(source));
    json_object_set_new(outline, "revisionUrl", script_text(settings->revision_url));
    json_t *name = script_add(site, outline);
    const char *page = page_add(site, settings, json_string_value(name));
    json_decref(name);
    return page;
}

bool report_write(Store *store, const ReportSettings *settings, ReportSummary *summary, Error *error) {
    Source source = {.store = store};
    const char *page = site_open(&source.site, settings->directory, settings->maker)
                           ? report_add_all(&source, settings)
                           : NULL;
    *summary = (ReportSummary){source.trend.runs.count, source.trend.tracks.count};
    arena_release(&source.arena);
    return site_close(&source.site, page, error);
}
