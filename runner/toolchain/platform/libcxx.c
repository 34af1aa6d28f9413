#include "runner/toolchain/platform/libcxx.h"

#include "support/command.h"

#include <elf.h>

#define LIBCXX_PORT "runtime/sandbox/libcxx"

static const char COMPILE_FLAGS[] = "-O1 -std=c++17 -w -DNDEBUG -D_LIBCPP_BUILDING_LIBRARY "
                                    "-DLIBCXX_BUILDING_LIBCXXABI -emit-llvm -c";

// The unwinder does not read ARM's kind of table.
bool libcxx_is_wanted(const ToolSettings *settings, const Target *target) {
    return settings->libcxx && target->elf_machine != EM_ARM;
}

bool libcxx_find_source(Arena *arena, const char *directory, Error *error) {
    return (file_exists(path_join(arena, directory, "libcxx/src/locale.cpp")) &&
            file_exists(path_join(arena, directory, "libcxxabi/src/cxa_exception.cpp"))) ||
           error_set(error,
                     "%s does not hold the source of libc++ and libc++abi; install emscripten, and give "
                     "--libcxx /usr/share/emscripten/system/lib",
                     directory);
}

static bool libcxx_prepare(Context *context, const char *directory, Library *library, Error *error) {
    Arena *arena = &context->arena;
    const char *source = path_absolute(arena, directory), *data = context->catalog.data_directory;
    if (!libcxx_find_source(arena, source, error))
        return false;
    text_list_add(arena, &library->header_flags, "-isystem", path_join(arena, data, LIBCXX_PORT "/include"),
                  "-isystem", path_join(arena, source, "libcxx/include"), "-isystem",
                  path_join(arena, source, "libcxxabi/include"), NULL);
    TextList *compiler = &library->compilers[TEST_LANGUAGE_CXX],
             flags = text_split(arena, COMPILE_FLAGS, ' ');
    text_list_append(arena, compiler, &library->header_flags);
    text_list_append(arena, compiler, &flags);
    text_list_add(arena, compiler, "-I", data, "-I", source, "-I", path_join(arena, source, "libcxx"), NULL);
    return true;
}

const LibraryKind LIBRARY_LIBCXX = {
    .name = "libc++",
    .role = "C++ library",
    .units = LIBCXX_PORT "/libcxx.ini",
    .archive = "libc++.a",
    .empty_archives = "libc++abi.a libstdc++.a",
    .prepare = libcxx_prepare,
};
