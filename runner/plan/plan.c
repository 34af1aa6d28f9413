// The order of set-up puts quick checks first, so that a mistake costs the user no waiting.
#include "runner/plan/plan.h"

#include "runner/plan/canary.h"
#include "runner/plan/expectations.h"
#include "runner/plan/hosted.h"
#include "runner/plan/lacks.h"
#include "runner/plan/test_set.h"
#include "runner/toolchain/fortran.h"
#include "runner/toolchain/probe.h"
#include "runner/toolchain/toolchain.h"

static bool plan_host_execute(void *self, const TextList *command, const char *directory,
                              double timeout_seconds, SuiteCommandResult *result, Error *error) {
    return probe_execute(((PlanSuite *)self)->context, command, directory, timeout_seconds, result, error);
}

static bool plan_host_probe(void *self, const SuiteProbe *probe, SuiteCommandResult *result, Error *error) {
    const PlanSuite *suite = self;
    return probe_build(suite->context, probe, suite->is_wrapped, result, error);
}

static bool plan_host_ask(void *self, const SuiteRequestList *requests, SuiteListener listener,
                          Error *error) {
    return hosted_ask(((PlanSuite *)self)->context, requests, listener, error);
}

static PlanSuite *plan_suite(Context *context, Plan *plan, const MatrixCell *cell) {
    Arena *arena = &context->arena;
    const SuiteSettings *settings = cell->suite;
    const SelectionSettings *selection = &cell->details.settings->plan.selection;
    const char *folder = settings->suite->name;
    VECTOR_EACH (known, &plan->suites) {
        if ((*known)->settings != settings)
            continue;
        if ((*known)->steps == cell->details.settings)
            return *known;
        folder = text_format(arena, "%s-%zu", settings->suite->name, plan->suites.count);
    }
    PlanSuite *suite = ARENA_NEW(arena, PlanSuite);
    *suite = (PlanSuite){context, settings, .steps = cell->details.settings};
    suite->suite_context = (SuiteContext){
        .arena = arena,
        .host = {.self = suite,
                 .execute = plan_host_execute,
                 .probe = plan_host_probe,
                 .ask = plan_host_ask,
                 .progress = context_progress(context),
                 .selects = test_set_keeps,
                 .selects_checks = selection_names_checks(&plan->settings->selection)},
        .data_directory = path_join(arena, context->catalog.data_directory, "suites"),
        .cache_directory = context->site->cache_directory,
        .scratch_directory = path_join(arena, context->site->scratch_directory, folder),
        .directories = selection->directories,
        .options = settings->options,
        .harness = &selection->harness,
    };
    VECTOR_PUSH(arena, &plan->suites, suite);
    return suite;
}

static void plan_add_cell(Context *context, Plan *plan, const MatrixCell *cell) {
    PlanSuite *suite = plan_suite(context, plan, cell);
    cell->configuration->timeout_seconds = suite->steps->limits.timeout_seconds;
    PlanGroup *home = NULL;
    VECTOR_EACH (group, &plan->groups)
        if (group->suite == suite && group->filter == cell->details.filter &&
            configuration_same_front_end(group->configurations.items[0], cell->configuration))
            home = group;
    if (!home) {
        VECTOR_PUSH(&context->arena, &plan->groups,
                    (PlanGroup){.suite = suite, .filter = cell->details.filter});
        home = &VECTOR_LAST(&plan->groups);
        suite->suite_context.toolchain_count++;
        suite->suite_context.cmake_caches = cell->configuration->settings->cmake_caches;
        suite->suite_context.cmake_defines = cell->configuration->settings->cmake_defines;
    }
    VECTOR_PUSH(&context->arena, &home->configurations, cell->configuration);
}

// A translator that fails on a platform's C library must not cost a nightly its other steps.
static bool plan_resolve(Context *context, const Plan *plan, Configuration *configuration, Error *error) {
    return toolchain_resolve(context, configuration, true, error) ||
           (configuration->problem && !plan->settings->list && context_may_continue(context, error));
}

// The tools that a suite has turned out to need once it is open.
static bool plan_complete_tools(Context *context, const PlanGroup *group, Error *error) {
    const Suite *suite = group->suite->settings->suite;
    const SuiteSource *source = &group->suite->source;
    if (source->program)
        toolchain_record_harness(context, group->configurations.items[0], suite->name, source->program);
    for (size_t i = 0; suite->takes_cmake_options && i < group->configurations.count; i++) {
        Configuration *configuration = group->configurations.items[i];
        toolchain_record_cmake_options(context, configuration, &source->cmake_options);
        if ((source->needs_fortran || configuration->settings->fc.count) &&
            !fortran_resolve(context, configuration, error))
            return false;
    }
    return true;
}

static bool plan_read_settings(Context *context, Plan *plan, PlanSuite *suite, Error *error) {
    const PlanSettings *own = &suite->steps->plan;
    SelectionSettings selection = own->selection;
    selection.filters = plan->settings->selection.filters;
    VECTOR_EACH (path, &own->overlays)
        if (!overlay_read(&context->arena, *path, &suite->overlay, error))
            return false;
    return selection_read(&context->arena, &selection, &suite->selection, error) &&
           expectations_read_user_lists(context, plan, suite, error);
}

