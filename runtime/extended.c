// Between integers and x86's long double.
#include "runtime/szrt.h"

#if __LDBL_MANT_DIG__ == 64
CONVERSION(fptosi_f80_i32, long double, int32_t)
CONVERSION(fptoui_f80_i32, long double, uint32_t)
CONVERSION(fptosi_f80_i64, long double, int64_t)
CONVERSION(fptoui_f80_i64, long double, uint64_t)
CONVERSION(sitofp_i64_f80, int64_t, long double)
CONVERSION(uitofp_i64_f80, uint64_t, long double)
#endif
