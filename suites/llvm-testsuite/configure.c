#include "suites/llvm-testsuite/configure.h"

#include "suites/common/compiler.h"
#include "suites/common/source.h"
#include "suites/common/tests.h"
#include "support/command.h"
#include "support/secret.h"
#include "support/spelling.h"
#include "support/tree.h"
#include "support/visible.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CONFIGURE_TIMEOUT_SECONDS = 3600, QUOTED_OUTPUT_LIMIT = 1200 };

static const char *const FIXED_ARGUMENTS[] = {
    "-GNinja",
    "-Wno-dev",
    "-DCMAKE_BUILD_TYPE=Release",
    "-DCMAKE_C_FLAGS_RELEASE=-DNDEBUG",
    "-DCMAKE_CXX_FLAGS_RELEASE=-DNDEBUG",
    "-DCMAKE_EXE_LINKER_FLAGS=",
    "-DCMAKE_SUPPRESS_REGENERATION=ON",
    "-DTEST_SUITE_COLLECT_CODE_SIZE=OFF",
    "-DTEST_SUITE_COLLECT_COMPILE_TIME=OFF",
    // Otherwise the set of tests would depend on this machine's processor, not on the target.
    "-DX86CPU_ARCH=unknown",
};

// From a user these would have no effect, or would quietly make the tests other than the record says.
static const struct {
    const char *glob, *remedy;
} OWN_ARGUMENTS[] = {
    {"TEST_SUITE_SUBDIRS[:=]*", "use --dir"},
    {"@(SMALL|LARGE)_PROBLEM_SIZE[:=]*", "use the option size=small, size=default or size=large"},
    {"CMAKE_@(C_COMPILER|CXX_COMPILER|TOOLCHAIN_FILE)[:=]*", "use --cc, --llvm or --arch"},
    {"CMAKE_@(C_FLAGS*|CXX_FLAGS*|BUILD_TYPE)[:=]*", "use --opt or --cflags"},
    {"TEST_SUITE_@(RUN_UNDER|REMOTE_HOST)[:=]*", "use --run-under"},
    {"-[BGS]*", "tcrun chooses the directories and the generator"},
};

// The variable selects the references. Older branches leave it to us to define the macro of the same name.
static const struct {
    const char *name, *variable;
} SIZES[] = {{"small", "SMALL_PROBLEM_SIZE"}, {"default", NULL}, {"large", "LARGE_PROBLEM_SIZE"}};

static bool configure_size(SuiteContext *context, TextList *arguments, Error *error) {
    Arena *arena = context->arena;
    const char *size = source_setting(context, "size", SIZES[0].name);
    TextList names = {0};
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        VECTOR_PUSH(arena, &names, SIZES[i].name);
        if (!text_equal(SIZES[i].name, size))
            continue;
        const char *macro = SIZES[i].variable ? text_format(arena, "-D%s", SIZES[i].variable) : "";
        text_list_add(arena, arguments, text_format(arena, "-DCMAKE_C_FLAGS=%s", macro),
                      text_format(arena, "-DCMAKE_CXX_FLAGS=%s", macro), NULL);
        if (*macro)
            VECTOR_PUSH(arena, arguments, text_format(arena, "%s=ON", macro));
        return true;
    }
    return error_set(error, "suite llvm-testsuite: %s", spelling_unknown(arena, "size", size, &names));
}

static bool configure_check_argument(const char *argument, Error *error) {
    const char *setting = argument + (text_starts_with(argument, "-D") ? 2 : 0);
    for (size_t i = 0; i < COUNT_OF(OWN_ARGUMENTS); i++)
        if (fnmatch(OWN_ARGUMENTS[i].glob, setting, FNM_EXTMATCH) == 0)
            return error_set(error, "suite llvm-testsuite: %s cannot go to CMake; %s", argument,
                             OWN_ARGUMENTS[i].remedy);
    return true;
}

static bool configure_user_arguments(SuiteContext *context, TextList *command, Error *error) {
    TextList arguments = {0};
    VECTOR_EACH (option, &context->options)
        if (text_starts_with(*option, "cmake=") &&
            !command_split(context->arena, strchr(*option, '=') + 1, &arguments, error))
            return false;
    VECTOR_EACH (argument, &arguments)
        if (!configure_check_argument(*argument, error))
            return false;
    text_list_append(context->arena, command, &arguments);
    return true;
}

