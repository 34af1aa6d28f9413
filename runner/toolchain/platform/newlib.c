#include "runner/toolchain/platform/newlib.h"

#include "runner/toolchain/platform/units.h"
#include "support/command.h"
#include "support/fetch/unpack.h"

#include <string.h>

// Without builtins, memset's loop does not become a call of memset. Without inlining, a unit's code is what
// its files would give apart.
static const char COMPILE_FLAGS[] =
    "-O2 -fno-inline-functions -fno-unroll-loops -fno-builtin -fno-math-errno -fno-strict-aliasing "
    "-ffp-contract=off -std=gnu11 -w -Wno-implicit-function-declaration -D_GNU_SOURCE -D_COMPILING_NEWLIB "
    "-DREENTRANT_SYSCALLS_PROVIDED -DHAVE_FCNTL -DHAVE_BLKSIZE -emit-llvm -c";
static const char SOURCE_PARTS[] = "newlib/libc/include/* newlib/libc/ctype/* newlib/libc/errno/* "
                                   "newlib/libc/locale/* newlib/libc/misc/* newlib/libc/reent/* "
                                   "newlib/libc/search/* newlib/libc/stdio/* newlib/libc/stdlib/* "
                                   "newlib/libc/string/* newlib/libc/time/* newlib/libm/common/* "
                                   "newlib/libm/complex/* newlib/libm/math/*";

bool newlib_find_source(const char *archive, Error *error) {
    return file_exists(archive) ||
           error_set(error,
                     "cannot find %s, the source of the sandbox's C library; install newlib-source, or name "
                     "the archive with --newlib",
                     archive);
}

// Gives the folder newlib/, or NULL.
static const char *newlib_unpack(Context *context, const char *given, Error *error) {
    static const char MARK[] = "/libc/include/stdio.h";
    Arena *arena = &context->arena;
    FolderCache folders = context_folders(context);
    const char *archive = path_absolute(arena, given), *directory;
    TextList parts = text_split(arena, SOURCE_PARTS, ' '), files = {0};
    if (!newlib_find_source(given, error) || !unpack_archive(&folders, archive, &parts, &directory, error) ||
        !tree_list(arena, "", directory, TREE_VISIBLE, &files, error))
        return NULL;
    VECTOR_EACH (file, &files)
        if (text_ends_with(*file, MARK))
            return text_copy_range(arena, *file, strlen(*file) - strlen(MARK));
    error_set(error, "%s does not hold newlib; correct --newlib", archive);
    return NULL;
}

static bool newlib_prepare(Context *context, const char *archive, Library *library, Error *error) {
    Arena *arena = &context->arena;
    const char *source = newlib_unpack(context, archive, error), *data = context->catalog.data_directory;
    if (!source)
        return false;
    // newlib takes __linux__ to mean its own port to Linux, and programs take it to mean glibc.
    text_list_add(arena, &library->header_flags, "-U__linux__", "-U__linux", "-U__gnu_linux__", "-Ulinux",
                  "-nostdlibinc", "-idirafter", path_join(arena, data, UNITS_PORT "/include"), "-idirafter",
                  path_join(arena, source, "libc/include"), NULL);
    for (size_t language = 0; language < COUNT_OF(library->compilers); language++)
        text_list_append(arena, &library->compilers[language], &library->header_flags);
    TextList *compiler = &library->compilers[TEST_LANGUAGE_C], flags = text_split(arena, COMPILE_FLAGS, ' ');
    text_list_append(arena, compiler, &flags);
    text_list_add(arena, compiler, "-I", data, "-I", source, "-I", path_join(arena, source, "libm/common"),
                  NULL);
    return true;
}

const LibraryKind LIBRARY_NEWLIB = {
    .name = "newlib",
    .role = "C library",
    .units = UNITS_PORT "/newlib.ini",
    .archive = "libc.a",
    .empty_archives = "libatomic.a libdl.a libm.a libpthread.a librt.a",
    .prepare = newlib_prepare,
};
