// Every format gets the same clean text and the same missing results, one result at a time.
#include "results/formats/export.h"

#include "results/formats/label.h"
#include "support/spelling.h"
#include "support/visible.h"

// GitLab refuses a JUnit file of more than 30 MB.
enum { EXPORT_LOG_LIMIT = 16 << 10, EXPORT_ALL_LOGS_LIMIT = 4 << 20 };

static const struct {
    const char *name;
    ExportWriter *write;
} FORMATS[] = {
    {"lit", lit_write}, {"junit", junit_write}, {"sum", sum_write}, {"lnt", lnt_write}, {"csv", csv_write},
};

typedef struct ExportVisit {
    Export brief;
    const ExportStep *step;
    ExportVisitor *visit;
    void *self;
    size_t count;
} ExportVisit;

static const char *export_clean(Arena *arena, const char *text) {
    return text ? visible_text(arena, bytes_of_text(text), "") : NULL;
}

static Bytes export_excerpt(const Export *export, Bytes log) {
    Arena *arena = export->arena;
    if (!log.size || *export->log_bytes > EXPORT_ALL_LOGS_LIMIT)
        return bytes_of_text("");
    size_t half = EXPORT_LOG_LIMIT / 2;
    Bytes excerpt = bytes_of_text(
        log.size <= EXPORT_LOG_LIMIT
            ? visible_text(arena, log, "\t\n")
            : text_format(arena, "%s\n[bytes left out; 'tcrun show' has more]\n%s",
                          visible_text(arena, (Bytes){log.data, half}, "\t\n"),
                          visible_text(arena, (Bytes){log.data + log.size - half, half}, "\t\n")));
    *export->log_bytes += excerpt.size;
    return excerpt;
}

static void export_pass_on(void *self, const Result *result) {
    ExportVisit *visit = self;
    const Export *brief = &visit->brief;
    Result clean = *result;
    clean.test = export_clean(brief->arena, result->test);
    clean.reason = export_clean(brief->arena, result->reason);
    bool bad = verdict_severity(result->verdict, brief->run.check_excludes) != SEVERITY_GOOD;
    clean.commands = export_excerpt(brief, bad ? result->commands : (Bytes){0});
    clean.log = export_excerpt(brief, bad ? result->log : (Bytes){0});
    visit->visit(visit->self, brief, visit->step, &clean);
    visit->count++;
    arena_reset(brief->arena);
}

bool export_visit(const Export *export, const ExportStep *step, bool with_logs, ExportVisitor *visit,
                  void *self, Error *error) {
    Arena scratch = {0};
    ExportVisit state = {*export, step, visit, .self = self};
    state.brief.arena = &scratch;
    ResultQuery query = {export->run.id,          step->record->id, .with_logs = with_logs,
                         .visit = export_pass_on, .self = &state,   .skips_good_logs = true};
    bool is_read =
        store_visit_results(export->store, &query, error) &&
        (state.count >= tally_total(&step->record->tally) ||
         error_set(error, "run %lld was deleted while it was being exported", (long long)export->run.id));
    if (is_read && step->problem)
        export_pass_on(&state, &(Result){EXPORT_INCOMPLETE, VERDICT_ERROR, .reason = step->problem});
    arena_release(&scratch);
    return is_read;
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

bool export_begin(Store *store, Arena *arena, const RunRecord *run, const StepRecordList *steps,
                  Export *export, Error *error) {
    *export = (Export){arena, store, *run, .log_bytes = ARENA_NEW(arena, size_t)};
    export->run.machine = export_clean(arena, run->machine);
    export->run.revision = export_clean(arena, run->revision);
    StepRecordList all_steps = {0};
    if (!store_read_steps(store, arena, run->id, &all_steps, error))
        return false;
    const char *run_problem = export_run_problem(arena, run, &all_steps);
    VECTOR_EACH (step, steps)
        VECTOR_PUSH(arena, &export->steps,
                    (ExportStep){step, label_of_step(arena, step),
                                 run_problem ? run_problem : step_record_problem(arena, step)});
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
