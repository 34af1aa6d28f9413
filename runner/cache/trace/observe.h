// How a job's process lets the cache see which files it uses. Only system calls, and all in this header, so
// that it serves after vfork and inside a warm tool.
#ifndef RUNNER_CACHE_TRACE_OBSERVE_H
#define RUNNER_CACHE_TRACE_OBSERVE_H

#include "runner/cache/trace/channel.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdint.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

enum { OBSERVE_FILTER_LIMIT = 512 }; // in instructions

// Belongs to the cache, which answers on the other end of the socket.
typedef struct Observer {
    int socket;
    unsigned flags; // for the seccomp call
    struct sock_fprog filter;
    uint64_t serial;          // tells the cache whose calls they are; 0 for a server, which has many jobs
    int journal, known_paths; // descriptors of the memory in runner/cache/trace/journal.h
} Observer;

// From here on, this process and its descendants report their file system calls. False if the kernel refuses;
// the observer then gets no report, and so the job is not cached.
static inline bool observe_install(const Observer *observer) {
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        return false;
    int listener = (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, observer->flags, &observer->filter);
    if (listener < 0)
        return false;
    channel_send(observer->socket, (struct iovec){(void *)&observer->serial, sizeof observer->serial},
                 &listener, 1, 0);
    close(listener);
    return true;
}

#endif
