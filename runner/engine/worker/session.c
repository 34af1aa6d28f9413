// A record is whether the session ran programs, the turn from which it then expires, and its output. Its
// inputs are those of the worker and of all its commands.
#include "runner/engine/worker/session.h"

#include "runner/cache/packet.h"
#include "runner/engine/worker/subtask.h"
#include "runner/engine/workspace.h"
#include "support/visible.h"

#include <string.h>

typedef struct Session {
    Task *task;
    Fingerprint key;
    bool must_run_programs;
    bool has_run_programs;
    Worker *worker; // NULL unless it is under way
    Launch launch;
    Arena scratch; // for the message in hand
    Subtask subtask;
    Fingerprint last_program; // its key
    InputSet inputs;
    VECTOR(Bytes) output;
    size_t output_bytes;
} Session;

// Whether a session goes on to its next message, waits for a launch or for the scheduler, or is over.
typedef enum SessionStep { SESSION_READS, SESSION_WAITS, SESSION_PAUSES, SESSION_ENDS } SessionStep;

static Fingerprint session_key(Cache *cache, const Task *task) {
    Fingerprint key = cache_begin_key(cache);
    if (!task->request->is_whole_identity) {
        fingerprint_list(&key, &task->job.command);
        fingerprint_list(&key, &task->job.environment);
    }
    fingerprint_bytes(&key, &task->job.limits, sizeof task->job.limits);
    fingerprint_list(&key, &task->request->identity);
    return cache_sign_key(cache, key);
}

// Why the record cannot be used; or NULL.
static const char *session_find(Engine *engine, Session *session) {
    Task *task = session->task;
    CacheAnswer answer;
    if (!cache_find(engine->cache, &task->graph->arena, &session->key, &answer))
        return answer.miss ? answer.miss : "no pass is known with this harness, environment and limits";
    PacketReader reader = {answer.payload, false};
    bool has_run_programs = packet_take_number(&reader);
    uint64_t turn = packet_take_number(&reader);
    if (has_run_programs && session->must_run_programs)
        return task->policy_reason;
    session->must_run_programs = has_run_programs && !answer.from_this_run &&
                                 expiry_is_due(cache_expiry(engine->cache), &session->key, turn);
    if (session->must_run_programs)
        return "it is the turn of its programs to run again";
    if (packet_take_number(&reader) && engine->settings.no_warm)
        return "the work that is kept was done warm";
    task->result = (JobResult){JOB_EXITED, .output = packet_take_bytes(&reader)};
    task->origin = answer.from_this_run ? ORIGIN_THIS_RUN : ORIGIN_EARLIER_RUN;
    return NULL;
}

CacheLookup session_look_up(Engine *engine, Task *task) {
    if (task->session)
        return LOOKUP_MISS;
    Session *session = task->session = ARENA_NEW(&task->graph->arena, Session);
    *session = (Session){task, .must_run_programs = task->policy != CACHE_READ_WRITE};
    if (!engine->cache)
        return LOOKUP_MISS;
    session->key = session_key(engine->cache, task);
    task->miss = task->policy == CACHE_BYPASS ? task->policy_reason : session_find(engine, session);
    return task->origin == ORIGIN_OWN ? LOOKUP_MISS : LOOKUP_HIT;
}

bool session_is_light(const Engine *engine, const Task *task) {
    return task->request && task->request->is_light && !task->wanted_samples &&
           launcher_spare_waits(engine->launcher);
}

static SessionStep session_await_worker(Engine *engine, Session *session) {
    Task *task = session->task;
    session->launch = (Launch){task->job,
                               task->label,
                               &session->scratch,
                               task,
                               .awaited = &session->worker->messages,
                               session_is_light(engine, task),
                               session->worker->process.id};
    launcher_start(engine->launcher, &session->launch);
    return SESSION_WAITS;
}

static void session_send(Engine *engine, Session *session, const TextList *words) {
    Message message = {0};
    VECTOR_EACH (word, words)
        VECTOR_PUSH(&session->scratch, &message, bytes_of_text(*word));
    // If it has gone, its silence will tell.
    worker_send(session->worker, &session->scratch, &message);
    session_await_worker(engine, session);
}

