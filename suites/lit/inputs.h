// From a SOURCE to the paths that lit is given, and to the lit that belongs to it.
#ifndef SUITES_LIT_INPUTS_H
#define SUITES_LIT_INPUTS_H

#include "suites/suite.h"

// As Suite.open. The root of several sources has them all, separated by colons.
bool inputs_open(SuiteContext *context, const char *source, SuiteSource *opened, Error *error);

// Appends them. `subdirectory` lies within each source, and may be empty.
bool inputs_list(SuiteContext *context, const SuiteSource *source, const char *subdirectory, TextList *inputs,
                 Error *error);

#endif
