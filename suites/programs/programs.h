// The `programs` suite: any tree of single-file C or C++ programs.
#ifndef SUITES_PROGRAMS_PROGRAMS_H
#define SUITES_PROGRAMS_PROGRAMS_H

#include "suites/suite.h"

extern const Suite PROGRAMS_SUITE;

#endif
