// Reading the steps and results of a hosted harness, which names its checks as it likes.
#ifndef RESULTS_HOSTED_H
#define RESULTS_HOSTED_H

#include "results/result.h"

// How a note begins if a known-failures line has changed the verdict, and the reason of such an XPASS.
#define LISTED_NOTE "listed at "
#define LISTED_PASS "passes, but is " LISTED_NOTE

// NULL if the step is not hosted.
const char *hosted_board(const StepRecord *step);
const char *hosted_tool(Arena *arena, const StepRecord *step);

// The halves of an origin. The file of a whole part is that part.
const char *hosted_part(Arena *arena, const char *origin);
const char *hosted_file(const char *origin);

// As the harness gave it, without our number.
const char *hosted_name(Arena *arena, const Result *result);
// What the harness said, such as "UNRESOLVED", whatever a list has made of it.
const char *hosted_status(const Result *result);
// Whether it is the reason of an ERROR that the harness gave as a check's result, and then went on.
bool hosted_is_unresolved(const char *reason);
// Whether it is any other ERROR, which means that results are missing.
bool hosted_is_cut_short(const Result *result);
// Whether a list has excused it.
bool hosted_is_excused(const Result *result);

#endif
