// The scratch directory, the jobs' environment, and commands that are run one at a time.
#include "runner/toolchain/context.h"

#include "results/store.h"
#include "runner/cache/cache.h"
#include "runner/cli/config/secrets.h"
#include "support/command.h"
#include "support/tree.h"
#include "support/visible.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum { CONTEXT_ANSWER_BYTES = 16 << 20, CONTEXT_ANSWER_SECONDS = 30 };

static void context_keep_variable(Context *context, const char *name) {
    const char *value = getenv(name);
    if (value)
        VECTOR_PUSH(&context->arena, &context->environment,
                    text_format(&context->arena, "%s=%s", name, value));
}

static void context_fix_environment(Context *context) {
    static const char *const KEPT[] = {"PATH", "HOME", "LD_LIBRARY_PATH"};
    static const char *const FIXED[][2] = {{"LC_ALL", "C"}, {"TZ", "UTC"}, {"TMPDIR", "."}};
    const TextList *asked = &context->settings.kept_variables;
    VECTOR_EACH (name, asked)
        context_keep_variable(context, *name);
    for (size_t i = 0; i < COUNT_OF(KEPT); i++)
        if (!text_list_contains(asked, KEPT[i]))
            context_keep_variable(context, KEPT[i]);
    for (size_t i = 0; i < COUNT_OF(FIXED); i++)
        if (!text_list_contains(asked, FIXED[i][0]))
            VECTOR_PUSH(&context->arena, &context->environment,
                        text_format(&context->arena, "%s=%s", FIXED[i][0], FIXED[i][1]));
}

// Opening the database is what marks a dead run as incomplete.
static void context_clean_up_after_death(void *self) {
    const Context *context = self;
    Error ignored;
    store_close(store_open(context->settings.database, STORE_EXISTING, &ignored));
    tree_remove(context->scratch_directory);
}

static size_t context_concurrency(const Context *context) {
    cpu_set_t processors;
    if (context->settings.concurrency)
        return context->settings.concurrency;
    if (context->jobserver.jobs)
        return MINIMUM(context->jobserver.jobs, SETTINGS_CONCURRENCY_LIMIT);
    if (sched_getaffinity(0, sizeof processors, &processors) != 0)
        return 1;
    return (size_t)MINIMUM(CPU_COUNT(&processors), SETTINGS_CONCURRENCY_LIMIT);
}

static const char *context_warm_library(Context *context) {
    return path_join(&context->arena, context->config.prefix, "lib/tcrun/warm.so");
}

bool context_start_work(Context *context, Error *error) {
    Arena *arena = &context->arena;
    const char *temporary = getenv("TMPDIR");
    temporary = temporary && *temporary ? temporary : "/tmp";
    context->scratch_directory = mkdtemp(path_absolute(arena, path_join(arena, temporary, "tcrun-XXXXXX")));
    if (!context->scratch_directory)
        return error_set_system(error, "cannot create a scratch directory in %s (TMPDIR)", temporary);
    context_fix_environment(context);
    if (!jobserver_open(&context->jobserver, getenv("MAKEFLAGS")) && !context->settings.concurrency)
        console_warning(&context->console,
                        "make's jobserver is out of reach; to share its -j, begin the recipe with '+'");
    if (!guardian_start(&context->guardian, context_concurrency(context), &context->jobserver,
                        context_clean_up_after_death, context, error))
        return false;
    context->launcher = launcher_create(arena, &context->guardian,
                                        (LaunchWatcher){&context->console, console_waiting}, error);
    if (context->launcher && !context->settings.no_warm)
        launcher_warm(context->launcher, context_warm_library(context), context->scratch_directory,
                      &context->environment);
    return context->launcher != NULL;
}

const char *context_cache_directory(Context *context) {
    Arena *arena = &context->arena;
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (context->settings.cache_directory)
        return path_absolute(arena, context->settings.cache_directory);
    if (base && *base == '/')
        return path_join(arena, base, "tcrun");
    return home && *home == '/' ? path_join(arena, home, ".cache/tcrun")
                                : path_absolute(arena, ".tcrun/cache");
}

void context_open_cache(Context *context) {
    Error error;
    CachePlace place = {context_cache_directory(context), context->settings.cache_size,
                        context->scratch_directory, &context->environment, context_warm_library(context)};
    if (context->settings.no_cache) {
        place.size_limit = SIZE_MAX;
        if (cache_exists(&context->arena, place.directory))
            context->verdicts = cache_open(&context->arena, place, &error);
        return;
    }
    context->verdicts = context->cache = cache_open(&context->arena, place, &error);
    if (context->cache)
        launcher_observe_setup(context->launcher, context->cache, cache_observe_setup);
    else
        console_warning(&context->console, "working without the cache, as under --no-cache: %s",
                        error.message);
}

