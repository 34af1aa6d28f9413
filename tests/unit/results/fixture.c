#include "tests/unit/results/fixture.h"

#include <sqlite3.h>

Store *fixture_open(const char *path) {
    Error error;
    Store *store = store_open(path, STORE_CREATE, &error);
    ck_assert_msg(store, "%s", error.message);
    return store;
}

Recording fixture_begin(Store *store, RunRecord run, size_t step_count, size_t planned) {
    Error error;
    run.machine = "m";
    if (!run.shard_count)
        run.shard = run.shard_count = 1;
    Recording recording = {store, .run = run};
    for (size_t i = 0; i < step_count; i++) {
        StepRecord step = {0,     "torture", "clang-14",        "arm", text_format(unit_arena(), "O%zu", i),
                           "obj", "base",    .planned = planned};
        VECTOR_PUSH(unit_arena(), &step.tools, (ToolRecord){"compiler", "/bin/cc", "1.0", "abc"});
        VECTOR_PUSH(unit_arena(), &recording.steps, step);
    }
    ASSERT_SUCCEEDS(store_begin_run(store, &recording.run, &recording.steps, &error), error);
    return recording;
}

void fixture_add(const Recording *recording, const Result *results, size_t count) {
    Error error;
    Arena arena = {0};
    StepResultList list = {0};
    for (size_t i = 0; i < count; i++)
        VECTOR_PUSH(&arena, &list, (StepResult){recording->steps.items[0].id, .result = results[i]});
    ASSERT_SUCCEEDS(store_add_results(recording->store, recording->run.id, &list, &error), error);
    arena_release(&arena);
}

void fixture_end(const Recording *recording) {
    Error error;
    ASSERT_SUCCEEDS(store_end_run(recording->store, recording->run.id, 0, &error), error);
}

static int fixture_collect_row(void *self, int count, char **values, char **names) {
    (void)names;
    for (int i = 0; i < count; i++)
        VECTOR_PUSH(unit_arena(), (TextList *)self, text_copy(unit_arena(), values[i] ? values[i] : "NULL"));
    return 0;
}

const char *fixture_sql(const char *statement) {
    sqlite3 *connection;
    TextList values = {0};
    sqlite3_open("r.db", &connection);
    int code = sqlite3_exec(connection, statement, fixture_collect_row, &values, NULL);
    ck_assert_msg(code == SQLITE_OK, "%s", sqlite3_errmsg(connection));
    sqlite3_close(connection);
    return text_join(unit_arena(), &values, " ");
}
