// The only locale is "C", in which a message is its own translation. CMake will not configure llvm-test-suite
// for a Linux target without these.
#ifndef _LIBINTL_H
#define _LIBINTL_H

#include <_ansi.h>

_BEGIN_STD_C

char *gettext(const char *);
char *dgettext(const char *, const char *);
char *dcgettext(const char *, const char *, int);

_END_STD_C

#endif
