// What `tcrun ab` has found, for a terminal, a pull request or a script.
#ifndef RUNNER_CLI_PRINT_AB_H
#define RUNNER_CLI_PRINT_AB_H

#include "runner/judge/sinks/console.h"
#include "runner/tools/ab/ab.h"

// `database` is what other commands must be told; NULL for nothing. Under -q, or beside JSON or Markdown, it
// prints only the verdicts that differ and the conclusion.
void ab_print(Console *console, const AbReport *report, const char *database);

// These print on standard output, whatever the console's stream.
void ab_print_markdown(Console *console, const AbReport *report);
void ab_print_json(const AbReport *report);

// "CPU time", "instructions", "resident size" or "exact".
const char *ab_measure_name(const Study *study, Metric metric);

#endif
