#include "suites/llvm-testsuite/compile_test.h"

#include "suites/common/tests.h"
#include "suites/llvm-testsuite/script.h"
#include "support/command.h"

#include <fnmatch.h>
#include <string.h>

static const char COMMAND_PREFIX[] = "-DCMD=";

// Its RUN line only gives lit something to run.
static bool compile_test_read_script(Arena *arena, const char *path, const char *saved, Test *test) {
    TextList lines, words = {0};
    if (!file_read_lines(arena, path, SCRIPT_SIZE_LIMIT, &lines, &(Error){0}))
        return false;
    while (lines.count && !*VECTOR_LAST(&lines))
        lines.count--;
    if (lines.count != 2 || fnmatch("RUN: %S/*dummy", lines.items[0], 0) != 0 ||
        !command_split(arena, lines.items[1], &words, &(Error){0}) || words.count < 4)
        return false;
    test->is_invalid = text_equal(words.items[1], "%b/not");
    const char *const *comparison = words.items + 1 + test->is_invalid;
    return words.count == 4U + test->is_invalid && text_equal(words.items[0], "VERIFY:") &&
           fnmatch("@(diff|cmp)", path_name(comparison[0]), FNM_EXTMATCH) == 0 &&
           text_ends_with(comparison[1], "-empty.reference.out") &&
           text_equal(comparison[2], path_join(arena, "%S", saved));
}

// The Fortran driver gets every source, even one in C.
static bool compile_test_read_command(Arena *arena, const char *root, const char *command, Test *test) {
    TextList words = {0}, compile = {0}, flags = {0};
    command_split(arena, command, &words, &(Error){0});
    VECTOR_EACH (word, &words)
        if (text_starts_with(*word, COMMAND_PREFIX) &&
            !command_split(arena, *word + strlen(COMMAND_PREFIX), &compile, &(Error){0}))
            return false;
    size_t next = 0;
    while (next < compile.count && !text_equal(compile.items[next], "-c"))
        next++;
    for (next++; next < compile.count; next++) {
        const char *word = compile.items[next];
        if (text_starts_with(word, path_join(arena, root, "")) && !file_is_directory(word))
            VECTOR_PUSH(arena, &test->sources, (TestSource){.path = word, .language = TEST_LANGUAGE_FORTRAN});
        else
            VECTOR_PUSH(arena, &flags, word);
    }
    VECTOR_PUSH(arena, &flags, "-J.");
    bool exist = test->sources.count > 0;
    VECTOR_EACH (source, &test->sources) {
        source->flags = flags;
        exist &= file_exists(source->path);
    }
    return exist && text_list_contains(&words, "-DALWAYS_SAVE_DIAGS=OFF");
}

bool compile_test_describe(Arena *arena, const char *root, const char *build, const Table *commands,
                           Test *test) {
    const char *saved = text_format(arena, "%s.out", test->name), *command = table_get(commands, saved);
    if (!command || !strstr(command, "/compile-save-diags.cmake"))
        return false;
    test->goal = TEST_GOAL_COMPILE;
    if (!compile_test_read_script(arena, text_format(arena, "%s/%s.test", build, test->name),
                                  path_name(saved), test))
        tests_set_aside(arena, test, TEST_UNSUPPORTED, "not understood: %s.test", path_name(test->name));
    if (!compile_test_read_command(arena, root, command, test))
        tests_set_aside(arena, test, TEST_UNSUPPORTED, "it is compiled in an unknown way: %s", command);
    return true;
}
