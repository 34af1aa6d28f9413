#include "suites/llvm-testsuite/options.h"

#include "suites/common/source.h"
#include "support/command.h"
#include "support/spelling.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { OPTIONS_CACHE_LIMIT = 1 << 20 };

// From a user these would have no effect, or would quietly make the tests other than the record says.
static const struct {
    const char *variable, *remedy;
} OWN_VARIABLES[] = {
    {"TEST_SUITE_SUBDIRS", "use --dir"},
    {"CMAKE_C_COMPILER", "use --cc"},
    {"CMAKE_CXX_COMPILER", "use --cxx"},
    {"CMAKE_Fortran_COMPILER", "use --fc"},
    {"CMAKE_TOOLCHAIN_FILE", "use --arch"},
    {"CMAKE_C_COMPILER_TARGET", "use --arch"},
    {"CMAKE_CXX_COMPILER_TARGET", "use --arch"},
    {"CMAKE_OSX_ARCHITECTURES", "use --arch"},
    {"CMAKE_SYSROOT", "use --cflags=--sysroot=DIR"},
    {"TEST_SUITE_RUN_UNDER", "use --run-under"},
    {"TEST_SUITE_REMOTE_HOST", "use --run-under"},
};

// The variable selects the references. Older branches leave it to us to define the macro of the same name.
static const struct {
    const char *name, *variable;
} SIZES[] = {{"small", "SMALL_PROBLEM_SIZE"}, {"default", NULL}, {"large", "LARGE_PROBLEM_SIZE"}};

// In the suite's settings, most variables only say where things are.
static const char RECORDED_SETTINGS[] =
    "@(CMAKE_@(C_FLAGS*|CXX_FLAGS*|BUILD_TYPE)|*_PROBLEM_SIZE|TEST_SUITE_RUN_BENCHMARKS)[:=]*";

static void options_add_variable(Arena *arena, CmakeOptions *options, const char *definition,
                                 bool is_recorded) {
    const char *word = text_format(arena, "-D%s", definition);
    VECTOR_PUSH(arena, &options->words, word);
    if (is_recorded)
        VECTOR_PUSH(arena, &options->recorded, word);
    if (fnmatch("TEST_SUITE_FORTRAN?(:*)=*", definition, FNM_EXTMATCH) == 0)
        options->wants_fortran = options_is_true(strchr(definition, '=') + 1);
}

bool options_is_true(const char *value) {
    return fnmatch("?(0|OFF|NO|FALSE|N|IGNORE|?(*-)NOTFOUND)", value, FNM_EXTMATCH | FNM_CASEFOLD) != 0;
}

static bool options_only_sets(Arena *arena, const char *path) {
    TextList lines = {0};
    bool only_sets = file_read_lines(arena, path, OPTIONS_CACHE_LIMIT, &lines, &(Error){0});
    VECTOR_EACH (line, &lines)
        only_sets &= !**line || **line == '#' || (text_starts_with(*line, "set(") && !strstr(*line, "ENV{"));
    return only_sets;
}

static bool options_add_cache(Arena *arena, const char *root, CmakeOptions *options, const char *name,
                              Error *error) {
    const char *folder = path_join(arena, root, "cmake/caches"), *prefix = path_join(arena, root, "");
    const char *places[] = {path_join(arena, root, name), path_join(arena, folder, name),
                            text_format(arena, "%s/%s.cmake", folder, name), name};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        char real[PATH_MAX];
        if (!realpath(places[i], real) || file_is_directory(real))
            continue;
        const char *path = text_copy(arena, real);
        bool is_inside = text_starts_with(path, prefix);
        text_list_add(arena, &options->words, "-C", path, NULL);
        text_list_add(arena, &options->recorded, "-C", is_inside ? path + strlen(prefix) : path, NULL);
        options->reads_more |= !is_inside && !options_only_sets(arena, path);
        return true;
    }
    return error_set(error, "-C %s: there is no such file here, in the suite, or in %s", name, folder);
}

