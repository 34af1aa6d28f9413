// From float and double. A 64-bit target has instructions for all but uint64_t.
#include "runtime/szrt.h"

#if !defined __x86_64__ && !defined __aarch64__
CONVERSION(fptoui_f32_i32, float, uint32_t)
CONVERSION(fptoui_f64_i32, double, uint32_t)
CONVERSION(fptosi_f32_i64, float, int64_t)
CONVERSION(fptosi_f64_i64, double, int64_t)
#endif
CONVERSION(fptoui_f32_i64, float, uint64_t)
CONVERSION(fptoui_f64_i64, double, uint64_t)
