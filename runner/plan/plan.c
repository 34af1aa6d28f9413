// The order of set-up puts quick checks first, so that a mistake costs the user no waiting.
#include "runner/plan/plan.h"

#include "results/hosted.h"
#include "runner/plan/canary.h"
#include "runner/plan/expectations.h"
#include "runner/plan/hosted.h"
#include "runner/plan/lacks.h"
#include "runner/toolchain/fortran.h"
#include "runner/toolchain/probe.h"
#include "runner/toolchain/toolchain.h"

#include <stdlib.h>
#include <string.h>

typedef struct PlanEntry {
    bool kept;    // by the filters
    bool failed;  // last time
    bool found;   // it is a test of some group
    bool planned; // it is also in this shard
} PlanEntry;

static PlanEntry *plan_entry(PlanSuite *suite, const char *name) {
    Arena *arena = &suite->context->arena;
    PlanEntry *entry = table_get(&suite->entries, name);
    if (entry)
        return entry;
    entry = ARENA_NEW(arena, PlanEntry);
    entry->kept = (suite->settings->suite->settle_harness ? selection_may_keep_checks
                                                          : selection_keeps)(&suite->selection, name);
    VECTOR_PUSH(arena, &suite->names, text_copy(arena, name));
    table_put(arena, &suite->entries, VECTOR_LAST(&suite->names), entry);
    return entry;
}

static bool plan_host_selects(void *self, const char *test_name) {
    return plan_entry(self, test_name)->kept;
}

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
                 .selects = plan_host_selects,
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

static void plan_note_test(PlanSuite *suite, Test *test) {
    PlanEntry *entry = plan_entry(suite, test->name);
    entry->found = true;
    VECTOR_EACH (check, &test->checks) {
        check->is_left_out = !selection_keeps_check(&suite->selection, test->name, check->name);
        entry->kept |= !check->is_left_out;
    }
}

// A board or tool that the last run did not have takes the failures of all.
static TextList plan_failed_origins(const Plan *plan, const PlanGroup *group) {
    const TextList *own = table_get(&plan->failed_origins, group->configurations.items[0]->optset);
    const TextList *origins = own ? own : table_get(&plan->failed_origins, "");
    return origins ? *origins : (TextList){0};
}

// Shards are dealt from all the tests, so they need every part listed.
static const TextList *plan_failed_parts(Arena *arena, const Plan *plan, const PlanGroup *group) {
    if (!plan->settings->selection.failed || plan->settings->selection.shard)
        return NULL;
    TextList origins = plan_failed_origins(plan, group), *parts = ARENA_NEW(arena, TextList);
    VECTOR_EACH (origin, &origins)
        if (!text_list_contains(parts, hosted_part(arena, *origin)))
            VECTOR_PUSH(arena, parts, hosted_part(arena, *origin));
    return parts;
}

// Hosted tests may share a name, so their origins decide. A part may be whole in one run and not in the
// other.
static void plan_keep_failed_origins(Context *context, const Plan *plan, PlanGroup *group) {
    TextList origins = plan_failed_origins(plan, group);
    Table wanted = {0}, parts = {0}, found = {0};
    VECTOR_EACH (origin, &origins) {
        table_put(&context->arena, &wanted, *origin, group);
        table_put(&context->arena, &parts, hosted_part(&context->arena, *origin), group);
    }
    size_t kept = 0;
    VECTOR_EACH (test, &group->tests) {
        if (!table_get(&wanted, test->extras->origin) && !table_get(&wanted, test->extras->request->group) &&
            !table_get(&parts, test->extras->origin))
            continue;
        table_put(&context->arena, &found, test->extras->origin, group);
        table_put(&context->arena, &found, test->extras->request->group, group);
        plan_entry(group->suite, test->name)->failed = true;
        group->tests.items[kept++] = *test;
    }
    group->tests.count = kept;
    VECTOR_EACH (origin, &origins)
        if (!table_get(&found, *origin) && !table_get(&group->suite->entries, hosted_file(*origin)))
            console_warning(&context->console, "%s failed in run %lld, but is not among the tests now",
                            *origin, (long long)plan->failed_run_id);
}

static bool plan_discover(Context *context, const Plan *plan, PlanGroup *group, Error *error) {
    PlanSuite *suite = group->suite;
    SuiteToolchain toolchain = toolchain_for_suites(&context->arena, group->configurations.items[0]);
    toolchain.run_seconds =
        limits_run_seconds(&suite->steps->limits, suite->settings, group->configurations.items[0]->target);
    suite->is_wrapped = group->configurations.items[0]->platform.is_wrapped;
    suite->suite_context.only_parts = plan_failed_parts(&context->arena, plan, group);
    if (!suite->settings->suite->discover(&suite->suite_context, &suite->source, &toolchain, &group->tests,
                                          error) ||
        (group->filter && !plan_apply_filter(context, plan, group, error)))
        return false;
    suite->suite_context.earlier_tests = &group->tests;
    VECTOR_EACH (test, &group->tests)
        plan_note_test(suite, test);
    if (plan->settings->selection.failed && suite->settings->suite->settle_harness)
        plan_keep_failed_origins(context, plan, group);
    return true;
}

