// Lists of expected failures: reading them, finding their tests, and applying them to results.
// The arena that is passed in owns everything.
#ifndef RUNNER_JUDGE_KNOWN_FAILURES_H
#define RUNNER_JUDGE_KNOWN_FAILURES_H

#include "results/result.h"
#include "suites/suite.h"
#include "support/table.h"

enum { KNOWN_FAILURES_FILE_LIMIT = 16 << 20, KNOWN_FAILURES_LINE_LIMIT = 4000 };

// A configuration has at most one attribute of each kind.
typedef enum AttributeKind {
    ATTRIBUTE_ARCH,
    ATTRIBUTE_FRONT, // or a one-step set
    ATTRIBUTE_BACK,
    ATTRIBUTE_FILETYPE,
    ATTRIBUTE_SANDBOX,
    ATTRIBUTE_COMPILER,
    ATTRIBUTE_KIND_COUNT
} AttributeKind;

// NULL for a kind that is absent.
typedef struct Attributes {
    const char *values[ATTRIBUTE_KIND_COUNT];
} Attributes;

// The valid attributes. Names such as gcc-12 are compilers without being listed.
typedef struct Vocabulary {
    TextList words[ATTRIBUTE_KIND_COUNT];
    const char *today; // YYYY-MM-DD
} Vocabulary;

typedef struct KnownFailure {
    const char *name, *reason;
    const char *place; // "list.txt:3"
    Attributes attributes;
    Phase phase; // PHASE_NONE for any
    bool flaky;
    const char *expired; // its date, if that has passed
    // Set by known_failures_index.
    bool matched;
    const char *ambiguity; // two of the tests that its short name could mean
} KnownFailure;

typedef VECTOR(KnownFailure *) KnownFailureList;

bool known_failures_read(Arena *arena, const char *path, const Vocabulary *vocabulary, KnownFailureList *list,
                         Error *error);

// Maps each of a suite's tests to the list of the lines that are in force for it.
Table known_failures_index(Arena *arena, const KnownFailureList *list, const TextList *test_names);

bool known_failure_applies(const KnownFailure *line, const Attributes *configuration);

// Turns FAIL and TIMEOUT into XFAIL, and PASS into XPASS, as the lists and the test itself expect.
// `by_translator` says that the translate phase is ours, of which the suite can expect nothing.
void known_failures_apply(Arena *arena, const Table *index, const Attributes *configuration, const Test *test,
                          bool by_translator, Result *result);

#endif
