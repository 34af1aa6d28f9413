#include "suites/llvm-testsuite/codemodel.h"

#include "suites/common/tests.h"
#include "support/command.h"
#include "support/tree.h"

#include <jansson.h>

// Every test depends on the targets here: lit's helpers, whose work we do ourselves.
static const char *const HARNESS_DIRECTORIES[] = {"tools", "litsupport"};
// Sources that CMake hands to the linker as they are.
static const char *const PREBUILT_EXTENSIONS[] = {".o", ".a", ".so", ".bc"};

typedef struct Codemodel {
    Arena *arena;
    const char *root, *reply;
    const json_t *directories;
    Table targets; // the index entry of each target, by id
    Error *error;
} Codemodel;

#define JSON_EACH(item, object, key) \
    for (size_t item##_index = 0; ((item) = json_array_get(json_object_get(object, key), item##_index)); \
         item##_index++)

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
    const char *language = codemodel_text(group, "language");
    bool cxx = text_equal(language, "CXX"), foreign = group && !cxx && !text_equal(language, "C");
    for (size_t i = 0; i < COUNT_OF(PREBUILT_EXTENSIONS); i++)
        foreign |= text_ends_with(path, PREBUILT_EXTENSIONS[i]);
    if (foreign)
        tests_set_aside(arena, test, TEST_UNSUPPORTED, "its source %s is neither C nor C++", path_name(path));
    else if (group && json_is_true(json_object_get(entry, "isGenerated")))
        tests_set_aside(arena, test, TEST_UNSUPPORTED, "its source %s is generated", path_name(path));
    else if (group)
        VECTOR_PUSH(arena, &test->sources,
                    (TestSource){path, cxx ? TEST_LANGUAGE_CXX : TEST_LANGUAGE_C,
                                 codemodel_compile_flags(model, test, group), false});
}

static bool codemodel_add_dependency(const Codemodel *model, SuiteProgram *program,
                                     const json_t *dependency) {
    const json_t *entry = table_get(&model->targets, codemodel_text(dependency, "id"));
    for (size_t i = 0; i < COUNT_OF(HARNESS_DIRECTORIES); i++)
        if (text_equal(codemodel_directory(model, entry), HARNESS_DIRECTORIES[i]))
            return true;
    json_t *target = codemodel_load(model, codemodel_text(entry, "jsonFile"));
    if (!target)
        return false;
    const char *name = text_copy(model->arena, codemodel_text(target, "name"));
    if (text_equal(codemodel_text(target, "type"), "UTILITY"))
        VECTOR_PUSH(model->arena, &program->generators, name);
    else
        tests_set_aside(model->arena, &program->build, TEST_UNSUPPORTED,
                        "it needs %s, another target of the suite", name);
    json_decref(target);
    return true;
}

static bool codemodel_add_program(const Codemodel *model, const json_t *target, Table *programs) {
    if (!text_equal(codemodel_text(target, "type"), "EXECUTABLE"))
        return true;
    SuiteProgram *program = ARENA_NEW(model->arena, SuiteProgram);
    const json_t *item, *link = json_object_get(target, "link");
    JSON_EACH (item, target, "sources")
        codemodel_add_source(model, &program->build, target, item);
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