static bool plan_open(Context *context, Plan *plan, Error *error) {
    VECTOR_EACH (configuration, &plan->matrix.configurations)
        if (!plan_resolve(context, plan, *configuration, error))
            return false;
    VECTOR_EACH (cell, &plan->matrix.cells)
        plan_add_cell(context, plan, cell);
    VECTOR_EACH (suite, &plan->suites)
        if (!plan_read_settings(context, plan, *suite, error))
            return false;
    VECTOR_EACH (each, &plan->suites) {
        PlanSuite *suite = *each;
        if (!file_make_directories(suite->suite_context.scratch_directory, error) ||
            !suite->settings->suite->open(&suite->suite_context, suite->settings->source, &suite->source,
                                          error) ||
            !expectations_read_shipped_lists(context, suite, error))
            return false;
    }
    VECTOR_EACH (group, &plan->groups)
        if (!plan_complete_tools(context, group, error))
            return false;
    return matrix_tell_apart(&context->arena, &plan->matrix, error);
}

bool plan_group_works(const PlanGroup *group) {
    VECTOR_EACH (configuration, &group->configurations)
        if (!(*configuration)->problem)
            return true;
    return false;
}

// A filter that leaves nothing of a whole suite would drop its steps unseen.
static bool plan_apply_filter(Context *context, const Plan *plan, PlanGroup *group, Error *error) {
    regex_t pattern;
    if (!selection_read_pattern(group->filter, &pattern, error))
        return false;
    size_t kept = 0;
    VECTOR_EACH (test, &group->tests)
        if (regexec(&pattern, test->name, 0, NULL, 0) == 0)
            group->tests.items[kept++] = *test;
    regfree(&pattern);
    group->tests.count = kept;
    return kept || *selection_describe(&context->arena, &plan->settings->selection) ||
           error_set(error, "the nightly's filter '%s' selects no test of %s for %s", group->filter,
                     group->suite->settings->suite->name, group->configurations.items[0]->label);
}

static bool plan_discover(Context *context, const Plan *plan, PlanGroup *group, Error *error) {
    PlanSuite *suite = group->suite;
    SuiteToolchain toolchain = toolchain_for_suites(&context->arena, group->configurations.items[0]);
    toolchain.run_seconds =
        limits_run_seconds(&suite->steps->limits, suite->settings, group->configurations.items[0]->target);
    suite->is_wrapped = group->configurations.items[0]->platform.is_wrapped;
    suite->suite_context.only_parts = test_set_failed_parts(&context->arena, plan, group);
    if (!suite->settings->suite->discover(&suite->suite_context, &suite->source, &toolchain, &group->tests,
                                          error) ||
        (group->filter && !plan_apply_filter(context, plan, group, error)))
        return false;
    suite->suite_context.earlier_tests = &group->tests;
    test_set_note_tests(context, plan, group);
    return true;
}

static bool plan_has_test_for(const Plan *plan, const OverlayLine *line) {
    VECTOR_EACH (suite, &plan->suites)
        VECTOR_EACH (name, &(*suite)->names)
            if (overlay_matches(line, *name))
                return true;
    return false;
}

static void plan_apply_overlay(Context *context, const Plan *plan) {
    Table seen = {0};
    VECTOR_EACH (suite, &plan->suites) {
        VECTOR_EACH (line, &(*suite)->overlay) {
            if (!table_get(&seen, line->place) && !(*suite)->steps->plan.selection.directories.count &&
                !plan_has_test_for(plan, line))
                console_warning(&context->console, "%s: '%s' matches no test", line->place, line->name);
            table_put(&context->arena, &seen, line->place, line);
        }
    }
    VECTOR_EACH (group, &plan->groups)
        VECTOR_EACH (test, &group->tests)
            overlay_apply(&context->arena, &group->suite->overlay, test);
}

static void plan_monitor_tools(Context *context, Plan *plan) {
    plan->monitor = ARENA_NEW(&context->arena, ToolMonitor);
    VECTOR_EACH (configuration, &plan->matrix.configurations)
        if (!(*configuration)->problem)
            monitor_add(context, plan->monitor, *configuration);
}

static void plan_list_checks(Context *context, const Plan *plan) {
    VECTOR_EACH (group, &plan->groups)
        VECTOR_EACH (test, &group->tests)
            VECTOR_EACH (check, &test->checks)
                if (!check->is_left_out)
                    VECTOR_PUSH(&context->arena, &group->suite->checks, check->name);
}

bool plan_make(Context *context, Plan *plan, Error *error) {
    bool will_run = !plan->settings->list;
    if (!plan_open(context, plan, error))
        return false;
    if (will_run) {
        plan_monitor_tools(context, plan);
        if (!canary_check(context, &plan->matrix.configurations, TEST_LANGUAGE_C, true, error))
            return false;
    }
    VECTOR_EACH (group, &plan->groups)
        if (plan_group_works(group) && !plan_discover(context, plan, group, error))
            return false;
    if (!test_set_select(context, plan, error))
        return false;
    expectations_bind(context, plan);
    test_set_drop_unplanned(plan);
    plan_apply_overlay(context, plan);
    if (!will_run)
        plan_list_checks(context, plan);
    return !will_run || lacks_apply(context, plan, error);
}

void plan_release(Plan *plan) {
    selection_release(&plan->selection);
    VECTOR_EACH (suite, &plan->suites)
        selection_release(&(*suite)->selection);
}

size_t plan_count_results(const PlanGroup *group) {
    size_t count = group->tests.count;
    VECTOR_EACH (test, &group->tests)
        VECTOR_EACH (check, &test->checks)
            count += !check->is_left_out;
    return count;
}
