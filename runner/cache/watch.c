// Each watch has a thread, so that no job waits for the event loop or for another job. The thread and the
// owner each hold a reference. Once the watch is finished, the thread touches nothing outside it.
#include "runner/cache/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/uio.h>

// From Linux 6.6, which then hands the processor straight from the job to the thread and back.
#define WATCH_SET_FLAGS SECCOMP_IOW(4, __u64)
enum { WATCH_SYNCHRONOUS_WAKE_UP = 1 };

enum {
    WATCH_DESCRIPTOR_LIMIT = 16, // the socket, and a listener for each process that enlists
    WATCH_PIECE_BYTES = 256,     // holds most paths whole
    WATCH_PAGE_BYTES = 4096,     // divides the size of a page
    WATCH_STACK_BYTES = 256 << 10,
};

struct Watch {
    Observer observer;                                 // its socket is the job's end
    struct pollfd descriptors[WATCH_DESCRIPTOR_LIMIT]; // the thread's; the first is its end of the socket
    bool may_block; // the processes enlist one after another, and the kernel wakes us when each has gone
    pthread_mutex_t lock; // for all that follows
    int references;
    bool heard, finished;
    const char *directory; // of every process; NULL if each must be asked
    Trail trail;
};

// In pieces, since the text may end just before a page that is not mapped.
static bool watch_read_text(pid_t process, uint64_t address, char text[PATH_MAX]) {
    for (size_t length = 0; length + WATCH_PIECE_BYTES <= PATH_MAX;) {
        size_t size = WATCH_PAGE_BYTES - (address + length) % WATCH_PAGE_BYTES;
        size = MINIMUM(size, (size_t)WATCH_PIECE_BYTES);
        struct iovec ours = {text + length, size};
        struct iovec theirs = {(void *)(uintptr_t)(address + length),
                               size}; // NOLINT(performance-no-int-to-ptr)
        if (process_vm_readv(process, &ours, 1, &theirs, 1, 0) != (ssize_t)size)
            return false;
        if (memchr(text + length, '\0', size))
            return true;
        length += size;
    }
    return false;
}

// The path of a descriptor, or of the working directory.
static bool watch_read_base(const Watch *watch, pid_t process, int descriptor, char base[PATH_MAX]) {
    if (descriptor == AT_FDCWD && watch->directory)
        return snprintf(base, PATH_MAX, "%s", watch->directory) < PATH_MAX;
    char link[64];
    snprintf(link, sizeof link, descriptor == AT_FDCWD ? "/proc/%d/cwd" : "/proc/%d/fd/%d", (int)process,
             descriptor);
    ssize_t size = readlink(link, base, PATH_MAX - 1);
    base[MAXIMUM(size, 0)] = '\0';
    return *base == '/';
}

static bool watch_note_operand(Watch *watch, const struct seccomp_notif *request, CallEffect effect,
                               CallOperand operand) {
    const __u64 *arguments = request->data.args;
    pid_t process = (pid_t)request->pid;
    char name[PATH_MAX], path[2 * PATH_MAX];
    name[0] = '\0';
    if (operand.path != CALL_NONE && arguments[operand.path] &&
        !watch_read_text(process, arguments[operand.path], name))
        return false;
    if (effect == CALL_OPENS)
        effect = arguments[operand.path + 1] & (O_ACCMODE | O_CREAT | O_TRUNC) ? CALL_WRITES : CALL_LOOKS;
    if (*name != '/') {
        int descriptor = operand.descriptor == CALL_NONE ? AT_FDCWD : (int)arguments[operand.descriptor];
        if (!watch_read_base(watch, process, descriptor, path))
            return false;
        size_t length = strlen(path);
        snprintf(path + length, sizeof path - length, "%s%s", *name ? "/" : "", name);
    }
    trail_note(&watch->trail, effect, *name == '/' ? name : path);
    return true;
}

static void watch_note_call(Watch *watch, const struct seccomp_notif *request) {
    const Call *call = calls_find(&request->data);
    watch->heard = true;
    watch->trail.handled_signal |= call && call->effect == CALL_RESUMES;
    if (watch->trail.problem)
        return;
    if (!call || call->effect == CALL_ESCAPES) {
        trail_give_up(&watch->trail, "it makes the system call %s", call ? call->name : "of an unknown kind");
        return;
    }
    for (int i = 0; i < call->operand_count; i++)
        if (!watch_note_operand(watch, request, call->effect, call->operands[i]))
            trail_give_up(&watch->trail, "we cannot see the path in its system call %s", call->name);
    if (call->effect == CALL_MOVES)
        watch->directory = NULL;
}

