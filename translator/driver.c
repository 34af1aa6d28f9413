#include "translator/driver.h"

#include "support/command.h"
#include "translator/hybrid.h"
#include "translator/process.h"
#include "translator/translate.h"

#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CXX_DRIVER "tcrun-c++"

enum { OLDEST_CLANG = 14, NEWEST_CLANG = 22, COMMAND_BYTES_LIMIT = 100000 };

typedef struct Driver {
    Arena *arena;
    const char *prefix; // of our installation
    const char *folder; // for files between the jobs
    const char *triple;
    const Target *target;
    TextList command; // clang's, as the user gave it
    VECTOR(TextList) jobs;
    int status;  // of the last program, which has said what went wrong
    Error error; // unless it is empty
} Driver;

// Options of `clang -cc1` for its own back end, which leave nothing in the bitcode. Each is a prefix.
static const struct {
    const char *option, *usual_name;
} refused_options[] = {
    {"-fembed-bitcode=", "-fembed-bitcode"},
    {"-femulated-tls", "-femulated-tls"},
    {"-fno-use-init-array", "-fno-use-init-array"},
    {"-fno-zero-initialized-in-bss", "-fno-zero-initialized-in-bss"},
    {"-fbasic-block-", "-fbasic-block-sections"},
    {"-fsplit-machine-functions", "-fsplit-machine-functions"},
    {"-fstack-size-section", "-fstack-size-section"},
    {"-stack-usage-file", "-fstack-usage"},
    {"-split-dwarf-", "-gsplit-dwarf"},
    {"-mtls-size=", "-mtls-size"},
    {"-inline-asm=intel", "-masm=intel"},
    {"-fcuda-", "CUDA"},
    {"-fopenmp-targets=", "-fopenmp-targets"},
};

bool driver_is_named_by(const char *self) {
    return text_equal(path_name(self), "tcrun-cc") || text_equal(path_name(self), CXX_DRIVER);
}

static bool driver_run(Driver *driver, const TextList *words, const char *output) {
    return process_run(driver->arena, words, output, &driver->status, &driver->error) && !driver->status;
}

// A link to us may be called clang, for a build that insists on that name.
static const char *driver_find_other(Driver *driver, const char *name) {
    const char *path = command_find(driver->arena, name);
    char real[PATH_MAX];
    return path && realpath(path, real) && !driver_is_named_by(real) ? path : NULL;
}

static const char *driver_find_clang(Driver *driver) {
    const char *named = getenv("TCRUN_CLANG");
    if (named && *named)
        return named;
    const char *found = driver_find_other(driver, "clang");
    for (int release = NEWEST_CLANG; !found && release >= OLDEST_CLANG; release--)
        found = driver_find_other(driver, text_format(driver->arena, "clang-%d", release));
    if (!found)
        error_set(&driver->error, "there is no clang on PATH; install it, or name one in TCRUN_CLANG");
    return found;
}

// A line of `clang -###`. Old releases exit with 0 after an error.
static bool driver_read_line(Driver *driver, const char *line, TextList *messages) {
    static const char target[] = "Target: ";
    bool is_job = text_starts_with(line, " \""), is_error = !is_job && strstr(line, "error: ");
    if (is_error || (!is_job && (strstr(line, "warning: ") || strstr(line, "note: "))) ||
        text_list_contains(&driver->command, "-v"))
        VECTOR_PUSH(driver->arena, messages, line);
    driver->status |= is_error;
    if (text_starts_with(line, target))
        driver->triple = line + strlen(target);
    if (!is_job)
        return true;
    VECTOR_PUSH(driver->arena, &driver->jobs, (TextList){0});
    return command_split(driver->arena, line, &VECTOR_LAST(&driver->jobs), &driver->error);
}

// A word of a job may hold a newline.
static size_t driver_line_length(const char *line) {
    bool is_job = text_starts_with(line, " \""), is_quoted = false;
    const char *end = line;
    for (; *end && (*end != '\n' || is_quoted); end++) {
        is_quoted ^= is_job && *end == '"';
        end += is_quoted && *end == '\\' && end[1];
    }
    return (size_t)(end - line);
}

