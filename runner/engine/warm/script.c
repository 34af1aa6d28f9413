// clang and GCC both indent a command by one space, and quote its words as a shell would read them.
#include "runner/engine/warm/script.h"

#include "support/command.h"

#include <string.h>

static const char *const BANNERS[] = {
    "Thread model: ",       "InstalledDir: ",    "Build config: ", " (in-process)",
    "Using built-in specs", "Configured with: ", "Supported LTO ", "gcc version ",
    "Reading specs from ",  "rename spec ",      "Driving: "};

const char *variables_get(const TextList *variables, const char *name) {
    VECTOR_EACH (variable, variables)
        if (text_starts_with(*variable, name) && (*variable)[strlen(name)] == '=')
            return *variable + strlen(name) + 1;
    return NULL;
}

void variables_set(Arena *arena, TextList *variables, const char *assignment) {
    VECTOR_EACH (variable, variables) {
        if (strncmp(*variable, assignment, strcspn(assignment, "=") + 1) == 0) {
            *variable = assignment;
            return;
        }
    }
    VECTOR_PUSH(arena, variables, assignment);
}

static bool script_is_banner(const char *line, bool is_first) {
    for (size_t i = 0; i < COUNT_OF(BANNERS); i++)
        if (text_starts_with(line, BANNERS[i]))
            return true;
    return !*line || (is_first && strstr(line, "clang version "));
}

static bool script_is_assignment(const char *line) {
    size_t length = strspn(line, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_");
    return length && line[length] == '=';
}

static bool script_add_step(Arena *arena, Script *script, const char *line, const TextList *variables) {
    ScriptStep step = {0};
    Error ignored;
    if (!command_split(arena, line, &step.command, &ignored) || !step.command.count ||
        text_list_contains(&step.command, "|"))
        return false;
    text_list_append(arena, &step.variables, variables);
    VECTOR_PUSH(arena, &script->steps, step);
    return true;
}

bool script_parse(Arena *arena, const char *text, Script *script) {
    static const char TARGET[] = "Target: ";
    *script = (Script){.target = ""};
    TextList lines = text_split(arena, text, '\n'), variables = {0};
    VECTOR_EACH (line, &lines) {
        if (script_is_banner(*line, line == lines.items))
            continue;
        if (text_starts_with(*line, TARGET))
            script->target = *line + strlen(TARGET);
        else if (script_is_assignment(*line))
            variables_set(arena, &variables, *line);
        else if (**line != ' ' || !script_add_step(arena, script, *line, &variables))
            return false;
    }
    return script->steps.count > 0;
}
