// What the user has asked of DejaGnu, in our options or in runtest's own spelling.
#ifndef SUITES_DEJAGNU_OPTIONS_H
#define SUITES_DEJAGNU_OPTIONS_H

#include "suites/suite.h"

// As Suite.settle_harness: moves the .exp files, tools and boards out of the flags, spells out each variation
// of a board, and fills in the defaults.
bool options_settle(Arena *arena, const HarnessSettings *given, HarnessSettings *settled, Error *error);

#endif
