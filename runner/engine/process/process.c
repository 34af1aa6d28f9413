// vfork and exec, output files, and /proc.
#include "runner/engine/process/process.h"

#include "runner/cache/trace/observe.h"
#include "runner/engine/process/counter.h"
#include "runner/engine/process/rusage/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PROCESS_TREE_LIMIT = 512 };

// Shared with the child until it execs.
typedef struct ProcessSetup {
    const Job *job;
    char *const *arguments, *const *environment;
    int streams[3];
    const Guardian *guardian;
    size_t slot;
    int counter_channel[2]; // by which the child hands over its counter
    int usage;              // for the rusage wrapper; -1 if there is none
    volatile int failure;
} ProcessSetup;

static void process_lower_limit(int resource, rlim_t value) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && value <= limit.rlim_max)
        setrlimit(resource, &(struct rlimit){value, value});
}

// Borrows the parent's memory, so it makes only system calls.
static _Noreturn void process_become(ProcessSetup *setup) {
    setsid();
    guardian_register(setup->guardian, setup->slot);
    // A test must not depend on what our caller ignored or blocked.
    for (int number = 1; number <= SIGSYS; number++)
        signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    process_lower_limit(RLIMIT_CORE, 0);
    process_lower_limit(RLIMIT_FSIZE, setup->job->limits.file_bytes);
    if (setup->counter_channel[1] >= 0)
        counter_send(setup->counter_channel[1], COUNTER_INSTRUCTIONS);
    bool ready = chdir(setup->job->directory) == 0;
    for (int stream = 0; stream < 3 && ready; stream++)
        ready = dup2(setup->streams[stream], stream) == stream;
    if (ready && setup->job->observer)
        observe_install(setup->job->observer);
    bool is_wrapped = setup->usage >= 0;
    if (ready && is_wrapped)
        ready = dup2(setup->usage, RUSAGE_WRAPPER_DESCRIPTOR) >= 0 &&
                fcntl(RUSAGE_WRAPPER_DESCRIPTOR, F_SETFD, 0) == 0;
    close_range(RUSAGE_WRAPPER_DESCRIPTOR + is_wrapped, ~0U, 0);
    if (ready)
        execve(is_wrapped ? setup->job->rusage_wrapper : job_program(setup->job), setup->arguments,
               setup->environment);
    setup->failure = errno;
    _exit(127);
}

// fork would copy the page tables of a large plan for every job, and posix_spawn cannot set limits.
__attribute__((noinline)) static pid_t process_spawn(ProcessSetup *setup) {
    pid_t id = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork)
    if (id == 0)
        process_become(setup); // NOLINT(clang-analyzer-unix.Vfork)
    if (id < 0)
        setup->failure = errno;
    else if (setup->failure)
        waitpid(id, NULL, 0);
    return id;
}

static char *const *process_terminated(Arena *arena, const TextList *words) {
    const char **array = ARENA_ARRAY(arena, const char *, words->count + 1);
    for (size_t i = 0; i < words->count; i++)
        array[i] = words->items[i];
    return (char *const *)array;
}

static bool process_open(Arena *arena, const Job *job, const char *path, int flags, int *descriptor,
                         Error *error) {
    *descriptor = path ? open(path_join(arena, job->directory, path), flags | O_CLOEXEC, 0666)
                       : memfd_create("output", MFD_CLOEXEC);
    return *descriptor >= 0 || error_set_system(error, "cannot open %s", path ? path : "a file for output");
}

