#include "suites/llvm-testsuite/verify.h"

#include "suites/common/difference.h"
#include "suites/common/tests.h"
#include "suites/llvm-testsuite/benchmarks.h"

#include <ctype.h>
#include <md5.h>
#include <stdlib.h>
#include <string.h>

static const char EXIT_WORD[] = "exit ";

// The N of a reference that ends with "exit N". Any other reference cannot match, and 0 serves as well.
static long verify_expected_status(Bytes reference) {
    size_t start = reference.size, length = strlen(EXIT_WORD);
    while (start > 0 && isspace((unsigned char)reference.data[start - 1]))
        start--;
    while (start > 0 && isdigit((unsigned char)reference.data[start - 1]))
        start--;
    bool found = start >= length && text_starts_with(reference.data + start - length, EXIT_WORD);
    return found ? strtol(reference.data + start, NULL, 10) : 0;
}

static Bytes verify_with_status(Arena *arena, Bytes output, int status) {
    const char *line = text_format(arena, "%s%d\n", EXIT_WORD, status);
    char *whole = arena_allocate_uninitialized(arena, output.size + strlen(line) + 1);
    char *end = stpcpy(mempcpy(whole, output.data, output.size), line);
    return (Bytes){whole, (size_t)(end - whole)};
}

// A digest is no number, so no tolerance applies to it.
static const char *verify_digest(Arena *arena, Bytes output, Bytes reference) {
    char digest[MD5_DIGEST_STRING_LENGTH];
    MD5Data((const uint8_t *)output.data, output.size, digest);
    if (text_equal(digest, text_trim(arena, reference.data)))
        return NULL;
    return text_format(arena, "the output's MD5 is %s, not %.*s", digest,
                       (int)MINIMUM(strspn(reference.data, "0123456789abcdef"), sizeof digest),
                       reference.data);
}

static TestJudgement verify_output(Arena *arena, const Verification *verification, const TestOutcome *outcome,
                                   Bytes output, Bytes reference, const char **reason) {
    int status = outcome->signal ? 128 + outcome->signal : outcome->exit_code;
    if (verification->traditional)
        output = verify_with_status(arena, output, status);
    if (verification->hashed) {
        *reason = verify_digest(arena, output, reference);
        if (status != 0 && (*reason || !verification->traditional))
            return TEST_BAD_EXIT;
        return *reason ? TEST_BAD_OUTPUT : TEST_PASSED;
    }
    long expected_status = verification->traditional ? verify_expected_status(reference) : 0;
    if (status != expected_status && (outcome->signal || expected_status == 0))
        return TEST_BAD_EXIT;
    *reason = status != expected_status
                  ? text_format(arena, "it exited with %d, not %ld", status, expected_status)
                  : numbers_compare(arena, &verification->rules, output, reference);
    return *reason ? TEST_BAD_OUTPUT : TEST_PASSED;
}

static TestJudgement verify_streams(Arena *arena, const Verification *verification,
                                    const TestOutcome *outcome, const char **reason) {
    if (!verification->reference)
        return tests_exited_cleanly(outcome) ? TEST_PASSED : TEST_BAD_EXIT;
    Bytes output, reference;
    if (!difference_read(arena, outcome->output_path, &output, reason) ||
        !difference_read(arena, verification->reference, &reference, reason))
        return TEST_UNJUDGED;
    return verify_output(arena, verification, outcome, output, reference, reason);
}

static TestJudgement verify_file(Arena *arena, const FileCheck *check, const char *directory,
                                 const char **reason) {
    const char *path = path_join(arena, directory, check->output);
    if (!file_exists(path)) {
        *reason = text_format(arena, "it did not write %s", check->output);
        return TEST_BAD_OUTPUT;
    }
    Bytes output, reference;
    if (!difference_read(arena, path, &output, reason) ||
        !difference_read(arena, path_join(arena, directory, check->reference), &reference, reason))
        return TEST_UNJUDGED;
    const char *difference = check->hashed ? verify_digest(arena, output, reference)
                                           : numbers_compare(arena, &check->rules, output, reference);
    if (difference)
        *reason = text_format(arena, "%s, %s", check->output, difference);
    return difference ? TEST_BAD_OUTPUT : TEST_PASSED;
}

static TestJudgement verify_ending(Arena *arena, Ending ending, const TestOutcome *outcome,
                                   const char **reason) {
    if (ending == ENDING_USUAL ||
        (ending == ENDING_SIGNAL ? outcome->signal : !outcome->signal && outcome->exit_code))
        return TEST_PASSED;
    if (outcome->signal)
        return TEST_BAD_EXIT;
    *reason = text_format(arena, "it exited with %d, but should %s", outcome->exit_code,
                          ending == ENDING_SIGNAL ? "crash" : "fail");
    return TEST_FAILED;
}

TestJudgement verify_outcome(Arena *arena, const Test *test, const TestOutcome *outcome,
                             const char **reason) {
    const Verification *verification = test->expectation;
    TestOutcome excused = *outcome;
    if (verification->ending != ENDING_USUAL)
        excused.exit_code = excused.signal = 0;
    TestJudgement judgement = verify_ending(arena, verification->ending, outcome, reason);
    if (judgement == TEST_PASSED)
        judgement = verify_streams(arena, verification, &excused, reason);
    if (judgement == TEST_PASSED && verification->has_benchmarks)
        judgement = benchmarks_verify(arena, outcome, reason);
    for (size_t i = 0; judgement == TEST_PASSED && i < verification->files.count; i++)
        judgement = verify_file(arena, &verification->files.items[i], outcome->directory, reason);
    if (judgement == TEST_PASSED || judgement == TEST_UNJUDGED || !verification->missing)
        return judgement;
    *reason = text_format(arena, "it failed, but its data file %s is missing", verification->missing);
    return TEST_UNJUDGED;
}

static const char *verify_describe_rules(Arena *arena, const NumberRules *rules) {
    return text_format(arena, "%d %d %d %a %a %d", rules->by_value, rules->trailing_dot, rules->ignore_spaces,
                       rules->absolute, rules->relative, rules->relative_to_output);
}

void verify_criteria(Arena *arena, const Test *test, TextList *facts, TextList *files) {
    const Verification *verification = test->expectation;
    text_list_add(arena, facts, verification->traditional ? "traditional" : "",
                  verification->hashed ? "hashed" : "", verification->reference ? "compared" : "",
                  verify_describe_rules(arena, &verification->rules),
                  text_format(arena, "%d", verification->ending), NULL);
    if (verification->reference)
        VECTOR_PUSH(arena, files, verification->reference);
    VECTOR_EACH (check, &verification->files) {
        text_list_add(arena, facts, check->output, check->reference, check->hashed ? "hashed" : "",
                      verify_describe_rules(arena, &check->rules), NULL);
        if (*check->output == '/')
            VECTOR_PUSH(arena, files, check->output);
        if (*check->reference == '/')
            VECTOR_PUSH(arena, files, check->reference);
    }
}
