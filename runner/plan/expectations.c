// Loads the lists, and reports lines that are stale.
#include "runner/plan/expectations.h"

#include "results/hosted.h"
#include "runner/plan/elsewhere.h"

#include <time.h>

enum { EXPECTATIONS_WARNING_LIMIT = 20 };

Attributes expectations_attributes(const Configuration *configuration) {
    StepRecord step = platform_kind_as_step(configuration->platform.kind);
    return (Attributes){{[ATTRIBUTE_ARCH] = configuration->target->name,
                         [ATTRIBUTE_TOOL] = configuration->tool,
                         [ATTRIBUTE_BOARD] = configuration->board,
                         [ATTRIBUTE_FRONT] = configuration->tool ? NULL : configuration->front->name,
                         [ATTRIBUTE_BACK] = configuration->back ? configuration->back->name : NULL,
                         [ATTRIBUTE_FILETYPE] = configuration->filetype,
                         [ATTRIBUTE_PLATFORM] = step_record_platform(&step),
                         [ATTRIBUTE_MATTR] = configuration->mattr->name,
                         [ATTRIBUTE_COMPILER] = configuration->toolchain}};
}

Vocabulary expectations_vocabulary(Context *context) {
    Arena *arena = &context->arena;
    char today[32];
    struct tm fields;
    time_t now = time(NULL);
    strftime(today, sizeof today, "%Y-%m-%d", gmtime_r(&now, &fields));
    Vocabulary vocabulary = {.words = {[ATTRIBUTE_FILETYPE] = text_split(arena, "obj asm iasm", ' ')},
                             .today = text_copy(arena, today)};
    for (size_t i = 0; platform_kind_at(i); i++) {
        StepRecord step = platform_kind_as_step(platform_kind_at(i));
        VECTOR_PUSH(arena, &vocabulary.words[ATTRIBUTE_PLATFORM], step_record_platform(&step));
    }
    VECTOR_EACH (target, &context->catalog.targets)
        VECTOR_PUSH(arena, &vocabulary.words[ATTRIBUTE_ARCH], target->name);
    VECTOR_EACH (opt, &context->catalog.opts) {
        bool is_front = opt->tool == OPT_CLANG || opt->tool == OPT_CC;
        VECTOR_PUSH(arena, &vocabulary.words[is_front ? ATTRIBUTE_FRONT : ATTRIBUTE_BACK], opt->name);
    }
    VECTOR_EACH (mattr, &context->catalog.mattrs)
        VECTOR_PUSH(arena, &vocabulary.words[ATTRIBUTE_MATTR], mattr->name);
    VECTOR_EACH (toolchain, &context->catalog.toolchains)
        VECTOR_PUSH(arena, &vocabulary.words[ATTRIBUTE_COMPILER], toolchain->name);
    return vocabulary;
}

static bool expectations_read(Context *context, const TextList *paths, KnownFailureList *list, Error *error) {
    Vocabulary vocabulary = expectations_vocabulary(context);
    VECTOR_EACH (path, paths)
        if (!known_failures_read(&context->arena, *path, &vocabulary, list, error))
            return false;
    return true;
}

bool expectations_read_user_lists(Context *context, Plan *plan, PlanSuite *suite, Error *error) {
    Arena *arena = &context->arena;
    VECTOR_EACH (path, &suite->steps->plan.known_failures) {
        KnownFailureList *list = table_get(&plan->user_lists, *path);
        if (!list) {
            list = ARENA_NEW(arena, KnownFailureList);
            table_put(arena, &plan->user_lists, *path, list);
            if (!expectations_read(context, &(TextList){path, 1, 0}, list, error))
                return false;
            VECTOR_EACH (line, list)
                VECTOR_PUSH(arena, &plan->user_failures, *line);
        }
        VECTOR_EACH (line, list)
            VECTOR_PUSH(arena, &suite->user_failures, *line);
    }
    return true;
}