static void process_close(int *descriptor) {
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

void process_release(Process *process) {
    process_close(&process->output);
    process_close(&process->errors);
    process_close(&process->pid_socket);
    process_close(&process->counter);
    process_close(&process->usage);
}

static bool process_open_input(Arena *arena, const Job *job, int *descriptor, Error *error) {
    if (!job->input.data)
        return process_open(arena, job, job->input_path ? job->input_path : "/dev/null", O_RDONLY, descriptor,
                            error);
    return process_open(arena, job, NULL, O_RDWR, descriptor, error) &&
           (pwrite(*descriptor, job->input.data, job->input.size, 0) == (ssize_t)job->input.size ||
            error_set_system(error, "cannot write a job's input"));
}

bool process_open_streams(Arena *arena, const Job *job, Process *process, int streams[3], Error *error) {
    const int writing = O_RDWR | O_CREAT | O_TRUNC;
    bool has_errors = job->errors_path || job->has_own_errors;
    *process = PROCESS_NONE;
    bool opened =
        process_open_input(arena, job, &streams[0], error) &&
        process_open(arena, job, job->output_path, writing, &process->output, error) &&
        (!has_errors || process_open(arena, job, job->errors_path, writing, &process->errors, error));
    streams[1] = process->output;
    streams[2] = has_errors ? process->errors : process->output;
    if (!opened) {
        process_close(&streams[0]);
        process_release(process);
    }
    return opened;
}

static ProcessSetup process_setup(Arena *arena, const Job *job, const Guardian *guardian, size_t slot,
                                  const int streams[3]) {
    return (ProcessSetup){job,
                          process_terminated(arena, &job->command),
                          process_terminated(arena, &job->environment),
                          {streams[0], streams[1], streams[2]},
                          guardian,
                          slot,
                          .counter_channel = {-1, -1},
                          .usage = -1};
}

// Without a file for the rusage wrapper, the job runs as it is, and its memory is not known.
static void process_add_rusage_wrapper(Arena *arena, ProcessSetup *setup, Process *process) {
    TextList words = text_list_of(arena, job_program(setup->job));
    text_list_append(arena, &words, &setup->job->command);
    setup->usage = process->usage = memfd_create("usage", MFD_CLOEXEC);
    if (setup->usage >= 0)
        setup->arguments = process_terminated(arena, &words);
}

bool process_start(Arena *arena, const Job *job, const Guardian *guardian, size_t slot, Process *process,
                   Error *error) {
    int streams[3];
    if (!process_open_streams(arena, job, process, streams, error))
        return false;
    ProcessSetup setup = process_setup(arena, job, guardian, slot, streams);
    if (job->rusage_wrapper)
        process_add_rusage_wrapper(arena, &setup, process);
    bool counts = job->counts_instructions &&
                  socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, setup.counter_channel) == 0;
    process->id = process_spawn(&setup);
    errno = setup.failure;
    bool started =
        !setup.failure || error_set_system(error, "cannot run %s",
                                           job->rusage_wrapper ? job->rusage_wrapper : job->command.items[0]);
    process->counter = counts ? counter_receive(setup.counter_channel[0]) : -1;
    process_close(&setup.counter_channel[0]);
    process_close(&setup.counter_channel[1]);
    process_close(&streams[0]);
    if (!started) {
        guardian->groups[slot] = 0;
        process_release(process);
    }
    return started;
}

pid_t process_start_server(Arena *arena, const Job *job, const Guardian *guardian, const int streams[3]) {
    ProcessSetup setup = process_setup(arena, job, guardian, SIZE_MAX, streams);
    pid_t id = process_spawn(&setup);
    errno = setup.failure;
    return setup.failure ? 0 : id;
}

pid_t process_run(Arena *arena, const Job *job, const Guardian *guardian, const int streams[3]) {
    ProcessSetup setup = process_setup(arena, job, guardian, SIZE_MAX, streams);
    pid_t id = process_spawn(&setup);
    int status;
    return !setup.failure && waitpid(id, &status, 0) == id && status == 0 ? id : 0;
}

bool process_receive_id(Process *process, bool finally) {
    pid_t id;
    if (finally)
        shutdown(process->pid_socket, SHUT_RD);
    ssize_t size = recv(process->pid_socket, &id, sizeof id, MSG_DONTWAIT);
    if (size < 0 && errno == EAGAIN && !finally)
        return false;
    process->id = size == sizeof id ? id : 0;
    process_close(&process->pid_socket);
    return true;
}

static size_t process_file_size(int descriptor) {
    struct stat status;
    return descriptor >= 0 && fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
}

size_t process_output_bytes(const Process *process) {
    size_t output = process_file_size(process->output), errors = process_file_size(process->errors);
    return MAXIMUM(output, errors);
}

static size_t process_read_at(int descriptor, char *buffer, size_t size, size_t offset) {
    ssize_t got = size ? pread(descriptor, buffer, size, (off_t)offset) : 0;
    return got < 0 ? 0 : (size_t)got;
}

static Bytes process_excerpt(Arena *arena, int descriptor, size_t limit) {
    enum { MARKER_BYTES = 64 };
    size_t size = process_file_size(descriptor);
    char *data = arena_allocate(arena, MINIMUM(size, limit) + MARKER_BYTES);
    if (size <= limit)
        return (Bytes){data, process_read_at(descriptor, data, size, 0)};
    size_t half = limit / 2, length = process_read_at(descriptor, data, half, 0);
    length += (size_t)snprintf(data + length, MARKER_BYTES, "\n[%zu bytes left out]\n", size - 2 * half);
    return (Bytes){data, length + process_read_at(descriptor, data + length, half, size - half)};
}

