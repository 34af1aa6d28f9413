#include "suites/llvm-testsuite/codemodel.h"

#include "suites/common/tests.h"
#include "support/command.h"
#include "support/tree.h"

#include <jansson.h>
#include <string.h>

static const char *const HARNESS_DIRECTORIES[] = {"tools", "litsupport"};
// Sources that CMake hands to the linker as they are, unless they are given a language.
static const char *const PREBUILT_EXTENSIONS[] = {".o", ".a", ".so", ".bc"};
static const char *const LANGUAGES[] = {
    [TEST_LANGUAGE_C] = "C", [TEST_LANGUAGE_CXX] = "CXX", [TEST_LANGUAGE_FORTRAN] = "Fortran"};
// How CMake names the directory of a Fortran target's modules.
static const char *const MODULE_FLAGS[] = {"-J", "-module-dir"};

typedef struct Codemodel {
    Arena *arena;
    const char *root, *reply;
    const json_t *directories;
    Table targets;   // the index entry of each target, by id
    Table libraries; // those that have been read, likewise
    Error *error;
} Codemodel;

#define JSON_EACH(item, object, key) \
    for (size_t item##_index = 0; ((item) = json_array_get(json_object_get(object, key), item##_index)); \
         item##_index++)

bool codemodel_is_harness(const char *directory) {
    for (size_t i = 0; i < COUNT_OF(HARNESS_DIRECTORIES); i++) {
        size_t length = strlen(HARNESS_DIRECTORIES[i]);
        if (text_starts_with(directory, HARNESS_DIRECTORIES[i]) &&
            (!directory[length] || directory[length] == '/'))
            return true;
    }
    return false;
}

// "" if the member is absent. The text belongs to the object.
static const char *codemodel_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static const json_t *codemodel_indexed(const json_t *array, const json_t *object, const char *key) {
    const json_t *index = json_object_get(object, key);
    return index ? json_array_get(array, (size_t)json_integer_value(index)) : NULL;
}

static json_t *codemodel_load(const Codemodel *model, const char *name) {
    json_error_t problem;
    const char *path = path_join(model->arena, model->reply, name);
    json_t *document = json_load_file(path, 0, &problem);
    if (!document)
        error_set(model->error, "cannot read CMake's reply %s: %s", path, problem.text);
    return document;
}

static const char *codemodel_directory(const Codemodel *model, const json_t *entry) {
    return codemodel_text(codemodel_indexed(model->directories, entry, "directoryIndex"), "build");
}

static void codemodel_add_fragment(const Codemodel *model, Test *test, const json_t *fragment,
                                   TextList *flags) {
    Error error;
    if (!command_split(model->arena, codemodel_text(fragment, "fragment"), flags, &error))
        tests_set_aside(model->arena, test, TEST_UNSUPPORTED, "its flags are not understood: %s",
                        error.message);
}

static bool codemodel_language(const json_t *object, TestLanguage *language) {
    for (*language = 0; *language < COUNT_OF(LANGUAGES); ++*language)
        if (text_equal(codemodel_text(object, "language"), LANGUAGES[*language]))
            return true;
    *language = TEST_LANGUAGE_C;
    return false;
}

// Under Ninja, CMake has all Fortran preprocessed. The modules go where we build.
static TextList codemodel_fortran_flags(Arena *arena, const TextList *given) {
    TextList flags = text_list_of(arena, "-cpp");
    text_list_append(arena, &flags, given);
    VECTOR_EACH (flag, &flags) {
        for (size_t i = 0; i < COUNT_OF(MODULE_FLAGS); i++) {
            if (text_starts_with(*flag, MODULE_FLAGS[i]) && !text_equal(*flag, MODULE_FLAGS[i])) {
                *flag = text_format(arena, "%s.", MODULE_FLAGS[i]);
                return flags;
            }
        }
    }
    return flags;
}

// In the order in which CMake itself passes them.
static TextList codemodel_compile_flags(const Codemodel *model, Test *test, const json_t *group) {
    Arena *arena = model->arena;
    TextList flags = {0};
    const json_t *item;
    JSON_EACH (item, group, "defines")
        VECTOR_PUSH(arena, &flags, text_format(arena, "-D%s", codemodel_text(item, "define")));
    JSON_EACH (item, group, "includes")
        text_list_add(arena, &flags, json_is_true(json_object_get(item, "isSystem")) ? "-isystem" : "-I",
                      text_copy(arena, codemodel_text(item, "path")), NULL);
    JSON_EACH (item, group, "compileCommandFragments")
        codemodel_add_fragment(model, test, item, &flags);
    return flags;
}

static void codemodel_add_source(const Codemodel *model, Test *test, const json_t *target,
                                 const json_t *entry) {
    Arena *arena = model->arena;
    const char *path = path_join(arena, model->root, codemodel_text(entry, "path"));
    const json_t *group =
        codemodel_indexed(json_object_get(target, "compileGroups"), entry, "compileGroupIndex");
    TestSource source = {.path = path};
    bool foreign = group && !codemodel_language(group, &source.language);
    for (size_t i = 0; !group && i < COUNT_OF(PREBUILT_EXTENSIONS); i++)
        foreign |= text_ends_with(path, PREBUILT_EXTENSIONS[i]);
    if (foreign) {
        tests_set_aside(arena, test, TEST_UNSUPPORTED, "its source %s is not C, C++ or Fortran",
                        path_name(path));
    } else if (group && json_is_true(json_object_get(entry, "isGenerated"))) {
        tests_set_aside(arena, test, TEST_UNSUPPORTED, "its source %s is generated", path_name(path));
    } else if (group) {
        source.flags = codemodel_compile_flags(model, test, group);
        if (source.language == TEST_LANGUAGE_FORTRAN)
            source.flags = codemodel_fortran_flags(arena, &source.flags);
        VECTOR_PUSH(arena, &test->sources, source);
    }
}

static SuiteLibrary *codemodel_read_library(const Codemodel *model, const json_t *target) {
    SuiteLibrary *library = ARENA_NEW(model->arena, SuiteLibrary);
    const json_t *item;
    library->name = text_copy(
        model->arena, codemodel_text(json_array_get(json_object_get(target, "artifacts"), 0), "path"));
    JSON_EACH (item, target, "sources")
        codemodel_add_source(model, &library->build, target, item);
    if (tests_use_language(&library->build, TEST_LANGUAGE_FORTRAN))
        tests_set_aside(model->arena, &library->build, TEST_UNSUPPORTED, "it is in Fortran");
    return library;
}

// CMake lists the libraries of libraries too.
static bool codemodel_add_dependency(Codemodel *model, SuiteProgram *program, const json_t *dependency) {
    Arena *arena = model->arena;
    const json_t *entry = table_get(&model->targets, codemodel_text(dependency, "id"));
    if (codemodel_is_harness(codemodel_directory(model, entry)))
        return true;
    const char *id = codemodel_text(entry, "id"), *name = text_copy(arena, codemodel_text(entry, "name"));
    json_t *target = table_get(&model->libraries, id)
                         ? json_null()
                         : codemodel_load(model, codemodel_text(entry, "jsonFile"));
    if (!target)
        return false;
    const char *type = codemodel_text(target, "type");
    if (text_equal(type, "STATIC_LIBRARY"))
        table_put(arena, &model->libraries, id, codemodel_read_library(model, target));
    const SuiteLibrary *library = table_get(&model->libraries, id);
    if (library && library->build.state != TEST_READY)
        tests_set_aside(arena, &program->build, TEST_UNSUPPORTED, "it needs the library %s, and %s", name,
                        library->build.reason);
    else if (library)
        VECTOR_PUSH(arena, &program->libraries, library);
    else if (text_equal(type, "UTILITY"))
        VECTOR_PUSH(arena, &program->generators, name);
    else
        tests_set_aside(arena, &program->build, TEST_UNSUPPORTED, "it needs %s, a target of the type %s",
                        name, type);
    json_decref(target);
    return true;
}

static bool codemodel_add_program(Codemodel *model, const json_t *target, Table *programs) {
    if (!text_equal(codemodel_text(target, "type"), "EXECUTABLE"))
        return true;
    SuiteProgram *program = ARENA_NEW(model->arena, SuiteProgram);
    const json_t *item, *link = json_object_get(target, "link");
    JSON_EACH (item, target, "sources")
        codemodel_add_source(model, &program->build, target, item);
    TestLanguage language;
    codemodel_language(link, &language);
    program->build.link_language = language;
    JSON_EACH (item, link, "commandFragments")
        codemodel_add_fragment(model, &program->build, item, &program->build.link_flags);
    // CMake repeats the compiler's flags when it links, where a macro means nothing.
    TextList *flags = &program->build.link_flags;
    size_t kept = 0;
    VECTOR_EACH (flag, flags)
        if (!text_starts_with(*flag, "-D") || text_equal(*flag, "-D"))
            flags->items[kept++] = *flag;
    flags->count = kept;
    JSON_EACH (item, target, "artifacts")
        table_put(model->arena, programs, text_copy(model->arena, codemodel_text(item, "path")), program);
    JSON_EACH (item, target, "dependencies")
        if (!codemodel_add_dependency(model, program, item))
            return false;
    return true;
}

static bool codemodel_add_programs(Codemodel *model, const json_t *configuration, const Table *directories,
                                   Table *programs) {
    json_t *entry;
    model->directories = json_object_get(configuration, "directories");
    JSON_EACH (entry, configuration, "targets")
        table_put(model->arena, &model->targets, codemodel_text(entry, "id"), entry);
    JSON_EACH (entry, configuration, "targets") {
        if (!table_get(directories, codemodel_directory(model, entry)))
            continue;
        json_t *target = codemodel_load(model, codemodel_text(entry, "jsonFile"));
        bool added = target && codemodel_add_program(model, target, programs);
        json_decref(target);
        if (!added)
            return false;
    }
    return true;
}

bool codemodel_read(Arena *arena, const char *root, const char *build, const Table *directories,
                    Table *programs, Error *error) {
    Codemodel model = {.arena = arena,
                       .root = root,
                       .reply = path_join(arena, build, ".cmake/api/v1/reply"),
                       .error = error};
    TextList files = {0};
    if (!tree_list(arena, model.reply, "", TREE_TOP, &files, error))
        return false;
    // The directory was configured exactly once, so it has one code model.
    VECTOR_EACH (file, &files) {
        if (!text_starts_with(*file, "codemodel-v2-"))
            continue;
        json_t *index = codemodel_load(&model, *file);
        bool done = index && codemodel_add_programs(
                                 &model, json_array_get(json_object_get(index, "configurations"), 0),
                                 directories, programs);
        json_decref(index);
        return done;
    }
    return error_set(error, "CMake left no code model in %s; version 3.14 or later is needed", model.reply);
}
