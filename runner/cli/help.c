// Help texts, made from the tables of commands, suites and options.
#include "runner/cli/help.h"

const char HELP_PURPOSE[] =
    "tcrun runs compiler test suites over architectures and opt sets, and keeps the results.";
const char HELP_EXAMPLES[] = "  tcrun doctor\n"
                             "  tcrun run torture=builtin --arch x86-32 --opt O2b,O2b_sz\n"
                             "  tcrun run torture --cc gcc --opt O0,O2 --filter ieee/\n"
                             "  tcrun show last\n";
const char HELP_EXIT_STATUS[] = "0 green, 1 unexpected results, 2 could not do the job, 128+N on signal N.";
const char HELP_SOURCE[] = "SOURCE is a directory, an archive, or 'builtin' for the shipped sample";

bool help_takes_suites(const Subcommand *command) {
    return command->use & (FOR_RUN | FOR_BOT | FOR_AB);
}

const char *help_spelling(Arena *arena, const Option *option) {
    const char *letter = option->letter ? text_format(arena, "-%c, ", option->letter) : "";
    return text_format(arena, "%s--%s%s%s", letter, option->name, option->placeholder ? " " : "",
                       option->placeholder ? option->placeholder : "");
}

const char *help_meaning(Arena *arena, const Option *option) {
    return option->preset ? text_format(arena, "%s (default: %s)", option->help, option->preset)
                          : option->help;
}

void help_print_overview(FILE *stream, const Subcommand *const *commands, size_t count) {
    fprintf(stream, "%s\n\nUsage: tcrun COMMAND [OPTION...]\n\nCommands:\n", HELP_PURPOSE);
    for (size_t i = 0; i < count; i++)
        fprintf(stream, "  %-13s %s\n", commands[i]->name, commands[i]->summary);
    fprintf(stream, "\nExamples:\n%s\nExit status: %s\n'tcrun COMMAND --help' tells more.\n", HELP_EXAMPLES,
            HELP_EXIT_STATUS);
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
        printf("  %-28s %s\n", help_spelling(arena, option), help_meaning(arena, option));
    }
}

void help_print_command(Arena *arena, const Subcommand *command) {
    printf("Usage: tcrun %s %s[OPTION...]\n\n%s\n", command->name, command->operands, command->description);
    if (help_takes_suites(command)) {
        printf("\nSuites (%s):\n", HELP_SOURCE);
        const Suite *suite;
        for (size_t i = 0; (suite = suite_at(i)); i++)
            printf("  %-16s %s\n", suite->name, suite->summary);
    }
    help_print_options(arena, command);
    printf("\nExamples:\n%s", command->examples);
}
