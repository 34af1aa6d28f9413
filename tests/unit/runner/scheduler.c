// The engine's order of work, with the shell for a tool.
#include "tests/unit/runner/engine_fixture.h"

#include <signal.h>
#include <stdlib.h>

typedef struct Scenario {
    Engine *engine;
    void (*plan)(struct Scenario *scenario, Graph *graph);
    TextList endings; // one for each goal that was concluded
} Scenario;

static Task *add(Scenario *scenario, Goal *goal, const char *script, const char *inputs, const char *output) {
    Task task = fixture_shell_task(scenario->engine, goal->graph, script, inputs, output);
    return goal_add(goal, &task);
}

static bool fill(void *self, Graph *graph) {
    ((Scenario *)self)->plan(self, graph);
    return false;
}

static bool note_ending(void *self, Goal *goal) {
    const Task *last = goal_last_task(goal);
    const char *ending = last->failure ? last->failure : last->result.output.data;
    VECTOR_PUSH(unit_arena(), &((Scenario *)self)->endings,
                text_format(unit_arena(), "%s %s", goal_is_done(goal) ? "done" : "failed",
                            text_trim(unit_arena(), ending)));
    return true;
}

static const char *play(void (*plan)(Scenario *, Graph *), bool (*conclude)(void *, Goal *),
                        unsigned concurrency) {
    Scenario scenario = {fixture_open_engine(concurrency), .plan = plan};
    engine_run(scenario.engine, (EngineClient){&scenario, fill, .conclude = conclude});
    engine_close(scenario.engine);
    return text_join(unit_arena(), &scenario.endings, "; ");
}

static void plan_shared(Scenario *scenario, Graph *graph) {
    for (int i = 0; i < 2; i++) {
        Goal *goal = graph_add_goal(graph, NULL);
        add(scenario, goal, text_format(unit_arena(), "echo >>%s/count; echo a >a", unit_path(".")), "", "a");
        add(scenario, goal, text_format(unit_arena(), "read line <a; echo ${line}%d", i), "a", NULL);
    }
}

UNIT_TEST(goals_share_an_equal_task) {
    ck_assert_str_eq(play(plan_shared, note_ending, 1), "done a0; done a1");
    ck_assert_str_eq(unit_read("count"), "\n");
}

// Each waits until the other has begun.
static void plan_rendezvous(Scenario *scenario, Graph *graph) {
    Goal *goal = graph_add_goal(graph, NULL);
    add(scenario, goal, ": >a; until [ -e b ]; do sleep 0.01; done; echo first; exit 1", "", NULL);
    add(scenario, goal, "until [ -e a ]; do sleep 0.01; done; echo second; : >b; exit 1", "", NULL);
}

UNIT_TEST(independent_tasks_overlap_and_the_first_of_them_is_the_failure) {
    ck_assert_str_eq(play(plan_rendezvous, note_ending, 2), "failed first");
}

static void plan_missing_output(Scenario *scenario, Graph *graph) {
    Goal *goal = graph_add_goal(graph, NULL);
    add(scenario, goal, "true", "", "a");
    add(scenario, goal, "echo ran", "a", NULL);
}

UNIT_TEST(a_task_that_leaves_no_output_has_failed) {
    ck_assert_str_eq(play(plan_missing_output, note_ending, 2),
                     "failed sh reported success but wrote no output");
}

static void plan_first(Scenario *scenario, Graph *graph) {
    add(scenario, graph_add_goal(graph, NULL), "echo one >a; echo made", "", "a");
}

static bool add_follower(void *self, Goal *goal) {
    if (goal->graph->goals.count == 1)
        add(self, graph_add_goal(goal->graph, NULL), "read line <a; echo $line more", "a", NULL);
    return note_ending(self, goal);
}

// The second time, the first task's output is only in memory until the other needs it.
UNIT_TEST(tasks_join_a_graph_that_is_running) {
    ck_assert_str_eq(play(plan_first, note_ending, 1), "done made");
    ck_assert_str_eq(play(plan_first, add_follower, 1), "done made; done one more");
}

static void plan_samples(Scenario *scenario, Graph *graph) {
    add(scenario, graph_add_goal(graph, NULL), ": >busy; sleep 0.1; rm busy; echo other", "", NULL);
    Task timed = fixture_shell_task(scenario->engine, graph,
                                    "sleep 0.02; [ ! -e busy ] && echo >>times && wc -l <times", "", NULL);
    timed.wanted_samples = 3;
    goal_add(graph_add_goal(graph, NULL), &timed);
}

UNIT_TEST(a_sampled_task_runs_alone_and_as_often_as_asked) {
    ck_assert_str_eq(play(plan_samples, note_ending, 4), "done other; done 3");
}

static void plan_endless(Scenario *scenario, Graph *graph) {
    add(scenario, graph_add_goal(graph, NULL), "echo $$ >new; mv new id; exec sleep 60", "", NULL);
    add(scenario, graph_add_goal(graph, NULL), "until [ -e id ]; do sleep 0.01; done; cat id", "", NULL);
}

static bool cancel(void *self, Goal *goal) {
    return !note_ending(self, goal);
}

UNIT_TEST(cancelling_kills_what_runs_and_concludes_nothing_more) {
    char *rest;
    pid_t id = (pid_t)strtol(play(plan_endless, cancel, 2) + strlen("done "), &rest, 10);
    ck_assert_str_eq(rest, "");
    ck_assert_int_gt(id, 0);
    ck_assert_int_eq(kill(id, 0), -1);
}
