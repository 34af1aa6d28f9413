// perf_event_open.
#include "runner/engine/process/counter.h"

#include "runner/cache/trace/channel.h"

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

int counter_open(CounterEvent event) {
    struct perf_event_attr wanted = {
        .size = sizeof wanted,
        .type = event == COUNTER_INSTRUCTIONS ? PERF_TYPE_HARDWARE : PERF_TYPE_SOFTWARE,
        .config = event == COUNTER_INSTRUCTIONS ? PERF_COUNT_HW_INSTRUCTIONS : PERF_COUNT_SW_PAGE_FAULTS,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .disabled = 1,
        .enable_on_exec = 1,
        .inherit = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    return (int)syscall(SYS_perf_event_open, &wanted, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

void counter_send(int socket, CounterEvent event) {
    channel_send(socket, (struct iovec){"", 1}, &(int){counter_open(event)}, 1, MSG_DONTWAIT);
}

int counter_receive(int socket) {
    int descriptor = -1;
    channel_receive(socket, (struct iovec){&(char){0}, 1}, &descriptor, 1, MSG_DONTWAIT);
    return descriptor;
}

int64_t counter_read(int descriptor) {
    struct {
        uint64_t count, enabled, running;
    } reading;
    if (descriptor < 0 || read(descriptor, &reading, sizeof reading) != sizeof reading)
        return 0;
    return reading.running == reading.enabled ? (int64_t)reading.count : 0;
}
