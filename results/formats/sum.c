// DejaGnu's .sum. To GCC's scripts a result's whole line is its identity, so a line holds no reason, and what
// the statuses cannot say goes in a warning before it, as DejaGnu does for a timeout.
#include "results/formats/sum.h"

#include "results/formats/label.h"
#include "results/formats/sum_words.h"
#include "results/formats/timestamp.h"
#include "results/hosted.h"
#include "support/visible.h"

#include <string.h>

typedef struct SumWriter {
    FILE *stream;
    size_t counts[COUNT_OF(STATUSES)];
} SumWriter;

static void sum_write_result(void *self, const Export *export, const ExportStep *step, const Result *result) {
    SumWriter *writer = self;
    FILE *stream = writer->stream;
    writer->counts[WRITTEN[result->verdict].row]++;
    // validate_failures.py takes what precedes a bar for attributes.
    const char *name = text_replace(export->arena, result->test, "|", "\\x7c");
    if (WRITTEN[result->verdict].warning)
        fprintf(stream, "WARNING: %s.\n", WRITTEN[result->verdict].warning);
    fprintf(stream, "%s: %s\n", STATUSES[WRITTEN[result->verdict].row].status,
            export->steps.count > 1 ? label_qualify(export->arena, name, step->label) : name);
}

static void sum_write_header(const Export *export, FILE *stream) {
    const RunRecord *run = &export->run;
    char date[64] = "";
    time_t started = 0;
    timestamp_parse(run->started, &started);
    strftime(date, sizeof date, "%a %b %e %H:%M:%S %Y", gmtime_r(&started, &(struct tm){0}));
    fprintf(stream, "Test run by tcrun on %s\n%s%s\n", date, MACHINE,
            text_replace(export->arena, run->machine, "|", "\\x7c"));
    if (run->revision)
        fprintf(stream, "%s%s\n", REVISION, text_replace(export->arena, run->revision, "|", "\\x7c"));
    if (run->check_excludes)
        fprintf(stream, "%s\n", STRICT);
}

static void sum_write_counts(FILE *stream, const size_t *counts) {
    for (size_t row = 0; row < COUNT_OF(STATUSES); row++) {
        const char *title = STATUSES[row].counted_as;
        if (counts[row])
            fprintf(stream, "# of %s\t%s%zu\n", title, strlen("# of ") + strlen(title) < 24 ? "\t" : "",
                    counts[row]);
    }
}

bool sum_write(const Export *export, FILE *stream, Error *error) {
    SumWriter writer = {.stream = stream};
    sum_write_header(export, stream);
    // compare_tests garbles every name unless the target is unix.
    fputs("\n\t\t=== tcrun tests ===\n\nSchedule of variations:\n    unix\n\nRunning target unix\n", stream);
    VECTOR_EACH (step, &export->steps) {
        // GCC's scripts file each result under an .exp file. One for each suite lets two configurations
        // match.
        fprintf(stream, "Running %.*s.exp ...\n", (int)strcspn(step->label, "/"), step->label);
        fprintf(stream, "%s%s\n", STEP, step->label);
        if (!export_visit(export, step, false, sum_write_result, &writer, error))
            return false;
    }
    fputs("\n\t\t=== tcrun Summary ===\n\n", stream);
    sum_write_counts(stream, writer.counts);
    return true;
}

typedef struct HostedWriter {
    Arena *arena, scratch;
    FILE *sum, *log;
    const StepRecord *step;
    const char *label; // to end each name, if another step has the same board; else NULL
    const char *part;  // in hand
    size_t counts[COUNT_OF(STATUSES)], totals[COUNT_OF(STATUSES)];
} HostedWriter;

static void sum_print(const HostedWriter *writer, const char *text) {
    fputs(text, writer->sum);
    if (writer->log)
        fputs(text, writer->log);
}

static void sum_enter_part(HostedWriter *writer, const char *part) {
    if (writer->part && text_equal(writer->part, part))
        return;
    writer->part = text_copy(writer->arena, part);
    sum_print(writer, text_format(&writer->scratch, "Running %s ...\n",
                                  visible_text(&writer->scratch, bytes_of_text(part), "")));
}

