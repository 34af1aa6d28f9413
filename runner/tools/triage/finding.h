// What triage learnt about one failure, and the ways to say it.
#ifndef RUNNER_TOOLS_TRIAGE_FINDING_H
#define RUNNER_TOOLS_TRIAGE_FINDING_H

#include "results/result.h"

#include <jansson.h>

typedef enum Steadiness {
    STEADINESS_UNKNOWN,
    STEADINESS_STEADY,
    STEADINESS_FLAKY,
    STEADINESS_GONE
} Steadiness;

typedef enum Layer {
    LAYER_UNKNOWN,
    LAYER_TEST,
    LAYER_FRONT_END,
    LAYER_OPTIMISER,
    LAYER_COMPILER, // a one-step compiler that is wrong even without optimisation
    LAYER_BACK_END,
    LAYER_FILETYPE,
    LAYER_PLATFORM,
    LAYER_EMULATOR,
} Layer;

typedef struct Neighbour {
    const char *label;
    Result result;
} Neighbour;

// Each was confirmed by experiment.
typedef struct Culprits {
    TextList functions, variables, files;
    const char *pass; // of the optimiser, or NULL
    size_t pass_number;
} Culprits;

// A run in which the test passed, with other tools or flags.
typedef struct LastGood {
    RunRecord run; // its id is 0 if there is none
    StepRecord step;
    const char *obstacle; // why that toolchain has not passed again, such as "that now fails too"; or NULL
} LastGood;

typedef struct Finding {
    int64_t run_id;
    const StepRecord *step;
    Result failure; // as reproduced; failing that, as recorded
    Steadiness steadiness;
    size_t tries, failed_tries;
    const char *unsteadiness; // what shows it to be flaky, if every try failed; or NULL
    VECTOR(Neighbour) neighbours;
    LastGood last_good;
    Layer layer;
    bool is_inferred;                // the layer is the likeliest, but no experiment rules out all others
    const char *undefined_behaviour; // a sanitizer's first complaint, or NULL
    const char *sanitizers;          // how they fared, if they had no complaint; or NULL
    size_t candidates;               // the functions that were bisected
    Culprits culprits;
    const char *obstacle; // why it could not be narrowed, or NULL
    TextList notes;
    size_t runs;
    double seconds;
    const char *folder, *reduced; // or NULL
} Finding;

// One line, such as "the back end is at fault: function parse".
const char *finding_headline(Arena *arena, const Finding *finding);
// Several lines, of which the first is the headline.
const char *finding_text(Arena *arena, const Finding *finding);
// "PASS", or "FAIL in run: killed by SIGABRT".
const char *finding_describe_result(Arena *arena, const Result *result);
// The same, but brief for a failure that reads as the finding's own.
const char *finding_describe_other(Arena *arena, const Finding *finding, const Result *result);
// A new reference.
json_t *finding_json(Arena *arena, const Finding *finding);

#endif
