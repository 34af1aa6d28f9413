// Reading llvm-test-suite's scripts and staging commands, and judging as lit does.
#include "suites/llvm-testsuite/modules.h"
#include "suites/llvm-testsuite/script.h"
#include "suites/llvm-testsuite/staging.h"
#include "support/visible.h"
#include "tests/unit/suites/fixture.h"

static const struct {
    NumberRules rules;
    const char *output, *expected;
    bool matches;
} COMPARISONS[] = {
    {{0}, "1.0", "1.00", false},
    {{.by_value = true}, "x=1.0\n", "x=  1.00\n", true},
    {{.by_value = true}, "a1.5D2b", "a+150b", true},
    {{.by_value = true}, "a b", "a  b", false},
    {{.by_value = true}, "1 2", "1 2 3", false},
    {{.by_value = true}, "1. x", "1 x", false},
    {{.by_value = true, .trailing_dot = true}, "1. x", "1 x", true},
    {{.by_value = true, .trailing_dot = true, .relative = 2}, ".", "0", false},
    {{.by_value = true, .relative = 0.01}, "100.9", "100", true},
    {{.by_value = true, .relative = 0.01}, "101.1", "100", false},
    {{.by_value = true, .relative = 0.5}, "60", "100", true},
    {{.by_value = true, .relative = 0.5, .relative_to_output = true}, "60", "100", false},
    {{.by_value = true, .relative = 0.5}, "1e-30", "0", false},
    {{.by_value = true, .relative = 0.5}, "nan", "1", false},
    {{.by_value = true, .relative = 0.5}, "1e999", "-1e999", false},
    {{.by_value = true, .absolute = 0.01}, "-0.004 7e", "0.005 7.001e", true},
    {{.by_value = true, .absolute = 0.01}, "-0.006", "0.005", false},
    {{.ignore_spaces = true}, "a b\r\n", "ab\n\n", true},
    {{.by_value = true, .absolute = 2}, "0xF", "1xF", false},
    {{.ignore_spaces = true}, "a ", "a b", false},
};

UNIT_TEST_ROWS(numbers_compare_within_their_tolerance, COUNT_OF(COMPARISONS)) {
    const char *difference =
        numbers_compare(unit_arena(), &COMPARISONS[row].rules, bytes_of_text(COMPARISONS[row].output),
                        bytes_of_text(COMPARISONS[row].expected));
    ck_assert_int_eq(difference == NULL, COMPARISONS[row].matches);
}

#define LOOSE .traditional = true, .rules = {.by_value = true, .absolute = 1000}
// Of "5" and "exit 0".
#define DIGEST "014b8851807441d8a63a705c3c626263\n"

static const struct {
    Verification verification;
    const char *reference, *output;
    int status;
    TestJudgement judgement;
} RUNS[] = {
    {{LOOSE}, "5\nexit 0\n", "6\n", 0, TEST_PASSED},
    {{LOOSE}, "5\nexit 0\n", "5\n", -11, TEST_BAD_EXIT},
    {{LOOSE}, "5\nexit 0\n", "5\n", 1, TEST_BAD_EXIT},
    {{LOOSE}, "5exit 3\n", "5", 3, TEST_PASSED},
    {{LOOSE}, "5exit 3\n", "5", 0, TEST_BAD_OUTPUT},
    {{LOOSE}, "exit 134\n", "", -6, TEST_PASSED},
    {{LOOSE}, "5\nexit 0\n", "five\n", 0, TEST_BAD_OUTPUT},
    {{LOOSE}, NULL, "", -6, TEST_BAD_EXIT},
    {{LOOSE, .hashed = true}, DIGEST, "5\n", 0, TEST_PASSED},
    {{LOOSE, .hashed = true}, DIGEST, "6\n", 0, TEST_BAD_OUTPUT},
    {{LOOSE, .hashed = true}, DIGEST, "5\n", -11, TEST_BAD_EXIT},
    {{0}, "5\n", "5\n", 0, TEST_PASSED},
    {{0}, "exit 1\n", "exit 1\n", 1, TEST_BAD_EXIT},
    {{.ending = ENDING_SIGNAL}, NULL, "", -6, TEST_PASSED},
    {{.ending = ENDING_SIGNAL}, NULL, "", 134, TEST_FAILED},
    {{.ending = ENDING_FAILURE}, NULL, "", 1, TEST_PASSED},
    {{.ending = ENDING_FAILURE}, NULL, "", 0, TEST_FAILED},
    {{.ending = ENDING_FAILURE}, NULL, "", -6, TEST_BAD_EXIT},
    {{.missing = "big.in"}, "5\n", "5\n", 0, TEST_PASSED},
    {{.missing = "big.in"}, "5\n", "", 0, TEST_UNJUDGED},
};

