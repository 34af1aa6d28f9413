// Verdicts, reasons and logs of attempts.
#include "runner/judge/judge.h"

#include "runner/judge/metrics.h"
#include "suites/common/compiler.h"
#include "suites/common/tests.h"
#include "support/visible.h"

#include <string.h>

enum { JUDGE_REASON_LIMIT = 300 };

static const struct {
    Verdict verdict;
    Phase phase;
} JUDGEMENTS[] = {
    [TEST_PASSED] = {VERDICT_PASS, PHASE_NONE},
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
    const JobResult *result = &task->result;
    const char *phase = phase_name(task_phase(task));
    if (task->perform)
        return;
    const char *printer = !task->program          ? task_tool(task)
                          : task->job.errors_path ? "standard output"
                                                  : "output";
    if (result->output.size)
        judge_log_section(arena, log, text_format(arena, "%s: %s", phase, printer), result->output);
    if (result->errors.size)
        judge_log_section(arena, log, text_format(arena, "%s: standard error", phase), result->errors);
    if (!job_succeeded(result))
        judge_log_section(arena, log,
                          text_format(arena, "%s: %s", phase, job_describe_end(arena, &task->job, result)),
                          (Bytes){0});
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
    const Job *job = &task->job;
    const JobResult *result = &task->result;
    const char *ending = text_format(arena, "%s %s", task_tool(task), job_describe_end(arena, job, result));
    const char *diagnostic = job_ended_by_itself(result) ? judge_diagnostic(arena, result->output) : NULL;
    if (!diagnostic)
        return ending;
    // The source's directory only pushes the message off the screen.
    const char *directory = text_format(arena, "%s/", path_directory(arena, job->inputs.items[0]));
    diagnostic += text_starts_with(diagnostic, directory) ? strlen(directory) : 0;
    return result->end == JOB_EXITED ? diagnostic : text_format(arena, "%s: %s", ending, diagnostic);
}

static void judge_failed_task(Arena *arena, const Task *task, Result *result) {
    const JobResult *ending = &task->result;
    result->verdict = task->is_error                 ? VERDICT_ERROR
                      : ending->end == JOB_TIMED_OUT ? VERDICT_TIMEOUT
                                                     : VERDICT_FAIL;
    result->phase = task_phase(task);
    if (task->failure)
        result->reason = task->failure;
    else if (task->program)
        result->reason = job_describe_end(arena, &task->job, ending);
    else
        result->reason = judge_tool_failure(arena, task);
    if (task_builds_library(task))
        result->reason = text_format(arena, "in a library: %s", result->reason);
}

Bytes judge_diagnostics(Arena *arena, const Attempt *attempt) {
    Log log = {0};
    if (!tests_examines(attempt->test, TEST_SUBJECT_DIAGNOSTICS))
        return (Bytes){0};
    for (size_t i = 0; i < attempt_task_count(attempt); i++) {
        const Task *task = attempt->goal->tasks.items[i];
        const JobResult *ending = &task->result;
        if (task_phase(task) >= PHASE_INSPECT)
            break;
        if (task->failure || ending->end != JOB_EXITED || ending->code > 1 ||
            ending->output.size >= task->job.excerpt_bytes)
            return (Bytes){0};
        judge_log_bytes(arena, &log, ending->output);
    }
    return log.count ? (Bytes){log.items, log.count} : bytes_of_text("");
}

// A compiler that crashes has not refused anything.
static bool judge_is_refusal(const Task *task) {
    const JobResult *ending = &task->result;
    return task_phase(task) == PHASE_COMPILE && !task->failure && ending->end == JOB_EXITED &&
           ending->code == 1 && ending->output.size &&
           compiler_has_answered(&(SuiteCommandResult){ending->code, .output = ending->output.data}, false);
}

// A compiler that gives just the errors that the test asks for has done well.
static void judge_unfinished(Arena *arena, const Attempt *attempt, Result *result) {
    const Task *task = goal_last_task(attempt->goal);
    if (attempt->test->is_invalid && judge_is_refusal(task))
        return;
    Bytes diagnostics = task_phase(task) == PHASE_COMPILE ? judge_diagnostics(arena, attempt) : (Bytes){0};
    const char *excess = NULL;
    if (diagnostics.data && attempt->suite->expects_errors &&
        attempt->suite->expects_errors(arena, attempt->test, diagnostics, &excess))
        return;
    judge_failed_task(arena, task, result);
    result->reason = excess ? excess : result->reason;
}

TestOutcome judge_outcome(Arena *arena, const Attempt *attempt) {
    const Task *run = attempt_last_run(attempt);
    const Job *job = &run->job;
    bool signalled = run->result.end == JOB_SIGNALLED;
    return (TestOutcome){
        .exit_code = signalled ? 0 : run->result.code,
        .signal = signalled ? run->result.code : 0,
        .output_path = path_join(arena, job->directory, job->output_path),
        .errors_path = path_join(arena, job->directory, job->errors_path ? job->errors_path : "/dev/null"),
        .directory = path_directory(arena, run->program->executable),
    };
}

// A reason may quote a program, and must still be one short line.
static const char *judge_clean_reason(Arena *arena, const char *reason) {
    return reason ? visible_shorten(arena, visible_text(arena, bytes_of_text(reason), ""), JUDGE_REASON_LIMIT)
                  : NULL;
}

