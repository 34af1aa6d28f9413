// The idle threads all wait on the socket. The last of them to take a listener starts another.
#include "runner/cache/trace/listener.h"

#include "support/memory.h"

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
    atomic_int idle;
    atomic_int references; // the owner's, and one for each thread
};

typedef struct Listener {
    int descriptor;
    Report report;
    bool has_call;
} Listener;

static void listener_answer(const Listeners *listeners, Listener *listener) {
    struct seccomp_notif call = {0};
    if (ioctl(listener->descriptor, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0)
        return; // it was withdrawn
    // The kernel numbers a listener's calls in a row, and hands them over in that order.
    Report *report = &listener->report;
    report->follows_loss |= listener->has_call && call.id != report->call.id + 1;
    report->call = call;
    listener->has_call = true;
    listeners->client.handle(listeners->client.self, report);
    struct seccomp_notif_resp response = {.id = call.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    report->follows_loss |= ioctl(listener->descriptor, SECCOMP_IOCTL_NOTIF_SEND, &response) != 0;
}

static void listener_serve(const Listeners *listeners, Listener *listener) {
    ioctl(listener->descriptor, LISTENER_SET_FLAGS, LISTENER_SYNCHRONOUS_WAKE_UP);
    for (struct pollfd event = {listener->descriptor, POLLIN, 0}; !(event.revents & POLLHUP);)
        if (poll(&event, 1, -1) > 0 && event.revents & POLLIN)
            listener_answer(listeners, listener);
    close(listener->descriptor);
}

// False once the socket is shut. The descriptor is -1 if we have too many open.
static bool listener_receive(int socket, Listener *listener) {
    *listener = (Listener){.descriptor = -1};
    struct iovec serial = {&listener->report.serial, sizeof listener->report.serial};
    return channel_receive(socket, serial, &listener->descriptor, 1, 0) >= 0;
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
            listener_serve(listeners, &listener);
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
    *listeners = (Listeners){client, ends[0], ends[1], .references = 1};
    *socket = ends[1];
    return listeners;
}

void listeners_close(Listeners *listeners) {
    // A server may still hold a copy of this end.
    shutdown(listeners->theirs, SHUT_RDWR);
    close(listeners->theirs);
    listeners_drop_reference(listeners);
}
