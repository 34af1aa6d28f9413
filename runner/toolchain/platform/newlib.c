// Each unit is compiled and translated; the objects are gathered, and their symbols made weak, since an
// object holds hundreds of functions and a program may define any of them itself.
#include "runner/toolchain/platform/newlib.h"

#include "runner/toolchain/platform/units.h"
#include "support/command.h"
#include "support/fetch/unpack.h"
#include "support/visible.h"

#include <ar.h>
#include <gelf.h>
#include <string.h>

enum { NEWLIB_SECONDS = 600, NEWLIB_COMPLAINT_LIMIT = 1200, NEWLIB_ARCHIVE_LIMIT = 64 << 20 };

// Without builtins, memset's loop does not become a call of memset. Without inlining, a unit's code is what
// its files would give apart.
static const char COMPILE_FLAGS[] =
    "-O2 -fno-inline-functions -fno-unroll-loops -fno-builtin -fno-math-errno -fno-strict-aliasing "
    "-ffp-contract=off -std=gnu11 -w -Wno-implicit-function-declaration -D_GNU_SOURCE -D_COMPILING_NEWLIB "
    "-DREENTRANT_SYSCALLS_PROVIDED -DHAVE_FCNTL -DHAVE_BLKSIZE -emit-llvm -c";
static const char SOURCE_PARTS[] = "newlib/libc/include/* newlib/libc/ctype/* newlib/libc/errno/* "
                                   "newlib/libc/locale/* newlib/libc/misc/* newlib/libc/reent/* "
                                   "newlib/libc/search/* newlib/libc/stdio/* newlib/libc/stdlib/* "
                                   "newlib/libc/string/* newlib/libc/time/* newlib/libm/common/* "
                                   "newlib/libm/complex/* newlib/libm/math/*";
// What programs ask for by -l. All that the sandbox has of them is in libc.a.
static const char *const EMPTY_LIBRARIES[] = {"libatomic.a", "libdl.a", "libm.a", "libpthread.a", "librt.a"};
static const char LIBRARY[] = "libc.a";

// The tags of the tasks.
typedef enum NewlibStep { NEWLIB_COMPILE, NEWLIB_TRANSLATE, NEWLIB_ARCHIVE } NewlibStep;
static const char *const VERBS[] = {"compile", "translate", "archive"};

// A failure is kept for the run too, so that it costs its time once.
typedef struct NewlibBuild {
    Context *context;
    const Target *target;
    TextList compiler, translator, archiver, weakener;
    const char *source; // the folder newlib/
    UnitList units;
    const Goal *unannounced;
    Newlib newlib;
    Error error;
} NewlibBuild;

bool newlib_find_source(const ToolSettings *settings, Error *error) {
    return file_exists(settings->newlib) ||
           error_set(error,
                     "cannot find %s, the source of the sandbox's C library; install newlib-source, or name "
                     "the archive with --newlib",
                     settings->newlib);
}

static bool newlib_unpack(NewlibBuild *build, const ToolSettings *settings) {
    static const char MARK[] = "/libc/include/stdio.h";
    Arena *arena = &build->context->arena;
    FolderCache folders = context_folders(build->context);
    const char *archive = path_absolute(arena, settings->newlib), *directory;
    TextList parts = text_split(arena, SOURCE_PARTS, ' '), files = {0};
    if (!newlib_find_source(settings, &build->error) ||
        !unpack_archive(&folders, archive, &parts, &directory, &build->error) ||
        !tree_list(arena, "", directory, TREE_VISIBLE, &files, &build->error))
        return false;
    VECTOR_EACH (file, &files)
        if (text_ends_with(*file, MARK))
            build->source = text_copy_range(arena, *file, strlen(*file) - strlen(MARK));
    if (!build->source)
        return error_set(&build->error, "%s does not hold newlib; correct --newlib", archive);
    // newlib takes __linux__ to mean its own port to Linux, and programs take it to mean glibc.
    text_list_add(arena, &build->newlib.header_flags, "-U__linux__", "-U__linux", "-U__gnu_linux__",
                  "-Ulinux", "-nostdlibinc", "-idirafter",
                  path_join(arena, build->context->catalog.data_directory, UNITS_PORT "/include"),
                  "-idirafter", path_join(arena, build->source, "libc/include"), NULL);
    return true;
}

