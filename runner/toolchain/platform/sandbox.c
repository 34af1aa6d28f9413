#include "runner/toolchain/platform/sandbox.h"

#include "runtime/sandbox/ending.h"
#include "suites/common/tests.h"
#include "support/command.h"

#include <string.h>

enum { SANDBOX_CHECK_SECONDS = 60 };

// With the directory as its root, clang offers the linker none of the system's libraries.
static TextList sandbox_library_flags(Arena *arena, const char *directory) {
    TextList flags = {0};
    text_list_add(arena, &flags, "-fuse-ld=lld", "-static", "-nostdlib",
                  text_format(arena, "--sysroot=%s", directory),
                  text_format(arena, "--gcc-toolchain=%s", directory), text_format(arena, "-L%s", directory),
                  "-lc", NULL);
    return flags;
}

TextList sandbox_probe_link_flags(Arena *arena, const Library *library) {
    return sandbox_library_flags(arena, library->probe_directory);
}

// The judge reads every undefined symbol from the linker's complaints.
TextList sandbox_link_flags(Arena *arena, const Target *target, const Library *library) {
    TextList flags = sandbox_library_flags(arena, library->directory);
    text_list_add(arena, &flags, target->sandbox.runtime, "-T", target->sandbox.script,
                  "-Wl,--gc-sections,--error-limit=0,--no-demangle", NULL);
    return flags;
}

bool sandbox_find_runtime(const Target *target, Error *error) {
    const char *files[] = {target->sandbox.runtime, target->sandbox.script};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (!file_exists(files[i]))
            return error_set(error, "cannot find the sandbox's runtime %s; 'make packages all' builds it",
                             files[i]);
    return true;
}

bool sandbox_find_loader(Context *context, const TextList *prefix, bool is_emulator, TextList *loader,
                         Error *error) {
    Arena *arena = &context->arena;
    const char *path = path_join(arena, context->config.prefix, "bin/tcrun-sandbox");
    *loader = (TextList){0};
    if (!is_emulator)
        text_list_append(arena, loader, prefix);
    VECTOR_PUSH(arena, loader, path);
    if (is_emulator)
        text_list_add(arena, loader, "--emulator", command_quote(arena, prefix), NULL);
    return command_find(arena, path) || error_set(error, "cannot find the loader %s; 'make' builds it", path);
}

void sandbox_add_run_options(Context *context, TextList *loader) {
    Arena *arena = &context->arena;
    VECTOR_EACH (variable, &context->environment)
        VECTOR_PUSH(arena, loader, text_format(arena, "--env=%.*s", (int)strcspn(*variable, "="), *variable));
    text_list_add(arena, loader, "--signal-failures", "--dir", ".", NULL);
}

bool sandbox_check(Context *context, const Target *target, Error *error) {
    Arena *arena = &context->arena;
    const TextList *prefix = &target->run_prefix;
    TextList command;
    SuiteCommandResult result;
    if (!library_find_source(context, error) || !sandbox_find_runtime(target, error) ||
        !sandbox_find_loader(context, prefix, target_is_emulator(prefix), &command, error))
        return false;
    text_list_add(arena, &command, "--probe", target->sandbox.name, NULL);
    if (!context_execute(context, &command, NULL, SANDBOX_CHECK_SECONDS, &result, error))
        return false;
    const char *complaint = text_trim(arena, text_replace(arena, result.output, SANDBOX_TROUBLE_PREFIX, ""));
    return result.status == 0 ||
           error_set(error, "%s", *complaint ? complaint : "tcrun-sandbox cannot set up a sandbox here");
}
