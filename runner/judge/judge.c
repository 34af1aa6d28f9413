// Verdicts, reasons, measurements and logs of trials.
#include "runner/judge/judge.h"

#include "runner/plan/pipeline.h"
#include "runner/schedule/reuse.h"
#include "runner/schedule/sample.h"
#include "runner/toolchain/platform/sandbox_failures.h"
#include "suites/common/tests.h"
#include "support/visible.h"

#include <string.h>

enum { JUDGE_REASON_LIMIT = 300 };

static const struct {
    Verdict verdict;
    Phase phase;
} JUDGEMENTS[] = {
    [TEST_BAD_EXIT] = {VERDICT_FAIL, PHASE_RUN},
    [TEST_BAD_OUTPUT] = {VERDICT_FAIL, PHASE_VERIFY},
    [TEST_UNJUDGED] = {VERDICT_ERROR, PHASE_VERIFY},
    [TEST_FAILED] = {VERDICT_FAIL, PHASE_RUN},
    [TEST_TIMED_OUT] = {VERDICT_TIMEOUT, PHASE_RUN},
    [TEST_FAILED_AS_EXPECTED] = {VERDICT_XFAIL, PHASE_RUN},
    [TEST_PASSED_UNEXPECTEDLY] = {VERDICT_XPASS, PHASE_NONE},
    [TEST_FLAKY] = {VERDICT_FLAKY, PHASE_RUN},
    [TEST_NOT_APPLICABLE] = {VERDICT_UNSUPPORTED, PHASE_NONE},
};

typedef VECTOR(char) Log;

static void judge_log_bytes(Arena *arena, Log *log, Bytes bytes) {
    for (size_t i = 0; i < bytes.size; i++)
        VECTOR_PUSH(arena, log, bytes.data[i]);
}

static void judge_log_section(Arena *arena, Log *log, const char *title, Bytes contents) {
    judge_log_bytes(arena, log, bytes_of_text(text_format(arena, "--- %s ---\n", title)));
    judge_log_bytes(arena, log, contents);
    if (contents.size && contents.data[contents.size - 1] != '\n')
        judge_log_bytes(arena, log, bytes_of_text("\n"));
}

// Holds no times and no scratch paths, so that equal logs are stored once.
static void judge_log_task(Arena *arena, Log *log, const Task *task) {
    const JobResult *result = &task->launch.result;
    const char *phase = phase_name(task->phase);
    const char *printer = task->phase != PHASE_RUN       ? task->tool
                          : task->launch.job.errors_path ? "standard output"
                                                         : "output";
    if (result->output.size)
        judge_log_section(arena, log, text_format(arena, "%s: %s", phase, printer), result->output);
    if (result->errors.size)
        judge_log_section(arena, log, text_format(arena, "%s: standard error", phase), result->errors);
    if (!job_succeeded(result))
        judge_log_section(
            arena, log,
            text_format(arena, "%s: %s", phase, job_describe_end(arena, &task->launch.job, result)),
            (Bytes){0});
}

static void judge_measure(const Task *task, Result *result) {
    static const Metric METRICS[PHASE_COUNT] = {[PHASE_COMPILE] = METRIC_COMPILE,
                                                [PHASE_TRANSLATE] = METRIC_TRANSLATE,
                                                [PHASE_ASSEMBLE] = METRIC_TRANSLATE,
                                                [PHASE_LINK] = METRIC_LINK,
                                                [PHASE_RUN] = METRIC_RUN};
    if (task->phase == PHASE_INSPECT) {
        result->metrics[METRIC_TEXT_BYTES] = task->text_bytes;
        result->code_hash = task->code_hash;
    } else if (!task->unjudged) {
        Measure *total = &result->metrics[METRICS[task->phase]];
        *total = (Measure){true, total->value + task->launch.result.cpu_microseconds};
        result->timings[METRICS[task->phase]] |= task->launch.result.warm ? TIMING_WARM : 0;
        result->timings[METRICS[task->phase]] |= task->reuse.origin == ORIGIN_EARLIER_RUN ? TIMING_REUSED : 0;
    }
}

static bool judge_line_has(Bytes line, const char *const *signs) {
    for (; *signs; signs++)
        if (memmem(line.data, line.size, *signs, strlen(*signs)))
            return true;
    return false;
}

