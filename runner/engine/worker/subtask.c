#include "runner/engine/worker/subtask.h"

#include "runner/engine/action_cache.h"
#include "support/visible.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// The worker is given all that a command prints, and must hold it in memory.
enum { SUBTASK_OUTPUT_LIMIT = 32 << 20 };

typedef enum SubtaskField {
    FIELD_KIND = 1,
    FIELD_SUBJECT,
    FIELD_TRAITS,
    FIELD_DIRECTORY,
    FIELD_SECONDS,
    FIELD_INPUT,
    FIELD_OUTPUT,
    FIELD_ERRORS,
    FIELD_PATH,
    FIELD_VARIABLE_COUNT,
    FIELD_VARIABLES,
} SubtaskField;

// NULL if it is empty.
static const char *subtask_field(Arena *arena, const Message *message, SubtaskField field) {
    return *message_text(message, field) ? text_copy(arena, message_text(message, field)) : NULL;
}

static bool subtask_read_job(Arena *arena, const Message *message, Job *job) {
    size_t variable_count = strtoul(message_text(message, FIELD_VARIABLE_COUNT), NULL, 10);
    for (size_t i = FIELD_VARIABLES; i < message->count; i++)
        VECTOR_PUSH(arena, i - FIELD_VARIABLES < variable_count ? &job->environment : &job->command,
                    text_copy(arena, message_text(message, i)));
    job->directory = subtask_field(arena, message, FIELD_DIRECTORY);
    job->input_path = subtask_field(arena, message, FIELD_INPUT);
    job->output_path = subtask_field(arena, message, FIELD_OUTPUT);
    job->errors_path = subtask_field(arena, message, FIELD_ERRORS);
    job->executable = subtask_field(arena, message, FIELD_PATH);
    job->limits.output_bytes =
        MINIMUM(job->limits.output_bytes, job->output_path ? SIZE_MAX : SUBTASK_OUTPUT_LIMIT);
    job->excerpt_bytes = SUBTASK_OUTPUT_LIMIT;
    return job->command.count && job->directory && job->executable;
}

// The cache knows nothing of where a worker's directory is, nor of what is in it.
static bool subtask_is_portable(const Job *job, const char *home) {
    return text_equal(job->directory, home) && !job->output_path && !job->errors_path;
}

// It may run in any directory of the worker's, as long as it names no file there.
static bool subtask_is_filter(const Job *job, const char *home) {
    VECTOR_EACH (word, &job->command)
        if (strstr(*word, home))
            return false;
    return job->input.data && text_starts_with(job->directory, home) && !job->output_path &&
           !job->errors_path;
}

static void subtask_describe_compile(Arena *arena, Task *task, const char *output, const char *home) {
    Job *job = &task->job;
    struct stat status;
    bool is_portable = subtask_is_portable(job, home) && !job->input_path && *output != '/' &&
                       !file_exists(path_join(arena, job->directory, output));
    job->command.items[0] = job->executable;
    job->executable = NULL;
    for (size_t i = 1; i < job->command.count; i++) {
        const char *word = job->command.items[i];
        is_portable &= !strstr(word, home);
        if (*word != '-' && !text_equal(word, output) &&
            stat(path_join(arena, job->directory, word), &status) == 0 && S_ISREG(status.st_mode))
            VECTOR_PUSH(arena, &job->inputs, word);
    }
    if (!job->inputs.count)
        return;
    job->kind = JOB_COMPILE;
    VECTOR_PUSH(arena, &job->outputs, output);
    task->policy = is_portable ? CACHE_READ_WRITE : CACHE_TRACE_ONLY;
}

// Its key is its bytes, and its record has its output, which the worker judges afresh.
static void subtask_describe_program(Arena *arena, Task *task, const char *subject, const char *home,
                                     bool is_emulated) {
    Job *job = &task->job;
    const char *executable =
        path_join(arena, job->directory, subject + (text_starts_with(subject, "./") ? strlen("./") : 0));
    TestProgram *program = ARENA_NEW(arena, TestProgram);
    *program = (TestProgram){executable, .is_emulated = is_emulated};
    task->program = program;
    job->own_directory = home;
    VECTOR_PUSH(arena, &task->inputs, executable);
    if (subtask_is_portable(job, home) && text_starts_with(executable, text_format(arena, "%s/", home))) {
        VECTOR_PUSH(arena, &program->criteria, "it exits with 0");
        task->policy = CACHE_READ_WRITE;
    }
}

