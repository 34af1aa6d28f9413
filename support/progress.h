// How slow work tells the user what it is doing, and learns that it should stop.
#ifndef SUPPORT_PROGRESS_H
#define SUPPORT_PROGRESS_H

#include "support/error.h"

// A zeroed Progress is silent, and never interrupted.
typedef struct Progress {
    void *self;
    void (*notice)(void *self, const char *message);
    bool (*interrupted)(void *self);
} Progress;

void progress_notice(const Progress *progress, const char *format, ...) PRINTF_LIKE(2);
// False, with an error, once the user has asked the work to stop.
bool progress_may_continue(const Progress *progress, Error *error);

#endif
