// Set-up work whose result is needed before more can be planned. Each call gives the engine a small graph and
// runs it to its end, so the work is cached and cancelled like any other. The context's arena owns the
// results.
#ifndef RUNNER_TOOLCHAIN_PROBE_H
#define RUNNER_TOOLCHAIN_PROBE_H

#include "runner/toolchain/context.h"

// For a command that is never cached. `directory` may be NULL for an empty one. False if the command did not
// end by itself.
bool probe_execute(Context *context, const TextList *command, const char *directory, double seconds,
                   SuiteCommandResult *result, Error *error);

// As SuiteHost.probe. What runs under a wrapper is not cached.
bool probe_build(Context *context, const SuiteProbe *probe, bool is_wrapped, SuiteCommandResult *result,
                 Error *error);

// What a tool prints when given one more argument, such as --version; "" if it fails, for the canaries to
// judge.
const char *probe_ask_tool(Context *context, const TextList *tool, const char *argument);

#endif