static bool session_send_request(Engine *engine, Session *session, Error *error) {
    const Task *task = session->task;
    if (!session->worker)
        session->worker = pool_acquire(&engine->workers, &task->job, task->request->group, error);
    if (session->worker)
        session_send(engine, session, &task->request->words);
    return session->worker;
}

bool session_start(Engine *engine, Task *task, Error *error) {
    task->graph->has_run_jobs = true;
    return session_send_request(engine, task->session, error);
}

static void session_release(Session *session) {
    subtask_release(&session->subtask);
    arena_release(&session->inputs.arena);
    arena_release(&session->scratch);
    session->worker = NULL;
}

// Where a record waits until its worker confirms it. Nobody looks there, so a runner that is killed leaves
// nothing that another would use.
static Fingerprint session_draft_key(const Worker *worker, Fingerprint key) {
    fingerprint_text(&key, worker->directory);
    return key;
}

static void session_settle_drafts(Engine *engine, Worker *worker, bool are_confirmed) {
    VECTOR_EACH (key, &worker->provisional) {
        Fingerprint draft = session_draft_key(worker, *key);
        if (are_confirmed)
            cache_rename(engine->cache, &draft, key);
        else
            cache_forget(engine->cache, &draft);
    }
    worker->provisional.count = 0;
}

static void session_retire_worker(Engine *engine, Session *session, Bytes *last_words) {
    session_settle_drafts(engine, session->worker, false);
    pool_retire(&engine->workers, session->worker, &session->task->graph->arena, last_words);
    session->worker = NULL;
}

static void session_gather_output(Session *session) {
    char *output = arena_allocate(&session->task->graph->arena, session->output_bytes + 1), *end = output;
    VECTOR_EACH (part, &session->output)
        end = mempcpy(end, part->data, part->size);
    session->task->result.output = (Bytes){output, session->output_bytes};
}

static SessionStep session_fail(Engine *engine, Session *session, const char *failure) {
    Task *task = session->task;
    task_fail(task, true, failure);
    session_gather_output(session);
    if (session->worker)
        session_retire_worker(engine, session, &task->result.errors);
    if (engine->cache)
        cache_forget(engine->cache, &session->key);
    session_release(session);
    return SESSION_ENDS;
}

// NULL if it is kept; else why not.
static const char *session_keep(Engine *engine, Session *session, const Fingerprint *key) {
    const Task *task = session->task;
    Packet packet = {.arena = &session->scratch};
    if (action_cache_shows_secret(&session->scratch, engine->host.secrets, &task->result))
        return "it printed a secret";
    packet_put_number(&packet, session->has_run_programs);
    packet_put_number(&packet, expiry_turn(cache_expiry(engine->cache), &session->key));
    packet_put_number(&packet, !engine->settings.no_warm);
    packet_put_bytes(&packet, task->result.output);
    return cache_keep_sets(engine->cache, &session->scratch, key, packet_contents(&packet),
                           &session->worker->lasting, &session->inputs);
}

static void session_succeed(Engine *engine, Session *session, bool is_provisional) {
    Task *task = session->task;
    Worker *worker = session->worker;
    task->state = TASK_DONE;
    session_gather_output(session);
    if (!engine->cache || task->policy == CACHE_BYPASS)
        return;
    Fingerprint key = is_provisional ? session_draft_key(worker, session->key) : session->key;
    const char *problem = session_keep(engine, session, &key);
    if (problem)
        task->miss = text_copy(&task->graph->arena, problem);
    else if (is_provisional)
        VECTOR_PUSH(&worker->arena, &worker->provisional, session->key);
    if (problem || is_provisional)
        cache_forget(engine->cache, &session->key);
}

static SessionStep session_done(Engine *engine, Session *session, const Message *message) {
    session_succeed(engine, session, false);
    if (text_equal(message_text(message, 1), "1"))
        session_retire_worker(engine, session, NULL);
    else
        pool_release(&engine->workers, session->worker);
    session_release(session);
    return SESSION_ENDS;
}

