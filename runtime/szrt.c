// The whole runtime as one object, which may stand anywhere in a link.
#include "runtime/atomic.c"
#include "runtime/divide.c"
#include "runtime/extended.c"
#include "runtime/from_integer.c"
#include "runtime/jump.c"
#include "runtime/rounding.c"
#include "runtime/to_integer.c"
