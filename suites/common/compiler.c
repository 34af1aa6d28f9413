#include "suites/common/compiler.h"

#include "support/command.h"
#include "support/table.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { COMPILER_TIMEOUT_SECONDS = 120 };
static const char EMPTY_PROGRAM[] = "int main(void) { return 0; }\n";

// A driver outlives the compiler or linker that it started, and exits as it would for an error in the
// program.
static const char *const ACCIDENTS[] = {"internal compiler error",    "command failed due to signal",
                                        "signal terminated program",  "terminated with signal",
                                        "PLEASE submit a bug report", "No space left on device",
                                        "Cannot allocate memory"};

bool compiler_has_answered(const SuiteCommandResult *result, bool has_run) {
    for (size_t i = 0; result->status != 0 && i < COUNT_OF(ACCIDENTS); i++)
        if (strstr(result->output, ACCIDENTS[i]))
            return false;
    return result->status <= 128 || has_run;
}

bool compiler_has_succeeded(const SuiteCommandResult *result, bool has_run) {
    (void)has_run;
    return result->status == 0;
}

static SuiteProbe compiler_plan(Arena *arena, const SuiteToolchain *toolchain, const CompilerProbe *asked) {
    if (asked->goal == TEST_GOAL_RUN && toolchain->host)
        toolchain = toolchain->host;
    static const char *const NAMES[] = {"probe.c", "probe.cc", "probe.f90"};
    const TextList *drivers[] = {&toolchain->cc, &toolchain->cxx, &toolchain->fortran};
    SuiteProbe probe = {NAMES[asked->language], asked->program, .timeout_seconds = COMPILER_TIMEOUT_SECONDS};
    text_list_append(arena, &probe.build, drivers[asked->language]);
    text_list_add(arena, &probe.build, "-w", probe.source_name, "-o", SUITE_PROBE_OUTPUT, NULL);
    text_list_append(arena, &probe.build, &asked->flags);
    if (asked->goal == TEST_GOAL_COMPILE)
        VECTOR_PUSH(arena, &probe.build, "-c");
    else
        text_list_append(arena, &probe.build, &toolchain->link_flags);
    if (asked->goal == TEST_GOAL_RUN) {
        text_list_append(arena, &probe.run, &toolchain->run_prefix);
        VECTOR_PUSH(arena, &probe.run, "./" SUITE_PROBE_OUTPUT);
    }
    return probe;
}

// Never cached, as it is there to find what no file shows.
static bool compiler_check(SuiteContext *context, const SuiteToolchain *toolchain, TestGoal goal,
                           Error *error) {
    SuiteCommandResult result;
    SuiteProbe probe =
        compiler_plan(context->arena, toolchain, &(CompilerProbe){TEST_LANGUAGE_C, goal, EMPTY_PROGRAM, {0}});
    if (!context->host.probe(context->host.self, &probe, &result, error))
        return false;
    return result.status == 0 ||
           error_set(error, "%s cannot build %san empty program for %s (see tcrun doctor):\n%s",
                     toolchain->compiler, goal == TEST_GOAL_RUN ? "and run " : "", toolchain->arch,
                     text_trim(context->arena, result.output));
}

static bool compiler_needs_no_check(const SuiteCommandResult *result, bool has_run) {
    (void)has_run;
    return result->status == 0 || result->is_reused;
}

// A toolchain that can do nothing, or a board that is down, has not said no. So a first "no" is not kept: the
// question is put again once an empty program has got through.
bool compiler_try(SuiteContext *context, const SuiteToolchain *toolchain, const CompilerProbe *asked,
                  CompilerHealth *health, SuiteCommandResult *result, Error *error) {
    SuiteProbe probe = compiler_plan(context->arena, toolchain, asked);
    if (!health->works[asked->goal]) {
        probe.is_answer = compiler_needs_no_check;
        if (!context->host.probe(context->host.self, &probe, result, error))
            return false;
        if (compiler_needs_no_check(result, false) ||
            !compiler_has_answered(result, asked->goal == TEST_GOAL_RUN))
            return true;
        if (!compiler_check(context, toolchain, asked->goal, error))
            return false;
        health->works[asked->goal] = true;
    }
    probe.is_answer = compiler_has_answered;
    return context->host.probe(context->host.self, &probe, result, error);
}

typedef struct CompilerSurvey {
    SuiteContext *context;
    Fingerprint *print;
    Table seen;
    TextList programs;
} CompilerSurvey;

