// The current rounding mode, as FLT_ROUNDS numbers it.
#include "runtime/szrt.h"

HELPER(int, rounding_mode, (void)) {
    return __builtin_flt_rounds();
}
