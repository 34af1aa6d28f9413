// A record is the files that its job must not find, its result and its outputs. A program's begins with the
// turn from which it expires.
#include "runner/engine/action_cache.h"

#include "runner/cache/packet.h"
#include "runner/engine/test_cache.h"
#include "runner/engine/workspace.h"
#include "support/visible.h"

#include <string.h>
#include <sys/stat.h>

// In a borrowed directory, a file that a job looked for in vain may be there next time.
static void action_cache_encode_absent(const Task *task, Packet *packet) {
    const Graph *graph = task->graph;
    const TextList *named = &tracee_finish(task->entry->tracee)->own_files;
    for (size_t i = 0; graph->is_borrowed && i < named->count; i++)
        if (text_starts_with(named->items[i], graph->directory) && !file_exists(named->items[i]))
            packet_put_bytes(packet, bytes_of_text(named->items[i] + strlen(graph->directory)));
    packet_put_bytes(packet, bytes_of_text(""));
}

static bool action_cache_check_absent(Graph *graph, PacketReader *reader) {
    for (Bytes name; (name = packet_take_bytes(reader)).size;)
        if (file_exists(text_format(&graph->arena, "%s%s", graph->directory, name.data)))
            return false;
    return true;
}

static bool action_cache_encode(Cache *cache, Task *task, Packet *packet) {
    const JobResult *result = &task->result;
    uint64_t numbers[] = {result->warm, result->end, (uint64_t)result->code,
                          (uint64_t)result->cpu_microseconds};
    if (task->program)
        packet_put_number(packet, expiry_turn(cache_expiry(cache), &task->entry->key.key));
    action_cache_encode_absent(task, packet);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        packet_put_number(packet, numbers[i]);
    packet_put_bytes(packet, result->output);
    packet_put_bytes(packet, result->errors);
    for (size_t i = 0; job_succeeded(result) && i < task->job.outputs.count; i++) {
        const char *path = path_join(&task->graph->arena, task->job.directory, task->job.outputs.items[i]);
        const Artifact *artifact = graph_read(task->graph, path, &(Error){""});
        if (!artifact)
            return false;
        packet_put_number(packet, artifact->is_executable);
        packet_put_bytes(packet, artifact->contents);
    }
    return true;
}

// The record has passed its checksum, and the key names its format.
static void action_cache_decode(Task *task, PacketReader reader) {
    JobResult *result = &task->result;
    result->warm = packet_take_number(&reader);
    result->end = (JobEnd)packet_take_number(&reader);
    result->code = (int)packet_take_number(&reader);
    result->cpu_microseconds = (int64_t)packet_take_number(&reader);
    result->output = packet_take_bytes(&reader);
    result->errors = packet_take_bytes(&reader);
    for (size_t i = 0; job_succeeded(result) && i < task->job.outputs.count; i++) {
        const char *path = path_join(&task->graph->arena, task->job.directory, task->job.outputs.items[i]);
        bool is_executable = packet_take_number(&reader);
        graph_supply(task->graph, path, packet_take_bytes(&reader), is_executable);
    }
}

static bool action_cache_find(Engine *engine, Task *task, const Fingerprint *key) {
    CacheAnswer answer;
    if (!cache_find(engine->cache, &task->graph->arena, key, &answer)) {
        task->miss = answer.miss ? answer.miss : task->miss;
        return false;
    }
    PacketReader reader = {answer.payload, false};
    uint64_t turn = task->program ? packet_take_number(&reader) : 0;
    if (task->program && !answer.from_this_run && expiry_is_due(cache_expiry(engine->cache), key, turn)) {
        task->miss = "it is this program's turn to run again";
        return false;
    }
    if (!action_cache_check_absent(task->graph, &reader)) {
        task->miss = "its directory has a file that it would find";
        return false;
    }
    // Whoever asks for plain tools is after a fault, or a time, that a warm one hides.
    if (engine->settings.no_warm && packet_take_number(&(PacketReader){reader.rest, false})) {
        task->miss = "the work that is kept was done warm";
        return false;
    }
    action_cache_decode(task, reader);
    if (task->used)
        cache_add_found(engine->cache, task->used, &answer);
    task->origin = answer.from_this_run ? ORIGIN_THIS_RUN : ORIGIN_EARLIER_RUN;
    task->miss = NULL;
    return true;
}

