// Linux keeps a file in small pages or in large ones, by how it was last written or read. That alone moves a
// short compile by a tenth, and its peak memory by a quarter: a fresh copy of a compiler beats the original.
#ifndef RUNNER_TOOLS_AB_PAGE_CACHE_H
#define RUNNER_TOOLS_AB_PAGE_CACHE_H

#include "runner/toolchain/monitor.h"

// Has the files that only one of the two monitors knows read again, in small pages. Their contents and times
// do not change. Returns NULL; or, if much stayed as it was, the largest such file. That happens while
// another process maps it, and on file systems that do not tell what they read.
const char *page_cache_level(Arena *arena, const ToolMonitor *a, const ToolMonitor *b);

#endif
