// As in Ninja, edges follow from the names of files.
#include "runner/engine/graph.h"

#include "support/fingerprint.h"

#include <unistd.h>

Goal *graph_add_goal(Graph *graph, void *owner) {
    Goal *goal = arena_copy(&graph->arena, &(Goal){graph, .owner = owner}, sizeof *goal);
    VECTOR_PUSH(&graph->arena, &graph->goals, goal);
    return goal;
}

static void goal_require(Goal *goal, Task *task) {
    if (task->required_by == goal)
        return;
    task->required_by = goal;
    VECTOR_EACH (dependency, &task->dependencies)
        goal_require(goal, *dependency);
    VECTOR_PUSH(&goal->graph->arena, &goal->tasks, task);
}

static FingerprintName graph_identity(const Task *task) {
    Fingerprint identity = {0};
    fingerprint_text(&identity, task->job.directory);
    fingerprint_list(&identity, &task->job.command);
    fingerprint_list(&identity, &task->job.environment);
    fingerprint_list(&identity, &task->job.inputs);
    fingerprint_list(&identity, &task->inputs);
    return fingerprint_spell(&identity);
}

static Task *graph_insert(Graph *graph, const Task *model) {
    Arena *arena = &graph->arena;
    Task *task = arena_copy(arena, model, sizeof *task);
    task->graph = graph;
    VECTOR_EACH (name, &task->job.inputs)
        VECTOR_PUSH(arena, &task->inputs, path_join(arena, task->job.directory, *name));
    VECTOR_EACH (path, &task->inputs) {
        Task *writer = table_get(&graph->writers, *path);
        if (writer)
            VECTOR_PUSH(arena, &task->dependencies, writer);
    }
    VECTOR_EACH (name, &task->job.outputs)
        table_put(arena, &graph->writers, path_join(arena, task->job.directory, *name), task);
    return task;
}

Task *goal_add(Goal *goal, const Task *model) {
    Graph *graph = goal->graph;
    FingerprintName identity = graph_identity(model);
    Task *task = model->program || model->request ? NULL : table_get(&graph->tasks, identity.text);
    if (!task) {
        task = graph_insert(graph, model);
        table_put(&graph->arena, &graph->tasks, text_copy(&graph->arena, identity.text), task);
    }
    goal_require(goal, task);
    return task;
}

Task *goal_last_task(const Goal *goal) {
    return goal->tasks.count ? goal->tasks.items[MINIMUM(goal->next, goal->tasks.count - 1)] : NULL;
}

bool goal_is_done(const Goal *goal) {
    return goal->next == goal->tasks.count;
}

static Artifact *graph_add_artifact(Graph *graph, Artifact value) {
    Artifact *artifact = arena_copy(&graph->arena, &value, sizeof value);
    table_put(&graph->arena, &graph->artifacts, artifact->path, artifact);
    return artifact;
}

void graph_supply(Graph *graph, const char *path, Bytes contents, bool is_executable) {
    graph_add_artifact(graph, (Artifact){path, contents, is_executable, .on_disk = false});
}

Artifact *graph_read(Graph *graph, const char *path, Error *error) {
    Artifact *artifact = table_get(&graph->artifacts, path);
    Bytes contents;
    if (artifact || !file_read(&graph->arena, path, SIZE_MAX, &contents, error))
        return artifact;
    return graph_add_artifact(graph, (Artifact){path, contents, access(path, X_OK) == 0, .on_disk = true});
}