bool subtask_read(Subtask *subtask, const Message *message, const Task *host, const char *home,
                  Error *error) {
    *subtask = (Subtask){.graph = {.directory = home, .has_directory = true, .is_borrowed = true}};
    Arena *arena = &subtask->graph.arena;
    Task task = {.job.limits = host->job.limits,
                 .label = host->label,
                 .any_status = true,
                 .is_judged = true,
                 .policy = CACHE_TRACE_ONLY,
                 .used = &subtask->inputs};
    const char *kind = message_text(message, FIELD_KIND),
               *subject = subtask_field(arena, message, FIELD_SUBJECT);
    TextList traits = text_split(arena, message_text(message, FIELD_TRAITS), ' ');
    double seconds = strtod(message_text(message, FIELD_SECONDS), NULL);
    if (!subtask_read_job(arena, message, &task.job) ||
        (!subject && !text_equal(kind, "tool") && !text_equal(kind, "filter")))
        return error_set(error, "the worker asked for a command that is not whole");
    if (text_list_contains(&traits, "fed")) {
        Bytes input = message->items[FIELD_INPUT];
        task.job.input = (Bytes){arena_copy(arena, input.data, input.size + 1), input.size};
        task.job.input_path = NULL;
    }
    task.job.has_own_errors = text_list_contains(&traits, "apart");
    if (!subject && text_list_contains(&traits, "warm"))
        task.job.kind = JOB_TOOL;
    if (text_equal(kind, "filter") && subtask_is_filter(&task.job, home))
        task.policy = CACHE_READ_WRITE;
    if (subject && text_equal(kind, "program"))
        subtask_describe_program(arena, &task, subject, home, text_list_contains(&traits, "emulated"));
    else if (subject)
        subtask_describe_compile(arena, &task, subject, home);
    if (seconds > 0 && (task.program || seconds < task.job.limits.seconds))
        task.job.limits.seconds = seconds;
    if (text_list_contains(&traits, "local") || text_list_contains(&traits, "wrapped"))
        task.policy = CACHE_TRACE_ONLY;
    if (text_list_contains(&traits, "wrapped"))
        subtask->inputs.variation = "we cannot tell what the board's wrapper does";
    task.job.expects_errors = text_list_contains(&traits, "erroneous");
    subtask->is_setup = text_list_contains(&traits, "setup");
    subtask->is_shared = text_list_contains(&traits, "shared");
    subtask->task = goal_add(graph_add_goal(&subtask->graph, subtask), &task);
    return true;
}

void subtask_note_sought(Subtask *subtask) {
    Arena *arena = &subtask->graph.arena;
    const CacheEntry *entry = subtask->task->entry;
    const Trace *trace = entry && entry->tracee ? tracee_finish(entry->tracee) : NULL;
    subtask->is_unwatched = !trace || trace->problem || (trace->is_test && trace->wrote_home);
    if (!trace)
        return;
    VECTOR_EACH (path, &trace->own_files)
        if (!file_exists(*path))
            VECTOR_PUSH(arena, &subtask->sought, text_copy(arena, *path));
    VECTOR_EACH (path, &trace->own_listings)
        VECTOR_PUSH(arena, &subtask->sought, text_copy(arena, *path));
}

Message subtask_answer(Subtask *subtask, bool run_traces) {
    Arena *arena = &subtask->graph.arena;
    const Task *task = subtask->task;
    const JobResult *result = &task->result;
    const char *description = job_succeeded(result) ? "" : job_describe_end(arena, &task->job, result);
    Bytes fields[] = {
        bytes_of_text(result->end == JOB_EXITED        ? "exited"
                      : result->end == JOB_TIMED_OUT   ? "timed-out"
                      : result->end == JOB_NOT_STARTED ? "failed"
                                                       : "signalled"),
        bytes_of_text(text_format(arena, "%d", result->code)),
        result->end == JOB_NOT_STARTED ? bytes_of_text(description) : result->output,
        result->errors,
        bytes_of_text(description),
        bytes_of_text(text_format(arena, "%lld", (long long)result->cpu_microseconds)),
        bytes_of_text(task->origin == ORIGIN_EARLIER_RUN ? "1" : "0"),
        bytes_of_text(result->warm ? "1" : "0"),
        bytes_of_text(!run_traces             ? "never"
                      : subtask->is_unwatched ? "no"
                                              : "yes"),
    };
    Message answer = {arena_copy(arena, fields, sizeof fields), COUNT_OF(fields), COUNT_OF(fields)};
    VECTOR_EACH (path, &subtask->sought)
        VECTOR_PUSH(arena, &answer, bytes_of_text(*path));
    return answer;
}

void subtask_release(Subtask *subtask) {
    if (subtask->task)
        action_cache_close(subtask->task);
    arena_release(&subtask->inputs.arena);
    arena_release(&subtask->graph.arena);
    *subtask = (Subtask){0};
}
