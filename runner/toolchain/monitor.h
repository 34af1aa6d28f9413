// Notices a tool that is replaced while a run is under way, whose results would be recorded under the old
// one.
#ifndef RUNNER_TOOLCHAIN_MONITOR_H
#define RUNNER_TOOLCHAIN_MONITOR_H

#include "runner/toolchain/configuration.h"
#include "runner/toolchain/context.h"
#include "support/stamp.h"

typedef struct MonitoredFile {
    const char *path, *digest;
    const char *title; // "the compiler /usr/bin/gcc"
    Stamp stamp;
} MonitoredFile;

// A zeroed one guards nothing. The context's arena owns it.
typedef struct ToolMonitor {
    VECTOR(MonitoredFile) files;
    Table paths;
} ToolMonitor;

// Adds a configuration's recorded tools, and the programs and libraries that we can find behind them.
void monitor_add(Context *context, ToolMonitor *monitor, const Configuration *configuration);

// The title of a file whose contents have changed; NULL if there is none.
const char *monitor_find_change(Context *context, ToolMonitor *monitor);

#endif