// False if the call was withdrawn, or the last process has gone.
static bool watch_answer(Watch *watch, int listener) {
    struct seccomp_notif request = {0};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &request) != 0)
        return false;
    pthread_mutex_lock(&watch->lock);
    if (!watch->finished)
        watch_note_call(watch, &request);
    pthread_mutex_unlock(&watch->lock);
    struct seccomp_notif_resp response = {.id = request.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
    return true;
}

// Saves a poll for each call where no other listener can be kept waiting.
static void watch_attend(Watch *watch, int listener, bool is_alone) {
    while (watch_answer(watch, listener) && is_alone && watch->may_block)
        continue;
}

// -1 once the owner has shut the socket.
static int watch_receive_listener(int socket) {
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(sizeof(int))];
    } control;
    char byte;
    struct iovec part = {&byte, 1};
    struct msghdr message = {
        .msg_iov = &part, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
    int listener = -1;
    if (recvmsg(socket, &message, MSG_CMSG_CLOEXEC) > 0 && CMSG_FIRSTHDR(&message)) {
        memcpy(&listener, CMSG_DATA(&control.header), sizeof listener);
        ioctl(listener, WATCH_SET_FLAGS, WATCH_SYNCHRONOUS_WAKE_UP);
    }
    return listener;
}

static void watch_drop_reference(Watch *watch) {
    pthread_mutex_lock(&watch->lock);
    bool last = --watch->references == 0;
    pthread_mutex_unlock(&watch->lock);
    if (!last)
        return;
    pthread_mutex_destroy(&watch->lock);
    arena_release(&watch->trail.arena);
    free(watch);
}

static void *watch_serve(void *self) {
    Watch *watch = self;
    struct pollfd *descriptors = watch->descriptors, *socket = &descriptors[0];
    for (size_t count = 1; socket->fd >= 0 || count > 1;) {
        // With no place for another listener, the next waits in the socket.
        size_t first = count == WATCH_DESCRIPTOR_LIMIT;
        socket->revents = 0;
        if (poll(descriptors + first, count - first, -1) < 0)
            continue;
        for (size_t i = count; i-- > 1;) {
            if (descriptors[i].revents & POLLIN) {
                watch_attend(watch, descriptors[i].fd, count == 2);
            } else if (descriptors[i].revents & POLLHUP) {
                close(descriptors[i].fd);
                descriptors[i] = descriptors[--count];
            }
        }
        int listener = socket->revents ? watch_receive_listener(socket->fd) : -1;
        if (listener >= 0) {
            descriptors[count++] = (struct pollfd){listener, POLLIN, 0};
        } else if (socket->revents) {
            close(socket->fd);
            socket->fd = -1;
        }
    }
    watch_drop_reference(watch);
    return NULL;
}

static bool watch_start_thread(Watch *watch) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, WATCH_STACK_BYTES);
    bool started = pthread_create(&thread, &attributes, watch_serve, watch) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

Watch *watch_start(const Observer *model, Trail trail, const char *directory) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return NULL;
    Watch *watch = memory_resize(NULL, sizeof *watch);
    *watch = (Watch){*model,
                     {{ends[0], POLLIN, 0}},
                     directory && calls_kernel_is_from("6.11"),
                     PTHREAD_MUTEX_INITIALIZER,
                     .references = 2,
                     .directory = directory,
                     .trail = trail};
    watch->observer.socket = ends[1];
    if (watch_start_thread(watch))
        return watch;
    close(ends[0]);
    close(ends[1]);
    free(watch);
    return NULL;
}

const Observer *watch_observer(const Watch *watch) {
    return &watch->observer;
}

void watch_declare(Watch *watch, const char *path) {
    pthread_mutex_lock(&watch->lock);
    trail_note(&watch->trail, CALL_LOOKS, path);
    pthread_mutex_unlock(&watch->lock);
}

Trail *watch_finish(Watch *watch) {
    if (watch->finished)
        return &watch->trail;
    pthread_mutex_lock(&watch->lock);
    watch->finished = true;
    pthread_mutex_unlock(&watch->lock);
    if (!watch->heard)
        trail_give_up(&watch->trail, "the kernel did not let us watch it");
    // A warm tool may still hold a copy of this end.
    shutdown(watch->observer.socket, SHUT_RDWR);
    close(watch->observer.socket);
    return &watch->trail;
}

void watch_release(Watch *watch) {
    if (!watch)
        return;
    watch_finish(watch);
    watch_drop_reference(watch);
}