void context_close(Context *context) {
    launcher_close(context->launcher);
    cache_close(context->verdicts);
    if (context->scratch_directory)
        tree_remove(context->scratch_directory);
    guardian_dismiss(&context->guardian);
    jobserver_close(&context->jobserver);
    console_release(&context->console);
    arena_release(&context->arena);
}

void context_find_secrets(Context *context) {
    secrets_find_in_settings(&context->arena, &context->console.secrets, &context->settings);
    secrets_find_in_config(&context->arena, &context->console.secrets, &context->config);
}

const char *context_hide(Context *context, const char *text) {
    return secrets_mask_text(&context->arena, &context->console.secrets, text);
}

bool context_may_continue(const Context *context, Error *error) {
    int number = context->launcher ? launcher_interruption(context->launcher) : 0;
    return !number || error_set(error, "interrupted by SIG%s", sigabbrev_np(number));
}

JobLimits context_limits(const Context *context) {
    const Settings *settings = &context->settings;
    return (JobLimits){settings->compile_timeout, settings->output_limit, settings->file_limit,
                       settings->memory_limit};
}

static Fingerprint context_question_key(const Context *context, const char *question) {
    Fingerprint key = cache_sign_key(context->cache, cache_begin_key(context->cache));
    fingerprint_text(&key, question);
    return key;
}

const char *context_recall(Context *context, const char *question) {
    if (!context->cache)
        return NULL;
    Arena arena = {0};
    CacheAnswer found;
    Fingerprint key = context_question_key(context, question);
    const char *answer = cache_find(context->cache, &arena, &key, &found)
                             ? text_copy(&context->arena, found.payload.data)
                             : NULL;
    arena_release(&arena);
    context->watch = answer ? NULL : cache_watch(context->cache, NULL);
    return answer;
}

// A driver's answer may repeat its flags, with their secrets.
void context_remember(Context *context, const char *question, const char *answer) {
    Arena arena = {0};
    if (context->watch && answer && text_equal(context_hide(context, answer), answer))
        cache_keep(context->cache, &arena,
                   &(CacheOffer){context_question_key(context, question), bytes_of_text(answer),
                                 .watch = context->watch});
    arena_release(&arena);
    watch_release(context->watch);
    context->watch = NULL;
}

// A script is left unwatched, since it may need privileges that a watched process cannot gain.
static const Observer *context_observer(Context *context, const char *program) {
    if (context->watch && cache_refuse_program(context->cache, &context->arena, program))
        context_remember(context, NULL, NULL);
    return context->watch ? watch_observer(context->watch) : NULL;
}

bool context_execute(Context *context, const TextList *command, const char *directory, double seconds,
                     SuiteCommandResult *result, Error *error) {
    Arena *arena = &context->arena;
    const char *name = command->items[0],
               *program = name[0] == '/' || !strchr(name, '/') ? command_find(arena, name) : name;
    if (!program)
        return error_set(error, "cannot find %s; install it, or put it on PATH", name);
    // The user's limits are meant for tests, and may be too tight for set-up work.
    Launch launch = {.job = {.environment = context->environment,
                             .directory = directory ? directory : context->scratch_directory,
                             .excerpt_bytes = CONTEXT_ANSWER_BYTES,
                             .limits = {seconds, CONTEXT_ANSWER_BYTES, SIZE_MAX, SIZE_MAX}},
                     .label = path_name(name),
                     .arena = arena};
    text_list_append(arena, &launch.job.command, command);
    launch.job.command.items[0] = program;
    launch.job.observer = context_observer(context, program);
    if (!context_may_continue(context, error))
        return false;
    launcher_start(context->launcher, &launch);
    if (!launcher_wait(context->launcher)) {
        launcher_cancel(context->launcher);
        return error_set(error, "%s was interrupted", name);
    }
    if (launch.result.end != JOB_EXITED && launch.result.end != JOB_SIGNALLED)
        return error_set(error, "%s: %s", command_quote(arena, command),
                         job_describe_end(arena, &launch.job, &launch.result));
    *result = (SuiteCommandResult){launch.result.code + (launch.result.end == JOB_SIGNALLED ? 128 : 0),
                                   launch.result.output.data};
    return true;
}

const char *context_ask(Context *context, const TextList *tool, const char *argument) {
    Arena *arena = &context->arena;
    TextList command = {0};
    text_list_append(arena, &command, tool);
    VECTOR_PUSH(arena, &command, argument);
    const char *key = command_quote(arena, &command);
    const char *answer = table_get(&context->answers, key);
    answer = answer ? answer : context_recall(context, key);
    if (!answer) {
        SuiteCommandResult result = {.output = ""};
        Error ignored;
        double seconds = MINIMUM(context->settings.compile_timeout, CONTEXT_ANSWER_SECONDS);
        if (context_execute(context, &command, NULL, seconds, &result, &ignored) && result.status == 0)
            answer = result.output;
        context_remember(context, key, answer);
    }
    table_put(arena, &context->answers, key, (void *)(answer ? answer : ""));
    return table_get(&context->answers, key);
}