int64_t process_cpu_microseconds(const struct rusage *usage) {
    return (int64_t)(usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) * 1000000 + usage->ru_utime.tv_usec +
           usage->ru_stime.tv_usec;
}

// The time is then without the rusage wrapper's own.
static void process_read_usage(const Process *process, JobResult *result) {
    struct rusage usage;
    if (process->usage < 0 || pread(process->usage, &usage, sizeof usage, 0) != sizeof usage)
        return;
    result->cpu_microseconds = process_cpu_microseconds(&usage);
    result->peak_bytes = (int64_t)usage.ru_maxrss << 10;
}

void process_collect(Arena *arena, Process *process, size_t excerpt_bytes, JobResult *result) {
    result->output = process_excerpt(arena, process->output, excerpt_bytes);
    result->errors = process_excerpt(arena, process->errors, excerpt_bytes);
    result->instructions = counter_read(process->counter);
    process_read_usage(process, result);
    process_release(process);
}

// Reads a file of /proc that is a row of numbers. A process that has gone has none.
static size_t process_read_numbers(pid_t id, const char *name, long *numbers, size_t capacity) {
    char path[96], text[4096];
    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", (int)id, (int)id, name);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    text[descriptor < 0 ? 0 : process_read_at(descriptor, text, sizeof text - 1, 0)] = '\0';
    process_close(&descriptor);
    size_t count = 0;
    // A number with no space after it may have been cut short.
    for (char *next = text, *end; count < capacity; next = end) {
        numbers[count] = strtol(next, &end, 10);
        if (end == next || *end != ' ')
            break;
        count++;
    }
    return count;
}

size_t process_resident_bytes(const Process *process) {
    long tree[PROCESS_TREE_LIMIT] = {process->id};
    size_t pages = 0;
    for (size_t i = 0, count = 1; i < count; i++) {
        long sizes[2];
        if (process_read_numbers((pid_t)tree[i], "statm", sizes, 2) == 2)
            pages += (size_t)sizes[1];
        count += process_read_numbers((pid_t)tree[i], "children", tree + count, PROCESS_TREE_LIMIT - count);
    }
    return pages * (size_t)sysconf(_SC_PAGESIZE);
}

// With all its threads, and the children that it has waited for. Its name may hold any character.
static void process_add_activity(pid_t id, ProcessActivity *activity) {
    enum { FIRST_FIELD = 14, LAST_FIELD = 17, NAME_FIELD = 2 };
    char path[64], text[1024];
    snprintf(path, sizeof path, "/proc/%d/stat", (int)id);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    text[descriptor < 0 ? 0 : process_read_at(descriptor, text, sizeof text - 1, 0)] = '\0';
    process_close(&descriptor);
    unsigned long long ticks = 0;
    const char *next = strrchr(text, ')');
    activity->is_runnable |= next && (text_starts_with(next, ") R") || text_starts_with(next, ") D"));
    for (int field = NAME_FIELD; next && field <= LAST_FIELD; field++, next = strchr(next + 1, ' '))
        ticks += field >= FIRST_FIELD ? strtoull(next, NULL, 10) : 0;
    activity->busy_seconds += (double)ticks / (double)sysconf(_SC_CLK_TCK);
}

ProcessActivity process_activity(const Process *process) {
    long tree[PROCESS_TREE_LIMIT] = {process->id};
    ProcessActivity activity = {0};
    for (size_t i = 0, count = 1; i < count; i++) {
        process_add_activity((pid_t)tree[i], &activity);
        count += process_read_numbers((pid_t)tree[i], "children", tree + count, PROCESS_TREE_LIMIT - count);
    }
    return activity;
}

size_t process_directory_bytes(const char *directory, size_t enough) {
    enum { BLOCK_BYTES = 512, LEAST_ENTRY_BYTES = 4096 };
    size_t total = 0;
    FTS *walk =
        fts_open((char *const[]){(char *)directory, NULL}, FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);
    for (FTSENT *entry; walk && total <= enough && (entry = fts_read(walk));)
        if (entry->fts_info != FTS_DP && entry->fts_info != FTS_NS && entry->fts_info != FTS_ERR)
            total += MAXIMUM((size_t)entry->fts_statp->st_blocks * BLOCK_BYTES, (size_t)LEAST_ENTRY_BYTES);
    if (walk)
        fts_close(walk);
    return total;
}
