#include "suites/lit/inputs.h"

#include "suites/common/source.h"
#include "suites/common/tests.h"
#include "support/command.h"
#include "support/fetch/download.h"

#include <fnmatch.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

// The build tree's own, or one on PATH, or the newest that Debian's llvm-N-tools installed.
static const char *inputs_find_program(Arena *arena, const char *root) {
    static const char *const DEBIAN[] = {"/usr/lib/llvm-[1-9][0-9]/bin/lit",
                                         "/usr/lib/llvm-[1-9][0-9]/build/utils/lit/lit.py"};
    const char *found = NULL;
    for (; !found && !text_equal(root, "/"); root = path_directory(arena, root))
        found = command_find(arena, path_join(arena, root, "bin/llvm-lit"));
    found = found ? found : command_find(arena, "lit");
    found = found ? found : command_find(arena, "llvm-lit");
    for (size_t i = 0; i < COUNT_OF(DEBIAN) && !found; i++) {
        glob_t debian = {0};
        if (glob(DEBIAN[i], 0, NULL, &debian) == 0)
            found = text_copy(arena, debian.gl_pathv[debian.gl_pathc - 1]);
        globfree(&debian);
    }
    return found;
}

static bool inputs_choose_program(SuiteContext *context, const char *root, SuiteSource *opened,
                                  Error *error) {
    const char *given = source_setting(context, "lit", NULL);
    opened->program = given ? command_find(context->arena, given) : inputs_find_program(context->arena, root);
    return opened->program ||
           error_set(error,
                     "cannot find %s; install llvm-22-tools, or set 'option = lit=PATH' under [suite lit]",
                     given ? given : "lit");
}

static bool inputs_is_configured(Arena *arena, const char *directory) {
    static const char *const NAMES[] = {"lit.site.cfg.py", "lit.site.cfg", "lit.cfg.py", "lit.cfg"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (file_exists(path_join(arena, directory, NAMES[i])))
            return true;
    return false;
}

// A test, or a path in a build directory that stands for one in the source: either lies below a
// configuration.
static bool inputs_is_part_of_suite(Arena *arena, const char *path) {
    if (file_is_directory(path) || fnmatch("*.tar*", path_name(path), 0) == 0)
        return false;
    while (!text_equal(path, "/"))
        if (inputs_is_configured(arena, path = path_directory(arena, path)))
            return true;
    return false;
}

static TextList inputs_split(Arena *arena, const char *source) {
    return !source || file_exists(source) || download_is_url(source) ? text_list_of(arena, source)
                                                                     : text_split(arena, source, ':');
}

bool inputs_open(SuiteContext *context, const char *source, SuiteSource *opened, Error *error) {
    static const SourceLayout LAYOUT = {
        .suite = "lit", .description = "a configured lit directory", .settings = "lit param subdirectory"};
    Arena *arena = context->arena;
    TextList sources = inputs_split(arena, source), roots = {0};
    VECTOR_EACH (each, &sources) {
        bool is_part = *each && **each && !text_equal(*each, "builtin") && !download_is_url(*each) &&
                       inputs_is_part_of_suite(arena, path_absolute(arena, *each));
        if (!source_open(context, &LAYOUT, is_part ? "/" : *each, opened, error))
            return false;
        VECTOR_PUSH(arena, &roots, is_part ? path_absolute(arena, *each) : opened->root);
    }
    opened->root = text_join(arena, &roots, ":");
    return inputs_choose_program(context, roots.count ? roots.items[0] : "/", opened, error);
}

// The top of an LLVM build stands for the tests of all its projects.
static void inputs_add_build(Arena *arena, const char *top, TextList *inputs) {
    static const char *const PLACES[] = {"test", "tools/*/test", "projects/*/test"};
    for (size_t i = 0; i < COUNT_OF(PLACES); i++) {
        glob_t found = {0};
        glob(path_join(arena, top, PLACES[i]), GLOB_ONLYDIR, NULL, &found);
        for (size_t n = 0; n < found.gl_pathc; n++)
            if (inputs_is_configured(arena, found.gl_pathv[n]))
                VECTOR_PUSH(arena, inputs, text_copy(arena, found.gl_pathv[n]));
        globfree(&found);
    }
}

// A build directory holds only the configuration, so --dir need not exist in it.
static bool inputs_add(SuiteContext *context, const char *root, TextList *inputs, Error *error) {
    Arena *arena = context->arena;
    size_t count = inputs->count;
    VECTOR_EACH (directory, &context->directories) {
        const char *plain;
        if (!tests_plain_directory(arena, *directory, &plain, error))
            return false;
        VECTOR_PUSH(arena, inputs, path_join(arena, root, plain));
    }
    if (inputs->count == count && !inputs_is_configured(arena, root) &&
        file_exists(path_join(arena, root, "bin/llvm-lit")))
        inputs_add_build(arena, root, inputs);
    if (inputs->count == count)
        VECTOR_PUSH(arena, inputs, root);
    return true;
}

bool inputs_list(SuiteContext *context, const SuiteSource *source, const char *subdirectory, TextList *inputs,
                 Error *error) {
    TextList roots = inputs_split(context->arena, source->root);
    VECTOR_EACH (top, &roots) {
        const char *root = *subdirectory ? path_join(context->arena, *top, subdirectory) : *top;
        if (*subdirectory && !file_is_directory(root))
            return error_set(error, "the lit directory %s does not exist", root);
        if (!inputs_add(context, root, inputs, error))
            return false;
    }
    return true;
}
