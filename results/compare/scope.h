// Private to results/compare/: whether a run meant to leave a test out.
#ifndef RESULTS_COMPARE_SCOPE_H
#define RESULTS_COMPARE_SCOPE_H

#include "results/result.h"

#include <regex.h>

typedef VECTOR(regex_t *) ScopePatterns;

typedef struct Scope {
    ScopePatterns wanted, unwanted;
    TextList directories;
    bool other_directories; // than those of the earlier run
    bool arbitrary;         // a shard, or --failed: any test may be left out
    TextList parts;         // --exp, unless the earlier run had the same
} Scope;

// That of `run`, as far as it bears on the tests of `earlier`. Release it.
Scope scope_read(Arena *arena, const RunRecord *run, const RunRecord *earlier);
void scope_release(Scope *scope);

bool scope_leaves_out(const Scope *scope, const char *test);
// The same for a hosted check. If its test has other results in the run, only a filter can have left it out.
bool scope_leaves_out_check(const Scope *scope, const char *check, const char *origin, bool test_has_run);

#endif
