// From what happened to a test's own result, before any expectations are applied.
#ifndef RUNNER_JUDGE_JUDGE_H
#define RUNNER_JUDGE_JUDGE_H

#include "runner/judge/attempt.h"

// PASS, FAIL, TIMEOUT, UNSUPPORTED or ERROR, unless the suite's harness gives verdicts. The result lives in
// `arena`, the graph and the test.
Result judge_attempt(Arena *arena, const Attempt *attempt);

// The verdict and phase that a suite's finding stands for.
Result judge_finding(Arena *arena, const char *name, TestFinding finding);

// Combines two attempts, of which the earlier failed. A pass makes it FLAKY; otherwise the earlier stands.
Result judge_retry(Arena *arena, const Result *earlier, const Result *latest, unsigned number);

// How the last run ended. The goal must be done.
TestOutcome judge_outcome(Arena *arena, const Attempt *attempt);

// All that the build printed. No `data` unless a check wants it, and each tool ended well or reported errors.
Bytes judge_diagnostics(Arena *arena, const Attempt *attempt);

// The line of a failed tool's output that best says why; NULL if it printed nothing.
const char *judge_diagnostic(Arena *arena, Bytes output);

#endif
