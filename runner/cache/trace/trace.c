// A path is the job's own, or an input, or the end of our knowledge. The scratch directory holds no links, so
// paths in it can be resolved by their spelling.
#include "runner/cache/trace/trace.h"

#include "support/executable.h"

#include <fnmatch.h>
#include <linux/audit.h>
#include <string.h>
#include <sys/random.h>

enum { TRACE_LIMIT = 200000 };

// How much a job is excused, from least to most.
typedef enum TraceJobKind { TRACE_ANY_JOB, TRACE_EMULATOR, TRACE_TOOL } TraceJobKind;

// What the kernel makes up has no contents to compare. These describe the process or the machine's size, and
// runtimes read them without any effect on the outcome.
static const struct {
    const char *pattern;
    TraceJobKind needs;
} HARMLESS[] = {
    {"/dev", TRACE_ANY_JOB},
    {"/dev/null", TRACE_ANY_JOB},
    {"/dev/zero", TRACE_ANY_JOB},
    {"/dev/std[ioe]*", TRACE_ANY_JOB},
    {"/dev/urandom", TRACE_TOOL},
    {"/proc", TRACE_ANY_JOB},
    {"/proc/self", TRACE_ANY_JOB},
    {"/proc/self/cwd", TRACE_TOOL},
    {"/proc/self/exe", TRACE_ANY_JOB},
    {"/proc/self/fd", TRACE_ANY_JOB},
    {"/proc/self/fd/[0-9]", TRACE_ANY_JOB},
    {"/proc/self/fd/[0-9][0-9]", TRACE_ANY_JOB},
    {"/proc/self/maps", TRACE_ANY_JOB},
    {"/proc/self/status", TRACE_EMULATOR},
    {"/proc/self/auxv", TRACE_EMULATOR},
    {"/proc/self/cmdline", TRACE_ANY_JOB},
    {"/proc/self/environ", TRACE_ANY_JOB},
    {"/proc/[1-9]*/task*", TRACE_TOOL}, // LeakSanitizer, from a helper process
    {"/proc/cpuinfo", TRACE_TOOL},
    {"/proc/filesystems", TRACE_TOOL}, // libselinux, as mkdir or cp starts
    {"/sys/fs/selinux", TRACE_TOOL},
    {"/proc/meminfo", TRACE_TOOL},
    {"/proc/sys/vm/*", TRACE_ANY_JOB},
    {"/sys/devices/system/cpu*", TRACE_ANY_JOB},
    {"/sys/devices/system/node*", TRACE_ANY_JOB},
    {"/sys/kernel/mm/*", TRACE_ANY_JOB},
};

void trace_give_up(Trace *trace, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!trace->problem)
        trace->problem = text_format_list(&trace->arena, format, arguments);
    va_end(arguments);
}

// The rest of `path` if it is `directory` or lies inside it; else NULL.
static const char *trace_inside(const char *path, const char *directory) {
    size_t length = strlen(directory);
    return strncmp(path, directory, length) == 0 && (!path[length] || path[length] == '/') ? path + length
                                                                                           : NULL;
}

// `top` and then `path`, without "." and "..". NULL if the path climbs out of `top`.
static const char *trace_simplify(Arena *arena, const char *top, const char *path) {
    char *whole = arena_allocate(arena, strlen(top) + strlen(path) + 2);
    char *plain = stpcpy(whole, top), *end = plain;
    for (size_t length; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        if (length == 2 && strncmp(path, "..", 2) == 0) {
            end = memrchr(plain, '/', (size_t)(end - plain));
            if (!end)
                return NULL;
        } else if (length != 1 || *path != '.') {
            *end++ = '/';
            end = mempcpy(end, path, length);
        }
    }
    *end = '\0';
    return whole;
}

static void trace_use(Trace *trace, Input *input) {
    if (trace->used.count < TRACE_LIMIT)
        VECTOR_PUSH(&trace->arena, &trace->used, input);
    else
        trace_give_up(trace, "it uses too many files");
}

