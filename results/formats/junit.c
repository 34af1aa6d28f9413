// JUnit XML as Jenkins and GitLab read it: a suite for each step, and a case for each result.
#include "results/formats/export.h"

#include <string.h>

typedef enum JunitOutcome {
    JUNIT_PASSED,
    JUNIT_FAILURE,
    JUNIT_ERROR,
    JUNIT_SKIPPED,
    JUNIT_COUNT
} JunitOutcome;

static const char *const ELEMENTS[JUNIT_COUNT] = {"system-out", "failure", "error", "skipped"};

typedef struct JunitTotals {
    size_t tests, outcomes[JUNIT_COUNT];
    double seconds;
} JunitTotals;

typedef struct JunitWriter {
    FILE *stream;
    JunitTotals all, *of_steps;
    const char *class_name; // of the step in hand
} JunitWriter;

// The export's text has no control characters, which leaves U+FFFE and U+FFFF as all that XML forbids.
static const char *junit_escape(const Export *export, const char *text) {
    static const char *const ESCAPES[][2] = {{"&", "&amp;"},
                                             {"<", "&lt;"},
                                             {">", "&gt;"},
                                             {"\"", "&quot;"},
                                             {"\xef\xbf\xbe", "\\xef\\xbf\\xbe"},
                                             {"\xef\xbf\xbf", "\\xef\\xbf\\xbf"}};
    for (size_t i = 0; i < COUNT_OF(ESCAPES); i++)
        if (strstr(text, ESCAPES[i][0]))
            text = text_replace(export->arena, text, ESCAPES[i][0], ESCAPES[i][1]);
    return text;
}

static JunitOutcome junit_outcome(const Export *export, const Result *result) {
    if (export_is_bad(export, result))
        return result->verdict == VERDICT_ERROR ? JUNIT_ERROR : JUNIT_FAILURE;
    return result->verdict == VERDICT_UNSUPPORTED || result->verdict == VERDICT_XFAIL ? JUNIT_SKIPPED
                                                                                      : JUNIT_PASSED;
}

static double junit_seconds(const Result *result) {
    double seconds = 0;
    for (Metric metric = 0; metric < (Metric)METRIC_TIME_COUNT; metric++) {
        Measure time = result_fresh_metric(result, metric);
        seconds += time.known ? (double)time.value / 1e6 : 0;
    }
    return seconds;
}

static void junit_add(JunitTotals *totals, const Export *export, const Result *result) {
    totals->tests++;
    totals->outcomes[junit_outcome(export, result)]++;
    totals->seconds += junit_seconds(result);
}

static void junit_count(void *self, const Export *export, const ExportStep *step, const Result *result) {
    JunitWriter *writer = self;
    junit_add(&writer->all, export, result);
    junit_add(&writer->of_steps[step - export->steps.items], export, result);
}

// Leaves the tag open. These are all the attributes that the schema of Jenkins' xUnit lets the root have.
static void junit_open(FILE *stream, const char *element, const char *name, const JunitTotals *totals) {
    fprintf(stream, "<%s name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\"", element,
            name, totals->tests, totals->outcomes[JUNIT_FAILURE], totals->outcomes[JUNIT_ERROR],
            totals->seconds);
}

static void junit_case(void *self, const Export *export, const ExportStep *step, const Result *result) {
    (void)step;
    const JunitWriter *writer = self;
    FILE *stream = writer->stream;
    fprintf(stream, "  <testcase classname=\"%s\" name=\"%s\" time=\"%.6f\"", writer->class_name,
            junit_escape(export, result->test), junit_seconds(result));
    if (result->verdict == VERDICT_PASS) {
        fputs("/>\n", stream);
        return;
    }
    JunitOutcome outcome = junit_outcome(export, result);
    const char *verdict = verdict_name(result->verdict), *cause = export_cause(export, result);
    const char *colon = *cause ? ": " : "";
    fprintf(stream, "><%s", ELEMENTS[outcome]);
    if (outcome != JUNIT_PASSED)
        fprintf(stream, " message=\"%s%s%s\"", verdict, colon, junit_escape(export, cause));
    fprintf(stream, ">%s%s%s</%s></testcase>\n", verdict, colon,
            junit_escape(export, export_details(export, result)), ELEMENTS[outcome]);
}

// Jenkins shows what precedes the last dot as a package. That should be the suite, and not half a version.
static const char *junit_class_name(const Export *export, const char *label) {
    char *name = text_replace(export->arena, label, ".", "%2E");
    *strchr(name, '/') = '.';
    return name;
}

// The totals come before the cases, so the results are read twice.
bool junit_write(const Export *export, FILE *stream, Error *error) {
    JunitWriter writer = {stream, .of_steps = ARENA_ARRAY(export->arena, JunitTotals, export->steps.count)};
    VECTOR_EACH (step, &export->steps)
        if (!export_visit(export, step, false, junit_count, &writer, error))
            return false;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", stream);
    junit_open(stream, "testsuites", "tcrun", &writer.all);
    fputs(">\n", stream);
    VECTOR_EACH (step, &export->steps) {
        const JunitTotals *totals = &writer.of_steps[step - export->steps.items];
        junit_open(stream, "testsuite", step->label, totals);
        fprintf(stream, " skipped=\"%zu\" timestamp=\"%.19s\">\n", totals->outcomes[JUNIT_SKIPPED],
                junit_escape(export, export->run.started));
        writer.class_name = junit_class_name(export, step->label);
        if (!export_visit(export, step, true, junit_case, &writer, error))
            return false;
        fputs("</testsuite>\n", stream);
    }
    fputs("</testsuites>\n", stream);
    return true;
}
