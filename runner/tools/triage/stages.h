// Private to runner/tools/triage/: one triage under way, and its stages. The context's arena owns everything.
#ifndef RUNNER_TOOLS_TRIAGE_STAGES_H
#define RUNNER_TOOLS_TRIAGE_STAGES_H

#include "runner/tools/experiment.h"
#include "runner/tools/triage/bisect.h"
#include "runner/tools/triage/past.h"
#include "runner/tools/variant.h"

typedef struct Triage {
    Context *context;
    Arena *arena;
    const TriageRequest *request;
    Finding *finding;
    Experiments experiments;
    Past past;
    Outcome bad;  // the failure, reproduced
    Outcome good; // the nearest neighbour that passes, if `has_good`
    bool has_good;
    bool is_split;            // `bad` has an object that a hybrid can use
    bool output_repeats;      // `bad` has printed the same each time
    bool has_tried_last_good; // and it passed or failed
    bool runs_are_cut; // the time limit was less than the recorded run's, before any neighbour had passed
    Table functions;   // that the back end wrote, once they have been bisected
    const char *sanitizer_log;
    // By side: the objects or modules that show the culprits' right and wrong code; empty if there are none.
    TextList exhibits[SIDE_COUNT];
} Triage;

void triage_progress(Triage *triage, const char *format, ...) PRINTF_LIKE(2);
// The progress line of an experiment.
void triage_report(Triage *triage, const char *label, const Result *result);
void triage_note(Triage *triage, const char *format, ...) PRINTF_LIKE(2);
// Says why the fault could not be narrowed. If the experiments have halted, that is the reason.
void triage_give_up(Triage *triage, const char *format, ...) PRINTF_LIKE(2);
// The same for a bisection that has not found its culprits. `suspects` is a plural.
void triage_explain(Triage *triage, BisectEnd end, const char *suspects, const Outcome *last);

// One more try of the failing configuration, counted in the finding.
Outcome triage_try(Triage *triage, Experiment experiment);
// The same for the outcome's experiment, and notes whether it does as `bad` did.
Outcome triage_repeat(Triage *triage, const Outcome *outcome);
// Tries the experiment, and reports progress. An outcome that is not a run's gives no answer.
Answer triage_ask(Triage *triage, const char *label, Experiment experiment, Outcome *outcome);
// Tries the experiment, and lists it among the neighbours. It goes only as far as the failure did.
Outcome triage_try_neighbour(Triage *triage, const char *label, Experiment experiment);
// Whether the outcome is just the failure that was reproduced.
bool triage_same_symptom(const Triage *triage, const Outcome *outcome);

// A copy of the test with more flags for one source, or with SIZE_MAX for all. The flags end with NULL.
Test *triage_test_with_flags(Triage *triage, const Test *test, size_t source, ...) __attribute__((sentinel));

// The driver with all its flags for the source, but without the source or what to do with it.
TextList triage_compile_command(Triage *triage, const Configuration *configuration, const TestSource *source);
// A program of the LLVM in use, or failing that the one on PATH; NULL if there is none.
const char *triage_llvm_tool(Triage *triage, const char *name);
bool triage_compiles_with_clang(Triage *triage);
// The first target that is native; NULL for none.
const Target *triage_host(const Triage *triage);

// The stages. Each adds to the finding.

// neighbours.c: sets the layer, and `good` if there is one.
void neighbours_find_layer(Triage *triage);
// Blames the filetype if `experiment`, which has another, passes.
void neighbours_check_filetype(Triage *triage, const char *label, Experiment experiment);
// last_good.c: tries the toolchain with which the test last passed, once. True if that has set the layer and
// `good`.
bool last_good_try(Triage *triage);
// Where nothing passes: blames what has changed since, unless that toolchain was tried or there is none.
bool last_good_blame_untried(Triage *triage);
// functions.c: between two back ends.
void functions_narrow(Triage *triage);
// files.c: between two compilers, or two levels of one. Gives the culprits by source, or NULL.
const bool *files_narrow(Triage *triage);
// The experiment with the chosen sources as `bad` compiled them, and the others as `good` did.
Experiment files_mix(Triage *triage, const bool *chosen);
// passes.c: within the last of those sources.
void passes_narrow(Triage *triage, const bool *files);
// sanitize.c: blames the test if a sanitizer finds fault where the culprits are.
void sanitize_check(Triage *triage);
// crash.c: for a tool that fails.
bool crash_is_evident(const Outcome *outcome);
void crash_narrow(Triage *triage);
void crash_reduce(Triage *triage);

#endif
