// Seeded graphs with failures, cancellation and cache hits, held against a plain evaluation of the same
// graph.
#include "tests/unit/runner/engine_fixture.h"

#include <stdlib.h>

enum { GRAPHS = 3, NODES = 10, GOALS = 4, SEEDS = 8 };

typedef struct Node {
    unsigned inputs; // a bit for each earlier node
    bool fails, is_uncached;
    unsigned version;
    const char *kept;      // the text under which the cache is known to hold it; or NULL
    const char *next_kept; // the same after the round in hand
    TextList seen;         // every text that it may have written before
} Node;

typedef struct Model {
    struct World *world;
    Node nodes[NODES];
    size_t targets[GOALS];
} Model;

typedef struct World {
    unsigned seed, concurrency;
    Engine *engine;
    Model models[GRAPHS];
    size_t filled, concluded, cancel_after;
    size_t hits, failures;
} World;

static unsigned draw(World *world, unsigned bound) {
    return (unsigned)rand_r(&world->seed) % bound;
}

static const char *own_text(const Model *model, size_t index) {
    return text_format(unit_arena(), "g%tdn%zuv%u", model - model->world->models, index,
                       model->nodes[index].version);
}

static const char *expected_text(const Model *model, size_t index) {
    const char *text = own_text(model, index);
    for (size_t i = 0; i < index; i++)
        if (model->nodes[index].inputs >> i & 1)
            text = text_format(unit_arena(), "%s[%s]", text, expected_text(model, i));
    return text;
}

static bool should_fail(const Model *model, size_t index) {
    bool fails = model->nodes[index].fails;
    for (size_t i = 0; i < index; i++)
        fails |= model->nodes[index].inputs >> i & 1 && should_fail(model, i);
    return fails;
}

static void add_node(Model *model, Goal *goal, size_t index) {
    Arena *arena = unit_arena();
    const Node *node = &model->nodes[index];
    const char *script = text_format(arena, "text=%s", own_text(model, index));
    TextList inputs = {0};
    for (size_t i = 0; i < index; i++) {
        if (!(node->inputs >> i & 1))
            continue;
        add_node(model, goal, i);
        VECTOR_PUSH(arena, &inputs, text_format(arena, "f%zu", i));
        script = text_format(arena, "%s; read line <f%zu; text=\"$text[$line]\"", script, i);
    }
    script = text_format(arena, "%s; echo \"$text\" >f%zu; exit %d", script, index, node->fails);
    Task task = fixture_shell_task(model->world->engine, goal->graph, script, text_join(arena, &inputs, " "),
                                   text_format(arena, "f%zu", index));
    task.tag = (int)index;
    task.policy = node->is_uncached ? CACHE_BYPASS : CACHE_READ_WRITE;
    goal_add(goal, &task);
}

static bool fill(void *self, Graph *graph) {
    World *world = self;
    Model *model = &world->models[world->filled++];
    for (size_t i = 0; i < GOALS; i++)
        add_node(model, graph_add_goal(graph, model), model->targets[i]);
    return world->filled < GRAPHS;
}

static void check_done_task(World *world, Model *model, const Task *task) {
    Node *node = &model->nodes[task->tag];
    const char *text = expected_text(model, (size_t)task->tag);
    ck_assert(!should_fail(model, (size_t)task->tag));
    ck_assert_str_eq(fixture_read(task->graph, task->job.outputs.items[0]),
                     text_format(unit_arena(), "%s\n", text));
    if (node->is_uncached || !text_list_contains(&node->seen, text))
        ck_assert_int_eq(task->origin, ORIGIN_OWN);
    else if (node->kept && text_equal(node->kept, text))
        ck_assert_int_eq(task->origin, ORIGIN_EARLIER_RUN);
    world->hits += task->origin == ORIGIN_EARLIER_RUN;
    node->next_kept = text;
}

static bool conclude(void *self, Goal *goal) {
    World *world = self;
    Model *model = goal->owner;
    ck_assert_uint_lt(world->concluded, world->cancel_after);
    ck_assert_uint_le(goal->graph->running, world->concurrency);
    ck_assert_int_eq(goal_is_done(goal), !should_fail(model, (size_t)VECTOR_LAST(&goal->tasks)->tag));
    for (size_t i = 0; i < goal->next; i++)
        check_done_task(world, model, goal->tasks.items[i]);
    if (!goal_is_done(goal)) {
        ck_assert(model->nodes[goal_last_task(goal)->tag].fails);
        ck_assert_int_eq(goal_last_task(goal)->origin, ORIGIN_OWN);
        world->failures++;
    }
    VECTOR_EACH (task, &goal->tasks)
        VECTOR_EACH (dependency, &(*task)->dependencies)
            ck_assert((*task)->state == TASK_WAITING || (*dependency)->state == TASK_DONE);
    return ++world->concluded < world->cancel_after;
}

static void play_round(World *world, bool cancels) {
    world->concurrency = 1 + draw(world, 4);
    world->engine = fixture_open_engine(world->concurrency);
    world->filled = world->concluded = 0;
    world->cancel_after = cancels ? 1 + draw(world, GRAPHS * GOALS) : (size_t)GRAPHS * GOALS;
    engine_run(world->engine, (EngineClient){world, fill, .conclude = conclude});
    engine_close(world->engine);
    ck_assert_uint_eq(world->concluded, world->cancel_after);
    for (Model *model = world->models; model < world->models + GRAPHS; model++) {
        for (size_t i = 0; i < NODES; i++) {
            model->nodes[i].kept = model->nodes[i].next_kept;
            VECTOR_PUSH(unit_arena(), &model->nodes[i].seen, expected_text(model, i));
        }
        model->nodes[draw(world, NODES)].version++;
    }
}

UNIT_TEST_ROWS(random_graphs_end_as_a_plain_evaluation_does, SEEDS) {
    World world = {.seed = (unsigned)row + 1};
    for (Model *model = world.models; model < world.models + GRAPHS; model++) {
        model->world = &world;
        for (size_t i = 0; i < NODES; i++) {
            // Two draws leave a quarter of the earlier nodes.
            unsigned half = draw(&world, 1U << i);
            model->nodes[i] = (Node){half & draw(&world, 1U << i), .fails = draw(&world, 8) == 0,
                                     .is_uncached = draw(&world, 8) == 0};
        }
        for (size_t i = 0; i < GOALS; i++)
            model->targets[i] = draw(&world, NODES);
    }
    world.models[0].nodes[world.models[0].targets[0]].fails = true;
    for (int round = 0; round < 5; round++)
        play_round(&world, round % 2 == 0);
    ck_assert_uint_gt(world.hits, 0);
    ck_assert_uint_gt(world.failures, 0);
}