// GNU ld's complaints have no sign of their own, and the driver's closing line says only that there was one.
const char *judge_diagnostic(Arena *arena, Bytes output) {
    static const char *const ERRORS[] = {"error:",    "Error:", "ERROR:", "undefined reference",
                                         "Assertion", NULL};
    static const char *const CLOSINGS[] = {" command failed with exit code", "error: ld returned", NULL};
    static const char *const ASIDES[] = {"warning:", "note:", "NOTE:", NULL};
    Bytes chosen = {0}, first = {0};
    for (Bytes line; bytes_next_line(&output, &line);) {
        if (judge_line_has(line, ERRORS)) {
            chosen = chosen.size && judge_line_has(line, CLOSINGS) ? chosen : line;
            break;
        }
        first = first.size ? first : line;
        if (!chosen.size && line.size && (line.data == first.data || !strchr(" \t", *line.data)) &&
            line.data[line.size - 1] != ':' && !judge_line_has(line, ASIDES))
            chosen = line;
    }
    chosen = chosen.size ? chosen : first;
    return chosen.size ? text_trim(arena, visible_text(arena, chosen, "\t\r")) : NULL;
}

static const char *judge_tool_failure(Arena *arena, const Task *task) {
    const Job *job = &task->launch.job;
    const JobResult *result = &task->launch.result;
    const char *ending = text_format(arena, "%s %s", task->tool, job_describe_end(arena, job, result));
    bool ended = result->end == JOB_EXITED || result->end == JOB_SIGNALLED;
    const char *diagnostic = ended ? judge_diagnostic(arena, result->output) : NULL;
    if (!diagnostic)
        return ending;
    // The source's directory only pushes the message off the screen.
    const char *directory = text_format(arena, "%s/", path_directory(arena, job->inputs.items[0]));
    diagnostic += text_starts_with(diagnostic, directory) ? strlen(directory) : 0;
    return result->end == JOB_EXITED ? diagnostic : text_format(arena, "%s: %s", ending, diagnostic);
}

static void judge_failed_task(Arena *arena, const Task *task, Result *result) {
    const JobResult *ending = &task->launch.result;
    result->verdict = task->unjudged                 ? VERDICT_ERROR
                      : ending->end == JOB_TIMED_OUT ? VERDICT_TIMEOUT
                                                     : VERDICT_FAIL;
    result->phase = task->phase;
    if (task->failure)
        result->reason = task->failure;
    else if (task->phase == PHASE_RUN)
        result->reason = job_describe_end(arena, &task->launch.job, ending);
    else
        result->reason = judge_tool_failure(arena, task);
}

Bytes judge_diagnostics(Arena *arena, const Trial *trial) {
    Log log = {0};
    if (!tests_examines(trial->test, TEST_SUBJECT_DIAGNOSTICS))
        return (Bytes){0};
    for (size_t i = 0; i <= trial->next && i < trial->tasks.count; i++) {
        const Task *task = trial->tasks.items[i];
        const JobResult *ending = &task->launch.result;
        if (task->phase >= PHASE_INSPECT)
            break;
        if (task->failure || ending->end != JOB_EXITED || ending->code > 1 ||
            ending->output.size >= task->launch.job.excerpt_bytes)
            return (Bytes){0};
        judge_log_bytes(arena, &log, ending->output);
    }
    return log.count ? (Bytes){log.items, log.count} : bytes_of_text("");
}

// A compiler that gives just the errors that the test asks for has done well.
static void judge_unfinished(Arena *arena, const Trial *trial, Result *result) {
    const Task *task = trial->tasks.items[trial->next];
    Bytes diagnostics = task->phase == PHASE_COMPILE ? judge_diagnostics(arena, trial) : (Bytes){0};
    const char *excess = NULL;
    if (diagnostics.data && trial->suite->expects_errors(arena, trial->test, diagnostics, &excess))
        return;
    judge_failed_task(arena, task, result);
    result->reason = excess ? excess : result->reason;
}

