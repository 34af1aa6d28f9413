// The program's end, its heap and its clocks.
#include "runtime/sandbox/libc/port/port.h"

#include <malloc.h>
#include <reent.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

enum { PROCESS_NUMBER = 2, NANOSECONDS = 1000000000 };

_Noreturn void __sandbox_exit(int status) __attribute__((alias("exit")));

void _exit(int status) {
    for (;;)
        PORT_CALL(SANDBOX_EXIT, status, 0, 0);
}

void abort(void) {
    for (;;)
        PORT_CALL(SANDBOX_ABORT, 0, 0, 0);
}

int _getpid_r(struct _reent *unused __attribute__((unused))) {
    return PROCESS_NUMBER;
}

pid_t getpid(void) {
    return PROCESS_NUMBER;
}

int getpagesize(void) {
    return SANDBOX_PAGE_BYTES;
}

void *_sbrk_r(struct _reent *unused __attribute__((unused)), ptrdiff_t change) {
    static uint32_t used;
    uint32_t end = __sandbox_start->heap_start + used;
    int64_t wanted = (int64_t)end + change;
    if (wanted < __sandbox_start->heap_start || wanted > __sandbox_start->heap_limit)
        return (void *)port_check(-ENOMEM);
    if (PORT_CALL(SANDBOX_SET_BREAK, wanted, 0, 0) < 0)
        return (void *)-1;
    used += (uint32_t)change;
    return (void *)end;
}

void *sbrk(ptrdiff_t change) {
    return _sbrk_r(_REENT, change);
}

int posix_memalign(void **result, size_t alignment, size_t size) {
    if (alignment < sizeof(void *) || alignment & (alignment - 1))
        return EINVAL;
    void *block = _memalign_r(_REENT, alignment, size);
    if (!block)
        return ENOMEM;
    *result = block;
    return 0;
}

void *aligned_alloc(size_t alignment, size_t size) {
    return _memalign_r(_REENT, alignment, size);
}

static struct timespec process_read_clock(SandboxClock which) {
    int64_t nanoseconds = 0;
    PORT_CALL(SANDBOX_CLOCK, which, &nanoseconds, 0);
    return (struct timespec){(time_t)(nanoseconds / NANOSECONDS), (long)(nanoseconds % NANOSECONDS)};
}

static struct timeval process_read_microseconds(SandboxClock which) {
    struct timespec now = process_read_clock(which);
    return (struct timeval){now.tv_sec, now.tv_nsec / 1000};
}

static clock_t process_read_ticks(SandboxClock which) {
    struct timeval now = process_read_microseconds(which);
    return (clock_t)now.tv_sec * CLOCKS_PER_SEC + (clock_t)now.tv_usec;
}

int clock_gettime(clockid_t which, struct timespec *now) {
    switch (which) {
    case CLOCK_REALTIME: *now = process_read_clock(SANDBOX_CLOCK_REAL); return 0;
    case CLOCK_MONOTONIC: *now = process_read_clock(SANDBOX_CLOCK_MONOTONIC); return 0;
    case CLOCK_PROCESS_CPUTIME_ID: *now = process_read_clock(SANDBOX_CLOCK_PROCESSOR); return 0;
    default: return port_check(-EINVAL);
    }
}

int gettimeofday(struct timeval *now, void *zone) {
    if (now)
        *now = process_read_microseconds(SANDBOX_CLOCK_REAL);
    if (zone)
        *(struct timezone *)zone = (struct timezone){0, 0};
    return 0;
}

time_t time(time_t *result) {
    time_t now = process_read_clock(SANDBOX_CLOCK_REAL).tv_sec;
    return result ? *result = now : now;
}

clock_t clock(void) {
    return process_read_ticks(SANDBOX_CLOCK_PROCESSOR);
}

clock_t times(struct tms *used) {
    *used = (struct tms){.tms_utime = process_read_ticks(SANDBOX_CLOCK_PROCESSOR)};
    return process_read_ticks(SANDBOX_CLOCK_MONOTONIC);
}

int getrusage(int whose, struct rusage *used) {
    *used = (struct rusage){0};
    if (whose == RUSAGE_SELF)
        used->ru_utime = process_read_microseconds(SANDBOX_CLOCK_PROCESSOR);
    return 0;
}
