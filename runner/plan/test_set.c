#include "runner/plan/test_set.h"

#include "results/hosted.h"

#include <stdlib.h>
#include <string.h>

typedef struct RosterEntry {
    bool kept;    // by the filters
    bool failed;  // last time
    bool found;   // it is a test of some group
    bool planned; // it is also in this shard
} RosterEntry;

static RosterEntry *test_set_entry(PlanSuite *suite, const char *name) {
    Arena *arena = &suite->context->arena;
    RosterEntry *entry = table_get(&suite->entries, name);
    if (entry)
        return entry;
    entry = ARENA_NEW(arena, RosterEntry);
    entry->kept = (suite->settings->suite->settle_harness ? selection_may_keep_checks
                                                          : selection_keeps)(&suite->selection, name);
    VECTOR_PUSH(arena, &suite->names, text_copy(arena, name));
    table_put(arena, &suite->entries, VECTOR_LAST(&suite->names), entry);
    return entry;
}

bool test_set_keeps(void *self, const char *test_name) {
    return test_set_entry(self, test_name)->kept;
}

static void test_set_note_test(PlanSuite *suite, Test *test) {
    RosterEntry *entry = test_set_entry(suite, test->name);
    entry->found = true;
    VECTOR_EACH (check, &test->checks) {
        check->is_left_out = !selection_keeps_check(&suite->selection, test->name, check->name);
        entry->kept |= !check->is_left_out;
    }
}

// A board or tool that the last run did not have takes the failures of all.
static TextList test_set_failed_origins(const Plan *plan, const PlanGroup *group) {
    const TextList *own = table_get(&plan->failed_origins, group->configurations.items[0]->optset);
    const TextList *origins = own ? own : table_get(&plan->failed_origins, "");
    return origins ? *origins : (TextList){0};
}

// Shards are dealt from all the tests, so they need every part listed.
const TextList *test_set_failed_parts(Arena *arena, const Plan *plan, const PlanGroup *group) {
    if (!plan->settings->selection.failed || plan->settings->selection.shard)
        return NULL;
    TextList origins = test_set_failed_origins(plan, group), *parts = ARENA_NEW(arena, TextList);
    VECTOR_EACH (origin, &origins)
        if (!text_list_contains(parts, hosted_part(arena, *origin)))
            VECTOR_PUSH(arena, parts, hosted_part(arena, *origin));
    return parts;
}

// Hosted tests may share a name, so their origins decide. A part may be whole in one run and not in the
// other.
static void test_set_keep_failed_origins(Context *context, const Plan *plan, PlanGroup *group) {
    TextList origins = test_set_failed_origins(plan, group);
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
        test_set_entry(group->suite, test->name)->failed = true;
        group->tests.items[kept++] = *test;
    }
    group->tests.count = kept;
    VECTOR_EACH (origin, &origins)
        if (!table_get(&found, *origin) && !table_get(&group->suite->entries, hosted_file(*origin)))
            console_warning(&context->console, "%s failed in run %lld, but is not among the tests now",
                            *origin, (long long)plan->failed_run_id);
}

void test_set_note_tests(Context *context, const Plan *plan, PlanGroup *group) {
    VECTOR_EACH (test, &group->tests)
        test_set_note_test(group->suite, test);
    if (plan->settings->selection.failed && group->suite->settings->suite->settle_harness)
        test_set_keep_failed_origins(context, plan, group);
}

static int test_set_compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// The entry of a test, or of the test that a check belongs to; or NULL.
static RosterEntry *test_set_find_owner(Arena *arena, const PlanSuite *suite, const char *name) {
    RosterEntry *entry = table_get(&suite->entries, name);
    bool has_checks = suite->settings->suite->check || suite->settings->suite->report;
    for (const char *space = strchr(name, ' '); has_checks && space && !entry; space = strchr(space + 1, ' '))
        entry = table_get(&suite->entries, text_copy_range(arena, name, (size_t)(space - name)));
    return entry;
}

// Other steps may have other tests of the same suite.
static bool test_set_has_lost(Arena *arena, const Plan *plan, const PlanSuite *suite, const char *name) {
    const PlanSuite *first = NULL;
    VECTOR_EACH (other, &plan->suites) {
        if ((*other)->settings != suite->settings)
            continue;
        if (test_set_find_owner(arena, *other, name))
            return false;
        first = first ? first : *other;
    }
    return first == suite && suite->names.count;
}

static void test_set_mark_failed(Context *context, const Plan *plan, PlanSuite *suite) {
    const TextList *names = table_get(&plan->failed, suite->settings->suite->name);
    for (size_t i = 0; names && i < names->count; i++) {
        RosterEntry *entry = test_set_find_owner(&context->arena, suite, names->items[i]);
        if (entry)
            entry->failed = true;
        else if (test_set_has_lost(&context->arena, plan, suite, names->items[i]))
            console_warning(&context->console, "%s failed in run %lld, but is not among the tests now",
                            names->items[i], (long long)plan->failed_run_id);
    }
}

// Shards are dealt before --failed, which differs from machine to machine. Returns the number planned.
static size_t test_set_choose(Context *context, Plan *plan, PlanSuite *suite, size_t *position) {
    size_t planned = 0;
    test_set_mark_failed(context, plan, suite);
    if (suite->names.count)
        qsort(suite->names.items, suite->names.count, sizeof *suite->names.items, test_set_compare_names);
    VECTOR_EACH (name, &suite->names) {
        RosterEntry *entry = test_set_entry(suite, *name);
        entry->planned = entry->found && entry->kept &&
                         selection_shard_keeps(&plan->selection, (*position)++) &&
                         (entry->failed || !plan->settings->selection.failed);
        planned += entry->planned;
    }
    return planned;
}

static bool test_set_suite_works(const Plan *plan, const PlanSuite *suite) {
    VECTOR_EACH (group, &plan->groups)
        if (group->suite == suite && plan_group_works(group))
            return true;
    return false;
}

bool test_set_select(Context *context, Plan *plan, Error *error) {
    Arena *arena = &context->arena;
    size_t position = 0;
    TextList idle = {0};
    VECTOR_EACH (suite, &plan->suites) {
        const char *name = (*suite)->settings->suite->name;
        if (test_set_choose(context, plan, *suite, &position) || !test_set_suite_works(plan, *suite))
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

void test_set_drop_unplanned(Plan *plan) {
    size_t kept_groups = 0;
    VECTOR_EACH (group, &plan->groups) {
        size_t kept = 0;
        VECTOR_EACH (test, &group->tests)
            if (test_set_entry(group->suite, test->name)->planned)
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

TextList test_set_test_names(Arena *arena, const PlanSuite *suite) {
    TextList names = {0};
    VECTOR_EACH (name, &suite->names)
        if (((const RosterEntry *)table_get(&suite->entries, *name))->planned)
            VECTOR_PUSH(arena, &names, *name);
    Table listed = {0};
    VECTOR_EACH (name, &suite->checks) {
        if (!table_get(&listed, *name))
            VECTOR_PUSH(arena, &names, *name);
        table_put(arena, &listed, *name, &listed);
    }
    if (names.count)
        qsort(names.items, names.count, sizeof *names.items, test_set_compare_names);
    return names;
}
