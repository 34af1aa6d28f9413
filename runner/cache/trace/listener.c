// The idle threads all wait on the socket. The last of them to take a listener starts another.
#include "runner/cache/trace/listener.h"

#include "runner/cache/trace/filter.h"
#include "support/memory.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/ioctl.h>

// From Linux 6.6, which then hands the processor straight from the job to the thread and back.
#define LISTENER_SET_FLAGS SECCOMP_IOW(4, __u64)
enum { LISTENER_SYNCHRONOUS_WAKE_UP = 1, LISTENER_STACK_BYTES = 256 << 10 };

struct Listeners {
    ListenerClient client;
    int ours, theirs; // the ends of the socket
    bool may_block;   // the kernel ends a wait for a call when the last process has gone
    atomic_int idle;
    atomic_int references; // the owner's, and one for each thread
};

typedef struct Listener {
    int descriptor;
    Report report;
    bool has_heard;
} Listener;

// False if the call was withdrawn, or the last process has gone.
static bool listener_answer(const Listeners *listeners, Listener *listener) {
    struct seccomp_notif call = {0};
    if (ioctl(listener->descriptor, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0)
        return false;
    // The kernel numbers a listener's calls in a row, and hands them over in that order.
    Report *report = &listener->report;
    report->follows_loss |= listener->has_heard && call.id != report->call.id + 1;
    report->call = call;
    listener->has_heard = true;
    listeners->client.hear(listeners->client.self, report);
    struct seccomp_notif_resp response = {.id = call.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    report->follows_loss |= ioctl(listener->descriptor, SECCOMP_IOCTL_NOTIF_SEND, &response) != 0;
    return true;
}

static void listener_attend(const Listeners *listeners, Listener *listener) {
    ioctl(listener->descriptor, LISTENER_SET_FLAGS, LISTENER_SYNCHRONOUS_WAKE_UP);
    for (struct pollfd event = {listener->descriptor, POLLIN, 0}; !(event.revents & POLLHUP);)
        if (poll(&event, 1, -1) > 0 && event.revents & POLLIN)
            while (listener_answer(listeners, listener) && listeners->may_block)
                continue;
    close(listener->descriptor);
}

// False once the socket is shut. The descriptor is -1 if we had no room for it.
static bool listener_receive(int socket, Listener *listener) {
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(sizeof(int))];
    } control;
    *listener = (Listener){.descriptor = -1};
    struct iovec part = {&listener->report.serial, sizeof listener->report.serial};
    struct msghdr message = {
        .msg_iov = &part, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
    if (TEMP_FAILURE_RETRY(recvmsg(socket, &message, MSG_CMSG_CLOEXEC)) <= 0)
        return false;
    if (CMSG_FIRSTHDR(&message))
        memcpy(&listener->descriptor, CMSG_DATA(&control.header), sizeof listener->descriptor);
    return true;
}

static void listeners_drop_reference(Listeners *listeners) {
    if (--listeners->references)
        return;
    listeners->client.end(listeners->client.self);
    close(listeners->ours);
    free(listeners);
}

static void *listeners_serve(void *self) {
    Listeners *listeners = self;
    for (Listener listener; listener_receive(listeners->ours, &listener); listeners->idle++) {
        listeners->idle--;
        listeners_are_ready(listeners);
        if (listener.descriptor >= 0)
            listener_attend(listeners, &listener);
    }
    listeners_drop_reference(listeners);
    return NULL;
}

bool listeners_are_ready(Listeners *listeners) {
    if (listeners->idle > 0)
        return true;
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, LISTENER_STACK_BYTES);
    listeners->references++;
    listeners->idle++;
    bool started = pthread_create(&thread, &attributes, listeners_serve, listeners) == 0;
    pthread_attr_destroy(&attributes);
    if (!started) {
        listeners->idle--;
        listeners->references--;
    }
    return started;
}

Listeners *listeners_open(ListenerClient client, int *socket) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return NULL;
    Listeners *listeners = memory_resize(NULL, sizeof *listeners);
    *listeners = (Listeners){client, ends[0], ends[1], filter_kernel_is_from("6.11"), .references = 1};
    *socket = ends[1];
    return listeners;
}

void listeners_close(Listeners *listeners) {
    // A server may still hold a copy of this end.
    shutdown(listeners->theirs, SHUT_RDWR);
    close(listeners->theirs);
    listeners_drop_reference(listeners);
}