static int plan_compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// The entry of a test, or of the test that a check belongs to; or NULL.
static PlanEntry *plan_find_owner(Arena *arena, const PlanSuite *suite, const char *name) {
    PlanEntry *entry = table_get(&suite->entries, name);
    bool has_checks = suite->settings->suite->check || suite->settings->suite->report;
    for (const char *space = strchr(name, ' '); has_checks && space && !entry; space = strchr(space + 1, ' '))
        entry = table_get(&suite->entries, text_copy_range(arena, name, (size_t)(space - name)));
    return entry;
}

// Other steps may have other tests of the same suite.
static bool plan_has_lost(Arena *arena, const Plan *plan, const PlanSuite *suite, const char *name) {
    const PlanSuite *first = NULL;
    VECTOR_EACH (other, &plan->suites) {
        if ((*other)->settings != suite->settings)
            continue;
        if (plan_find_owner(arena, *other, name))
            return false;
        first = first ? first : *other;
    }
    return first == suite && suite->names.count;
}

static void plan_mark_failed(Context *context, const Plan *plan, PlanSuite *suite) {
    const TextList *names = table_get(&plan->failed, suite->settings->suite->name);
    for (size_t i = 0; names && i < names->count; i++) {
        PlanEntry *entry = plan_find_owner(&context->arena, suite, names->items[i]);
        if (entry)
            entry->failed = true;
        else if (plan_has_lost(&context->arena, plan, suite, names->items[i]))
            console_warning(&context->console, "%s failed in run %lld, but is not among the tests now",
                            names->items[i], (long long)plan->failed_run_id);
    }
}

// Shards are dealt before --failed, which differs from machine to machine. Returns the number planned.
static size_t plan_choose(Context *context, Plan *plan, PlanSuite *suite, size_t *position) {
    size_t planned = 0;
    plan_mark_failed(context, plan, suite);
    if (suite->names.count)
        qsort(suite->names.items, suite->names.count, sizeof *suite->names.items, plan_compare_names);
    VECTOR_EACH (name, &suite->names) {
        PlanEntry *entry = plan_entry(suite, *name);
        entry->planned = entry->found && entry->kept &&
                         selection_shard_keeps(&plan->selection, (*position)++) &&
                         (entry->failed || !plan->settings->selection.failed);
        planned += entry->planned;
    }
    return planned;
}

static bool plan_suite_works(const Plan *plan, const PlanSuite *suite) {
    VECTOR_EACH (group, &plan->groups)
        if (group->suite == suite && plan_group_works(group))
            return true;
    return false;
}

static bool plan_select(Context *context, Plan *plan, Error *error) {
    Arena *arena = &context->arena;
    size_t position = 0;
    TextList idle = {0};
    VECTOR_EACH (suite, &plan->suites) {
        const char *name = (*suite)->settings->suite->name;
        if (plan_choose(context, plan, *suite, &position) || !plan_suite_works(plan, *suite))
            continue;
        if (!(*suite)->names.count && !(*suite)->settings->suite->settle_harness)
            return error_set(error, "nothing to run: %s has no tests in %s", name, (*suite)->source.root);
        VECTOR_PUSH(arena, &idle, text_format(arena, "the tests of %s (%zu)", name, (*suite)->names.count));
    }
    if (!idle.count)
        return true;
    const char *options = selection_describe(arena, &plan->settings->selection),
               *shard = plan->settings->selection.shard;
    const char *message = text_format(arena, "%s%s%s selects none of %s", options,
                                      !shard     ? ""
                                      : *options ? " --shard "
                                                 : "--shard ",
                                      shard ? shard : "", text_join(arena, &idle, " or "));
    if (idle.count == plan->suites.count)
        return error_set(error, "nothing to run: %s", message);
    console_warning(&context->console, "%s", message);
    return true;
}

// A broken group stays, to be reported; one that merely has no selected tests goes.
static void plan_drop_unplanned(Plan *plan) {
    size_t kept_groups = 0;
    VECTOR_EACH (group, &plan->groups) {
        size_t kept = 0;
        VECTOR_EACH (test, &group->tests)
            if (plan_entry(group->suite, test->name)->planned)
                group->tests.items[kept++] = *test;
        group->tests.count = kept;
        size_t kept_configurations = 0;
        VECTOR_EACH (configuration, &group->configurations)
            if (kept || (*configuration)->problem)
                group->configurations.items[kept_configurations++] = *configuration;
        group->configurations.count = kept_configurations;
        if (kept_configurations)
            plan->groups.items[kept_groups++] = *group;
    }
    plan->groups.count = kept_groups;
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
    if (!plan_select(context, plan, error))
        return false;
    expectations_bind(context, plan);
    plan_drop_unplanned(plan);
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

TextList plan_test_names(Arena *arena, const PlanSuite *suite) {
    TextList names = {0};
    VECTOR_EACH (name, &suite->names)
        if (((const PlanEntry *)table_get(&suite->entries, *name))->planned)
            VECTOR_PUSH(arena, &names, *name);
    Table listed = {0};
    VECTOR_EACH (name, &suite->checks) {
        if (!table_get(&listed, *name))
            VECTOR_PUSH(arena, &names, *name);
        table_put(arena, &listed, *name, &listed);
    }
    if (names.count)
        qsort(names.items, names.count, sizeof *names.items, plan_compare_names);
    return names;
}