// The files that clang names for its own use then lie in our folder.
static bool driver_ask_for_jobs(Driver *driver, TextList *messages) {
    Arena *arena = driver->arena;
    const char *path = path_join(arena, driver->folder, "jobs");
    TextList words = {0};
    text_list_add(arena, &words, driver->command.items[0], "-###", NULL);
    for (size_t i = 1; i < driver->command.count; i++)
        VECTOR_PUSH(arena, &words, driver->command.items[i]);
    setenv("TMPDIR", driver->folder, true);
    Bytes text;
    if (!process_run(arena, &words, path, &driver->status, &driver->error) ||
        !file_read(arena, path, SIZE_MAX / 2, &text, &driver->error))
        return false;
    driver->jobs.count = messages->count = 0;
    for (const char *next = text.data; *(next += strspn(next, "\n"));) {
        size_t length = driver_line_length(next);
        if (!driver_read_line(driver, text_copy_range(arena, next, length), messages))
            return false;
        next += length;
    }
    return true;
}

static bool driver_is_front_end(const TextList *job) {
    return job->count > 1 && text_equal(job->items[1], "-cc1");
}

// The word after the last `option`, or NULL.
static const char **driver_value(const TextList *job, const char *option) {
    for (size_t i = job->count; i-- > 1;)
        if (text_equal(job->items[i - 1], option))
            return &job->items[i];
    return NULL;
}

// The word that asks a job for machine code, or NULL.
static const char **driver_action(const TextList *job) {
    for (size_t i = 0; driver_is_front_end(job) && i < job->count; i++)
        if (text_equal(job->items[i], "-emit-obj") || text_equal(job->items[i], "-S"))
            return &job->items[i];
    return NULL;
}

static bool driver_is_link(const TextList *job) {
    return driver_value(job, "-m") && !text_starts_with(job->items[1], "-cc1");
}

static bool driver_wants_code_from_linker(const Driver *driver) {
    VECTOR_EACH (job, &driver->jobs)
        VECTOR_EACH (word, job)
            if (driver_is_front_end(job)
                    ? text_starts_with(*word, "-flto")
                    : strstr(*word, "LLVMgold") || text_starts_with(*word, "-plugin-opt=mcpu"))
                return true;
    return false;
}

// With -flto, LLVM's back end would make the code. Without, the program does the same.
static bool driver_plan(Driver *driver, TextList *messages) {
    if (!driver_ask_for_jobs(driver, messages))
        return false;
    if (driver->status || !driver_wants_code_from_linker(driver))
        return true;
    VECTOR_PUSH(driver->arena, &driver->command, "-fno-lto");
    if (!driver_ask_for_jobs(driver, messages))
        return false;
    VECTOR_PUSH(driver->arena, messages,
                "tcrun-cc: warning: -flto is ignored, since the linker would make the code");
    return !driver_wants_code_from_linker(driver) ||
           error_set(&driver->error, "unsupported: LLVM's plugin for the linker; leave it out");
}

static bool driver_check_job(Driver *driver, const TextList *job) {
    for (size_t i = 0; driver_is_front_end(job) && i < COUNT_OF(refused_options); i++)
        VECTOR_EACH (word, job)
            if (text_starts_with(*word, refused_options[i].option))
                return error_set(&driver->error, "unsupported: %s; leave it out",
                                 refused_options[i].usual_name);
    return true;
}

// NULL if the environment names no opt set of ours.
static const char *driver_recipe(Driver *driver, const TextList *job) {
    const char *set = getenv("TCRUN_OPT"), *recipe = "-Om1";
    if (set && *set) {
        recipe = text_equal(set, "O0b_sz") ? "-Om1" : text_equal(set, "O2b_sz") ? "-O2" : NULL;
        if (!recipe)
            error_set(&driver->error, "TCRUN_OPT is '%s'; it must be O0b_sz or O2b_sz", set);
        return recipe;
    }
    VECTOR_EACH (word, job)
        if (text_starts_with(*word, "-O"))
            recipe = text_equal(*word, "-O0") ? "-Om1" : "-O2";
    return recipe;
}

