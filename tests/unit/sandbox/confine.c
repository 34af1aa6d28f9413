// What the kernel lets the loader do once it is confined. Each attempt is made by a child, on the test's own
// files.
#include "runtime/sandbox/loader/confine.h"
#include "tests/unit/unit.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KILLED = -1 };

// Gives the call's errno, or 0, or KILLED.
static int attempt(long call, long first, long second, long third) {
    Grants grants;
    Error error;
    TextList writable = {(const char *[]){"writable"}, 1, 1}, readable = {(const char *[]){"readable"}, 1, 1};
    unit_write("writable/file", "");
    unit_write("readable/file", "");
    unit_write("other/file", "");
    ASSERT_SUCCEEDS(grants_open(unit_arena(), &writable, &readable, &grants, &error), error);
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        if (!confine_process(&grants, &error))
            _exit(255);
        _exit(syscall(call, first, second, third, 0) < 0 ? errno : 0);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status) == SIGSYS ? KILLED : 256;
}

UNIT_TEST(other_system_calls_kill) {
    long page = (long)mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ck_assert_int_eq(attempt(SYS_getpid, 0, 0, 0), 0);
    ck_assert_int_eq(attempt(SYS_getppid, 0, 0, 0), KILLED);
    ck_assert_int_eq(attempt(SYS_execve, (long)"writable/file", 0, 0), KILLED);
    ck_assert_int_eq(attempt(SYS_mprotect, page, 4096, PROT_READ | PROT_WRITE), 0);
    ck_assert_int_eq(attempt(SYS_mprotect, page, 4096, PROT_READ | PROT_EXEC), KILLED);
    ck_assert_int_eq(attempt(SYS_ioctl, -1, TCGETS, 0), EBADF);
    ck_assert_int_eq(attempt(SYS_ioctl, -1, FIONREAD, 0), KILLED);
    ck_assert_int_eq(attempt(SYS_tgkill, getpid(), getpid(), 0), KILLED);
}

UNIT_TEST(landlock_keeps_to_the_grants_where_the_kernel_has_it) {
    int refused =
        syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION) > 0 ? EACCES : 0;
    ck_assert_int_eq(attempt(SYS_openat, AT_FDCWD, (long)"writable/file", O_RDWR | O_TRUNC), 0);
    ck_assert_int_eq(attempt(SYS_openat, AT_FDCWD, (long)"readable/file", O_RDONLY), 0);
    ck_assert_int_eq(attempt(SYS_openat, AT_FDCWD, (long)"readable/file", O_WRONLY), refused);
    ck_assert_int_eq(attempt(SYS_openat, AT_FDCWD, (long)"other/file", O_RDONLY), refused);
    ck_assert_int_eq(attempt(SYS_unlinkat, AT_FDCWD, (long)"other/file", 0), refused);
}
