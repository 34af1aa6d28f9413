// The commands of tcrun.
#ifndef RUNNER_CLI_COMMANDS_H
#define RUNNER_CLI_COMMANDS_H

#include "runner/cli/config/settings.h"

typedef struct Subcommand {
    const char *name;
    unsigned use; // selects its options
    const char *operands, *summary, *description, *examples;
    // Turns another tool's spellings into `words` of ours; NULL for most commands.
    bool (*respell)(Arena *arena, const TextList *given, TextList *words, Error *error);
    // Sets the exit status, which starts as 0. False means that the job could not be done: status 2.
    bool (*perform)(Context *context, const Settings *settings, const TextList *operands, int *status,
                    Error *error);
} Subcommand;

static inline bool cli_start_work(Context *context, const Settings *settings, Error *error) {
    return context_start_work(context, &settings->engine, &settings->limits, settings->database, error);
}

extern const Subcommand SUBCOMMAND_RUN, SUBCOMMAND_BOT, SUBCOMMAND_SHOW, SUBCOMMAND_ACCEPT, SUBCOMMAND_BUILD,
    SUBCOMMAND_TRIAGE, SUBCOMMAND_DOCTOR, SUBCOMMAND_SPLICE;
extern const Subcommand SUBCOMMAND_EXPORT, SUBCOMMAND_IMPORT, SUBCOMMAND_UPLOAD, SUBCOMMAND_REPORT;
extern const Subcommand SUBCOMMAND_COMPARE, SUBCOMMAND_TREND, SUBCOMMAND_MERGE, SUBCOMMAND_PRUNE;
extern const Subcommand SUBCOMMAND_AB, SUBCOMMAND_BISECT;

#endif
