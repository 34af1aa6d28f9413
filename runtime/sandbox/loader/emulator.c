// We wait for the emulator instead of becoming it, because its own failures look like a program's exit
// statuses. Only a report through the channel counts as the program's ending.
#include "runtime/sandbox/loader/emulator.h"

#include "support/command.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define EMULATOR_LOADER "lib/tcrun/sandbox-arm32"

#ifdef __arm__
static const char *const EMULATOR_DEFAULT = NULL;
#else
static const char *const EMULATOR_DEFAULT = "qemu-arm";
#endif

// Signals that limits and pipes send to the emulator, as they would to the program if it ran natively.
static bool emulator_passes_on(int number) {
    return number == SIGPIPE || number == SIGXCPU || number == SIGXFSZ || number == SIGKILL ||
           number == SIGINT || number == SIGTERM || number == SIGHUP;
}

static bool emulator_make_command(Arena *arena, const Options *options, int channel, char **words,
                                  TextList *command, Error *error) {
    char self[PATH_MAX] = "";
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0)
        return error_set_system(error, "cannot find where tcrun-sandbox is installed: /proc/self/exe");
    const char *loader =
        path_join(arena, path_directory(arena, path_directory(arena, self)), EMULATOR_LOADER);
    if (!file_exists(loader))
        return error_set(error,
                         "%s is missing; 'make packages' installs the cross compiler, and 'make' builds it",
                         loader);
    text_list_append(arena, command, &options->emulator);
    if (!command->count && EMULATOR_DEFAULT)
        VECTOR_PUSH(arena, command, EMULATOR_DEFAULT);
    VECTOR_PUSH(arena, command, loader);
    VECTOR_PUSH(arena, command, text_format(arena, "%d", channel));
    while (*words)
        VECTOR_PUSH(arena, command, *words++);
    VECTOR_PUSH(arena, command, NULL);
    const char *name = command->items[0];
    command->items[0] = command_find(arena, name);
    return command->items[0] ||
           error_set(error, "cannot find %s, which runs ARM programs; install qemu-user, or give --emulator",
                     name);
}

static _Noreturn void emulator_become(const TextList *command, pid_t parent, int channel) {
    Error error;
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent && fcntl(channel, F_SETFD, 0) == 0)
        execv(command->items[0], (char **)command->items);
    error_set_system(&error, "cannot start %s", command->items[0]);
    finish(&(Finish){.channel = channel}, FINISH_TROUBLE, 0, error.message);
}

// False if the loader did not say how the program ended.
static bool emulator_await(const char *name, pid_t child, int channel, FinishReport *report, Error *error) {
    int status;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return error_set_system(error, "cannot wait for %s", name);
    if (WIFSIGNALED(status)) {
        *report = (FinishReport){FINISH_SIGNAL, (uint8_t)WTERMSIG(status)};
        return emulator_passes_on(WTERMSIG(status)) ||
               error_set(error, "%s was ended by a signal: %s", name, strsignal(WTERMSIG(status)));
    }
    return (read(channel, report, sizeof *report) == sizeof *report && WEXITSTATUS(status) == 0) ||
           error_set(error, "%s exited with status %d, and gave no result", name, WEXITSTATUS(status));
}

static bool emulator_try(Arena *arena, const Options *options, char **words, FinishReport *report,
                         Error *error) {
    int channel[2];
    TextList command = {0};
    if (pipe2(channel, O_CLOEXEC | O_NONBLOCK) != 0)
        return error_set_system(error, "cannot make a pipe");
    if (!emulator_make_command(arena, options, channel[1], words, &command, error))
        return false;
    assert(command.items);
    signal(SIGCHLD, SIG_DFL); // if it is ignored, there is no status to wait for
    pid_t parent = getpid(), child = fork();
    if (child == 0)
        emulator_become(&command, parent, channel[1]);
    return child < 0 ? error_set_system(error, "cannot start %s", command.items[0])
                     : emulator_await(command.items[0], child, channel[0], report, error);
}

void emulator_run(Arena *arena, const Options *options, char **words, const Finish *how) {
    Error error;
    FinishReport report = {FINISH_TROUBLE, 0};
    if (!emulator_try(arena, options, words, &report, &error))
        finish(how, FINISH_TROUBLE, 0, error.message);
    finish(how, report.kind, report.code, NULL);
}
