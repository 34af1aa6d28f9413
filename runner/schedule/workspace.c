// Nothing is made until a job needs it, so a trial that the cache answers never touches the disk. Making and
// removing a directory costs more than a short job's files do, so an undisturbed one is emptied and used
// again.
#include "runner/schedule/workspace.h"

#include "runner/schedule/product.h"
#include "support/tree.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static bool workspace_place_file(Arena *arena, const char *directory, const TestFile *file, Error *error) {
    const char *path = path_join(arena, directory, file->name);
    if (!file->target)
        return file_make_directories(path, error);
    // Through a link, the test could write into the suite's source.
    return file_make_directories(path_directory(arena, path), error) && file_copy(file->target, path, error);
}

static bool workspace_prepare_run(const Trial *trial, Batch *batch, Error *error) {
    Arena *arena = &batch->arena;
    const char *program = path_join(arena, trial->directory, trial->executable);
    const char *working = path_directory(arena, program);
    if (trial->next && trial->tasks.items[trial->next - 1]->phase == PHASE_RUN)
        return true;
    if ((!file_exists(working) && !file_make_directories(working, error)) ||
        !product_place(batch, program, error))
        return false;
    VECTOR_EACH (file, &trial->test->files)
        if (!workspace_place_file(arena, working, file, error))
            return false;
    return true;
}

bool workspace_prepare(const Trial *trial, const Task *task, Error *error) {
    Batch *batch = task->batch;
    Arena *arena = &batch->arena;
    const Job *job = &task->launch.job;
    bool was_made = batch->is_made;
    batch->is_made = batch->on_disk = true;
    if (task->phase == PHASE_RUN)
        return workspace_prepare_run(trial, batch, error);
    const char *output = path_join(arena, job->directory, job->outputs.items[0]);
    const char *directory = path_directory(arena, output);
    bool exists = was_made && (text_equal(directory, batch->directory) || file_exists(directory));
    if (!exists && !file_make_directories(directory, error))
        return false;
    // Each time, it must write its own output.
    if (task->samples.count || task->reuse.void_end)
        unlink(output);
    VECTOR_EACH (input, &job->inputs)
        if (!product_place(batch, path_join(arena, job->directory, *input), error))
            return false;
    return true;
}

void workspace_clear(const Trial *trial) {
    const Task *last = trial->tasks.count ? VECTOR_LAST(&trial->tasks) : NULL;
    if (!last || last->phase != PHASE_RUN || !last->batch->on_disk)
        return;
    Arena *arena = &last->batch->arena;
    VECTOR_EACH (task, &trial->tasks) {
        const Job *job = &(*task)->launch.job;
        const char *streams[] = {job->output_path, job->errors_path};
        for (size_t i = 0; i < COUNT_OF(streams); i++)
            if (streams[i] && streams[i][0] != '/' && (*task)->reuse.origin == ORIGIN_OWN)
                unlink(path_join(arena, job->directory, streams[i]));
    }
    const char *path = path_join(arena, trial->directory, trial->executable);
    Product *program = table_get(&last->batch->products, path);
    if (last->batch->disturbed || trial->test->files.count || !program)
        tree_remove(last->launch.job.own_directory);
    else if (program->on_disk)
        unlink(path);
    if (program)
        program->on_disk = false;
}

static bool workspace_holds_program(const Batch *batch, const char *name) {
    VECTOR_EACH (trial, &batch->trials)
        if (text_starts_with((*trial)->executable, name) && (*trial)->executable[strlen(name)] == '/')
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

// The programs' directories stay, since the next batch is likely to have the same.
static bool workspace_empty(Batch *batch) {
    Arena *arena = &batch->arena;
    TextList directories = {0}, inner = {0};
    if (!workspace_delete_files(arena, batch->directory, &directories))
        return false;
    VECTOR_EACH (name, &directories)
        if (!workspace_holds_program(batch, *name) ||
            !workspace_delete_files(arena, path_join(arena, batch->directory, *name), &inner))
            return false;
    return !inner.count;
}

bool workspace_vacate(Batch *batch) {
    if (!batch->is_made)
        return false;
    if (!batch->on_disk || (!batch->disturbed && workspace_empty(batch)))
        return true;
    tree_remove(batch->directory);
    return false;
}