static bool options_read_settings(SuiteContext *context, CmakeOptions *options, TextList *caches,
                                  Error *error) {
    Arena *arena = context->arena;
    TextList words = {0};
    VECTOR_EACH (option, &context->options)
        if (text_starts_with(*option, "cmake=") &&
            !command_split(arena, strchr(*option, '=') + 1, &words, error))
            return false;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (fnmatch("-[BGS]*", word, 0) == 0)
            return error_set(
                error,
                "suite llvm-testsuite: %s cannot go to CMake; tcrun chooses the directories and the generator",
                word);
        if (fnmatch("-[CD]*", word, 0) != 0) {
            VECTOR_PUSH(arena, &options->words, word);
            continue;
        }
        const char *value = word[2] || i + 1 == words.count ? word + 2 : words.items[++i];
        if (word[1] == 'C')
            VECTOR_PUSH(arena, caches, value);
        else
            options_add_variable(arena, options, value, fnmatch(RECORDED_SETTINGS, value, FNM_EXTMATCH) == 0);
    }
    return true;
}

bool options_read(SuiteContext *context, const char *root, CmakeOptions *options, Error *error) {
    Arena *arena = context->arena;
    TextList caches = {0};
    *options = (CmakeOptions){0};
    // Of two values for a variable, CMake takes the last on its command line, and the first in cache files.
    text_list_append(arena, &caches, &context->cmake_caches);
    if (!options_read_settings(context, options, &caches, error))
        return false;
    VECTOR_EACH (definition, &context->cmake_defines)
        options_add_variable(arena, options, *definition, true);
    VECTOR_EACH (name, &caches)
        if (!options_add_cache(arena, root, options, *name, error))
            return false;
    return true;
}

static void options_add_default(Arena *arena, TextList *lines, const char *variable, const char *value) {
    VECTOR_PUSH(arena, lines, text_format(arena, "set(%s \"%s\" CACHE STRING \"\")", variable, value));
}

static bool options_add_size(SuiteContext *context, const char *usual, TextList *lines, Error *error) {
    Arena *arena = context->arena;
    const char *size = source_setting(context, "size", usual);
    TextList names = {0};
    VECTOR_PUSH(arena, lines, "if(NOT DEFINED SMALL_PROBLEM_SIZE AND NOT DEFINED LARGE_PROBLEM_SIZE)");
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        VECTOR_PUSH(arena, &names, SIZES[i].name);
        if (SIZES[i].variable && text_equal(SIZES[i].name, size))
            options_add_default(arena, lines, SIZES[i].variable, "ON");
    }
    text_list_add(arena, lines, "endif()", "foreach(macro SMALL_PROBLEM_SIZE LARGE_PROBLEM_SIZE)",
                  "if(${macro})",
                  "set(CMAKE_C_FLAGS \"${CMAKE_C_FLAGS} -D${macro}\" CACHE STRING \"\" FORCE)",
                  "set(CMAKE_CXX_FLAGS \"${CMAKE_CXX_FLAGS} -D${macro}\" CACHE STRING \"\" FORCE)", "endif()",
                  "endforeach()", NULL);
    return text_list_contains(&names, size) ||
           error_set(error, "suite llvm-testsuite: %s", spelling_unknown(arena, "size", size, &names));
}

const char *options_last_cache(SuiteContext *context, const SuiteToolchain *toolchain, Error *error) {
    static const char *const LANGUAGES[] = {"C", "CXX", "Fortran"};
    Arena *arena = context->arena;
    TextList lines = {0};
    // After a space, CMake leaves a message on one line.
    for (size_t i = 0; i < COUNT_OF(OWN_VARIABLES); i++)
        VECTOR_PUSH(arena, &lines,
                    text_format(arena, "if(%s)\nmessage(FATAL_ERROR \" %s cannot go to CMake; %s\")\nendif()",
                                OWN_VARIABLES[i].variable, OWN_VARIABLES[i].variable,
                                OWN_VARIABLES[i].remedy));
    options_add_default(arena, &lines, "CMAKE_BUILD_TYPE", "Release");
    // Otherwise the set of tests would depend on this machine's processor, not on the target.
    options_add_default(arena, &lines, "X86CPU_ARCH", "unknown");
    // CMake would take these from the environment, and the record would not show it.
    options_add_default(arena, &lines, "CMAKE_EXE_LINKER_FLAGS", "");
    for (size_t i = 0; i < COUNT_OF(LANGUAGES); i++) {
        options_add_default(arena, &lines, text_format(arena, "CMAKE_%s_FLAGS", LANGUAGES[i]), "");
        if (!toolchain->is_cmake_set)
            options_add_default(arena, &lines, text_format(arena, "CMAKE_%s_FLAGS_RELEASE", LANGUAGES[i]),
                                "-DNDEBUG");
    }
    if (!options_add_size(context, toolchain->is_cmake_set ? "default" : "small", &lines, error))
        return NULL;
    return text_format(arena, "%s\n", text_join(arena, &lines, "\n"));
}