// The command ends with the output and then the inputs; but llvm-objcopy has them the other way round.
static void newlib_add_task(const NewlibBuild *build, Goal *goal, NewlibStep step, const TextList *tool,
                            const char *output, TextList inputs) {
    Arena *arena = &goal->graph->arena;
    Task task = {context_job(build->context, goal->graph->directory),
                 .label = text_format(arena, "newlib's %s", output), .tag = (int)step};
    task.job.limits = (JobLimits){NEWLIB_SECONDS, JOB_EXCERPT_BYTES << 10, SIZE_MAX, SIZE_MAX};
    task.job.inputs = inputs;
    task.job.outputs = text_list_of(arena, output);
    text_list_append(arena, &task.job.command, tool);
    text_list_append(arena, &task.job.command, tool == &build->weakener ? &inputs : &task.job.outputs);
    text_list_append(arena, &task.job.command, tool == &build->weakener ? &task.job.outputs : &inputs);
    goal_add(goal, &task);
}

static bool newlib_fill(void *self, Graph *graph) {
    NewlibBuild *build = self;
    Arena *arena = &graph->arena;
    Goal *goal = graph_add_goal(graph, NULL);
    TextList objects = {0};
    VECTOR_EACH (unit, &build->units) {
        const char *source = text_format(arena, "%s.c", unit->name),
                   *module = text_format(arena, "%s.bc", unit->name);
        VECTOR_PUSH(arena, &objects, text_format(arena, "%s.o", unit->name));
        graph_supply(graph, path_join(arena, graph->directory, source), bytes_of_text(unit->text), false);
        newlib_add_task(build, goal, NEWLIB_COMPILE, &build->compiler, module, text_list_of(arena, source));
        newlib_add_task(build, goal, NEWLIB_TRANSLATE, &build->translator, VECTOR_LAST(&objects),
                        text_list_of(arena, module));
    }
    newlib_add_task(build, goal, NEWLIB_ARCHIVE, &build->archiver, "strong.a", objects);
    newlib_add_task(build, goal, NEWLIB_ARCHIVE, &build->weakener, LIBRARY, text_list_of(arena, "strong.a"));
    build->unannounced = goal;
    return false;
}

static bool newlib_announce(void *self) {
    NewlibBuild *build = self;
    for (size_t i = 0; build->unannounced && i < build->unannounced->tasks.count; i++) {
        const Task *task = build->unannounced->tasks.items[i];
        if (task->tag != NEWLIB_COMPILE || task->state != TASK_RUNNING)
            continue;
        console_notice(&build->context->console, "compiling newlib for the %s sandbox, in %zu parts",
                       build->target->name, build->units.count);
        build->unannounced = NULL;
    }
    return true;
}

static bool newlib_fail(NewlibBuild *build, const Task *task) {
    Arena *arena = &task->graph->arena;
    const char *output = task->result.output.size ? task->result.output.data : "",
               *complaint = strstr(output, "error: ");
    const char *ending = task->failure ? task->failure
                         : task->result.end == JOB_EXITED
                             ? text_format(arena, "gave status %d", task->result.code)
                             : job_describe_end(arena, &task->job, &task->result);
    complaint = complaint ? complaint + strlen("error: ") : output;
    return error_set(&build->error, "%s cannot %s the sandbox's C library for %s: %s %s: %s", task_tool(task),
                     VERBS[task->tag], build->target->name, VECTOR_LAST(&task->job.command), ending,
                     visible_shorten(arena, text_copy_range(arena, complaint, strcspn(complaint, "\n")),
                                     NEWLIB_COMPLAINT_LIMIT));
}

// A folder that someone has edited or partly deleted is made again.
static const char *newlib_folder_state(Arena *arena, const CacheFolder *folder) {
    Fingerprint state = {0};
    fingerprint_directory(&state, folder->directory, TREE_VISIBLE);
    return fingerprint_name(arena, &state);
}

