// Trends for people, and for scripts.
#ifndef RUNNER_CLI_PRINT_TRENDS_H
#define RUNNER_CLI_PRINT_TRENDS_H

#include "results/trend/trend.h"
#include "runner/judge/sinks/console.h"

// Without `verbose`, only the head of each list.
void trends_print(Console *console, const Trend *trend, bool verbose);

// The JSON has every change, so each is written as it is found. `printed` counts them, from 0.
void trends_stream_json(const ChangeList *changes, size_t *printed);
void trends_end_json(const Trend *trend, size_t printed);

#endif