static void trace_note_scratch(Trace *trace, CallEffect effect, const char *path, const char *rest) {
    const char *whole = trace_simplify(&trace->arena, trace->scratch.given, rest);
    // Through a descriptor, it could change the permissions of its directory, or of one above, unseen.
    trace->wrote_home |= effect == CALL_WRITES;
    trace->altered_home |= effect == CALL_WRITES || (whole && trace_inside(trace->home, whole));
    if (!whole || !trace_inside(whole, trace->home)) {
        if (!whole || effect != CALL_LOOKS || !trace_inside(trace->home, whole))
            trace_give_up(trace, "it reaches out of its directory, to %s", path);
        return;
    }
    trace->ran_own_program |= effect == CALL_EXECUTES && !trace->is_test && file_exists(whole);
    char loader[PATH_MAX];
    loader[0] = '\0';
    if (effect == CALL_EXECUTES && file_exists(whole) && !executable_is_native(whole, loader))
        trace_give_up(trace, "%s is a script, or not a native program", path_name(whole));
    else if (*loader)
        trace_use(trace, inputs_meet_path(trace->inputs, INPUT_PATH, loader));
    if ((!trace->is_test || (trace->shares_home && !trace->wrote_home)) &&
        !text_list_contains(&trace->own_files, whole))
        VECTOR_PUSH(&trace->arena, &trace->own_files, whole);
    if (effect == CALL_LISTS && !text_list_contains(&trace->own_listings, whole))
        VECTOR_PUSH(&trace->arena, &trace->own_listings, whole);
}

static bool trace_is_harmless(const Trace *trace, CallEffect effect, const char *path) {
    TraceJobKind kind = !trace->is_test                   ? TRACE_TOOL
                        : trace->nondeterminism.is_hosted ? TRACE_EMULATOR
                                                          : TRACE_ANY_JOB;
    for (size_t i = 0; i < COUNT_OF(HARMLESS) && effect != CALL_EXECUTES; i++)
        if (fnmatch(HARMLESS[i].pattern, path, 0) == 0)
            return kind >= HARMLESS[i].needs && (effect != CALL_WRITES || trace_inside(path, "/dev"));
    return false;
}

void trace_note(Trace *trace, CallEffect effect, const char *path) {
    while (path[0] == '/' && path[1] == '/')
        path++;
    if (effect == CALL_EXECUTES && ++trace->executions > 1 && trace->is_test &&
        !trace->nondeterminism.is_hosted)
        nondeterminism_give_reason(&trace->nondeterminism, "it executes %s", path);
    const char *rest = trace_inside(path, trace->scratch.given);
    rest = rest ? rest : trace_inside(path, trace->scratch.real);
    if (rest) {
        trace_note_scratch(trace, effect, path, rest);
    } else if (trace_inside(path, "/proc") || trace_inside(path, "/sys") || trace_inside(path, "/dev")) {
        if (!trace_is_harmless(trace, effect, path))
            trace_give_up(trace, "it uses %s", path);
    } else if (effect == CALL_WRITES) {
        trace_give_up(trace, "it writes to %s", path);
    } else {
        InputKind kind = effect == CALL_EXECUTES ? INPUT_PROGRAM
                         : effect == CALL_LISTS  ? INPUT_LISTING
                                                 : INPUT_PATH;
        Input *input = inputs_meet_path(trace->inputs, kind, path);
        trace_use(trace, input);
        if (input->loader)
            trace_use(trace, input->loader);
    }
}

// glibc's malloc asks once for a word, with which it only detects a double free.
static bool trace_may_be_mallocs_call(const Trace *trace, const struct seccomp_data *data) {
    size_t word = data->arch & __AUDIT_ARCH_64BIT ? sizeof(uint64_t) : sizeof(uint32_t);
    return !trace->nondeterminism.read_malloc_key && data->args[1] == word && data->args[2] == GRND_NONBLOCK;
}

void trace_note_nondeterminism(Trace *trace, const Call *call, const struct seccomp_data *data) {
    if (call->effect == CALL_READS_RANDOM && trace_may_be_mallocs_call(trace, data))
        trace->nondeterminism.read_malloc_key = true;
    else
        nondeterminism_give_reason(&trace->nondeterminism,
                                   "the result of its system call %s differs from run to run", call->name);
}
