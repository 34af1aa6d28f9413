#include "runner/tools/triage/hosted_check.h"

#include "runner/toolchain/toolchain.h"
#include "runner/tools/triage/hosted_script.h"
#include "runner/tools/variant.h"
#include "suites/common/tests.h"
#include "support/command.h"

#include <string.h>

typedef struct StoredCheck {
    Arena *arena;
    const char *commands;
    bool has_run; // it judges a run, and not what was printed or written
    bool has_ended_badly;
} StoredCheck;

static TestJudgement hosted_check_verify(Arena *arena, const Test *test, const TestOutcome *outcome,
                                         const char **reason) {
    (void)arena, (void)test, (void)reason;
    return tests_exited_cleanly(outcome) ? TEST_PASSED : TEST_BAD_EXIT;
}

// An expected failure has no phase. The worker logs the end of a command only if that is not a success.
static void hosted_check_note(void *self, const Result *result) {
    StoredCheck *check = self;
    check->commands = result->commands.data
                          ? text_copy_range(check->arena, result->commands.data, result->commands.size)
                          : "";
    check->has_run =
        result->phase == PHASE_RUN || (result->verdict == VERDICT_XFAIL && strstr(result->test, " execut"));
    check->has_ended_badly =
        result->log.data && memmem(result->log.data, result->log.size, "[tcrun: ", strlen("[tcrun: "));
}

static TextList hosted_check_flags_of(const TextList *driver) {
    size_t start = 0;
    while (start < driver->count &&
           (*driver->items[start] != '-' || text_starts_with(driver->items[start], "-B")))
        start++;
    return start < driver->count ? (TextList){driver->items + start, driver->count - start, 0}
                                 : (TextList){0};
}

// The commands name the run's compilers, which the user may since have replaced.
static HostedScript hosted_check_describe_tools(Arena *arena, const TriageRequest *request) {
    static const char *const ROLES[] = {[TEST_LANGUAGE_C] = "compiler", [TEST_LANGUAGE_CXX] = "C++ compiler"};
    SuiteToolchain toolchain = toolchain_for_suites(arena, request->configuration);
    HostedScript script = {
        arena, .given_flags = {hosted_check_flags_of(&toolchain.cc), hosted_check_flags_of(&toolchain.cxx)},
        toolchain.link_flags, toolchain.run_prefix, .test.name = request->recorded.test};
    for (size_t i = 0; i < COUNT_OF(ROLES); i++) {
        const ToolRecord *tool = step_record_tool(request->step, ROLES[i]);
        if (tool && command_split(arena, tool->command, &script.drivers[i], &(Error){""}))
            script.drivers[i].count -= hosted_check_flags_of(&script.drivers[i]).count;
    }
    return script;
}

// The test's own flags follow the set's and override them, so the set only names the level.
static const char *hosted_check_level(const Context *context, const Test *test) {
    const char *level = "O0";
    VECTOR_EACH (source, &test->sources) {
        const char *own = "-O0";
        VECTOR_EACH (flag, &source->flags)
            own = text_starts_with(*flag, "-O") ? *flag : own;
        if (source != test->sources.items && !text_equal(own + 1, level))
            return "O0";
        VECTOR_EACH (opt, &context->catalog.opts)
            if (opt->tool == OPT_CC && text_equal(opt->name, own + 1) && opt->flags.count == 1 &&
                text_equal(opt->flags.items[0], own))
                level = opt->name;
    }
    return level;
}

static bool hosted_check_rebuild(Context *context, Store *store, TriageRequest *request, Error *error) {
    static const Suite BY_STATUS = {.name = "hosted check", .verify = hosted_check_verify};
    Arena *arena = &context->arena;
    StoredCheck check = {arena, .commands = ""};
    if (!store_visit_results(store,
                             &(ResultQuery){request->run_id, request->step->id, request->recorded.test, true,
                                            .visit = hosted_check_note, .self = &check},
                             error))
        return false;
    if (!check.has_run)
        return error_set(error, "it is not an execution check; 'tcrun show' gives its commands");
    if (!harness_board_is_own(request->configuration->board))
        return error_set(error, "only DejaGnu can run programs on the board %s",
                         request->configuration->board);
    if (!check.has_ended_badly)
        return error_set(error, "its program exited with 0, and only the testsuite knows why that is wrong");
    HostedScript script = hosted_check_describe_tools(arena, request);
    if (!hosted_script_read(&script, check.commands, error))
        return false;
    Configuration plain = *request->configuration;
    ToolSettings settings = *plain.settings;
    settings.is_as_hosted = true;
    plain.settings = &settings;
    SuiteSettings *suite = arena_copy(arena, request->suite, sizeof *suite);
    suite->suite = &BY_STATUS;
    request->suite = suite;
    request->test = arena_copy(arena, &script.test, sizeof script.test);
    request->variables = script.variables;
    request->configuration = variant_resolve(
        context, &plain, (Variant){.front = hosted_check_level(context, request->test)}, true, error);
    return request->configuration;
}

bool hosted_check_adopt(Context *context, Store *store, TriageRequest *request, Error *error) {
    return hosted_check_rebuild(context, store, request, error) ||
           error_set(error, "cannot triage '%s': %s", request->recorded.test, error->message);
}
