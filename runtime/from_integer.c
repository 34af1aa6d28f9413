// To float and double. A 64-bit target has instructions for these.
#include "runtime/szrt.h"

#if !defined __x86_64__ && !defined __aarch64__
CONVERSION(sitofp_i64_f32, int64_t, float)
CONVERSION(sitofp_i64_f64, int64_t, double)
CONVERSION(uitofp_i64_f32, uint64_t, float)
CONVERSION(uitofp_i64_f64, uint64_t, double)
#endif
