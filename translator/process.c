#include "translator/process.h"

#include "support/command.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// Returns an errno. The program gets back the signals that we ignore.
static int process_start(char *const *arguments, const char *output, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t ignored;
    sigemptyset(&ignored);
    sigaddset(&ignored, SIGPIPE);
    sigaddset(&ignored, SIGXFSZ);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &ignored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    posix_spawn_file_actions_init(&actions);
    int problem = output ? posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, output,
                                                            O_WRONLY | O_CREAT | O_TRUNC, 0600)
                         : 0;
    if (!problem && output)
        problem = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (!problem)
        problem = posix_spawnp(child, arguments[0], &actions, &attributes, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return problem;
}

bool process_run(Arena *arena, const TextList *words, const char *output, int *status, Error *error) {
    char **arguments = ARENA_ARRAY(arena, char *, words->count + 1);
    memcpy(arguments, words->items, words->count * sizeof *arguments);
    pid_t child = 0;
    int ending = 0;
    errno = process_start(arguments, output, &child);
    if (errno || TEMP_FAILURE_RETRY(waitpid(child, &ending, 0)) < 0)
        return error_set_system(error, "cannot run %s", words->items[0]);
    *status = WEXITSTATUS(ending);
    return WIFEXITED(ending) ||
           error_set(error, "%s was killed by signal %d", words->items[0], WTERMSIG(ending));
}

const char *process_make_folder(Arena *arena, Error *error) {
    const char *parent = getenv("TMPDIR");
    char *path = path_join(arena, parent && *parent ? parent : "/tmp", "tcrun-sz.XXXXXX");
    if (mkdtemp(path))
        return path;
    error_set_system(error, "cannot make a folder in %s", path_directory(arena, path));
    return NULL;
}

void process_remove_folder(const char *path) {
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
    rmdir(path);
}

bool process_assemble(Arena *arena, const char *assembler, Bytes text, Bytes *object, Error *error) {
    if (!command_find(arena, assembler))
        return error_set(
            error,
            "inline assembly needs the assembler %s; install its binutils, or name another with -assembler",
            assembler);
    const char *folder = process_make_folder(arena, error);
    if (!folder)
        return false;
    const char *input = path_join(arena, folder, "module.s"), *output = path_join(arena, folder, "module.o");
    TextList words = {0};
    text_list_add(arena, &words, assembler, "-o", output, input, NULL);
    int status = 0;
    bool succeeded =
        file_write(input, text.data, text.size, error) && process_run(arena, &words, NULL, &status, error) &&
        (!status ||
         error_set(error, "%s refused the inline assembly; -filetype=iasm writes the text that it read",
                   assembler)) &&
        file_read(arena, output, SIZE_MAX / 2, object, error);
    process_remove_folder(folder);
    return succeeded;
}
