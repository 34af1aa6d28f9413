// `tcrun build`: one program, by the same road as a test, stopping before the run.
#include "runner/cli/commands.h"
#include "runner/judge/judge.h"
#include "runner/matrix/toolchain.h"
#include "runner/schedule/pipeline.h"
#include "runner/schedule/product.h"
#include "runner/schedule/scheduler.h"
#include "suites/common/tests.h"
#include "support/command.h"

#include <sys/stat.h>

typedef struct Build {
    Context *context;
    Test test;
    const Configuration *configuration;
    bool started, failed;
    int *status;
    Error *error;
} Build;

static bool build_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static bool build_add_source(Build *build, const char *path) {
    Arena *arena = &build->context->arena;
    TestSource source = {.path = path_absolute(arena, path)};
    if (!file_exists(path))
        return error_set_system(build->error, "cannot read %s", path);
    if (!tests_language_of(path, &source.language))
        return error_set(build->error,
                         "%s is not a C or C++ source; pass objects and libraries with --ldflags", path);
    if (!build->configuration->drivers[source.language].count)
        return error_set(build->error, "%s needs a C++ compiler; name one with --cxx", path);
    if (build_same_file(path, build->context->settings.output))
        return error_set(build->error, "-o would overwrite the source %s", path);
    VECTOR_PUSH(arena, &build->test.sources, source);
    return true;
}

static bool build_fill(void *self, Batch *batch) {
    Build *build = self;
    if (build->started)
        return false;
    build->started = true;
    pipeline_add(build->context, batch, (Trial){.test = &build->test, .configuration = build->configuration});
    return true;
}

static bool build_deliver(Batch *batch, const char *from, const char *to, Error *error) {
    const Product *program = product_read(batch, from, error);
    struct stat written;
    mode_t mask = umask(0);
    umask(mask);
    if (!program || !file_write(to, program->contents.data, program->contents.size, error))
        return false;
    return (stat(to, &written) == 0 && (!S_ISREG(written.st_mode) || chmod(to, 0777 & ~mask) == 0)) ||
           error_set_system(error, "cannot make %s executable", to);
}

static bool build_conclude(void *self, Batch *batch, Trial *trial) {
    Build *build = self;
    Context *context = build->context;
    Result result = judge_trial(&batch->arena, trial);
    if (context->settings.verbose)
        console_print_indented(&context->console, "", result.commands);
    Console diagnostics = {.stream = stderr};
    if (result.verdict != VERDICT_PASS || !context->settings.quiet)
        console_print_indented(&diagnostics, "", result.log);
    console_release(&diagnostics);
    *build->status = severity_exit_status(verdict_severity(result.verdict, false));
    if (result.verdict == VERDICT_PASS)
        build->failed = !build_deliver(batch, path_join(&batch->arena, trial->directory, trial->executable),
                                       context->settings.output, build->error);
    else
        console_error(&context->console,
                      text_format(&batch->arena, "%s: %s", phase_name(result.phase), result.reason));
    return true;
}

static Configuration *build_configuration(Context *context, Error *error) {
    Matrix matrix = {0};
    if (!matrix_add(context, &matrix, NULL, matrix_arch_axis(context), matrix_opt_axis(context), error) ||
        !matrix_check(context, &matrix, error))
        return NULL;
    if (matrix.configurations.count > 1) {
        error_set(error, "the options give %zu configurations; 'tcrun build' takes one",
                  matrix.configurations.count);
        return NULL;
    }
    Configuration *configuration = matrix.configurations.items[0];
    if (!context_start_work(context, error))
        return NULL;
    context_open_cache(context);
    return toolchain_resolve(context, configuration, false, error) ? configuration : NULL;
}

static bool cli_build(Context *context, const TextList *operands, int *status, Error *error) {
    if (!operands->count || !context->settings.output)
        return error_set(error, "name the sources and the output, as in 'tcrun build main.c -o main'");
    *status = 0;
    Build build = {context,
                   {.name = context->settings.output, .goal = TEST_GOAL_LINK},
                   build_configuration(context, error),
                   .status = status,
                   .error = error};
    if (!build.configuration)
        return false;
    VECTOR_EACH (path, operands)
        if (!build_add_source(&build, *path))
            return false;
    VECTOR_PUSH(&context->arena, &build.test.link_flags, "-lm");
    scheduler_run(context, (SchedulerClient){&build, build_fill, .conclude = build_conclude});
    return !build.failed && context_may_continue(context, error);
}

const Subcommand SUBCOMMAND_BUILD = {
    .name = "build",
    .use = FOR_BUILD,
    .operands = "FILE... -o EXE ",
    .summary = "build one program through one configuration",
    .description = "Builds C and C++ sources into one executable, exactly as a test would be built.\n"
                   "Exits with 1 if a tool refuses the program. Paths inside --cflags must be absolute.",
    .examples = "  tcrun build hello.c -o hello --arch x86-32 --opt O3f,O2b_sz\n"
                "  tcrun build main.c util.c -o main --arch arm --cflags -DNDEBUG -v\n",
    .perform = cli_build,
};
