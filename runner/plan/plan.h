// All that a run will do, settled before the first test starts. The context's arena owns it.
#ifndef RUNNER_PLAN_PLAN_H
#define RUNNER_PLAN_PLAN_H

#include "runner/judge/known_failures.h"
#include "runner/plan/matrix.h"
#include "runner/plan/selection.h"
#include "runner/toolchain/monitor.h"
#include "suites/common/overlay.h"

typedef struct PlanSettings {
    SelectionSettings selection;
    TextList overlays, known_failures;
    bool no_default_known_failures;
    bool list; // nothing is to be run
} PlanSettings;

typedef struct PlanSuite {
    Context *context;
    const Selection *selection;
    const SuiteSettings *settings;
    bool is_wrapped; // the platform of the discovery in hand
    SuiteContext suite_context;
    SuiteSource source;
    TextList names;  // of every test that the suite has mentioned, selected or not
    TextList checks; // the names of those that are planned, once for each group; only under --list
    Table entries;   // what the planner knows of each, by name
    KnownFailureList shipped_failures;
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
    Selection selection; // as read from those
    Matrix matrix;
    Table failed;         // for --failed: a suite's name to the TextList of its tests that failed
    Table failed_origins; // of hosted checks: an opt set, or "" for any, to a TextList
    StepRecordList failed_steps;

    KnownFailureList user_failures;
    Overlay overlay;
    ToolMonitor *monitor; // NULL under --list
    VECTOR(PlanSuite *) suites;
    VECTOR(PlanGroup) groups; // in the order of the steps
} Plan;

// Finds the tools, opens the suites, tries the canaries, and finds the tests. A configuration
// whose canary fails stays in the plan with its problem. Fails if nothing is selected.
bool plan_make(Context *context, Plan *plan, Error *error);
void plan_release(Plan *plan);

// How many results each of a group's configurations is to give.
size_t plan_count_results(const PlanGroup *group);

// The names of a suite's planned tests and of their checks, sorted.
TextList plan_test_names(Arena *arena, const PlanSuite *suite);

#endif
