// The canaries are built and run as tests are. They are one program, built once, whose argument says how it
// ends. Where that fails, as it must without argv, each is built as a program of its own, and those decide.
#include "runner/plan/canary.h"

#include "runner/judge/judge.h"
#include "runner/plan/pipeline.h"
#include "support/command.h"

#include <string.h>

enum { CANARY_SECONDS = 30, CANARY_GRACE_SECONDS = 5, CANARY_OUTPUT_LIMIT = 1 << 20 };

#define CANARY_DECLARATIONS "extern int puts(const char *);\nextern void abort(void);\n"

static const char JOINT_SOURCE[] = CANARY_DECLARATIONS "int main(int count, char **words) {\n"
                                                       "    if (count < 2) return 0;\n"
                                                       "    if (words[1][0] == 'f') return 1;\n"
                                                       "    if (words[1][0] == 'a') abort();\n"
                                                       "    puts(words[1]);\n"
                                                       "    return 0;\n"
                                                       "}\n";
static const char CXX_SOURCE[] =
    "#include <cstdlib>\n"
    "int *volatile kept;\n"
    "int main() { kept = new int(0); int code = *kept; delete kept; return code; }\n";

typedef enum CanaryEnd { CANARY_SUCCEEDS, CANARY_RETURNS_ONE, CANARY_ABORTS, CANARY_PRINTS } CanaryEnd;

typedef struct Canary {
    CanaryEnd end;
    const char *argument, *body, *does;
} Canary;

static const Canary CANARIES[] = {
    {CANARY_SUCCEEDS, NULL, "return 0;", "returns 0"},
    {CANARY_RETURNS_ONE, "fail", "return 1;", "returns 1"},
    {CANARY_ABORTS, "abort", "abort(); return 0;", "aborts"},
    {CANARY_PRINTS, "printed", "puts(\"printed\"); return 0;", "prints a line"},
};

typedef enum CanaryRound { CANARY_JOINT, CANARY_APART, CANARY_CXX } CanaryRound;

typedef struct CanaryCheck {
    Context *context;
    const ConfigurationList *configurations;
    CanaryRound round;
    const char *text; // of the program
    bool shows_commands;
    size_t next;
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

static TestLanguage canary_language(const CanaryCheck *check) {
    return check->round == CANARY_CXX ? TEST_LANGUAGE_CXX : TEST_LANGUAGE_C;
}

// Whether the round has yet to find out something about the configuration.
static bool canary_is_open(const CanaryCheck *check, const Configuration *configuration) {
    if (configuration->problem || !configuration->drivers[canary_language(check)].count)
        return false;
    if (check->round == CANARY_CXX)
        return !configuration->cxx_problem && configuration->platform.kind->has_cxx_library &&
               configuration->target->has_cxx_library;
    return configuration->lacks_arguments == (check->round == CANARY_APART);
}

static bool canary_fill(void *self, Graph *graph) {
    CanaryCheck *check = self;
    if (check->next == check->configurations->count)
        return false;
    Configuration *configuration = check->configurations->items[check->next++];
    // A hosted suite has canaries of its own, which go through its harness.
    if (configuration->tool || !canary_is_open(check, configuration))
        return true;
    // A --timeout that is tight on purpose should fail tests, not the set-up.
    double timeout = MAXIMUM(check->context->limits.timeout_seconds, configuration->timeout_seconds);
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
    const char *language = check->round == CANARY_CXX ? "C++" : "C";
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

// The source goes with the scratch directory, so the commands write it anew.
static void canary_show_commands(const CanaryCheck *check, const Pipeline *pipeline) {
    Arena *arena = &check->context->arena;
    const char *path = pipeline->attempt.test->sources.items->path, *name = path_name(path);
    console_notice(&check->context->console, "%s: a canary failed. To repeat it:\ncat >%s <<'END'\n%sEND\n%s",
                   pipeline->configuration->label, name, check->text,
                   text_replace(arena, pipeline->attempt.commands, command_quote_word(arena, path), name));
}

static void canary_note_failure(const CanaryCheck *check, const Pipeline *pipeline, const Result *result) {
    Configuration *configuration = pipeline->owner;
    if (check->round == CANARY_JOINT && result->verdict == VERDICT_FAIL && result->phase >= PHASE_RUN) {
        configuration->lacks_arguments = true;
        return;
    }
    *(check->round == CANARY_CXX ? &configuration->cxx_problem : &configuration->problem) =
        canary_describe(&check->context->arena, check, pipeline, result);
    if (check->shows_commands)
        canary_show_commands(check, pipeline);
}

// Whichever canary fails first in time, the first in the table is the one to report.
static bool canary_conclude(void *self, Goal *concluded) {
    const CanaryCheck *check = self;
    VECTOR_EACH (goal, &concluded->graph->goals) {
        const Pipeline *pipeline = (*goal)->owner;
        if (!(*goal)->is_concluded || !canary_is_open(check, pipeline->configuration))
            break;
        Result result = judge_attempt(&concluded->graph->arena, &pipeline->attempt);
        if (result.verdict != VERDICT_PASS)
            canary_note_failure(check, pipeline, &result);
    }
    return true;
}

static bool canary_is_wanted(const CanaryCheck *check) {
    VECTOR_EACH (configuration, check->configurations)
        if (canary_is_open(check, *configuration))
            return true;
    return false;
}

// Builds one program for each configuration, and runs it for `count` canaries.
static bool canary_try(CanaryCheck check, const char *name, const Canary *canaries, size_t count,
                       Error *error) {
    Context *context = check.context;
    Arena *arena = &context->arena;
    if (!canary_is_wanted(&check))
        return true;
    const char *path = path_join(arena, context->site->scratch_directory, name);
    if (!file_write(path, check.text, strlen(check.text), error))
        return false;
    for (const Canary *canary = canaries; canary < canaries + count; canary++) {
        Test *test = &check.tests[check.test_count++];
        *test = (Test){.name = "canary", .expectation = canary};
        VECTOR_PUSH(arena, &test->sources, (TestSource){.path = path, .language = canary_language(&check)});
        if (check.round == CANARY_JOINT && canary->argument)
            VECTOR_PUSH(arena, &test->runs, (TestRun){.arguments = text_list_of(arena, canary->argument)});
    }
    engine_run(context->engine, (EngineClient){&check, canary_fill, .conclude = canary_conclude});
    return context_may_continue(context, error);
}

bool canary_check(Context *context, const ConfigurationList *configurations, TestLanguage language,
                  bool shows_commands, Error *error) {
    CanaryCheck check = {context, configurations, CANARY_CXX, .text = CXX_SOURCE,
                         .shows_commands = shows_commands};
    if (language == TEST_LANGUAGE_CXX)
        return canary_try(check, "canary.cpp", CANARIES, 1, error);
    check.round = CANARY_JOINT, check.text = JOINT_SOURCE;
    bool goes_on = canary_try(check, "canary.c", CANARIES, COUNT_OF(CANARIES), error);
    check.round = CANARY_APART;
    for (size_t i = 0; goes_on && i < COUNT_OF(CANARIES); i++) {
        check.text =
            text_format(&context->arena, CANARY_DECLARATIONS "int main(void) { %s }\n", CANARIES[i].body);
        goes_on =
            canary_try(check, text_format(&context->arena, "canary.%zu.c", i + 1), &CANARIES[i], 1, error);
    }
    return goes_on;
}
