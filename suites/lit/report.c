#include "suites/lit/report.h"

#include "suites/lit/request.h"
#include "support/command.h"
#include "support/message.h"
#include "support/visible.h"

#include <stdlib.h>
#include <string.h>

typedef enum ReportField {
    FIELD_CODE = 1,
    FIELD_OUTPUT,
    FIELD_TIME,
    FIELD_IS_WARM,
    FIELD_SUFFIX,
    FIELD_METRICS
} ReportField;

// lit's names for the times that we keep, which are in seconds.
static const char *const TIMES[] = {[TEST_STAGE_COMPILE] = "compile_time=",
                                    [TEST_STAGE_RUN] = "exec_time=",
                                    [TEST_STAGE_LINK] = "link_time="};

static const struct {
    const char *code;
    TestJudgement judgement;
    const char *reason; // NULL takes it from the output
} CODES[] = {
    {"PASS", TEST_PASSED, NULL},
    {"FAIL", TEST_FAILED, NULL},
    {"XFAIL", TEST_FAILED_AS_EXPECTED, NULL},
    {"XPASS", TEST_PASSED_UNEXPECTEDLY, "passes, but lit expects it to fail"},
    {"FLAKYPASS", TEST_FLAKY, "passed when lit tried it again"},
    {"TIMEOUT", TEST_TIMED_OUT, NULL},
    {"UNSUPPORTED", TEST_NOT_APPLICABLE, NULL},
    {"UNRESOLVED", TEST_UNJUDGED, NULL},
};

// The first diagnostic; else the exit status; else the last line, which is also what ends a traceback.
// Lines that only echo the script are passed over.
static const char *report_cause(Arena *arena, const char *output) {
    TextList lines = text_split(arena, output, '\n');
    const char *status = NULL, *last = "lit gives no reason";
    VECTOR_EACH (each, &lines) {
        const char *line = text_trim(arena, *each + strspn(*each, "#| "));
        if (!*line || strchr(":$+", *line) || strstr(line, "RUN: at line") ||
            text_starts_with(line, "executed command: "))
            continue;
        if (strstr(line, "error: ") || strstr(line, "Assertion"))
            return line;
        if (text_starts_with(line, "Exit Code: "))
            status = text_format(arena, "a RUN line exited with status %s", strchr(line, ':') + 2);
        last = line;
    }
    return status ? status : last;
}

// A configuration can add codes of its own, whose meaning we cannot know.
static TestFinding report_finding(Arena *arena, const char *code, const char *output) {
    for (size_t i = 0; i < COUNT_OF(CODES); i++)
        if (text_equal(code, CODES[i].code))
            return (TestFinding){CODES[i].judgement, CODES[i].reason || CODES[i].judgement == TEST_PASSED
                                                         ? CODES[i].reason
                                                         : report_cause(arena, output)};
    return (TestFinding){TEST_UNJUDGED, text_format(arena, "lit reports %s", code)};
}

// Every metric goes into the log, and those that we have a column for go there too.
static void report_add_metric(Arena *arena, const char *metric, TestReport *report) {
    const char *value = strchr(metric, '=') ? strchr(metric, '=') + 1 : "";
    report->log = bytes_of_text(text_format(arena, "%s%s\n", report->log.data, metric));
    for (size_t stage = 0; stage < COUNT_OF(TIMES); stage++)
        if (text_starts_with(metric, TIMES[stage]) && strtod(value, NULL) >= 0 && strtod(value, NULL) < 1e9)
            report->times[stage] =
                (TestTime){true, .microseconds = (long long)(strtod(value, NULL) * 1e6 + 0.5)};
    if (text_starts_with(metric, "size..text="))
        report->text_bytes = strtoll(value, NULL, 10);
    if (text_starts_with(metric, "hash="))
        report->code_hash = value;
}

// lit finds a test by its path from the directory of its configuration. A case of GoogleTest has no path.
static Bytes report_commands(Arena *arena, const Test *test) {
    const char *const *words = test->extras->request->words.items;
    TextList command = {0}, path = text_split(arena, words[WORD_PATH], *REQUEST_SEPARATOR);
    if (text_equal(words[WORD_KIND], "googletest")) {
        text_list_add(
            arena, &command, words[WORD_FILE],
            text_format(arena, "--gtest_filter=%s.%s", path.items[path.count - 2], VECTOR_LAST(&path)), NULL);
    } else {
        text_list_append(arena, &command, test->expectation);
        text_list_add(arena, &command, "-v",
                      path_join(arena, words[WORD_SUITE], text_join(arena, &path, "/")), NULL);
    }
    return bytes_of_text(text_format(arena, "%s\n", command_quote(arena, &command)));
}

static TestReport report_result(Arena *arena, const Test *test, const Message *record) {
    const char *time = message_text(record, FIELD_TIME);
    TestReport report = {
        text_format(arena, "%s%s", test->name, message_text(record, FIELD_SUFFIX)),
        report_finding(arena, message_text(record, FIELD_CODE), message_text(record, FIELD_OUTPUT)),
        record->items[FIELD_OUTPUT], report_commands(arena, test), .stage = TEST_STAGE_RUN};
    report.times[TEST_STAGE_RUN] =
        (TestTime){*time != '\0', strtoll(time, NULL, 10),
                   .is_warm = text_equal(message_text(record, FIELD_IS_WARM), "1")};
    for (size_t i = FIELD_METRICS; i < record->count; i++)
        report_add_metric(arena, message_text(record, i), &report);
    return report;
}

void report_results(Arena *arena, const Test *test, const TestOutcome *outcome, TestReportList *reports) {
    TestSamples samples = {0};
    Message record;
    for (Bytes rest = outcome->records; message_take(arena, &rest, &record) == MESSAGE_TAKEN;) {
        if (text_equal(message_text(&record, 0), "sample"))
            VECTOR_PUSH(arena, &samples, strtoll(message_text(&record, 1), NULL, 10));
        else if (record.count >= FIELD_METRICS)
            VECTOR_PUSH(arena, reports, report_result(arena, test, &record));
    }
    if (reports->count && reports->items[0].finding.judgement == TEST_PASSED)
        reports->items[0].run_samples = samples;
}
