// The words that link and run a sandboxed program.
#include "runner/toolchain/platform/sandbox.h"

#include "runner/toolchain/platform/libcxx.h"
#include "runner/toolchain/platform/newlib.h"
#include "runner/toolchain/platform/sandbox_failures.h"
#include "runtime/sandbox/ending.h"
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

static bool sandbox_find_runtime(const Target *target, Error *error) {
    const char *files[] = {target->sandbox.runtime, target->sandbox.script};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (!file_exists(files[i]))
            return error_set(error, "cannot find the sandbox's runtime %s; 'make packages all' builds it",
                             files[i]);
    return true;
}

// tcrun-sandbox, with `prefix` where it belongs: an emulator behind it, and any other wrapper in front.
static bool sandbox_find_loader(Context *context, const TextList *prefix, bool is_emulator, TextList *loader,
                                Error *error) {
    Arena *arena = &context->arena;
    const char *path = path_join(arena, context->catalog.prefix, "bin/tcrun-sandbox");
    *loader = (TextList){0};
    if (!is_emulator)
        text_list_append(arena, loader, prefix);
    VECTOR_PUSH(arena, loader, path);
    if (is_emulator)
        text_list_add(arena, loader, "--emulator", command_quote(arena, prefix), NULL);
    return command_find(arena, path) || error_set(error, "cannot find the loader %s; 'make' builds it", path);
}

static const char *sandbox_triple(const Target *target) {
    return target->sandbox.triple;
}

// C's driver must not see these headers, some of which have the names of C's own.
static bool sandbox_add_cxx_library(Resolver *resolver, const Library *newlib) {
    Arena *arena = resolver->arena;
    Configuration *configuration = resolver->configuration;
    const Library *libcxx =
        library_provide(resolver, &LIBRARY_LIBCXX, configuration->settings->libcxx, newlib);
    if (!libcxx)
        return false;
    if (configuration->drivers[TEST_LANGUAGE_CXX].count)
        text_list_append(arena, &configuration->drivers[TEST_LANGUAGE_CXX], &libcxx->header_flags);
    text_list_add(arena, &configuration->platform.probe_link_flags,
                  text_format(arena, "-L%s", libcxx->probe_directory), LIBCXX_LINK_FLAG, NULL);
    text_list_add(arena, &configuration->platform.link_flags, text_format(arena, "-L%s", libcxx->directory),
                  LIBCXX_LINK_FLAG, NULL);
    resolver_record_file(resolver, "C++ library",
                         path_join(arena, libcxx->directory, LIBRARY_LIBCXX.archive));
    return true;
}

// The objects are of the native ELF class whatever the triple, so the host's driver links them. The judge
// reads every undefined symbol from the linker's complaints.
static bool sandbox_add_libraries(Resolver *resolver) {
    Arena *arena = resolver->arena;
    Configuration *configuration = resolver->configuration;
    Platform *platform = &configuration->platform;
    const TargetSandbox *sandbox = &resolver->target->sandbox;
    const Library *newlib = library_provide(resolver, &LIBRARY_NEWLIB, configuration->settings->newlib, NULL);
    if (!newlib)
        return false;
    memcpy(platform->linkers, platform->host->platform.linkers, sizeof platform->linkers);
    platform->probe_link_flags = sandbox_library_flags(arena, newlib->probe_directory);
    platform->link_flags = sandbox_library_flags(arena, newlib->directory);
    text_list_add(arena, &platform->link_flags, sandbox->runtime, "-T", sandbox->script,
                  "-Wl,--gc-sections,--eh-frame-hdr,--error-limit=0,--no-demangle", NULL);
    resolver_add_flags(resolver, &(DriverFlags){newlib->header_flags, configuration->settings->ldflags});
    resolver_record_file(resolver, "runtime", sandbox->runtime);
    resolver_record_file(resolver, "C library", configuration->settings->newlib);
    return !libcxx_is_wanted(configuration->settings, resolver->target) ||
           sandbox_add_cxx_library(resolver, newlib);
}

static bool sandbox_resolve_link(Resolver *resolver) {
    if (sandbox_find_runtime(resolver->target, resolver->error) && sandbox_add_libraries(resolver))
        return true;
    resolver->configuration->problem = text_copy(resolver->arena, resolver->error->message);
    return false;
}

// A test needs its variables, its working directory, and endings that cannot be mistaken.
static bool sandbox_resolve_run(Resolver *resolver) {
    Arena *arena = resolver->arena;
    if (!PLATFORM_SYSTEM.resolve_run(resolver))
        return false;
    TextList *loader = &resolver->configuration->platform.run_prefix, prefix = *loader;
    bool is_emulator = target_is_emulator(&prefix);
    if (!sandbox_find_loader(resolver->context, &prefix, is_emulator, loader, resolver->error))
        return false;
    resolver_record_file(resolver, "loader", loader->items[is_emulator ? 0 : prefix.count]);
    VECTOR_EACH (variable, &resolver->context->site->environment)
        VECTOR_PUSH(arena, loader, text_format(arena, "--env=%.*s", (int)strcspn(*variable, "="), *variable));
    text_list_add(arena, loader, "--signal-failures", "--dir", ".", NULL);
    return true;
}

const PlatformKind PLATFORM_SANDBOX = {
    .name = "sandbox",
    .translator_flag = "-sandbox",
    .directory_flag = "--dir",
    .is_trimmed = true,
    .triple = sandbox_triple,
    .resolve_link = sandbox_resolve_link,
    .resolve_run = sandbox_resolve_run,
    .amend = sandbox_failures_amend,
};

bool sandbox_check(Context *context, const ToolSettings *settings, const Target *target, Error *error) {
    Arena *arena = &context->arena;
    const TextList *prefix = &target->run_prefix;
    TextList command;
    SuiteCommandResult result;
    if (libcxx_is_wanted(settings, target) && !libcxx_find_source(arena, settings->libcxx, error))
        return false;
    if (!newlib_find_source(settings->newlib, error) || !sandbox_find_runtime(target, error) ||
        !sandbox_find_loader(context, prefix, target_is_emulator(prefix), &command, error))
        return false;
    text_list_add(arena, &command, "--probe", target->sandbox.name, NULL);
    if (!probe_execute(context, &command, NULL, SANDBOX_CHECK_SECONDS, &result, error))
        return false;
    const char *complaint = text_trim(arena, text_replace(arena, result.output, SANDBOX_TROUBLE_PREFIX, ""));
    return result.status == 0 ||
           error_set(error, "%s", *complaint ? complaint : "tcrun-sandbox cannot set up a sandbox here");
}
