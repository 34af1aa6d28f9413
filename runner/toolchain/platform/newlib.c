// Three folders, so that each change costs only what follows it:
//
//   newlib-bitcode   by the source, the port and clang
//   newlib           libc.a, by its own contents. Which one a translator gives is an answer in the job cache,
//                    which watches all that the translator reads; without that, it is translated again
//   newlib-probes    by the names that the library defines
#include "runner/toolchain/platform/newlib.h"

#include "runner/toolchain/identity.h"
#include "runner/toolchain/platform/archive.h"
#include "runner/toolchain/platform/units.h"
#include "suites/common/tests.h"
#include "support/command.h"
#include "support/fetch/cache_folder.h"
#include "support/fetch/unpack.h"
#include "support/visible.h"

#include <string.h>

enum { LIBRARY_SECONDS = 600, LIBRARY_COMPLAINT_LIMIT = 1200 };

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

typedef struct Builder {
    Context *context;
    Arena *arena;
    FolderCache folders;
    const LibraryTools *tools;
    Library *library;
    const char *source; // the folder newlib/
    UnitList units;
    const char *bitcode; // the directory
    Error *error;
} Builder;

static void library_notice(void *self, const char *message) {
    console_notice(&((Context *)self)->console, "%s", message);
}

static bool library_interrupted(void *self) {
    return launcher_interruption(((Context *)self)->launcher) != 0;
}

bool library_find_source(const Context *context, Error *error) {
    return file_exists(context->settings.newlib) ||
           error_set(error,
                     "cannot find %s, the source of the sandbox's C library; install newlib-source, or name "
                     "the archive with --newlib",
                     context->settings.newlib);
}

static bool library_unpack(Builder *builder) {
    Arena *arena = builder->arena;
    const char *archive = path_absolute(arena, builder->context->settings.newlib), *directory;
    TextList parts = text_split(arena, SOURCE_PARTS, ' '), files = {0};
    if (!library_find_source(builder->context, builder->error) ||
        !unpack_archive(&builder->folders, archive, &parts, &directory, builder->error) ||
        !tree_list(arena, "", directory, TREE_VISIBLE, &files, builder->error))
        return false;
    static const char MARK[] = "/libc/include/stdio.h";
    VECTOR_EACH (file, &files)
        if (text_ends_with(*file, MARK))
            builder->source = text_copy_range(arena, *file, strlen(*file) - strlen(MARK));
    if (!builder->source)
        return error_set(builder->error, "%s does not hold newlib; correct --newlib", archive);
    // newlib takes __linux__ to mean its own port to Linux, and programs take it to mean glibc.
    text_list_add(arena, &builder->library->header_flags, "-U__linux__", "-U__linux", "-U__gnu_linux__",
                  "-Ulinux", "-nostdlibinc", "-idirafter",
                  path_join(arena, builder->context->config.data_directory, UNITS_PORT "/include"),
                  "-idirafter", path_join(arena, builder->source, "libc/include"), NULL);
    return true;
}

// A folder that someone has edited or partly deleted is made again.
static const char *library_state(Arena *arena, const CacheFolder *folder) {
    Fingerprint state = {0};
    fingerprint_directory(&state, folder->directory, TREE_VISIBLE);
    return fingerprint_name(arena, &state);
}

static bool library_is_intact(Arena *arena, const CacheFolder *folder) {
    return folder->seal && text_equal(folder->seal, library_state(arena, folder));
}

static bool library_fail(Builder *builder, const char *verb, const TextList *command, const char *ending,
                         const char *output) {
    Arena *arena = builder->arena;
    const char *complaint = strstr(output, "error: ");
    complaint = complaint ? complaint + strlen("error: ") : output;
    return error_set(builder->error, "%s cannot %s the sandbox's C library for %s: %s %s: %s",
                     path_name(command->items[0]), verb, builder->tools->target->name,
                     path_name(VECTOR_LAST(command)), ending,
                     visible_shorten(arena, text_copy_range(arena, complaint, strcspn(complaint, "\n")),
                                     LIBRARY_COMPLAINT_LIMIT));
}

static bool library_start_unit(Builder *builder, const Unit *unit) {
    Arena *arena = builder->arena;
    Context *context = builder->context;
    const char *file = text_format(arena, "%s.c", unit->name);
    if (!file_write(path_join(arena, builder->bitcode, file), unit->text, strlen(unit->text), builder->error))
        return false;
    Launch *launch = ARENA_NEW(arena, Launch);
    *launch = (Launch){.job = {.environment = context->environment,
                               .directory = builder->bitcode,
                               .excerpt_bytes = JOB_EXCERPT_BYTES,
                               .limits = {LIBRARY_SECONDS, JOB_EXCERPT_BYTES << 10, SIZE_MAX, SIZE_MAX}},
                       .label = text_format(arena, "newlib's %s", unit->name),
                       .arena = arena};
    TextList *command = &launch->job.command, flags = text_split(arena, COMPILE_FLAGS, ' ');
    text_list_append(arena, command, &builder->tools->compiler);
    text_list_append(arena, command, &builder->library->header_flags);
    text_list_append(arena, command, &flags);
    text_list_add(arena, command, "-I", context->config.data_directory, "-I", builder->source, "-I",
                  path_join(arena, builder->source, "libm/common"), file, NULL);
    launcher_start(context->launcher, launch);
    return true;
}

