// Help texts, made from the tables of commands, suites and options.
#include "runner/cli/help.h"

void help_print_overview(FILE *stream, const Subcommand *const *commands, size_t count) {
    fputs("tcrun runs compiler test suites over architectures and opt sets, and keeps the results.\n\n"
          "Usage: tcrun COMMAND [OPTION...]\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < count; i++)
        fprintf(stream, "  %-13s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\nExamples:\n"
          "  tcrun doctor\n"
          "  tcrun run torture=builtin --arch x86-32 --opt O2b,O2b_sz\n"
          "  tcrun run torture --cc gcc --opt O0,O2 --filter ieee/\n"
          "  tcrun show last\n\n"
          "Exit status: 0 green, 1 unexpected results, 2 could not do the job, 128+N on signal N.\n"
          "'tcrun COMMAND --help' tells more.\n",
          stream);
}

static void help_print_options(Arena *arena, const Subcommand *command) {
    const char *heading = "";
    const Option *option;
    for (size_t i = 0; (option = option_at(i)); i++) {
        if (!(option->uses & command->use))
            continue;
        if (!text_equal(heading, option->heading))
            printf("\n%s:\n", option->heading);
        heading = option->heading;
        const char *letter = option->letter ? text_format(arena, "-%c, ", option->letter) : "";
        const char *spelling = text_format(arena, "%s--%s %s", letter, option->name,
                                           option->placeholder ? option->placeholder : "");
        printf("  %-28s %s%s\n", spelling, option->help,
               option->preset ? text_format(arena, " (default: %s)", option->preset) : "");
    }
}

void help_print_command(Arena *arena, const Subcommand *command) {
    printf("Usage: tcrun %s %s[OPTION...]\n\n%s\n", command->name, command->operands, command->description);
    if (command->use & (FOR_RUN | FOR_BOT | FOR_AB)) {
        printf("\nSuites (SOURCE is a directory, an archive, or 'builtin' for the shipped sample):\n");
        const Suite *suite;
        for (size_t i = 0; (suite = suite_at(i)); i++)
            printf("  %-16s %s\n", suite->name, suite->summary);
    }
    help_print_options(arena, command);
    printf("\nExamples:\n%s", command->examples);
}
