// perf_event_open.
#include "runner/engine/process/counter.h"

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

int64_t counter_read(int descriptor) {
    struct {
        uint64_t count, enabled, running;
    } reading;
    if (descriptor < 0 || read(descriptor, &reading, sizeof reading) != sizeof reading)
        return 0;
    return reading.running == reading.enabled ? (int64_t)reading.count : 0;
}