static bool driver_has_feature(const TextList *job, const char *name) {
    bool has_it = false;
    for (size_t i = 1; i < job->count; i++)
        if (text_equal(job->items[i - 1], "-target-feature") && *job->items[i] &&
            text_equal(job->items[i] + 1, name))
            has_it = *job->items[i] == '+';
    return has_it;
}

static void driver_add_code_options(const Driver *driver, const TextList *job, TextList *words) {
    static const char *const same_options[] = {"-ffunction-sections", "-fdata-sections"};
    const char **model = driver_value(job, "-mrelocation-model");
    if (model)
        text_list_add(driver->arena, words, "-relocation-model", *model, NULL);
    for (size_t i = 0; i < COUNT_OF(same_options); i++)
        if (text_list_contains(job, same_options[i]))
            VECTOR_PUSH(driver->arena, words, same_options[i]);
    for (const TargetFeature *feature = driver->target->features; feature->name; feature++)
        if (driver_has_feature(job, feature->name))
            text_list_add(driver->arena, words, "-mattr", feature->name, NULL);
}

static bool driver_translate(Driver *driver, const TextList *job, const char *recipe, bool is_text,
                             const char *result) {
    Arena *arena = driver->arena;
    const char *bitcode = *driver_value(job, "-o"), **model = driver_value(job, "-mrelocation-model");
    TextList words = {0};
    text_list_add(arena, &words, path_join(arena, driver->prefix, "bin/tcrun-sz"), recipe, bitcode, NULL);
    driver_add_code_options(driver, job, &words);
    if (!hybrid_choice(arena).count) {
        text_list_add(arena, &words, "-own-local-calls", "-filetype", is_text ? "asm" : "obj", "-o", result,
                      NULL);
        return driver_run(driver, &words, NULL);
    }
    if (is_text || text_equal(result, "-"))
        return error_set(&driver->error,
                         "a hybrid can only be an object file; unset TCRUN_INCLUDE and TCRUN_EXCLUDE");
    HybridJob hybrid = {driver->prefix,
                        driver->folder,
                        job->items[0],
                        driver->triple,
                        bitcode,
                        result,
                        model ? *model : "static",
                        text_equal(recipe, "-O2"),
                        words};
    return hybrid_make(arena, &hybrid, &driver->status, &driver->error);
}

// Like clang, it leaves no older output behind if it fails.
static bool driver_compile(Driver *driver, const TextList *job) {
    Arena *arena = driver->arena;
    const char **action = driver_action(job), **output = driver_value(job, "-o"),
               *recipe = driver_recipe(driver, job);
    if (!recipe)
        return false;
    if (!output)
        return error_set(&driver->error, "clang names no output for its job");
    const char *result = *output;
    bool is_text = text_equal(*action, "-S");
    *action = "-emit-llvm-bc";
    *output = path_join(arena, driver->folder, "module.bc");
    if (driver_run(driver, job, NULL) && driver_translate(driver, job, recipe, is_text, result))
        return true;
    struct stat old;
    if (!text_equal(result, "-") && lstat(result, &old) == 0 && S_ISREG(old.st_mode))
        unlink(result);
    return false;
}

// The system limits the length of a command, so a long one goes into a file.
static bool driver_shorten(Driver *driver, TextList *words) {
    Arena *arena = driver->arena;
    ByteList text = {0};
    for (size_t i = 1; i < words->count; i++) {
        byte_list_add(arena, &text, '"', 1);
        for (const char *next = words->items[i]; *next; next++) {
            byte_list_append(arena, &text, "\\", *next == '"' || *next == '\\');
            byte_list_append(arena, &text, next, 1);
        }
        byte_list_append(arena, &text, "\"\n", 2);
    }
    if (text.count < COMMAND_BYTES_LIMIT)
        return true;
    const char *path = path_join(arena, driver->folder, "arguments");
    words->count = 1;
    VECTOR_PUSH(arena, words, text_format(arena, "@%s", path));
    return file_write(path, text.items, text.count, &driver->error);
}

