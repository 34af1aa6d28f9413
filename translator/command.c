#include "translator/command.h"

#include <string.h>

typedef struct Option Option;

typedef struct Parsing {
    Arena *arena;
    Command *command;
    Error *error;
    const Option *option;
    const char *value;
} Parsing;

struct Option {
    const char *name;
    const char *value; // as shown in the help; NULL if it takes none
    bool (*apply)(const Parsing *parsing);
    const char *help; // NULL for a synonym
};

static bool command_set_output(const Parsing *parsing) {
    parsing->command->output = parsing->value;
    return true;
}

static bool command_set_target(const Parsing *parsing) {
    parsing->command->options.target = translate_find_target(parsing->value);
    return parsing->command->options.target ||
           error_set(parsing->error, "unsupported: -target=%s; the targets are %s", parsing->value,
                     translate_target_names(parsing->arena));
}

static bool command_set_recipe(const Parsing *parsing) {
    parsing->command->options.recipe = text_equal(parsing->option->name, "O2") ? RECIPE_O2 : RECIPE_OM1;
    return true;
}

static bool command_set_attributes(const Parsing *parsing) {
    TextList more = text_split(parsing->arena, parsing->value, ',');
    text_list_append(parsing->arena, &parsing->command->options.attributes, &more);
    return true;
}

static bool command_set_filetype(const Parsing *parsing) {
    parsing->command->options.code.filetype = text_equal(parsing->value, "asm")    ? FILETYPE_ASM
                                              : text_equal(parsing->value, "iasm") ? FILETYPE_IASM
                                                                                   : FILETYPE_OBJ;
    return parsing->command->options.code.filetype || text_equal(parsing->value, "obj") ||
           error_set(parsing->error, "unsupported: -filetype=%s; it is obj, asm or iasm", parsing->value);
}

static bool command_set_model(const Parsing *parsing) {
    parsing->command->options.code.is_position_independent = text_equal(parsing->value, "pic");
    return text_equal(parsing->value, "pic") || text_equal(parsing->value, "static") ||
           error_set(parsing->error, "unsupported: -relocation-model=%s; it is static or pic",
                     parsing->value);
}

// For an option with one supported value, which its help shows.
static bool command_check_value(const Parsing *parsing) {
    const Option *option = parsing->option;
    return text_equal(parsing->value, option->value) ||
           error_set(parsing->error, "unsupported: -%s=%s; only -%s=%s is", option->name, parsing->value,
                     option->name, option->value);
}

static bool command_show(const Parsing *parsing) {
    *(text_equal(parsing->option->name, "version") ? &parsing->command->shows_version
                                                   : &parsing->command->shows_help) = true;
    return true;
}

static const Option options[] = {
    {"o", "FILE", command_set_output, "where the object goes; standard output by default"},
    {"Om1", NULL, command_set_recipe, "translate fastest, keeping every value on the stack (the default)"},
    {"O-1", NULL, command_set_recipe, NULL},
    {"O2", NULL, command_set_recipe, "allocate registers across the whole function"},
    {"target", "NAME", command_set_target, "x8632; by default, that of the module's triple"},
    {"mattr", "NAME", command_set_attributes, "base, or its other name sse2"},
    {"filetype", "TYPE", command_set_filetype, "obj, asm or iasm"},
    {"relocation-model", "MODEL", command_set_model, "static or pic"},
    {"bitcode-format", "llvm", command_check_value, "read the bitcode of LLVM 14"},
    {"version", NULL, command_show, "print the version"},
    {"help", NULL, command_show, "print this text"},
    {"h", NULL, command_show, NULL},
};

void command_print_help(FILE *stream) {
    fputs(
        "Usage: tcrun-sz [OPTION...] [-o OUT.o] [IN.bc]\n\nTranslates LLVM bitcode to a native object file.\n\n",
        stream);
    for (const Option *option = options; option < options + COUNT_OF(options); option++) {
        if (!option->help)
            continue;
        int width = fprintf(stream, "  -%s%s%s", option->name, option->value ? "=" : "",
                            option->value ? option->value : "");
        fprintf(stream, "%*s%s\n", 30 - width, "", option->help);
    }
    fputs("\nExample:\n"
          "  clang-14 --target=i686-linux-gnu -march=pentium4 -O2 -c -emit-llvm hello.c\n"
          "  tcrun-sz -O2 -o hello.o hello.bc\n"
          "Link the object with szrt_native_x8632.o and -no-pie, or let 'tcrun build' do all three steps.\n"
          "\nExit status: 0, or 1 with a message and no output file.\n",
          stream);
}

// Consumes the option at `*index`, and its value.
static bool command_parse_option(Parsing *parsing, int count, char **arguments, int *index) {
    const char *argument = arguments[(*index)++], *name = argument + (argument[1] == '-' ? 2 : 1);
    size_t length = strcspn(name, "=");
    const Option *option = options;
    while (option < options + COUNT_OF(options) &&
           (strlen(option->name) != length || strncmp(option->name, name, length) != 0))
        option++;
    if (option == options + COUNT_OF(options))
        return error_set(parsing->error, "unknown option '%s'; -help lists them", argument);
    parsing->option = option;
    parsing->value = name[length]                      ? name + length + 1
                     : option->value && *index < count ? arguments[(*index)++]
                                                       : NULL;
    if (option->value ? !parsing->value || !*parsing->value : parsing->value != NULL)
        return error_set(parsing->error, "-%s takes %s", option->name,
                         option->value ? "a value" : "no value");
    return option->apply(parsing);
}

bool command_parse(Arena *arena, int count, char **arguments, Command *command, Error *error) {
    *command = (Command){.output = "-"};
    Parsing parsing = {.arena = arena, .command = command, .error = error};
    for (int index = 1; index < count;) {
        if (arguments[index][0] == '-' && arguments[index][1]) {
            if (!command_parse_option(&parsing, count, arguments, &index))
                return false;
        } else if (command->input) {
            return error_set(error, "two inputs, '%s' and '%s'; join them with llvm-link", command->input,
                             arguments[index]);
        } else {
            command->input = arguments[index++];
        }
    }
    command->input = command->input ? command->input : "-";
    return true;
}