static SessionStep session_pause(Engine *engine, Session *session, const Message *message) {
    (void)engine, (void)session, (void)message;
    return SESSION_PAUSES;
}

static SessionStep session_confirm(Engine *engine, Session *session, const Message *message) {
    (void)message;
    session_settle_drafts(engine, session->worker, true);
    return SESSION_READS;
}

static SessionStep session_restart(Engine *engine, Session *session, const Message *message) {
    (void)message;
    Error error;
    session_retire_worker(engine, session, NULL);
    return session_send_request(engine, session, &error) ? SESSION_WAITS
                                                         : session_fail(engine, session, error.message);
}

static SessionStep session_print(Engine *engine, Session *session, const Message *message) {
    Arena *arena = &session->inputs.arena;
    Bytes part = VECTOR_LAST(message);
    if (session->output_bytes + part.size > session->task->job.limits.output_bytes)
        return session_fail(engine, session, "its log is over the output limit");
    VECTOR_PUSH(arena, &session->output, (Bytes){arena_copy(arena, part.data, part.size + 1), part.size});
    session->output_bytes += part.size;
    return SESSION_READS;
}

static InputSet *session_scope(Session *session, const Message *message) {
    return text_equal(message_text(message, 1), "test") ? &session->inputs : &session->worker->lasting;
}

static SessionStep session_use(Engine *engine, Session *session, const Message *message) {
    const char *effect = message_text(message, 2);
    if (engine->cache)
        cache_add_declared(engine->cache, session_scope(session, message),
                           text_equal(effect, "reads")   ? CALL_LOOKS
                           : text_equal(effect, "lists") ? CALL_LISTS
                                                         : CALL_WRITES,
                           message_text(message, 3));
    return SESSION_READS;
}

static SessionStep session_give_up(Engine *engine, Session *session, const Message *message) {
    if (engine->cache)
        input_set_give_up(session_scope(session, message), message_text(message, 2));
    return SESSION_READS;
}

static SessionStep session_reject(Engine *engine, Session *session, const Message *message) {
    (void)message;
    if (engine->cache)
        cache_forget(engine->cache, &session->last_program);
    return SESSION_READS;
}

// What a set-up command gives is asked for only once in a run, as a probe's answer is, so it may vary or
// fail.
static void session_note_command(Session *session) {
    const Subtask *subtask = &session->subtask;
    const Task *task = subtask->task;
    InputSet *lasting = &session->worker->lasting, *affected = subtask->is_setup ? lasting : &session->inputs;
    input_set_add(subtask->is_setup || subtask->is_shared ? lasting : &session->inputs,
                  &subtask->inputs.manifests, &subtask->inputs.inputs);
    input_set_give_up(affected, subtask->inputs.problem);
    if (!job_ended_by_itself(&task->result) || task->is_error)
        input_set_give_up(affected, "one of its commands did not run to its end");
    if (subtask->is_setup)
        return;
    input_set_give_up(affected, subtask->inputs.variation);
    if (task->program && !job_succeeded(&task->result))
        input_set_give_up(affected, "one of its programs has failed");
    // A tool that we do not know may be a script that reads a clock.
    session->has_run_programs |= task->program || (task->job.kind == JOB_TOOL && !task->result.warm);
    if (task->program && task->entry)
        session->last_program = task->entry->key.key;
}

static SessionStep session_answer(Engine *engine, Session *session) {
    Task *task = session->subtask.task;
    if (task->is_error && task->result.end != JOB_NOT_STARTED)
        return session_fail(engine, session, task->failure);
    if (engine->cache)
        session_note_command(session);
    Message answer = subtask_answer(&session->subtask, engine->cache != NULL);
    bool is_taken = worker_send(session->worker, &session->scratch, &answer);
    subtask_release(&session->subtask);
    return is_taken ? SESSION_READS : session_fail(engine, session, "the worker stopped listening");
}

static SessionStep session_launch_command(Engine *engine, Session *session) {
    Task *task = session->subtask.task;
    Error error;
    session->launch = (Launch){task->job, task->label, &task->graph->arena, .owner = session->task};
    session->launch.job.observer = action_cache_trace(engine, task);
    if (!workspace_prepare(task, &error))
        return session_fail(engine, session, error.message);
    launcher_start(engine->launcher, &session->launch);
    return SESSION_WAITS;
}

