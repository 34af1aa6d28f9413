// newlib's <sys/resource.h>, which lacks C's linkage in C++.
#include <sys/time.h>

_BEGIN_STD_C
#include_next <sys/resource.h>
_END_STD_C
