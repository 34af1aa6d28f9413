// Where each file goes.
#include "runner/cli/manual/manual.h"

#include <string.h>

static bool manual_write_file(Arena *arena, const char *directory, const char *name, TextList lines,
                              Error *error) {
    const char *path = path_join(arena, directory, name);
    const char *text = text_format(arena, "%s\n", text_join(arena, &lines, "\n"));
    return file_make_directories(path_directory(arena, path), error) &&
           file_write(path, text, strlen(text), error);
}

bool manual_write(const Manual *manual, const char *directory, Error *error) {
    static const struct {
        const char *name;
        TextList (*make)(const Manual *manual);
    } FILES[] = {{"man/man1/tcrun.1", roff_overview},
                 {"bash-completion/completions/tcrun", completion_for_bash},
                 {"zsh/site-functions/_tcrun", completion_for_zsh},
                 {"fish/vendor_completions.d/tcrun.fish", completion_for_fish}};
    Arena *arena = manual->arena;
    for (size_t i = 0; i < COUNT_OF(FILES); i++)
        if (!manual_write_file(arena, directory, FILES[i].name, FILES[i].make(manual), error))
            return false;
    for (size_t i = 0; i < manual->count; i++) {
        const Subcommand *command = manual->commands[i];
        const char *name = text_format(arena, "man/man1/tcrun-%s.1", command->name);
        if (!manual_write_file(arena, directory, name, roff_command(arena, command), error))
            return false;
    }
    return true;
}
