// The event loop. Each job is a process group in a slot. A job is over when its first process has ended and
// the rest of the group has followed, or has been killed after a short grace.
#include "runner/engine/process/launcher.h"

#include "runner/engine/process/overdue.h"
#include "runner/engine/warm/route.h"
#include "support/clock.h"

#include <assert.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

static const double LAUNCHER_TICK_SECONDS = 0.1, LAUNCHER_GRACE_SECONDS = 1;

typedef struct Slot {
    Launch *launch; // NULL if free
    Route route;
    Process process;
    double started;
    size_t directory_limit; // what it found in its directory, and what it may add
    double kill_time;       // when the grace ends; 0 before it begins
    bool stopped;           // by us, for the reason in the result
    bool reaped;            // or what it awaits has come
    OverdueWatch overdue;
} Slot;

struct Launcher {
    Arena *arena;
    const Guardian *guardian;
    LaunchWatcher watcher;
    Slot *slots;           // those for jobs, then those for light waits
    struct pollfd *events; // two more than slots
    size_t capacity, slot_count, running, waiting;
    VECTOR(Launch *) queue;
    int signal_descriptor, interruption;
    double next_tick;
    Router router;
};

// Blocks the signals that we act on, so that they arrive through a descriptor.
static int launcher_listen(void) {
    static const int CAUGHT[] = {SIGCHLD, SIGINT, SIGTERM, SIGQUIT, SIGPIPE};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(CAUGHT); i++)
        sigaddset(&signals, CAUGHT[i]);
    struct sigaction hang_up;
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) // nohup
        sigaddset(&signals, SIGHUP);
    // Were SIGCHLD ignored, as it can be by inheritance, the kernel would discard every exit status.
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
}

Launcher *launcher_create(Arena *arena, const Guardian *guardian, LaunchWatcher watcher, Error *error) {
    Launcher *launcher = ARENA_NEW(arena, Launcher);
    // With one job nothing may overlap, and under make every job has its token.
    size_t capacity = guardian->group_count,
           spare = capacity > 1 && !guardian->jobserver->held ? (capacity + 3) / 4 : 0;
    size_t count = capacity + (spare ? capacity + spare : 0);
    *launcher = (Launcher){arena,
                           guardian,
                           watcher,
                           ARENA_ARRAY(arena, Slot, count),
                           ARENA_ARRAY(arena, struct pollfd, count + 2),
                           capacity,
                           count,
                           .signal_descriptor = launcher_listen()};
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (launcher->signal_descriptor >= 0)
        return launcher;
    error_set_system(error, "cannot watch for signals");
    return NULL;
}

void launcher_warm(Launcher *launcher, const char *library, const char *scratch,
                   const TextList *environment) {
    router_enable(&launcher->router, launcher->arena, launcher->guardian, library, scratch, environment);
}

void launcher_observe_setup(Launcher *launcher, SetupObserver observer) {
    launcher->router.observer = observer;
}

int launcher_interruption(Launcher *launcher) {
    struct signalfd_siginfo received;
    while (read(launcher->signal_descriptor, &received, sizeof received) == sizeof received)
        if (received.ssi_signo != SIGCHLD && !launcher->interruption)
            launcher->interruption = (int)received.ssi_signo;
    return launcher->interruption;
}

bool launcher_has_room(Launcher *launcher) {
    return launcher->running < launcher->capacity &&
           jobserver_allows(launcher->guardian->jobserver, launcher->running + 1);
}

// The processes of one way share its time limit, and the plain command has its own.
static void launcher_start_process(Launcher *launcher, Slot *slot) {
    Launch *launch = slot->launch;
    bool continues = slot->route.stage == ROUTE_SHORT && slot->route.next;
    *slot = (Slot){launch, slot->route, .started = continues ? slot->started : clock_seconds()};
    launch->result = (JobResult){0};
    if (launch->job.own_directory)
        slot->directory_limit =
            process_directory_bytes(launch->job.own_directory, SIZE_MAX) + launch->job.limits.file_bytes;
    Error error;
    if (route_start(&launcher->router, &slot->route, launcher->guardian, (size_t)(slot - launcher->slots),
                    &slot->process, &error))
        return;
    launch->result = (JobResult){JOB_NOT_STARTED, .problem = text_copy(launch->arena, error.message)};
    slot->process.id = 0;
    slot->reaped = true;
}

size_t launcher_spare_waits(const Launcher *launcher) {
    return launcher->slot_count > launcher->capacity ? launcher->slot_count - 2 * launcher->capacity : 0;
}

void launcher_start(Launcher *launcher, Launch *launch) {
    if (!launch->is_light && launcher->running == launcher->capacity) {
        VECTOR_PUSH(launcher->arena, &launcher->queue, launch);
        return;
    }
    Slot *slot = launcher->slots + (launch->is_light ? launcher->capacity : 0);
    while (slot->launch)
        slot++;
    assert(slot < launcher->slots + launcher->slot_count);
    ++*(launch->is_light ? &launcher->waiting : &launcher->running);
    if (launch->awaited) {
        *slot = (Slot){launch, .process = PROCESS_NONE, .started = clock_seconds()};
        launch->result = (JobResult){0};
        return;
    }
    slot->launch = launch;
    slot->route = route_begin(&launcher->router, launch->arena, &launch->job);
    launcher_start_process(launcher, slot);
}

