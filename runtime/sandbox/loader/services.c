// Each service returns its result or a negated errno of the host's, which services_call translates.
#include "runtime/sandbox/loader/services.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define SERVICES_NULL_DEVICE "/dev/null"

enum {
    SERVICES_ACCESS = SANDBOX_OPEN_READ | SANDBOX_OPEN_WRITE,
    SERVICES_CHANGES = SANDBOX_OPEN_WRITE | SANDBOX_OPEN_CREATE | SANDBOX_OPEN_TRUNCATE,
    SERVICES_OPEN_FLAGS = SERVICES_ACCESS | SERVICES_CHANGES | SANDBOX_OPEN_APPEND | SANDBOX_OPEN_EXCLUSIVE,
};

typedef int32_t Service(Services *services, const uint32_t *arguments);

static int32_t services_result(ssize_t result) {
    return result < 0 ? -errno : (int32_t)result;
}

static int32_t services_give(const Services *services, uint32_t address, const void *data, size_t size) {
    return space_write(services->space, address, data, (uint32_t)size) ? 0 : -EFAULT;
}

// NULL unless it is open for any of `access`.
static ServicesFile *services_file(Services *services, uint32_t number, unsigned access) {
    return number < SANDBOX_DESCRIPTOR_LIMIT && services->files[number].access & access
               ? &services->files[number]
               : NULL;
}

static int32_t services_take_path(const Services *services, uint32_t address, char path[SANDBOX_PATH_LIMIT]) {
    for (uint32_t i = 0; i < SANDBOX_PATH_LIMIT; i++) {
        if (!space_read(services->space, address + i, &path[i], 1))
            return -EFAULT;
        if (!path[i])
            return 0;
    }
    return -ENAMETOOLONG;
}

// For a service that changes the directory which holds the path's last component.
static int32_t services_take_entry(const Services *services, uint32_t address, GrantedPlace *place) {
    char path[SANDBOX_PATH_LIMIT];
    int32_t result = services_take_path(services, address, path);
    return result ? result : -grants_resolve(services->grants, path, GRANTS_WRITE, place);
}

// Takes the result of a system call on the place.
static int32_t services_leave(const GrantedPlace *place, int result) {
    result = services_result(result);
    close(place->directory);
    return result;
}

static int32_t services_exit(Services *services, const uint32_t *arguments) {
    finish(services->how, FINISH_EXIT, (uint8_t)arguments[0], NULL);
}

static int32_t services_abort(Services *services, const uint32_t *arguments) {
    (void)arguments;
    finish(services->how, FINISH_SIGNAL, SIGABRT, NULL);
}

static int32_t services_set_break(Services *services, const uint32_t *arguments) {
    return space_set_break(services->space, arguments[0]) ? 0 : -ENOMEM;
}