TestOutcome judge_outcome(Arena *arena, const Trial *trial) {
    const Launch *run = &VECTOR_LAST(&trial->tasks)->launch;
    bool signalled = run->result.end == JOB_SIGNALLED;
    return (TestOutcome){
        .exit_code = signalled ? 0 : run->result.code,
        .signal = signalled ? run->result.code : 0,
        .output_path = path_join(arena, run->job.directory, run->job.output_path),
        .errors_path =
            path_join(arena, run->job.directory, run->job.errors_path ? run->job.errors_path : "/dev/null"),
        .directory = path_directory(arena, path_join(arena, trial->directory, trial->executable)),
    };
}

static void judge_run(Arena *arena, const Trial *trial, Result *result) {
    const Launch *run = &VECTOR_LAST(&trial->tasks)->launch;
    TestOutcome outcome = judge_outcome(arena, trial);
    const char *reason = NULL;
    TestJudgement judgement = trial->suite->verify(arena, trial->test, &outcome, &reason);
    if (judgement == TEST_PASSED)
        return;
    result->verdict = JUDGEMENTS[judgement].verdict;
    result->phase = JUDGEMENTS[judgement].phase;
    result->reason =
        judgement == TEST_BAD_EXIT || !reason ? job_describe_end(arena, &run->job, &run->result) : reason;
}

static void judge_verdict(Arena *arena, const Trial *trial, Result *result) {
    const Test *test = trial->test;
    if (!trial->tasks.count) {
        result->verdict = test->state == TEST_UNSUPPORTED ? VERDICT_UNSUPPORTED : VERDICT_ERROR;
        result->reason = test->reason ? test->reason : "the test has no sources";
    } else if (trial->next < trial->tasks.count) {
        judge_unfinished(arena, trial, result);
    } else if (test->goal == TEST_GOAL_RUN && VECTOR_LAST(&trial->tasks)->reuse.origin == ORIGIN_OWN) {
        // The cache holds only runs that passed by the same criteria.
        judge_run(arena, trial, result);
    }
    if (trial->configuration->is_sandboxed)
        sandboxed_judge(arena, trial, result);
    if (result->reason)
        result->reason = visible_shorten(arena, visible_text(arena, bytes_of_text(result->reason), ""),
                                         JUDGE_REASON_LIMIT);
}

Result judge_trial(Arena *arena, const Trial *trial) {
    Result result = {.test = trial->test->name, .commands = bytes_of_text(pipeline_script(arena, trial))};
    Log log = {0};
    TextList notes = {0};
    text_list_append(arena, &notes, &trial->test->notes);
    for (size_t i = 0; i <= trial->next && i < trial->tasks.count; i++) {
        const Task *task = trial->tasks.items[i];
        judge_measure(task, &result);
        judge_log_task(arena, &log, task);
        if (task->launch.result.failed_warm)
            VECTOR_PUSH(arena, &notes,
                        text_format(arena, "%s failed warm, and succeeded when run plainly", task->tool));
        if (task->reuse.void_end)
            VECTOR_PUSH(
                arena, &notes,
                text_format(
                    arena,
                    "%s ran again unwatched, since the watch had let a signal fail one of its calls (that time: %s)",
                    task->tool, task->reuse.void_end));
        if (task->launch.result.left_processes)
            VECTOR_PUSH(arena, &notes,
                        text_format(arena, "%s left processes running; they were killed", task->tool));
    }
    result.log = (Bytes){log.items, log.count};
    result.notes = notes.count ? text_join(arena, &notes, "\n") : NULL;
    judge_verdict(arena, trial, &result);
    result.reused = reuse_gave_verdict(trial);
    sample_report(arena, trial, &result);
    return result;
}

Result judge_retry(Arena *arena, const Result *earlier, const Result *latest, unsigned attempt) {
    Result result = *earlier;
    if (latest->verdict == VERDICT_PASS) {
        result = *latest;
        result.verdict = VERDICT_FLAKY;
        result.phase = earlier->phase;
        result.reason = text_format(arena, "%s; passed on attempt %u", earlier->reason, attempt + 1);
    }
    Log log = {0};
    judge_log_bytes(arena, &log, earlier->log);
    judge_log_section(arena, &log,
                      text_format(arena, "attempt %u: %s", attempt + 1, verdict_name(latest->verdict)),
                      latest->log);
    result.log = (Bytes){log.items, log.count};
    return result;
}
