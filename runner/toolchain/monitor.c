// A stamp is cheap enough to take after every test. Only one that differs costs a digest.
#include "runner/toolchain/monitor.h"

#include "runner/toolchain/resolver.h"
#include "support/command.h"
#include "support/executable.h"

#include <string.h>

enum { MONITOR_SCRIPT_LIMIT = 64 << 10 };

// `digest` is the recorded one, or NULL. False if the file is monitored already.
static bool monitor_add_file(Context *context, ToolMonitor *monitor, const char *path, const char *digest,
                             const char *title) {
    Arena *arena = &context->arena;
    if (table_get(&monitor->paths, path))
        return false;
    table_put(arena, &monitor->paths, path, monitor);
    // The empty stamp makes the first look compare digests.
    VECTOR_PUSH(arena, &monitor->files,
                (MonitoredFile){path, digest ? digest : resolver_digest(arena, context->engine, path),
                                .title = title});
    return true;
}

static const char *monitor_title_behind(Arena *arena, const char *path, const char *tool) {
    return text_format(arena, "%s, which %s uses,", path, tool);
}

// Those that start at the root. In a script or a loader's list, nothing else is sure to name a file.
static TextList monitor_absolute_words(Arena *arena, const char *text) {
    static const char SEPARATORS[] = " \t\r\n\"'=;()!";
    TextList words = {0};
    for (size_t length; *text; text += length + strspn(text + length, SEPARATORS)) {
        length = strcspn(text, SEPARATORS);
        if (*text == '/')
            VECTOR_PUSH(arena, &words, text_copy_range(arena, text, length));
    }
    return words;
}

static void monitor_add_libraries(Context *context, ToolMonitor *monitor, const char *program,
                                  const char *loader, const char *tool) {
    Arena *arena = &context->arena;
    TextList command = {0};
    text_list_add(arena, &command, text_copy(arena, loader), "--list", NULL);
    TextList paths = monitor_absolute_words(arena, probe_ask_tool(context, &command, program));
    VECTOR_EACH (path, &paths)
        monitor_add_file(context, monitor, *path, NULL, monitor_title_behind(arena, *path, tool));
}

// Monitors the programs that these words name, and adds the new ones to `found`.
static void monitor_add_programs(Context *context, ToolMonitor *monitor, const TextList *words,
                                 const char *tool, TextList *found) {
    Arena *arena = &context->arena;
    VECTOR_EACH (word, words) {
        const char *path = **word == '-' ? NULL : command_find(arena, *word);
        if (path && monitor_add_file(context, monitor, path, NULL, monitor_title_behind(arena, path, tool)))
            VECTOR_PUSH(arena, found, path);
    }
}

// The libraries of each program, or the programs that it names if it is a script, and so on.
static void monitor_look_behind(Context *context, ToolMonitor *monitor, TextList programs, const char *tool) {
    Arena *arena = &context->arena;
    for (size_t i = 0; i < programs.count; i++) {
        const char *program = programs.items[i];
        char loader[PATH_MAX];
        Bytes script;
        if (executable_is_native(program, loader)) {
            if (*loader)
                monitor_add_libraries(context, monitor, program, loader, tool);
        } else if (file_read(arena, program, MONITOR_SCRIPT_LIMIT, &script, &(Error){0}) &&
                   text_starts_with(script.data, "#!")) {
            TextList words = monitor_absolute_words(arena, script.data);
            monitor_add_programs(context, monitor, &words, tool, &programs);
        }
    }
}

// A program that a run wrapper names, in its arguments or its script, may be where it copies each test to.
static void monitor_add_tool(Context *context, ToolMonitor *monitor, const ToolUse *tool) {
    Arena *arena = &context->arena;
    TextList programs = {0};
    if (!*tool->digest)
        return;
    const char *path = tool->command.items[0], *title = text_format(arena, "the %s %s", tool->role, path);
    char loader[PATH_MAX];
    if (monitor_add_file(context, monitor, path, tool->digest, title) && command_find(arena, path) &&
        (!tool->is_run_wrapper || executable_is_native(path, loader)))
        VECTOR_PUSH(arena, &programs, path);
    if (!tool->is_run_wrapper)
        monitor_add_programs(context, monitor, &tool->command, title, &programs);
    monitor_look_behind(context, monitor, programs, title);
}

// Under -###, a driver prints each command on a line that begins with a space, and GCC also its own name.
static void monitor_add_driver(Context *context, ToolMonitor *monitor, const TextList *driver,
                               const TextList *cflags, const char *language) {
    static const char OWN_NAME[] = "COLLECT_GCC=";
    Arena *arena = &context->arena;
    TextList command = {0}, names = {0}, programs = {0};
    text_list_append(arena, &command, driver);
    text_list_append(arena, &command, cflags);
    text_list_add(arena, &command, "-###", "-pipe", "-c", "-x", language, NULL);
    TextList lines = text_split(arena, probe_ask_tool(context, &command, "/dev/null"), '\n');
    VECTOR_EACH (line, &lines) {
        TextList words = {0};
        if (text_starts_with(*line, OWN_NAME))
            VECTOR_PUSH(arena, &names, *line + strlen(OWN_NAME));
        else if (**line == ' ' && command_split(arena, *line, &words, &(Error){0}) && words.count)
            VECTOR_PUSH(arena, &names, words.items[0]);
    }
    const char *title = text_format(arena, "the compiler %s", driver->items[0]);
    monitor_add_programs(context, monitor, &names, title, &programs);
    monitor_look_behind(context, monitor, programs, title);
}

void monitor_add(Context *context, ToolMonitor *monitor, const Configuration *configuration) {
    static const char *const LANGUAGES[] = {[TEST_LANGUAGE_C] = "c", [TEST_LANGUAGE_CXX] = "c++"};
    VECTOR_EACH (tool, &configuration->tool_uses)
        monitor_add_tool(context, monitor, tool);
    // Those that link are the drivers, or stand in for a compiler that only writes assembly.
    for (size_t i = 0; i < COUNT_OF(LANGUAGES); i++)
        if (configuration->platform.linkers[i].count)
            monitor_add_driver(context, monitor, &configuration->platform.linkers[i],
                               &configuration->settings->cflags, LANGUAGES[i]);
    if (configuration->fortran.count)
        monitor_add_driver(context, monitor, &configuration->fortran, &configuration->settings->cflags,
                           "f95");
}

const char *monitor_find_change(Context *context, ToolMonitor *monitor) {
    VECTOR_EACH (file, &monitor->files) {
        Stamp now = stamp_take(file->path, false);
        if (stamp_equal(&now, &file->stamp))
            continue;
        Arena arena = {0};
        bool settled = stamp_take_settled(file->path, false, &now);
        bool same = text_equal(resolver_digest(&arena, context->engine, file->path), file->digest);
        arena_release(&arena);
        if (!same)
            return file->title;
        file->stamp = settled ? now : (Stamp){0};
    }
    return NULL;
}
