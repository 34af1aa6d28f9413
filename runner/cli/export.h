// What the commands that exchange results have in common.
#ifndef RUNNER_CLI_EXPORT_H
#define RUNNER_CLI_EXPORT_H

#include "results/formats/export.h"
#include "runner/cli/config/settings.h"

// `value` if the option was given on the command line; else NULL. A revision or a machine from tcrun.ini or
// the environment describes today's run, and must not relabel an old one.
const char *cli_if_typed(const Settings *settings, const char *option_name, const char *value);

// Writes the run that the operands name, and gives its number.
bool cli_write_run(Context *context, const Settings *settings, const TextList *operands, ExportWriter *writer,
                   FILE *stream, int64_t *run_id, Error *error);

#endif
