// What verdicts are called and how bad they are. Exit status, tables and annotations all ask here.
#include "results/result.h"

#include "support/command.h"

#include <string.h>

static const struct {
    const char *name, *counted_as;
    Severity severity;
} VERDICTS[VERDICT_COUNT] = {
    [VERDICT_PASS] = {"PASS", "passed", SEVERITY_GOOD},
    [VERDICT_FAIL] = {"FAIL", "failed", SEVERITY_FAILURE},
    [VERDICT_XFAIL] = {"XFAIL", "failed as expected", SEVERITY_GOOD},
    [VERDICT_XPASS] = {"XPASS", "passed unexpectedly", SEVERITY_WARNING},
    [VERDICT_FLAKY] = {"FLAKY", "flaky", SEVERITY_WARNING},
    [VERDICT_TIMEOUT] = {"TIMEOUT", "timed out", SEVERITY_FAILURE},
    [VERDICT_UNSUPPORTED] = {"UNSUPPORTED", "unsupported", SEVERITY_GOOD},
    [VERDICT_ERROR] = {"ERROR", "could not be judged", SEVERITY_ERROR},
};

const char *verdict_name(Verdict verdict) {
    return VERDICTS[verdict].name;
}

const char *phase_name(Phase phase) {
    static const char *const NAMES[PHASE_COUNT] = {NULL,   "compile", "translate", "assemble",
                                                   "link", "inspect", "run",       "verify"};
    return NAMES[phase];
}

const char *run_status_name(RunStatus status) {
    static const char *const NAMES[RUN_STATUS_COUNT] = {"running", "complete", "incomplete"};
    return NAMES[status];
}

static const struct {
    const char *name, *title, *unit;
} METRICS[METRIC_COUNT] = {
    [METRIC_COMPILE] = {"compile_ms", "compile time", NULL},
    [METRIC_TRANSLATE] = {"translate_ms", "translate time", NULL},
    [METRIC_LINK] = {"link_ms", "link time", NULL},
    [METRIC_RUN] = {"run_ms", "run time", NULL},
    [METRIC_TEXT_BYTES] = {"text_bytes", "code size", "bytes"},
    [METRIC_INSTRUCTIONS] = {"instructions", "instructions", "instructions"},
    [METRIC_ITERATION] = {"iteration_ns", "iteration time", NULL},
    [METRIC_PEAK_MEMORY] = {"peak_memory_bytes", "peak memory", "bytes"},
};

const char *metric_name(Metric metric) {
    return METRICS[metric].name;
}

const char *metric_title(Metric metric) {
    return METRICS[metric].title;
}

double metric_in_public_unit(Metric metric, double value) {
    return METRICS[metric].unit ? value : value / 1000;
}

double metric_in_seconds(Metric metric, double value) {
    return value / (metric == METRIC_ITERATION ? 1e12 : 1e6);
}

char *metric_describe(Arena *arena, Metric metric, double value) {
    if (metric == METRIC_PEAK_MEMORY)
        return text_format(arena, "%.1f MiB", value / (1 << 20));
    if (METRICS[metric].unit)
        return text_format(arena, "%.0f %s", value, METRICS[metric].unit);
    if (metric == METRIC_ITERATION && value < 1e9)
        return value < 1e6 ? text_format(arena, "%.2f ns", value / 1e3)
                           : text_format(arena, "%.2f us", value / 1e6);
    value /= metric == METRIC_ITERATION ? 1e6 : 1;
    if (value >= 1e6)
        return text_format(arena, "%.2f s", value / 1e6);
    return text_format(arena, "%.*f ms", value < 1e4 ? 2 : 1, value / 1000);
}

unsigned result_timing(const Result *result, Metric metric) {
    unsigned all = 0, timing = metric_timing(result->timings, metric);
    for (int each = 0; each < METRIC_TIME_COUNT; each++)
        all |= result->timings[each];
    return result->reused && !(all & TIMING_REUSED) && metric != METRIC_TEXT_BYTES ? timing | TIMING_REUSED
                                                                                   : timing;
}

Measure result_fresh_metric(const Result *result, Metric metric) {
    return result_timing(result, metric) & TIMING_REUSED ? (Measure){0} : result->metrics[metric];
}

