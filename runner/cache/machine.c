// The processor counts because of -march=native, and because libraries choose their code by it.
#include "runner/cache/machine.h"

#include <stdio.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

static void machine_describe_processor(Fingerprint *print) {
    static const char *const FIELDS[] = {"vendor_id", "cpu family", "model", "stepping",
                                         "flags",     "Features",   "CPU "};
    FILE *stream = fopen("/proc/cpuinfo", "re");
    // A blank line ends the first processor.
    for (char line[8192]; stream && fgets(line, sizeof line, stream) && *line != '\n';)
        for (size_t i = 0; i < COUNT_OF(FIELDS); i++)
            if (text_starts_with(line, FIELDS[i]))
                fingerprint_text(print, line);
    if (stream)
        fclose(stream);
}

void machine_describe(Fingerprint *print) {
    static const int LIMITS[] = {RLIMIT_STACK, RLIMIT_AS,    RLIMIT_DATA,
                                 RLIMIT_CPU,   RLIMIT_FSIZE, RLIMIT_NOFILE};
    struct utsname system = {0};
    uname(&system);
    fingerprint_text(print, system.release);
    fingerprint_text(print, system.version);
    fingerprint_text(print, system.machine);
    machine_describe_processor(print);
    for (size_t i = 0; i < COUNT_OF(LIMITS); i++) {
        struct rlimit limit = {0};
        getrlimit(LIMITS[i], &limit);
        fingerprint_number(print, limit.rlim_cur);
    }
    mode_t mask = umask(0);
    umask(mask);
    uint64_t facts[] = {mask, geteuid(), getegid(), (uint64_t)personality(0xffffffff)};
    fingerprint_bytes(print, facts, sizeof facts);
}