// Everything on CMake's command line but the places that depend on the folder.
static bool configure_command(SuiteContext *context, const char *root, const SuiteToolchain *toolchain,
                              const TextList *directories, TextList *command, Error *error) {
    Arena *arena = context->arena;
    const char *cmake = command_find(arena, "cmake"), *ninja = command_find(arena, "ninja");
    if (!cmake || !ninja)
        return error_set(error,
                         "llvm-testsuite needs cmake and ninja: run 'apt-get install cmake ninja-build'");
    text_list_add(arena, command, cmake, "-S", root, text_format(arena, "-DCMAKE_MAKE_PROGRAM=%s", ninja),
                  text_format(arena, "-DTEST_SUITE_SUBDIRS=%s", text_join(arena, directories, ";")), NULL);
    for (size_t i = 0; i < COUNT_OF(FIXED_ARGUMENTS); i++)
        VECTOR_PUSH(arena, command, FIXED_ARGUMENTS[i]);
    if (toolchain->run_prefix.count > 0)
        text_list_add(arena, command, "-DCMAKE_SYSTEM_NAME=Linux",
                      text_format(arena, "-DCMAKE_SYSTEM_PROCESSOR=%.*s",
                                  (int)strcspn(toolchain->triple, "-"), toolchain->triple),
                      text_format(arena, "-DCMAKE_CROSSCOMPILING_EMULATOR=%s",
                                  text_join(arena, &toolchain->run_prefix, ";")),
                      NULL);
    return configure_size(context, command, error) && configure_user_arguments(context, command, error);
}

// A word such as -DROOT=/path makes the result depend on what is there. That covers the suite itself too.
static void configure_fingerprint_command(Fingerprint *key, const TextList *command) {
    fingerprint_list(key, command);
    VECTOR_EACH (word, command) {
        const char *equals = **word == '-' ? strchr(*word, '=') : NULL, *path = equals ? equals + 1 : *word;
        if (*path == '/' && file_is_directory(path))
            fingerprint_directory(key, path, TREE_VISIBLE);
        else if (*path == '/')
            fingerprint_file(key, path);
    }
}

// CMake reads its own variables from the environment, and looks for programs on PATH.
static void configure_fingerprint_environment(Arena *arena, Fingerprint *key) {
    for (char **variable = environ; *variable; variable++)
        if (text_starts_with(*variable, "CMAKE_"))
            fingerprint_text(key, *variable);
    const char *search = getenv("PATH");
    TextList directories = text_split(arena, search ? search : "", ':');
    VECTOR_EACH (directory, &directories) {
        TextList programs = {0};
        if (**directory == '/' && file_is_directory(*directory))
            tree_list(arena, "", *directory, TREE_TOP, &programs, &(Error){0});
        fingerprint_list(key, &programs);
    }
}

// CMake writes down all that it is told, so a configuration with a secret must not outlast the run.
static bool configure_has_secret(Arena *arena, const SuiteToolchain *toolchain, const TextList *command) {
    const TextList *lists[] = {command, &toolchain->cc, &toolchain->cxx, &toolchain->link_flags,
                               &toolchain->run_prefix};
    SecretList secrets = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        secrets_find(arena, &secrets, lists[i]);
    return secrets.count > 0;
}

// CMake gets each driver as a script, so that the toolchain's words never mix with the suite's flags.
static bool configure_wrap_driver(Arena *arena, const Configured *configured, const char *language,
                                  const TextList *driver, const TextList *link_flags, TextList *command,
                                  Error *error) {
    if (driver->count == 0)
        return true;
    const char *path = text_format(arena, "%s/driver-%s", configured->folder.directory, language);
    const char *quoted = command_quote(arena, driver);
    const char *script = text_format(arena,
                                     "#!/bin/sh\n"
                                     "for word; do case $word in -c | -E | -S) exec %s \"$@\" ;; esac; done\n"
                                     "exec %s \"$@\" %s\n",
                                     quoted, quoted, command_quote(arena, link_flags));
    VECTOR_PUSH(arena, command, text_format(arena, "-DCMAKE_%s_COMPILER=%s", language, path));
    return file_write(path, script, strlen(script), error) &&
           (chmod(path, 0755) == 0 || error_set_system(error, "cannot make %s executable", path));
}

