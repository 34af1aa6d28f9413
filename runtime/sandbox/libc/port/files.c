// POSIX's file calls, and the forms of them that newlib's stdio uses. There is one errno, so those ignore
// their first argument.
#include "runtime/sandbox/libc/port/port.h"

#include <fcntl.h>
#include <limits.h>
#include <reent.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define FILES_CHECK_ERROR(name, number) \
    _Static_assert(name == (number), "the loader numbers " #name " otherwise");
SANDBOX_ERRORS(FILES_CHECK_ERROR)

#define FILES_LIST(...) __VA_ARGS__
// Begins the definition of _NAME_r, and makes NAME call it.
#define FILES_CALL(Result, name, parameters, arguments) \
    Result name parameters { \
        return _##name##_r(_REENT, FILES_LIST arguments); \
    } \
    Result _##name##_r(struct _reent *unused __attribute__((unused)), FILES_LIST parameters)

int _open_r(struct _reent *unused __attribute__((unused)), const char *path, int flags, int permissions) {
    int mode = flags & O_ACCMODE;
    unsigned wanted =
        (mode != O_WRONLY ? SANDBOX_OPEN_READ : 0) | (mode != O_RDONLY ? SANDBOX_OPEN_WRITE : 0) |
        (flags & O_APPEND ? SANDBOX_OPEN_APPEND : 0) | (flags & O_CREAT ? SANDBOX_OPEN_CREATE : 0) |
        (flags & O_TRUNC ? SANDBOX_OPEN_TRUNCATE : 0) | (flags & O_EXCL ? SANDBOX_OPEN_EXCLUSIVE : 0);
    return PORT_CALL(SANDBOX_OPEN, path, wanted, flags & O_CREAT ? permissions & 0777 : 0);
}

int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int permissions = flags & O_CREAT ? va_arg(rest, int) : 0;
    va_end(rest);
    return _open_r(_REENT, path, flags, permissions);
}

int creat(const char *path, mode_t permissions) {
    return _open_r(_REENT, path, O_WRONLY | O_CREAT | O_TRUNC, (int)permissions);
}

FILES_CALL(int, close, (int descriptor), (descriptor)) {
    return PORT_CALL(SANDBOX_CLOSE, descriptor, 0, 0);
}

FILES_CALL(_ssize_t, read, (int descriptor, void *data, size_t size), (descriptor, data, size)) {
    return PORT_CALL(SANDBOX_READ, descriptor, data, size);
}

FILES_CALL(_ssize_t, write, (int descriptor, const void *data, size_t size), (descriptor, data, size)) {
    return PORT_CALL(SANDBOX_WRITE, descriptor, data, size);
}

FILES_CALL(off_t, lseek, (int descriptor, off_t offset, int whence), (descriptor, offset, whence)) {
    _Static_assert(SEEK_SET == SANDBOX_FROM_START && SEEK_CUR == SANDBOX_FROM_HERE &&
                       SEEK_END == SANDBOX_FROM_END,
                   "the loader numbers these otherwise");
    int64_t position = offset;
    if (PORT_CALL(SANDBOX_SEEK, descriptor, &position, whence) < 0)
        return -1;
    return position > LONG_MAX ? port_check(-EOVERFLOW) : (off_t)position;
}

int ftruncate(int descriptor, off_t size) {
    return PORT_CALL(SANDBOX_TRUNCATE, descriptor, &(int64_t){size}, 0);
}

static int files_describe(SandboxService service, uint32_t file, struct stat *result) {
    SandboxStatus status;
    if (PORT_CALL(service, file, &status, 0) < 0)
        return -1;
    if (status.size > LONG_MAX)
        return port_check(-EOVERFLOW);
    *result = (struct stat){.st_dev = (dev_t)status.device,
                            .st_ino = (ino_t)status.inode,
                            .st_mode = status.mode,
                            .st_nlink = (nlink_t)status.links,
                            .st_size = (off_t)status.size,
                            .st_blksize = (blksize_t)status.block_size,
                            .st_blocks = (blkcnt_t)((status.size + 511) >> 9)};
    result->st_atime = (time_t)status.accessed;
    result->st_mtime = (time_t)status.modified;
    result->st_ctime = (time_t)status.changed;
    return 0;
}

FILES_CALL(int, fstat, (int descriptor, struct stat *result), (descriptor, result)) {
    return files_describe(SANDBOX_STATUS, (uint32_t)descriptor, result);
}

FILES_CALL(int, stat, (const char *path, struct stat *result), (path, result)) {
    return files_describe(SANDBOX_PATH_STATUS, (uint32_t)path, result);
}

FILES_CALL(int, isatty, (int descriptor), (descriptor)) {
    SandboxStatus status;
    if (PORT_CALL(SANDBOX_STATUS, descriptor, &status, 0) < 0)
        return 0;
    if (!status.is_terminal)
        errno = ENOTTY;
    return status.is_terminal != 0;
}

// Goes by the owner's permissions.
int access(const char *path, int wanted) {
    struct stat status;
    if (_stat_r(_REENT, path, &status) < 0)
        return -1;
    return port_check((unsigned)wanted & ~(status.st_mode >> 6) ? -EACCES : 0);
}

// Only for fdopen, which asks whether the descriptor is open. The loader checks each read and write.
int _fcntl_r(struct _reent *unused __attribute__((unused)), int descriptor, int command,
             int argument __attribute__((unused))) {
    SandboxStatus status;
    if (PORT_CALL(SANDBOX_STATUS, descriptor, &status, 0) < 0)
        return -1;
    return command == F_GETFL ? O_RDWR : port_check(-ENOSYS);
}

FILES_CALL(int, unlink, (const char *path), (path)) {
    return PORT_CALL(SANDBOX_UNLINK, path, 0, 0);
}

FILES_CALL(int, rename, (const char *from, const char *to), (from, to)) {
    return PORT_CALL(SANDBOX_RENAME, from, to, 0);
}

int _mkdir_r(struct _reent *unused __attribute__((unused)), const char *path, int permissions) {
    return PORT_CALL(SANDBOX_MAKE_DIRECTORY, path, permissions & 0777, 0);
}

int mkdir(const char *path, mode_t permissions) {
    return _mkdir_r(_REENT, path, (int)permissions);
}

int rmdir(const char *path) {
    return PORT_CALL(SANDBOX_REMOVE_DIRECTORY, path, 0, 0);
}

char *getcwd(char *path, size_t size) {
    return PORT_CALL(SANDBOX_WORKING_DIRECTORY, path, size, 0) < 0 ? NULL : path;
}
