// Each unit is compiled and translated; the objects are gathered, and their symbols made weak, since an
// object holds hundreds of functions and a program may define any of them itself.
#include "runner/toolchain/platform/library.h"

#include "runner/toolchain/platform/units.h"
#include "support/command.h"
#include "support/visible.h"

#include <ar.h>
#include <gelf.h>
#include <string.h>

enum { LIBRARY_SECONDS = 600, LIBRARY_COMPLAINT_LIMIT = 1200, LIBRARY_ARCHIVE_LIMIT = 64 << 20 };

// The tags of the tasks.
typedef enum LibraryStep { LIBRARY_COMPILE, LIBRARY_TRANSLATE, LIBRARY_ARCHIVE } LibraryStep;
static const char *const VERBS[] = {"compile", "translate", "archive"};

// A failure is kept for the run too, so that it costs its time once.
typedef struct LibraryBuild {
    Context *context;
    const Target *target;
    const LibraryKind *kind;
    TextList translator, archiver, weakener;
    UnitList units;
    const Goal *unannounced;
    Library library;
    Error error;
} LibraryBuild;

// The command ends with the output and then the inputs; but llvm-objcopy has them the other way round.
static void library_add_task(const LibraryBuild *build, Goal *goal, LibraryStep step, const TextList *tool,
                             const char *output, TextList inputs) {
    Arena *arena = &goal->graph->arena;
    Task task = {context_job(build->context, goal->graph->directory),
                 .label = text_format(arena, "%s's %s", build->kind->name, output), .tag = (int)step};
    task.job.limits = (JobLimits){LIBRARY_SECONDS, JOB_EXCERPT_BYTES << 10, SIZE_MAX, SIZE_MAX};
    task.job.inputs = inputs;
    task.job.outputs = text_list_of(arena, output);
    text_list_append(arena, &task.job.command, tool);
    if (step != LIBRARY_ARCHIVE)
        VECTOR_PUSH(arena, &task.job.command, "-o");
    text_list_append(arena, &task.job.command, tool == &build->weakener ? &inputs : &task.job.outputs);
    text_list_append(arena, &task.job.command, tool == &build->weakener ? &task.job.outputs : &inputs);
    goal_add(goal, &task);
}

static bool library_fill(void *self, Graph *graph) {
    LibraryBuild *build = self;
    Arena *arena = &graph->arena;
    Goal *goal = graph_add_goal(graph, NULL);
    TextList objects = {0};
    VECTOR_EACH (unit, &build->units) {
        const char *source = text_format(arena, "%s.%s", unit->name,
                                         unit->language == TEST_LANGUAGE_CXX ? "cpp" : "c"),
                   *module = text_format(arena, "%s.bc", unit->name);
        VECTOR_PUSH(arena, &objects, text_format(arena, "%s.o", unit->name));
        graph_supply(graph, path_join(arena, graph->directory, source), bytes_of_text(unit->text), false);
        library_add_task(build, goal, LIBRARY_COMPILE, &build->library.compilers[unit->language], module,
                         text_list_of(arena, source));
        library_add_task(build, goal, LIBRARY_TRANSLATE, &build->translator, VECTOR_LAST(&objects),
                         text_list_of(arena, module));
    }
    library_add_task(build, goal, LIBRARY_ARCHIVE, &build->archiver, "strong.a", objects);
    library_add_task(build, goal, LIBRARY_ARCHIVE, &build->weakener, build->kind->archive,
                     text_list_of(arena, "strong.a"));
    build->unannounced = goal;
    return false;
}

static bool library_announce(void *self) {
    LibraryBuild *build = self;
    for (size_t i = 0; build->unannounced && i < build->unannounced->tasks.count; i++) {
        const Task *task = build->unannounced->tasks.items[i];
        if (task->tag != LIBRARY_COMPILE || task->state != TASK_RUNNING)
            continue;
        console_notice(&build->context->console, "compiling %s for the %s sandbox, in %zu parts",
                       build->kind->name, build->target->name, build->units.count);
        build->unannounced = NULL;
    }
    return true;
}

static bool library_fail(LibraryBuild *build, const Task *task) {
    Arena *arena = &task->graph->arena;
    const char *output = task->result.output.size ? task->result.output.data : "",
               *complaint = strstr(output, "error: ");
    const char *ending = task->failure ? task->failure
                         : task->result.end == JOB_EXITED
                             ? text_format(arena, "gave status %d", task->result.code)
                             : job_describe_end(arena, &task->job, &task->result);
    complaint = complaint ? complaint + strlen("error: ") : output;
    return error_set(&build->error, "%s cannot %s the sandbox's %s for %s: %s %s: %s", task_tool(task),
                     VERBS[task->tag], build->kind->role, build->target->name,
                     VECTOR_LAST(&task->job.command), ending,
                     visible_shorten(arena, text_copy_range(arena, complaint, strcspn(complaint, "\n")),
                                     LIBRARY_COMPLAINT_LIMIT));
}

// A folder that someone has edited or partly deleted is made again.
static const char *library_folder_state(Arena *arena, const CacheFolder *folder) {
    Fingerprint state = {0};
    fingerprint_directory(&state, folder->directory, TREE_VISIBLE);
    return fingerprint_name(arena, &state);
}

static bool library_write_folder(Arena *arena, const LibraryKind *kind, CacheFolder *folder, Bytes contents,
                                 Error *error) {
    if (!cache_folder_clear(arena, folder, error))
        return false;
    TextList empty = text_split(arena, kind->empty_archives, ' ');
    VECTOR_EACH (name, &empty)
        if (!file_write(path_join(arena, folder->directory, *name), ARMAG, SARMAG, error))
            return false;
    return file_write(path_join(arena, folder->directory, kind->archive), contents.data, contents.size,
                      error) &&
           cache_folder_seal(arena, folder, library_folder_state(arena, folder), error);
}

