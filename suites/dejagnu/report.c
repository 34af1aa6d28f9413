#include "suites/dejagnu/report.h"

#include "support/message.h"
#include "support/sum_name.h"

#include <stdlib.h>
#include <string.h>

typedef enum ReportField {
    FIELD_STATUS = 1,
    FIELD_NAME,
    FIELD_LOG,
    FIELD_COMMANDS,
    FIELD_COMPILE_TIME, // and whether it is reused, and warm
    FIELD_RUN_TIME = FIELD_COMPILE_TIME + 3,
    FIELD_COUNT = FIELD_RUN_TIME + 3,
} ReportField;

// Where several statuses share a verdict, the reason begins with the rarer one, for the sake of an export.
static const struct {
    const char *status;
    TestFinding finding;
} STATUSES[] = {
    {"PASS", {TEST_PASSED, NULL}},
    {"FAIL", {TEST_FAILED, NULL}},
    {"XFAIL", {TEST_FAILED_AS_EXPECTED, "the test expects it to fail"}},
    {"KFAIL", {TEST_FAILED_AS_EXPECTED, "KFAIL: the test knows it to fail"}},
    {"XPASS", {TEST_PASSED_UNEXPECTEDLY, "passes, but the test expects it to fail"}},
    {"KPASS", {TEST_PASSED_UNEXPECTEDLY, "KPASS: passes, but the test knows it to fail"}},
    {"UNSUPPORTED", {TEST_NOT_APPLICABLE, "the test says that it does not apply here"}},
    {"UNTESTED", {TEST_NOT_APPLICABLE, "UNTESTED: the test was not tried"}},
    {"UNRESOLVED", {TEST_UNJUDGED, "UNRESOLVED: DejaGnu could not tell"}},
    {"ERROR", {TEST_UNJUDGED, SUM_ERROR_REASON}},
};

static TestTime report_time(const Message *record, size_t field) {
    const char *text = message_text(record, field);
    return (TestTime){*text != '\0', strtoll(text, NULL, 10),
                      text_equal(message_text(record, field + 1), "1"),
                      text_equal(message_text(record, field + 2), "1")};
}

// The line after the first that is `mark`; or NULL.
static const char *report_line_after(Arena *arena, const char *log, const char *mark) {
    const char *found = strstr(log, mark), *line = found ? found + strlen(mark) : "";
    return *line ? text_copy_range(arena, line, strcspn(line, "\n")) : NULL;
}

// What its log says of a failure, beyond its name. The worker puts a command's end between brackets.
static const char *report_explain_failure(Arena *arena, const TestReport *report) {
    const char *log = report->log.data, *ending = report_line_after(arena, log, "\n[tcrun: ");
    if (strstr(report->name, "(test for excess errors)") && report_line_after(arena, log, "Excess errors:\n"))
        return report_line_after(arena, log, "Excess errors:\n");
    return ending && report->times[TEST_STAGE_RUN].is_known
               ? text_copy_range(arena, ending, strcspn(ending, "]"))
               : "the check failed";
}

// `previous` is the record before it, which may say that its program timed out, or that it belongs to no
// test.
static TestReport report_check(Arena *arena, const Test *test, const Message *record,
                               const Message *previous) {
    bool is_stray = text_equal(message_text(previous, 0), "stray"),
         has_timed_out = text_equal(message_text(previous, 0), "warning") &&
                         text_starts_with(message_text(previous, 1), "program timed out");
    const char *status = message_text(record, FIELD_STATUS),
               *name = text_trim(arena, message_text(record, FIELD_NAME));
    TestReport report = {
        *name ? sum_name_stable(arena, name, text_equal(status, "ERROR")) : "(no name)",
        {TEST_UNJUDGED, text_format(arena, "we do not know the status %s", status)},
        record->items[FIELD_LOG],
        record->items[FIELD_COMMANDS],
        .times = {report_time(record, FIELD_COMPILE_TIME), report_time(record, FIELD_RUN_TIME)}};
    for (size_t i = 0; i < COUNT_OF(STATUSES); i++)
        if (text_equal(status, STATUSES[i].status))
            report.finding = STATUSES[i].finding;
    report.stage = report.times[TEST_STAGE_RUN].is_known                                  ? TEST_STAGE_RUN
                   : report.times[TEST_STAGE_COMPILE].is_known && !strstr(name, " scan-") ? TEST_STAGE_COMPILE
                                                                                          : TEST_STAGE_VERIFY;
    if (report.finding.judgement == TEST_FAILED)
        report.finding = has_timed_out ? (TestFinding){TEST_TIMED_OUT, "program timed out"}
                                       : (TestFinding){TEST_FAILED, report_explain_failure(arena, &report)};
    const char *given = message_text(record, FIELD_NAME);
    for (size_t end = strlen(given); end && given[end - 1] == ' '; end--)
        report.trailing_spaces++;
    if (text_starts_with(name, "tcl error sourcing "))
        report.finding.reason = text_format(arena, "the rest of %s did not run",
                                            is_stray ? test->extras->request->group : test->name);
    return report;
}

void report_checks(Arena *arena, const Test *test, const TestOutcome *outcome, TestReportList *reports) {
    Message record, previous = {0};
    for (Bytes rest = outcome->records; message_take(arena, &rest, &record) == MESSAGE_TAKEN;
         previous = record) {
        const char *kind = message_text(&record, 0);
        if (text_equal(kind, "check") && record.count == FIELD_COUNT)
            VECTOR_PUSH(arena, reports, report_check(arena, test, &record, &previous));
        else if (!text_equal(kind, "warning") && !text_equal(kind, "stray"))
            VECTOR_PUSH(
                arena, reports,
                (TestReport){
                    test->name,
                    .finding = {TEST_UNJUDGED,
                                text_equal(kind, "not-offered")
                                    ? text_format(arena, "did not run: %s stopped before it came to it",
                                                  test->extras->request->group)
                                    : text_format(arena, "we cannot read the worker's record '%s'", kind)}});
    }
}