static bool newlib_write_folder(Arena *arena, CacheFolder *folder, Bytes contents, Error *error) {
    if (!cache_folder_clear(arena, folder, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(EMPTY_LIBRARIES); i++)
        if (!file_write(path_join(arena, folder->directory, EMPTY_LIBRARIES[i]), ARMAG, SARMAG, error))
            return false;
    return file_write(path_join(arena, folder->directory, LIBRARY), contents.data, contents.size, error) &&
           cache_folder_seal(arena, folder, newlib_folder_state(arena, folder), error);
}

// Gives a directory that outlasts the run, so that the commands of a test work later too. NULL on failure.
static const char *newlib_install(NewlibBuild *build, const char *kind, Bytes contents) {
    FolderCache folders = context_folders(build->context);
    Fingerprint key = {0};
    CacheFolder folder;
    fingerprint_bytes(&key, contents.data, contents.size);
    if (!cache_folder_open(&folders, kind, &key, &folder, &build->error))
        return NULL;
    bool done = (folder.seal && text_equal(folder.seal, newlib_folder_state(folders.arena, &folder))) ||
                newlib_write_folder(folders.arena, &folder, contents, &build->error);
    cache_folder_close(&folder);
    return done ? folder.directory : NULL;
}

static bool newlib_list_symbols(Arena *arena, Bytes archive, TextList *names) {
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory((char *)archive.data, archive.size);
    const Elf_Arsym *first = elf ? elf_getarsym(elf, &(size_t){0}) : NULL;
    for (const Elf_Arsym *symbol = first; symbol && symbol->as_name; symbol++)
        VECTOR_PUSH(arena, names, text_copy(arena, symbol->as_name));
    elf_end(elf);
    return first != NULL;
}

// A linker script may stand in for a library. clang's own code for ARM names the unwinder too.
static const char *newlib_install_for_probes(NewlibBuild *build, Arena *arena, Bytes library) {
    TextList names = text_split(arena, "__aeabi_unwind_cpp_pr0 __aeabi_unwind_cpp_pr1", ' ');
    const char *path = build->target->sandbox.runtime;
    Bytes runtime;
    if (!file_read(arena, path, NEWLIB_ARCHIVE_LIMIT, &runtime, &build->error))
        return NULL;
    if (!newlib_list_symbols(arena, library, &names) || !newlib_list_symbols(arena, runtime, &names)) {
        error_set(&build->error, "%s or newlib is not a library with an index", path);
        return NULL;
    }
    VECTOR_EACH (name, &names)
        *name = text_format(arena, "PROVIDE(\"%s\" = 0x20000);\n", *name);
    return newlib_install(build, "newlib-probes", bytes_of_text(text_join(arena, &names, "")));
}

static bool newlib_conclude(void *self, Goal *goal) {
    NewlibBuild *build = self;
    Graph *graph = goal->graph;
    build->unannounced = NULL;
    if (!goal_is_done(goal))
        return newlib_fail(build, goal_last_task(goal));
    const Artifact *library =
        graph_read(graph, path_join(&graph->arena, graph->directory, LIBRARY), &build->error);
    build->newlib.directory = library ? newlib_install(build, "newlib", library->contents) : NULL;
    if (build->newlib.directory)
        build->newlib.probe_directory = newlib_install_for_probes(build, &graph->arena, library->contents);
    return true;
}

static void newlib_build(NewlibBuild *build, const ToolSettings *settings) {
    Context *context = build->context;
    Arena *arena = &context->arena;
    const char *data = context->catalog.data_directory;
    if (!newlib_unpack(build, settings) || !units_read(arena, data, &build->units, &build->error))
        return;
    TextList flags = text_split(arena, COMPILE_FLAGS, ' ');
    text_list_append(arena, &build->compiler, &build->newlib.header_flags);
    text_list_append(arena, &build->compiler, &flags);
    text_list_add(arena, &build->compiler, "-I", data, "-I", build->source, "-I",
                  path_join(arena, build->source, "libm/common"), "-o", NULL);
    text_list_add(arena, &build->translator, "-O2", "-filetype=obj", "-ffunction-sections", "-fdata-sections",
                  "-o", NULL);
    VECTOR_PUSH(arena, &build->archiver, "rcsD");
    VECTOR_PUSH(arena, &build->weakener, "--weaken");
    error_set(&build->error, "compiling the sandbox's C library was interrupted");
    engine_run(context->engine, (EngineClient){build, newlib_fill, newlib_conclude, newlib_announce});
}

const Newlib *newlib_provide(Resolver *resolver) {
    Arena *arena = resolver->arena;
    const Configuration *configuration = resolver->configuration;
    NewlibBuild wanted = {resolver->context, resolver->target,
                          .compiler = text_list_of(arena, configuration->drivers[TEST_LANGUAGE_C].items[0])};
    TextList aim = resolver_clang_flags(resolver);
    text_list_append(arena, &wanted.compiler, &aim);
    text_list_append(arena, &wanted.translator, &configuration->back_end);
    wanted.translator.count -= !configuration_has_base_mattr(configuration); // -mattr
    const char *name =
        text_format(arena, "%s\n%s\n%s", configuration->settings->newlib,
                    command_quote(arena, &wanted.compiler), command_quote(arena, &wanted.translator));
    NewlibBuild *build = table_get(&resolver->context->answers, name);
    if (!build) {
        if (!resolver_locate_llvm(resolver, "archiver", "llvm-ar", &wanted.archiver) ||
            !resolver_locate_llvm(resolver, "object editor", "llvm-objcopy", &wanted.weakener))
            return NULL;
        build = arena_copy(arena, &wanted, sizeof wanted);
        table_put(arena, &resolver->context->answers, name, build);
        newlib_build(build, configuration->settings);
    }
    if (build->newlib.probe_directory)
        return &build->newlib;
    *resolver->error = build->error;
    return NULL;
}
