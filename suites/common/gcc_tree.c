#include "suites/common/gcc_tree.h"

#include <glob.h>
#include <stdio.h>

enum { CHANGE_LOG_LIMIT = 64 << 20, VERSION_LIMIT = 120 };

static const char DEBIAN_ARCHIVES[] = "/usr/src/gcc-12/gcc-12*.tar.*";

bool gcc_tree_find_installed(Arena *arena, const char *suite, const char **source, Error *error) {
    glob_t found = {0};
    *source = glob(DEBIAN_ARCHIVES, 0, NULL, &found) == 0
                  ? text_copy(arena, found.gl_pathv[found.gl_pathc - 1])
                  : NULL;
    globfree(&found);
    return *source || error_set(error,
                                "the %s tests are not installed: run 'apt-get install gcc-12-source', "
                                "or name a GCC tree or archive, as in %s=DIR",
                                suite, suite);
}

// A release's tree holds BASE-VER; a copy of only its tests still has the entry in their ChangeLog.
const char *gcc_tree_version(Arena *arena, const char *root) {
    Error ignored;
    TextList lines = {0};
    if (file_read_lines(arena, path_join(arena, root, "../BASE-VER"), VERSION_LIMIT, &lines, &ignored) &&
        lines.count)
        return text_format(arena, "gcc-%s", lines.items[0]);
    Arena log_arena = {0};
    const char *version = NULL;
    if (file_read_lines(&log_arena, path_join(arena, root, "ChangeLog"), CHANGE_LOG_LIMIT, &lines,
                        &ignored)) {
        char number[32];
        for (size_t i = 0; i < lines.count && !version; i++)
            if (text_ends_with(lines.items[i], " released.") &&
                sscanf(lines.items[i], "* GCC %31[0-9.]", number) == 1)
                version = text_format(arena, "gcc-%s", number);
    }
    arena_release(&log_arena);
    return version;
}
