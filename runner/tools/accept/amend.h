// Bringing a known-failures list into line with what a run found. The arena owns everything.
#ifndef RUNNER_TOOLS_ACCEPT_AMEND_H
#define RUNNER_TOOLS_ACCEPT_AMEND_H

#include "runner/judge/known_failures.h"

// The newest result of a test in one configuration.
typedef struct Sighting {
    Attributes configuration;
    Verdict verdict;
    Phase phase;
    const char *reason;
    bool current; // from the run in hand, not an earlier one
} Sighting;

typedef struct SightedTest {
    const char *name;
    bool is_check;
    KnownFailureList lines; // all that cover it
    VECTOR(Sighting) sightings;
} SightedTest;

typedef struct AmendRequest {
    VECTOR(SightedTest) tests;
    bool whole;         // no test was left out, so a glob's tests are all here
    KnownFailure model; // what new lines start from; only failures that it fits are taken
    const Vocabulary *vocabulary;
} AmendRequest;

// The amendment of one line of the file.
typedef struct LineEdit {
    bool removed;
    TextList added; // after it
} LineEdit;

typedef struct Amendment {
    LineEdit *edits; // by line number, with one more at index 0 for the end of the file
    TextList warnings;
} Amendment;

Amendment amend_list(Arena *arena, const AmendRequest *request, size_t line_count);

// The file with the edits made. Its other lines keep every byte, and new ones take its line ends.
const char *amend_text(Arena *arena, const char *text, const Amendment *amendment);

#endif
