// The canaries are built and run as tests are. They are one program, built once and run once for each.
#include "runner/plan/canary.h"

#include "runner/judge/judge.h"
#include "runner/plan/pipeline.h"

#include <string.h>

enum { CANARY_SECONDS = 30, CANARY_GRACE_SECONDS = 5, CANARY_OUTPUT_LIMIT = 1 << 20 };

static const struct {
    const char *file, *text;
} SOURCES[] = {
    [TEST_LANGUAGE_C] = {"canary.c", "extern int puts(const char *);\n"
                                     "extern void abort(void);\n"
                                     "int main(int count, char **words) {\n"
                                     "    if (count < 2) return 0;\n"
                                     "    if (words[1][0] == 'f') return 1;\n"
                                     "    if (words[1][0] == 'a') abort();\n"
                                     "    puts(words[1]);\n"
                                     "    return 0;\n"
                                     "}\n"},
    [TEST_LANGUAGE_CXX] = {"canary.cpp",
                           "#include <cstdlib>\n"
                           "int *volatile kept;\n"
                           "int main() { kept = new int(0); int code = *kept; delete kept; return code; }\n"},
};

typedef enum CanaryEnd { CANARY_SUCCEEDS, CANARY_RETURNS_ONE, CANARY_ABORTS, CANARY_PRINTS } CanaryEnd;

typedef struct Canary {
    CanaryEnd end;
    const char *argument, *does;
} Canary;

static const Canary CANARIES[] = {
    {CANARY_SUCCEEDS, NULL, "returns 0"},
    {CANARY_RETURNS_ONE, "fail", "returns 1"},
    {CANARY_ABORTS, "abort", "aborts"},
    {CANARY_PRINTS, "printed", "prints a line"},
};

typedef struct CanaryCheck {
    Context *context;
    const ConfigurationList *configurations;
    size_t next;
    TestLanguage language;
    Test tests[COUNT_OF(CANARIES)];
    size_t test_count;
} CanaryCheck;

static TestJudgement canary_verify(Arena *arena, const Test *test, const TestOutcome *outcome,
                                   const char **reason) {
    const Canary *canary = test->expectation;
    // A shell between us and the program reports its signal as 128 + N.
    if (canary->end == CANARY_ABORTS)
        return outcome->signal || outcome->exit_code ? TEST_PASSED : TEST_BAD_EXIT;
    if (outcome->signal || outcome->exit_code != (canary->end == CANARY_RETURNS_ONE))
        return TEST_BAD_EXIT;
    Bytes output;
    *reason = "its output did not arrive";
    return canary->end != CANARY_PRINTS ||
                   (file_read(arena, outcome->output_path, CANARY_OUTPUT_LIMIT, &output, &(Error){""}) &&
                    strstr(output.data, canary->argument))
               ? TEST_PASSED
               : TEST_BAD_OUTPUT;
}

static const Suite CANARY_SUITE = {.name = "canary", .verify = canary_verify};

static bool canary_fill(void *self, Graph *graph) {
    CanaryCheck *check = self;
    if (check->next == check->configurations->count)
        return false;
    Configuration *configuration = check->configurations->items[check->next++];
    if (configuration->problem || !configuration->drivers[check->language].count ||
        (check->language == TEST_LANGUAGE_CXX && !configuration->platform.kind->has_cxx_library))
        return true;
    // A --timeout that is tight on purpose should fail tests, not the set-up.
    double timeout = check->context->limits.timeout_seconds;
    double seconds =
        timeout ? timeout + CANARY_GRACE_SECONDS : CANARY_SECONDS * configuration->target->slowdown;
    for (size_t i = 0; i < check->test_count; i++)
        pipeline_add(check->context, graph,
                     (Pipeline){{&check->tests[i], .suite = &CANARY_SUITE},
                                configuration,
                                seconds,
                                .is_plain = true, // which also proves the commands that reproduce a test
                                .owner = configuration});
    return true;
}

static const char *canary_describe(Arena *arena, const CanaryCheck *check, const Pipeline *pipeline,
                                   const Result *result) {
    const char *language = check->language == TEST_LANGUAGE_CXX ? "C++" : "C";
    const Configuration *configuration = pipeline->configuration;
    const ToolSettings *settings = configuration->settings;
    const char *packages = configuration->platform.packages;
    bool plain = !settings->cflags.count && !settings->ldflags.count && !settings->run_under.count &&
                 result->verdict != VERDICT_TIMEOUT;
    const char *hint =
        plain && packages && result->phase != PHASE_TRANSLATE
            ? text_format(arena, " (%s needs the packages %s)", configuration->target->name, packages)
            : "";
    if (result->phase < PHASE_RUN)
        return text_format(arena, "cannot build a trivial %s program: %s: %s%s", language,
                           phase_name(result->phase), result->reason, hint);
    // The platform has explained its own trouble.
    if (result->verdict == VERDICT_ERROR && pipeline->attempt.amend)
        return text_copy(arena, result->reason);
    const char *complaint = judge_diagnostic(arena, goal_last_task(pipeline->attempt.goal)->result.errors);
    return text_format(arena, "cannot trust how programs run: a %s canary that %s: %s%s%s%s", language,
                       ((const Canary *)pipeline->attempt.test->expectation)->does, result->reason,
                       complaint ? ": " : "", complaint ? complaint : "", hint);
}

// Whichever canary fails first in time, the first in the table is the one to report.
static bool canary_conclude(void *self, Goal *concluded) {
    CanaryCheck *check = self;
    VECTOR_EACH (goal, &concluded->graph->goals) {
        const Pipeline *pipeline = (*goal)->owner;
        Configuration *configuration = pipeline->owner;
        if (!(*goal)->is_concluded || configuration->problem)
            break;
        Result result = judge_attempt(&concluded->graph->arena, &pipeline->attempt);
        if (result.verdict != VERDICT_PASS)
            configuration->problem = canary_describe(&check->context->arena, check, pipeline, &result);
    }
    return true;
}

bool canary_check(Context *context, const ConfigurationList *configurations, TestLanguage language,
                  Error *error) {
    Arena *arena = &context->arena;
    const char *path = path_join(arena, context->site->scratch_directory, SOURCES[language].file);
    if (!file_write(path, SOURCES[language].text, strlen(SOURCES[language].text), error))
        return false;
    CanaryCheck check = {context, configurations, .language = language,
                         .test_count = language == TEST_LANGUAGE_C ? COUNT_OF(CANARIES) : 1};
    for (size_t i = 0; i < check.test_count; i++) {
        Test *test = &check.tests[i];
        *test = (Test){.name = "canary", .expectation = &CANARIES[i]};
        VECTOR_PUSH(arena, &test->sources, (TestSource){.path = path, .language = language});
        if (CANARIES[i].argument)
            VECTOR_PUSH(arena, &test->runs,
                        (TestRun){.arguments = text_list_of(arena, CANARIES[i].argument)});
    }
    engine_run(context->engine, (EngineClient){&check, canary_fill, .conclude = canary_conclude});
    return context_may_continue(context, error);
}
