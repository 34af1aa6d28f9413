// `tcrun import`: other tools' results become runs.
#include "results/formats/import.h"
#include "results/formats/stopped.h"
#include "results/json.h"
#include "results/trend/trend.h"
#include "runner/cli/commands.h"
#include "runner/cli/export.h"
#include "support/command.h"

// What there is to say of a file, once all are stored.
typedef struct ImportReceipt {
    const char *path, *format, *started;
    int64_t run_id;
    bool added;
    RunStatus status;
    Tally tally;
    TextList warnings;
    const char *ignored, *doubt; // or NULL
} ImportReceipt;

typedef VECTOR(ImportReceipt) ImportReceiptList;

static ImportReceipt import_make_receipt(Arena *arena, const ImportSource *source, const ImportedFile *file) {
    const ImportedRun *imported = &file->imported;
    ImportReceipt receipt = {file->path,
                             file->format,
                             text_copy(arena, imported->run.started),
                             imported->run.id,
                             !imported->already_present,
                             imported->run.status,
                             .ignored = file->ignored.count ? text_join(arena, &file->ignored, ", ") : NULL,
                             .doubt = source->doubt};
    VECTOR_EACH (each, &imported->results)
        receipt.tally.verdicts[each->verdict]++;
    VECTOR_EACH (step, &imported->steps)
        if (step->error)
            VECTOR_PUSH(arena, &receipt.warnings,
                        text_format(arena, "%s is incomplete (%s): %s", file->path,
                                    step_record_label(arena, step), step->error));
    return receipt;
}

static void import_print_receipt(Context *context, const ImportReceipt *receipt) {
    Console *console = &context->console;
    long long id = receipt->run_id;
    if (!receipt->added) {
        console_print(console, STYLE_DIM, "%s: already imported, as run %lld", receipt->path, id);
        return;
    }
    console_print(console, STYLE_PLAIN, "%s: run %lld of %s, %s", receipt->path, id, receipt->started,
                  tally_describe(&context->arena, &receipt->tally));
    VECTOR_EACH (warning, &receipt->warnings)
        console_warning(console, "%s", *warning);
    if (receipt->doubt)
        console_notice(console, "%s: %s", receipt->path, receipt->doubt);
    if (receipt->ignored)
        console_notice(console, "%s: left out %s", receipt->path, receipt->ignored);
}

static json_t *import_json_receipt(const ImportReceipt *receipt) {
    return json_pack("{so ss sI sb sI ss}", "file", record_json_text(receipt->path), "format",
                     receipt->format, "run_id", (json_int_t)receipt->run_id, "added", receipt->added,
                     "results", (json_int_t)tally_total(&receipt->tally), "status",
                     run_status_name(receipt->status));
}

static bool import_store(Store *store, Arena *arena, const ImportSourceList *sources,
                         const ImportOptions *options, ImportReceiptList *receipts, Error *error) {
    store_begin_import(store);
    VECTOR_EACH (source, sources) {
        Arena scratch = {0};
        ImportedFile file;
        bool stored = import_load(&scratch, source, options, &file, error);
        file.imported.run.command =
            text_format(arena, "tcrun import %s", command_quote_word(arena, source->path));
        stored = stored && store_import_run(store, &file.imported, error);
        if (stored)
            VECTOR_PUSH(arena, receipts, import_make_receipt(arena, source, &file));
        arena_release(&scratch);
        if (!stored)
            return false;
    }
    return store_end_import(store, error);
}

static bool cli_import(Context *context, const Settings *settings, const TextList *operands, int *status,
                       Error *error) {
    *status = 0;
    if (!operands->count)
        return error_set(error, "name the files, as in 'tcrun import gcc.sum'");
    ImportOptions options = {cli_if_typed(settings, "revision", settings->revision),
                             cli_if_typed(settings, "machine", settings->machine), settings->columns};
    ImportSourceList sources;
    if (!import_check_files(&context->arena, operands, &options, &sources, error))
        return false;
    ImportReceiptList receipts = {0};
    Store *store = store_open(settings->database, STORE_CREATE, error);
    bool stored = store && stopped_examine(store, &context->arena, &sources, &options, error) &&
                  import_store(store, &context->arena, &sources, &options, &receipts, error);
    if (stored)
        trend_save_progress(store);
    store_close(store);
    if (!stored)
        return false;
    json_t *array = json_array();
    VECTOR_EACH (receipt, &receipts) {
        import_print_receipt(context, receipt);
        json_array_append_new(array, import_json_receipt(receipt));
    }
    if (settings->json)
        record_json_print(json_pack("{sO}", "files", array));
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
