// A suite and configuration as one word, such as "torture/clang-14/x86-32/O3f,O2b", that can be read back.
#ifndef RESULTS_FORMATS_LABEL_H
#define RESULTS_FORMATS_LABEL_H

#include "results/result.h"

// It holds no space, and nothing that a format would have to escape.
const char *label_of_step(Arena *arena, const StepRecord *step);
// False if `label` is not one of ours.
bool label_read(Arena *arena, const char *label, StepRecord *step);

// "test [label]".
const char *label_qualify(Arena *arena, const char *test, const char *label);
// Undoes that. False if `name` does not end in a label.
bool label_split(Arena *arena, const char *name, const char **test, StepRecord *step);

// A step of which only the suite is known.
StepRecord label_unknown_step(const char *suite);

#endif