// Takes the id of a process that a server was asked for, or that there will be none.
static void launcher_receive_id(Launcher *launcher, Slot *slot, bool finally) {
    if (!slot->launch || slot->process.pid_socket < 0 || !process_receive_id(&slot->process, finally))
        return;
    launcher->guardian->groups[slot - launcher->slots] = slot->process.id;
    slot->reaped = !slot->process.id;
}

static void launcher_note_exit(Slot *slot, int status, const struct rusage *usage) {
    JobResult *result = &slot->launch->result;
    slot->reaped = true;
    result->cpu_microseconds = process_cpu_microseconds(usage);
    if (slot->stopped)
        return;
    slot->kill_time = clock_seconds() + LAUNCHER_GRACE_SECONDS;
    result->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    result->end = WIFEXITED(status)         ? JOB_EXITED
                  : result->code == SIGXFSZ ? JOB_OVER_FILE_LIMIT
                                            : JOB_SIGNALLED;
}

// Also reaps servers, and the orphans that we have adopted. Pid sockets are read only here and at each tick,
// which spares a wake-up for each job. Until then, the guardian knows the job by its mark.
static void launcher_reap(Launcher *launcher) {
    int status;
    struct rusage usage;
    for (pid_t id; (id = wait4(-1, &status, WNOHANG, &usage)) > 0;) {
        for (Slot *slot = launcher->slots; slot < launcher->slots + launcher->slot_count; slot++) {
            launcher_receive_id(launcher, slot, false);
            if (slot->launch && !slot->reaped && slot->process.id == id)
                launcher_note_exit(slot, status, &usage);
        }
    }
}

// False if the group is empty.
static bool launcher_signal_group(const Slot *slot, int number) {
    return slot->process.id > 0 && kill(-slot->process.id, number) == 0;
}

// A job that ran out of time may tidy up, as a wrapper for a board must; one that devours resources may not.
static void launcher_stop(Slot *slot, JobEnd reason, double now) {
    slot->stopped = true;
    slot->launch->result.end = reason;
    slot->kill_time = now + LAUNCHER_GRACE_SECONDS;
    launcher_signal_group(slot, reason == JOB_TIMED_OUT ? SIGTERM : SIGKILL);
}

static bool launcher_directory_is_over_limit(const Slot *slot) {
    return slot->directory_limit && process_directory_bytes(slot->launch->job.own_directory,
                                                            slot->directory_limit) > slot->directory_limit;
}

static void launcher_enforce_limits(Slot *slot, double now) {
    const JobLimits *limits = &slot->launch->job.limits;
    if (slot->kill_time) {
        if (now >= slot->kill_time)
            launcher_signal_group(slot, SIGKILL);
    } else if (now - slot->started >= limits->seconds ||
               (slot->launch->result.spent_allowance =
                    overdue_check(&slot->overdue, &slot->launch->job, &slot->process, now - slot->started))) {
        launcher_stop(slot, JOB_TIMED_OUT, now);
    } else if (process_output_bytes(&slot->process) > limits->output_bytes) {
        launcher_stop(slot, JOB_OVER_OUTPUT_LIMIT, now);
    } else if (process_resident_bytes(&slot->process) > limits->memory_bytes) {
        launcher_stop(slot, JOB_OVER_MEMORY_LIMIT, now);
    } else if (launcher_directory_is_over_limit(slot)) {
        launcher_stop(slot, JOB_OVER_FILE_LIMIT, now);
    }
}

static void launcher_tick(Launcher *launcher, double now) {
    const Slot *oldest = NULL;
    for (Slot *slot = launcher->slots; slot < launcher->slots + launcher->slot_count; slot++) {
        if (!slot->launch)
            continue;
        launcher_receive_id(launcher, slot, now - slot->started >= slot->launch->job.limits.seconds);
        if (!slot->reaped && slot->process.id)
            launcher_enforce_limits(slot, now);
        if (slot->launch->awaited && now - slot->started > LAUNCHER_TICK_SECONDS &&
            process_resident_bytes(&(Process){.id = slot->launch->writer}) >
                slot->launch->job.limits.memory_bytes)
            slot->reaped = true, slot->launch->result.end = JOB_OVER_MEMORY_LIMIT;
        if (!oldest || slot->started < oldest->started)
            oldest = slot;
    }
    if (oldest)
        launcher->watcher.waiting(launcher->watcher.self, oldest->launch->label, now - oldest->started,
                                  oldest->launch->job.limits.seconds);
    launcher->next_tick = now + LAUNCHER_TICK_SECONDS;
}

