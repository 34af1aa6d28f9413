// Runs a program, and writes its struct rusage to RUSAGE_WRAPPER_DESCRIPTOR. The arguments are the program's
// file, and then all of its own.
//
// Linux counts the memory of a process from before its exec, so a direct child of the runner never seems
// smaller than the runner. This program is smaller than any tool.
#include "runner/engine/process/rusage/protocol.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RUSAGE_WRAPPER_NOT_STARTED = 127 };

int main(int count, char **arguments) {
    if (count < 2 || fcntl(RUSAGE_WRAPPER_DESCRIPTOR, F_SETFD, FD_CLOEXEC) != 0)
        return RUSAGE_WRAPPER_NOT_STARTED;
    pid_t child = fork();
    if (child == 0)
        execv(arguments[0], arguments + 1);
    int status;
    struct rusage usage;
    if (child <= 0 || wait4(child, &status, 0, &usage) != child ||
        write(RUSAGE_WRAPPER_DESCRIPTOR, &usage, sizeof usage) != sizeof usage) {
        perror(arguments[0]);
        return RUSAGE_WRAPPER_NOT_STARTED;
    }
    if (WIFSIGNALED(status))
        raise(WTERMSIG(status));
    return WEXITSTATUS(status);
}
