// A mark is MARK, a number and an "x". A stand-in keeps what a driver acts on: the extension, and whether the
// path has a directory and is absolute.
#include "runner/engine/warm/driver_jobs.h"

#include "support/file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MARK "tcrun0mark"
// The first two marks are the working directory, and the beginning of a temporary file's name.
#define MARK_HERE MARK "0x"
#define MARK_TEMPORARY MARK "1x"
enum { PATTERN_FIXED_MARKS = 2 };

// With these the driver reads or writes files itself, or passes on more than it shows.
static const char *const REFUSED[] = {"@",           "-specs",       "--specs",         "--config",
                                      "-MJ",         "-gen-",        "-fcompare-debug", "-fproc-stat-report",
                                      "-save-temps", "--save-temps", "-wrapper",        "-flto",
                                      "-time",       "-v",           "--verbose",       "-###",
                                      "-dump",       "--dump",       "-iprefix",        "--include-prefix"};

static bool pattern_refuses(const char *word) {
    for (size_t i = 0; i < COUNT_OF(REFUSED); i++)
        if (text_starts_with(word, REFUSED[i]))
            return true;
    return strstr(word, MARK) != NULL;
}

// Drivers quote the output's name in some places, each in its own way.
static bool pattern_needs_quotes(const char *path) {
    while (isalnum((unsigned char)*path) || (*path && strchr("/._+-", *path)))
        path++;
    return *path != '\0';
}

static const char *pattern_mark(Arena *arena, Pattern *pattern, const char *value) {
    VECTOR_PUSH(arena, &pattern->values, value);
    return text_format(arena, MARK "%zux", pattern->values.count - 1);
}

// GCC names its dumps in another way when a source and the output have the same stem.
static const char *pattern_mark_once(Arena *arena, Pattern *pattern, const char *value) {
    for (size_t i = PATTERN_FIXED_MARKS; i < pattern->values.count; i++)
        if (text_equal(pattern->values.items[i], value))
            return text_format(arena, MARK "%zux", i);
    return pattern_mark(arena, pattern, value);
}

// Names that a driver knows.
static bool pattern_is_special(const char *output) {
    return text_equal(path_name(output), "a.out") || text_equal(path_name(output), "a.exe") ||
           text_equal(output, "-") || text_starts_with(output, "/dev/");
}

static const char *pattern_stand_in(Arena *arena, Pattern *pattern, const char *path) {
    const char *name = path_name(path), *dot = strrchr(name, '.');
    const char *extension = dot && dot > name ? dot : "";
    const char *stem =
        pattern_mark_once(arena, pattern, text_copy_range(arena, name, strlen(name) - strlen(extension)));
    if (name == path)
        return text_format(arena, "%s%s", stem, extension);
    const char *directory =
        pattern_mark(arena, pattern, text_copy_range(arena, path, (size_t)(name - path - 1)));
    return text_format(arena, "%s%s/%s%s", *path == '/' ? "/" : "", directory, stem, extension);
}

bool pattern_make(Arena *arena, const TextList *command, const TextList *inputs, const TextList *outputs,
                  const char *directory, Pattern *pattern) {
    *pattern = (Pattern){0};
    if (outputs->count != 1 || pattern_needs_quotes(outputs->items[0]) ||
        pattern_is_special(outputs->items[0]))
        return false;
    pattern_mark(arena, pattern, directory);
    pattern_mark(arena, pattern, text_format(arena, "%s.", text_replace(arena, outputs->items[0], "/", "-")));
    VECTOR_EACH (word, command) {
        if (pattern_refuses(*word))
            return false;
        bool is_input = word > command->items && text_list_contains(inputs, *word);
        bool is_file = is_input || text_list_contains(outputs, *word);
        VECTOR_PUSH(arena, &pattern->command, is_file ? pattern_stand_in(arena, pattern, *word) : *word);
        if (is_input)
            VECTOR_PUSH(arena, &pattern->inputs, VECTOR_LAST(&pattern->command));
    }
    return true;
}

static const char *driver_jobs_place(Arena *arena, const char *directory, const char *word) {
    return text_starts_with(word, "/" MARK) ? text_format(arena, "%s%s", directory, word) : word;
}

bool driver_jobs_ask(Arena *arena, const Pattern *pattern, const TextList *environment, const char *directory,
                     DriverQuery *query) {
    Error ignored;
    const char *temporary = path_join(arena, directory, MARK_TEMPORARY);
    *query = (DriverQuery){.directory = path_join(arena, directory, MARK_HERE)};
    VECTOR_EACH (word, &pattern->command)
        VECTOR_PUSH(arena, &query->command, driver_jobs_place(arena, directory, *word));
    VECTOR_PUSH(arena, &query->command, "-###");
    text_list_append(arena, &query->environment, environment);
    variables_set(arena, &query->environment, text_format(arena, "TMPDIR=%s", temporary));
    VECTOR_EACH (input, &pattern->inputs) {
        const char *path = path_join(arena, query->directory, driver_jobs_place(arena, directory, *input));
        if (!file_exists(path) && !(file_make_directories(path_directory(arena, path), &ignored) &&
                                    mknod(path, S_IFREG | S_IRUSR, 0) == 0))
            return false;
    }
    return file_make_directories(temporary, &ignored) && file_make_directories(query->directory, &ignored);
}

