// A task's key holds the contents of its products, not the tasks that made them. So when a new tool gives the
// old output, all that follows is found in the cache.
#include "runner/schedule/reuse.h"

#include "runner/cache/cache.h"
#include "runner/cache/packet.h"
#include "runner/schedule/key.h"
#include "runner/schedule/product.h"
#include "runner/schedule/trust.h"
#include "runner/schedule/workspace.h"

#include <string.h>
#include <sys/stat.h>

static const char *reuse_refuse(Cache *cache, const Trial *trial, const Task *task) {
    const Job *job = &task->launch.job;
    const char *reason = task->phase == PHASE_RUN ? trust_refuse(trial, task) : NULL;
    if (trial->attempt)
        return "each retry works afresh";
    VECTOR_EACH (word, &job->command)
        if (job->kind == JOB_COMPILE && strstr(*word, "__") &&
            input_text_names_clock((Bytes){*word, strlen(*word)}))
            return "its flags name the date or the time";
    return reason ? reason : cache_refuse_program(cache, &task->batch->arena, job->command.items[0]);
}

// A program's record begins with its turn in the rota.
static bool reuse_encode(Cache *cache, Task *task, Packet *packet) {
    const Job *job = &task->launch.job;
    const JobResult *result = &task->launch.result;
    uint64_t numbers[] = {result->warm, result->end, (uint64_t)result->code,
                          (uint64_t)result->cpu_microseconds};
    if (task->phase == PHASE_RUN)
        packet_put_number(packet, rota_turn(cache_rota(cache), &task->reuse.key));
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        packet_put_number(packet, numbers[i]);
    packet_put_bytes(packet, result->output);
    packet_put_bytes(packet, result->errors);
    VECTOR_EACH (output, &job->outputs) {
        Error ignored;
        const Product *product =
            product_read(task->batch, path_join(&task->batch->arena, job->directory, *output), &ignored);
        if (!product)
            return false;
        packet_put_number(packet, product->executable);
        packet_put_bytes(packet, product->contents);
    }
    return true;
}

// The payload has passed its checksum, and the key names its format.
static void reuse_decode(Task *task, Bytes payload) {
    const Job *job = &task->launch.job;
    JobResult *result = &task->launch.result;
    PacketReader reader = {payload, false};
    result->warm = packet_take_number(&reader);
    result->end = (JobEnd)packet_take_number(&reader);
    result->code = (int)packet_take_number(&reader);
    result->cpu_microseconds = (int64_t)packet_take_number(&reader);
    result->output = packet_take_bytes(&reader);
    result->errors = packet_take_bytes(&reader);
    VECTOR_EACH (output, &job->outputs) {
        bool executable = packet_take_number(&reader);
        product_supply(task->batch, path_join(&task->batch->arena, job->directory, *output),
                       packet_take_bytes(&reader), executable);
    }
}

static bool reuse_was_warm(Bytes payload) {
    return packet_take_number(&(PacketReader){payload, false});
}

// Takes the turn from the payload.
static bool reuse_is_due(Cache *cache, const Fingerprint *key, CacheAnswer *answer) {
    PacketReader reader = {answer->payload, false};
    uint64_t turn = packet_take_number(&reader);
    answer->payload = reader.rest;
    return !answer->from_this_run && rota_is_due(cache_rota(cache), key, turn);
}

static bool reuse_find(const Context *context, Task *task, const Fingerprint *key) {
    CacheAnswer answer;
    if (!cache_find(context->cache, &task->batch->arena, key, &answer)) {
        task->reuse.miss = answer.miss ? answer.miss : task->reuse.miss;
        return false;
    }
    if (task->phase == PHASE_RUN && reuse_is_due(context->cache, key, &answer)) {
        task->reuse.miss = "it is this program's turn to run again";
        return false;
    }
    // Whoever asks for plain tools is after a fault, or a time, that a warm one hides.
    if (context->settings.no_warm && reuse_was_warm(answer.payload)) {
        task->reuse.miss = "the work that is kept was done warm";
        return false;
    }
    reuse_decode(task, answer.payload);
    task->reuse.origin = answer.from_this_run ? ORIGIN_THIS_RUN : ORIGIN_EARLIER_RUN;
    task->reuse.miss = NULL;
    return true;
}

static bool reuse_has_twin_under_way(const Task *task) {
    VECTOR_EACH (other, &task->batch->claims)
        if ((*other)->reuse.state == REUSE_CLAIMED &&
            fingerprint_equal(&(*other)->reuse.key, &task->reuse.key))
            return true;
    return false;
}