static SessionStep session_run(Engine *engine, Session *session, const Message *message) {
    Error error;
    if (!subtask_read(&session->subtask, message, session->task, session->worker->directory, &error))
        return session_fail(engine, session, error.message);
    Task *task = session->subtask.task;
    if (session->task->policy == CACHE_BYPASS)
        task->policy = CACHE_TRACE_ONLY;
    else if (task->program && task->policy == CACHE_READ_WRITE && session->must_run_programs)
        task->policy = CACHE_WRITE_ONLY;
    if (action_cache_look_up(engine, task) != LOOKUP_HIT)
        return session_launch_command(engine, session);
    return workspace_place_outputs(task, &error) ? session_answer(engine, session)
                                                 : session_fail(engine, session, error.message);
}

static SessionStep session_end_command(Engine *engine, Session *session) {
    Task *task = session->subtask.task;
    task_settle(task, &session->launch.result);
    action_cache_settle(engine, task);
    if (task->state == TASK_WAITING)
        return session_launch_command(engine, session);
    subtask_note_sought(&session->subtask);
    engine_accept(engine, task, job_succeeded(&task->result) || (task->program && session->subtask.is_setup));
    return session_answer(engine, session);
}

static const struct {
    const char *name;
    SessionStep (*handle)(Engine *engine, Session *session, const Message *message);
} MESSAGES[] = {
    {"print", session_print},     {"run", session_run},         {"use", session_use},
    {"give-up", session_give_up}, {"reject", session_reject},   {"restart", session_restart},
    {"pause", session_pause},     {"confirm", session_confirm}, {"done", session_done},
};

static SessionStep session_take_message(Engine *engine, Session *session) {
    Message message;
    arena_reset(&session->scratch);
    MessageState state = worker_take(session->worker, &session->scratch, &message);
    if (state == MESSAGE_INCOMPLETE)
        return session_await_worker(engine, session);
    for (size_t i = 0; i < COUNT_OF(MESSAGES) && state == MESSAGE_TAKEN; i++)
        if (text_equal(message_text(&message, 0), MESSAGES[i].name))
            return MESSAGES[i].handle(engine, session, &message);
    return session_fail(engine, session, "the worker sent something that is no message of ours");
}

static SessionStep session_end_wait(Engine *engine, Session *session) {
    if (session->launch.result.end == JOB_TIMED_OUT)
        return session_fail(engine, session,
                            text_format(&session->scratch, "the worker was silent for %g s, and was killed",
                                        session->task->job.limits.seconds));
    if (session->launch.result.end == JOB_OVER_MEMORY_LIMIT)
        return session_fail(engine, session, "the worker went over the memory limit, and was killed");
    return worker_read(session->worker) ? SESSION_READS : session_fail(engine, session, "the worker died");
}

SessionState session_continue(Engine *engine, Task *task) {
    Session *session = task->session;
    SessionStep step =
        session->launch.awaited ? session_end_wait(engine, session) : session_end_command(engine, session);
    while (step == SESSION_READS)
        step = session_take_message(engine, session);
    return step == SESSION_ENDS ? SESSION_OVER : step == SESSION_PAUSES ? SESSION_PAUSED : SESSION_BUSY;
}

bool session_may_follow(const Task *paused, const Task *task) {
    return task->request && worker_serves(paused->session->worker, &task->job, task->request->group);
}

void session_hand_over(Engine *engine, Task *paused, Task *task) {
    Session *session = paused->session;
    task->session->worker = session->worker;
    session_succeed(engine, session, true);
    session_release(session);
}

void session_resume(Engine *engine, Task *paused) {
    TextList words = text_list_of(&paused->session->scratch, "end");
    session_send(engine, paused->session, &words);
}

void session_cancel(Engine *engine, Task *task) {
    if (!task->session || !task->session->worker)
        return;
    session_retire_worker(engine, task->session, NULL);
    session_release(task->session);
}
