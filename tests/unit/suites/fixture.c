#include "tests/unit/suites/fixture.h"

static bool fixture_probe(void *self, const SuiteProbe *probe, SuiteCommandResult *result, Error *error) {
    (void)error;
    Fixture *fixture = self;
    const TextList *command = &probe->build;
    const char *input = text_format(unit_arena(), "%s %s %s", fixture_words(command),
                                    fixture_words(&probe->run), probe->source);
    *result =
        (SuiteCommandResult){.output = text_list_contains(command, "-v") ? fixture->verbose_output : ""};
    VECTOR_EACH (refused, &fixture->refused)
        if (strstr(input, *refused))
            result->status = 1;
    if (strstr(input, "crash-here"))
        result->status = 139;
    if (strstr(input, "crash-below"))
        *result = (SuiteCommandResult){.status = 1,
                                       .output = "probe.c:1:1: internal compiler error: Segmentation fault"};
    return true;
}

static bool fixture_execute(void *self, const TextList *command, const char *directory,
                            double timeout_seconds, SuiteCommandResult *result, Error *error) {
    (void)directory, (void)timeout_seconds;
    return fixture_probe(self, &(SuiteProbe){.source = "", .build = *command}, result, error);
}

static void fixture_notice(void *self, const char *message) {
    (void)message;
    ((Fixture *)self)->notices++;
}

static bool fixture_interrupted(void *self) {
    return ((Fixture *)self)->interrupted;
}

Fixture *fixture_new(void) {
    Arena *arena = unit_arena();
    Fixture *fixture = ARENA_NEW(arena, Fixture);
    fixture->context = (SuiteContext){
        .arena = arena,
        .host = {.self = fixture,
                 .execute = fixture_execute,
                 .probe = fixture_probe,
                 .progress = {fixture, fixture_notice, fixture_interrupted}},
        .data_directory = unit_path("data"),
        .cache_directory = unit_path("cache"),
        .scratch_directory = unit_path("scratch"),
    };
    fixture->toolchain = (SuiteToolchain){.arch = "x86-32",
                                          .triple = "i686-linux-gnu",
                                          .compiler = "pretend-cc",
                                          .cc = text_split(arena, "pretend-cc -march=pentium4", ' '),
                                          .cxx = text_split(arena, "pretend-c++", ' '),
                                          .optimization = "-O2",
                                          .flags = text_split(arena, "pretend-cc -march=pentium4 -O2", ' ')};
    fixture->refused = text_split(arena, "bogus|__int128|sizeof(long) == 8", '|');
    fixture->verbose_output = "";
    return fixture;
}

TestList fixture_discover(Fixture *fixture, const char *suite, const char *source) {
    SuiteSource opened;
    TestList tests = {0};
    Error error;
    ASSERT_SUCCEEDS(suite_find(suite)->open(&fixture->context, source, &opened, &error), error);
    ASSERT_SUCCEEDS(
        suite_find(suite)->discover(&fixture->context, &opened, &fixture->toolchain, &tests, &error), error);
    return tests;
}

TestJudgement fixture_verify(const char *suite, const Test *test, const char *output, int status,
                             const char **reason) {
    TestOutcome outcome = {.exit_code = MAXIMUM(status, 0),
                           .signal = MAXIMUM(-status, 0),
                           .output_path = unit_write("output", output)};
    *reason = NULL;
    return suite_find(suite)->verify(unit_arena(), test, &outcome, reason);
}

const char *fixture_words(const TextList *list) {
    return text_join(unit_arena(), list, " ");
}
