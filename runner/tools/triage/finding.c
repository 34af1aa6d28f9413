// A finding as text and as JSON.
#include "runner/tools/triage/finding.h"

#include "results/json.h"
#include "runner/judge/sinks/summary.h"

static const char *const LAYER_NAMES[] = {NULL,       "test",     "front end", "optimiser", "compiler",
                                          "back end", "filetype", NULL,        "emulator"};
static const char *const STEADINESS_NAMES[] = {NULL, "steady", "flaky", "not reproduced"};

static const char *finding_layer(const Finding *finding) {
    return finding->layer == LAYER_PLATFORM ? step_record_platform(finding->step)
                                            : LAYER_NAMES[finding->layer];
}

const char *finding_describe_result(Arena *arena, const Result *result) {
    return text_format(arena, "%s%s%s%s%s", verdict_name(result->verdict), result->phase ? " in " : "",
                       result->phase ? phase_name(result->phase) : "", result->reason ? ": " : "",
                       result->reason ? result->reason : "");
}

const char *finding_describe_other(Arena *arena, const Finding *finding, const Result *result) {
    const char *text = finding_describe_result(arena, result);
    return text_equal(text, finding_describe_result(arena, &finding->failure)) ? "the same failure" : text;
}

static void finding_add_names(Arena *arena, TextList *parts, const char *kind, const TextList *names) {
    if (names->count)
        VECTOR_PUSH(
            arena, parts,
            text_format(arena, "%s%s %s", kind, names->count > 1 ? "s" : "", text_join(arena, names, ", ")));
}

static const char *finding_culprits(Arena *arena, const Culprits *culprits) {
    TextList parts = {0};
    if (culprits->pass)
        VECTOR_PUSH(arena, &parts,
                    text_format(arena, "pass %s (number %zu)", culprits->pass, culprits->pass_number));
    finding_add_names(arena, &parts, "function", &culprits->functions);
    finding_add_names(arena, &parts, "variable", &culprits->variables);
    finding_add_names(arena, &parts, "file", &culprits->files);
    return text_join(arena, &parts, "; ");
}

static const char *finding_last_good_toolchain(Arena *arena, const Finding *finding) {
    const StepRecord *step = &finding->last_good.step;
    bool lacks_flags = !*step_record_flags(arena, step) && !step_record_same_flags(step, finding->step);
    return text_format(arena, "%s%s", summary_toolchain(arena, step), lacks_flags ? " and no flags" : "");
}

static const char *finding_describe_last_good(Arena *arena, const Finding *finding) {
    const LastGood *last_good = &finding->last_good;
    if (!last_good->run.id)
        return NULL;
    return text_format(arena, "%s, with %s%s%s", summary_run_name(arena, &last_good->run),
                       finding_last_good_toolchain(arena, finding), last_good->obstacle ? "; " : "",
                       last_good->obstacle ? last_good->obstacle : "");
}

const char *finding_headline(Arena *arena, const Finding *finding) {
    if (finding->steadiness == STEADINESS_FLAKY)
        return text_format(arena, "flaky: it failed %zu of %zu tries%s%s", finding->failed_tries,
                           finding->tries, finding->unsteadiness ? ", but " : "",
                           finding->unsteadiness ? finding->unsteadiness : "");
    if (finding->steadiness == STEADINESS_GONE)
        return text_format(arena, "not reproduced: it passed all %zu tries, so it is flaky or has been fixed",
                           finding->tries);
    TextList parts = {0};
    const char *culprits = finding_culprits(arena, &finding->culprits);
    if (finding->layer)
        VECTOR_PUSH(arena, &parts,
                    text_format(arena, "the %s is %sat fault%s%s", finding_layer(finding),
                                finding->is_inferred ? "probably " : "", *culprits ? ": " : "", culprits));
    if (finding->layer == LAYER_TEST && finding->undefined_behaviour)
        VECTOR_PUSH(arena, &parts, "it has undefined behaviour");
    if (finding->last_good.run.id && finding->layer != LAYER_TEST &&
        !step_record_same_configuration(&finding->last_good.step, finding->step))
        VECTOR_PUSH(arena, &parts,
                    text_format(arena, "it passed with %s in run %lld",
                                finding_last_good_toolchain(arena, finding),
                                (long long)finding->last_good.run.id));
    if (finding->obstacle)
        VECTOR_PUSH(arena, &parts, text_format(arena, "could not narrow: %s", finding->obstacle));
    return text_join(arena, &parts, "; ");
}

static void finding_add_line(Arena *arena, TextList *lines, const char *title, const char *text) {
    if (text)
        VECTOR_PUSH(arena, lines, text_format(arena, "  %-10s %s", title, text));
}

