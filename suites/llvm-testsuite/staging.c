#include "suites/llvm-testsuite/staging.h"

#include "suites/common/tests.h"
#include "support/command.h"
#include "support/tree.h"
#include "support/visible.h"

#include <fnmatch.h>
#include <string.h>

enum { NINJA_FILE_LIMIT = 1 << 30 };

// The value of a line that sets `variable`, without Ninja's escapes; or NULL.
static const char *staging_value(Arena *arena, Bytes line, const char *variable) {
    if (!text_starts_with(line.data, variable))
        return NULL;
    char *value = arena_allocate(arena, line.size), *end = value;
    for (size_t i = strlen(variable); i < line.size; i++) {
        i += line.data[i] == '$' && i + 1 < line.size;
        *end++ = line.data[i];
    }
    return value;
}

// Of a line that begins a build statement; NULL unless that is a custom command's.
static const char *staging_custom_output(Arena *arena, Bytes line) {
    static const char RULE[] = ": CUSTOM_COMMAND";
    const char *end = memmem(line.data, line.size, RULE, strlen(RULE));
    if (!end)
        return NULL;
    const char *outputs = staging_value(arena, (Bytes){line.data, (size_t)(end - line.data)}, "build "),
               *bar = strstr(outputs, " | ");
    return bar ? text_copy_range(arena, outputs, (size_t)(bar - outputs)) : outputs;
}

bool staging_read_commands(Arena *arena, const char *build, Table *commands, Error *error) {
    Arena file_arena = {0};
    Bytes rest = {"", 0}, line;
    bool done =
        file_read(&file_arena, path_join(arena, build, "build.ninja"), NINJA_FILE_LIMIT, &rest, error);
    // CMake sorts the variables of a link step, so its commands come before the name of its file.
    for (const char *latest = NULL, *output = NULL; done && bytes_next_line(&rest, &line);) {
        output = text_starts_with(line.data, "build ") ? staging_custom_output(arena, line) : output;
        const char *value = staging_value(arena, line, "  COMMAND = ");
        if (value && output)
            table_put(arena, commands, output, (void *)value);
        value = staging_value(arena, line, "  POST_BUILD = ");
        latest = value ? value : latest;
        TextList file = {0};
        if ((value = staging_value(arena, line, "  TARGET_FILE = ")))
            done = command_split(arena, value, &file, error);
        if (file.count == 1)
            table_put(arena, commands, file.items[0], (void *)latest);
    }
    arena_release(&file_arena);
    return done;
}

const char *staging_target(const Test *test, const char *name) {
    VECTOR_EACH (file, &test->files)
        if (name && text_equal(file->name, name))
            return file->target;
    return NULL;
}

void staging_add(Arena *arena, Test *test, const char *name, const char *target) {
    VECTOR_EACH (file, &test->files) {
        if (text_equal(file->name, name)) {
            file->target = target;
            return;
        }
    }
    VECTOR_PUSH(arena, &test->files, (TestFile){name, target});
}

void staging_remove(Test *test, const char *glob) {
    size_t kept = 0;
    VECTOR_EACH (file, &test->files)
        if (!file->target || fnmatch(glob, file->name, FNM_PATHNAME | FNM_PERIOD) != 0)
            test->files.items[kept++] = *file;
    test->files.count = kept;
}

static TextList staging_list(Arena *arena, Test *test, const char *directory) {
    TextList files = {0};
    Error error;
    if (!tree_list(arena, directory, "", TREE_ALL, &files, &error))
        tests_set_aside(arena, test, TEST_BROKEN, "%s", error.message);
    return files;
}

// False if `place` is not inside `directory`. A NULL target makes a directory.
static bool staging_add_place(Arena *arena, Test *test, const char *directory, const char *place,
                              const char *target) {
    const char *prefix = path_join(arena, directory, ""), *name;
    if (!tests_plain_directory(arena, place + (text_starts_with(place, prefix) ? strlen(prefix) : 0), &name,
                               &(Error){0}))
        return false;
    bool is_directory = !target || file_is_directory(target);
    if (*name)
        staging_add(arena, test, name, is_directory ? NULL : target);
    TextList files = target && is_directory ? staging_list(arena, test, target) : (TextList){0};
    VECTOR_EACH (file, &files)
        staging_add(arena, test, path_join(arena, name, *file), path_join(arena, target, *file));
    return true;
}

static bool staging_add_command(Arena *arena, Test *test, const char *directory, const TextList *command) {
    const char *const *words = command->items;
    if (command->count == 1 && text_equal(words[0], ":"))
        return true;
    if (command->count == 2 && text_equal(words[0], "cd"))
        return text_equal(words[1], directory);
    if (command->count < 4 || !text_equal(path_name(words[0]), "cmake") || !text_equal(words[1], "-E"))
        return false;
    if (text_equal(words[2], "create_symlink") || text_equal(words[2], "copy_directory") ||
        text_equal(words[2], "copy"))
        return command->count == 5 && words[3][0] == '/' &&
               staging_add_place(arena, test, directory, words[4], words[3]);
    bool understood = text_equal(words[2], "make_directory");
    for (size_t i = 3; understood && i < command->count; i++)
        understood = staging_add_place(arena, test, directory, words[i], NULL);
    return understood;
}

void staging_add_commands(Arena *arena, Test *test, const char *directory, const char *commands) {
    TextList words = {0}, command = {0};
    Error error;
    if (!command_split(arena, commands, &words, &error))
        tests_set_aside(arena, test, TEST_UNSUPPORTED, "its data is staged in an unknown way: %s",
                        error.message);
    VECTOR_PUSH(arena, &words, "&&");
    VECTOR_EACH (word, &words) {
        if (!text_equal(*word, "&&")) {
            VECTOR_PUSH(arena, &command, *word);
            continue;
        }
        if (!staging_add_command(arena, test, directory, &command))
            tests_set_aside(arena, test, TEST_UNSUPPORTED, "its data is staged in an unknown way: %s",
                            command_quote(arena, &command));
        command.count = 0;
    }
}

void staging_add_generated(Arena *arena, Test *test, const char *directory) {
    TextList files = staging_list(arena, test, directory);
    VECTOR_EACH (file, &files)
        if (!strstr(*file, "CMakeFiles/") && !text_ends_with(*file, ".cmake") &&
            !text_ends_with(*file, ".test"))
            staging_add(arena, test, *file, path_join(arena, directory, *file));
}
