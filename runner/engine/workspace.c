// Nothing is made until a job needs it, so a graph that the cache answers never touches the disk. Making and
// removing a directory costs more than a short job's files do, so a clean one is emptied and used again.
#include "runner/engine/workspace.h"

#include "support/tree.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

// Writes the file, if it is an artifact that is only in memory.
static bool workspace_place_artifact(Graph *graph, const char *path, Error *error) {
    Artifact *artifact = table_get(&graph->artifacts, path);
    if (!artifact || artifact->on_disk)
        return true;
    const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    mode_t mode = artifact->is_executable ? 0777 : 0666;
    int descriptor = open(path, flags, mode);
    if (descriptor < 0 && file_make_directories(path_directory(&graph->arena, path), error))
        descriptor = open(path, flags, mode);
    Bytes rest = artifact->contents;
    for (ssize_t size; descriptor >= 0 && rest.size && (size = write(descriptor, rest.data, rest.size)) > 0;)
        rest = (Bytes){rest.data + size, rest.size - (size_t)size};
    artifact->on_disk = descriptor >= 0 && close(descriptor) == 0 && !rest.size;
    return artifact->on_disk || error_set_system(error, "cannot write %s", path_name(path));
}

// A copy, since through a link the program could write into the original.
static bool workspace_place_runfile(Arena *arena, const char *directory, const Runfile *file, Error *error) {
    const char *path = path_join(arena, directory, file->name);
    if (!file->source)
        return file_make_directories(path, error);
    return file_make_directories(path_directory(arena, path), error) && file_copy(file->source, path, error);
}

// Where the task writes first.
static const char *workspace_directory(const Task *task) {
    Arena *arena = &task->graph->arena;
    const Job *job = &task->job;
    if (task->program)
        return path_directory(arena, task->program->executable);
    return job->outputs.count ? path_directory(arena, path_join(arena, job->directory, job->outputs.items[0]))
                              : job->directory;
}

bool workspace_prepare(const Task *task, Error *error) {
    Graph *graph = task->graph;
    Arena *arena = &graph->arena;
    const char *directory = graph->is_borrowed ? graph->directory : workspace_directory(task);
    bool exists = text_equal(directory, graph->directory) ? graph->has_directory : file_exists(directory);
    graph->has_run_jobs = true;
    graph->has_directory |= text_starts_with(directory, graph->directory);
    if (!exists && !file_make_directories(directory, error))
        return false;
    // A task that runs again must write its outputs again.
    VECTOR_EACH (output, &task->job.outputs)
        if (task->cpu_samples.count || task->traced_end)
            unlink(path_join(arena, task->job.directory, *output));
    VECTOR_EACH (input, &task->inputs)
        if (!workspace_place_artifact(graph, *input, error))
            return false;
    for (size_t i = 0; task->program && i < task->program->runfiles.count; i++)
        if (!workspace_place_runfile(arena, directory, &task->program->runfiles.items[i], error))
            return false;
    return true;
}

bool workspace_place_outputs(const Task *task, Error *error) {
    VECTOR_EACH (output, &task->job.outputs)
        if (!workspace_place_artifact(task->graph,
                                      path_join(&task->graph->arena, task->job.directory, *output), error))
            return false;
    return true;
}

void workspace_clean(const Task *task) {
    Graph *graph = task->graph;
    const Job *job = &task->job;
    if (!graph->has_run_jobs || graph->is_borrowed)
        return;
    const char *streams[] = {job->output_path, job->errors_path};
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        if (streams[i] && streams[i][0] != '/' && task->origin == ORIGIN_OWN)
            unlink(path_join(&graph->arena, job->directory, streams[i]));
    Artifact *executable = table_get(&graph->artifacts, task->program->executable);
    if (graph->is_dirty || task->program->runfiles.count || !executable)
        tree_remove(job->own_directory);
    else if (executable->on_disk)
        unlink(executable->path);
    if (executable)
        executable->on_disk = false;
}

// Whether a task writes a file directly in this directory.
static bool workspace_holds_output(const Graph *graph, const char *directory) {
    for (const TableSlot *slot = graph->writers.slots; slot < graph->writers.slots + graph->writers.capacity;
         slot++)
        if (slot->key && text_starts_with(slot->key, directory) && slot->key[strlen(directory)] == '/')
            return true;
    return false;
}

// Deletes all but the directories, which are listed. False if something stays.
static bool workspace_delete_files(Arena *arena, const char *path, TextList *directories) {
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    struct dirent64 buffer[16];
    bool deleted = true;
    ssize_t size;
    while ((size = getdents64(descriptor, buffer, sizeof buffer)) > 0) {
        for (const char *next = (char *)buffer; next < (char *)buffer + size;) {
            const struct dirent64 *entry = (const struct dirent64 *)next;
            next += entry->d_reclen;
            if (text_equal(entry->d_name, ".") || text_equal(entry->d_name, ".."))
                continue;
            if (entry->d_type == DT_DIR)
                VECTOR_PUSH(arena, directories, text_copy(arena, entry->d_name));
            else
                deleted &= unlinkat(descriptor, entry->d_name, 0) == 0;
        }
    }
    close(descriptor);
    return deleted && size == 0;
}

// The programs' directories stay, since the next graph is likely to have the same.
static bool workspace_empty(Graph *graph) {
    Arena *arena = &graph->arena;
    TextList directories = {0}, inner = {0};
    if (!workspace_delete_files(arena, graph->directory, &directories))
        return false;
    VECTOR_EACH (name, &directories)
        if (!workspace_holds_output(graph, path_join(arena, graph->directory, *name)) ||
            !workspace_delete_files(arena, path_join(arena, graph->directory, *name), &inner))
            return false;
    return !inner.count;
}

bool workspace_vacate(Graph *graph) {
    if (!graph->has_directory)
        return false;
    if (!graph->has_run_jobs || (!graph->is_dirty && workspace_empty(graph)))
        return true;
    tree_remove(graph->directory);
    return false;
}