// The runtime comes before libgcc and the C library, which it needs. A partial link leaves it for the last.
static bool driver_link(Driver *driver, const TextList *job) {
    Arena *arena = driver->arena;
    const char *runtime =
        text_format(arena, "%s/lib/tcrun/szrt_native_%s.a", driver->prefix, driver->target->names[0]);
    if (!file_exists(runtime))
        runtime = text_format(arena, "%s/runtime/%s", driver->prefix, path_name(runtime));
    bool is_placed = text_list_contains(job, "-r");
    TextList words = {0};
    VECTOR_EACH (word, job) {
        if (text_equal(*word, "-lgcc") && !text_list_contains(job, "-r")) {
            VECTOR_PUSH(arena, &words, runtime);
            is_placed = true;
        }
        VECTOR_PUSH(arena, &words, *word);
    }
    if (!is_placed)
        VECTOR_PUSH(arena, &words, runtime);
    return driver_shorten(driver, &words) && driver_run(driver, &words, NULL);
}

static bool driver_run_job(Driver *driver, const TextList *job, const TextList *missing_files) {
    VECTOR_EACH (path, missing_files)
        if (text_list_contains(job, *path))
            return false;
    return driver_action(job)    ? driver_compile(driver, job)
           : driver_is_link(job) ? driver_link(driver, job)
                                 : driver_run(driver, job, NULL);
}

// After a job fails, those that do not need its output still run.
static bool driver_run_jobs(Driver *driver) {
    driver->target = translate_find_target_of(driver->triple);
    if (!driver->target)
        return error_set(&driver->error, "unsupported: the target '%s'; the targets are %s", driver->triple,
                         translate_target_names(driver->arena));
    TextList missing_files = {0};
    int status = 0;
    VECTOR_EACH (job, &driver->jobs) {
        const char **output = driver_value(job, "-o"), *path = output ? *output : "";
        if (driver_run_job(driver, job, &missing_files))
            continue;
        if (*driver->error.message)
            return false;
        status = status ? status : driver->status;
        VECTOR_PUSH(driver->arena, &missing_files, path);
    }
    driver->status = status;
    return !missing_files.count;
}

// A command that makes no code and links nothing, such as -E or --version, is left to clang.
static bool driver_work(Driver *driver) {
    TextList messages = {0};
    if (text_list_contains(&driver->command, "-###"))
        return driver_run(driver, &driver->command, NULL);
    if (!driver_plan(driver, &messages))
        return false;
    bool is_ours = driver->status;
    VECTOR_EACH (job, &driver->jobs) {
        if (!driver_check_job(driver, job))
            return false;
        is_ours |= driver_action(job) || driver_is_link(job);
    }
    if (!is_ours)
        return driver_run(driver, &driver->command, NULL);
    VECTOR_EACH (message, &messages)
        fprintf(stderr, "%s\n", *message);
    return !driver->status && driver_run_jobs(driver);
}

int driver_main(Arena *arena, const char *self, int count, char **arguments) {
    Driver driver = {
        .arena = arena, .prefix = path_directory(arena, path_directory(arena, self)), .triple = ""};
    const char *clang = driver_find_clang(&driver);
    driver.command = text_list_of(arena, clang);
    if (text_equal(path_name(self), CXX_DRIVER))
        VECTOR_PUSH(arena, &driver.command, "--driver-mode=g++");
    for (int i = 1; i < count; i++)
        VECTOR_PUSH(arena, &driver.command, arguments[i]);
    driver.folder = clang ? process_make_folder(arena, &driver.error) : NULL;
    bool succeeded = driver.folder && driver_work(&driver);
    if (driver.folder)
        process_remove_folder(driver.folder);
    if (*driver.error.message)
        fprintf(stderr, "%s: error: %s\n", path_name(self), driver.error.message);
    return succeeded ? 0 : driver.status ? driver.status : 1;
}
