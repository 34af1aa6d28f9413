// LNT's reports. Format 2 has an entry for each test, and format 1 one for each metric of a test. A server's
// REST API has one for each sample. In all of them, entries of one name add samples to one test.
#include "results/formats/label.h"
#include "results/formats/lnt.h"
#include "results/formats/reader.h"
#include "results/formats/timestamp.h"

#include <string.h>

typedef enum LntKind { LNT_SAMPLE, LNT_STATUS, LNT_HASH, LNT_OTHER } LntKind;

static const struct LntField {
    const char *key, *suffix; // in format 2, and ending a name in format 1, as may a dot and the key
    LntKind kind;
    Metric metric;
    Phase phase;
} FIELDS[] = {
    {"compile_time", ".compile", LNT_SAMPLE, .metric = METRIC_COMPILE},
    {"execution_time", ".exec", LNT_SAMPLE, .metric = METRIC_RUN},
    {"code_size", ".code_size", LNT_SAMPLE, .metric = METRIC_TEXT_BYTES},
    {"compile_status", ".compile.status", LNT_STATUS, .phase = PHASE_COMPILE},
    {"execution_status", ".exec.status", LNT_STATUS, .phase = PHASE_RUN},
    {"hash", ".hash", .kind = LNT_HASH},
    {"hash_status", ".hash.status", .kind = LNT_OTHER},
};

typedef struct Lnt {
    Reader *reader;
    Table by_name;
    VECTOR(Result *) tests;
} Lnt;

static Result *lnt_test(Lnt *lnt, const char *name) {
    Arena *arena = lnt->reader->arena;
    lnt->reader->place = text_format(arena, ": test '%.200s'", name);
    Result *result = table_get(&lnt->by_name, name);
    if (!result) {
        result = arena_copy(arena, &(Result){.test = name}, sizeof *result);
        table_put(arena, &lnt->by_name, name, result);
        VECTOR_PUSH(arena, &lnt->tests, result);
    }
    return result;
}

// One failed sample fails the test, in the earliest phase that failed.
static bool lnt_read_status(Reader *reader, Result *result, const struct LntField *field,
                            const json_t *value) {
    double status = json_is_null(value) ? LNT_PASS : reader_number(value);
    if (status != LNT_PASS && status != LNT_FAIL && status != LNT_EXPECTED_FAIL)
        return reader_fail(reader, "%s must be 0, 1 or 2", field->key);
    if (status == LNT_PASS || (status == LNT_EXPECTED_FAIL && result->verdict == VERDICT_FAIL))
        return true;
    Verdict verdict = status == LNT_FAIL ? VERDICT_FAIL : VERDICT_XFAIL;
    result->phase = verdict == result->verdict ? MINIMUM(result->phase, field->phase) : field->phase;
    result->verdict = verdict;
    result->reason = "LNT reports a failure";
    return true;
}

static bool lnt_read_values(Reader *reader, Result *result, const struct LntField *field,
                            const json_t *values) {
    bool several = json_is_array(values);
    for (size_t i = 0; i < (several ? json_array_size(values) : 1); i++) {
        const json_t *value = several ? json_array_get(values, i) : values;
        if (field->kind == LNT_HASH)
            reader_set_hash(result, value);
        if ((field->kind == LNT_STATUS && !lnt_read_status(reader, result, field, value)) ||
            (field->kind == LNT_SAMPLE &&
             !reader_add_sample(reader, result, field->metric, field->key, value)))
            return false;
    }
    return true;
}

// Ignoring the status of another schema would turn its failures into passes.
static bool lnt_pass_over(Reader *reader, const char *key) {
    if (text_ends_with(key, "status"))
        return reader_fail(reader, "%s is not a status of the schema nts, the only one that import reads",
                           key);
    reader_ignore(reader, key);
    return true;
}

static bool lnt_read_entry(Lnt *lnt, json_t *entry) {
    const char *name = reader_string(lnt->reader, entry, "name"), *key;
    if (!name)
        return reader_fail(lnt->reader, "it needs a \"name\"");
    Result *result = lnt_test(lnt, name);
    json_t *values;
    json_object_foreach(entry, key, values) {
        if (text_equal(key, "name") || text_equal(key, "id") || text_ends_with(key, "_id") ||
            json_is_null(values))
            continue;
        size_t row = 0;
        while (row < COUNT_OF(FIELDS) && !text_equal(FIELDS[row].key, key))
            row++;
        if (!(row < COUNT_OF(FIELDS) ? lnt_read_values(lnt->reader, result, &FIELDS[row], values)
                                     : lnt_pass_over(lnt->reader, key)))
            return false;
    }
    return true;
}

