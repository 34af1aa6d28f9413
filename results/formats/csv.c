// CSV as in RFC 4180, with the columns of the view `outcomes`, then the machine, the start, the code hash and
// the flags, and the later columns of the view. New columns go last, so that the others keep their places.
#include "results/formats/export.h"

#include "support/visible.h"

#include <string.h>

// A spreadsheet would take text that starts with one of these for a formula. An apostrophe keeps it text.
static const char FORMULA_STARTS[] = "=+-@'";

static void csv_text(const Export *export, FILE *stream, const char *text) {
    fputc(',', stream);
    if (!text || !*text)
        return;
    text = visible_text(export->arena, bytes_of_text(text), "");
    char first = text[strspn(text, " ")];
    bool quoted = strpbrk(text, ",;\"") != NULL;
    fprintf(stream, "%s%s%s%s", quoted ? "\"" : "", first && strchr(FORMULA_STARTS, first) ? "'" : "",
            quoted ? text_replace(export->arena, text, "\"", "\"\"") : text, quoted ? "\"" : "");
}

static void csv_metric(FILE *stream, const Result *result, Metric metric) {
    fputc(',', stream);
    if (result->metrics[metric].known)
        fprintf(stream, "%.15g", metric_in_public_unit(metric, (double)result->metrics[metric].value));
}

static void csv_row(void *stream, const Export *export, const ExportStep *exported, const Result *result) {
    const StepRecord *step = exported->record;
    const char *texts[] = {export->run.revision,
                           step->suite,
                           result->test,
                           step->toolchain,
                           step->arch,
                           step->optset,
                           step->filetype,
                           step->sandbox ? "1" : "0",
                           step->mattr,
                           verdict_name(result->verdict),
                           phase_name(result->phase),
                           result->reason,
                           result->reused ? "1" : "0"};
    fprintf(stream, "%lld", (long long)export->run.id);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        csv_text(export, stream, texts[i]);
    for (Metric metric = 0; metric <= METRIC_INSTRUCTIONS; metric++)
        csv_metric(stream, result, metric);
    csv_text(export, stream, export->run.machine);
    csv_text(export, stream, export->run.started);
    csv_text(export, stream, export_code_hash(export, result));
    csv_text(export, stream, step->cflags);
    csv_text(export, stream, step->ldflags);
    csv_metric(stream, result, METRIC_ITERATION);
    csv_text(export, stream, result->other_metrics);
    csv_metric(stream, result, METRIC_PEAK_MEMORY);
    fputs("\r\n", stream);
}

bool csv_write(const Export *export, FILE *stream, Error *error) {
    fputs(
        "run_id,revision,suite,test,toolchain,arch,optset,filetype,sandbox,mattr,verdict,phase,reason,reused",
        stream);
    for (Metric metric = 0; metric <= METRIC_INSTRUCTIONS; metric++)
        fprintf(stream, ",%s", metric_name(metric));
    fputs(",machine,started,code_hash,cflags,ldflags,iteration_ns,other_metrics,peak_memory_bytes\r\n",
          stream);
    VECTOR_EACH (step, &export->steps)
        if (!export_visit(export, step, false, csv_row, stream, error))
            return false;
    return true;
}
