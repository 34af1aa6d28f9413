// What runner/engine/process/process.c does between vfork and exec, and what exec would do. The server has
// passed on the rest: default signal handling, no core dumps, and the guardian's mark.
#include "runner/engine/warm/preload/preload.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { CHILD_NOT_STARTED = 127 };

static char **child_take_words(char **next, size_t count) {
    char **words = calloc(count + 1, sizeof *words);
    if (!words)
        _exit(CHILD_NOT_STARTED);
    for (size_t i = 0; i < count; i++, *next += strlen(*next) + 1)
        words[i] = *next;
    return words;
}

// If the runner has died or lost interest, the pid socket is closed and we go no further.
static bool child_report(const Packet *packet) {
    pid_t id = (pid_t)traced_call(true, SYS_setsid, 0, 0, 0, 0);
    return id > 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 &&
           send(packet->descriptors[WARM_PID_SOCKET], &id, sizeof id, MSG_NOSIGNAL) == sizeof id;
}

static bool child_settle(const Packet *packet, const char *directory) {
    struct rlimit limit;
    rlim_t bytes = packet->request.file_bytes;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes <= limit.rlim_max)
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, bytes});
    for (int stream = WARM_INPUT; stream <= WARM_ERRORS; stream++)
        if (dup2(packet->descriptors[stream], stream) != stream)
            return false;
    return traced_call(true, SYS_chdir, (long)directory, 0, 0, 0) == 0 &&
           (packet->descriptor_count <= WARM_JOURNAL || traced_begin_job(packet->descriptors[WARM_JOURNAL]));
}

// Handlers run newest first, so this follows all that main registered. Older ones destroy what the static
// constructors made, which would copy every page of it.
static void child_exit(int status, void *unused) {
    (void)unused;
    fflush(NULL);
    _exit(status);
}

// A hosted harness sets the library path as it likes, and the server was loaded under ours.
static bool child_has_its_libraries(const Image *image, const char *loaded_path) {
    const char *path = getenv("LD_LIBRARY_PATH");
    if (loaded_path && (!path || !strstr(path, loaded_path)))
        return false;
    return !path || (loaded_path && strcmp(path, loaded_path) == 0) || image_suits_path(image, path);
}

void child_run(Packet *packet, const Image *image, ToolMain *tool_main) {
    const char *loaded_path = getenv("LD_LIBRARY_PATH");
    const WarmRequest *request = &packet->request;
    char *directory = packet->bytes + sizeof *request, *next = directory + strlen(directory) + 1;
    if (!child_report(packet) || !child_settle(packet, directory))
        _exit(CHILD_NOT_STARTED);
    char *name = next, **arguments = child_take_words(&next, request->argument_count);
    environ = child_take_words(&next, request->variable_count);
    if (!child_has_its_libraries(image, loaded_path))
        _exit(CHILD_NOT_STARTED);
    program_invocation_name = name;
    program_invocation_short_name = basename(name);
    for (size_t i = 0; i < packet->descriptor_count; i++)
        close(packet->descriptors[i]);
    on_exit(child_exit, NULL);
    errno = 0;
    exit(tool_main((int)request->argument_count, arguments, environ));
}