static void reuse_find_keys(const Context *context, const Trial *trial, Task *task) {
    Reuse *reuse = &task->reuse;
    reuse->miss = reuse_refuse(context->cache, trial, task);
    if (!reuse->miss && !key_of_task(context, trial, task, &reuse->key, &reuse->named_key))
        reuse->miss = "an input cannot be read";
    bool doubted = trial->doubted && (task->phase == PHASE_RUN || trial->test->goal != TEST_GOAL_RUN);
    reuse->state = reuse->miss ? REUSE_CLOSED : doubted || task->wanted_samples ? REUSE_FRESH : REUSE_KEYED;
    if (doubted)
        reuse->miss = "the test is a known failure";
}

static ReuseAdvice reuse_claim(Task *task) {
    task->reuse.state = REUSE_CLAIMED;
    VECTOR_PUSH(&task->batch->arena, &task->batch->claims, task);
    return REUSE_RUN;
}

ReuseAdvice reuse_consult(const Context *context, const Trial *trial, Task *task) {
    Reuse *reuse = &task->reuse;
    if (context->cache && reuse->state == REUSE_NEW)
        reuse_find_keys(context, trial, task);
    if (reuse->state != REUSE_KEYED)
        return REUSE_RUN;
    if (task->phase == PHASE_RUN && context->runs_every_program) {
        reuse->miss = "the nightly runs every program";
        return reuse_claim(task);
    }
    if (reuse_has_twin_under_way(task))
        return REUSE_WAIT;
    reuse->miss = "no pass is known with this command, environment, limits and input";
    if (reuse_find(context, task, &reuse->key) || (!fingerprint_equal(&reuse->key, &reuse->named_key) &&
                                                   reuse_find(context, task, &reuse->named_key))) {
        reuse->state = REUSE_CLOSED;
        return REUSE_DONE;
    }
    return reuse_claim(task);
}

void reuse_watch(const Context *context, const Trial *trial, Task *task) {
    Job *job = &task->launch.job;
    Reuse *reuse = &task->reuse;
    if (reuse->state != REUSE_CLAIMED)
        return;
    reuse->watch = task->phase == PHASE_RUN
                       ? cache_watch_program(context->cache, job, trust_examine(context, trial, task->batch))
                       : cache_watch(context->cache, job);
    if (!reuse->watch)
        return;
    job->observer = watch_observer(reuse->watch);
    Arena *arena = &task->batch->arena;
    TextList files = task->phase == PHASE_RUN ? trust_files(arena, trial, job) : (TextList){0};
    VECTOR_EACH (file, &files)
        watch_declare(reuse->watch, *file);
    if (task->phase == PHASE_COMPILE || files.count)
        reuse->near = path_directory(arena, files.count ? files.items[0] : job->inputs.items[0]);
}

static bool reuse_is_declared(Arena *arena, const Job *job, const char *path) {
    const TextList *lists[] = {&job->inputs, &job->outputs};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        VECTOR_EACH (name, lists[i])
            if (text_equal(path, path_join(arena, job->directory, *name)))
                return true;
    return false;
}

// Such as the notes of --coverage: we would neither restore it, nor notice a change in it.
static const char *reuse_find_side_file(Arena *arena, const Job *job, const Trace *trace) {
    struct stat status;
    VECTOR_EACH (path, &trace->own_files)
        if (!reuse_is_declared(arena, job, *path) && lstat(*path, &status) == 0 && !S_ISDIR(status.st_mode))
            return text_format(arena, "it uses %s, which is not among its inputs and outputs",
                               path_name(*path));
    return NULL;
}

// NULL if it is kept; else why not.
static const char *reuse_keep(Cache *cache, Arena *arena, Task *task) {
    const Job *job = &task->launch.job;
    const Reuse *reuse = &task->reuse;
    Packet packet = {.arena = arena};
    if (!reuse->watch)
        return "it could not be watched";
    if (task->launch.result.failed_warm)
        return "it failed at first";
    if (task->launch.result.left_processes)
        return "it left processes running";
    Trace *trace = watch_finish(reuse->watch);
    const char *problem = task->phase != PHASE_RUN ? reuse_find_side_file(arena, job, trace)
                          : trace->problem         ? trace->problem
                                                   : chance_conclude(&trace->chance, &trace->used);
    if (problem || !reuse_encode(cache, task, &packet))
        return problem ? problem : "its output cannot be read";
    Bytes payload = packet_contents(&packet);
    return cache_keep(cache, arena,
                      &(CacheOffer){key_is_named_in(job, payload) ? reuse->named_key : reuse->key, payload,
                                    reuse->watch, &task->launch.result, reuse->near,
                                    job->kind == JOB_COMPILE});
}

