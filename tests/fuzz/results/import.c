// A file to import, in any of the formats. What is accepted must fit the store, and come back from an export.
#include "results/formats/import.h"
#include "results/formats/export.h"
#include "tests/fuzz/fuzz.h"

static void require_round_trip(const Export *export, ExportWriter *writer, const ImportedRun *original) {
    Bytes written;
    ImportedFile again;
    Error error;
    fuzz_require(export_render(export, writer, &written, &error), "a run can be exported");
    fuzz_require(import_parse(export->arena, "export", written, &(ImportOptions){0}, &again, &error),
                 "an export can be imported");
    fuzz_require(again.imported.steps.count == original->steps.count, "the steps come back");
    fuzz_require(again.imported.run.exit_status.value >= original->run.exit_status.value,
                 "a run does not come back greener");
}

void fuzz_one(Arena *arena, Bytes input) {
    ImportedFile file;
    Error error;
    if (!import_parse(arena, "input", input, &(ImportOptions){0}, &file, &error)) {
        fuzz_require(text_starts_with(error.message, "input"), "an error names its place");
        return;
    }
    Store *store = store_open("results.db", STORE_CREATE, &error);
    fuzz_require(store && store_import_runs(store, &file.imported, 1, &error), "the store takes the run");
    RunRecord run;
    StepRecordList steps = {0};
    Export export;
    fuzz_require(store_find_run(store, arena, text_format(arena, "%lld", (long long)file.imported.run.id),
                                &run, &error) &&
                     store_read_steps(store, arena, run.id, &steps, &error) &&
                     export_load(store, arena, &run, &steps, &export, &error),
                 "the run can be read");
    store_close(store);
    if (file.imported.already_present)
        return;
    require_round_trip(&export, lit_write, &file.imported);
    require_round_trip(&export, sum_write, &file.imported);
}