static void launcher_end_process(Launcher *launcher, Slot *slot) {
    Launch *launch = slot->launch;
    JobResult *result = &launch->result;
    result->still_seconds = slot->overdue.longest_sleep;
    result->left_processes = launcher_signal_group(slot, SIGKILL) && !slot->stopped;
    // A quick job can pass a limit between two ticks, and one that ignores SIGXFSZ loses output unawares.
    size_t printed = process_output_bytes(&slot->process);
    if (printed > launch->job.limits.output_bytes)
        result->end = JOB_OVER_OUTPUT_LIMIT;
    else if (printed >= launch->job.limits.file_bytes || launcher_directory_is_over_limit(slot))
        result->end = JOB_OVER_FILE_LIMIT;
    process_collect(launch->arena, &slot->process, launch->job.excerpt_bytes, result);
    launcher->guardian->groups[slot - launcher->slots] = 0;
}

static Launch *launcher_release(Launcher *launcher, Slot *slot) {
    Launch *launch = slot->launch;
    --*(launch->is_light ? &launcher->waiting : &launcher->running);
    slot->launch = NULL;
    if (launcher->queue.count && launcher->running < launcher->capacity) {
        Launch *next = launcher->queue.items[0];
        memmove(launcher->queue.items, launcher->queue.items + 1, --launcher->queue.count * sizeof(Launch *));
        launcher_start(launcher, next);
    }
    return launch;
}

// A message that came while we were suspended is not late.
static bool launcher_wait_is_over(const Slot *slot, double now) {
    Launch *launch = slot->launch;
    if (!slot->reaped && now - slot->started < launch->job.limits.seconds)
        return false;
    if (!slot->reaped && poll(&(struct pollfd){*launch->awaited, POLLIN, 0}, 1, 0) == 0)
        launch->result.end = JOB_TIMED_OUT;
    return true;
}

// True if the slot's job is over. Starts its next process, if it has one.
static bool launcher_advance(Launcher *launcher, Slot *slot, double now) {
    if (slot->launch && slot->launch->awaited)
        return launcher_wait_is_over(slot, now);
    while (slot->launch && slot->reaped && (now >= slot->kill_time || !launcher_signal_group(slot, 0))) {
        launcher_end_process(launcher, slot);
        if (!route_advance(&launcher->router, &slot->route, slot->process.id > 0, &slot->launch->result))
            return true;
        launcher_start_process(launcher, slot);
    }
    return false;
}

// True if it woke for a token.
static bool launcher_sleep(Launcher *launcher, double now, bool wants_room) {
    const Jobserver *jobserver = launcher->guardian->jobserver;
    bool wants_token = wants_room && jobserver->held && launcher->running < launcher->capacity;
    struct pollfd *events = launcher->events, *end = events;
    *end++ = (struct pollfd){launcher->signal_descriptor, POLLIN, 0};
    *end++ = (struct pollfd){wants_token ? jobserver->descriptor : -1, POLLIN, 0};
    for (const Slot *slot = launcher->slots; slot < launcher->slots + launcher->slot_count; slot++)
        *end++ =
            (struct pollfd){slot->launch && slot->launch->awaited ? *slot->launch->awaited : -1, POLLIN, 0};
    jobserver_keep(jobserver, launcher->running);
    poll(events, (nfds_t)(end - events), (int)((launcher->next_tick - now) * 1000) + 1);
    for (size_t i = 0; i < launcher->slot_count; i++)
        launcher->slots[i].reaped |= events[i + 2].revents != 0;
    return events[1].revents && launcher_has_room(launcher);
}

Launch *launcher_wait(Launcher *launcher, bool wants_room) {
    while (launcher->running + launcher->waiting && !launcher_interruption(launcher)) {
        // Reaping comes first: a job that ended while we were suspended has not timed out.
        double now = clock_seconds();
        launcher_reap(launcher);
        bool ticks = now >= launcher->next_tick;
        if (ticks)
            launcher_tick(launcher, now);
        for (Slot *slot = launcher->slots; slot < launcher->slots + launcher->slot_count; slot++)
            if (launcher_advance(launcher, slot, now))
                return launcher_release(launcher, slot);
        if (ticks || launcher_sleep(launcher, now, wants_room))
            break;
    }
    return NULL;
}

void launcher_cancel(Launcher *launcher) {
    launcher->queue.count = 0;
    for (Slot *slot = launcher->slots; slot < launcher->slots + launcher->slot_count; slot++) {
        if (!slot->launch)
            continue;
        launcher_receive_id(launcher, slot, true);
        if (launcher_signal_group(slot, SIGKILL) && !slot->reaped)
            waitpid(slot->process.id, NULL, 0);
        if (!slot->launch->awaited)
            launcher_end_process(launcher, slot);
        launcher_release(launcher, slot);
    }
    jobserver_keep(launcher->guardian->jobserver, 0);
}

void launcher_close(Launcher *launcher) {
    if (!launcher)
        return;
    launcher_cancel(launcher);
    // Not after each job: a daemon, such as a shared ssh connection, may serve others.
    router_close(&launcher->router);
    guardian_kill_marked(launcher->guardian);
    // So that the servers' CPU time counts as ours.
    launcher_reap(launcher);
    close(launcher->signal_descriptor);
}
