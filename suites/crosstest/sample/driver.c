// Runs every case as llc and as the translator built it, and compares the results bit for bit.
//
// llc cannot write code for the sandbox. So with CROSSTEST_RECORD, this runs llc's code alone and writes its results to
// a file; with CROSSTEST_REPLAY, it runs the translator's alone and reads llc's results from standard input.
#include "cases.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

extern const Subject subject, Subzero_subject;

enum { SAMPLES = 1200, REPORTS = 20, COUNTS = 48 };

// Small numbers and shift counts, both sides of every sign bit, mixed bits, and what rounds badly to a float.
static const u64 integers[] = {
    0, 1, 2, 3, 7, 10, 31, 32, 63, 0x7f, 0x80, 0xff, 0x7fff, 0x8000, 0xffff, 0x1000001, 0x7fffffff, 0x80000000,
    0xffffffff, 0x100000000, 0x20000000000001, 0x7fffffffffffffff, 0x8000000000000000, 0x8000008000000001,
    0x0123456789abcdef, 0xa5c3d2e1f0875a69, 0xffffffff00000000, 0xffffffff80000000, -129ull, -128ull, -2ull, -1ull,
};

// One NaN only: of two, an operation may return either.
static const f64 reals[] = {
    0.0, -0.0, 1.0, -1.0, 0.5, -0.75, 1.5, 2.5, 0.1, -3.999, 127.0, 255.5, -128.5, 65535.0, 16777217.0,
    2147483647.0, 2147483648.0, -2147483649.0, 4294967295.0, 4294967296.0, 0x1p63, -0x1p63, 0x1.fffffffffffffp63,
    0x1p64, 0x1p-149, 0x1p-1074, 0x1.fffffep127, 0x1.fffffffffffffp1023, __builtin_inf(), -__builtin_inf(),
    __builtin_nan(""),
};

static unsigned total, failures;

static u32 next_random(u32 *state) {
    *state = *state * 1664525 + 1013904223;
    return *state >> 12;
}

static unsigned size_of(char kind) {
    switch (kind | 0x20) {
    case 'b': return 1;
    case 'h': return 2;
    case 'w':
    case 'n':
    case 'f': return 4;
    case 'o': return 16;
    default: return 8;
    }
}

static unsigned choices_of(char kind) {
    return kind == 'n' ? COUNTS : strchr("fdFD", kind) ? COUNT(reals) : COUNT(integers);
}

static void store_scalar(u8 *bytes, char kind, unsigned choice) {
    f32 narrow = (f32)reals[choice % COUNT(reals)];
    const void *source = kind == 'n'   ? (const void *)&choice
                         : kind == 'f' ? (const void *)&narrow
                         : kind == 'd' ? (const void *)&reals[choice]
                                       : &integers[choice];
    memcpy(bytes, source, size_of(kind));
}

// The first lane, or the low half, takes the chosen value, and the others any.
static void fill(Operand *operand, char kind, unsigned choice, u32 *state) {
    char lane = kind == 'o' ? 'q' : (char)(kind | 0x20);
    store_scalar(operand->bytes, lane, choice);
    for (unsigned at = size_of(lane); lane != kind && at < sizeof *operand; at += size_of(lane))
        store_scalar(operand->bytes + at, lane, next_random(state) % choices_of(lane));
}

static void print_number(const char *before, const u8 *bytes, unsigned size) {
    printf("%s0x", before);
    while (size--)
        printf("%02x", bytes[size]);
}

static void report(const Case *failed, const char *sides, const Operand *operands, const u8 *expected,
                   const u8 *actual) {
    unsigned first = 0, end = RESULT_LIMIT;
    while (expected[first] == actual[first])
        first++;
    while (expected[end - 1] == actual[end - 1])
        end--;
    printf("%s(", failed->name);
    for (unsigned i = 0; failed->operands[i]; i++)
        print_number(i ? ", " : "", operands[i].bytes, failed->operands[i] < 'a' ? 16 : size_of(failed->operands[i]));
    printf(")%s: from byte %u,", sides, first);
    print_number(" llc has ", expected + first, end - first);
    print_number(" and the translator ", actual + first, end - first);
    printf("\n");
    fflush(stdout);
}

#if defined CROSSTEST_RECORD
// A result is its length without the zeros at its end, and then those bytes.
static void compare(unsigned index, const Operand *operands) {
    u8 result[RESULT_LIMIT] = {0};
    subject.cases[index].run(operands, result, subject.callees);
    unsigned length = RESULT_LIMIT;
    while (length && !result[length - 1])
        length--;
    putchar(length);
    fwrite(result, 1, length, stdout);
}
#elif defined CROSSTEST_REPLAY
static void compare(unsigned index, const Operand *operands) {
    u8 expected[RESULT_LIMIT] = {0}, actual[RESULT_LIMIT] = {0};
    unsigned length = getchar();
    bool is_recorded = length <= RESULT_LIMIT && fread(expected, 1, length, stdin) == length;
    subject.cases[index].run(operands, actual, subject.callees);
    total++;
    if (!is_recorded && !failures++)
        printf("%s: llc's results end too soon\n", subject.cases[index].name);
    if (is_recorded && memcmp(expected, actual, RESULT_LIMIT) != 0 && failures++ < REPORTS)
        report(&subject.cases[index], "", operands, expected, actual);
}
#else
static void compare(unsigned index, const Operand *operands) {
    static const struct {
        const Subject *caller, *callee;
        const char *name;
    } pairs[] = {{&Subzero_subject, &Subzero_subject, ""},
                 {&Subzero_subject, &subject, ", calling llc's code"},
                 {&subject, &Subzero_subject, ", called by llc's code"}};
    u8 expected[RESULT_LIMIT] = {0};
    subject.cases[index].run(operands, expected, subject.callees);
    for (unsigned i = 0; i < (subject.callees ? COUNT(pairs) : 1); i++) {
        u8 actual[RESULT_LIMIT] = {0};
        pairs[i].caller->cases[index].run(operands, actual, pairs[i].callee->callees);
        total++;
        if (memcmp(expected, actual, RESULT_LIMIT) != 0 && failures++ < REPORTS)
            report(&subject.cases[index], pairs[i].name, operands, expected, actual);
    }
}
#endif

// Every combination of edge values, or a fixed sample if they are too many.
static void run_case(unsigned index) {
    const char *kinds = subject.cases[index].operands;
    unsigned combinations = 1;
    u32 state = index;
    for (const char *kind = kinds; *kind; kind++)
        combinations *= choices_of(*kind);
    for (unsigned round = 0; round < combinations && round < SAMPLES; round++) {
        Operand operands[OPERAND_LIMIT] = {0};
        unsigned rest = combinations > SAMPLES ? next_random(&state) : round;
        for (unsigned i = 0; kinds[i]; rest /= choices_of(kinds[i++]))
            fill(&operands[i], kinds[i], rest % choices_of(kinds[i]), &state);
        compare(index, operands);
    }
}

static void run_cases(void) {
    for (unsigned index = 0; subject.cases[index].name; index++)
        run_case(index);
}

#ifdef CROSSTEST_RECORD
int main(int count, char **words) {
    if (count != 3 || !freopen(words[2], "w", stdout))
        return 2;
    run_cases();
    return ferror(stdout) || fclose(stdout) != 0;
}
#else
int main(void) {
    run_cases();
#ifdef CROSSTEST_REPLAY
    if (getchar() != EOF && !failures++)
        printf("llc's results go on after the last case\n");
#endif
    printf("TotalTests=%u Passes=%u Failures=%u\n", total, total - failures, failures);
    return failures != 0;
}
#endif
