// The .x file beside a test: a Tcl script that skips it, changes its flags or expects it to fail.
#ifndef SUITES_TORTURE_XFILE_H
#define SUITES_TORTURE_XFILE_H

#include "suites/torture/draft.h"

enum { XFILE_SIZE_LIMIT = 1 << 16 };

// Does nothing if there is no such file. A script that is not understood makes the test UNSUPPORTED.
void xfile_apply(Draft *draft);

#endif
