// Reading known-failures lines and applying them.
#include "runner/judge/known_failures.h"
#include "tests/unit/unit.h"

static bool read_list(const char *text, KnownFailureList *list, Error *error) {
    Arena *arena = unit_arena();
    Vocabulary vocabulary = {{[ATTRIBUTE_ARCH] = text_split(arena, "x86-32 arm", ' '),
                              [ATTRIBUTE_FRONT] = text_split(arena, "O0f O3f O0 O2 O3", ' '),
                              [ATTRIBUTE_BACK] = text_split(arena, "O2b O2b_sz", ' '),
                              [ATTRIBUTE_PLATFORM] = text_split(arena, "sandbox", ' ')},
                             "2030-06-15"};
    unit_write("list", text);
    return known_failures_read(arena, "list", &vocabulary, list, error);
}

static Verdict judge_in(const Attributes *configuration, const char *text, const Test *test, Result result) {
    KnownFailureList list = {0};
    Error error;
    ASSERT_SUCCEEDS(read_list(text, &list, &error), error);
    TextList names = text_split(unit_arena(), "dir/a b.c|dir/t.c|dir/twin.c|other/twin.c|twin.c", '|');
    KnownFailureIndex index = known_failures_index(unit_arena(), &list, &names);
    known_failures_apply(unit_arena(), &index, configuration, test, true, &result);
    return result.verdict;
}

static Verdict judge_result(const char *text, const Test *test, Result result) {
    static const Attributes CONFIGURATION = {{"x86-32", "O3f", "O2b_sz", "obj", NULL, "clang-14"}};
    return judge_in(&CONFIGURATION, text, test, result);
}

static Verdict judge(const char *text, const Test *test, Verdict verdict, Phase phase) {
    return judge_result(text, test, (Result){.test = test->name, .verdict = verdict, .phase = phase});
}

static const struct {
    const char *list, *test;
    Verdict verdict;
    Phase phase;
    Verdict expected;
} CASES[] = {
    {"dir/t.c", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_XFAIL},
    {"t.c#why", "dir/t.c", VERDICT_TIMEOUT, PHASE_RUN, VERDICT_XFAIL},
    {"t.c", "dir/t.c", VERDICT_ERROR, PHASE_RUN, VERDICT_ERROR},
    {"t.c", "dir/t.c", VERDICT_UNSUPPORTED, PHASE_NONE, VERDICT_UNSUPPORTED},
    {"t.c", "dir/t.c", VERDICT_PASS, PHASE_NONE, VERDICT_XPASS},
    {"ir/t.c", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_FAIL},
    {"\"a b.c\" x86-32", "dir/a b.c", VERDICT_FAIL, PHASE_RUN, VERDICT_XFAIL},
    {"twin.c", "twin.c", VERDICT_FAIL, PHASE_RUN, VERDICT_XFAIL},
    {"twin.c", "dir/twin.c", VERDICT_FAIL, PHASE_RUN, VERDICT_FAIL},
    {"dir/*", "dir/twin.c", VERDICT_FAIL, PHASE_RUN, VERDICT_XFAIL},
    {"dir/*", "other/twin.c", VERDICT_FAIL, PHASE_RUN, VERDICT_FAIL},
    {"tw?n.c", "other/twin.c", VERDICT_FAIL, PHASE_RUN, VERDICT_XFAIL},
    {"t.c x86-32,O3f O2b_sz, clang-14", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_XFAIL},
    {"t.c x86-32,O2b", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_FAIL},
    {"t.c x86-32,O3", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_XFAIL},
    {"t.c O0", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_FAIL},
    {"t.c O3,phase=run", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_FAIL},
    {"t.c O3,clang", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_FAIL},
    {"t.c sandbox", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_FAIL},
    {"t.c clang", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_XFAIL},
    {"t.c clang-1", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_FAIL},
    {"t.c phase=translate", "dir/t.c", VERDICT_FAIL, PHASE_TRANSLATE, VERDICT_XFAIL},
    {"t.c phase=translate", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_FAIL},
    {"t.c phase=link\nt.c phase=run", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_XFAIL},
    {"t.c\nt.c flaky", "dir/t.c", VERDICT_PASS, PHASE_NONE, VERDICT_PASS},
    {"t.c flaky", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_XFAIL},
    {"t.c expires=2030-06-15", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_XFAIL},
    {"t.c expires=2030-06-14", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_FAIL},
};

UNIT_TEST_ROWS(a_line_excuses_exactly_what_it_names, COUNT_OF(CASES)) {
    ck_assert_int_eq(
        judge(CASES[row].list, &(Test){.name = CASES[row].test}, CASES[row].verdict, CASES[row].phase),
        CASES[row].expected);
}

