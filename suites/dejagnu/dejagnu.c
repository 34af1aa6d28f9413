// Any DejaGnu testsuite, run by DejaGnu itself: long-lived runtest workers take its test files from the
// engine.
#include "suites/common/gcc_build.h"
#include "suites/common/gcc_tree.h"
#include "suites/common/source.h"
#include "suites/dejagnu/discovery.h"
#include "suites/dejagnu/options.h"
#include "suites/dejagnu/report.h"
#include "suites/dejagnu/runtest.h"

// A tree has its testsuite at its top, or under a tool's name, or as GCC does for all its compilers.
static const char *dejagnu_testsuite(Arena *arena, const char *top, const char *tool) {
    const char *places[] = {"testsuite", path_join(arena, tool, "testsuite"), "gcc/testsuite"};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (file_is_directory(path_join(arena, top, places[i])))
            return path_join(arena, top, places[i]);
    return top;
}

static bool dejagnu_open(SuiteContext *context, const char *source, SuiteSource *opened, Error *error) {
    SourceLayout layout = {.suite = "dejagnu",
                           .description = "a GCC tree or build, a DejaGnu testsuite, or an archive of one",
                           .settings = "runtest"};
    // A few of GCC's tests read its own sources.
    text_list_add(context->arena, &layout.archive_parts, "gcc/BASE-VER", "gcc/dumpfile.c*",
                  "gcc/common/config/i386/*", "bfd/development.sh", "ld/configure.tgt", "testsuite/*", NULL);
    const char *build = source ? gcc_build_at(context->arena, source) : NULL;
    if ((build && !gcc_build_find_testsuite(context->arena, build, &source, error)) ||
        (!source && !gcc_tree_find_installed(context->arena, "dejagnu", &source, error)) ||
        !source_open(context, &layout, source, opened, error))
        return false;
    const char *version =
        gcc_tree_version(context->arena, dejagnu_testsuite(context->arena, opened->root, "gcc"));
    if (version && text_equal(opened->version, "unknown"))
        opened->version = version;
    return true;
}

static bool dejagnu_discover(SuiteContext *context, const SuiteSource *source,
                             const SuiteToolchain *toolchain, TestList *tests, Error *error) {
    Arena *arena = context->arena;
    const char *root = dejagnu_testsuite(arena, source->root, toolchain->tool);
    HarnessSettings settings;
    ExpFileList files = {0};
    if (!options_settle(arena, context->harness, &settings, error))
        return false;
    VECTOR_PUSH(arena, &settings.tools, toolchain->tool);
    const SuiteHarness *harness = runtest_harness(context, root, toolchain, &settings.flags, error);
    if (!harness ||
        !exp_files_find(arena, root, toolchain->tool, &settings.tools, &settings.parts, &files, error))
        return false;
    size_t kept = 0;
    VECTOR_EACH (file, &files)
        if (!context->only_parts || text_list_contains(context->only_parts, file->path))
            files.items[kept++] = *file;
    files.count = kept;
    return discovery_list(context, harness, toolchain, &files, tests, error);
}

const Suite DEJAGNU_SUITE = {
    .name = "dejagnu",
    .step_name = "dejagnu",
    .summary = "all of GCC's 'make check', or any DejaGnu testsuite, through runtest",
    .timeout_seconds = RUNTEST_PROGRAM_SECONDS,
    .settle_harness = options_settle,
    .open = dejagnu_open,
    .discover = dejagnu_discover,
    .report = report_checks,
};
