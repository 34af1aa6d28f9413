// A plain process has a filter of its own, which names its tracee. A server's jobs share its filter, and are
// told apart by their sessions. Threads reach a tracee only through the list of active ones.
#include "runner/cache/trace/tracer.h"

#include "runner/cache/trace/journal.h"
#include "runner/cache/trace/listener.h"
#include "runner/cache/trace/stopped.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

struct Tracee {
    Tracer *tracer;
    Tracee *next; // in the tracer's list of active or of spare ones
    Observer observer;
    Journal *journal;
    bool finished;
    pthread_mutex_t lock;  // for all that follows; taken after the tracer's
    size_t journal_read;   // in bytes
    bool has_reported;     // from a filter of its own
    const char *start;     // the job's directory, at which the paths in the journal begin; may be NULL
    const char *directory; // of every process; NULL if each must be asked
    Trace trace;
};

struct Tracer {
    Observer model;
    Listeners *listeners;
    KnownPaths *known_paths;
    Tracee *spare;
    pthread_mutex_t lock; // for the next
    Tracee *active;
};

// Zeroed. NULL on failure, and then nothing is left open.
static void *tracee_share_memory(size_t size, int *descriptor) {
    *descriptor = memfd_create("journal", MFD_CLOEXEC);
    if (*descriptor < 0)
        return NULL;
    void *memory = ftruncate(*descriptor, (off_t)size) == 0
                       ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, *descriptor, 0)
                       : MAP_FAILED;
    if (memory == MAP_FAILED)
        close(*descriptor);
    return memory == MAP_FAILED ? NULL : memory;
}

// The path has been stamped, if it needs to be. A hash that is pushed out only costs another stop.
static void tracer_add_known_path(Tracer *tracer, const char *path) {
    uint64_t hash = known_paths_hash(path);
    unsigned place = hash % JOURNAL_KNOWN_PATHS_COUNT;
    if (!known_paths_has(tracer->known_paths, hash))
        tracer->known_paths->hashes[place ^ 1] = atomic_exchange(&tracer->known_paths->hashes[place], hash);
}

// False if the entry is unfinished, or a wild tool has damaged it.
static bool tracee_read_entry(Tracee *tracee) {
    const char *entry = tracee->journal->entries + tracee->journal_read, *name = entry + 1;
    char kind = __atomic_load_n(entry, __ATOMIC_ACQUIRE), path[STOPPED_PATH_BYTES], *end = path;
    size_t room = MINIMUM(JOURNAL_BYTES - tracee->journal_read - 1, (size_t)PATH_MAX);
    size_t length = strnlen(name, room);
    if ((kind != JOURNAL_LOOKS && kind != JOURNAL_WRITES) || length == room ||
        (*name != '/' && !tracee->start))
        return false;
    if (*name != '/') {
        end = mempcpy(end, tracee->start, strnlen(tracee->start, PATH_MAX - 1));
        *end++ = '/';
    }
    *(char *)mempcpy(end, name, length) = '\0';
    if (!tracee->trace.problem)
        trace_note(&tracee->trace, kind == JOURNAL_WRITES ? CALL_WRITES : CALL_LOOKS, path);
    tracee->journal_read += length + 2;
    return true;
}

// False if it could not be read to its end.
static bool tracee_read_journal(Tracee *tracee) {
    size_t used = tracee->journal->used;
    while (tracee->journal_read < used && used <= JOURNAL_BYTES && tracee_read_entry(tracee))
        continue;
    return tracee->journal_read == used;
}

static void tracee_note_operand(Tracee *tracee, const struct seccomp_notif *stop, const Call *call,
                                CallOperand operand) {
    char path[STOPPED_PATH_BYTES];
    CallEffect effect = call->effect;
    if (!stopped_read_path(stop, effect, operand, tracee->directory, path)) {
        trace_give_up(&tracee->trace, "we cannot see the path in its system call %s", call->name);
        return;
    }
    if (!*path)
        return;
    if (effect == CALL_OPENS)
        effect = journal_open_writes(stop->data.args[operand.path + 1]) ? CALL_WRITES : CALL_LOOKS;
    trace_note(&tracee->trace, effect, path);
    if (effect == CALL_LOOKS && !tracee->trace.is_test)
        tracer_add_known_path(tracee->tracer, path);
}

