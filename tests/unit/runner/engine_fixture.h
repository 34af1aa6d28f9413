// An engine in the test's directory, and tasks for it that need only the shell.
#ifndef TESTS_UNIT_RUNNER_ENGINE_FIXTURE_H
#define TESTS_UNIT_RUNNER_ENGINE_FIXTURE_H

#include "runner/engine/engine.h"
#include "tests/unit/unit.h"

// With a cache in the test's directory, which a later engine finds again.
Engine *fixture_open_engine(unsigned concurrency);

// `inputs` are separated by spaces; `output` may be NULL.
Task fixture_shell_task(Engine *engine, Graph *graph, const char *script, const char *inputs,
                        const char *output);

// NULL if the graph has no such file.
const char *fixture_read(Graph *graph, const char *name);

#endif
