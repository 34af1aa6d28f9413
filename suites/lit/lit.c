// Each test gets a lit of its own, so that limits, retries and shards work as in any suite, and each result
// is stored as it arrives. That lit loads the real configuration through one of ours, which moves the test's
// files out of the source and into its private directory.
#include "suites/common/source.h"
#include "suites/common/tests.h"
#include "suites/lit/listing.h"
#include "suites/lit/report.h"
#include "support/command.h"

#include <ctype.h>
#include <glob.h>
#include <string.h>

enum { LIT_LISTING_SECONDS = 1200, LIT_COMPLAINT_LIMIT = 1200 };

// Runs of all versions share the cache, so a change to the text needs a new name.
static const char SITE_DIRECTORY[] = "lit/site-1";
static const char SITE_CONFIG[] = "import os\n"
                                  "private, original = os.getcwd(), lit_config.params['tcrun_config']\n"
                                  "lit_config.load_config(config, original)\n"
                                  "config.test_source_root = lit_config.params['tcrun_source_root']\n"
                                  "config.test_exec_root = config.environment['TMPDIR'] = private\n";

// The build tree's own, or one on PATH, or the newest that Debian's llvm-N-tools installed.
static const char *lit_find_program(Arena *arena, const char *root) {
    const char *found = NULL;
    for (; !found && !text_equal(root, "/"); root = path_directory(arena, root))
        found = command_find(arena, path_join(arena, root, "bin/llvm-lit"));
    found = found ? found : command_find(arena, "lit");
    found = found ? found : command_find(arena, "llvm-lit");
    glob_t debian = {0};
    if (!found && glob("/usr/lib/llvm-[1-9][0-9]/build/utils/lit/lit.py", 0, NULL, &debian) == 0)
        found = text_copy(arena, debian.gl_pathv[debian.gl_pathc - 1]);
    globfree(&debian);
    return found;
}

static bool lit_choose_program(SuiteContext *context, SuiteSource *opened, Error *error) {
    const char *given = source_setting(context, "lit", NULL);
    opened->program =
        given ? command_find(context->arena, given) : lit_find_program(context->arena, opened->root);
    return opened->program ||
           error_set(error,
                     "cannot find %s; install llvm-14-tools, or set 'option = lit=PATH' under [suite lit]",
                     given ? given : "lit");
}

static bool lit_open(SuiteContext *context, const char *source, SuiteSource *opened, Error *error) {
    static const SourceLayout LAYOUT = {
        .suite = "lit", .description = "a configured lit directory", .settings = "lit param subdirectory"};
    if (!source_open(context, &LAYOUT, source, opened, error) || !lit_choose_program(context, opened, error))
        return false;
    bool varies = false;
    VECTOR_EACH (option, &context->options)
        varies |= strstr(*option, "{arch}") || strstr(*option, "{triple}");
    if (context->toolchain_count > 1 && !varies)
        return error_set(
            error,
            "lit=%s would run the same commands for every architecture; choose one with --arch, or tell them apart under [suite lit], as in 'option = subdirectory={arch}/test' or 'option = param=target={triple}'",
            source);
    const char *site = path_join(context->arena, context->cache_directory, SITE_DIRECTORY);
    return file_make_directories(site, error) && file_write(path_join(context->arena, site, "lit.site.cfg"),
                                                            SITE_CONFIG, strlen(SITE_CONFIG), error);
}

static const char *lit_expand(Arena *arena, const char *text, const SuiteToolchain *toolchain) {
    return text_replace(arena, text_replace(arena, text, "{arch}", toolchain->arch), "{triple}",
                        toolchain->triple);
}

// Python would otherwise leave compiled files in the source, and a killed lit its directory in /tmp.
static TextList lit_command(SuiteContext *context, const SuiteSource *source,
                            const SuiteToolchain *toolchain) {
    Arena *arena = context->arena;
    TextList command = {0};
    text_list_add(arena, &command, "/usr/bin/env", "LIT_PRESERVES_TMP=1",
                  text_format(arena, "PYTHONPYCACHEPREFIX=%s/lit/python", context->cache_directory),
                  source->program, NULL);
    VECTOR_EACH (option, &context->options)
        if (text_starts_with(*option, "param="))
            text_list_add(arena, &command, "--param", lit_expand(arena, strchr(*option, '=') + 1, toolchain),
                          NULL);
    return command;
}

