#include "tests/unit/runner/engine_fixture.h"

static void fixture_warn(void *self, const char *message) {
    (void)self;
    ck_abort_msg("%s", message);
}

static void fixture_wait(void *self, const char *label, double seconds, double limit) {
    (void)self, (void)label, (void)seconds, (void)limit;
}

static void fixture_do_nothing(void *self) {
    (void)self;
}

Engine *fixture_open_engine(unsigned concurrency) {
    static const SecretList NO_SECRETS = {0};
    EngineSettings settings = {concurrency, .no_warm = true, .cache_directory = unit_path("cache"),
                               .cache_size = 1 << 28};
    Error error;
    Engine *engine = engine_open(
        unit_arena(), &settings,
        (EngineHost){"", &NO_SECRETS, NULL, fixture_warn, fixture_wait, fixture_do_nothing}, &error);
    ASSERT_SUCCEEDS(engine != NULL, error);
    return engine;
}

Task fixture_shell_task(Engine *engine, Graph *graph, const char *script, const char *inputs,
                        const char *output) {
    Arena *arena = &graph->arena;
    Task task = {{.environment = engine_site(engine)->environment,
                  .directory = graph->directory,
                  .excerpt_bytes = JOB_EXCERPT_BYTES,
                  .limits = {60, SIZE_MAX, SIZE_MAX, SIZE_MAX}},
                 .label = script};
    text_list_add(arena, &task.job.command, "/bin/sh", "-c", script, NULL);
    if (*inputs)
        task.job.inputs = text_split(arena, inputs, ' ');
    text_list_add(arena, &task.job.outputs, output, NULL);
    return task;
}

const char *fixture_read(Graph *graph, const char *name) {
    const Artifact *artifact =
        graph_read(graph, path_join(&graph->arena, graph->directory, name), &(Error){""});
    return artifact ? text_copy_range(unit_arena(), artifact->contents.data, artifact->contents.size) : NULL;
}
