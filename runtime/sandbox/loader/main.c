// tcrun-sandbox: validates a program, and runs it in the sandbox.
#include "runtime/sandbox/ending.h"
#include "runtime/sandbox/loader/emulator.h"
#include "runtime/sandbox/loader/run.h"
#include "support/version.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

// A descriptor of ours must never take the number of a closed standard stream, which the program can use. The
// stand-in can be neither read nor written.
static bool main_fill_standard_streams(Error *error) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_PATH) != stream)
            return error_set_system(error, "cannot open /dev/null");
    return true;
}

static int main_validate(Arena *arena, const char *path, Bytes file) {
    Program program;
    Refusal refusal;
    bool is_valid = program_validate(arena, file, &program, &refusal);
    if (!is_valid)
        fprintf(stderr, SANDBOX_REFUSED_PREFIX "%s: %s\n", path, refusal_describe(arena, &refusal));
    return !is_valid;
}

static int main_act(Arena *arena, int count, char **words) {
    Error error;
    Options options;
    Bytes file;
    bool is_parsed = options_parse(arena, count, words, &options, &error);
    Finish how = {options.signals_failures, .channel = -1};
    if (is_parsed && options.action == OPTIONS_HELP) {
        options_print_help();
        return 0;
    }
    if (is_parsed && options.action == OPTIONS_VERSION)
        return puts("tcrun-sandbox " TCRUN_VERSION) < 0;
    if (!is_parsed || !main_fill_standard_streams(&error) ||
        !run_read_program(arena, &options, &file, &error))
        finish(&how, FINISH_TROUBLE, 0, error.message);
    if (options.action == OPTIONS_VALIDATE)
        return main_validate(arena, options.arguments.items[0], file);
    // A core file would be of the loader, with its gigabytes of guards.
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    ProgramTarget target;
    if (program_find_target(file, &target) && target == PROGRAM_ARM)
        emulator_run(arena, &options, words + 1, &how);
    run_program(arena, &options, file, &how);
}

int main(int count, char **words) {
    Arena arena = {0};
    int status = main_act(&arena, count, words);
    arena_release(&arena);
    return status;
}
