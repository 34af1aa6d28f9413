#include "suites/common/gcc_build.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MAKEFILE_LIMIT = 16 << 20 };

static const char *gcc_build_in(Arena *arena, const char *directory) {
    char real[PATH_MAX];
    return realpath(directory, real) && file_exists(path_join(arena, real, "xgcc")) ? text_copy(arena, real)
                                                                                    : NULL;
}

const char *gcc_build_at(Arena *arena, const char *path) {
    const char *build = gcc_build_in(arena, path);
    return build ? build : gcc_build_in(arena, path_join(arena, path, "gcc"));
}

const char *gcc_build_of_driver(Arena *arena, const char *program) {
    const char *name = path_name(program);
    bool is_driver = text_equal(name, "xgcc") || text_equal(name, "xg++") || text_equal(name, "gfortran");
    return is_driver && name != program ? gcc_build_in(arena, path_directory(arena, program)) : NULL;
}

bool gcc_build_find_testsuite(Arena *arena, const char *build, const char **testsuite, Error *error) {
    static const char ASSIGNMENT[] = "\nsrcdir = ";
    const char *path = path_join(arena, build, "Makefile");
    Arena scratch = {0};
    Bytes makefile;
    const char *found = file_read(&scratch, path, MAKEFILE_LIMIT, &makefile, error)
                            ? strstr(makefile.data, ASSIGNMENT)
                            : NULL;
    const char *value = found ? found + strlen(ASSIGNMENT) : "";
    const char *source = text_copy_range(arena, value, strcspn(value, "\n"));
    arena_release(&scratch);
    if (!*source)
        return error_set(error,
                         "cannot read srcdir from %s; name GCC's tree as the source, and the build with --cc",
                         path);
    *testsuite = path_join(arena, *source == '/' ? source : path_join(arena, build, source), "testsuite");
    return file_is_directory(*testsuite) ||
           error_set(
               error,
               "the build %s has its tests in %s, which is gone; name GCC's tree as the source, and the build with --cc",
               build, *testsuite);
}