static void tracee_note_call(Tracee *tracee, const Report *report) {
    const Call call = calls_find(&report->call.data);
    Trace *trace = &tracee->trace;
    // What a server's listener has lost may be another job's, and a warm job that fails runs again anyway.
    if (report->serial && report->follows_loss && call.effect == CALL_RESUMES && !trace->interrupted)
        trace->interrupted = stopped_may_resume_with_failure(&report->call);
    tracee->has_reported |= report->serial != 0;
    // Equal jobs then list their inputs in the same order, and share the list.
    tracee_read_journal(tracee);
    if (trace->problem)
        return;
    if (!call.name)
        trace_give_up(trace, "it makes system call number %d, which is not known to be harmless",
                      report->call.data.nr);
    else if (call.effect == CALL_ESCAPES)
        trace_give_up(trace, "it makes the system call %s", call.name);
    else if (call.effect == CALL_VARIES || call.effect == CALL_READS_RANDOM)
        trace_note_nondeterminism(trace, &call, &report->call.data);
    for (int i = 0; i < call.operand_count; i++)
        tracee_note_operand(tracee, &report->call, &call, call.operands[i]);
    trace->may_linger |= call.effect == CALL_DETACHES;
    if (call.effect == CALL_MOVES) {
        tracee->directory = NULL;
        tracee->journal->closed = true;
    }
}

// NULL unless exactly one tracee fits.
static Tracee *tracer_find(const Tracer *tracer, uint64_t serial, pid_t session) {
    Tracee *found = NULL;
    for (Tracee *tracee = tracer->active; tracee; tracee = tracee->next) {
        if (serial ? tracee->observer.serial != serial : session <= 0 || tracee->journal->session != session)
            continue;
        if (found)
            return NULL;
        found = tracee;
    }
    return found;
}

// The call may be that of any warm job.
static void tracer_note_stray(const Tracer *tracer) {
    for (Tracee *tracee = tracer->active; tracee; tracee = tracee->next) {
        pthread_mutex_lock(&tracee->lock);
        if (tracee->journal->session)
            trace_give_up(&tracee->trace, "a process has left the session of a warm tool");
        pthread_mutex_unlock(&tracee->lock);
    }
}

static void tracer_handle(void *self, const Report *report) {
    Tracer *tracer = self;
    pid_t session = report->serial ? 0 : getsid((pid_t)report->call.pid);
    // It was killed, and will not make the call.
    if (session < 0 && errno == ESRCH)
        return;
    pthread_mutex_lock(&tracer->lock);
    Tracee *tracee = tracer_find(tracer, report->serial, session);
    if (tracee)
        pthread_mutex_lock(&tracee->lock);
    else if (!report->serial)
        tracer_note_stray(tracer);
    pthread_mutex_unlock(&tracer->lock);
    if (tracee) {
        tracee_note_call(tracee, report);
        pthread_mutex_unlock(&tracee->lock);
    }
}

static void tracer_free(void *self) {
    Tracer *tracer = self;
    munmap(tracer->known_paths, sizeof *tracer->known_paths);
    close(tracer->model.known_paths);
    free(tracer);
}

Tracer *tracer_open(unsigned filter_flags) {
    Tracer *tracer = memory_resize(NULL, sizeof *tracer);
    *tracer = (Tracer){{.flags = filter_flags}, .lock = PTHREAD_MUTEX_INITIALIZER};
    tracer->known_paths = tracee_share_memory(sizeof *tracer->known_paths, &tracer->model.known_paths);
    if (!tracer->known_paths) {
        free(tracer);
        return NULL;
    }
    tracer->listeners =
        listeners_open((ListenerClient){tracer, tracer_handle, tracer_free}, &tracer->model.socket);
    if (tracer->listeners)
        return tracer;
    tracer_free(tracer);
    return NULL;
}

