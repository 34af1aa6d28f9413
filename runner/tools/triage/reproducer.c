// The pipeline plans the experiment in a graph that never runs.
#include "runner/tools/triage/reproducer.h"

#include "runner/plan/pipeline.h"

#include <string.h>
#include <sys/stat.h>

// A word that needs no quotes, and stands for the variable until the commands have been quoted.
static const char FOLDER_MARK[] = "/TCRUN_TRIAGE_FOLDER";

const char *reproducer_path(Arena *arena, const char *name) {
    return path_join(arena, FOLDER_MARK, name);
}

const char *reproducer_commands(Triage *triage, Experiment experiment, TestGoal goal) {
    Graph graph = {.directory = "."};
    Test test = *experiment.test;
    test.goal = MAXIMUM(test.goal, goal);
    const Pipeline *pipeline =
        pipeline_add(triage->context, &graph,
                     (Pipeline){{.test = &test}, experiment.configuration, .supplied = experiment.supplied});
    const char *commands = text_replace(triage->arena, pipeline->attempt.commands, FOLDER_MARK, "\"$here\"");
    arena_release(&graph.arena);
    return context_hide(triage->context, commands);
}

Stages reproducer_from_module(Triage *triage, const char *module) {
    Stages stages = {.module = module};
    for (size_t i = 0; i < triage->request->test->sources.count; i++)
        VECTOR_PUSH(triage->arena, &stages.compiled, module);
    return stages;
}

bool reproducer_write(const char *path, const char *text, Error *error) {
    struct stat status;
    return file_write(path, text, strlen(text), error) &&
           ((stat(path, &status) == 0 && chmod(path, status.st_mode | (status.st_mode & 0444) >> 2) == 0) ||
            error_set_system(error, "cannot make %s executable", path));
}
