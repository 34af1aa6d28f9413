// What a sandboxed program and the loader agree on. Both sides include this file, and so does the linker
// script. Inside, a pointer has 32 bits on every target, so the structures here hold addresses as uint32_t
// and have no padding.
//
//   0            inaccessible
//   0x10000      trampolines, one for each service
//   0x20000      code, then halts
//                read-only data, data, and the heap, each starting a page
//                a gap, then the stack, which begins with the arguments and the environment
//   last 64 KiB  inaccessible
#ifndef RUNTIME_SANDBOX_ABI_H
#define RUNTIME_SANDBOX_ABI_H

#define SANDBOX_PAGE_BYTES 0x1000
#define SANDBOX_TRAMPOLINES 0x10000
#define SANDBOX_TRAMPOLINE_BYTES 32
#define SANDBOX_TEXT 0x20000
#define SANDBOX_HALT_BYTES 32           // at least this much is left free after the code
#define SANDBOX_SMALL_BYTES 0x40000000  // the address space of x86-32 and ARM
#define SANDBOX_LARGE_BYTES 0x100000000 // that of x86-64
#define SANDBOX_STACK_BYTES 0x2000000
#define SANDBOX_STACK_GAP_BYTES 0x1000000
#define SANDBOX_TOP_GAP_BYTES 0x10000

#ifndef __ASSEMBLER__
#include <stdint.h>

// The entry point is called as `void _start(const SandboxStart *)`, and must not return. The other registers
// are 0, and floating point is in its default state.
typedef struct SandboxStart {
    uint32_t argument_count;
    uint32_t arguments;   // char **, ending in NULL
    uint32_t environment; // likewise
    uint32_t heap_start;  // the first break: the start of the page after the last segment
    uint32_t heap_limit;  // the highest break
} SandboxStart;

// A service is an ordinary C function at SANDBOX_TRAMPOLINE(service), of up to four 32-bit arguments. It
// returns an int32_t: a negated SandboxError, or else what is noted here, or else 0. Descriptors 0 to 2 start
// as the standard streams. A path must lead to a place beneath a directory that the loader was given, or be
// "/dev/null".
#define SANDBOX_TRAMPOLINE(service) (SANDBOX_TRAMPOLINES + SANDBOX_TRAMPOLINE_BYTES * (service))
typedef enum SandboxService {
    SANDBOX_EXIT,           // (int status), never returns
    SANDBOX_ABORT,          // (void), never returns: the loader ends by SIGABRT
    SANDBOX_SET_BREAK,      // (void *end): the heap now ends there. Pages that it gains hold zeros
    SANDBOX_CLOCK,          // (SandboxClock, int64_t *nanoseconds)
    SANDBOX_READ,           // (int descriptor, void *, uint32_t size) -> bytes
    SANDBOX_WRITE,          // (int descriptor, const void *, uint32_t size) -> bytes
    SANDBOX_OPEN,           // (const char *path, SANDBOX_OPEN_ flags, permissions) -> lowest free descriptor
    SANDBOX_CLOSE,          // (int descriptor)
    SANDBOX_SEEK,           // (int descriptor, int64_t *offset, SandboxWhence): *offset becomes the position
    SANDBOX_TRUNCATE,       // (int descriptor, const int64_t *size)
    SANDBOX_STATUS,         // (int descriptor, SandboxStatus *)
    SANDBOX_PATH_STATUS,    // (const char *path, SandboxStatus *)
    SANDBOX_UNLINK,         // (const char *path)
    SANDBOX_RENAME,         // (const char *from, const char *to)
    SANDBOX_MAKE_DIRECTORY, // (const char *path, permissions)
    SANDBOX_REMOVE_DIRECTORY,  // (const char *path)
    SANDBOX_WORKING_DIRECTORY, // (char *, uint32_t size)
    SANDBOX_SERVICE_COUNT
} SandboxService;

typedef enum SandboxClock {
    SANDBOX_CLOCK_REAL, // since 1970
    SANDBOX_CLOCK_MONOTONIC,
    SANDBOX_CLOCK_PROCESSOR, // the process's CPU time
} SandboxClock;

enum {
    SANDBOX_OPEN_READ = 1,
    SANDBOX_OPEN_WRITE = 2,
    SANDBOX_OPEN_APPEND = 4,
    SANDBOX_OPEN_CREATE = 8,
    SANDBOX_OPEN_TRUNCATE = 16,
    SANDBOX_OPEN_EXCLUSIVE = 32,
};

typedef enum SandboxWhence { SANDBOX_FROM_START, SANDBOX_FROM_HERE, SANDBOX_FROM_END } SandboxWhence;

typedef struct SandboxStatus {
    uint64_t device, inode;
    int64_t size;
    int64_t accessed, modified, changed; // seconds since 1970
    uint32_t mode;                       // kind and permissions, in the bits that Linux and newlib both use
    uint32_t links;
    uint32_t block_size;
    uint32_t is_terminal;
} SandboxStatus;

enum { SANDBOX_DESCRIPTOR_LIMIT = 256, SANDBOX_PATH_LIMIT = 4096 };

// The numbers are newlib's. Any other error of the host's becomes EIO.
#define SANDBOX_ERRORS(X) \
    X(EPERM, 1) \
    X(ENOENT, 2) \
    X(EINTR, 4) \
    X(EIO, 5) \
    X(EBADF, 9) \
    X(EAGAIN, 11) \
    X(ENOMEM, 12) \
    X(EACCES, 13) \
    X(EFAULT, 14) \
    X(EBUSY, 16) \
    X(EEXIST, 17) \
    X(EXDEV, 18) \
    X(ENOTDIR, 20) \
    X(EISDIR, 21) \
    X(EINVAL, 22) \
    X(EMFILE, 24) \
    X(EFBIG, 27) \
    X(ENOSPC, 28) \
    X(ESPIPE, 29) \
    X(EROFS, 30) \
    X(EPIPE, 32) \
    X(ERANGE, 34) \
    X(ENOTEMPTY, 90) \
    X(ENAMETOOLONG, 91) \
    X(ELOOP, 92) \
    X(EOVERFLOW, 139)

#define SANDBOX_ERROR_CONSTANT(name, number) SANDBOX_##name = (number),
typedef enum SandboxError { SANDBOX_ERRORS(SANDBOX_ERROR_CONSTANT) } SandboxError;

#endif
#endif
