#include "suites/dejagnu/runtest.h"

#include "suites/common/gcc_build.h"
#include "suites/common/source.h"
#include "support/command.h"

#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

// The engine's pipes move out of the way of all that runtest reads and prints. The init file goes by a
// descriptor, since runtest cannot load one whose path has a space.
static const char REDIRECTION[] =
    "exec \"$0\" \"$@\" 3<&0 4>&1 5<\"$TCRUN_WORKER/site.exp\" </dev/null >/dev/null";

// What "make check" would hand on from the user's environment, and the testsuites are known to read.
static const char *const INHERITED[] = {"DEJAGNU",        "GCC_TEST_",           "GCC_TORTURE_",
                                        "GXX_TESTSUITE_", "GFORTRAN_TESTSUITE_", "GUALITY_"};

// As config.sub would, so that patterns such as *-*-linux* match.
static const char *runtest_canonical_triplet(Arena *arena, const char *triple) {
    TextList parts = text_split(arena, triple, '-');
    if (parts.count > 3 || (parts.count == 3 && !text_equal(parts.items[1], "linux")))
        return triple;
    const char *processor = parts.items[0];
    bool is_pc = text_equal(processor, "x86_64") || (*processor == 'i' && text_ends_with(processor, "86"));
    return text_format(arena, "%s-%s%s", processor, is_pc ? "pc" : "unknown",
                       parts.count > 1 ? triple + strlen(processor) : "-none");
}

static void runtest_set(Arena *arena, SuiteHarness *harness, const char *name, const char *value) {
    VECTOR_PUSH(arena, &harness->variables, text_format(arena, "TCRUN_%s=%s", name, value));
}

// DejaGnu reads its commands as Tcl.
static const char *runtest_join(Arena *arena, const char *const *words, size_t count) {
    TextList quoted = {0};
    for (size_t i = 0; i < count; i++) {
        char *word = arena_allocate(arena, 2 * strlen(words[i]) + 1), *end = word;
        for (const char *next = words[i]; *next; *end++ = *next++)
            if (strchr(" \t\"$;[\\]{}", *next))
                *end++ = '\\';
        VECTOR_PUSH(arena, &quoted, *word ? word : "{}");
    }
    return text_join(arena, &quoted, " ");
}

// The words that name a compiler: its program, and where its parts are. The rest belong to the board, where
// the testsuite looks for flags.
static size_t runtest_driver_length(const TextList *driver) {
    size_t length = 0;
    while (length < driver->count &&
           (*driver->items[length] != '-' || text_starts_with(driver->items[length], "-B")))
        length++;
    return length;
}

static void runtest_set_drivers(Arena *arena, SuiteHarness *harness, const SuiteToolchain *toolchain) {
    const struct {
        const char *name;
        const TextList *words;
    } drivers[] = {{"CC", &toolchain->cc}, {"CXX", &toolchain->cxx}, {"FC", &toolchain->fortran}};
    for (size_t i = 0; i < COUNT_OF(drivers); i++)
        runtest_set(arena, harness, drivers[i].name,
                    runtest_join(arena, drivers[i].words->items, runtest_driver_length(drivers[i].words)));
    const TextList *own = text_equal(toolchain->tool, "g++") ? &toolchain->cxx : &toolchain->cc;
    const char *build = own->count ? gcc_build_of_driver(arena, own->items[0]) : NULL;
    runtest_set(arena, harness, "GCC_BUILD", build ? build : "");
    runtest_set(arena, harness, "TESTS_A_GCC", harness_tool_is_gcc(toolchain->tool) ? "1" : "0");
    size_t length = runtest_driver_length(own);
    runtest_set(arena, harness, "FLAGS",
                length < own->count ? runtest_join(arena, own->items + length, own->count - length) : "");
    runtest_set(arena, harness, "LINK_FLAGS",
                runtest_join(arena, toolchain->link_flags.items, toolchain->link_flags.count));
}

static void runtest_set_target(Arena *arena, SuiteHarness *harness, const SuiteToolchain *toolchain) {
    struct utsname system = {.machine = "unknown"};
    uname(&system);
    const TextList *prefix = &toolchain->run_prefix;
    const char *target = runtest_canonical_triplet(arena, toolchain->machine);
    bool is_native =
        text_starts_with(target, text_format(arena, "%s-", system.machine)) && strstr(target, "-linux");
    runtest_set(arena, harness, "HOST",
                is_native
                    ? target
                    : runtest_canonical_triplet(arena, text_format(arena, "%s-linux-gnu", system.machine)));
    runtest_set(arena, harness, "TARGET", target);
    runtest_set(arena, harness, "TARGET_ALIAS", toolchain->machine);
    runtest_set(arena, harness, "RUN_PREFIX", runtest_join(arena, prefix->items, prefix->count));
    runtest_set(arena, harness, "EMULATOR", prefix->count && !toolchain->is_wrapped ? prefix->items[0] : "");
    runtest_set(arena, harness, "TIME_SCALE",
                text_format(arena, "%.6e", toolchain->run_seconds / RUNTEST_PROGRAM_SECONDS));
}

static void runtest_inherit(Arena *arena, SuiteHarness *harness) {
    for (char **variable = environ; *variable; variable++)
        for (size_t i = 0; i < COUNT_OF(INHERITED); i++)
            if (text_starts_with(*variable, INHERITED[i]))
                VECTOR_PUSH(
                    arena, &harness->variables,
                    text_starts_with(*variable, "DEJAGNU=")
                        ? text_format(arena, "DEJAGNU=%s", path_absolute(arena, strchr(*variable, '=') + 1))
                        : *variable);
}

const SuiteHarness *runtest_harness(SuiteContext *context, const char *root, const SuiteToolchain *toolchain,
                                    const TextList *flags, Error *error) {
    Arena *arena = context->arena;
    const char *name = source_setting(context, "runtest", "runtest"), *program = command_find(arena, name);
    if (!program) {
        error_set(
            error,
            "cannot find %s; install dejagnu 1.6.3 or later, or set 'option = runtest=PATH' under [suite dejagnu]",
            name);
        return NULL;
    }
    SuiteHarness *harness = ARENA_NEW(arena, SuiteHarness);
    text_list_add(arena, &harness->command, "/bin/sh", "-c", REDIRECTION, program, "--local_init",
                  "/dev/fd/5", "--tool", toolchain->tool, "--srcdir", root,
                  text_format(arena, "--target_board=%s", toolchain->board), NULL);
    text_list_append(arena, &harness->command, flags);
    runtest_set(arena, harness, "WORKER", path_join(arena, context->data_directory, "dejagnu/worker"));
    runtest_set(arena, harness, "SOURCE", root);
    runtest_set_drivers(arena, harness, toolchain);
    runtest_set_target(arena, harness, toolchain);
    runtest_inherit(arena, harness);
    return harness;
}
