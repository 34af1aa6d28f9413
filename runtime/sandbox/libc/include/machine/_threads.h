// The types of <threads.h>. Its functions are declared but not defined, so that a test that needs them is
// told apart when it is linked.
#ifndef _SANDBOX_MACHINE_THREADS_H
#define _SANDBOX_MACHINE_THREADS_H

typedef unsigned thrd_t, mtx_t, cnd_t, tss_t, once_flag;

#define ONCE_FLAG_INIT 0
#define TSS_DTOR_ITERATIONS 4

#endif