// NULL if it is in none of the directories.
static const char *driver_jobs_search(Arena *arena, DriverJobs *jobs, const char *directories,
                                      const char *name) {
    TextList list = directories ? text_split(arena, directories, ':') : (TextList){0};
    VECTOR_EACH (directory, &list) {
        // A job's directory holds no programs.
        if (**directory != '/')
            continue;
        const char *path = path_join(arena, *directory, name);
        VECTOR_PUSH(arena, &jobs->searched, path);
        if (access(path, X_OK) == 0 && !file_is_directory(path))
            return path;
    }
    return NULL;
}

// On ELF, GCC's collect2 only finds the linker and passes its arguments on. It stays where they, or the
// linker, are in any doubt: a cross GCC looks for TRIPLE-ld on the PATH, and a native one for ld.
static void driver_jobs_skip_collect2(Arena *arena, DriverJobs *jobs, ScriptStep *step, const char *path) {
    const char *own = variables_get(&step->variables, "COMPILER_PATH");
    VECTOR_EACH (word, &step->command)
        if (text_starts_with(*word, "-fuse-ld") || text_starts_with(*word, "-fno-") ||
            strstr(*word, "demangle"))
            return;
    if (driver_jobs_search(arena, jobs, own, "real-ld") || driver_jobs_search(arena, jobs, own, "collect-ld"))
        return;
    const char *linker = driver_jobs_search(arena, jobs, own, "ld");
    if (!linker) {
        const char *cross =
            driver_jobs_search(arena, jobs, path, text_format(arena, "%s-ld", jobs->script.target));
        struct stat one, other;
        linker = driver_jobs_search(arena, jobs, path, "ld");
        if (!linker || !cross || stat(linker, &one) != 0 || stat(cross, &other) != 0 ||
            one.st_dev != other.st_dev || one.st_ino != other.st_ino)
            return;
    }
    step->command.items[0] = linker;
}

// A GCC that was moved, or is not yet installed, tells its programs so in a variable that it does not show.
// It also passes -iprefix, which is that variable with TARGET/VERSION/ added. False if it is anything else.
static bool driver_jobs_add_prefix(Arena *arena, Script *script, const char *include_prefix) {
    const char *tail = text_format(arena, "/%s/", script->target), *found = NULL;
    for (const char *next = include_prefix; (next = strstr(next, tail)); next++)
        found = next;
    const char *end = found ? strchr(found + strlen(tail), '/') : NULL;
    if (*include_prefix != '/' || !end || end[1])
        return false;
    const char *variable =
        text_format(arena, "GCC_EXEC_PREFIX=%.*s/", (int)(found - include_prefix), include_prefix);
    VECTOR_EACH (step, &script->steps)
        variables_set(arena, &step->variables, variable);
    return true;
}

bool driver_jobs_parse(Arena *arena, const char *answer, const TextList *environment, const char *directory,
                       DriverJobs *jobs) {
    const char *path = variables_get(environment, "PATH");
    const char *text = text_replace(arena, answer, text_format(arena, "%s/" MARK, directory), MARK);
    *jobs = (DriverJobs){0};
    if (strstr(text, directory) ||
        !script_parse(arena, text_replace(arena, text, MARK_TEMPORARY "/", MARK_TEMPORARY), &jobs->script))
        return false;
    VECTOR_EACH (step, &jobs->script.steps) {
        const char **program = &step->command.items[0];
        if (!strchr(*program, '/'))
            *program = driver_jobs_search(arena, jobs, path, *program);
        if (!*program || **program != '/')
            return false;
        for (size_t i = 2; i < step->command.count; i++)
            if (text_equal(step->command.items[i - 1], "-iprefix") &&
                !driver_jobs_add_prefix(arena, &jobs->script, step->command.items[i]))
                return false;
        if (text_equal(path_name(*program), "collect2"))
            driver_jobs_skip_collect2(arena, jobs, step, path);
    }
    return true;
}

static const char *driver_jobs_fill(Arena *arena, const Pattern *pattern, const char *word) {
    const char *done = "";
    for (const char *mark; (mark = strstr(word, MARK));) {
        char *end;
        size_t number = strtoul(mark + strlen(MARK), &end, 10);
        if (*end != 'x' || number >= pattern->values.count)
            break;
        done = text_format(arena, "%s%.*s%s", done, (int)(mark - word), word, pattern->values.items[number]);
        word = end + 1;
    }
    return text_format(arena, "%s%s", done, word);
}

static TextList driver_jobs_fill_all(Arena *arena, const Pattern *pattern, const TextList *words) {
    TextList filled = {0};
    VECTOR_EACH (word, words)
        VECTOR_PUSH(arena, &filled, driver_jobs_fill(arena, pattern, *word));
    return filled;
}

Script driver_jobs_apply(Arena *arena, const DriverJobs *jobs, const Pattern *pattern,
                         TextList *temporaries) {
    Script script = {.target = jobs->script.target};
    VECTOR_EACH (step, &jobs->script.steps) {
        VECTOR_PUSH(arena, &script.steps,
                    (ScriptStep){driver_jobs_fill_all(arena, pattern, &step->command),
                                 driver_jobs_fill_all(arena, pattern, &step->variables)});
        VECTOR_EACH (word, &step->command)
            if (strstr(*word, MARK_TEMPORARY))
                VECTOR_PUSH(arena, temporaries,
                            driver_jobs_fill(arena, pattern, strstr(*word, MARK_TEMPORARY)));
    }
    return script;
}
