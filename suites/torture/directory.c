#include "suites/torture/directory.h"

#include "suites/common/tests.h"
#include "support/tree.h"

#include <fnmatch.h>
#include <string.h>

enum { DRIVER_SIZE_LIMIT = 1 << 20 };

static const char LIBRARY_SUFFIX[] = "-lib.c", CXX_DIRECTORY[] = "g++.dg";

static const DirectoryRule RULES[] = {
    {.directories = "gcc.c-torture/execute", .goal = TEST_GOAL_RUN, .warning_options = "-w"},
    {.directories = "gcc.c-torture/execute/ieee",
     .goal = TEST_GOAL_RUN,
     .flags = "-fno-inline",
     .conditional_flags = {{"ia32", "-ffloat-store"}, {"! signal", "-DSIGNAL_SUPPRESS"}},
     .warning_options = "-w",
     .ignores_directives = true},
    {.directories = "gcc.c-torture/execute/builtins",
     .goal = TEST_GOAL_RUN,
     .flags =
         "-fno-tree-dse -fno-tree-loop-distribute-patterns -fno-tracer -fno-ipa-ra -fno-inline-functions",
     .has_libraries = true,
     .warning_options = "-w",
     .ignores_directives = true},
    {.directories = "gcc.c-torture/compile", .goal = TEST_GOAL_COMPILE, .warning_options = "-w"},
    {.directories = "gcc.c-torture/unsorted",
     .goal = TEST_GOAL_COMPILE,
     .warning_options = "-w",
     .ignores_directives = true},
    {.directories = "@(gcc.dg?(/ipa|/tree-ssa)|gcc.target/@(aarch64|arm|i386|riscv))",
     .goal = TEST_GOAL_ASSEMBLY,
     .options = "-ansi",
     .warning_options = "-pedantic-errors"},
    {.directories = "@(gcc|g++).dg/torture", .goal = TEST_GOAL_ASSEMBLY},
    {.directories = CXX_DIRECTORY,
     .goal = TEST_GOAL_ASSEMBLY,
     .warning_options = "-pedantic-errors -Wno-long-long"},
};

// GCC moves its directories, one by one, from procedures that read .x files to those that read directives.
static bool directory_read_driver(Arena *arena, const char *path, Directory *directory, Error *error) {
    TextList lines;
    if (!file_read_lines(arena, path, DRIVER_SIZE_LIMIT, &lines, error))
        return false;
    VECTOR_EACH (each, &lines) {
        const char *line = text_trim(arena, *each);
        if (*line != '#' && (strstr(line, "dg-runtest") || strstr(line, "dg-test")))
            directory->ignores_scripts = true;
        if (text_starts_with(line, "c-torture ") || text_starts_with(line, "c-torture-execute "))
            directory->rule.ignores_directives = true;
    }
    directory->rule.ignores_directives &= !directory->ignores_scripts;
    return true;
}

// The driver of g++.dg also takes every directory below that has none of its own.
static DirectoryRule directory_rule(const char *name, bool has_driver) {
    if (!has_driver && text_starts_with(name, "g++.dg/") && !text_equal(name, "g++.dg/torture"))
        name = CXX_DIRECTORY;
    for (size_t i = 0; i < COUNT_OF(RULES); i++)
        if (fnmatch(RULES[i].directories, name, FNM_EXTMATCH) == 0)
            return RULES[i];
    return (DirectoryRule){.goal = TEST_GOAL_ASSEMBLY};
}

bool directory_read(Arena *arena, const char *root, const char *name, Directory *directory, Error *error) {
    *directory = (Directory){0};
    TextList drivers = {0};
    if (!tree_list(arena, root, name, TREE_TOP, &directory->files, error))
        return false;
    VECTOR_EACH (file, &directory->files)
        if (text_ends_with(*file, ".exp"))
            VECTOR_PUSH(arena, &drivers, *file);
    directory->rule = directory_rule(name, drivers.count);
    VECTOR_EACH (driver, &drivers) {
        if (!directory->rule.directories)
            directory->unknown_driver = path_name(*driver);
        if (!directory_read_driver(arena, path_join(arena, root, *driver), directory, error))
            return false;
    }
    return true;
}

// Other extensions, such as .cc, mark the additional sources of other tests.
bool directory_has_test(const Directory *directory, const char *name) {
    return (text_ends_with(name, ".c") || text_ends_with(name, ".C")) &&
           !(directory->rule.has_libraries && text_ends_with(name, LIBRARY_SUFFIX));
}

static TextList directory_words(Arena *arena, const char *text) {
    return text ? text_split(arena, text, ' ') : (TextList){0};
}

// Unlike a test's own standard, a directory's is only a default.
static void directory_apply_flags(const DirectoryRule *rule, Draft *draft) {
    Arena *arena = draft->arena;
    TextList options = directory_words(arena, rule->options);
    VECTOR_EACH (option, &options)
        if (!tests_chooses_standard(*option, draft->language) ||
            !dialect_of_user(draft->prober->toolchain, draft->language))
            VECTOR_PUSH(arena, &draft->options, *option);
    draft->warning_options = directory_words(arena, rule->warning_options);
    draft->directory_flags = directory_words(arena, rule->flags);
    for (size_t i = 0; i < COUNT_OF(rule->conditional_flags) && rule->conditional_flags[i].flag; i++) {
        bool holds;
        if (selector_holds(draft_subject(draft), rule->conditional_flags[i].selector, &holds, &(Error){0}) &&
            holds)
            VECTOR_PUSH(arena, &draft->directory_flags, rule->conditional_flags[i].flag);
    }
}

void directory_apply(const Directory *directory, Draft *draft) {
    const DirectoryRule *rule = &directory->rule;
    Error ignored;
    draft->test.goal = rule->goal;
    draft->ignores_directives = rule->ignores_directives;
    directory_apply_flags(rule, draft);
    const char *name = path_name(draft->path);
    draft_add_source(draft, name, &ignored);
    if (rule->has_libraries) {
        int stem = (int)(strrchr(name, '.') - name);
        draft_add_source(draft, text_format(draft->arena, "%.*s%s", stem, name, LIBRARY_SUFFIX), &ignored);
        draft_add_source(draft, "lib/main.c", &ignored);
    }
    draft->unknown_driver = directory->unknown_driver;
    if (directory->unknown_driver)
        tests_note(draft->arena, &draft->test, "not applied: the flags and default action of %s",
                   directory->unknown_driver);
}
