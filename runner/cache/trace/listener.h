// Threads that answer the kernel's reports of system calls. A process that installs the filter sends its
// listener through one socket, and has a thread to itself until it and its descendants have ended.
#ifndef RUNNER_CACHE_TRACE_LISTENER_H
#define RUNNER_CACHE_TRACE_LISTENER_H

#include "runner/cache/trace/observe.h"

#include <stdbool.h>

typedef struct Listeners Listeners;

typedef struct Report {
    uint64_t serial; // of the Observer whose filter the process, or an ancestor, installed
    struct seccomp_notif call;
    bool follows_loss; // a signal has cut short an earlier call of this listener's, while it waited for us
} Report;

typedef struct ListenerClient {
    void *self;
    void (*handle)(void *self, const Report *report); // on any thread; the call goes on afterwards
    void (*end)(void *self);                          // no more reports will come
} ListenerClient;

// NULL if the system is short of descriptors. `socket` is for Observers, until listeners_close.
Listeners *listeners_open(ListenerClient client, int *socket);
// False if no thread is free, and none can be started.
bool listeners_are_ready(Listeners *listeners);
// Processes that are still alive are served until they end.
void listeners_close(Listeners *listeners);

#endif
