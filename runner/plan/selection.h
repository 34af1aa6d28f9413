// Which tests the user asked for: --filter, --filter-out and --shard.
#ifndef RUNNER_PLAN_SELECTION_H
#define RUNNER_PLAN_SELECTION_H

#include "suites/suite.h"

#include <regex.h>

enum { SELECTION_PATTERN_LIMIT = 10000 };

typedef struct SelectionSettings {
    TextList filters, excluding_filters, directories;
    const char *excluding_place; // where those were written
    const char *shard;           // K/N, or NULL
    const char *failed;          // the run whose failures are wanted, or NULL
    HarnessSettings harness;
} SelectionSettings;

typedef VECTOR(regex_t *) PatternList;

// Release it even if selection_read fails. A zeroed one keeps everything.
typedef struct Selection {
    PatternList wanted, unwanted;
    PatternList heads;           // for the tests whose checks a wanted pattern may match
    unsigned shard, shard_count; // 1 of 1 without --shard
} Selection;

// For matching only. After success, the caller must regfree it.
bool selection_read_pattern(const char *text, regex_t *pattern, Error *error);

bool selection_read(Arena *arena, const SelectionSettings *settings, Selection *selection, Error *error);
void selection_release(Selection *selection);

bool selection_keeps(const Selection *selection, const char *test_name);
// A match of its test's name covers it.
bool selection_keeps_check(const Selection *selection, const char *test_name, const char *check_name);
// For a test whose checks are not known until it has run.
bool selection_may_keep_checks(const Selection *selection, const char *test_name);
// Whether a pattern has a space, as every check's name has. Only then can a check bring in its test.
bool selection_names_checks(const SelectionSettings *settings);
// Shards take turns through the sorted names, so they depend on nothing but the names.
bool selection_shard_keeps(const Selection *selection, size_t position);

// The options that leave tests out, apart from --shard; "" if there are none.
const char *selection_describe(Arena *arena, const SelectionSettings *settings);

#endif
