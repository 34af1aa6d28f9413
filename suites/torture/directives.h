// The dg- directives in a test's comments.
#ifndef SUITES_TORTURE_DIRECTIVES_H
#define SUITES_TORTURE_DIRECTIVES_H

#include "suites/torture/draft.h"

enum { DIRECTIVES_FILE_LIMIT = 64 << 20 };

// Applies them in order. One that is not understood makes the test UNSUPPORTED, naming its line.
void directives_apply(Draft *draft);

// Whether the file has a `dg-do run`, for any target. So does one that cannot be read, which must not vanish.
bool directives_ask_to_run(const char *path);

#endif
