// Replaces the C library's functions by which compilers and linkers mostly name files, so that the paths can
// go in the journal. Only where each comes down to system calls with the kernel's own types.
#include "runner/engine/warm/preload/preload.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

#if defined(__x86_64__) || defined(__aarch64__)

// Under names of our own, since the C library's headers promise that no path is NULL.
#define HOOKS(HOOK) \
    HOOK(open, hook_open) \
    HOOK(open64, hook_open) \
    HOOK(stat, hook_stat) \
    HOOK(stat64, hook_stat) \
    HOOK(lstat, hook_lstat) \
    HOOK(lstat64, hook_lstat) \
    HOOK(fstat, hook_fstat) \
    HOOK(fstat64, hook_fstat) \
    HOOK(access, hook_access) \
    HOOK(readlink, hook_readlink) \
    HOOK(realpath, hook_realpath) \
    HOOK(unlink, hook_unlink) \
    HOOK(rename, hook_rename)

static long hook_call(char kind, long number, const char *path, long third, long fourth) {
    return traced_call(traced_note(kind, path), number, AT_FDCWD, (long)path, third, fourth);
}

static int hook_open(const char *path, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    char kind = journal_open_writes((unsigned)flags) ? JOURNAL_WRITES : JOURNAL_LOOKS;
    return (int)hook_call(kind, SYS_openat, path, flags, mode);
}

static int hook_stat(const char *path, struct stat *status) {
    return (int)hook_call(JOURNAL_LOOKS, SYS_newfstatat, path, (long)status, 0);
}

static int hook_lstat(const char *path, struct stat *status) {
    return (int)hook_call(JOURNAL_LOOKS, SYS_newfstatat, path, (long)status, AT_SYMLINK_NOFOLLOW);
}

// The C library may spell this as fstatat with an empty path, which the filter cannot tell from a full one.
static int hook_fstat(int descriptor, struct stat *status) {
    return (int)traced_call(false, SYS_fstat, descriptor, (long)status, 0, 0);
}

static int hook_access(const char *path, int mode) {
    return (int)hook_call(JOURNAL_LOOKS, SYS_faccessat, path, mode, 0);
}

static ssize_t hook_readlink(const char *path, char *target, size_t size) {
    return hook_call(JOURNAL_LOOKS, SYS_readlinkat, path, (long)target, (long)size);
}

// The C library would look at each component, for every header. An input's state covers where its path leads.
static char *hook_realpath(const char *path, char *resolved) {
    char link[sizeof "/proc/self/fd/-2147483648"], target[PATH_MAX];
    int descriptor = path ? hook_open(path, O_PATH | O_CLOEXEC) : (errno = EINVAL, -1);
    if (descriptor < 0)
        return NULL;
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    long size = traced_call(true, SYS_readlinkat, AT_FDCWD, (long)link, (long)target, sizeof target - 1);
    close(descriptor);
    if (size < 0)
        return NULL;
    target[size] = '\0';
    return resolved ? memcpy(resolved, target, (size_t)size + 1) : strdup(target);
}

static int hook_unlink(const char *path) {
    return (int)hook_call(JOURNAL_WRITES, SYS_unlinkat, path, 0, 0);
}

static int hook_rename(const char *from, const char *to) {
    bool noted = traced_note(JOURNAL_WRITES, from) && traced_note(JOURNAL_WRITES, to);
    return (int)traced_call(noted, SYS_renameat, AT_FDCWD, (long)from, AT_FDCWD, (long)to);
}

#define HOOK_EXPORT(name, hook) \
    __attribute__((alias(#hook), visibility("default"))) __typeof__(hook) hook_for_##name __asm__(#name);
HOOKS(HOOK_EXPORT)

#define HOOK_NAME(name, hook) #name,
bool hooks_hide_nothing(void) {
    static const char *const NAMES[] = {HOOKS(HOOK_NAME)};
    Dl_info library, found;
    if (!dladdr(dlsym(RTLD_NEXT, "gnu_get_libc_version"), &library))
        return false;
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (dladdr(dlsym(RTLD_NEXT, NAMES[i]), &found) && found.dli_fbase != library.dli_fbase)
            return false;
    return true;
}

#else

bool hooks_hide_nothing(void) {
    return true;
}

#endif