// runtest has no line for a file that is listed in vain, and does not count its errors.
static void sum_write_check(void *self, const Result *result) {
    HostedWriter *writer = self;
    Arena *arena = &writer->scratch;
    arena_reset(arena);
    const char *status = hosted_status(result), *name = hosted_name(arena, result);
    const char *file = result->origin ? hosted_file(result->origin) : "";
    if (result->verdict == VERDICT_XPASS && text_equal(status, "PASS") && text_equal(name, file))
        return;
    if (result->origin)
        sum_enter_part(writer, hosted_part(arena, result->origin));
    if (writer->log && result->log.size) {
        fwrite(result->log.data, 1, result->log.size, writer->log);
        fputs(result->log.data[result->log.size - 1] == '\n' ? "" : "\n", writer->log);
    }
    const char *warning = hosted_is_cut_short(result) ? result->reason : WRITTEN[result->verdict].warning;
    if (warning)
        sum_print(writer,
                  text_format(arena, "WARNING: %s.\n", visible_text(arena, bytes_of_text(warning), "")));
    name = text_format(arena, "%s%*s", name, result->trailing_spaces, "");
    sum_print(writer, text_format(arena, "%s: %s\n", status,
                                  writer->label ? label_qualify(arena, name, writer->label) : name));
    for (size_t row = 0; row < COUNT_OF(STATUSES); row++)
        if (row != SUM_ERROR && text_equal(status, STATUSES[row].status))
            writer->counts[row]++, writer->totals[row]++;
}

static void sum_print_summary(const HostedWriter *writer, const char *title, const size_t *counts) {
    sum_print(writer, text_format(writer->arena, "\n\t\t=== %s ===\n\n", title));
    sum_write_counts(writer->sum, counts);
    if (writer->log)
        sum_write_counts(writer->log, counts);
}

static bool sum_write_board(HostedWriter *writer, Store *store, int64_t run_id, const StepRecordList *steps,
                            const char *run_problem, Error *error) {
    Arena *arena = writer->arena;
    const StepRecord *step = writer->step;
    const char *label = label_of_step(arena, step), *board = hosted_board(step);
    writer->label = writer->part = NULL;
    memset(writer->counts, 0, sizeof writer->counts);
    VECTOR_EACH (other, steps)
        if (other != step && text_equal(other->optset, step->optset))
            writer->label = label;
    sum_print(writer, text_format(arena, "Running target %s\n%s%s\n", board, STEP, label));
    ResultQuery query = {run_id,          step->id, .with_logs = writer->log,
                         sum_write_check, writer,   .by_origin = true};
    if (!store_visit_results(store, &query, error))
        return false;
    const char *problem = run_problem ? run_problem : step_record_problem(arena, step);
    if (problem)
        sum_write_check(writer, &(Result){EXPORT_INCOMPLETE, VERDICT_ERROR, .reason = problem});
    if (steps->count > 1)
        sum_print_summary(writer, text_format(arena, "%s Summary for %s", hosted_tool(arena, step), board),
                          writer->counts);
    return true;
}

bool sum_write_hosted(Store *store, const Export *export, const StepRecordList *steps, FILE *sum, FILE *log,
                      Error *error) {
    Arena *arena = export->arena;
    HostedWriter writer = {arena, .sum = sum, .log = log};
    StepRecordList all_steps;
    if (!store_read_steps(store, arena, export->run.id, &all_steps, error))
        return false;
    const char *tool = hosted_tool(arena, steps->items),
               *problem = export_run_problem(arena, &export->run, &all_steps);
    sum_write_header(export, sum);
    if (log)
        sum_write_header(export, log);
    sum_print(&writer, text_format(arena, "Target is %s\n\n\t\t=== %s tests ===\n\nSchedule of variations:\n",
                                   steps->items->arch, tool));
    VECTOR_EACH (step, steps)
        sum_print(&writer, text_format(arena, "    %s\n", hosted_board(step)));
    sum_print(&writer, "\n");
    bool is_written = true;
    for (writer.step = steps->items; is_written && writer.step < steps->items + steps->count; writer.step++)
        is_written = sum_write_board(&writer, store, export->run.id, steps, problem, error);
    if (is_written)
        sum_print_summary(&writer, text_format(arena, "%s Summary", tool), writer.totals);
    arena_release(&writer.scratch);
    return is_written;
}
