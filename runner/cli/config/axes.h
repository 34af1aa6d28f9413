// From the options of the matrix to the matrix.
#ifndef RUNNER_CLI_CONFIG_AXES_H
#define RUNNER_CLI_CONFIG_AXES_H

#include "runner/cli/config/settings.h"
#include "runner/plan/matrix.h"

// What a nightly or a recorded run says. Empty axes say nothing.
typedef struct Axes {
    MatrixAxis archs, opts, filetypes, mattrs, sandboxes;
    const char *filter, *name; // see CellDetails
    TextList tools, boards;
} Axes;

// What --arch and --opt say.
Axes axes_of_settings(const Settings *settings);
Axes axes_of_step(Arena *arena, const StepRecord *step, const char *place);

// A filetype, sandbox or mattr from the command line replaces the one given here, and one from the
// configuration file stands in for an empty one. Each compiler gets its own cells. One matrix may be given
// several Settings; see their `label` and `side`.
bool axes_add(Context *context, const Settings *settings, Matrix *matrix, SuiteSettings *suite, Axes axes,
              Error *error);

// Fails if an option of that layer names a tool that has no use in the matrix.
bool axes_check_tools(const Settings *settings, SettingLayer layer, const Matrix *matrix, Error *error);
// Tells the user what was left out. Fails if nothing is left, or if a tool that was asked for has no use.
bool axes_check(Context *context, const Settings *settings, const Matrix *matrix, Error *error);

#endif
