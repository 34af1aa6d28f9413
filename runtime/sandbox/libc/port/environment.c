// <fenv.h>. Exceptions are only ever flags.
#include "runtime/sandbox/libc/base/base.h"

#include <fenv.h>

enum { ENVIRONMENT_ROUNDING = FE_TOWARDZERO };

const fenv_t __default_float_environment = FE_TONEAREST;

static int environment_change(unsigned changed, unsigned bits) {
    __sandbox_set_float_state((__sandbox_float_state() & ~changed) | (bits & changed));
    return 0;
}

int fetestexcept(int exceptions) {
    return (int)__sandbox_float_state() & exceptions & FE_ALL_EXCEPT;
}

int feclearexcept(int exceptions) {
    return environment_change(exceptions & FE_ALL_EXCEPT, 0);
}

int feraiseexcept(int exceptions) {
    return environment_change(exceptions & FE_ALL_EXCEPT, FE_ALL_EXCEPT);
}

int fegetexceptflag(fexcept_t *flags, int exceptions) {
    *flags = (fexcept_t)fetestexcept(exceptions);
    return 0;
}

int fesetexceptflag(const fexcept_t *flags, int exceptions) {
    return environment_change(exceptions & FE_ALL_EXCEPT, *flags);
}

int fegetround(void) {
    return (int)__sandbox_float_state() & ENVIRONMENT_ROUNDING;
}

int fesetround(int mode) {
    return mode & ~ENVIRONMENT_ROUNDING ? 1 : environment_change(ENVIRONMENT_ROUNDING, (unsigned)mode);
}

int fegetenv(fenv_t *saved) {
    *saved = __sandbox_float_state();
    return 0;
}

int fesetenv(const fenv_t *saved) {
    return environment_change(ENVIRONMENT_ROUNDING | FE_ALL_EXCEPT, *saved);
}

int feholdexcept(fenv_t *saved) {
    return fegetenv(saved) || feclearexcept(FE_ALL_EXCEPT);
}

int feupdateenv(const fenv_t *saved) {
    int raised = fetestexcept(FE_ALL_EXCEPT);
    return fesetenv(saved) || feraiseexcept(raised);
}