// The name reads SCHEMA.TEST.METRIC.
static bool lnt_read_old_entry(Lnt *lnt, json_t *entry) {
    const char *name = reader_string(lnt->reader, entry, "Name");
    const json_t *values = json_object_get(entry, "Data");
    if (!name || !values || strchr(name, '.') == strrchr(name, '.'))
        return reader_fail(lnt->reader, "it needs \"Data\", and a \"Name\" such as nts.TEST.exec");
    name = strchr(name, '.') + 1;
    for (const struct LntField *field = FIELDS; field < FIELDS + COUNT_OF(FIELDS); field++) {
        bool by_key = text_equal(strrchr(name, '.') + 1, field->key);
        if (!by_key && !text_ends_with(name, field->suffix))
            continue;
        const char *suffix = by_key ? strrchr(name, '.') : field->suffix;
        const char *test = text_copy_range(lnt->reader->arena, name, strlen(name) - strlen(suffix));
        return lnt_read_values(lnt->reader, lnt_test(lnt, test), field, values);
    }
    return lnt_pass_over(lnt->reader, strrchr(name, '.') + 1);
}

static const char *lnt_revision(Reader *reader, const json_t *run) {
    static const char *const KEYS[] = {LNT_REVISION, "run_order"};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        const json_t *value = json_object_get(run, KEYS[i]);
        if (json_is_number(value))
            return text_format(reader->arena, "%.15g", json_number_value(value));
        const char *text = json_is_string(value) ? text_trim(reader->arena, json_string_value(value)) : "";
        if (*text)
            return text;
    }
    return NULL;
}

static bool lnt_read_times(Reader *reader, const char *start, const char *end) {
    time_t started, ended;
    if (start && end && timestamp_parse(start, &started) && timestamp_parse(end, &ended))
        reader_set_seconds(reader, difftime(ended, started));
    return !start || reader_set_started(reader, start);
}

static bool lnt_add_results(Lnt *lnt, bool ours) {
    Reader *reader = lnt->reader;
    reader->place = "";
    VECTOR_EACH (each, &lnt->tests) {
        Result result = **each;
        StepRecord configuration = label_unknown_step("llvm-testsuite");
        const char *name = reader_test_suite_name(reader, result.test);
        if (ours && !label_split(reader->arena, result.test, &name, &configuration))
            return reader_fail(reader, "the name '%.200s' does not end in a configuration", result.test);
        result.test = name ? name : result.test;
        ReaderStep *step = reader_step(reader, &configuration);
        if (!step)
            return false;
        reader_add(reader, step, result);
    }
    return true;
}

bool lnt_read(Reader *reader, json_t *root) {
    bool old = json_object_get(root, "Machine") != NULL;
    const json_t *version = json_object_get(root, "format_version");
    if (version && reader_number(version) != 2)
        return reader_fail(reader,
                           "this report has a format_version other than 2, the newest that import reads");
    const json_t *run = json_object_get(root, old ? "Run" : "run");
    const json_t *tests = json_object_get(root, old ? "Tests" : "tests");
    reader->run->machine =
        reader_string(reader, json_object_get(root, old ? "Machine" : "machine"), old ? "Name" : "name");
    if (!reader->run->machine || !json_is_object(run) || !json_is_array(tests))
        return reader_fail(reader, "an LNT report needs a machine with a name, a run and a list of tests");
    reader->run->revision = lnt_revision(reader, old ? json_object_get(run, "Info") : run);
    if (!lnt_read_times(reader, reader_string(reader, run, old ? "Start Time" : "start_time"),
                        reader_string(reader, run, old ? "End Time" : "end_time")))
        return false;
    Lnt lnt = {.reader = reader};
    for (size_t i = 0; i < json_array_size(tests); i++) {
        reader->place = text_format(reader->arena, ": test %zu", i + 1);
        if (!(old ? lnt_read_old_entry : lnt_read_entry)(&lnt, json_array_get(tests, i)))
            return false;
    }
    return lnt_add_results(&lnt, json_object_get(run, LNT_MARK) != NULL);
}
