// An LLVM is either a directory of tools, or a version that the names of tools on PATH end in.
#include "runner/toolchain/llvm.h"

#include "runner/toolchain/probe.h"
#include "suites/common/compiler_name.h"
#include "support/command.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { LLVM_OLDEST_VERSION = 14, LLVM_LAST_VERSION = 99 };

static const char *const NEEDED_TOOLS[] = {"clang", "llc", "llvm-link"};

bool llvm_is_version(const char *llvm) {
    return isdigit((unsigned char)*llvm) && !llvm[strspn(llvm, "0123456789.")];
}

const char *llvm_tool(Arena *arena, const char *llvm, const char *name) {
    if (llvm_is_version(llvm))
        return text_format(arena, "%s-%s", name, llvm);
    const char *programs = path_join(arena, llvm, "bin");
    return path_join(arena, file_is_directory(programs) ? programs : llvm, name);
}

const char *llvm_remedy(Arena *arena, const char *llvm) {
    if (!llvm)
        return "install clang, llvm and lld, or name an LLVM with --llvm";
    if (!llvm_is_version(llvm))
        return "--llvm takes a version, or a directory with clang, llc and llvm-link";
    return text_format(arena, "install clang-%s, llvm-%s and lld-%s, or choose another LLVM with --llvm",
                       llvm, llvm, llvm);
}

static bool llvm_has_tools(Arena *arena, const char *llvm) {
    for (size_t i = 0; i < COUNT_OF(NEEDED_TOOLS); i++)
        if (!command_find(arena, llvm_tool(arena, llvm, NEEDED_TOOLS[i])))
            return false;
    return true;
}

// The file behind all links; "" if there is no such program.
static const char *llvm_real_program(Arena *arena, const char *program) {
    char real[PATH_MAX];
    const char *path = command_find(arena, program);
    return path && realpath(path, real) ? text_copy(arena, real) : "";
}

// clang looks for lld beside itself, and then on PATH.
static bool llvm_is_complete(Arena *arena, const char *llvm) {
    if (!llvm_has_tools(arena, llvm))
        return false;
    const char *home = path_directory(arena, llvm_real_program(arena, llvm_tool(arena, llvm, "clang")));
    return command_find(arena, path_join(arena, home, "ld.lld")) || command_find(arena, "ld.lld");
}

static const char *llvm_newest(Arena *arena) {
    for (int number = LLVM_LAST_VERSION; number >= LLVM_OLDEST_VERSION; number--) {
        const char *version = text_format(arena, "%d", number);
        if (llvm_is_complete(arena, version))
            return version;
    }
    return NULL;
}

const char *llvm_default_clang(Arena *arena) {
    const char *newest = command_find(arena, "clang") ? NULL : llvm_newest(arena);
    return newest ? llvm_tool(arena, newest, "clang") : "clang";
}

// A version is preferred to the directory that holds the same clang, so that commands read as they do with
// --llvm VERSION. A wrapper, such as ccache, belongs to the version that it reports.
static const char *llvm_of_clang(Context *context, const char *clang) {
    Arena *arena = &context->arena;
    const char *name =
        compiler_name_of(arena, probe_ask_tool(context, &(TextList){&clang, 1, 0}, "--version"));
    const char *version = name && text_starts_with(name, "clang-") ? name + strlen("clang-") : NULL;
    version = version && llvm_has_tools(arena, version) ? version : NULL;
    const char *real = llvm_real_program(arena, clang), *home = path_directory(arena, real);
    if (version && text_equal(real, llvm_real_program(arena, name)))
        return version;
    return text_starts_with(path_name(real), "clang") && llvm_has_tools(arena, home) ? home : version;
}

static const char *llvm_default(Context *context, bool will_be_used) {
    static const char QUESTION[] = "the default LLVM";
    Arena *arena = &context->arena;
    const char *known = table_get(&context->answers, QUESTION);
    if (known)
        return known;
    const char *clang = command_find(arena, "clang"), *own = clang ? llvm_of_clang(context, clang) : NULL;
    const char *llvm = own ? own : llvm_newest(arena);
    if (will_be_used && clang && !own && llvm)
        console_warning(&context->console,
                        "%s has no llc and llvm-link of its own, so LLVM %s is used instead", clang, llvm);
    table_put(arena, &context->answers, QUESTION, (void *)llvm);
    return llvm;
}

const char *llvm_in_use(Context *context, const ToolSettings *settings) {
    return text_equal(settings->llvm, LLVM_AUTO) ? llvm_default(context, true) : settings->llvm;
}

bool llvm_is_chosen(Context *context, const ToolSettings *settings) {
    if (text_equal(settings->llvm, LLVM_AUTO))
        return false;
    const char *usual = llvm_default(context, false);
    return !usual || !text_equal(usual, settings->llvm);
}
