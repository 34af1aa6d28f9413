// Takes the place of the tool's main, so that loading, relocation and static constructors happen once.
#include "runner/engine/warm/preload/preload.h"

#include <dlfcn.h>
#include <sched.h>
#include <signal.h>

// Gathering the code costs as much as it saves in about so many jobs.
enum { SERVE_JOBS_BEFORE_GATHERING = 64 };

typedef int StartMain(ToolMain *tool_main, int count, char **arguments, void *initialize, void *finish,
                      void *finish_loader, void *stack_end);

// The C library gives main no way to carry a context.
static ToolMain *serve_tool_main;

static bool serve_receive(Packet *packet) {
    int count = channel_receive(STDIN_FILENO, (struct iovec){packet->bytes, sizeof packet->bytes},
                                packet->descriptors, COUNT_OF(packet->descriptors), 0);
    packet->descriptor_count = (size_t)count;
    return count > 0;
}

// The new process is the runner's child, so it is waited for, timed and killed like any other, and outlives
// this server. fork cannot do that, and so we update the C library's copy of the thread id ourselves.
static long serve_fork(void) {
    pid_t *thread_id = NULL;
    prctl(PR_GET_TID_ADDRESS, &thread_id);
    long id = syscall(SYS_clone, CLONE_PARENT | SIGCHLD, 0, 0, 0, 0);
    if (id == 0 && thread_id)
        *thread_id = (pid_t)syscall(SYS_set_tid_address, thread_id);
    return id;
}

static bool serve_job(Packet *packet, const Image *image) {
    long id = serve_fork();
    if (id == 0)
        child_run(packet, image, serve_tool_main);
    return id > 0;
}

static int serve(int count, char **arguments, char **variables) {
    (void)count, (void)arguments, (void)variables;
    // Not on the stack, which is the tool's.
    static Image image;
    static Packet packet;
    // Without a socket, it was started only to show the cache what it reads on its way here.
    struct stat input;
    if (fstat(STDIN_FILENO, &input) == 0 && !S_ISSOCK(input.st_mode))
        _exit(0);
    if (!image_survey(&image))
        _exit(1);
    prime_llvm();
    pages_prepare_heap();
    for (size_t served = 1; serve_receive(&packet) && image_is_current(&image); served++) {
        if (packet.request.filter_length)
            traced_install_filter(&packet);
        else if (!serve_job(&packet, &image))
            break;
        for (size_t i = 0; i < packet.descriptor_count; i++)
            close(packet.descriptors[i]);
        if (served == SERVE_JOBS_BEFORE_GATHERING)
            pages_gather_code();
    }
    _exit(0);
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
__attribute__((visibility("default"))) StartMain __libc_start_main;

int __libc_start_main(ToolMain *tool_main, int count, char **arguments, void *initialize, void *finish,
                      void *finish_loader, void *stack_end) {
    StartMain *start = (StartMain *)dlsym(RTLD_NEXT, "__libc_start_main");
    serve_tool_main = tool_main;
    return start(serve, count, arguments, initialize, finish, finish_loader, stack_end);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
