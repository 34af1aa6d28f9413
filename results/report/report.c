// Writes the data scripts. History is read once: each series is packed as trend passes over it.
#include "results/report/report.h"

#include "results/report/newest.h"
#include "results/report/outline.h"
#include "results/report/series.h"

typedef struct Report {
    Store *store;
    Site site;
    Arena arena, scratch;
    Trend trend;
    json_t *tests;      // a TrackTests for each track
    const Track *track; // whose series are being packed, or NULL
    ScriptChunks series;
} Report;

static json_t *report_tests_of(Report *report, const Track *track) {
    size_t index = (size_t)(track - report->trend.tracks.items);
    while (json_array_size(report->tests) <= index)
        json_array_append_new(report->tests,
                              json_pack("{s[] s[] s[] s[]}", "names", "seriesStarts", "failures", "flakes"));
    return json_array_get(report->tests, index);
}

static void report_append(Report *report, const Track *track, const char *key, json_t *item) {
    json_array_append_new(json_object_get(report_tests_of(report, track), key), item);
}

static void report_turn_to_track(Report *report, const Track *track) {
    if (report->track)
        json_object_set_new(report_tests_of(report, report->track), "seriesStarts",
                            script_chunks_end(&report->series));
    report->track = track;
    if (track)
        script_chunks_begin(&report->series, &report->site, "series",
                            (size_t)(track - report->trend.tracks.items));
}

static void report_add_series(void *self, const TestTrend *test) {
    Report *report = self;
    const Series *series = &(Series){test->track, test->test, test->points};
    if (series->track != report->track)
        report_turn_to_track(report, series->track);
    report_append(report, series->track, "names", script_text(series->test));
    script_chunks_add_text(&report->series, series_pack(&report->scratch, series, &test->changes));
    arena_reset(&report->scratch);
}

static json_t *report_last_pass(Report *report, const Failure *failure) {
    const LastPass *pass = &failure->last_pass;
    return pass->run ? json_pack("[Io]", (json_int_t)(pass->run - report->trend.runs.items),
                                 script_text(history_describe_pass(&report->scratch, pass, failure->track)))
                     : json_null();
}

static bool report_read_history(Report *report, Error *error) {
    TrendQuery query = {.visit = report_add_series, .self = report, .with_points = true};
    bool read = trend_analyze(report->store, &report->arena, &query, &report->trend, error);
    report_turn_to_track(report, NULL);
    if (!read)
        return false;
    VECTOR_EACH (failure, &report->trend.failures)
        report_append(report, failure->track, "failures",
                      json_pack("[oIo]", script_text(failure->test), (json_int_t)failure->position,
                                report_last_pass(report, failure)));
    VECTOR_EACH (flake, &report->trend.flakes)
        report_append(report, flake->track, "flakes",
                      json_pack("[oII]", script_text(flake->test), (json_int_t)flake->flakes,
                                (json_int_t)flake->count));
    return report->trend.runs.count || error_set(error, "no run has ended yet; 'tcrun run' records one");
}

static bool report_write_track(Report *report, NewestWriter *writer, const Track *track, json_t *outline,
                               Error *error) {
    size_t index = (size_t)(track - report->trend.tracks.items);
    json_t *tests = report_tests_of(report, track);
    if (!newest_write(writer, track, index, json_array_get(json_object_get(outline, "tracks"), index), tests,
                      error))
        return false;
    script_write(&report->site, text_format(&report->arena, "tests-%zu", index), json_incref(tests));
    json_object_clear(tests);
    return true;
}

// The configurations that ran last come first, while there is room for logs.
static bool report_write_data(Report *report, ReportSummary *summary, Error *error) {
    const Trend *trend = &report->trend;
    NewestWriter writer = {.store = report->store, .site = &report->site};
    json_t *outline = outline_of_history(trend);
    bool written = true;
    for (size_t run = trend->runs.count; run--;)
        VECTOR_EACH (track, &trend->tracks)
            if (VECTOR_LAST(&track->runs) == &trend->runs.items[run])
                written = written && report_write_track(report, &writer, track, outline, error);
    script_write(&report->site, "outline", outline);
    script_write(&report->site, "timeline", outline_timeline(trend));
    *summary = (ReportSummary){trend->runs.count, trend->tracks.count, writer.logs_left_out};
    return written;
}

bool report_write(Store *store, const char *page_directory, const char *directory, ReportSummary *summary,
                  Error *error) {
    Report report = {.store = store, .tests = json_array()};
    Site *site = &report.site;
    if (site_open(site, directory) && !(report_read_history(&report, &site->failure) &&
                                        report_write_data(&report, summary, &site->failure)))
        site->failed = true;
    json_decref(report.tests);
    arena_release(&report.arena);
    arena_release(&report.scratch);
    return site_close(site, page_directory, error);
}
