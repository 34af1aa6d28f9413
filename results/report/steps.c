// A failure that stands has the same log night after night. Logs are cut into scripts at places that depend
// on the tests' names alone, so those nights share their scripts.
#include "results/report/steps.h"

#include "results/cause.h"

#include <string.h>

// A run has the budget once for its unexpected results, and once each for its known failures and its passes.
enum {
    STEPS_BUDGET = 120 << 20,
    STEPS_LONGEST_LOG = 64 << 10,
    STEPS_SHORT_LOG = 4 << 10,
    STEPS_LONGEST_COMMANDS = 1 << 20,
    STEPS_SCRIPT_SIZE = 512 << 10,
    STEPS_SCRIPT_LOGS = 128,
    STEPS_MOST_PASSES = 10000, // in a run: reading their logs takes longer than all else
};

typedef struct LogWriter {
    Site *site;
    size_t room, limit;       // in bytes: for the rest of the logs, and for each
    json_t *index, *findings; // the findings may be NULL
    json_t *details, *tests;  // of the next script
    size_t size;
} LogWriter;

json_t *steps_finding(const Result *result) {
    Arena arena = {0};
    json_t *finding =
        json_pack("{so si si so so}", "test", script_name(result->test), "verdict", result->verdict, "phase",
                  result->phase, "reason", script_text(result->reason), "cause",
                  script_text(cause_message(&arena, result->reason)));
    arena_release(&arena);
    return finding;
}

// Keeps both ends: a compiler's first error is at the start, and a crash at the end.
static json_t *steps_log(Bytes log, size_t limit) {
    if (log.size <= limit)
        return json_pack("[o]", script_bytes(log));
    size_t half = limit / 2;
    return json_pack("[ooo]", script_bytes((Bytes){log.data, half}), script_count(log.size - 2 * half),
                     script_bytes((Bytes){log.data + log.size - half, half}));
}

static void steps_end_script(LogWriter *writer) {
    if (writer->details)
        json_array_append_new(writer->index,
                              json_pack("[oo]", script_add(writer->site, writer->details), writer->tests));
    writer->details = writer->tests = NULL;
    writer->size = 0;
}

static void steps_add_result(void *self, const Result *result) {
    LogWriter *writer = self;
    if (writer->findings && json_array_size(writer->findings) < STEPS_MOST_FINDINGS)
        json_array_append_new(writer->findings, steps_finding(result));
    bool has_commands = result->commands.size <= STEPS_LONGEST_COMMANDS;
    size_t size = MINIMUM(result->log.size, writer->limit) + (has_commands ? result->commands.size : 0) +
                  strlen(result->test) + (result->notes ? strlen(result->notes) : 0);
    if (size > writer->room)
        return;
    if (!writer->details) {
        writer->details = json_array();
        writer->tests = json_array();
    }
    json_array_append_new(writer->tests, script_name(result->test));
    json_array_append_new(writer->details,
                          json_pack("{so so so}", "notes", script_text(result->notes), "log",
                                    steps_log(result->log, writer->limit), "commands",
                                    has_commands ? script_bytes(result->commands) : json_null()));
    writer->room -= size;
    writer->size += size;
    Fingerprint print = {0};
    fingerprint_text(&print, result->test);
    if (print.low % STEPS_SCRIPT_LOGS == 0 || writer->size >= STEPS_SCRIPT_SIZE)
        steps_end_script(writer);
}

static size_t steps_count(const Tally *tally, unsigned verdicts) {
    size_t count = 0;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        count += verdicts >> verdict & 1 ? tally->verdicts[verdict] : 0;
    return count;
}

// The results with these verdicts share the run's budget, so where there are many, each log is cut shorter.
static void steps_add_logs(Source *source, Place place, unsigned verdicts, LogWriter writer) {
    const RunRecord *run = place.track->runs.items[place.position];
    size_t own = steps_count(source_tally(source, place), verdicts), all = 0, steps = 0;
    if (!own)
        return;
    VECTOR_EACH (other, &source->runs[source_run_index(source, run)].places) {
        size_t count = steps_count(source_tally(source, *other), verdicts);
        all += count;
        steps += count > 0;
    }
    writer.site = &source->site;
    writer.room = STEPS_BUDGET / 2 / MAXIMUM(steps, 1) + STEPS_BUDGET / 2 * own / MAXIMUM(all, 1);
    while (writer.limit > STEPS_SHORT_LOG && writer.limit * own > writer.room)
        writer.limit /= 2;
    source_visit_results(source,
                         &(ResultQuery){run->id, place.track->step.id, .with_logs = true,
                                        .visit = steps_add_result, .self = &writer, .verdicts = verdicts});
    steps_end_script(&writer);
}

static json_t *steps_describe(Source *source, Place place, const StepRecord *step) {
    const RunRecord *run = place.track->runs.items[place.position];
    json_t *tools = json_array(), *index = json_array(), *findings = json_array();
    VECTOR_EACH (tool, &step->tools)
        json_array_append_new(tools, script_tool(tool));
    unsigned unexpected = source_unexpected_verdicts();
    steps_add_logs(source, place, unexpected,
                   (LogWriter){.limit = STEPS_LONGEST_LOG, .index = index, .findings = findings});
    steps_add_logs(source, place, 1U << VERDICT_XFAIL,
                   (LogWriter){.limit = STEPS_LONGEST_LOG, .index = index});
    json_t *described =
        json_pack("{sI so si so so}", "id", (json_int_t)step->id, "version", script_text(step->version),
                  "severity", step_record_severity(step, run->check_excludes), "tools", tools, "unexpected",
                  script_count(steps_count(&step->tally, unexpected)));
    json_object_set_new(described, "findings", script_add_list(&source->site, findings));
    json_object_set_new(described, "logs", script_add_list(&source->site, index));
    return described;
}

const char *steps_add(Source *source, const SourceRun *run) {
    Fingerprint key = source_key(run, "steps");
    const char *name = site_recall(&source->site, key);
    if (name)
        return name;
    Arena arena = {0};
    StepRecordList steps = source_read_steps(source, &arena, run->record);
    json_t *array = json_array();
    VECTOR_EACH (step, &steps)
        VECTOR_EACH (place, &run->places)
            if (place->track->step.id == step->id)
                json_array_append_new(array, steps_describe(source, *place, step));
    arena_release(&arena);
    return script_add_memo(&source->site, key, array);
}

json_t *steps_add_pass_logs(Source *source, Place place) {
    const SourceRun *run = &source->runs[source_run_index(source, place.track->runs.items[place.position])];
    if (run->record->recorded > STEPS_MOST_PASSES)
        return json_null();
    Fingerprint key = source_key(run, "passes");
    fingerprint_number(&key, (uint64_t)place.track->step.id);
    const char *name = site_recall(&source->site, key);
    if (name)
        return json_string(name);
    json_t *index = json_array();
    steps_add_logs(source, place, 1U << VERDICT_PASS | 1U << VERDICT_UNSUPPORTED,
                   (LogWriter){.limit = STEPS_SHORT_LOG, .index = index});
    return json_string(script_add_memo(&source->site, key, script_add_list(&source->site, index)));
}