static bool action_cache_find_either(Engine *engine, Task *task) {
    const ActionKey *key = &task->entry->key;
    task->miss = "no pass is known with this command, environment, limits and input";
    return action_cache_find(engine, task, &key->key) ||
           (!fingerprint_equal(&key->key, &key->named) && action_cache_find(engine, task, &key->named));
}

// Why no run of the task can be kept, whatever its job does; or NULL.
static const char *action_cache_refuse(Engine *engine, const Task *task) {
    const Job *job = &task->job;
    if (task->policy == CACHE_BYPASS)
        return task->policy_reason ? task->policy_reason : "it is never kept";
    VECTOR_EACH (word, &job->command)
        if (job->kind == JOB_COMPILE && strstr(*word, "__") && input_text_names_clock(bytes_of_text(*word)))
            return "its flags name the date or the time";
    return cache_refuse_program(engine->cache, &task->graph->arena, job_program(job));
}

// A pass is its owner's judgement, so it holds only for this very tcrun.
static CacheEntry *action_cache_open(Engine *engine, Task *task) {
    CacheEntry *entry = ARENA_NEW(&task->graph->arena, CacheEntry);
    task->miss = action_cache_refuse(engine, task);
    if (!task->miss && task->policy != CACHE_TRACE_ONLY &&
        !action_key_make(task, cache_begin_key(engine->cache), &entry->key))
        task->miss = "an input cannot be read";
    if (task->used)
        input_set_give_up(task->used, task->miss);
    if (task->program)
        entry->key.key = entry->key.named = cache_sign_key(engine->cache, entry->key.key);
    entry->state = task->miss                                              ? ENTRY_CLOSED
                   : task->policy == CACHE_RECHECK || task->wanted_samples ? ENTRY_RECHECKING
                                                                           : ENTRY_KEYED;
    if (task->policy == CACHE_RECHECK)
        task->miss = task->policy_reason;
    return entry;
}

static bool action_cache_has_equal_under_way(const Task *task) {
    VECTOR_EACH (other, &task->graph->cache_writers)
        if ((*other)->entry->state == ENTRY_WRITING &&
            fingerprint_equal(&(*other)->entry->key.key, &task->entry->key.key))
            return true;
    return false;
}

CacheLookup action_cache_look_up(Engine *engine, Task *task) {
    if (engine->cache && !task->entry)
        task->entry = action_cache_open(engine, task);
    CacheEntry *entry = task->entry;
    if (!entry || entry->state > ENTRY_MISSED)
        return LOOKUP_MISS;
    if (task->policy == CACHE_WRITE_ONLY || task->policy == CACHE_TRACE_ONLY) {
        task->miss = task->policy_reason;
    } else if (action_cache_has_equal_under_way(task)) {
        entry->state = ENTRY_KEYED;
        return LOOKUP_WAIT;
    } else if (entry->state == ENTRY_KEYED && action_cache_find_either(engine, task)) {
        entry->state = ENTRY_CLOSED;
        return LOOKUP_HIT;
    }
    entry->state = ENTRY_MISSED;
    return LOOKUP_MISS;
}

