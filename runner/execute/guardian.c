// The guardian waits on a pipe that only the runner holds open.
#include "runner/execute/guardian.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// Leaves the runner's process group, which may be killed as a whole, and lets go of its streams, whose
// readers wait for the last writer.
static void guardian_detach(int lifeline) {
    setsid();
    prctl(PR_SET_NAME, "guardian");
    dup2(lifeline, STDIN_FILENO);
    int nothing = open("/dev/null", O_WRONLY);
    dup2(nothing, STDOUT_FILENO);
    dup2(nothing, STDERR_FILENO);
    close_range(3, ~0U, 0);
}

static void guardian_outlive(const Guardian *guardian, pid_t runner) {
    char byte;
    while (read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR)
        continue;
    for (size_t i = 0; i < guardian->group_count; i++)
        if (guardian->groups[i] > 0)
            kill(-guardian->groups[i], SIGKILL);
    // The runner's locks are only sure to be free once we have a new parent.
    while (getppid() == runner)
        usleep(1000);
}

bool guardian_start(Guardian *guardian, size_t group_count, void (*clean_up)(void *self), void *self,
                    Error *error) {
    int ends[2];
    void *groups =
        mmap(NULL, group_count * sizeof(pid_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (groups == MAP_FAILED || pipe2(ends, O_CLOEXEC) != 0)
        return error_set_system(error, "cannot prepare to run jobs");
    pid_t runner = getpid();
    *guardian = (Guardian){fork(), ends[1], groups, group_count};
    if (guardian->id == 0) {
        guardian_detach(ends[0]);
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