static void tracee_free(Tracee *tracee) {
    munmap(tracee->journal, sizeof *tracee->journal);
    close(tracee->observer.journal);
    free(tracee);
}

void tracer_close(Tracer *tracer) {
    if (!tracer)
        return;
    for (Tracee *tracee; (tracee = tracer->spare); tracee_free(tracee))
        tracer->spare = tracee->next;
    listeners_close(tracer->listeners);
}

// Only its journal is set.
static Tracee *tracer_take_spare(Tracer *tracer) {
    Tracee *tracee = tracer->spare;
    if (tracee) {
        tracer->spare = tracee->next;
        return tracee;
    }
    int descriptor;
    Journal *journal = tracee_share_memory(sizeof *journal, &descriptor);
    if (!journal)
        return NULL;
    tracee = memory_resize(NULL, sizeof *tracee);
    *tracee = (Tracee){.observer.journal = descriptor, .journal = journal};
    return tracee;
}

Tracee *tracee_start(Tracer *tracer, struct sock_fprog filter, Trace trace, const char *directory) {
    Tracee *tracee = listeners_are_ready(tracer->listeners) ? tracer_take_spare(tracer) : NULL;
    if (!tracee)
        return NULL;
    tracer->model.serial++;
    Observer observer = tracer->model;
    observer.filter = filter;
    observer.journal = tracee->observer.journal;
    *tracee = (Tracee){tracer,
                       tracer->active,
                       observer,
                       tracee->journal,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .start = directory,
                       .directory = directory,
                       .trace = trace};
    tracee->trace.nondeterminism.arena = &tracee->trace.arena;
    tracee->journal->closed = !directory;
    pthread_mutex_lock(&tracer->lock);
    tracer->active = tracee;
    pthread_mutex_unlock(&tracer->lock);
    return tracee;
}

const Observer *tracee_observer(const Tracee *tracee) {
    return &tracee->observer;
}

void tracee_declare(Tracee *tracee, const char *path) {
    pthread_mutex_lock(&tracee->lock);
    trace_note(&tracee->trace, CALL_LOOKS, path);
    pthread_mutex_unlock(&tracee->lock);
}

static void tracer_remove(Tracer *tracer, const Tracee *tracee) {
    pthread_mutex_lock(&tracer->lock);
    Tracee **link = &tracer->active;
    while (*link != tracee)
        link = &(*link)->next;
    *link = tracee->next;
    pthread_mutex_unlock(&tracer->lock);
}

Trace *tracee_finish(Tracee *tracee) {
    if (tracee->finished)
        return &tracee->trace;
    tracee->finished = true;
    tracer_remove(tracee->tracer, tracee);
    pthread_mutex_lock(&tracee->lock);
    if (!tracee_read_journal(tracee))
        trace_give_up(&tracee->trace, "its journal of files is damaged");
    if (tracee->journal->untraced || (!tracee->has_reported && !tracee->journal->session))
        trace_give_up(&tracee->trace, "the kernel did not let us watch it");
    pthread_mutex_unlock(&tracee->lock);
    return &tracee->trace;
}

void tracee_release(Tracee *tracee) {
    if (!tracee)
        return;
    const Trace *trace = tracee_finish(tracee);
    // A process that lives on could still write in the journal.
    bool is_ours_alone = !trace->problem && !trace->may_linger;
    arena_release(&tracee->trace.arena);
    pthread_mutex_destroy(&tracee->lock);
    if (!is_ours_alone) {
        tracee_free(tracee);
        return;
    }
    memset(tracee->journal, 0, offsetof(Journal, entries) + tracee->journal_read);
    tracee->next = tracee->tracer->spare;
    tracee->tracer->spare = tracee;
}
