// `tcrun export`: a run in another tool's format.
#include "runner/cli/export.h"

#include "results/compare/compare.h"
#include "runner/cli/commands.h"

#include <sys/stat.h>

const char *cli_if_typed(const Settings *settings, const char *option_name, const char *value) {
    return settings_origin(settings, option_name).layer == LAYER_COMMAND_LINE ? value : NULL;
}

static bool export_read_run(Context *context, const Settings *settings, Store *store, const char *name,
                            Export *export, Error *error) {
    Arena *arena = &context->arena;
    CompareSide side = {0};
    if (!compare_read_side(store, arena, name, &side, error))
        return false;
    const char *revision = cli_if_typed(settings, "revision", settings->revision);
    const char *machine = cli_if_typed(settings, "machine", settings->machine);
    side.run.revision = revision ? revision : side.run.revision;
    side.run.machine = machine ? machine : side.run.machine;
    return export_load(store, arena, &side.run, &side.steps, export, error);
}

bool cli_render_run(Context *context, const Settings *settings, const TextList *operands,
                    ExportWriter *writer, Export *export, Bytes *contents, Error *error) {
    if (operands->count > 1)
        return error_set(error, "give one run: a number, or 'last'");
    Store *store = store_open(settings->database, STORE_EXISTING, error);
    bool read = store && export_read_run(context, settings, store,
                                         operands->count ? operands->items[0] : "last", export, error);
    store_close(store);
    if (!read || !export_render(export, writer, contents, error))
        return false;
    VECTOR_EACH (step, &export->steps)
        if (step->problem)
            console_warning(&context->console, "%s: %s; this appears as the failing test " EXPORT_INCOMPLETE,
                            step->label, step->problem);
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
    Export export;
    Bytes contents = {"", 0};
    if (!writer || !cli_render_run(context, settings, operands, writer, &export, &contents, error))
        return false;
    if (output)
        return file_write(output, contents.data, contents.size, error);
    fwrite(contents.data, 1, contents.size, stdout);
    return true;
}

const Subcommand SUBCOMMAND_EXPORT = {
    .name = "export",
    .use = FOR_EXPORT,
    .operands = "[RUN] --format F ",
    .summary = "write a run as lit JSON, JUnit, DejaGnu .sum, LNT JSON or CSV",
    .description = "RUN is a number or 'last', with attributes if only some configurations are wanted.\n"
                   "Without -o, writes to standard output. Missing results appear as a failing test.",
    .examples = "  tcrun export --format junit -o junit.xml\n"
                "  tcrun export 12 --format sum -o tcrun.sum\n"
                "  tcrun export last:x86-32,O3f,O2b_sz --format lit -o sz.json\n",
    .perform = cli_export,
};