static bool library_finish_unit(Builder *builder) {
    const Launch *launch = launcher_wait(builder->context->launcher);
    if (!launch)
        return error_set(builder->error, "compiling the sandbox's C library was interrupted");
    return job_succeeded(&launch->result) ||
           library_fail(builder, "compile", &launch->job.command,
                        job_describe_end(builder->arena, &launch->job, &launch->result),
                        launch->result.output.size ? launch->result.output.data : "");
}

static bool library_compile_units(Builder *builder) {
    Launcher *launcher = builder->context->launcher;
    console_notice(&builder->context->console,
                   "compiling newlib for the %s sandbox, in %zu parts; it will be kept",
                   builder->tools->target->name, builder->units.count);
    bool sound = true;
    for (size_t next = 0; sound && (next < builder->units.count || launcher_running(launcher));)
        sound = next < builder->units.count && launcher_has_room(launcher)
                    ? library_start_unit(builder, &builder->units.items[next++])
                    : library_finish_unit(builder);
    launcher_cancel(launcher);
    return sound;
}

// The port counts by its contents, so that every installation of it shares the bitcode.
static bool library_bitcode_key(Builder *builder, Fingerprint *key) {
    Arena *arena = builder->arena;
    Context *context = builder->context;
    const TextList *compiler = &builder->tools->compiler;
    const char *data = context->config.data_directory;
    fingerprint_text(key, builder->source);
    fingerprint_text(key, COMPILE_FLAGS);
    fingerprint_list(key, compiler);
    fingerprint_text(key, context_ask(context, compiler, "--version"));
    fingerprint_text(key, identity_digest(arena, context->cache, compiler->items[0]));
    VECTOR_EACH (unit, &builder->units) {
        fingerprint_text(key, unit->name);
        fingerprint_text(key, unit->text);
    }
    TextList files = text_split(arena, "runtime/sandbox/abi.h " UNITS_PORT "/base/base.h", ' ');
    if (!tree_list(arena, data, UNITS_PORT "/include", TREE_VISIBLE, &files, builder->error) ||
        !tree_list(arena, data, UNITS_PORT "/port", TREE_VISIBLE, &files, builder->error))
        return false;
    fingerprint_list(key, &files);
    VECTOR_EACH (file, &files)
        if (!fingerprint_contents(key, path_join(arena, data, *file), builder->error))
            return false;
    return true;
}

static bool library_compile(Builder *builder) {
    Arena *arena = builder->arena;
    Fingerprint key = {0};
    CacheFolder folder;
    if (!units_read(arena, builder->context->config.data_directory, &builder->units, builder->error) ||
        !library_bitcode_key(builder, &key) ||
        !cache_folder_open(&builder->folders, "newlib-bitcode", &key, &folder, builder->error))
        return false;
    builder->bitcode = folder.directory;
    bool done = library_is_intact(arena, &folder) ||
                (cache_folder_clear(arena, &folder, builder->error) && library_compile_units(builder) &&
                 cache_folder_seal(arena, &folder, library_state(arena, &folder), builder->error));
    cache_folder_close(&folder);
    return done;
}

static bool library_fill(Builder *builder, CacheFolder *folder, Bytes contents) {
    Arena *arena = builder->arena;
    if (!cache_folder_clear(arena, folder, builder->error))
        return false;
    for (size_t i = 0; i < COUNT_OF(EMPTY_LIBRARIES); i++)
        if (!file_write(path_join(arena, folder->directory, EMPTY_LIBRARIES[i]), ARCHIVE_EMPTY,
                        strlen(ARCHIVE_EMPTY), builder->error))
            return false;
    return file_write(path_join(arena, folder->directory, LIBRARY), contents.data, contents.size,
                      builder->error) &&
           cache_folder_seal(arena, folder, library_state(arena, folder), builder->error);
}

static const char *library_digest(Arena *arena, Bytes contents) {
    Fingerprint digest = {0};
    fingerprint_bytes(&digest, contents.data, contents.size);
    return fingerprint_name(arena, &digest);
}

