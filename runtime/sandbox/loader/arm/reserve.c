// The loader is linked above the sandbox. qemu still leaves two things in the way: its page for returning
// from signal handlers, which glibc does not use, and the far end of the stack. Both are mapped over.
#include "runtime/sandbox/loader/arm/reserve.h"

#include "runtime/sandbox/abi.h"

#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>

enum { RESERVE_END = SANDBOX_SMALL_BYTES + 2 * SANDBOX_PAGE_BYTES, RESERVE_STACK_ROOM = 256 << 10 };

#define RESERVE_RETURN 0xe12fff1e // bx lr

static bool reserve_range(uintptr_t start, uintptr_t end) {
    return mmap((void *)start, end - start, PROT_NONE,
                MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) != MAP_FAILED;
}

// A signal handler has no other way to find it.
static sigjmp_buf reserve_recovery;

static void reserve_recover(int number) {
    siglongjmp(reserve_recovery, number);
}

// An indirect branch can reach any bundle, so all rests on this. qemu before 7.2 does not see to it.
static bool reserve_data_cannot_run(void) {
    uint32_t *page = (uint32_t *)SANDBOX_TEXT;
    struct sigaction action = {.sa_handler = reserve_recover}, before;
    sigset_t faults;
    sigemptyset(&faults);
    sigaddset(&faults, SIGSEGV);
    if (mprotect(page, SANDBOX_PAGE_BYTES, PROT_READ | PROT_WRITE) != 0 ||
        sigaction(SIGSEGV, &action, &before) != 0 || sigprocmask(SIG_UNBLOCK, &faults, NULL) != 0)
        return false;
    *page = RESERVE_RETURN;
    if (sigsetjmp(reserve_recovery, true) == 0) {
        ((void (*)(void))page)();
        return false;
    }
    return sigaction(SIGSEGV, &before, NULL) == 0 &&
           reserve_range(SANDBOX_TEXT, SANDBOX_TEXT + SANDBOX_PAGE_BYTES);
}

bool reserve_sandbox(Error *error) {
    if ((uintptr_t)__builtin_frame_address(0) < RESERVE_END + RESERVE_STACK_ROOM)
        return error_set(error,
                         "the emulator put the loader's stack in the lowest GiB, which the sandbox needs");
    if (!reserve_range(SANDBOX_TRAMPOLINES, RESERVE_END))
        return error_set_system(error,
                                "cannot reserve the lowest GiB; check ulimit -v, and that vm.mmap_min_addr "
                                "is at most 65536");
    // A page below vm.mmap_min_addr cannot be mapped, and need not be.
    for (uintptr_t page = 0; page < SANDBOX_TRAMPOLINES; page += SANDBOX_PAGE_BYTES)
        if (!reserve_range(page, page + SANDBOX_PAGE_BYTES) && errno != EPERM && errno != EACCES)
            return error_set_system(error, "cannot protect the lowest pages");
    return reserve_data_cannot_run() ||
           error_set(error,
                     "this processor or emulator executes data; the ARM sandbox needs qemu-arm 7.2 or later");
}
