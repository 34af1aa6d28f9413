// A plain process has a filter of its own, which names its tracee. A server's jobs share its filter, and are
// told apart by their sessions. Threads reach a tracee only through the list of active ones.
#include "runner/cache/trace/watch.h"

#include "runner/cache/trace/journal.h"
#include "runner/cache/trace/listener.h"
#include "runner/cache/trace/stopped.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

struct Watch {
    Tracer *tracer;
    Watch *next; // in the tracer's list of active or of spare ones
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
    Watch *spare;
    pthread_mutex_t lock; // for the next
    Watch *active;
};

// Zeroed. NULL on failure, and then nothing is left open.
static void *watch_share_memory(size_t size, int *descriptor) {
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
static bool watch_read_entry(Watch *watch) {
    const char *entry = watch->journal->entries + watch->journal_read, *name = entry + 1;
    char kind = __atomic_load_n(entry, __ATOMIC_ACQUIRE), path[STOPPED_PATH_BYTES], *end = path;
    size_t room = MINIMUM(JOURNAL_BYTES - watch->journal_read - 1, (size_t)PATH_MAX);
    size_t length = strnlen(name, room);
    if ((kind != JOURNAL_LOOKS && kind != JOURNAL_WRITES) || length == room || !watch->start)
        return false;
    if (*name != '/') {
        end = mempcpy(end, watch->start, strnlen(watch->start, PATH_MAX - 1));
        *end++ = '/';
    }
    *(char *)mempcpy(end, name, length) = '\0';
    if (!watch->trace.problem)
        trace_note(&watch->trace, kind == JOURNAL_WRITES ? CALL_WRITES : CALL_LOOKS, path);
    watch->journal_read += length + 2;
    return true;
}

// False if it could not be read to its end.
static bool watch_read_journal(Watch *watch) {
    size_t used = watch->journal->used;
    while (watch->journal_read < used && used <= JOURNAL_BYTES && watch_read_entry(watch))
        continue;
    return watch->journal_read == used;
}

static void watch_note_operand(Watch *watch, const struct seccomp_notif *stop, const Call *call,
                               CallOperand operand) {
    char path[STOPPED_PATH_BYTES];
    CallEffect effect = call->effect;
    if (!stopped_read_path(stop, effect, operand, watch->directory, path)) {
        trace_give_up(&watch->trace, "we cannot see the path in its system call %s", call->name);
        return;
    }
    if (!*path)
        return;
    if (effect == CALL_OPENS)
        effect = journal_open_writes(stop->data.args[operand.path + 1]) ? CALL_WRITES : CALL_LOOKS;
    trace_note(&watch->trace, effect, path);
    if (effect == CALL_LOOKS && !watch->trace.is_test)
        tracer_add_known_path(watch->tracer, path);
}

static void watch_note_call(Watch *watch, const Report *report) {
    const Call call = calls_find(&report->call.data);
    Trace *trace = &watch->trace;
    // What a server's listener has lost may be another job's, and a warm job that fails runs again anyway.
    if (report->serial && report->follows_loss && call.effect == CALL_RESUMES && !trace->interrupted)
        trace->interrupted = stopped_may_resume_with_failure(&report->call);
    watch->has_reported |= report->serial != 0;
    // Equal jobs then list their inputs in the same order, and share the list.
    watch_read_journal(watch);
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
        watch_note_operand(watch, &report->call, &call, call.operands[i]);
    trace->may_linger |= call.effect == CALL_DETACHES;
    if (call.effect == CALL_MOVES) {
        watch->directory = NULL;
        watch->journal->closed = true;
    }
}

// NULL unless exactly one tracee fits.
static Watch *tracer_find(const Tracer *tracer, uint64_t serial, pid_t session) {
    Watch *found = NULL;
    for (Watch *watch = tracer->active; watch; watch = watch->next) {
        if (serial ? watch->observer.serial != serial : session <= 0 || watch->journal->session != session)
            continue;
        if (found)
            return NULL;
        found = watch;
    }
    return found;
}

// The call may be that of any warm job.
static void tracer_note_stray(const Tracer *tracer) {
    for (Watch *watch = tracer->active; watch; watch = watch->next) {
        pthread_mutex_lock(&watch->lock);
        if (watch->journal->session)
            trace_give_up(&watch->trace, "a process has left the session of a warm tool");
        pthread_mutex_unlock(&watch->lock);
    }
}

static void tracer_handle(void *self, const Report *report) {
    Tracer *tracer = self;
    pid_t session = report->serial ? 0 : getsid((pid_t)report->call.pid);
    // It was killed, and will not make the call.
    if (session < 0 && errno == ESRCH)
        return;
    pthread_mutex_lock(&tracer->lock);
    Watch *watch = tracer_find(tracer, report->serial, session);
    if (watch)
        pthread_mutex_lock(&watch->lock);
    else if (!report->serial)
        tracer_note_stray(tracer);
    pthread_mutex_unlock(&tracer->lock);
    if (watch) {
        watch_note_call(watch, report);
        pthread_mutex_unlock(&watch->lock);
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
    tracer->known_paths = watch_share_memory(sizeof *tracer->known_paths, &tracer->model.known_paths);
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

static void watch_free(Watch *watch) {
    munmap(watch->journal, sizeof *watch->journal);
    close(watch->observer.journal);
    free(watch);
}

void tracer_close(Tracer *tracer) {
    if (!tracer)
        return;
    for (Watch *watch; (watch = tracer->spare); watch_free(watch))
        tracer->spare = watch->next;
    listeners_close(tracer->listeners);
}

// Only its journal is set.
static Watch *tracer_take_spare(Tracer *tracer) {
    Watch *watch = tracer->spare;
    if (watch) {
        tracer->spare = watch->next;
        return watch;
    }
    int descriptor;
    Journal *journal = watch_share_memory(sizeof *journal, &descriptor);
    if (!journal)
        return NULL;
    watch = memory_resize(NULL, sizeof *watch);
    *watch = (Watch){.observer.journal = descriptor, .journal = journal};
    return watch;
}

Watch *watch_start(Tracer *tracer, struct sock_fprog filter, Trace trace, const char *directory) {
    Watch *watch = listeners_are_ready(tracer->listeners) ? tracer_take_spare(tracer) : NULL;
    if (!watch)
        return NULL;
    tracer->model.serial++;
    Observer observer = tracer->model;
    observer.filter = filter;
    observer.journal = watch->observer.journal;
    *watch = (Watch){tracer,
                     tracer->active,
                     observer,
                     watch->journal,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .start = directory,
                     .directory = directory,
                     .trace = trace};
    watch->trace.chance.arena = &watch->trace.arena;
    watch->journal->closed = !directory;
    pthread_mutex_lock(&tracer->lock);
    tracer->active = watch;
    pthread_mutex_unlock(&tracer->lock);
    return watch;
}

const Observer *watch_observer(const Watch *watch) {
    return &watch->observer;
}

void watch_declare(Watch *watch, const char *path) {
    pthread_mutex_lock(&watch->lock);
    trace_note(&watch->trace, CALL_LOOKS, path);
    pthread_mutex_unlock(&watch->lock);
}

static void tracer_remove(Tracer *tracer, const Watch *watch) {
    pthread_mutex_lock(&tracer->lock);
    Watch **link = &tracer->active;
    while (*link != watch)
        link = &(*link)->next;
    *link = watch->next;
    pthread_mutex_unlock(&tracer->lock);
}

Trace *watch_finish(Watch *watch) {
    if (watch->finished)
        return &watch->trace;
    watch->finished = true;
    tracer_remove(watch->tracer, watch);
    pthread_mutex_lock(&watch->lock);
    if (!watch_read_journal(watch))
        trace_give_up(&watch->trace, "its journal of files is damaged");
    if (watch->journal->untraced || (!watch->has_reported && !watch->journal->session))
        trace_give_up(&watch->trace, "the kernel did not let us watch it");
    pthread_mutex_unlock(&watch->lock);
    return &watch->trace;
}

void watch_release(Watch *watch) {
    if (!watch)
        return;
    const Trace *trace = watch_finish(watch);
    // A process that lives on could still write in the journal.
    bool is_ours_alone = !trace->problem && !trace->may_linger;
    arena_release(&watch->trace.arena);
    pthread_mutex_destroy(&watch->lock);
    if (!is_ours_alone) {
        watch_free(watch);
        return;
    }
    memset(watch->journal, 0, offsetof(Journal, entries) + watch->journal_read);
    watch->next = watch->tracer->spare;
    watch->tracer->spare = watch;
}
