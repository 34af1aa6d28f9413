// newlib's <sys/features.h> takes the version from here.
#include <newlib.h>
