#include "suites/llvm-testsuite/numbers.h"

#include "suites/common/difference.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char DIGITS[] = "0123456789", SIGNS[] = "+-", EXPONENTS[] = "eEdD";

typedef struct Side {
    Bytes text;
    size_t at;
    size_t spaces_end; // of the latest run of spaces, so that a long one is walked once
} Side;

static bool numbers_is_one_of(const Side *side, size_t at, const char *set) {
    return at < side->text.size && side->text.data[at] && strchr(set, side->text.data[at]);
}

static size_t numbers_past_digits(const Side *side, size_t at) {
    while (numbers_is_one_of(side, at, DIGITS))
        at++;
    return at;
}

static size_t numbers_past_spaces(Side *side) {
    side->spaces_end = MAXIMUM(side->spaces_end, side->at);
    while (side->spaces_end < side->text.size && isspace((unsigned char)side->text.data[side->spaces_end]))
        side->spaces_end++;
    return side->spaces_end;
}

// The number that starts at `start`; empty if none does.
static Bytes numbers_at(const NumberRules *rules, const Side *side, size_t start) {
    size_t digits = start + numbers_is_one_of(side, start, SIGNS), end = numbers_past_digits(side, digits);
    if (numbers_is_one_of(side, end, ".") &&
        (rules->trailing_dot || numbers_is_one_of(side, end + 1, DIGITS)))
        end = numbers_past_digits(side, end + 1);
    if (end == digits)
        return (Bytes){"", 0};
    size_t exponent = end + 1 + numbers_is_one_of(side, end + 1, SIGNS);
    if (numbers_is_one_of(side, end, EXPONENTS) && numbers_is_one_of(side, exponent, DIGITS))
        end = numbers_past_digits(side, exponent);
    return (Bytes){side->text.data + start, end - start};
}

// As in fpcmp, the value may take in more than the number's own text: that of the 0 in 0x1F is 31.
// NaN, which matches nothing, for a dot without any digit.
static double numbers_value(Arena *scratch, Bytes number) {
    char *end;
    double value = strtod(number.data, &end);
    size_t length = (size_t)(end - number.data);
    if (length == 0)
        return NAN;
    if (length >= number.size)
        return value;
    // What stopped strtod early is Fortran's letter D for the exponent.
    char *text = text_copy_range(scratch, number.data, number.size);
    text[length] = 'e';
    return strtod(text, NULL);
}

static bool numbers_agree(Arena *scratch, const NumberRules *rules, Bytes output, Bytes expected) {
    if (output.size == expected.size && memcmp(output.data, expected.data, output.size) == 0)
        return true;
    arena_reset(scratch);
    double got = numbers_value(scratch, output), wanted = numbers_value(scratch, expected);
    double dividend = rules->relative_to_output ? wanted : got,
           divisor = rules->relative_to_output ? got : wanted;
    double relative_error = divisor != 0 ? fabs(dividend / divisor - 1) : 1;
    return got == wanted || fabs(got - wanted) <= rules->absolute ||
           (rules->relative > 0 && !isnan(dividend) && relative_error <= rules->relative);
}

// Moves both sides past one thing that matches. False at a difference, or at the end of either.
static bool numbers_step(Arena *scratch, const NumberRules *rules, Side *output, Side *expected) {
    size_t output_word = numbers_past_spaces(output), expected_word = numbers_past_spaces(expected);
    if (rules->ignore_spaces) {
        output->at = output_word;
        expected->at = expected_word;
    }
    if (output->at == output->text.size || expected->at == expected->text.size)
        return false;
    bool same = output->text.data[output->at] == expected->text.data[expected->at];
    if (rules->by_value) {
        Bytes got = numbers_at(rules, output, output_word),
              wanted = numbers_at(rules, expected, expected_word);
        if (got.size && wanted.size) {
            same = numbers_agree(scratch, rules, got, wanted);
            output->at = output_word + (same ? got.size : 0);
            expected->at = expected_word + (same ? wanted.size : 0);
            return same;
        }
    }
    output->at += same;
    expected->at += same;
    return same;
}

const char *numbers_compare(Arena *arena, const NumberRules *rules, Bytes output, Bytes expected) {
    if (output.size == expected.size && memcmp(output.data, expected.data, output.size) == 0)
        return NULL;
    Side got = {.text = output}, wanted = {.text = expected};
    Arena scratch = {0};
    while (numbers_step(&scratch, rules, &got, &wanted))
        continue;
    arena_release(&scratch);
    if (got.at == output.size && wanted.at == expected.size)
        return NULL;
    return difference_describe(arena, output, got.at, expected, wanted.at);
}
