// A configured lit directory: lit finds and runs the tests, and we judge what it reports.
#ifndef SUITES_LIT_LIT_H
#define SUITES_LIT_LIT_H

#include "suites/suite.h"

extern const Suite LIT_SUITE;

#endif
