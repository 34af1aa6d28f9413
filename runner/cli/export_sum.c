#include "runner/cli/export_sum.h"

#include "results/formats/sum.h"
#include "results/hosted.h"
#include "support/visible.h"

#include <string.h>

typedef struct SumExport {
    Store *store;
    Arena *arena;
    const CompareSide *side;
    Error *error;
} SumExport;

// The part of the steps that are not hosted.
static const char OWN_PART[] = "tcrun";

bool export_sum_applies(const CompareSide *side) {
    VECTOR_EACH (step, &side->steps)
        if (hosted_board(step))
            return !side->run.imported;
    return false;
}

static const char *export_sum_part(Arena *arena, const StepRecord *step) {
    return hosted_board(step) ? hosted_tool(arena, step) : OWN_PART;
}

static bool export_sum_write_part(const SumExport *job, const char *part, FILE *sum, FILE *log) {
    Arena *arena = job->arena;
    StepRecordList steps = {0};
    VECTOR_EACH (step, &job->side->steps)
        if (text_equal(export_sum_part(arena, step), part))
            VECTOR_PUSH(arena, &steps, *step);
    Export export = {arena, .run = job->side->run};
    if (!hosted_board(steps.items))
        return export_begin(job->store, arena, &job->side->run, &steps, &export, job->error) &&
               sum_write(&export, sum, job->error);
    RunRecord *run = &export.run;
    run->machine = visible_text(arena, bytes_of_text(run->machine), "");
    run->revision = run->revision ? visible_text(arena, bytes_of_text(run->revision), "") : NULL;
    return sum_write_hosted(job->store, &export, &steps, sum, log, job->error);
}

static bool export_sum_write_parts(const SumExport *job, const TextList *parts, FILE *sum, FILE *log) {
    VECTOR_EACH (part, parts)
        if (!export_sum_write_part(job, *part, sum, log))
            return false;
    return true;
}

static bool export_sum_open(const char *path, FILE **stream, Error *error) {
    *stream = fopen(path, "we");
    return *stream || error_set_system(error, "cannot write %s", path);
}

static bool export_sum_close(const char *path, FILE *stream, Error *error) {
    if (!stream)
        return true;
    bool is_whole = !ferror(stream);
    return (fclose(stream) == 0 && is_whole) || error_set_system(error, "cannot write %s", path);
}

static bool export_sum_write_file(const SumExport *job, const TextList *parts, const char *path) {
    bool has_log = text_ends_with(path, ".sum") && (parts->count > 1 || !text_list_contains(parts, OWN_PART));
    const char *log_path =
        text_format(job->arena, "%.*s.log", has_log ? (int)(strlen(path) - strlen(".sum")) : 0, path);
    FILE *sum = NULL, *log = NULL;
    bool is_written = export_sum_open(path, &sum, job->error) &&
                      (!has_log || export_sum_open(log_path, &log, job->error)) &&
                      export_sum_write_parts(job, parts, sum, log);
    is_written &= export_sum_close(log_path, log, job->error);
    return export_sum_close(path, sum, job->error) && is_written;
}

bool export_sum(Store *store, Arena *arena, const CompareSide *side, const char *output, Error *error) {
    SumExport job = {store, arena, side, error};
    TextList parts = {0};
    VECTOR_EACH (step, &side->steps)
        if (!text_list_contains(&parts, export_sum_part(arena, step)))
            VECTOR_PUSH(arena, &parts, export_sum_part(arena, step));
    if (!output)
        return export_sum_write_parts(&job, &parts, stdout, NULL);
    if (!text_ends_with(output, "/") && !file_is_directory(output))
        return export_sum_write_file(&job, &parts, output);
    if (!file_make_directories(output, error))
        return false;
    VECTOR_EACH (part, &parts)
        if (!export_sum_write_file(&job, &(TextList){part, 1, 1},
                                   path_join(arena, output, text_format(arena, "%s.sum", *part))))
            return false;
    return true;
}
