// What `ab` says of tools that it cannot read afresh.
#include "runner/tools/ab/page_cache.h"
#include "tests/unit/unit.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

static ToolMonitor monitor_of(const char *name) {
    ToolMonitor monitor = {0};
    VECTOR_PUSH(unit_arena(), &monitor.files, (MonitoredFile){.path = unit_path(name)});
    return monitor;
}

UNIT_TEST(a_large_file_in_use_is_named_unless_both_sides_have_it) {
    enum { BYTES = 3 << 20 };
    Error error;
    struct statfs system;
    ASSERT_SUCCEEDS(file_write(unit_path("tool"), arena_allocate(unit_arena(), BYTES), BYTES, &error), error);
    unit_write("script", "exec tool");
    ck_assert(symlink("tool", "link") == 0 && statfs(".", &system) == 0);
    ck_assert(mmap(NULL, BYTES, PROT_READ, MAP_SHARED | MAP_POPULATE, open("tool", O_RDONLY), 0) !=
              MAP_FAILED);
    ToolMonitor tool = monitor_of("tool"), link = monitor_of("link"), script = monitor_of("script");
    ck_assert_uint_eq(page_cache_own_files(unit_arena(), &tool, &link).count, 0);
    TextList own = page_cache_own_files(unit_arena(), &script, &tool);
    ck_assert_uint_eq(own.count, 2);
    ck_assert_pstr_eq(page_cache_level(&own, 2), system.f_type == TMPFS_MAGIC ? NULL : unit_path("tool"));
}
