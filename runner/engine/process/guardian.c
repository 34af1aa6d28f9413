// The guardian waits on a pipe that only the runner holds open.
//
// A daemon leaves its group and its parent, and may clear its environment, but it keeps its resource limits.
// So jobs are marked by a random value in RLIMIT_LOCKS, which Linux stores and does not enforce.
#include "runner/engine/process/guardian.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GUARDIAN_SEARCH_LIMIT = 20, GUARDIAN_DEATH_MILLISECONDS = 1000 };

void guardian_register(const Guardian *guardian, size_t slot) {
    struct rlimit limit;
    if (slot < guardian->group_count)
        guardian->groups[slot] = getpid();
    prctl(PR_SET_PDEATHSIG, SIGKILL); // in case the guardian is killed too
    if (getrlimit(RLIMIT_LOCKS, &limit) == 0)
        setrlimit(RLIMIT_LOCKS, &(struct rlimit){guardian->mark, limit.rlim_max});
}

static bool guardian_is_marked(const Guardian *guardian, pid_t id) {
    struct rlimit limit;
    return id > 0 && prlimit(id, RLIMIT_LOCKS, NULL, &limit) == 0 && limit.rlim_cur == guardian->mark;
}

// False if it was dead already. The descriptor holds the id, so the mark is checked again once it is open.
static bool guardian_kill(const Guardian *guardian, pid_t id) {
    struct pollfd death = {pidfd_open(id, 0), POLLIN, 0};
    if (death.fd < 0)
        return errno != ESRCH && kill(id, SIGKILL) == 0;
    bool killed = guardian_is_marked(guardian, id) && poll(&death, 1, 0) == 0 &&
                  pidfd_send_signal(death.fd, SIGKILL, NULL, 0) == 0;
    if (killed)
        poll(&death, 1, GUARDIAN_DEATH_MILLISECONDS);
    close(death.fd);
    return killed;
}

// One that forks while we search is found by the next search.
void guardian_kill_marked(const Guardian *guardian) {
    bool found = true;
    for (int search = 0; found && search < GUARDIAN_SEARCH_LIMIT; search++) {
        DIR *processes = opendir("/proc");
        found = false;
        for (struct dirent *entry; processes && (entry = readdir(processes));) {
            pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
            found |= guardian_is_marked(guardian, id) && guardian_kill(guardian, id);
        }
        if (processes)
            closedir(processes);
    }
}

// Leaves the runner's process group, which may be killed as a whole, and lets go of its streams, whose
// readers wait for the last writer.
static void guardian_detach(const Guardian *guardian, int lifeline) {
    setsid();
    prctl(PR_SET_NAME, "guardian");
    dup2(lifeline, STDIN_FILENO);
    int nothing = open("/dev/null", O_WRONLY);
    dup2(nothing, STDOUT_FILENO);
    dup2(nothing, STDERR_FILENO);
    unsigned kept = guardian->jobserver->held ? (unsigned)guardian->jobserver->descriptor : STDERR_FILENO;
    close_range(3, kept - 1, 0);
    close_range(kept + 1, ~0U, 0);
}

static void guardian_outlive(const Guardian *guardian, pid_t runner) {
    char byte;
    while (read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR)
        continue;
    for (size_t i = 0; i < guardian->group_count; i++)
        if (guardian->groups[i] > 0)
            kill(-guardian->groups[i], SIGKILL);
    jobserver_keep(guardian->jobserver, 0);
    guardian_kill_marked(guardian);
    // The runner's locks are only sure to be free once we have a new parent.
    while (getppid() == runner)
        usleep(1000);
}

bool guardian_start(Guardian *guardian, size_t group_count, const Jobserver *jobserver,
                    void (*clean_up)(void *self), void *self, Error *error) {
    int ends[2];
    uint64_t noise;
    void *groups =
        mmap(NULL, group_count * sizeof(pid_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (groups == MAP_FAILED || getrandom(&noise, sizeof noise, 0) != sizeof noise ||
        pipe2(ends, O_CLOEXEC) != 0)
        return error_set_system(error, "cannot prepare to run jobs");
    pid_t runner = getpid();
    // The mark is above any limit that a person would set, and is not "unlimited".
    *guardian = (Guardian){fork(), ends[1], groups, group_count, noise >> 2 | UINT64_C(1) << 62, jobserver};
    if (guardian->id == 0) {
        guardian_detach(guardian, ends[0]);
        guardian_outlive(guardian, runner);
        clean_up(self);
        _exit(0);
    }
    bool started = guardian->id > 0 || error_set_system(error, "cannot start a process");
    close(ends[0]);
    return started;
}

void guardian_dismiss(Guardian *guardian) {
    // Asking first keeps us from signalling an id that was reaped and given to another process.
    if (guardian->id > 0 && waitpid(guardian->id, NULL, WNOHANG) == 0) {
        kill(guardian->id, SIGKILL);
        waitpid(guardian->id, NULL, 0);
    }
    if (guardian->groups) {
        close(guardian->lifeline);
        munmap((void *)guardian->groups, guardian->group_count * sizeof(pid_t));
    }
    *guardian = (Guardian){0};
}