UNIT_TEST(what_a_test_expects_of_itself_covers_only_that_stage) {
    Test build = {.name = "dir/t.c", .expected_build_failure = "why"};
    Test run = {.name = "dir/t.c", .expected_run_failure = "why"};
    ck_assert_int_eq(judge("", &build, VERDICT_FAIL, PHASE_COMPILE), VERDICT_XFAIL);
    ck_assert_int_eq(judge("", &build, VERDICT_FAIL, PHASE_TRANSLATE), VERDICT_FAIL);
    ck_assert_int_eq(judge("", &build, VERDICT_FAIL, PHASE_RUN), VERDICT_FAIL);
    ck_assert_int_eq(judge("", &run, VERDICT_FAIL, PHASE_LINK), VERDICT_FAIL);
    ck_assert_int_eq(judge("", &run, VERDICT_FAIL, PHASE_RUN), VERDICT_XFAIL);
    ck_assert_int_eq(judge("", &run, VERDICT_PASS, PHASE_NONE), VERDICT_XPASS);
}

static const struct {
    const char *list, *result;
    Verdict verdict, expected;
} CHECKS[] = {
    {"t.c", "dir/t.c scan a/b", VERDICT_FAIL, VERDICT_XFAIL},
    {"t.c", "dir/t.c scan a/b", VERDICT_PASS, VERDICT_PASS},
    {"dir/*", "dir/t.c scan a/b", VERDICT_FAIL, VERDICT_XFAIL},
    {"\"t.c scan a/b\"", "dir/t.c scan a/b", VERDICT_FAIL, VERDICT_XFAIL},
    {"\"dir/t.c scan a/b\"", "dir/t.c scan a/b", VERDICT_PASS, VERDICT_XPASS},
    {"\"dir/t.c scan a\"", "dir/t.c scan a/b", VERDICT_FAIL, VERDICT_FAIL},
    {"\"dir/t.c scan a\"", "dir/t.c", VERDICT_FAIL, VERDICT_FAIL},
    {"\"dir/t.c *\"", "dir/t.c", VERDICT_FAIL, VERDICT_FAIL},
    {"\"*.c scan *\"", "dir/t.c scan a/b", VERDICT_FAIL, VERDICT_XFAIL},
    {"\"t.c scan [ab]\"", "dir/t.c scan [ab]", VERDICT_FAIL, VERDICT_XFAIL},
    {"\"t.c scan a\\*\"", "dir/t.c scan ab", VERDICT_FAIL, VERDICT_FAIL},
    {"\"t.c scan a\" arm", "dir/t.c scan a", VERDICT_FAIL, VERDICT_FAIL},
};

UNIT_TEST_ROWS(a_line_covers_a_check_by_its_name_or_its_files, COUNT_OF(CHECKS)) {
    Result result = {.test = CHECKS[row].result, .verdict = CHECKS[row].verdict, .phase = PHASE_VERIFY};
    ck_assert_int_eq(judge_result(CHECKS[row].list, &(Test){.name = "dir/t.c"}, result),
                     CHECKS[row].expected);
}

UNIT_TEST(what_a_test_expects_of_itself_leaves_its_checks_alone) {
    Test test = {.name = "dir/t.c", .expected_run_failure = "why"};
    Result result = {.test = "dir/t.c scan a", .verdict = VERDICT_FAIL, .phase = PHASE_VERIFY};
    ck_assert_int_eq(judge_result("", &test, result), VERDICT_FAIL);
    result.verdict = VERDICT_PASS;
    ck_assert_int_eq(judge_result("", &test, result), VERDICT_PASS);
}

UNIT_TEST(a_written_name_means_that_check_and_no_other) {
    KnownFailure line = {.name = "dir/t.c scan \"\\[a.*\" # b?", .reason = ""};
    const char *text = known_failures_write_line(unit_arena(), &line, &(Vocabulary){0});
    Test test = {.name = "dir/t.c"};
    Result result = {.test = line.name, .verdict = VERDICT_FAIL, .phase = PHASE_VERIFY};
    ck_assert_int_eq(judge_result(text, &test, result), VERDICT_XFAIL);
    result.test = "dir/t.c scan \"\\[a.x\" # b?";
    ck_assert_int_eq(judge_result(text, &test, result), VERDICT_FAIL);
}

