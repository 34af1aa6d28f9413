// From the loader's call to `main` and back.
#include "runtime/sandbox/libc/base/base.h"

typedef void Constructor(int count, char **arguments, char **environment);
typedef void Destructor(void);

// From the linker script.
extern Constructor *const __preinit_array_start[], *const __preinit_array_end[];
extern Constructor *const __init_array_start[], *const __init_array_end[];
extern Destructor *const __fini_array_start[], *const __fini_array_end[];

int main(int count, char **arguments, char **environment);
int __cxa_atexit(void (*function)(void *), void *argument, void *library);

const SandboxStart *__sandbox_start;
__attribute__((weak)) char **environ;

static void start_construct(Constructor *const *next, Constructor *const *end) {
    for (; next != end; next++)
        (*next)((int)__sandbox_start->argument_count, (char **)__sandbox_start->arguments, environ);
}

static void start_destroy(void *unused) {
    (void)unused;
    for (Destructor *const *next = __fini_array_end; next != __fini_array_start;)
        (*--next)();
}

ROUTINE(void, _start, (const SandboxStart *start)) {
    __sandbox_start = start;
    environ = (char **)start->environment;
    __cxa_atexit(start_destroy, 0, 0);
    start_construct(__preinit_array_start, __preinit_array_end);
    start_construct(__init_array_start, __init_array_end);
    __sandbox_exit(main((int)start->argument_count, (char **)start->arguments, environ));
}
