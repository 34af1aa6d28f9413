#include "runner/plan/lacks.h"

#include "runner/plan/canary.h"
#include "suites/common/tests.h"

static bool lacks_test_needs_cxx(const Test *test) {
    return test->state == TEST_READY && tests_use_language(test, TEST_LANGUAGE_CXX);
}

static bool lacks_group_has_cxx(const PlanGroup *group) {
    VECTOR_EACH (test, &group->tests)
        if (lacks_test_needs_cxx(test))
            return true;
    return false;
}

// What all of a group's working configurations lack, since they share their tests.
typedef struct Lacks {
    const char *cxx; // the reason; or NULL
    bool arguments;
} Lacks;

static Lacks lacks_of_group(const PlanGroup *group) {
    Lacks lacks = {"", true};
    VECTOR_EACH (configuration, &group->configurations) {
        if ((*configuration)->problem)
            continue;
        lacks.cxx = lacks.cxx ? (*configuration)->cxx_problem : NULL;
        lacks.arguments &= (*configuration)->lacks_arguments;
    }
    return lacks;
}

// Only a lack that the target declares is UNSUPPORTED: a machine that has lost its library must not be green.
static void lacks_set_aside(Arena *arena, Test *test, const Target *target, Lacks lacks) {
    if (lacks_test_needs_cxx(test) && !target->has_cxx_library)
        tests_set_aside(arena, test, TEST_UNSUPPORTED, "%s has no C++ library", target->name);
    if (lacks_test_needs_cxx(test) && lacks.cxx)
        tests_set_aside(arena, test, TEST_BROKEN, "%s", lacks.cxx);
    VECTOR_EACH (run, &test->runs)
        if (run->arguments.count && lacks.arguments)
            tests_set_aside(arena, test, TEST_BROKEN,
                            "it needs arguments, which do not reach a program on %s", target->name);
}

// What only some of a group's back ends lack is their own fault, and no missing part of the target.
static void lacks_apply_to_group(Context *context, PlanGroup *group) {
    if (!plan_group_works(group))
        return;
    Lacks lacks = lacks_of_group(group);
    VECTOR_EACH (each, &group->configurations) {
        Configuration *configuration = *each;
        if (!configuration->problem && !lacks.cxx && lacks_group_has_cxx(group))
            configuration->problem = configuration->cxx_problem;
        if (!configuration->problem && !lacks.arguments && configuration->lacks_arguments)
            configuration->problem = "cannot trust how programs run: a canary lost its argument";
    }
    VECTOR_EACH (test, &group->tests)
        lacks_set_aside(&context->arena, test, group->configurations.items[0]->target, lacks);
}

bool lacks_apply(Context *context, const Plan *plan, Error *error) {
    ConfigurationList needing = {0};
    Table seen = {0};
    VECTOR_EACH (group, &plan->groups) {
        for (size_t i = 0, count = lacks_group_has_cxx(group) ? group->configurations.count : 0; i < count;
             i++) {
            Configuration *configuration = group->configurations.items[i];
            const char *key = text_format(&context->arena, "%p", (void *)configuration);
            if (!table_get(&seen, key))
                VECTOR_PUSH(&context->arena, &needing, configuration);
            table_put(&context->arena, &seen, key, configuration);
        }
    }
    if (!canary_check(context, &needing, TEST_LANGUAGE_CXX, true, error))
        return false;
    VECTOR_EACH (group, &plan->groups)
        lacks_apply_to_group(context, group);
    return true;
}
