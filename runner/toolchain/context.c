#include "runner/toolchain/context.h"

#include "results/store.h"

#include <string.h>

static void context_warn(void *self, const char *message) {
    console_warning(&((Context *)self)->console, "%s", message);
}

static void context_waiting(void *self, const char *label, double seconds, double limit) {
    console_waiting(&((Context *)self)->console, label, seconds, limit);
}

// Opening the database is what marks a dead run as incomplete.
static void context_after_death(void *self) {
    store_close(store_open(((const Context *)self)->database, STORE_EXISTING, &(Error){""}));
}

bool context_start_work(Context *context, const EngineSettings *settings, const LimitSettings *limits,
                        const char *database, Error *error) {
    EngineHost host = {path_join(&context->arena, context->catalog.prefix, "lib/tcrun/warm.so"),
                       &context->console.secrets,
                       context,
                       context_warn,
                       context_waiting,
                       context_after_death};
    context->limits = *limits;
    context->database = database;
    context->engine = engine_open(&context->arena, settings, host, error);
    context->site = context->engine ? engine_site(context->engine) : NULL;
    return context->engine != NULL;
}

void context_close(Context *context) {
    engine_close(context->engine);
    console_release(&context->console);
    arena_release(&context->arena);
}

const char *context_hide(Context *context, const char *text) {
    return secrets_mask_text(&context->arena, &context->console.secrets, text);
}

bool context_may_continue(const Context *context, Error *error) {
    int number = engine_interruption(context->engine);
    return !number || error_set(error, "interrupted by SIG%s", sigabbrev_np(number));
}

static void context_notice(void *self, const char *message) {
    console_notice(&((Context *)self)->console, "%s", message);
}

static bool context_is_interrupted(void *self) {
    return engine_interruption(((Context *)self)->engine) != 0;
}

Progress context_progress(Context *context) {
    return (Progress){context, context_notice, context_is_interrupted};
}

FolderCache context_folders(Context *context) {
    return (FolderCache){&context->arena, context->site->cache_directory, context->site->scratch_directory,
                         context_progress(context)};
}

double limits_run_seconds(const LimitSettings *limits, const SuiteSettings *suite, const Target *target) {
    return limits->timeout_seconds ? limits->timeout_seconds : suite->timeout * target->slowdown;
}

Job context_job(const Context *context, const char *directory) {
    return (Job){.environment = context->site->environment,
                 .directory = directory,
                 .excerpt_bytes = JOB_EXCERPT_BYTES,
                 .limits = context->limits.tool};
}