static int32_t services_clock(Services *services, const uint32_t *arguments) {
    static const clockid_t CLOCKS[] = {[SANDBOX_CLOCK_REAL] = CLOCK_REALTIME,
                                       [SANDBOX_CLOCK_MONOTONIC] = CLOCK_MONOTONIC,
                                       [SANDBOX_CLOCK_PROCESSOR] = CLOCK_PROCESS_CPUTIME_ID};
    struct timespec now;
    if (arguments[0] >= COUNT_OF(CLOCKS) || clock_gettime(CLOCKS[arguments[0]], &now) != 0)
        return -EINVAL;
    int64_t nanoseconds = (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
    return services_give(services, arguments[1], &nanoseconds, sizeof nanoseconds);
}

static int32_t services_transfer(Services *services, const uint32_t *arguments, unsigned access) {
    const ServicesFile *file = services_file(services, arguments[0], access);
    if (!file)
        return -EBADF;
    if (!space_holds(services->space, arguments[1], arguments[2], access == SANDBOX_OPEN_READ))
        return -EFAULT;
    void *data = space_pointer(services->space, arguments[1]);
    size_t size = MINIMUM(arguments[2], (uint32_t)INT32_MAX);
    return services_result(access == SANDBOX_OPEN_READ ? read(file->descriptor, data, size)
                                                       : write(file->descriptor, data, size));
}

static int32_t services_read(Services *services, const uint32_t *arguments) {
    return services_transfer(services, arguments, SANDBOX_OPEN_READ);
}

static int32_t services_write(Services *services, const uint32_t *arguments) {
    return services_transfer(services, arguments, SANDBOX_OPEN_WRITE);
}

static int services_host_flags(uint32_t flags) {
    int access = !(flags & SANDBOX_OPEN_WRITE) ? O_RDONLY : flags & SANDBOX_OPEN_READ ? O_RDWR : O_WRONLY;
    return access | (flags & SANDBOX_OPEN_APPEND ? O_APPEND : 0) |
           (flags & SANDBOX_OPEN_CREATE ? O_CREAT : 0) | (flags & SANDBOX_OPEN_TRUNCATE ? O_TRUNC : 0) |
           (flags & SANDBOX_OPEN_EXCLUSIVE ? O_EXCL : 0);
}

static bool services_is_special(const struct stat *status) {
    return !S_ISREG(status->st_mode) && !S_ISDIR(status->st_mode);
}

// Returns the host's descriptor. A device or a pipe is not even opened, unless it appears just then.
static int32_t services_open_file(const Services *services, const char *path, uint32_t flags, mode_t mode) {
    GrantedPlace place;
    bool is_new = flags & SANDBOX_OPEN_CREATE && flags & SANDBOX_OPEN_EXCLUSIVE;
    int problem =
        grants_resolve(services->grants, path,
                       (is_new ? 0 : GRANTS_FOLLOW) | (flags & SERVICES_CHANGES ? GRANTS_WRITE : 0), &place);
    if (problem)
        return -problem;
    if (place.exists && services_is_special(&place.status)) {
        close(place.directory);
        return is_new ? -EEXIST : -EACCES;
    }
    int host_flags = services_host_flags(flags) | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    int32_t descriptor = services_leave(&place, openat(place.directory, place.name, host_flags, mode));
    if (descriptor < 0 || (fstat(descriptor, &place.status) == 0 && !services_is_special(&place.status)))
        return descriptor;
    close(descriptor);
    return -EACCES;
}

static int32_t services_open(Services *services, const uint32_t *arguments) {
    char path[SANDBOX_PATH_LIMIT];
    uint32_t flags = arguments[1];
    int32_t number = 0, result = services_take_path(services, arguments[0], path);
    if (result)
        return result;
    if (!(flags & SERVICES_ACCESS) || flags & ~(uint32_t)SERVICES_OPEN_FLAGS)
        return -EINVAL;
    while (services->files[number].access)
        if (++number == SANDBOX_DESCRIPTOR_LIMIT)
            return -EMFILE;
    bool is_null = text_equal(path, SERVICES_NULL_DEVICE);
    result = is_null ? services->null_device
                     : services_open_file(services, path, flags, arguments[2] & ACCESSPERMS);
    if (result < 0)
        return result;
    services->files[number] = (ServicesFile){result, flags & SERVICES_ACCESS, is_null};
    return number;
}

static int32_t services_close(Services *services, const uint32_t *arguments) {
    ServicesFile *file = services_file(services, arguments[0], SERVICES_ACCESS);
    if (!file)
        return -EBADF;
    file->access = 0;
    return file->is_borrowed ? 0 : services_result(close(file->descriptor));
}

static int32_t services_seek(Services *services, const uint32_t *arguments) {
    static const int ORIGINS[] = {
        [SANDBOX_FROM_START] = SEEK_SET, [SANDBOX_FROM_HERE] = SEEK_CUR, [SANDBOX_FROM_END] = SEEK_END};
    const ServicesFile *file = services_file(services, arguments[0], SERVICES_ACCESS);
    int64_t offset;
    if (!file)
        return -EBADF;
    if (!space_holds(services->space, arguments[1], sizeof offset, true) ||
        !space_read(services->space, arguments[1], &offset, sizeof offset))
        return -EFAULT;
    if (arguments[2] >= COUNT_OF(ORIGINS))
        return -EINVAL;
    offset = lseek(file->descriptor, offset, ORIGINS[arguments[2]]);
    return offset < 0 ? -errno : services_give(services, arguments[1], &offset, sizeof offset);
}

static int32_t services_truncate(Services *services, const uint32_t *arguments) {
    const ServicesFile *file = services_file(services, arguments[0], SANDBOX_OPEN_WRITE);
    int64_t size;
    if (!file)
        return -EBADF;
    if (!space_read(services->space, arguments[1], &size, sizeof size))
        return -EFAULT;
    return file->is_borrowed ? -EINVAL : services_result(ftruncate(file->descriptor, size));
}

static int32_t services_give_status(const Services *services, uint32_t address, const struct stat *host,
                                    bool is_terminal) {
    SandboxStatus status = {
        .device = host->st_dev,
        .inode = host->st_ino,
        .size = host->st_size,
        .accessed = host->st_atime,
        .modified = host->st_mtime,
        .changed = host->st_ctime,
        .mode = host->st_mode,
        .links = (uint32_t)host->st_nlink,
        .block_size = (uint32_t)host->st_blksize,
        .is_terminal = is_terminal,
    };
    return services_give(services, address, &status, sizeof status);
}

static int32_t services_give_status_of(const Services *services, uint32_t address, int descriptor) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return -errno;
    return services_give_status(services, address, &status, S_ISCHR(status.st_mode) && isatty(descriptor));
}