static const struct {
    const char *manifest, *result;
    Verdict verdict;
    Phase phase;
    Verdict expected;
} ENTRIES[] = {
    {"FAIL: dir/t.c", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_XFAIL},
    {"FAIL: dir/*", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_FAIL},
    {"FAIL: dir/t.c   -O2  execution test", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_XFAIL},
    {"\"dir/t.c   -O2  execution test\"", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_XFAIL},
    {"FAIL: dir/t.c execution,  -O2 -g", "dir/t.c", VERDICT_TIMEOUT, PHASE_RUN, VERDICT_XFAIL},
    {"FAIL: dir/t.c -O2 execution test", "dir/t.c", VERDICT_PASS, PHASE_NONE, VERDICT_XPASS},
    {"FAIL: dir/t.c -O2 execution test", "dir/t.c", VERDICT_FAIL, PHASE_LINK, VERDICT_FAIL},
    {"FAIL: dir/t.c -O2 execution test", "dir/t.c scan a", VERDICT_FAIL, PHASE_RUN, VERDICT_FAIL},
    {"FAIL: dir/t.c -O0 execution test", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_FAIL},
    {"FAIL: dir/t.c -O2 -flto execution test", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_FAIL},
    {"FAIL: dir/t.c (test for excess errors)", "dir/t.c", VERDICT_FAIL, PHASE_LINK, VERDICT_XFAIL},
    {"FAIL: dir/t.c (test for excess errors)", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_FAIL},
    {"FAIL: dir/t.c -O2 (internal compiler error: in f)", "dir/t.c", VERDICT_FAIL, PHASE_COMPILE,
     VERDICT_XFAIL},
    {"FAIL: dir/t.c -O2  scan a|[b]# -c", "dir/t.c scan a|[b]# -c", VERDICT_FAIL, PHASE_VERIFY,
     VERDICT_XFAIL},
    {"FAIL: dir/t.c -O2  scan a", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_FAIL},
    {"FAIL: dir/t.c [torture/gcc-12/arm/O2]", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_XFAIL},
    {"FAIL: dir/t.c [torture/gcc-12/arm/O0]", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_FAIL},
    {"flaky,expire=20300615 | FAIL: dir/t.c", "dir/t.c", VERDICT_PASS, PHASE_NONE, VERDICT_PASS},
    {"expire=20300614 | FAIL: dir/t.c", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_FAIL},
    {"XPASS: dir/t.c execution test", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_FAIL},
    {"XPASS: dir/t.c execution test", "dir/t.c", VERDICT_PASS, PHASE_NONE, VERDICT_PASS},
    {"UNRESOLVED: dir/t.c", "dir/t.c", VERDICT_FAIL, PHASE_RUN, VERDICT_FAIL},
    {"\t\t=== gcc tests ===\nRunning gcc:a.exp ...\n@include sub/a", "dir/t.c", VERDICT_FAIL, PHASE_RUN,
     VERDICT_XFAIL},
    {"@include sub/a\n@remove FAIL: dir/t.c execution test", "dir/t.c", VERDICT_FAIL, PHASE_RUN,
     VERDICT_FAIL},
};

UNIT_TEST_ROWS(a_manifest_excuses_its_stage_at_its_level, COUNT_OF(ENTRIES)) {
    static const Attributes CONFIGURATION = {{"arm", "O2", NULL, "obj", "unsandboxed", "gcc-12", "base"}};
    unit_write("sub/a", "@include b");
    unit_write("sub/b", "flaky | FAIL: dir/t.c  execution test");
    Result result = {
        .test = ENTRIES[row].result, .verdict = ENTRIES[row].verdict, .phase = ENTRIES[row].phase};
    ck_assert_int_eq(judge_in(&CONFIGURATION, ENTRIES[row].manifest, &(Test){.name = "dir/t.c"}, result),
                     ENTRIES[row].expected);
}

static const char *const MISTAKES[][2] = {
    {"slow | FAIL: t.c", "list:1: unknown attribute 'slow'"},
    {"expire=20301301 | FAIL: t.c", "is not a date"},
    {"XFAIL: t.c", "lists only FAIL:"},
    {"@remove FAIL: t.c", "no line before this one lists 'FAIL: t.c'"},
    {"@include list", "does a file include itself?"},
    {"\n@include absent", "list:2: "},
    {"\nt.c O2b_zs", "list:2: unknown attribute 'O2b_zs'; did you mean 'O2b_sz'?"},
    {"t.c x86-32,arm", "no configuration is both x86-32 and arm"},
    {"t.c arm,,O2b", "has an empty item"},
    {"t.c phase=runs", "did you mean 'run'?"},
    {"t.c phase=run,phase=link", "one line for each"},
    {"t.c expires=2030-02-30", "is not a date"},
    {"t.c expires=30-02-03", "is not a date"},
    {"t.c expires=", "is not a date"},
    {"\"t.c", "not closed"},
};

UNIT_TEST_ROWS(mistakes_are_refused_with_their_place, COUNT_OF(MISTAKES)) {
    Error error;
    ck_assert(!read_list(MISTAKES[row][0], &(KnownFailureList){0}, &error));
    ASSERT_CONTAINS(error.message, MISTAKES[row][1]);
}