Result result_copy(Arena *arena, const Result *result) {
    Result copy = *result;
    copy.test = text_copy(arena, result->test);
    copy.reason = result->reason ? text_copy(arena, result->reason) : NULL;
    copy.notes = result->notes ? text_copy(arena, result->notes) : NULL;
    copy.origin = result->origin ? text_copy(arena, result->origin) : NULL;
    copy.other_metrics = result->other_metrics ? text_copy(arena, result->other_metrics) : NULL;
    copy.commands.data = arena_copy(arena, result->commands.data, result->commands.size);
    copy.log.data = arena_copy(arena, result->log.data, result->log.size);
    for (SampleList *list = copy.samples; list < copy.samples + METRIC_COUNT; list++)
        list->items = arena_copy(arena, list->items, list->count * sizeof *list->items);
    return copy;
}

void result_mask(Arena *arena, const SecretList *secrets, Result *result) {
    result->test = secrets_mask_text(arena, secrets, result->test);
    result->reason = secrets_mask_text(arena, secrets, result->reason);
    result->notes = secrets_mask_text(arena, secrets, result->notes);
    result->other_metrics = secrets_mask_text(arena, secrets, result->other_metrics);
    result->commands = secrets_mask(arena, secrets, result->commands);
    result->log = secrets_mask(arena, secrets, result->log);
}

const char *result_short_name(const char *name) {
    const char *suite_end = strstr(name, " :: "), *file = suite_end ? suite_end + strlen(" :: ") : name;
    const char *start = name;
    if (file[strcspn(file, "/ ")] != '/')
        return name;
    for (bool has_extension = false; *file && !(*file == ' ' && has_extension); file++) {
        has_extension = *file == '.' || (has_extension && *file != '/');
        start = *file == '/' ? file + 1 : start;
    }
    return start;
}

TextList run_record_selected(Arena *arena, const RunRecord *run, const char *option) {
    TextList words = {0}, values = {0};
    command_split(arena, run->selection, &words, &(Error){""});
    for (size_t i = 0; i + 1 < words.count; i += 2)
        if (text_equal(words.items[i], option))
            VECTOR_PUSH(arena, &values, words.items[i + 1]);
    return values;
}

bool run_record_is_whole(const RunRecord *run) {
    return run->status == RUN_COMPLETE && !*run->selection && (run->shard_count <= 1 || !run->shard);
}

Severity verdict_severity(Verdict verdict, bool check_excludes) {
    return verdict == VERDICT_XPASS && check_excludes ? SEVERITY_FAILURE : VERDICTS[verdict].severity;
}

int severity_exit_status(Severity severity) {
    return severity == SEVERITY_ERROR ? 2 : severity == SEVERITY_FAILURE;
}

size_t tally_total(const Tally *tally) {
    size_t total = 0;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        total += tally->verdicts[verdict];
    return total;
}

char *tally_describe(Arena *arena, const Tally *tally) {
    TextList parts = {0};
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (tally->verdicts[verdict] || verdict == VERDICT_PASS)
            VECTOR_PUSH(arena, &parts,
                        text_format(arena, "%zu %s", tally->verdicts[verdict], VERDICTS[verdict].counted_as));
    return text_format(arena, "%s%s", text_join(arena, &parts, ", "),
                       tally->reused ? text_format(arena, " (%zu reused)", tally->reused) : "");
}

const ToolRecord *step_record_tool(const StepRecord *step, const char *role) {
    VECTOR_EACH (tool, &step->tools)
        if (text_equal(tool->role, role))
            return tool;
    return NULL;
}

static const char *step_record_join_flags(Arena *arena, const StepRecord *step, const char *role) {
    const ToolRecord *named = step_record_tool(step, text_format(arena, "its %s", role)),
                     *given = step_record_tool(step, role);
    return text_format(arena, "%s%s%s", named ? named->command : "", named && given ? " " : "",
                       given ? given->command : "");
}

void step_record_read_flags(Arena *arena, StepRecord *step) {
    step->cflags = step_record_join_flags(arena, step, "cflags");
    step->ldflags = step_record_join_flags(arena, step, "ldflags");
    // Other suites may share the tools.
    const ToolRecord *cmake = step_record_tool(step, STEP_ROLE_CMAKE);
    if (cmake && text_equal(step->suite, "llvm-testsuite"))
        step->cflags = text_format(arena, "%s%s%s", step->cflags, *step->cflags ? " " : "", cmake->command);
}

static const char *step_record_or_empty(const char *flags) {
    return flags ? flags : "";
}

