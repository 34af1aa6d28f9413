// A test is UNSUPPORTED only if all that stopped it is on the list below, which docs/sandbox.md repeats.
#include "runner/toolchain/platform/sandbox_failures.h"

#include "runner/toolchain/platform/libcxx.h"
#include "runtime/sandbox/ending.h"
#include "support/visible.h"

#include <fnmatch.h>
#include <string.h>

#define CXX_LIBRARY "the C++ library"
#define CXX_REMEDY "; on x86, --libcxx adds it"

// Extended globs.
static const struct {
    const char *feature, *symbols;
} ABSENT[] = {
    {"processes", "@(fork|vfork|exec@(l|le|lp|v|ve|vp)|wait|waitpid|pipe|popen|pclose|system)"},
    {"signals", "@(signal|raise|kill|alarm|pause|setitimer|sig@(action|altstack|procmask|suspend))"},
    {"threads", "@(pthread|thrd|mtx|cnd)_*"},
    {"std::filesystem", "_Z?(T[VIS])N?(K)St3__14__fs10filesystem*"},
    {"std::random_device", "_ZN?(K)St3__113random_device*"},
    {"forced unwinding and backtraces", "_Unwind_@(ForcedUnwind|Backtrace)"},
    {"the demangler", "__cxa_demangle"},
};

// Operators new and delete, whatever is in std or __cxxabiv1, the built-in types, and the runtime.
static const char CXX_SYMBOLS[] =
    "@(_Z@(nw|na|dl|da)*|_Z?(T[VIS])?(N?(K))@(S[tabsiod]|10__cxxabiv1|9__gnu_cxx)*|"
    "_ZT[IS]?(P?(K))@([a-z]|D[a-z])|__cxa_*|__gxx_personality_v0|__dynamic_cast|_Unwind_*)";

// What a compiler says of a header that is missing or that refuses. Any errors after it follow from it.
static const struct {
    const char *feature, *complaint;
} ABSENT_HEADERS[] = {
    {"threads", "error: <*> is not supported on this single threaded system"},
    {"sockets", "fatal error: '@(sys/socket|netinet/in|arpa/inet|netdb).h' file not found"},
    {"directory listings", "error: \"<dirent.h> not supported\""},
    {"memory mappings", "fatal error: 'sys/mman.h' file not found"},
};

static const char CXX_HEADERS[] =
    "@(algorithm|any|array|atomic|bitset|chrono|compare|complex|condition_variable|coroutine|cxxabi.h|deque|"
    "exception|filesystem|forward_list|fstream|functional|future|initializer_list|iomanip|ios|iosfwd|iostream|"
    "istream|iterator|limits|list|locale|map|memory|mutex|new|numeric|optional|ostream|queue|random|ratio|regex|"
    "set|sstream|stack|stdexcept|streambuf|string|string_view|system_error|thread|tuple|type_traits|typeindex|"
    "typeinfo|unordered_map|unordered_set|utility|valarray|variant|vector|"
    "c@(assert|ctype|errno|fenv|float|inttypes|limits|locale|math|setjmp|signal|stdarg|stddef|stdint|stdio|stdlib|"
    "string|time|wchar|wctype))";

// What follows `mark` in the line, or NULL.
static const char *sandbox_failures_after(const char *line, const char *mark) {
    const char *found = strstr(line, mark);
    return found ? found + strlen(mark) : NULL;
}

static const char *sandbox_failures_excuse_header(Arena *arena, const char *line) {
    for (size_t i = 0; i < COUNT_OF(ABSENT_HEADERS); i++) {
        if (fnmatch(text_format(arena, "*%s", ABSENT_HEADERS[i].complaint), line, FNM_EXTMATCH) != 0)
            continue;
        const char *said = sandbox_failures_after(line, "error: "), *header = said + strspn(said, "'\"<");
        return text_format(arena, "the sandbox lacks %s (<%.*s>)", ABSENT_HEADERS[i].feature,
                           (int)strcspn(header, "'>"), header);
    }
    return NULL;
}

// Whether the line of a tool's output says that something on the list is missing, and what.
static const char *sandbox_failures_excuse(Arena *arena, const char *line, bool is_cxx,
                                           bool has_cxx_library) {
    const char *symbol = sandbox_failures_after(line, "error: undefined symbol: ");
    for (size_t i = 0; symbol && i < COUNT_OF(ABSENT); i++)
        if (fnmatch(ABSENT[i].symbols, symbol, FNM_EXTMATCH) == 0)
            return text_format(arena, "the sandbox lacks %s (%s)", ABSENT[i].feature, symbol);
    if (symbol && !has_cxx_library && fnmatch(CXX_SYMBOLS, symbol, FNM_EXTMATCH) == 0)
        return text_format(arena, "the sandbox lacks " CXX_LIBRARY " (%s)" CXX_REMEDY, symbol);
    const char *header = sandbox_failures_after(line, "fatal error: '");
    if (!is_cxx || !header || !text_ends_with(header, "' file not found"))
        return NULL;
    header = text_copy_range(arena, header, strcspn(header, "'"));
    return fnmatch(CXX_HEADERS, header, FNM_EXTMATCH) == 0
               ? text_format(arena, "the sandbox lacks " CXX_LIBRARY " (<%s>)" CXX_REMEDY, header)
               : NULL;
}