// The directory whose libc.a has that digest. If there is none, it is made from `contents`, unless NULL.
static const char *library_shelve(Builder *builder, const char *kind, const char *digest,
                                  const Bytes *contents) {
    Fingerprint key = {0};
    CacheFolder folder;
    fingerprint_text(&key, digest);
    if (!cache_folder_open(&builder->folders, kind, &key, &folder, builder->error))
        return NULL;
    bool done =
        library_is_intact(builder->arena, &folder) || (contents && library_fill(builder, &folder, *contents));
    cache_folder_close(&folder);
    return done ? folder.directory : NULL;
}

static bool library_translate_units(Builder *builder, const TextList *translator, Bytes *archive) {
    Arena *arena = builder->arena;
    const char *directory = path_join(arena, builder->context->scratch_directory, "newlib");
    TextList objects = {0};
    tree_remove(directory);
    if (!file_make_directories(directory, builder->error))
        return false;
    VECTOR_EACH (unit, &builder->units) {
        const char *object = text_format(arena, "%s.o", unit->name);
        TextList command = {0};
        text_list_append(arena, &command, translator);
        text_list_add(arena, &command, "-o", object,
                      text_format(arena, "%s/%s.bc", builder->bitcode, unit->name), NULL);
        SuiteCommandResult result;
        if (!context_execute(builder->context, &command, directory, LIBRARY_SECONDS, &result, builder->error))
            return false;
        if (result.status != 0)
            return library_fail(builder, "translate", &command,
                                text_format(arena, "gave status %d", result.status), result.output);
        VECTOR_PUSH(arena, &objects, path_join(arena, directory, object));
    }
    return archive_make(arena, &objects, archive, builder->error);
}

static bool library_translate(Builder *builder) {
    Arena *arena = builder->arena;
    TextList translator = {0};
    text_list_append(arena, &translator, &builder->tools->translator);
    text_list_add(arena, &translator, "-O2", "-filetype=obj", "-ffunction-sections", "-fdata-sections", NULL);
    const char *question = text_format(arena, "%s <%s", command_quote(arena, &translator), builder->bitcode);
    const char *known = context_recall(builder->context, question);
    if (known && (builder->library->directory = library_shelve(builder, "newlib", known, NULL)))
        return true;
    Bytes archive = {0};
    const char *digest =
        library_translate_units(builder, &translator, &archive) ? library_digest(arena, archive) : NULL;
    context_remember(builder->context, question, digest);
    return digest && (builder->library->directory = library_shelve(builder, "newlib", digest, &archive));
}

// A linker script may stand in for a library. clang's own code for ARM names the unwinder too.
static bool library_list_for_probes(Builder *builder) {
    Arena *arena = builder->arena;
    TextList names = text_split(arena, "__aeabi_unwind_cpp_pr0 __aeabi_unwind_cpp_pr1", ' ');
    if (!archive_list_symbols(arena, path_join(arena, builder->library->directory, LIBRARY), &names,
                              builder->error) ||
        !archive_list_symbols(arena, builder->tools->target->sandbox.runtime, &names, builder->error))
        return false;
    VECTOR_EACH (name, &names)
        *name = text_format(arena, "PROVIDE(\"%s\" = 0x20000);\n", *name);
    Bytes script = bytes_of_text(text_join(arena, &names, ""));
    builder->library->probe_directory =
        library_shelve(builder, "newlib-probes", library_digest(arena, script), &script);
    return builder->library->probe_directory != NULL;
}

static bool library_build(Context *context, const LibraryTools *tools, Library *library, Error *error) {
    Arena *arena = &context->arena;
    Builder builder = {.context = context,
                       .arena = arena,
                       .folders = {.arena = arena,
                                   .progress = {context, library_notice, library_interrupted},
                                   .directory = context_cache_directory(context),
                                   .scratch_directory = context->scratch_directory},
                       .tools = tools,
                       .library = library,
                       .error = error};
    return library_unpack(&builder) && library_compile(&builder) && library_translate(&builder) &&
           library_list_for_probes(&builder);
}

// A failure is kept for the run too, so that it costs its time once.
typedef struct LibraryAttempt {
    Library library;
    bool is_built;
    Error error;
} LibraryAttempt;

const Library *library_provide(Context *context, const LibraryTools *tools, Error *error) {
    Arena *arena = &context->arena;
    const char *name = text_format(arena, "%s\n%s", command_quote(arena, &tools->compiler),
                                   command_quote(arena, &tools->translator));
    LibraryAttempt *attempt = table_get(&context->libraries, name);
    if (!attempt) {
        attempt = ARENA_NEW(arena, LibraryAttempt);
        attempt->is_built = library_build(context, tools, &attempt->library, &attempt->error);
        table_put(arena, &context->libraries, name, attempt);
    }
    if (attempt->is_built)
        return &attempt->library;
    *error = attempt->error;
    return NULL;
}
