// Setting up and taking down: the scratch directory, the jobs' environment, the launcher and the cache.
#include "runner/engine/state.h"
#include "support/command.h"
#include "support/tree.h"

#include <sched.h>
#include <stdlib.h>

static void engine_keep_variable(Arena *arena, TextList *environment, const char *name) {
    const char *value = getenv(name);
    if (value)
        VECTOR_PUSH(arena, environment, text_format(arena, "%s=%s", name, value));
}

static TextList engine_environment(Arena *arena, const TextList *asked) {
    static const char *const KEPT[] = {"PATH", "HOME", "LD_LIBRARY_PATH"};
    static const char *const FIXED[][2] = {{"LC_ALL", "C"}, {"TZ", "UTC"}, {"TMPDIR", "."}};
    TextList environment = {0};
    VECTOR_EACH (name, asked)
        engine_keep_variable(arena, &environment, *name);
    for (size_t i = 0; i < COUNT_OF(KEPT); i++)
        if (!text_list_contains(asked, KEPT[i]))
            engine_keep_variable(arena, &environment, KEPT[i]);
    for (size_t i = 0; i < COUNT_OF(FIXED); i++)
        if (!text_list_contains(asked, FIXED[i][0]))
            VECTOR_PUSH(arena, &environment, text_format(arena, "%s=%s", FIXED[i][0], FIXED[i][1]));
    return environment;
}

static size_t engine_concurrency(const Engine *engine) {
    cpu_set_t processors;
    if (engine->settings.concurrency)
        return engine->settings.concurrency;
    if (engine->jobserver.jobs)
        return MINIMUM(engine->jobserver.jobs, ENGINE_CONCURRENCY_LIMIT);
    if (sched_getaffinity(0, sizeof processors, &processors) != 0)
        return 1;
    return (size_t)MINIMUM(CPU_COUNT(&processors), ENGINE_CONCURRENCY_LIMIT);
}

static const char *engine_cache_directory(Arena *arena, const char *chosen) {
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (chosen)
        return path_absolute(arena, chosen);
    if (base && *base == '/')
        return path_join(arena, base, "tcrun");
    return home && *home == '/' ? path_join(arena, home, ".cache/tcrun")
                                : path_absolute(arena, ".tcrun/cache");
}

static void engine_clean_up_after_death(void *self) {
    const Engine *engine = self;
    engine->host.after_death(engine->host.self);
    tree_remove(engine->site.scratch_directory);
}

static bool engine_start_launcher(Arena *arena, Engine *engine, Error *error) {
    const EngineHost *host = &engine->host;
    EngineSite *site = &engine->site;
    if (!jobserver_open(&engine->jobserver, getenv("MAKEFLAGS")) && !engine->settings.concurrency)
        host->warn(host->self,
                   "make's jobserver is out of reach; to share its -j, begin the recipe with '+'");
    site->concurrency = engine_concurrency(engine);
    if (!guardian_start(&engine->guardian, site->concurrency, &engine->jobserver, engine_clean_up_after_death,
                        engine, error))
        return false;
    engine->launcher =
        launcher_create(arena, &engine->guardian, (LaunchWatcher){host->self, host->waiting}, error);
    if (!engine->launcher)
        return false;
    engine->workers = (WorkerPool){&engine->guardian, site->scratch_directory,
                                   .limit = site->concurrency + launcher_spare_waits(engine->launcher)};
    if (!engine->settings.no_warm)
        launcher_warm(engine->launcher, host->warm_library, site->scratch_directory, &site->environment);
    return true;
}

static void engine_open_cache(Arena *arena, Engine *engine) {
    Error error;
    CachePlace place = {engine->site.cache_directory, engine->settings.cache_size,
                        engine->site.scratch_directory, engine->host.warm_library};
    if (engine->settings.no_cache) {
        place.size_limit = SIZE_MAX;
        if (cache_exists(arena, place.directory))
            engine->verdicts = cache_open(arena, place, &error);
        return;
    }
    engine->verdicts = engine->cache = cache_open(arena, place, &error);
    if (engine->cache)
        launcher_observe_setup(engine->launcher, cache_setup_observer(engine->cache));
    else
        engine->host.warn(
            engine->host.self,
            text_format(arena, "working without the cache, as under --no-cache: %s", error.message));
}

Engine *engine_open(Arena *arena, const EngineSettings *settings, EngineHost host, Error *error) {
    const char *temporary = getenv("TMPDIR");
    temporary = temporary && *temporary ? temporary : "/tmp";
    const char *scratch = mkdtemp(path_absolute(arena, path_join(arena, temporary, "tcrun-XXXXXX")));
    if (!scratch) {
        error_set_system(error, "cannot create a scratch directory in %s (TMPDIR)", temporary);
        return NULL;
    }
    Engine *engine = ARENA_NEW(arena, Engine);
    *engine = (Engine){*settings, host,
                       .site = {scratch, engine_cache_directory(arena, settings->cache_directory),
                                .environment = engine_environment(arena, &settings->kept_variables)}};
    if (!engine_start_launcher(arena, engine, error)) {
        engine_close(engine);
        return NULL;
    }
    engine_open_cache(arena, engine);
    return engine;
}

void engine_close(Engine *engine) {
    if (!engine)
        return;
    pool_close(&engine->workers);
    launcher_close(engine->launcher);
    cache_close(engine->verdicts);
    tree_remove(engine->site.scratch_directory);
    guardian_dismiss(&engine->guardian);
    jobserver_close(&engine->jobserver);
}

const EngineSite *engine_site(const Engine *engine) {
    return &engine->site;
}

int engine_interruption(Engine *engine) {
    return engine ? launcher_interruption(engine->launcher) : 0;
}

bool engine_digest(Engine *engine, const char *path, Fingerprint *digest) {
    return cache_digest(engine->cache, path, digest);
}