// A build directory holds only the configuration, so --dir need not exist in it.
static bool lit_add_inputs(SuiteContext *context, const char *root, TextList *command, Error *error) {
    VECTOR_EACH (directory, &context->directories) {
        const char *plain;
        if (!tests_plain_directory(context->arena, *directory, &plain, error))
            return false;
        VECTOR_PUSH(context->arena, command, path_join(context->arena, root, plain));
    }
    if (!context->directories.count)
        VECTOR_PUSH(context->arena, command, root);
    return true;
}

static const char *lit_complaint(Arena *arena, const char *output) {
    TextList lines = text_split(arena, output, '\n'), kept = {0};
    VECTOR_EACH (line, &lines)
        if (**line && !strstr(*line, ": note: "))
            VECTOR_PUSH(arena, &kept, *line);
    const char *text = text_join(arena, &kept, "\n");
    return text + (strlen(text) > LIT_COMPLAINT_LIMIT ? strlen(text) - LIT_COMPLAINT_LIMIT : 0);
}

static bool lit_list(SuiteContext *context, const char *root, const TextList *lit, ListedTestList *listed,
                     Error *error) {
    Arena *arena = context->arena;
    TextList command = {0};
    text_list_append(arena, &command, lit);
    text_list_add(arena, &command, "--debug", "--show-suites", "--show-tests", NULL);
    SuiteCommandResult result;
    if (!lit_add_inputs(context, root, &command, error) ||
        !context->host.execute(context->host.self, &command, context->scratch_directory, LIT_LISTING_SECONDS,
                               &result, error))
        return false;
    if (result.status != 0)
        return error_set(error, "lit cannot list the tests of %s:\n%s", root,
                         lit_complaint(arena, result.output));
    const char *empty = strstr(result.output, "warning: input ");
    if (empty)
        return error_set(error, "--dir: lit says: %.*s", (int)strcspn(empty, "\n"), empty);
    return listing_read(arena, result.output, listed, error) ||
           error_set(error, "%s: %s", root, error->message);
}

static const char *lit_exact_pattern(Arena *arena, const char *name) {
    char *pattern = arena_allocate(arena, 2 * strlen(name) + 1), *end = pattern;
    for (; *name; *end++ = *name++)
        if (ispunct((unsigned char)*name))
            *end++ = '\\';
    return text_format(arena, "^%s$", pattern);
}

// A test need not be a file, as in a GoogleTest suite. It is then picked out of the nearest directory.
static Test lit_test(SuiteContext *context, const TextList *lit, const ListedTest *listed) {
    Arena *arena = context->arena;
    const char *root = listed->suite->source_root, *path = path_join(arena, root, listed->path);
    Test test = {.name = listed->name};
    text_list_append(arena, &test.command, lit);
    text_list_add(arena, &test.command, "--param",
                  text_format(arena, "tcrun_config=%s", listed->suite->config), "--param",
                  text_format(arena, "tcrun_source_root=%s", root), "-j1", "--succinct", "--no-progress-bar",
                  "--verbose", "--output", REPORT_FILE, NULL);
    if (!file_exists(path)) {
        text_list_add(arena, &test.command, "--filter", lit_exact_pattern(arena, test.name), NULL);
        while (strlen(path) > strlen(root) && !file_is_directory(path))
            path = path_directory(arena, path);
    }
    VECTOR_PUSH(arena, &test.command,
                text_format(arena, "%s/%s%s", context->cache_directory, SITE_DIRECTORY, path + strlen(root)));
    return test;
}

static bool lit_discover(SuiteContext *context, const SuiteSource *source, const SuiteToolchain *toolchain,
                         TestList *tests, Error *error) {
    Arena *arena = context->arena;
    const char *subdirectory = lit_expand(arena, source_setting(context, "subdirectory", ""), toolchain);
    const char *root = *subdirectory ? path_join(arena, source->root, subdirectory) : source->root;
    if (!file_is_directory(root))
        return error_set(error, "the lit directory for %s, %s, does not exist", toolchain->arch, root);
    TextList lit = lit_command(context, source, toolchain);
    ListedTestList listed = {0};
    if (!lit_list(context, root, &lit, &listed, error))
        return false;
    *tests = (TestList){0};
    VECTOR_EACH (test, &listed)
        if (tests_selected(context, test->name))
            VECTOR_PUSH(arena, tests, lit_test(context, &lit, test));
    tests_sort(tests);
    return true;
}

const Suite LIT_SUITE = {
    .name = "lit",
    .step_name = "lit",
    .summary = "a configured lit directory, such as libc++'s tests, with the compiler that it names",
    .timeout_seconds = 600,
    .builds_itself = true,
    .open = lit_open,
    .discover = lit_discover,
    .verify = report_judge,
};
