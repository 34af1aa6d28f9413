// A key holds the contents of a task's artifacts, not the tasks that made them. So when a new tool gives the
// old output, all that follows is found in the cache.
#include "runner/engine/action_key.h"

#include <string.h>

static bool action_key_add_artifact(Fingerprint *key, Graph *graph, const char *path) {
    const Artifact *artifact = graph_read(graph, path, &(Error){""});
    if (!artifact)
        return false;
    fingerprint_number(key, artifact->is_executable);
    fingerprint_bytes(key, artifact->contents.data, artifact->contents.size);
    return true;
}

static void action_key_add_optional(Fingerprint *key, const char *text) {
    fingerprint_number(key, text != NULL);
    fingerprint_text(key, text ? text : "");
}

// The part of a path that is the same in every run; NULL if it lies outside the scratch directory.
static const char *action_key_artifact_name(const Graph *graph, const char *path) {
    size_t length = (size_t)(path_name(graph->directory) - graph->directory);
    return *path != '/' ? path : strncmp(path, graph->directory, length) == 0 ? path + length : NULL;
}

static void action_key_add_tool(const Task *task, Fingerprint *key, Fingerprint *names) {
    const Job *job = &task->job;
    VECTOR_EACH (word, &job->command) {
        bool read = text_list_contains(&job->inputs, *word),
             written = text_list_contains(&job->outputs, *word);
        const char *name = read || written ? action_key_artifact_name(task->graph, *word) : NULL;
        fingerprint_number(key, name ? 1U + written : 0);
        fingerprint_text(name && job->kind == JOB_LINK ? names : key, name ? name : *word);
    }
    const TextList *files[] = {&job->inputs, &job->outputs};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        VECTOR_EACH (name, files[i])
            action_key_add_optional(key, text_list_contains(&job->command, *name) ? NULL : *name);
    action_key_add_optional(key, job->executable);
    fingerprint_number(key, job->outputs.count);
    fingerprint_number(key, task->is_judged);
    action_key_add_optional(key, job->input_path);
}

// The name of its own directory is left out, so that equal programs share the key.
static void action_key_add_program(const Task *task, Fingerprint *key) {
    const TestProgram *program = task->program;
    const Job *job = &task->job;
    fingerprint_number(key, job->command.count);
    VECTOR_EACH (word, &job->command)
        fingerprint_text(key,
                         text_equal(*word, program->executable) ? *word + strlen(job->own_directory) : *word);
    fingerprint_text(
        key, job->executable && !text_equal(job->executable, program->executable) ? job->executable : "");
    fingerprint_text(key, job->directory + strlen(job->own_directory));
    fingerprint_text(key, program->executable + strlen(job->own_directory));
    action_key_add_optional(key, job->input_path);
    fingerprint_number(key, job->errors_path != NULL);
    fingerprint_list(key, &program->criteria);
    fingerprint_list(key, &program->reference_files);
    fingerprint_number(key, program->runfiles.count);
    VECTOR_EACH (file, &program->runfiles) {
        fingerprint_text(key, file->name);
        action_key_add_optional(key, file->source);
    }
}

bool action_key_make(const Task *task, Fingerprint base, ActionKey *made) {
    const Job *job = &task->job;
    Fingerprint *key = &made->key, names = {0};
    *key = base;
    fingerprint_number(key, task->program != NULL);
    fingerprint_number(key, job->excerpt_bytes);
    // A worker's command has whatever time its test has left.
    JobLimits limits = job->limits;
    limits.seconds = job->input.data ? 0 : limits.seconds;
    fingerprint_bytes(key, &limits, sizeof limits);
    fingerprint_list(key, &job->environment);
    fingerprint_number(key, job->has_own_errors);
    fingerprint_bytes(key, job->input.data, job->input.size);
    if (task->program)
        action_key_add_program(task, key);
    else
        action_key_add_tool(task, key, &names);
    VECTOR_EACH (path, &task->inputs)
        if (action_key_artifact_name(task->graph, *path) && !action_key_add_artifact(key, task->graph, *path))
            return false;
    made->named = *key;
    if (job->kind == JOB_LINK)
        fingerprint_print(&made->named, &names);
    return true;
}

bool action_key_is_named_in(const Job *job, Bytes outputs) {
    const TextList *lists[] = {&job->inputs, &job->outputs};
    for (size_t i = 0; i < COUNT_OF(lists) && job->kind == JOB_LINK; i++)
        VECTOR_EACH (name, lists[i])
            if (**name != '/' && memmem(outputs.data, outputs.size, *name, strlen(*name)))
                return true;
    return false;
}
