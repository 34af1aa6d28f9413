// A test passes only if the report names it and says so, and lit's exit status agrees.
#include "suites/lit/report.h"

#include <jansson.h>
#include <string.h>

enum { REPORT_LIMIT = 1 << 30, REPORT_LIT_FAILED = 2 };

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
    {"TIMEOUT", TEST_TIMED_OUT, "passed the time limit of the lit configuration"},
    {"UNSUPPORTED", TEST_NOT_APPLICABLE, NULL},
    {"UNRESOLVED", TEST_UNJUDGED, NULL},
};

// The first diagnostic; else the exit status; else the last line, which is also what ends a traceback.
// Lines that only echo the script are passed over.
static const char *report_cause(Arena *arena, const char *output) {
    TextList lines = text_split(arena, output, '\n');
    const char *status = NULL, *last = "lit gives no reason";
    VECTOR_EACH (each, &lines) {
        const char *line = text_trim(arena, *each);
        if (!*line || strchr(":$+", *line) || strstr(line, "RUN: at line"))
            continue;
        if (strstr(line, "error: ") || strstr(line, "Assertion"))
            return line;
        if (text_starts_with(line, "Exit Code: "))
            status = text_format(arena, "a RUN line exited with status %s", strchr(line, ':') + 2);
        last = line;
    }
    return status ? status : last;
}

static TestJudgement report_judge_entry(Arena *arena, const json_t *entry, int status, const char **reason) {
    const char *code = json_string_value(json_object_get(entry, "code"));
    const char *output = json_string_value(json_object_get(entry, "output"));
    for (size_t i = 0; code && i < COUNT_OF(CODES); i++) {
        if (!text_equal(code, CODES[i].code))
            continue;
        *reason = CODES[i].reason ? CODES[i].reason : report_cause(arena, output ? output : "");
        if (CODES[i].judgement != TEST_PASSED || status == 0)
            return CODES[i].judgement;
    }
    // A configuration can add codes of its own, whose meaning we cannot know.
    *reason = text_format(arena, "lit reports %s, and exits with status %d", code ? code : "nothing", status);
    return TEST_UNJUDGED;
}

static const char *report_complaint(Arena *arena, const TestOutcome *outcome) {
    Bytes errors;
    Error error;
    bool read = file_read(arena, outcome->errors_path, REPORT_LIMIT, &errors, &error);
    return text_format(arena, "lit gave no result: %s",
                       read ? report_cause(arena, errors.data) : error.message);
}

TestJudgement report_judge(Arena *arena, const Test *test, const TestOutcome *outcome, const char **reason) {
    json_t *report = json_load_file(path_join(arena, outcome->directory, REPORT_FILE), JSON_ALLOW_NUL, NULL);
    const json_t *entries = json_object_get(report, "tests"), *found = NULL;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const char *name = json_string_value(json_object_get(json_array_get(entries, i), "name"));
        if (name && text_equal(name, test->name))
            found = json_array_get(entries, i);
    }
    TestJudgement judgement = TEST_UNJUDGED;
    if (found && !outcome->signal && outcome->exit_code < REPORT_LIT_FAILED)
        judgement = report_judge_entry(arena, found, outcome->exit_code, reason);
    else
        *reason = report_complaint(arena, outcome);
    json_decref(report);
    return judgement;
}
