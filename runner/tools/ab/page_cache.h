// Linux keeps a file in small pages or in large ones, by how it was last written or read. That alone moves a
// short compile by a tenth, and its peak memory by a quarter: a fresh copy of a compiler beats the original.
// Which physical pages it happens to get is worth another percent, for as long as it keeps them.
#ifndef RUNNER_TOOLS_AB_PAGE_CACHE_H
#define RUNNER_TOOLS_AB_PAGE_CACHE_H

#include "runner/toolchain/monitor.h"

// The regular files that only one of the two monitors knows.
TextList page_cache_own_files(Arena *arena, const ToolMonitor *a, const ToolMonitor *b);

// Has the files read again, into small pages that are dealt to them in turn. Their contents and times do not
// change. Returns NULL; or, if much of one stayed as it was in every try, that file. That happens while
// another process maps it, and on file systems that do not tell what they read.
const char *page_cache_level(const TextList *paths, unsigned tries);

#endif
