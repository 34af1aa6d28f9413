// A file to import, in any of the formats. What is accepted must be a run that the store can take.
#include "results/formats/import.h"
#include "results/formats/label.h"
#include "tests/fuzz/fuzz.h"

static void require_distinct_results(Arena *arena, const ImportedRun *imported) {
    Table seen = {0};
    VECTOR_EACH (each, &imported->results) {
        fuzz_require(each->step < imported->steps.count, "a result has a step");
        const char *label = label_of_step(arena, &imported->steps.items[each->step]);
        char *key = text_format(arena, "%s %s", label, each->test);
        fuzz_require(!table_get(&seen, key), "names are distinct within a configuration");
        table_put(arena, &seen, key, key);
        fuzz_require(imported->run.exit_status.value ||
                         verdict_severity(each->verdict, false) < SEVERITY_FAILURE,
                     "a run with a failure is not green");
    }
}

void fuzz_one(Arena *arena, Bytes input) {
    ImportedFile file;
    Error error;
    if (import_parse(arena, "input", input, &(ImportOptions){0}, &file, &error))
        require_distinct_results(arena, &file.imported);
    else
        fuzz_require(text_starts_with(error.message, "input"), "an error names its place");
}