const char *step_record_flags(Arena *arena, const StepRecord *step) {
    const char *cflags = step_record_or_empty(step->cflags), *ldflags = step_record_or_empty(step->ldflags);
    return text_format(arena, "%s%s%s%s%s", *cflags ? "cflags=" : "", cflags, *cflags && *ldflags ? " " : "",
                       *ldflags ? "ldflags=" : "", ldflags);
}

const char *step_record_platform(const StepRecord *step) {
    return step->sandbox ? "sandbox" : "unsandboxed";
}

bool step_record_has_checks(const StepRecord *step) {
    // These name their tests freely, spaces and all.
    return !text_equal(step->suite, "programs") && !text_equal(step->suite, "lit");
}

bool step_record_same_flags(const StepRecord *a, const StepRecord *b) {
    return text_equal(step_record_or_empty(a->cflags), step_record_or_empty(b->cflags)) &&
           text_equal(step_record_or_empty(a->ldflags), step_record_or_empty(b->ldflags));
}

bool step_record_alike(const StepRecord *a, const StepRecord *b) {
    return text_equal(a->suite, b->suite) && text_equal(a->arch, b->arch) &&
           text_equal(a->optset, b->optset) && text_equal(a->filetype, b->filetype) &&
           text_equal(a->mattr, b->mattr) && a->sandbox == b->sandbox;
}

void step_records_find_rivals(StepRecordList *steps) {
    VECTOR_EACH (step, steps)
        VECTOR_EACH (other, steps)
            step->has_rival |= other != step && step_record_alike(step, other);
}

size_t step_record_rank(const StepRecordList *steps, const StepRecord *step) {
    size_t rank = 0;
    for (size_t i = 0; i < steps->count && steps->items[i].id != step->id; i++)
        rank += step_record_alike(&steps->items[i], step);
    return rank;
}

const char *step_record_build_label(const StepRecord *step) {
    const char *mark = strrchr(step->toolchain, TOOLCHAIN_LABEL_MARK);
    return mark ? mark + 1 : NULL;
}

bool step_record_same_label(const StepRecord *a, const StepRecord *b) {
    const char *ours = step_record_build_label(a), *theirs = step_record_build_label(b);
    return ours && theirs && text_equal(ours, theirs);
}

bool step_record_same_configuration(const StepRecord *a, const StepRecord *b) {
    return step_record_alike(a, b) && text_equal(a->toolchain, b->toolchain) && step_record_same_flags(a, b);
}

static const char *step_record_join_known(Arena *arena, const char *const *words, size_t count) {
    TextList known = {0};
    for (size_t i = 0; i < count; i++)
        if (words[i] && *words[i] && !text_equal(words[i], STEP_UNKNOWN))
            VECTOR_PUSH(arena, &known, words[i]);
    return known.count ? text_join(arena, &known, " ") : STEP_UNKNOWN;
}

const char *step_record_configuration(Arena *arena, const StepRecord *step) {
    const char *words[] = {
        step->arch, step->optset, text_equal(step->filetype, "obj") ? NULL : step->filetype,
        step->sandbox ? "sandbox" : NULL, text_equal(step->mattr, "base") ? NULL : step->mattr};
    return step_record_join_known(arena, words, COUNT_OF(words));
}

const char *step_record_label(Arena *arena, const StepRecord *step) {
    const char *words[] = {step->suite, step_record_configuration(arena, step), step->toolchain,
                           step_record_flags(arena, step)};
    return step_record_join_known(arena, words, COUNT_OF(words));
}

static bool step_record_ran_nothing(const StepRecord *step) {
    return step->error || step->tally.verdicts[VERDICT_UNSUPPORTED] == step->planned;
}

const char *step_record_problem(Arena *arena, const StepRecord *step) {
    if (step_record_ran_nothing(step))
        return step->error ? step->error : "nothing ran: every selected test is unsupported";
    size_t recorded = tally_total(&step->tally);
    if (recorded < step->planned)
        return text_format(arena, "%zu of %zu tests have no result", step->planned - recorded, step->planned);
    return NULL;
}

Severity step_record_severity(const StepRecord *step, bool check_excludes) {
    if (step_record_ran_nothing(step))
        return SEVERITY_ERROR;
    Severity worst = tally_total(&step->tally) < step->planned ? SEVERITY_FAILURE : SEVERITY_GOOD;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (step->tally.verdicts[verdict])
            worst = MAXIMUM(worst, verdict_severity(verdict, check_excludes));
    return worst;
}
