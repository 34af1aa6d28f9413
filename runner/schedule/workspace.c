// Nothing is made until a job needs it, so a trial that the cache answers never touches the disk.
#include "runner/schedule/workspace.h"

#include "runner/schedule/product.h"
#include "suites/common/tree.h"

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
    bool is_first = !batch->on_disk;
    batch->on_disk = true;
    if (task->phase == PHASE_RUN)
        return workspace_prepare_run(trial, batch, error);
    const char *output = path_join(arena, job->directory, job->outputs.items[0]);
    const char *directory = path_directory(arena, output);
    if ((is_first || !file_exists(directory)) && !file_make_directories(directory, error))
        return false;
    // Each sample must write its own output.
    if (task->samples.count)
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
            if (streams[i] && streams[i][0] != '/')
                unlink(path_join(arena, job->directory, streams[i]));
    }
    tree_remove(last->launch.job.own_directory);
    Product *program =
        table_get(&last->batch->products, path_join(arena, trial->directory, trial->executable));
    if (program)
        program->on_disk = false;
}
