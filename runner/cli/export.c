// `tcrun export`: a run in another tool's format.
#include "runner/cli/export.h"

#include "results/compare/compare.h"
#include "results/formats/label.h"
#include "runner/cli/commands.h"
#include "runner/cli/export_sum.h"

#include <sys/stat.h>

const char *cli_if_typed(const Settings *settings, const char *option_name, const char *value) {
    return settings_origin(settings, option_name).layer == LAYER_COMMAND_LINE ? value : NULL;
}

// NULL on failure.
static Store *export_open_run(Context *context, const Settings *settings, const TextList *operands,
                              CompareSide *side, Error *error) {
    if (operands->count > 1) {
        error_set(error, "give one run: a number, or 'last'");
        return NULL;
    }
    Store *store = store_open(settings->database, STORE_EXISTING, error);
    if (!store || !compare_read_side(store, &context->arena, operands->count ? operands->items[0] : "last",
                                     side, error)) {
        store_close(store);
        return NULL;
    }
    const char *revision = cli_if_typed(settings, "revision", settings->revision);
    const char *machine = cli_if_typed(settings, "machine", settings->machine);
    side->run.revision = revision ? revision : side->run.revision;
    side->run.machine = machine ? machine : side->run.machine;
    return store;
}

static void export_warn(Context *context, const char *label, const char *problem) {
    if (problem)
        console_warning(&context->console, "%s: %s; this appears as the failing test " EXPORT_INCOMPLETE,
                        label, problem);
}

typedef struct ExportJob {
    Context *context;
    Store *store;
    const CompareSide *side;
    ExportWriter *writer;
} ExportJob;

static bool export_produce(void *self, FILE *stream, Error *error) {
    const ExportJob *job = self;
    Export export;
    if (!export_begin(job->store, &job->context->arena, &job->side->run, &job->side->steps, &export, error) ||
        !job->writer(&export, stream, error))
        return false;
    VECTOR_EACH (step, &export.steps)
        export_warn(job->context, step->label, step->problem);
    return true;
}

bool cli_write_run(Context *context, const Settings *settings, const TextList *operands, ExportWriter *writer,
                   FILE *stream, int64_t *run_id, Error *error) {
    CompareSide side = {0};
    ExportJob job = {context, export_open_run(context, settings, operands, &side, error), &side, writer};
    bool is_written = job.store && export_produce(&job, stream, error);
    store_close(job.store);
    *run_id = side.run.id;
    return is_written;
}

static bool export_as_runtest(const ExportJob *job, const char *output, Error *error) {
    Arena *arena = &job->context->arena;
    if (!export_sum(job->store, arena, job->side, output, error))
        return false;
    VECTOR_EACH (step, &job->side->steps)
        export_warn(job->context, label_of_step(arena, step), step_record_problem(arena, step));
    return true;
}

static bool export_would_overwrite(const char *output, const char *database) {
    struct stat first, second;
    return stat(output, &first) == 0 && stat(database, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static bool cli_export(Context *context, const Settings *settings, const TextList *operands, int *status,
                       Error *error) {
    *status = 0;
    const char *output = settings->output && !text_equal(settings->output, "-") ? settings->output : NULL;
    if (output && export_would_overwrite(output, settings->database))
        return error_set(error, "-o would overwrite the database %s", settings->database);
    ExportWriter *writer = export_find_writer(&context->arena, settings->format, error);
    CompareSide side = {0};
    ExportJob job = {context, writer ? export_open_run(context, settings, operands, &side, error) : NULL,
                     &side, writer};
    if (!job.store)
        return false;
    bool is_written = writer == sum_write && export_sum_applies(&side)
                          ? export_as_runtest(&job, output, error)
                      : output ? file_write_stream(output, export_produce, &job, error)
                               : export_produce(&job, stdout, error);
    store_close(job.store);
    return is_written;
}

const Subcommand SUBCOMMAND_EXPORT = {
    .name = "export",
    .use = FOR_EXPORT,
    .operands = "[RUN] --format F ",
    .summary = "write a run as lit JSON, JUnit, DejaGnu .sum, LNT JSON or CSV",
    .description = "RUN is a number or 'last', with attributes if only some configurations are wanted.\n"
                   "Without -o, writes to standard output. Missing results appear as a failing test.\n"
                   "For dejagnu, -o NAME.sum also writes NAME.log, and -o DIR/ writes both for each tool.",
    .examples = "  tcrun export --format junit -o junit.xml\n"
                "  tcrun export 12 --format sum -o tcrun.sum\n"
                "  tcrun export last:x86-32,O3f,O2b_sz --format lit -o sz.json\n",
    .perform = cli_export,
};