UNIT_TEST_ROWS(no_tolerance_covers_the_exit_status, COUNT_OF(RUNS)) {
    Verification verification = RUNS[row].verification;
    verification.reference = RUNS[row].reference ? unit_write("reference", RUNS[row].reference) : NULL;
    const char *reason;
    ck_assert_int_eq(fixture_verify("llvm-testsuite", &(Test){.expectation = &verification}, RUNS[row].output,
                                    RUNS[row].status, &reason),
                     RUNS[row].judgement);
}

static bool read_script(const char *settings, const char *text, Script *script, Error *error) {
    unit_write("build/top/lit.local.cfg", "config.traditional_output = True\n");
    unit_write("build/top/sub/lit.local.cfg", settings);
    unit_write("build/top/sub/t.test", text);
    return script_read(unit_arena(), "build", "top/sub/t.test", script, error);
}

UNIT_TEST(a_script_gives_arguments_input_and_checks) {
    Script script;
    Error error;
    ASSERT_SUCCEEDS(
        read_script(
            "# nothing\r\n",
            "RUN: cd %S ; %S/t -d%S/db 'a b' tmp%d < %S/in -x\r\n\r\n"
            "VERIFY: %b/HashProgramOutput.sh %o\nVERIFY: %b/fpcmp-target -r 0.5 -a 0.0 -i %o %S/ref\n",
            &script, &error),
        error);
    ck_assert_str_eq(script.program, "t");
    ck_assert_str_eq(text_join(unit_arena(), &script.runs.items[0].arguments, "|"), "-d./db|a b|tmp%d|-x");
    ck_assert_str_eq(script.runs.items[0].input, "./in");
    const Verification *verification = &script.verification;
    ck_assert(verification->traditional && verification->hashed && verification->rules.by_value &&
              verification->rules.ignore_spaces);
    ck_assert_double_eq(verification->rules.relative, 0.5);
    ck_assert_str_eq(verification->reference, "ref");
}

#define MODERN "config.traditional_output = False"

UNIT_TEST(a_script_may_run_several_times_and_check_files) {
    Script script;
    Error error;
    ASSERT_SUCCEEDS(read_script(MODERN,
                                "RUN: cd %S/a/b ; ../../t %S/in > %S/a/out 2> log\nRUN: %S/t < out\n"
                                "VERIFY: cd %S/a ; %b/fpcmp -r 1 ref %S/a/out\n",
                                &script, &error),
                    error);
    ck_assert_str_eq(script.program, "t");
    ck_assert_uint_eq(script.runs.count, 2);
    const TestRun *runs = script.runs.items;
    ck_assert_str_eq(fixture_words(&runs[0].arguments), "../../in");
    ck_assert_str_eq(runs[0].output, "../../a/out");
    ck_assert_str_eq(runs[0].errors, "log");
    ck_assert_str_eq(runs[1].directory, "a/b");
    ck_assert_str_eq(script.verification.files.items[0].output, "a/ref");
    ck_assert_str_eq(script.verification.files.items[0].reference, "a/out");
}

#define BENCHMARKS \
    "test_modules = config.test_modules\nif 'run' in test_modules:\n" \
    "  test_modules.insert(test_modules.index('run')+1, 'microbenchmark')\n" \
    "  if 'timeit' in test_modules:\n    test_modules.remove('timeit')\n"

UNIT_TEST(settings_give_variables_and_benchmarks) {
    Script script;
    Error error;
    ASSERT_SUCCEEDS(read_script("config.environment['A'] = 'old'\n" BENCHMARKS
                                "config.environment[\"A\"] = \"b=1 c\"",
                                "RUN: %S/t -x", &script, &error),
                    error);
    ck_assert_str_eq(text_join(unit_arena(), &script.variables, "|"), "A=b=1 c");
    ck_assert_str_eq(fixture_words(&script.runs.items[0].arguments), "-x --benchmark_format=json");
    ck_assert(script.verification.has_benchmarks && !script.verification.traditional);
}

UNIT_TEST(fortran_sources_follow_the_modules_that_they_use) {
    static const char *const TEXTS[][2] = {
        {"main", "program p; USE, non_intrinsic :: Top, only: x\nend"},
        {"leaf", "submodule (base:branch) leaf\nend"},
        {"top", "module top ! use main\n use &\n  & base\n module procedure base\nend module top"},
        {"branch", "submodule (base) branch\nend"},
        {"base", "module base\n use iso_c_binding\nend"},
    };
    TestSourceList sources = {0};
    for (size_t i = 0; i < COUNT_OF(TEXTS); i++)
        VECTOR_PUSH(
            unit_arena(), &sources,
            (TestSource){.path = unit_write(TEXTS[i][0], TEXTS[i][1]), .language = TEST_LANGUAGE_FORTRAN});
    TestSourceList ordered = modules_order(unit_arena(), &sources);
    TextList names = {0};
    VECTOR_EACH (source, &ordered)
        VECTOR_PUSH(unit_arena(), &names, path_name(source->path));
    ck_assert_str_eq(fixture_words(&names), "base top main branch leaf");
}

