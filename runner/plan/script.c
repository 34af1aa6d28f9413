#include "runner/plan/script.h"

#include "suites/common/tests.h"
#include "support/command.h"

static void script_add_runfiles(Arena *arena, const TestProgram *program, const char *working,
                                TextList *lines) {
    VECTOR_EACH (file, &program->runfiles) {
        const char *path = path_join(arena, working, file->name);
        const char *needed = file->source ? path_directory(arena, path) : path;
        const char *make = text_format(arena, "mkdir -p %s", command_quote_word(arena, needed));
        if (!text_list_contains(lines, make))
            VECTOR_PUSH(arena, lines, make);
        if (file->source)
            VECTOR_PUSH(arena, lines,
                        text_format(arena, "install %s %s", command_quote_word(arena, file->source),
                                    command_quote_word(arena, path)));
    }
}

static const char *script_redirection(Arena *arena, const char *sign, const char *path) {
    return path ? text_format(arena, " %s%s", sign, command_quote_word(arena, path)) : "";
}

static const char *script_of_run(Arena *arena, const Job *job, const Test *test, size_t index,
                                 const char *working) {
    const TestRun *run = tests_run_at(test, index);
    TextList variables = tests_variables(test);
    const char *directory = run->directory ? path_join(arena, working, run->directory) : working;
    return text_format(arena, "(cd %s && %s%s%s%s%s)", command_quote_word(arena, directory),
                       variables.count ? text_format(arena, "env %s ", command_quote(arena, &variables)) : "",
                       command_quote(arena, &job->command),
                       script_redirection(arena, "<", job->input_path ? job->input_path : "/dev/null"),
                       script_redirection(arena, ">", run->output),
                       script_redirection(arena, "2>", run->errors));
}

char *script_of_attempt(Arena *arena, const Attempt *attempt, const char *working) {
    TextList lines = {0};
    size_t runs = 0;
    if (attempt->goal->tasks.count && attempt->test->goal <= TEST_GOAL_LINK)
        VECTOR_PUSH(arena, &lines, text_format(arena, "mkdir -p %s", working));
    VECTOR_EACH (each, &attempt->goal->tasks) {
        const Task *task = *each;
        if (task->program) {
            script_add_runfiles(arena, task->program, working, &lines);
            VECTOR_PUSH(arena, &lines, script_of_run(arena, &task->job, attempt->test, runs++, working));
        } else if (!task->perform) {
            VECTOR_PUSH(arena, &lines, command_quote(arena, &task->job.command));
        }
    }
    return text_join(arena, &lines, " &&\n");
}