bool expectations_read_shipped_lists(Context *context, PlanSuite *suite, Error *error) {
    return suite->steps->plan.no_default_known_failures ||
           expectations_read(context, &suite->source.known_failures, &suite->shipped_failures, error);
}

static bool expectations_concerns_plan(const Plan *plan, const KnownFailure *line) {
    VECTOR_EACH (configuration, &plan->matrix.configurations) {
        Attributes attributes = expectations_attributes(*configuration);
        if (!(*configuration)->problem && known_failures_fits(line, &attributes))
            return true;
    }
    return false;
}

// `whole` says that we have seen every test that the list could mean.
static void expectations_find_stale(Arena *arena, const Plan *plan, const KnownFailureList *list, bool whole,
                                    TextList *warnings) {
    VECTOR_EACH (each, list) {
        const KnownFailure *line = *each;
        const char *fault = NULL;
        if (line->expired)
            fault = text_format(arena, "expired on %s, and excuses nothing", line->expires);
        else if (line->ambiguity)
            fault = text_format(arena, "matches several tests (%s), and excuses none; write the full name",
                                line->ambiguity);
        else if (whole && !line->matched && line->excuse != EXCUSE_UNRESOLVED &&
                 expectations_concerns_plan(plan, line))
            fault = "matches no test";
        if (fault)
            VECTOR_PUSH(arena, warnings, text_format(arena, "%s: '%s' %s", line->place, line->name, fault));
    }
}

static void expectations_note_name(Arena *arena, Table *seen, TextList *names, const char *name) {
    if (table_get(seen, name))
        return;
    table_put(arena, seen, name, names);
    VECTOR_PUSH(arena, names, name);
}

static KnownFailureIndex expectations_index_hosted(Arena *arena, const Plan *plan, const PlanSuite *suite,
                                                   const KnownFailureList *lines) {
    TextList names = {0};
    Table seen = {0};
    if (!lines->count)
        return (KnownFailureIndex){0};
    VECTOR_EACH (name, &suite->names)
        expectations_note_name(arena, &seen, &names, *name);
    VECTOR_EACH (group, &plan->groups) {
        for (size_t i = 0; group->suite == suite && i < group->tests.count; i++) {
            const TestExtras *extras = group->tests.items[i].extras;
            expectations_note_name(arena, &seen, &names, extras->request->group);
            expectations_note_name(arena, &seen, &names, hosted_file(extras->origin));
        }
    }
    return known_failures_index_hosted(arena, lines, &names);
}

void expectations_bind(Context *context, Plan *plan) {
    Arena *arena = &context->arena;
    TextList warnings = {0};
    VECTOR_EACH (each, &plan->suites) {
        PlanSuite *suite = *each;
        KnownFailureList lines = {0};
        VECTOR_EACH (line, &suite->shipped_failures)
            VECTOR_PUSH(arena, &lines, *line);
        VECTOR_EACH (line, &suite->user_failures)
            VECTOR_PUSH(arena, &lines, *line);
        suite->known_failures = suite->settings->suite->settle_harness
                                    ? expectations_index_hosted(arena, plan, suite, &lines)
                                    : known_failures_index(arena, &lines, &suite->names);
    }
    VECTOR_EACH (suite, &plan->suites)
        elsewhere_match(*suite);
    expectations_find_stale(arena, plan, &plan->user_failures, true, &warnings);
    VECTOR_EACH (suite, &plan->suites)
        expectations_find_stale(arena, plan, &(*suite)->shipped_failures,
                                !(*suite)->steps->plan.selection.directories.count, &warnings);
    size_t shown =
        context->console.verbose ? warnings.count : MINIMUM(warnings.count, EXPECTATIONS_WARNING_LIMIT);
    for (size_t i = 0; i < shown; i++)
        console_warning(&context->console, "%s", warnings.items[i]);
    if (shown < warnings.count)
        console_warning(&context->console, "%zu more lines have no effect; -v shows them",
                        warnings.count - shown);
}
