// make names its pipe as --jobserver-auth=fifo:PATH since 4.4, and before that as two inherited descriptors.
#include "runner/engine/process/jobserver.h"

#include "support/text.h"

#include <ctype.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct JobserverTokens {
    size_t count;
    char tokens[1024];
} JobserverTokens;

// A backslash quotes the next character. Variables follow a "--".
static TextList jobserver_options(Arena *arena, const char *flags) {
    TextList words = {0};
    char *end = arena_allocate(arena, strlen(flags) + 1);
    while (*(flags += strspn(flags, " \t"))) {
        const char *word = end;
        for (; *flags && !strchr(" \t", *flags); *end++ = *flags++)
            flags += *flags == '\\' && flags[1];
        end++;
        if (text_equal(word, "--"))
            break;
        VECTOR_PUSH(arena, &words, word);
    }
    return words;
}

// make announces the descriptors even to a command for which it closes them, so they may be other files now.
static const char *jobserver_inherited_pipe(Arena *arena, const char *numbers) {
    char *end;
    long reading = strtol(numbers, &end, 10), writing = *end == ',' ? strtol(end + 1, NULL, 10) : -1;
    struct stat in, out;
    bool is_pair = MINIMUM(reading, writing) >= 0 && MAXIMUM(reading, writing) <= INT_MAX &&
                   fstat((int)reading, &in) == 0 && fstat((int)writing, &out) == 0 &&
                   in.st_dev == out.st_dev && in.st_ino == out.st_ino;
    return is_pair ? text_format(arena, "/proc/self/fd/%ld", reading) : NULL;
}

// Opening the pipe anew keeps O_NONBLOCK from make and its other clients.
static bool jobserver_connect(Jobserver *jobserver, const char *path) {
    struct stat status;
    if (!path || stat(path, &status) != 0 || !S_ISFIFO(status.st_mode))
        return false;
    int descriptor = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    void *held =
        mmap(NULL, sizeof(JobserverTokens), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (held == MAP_FAILED) {
        close(descriptor);
        return false;
    }
    *jobserver = (Jobserver){held, descriptor, 0};
    return true;
}

bool jobserver_open(Jobserver *jobserver, const char *flags) {
    Arena arena = {0};
    TextList options = jobserver_options(&arena, flags ? flags : "");
    const char *address = NULL;
    size_t jobs = 0;
    VECTOR_EACH (option, &options) {
        if (text_starts_with(*option, "--jobserver-auth=") || text_starts_with(*option, "--jobserver-fds="))
            address = strchr(*option, '=') + 1;
        else if (text_starts_with(*option, "-j") && isdigit((unsigned char)(*option)[2]))
            jobs = strtoul(*option + 2, NULL, 10);
    }
    *jobserver = (Jobserver){0};
    bool reached = !address || jobserver_connect(jobserver, text_starts_with(address, "fifo:")
                                                                ? strchr(address, ':') + 1
                                                                : jobserver_inherited_pipe(&arena, address));
    jobserver->jobs = jobserver->held ? jobs : 0;
    arena_release(&arena);
    return reached;
}

void jobserver_close(Jobserver *jobserver) {
    if (!jobserver->held)
        return;
    jobserver_keep(jobserver, 0);
    close(jobserver->descriptor);
    munmap(jobserver->held, sizeof *jobserver->held);
    *jobserver = (Jobserver){0};
}

bool jobserver_allows(const Jobserver *jobserver, size_t jobs) {
    JobserverTokens *held = jobserver->held;
    for (; held && held->count + 1 < jobs; held->count++)
        if (held->count == sizeof held->tokens ||
            read(jobserver->descriptor, &held->tokens[held->count], 1) != 1)
            return false;
    return true;
}

void jobserver_keep(const Jobserver *jobserver, size_t jobs) {
    JobserverTokens *held = jobserver->held;
    while (held && held->count && held->count >= jobs &&
           write(jobserver->descriptor, &held->tokens[held->count - 1], 1) == 1)
        held->count--;
}