static bool sandbox_failures_compiles_cxx(const Attempt *attempt, const Task *task) {
    VECTOR_EACH (source, &attempt->test->sources)
        if (source->language == TEST_LANGUAGE_CXX && text_list_contains(&task->job.inputs, source->path))
            return true;
    return false;
}

// The first error that is not on the list is the one to report. An excerpt may have lost such an error.
static void sandbox_failures_judge_build(Arena *arena, const Attempt *attempt, const Task *task,
                                         Result *result) {
    Bytes output = task->result.output;
    bool is_cxx = sandbox_failures_compiles_cxx(attempt, task),
         has_cxx_library = text_list_contains(&task->job.command, LIBCXX_LINK_FLAG),
         is_whole = output.size < task->job.excerpt_bytes;
    const char *first_excuse = NULL;
    for (Bytes bytes; bytes_next_line(&output, &bytes);) {
        const char *line = text_copy_range(arena, bytes.data, bytes.size);
        if (!strstr(line, "error: ") || strstr(line, "linker command failed with exit code"))
            continue;
        const char *header = sandbox_failures_excuse_header(arena, line),
                   *excuse = header ? header : sandbox_failures_excuse(arena, line, is_cxx, has_cxx_library);
        if (!excuse) {
            result->reason = first_excuse ? line : result->reason;
            return;
        }
        first_excuse = first_excuse ? first_excuse : excuse;
        if (header)
            break;
    }
    if (!first_excuse || !is_whole)
        return;
    result->verdict = VERDICT_UNSUPPORTED;
    result->phase = PHASE_NONE;
    result->reason = first_excuse;
}

// The loader writes after all that the program wrote, which may not have ended its line.
static const char *sandbox_failures_last_words(Arena *arena, const Task *task, const char *prefix) {
    const JobResult *ending = &task->result;
    Bytes rest = task->job.errors_path ? ending->errors : ending->output;
    const char *words = NULL;
    for (Bytes line; bytes_next_line(&rest, &line);) {
        const char *found = memmem(line.data, line.size, prefix, strlen(prefix));
        if (found)
            words = text_copy_range(arena, found + strlen(prefix),
                                    (size_t)(line.data + line.size - found) - strlen(prefix));
    }
    return words;
}

// A program that did not run has not failed as its suite may expect it to.
static void sandbox_failures_judge_signal(Arena *arena, const Task *task, Result *result) {
    int signal = task->result.code;
    bool is_refused = signal == SANDBOX_REFUSED_SIGNAL;
    if (is_refused || signal == SANDBOX_TROUBLE_SIGNAL) {
        const char *words = sandbox_failures_last_words(
            arena, task, is_refused ? SANDBOX_REFUSED_PREFIX : SANDBOX_TROUBLE_PREFIX);
        result->verdict = is_refused ? VERDICT_FAIL : VERDICT_ERROR;
        result->phase = is_refused ? PHASE_INSPECT : PHASE_RUN;
        result->reason =
            text_format(arena, "%s: %s", is_refused ? "the validator refused it" : "the sandbox failed",
                        words ? words : "no reason was given");
        return;
    }
    const char *fault = sandbox_failures_last_words(arena, task, SANDBOX_FAULT_PREFIX);
    if (fault && signal != SIGABRT && result->verdict == VERDICT_FAIL) {
        result->phase = PHASE_RUN;
        result->reason = text_format(arena, "fault in the sandbox: %s", fault);
    }
}

void sandbox_failures_amend(Arena *arena, const Attempt *attempt, Result *result) {
    const Task *task = goal_last_task(attempt->goal);
    JobEnd end = task->result.end;
    if (task->failure)
        return;
    if (task_phase(task) == PHASE_RUN && end == JOB_SIGNALLED)
        sandbox_failures_judge_signal(arena, task, result);
    else if ((task_phase(task) == PHASE_COMPILE || task_phase(task) == PHASE_LINK) &&
             task->state == TASK_FAILED && end == JOB_EXITED)
        sandbox_failures_judge_build(arena, attempt, task, result);
}