static const struct {
    const char *settings, *text, *message;
} REFUSALS[] = {
    {"", "", "no RUN line"},
    {"", "RUN: %S/t\nRUN: %S/t", "t.test:2"},
    {"", "RUN: %S/t | sort", "t.test:1"},
    {"", "RUN: %S/t 2> log", "t.test:1"},
    {"", "RUN: %S/t %t", "t.test:1"},
    {"", "RUN: cd %S/.. ; %S/t", "t.test:1"},
    {"", "RUN: cd /data ; %S/t", "t.test:1"},
    {"", "RUN: t", "t.test:1"},
    {MODERN, "RUN: %S/t > ../log", "t.test:1"},
    {MODERN, "RUN: %S/t > /log", "t.test:1"},
    {MODERN, "RUN: %S/t >", "t.test:1"},
    {MODERN, "RUN: %S/t > log 2>&1", "t.test:1"},
    {MODERN, "RUN: %S/t\nRUN: %S/other", "t.test:2"},
    {MODERN, "RUN: %S/t > %o\nRUN: %S/t", "t.test:2"},
    {"", "PREPARE: rm x\nRUN: %S/t", "t.test:1"},
    {"", "RUN: %S/t\nVERIFY: diff %o %S/ref", "t.test:2"},
    {"", "RUN: %S/t\nVERIFY: %b/fpcmp -r x %o %S/ref", "t.test:2"},
    {"", "RUN: %S/t\nVERIFY: %b/fpcmp %S/../result %S/ref", "t.test:2"},
    {MODERN, "RUN: %S/t\nVERIFY: %b/fpcmp %o %S/ref", "t.test:2"},
    {"", "PREPARE: rm -f /etc/x\nRUN: %S/t", "t.test:1"},
    {"", "PREPARE: rm -f %S/x ; true\nRUN: %S/t", "t.test:1"},
    {"", "RUN: %b/not %S/t", "t.test:1"},
    {MODERN, "RUN: %b/not %S/t\nRUN: %S/t", "t.test:2"},
    {MODERN, "RUN: %S/t\nVERIFY: %b/HashProgramOutput.sh a\nVERIFY: %b/HashProgramOutput.sh a", "t.test:3"},
    {BENCHMARKS, "RUN: %S/t > log", "t.test:1"},
    {BENCHMARKS, "RUN: %S/t\nRUN: %S/t", "t.test:2"},
    {"test_modules = config.test_modules", "RUN: %S/t", "lit.local.cfg:1"},
    {"config.environment['A'] = 'b' + c", "RUN: %S/t", "lit.local.cfg:1"},
    {"config.unsupported = True", "RUN: %S/t", "marks it unsupported"},
    {"\nimport os", "RUN: %S/t", "lit.local.cfg:2"},
};

UNIT_TEST_ROWS(a_script_is_understood_wholly_or_not_at_all, COUNT_OF(REFUSALS)) {
    Script script;
    Error error;
    ck_assert(!read_script(REFUSALS[row].settings, REFUSALS[row].text, &script, &error));
    ASSERT_CONTAINS(error.message, REFUSALS[row].message);
}

UNIT_TEST(a_staged_directory_is_copied_file_by_file) {
    const char *hidden = unit_write("my data/deep/.rc", "");
    Test test = {0};
    staging_add_commands(
        unit_arena(), &test, "/b",
        text_format(unit_arena(),
                    "cd /b && cmake -E make_directory in && cmake -E create_symlink \"%s\" /b/in/data",
                    unit_path("my data")));
    ck_assert_int_eq(test.state, TEST_READY);
    ck_assert_uint_eq(test.files.count, 3);
    ck_assert_ptr_null(staging_target(&test, "in/data"));
    ck_assert_str_eq(staging_target(&test, "in/data/deep/.rc"), hidden);
}

static const char *const FOREIGN_COMMANDS[] = {
    "strip t", "cd /elsewhere", "cmake -E create_symlink /a /other/a", "cmake -E make_directory ../up"};

UNIT_TEST_ROWS(other_commands_after_the_link_are_not_ignored, COUNT_OF(FOREIGN_COMMANDS)) {
    Test test = {0};
    staging_add_commands(unit_arena(), &test, "/b", FOREIGN_COMMANDS[row]);
    ck_assert_int_eq(test.state, TEST_UNSUPPORTED);
    ASSERT_CONTAINS(test.reason, FOREIGN_COMMANDS[row]);
}
