// All that a run will do, settled before the first test starts. The context's arena owns it.
#ifndef RUNNER_PLAN_PLAN_H
#define RUNNER_PLAN_PLAN_H

#include "runner/judge/known_failures.h"
#include "runner/plan/matrix.h"
#include "runner/toolchain/monitor.h"
#include "suites/common/overlay.h"

// A suite as the steps with the same settings see it.
typedef struct PlanSuite {
    Context *context;
    const SuiteSettings *settings;
    const StepSettings *steps;
    Selection selection;
    bool is_wrapped; // the platform of the discovery in hand
    SuiteContext suite_context;
    SuiteSource source;
    TextList names;  // of every test that the suite has mentioned, selected or not
    TextList checks; // the names of those that are planned, once for each group; only under --list
    Table entries;   // what the planner knows of each, by name
    Overlay overlay;
    KnownFailureList shipped_failures, user_failures;
    KnownFailureIndex known_failures;
} PlanSuite;

// The configurations that share a suite and a front end, and so a list of tests and their bitcode.
typedef struct PlanGroup {
    PlanSuite *suite;
    const char *filter; // its cells'
    ConfigurationList configurations;
    TestList tests;
} PlanGroup;

// Zero it, fill in the first part, and release it whatever happens.
typedef struct Plan {
    const PlanSettings *settings;
    Selection selection; // as read from those; each suite has its own too
    Matrix matrix;
    Table failed;         // for --failed: a suite's name to the TextList of its tests that failed
    Table failed_origins; // of hosted checks: an opt set, or "" for any, to a TextList
    StepRecordList failed_steps;
    int64_t failed_run_id;

    Table user_lists;               // a path to its KnownFailureList
    KnownFailureList user_failures; // of them all
    ToolMonitor *monitor;           // NULL under --list
    VECTOR(PlanSuite *) suites;
    VECTOR(PlanGroup) groups; // in the order of the steps
} Plan;

// Finds the tools, opens the suites, tries the canaries, and finds the tests. A configuration
// whose canary fails stays in the plan with its problem. Fails if nothing is selected.
bool plan_make(Context *context, Plan *plan, Error *error);
void plan_release(Plan *plan);

// Whether any of its configurations has no problem.
bool plan_group_works(const PlanGroup *group);

// How many results each of a group's configurations is to give.
size_t plan_count_results(const PlanGroup *group);

#endif