const char *finding_text(Arena *arena, const Finding *finding) {
    TextList lines = {0};
    VECTOR_PUSH(arena, &lines, finding_headline(arena, finding));
    finding_add_line(arena, &lines, "Test",
                     text_format(arena, "%s [%s], run %lld", finding->failure.test,
                                 summary_configuration(arena, finding->step), (long long)finding->run_id));
    finding_add_line(arena, &lines, "Failure", finding_describe_result(arena, &finding->failure));
    if (finding->steadiness == STEADINESS_STEADY)
        finding_add_line(
            arena, &lines, "Steady",
            text_format(arena, "it failed %zu of %zu tries", finding->failed_tries, finding->tries));
    finding_add_line(arena, &lines, "Last good", finding_describe_last_good(arena, finding));
    VECTOR_EACH (neighbour, &finding->neighbours)
        finding_add_line(arena, &lines, neighbour == finding->neighbours.items ? "Neighbours" : "",
                         text_format(arena, "%s: %s", neighbour->label,
                                     finding_describe_other(arena, finding, &neighbour->result)));
    finding_add_line(arena, &lines, "Sanitizers",
                     finding->undefined_behaviour ? finding->undefined_behaviour : finding->sanitizers);
    VECTOR_EACH (note, &finding->notes)
        finding_add_line(arena, &lines, "Note", *note);
    const char *duration = console_duration(arena, finding->seconds);
    finding_add_line(arena, &lines, "Work",
                     finding->runs ? text_format(arena, "%s of the test in %s",
                                                 summary_count(arena, finding->runs, "run"), duration)
                                   : duration);
    finding_add_line(arena, &lines, "Reduced", finding->reduced);
    finding_add_line(arena, &lines, "Folder", finding->folder);
    return text_join(arena, &lines, "\n");
}

static json_t *finding_with_result(json_t *object, const Result *result) {
    record_json_set_text(object, "verdict", verdict_name(result->verdict));
    record_json_set_text(object, "phase", phase_name(result->phase));
    record_json_set_text(object, "reason", result->reason);
    return object;
}

static json_t *finding_last_good_json(const LastGood *last_good) {
    if (!last_good->run.id)
        return json_null();
    json_t *object = record_json_configuration(&last_good->step);
    record_json_set_count(object, "run_id", (size_t)last_good->run.id);
    record_json_set_text(object, "revision", last_good->run.revision);
    record_json_set_text(object, "obstacle", last_good->obstacle);
    return object;
}

json_t *finding_json(Arena *arena, const Finding *finding) {
    const Culprits *culprits = &finding->culprits;
    json_t *object = finding_with_result(record_json_configuration(finding->step), &finding->failure);
    json_t *neighbours = json_array();
    VECTOR_EACH (neighbour, &finding->neighbours)
        json_array_append_new(neighbours, finding_with_result(json_pack("{so}", "configuration",
                                                                        record_json_text(neighbour->label)),
                                                              &neighbour->result));
    record_json_set_count(object, "run_id", (size_t)finding->run_id);
    record_json_set_text(object, "test", finding->failure.test);
    record_json_set_text(object, "summary", finding_headline(arena, finding));
    record_json_set_text(object, "steadiness", STEADINESS_NAMES[finding->steadiness]);
    record_json_set_text(object, "layer", finding_layer(finding));
    json_object_set_new(object, "inferred", json_boolean(finding->is_inferred));
    json_object_set_new(object, "functions", record_json_texts(&culprits->functions));
    json_object_set_new(object, "variables", record_json_texts(&culprits->variables));
    json_object_set_new(object, "files", record_json_texts(&culprits->files));
    record_json_set_text(object, "pass", culprits->pass);
    json_object_set_new(object, "pass_number",
                        culprits->pass ? json_integer((json_int_t)culprits->pass_number) : json_null());
    record_json_set_text(object, "undefined_behaviour", finding->undefined_behaviour);
    record_json_set_text(object, "sanitizers", finding->sanitizers);
    record_json_set_text(object, "obstacle", finding->obstacle);
    json_object_set_new(object, "neighbours", neighbours);
    json_object_set_new(object, "last_good", finding_last_good_json(&finding->last_good));
    json_object_set_new(object, "notes", record_json_texts(&finding->notes));
    record_json_set_count(object, "candidates", finding->candidates);
    record_json_set_count(object, "runs", finding->runs);
    json_object_set_new(object, "seconds", json_real(finding->seconds));
    record_json_set_text(object, "folder", finding->folder);
    record_json_set_text(object, "reduced", finding->reduced);
    return object;
}
