// `tcrun import`: other tools' results become runs.
#include "results/formats/import.h"
#include "runner/cli/commands.h"
#include "runner/cli/export.h"
#include "runner/report/json.h"
#include "support/command.h"

static void import_print_file(Context *context, const ImportedFile *file) {
    Console *console = &context->console;
    const ImportedRun *imported = &file->imported;
    long long id = imported->run.id;
    if (imported->already_present) {
        console_print(console, STYLE_DIM, "%s: already imported, as run %lld", file->path, id);
        return;
    }
    Tally tally = {0};
    VECTOR_EACH (each, &imported->results)
        tally.verdicts[each->result.verdict]++;
    console_print(console, STYLE_PLAIN, "%s: run %lld of %s, %s", file->path, id, imported->run.started,
                  tally_describe(&context->arena, &tally));
    VECTOR_EACH (step, &imported->steps)
        if (step->error)
            console_warning(console, "%s is incomplete (%s %s %s): %s", file->path, step->suite, step->arch,
                            step->optset, step->error);
    if (file->ignored.count)
        console_notice(console, "%s: left out %s", file->path,
                       text_join(&context->arena, &file->ignored, ", "));
}

static json_t *import_json_file(const ImportedFile *file) {
    const ImportedRun *imported = &file->imported;
    return json_pack("{so ss sI sb sI ss}", "file", report_json_text(file->path), "format", file->format,
                     "run_id", (json_int_t)imported->run.id, "added", !imported->already_present, "results",
                     (json_int_t)imported->results.count, "status", run_status_name(imported->run.status));
}

static bool import_store(Context *context, ImportedFile *files, size_t count, Error *error) {
    ImportedRun *runs = ARENA_ARRAY(&context->arena, ImportedRun, count);
    for (size_t i = 0; i < count; i++) {
        runs[i] = files[i].imported;
        runs[i].run.command = text_format(&context->arena, "tcrun import %s",
                                          command_quote_word(&context->arena, files[i].path));
    }
    Store *store = store_open(context->settings.database, STORE_CREATE, error);
    bool stored = store && store_import_runs(store, runs, count, error);
    store_close(store);
    for (size_t i = 0; i < count; i++)
        files[i].imported = runs[i];
    return stored;
}

static bool cli_import(Context *context, const TextList *operands, int *status, Error *error) {
    *status = 0;
    const Settings *settings = &context->settings;
    if (!operands->count)
        return error_set(error, "name the files, as in 'tcrun import gcc.sum'");
    ImportOptions options = {cli_if_typed(context, "revision", settings->revision),
                             cli_if_typed(context, "machine", settings->machine), settings->columns};
    ImportedFile *files;
    if (!import_read_files(&context->arena, operands, &options, &files, error) ||
        !import_store(context, files, operands->count, error))
        return false;
    json_t *array = json_array();
    for (size_t i = 0; i < operands->count; i++) {
        import_print_file(context, &files[i]);
        json_array_append_new(array, import_json_file(&files[i]));
    }
    if (settings->json)
        report_json_print(json_pack("{sO}", "files", array));
    json_decref(array);
    return true;
}

const Subcommand SUBCOMMAND_IMPORT = {
    .name = "import",
    .use = FOR_IMPORT,
    .operands = "FILE... ",
    .summary = "add DejaGnu .sum files, lit JSON and LNT JSON to the history",
    .description =
        "Each file becomes one run. If any file is bad, nothing changes; a file that was imported\n"
        "before is passed over. --revision, --machine and --as override what the files say.",
    .examples = "  tcrun import nightly/*/gcc.sum\n"
                "  tcrun import lnt/*.json\n"
                "  tcrun import lit.json --revision 1234 --as arch=x86-32 --as optset=O3\n",
    .perform = cli_import,
};
