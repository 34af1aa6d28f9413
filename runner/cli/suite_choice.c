#include "runner/cli/suite_choice.h"

#include "runner/cli/config/value.h"
#include "support/command.h"

#include <string.h>

bool suite_choice_add(Context *context, const char *operand, SuiteChoice *suites, Error *error) {
    Arena *arena = &context->arena;
    const char *equals = strchr(operand, '=');
    const char *name = equals ? text_copy_range(arena, operand, (size_t)(equals - operand)) : operand;
    SuiteSettings *suite = catalog_suite(arena, &context->catalog, name, "SUITE", error);
    if (!suite)
        return !equals && file_exists(operand)
                   ? error_set(error, "'%s' is a path; say which suite it holds, as in programs=%s", operand,
                               operand)
                   : false;
    if (equals && !equals[1])
        return error_set(error, "'%s' lacks its source; write %s=DIR", operand, name);
    const char *source = equals ? value_read_source(arena, equals + 1, "") : suite->source;
    VECTOR_EACH (earlier, suites) {
        if (*earlier != suite)
            continue;
        if (!suite->suite->joins_sources || !equals || !suite->source)
            return error_set(error, "the suite %s is named twice; a run takes one source for each", name);
        suite->source =
            text_format(arena, "%s:%s", path_absolute(arena, suite->source), path_absolute(arena, source));
        return true;
    }
    suite->source = source;
    VECTOR_PUSH(arena, suites, suite);
    return true;
}
