// Its memory through process_vm_readv, and the rest through /proc.
#include "runner/cache/trace/stopped.h"

#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/uio.h>

enum {
    STOPPED_PIECE_BYTES = 256, // holds most paths whole
    STOPPED_PAGE_BYTES = 4096, // divides the size of a page
    STOPPED_FRAME_BYTES = 320, // of a signal's frame; holds a call's result on x86-32, x86-64 and arm64
    STOPPED_ATTEMPTS = 20,
    STOPPED_PAUSE_MICROSECONDS = 50,
};

static bool stopped_read(pid_t process, uint64_t address, void *buffer, size_t size) {
    struct iovec ours = {buffer, size};
    struct iovec theirs = {(void *)(uintptr_t)address, size}; // NOLINT(performance-no-int-to-ptr)
    return process_vm_readv(process, &ours, 1, &theirs, 1, 0) == (ssize_t)size;
}

// In pieces, since the text may end just before a page that is not mapped.
static bool stopped_read_text(pid_t process, uint64_t address, char text[PATH_MAX]) {
    for (size_t length = 0; length + STOPPED_PIECE_BYTES <= PATH_MAX;) {
        size_t size = STOPPED_PAGE_BYTES - (address + length) % STOPPED_PAGE_BYTES;
        size = MINIMUM(size, (size_t)STOPPED_PIECE_BYTES);
        if (!stopped_read(process, address + length, text + length, size))
            return false;
        if (memchr(text + length, '\0', size))
            return true;
        length += size;
    }
    return false;
}

// The path of a descriptor, or of the working directory.
static bool stopped_read_base(const char *directory, pid_t process, int descriptor, char base[PATH_MAX]) {
    if (descriptor == AT_FDCWD && directory)
        return snprintf(base, PATH_MAX, "%s", directory) < PATH_MAX;
    char link[64];
    snprintf(link, sizeof link, descriptor == AT_FDCWD ? "/proc/%d/cwd" : "/proc/%d/fd/%d", (int)process,
             descriptor);
    ssize_t size = readlink(link, base, PATH_MAX - 1);
    base[MAXIMUM(size, 0)] = '\0';
    return *base == '/';
}

bool stopped_read_path(const struct seccomp_notif *call, CallEffect effect, CallOperand operand,
                       const char *directory, char path[STOPPED_PATH_BYTES]) {
    const __u64 *arguments = call->data.args;
    pid_t process = (pid_t)call->pid;
    char name[PATH_MAX];
    name[0] = path[0] = '\0';
    if (operand.path != CALL_NONE && arguments[operand.path] &&
        !stopped_read_text(process, arguments[operand.path], name))
        return false;
    int descriptor = operand.descriptor == CALL_NONE ? AT_FDCWD : (int)arguments[operand.descriptor];
    if (!*name && effect == CALL_LOOKS && descriptor != AT_FDCWD)
        return true;
    if (*name != '/' && !stopped_read_base(directory, process, descriptor, path))
        return false;
    char *end = path + strlen(path);
    if (*name && *name != '/')
        *end++ = '/';
    memcpy(end, name, strlen(name) + 1);
    return true;
}

// The file ends with the stack pointer and the program counter, once the process has gone to sleep. 0 if not.
static uint64_t stopped_stack_pointer(pid_t process) {
    char path[64], text[256];
    snprintf(path, sizeof path, "/proc/%d/syscall", (int)process);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return 0;
    char *space = NULL;
    for (int attempt = 0; attempt < STOPPED_ATTEMPTS && !space; attempt++) {
        if (attempt)
            usleep(STOPPED_PAUSE_MICROSECONDS);
        ssize_t size = pread(descriptor, text, sizeof text, 0);
        space = size > 0 ? memrchr(text, ' ', (size_t)size) : NULL;
    }
    close(descriptor);
    space = space ? memrchr(text, ' ', (size_t)(space - text)) : NULL;
    return space ? strtoull(space, NULL, 16) : 0;
}

// Frames have several layouts, so any of the saved registers may be the result.
bool stopped_may_resume_with_failure(const struct seccomp_notif *call) {
    int32_t words[STOPPED_FRAME_BYTES / sizeof(int32_t)];
    if (!stopped_read((pid_t)call->pid, stopped_stack_pointer((pid_t)call->pid), words, sizeof words))
        return true;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (words[i] == -EINTR)
            return true;
    return false;
}
