// Calls the loader's services directly, with no C library. The first argument names what to do. A check that fails
// prints its text and exits with 1.
#include "runtime/sandbox/abi.h"

typedef int32_t Service(uint32_t, uint32_t, uint32_t, uint32_t);

#define CALL(service, ...) CALL_WITH(service, __VA_ARGS__, 0, 0, 0)
#define CALL_WITH(service, a, b, c, ...) \
    ((Service *)SANDBOX_TRAMPOLINE(SANDBOX_##service))((uint32_t)(a), (uint32_t)(b), (uint32_t)(c), 0)
#define CHECK(condition) ((condition) ? (void)0 : fail(#condition))
#define FAILS(error, ...) CHECK(CALL(__VA_ARGS__) == -SANDBOX_##error)
#define WORKS(...) CHECK(CALL(__VA_ARGS__) == 0)

enum { READ = SANDBOX_OPEN_READ, WRITE = SANDBOX_OPEN_WRITE, CREATE = WRITE | SANDBOX_OPEN_CREATE };

static char buffer[2 * SANDBOX_PATH_LIMIT];
static SandboxStatus status;
static int64_t number;

static void print(const char *text) {
    uint32_t length = 0;
    while (text[length])
        length++;
    CALL(WRITE, 1, text, length);
    CALL(WRITE, 1, "\n", 1);
}

static void fail(const char *text) {
    print(text);
    CALL(EXIT, 1);
}

static int is(const char *a, const char *b) {
    while (*a && *a == *b)
        a++, b++;
    return *a == *b;
}

static void use_files(void) {
    WORKS(MAKE_DIRECTORY, "new", 0777);
    CHECK(CALL(OPEN, "new/a", CREATE | READ, 04666) == 3);
    FAILS(EEXIST, OPEN, "new/a", CREATE | SANDBOX_OPEN_EXCLUSIVE, 0666);
    CHECK(CALL(WRITE, 3, "0123456789", 10) == 10);
    number = -4;
    WORKS(SEEK, 3, &number, SANDBOX_FROM_END);
    CHECK(number == 6 && CALL(READ, 3, buffer, 100) == 4 && is(buffer, "6789"));
    number = 0x100000000;
    WORKS(SEEK, 3, &number, SANDBOX_FROM_HERE);
    CHECK(number == 0x10000000a);
    number = 3;
    WORKS(TRUNCATE, 3, &number);
    WORKS(STATUS, 3, &status);
    CHECK(status.size == 3 && (status.mode & 0177600) == 0100600 && status.links == 1 && !status.is_terminal);
    WORKS(CLOSE, 3);
    FAILS(EBADF, CLOSE, 3);
    WORKS(RENAME, "new/a", "kept");
    CHECK(CALL(OPEN, "./new/..//kept", WRITE | SANDBOX_OPEN_APPEND) == 3 && CALL(WRITE, 3, "x", 1) == 1);
    FAILS(EBADF, READ, 3, buffer, 1);
    FAILS(ENOTDIR, OPEN, "kept/", READ);
    FAILS(ENOENT, PATH_STATUS, "new/a", &status);
    FAILS(ENOENT, OPEN, "", READ);
    CHECK(CALL(OPEN, "new/b", CREATE, 0666) == 4);
    FAILS(ENOTEMPTY, REMOVE_DIRECTORY, "new");
    WORKS(UNLINK, "new/b");
    WORKS(PATH_STATUS, "new/", &status);
    CHECK((status.mode & 0170000) == 0040000);
    WORKS(REMOVE_DIRECTORY, "new/");
    WORKS(WORKING_DIRECTORY, buffer, sizeof buffer);
    print(buffer);
    FAILS(ERANGE, WORKING_DIRECTORY, buffer, 1);
    for (int next = 5; next < SANDBOX_DESCRIPTOR_LIMIT; next++)
        CHECK(CALL(OPEN, "/dev/null", READ) == next);
    FAILS(EMFILE, OPEN, "kept", READ);
}

static void use_heap_and_clock(const SandboxStart *start) {
    volatile char *heap = (char *)start->heap_start;
    WORKS(SET_BREAK, heap + 10000);
    heap[9999] = 1;
    WORKS(SET_BREAK, heap);
    FAILS(EFAULT, WRITE, 1, heap, 1);
    WORKS(SET_BREAK, start->heap_limit);
    CHECK(heap[9999] == 0);
    *(volatile char *)(start->heap_limit - 1) = 1;
    FAILS(ENOMEM, SET_BREAK, start->heap_limit + 1);
    FAILS(ENOMEM, SET_BREAK, heap - 1);
    FAILS(ENOMEM, SET_BREAK, -1);
    WORKS(CLOCK, SANDBOX_CLOCK_REAL, &number);
    CHECK(number > 1500000000000000000);
    WORKS(CLOCK, SANDBOX_CLOCK_PROCESSOR, &number);
    CHECK(number > 0 && number < 600000000000);
    FAILS(EINVAL, CLOCK, 3, &number);
}

static void pass_bad_arguments(const SandboxStart *start) {
    uint32_t stack_end = start->heap_limit + SANDBOX_STACK_GAP_BYTES + SANDBOX_STACK_BYTES;
    uint32_t unmapped[] = {0, start->heap_start, stack_end, 0x40001000, 0x70000000, 0xffffffff};
    CHECK(CALL(OPEN, "file", CREATE | READ, 0666) == 3);
    for (unsigned i = 0; i < sizeof unmapped / sizeof *unmapped; i++) {
        FAILS(EFAULT, WRITE, 3, unmapped[i], 1);
        FAILS(EFAULT, READ, 3, unmapped[i], 1);
        FAILS(EFAULT, CLOCK, 0, unmapped[i]);
        FAILS(EFAULT, SEEK, 3, unmapped[i], 0);
        FAILS(EFAULT, TRUNCATE, 3, unmapped[i]);
        FAILS(EFAULT, STATUS, 3, unmapped[i]);
        FAILS(EFAULT, PATH_STATUS, "file", unmapped[i]);
        FAILS(EFAULT, PATH_STATUS, unmapped[i], &status);
        FAILS(EFAULT, OPEN, unmapped[i], READ);
        FAILS(EFAULT, UNLINK, unmapped[i]);
        FAILS(EFAULT, RENAME, "file", unmapped[i]);
        FAILS(EFAULT, MAKE_DIRECTORY, unmapped[i]);
        FAILS(EFAULT, WORKING_DIRECTORY, unmapped[i], 4096);
    }
    FAILS(EFAULT, WRITE, 3, stack_end - 1, 2);
    FAILS(EFAULT, WRITE, 3, buffer, -1);
    FAILS(EFAULT, WRITE, 3, buffer, 1 - (uint32_t)buffer);
    FAILS(EFAULT, STATUS, 3, stack_end - sizeof status + 1);
    FAILS(EFAULT, READ, 3, SANDBOX_TEXT, 1);
    FAILS(EFAULT, CLOCK, 0, SANDBOX_TRAMPOLINES);
    FAILS(EFAULT, CLOCK, 0, "a string that is read-only");
    FAILS(EFAULT, SEEK, 3, SANDBOX_TEXT, 0);
    *(char *)(stack_end - 1) = 'x';
    FAILS(EFAULT, OPEN, stack_end - 1, READ);
    for (unsigned i = 0; i < sizeof buffer - 1; i++)
        buffer[i] = 'x';
    FAILS(ENAMETOOLONG, OPEN, buffer, READ);
    FAILS(ENAMETOOLONG, OPEN, buffer + sizeof buffer - 300, READ);
    FAILS(EINVAL, OPEN, "file", READ | 64);
    FAILS(EINVAL, SEEK, 3, &number, 3);
    FAILS(EINVAL, TRUNCATE, 1, &number);
    // The loader has descriptors of its own among these.
    for (int descriptor = 4; descriptor < 12; descriptor++)
        FAILS(EBADF, WRITE, descriptor, "x", 1);
    FAILS(EBADF, WRITE, -1, "x", 1);
    FAILS(EBADF, WRITE, SANDBOX_DESCRIPTOR_LIMIT, "x", 1);
}

#define ERROR_CASE(name, number) \
    case -number: return #name;

static const char *outcome(int32_t result) {
    switch (result) {
        SANDBOX_ERRORS(ERROR_CASE)
    default: return result >= 0 ? "done" : "unknown";
    }
}

// Prints the outcome of each action, which is a letter and a path.
static void try_paths(char **actions) {
    for (; *actions; actions++) {
        const char *path = *actions + 1;
        switch (**actions) {
        case 'r': print(outcome(CALL(OPEN, path, READ))); break;
        case 'w': print(outcome(CALL(OPEN, path, CREATE, 0666))); break;
        case 't': print(outcome(CALL(OPEN, path, READ | SANDBOX_OPEN_TRUNCATE))); break;
        case 's': print(outcome(CALL(PATH_STATUS, path, &status))); break;
        case 'u': print(outcome(CALL(UNLINK, path))); break;
        case 'm': print(outcome(CALL(MAKE_DIRECTORY, path, 0777))); break;
        case 'd': print(outcome(CALL(REMOVE_DIRECTORY, path))); break;
        case '<': print(outcome(CALL(RENAME, path, "taken"))); break;
        case '>': print(outcome(CALL(RENAME, "file", path))); break;
        }
    }
}

static void echo(char **arguments, char **environment) {
    while (*arguments)
        print(*arguments++);
    while (*environment)
        print(*environment++);
    for (int32_t size; (size = CALL(READ, 0, buffer, sizeof buffer)) > 0;)
        CALL(WRITE, 2, buffer, size);
}

void _start(const SandboxStart *start) {
    char **arguments = (char **)start->arguments;
    CHECK(arguments[start->argument_count - 1] && !arguments[start->argument_count]);
    if (is(arguments[1], "files"))
        use_files();
    else if (is(arguments[1], "heap"))
        use_heap_and_clock(start);
    else if (is(arguments[1], "bad"))
        pass_bad_arguments(start);
    else if (is(arguments[1], "paths"))
        try_paths(arguments + 2);
    else
        echo(arguments, (char **)start->environment);
    CALL(EXIT, 0);
}
