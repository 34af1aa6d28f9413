// Completion of commands, suites, options and their fixed values. Anything else completes as a file.
#include "runner/cli/help.h"
#include "runner/cli/manual/manual.h"

typedef VECTOR(const Option *) OptionList;

static OptionList completion_options(Arena *arena, const Subcommand *command) {
    OptionList options = {0};
    for (size_t i = 0; option_at(i); i++)
        if (option_at(i)->uses & command->use)
            VECTOR_PUSH(arena, &options, option_at(i));
    return options;
}

static const char *completion_choices(Arena *arena, const Option *option) {
    TextList choices = option_choices(arena, option);
    return text_join(arena, &choices, " ");
}

static const char *completion_suites(Arena *arena, const Subcommand *command) {
    TextList names = {0};
    for (size_t i = 0; help_takes_suites(command) && suite_at(i); i++)
        VECTOR_PUSH(arena, &names, suite_at(i)->name);
    return text_join(arena, &names, " ");
}

// For the inside of single quotes, in a way that all three shells read.
static const char *completion_quote(Arena *arena, const char *text) {
    return text_replace(arena, text, "'", "'\\''");
}

static void completion_add_bash_command(Arena *arena, TextList *lines, const Subcommand *command) {
    OptionList options = completion_options(arena, command);
    TextList names = {0}, valued = {0};
    VECTOR_EACH (option, &options) {
        MANUAL_ADD(arena, &names, "--%s", (*option)->name);
        if (option_implied_value(*option))
            continue;
        MANUAL_ADD(arena, &valued, "--%s", (*option)->name);
        if ((*option)->letter)
            MANUAL_ADD(arena, &valued, "-%c", (*option)->letter);
    }
    MANUAL_ADD(arena, lines, "    %s) words='%s' options='%s' valued='%s' ;;", command->name,
               completion_suites(arena, command), text_join(arena, &names, " "),
               text_join(arena, &valued, " "));
}

// Bash makes a word of the = in --color=always.
TextList completion_for_bash(const Manual *manual) {
    Arena *arena = manual->arena;
    TextList lines = {0}, commands = {0};
    MANUAL_ADD(arena, &lines,
               "# Completion for tcrun.\n_tcrun() {\n"
               "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}\n"
               "    local words='' options='' valued='' joined=''\n"
               "    if [[ $word == = ]]; then word='' joined=yes; fi\n"
               "    if [[ $before == = ]]; then before=${COMP_WORDS[COMP_CWORD - 2]} joined=yes; fi\n"
               "    case ${COMP_WORDS[1]} in");
    for (size_t i = 0; i < manual->count; i++) {
        VECTOR_PUSH(arena, &commands, manual->commands[i]->name);
        completion_add_bash_command(arena, &lines, manual->commands[i]);
    }
    MANUAL_ADD(arena, &lines,
               "    esac\n"
               "    if ((COMP_CWORD == 1)) || [[ $before == help ]]; then\n"
               "        words='%s help --help --version'\n"
               "    elif [[ $joined || \" $valued \" == *\" $before \"* ]]; then\n"
               "        case $before in",
               text_join(arena, &commands, " "));
    for (size_t i = 0; option_at(i); i++)
        if (*completion_choices(arena, option_at(i)))
            MANUAL_ADD(arena, &lines, "        --%s) words='%s' ;;", option_at(i)->name,
                       completion_choices(arena, option_at(i)));
    MANUAL_ADD(arena, &lines,
               "        *) words='' ;;\n        esac\n"
               "    elif [[ $word == -* ]]; then\n        words=$options\n    fi\n"
               "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
               "}\ncomplete -o default -F _tcrun tcrun");
    return lines;
}

static void completion_add_zsh_option(Arena *arena, TextList *lines, const Option *option) {
    const char *help = completion_quote(arena, text_replace(arena, option->help, "]", "\\]"));
    const char *choices = completion_choices(arena, option), *repeats = option_repeats(option) ? "*" : "";
    bool flag = option->type == OPTION_FLAG, optional = option_implied_value(option);
    const char *action = *choices ? text_format(arena, "(%s)", choices) : "_files";
    const char *value = flag ? "" : text_format(arena, "%s:value:%s", optional ? ":" : "", action);
    MANUAL_ADD(arena, lines, "        '%s--%s%s[%s]%s' \\", repeats, option->name,
               flag       ? ""
               : optional ? "=-"
                          : "=",
               help, value);
    if (option->letter)
        MANUAL_ADD(arena, lines, "        '%s-%c%s[%s]%s' \\", repeats, option->letter, flag ? "" : "+", help,
                   value);
}

TextList completion_for_zsh(const Manual *manual) {
    Arena *arena = manual->arena;
    TextList lines = text_list_of(arena, "#compdef tcrun\nlocal -a subcommands=(");
    for (size_t i = 0; i < manual->count; i++)
        MANUAL_ADD(arena, &lines, "    '%s:%s'", manual->commands[i]->name,
                   completion_quote(arena, manual->commands[i]->summary));
    MANUAL_ADD(arena, &lines,
               ")\nif ((CURRENT == 2)); then\n    _describe command subcommands\n    return\nfi\n"
               "shift words\n((CURRENT--))\ncase $words[1] in\nhelp) _describe command subcommands ;;");
    for (size_t i = 0; i < manual->count; i++) {
        const Subcommand *command = manual->commands[i];
        MANUAL_ADD(arena, &lines, "%s)\n    _arguments -s \\", command->name);
        OptionList options = completion_options(arena, command);
        VECTOR_EACH (option, &options)
            completion_add_zsh_option(arena, &lines, *option);
        const char *suites = completion_suites(arena, command);
        MANUAL_ADD(arena, &lines, "        '*:operand:{compset -P \"*=\" || %s; _files}' ;;",
                   *suites ? text_format(arena, "compadd %s", suites) : "true");
    }
    MANUAL_ADD(arena, &lines, "esac");
    return lines;
}

static const char *completion_fish_option(Arena *arena, const Option *option) {
    const char *choices = completion_choices(arena, option);
    return text_format(arena, "-l %s%s%s%s -d '%s'", option->name,
                       option->letter ? text_format(arena, " -s %c", option->letter) : "",
                       option_implied_value(option) ? "" : " -r",
                       *choices ? text_format(arena, " -f -a '%s'", choices) : "",
                       completion_quote(arena, option->help));
}

TextList completion_for_fish(const Manual *manual) {
    Arena *arena = manual->arena;
    TextList lines = text_list_of(
        arena, "# Completion for tcrun.\nfunction __tcrun_command_is\n"
               "    set -l words (commandline -opc)\n    test \"$words[2]\" = \"$argv[1]\"\nend");
    for (size_t i = 0; i < manual->count; i++) {
        const Subcommand *command = manual->commands[i];
        MANUAL_ADD(arena, &lines, "complete -c tcrun -n __tcrun_command_is -f -a %s -d '%s'", command->name,
                   completion_quote(arena, command->summary));
        const char *start = text_format(arena, "complete -c tcrun -n '__tcrun_command_is %s'", command->name);
        if (help_takes_suites(command))
            MANUAL_ADD(arena, &lines, "%s -a '%s'", start, completion_suites(arena, command));
        OptionList options = completion_options(arena, command);
        VECTOR_EACH (option, &options)
            MANUAL_ADD(arena, &lines, "%s %s", start, completion_fish_option(arena, *option));
    }
    return lines;
}