// The part of a tool's output that tells what went wrong.
static const char *configure_complaint(Arena *arena, const char *output, const char *marker) {
    const char *start = strstr(output, marker);
    size_t length = strlen(output);
    if (!start)
        start = output + length - MINIMUM(length, QUOTED_OUTPUT_LIMIT);
    return visible_shorten(arena, text_trim(arena, start), QUOTED_OUTPUT_LIMIT);
}

static bool configure_run(SuiteContext *context, const char *root, const SuiteToolchain *toolchain,
                          TextList *command, Configured *configured, Error *error) {
    Arena *arena = context->arena;
    const char *query = path_join(arena, configured->build, ".cmake/api/v1/query");
    progress_notice(&context->host.progress, "configuring %s for %s with %s", root, toolchain->arch,
                    toolchain->compiler);
    text_list_add(arena, command, "-B", configured->build, NULL);
    SuiteCommandResult result;
    if (!file_make_directories(query, error) ||
        !file_write(path_join(arena, query, "codemodel-v2"), "", 0, error) ||
        !configure_wrap_driver(arena, configured, "C", &toolchain->cc, &toolchain->link_flags, command,
                               error) ||
        !configure_wrap_driver(arena, configured, "CXX", &toolchain->cxx, &toolchain->link_flags, command,
                               error) ||
        !context->host.execute(context->host.self, command, configured->build, CONFIGURE_TIMEOUT_SECONDS,
                               &result, error))
        return false;
    if (result.status != 0)
        return error_set(error, "CMake cannot configure %s for %s (its logs are in %s/CMakeFiles):\n%s", root,
                         toolchain->arch, configured->build,
                         configure_complaint(arena, result.output, "CMake Error"));
    return true;
}

// The .test files are the list of tests, so a remembered configuration that has lost one must not be used.
static const char *configure_state(Arena *arena, const Configured *configured) {
    Fingerprint state = {0};
    TextList files = {0};
    tree_list(arena, "", configured->build, TREE_VISIBLE, &files, &(Error){0});
    VECTOR_EACH (file, &files)
        if (text_ends_with(*file, ".test") || text_ends_with(*file, ".cfg") ||
            text_ends_with(*file, ".ninja"))
            fingerprint_file(&state, *file);
    fingerprint_directory(&state, path_join(arena, configured->build, ".cmake"), TREE_VISIBLE);
    return fingerprint_name(arena, &state);
}

bool configure_suite(SuiteContext *context, const char *root, const SuiteToolchain *toolchain,
                     const TextList *directories, Configured *configured, Error *error) {
    Arena *arena = context->arena;
    TextList command = {0};
    Fingerprint key = {0};
    if (!configure_command(context, root, toolchain, directories, &command, error) ||
        !compiler_fingerprint(context, toolchain, &key, error))
        return false;
    configure_fingerprint_command(&key, &command);
    configure_fingerprint_environment(arena, &key);
    key.uncertain |= configure_has_secret(arena, toolchain, &command);
    CacheFolder *folder = &configured->folder;
    FolderCache folders = tests_folders(context);
    if (!cache_folder_open(&folders, "cmake", &key, folder, error))
        return false;
    configured->build = path_join(arena, folder->directory, "build");
    if (folder->seal && text_equal(folder->seal, configure_state(arena, configured)))
        return true;
    if (cache_folder_clear(arena, folder, error) &&
        configure_run(context, root, toolchain, &command, configured, error) &&
        cache_folder_seal(arena, folder, configure_state(arena, configured), error))
        return true;
    cache_folder_close(folder);
    return false;
}

bool configure_generate(SuiteContext *context, const Configured *configured, const char *target,
                        const char **failure, Error *error) {
    Arena *arena = context->arena;
    TextList command = {0};
    text_list_add(arena, &command, command_find(arena, "ninja"), "-j1", "--", target, NULL);
    SuiteCommandResult result;
    if (!context->host.execute(context->host.self, &command, configured->build, CONFIGURE_TIMEOUT_SECONDS,
                               &result, error))
        return false;
    *failure =
        result.status == 0
            ? NULL
            : visible_text(arena, bytes_of_text(configure_complaint(arena, result.output, "FAILED:")), "");
    return true;
}
