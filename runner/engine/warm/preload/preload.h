// warm.so, which turns a dynamically linked tool into a fork server. It uses the C library alone.
#ifndef RUNNER_ENGINE_WARM_PRELOAD_PRELOAD_H
#define RUNNER_ENGINE_WARM_PRELOAD_PRELOAD_H

#include "runner/cache/trace/journal.h"
#include "runner/engine/warm/protocol.h"
#include "support/memory.h"

typedef int ToolMain(int count, char **arguments, char **variables);

typedef struct Packet {
    union {
        WarmRequest request;
        char bytes[WARM_PACKET_BYTES];
    };
    int descriptors[WARM_DESCRIPTOR_COUNT];
    size_t descriptor_count;
} Packet;

// The files that the loader has mapped, as they were at the start.
typedef struct Image {
    struct ImageFile {
        const char *path;
        struct stat status;
    } files[256];
    size_t count;
} Image;

// False if this process cannot stand in for a fresh one.
bool image_survey(Image *image);
bool image_is_current(const Image *image);
// Whether a loader that searched these directories first would map the same files.
bool image_suits_path(const Image *image, const char *directories);

// Does the set-up that every main of LLVM would repeat.
void prime_llvm(void);

// Both spare the forked processes their page faults, where the kernel has huge pages to give.
void pages_prepare_heap(void);
void pages_gather_code(void);

// Puts the server, and so all its jobs, under the filter in the packet.
void traced_install_filter(const Packet *packet);
// From here on, this child of the server writes in the journal. False if it cannot be mapped.
bool traced_begin_job(int descriptor);
// Whether the cache need not stop a call on this path, which is then in the journal. `kind` is JOURNAL_*.
bool traced_note(char kind, const char *path);
// Makes a system call as the C library's `syscall` does. The filter lets it pass if it is `noted`.
long traced_call(bool noted, long number, long first, long second, long third, long fourth);

// False if a library of the tool has its own version of a function that hooks.c replaces.
bool hooks_hide_nothing(void);

// Turns a new child of the server into the job.
_Noreturn void child_run(Packet *packet, const Image *image, ToolMain *tool_main);

#endif