const Observer *action_cache_trace(Engine *engine, Task *task) {
    Arena *arena = &task->graph->arena;
    CacheEntry *entry = task->entry;
    if (!entry || entry->state != ENTRY_MISSED)
        return NULL;
    entry->state = ENTRY_WRITING;
    VECTOR_PUSH(arena, &task->graph->cache_writers, task);
    entry->tracee = task->program
                        ? cache_trace_program(engine->cache, task->job.directory, task->job.own_directory,
                                              task->graph->is_borrowed, test_cache_examine(task))
                        : cache_trace(engine->cache, task->job.directory);
    if (!entry->tracee)
        return NULL;
    TextList files = task->program ? test_cache_files(arena, task) : (TextList){0};
    VECTOR_EACH (file, &files)
        tracee_declare(entry->tracee, *file);
    if (files.count || task->job.kind == JOB_COMPILE)
        entry->near = path_directory(arena, files.count ? files.items[0] : task->job.inputs.items[0]);
    return tracee_observer(entry->tracee);
}

static bool action_cache_is_declared(Arena *arena, const Task *task, const char *path) {
    VECTOR_EACH (name, &task->job.outputs)
        if (text_equal(path, path_join(arena, task->job.directory, *name)))
            return true;
    return text_list_contains(&task->inputs, path);
}

// Such as the notes of --coverage: we would neither restore it, nor notice a change in it.
static const char *action_cache_find_side_file(Arena *arena, const Task *task, const Trace *trace) {
    struct stat status;
    VECTOR_EACH (path, &trace->own_files)
        if (!action_cache_is_declared(arena, task, *path) && lstat(*path, &status) == 0 &&
            !S_ISDIR(status.st_mode))
            return text_format(arena, "it uses %s, which is not among its inputs and outputs",
                               path_name(*path));
    return NULL;
}

// A driver's output may repeat its flags.
bool action_cache_shows_secret(Arena *arena, const SecretList *secrets, const JobResult *result) {
    const Bytes streams[] = {result->output, result->errors};
    for (size_t i = 0; i < COUNT_OF(streams) && secrets->count; i++) {
        Bytes masked = secrets_mask(arena, secrets, streams[i]);
        if (masked.size != streams[i].size ||
            (masked.size && memcmp(masked.data, streams[i].data, masked.size) != 0))
            return true;
    }
    return false;
}

// Why we cannot know all that the job which has just run depends on; or NULL.
static const char *action_cache_find_gap(const Task *task) {
    if (!task->entry->tracee)
        return "it could not be watched";
    return task->result.left_processes ? "it left processes running" : NULL;
}

// Why a program may give another result with the same inputs; or NULL.
static const char *action_cache_find_variation(const Task *task) {
    Trace *trace = tracee_finish(task->entry->tracee);
    if (task->used && trace->ran_own_program)
        return "a tool of it starts a program of the test's making";
    return !task->program || trace->problem ? NULL
                                            : nondeterminism_conclude(&trace->nondeterminism, &trace->used);
}

// Why its record could not stand for it; or NULL.
static const char *action_cache_find_problem(Engine *engine, Arena *arena, const Task *task) {
    const Trace *trace = tracee_finish(task->entry->tracee);
    if (task->result.failed_warm)
        return "it failed at first";
    if (action_cache_shows_secret(arena, engine->host.secrets, &task->result))
        return "it printed a secret";
    if (task->program && task->graph->is_borrowed && trace->wrote_home)
        return "it writes files";
    return action_cache_find_side_file(arena, task, trace);
}

// No `data` if the task's result cannot be kept, and then `problem` says why.
static Bytes action_cache_make_payload(Engine *engine, Arena *arena, Task *task, const char **problem) {
    const char *scratch = engine->site.scratch_directory;
    Packet packet = {.arena = arena};
    *problem = action_cache_find_problem(engine, arena, task);
    if (!*problem && !action_cache_encode(engine->cache, task, &packet))
        *problem = "its output cannot be read";
    Bytes payload = packet_contents(&packet);
    if (!*problem && task->graph->is_borrowed && memmem(payload.data, payload.size, scratch, strlen(scratch)))
        *problem = "its output names its directory";
    return *problem ? (Bytes){0} : payload;
}

