#include "suites/llvm-testsuite/configure.h"

#include "suites/common/compiler.h"
#include "suites/common/tests.h"
#include "suites/llvm-testsuite/options.h"
#include "support/command.h"
#include "support/secret.h"
#include "support/tree.h"
#include "support/visible.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CONFIGURE_TIMEOUT_SECONDS = 3600, QUOTED_OUTPUT_LIMIT = 1200, CONFIGURE_CACHE_LIMIT = 64 << 20 };

// We measure sizes and times ourselves.
static const char *const FIXED_ARGUMENTS[] = {
    "-GNinja",
    "-Wno-dev",
    "-DCMAKE_SUPPRESS_REGENERATION=ON",
    "-DTEST_SUITE_COLLECT_CODE_SIZE=OFF",
    "-DTEST_SUITE_COLLECT_COMPILE_TIME=OFF",
};

// CMake's command line, but for the places that depend on the folder.
typedef struct CmakeCommand {
    TextList first;         // the program, and the user's words
    const char *last_cache; // the text of the cache file that follows those
    TextList last;
} CmakeCommand;

// CMake looks for an archiver beside the compiler, and the suite for a header near the Fortran compiler, but
// both see only our scripts.
static bool configure_add_hints(SuiteContext *context, const SuiteToolchain *toolchain, CmakeCommand *command,
                                Error *error) {
    Arena *arena = context->arena;
    VECTOR_PUSH(arena, &command->first,
                text_format(arena, "-DCMAKE_PROGRAM_PATH=%s", path_directory(arena, toolchain->cc.items[0])));
    char real[PATH_MAX];
    if (!toolchain->fortran.count || !realpath(toolchain->fortran.items[0], real))
        return true;
    TextList question = {0};
    text_list_append(arena, &question, &toolchain->fortran);
    VECTOR_PUSH(arena, &question, "-print-file-name=include/ISO_Fortran_binding.h");
    SuiteCommandResult answer;
    if (!context->host.execute(context->host.self, &question, context->scratch_directory,
                               CONFIGURE_TIMEOUT_SECONDS, &answer, error))
        return false;
    const char *header = text_trim(arena, answer.output);
    VECTOR_PUSH(arena, &command->first,
                text_format(arena, "-DTEST_SUITE_FORTRAN_ISO_C_HEADER_DIR=%s",
                            *header == '/'
                                ? path_directory(arena, header)
                                : path_join(arena, path_directory(arena, real), "../include/flang")));
    return true;
}

static bool configure_command(SuiteContext *context, const char *root, const SuiteToolchain *toolchain,
                              const TextList *directories, CmakeCommand *command, Error *error) {
    Arena *arena = context->arena;
    const char *cmake = command_find(arena, "cmake"), *ninja = command_find(arena, "ninja");
    if (!cmake || !ninja)
        return error_set(error,
                         "llvm-testsuite needs cmake and ninja: run 'apt-get install cmake ninja-build'");
    text_list_add(arena, &command->first, cmake, "-S", root,
                  text_format(arena, "-DCMAKE_MAKE_PROGRAM=%s", ninja), NULL);
    if (toolchain->run_prefix.count > 0)
        text_list_add(arena, &command->first, "-DCMAKE_SYSTEM_NAME=Linux",
                      text_format(arena, "-DCMAKE_SYSTEM_PROCESSOR=%.*s",
                                  (int)strcspn(toolchain->triple, "-"), toolchain->triple),
                      text_format(arena, "-DCMAKE_CROSSCOMPILING_EMULATOR=%s",
                                  text_join(arena, &toolchain->run_prefix, ";")),
                      NULL);
    if (directories->count)
        VECTOR_PUSH(arena, &command->last,
                    text_format(arena, "-DTEST_SUITE_SUBDIRS=%s", text_join(arena, directories, ";")));
    for (size_t i = 0; i < COUNT_OF(FIXED_ARGUMENTS); i++)
        VECTOR_PUSH(arena, &command->last, FIXED_ARGUMENTS[i]);
    command->last_cache = options_last_cache(context, toolchain, error);
    return command->last_cache && configure_add_hints(context, toolchain, command, error);
}

// A word such as -DROOT=/path makes the result depend on what is there. That covers the suite itself too,
// and the toolchain's fingerprint covers the compiler's directory as far as it matters.
static void configure_fingerprint_command(Fingerprint *key, const TextList *command) {
    fingerprint_list(key, command);
    VECTOR_EACH (word, command) {
        const char *equals = **word == '-' ? strchr(*word, '=') : NULL, *path = equals ? equals + 1 : *word;
        if (text_starts_with(*word, "-DCMAKE_PROGRAM_PATH="))
            continue;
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
    const TextList *lists[] = {command,
                               &toolchain->cc,
                               &toolchain->cxx,
                               &toolchain->link_flags,
                               &toolchain->run_prefix,
                               &toolchain->fortran};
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
                          CmakeCommand *parts, Configured *configured, Error *error) {
    Arena *arena = context->arena;
    TextList *command = &parts->first;
    const char *last_cache = path_join(arena, configured->folder.directory, "tcrun.cmake");
    const char *query = path_join(arena, configured->build, ".cmake/api/v1/query");
    progress_notice(&context->host.progress, "configuring %s for %s with %s", root, toolchain->arch,
                    toolchain->compiler);
    text_list_add(arena, command, "-C", last_cache, "-B", configured->build, NULL);
    text_list_append(arena, command, &parts->last);
    SuiteCommandResult result;
    if (!file_make_directories(query, error) ||
        !file_write(path_join(arena, query, "codemodel-v2"), "", 0, error) ||
        !file_write(last_cache, parts->last_cache, strlen(parts->last_cache), error) ||
        !configure_wrap_driver(arena, configured, "Fortran", &toolchain->fortran,
                               &toolchain->fortran_link_flags, command, error) ||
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
            text_ends_with(*file, ".ninja") || text_ends_with(*file, "/CMakeCache.txt"))
            fingerprint_file(&state, *file);
    fingerprint_directory(&state, path_join(arena, configured->build, ".cmake"), TREE_VISIBLE);
    return fingerprint_name(arena, &state);
}

bool configure_suite(SuiteContext *context, const char *root, const SuiteToolchain *toolchain,
                     const TextList *directories, Configured *configured, Error *error) {
    Arena *arena = context->arena;
    CmakeOptions options;
    CmakeCommand command = {0};
    Fingerprint key = {0};
    if (!options_read(context, root, &options, error) ||
        !configure_command(context, root, toolchain, directories, &command, error) ||
        !compiler_fingerprint(context, toolchain, &key, error))
        return false;
    text_list_append(arena, &command.first, &options.words);
    configure_fingerprint_command(&key, &command.first);
    fingerprint_text(&key, command.last_cache);
    fingerprint_list(&key, &command.last);
    configure_fingerprint_environment(arena, &key);
    key.uncertain |= options.reads_more || configure_has_secret(arena, toolchain, &command.first);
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

bool configure_read_variables(Arena *arena, const Configured *configured, Table *variables, Error *error) {
    TextList lines;
    if (!file_read_lines(arena, path_join(arena, configured->build, "CMakeCache.txt"), CONFIGURE_CACHE_LIMIT,
                         &lines, error))
        return false;
    VECTOR_EACH (line, &lines)
        if (!strchr("#/", **line) && strchr(*line, '='))
            table_put(arena, variables, text_copy_range(arena, *line, strcspn(*line, ":=")),
                      strchr(*line, '=') + 1);
    return true;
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
