// tcrun-sz: translates LLVM bitcode to native code. Under other names it is the compiler driver.
#include "support/version.h"
#include "translator/command.h"
#include "translator/driver.h"
#include "translator/heap.h"
#include "translator/process.h"

#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define INPUT_LIMIT ((size_t)1 << 30)

static bool main_write(const char *path, Bytes object, Error *error) {
    if (!text_equal(path, "-"))
        return file_write(path, object.data, object.size, error);
    return (fwrite(object.data, 1, object.size, stdout) == object.size && fflush(stdout) == 0) ||
           error_set_system(error, "cannot write the object");
}

static void main_warn(const char *message, const char *function) {
    fprintf(stderr, "tcrun-sz: warning: %s, in function '%s'\n", message, function);
}

static bool main_translate(Arena *arena, const Command *command, Error *error) {
    bool reads_stream = text_equal(command->input, "-");
    if ((reads_stream && isatty(STDIN_FILENO)) || (text_equal(command->output, "-") && isatty(STDOUT_FILENO)))
        return error_set(error, "name a bitcode file, and an object file with -o; -help tells more");
    Bytes bitcode, object;
    if (!file_read(arena, reads_stream ? "/dev/stdin" : command->input, INPUT_LIMIT, &bitcode, error))
        return false;
    if (!translate(arena, bitcode, &command->options, &object, error))
        return false;
    if (command->log && (fflush(command->options.log) != 0 || ferror(command->options.log)))
        return error_set_system(error, "cannot write %s", command->log);
    return main_write(command->output, object, error);
}

// The log is written as the work goes on, so that it also tells of a translation that fails.
static bool main_translate_with_log(Arena *arena, Command *command, Error *error) {
    bool has_file = command->log && !text_equal(command->log, "-");
    if (command->log && !has_file && text_equal(command->output, "-"))
        return error_set(error, "the log and the output cannot both go to standard output; name one with -o");
    FILE *log = command->options.log = has_file ? fopen(command->log, "we") : command->log ? stdout : stderr;
    if (!log)
        return error_set_system(error, "cannot write %s", command->log);
    command->options.warn = main_warn;
    command->options.assemble = process_assemble;
    struct stat input;
    void *gap = heap_prepare(stat(command->input, &input) == 0 ? (size_t)input.st_size : 0);
    bool succeeded = main_translate(arena, command, error);
    free(gap);
    if (has_file)
        fclose(log);
    return succeeded;
}

static int main_as_translator(Arena *arena, int count, char **arguments) {
    Command command;
    Error error;
    bool succeeded = command_parse(arena, count, arguments, &command, &error);
    if (succeeded && command.shows_help)
        command_print_help(stdout);
    else if (succeeded && command.shows_version)
        puts("tcrun-sz " TCRUN_VERSION);
    else if (succeeded)
        succeeded = main_translate_with_log(arena, &command, &error);
    if (!succeeded)
        fprintf(stderr, "tcrun-sz: error: %s\n", error.message);
    return !succeeded;
}

int main(int count, char **arguments) {
    // A closed pipe or a full quota is an error like any other.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    Arena arena = {0};
    char self[PATH_MAX] = "";
    bool is_driver = readlink("/proc/self/exe", self, sizeof self - 1) > 0 && driver_is_named_by(self);
    int status = is_driver ? driver_main(&arena, self, count, arguments)
                           : main_as_translator(&arena, count, arguments);
    arena_release(&arena);
    return status;
}