static int32_t services_status(Services *services, const uint32_t *arguments) {
    const ServicesFile *file = services_file(services, arguments[0], SERVICES_ACCESS);
    return file ? services_give_status_of(services, arguments[1], file->descriptor) : -EBADF;
}

static int32_t services_path_status(Services *services, const uint32_t *arguments) {
    char path[SANDBOX_PATH_LIMIT];
    GrantedPlace place;
    int32_t result = services_take_path(services, arguments[0], path);
    if (!result && text_equal(path, SERVICES_NULL_DEVICE))
        return services_give_status_of(services, arguments[1], services->null_device);
    if (result || (result = -grants_resolve(services->grants, path, GRANTS_FOLLOW, &place)))
        return result;
    result = services_leave(&place, fstatat(place.directory, place.name, &place.status, AT_SYMLINK_NOFOLLOW));
    return result ? result : services_give_status(services, arguments[1], &place.status, false);
}

static int32_t services_remove(const Services *services, uint32_t path, int flags) {
    GrantedPlace place;
    int32_t result = services_take_entry(services, path, &place);
    return result ? result : services_leave(&place, unlinkat(place.directory, place.name, flags));
}

static int32_t services_unlink(Services *services, const uint32_t *arguments) {
    return services_remove(services, arguments[0], 0);
}

static int32_t services_remove_directory(Services *services, const uint32_t *arguments) {
    return services_remove(services, arguments[0], AT_REMOVEDIR);
}

static int32_t services_rename(Services *services, const uint32_t *arguments) {
    GrantedPlace from, to;
    int32_t result = services_take_entry(services, arguments[0], &from);
    if (result)
        return result;
    result = services_take_entry(services, arguments[1], &to);
    if (!result)
        result = services_leave(&to, renameat(from.directory, from.name, to.directory, to.name));
    close(from.directory);
    return result;
}

static int32_t services_make_directory(Services *services, const uint32_t *arguments) {
    GrantedPlace place;
    int32_t result = services_take_entry(services, arguments[0], &place);
    return result ? result
                  : services_leave(&place, mkdirat(place.directory, place.name, arguments[1] & ACCESSPERMS));
}

static int32_t services_working_directory(Services *services, const uint32_t *arguments) {
    const char *path = services->grants->working_directory;
    if (!path)
        return -ENOENT;
    path = *path ? path : "/";
    return strlen(path) < arguments[1] ? services_give(services, arguments[0], path, strlen(path) + 1)
                                       : -ERANGE;
}

static Service *const SERVICES[SANDBOX_SERVICE_COUNT] = {
    [SANDBOX_EXIT] = services_exit,
    [SANDBOX_ABORT] = services_abort,
    [SANDBOX_SET_BREAK] = services_set_break,
    [SANDBOX_CLOCK] = services_clock,
    [SANDBOX_READ] = services_read,
    [SANDBOX_WRITE] = services_write,
    [SANDBOX_OPEN] = services_open,
    [SANDBOX_CLOSE] = services_close,
    [SANDBOX_SEEK] = services_seek,
    [SANDBOX_TRUNCATE] = services_truncate,
    [SANDBOX_STATUS] = services_status,
    [SANDBOX_PATH_STATUS] = services_path_status,
    [SANDBOX_UNLINK] = services_unlink,
    [SANDBOX_RENAME] = services_rename,
    [SANDBOX_MAKE_DIRECTORY] = services_make_directory,
    [SANDBOX_REMOVE_DIRECTORY] = services_remove_directory,
    [SANDBOX_WORKING_DIRECTORY] = services_working_directory,
};

bool services_start(Services *services, Space *space, const Grants *grants, const Finish *how, Error *error) {
    *services = (Services){space, grants, how, .null_device = open(SERVICES_NULL_DEVICE, O_RDWR | O_CLOEXEC)};
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        services->files[stream] =
            (ServicesFile){stream, stream == STDIN_FILENO ? SANDBOX_OPEN_READ : SANDBOX_OPEN_WRITE, true};
    return services->null_device >= 0 || error_set_system(error, "cannot open " SERVICES_NULL_DEVICE);
}

#define SERVICES_ERROR_CASE(name, number) \
    case -name: return -(number);

int32_t services_call(Services *services, SandboxService service, const uint32_t *arguments) {
    assert(service < SANDBOX_SERVICE_COUNT); // it comes from a trampoline, not from the program
    int32_t result = SERVICES[service](services, arguments);
    switch (result) {
        SANDBOX_ERRORS(SERVICES_ERROR_CASE)
    default: return result < 0 ? -SANDBOX_EIO : result;
    }
}
