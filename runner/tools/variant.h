// Configurations that differ from a given one in some respect. The context's arena owns them.
#ifndef RUNNER_TOOLS_VARIANT_H
#define RUNNER_TOOLS_VARIANT_H

#include "runner/plan/matrix.h"

// What is NULL or false stays as it is.
typedef struct Variant {
    const char *arch;
    const char *front; // a front end, or a one-step set
    const char *back, *filetype;
    const char *cc;
    const ToolSettings *tools; // whose compilers, LLVM, translator and wrapper are used
    bool on_host;              // the target's own system, whatever the platform
    bool unwrapped;            // without --run-under
} Variant;

// NULL if a tool is missing, or if there is no such configuration.
const Configuration *variant_resolve(Context *context, const Configuration *from, Variant change,
                                     bool will_run, Error *error);

// The back ends that can supply the other side of a hybrid, the most like this one first.
TextList variant_partners(Arena *arena, const Configuration *configuration);

// The same with one more flag for its back end.
const Configuration *variant_with_flag(Arena *arena, const Configuration *configuration, const char *flag);
// The same with a section for each function and variable, as hybrids need.
const Configuration *variant_split(Arena *arena, const Configuration *configuration);

// Chooses the step's compiler by its name, such as gcc-12, wherever the run found it.
void variant_choose_by_name(Arena *arena, const StepRecord *step, ToolSettings *settings);

#endif