// Gives a directory that outlasts the run, so that the commands of a test work later too. NULL on failure.
static const char *library_install(LibraryBuild *build, const char *suffix, Bytes contents) {
    FolderCache folders = context_folders(build->context);
    Fingerprint key = {0};
    CacheFolder folder;
    fingerprint_bytes(&key, contents.data, contents.size);
    if (!cache_folder_open(&folders, text_format(folders.arena, "%s%s", build->kind->name, suffix), &key,
                           &folder, &build->error))
        return NULL;
    bool done = (folder.seal && text_equal(folder.seal, library_folder_state(folders.arena, &folder))) ||
                library_write_folder(folders.arena, build->kind, &folder, contents, &build->error);
    cache_folder_close(&folder);
    return done ? folder.directory : NULL;
}

static bool library_list_symbols(Arena *arena, Bytes archive, TextList *names) {
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory((char *)archive.data, archive.size);
    const Elf_Arsym *first = elf ? elf_getarsym(elf, &(size_t){0}) : NULL;
    for (const Elf_Arsym *symbol = first; symbol && symbol->as_name; symbol++)
        VECTOR_PUSH(arena, names, text_copy(arena, symbol->as_name));
    elf_end(elf);
    return first != NULL;
}

// A linker script may stand in for a library. clang's own code for ARM names the unwinder too.
static const char *library_install_for_probes(LibraryBuild *build, Arena *arena, Bytes library) {
    TextList names = text_split(arena, "__aeabi_unwind_cpp_pr0 __aeabi_unwind_cpp_pr1", ' ');
    const char *path = build->target->sandbox.runtime;
    Bytes runtime;
    if (!file_read(arena, path, LIBRARY_ARCHIVE_LIMIT, &runtime, &build->error))
        return NULL;
    if (!library_list_symbols(arena, library, &names) || !library_list_symbols(arena, runtime, &names)) {
        error_set(&build->error, "%s or %s is not a library with an index", path, build->kind->name);
        return NULL;
    }
    VECTOR_EACH (name, &names)
        *name = text_format(arena, "PROVIDE(\"%s\" = 0x20000);\n", *name);
    return library_install(build, "-probes", bytes_of_text(text_join(arena, &names, "")));
}

static bool library_conclude(void *self, Goal *goal) {
    LibraryBuild *build = self;
    Graph *graph = goal->graph;
    build->unannounced = NULL;
    if (!goal_is_done(goal))
        return library_fail(build, goal_last_task(goal));
    const Artifact *library =
        graph_read(graph, path_join(&graph->arena, graph->directory, build->kind->archive), &build->error);
    build->library.directory = library ? library_install(build, "", library->contents) : NULL;
    if (build->library.directory)
        build->library.probe_directory = library_install_for_probes(build, &graph->arena, library->contents);
    return true;
}

static void library_build(LibraryBuild *build, const char *source) {
    Context *context = build->context;
    Arena *arena = &context->arena;
    if (!build->kind->prepare(context, source, &build->library, &build->error) ||
        !units_read(arena, path_join(arena, context->catalog.data_directory, build->kind->units),
                    &build->units, &build->error))
        return;
    text_list_add(arena, &build->translator, "-O2", "-filetype=obj", "-ffunction-sections", "-fdata-sections",
                  NULL);
    VECTOR_PUSH(arena, &build->archiver, "rcsD");
    VECTOR_PUSH(arena, &build->weakener, "--weaken");
    error_set(&build->error, "compiling the sandbox's %s was interrupted", build->kind->role);
    engine_run(context->engine, (EngineClient){build, library_fill, library_conclude, library_announce});
}

// The C driver compiles C++ too, by the file's name.
static void library_choose_tools(Resolver *resolver, const Library *beneath, LibraryBuild *build) {
    Arena *arena = resolver->arena;
    const Configuration *configuration = resolver->configuration;
    TextList clang = text_list_of(arena, configuration->drivers[TEST_LANGUAGE_C].items[0]),
             aim = resolver_clang_flags(resolver);
    text_list_append(arena, &clang, &aim);
    for (size_t language = 0; language < COUNT_OF(build->library.compilers); language++)
        text_list_append(arena, &build->library.compilers[language],
                         beneath ? &beneath->compilers[language] : &clang);
    text_list_append(arena, &build->translator, &configuration->back_end);
    build->translator.count -= !configuration_has_base_mattr(configuration); // -mattr
}

const Library *library_provide(Resolver *resolver, const LibraryKind *kind, const char *source,
                               const Library *beneath) {
    Arena *arena = resolver->arena;
    LibraryBuild wanted = {resolver->context, resolver->target, .kind = kind};
    library_choose_tools(resolver, beneath, &wanted);
    const char *name = text_format(arena, "%s\n%s\n%s\n%s", kind->name, source,
                                   command_quote(arena, &wanted.library.compilers[TEST_LANGUAGE_C]),
                                   command_quote(arena, &wanted.translator));
    LibraryBuild *build = table_get(&resolver->context->answers, name);
    if (!build) {
        if (!resolver_locate_llvm(resolver, "archiver", "llvm-ar", &wanted.archiver) ||
            !resolver_locate_llvm(resolver, "object editor", "llvm-objcopy", &wanted.weakener))
            return NULL;
        build = arena_copy(arena, &wanted, sizeof wanted);
        table_put(arena, &resolver->context->answers, name, build);
        library_build(build, source);
    }
    if (build->library.probe_directory)
        return &build->library;
    *resolver->error = build->error;
    return NULL;
}
