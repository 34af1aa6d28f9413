// Splits words into options and operands, by the option table.
#include "runner/cli/arguments.h"

#include "support/spelling.h"

#include <ctype.h>
#include <string.h>

typedef struct ArgumentReader {
    Arena *arena;
    const Subcommand *command;
    const TextList *words;
    size_t next;
    Arguments *arguments;
    Error *error;
} ArgumentReader;

static const char *arguments_peek(const ArgumentReader *reader) {
    return reader->next < reader->words->count ? reader->words->items[reader->next] : NULL;
}

// For an option that can stand alone, such as --color, the next word is its value only if it can be one.
static const char *arguments_optional_value(ArgumentReader *reader, const Option *option) {
    TextList values = option_choices(reader->arena, option);
    const char *word = arguments_peek(reader);
    bool is_run = word && text_equal(option->name, "failed") && isdigit((unsigned char)*word);
    if (is_run || (word && text_list_contains(&values, text_split(reader->arena, word, ',').items[0])))
        return reader->words->items[reader->next++];
    return option_implied_value(option);
}

// `value` is what was attached to the option, or NULL.
static bool arguments_take(ArgumentReader *reader, const Option *option, const char *value) {
    if (!value)
        value = arguments_optional_value(reader, option);
    if (!value) {
        // In `--revision --check-excludes`, an empty variable has probably left the value out.
        value = arguments_peek(reader);
        bool holds_options = text_equal(option->placeholder, "OPTIONS");
        if (!value || (!holds_options && text_starts_with(value, "--") && option_find(value + 2)))
            return error_set(reader->error, "--%s needs a value: --%s %s", option->name, option->name,
                             option->placeholder);
        reader->next++;
    }
    VECTOR_PUSH(reader->arena, &reader->arguments->options, (Argument){option, value});
    return true;
}

static bool arguments_refuse(const ArgumentReader *reader, const char *spelt, const Option *known) {
    const char *name = reader->command->name;
    if (known)
        return error_set(reader->error, "'tcrun %s' does not take %s; see 'tcrun %s --help'", name, spelt,
                         name);
    TextList valid = {0};
    const Option *option;
    for (size_t i = 0; (option = option_at(i)); i++)
        if (option->uses & reader->command->use)
            VECTOR_PUSH(reader->arena, &valid, text_format(reader->arena, "--%s", option->name));
    return error_set(reader->error, "%s\n'tcrun %s --help' lists the options",
                     spelling_unknown(reader->arena, "option", spelt, &valid), name);
}

static bool arguments_read_long(ArgumentReader *reader, const char *word) {
    const char *equals = strchr(word, '=');
    const char *spelt = equals ? text_copy_range(reader->arena, word, (size_t)(equals - word)) : word;
    const Option *option = option_find(spelt + 2);
    if (!option || !(option->uses & reader->command->use))
        return arguments_refuse(reader, spelt, option);
    return arguments_take(reader, option, equals ? equals + 1 : NULL);
}

// Options of different commands may share a letter.
static const Option *arguments_find_letter(const ArgumentReader *reader, char letter) {
    const Option *found = NULL, *option;
    for (size_t i = 0; (option = option_at(i)); i++)
        if (option->letter == letter && (!found || option->uses & reader->command->use))
            found = option;
    return found;
}

static bool arguments_read_letters(ArgumentReader *reader, const char *word) {
    if (option_find(word + 1))
        return arguments_refuse(reader, word, NULL);
    for (const char *letter = word + 1; *letter; letter++) {
        const Option *option = arguments_find_letter(reader, *letter);
        if (!option || !(option->uses & reader->command->use))
            return arguments_refuse(reader, word, option);
        if (option->type != OPTION_FLAG)
            return arguments_take(reader, option, letter[1] ? letter + 1 : NULL);
        arguments_take(reader, option, NULL);
    }
    return true;
}

bool arguments_parse(Arena *arena, const Subcommand *command, const TextList *words, Arguments *arguments,
                     Error *error) {
    *arguments = (Arguments){0};
    ArgumentReader reader = {arena, command, words, 0, arguments, error};
    for (bool options_ended = false; reader.next < words->count;) {
        const char *word = words->items[reader.next++];
        if (options_ended || word[0] != '-' || !word[1])
            VECTOR_PUSH(arena, &arguments->operands, word);
        else if (text_equal(word, "--"))
            options_ended = true;
        else if (!(word[1] == '-' ? arguments_read_long(&reader, word)
                                  : arguments_read_letters(&reader, word)))
            return false;
    }
    return true;
}

const char *arguments_value(const Arguments *arguments, const char *option_name) {
    const char *value = NULL;
    VECTOR_EACH (argument, &arguments->options)
        if (text_equal(argument->option->name, option_name))
            value = argument->value;
    return value;
}
