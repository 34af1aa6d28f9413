// Lists of expected failures: reading them, finding their tests, and applying them to results.
// The arena that is passed in owns everything.
#ifndef RUNNER_JUDGE_KNOWN_FAILURES_H
#define RUNNER_JUDGE_KNOWN_FAILURES_H

#include "results/result.h"
#include "runner/judge/glob_set.h"
#include "suites/suite.h"
#include "support/table.h"

enum {
    KNOWN_FAILURES_FILE_LIMIT = 16 << 20,
    KNOWN_FAILURES_LINE_LIMIT = 4000,
    KNOWN_FAILURES_DEPTH_LIMIT = 8
};

// lit's names are SUITE :: PATH.
#define LIT_SEPARATOR " :: "

// A configuration has at most one attribute of each kind.
typedef enum AttributeKind {
    ATTRIBUTE_ARCH,
    ATTRIBUTE_FRONT, // or a one-step set
    ATTRIBUTE_BACK,
    ATTRIBUTE_FILETYPE,
    ATTRIBUTE_PLATFORM,
    ATTRIBUTE_COMPILER,
    ATTRIBUTE_MATTR,
    ATTRIBUTE_TOOL, // of a hosted step, as is the board
    ATTRIBUTE_BOARD,
    ATTRIBUTE_KIND_COUNT
} AttributeKind;

// NULL for a kind that is absent.
typedef struct Attributes {
    const char *values[ATTRIBUTE_KIND_COUNT];
} Attributes;

Attributes attributes_of_step(Arena *arena, const StepRecord *step);

// The valid attributes. Names such as gcc-12, and any after compiler=, are compilers without being listed.
// Nor are tools and boards listed.
typedef struct Vocabulary {
    TextList words[ATTRIBUTE_KIND_COUNT];
    const char *today; // YYYY-MM-DD
} Vocabulary;

bool vocabulary_has(const Vocabulary *vocabulary, AttributeKind kind, const char *word);

// What a line expects. Only a manifest's lines can expect anything but a failure, and only a hosted check can
// be unresolved.
typedef enum Excuse { EXCUSE_FAILURE, EXCUSE_PASS, EXCUSE_UNRESOLVED } Excuse;

typedef struct KnownFailure {
    const char *name, *reason;
    const char *place; // "list.txt:3"
    size_t number;
    bool included;     // its file is one that the list includes
    const char *entry; // "FAIL: NAME", if it is written as in GCC's manifests; else NULL
    Excuse excuse;
    Attributes attributes;
    Phase phase;      // PHASE_NONE for any
    Phase last_phase; // if later than `phase`, the end of a range
    bool flaky, expired;
    const char *expires; // a date, or NULL
    // Set by known_failures_index.
    bool matched, is_glob;
    const char *ambiguity; // two of the tests that its short name could mean
    const char *check; // which checks of the test it picks; "" for only the test's own result, NULL for all
} KnownFailure;

typedef VECTOR(KnownFailure *) KnownFailureList;

// Appends the lines of a list, or of one of GCC's manifests.
bool known_failures_read(Arena *arena, const char *path, const Vocabulary *vocabulary, KnownFailureList *list,
                         Error *error);

// The part of a line between its name and its reason.
bool known_failures_read_attributes(Arena *arena, const char *text, const Vocabulary *vocabulary,
                                    KnownFailure *line, Error *error);
// A name that means only this one, though it may hold wildcards. A line break becomes '?'.
const char *known_failures_escape(Arena *arena, const char *name);
// Text that reads back as this line.
const char *known_failures_write_line(Arena *arena, const KnownFailure *line, const Vocabulary *vocabulary);

typedef struct KnownFailureIndex {
    Table by_test;
    // Only for a hosted suite, whose checks have any names.
    Table by_name;
    KnownFailureList globs;
    GlobSet glob_set; // of those
} KnownFailureIndex;

// Ties lines to a suite's tests. The index borrows the names.
KnownFailureIndex known_failures_index(Arena *arena, const KnownFailureList *list,
                                       const TextList *test_names);
// The same for the files and parts of a hosted suite. Any line may match, as only a run can tell.
KnownFailureIndex known_failures_index_hosted(Arena *arena, const KnownFailureList *list,
                                              const TextList *names);
// The lines that cover a hosted check, in any configuration. The name is the harness's.
KnownFailureList known_failures_find_hosted(Arena *arena, const KnownFailureIndex *index, const char *origin,
                                            const char *name);
// The lines that cover a result, in any configuration. Its name is the test's, or for one of the test's
// checks that, a space and more.
KnownFailureList known_failures_find(Arena *arena, const KnownFailureIndex *index, const char *test_name,
                                     const char *result_name);

// Whether the configuration has every attribute of the set.
bool attributes_fit(const Attributes *set, const Attributes *configuration);
// Whether the line is meant for the configuration.
bool known_failures_fits(const KnownFailure *line, const Attributes *configuration);
bool known_failures_excuses_phase(const KnownFailure *line, Phase phase);

// Turns FAIL and TIMEOUT into XFAIL, and PASS into XPASS, as the lists and the test itself expect.
// The result is the test's own or that of one of its checks.
// `by_translator` says that the translate phase is ours, of which the suite can expect nothing.
void known_failures_apply(Arena *arena, const KnownFailureIndex *index, const Attributes *configuration,
                          const Test *test, bool by_translator, Result *result);

// The same for all the results of a hosted test, of which the first is its own. An unresolved check counts as
// a failure. True if a listed check, or a listed file as a whole, has passed.
bool known_failures_apply_hosted(Arena *arena, const KnownFailureIndex *index,
                                 const Attributes *configuration, Result *results, size_t count);

// Whether a list or the suite expects the test to fail, or to be flaky.
bool known_failures_mention(Arena *arena, const KnownFailureIndex *index, const Attributes *configuration,
                            const Test *test);

#endif