static void reuse_close(Cache *cache, Task *task, bool succeeded) {
    Reuse *reuse = &task->reuse;
    if (reuse->state == REUSE_FRESH && !succeeded) {
        cache_forget(cache, &reuse->key);
        cache_forget(cache, &reuse->named_key);
    }
    if (reuse->state != REUSE_CLAIMED)
        return;
    Arena arena = {0};
    const char *problem = succeeded ? reuse_keep(cache, &arena, task) : NULL;
    if (problem)
        reuse->miss = text_copy(&task->batch->arena, problem);
    // It may have run in spite of a record.
    if (problem && task->phase == PHASE_RUN)
        cache_forget(cache, &reuse->key);
    arena_release(&arena);
    watch_release(reuse->watch);
    reuse->watch = NULL;
    reuse->state = REUSE_CLOSED;
}

// A signal has failed a call that was waiting for the watch; without the watch, it would not have waited.
// The job is void whatever it gave. Were only failures void, a flaky test would get two chances to pass.
static bool reuse_restart_unwatched(Cache *cache, Task *task) {
    if (!task->reuse.watch || !watch_finish(task->reuse.watch)->interrupted)
        return false;
    reuse_close(cache, task, false);
    task->reuse.void_end = job_describe_end(&task->batch->arena, &task->launch.job, &task->launch.result);
    task->launch.job.observer = NULL;
    task->state = TASK_WAITING;
    task->failure = NULL;
    task->unjudged = false;
    return true;
}

// We do not wait for all that we kill, and it may be in the middle of a write.
static bool reuse_may_have_killed(const JobResult *result) {
    return result->left_processes || result->failed_warm ||
           (result->end != JOB_EXITED && result->end != JOB_SIGNALLED);
}

void reuse_settle(const Context *context, Task *task) {
    Trace *trace = task->reuse.watch ? watch_finish(task->reuse.watch) : NULL;
    if (trace)
        trace->may_linger |= reuse_may_have_killed(&task->launch.result);
    if (context->cache && (!trace || trace->problem))
        cache_distrust(context->cache);
    task->batch->disturbed |=
        !trace || trace->problem || trace->may_linger || (trace->is_test && trace->altered_home);
    if (task->phase != PHASE_RUN && !reuse_restart_unwatched(context->cache, task))
        reuse_close(context->cache, task, task->state != TASK_FAILED);
}

bool reuse_repeat(const Context *context, Trial *trial) {
    Task *last = trial->tasks.count ? VECTOR_LAST(&trial->tasks) : NULL;
    if (!last || last->phase != PHASE_RUN || !reuse_restart_unwatched(context->cache, last))
        return false;
    workspace_clear(trial);
    trial->next = trial->tasks.count - 1;
    return true;
}

void reuse_conclude(const Context *context, const Trial *trial, bool passed) {
    Task *last = trial->tasks.count ? VECTOR_LAST(&trial->tasks) : NULL;
    if (!last || last->phase != PHASE_RUN)
        return;
    bool has_run = last->state != TASK_WAITING && last->reuse.origin == ORIGIN_OWN && !last->unjudged;
    bool wavers = has_run && context->verdicts && trust_note_verdict(context->verdicts, trial, last, passed);
    if (wavers && context->cache)
        last->reuse.miss = "it has both passed and failed with the same bytes";
    reuse_close(context->cache, last, passed && !wavers);
}

void reuse_release(Batch *batch) {
    VECTOR_EACH (task, &batch->claims)
        watch_release((*task)->reuse.watch);
}

bool reuse_gave_verdict(const Trial *trial) {
    if (!trial->tasks.count || trial->next < trial->tasks.count || trial->samples)
        return false;
    size_t last = trial->tasks.count - 1;
    last -= trial->tasks.items[last]->phase == PHASE_INSPECT;
    return trial->tasks.items[last]->reuse.origin == ORIGIN_EARLIER_RUN;
}

TextList reuse_explain(Arena *arena, const Trial *trial) {
    TextList lines = {0};
    VECTOR_EACH (each, &trial->tasks) {
        Task *task = *each;
        if (task->reuse.miss && task->state != TASK_WAITING && task->state != TASK_RUNNING) {
            VECTOR_PUSH(arena, &lines, text_format(arena, "%s: %s", task->launch.label, task->reuse.miss));
            task->reuse.miss = NULL;
        }
    }
    return lines;
}
