#include "suites/common/tests.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *extension;
    TestLanguage language;
} LANGUAGES[] = {
    {".c", TEST_LANGUAGE_C},     {".C", TEST_LANGUAGE_CXX},   {".cc", TEST_LANGUAGE_CXX},
    {".cpp", TEST_LANGUAGE_CXX}, {".cxx", TEST_LANGUAGE_CXX},
};

bool tests_language_of(const char *path, TestLanguage *language) {
    for (size_t i = 0; i < COUNT_OF(LANGUAGES); i++) {
        if (text_ends_with(path, LANGUAGES[i].extension)) {
            *language = LANGUAGES[i].language;
            return true;
        }
    }
    return false;
}

bool tests_chooses_standard(const char *flag, TestLanguage language) {
    flag += text_starts_with(flag, "--");
    return text_equal(flag, "-ansi") || (text_starts_with(flag, "-std=") &&
                                         (strstr(flag, "++") != NULL) == (language == TEST_LANGUAGE_CXX));
}

TextList tests_flags_for(Arena *arena, const TextList *flags, TestLanguage language) {
    TestLanguage other = language == TEST_LANGUAGE_C ? TEST_LANGUAGE_CXX : TEST_LANGUAGE_C;
    TextList kept = {0};
    VECTOR_EACH (flag, flags)
        if (tests_chooses_standard(*flag, language) || !tests_chooses_standard(*flag, other))
            VECTOR_PUSH(arena, &kept, *flag);
    return kept;
}

bool tests_examines(const Test *test, TestSubject subject) {
    VECTOR_EACH (check, &test->checks)
        if (check->subject == subject && !check->refusal)
            return true;
    return false;
}

const TestRun *tests_run_at(const Test *test, size_t index) {
    static const TestRun BARE = {0};
    return test->runs.count ? &test->runs.items[index] : &BARE;
}

const SuiteRequest *tests_request(const Test *test) {
    return test->extras ? test->extras->request : NULL;
}

const char *tests_origin(const Test *test) {
    return test->extras ? test->extras->origin : NULL;
}

TextList tests_variables(const Test *test) {
    return test->extras ? test->extras->variables : (TextList){0};
}

TestLanguage tests_link_language(const Test *test) {
    TestLanguage language = test->link_language;
    for (size_t i = 0; test->link_language == TEST_LANGUAGE_C && i < test->sources.count; i++)
        language = MAXIMUM(language, test->sources.items[i].language);
    return language;
}

static bool tests_have_language(const TestSourceList *sources, TestLanguage language) {
    VECTOR_EACH (source, sources)
        if (source->language == language)
            return true;
    return false;
}

bool tests_use_language(const Test *test, TestLanguage language) {
    for (size_t i = 0; test->extras && i < test->extras->libraries.count; i++)
        if (tests_have_language(&test->extras->libraries.items[i].sources, language))
            return true;
    return tests_link_language(test) == language || tests_have_language(&test->sources, language);
}

bool tests_selected(const SuiteContext *context, const char *name) {
    return !context->host.selects || context->host.selects(context->host.self, name);
}
FolderCache tests_folders(const SuiteContext *context) {
    return (FolderCache){context->arena, context->cache_directory, context->scratch_directory,
                         context->host.progress};
}

bool tests_set_aside(Arena *arena, Test *test, TestState state, const char *format, ...) {
    if (test->state != TEST_READY)
        return false;
    va_list arguments;
    va_start(arguments, format);
    test->state = state;
    test->reason = text_format_list(arena, format, arguments);
    va_end(arguments);
    return false;
}

void tests_require_compilers(Arena *arena, Test *test, const SuiteToolchain *toolchain) {
    if (tests_use_language(test, TEST_LANGUAGE_CXX) && toolchain->cxx.count == 0)
        tests_set_aside(arena, test, TEST_UNSUPPORTED, "%s has no C++ compiler; name one with --cxx",
                        toolchain->compiler);
    if (!tests_use_language(test, TEST_LANGUAGE_FORTRAN))
        return;
    if (toolchain->has_back_end)
        tests_set_aside(arena, test, TEST_UNSUPPORTED, "Fortran needs a one-step set, such as --opt O2");
    if (toolchain->fortran.count == 0)
        tests_set_aside(arena, test, TEST_UNSUPPORTED, "there is no Fortran compiler; name one with --fc");
}

void tests_note(Arena *arena, Test *test, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *note = text_format_list(arena, format, arguments);
    va_end(arguments);
    if (!text_list_contains(&test->notes, note))
        VECTOR_PUSH(arena, &test->notes, note);
}

static int tests_compare(const void *a, const void *b) {
    return strcmp(((const Test *)a)->name, ((const Test *)b)->name);
}

void tests_sort(TestList *tests) {
    if (tests->count == 0)
        return;
    qsort(tests->items, tests->count, sizeof(Test), tests_compare);
    size_t kept = 1;
    for (size_t i = 1; i < tests->count; i++)
        if (!text_equal(tests->items[i].name, tests->items[kept - 1].name))
            tests->items[kept++] = tests->items[i];
    tests->count = kept;
}

bool tests_plain_directory(Arena *arena, const char *given, const char **plain, Error *error) {
    TextList components = text_split(arena, given, '/'), kept = {0};
    VECTOR_EACH (component, &components)
        if (**component && !text_equal(*component, "."))
            VECTOR_PUSH(arena, &kept, *component);
    *plain = text_join(arena, &kept, "/");
    if (given[0] == '/' || text_list_contains(&kept, ".."))
        return error_set(error, "--dir %s: name a directory inside the suite, relative to its top", given);
    return true;
}

bool tests_directories(const SuiteContext *context, const char *root, const char *const *defaults,
                       TextList *directories, Error *error) {
    Arena *arena = context->arena;
    *directories = (TextList){0};
    VECTOR_EACH (given, &context->directories) {
        const char *plain;
        if (!tests_plain_directory(arena, *given, &plain, error))
            return false;
        if (!file_is_directory(path_join(arena, root, plain)))
            return error_set(error, "--dir %s: there is no such directory in %s", *given, root);
        VECTOR_PUSH(arena, directories, plain);
    }
    for (; context->directories.count == 0 && *defaults; defaults++)
        if (file_is_directory(path_join(arena, root, *defaults)))
            VECTOR_PUSH(arena, directories, *defaults);
    return true;
}

const char *tests_way_up(Arena *arena, const char *directory) {
    if (!directory)
        return ".";
    TextList steps = text_split(arena, directory, '/');
    VECTOR_EACH (step, &steps)
        *step = "..";
    return text_join(arena, &steps, "/");
}

bool tests_exited_cleanly(const TestOutcome *outcome) {
    return outcome->signal == 0 && outcome->exit_code == 0;
}