// Gives Task.used its inputs, and keeps it if it is good. NULL unless it should have been kept, and was not.
static const char *action_cache_keep(Engine *engine, Arena *arena, Task *task, bool is_good) {
    const CacheEntry *entry = task->entry;
    const char *problem = action_cache_find_gap(task);
    if (task->used)
        input_set_give_up(task->used, problem);
    if (problem)
        return problem;
    problem = action_cache_find_variation(task);
    if (task->used && problem)
        task->used->variation = text_copy(&task->used->arena, problem);
    Bytes payload = {0};
    if (!problem && is_good && task->policy != CACHE_TRACE_ONLY)
        payload = action_cache_make_payload(engine, arena, task, &problem);
    if (problem && !task->used)
        return problem;
    bool is_named = payload.data && action_key_is_named_in(&task->job, payload);
    const char *refusal = cache_keep(engine->cache, arena,
                                     &(CacheOffer){is_named ? entry->key.named : entry->key.key, payload,
                                                   entry->tracee, &task->result.implicit, entry->near,
                                                   task->job.kind == JOB_COMPILE, task->used});
    return problem ? problem : refusal;
}

void action_cache_close(Task *task) {
    CacheEntry *entry = task->entry;
    if (!entry || entry->state != ENTRY_WRITING)
        return;
    tracee_release(entry->tracee);
    entry->tracee = NULL;
    entry->state = ENTRY_CLOSED;
}

static void action_cache_finish(Engine *engine, Task *task, bool is_good) {
    const CacheEntry *entry = task->entry;
    if (entry && entry->state == ENTRY_RECHECKING && !is_good) {
        cache_forget(engine->cache, &entry->key.key);
        cache_forget(engine->cache, &entry->key.named);
    }
    if (entry && entry->state == ENTRY_WRITING && (is_good || task->used)) {
        Arena arena = {0};
        const char *problem = action_cache_keep(engine, &arena, task, is_good);
        task->miss = problem ? text_copy(&task->graph->arena, problem) : task->miss;
        // It may have run in spite of a record.
        if (problem && task->program)
            cache_forget(engine->cache, &entry->key.key);
        arena_release(&arena);
    }
    action_cache_close(task);
}

// A signal has failed a call that was waiting for the tracer; untraced, it would not have waited. The job is
// void whatever it gave. Were only failures void, a flaky test would get two chances to pass.
static void action_cache_restart_untraced(Task *task) {
    action_cache_close(task);
    if (task->used)
        input_set_give_up(task->used, "it ran again unwatched");
    task->traced_end = job_describe_end(&task->graph->arena, &task->job, &task->result);
    task->state = TASK_WAITING;
    task->failure = NULL;
    task->is_error = false;
    if (task->program)
        workspace_clean(task);
}

void action_cache_settle(Engine *engine, Task *task) {
    const JobResult *result = &task->result;
    Trace *trace = task->entry && task->entry->tracee ? tracee_finish(task->entry->tracee) : NULL;
    // We do not wait for all that we kill, and it may be in the middle of a write.
    if (trace)
        trace->may_linger |= result->left_processes || result->failed_warm || !job_ended_by_itself(result);
    if (engine->cache && (!trace || trace->problem))
        cache_distrust(engine->cache);
    task->graph->is_dirty |=
        !trace || trace->problem || trace->may_linger || (trace->is_test && trace->altered_home);
    if (trace && trace->interrupted)
        action_cache_restart_untraced(task);
    else if (!task->is_judged)
        action_cache_finish(engine, task, task->state != TASK_FAILED);
}

void engine_accept(Engine *engine, Task *task, bool is_good) {
    bool has_run = task_has_ended(task) && task->origin == ORIGIN_OWN && !task->is_error;
    bool is_flaky = has_run && task->program && engine->verdicts &&
                    test_cache_note_verdict(engine->verdicts, task, is_good);
    if (is_flaky && engine->cache)
        task->miss = "it has both passed and failed with the same bytes";
    if (is_flaky && task->used)
        task->used->variation = task->miss;
    action_cache_finish(engine, task, is_good && has_run && !is_flaky && job_ended_by_itself(&task->result));
}