static void compiler_survey_path(CompilerSurvey *survey, const char *path, TreeReach reach) {
    Arena *arena = survey->context->arena;
    char *resolved = realpath(path, NULL);
    if (!resolved)
        return;
    char *real = text_copy(arena, resolved);
    free(resolved);
    const char *key = text_format(arena, "%d%s", reach, real);
    if (table_get(&survey->seen, key))
        return;
    table_put(arena, &survey->seen, key, real);
    if (file_is_directory(real)) {
        fingerprint_directory(survey->print, real, reach);
        return;
    }
    fingerprint_file(survey->print, real);
    if (access(real, X_OK) == 0)
        VECTOR_PUSH(arena, &survey->programs, real);
}

// A driver's -v names its helper programs, start files and -L directories among other words, and gives
// each include directory a line of its own. ldd's output reads the same way.
static void compiler_survey_output(CompilerSurvey *survey, const char *output) {
    Arena *arena = survey->context->arena;
    TextList lines = text_split(arena, output, '\n');
    VECTOR_EACH (line, &lines) {
        TextList words = {0};
        if (text_starts_with(*line, " /") && file_is_directory(*line + 1)) {
            compiler_survey_path(survey, *line + 1, TREE_VISIBLE);
            continue;
        }
        if (strstr(*line, " version ") && **line != ' ')
            fingerprint_text(survey->print, *line);
        command_split(arena, *line, &words, &(Error){0});
        VECTOR_EACH (word, &words) {
            bool libraries = text_starts_with(*word, "-L/");
            if (libraries || (**word == '/' && !file_is_directory(*word)))
                compiler_survey_path(survey, *word + (libraries ? 2 : 0), TREE_TOP);
        }
    }
}

static void compiler_survey_command(CompilerSurvey *survey, const TextList *command) {
    fingerprint_list(survey->print, command);
    VECTOR_EACH (word, command) {
        const char *program = **word == '-' ? NULL : command_find(survey->context->arena, *word);
        if (program)
            compiler_survey_path(survey, program, TREE_TOP);
    }
}

static bool compiler_survey_driver(CompilerSurvey *survey, const SuiteToolchain *toolchain,
                                   TestLanguage language, Error *error) {
    CompilerProbe probe = {language,
                           language == TEST_LANGUAGE_C ? TEST_GOAL_LINK : TEST_GOAL_COMPILE,
                           language == TEST_LANGUAGE_FORTRAN ? "end\n" : EMPTY_PROGRAM,
                           {0}};
    VECTOR_PUSH(survey->context->arena, &probe.flags, "-v");
    SuiteCommandResult result;
    SuiteProbe verbose = compiler_plan(survey->context->arena, toolchain, &probe);
    if (!survey->context->host.probe(survey->context->host.self, &verbose, &result, error))
        return false;
    if (result.status == 0 && strchr(result.output, '/')) {
        compiler_survey_output(survey, result.output);
        return true;
    }
    survey->print->uncertain = true;
    return language != TEST_LANGUAGE_C || compiler_check(survey->context, toolchain, TEST_GOAL_LINK, error);
}

static bool compiler_survey_libraries(CompilerSurvey *survey, Error *error) {
    Arena *arena = survey->context->arena;
    const char *ldd = command_find(arena, "ldd");
    if (!ldd) {
        survey->print->uncertain = true;
        return true;
    }
    TextList command = {0};
    VECTOR_PUSH(arena, &command, ldd);
    text_list_append(arena, &command, &survey->programs);
    // Its status only tells whether some of the programs are scripts or static.
    SuiteCommandResult result;
    const SuiteHost *host = &survey->context->host;
    if (!host->execute(host->self, &command, survey->context->scratch_directory, COMPILER_TIMEOUT_SECONDS,
                       &result, error))
        return false;
    compiler_survey_output(survey, result.output);
    return true;
}

bool compiler_fingerprint(SuiteContext *context, const SuiteToolchain *toolchain, Fingerprint *print,
                          Error *error) {
    CompilerSurvey survey = {.context = context, .print = print};
    fingerprint_text(print, toolchain->triple);
    fingerprint_list(print, &toolchain->link_flags);
    compiler_survey_command(&survey, &toolchain->cc);
    compiler_survey_command(&survey, &toolchain->cxx);
    fingerprint_list(print, &toolchain->fortran_link_flags);
    compiler_survey_command(&survey, &toolchain->fortran);
    compiler_survey_command(&survey, &toolchain->run_prefix);
    return compiler_survey_driver(&survey, toolchain, TEST_LANGUAGE_C, error) &&
           (toolchain->cxx.count == 0 ||
            compiler_survey_driver(&survey, toolchain, TEST_LANGUAGE_CXX, error)) &&
           (toolchain->fortran.count == 0 ||
            compiler_survey_driver(&survey, toolchain, TEST_LANGUAGE_FORTRAN, error)) &&
           compiler_survey_libraries(&survey, error);
}
