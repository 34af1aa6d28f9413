// The crosstest suite: the translator against llc, function by function.
#ifndef SUITES_CROSSTEST_CROSSTEST_H
#define SUITES_CROSSTEST_CROSSTEST_H

#include "suites/suite.h"

extern const Suite CROSSTEST_SUITE;

#endif
