// The `torture` suite: GCC's test directories, read the way DejaGnu reads them.
#ifndef SUITES_TORTURE_TORTURE_H
#define SUITES_TORTURE_TORTURE_H

#include "suites/suite.h"

extern const Suite TORTURE_SUITE;

#endif
