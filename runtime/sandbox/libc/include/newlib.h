// The choices that newlib's `configure` would write. They hold for the library and for programs alike.
#ifndef __NEWLIB_H__
#define __NEWLIB_H__ 1

#define _NEWLIB_VERSION "3.3.0"
#define __NEWLIB__ 3
#define __NEWLIB_MINOR__ 3
#define __NEWLIB_PATCHLEVEL__ 0

#define __SINGLE_THREAD__ 1
#define _ATEXIT_DYNAMIC_ALLOC 1
#define _FSEEK_OPTIMIZATION 1
#define _FVWRITE_IN_STREAMIO 1
#define _UNBUF_STREAM_OPT 1
#define _MB_LEN_MAX 1
#define _WANT_IO_C99_FORMATS 1
#define _WANT_IO_LONG_DOUBLE 1
#define _WANT_IO_LONG_LONG 1
#define _WANT_USE_LONG_TIME_T 1 // programs print it with %ld

#define _HAVE_LONG_DOUBLE 1
#if __LDBL_MANT_DIG__ == __DBL_MANT_DIG__
#define _LDBL_EQ_DBL 1
#endif
// The newer exp, log and pow are faster, and round as glibc's do.
#define __OBSOLETE_MATH 0

#define _POSIX_CPUTIME 1
#define _POSIX_MONOTONIC_CLOCK 1
#define _POSIX_TIMERS 1
// Declared but not defined, so that a test that needs them is told apart when it is linked.
#define _POSIX_THREADS 1
#define _UNIX98_THREAD_MUTEX_ATTRIBUTES 1

#endif
