// Reads a run into memory once, so that every format gets the same clean text and the same missing results.
#include "results/formats/export.h"

#include "results/formats/label.h"
#include "support/spelling.h"
#include "support/visible.h"

#include <stdlib.h>

// GitLab refuses a JUnit file of more than 30 MB.
enum { EXPORT_LOG_LIMIT = 16 << 10, EXPORT_ALL_LOGS_LIMIT = 4 << 20 };

static const struct {
    const char *name;
    ExportWriter *write;
} FORMATS[] = {
    {"lit", lit_write}, {"junit", junit_write}, {"sum", sum_write}, {"lnt", lnt_write}, {"csv", csv_write},
};

typedef struct ExportLoader {
    Export *export;
    ExportStep step;
    size_t log_bytes;
} ExportLoader;

static const char *export_clean(Arena *arena, const char *text) {
    return text ? visible_text(arena, bytes_of_text(text), "") : NULL;
}

static Bytes export_excerpt(ExportLoader *loader, Bytes log) {
    Arena *arena = loader->export->arena;
    if (!log.size || loader->log_bytes > EXPORT_ALL_LOGS_LIMIT)
        return bytes_of_text("");
    size_t half = EXPORT_LOG_LIMIT / 2;
    Bytes excerpt = bytes_of_text(
        log.size <= EXPORT_LOG_LIMIT
            ? visible_text(arena, log, "\t\n")
            : text_format(arena, "%s\n[bytes left out; 'tcrun show' has more]\n%s",
                          visible_text(arena, (Bytes){log.data, half}, "\t\n"),
                          visible_text(arena, (Bytes){log.data + log.size - half, half}, "\t\n")));
    loader->log_bytes += excerpt.size;
    return excerpt;
}

static void export_keep(void *self, const Result *result) {
    ExportLoader *loader = self;
    Export *export = loader->export;
    Result kept = *result;
    kept.test = export_clean(export->arena, result->test);
    kept.reason = export_clean(export->arena, result->reason);
    kept.other_metrics = result->other_metrics ? text_copy(export->arena, result->other_metrics) : NULL;
    kept.notes = kept.origin = NULL;
    bool bad = verdict_severity(result->verdict, export->run.check_excludes) != SEVERITY_GOOD;
    kept.commands = export_excerpt(loader, bad ? result->commands : (Bytes){0});
    kept.log = export_excerpt(loader, bad ? result->log : (Bytes){0});
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        kept.samples[metric] = (SampleList){0};
        VECTOR_EACH (sample, &result->samples[metric])
            VECTOR_PUSH(export->arena, &kept.samples[metric], *sample);
    }
    VECTOR_PUSH(export->arena, &loader->step.results, kept);
}

// A missing shard, for one.
const char *export_run_problem(Arena *arena, const RunRecord *run, const StepRecordList *all_steps) {
    bool failed = false;
    VECTOR_EACH (step, all_steps) {
        if (step_record_problem(arena, step))
            return NULL;
        failed |= step_record_severity(step, run->check_excludes) >= SEVERITY_FAILURE;
    }
    if (run->status != RUN_COMPLETE)
        return text_format(arena, "the run is %s", run_status_name(run->status));
    if (!failed && run->exit_status.known && run->exit_status.value)
        return text_format(arena, "the run ended with status %lld", (long long)run->exit_status.value);
    return NULL;
}

bool export_load(Store *store, Arena *arena, const RunRecord *run, const StepRecordList *steps,
                 Export *export, Error *error) {
    *export = (Export){arena, .run = *run};
    export->run.machine = export_clean(arena, run->machine);
    export->run.revision = export_clean(arena, run->revision);
    StepRecordList all_steps = {0};
    if (!store_read_steps(store, arena, run->id, &all_steps, error))
        return false;
    const char *run_problem = export_run_problem(arena, run, &all_steps);
    ExportLoader loader = {.export = export};
    VECTOR_EACH (step, steps) {
        loader.step = (ExportStep){step, .label = label_of_step(arena, step)};
        ResultQuery query = {run->id,           step->id,
                             .with_logs = true, .visit = export_keep,
                             .self = &loader,   .skips_good_logs = true};
        VECTOR_RESERVE(arena, &loader.step.results, tally_total(&step->tally) + 1);
        if (!store_visit_results(store, &query, error))
            return false;
        const char *problem = loader.step.problem =
            run_problem ? run_problem : step_record_problem(arena, step);
        if (problem)
            export_keep(&loader, &(Result){EXPORT_INCOMPLETE, VERDICT_ERROR, .reason = problem});
        VECTOR_PUSH(arena, &export->steps, loader.step);
    }
    return export->steps.count || error_set(error, "run %lld has no steps", (long long)run->id);
}

ExportWriter *export_find_writer(Arena *arena, const char *format, Error *error) {
    TextList valid = {0};
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (format && text_equal(FORMATS[i].name, format))
            return FORMATS[i].write;
        VECTOR_PUSH(arena, &valid, FORMATS[i].name);
    }
    if (format)
        error_set(error, "--format: %s", spelling_unknown(arena, "format", format, &valid));
    else
        error_set(error, "choose a --format: %s", text_join(arena, &valid, ", "));
    return NULL;
}

bool export_render(const Export *export, ExportWriter *writer, Bytes *contents, Error *error) {
    char *data = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&data, &size);
    if (!stream)
        return error_set_system(error, "cannot hold the export");
    bool written = writer(export, stream, error), held = !ferror(stream);
    held &= fclose(stream) == 0;
    if (written && held)
        *contents = (Bytes){arena_copy(export->arena, data, size + 1), size};
    free(data);
    return written && (held || error_set(error, "cannot hold the export: out of memory"));
}

Export export_with_scratch(const Export *export, Arena *scratch) {
    arena_reset(scratch);
    return (Export){scratch, export->run, export->steps};
}

bool export_is_bad(const Export *export, const Result *result) {
    return verdict_severity(result->verdict, export->run.check_excludes) >= SEVERITY_FAILURE;
}

const char *export_cause(const Export *export, const Result *result) {
    const char *reason = result->reason ? result->reason : "";
    return result->phase ? text_format(export->arena, "%s: %s", phase_name(result->phase), reason) : reason;
}

const char *export_details(const Export *export, const Result *result) {
    const char *parts[] = {export_cause(export, result), result->commands.data, result->log.data};
    TextList present = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (*parts[i])
            VECTOR_PUSH(export->arena, &present, parts[i]);
    return text_join(export->arena, &present, "\n\n");
}

const char *export_code_hash(const Export *export, const Result *result) {
    return result->code_hash.known
               ? text_format(export->arena, "%016llx", (unsigned long long)result->code_hash.value)
               : NULL;
}
