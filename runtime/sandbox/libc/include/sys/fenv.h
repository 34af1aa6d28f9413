// The values are the bits of FPSCR on ARM, and of MXCSR on x86.
#ifndef _SYS_FENV_H_
#define _SYS_FENV_H_

#ifdef __arm__
#define FE_DIVBYZERO 0x02
#define FE_OVERFLOW 0x04
#define FE_UNDERFLOW 0x08
#define FE_INEXACT 0x10
#define FE_UPWARD 0x400000
#define FE_DOWNWARD 0x800000
#else
#define FE_DIVBYZERO 0x04
#define FE_OVERFLOW 0x08
#define FE_UNDERFLOW 0x10
#define FE_INEXACT 0x20
#define FE_DOWNWARD 0x2000
#define FE_UPWARD 0x4000
#endif

#define FE_INVALID 0x01
#define FE_ALL_EXCEPT (FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW | FE_INEXACT)
#define FE_TONEAREST 0
#define FE_TOWARDZERO (FE_DOWNWARD | FE_UPWARD)

typedef unsigned fenv_t, fexcept_t;

extern const fenv_t __default_float_environment;
#define FE_DFL_ENV (&__default_float_environment)

#endif
