// How a job's process lets the cache see which files it uses. Only system calls, and all in this header, so
// that it serves after vfork and inside a warm tool.
#ifndef RUNNER_ENGINE_PROCESS_OBSERVE_H
#define RUNNER_ENGINE_PROCESS_OBSERVE_H

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { OBSERVE_FILTER_LIMIT = 512 }; // in instructions

// Belongs to the cache, which answers on the other end of the socket.
typedef struct Observer {
    int socket;
    unsigned flags; // for the seccomp call
    struct sock_fprog filter;
    uint64_t serial;          // tells the cache whose calls they are; 0 for a server, which has many jobs
    int journal, known_paths; // descriptors of the memory in runner/engine/warm/journal.h
} Observer;

// From here on, this process and its descendants report their file system calls. False if the kernel refuses;
// the observer then hears nothing, and so the job is not cached.
static inline bool observe_enlist(const Observer *observer) {
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        return false;
    int listener = (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, observer->flags, &observer->filter);
    if (listener < 0)
        return false;
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(sizeof listener)];
    } control = {.space = {0}};
    control.header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof listener), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(&control.header), &listener, sizeof listener);
    struct iovec part = {(void *)&observer->serial, sizeof observer->serial};
    struct msghdr message = {
        .msg_iov = &part, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
    sendmsg(observer->socket, &message, MSG_NOSIGNAL);
    close(listener);
    return true;
}

#endif
