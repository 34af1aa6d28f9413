// The script that joins a compiler to the driver that assembles and links for it.
#include "runner/toolchain/assembly.h"

#include "support/command.h"
#include "support/file.h"

#include <string.h>
#include <sys/stat.h>

static const char SCRIPT[] =
    "source=\n"
    "while (($#)); do\n"
    "    case $1 in\n"
    "    -o) driver+=(-o \"$2\") && shift ;;\n"
    "    -c | -[lL]* | -Wl,* | *.[oa]) driver+=(\"$1\") ;;\n"
    "    *.c | *.cc | *.cpp | *.cxx) source=$1 driver+=(\"$$.s\") ;;\n"
    "    *) compiler+=(\"$1\") ;;\n"
    "    esac\n"
    "    shift\n"
    "done\n"
    "trap 'rm -f \"$$.s\"' EXIT\n"
    "[[ -z $source ]] || \"${compiler[@]}\" -S \"$source\" -o \"$$.s\" && \"${driver[@]}\"\n";

bool assembly_write_driver(Arena *arena, const char *path, const TextList *compiler, const TextList *driver,
                           Error *error) {
    const char *text = text_format(arena, "#!/usr/bin/env bash\ncompiler=(%s)\ndriver=(%s)\n%s",
                                   command_quote(arena, compiler), command_quote(arena, driver), SCRIPT);
    return file_write(path, text, strlen(text), error) &&
           (chmod(path, S_IRWXU) == 0 || error_set_system(error, "cannot make %s executable", path));
}
