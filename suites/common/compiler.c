#include "suites/common/compiler.h"

#include "suites/common/tests.h"
#include "support/command.h"
#include "support/table.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { COMPILER_TIMEOUT_SECONDS = 120 };
static const char EMPTY_PROGRAM[] = "int main(void) { return 0; }\n";

static const char *compiler_directory(SuiteContext *context) {
    return path_join(context->arena, context->scratch_directory, "trial");
}

static bool compiler_execute(SuiteContext *context, const TextList *command, SuiteCommandResult *result,
                             Error *error) {
    return context->host.execute(context->host.self, command, compiler_directory(context),
                                 COMPILER_TIMEOUT_SECONDS, result, error);
}

bool compiler_try(SuiteContext *context, const SuiteToolchain *toolchain, const CompilerProbe *probe,
                  SuiteCommandResult *result, Error *error) {
    Arena *arena = context->arena;
    if (probe->goal == TEST_GOAL_RUN && toolchain->native)
        toolchain = toolchain->native;
    bool cxx = probe->language == TEST_LANGUAGE_CXX;
    const char *directory = compiler_directory(context), *source = cxx ? "trial.cc" : "trial.c";
    if (!file_make_directories(directory, error) ||
        !file_write(path_join(arena, directory, source), probe->program, strlen(probe->program), error))
        return false;
    TextList command = {0};
    text_list_append(arena, &command, cxx ? &toolchain->cxx : &toolchain->cc);
    text_list_add(arena, &command, "-w", source, "-o", "trial", NULL);
    text_list_append(arena, &command, &probe->flags);
    if (probe->goal == TEST_GOAL_COMPILE)
        VECTOR_PUSH(arena, &command, "-c");
    else
        text_list_append(arena, &command, &toolchain->link_flags);
    unlink(path_join(arena, directory, "trial"));
    if (!compiler_execute(context, &command, result, error))
        return false;
    if (result->status != 0 || probe->goal != TEST_GOAL_RUN)
        return true;
    command = (TextList){0};
    text_list_append(arena, &command, &toolchain->run_prefix);
    VECTOR_PUSH(arena, &command, path_join(arena, directory, "trial"));
    return compiler_execute(context, &command, result, error);
}

bool compiler_check(SuiteContext *context, const SuiteToolchain *toolchain, TestGoal goal, Error *error) {
    SuiteCommandResult result;
    if (!compiler_try(context, toolchain, &(CompilerProbe){TEST_LANGUAGE_C, goal, EMPTY_PROGRAM, {0}},
                      &result, error))
        return false;
    return result.status == 0 ||
           error_set(error, "%s cannot build %san empty program for %s (see tcrun doctor):\n%s",
                     toolchain->compiler, goal == TEST_GOAL_RUN ? "and run " : "", toolchain->arch,
                     text_trim(context->arena, result.output));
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
    CompilerProbe probe = {
        language, language == TEST_LANGUAGE_C ? TEST_GOAL_LINK : TEST_GOAL_COMPILE, EMPTY_PROGRAM, {0}};
    VECTOR_PUSH(survey->context->arena, &probe.flags, "-v");
    SuiteCommandResult result;
    if (!compiler_try(survey->context, toolchain, &probe, &result, error))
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
    if (!compiler_execute(survey->context, &command, &result, error))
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
    compiler_survey_command(&survey, &toolchain->run_prefix);
    return compiler_survey_driver(&survey, toolchain, TEST_LANGUAGE_C, error) &&
           (toolchain->cxx.count == 0 ||
            compiler_survey_driver(&survey, toolchain, TEST_LANGUAGE_CXX, error)) &&
           compiler_survey_libraries(&survey, error);
}