Result judge_finding(Arena *arena, const char *name, TestFinding finding) {
    bool lacks_reason = !finding.reason && finding.judgement != TEST_PASSED;
    return (Result){name, JUDGEMENTS[finding.judgement].verdict, JUDGEMENTS[finding.judgement].phase,
                    .reason =
                        lacks_reason ? "the run gave no reason" : judge_clean_reason(arena, finding.reason)};
}

static void judge_run(Arena *arena, const Attempt *attempt, Result *result) {
    const Task *run = attempt_last_run(attempt);
    TestOutcome outcome = judge_outcome(arena, attempt);
    const char *reason = NULL;
    TestJudgement judgement = attempt->suite->verify(arena, attempt->test, &outcome, &reason);
    if (judgement == TEST_PASSED)
        return;
    result->verdict = JUDGEMENTS[judgement].verdict;
    result->phase = JUDGEMENTS[judgement].phase;
    result->reason =
        judgement == TEST_BAD_EXIT || !reason ? job_describe_end(arena, &run->job, &run->result) : reason;
}

static void judge_verdict(Arena *arena, const Attempt *attempt, Result *result) {
    const Test *test = attempt->test;
    if (!attempt->goal->tasks.count) {
        result->verdict = test->state == TEST_UNSUPPORTED ? VERDICT_UNSUPPORTED : VERDICT_ERROR;
        result->reason = test->reason ? test->reason : "the test has no sources";
    } else if (!goal_is_done(attempt->goal)) {
        judge_unfinished(arena, attempt, result);
    } else if (test->is_invalid) {
        result->verdict = VERDICT_FAIL;
        result->phase = PHASE_COMPILE;
        result->reason = "it compiles, but should be refused";
    } else if (test->goal == TEST_GOAL_RUN && attempt_last_run(attempt)->origin == ORIGIN_OWN) {
        // The cache holds only runs that passed by the same criteria.
        judge_run(arena, attempt, result);
    }
    if (attempt->amend && attempt->goal->tasks.count)
        attempt->amend(arena, attempt, result);
    result->reason = judge_clean_reason(arena, result->reason);
}

static void judge_note_task(Arena *arena, TextList *notes, const Task *task) {
    if (task->result.failed_warm)
        VECTOR_PUSH(arena, notes,
                    text_format(arena, "%s failed warm, and succeeded when run plainly", task_tool(task)));
    if (task->traced_end)
        VECTOR_PUSH(
            arena, notes,
            text_format(
                arena,
                "%s ran again unwatched, since the watch had let a signal fail one of its calls (that time: %s)",
                task_tool(task), task->traced_end));
    if (task->result.left_processes)
        VECTOR_PUSH(arena, notes,
                    text_format(arena, "%s left processes running; they were killed", task_tool(task)));
}

// Whether the verdict rests on an earlier run's work.
static bool judge_is_reused(const Attempt *attempt) {
    const TaskList *tasks = &attempt->goal->tasks;
    if (!tasks->count || !goal_is_done(attempt->goal) || attempt->samples)
        return false;
    size_t last = tasks->count - 1;
    return tasks->items[last - (tasks->items[last]->perform != NULL)]->origin == ORIGIN_EARLIER_RUN;
}

// Its checks say all the rest.
static Result judge_hosted(Arena *arena, const Attempt *attempt) {
    const Task *task = goal_last_task(attempt->goal);
    Result result = {attempt->test->name, .origin = attempt->test->extras->origin};
    if (task->state == TASK_DONE)
        return result;
    result.verdict = VERDICT_ERROR;
    result.reason = judge_clean_reason(
        arena, text_format(arena, "%s; the rest of %s did not run", task->failure, result.test));
    result.log = task->result.errors;
    return result;
}

Result judge_attempt(Arena *arena, const Attempt *attempt) {
    if (tests_request(attempt->test))
        return judge_hosted(arena, attempt);
    Result result = {.test = attempt->test->name, .commands = bytes_of_text(attempt->commands)};
    Log log = {0};
    TextList notes = {0};
    text_list_append(arena, &notes, &attempt->test->notes);
    for (size_t i = 0; i < attempt_task_count(attempt); i++) {
        judge_log_task(arena, &log, attempt->goal->tasks.items[i]);
        judge_note_task(arena, &notes, attempt->goal->tasks.items[i]);
    }
    result.log = (Bytes){log.items, log.count};
    result.notes = notes.count ? text_join(arena, &notes, "\n") : NULL;
    judge_verdict(arena, attempt, &result);
    result.reused = judge_is_reused(attempt);
    metrics_add(arena, attempt, &result);
    return result;
}

Result judge_retry(Arena *arena, const Result *earlier, const Result *latest, unsigned number) {
    Result result = *earlier;
    if (latest->verdict == VERDICT_PASS) {
        result = *latest;
        result.verdict = VERDICT_FLAKY;
        result.phase = earlier->phase;
        result.reason = text_format(arena, "%s; passed on attempt %u", earlier->reason, number + 1);
    }
    Log log = {0};
    judge_log_bytes(arena, &log, earlier->log);
    judge_log_section(arena, &log,
                      text_format(arena, "attempt %u: %s", number + 1, verdict_name(latest->verdict)),
                      latest->log);
    result.log = (Bytes){log.items, log.count};
    return result;
}
