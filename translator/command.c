#include "translator/command.h"

#include "support/spelling.h"
#include "translator/workers.h"

#include <ctype.h>
#include <stddef.h>
#include <stdlib.h>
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
    const char *help; // NULL for a synonym, or one that is only known in order to be refused
    size_t field;     // in Command, for a text or a switch
};

static void *command_field(const Parsing *parsing) {
    return (char *)parsing->command + parsing->option->field;
}

static bool command_set_text(const Parsing *parsing) {
    *(const char **)command_field(parsing) = parsing->value;
    return true;
}

static bool command_read_switch(const Parsing *parsing, bool *is_on) {
    const char *value = parsing->value;
    *is_on = !value || text_equal(value, "1") || text_equal(value, "true");
    return *is_on || text_equal(value, "0") || text_equal(value, "false") ||
           error_set(parsing->error, "-%s takes no value, or 0 or 1", parsing->option->name);
}

static bool command_set_switch(const Parsing *parsing) {
    return command_read_switch(parsing, command_field(parsing));
}

// Subzero's switches for what is always so here, and for what never is.
static bool command_accept_switch(const Parsing *parsing) {
    bool is_on;
    return command_read_switch(parsing, &is_on);
}

static bool command_refuse_switch(const Parsing *parsing) {
    bool is_on;
    return command_read_switch(parsing, &is_on) &&
           (!is_on || error_set(parsing->error, "unsupported: -%s; leave it out", parsing->option->name));
}

static bool command_set_prefix(const Parsing *parsing) {
    bool is_name = !isdigit((unsigned char)*parsing->value);
    for (const char *next = parsing->value; *next; next++)
        is_name &= isalnum((unsigned char)*next) || *next == '_';
    return is_name ? command_set_text(parsing)
                   : error_set(parsing->error, "-prefix=%s is not a C identifier", parsing->value);
}

static bool command_set_threads(const Parsing *parsing) {
    char *end;
    unsigned long count = strtoul(parsing->value, &end, 10);
    parsing->command->options.threads = (unsigned)count;
    return (isdigit((unsigned char)*parsing->value) && !*end && count <= WORKERS_LIMIT) ||
           error_set(parsing->error, "-threads=%s is not a number from 0 to %d", parsing->value,
                     WORKERS_LIMIT);
}

static bool command_add_verbose(const Parsing *parsing, const char *word) {
    enum {
        IR = VERBOSE_SOURCE | VERBOSE_LEGAL,
        ALL = IR | VERBOSE_SELECTED | VERBOSE_ALLOCATED | VERBOSE_STATUS
    };
    static const struct {
        const char *name;
        unsigned parts;
    } levels[] = {{"none", 0},
                  {"status", VERBOSE_STATUS},
                  {"source", VERBOSE_SOURCE},
                  {"legal", VERBOSE_LEGAL},
                  {"select", VERBOSE_SELECTED},
                  {"regalloc", VERBOSE_ALLOCATED},
                  {"inst", IR | VERBOSE_SELECTED},
                  {"most", ALL},
                  {"all", ALL}};
    TextList valid = {0};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        VECTOR_PUSH(parsing->arena, &valid, levels[i].name);
        if (text_equal(word, levels[i].name)) {
            parsing->command->options.verbose |= levels[i].parts;
            return true;
        }
    }
    return error_set(parsing->error, "-verbose: %s", spelling_unknown(parsing->arena, "value", word, &valid));
}

static bool command_set_verbose(const Parsing *parsing) {
    TextList words = text_split(parsing->arena, parsing->value, ',');
    VECTOR_EACH (word, &words)
        if (!command_add_verbose(parsing, *word))
            return false;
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
    return !parsing->value || error_set(parsing->error, "-%s takes no value", parsing->option->name);
}

static bool command_set_attributes(const Parsing *parsing) {
    TextList more = text_split(parsing->arena, parsing->value, ',');
    text_list_append(parsing->arena, &parsing->command->options.attributes, &more);
    return true;
}

static bool command_omit_function(const Parsing *parsing) {
    VECTOR_PUSH(parsing->arena, &parsing->command->options.omitted_functions, parsing->value);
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

#define AT(member) offsetof(Command, member)

static const Option options[] = {
    {"o", "FILE", command_set_text, "where the output goes; standard output by default", AT(output)},
    {"Om1", NULL, command_set_recipe, "translate fastest, keeping every value on the stack (the default)", 0},
    {"O-1", NULL, command_set_recipe, NULL, 0},
    {"O2", NULL, command_set_recipe, "allocate registers across the whole function", 0},
    {"target", "NAME", command_set_target, "one of those below; by default, that of the module's triple", 0},
    {"mattr", "LIST", command_set_attributes, "base (the default), or those that the target lists below", 0},
    {"filetype", "TYPE", command_set_filetype,
     "obj (the default), asm, or iasm: assembly that spells code as bytes", 0},
    {"relocation-model", "MODEL", command_set_model, "static (the default) or pic", 0},
    {"sandbox", NULL, command_set_switch, "keep the rules of tcrun-sandbox", AT(options.code.is_sandboxed)},
    {"sandbox-baseline", NULL, command_set_switch, "use the sandbox's ABI without its rules, to measure them",
     AT(options.code.has_sandbox_abi)},
    {"ffunction-sections", NULL, command_set_switch, "give each function a section",
     AT(options.code.has_function_sections)},
    {"fdata-sections", NULL, command_set_switch, "give each variable a section",
     AT(options.code.has_data_sections)},
    {"prefix", "NAME", command_set_prefix, "prefix what the module defines; in C++, as a namespace",
     AT(options.prefix)},
    {"externalize", NULL, command_set_switch, "make local symbols global", AT(options.externalizes)},
    {"translate-only", "FUNCTION", command_set_text, "leave the other functions undefined",
     AT(options.only_function)},
    {"leave-out", "FUNCTION", command_omit_function, "leave this one undefined; may be repeated", 0},
    {"own-local-calls", NULL, command_set_switch,
     "let static functions take vectors of any width; not for hybrids", AT(options.code.owns_local_calls)},
    {"assembler", "PROGRAM", command_set_text, "the GNU as for modules with inline assembly",
     AT(options.assembler)},
    {"threads", "N", command_set_threads, "translate N functions at once; the output is the same", 0},
    {"verbose", "LIST", command_set_verbose,
     "log each function: status, source, legal, select, regalloc, all", 0},
    {"verbose-focus", "FUNCTION", command_set_text, "log only this one", AT(options.verbose_focus)},
    {"timing", NULL, command_set_switch, "log the CPU time of each pass", AT(options.reports_times)},
    {"szstats", NULL, command_set_switch, "log how many instructions each pass made",
     AT(options.reports_counters)},
    {"log", "FILE", command_set_text, "where the log goes; standard error by default", AT(log)},
    {"bitcode-format", "llvm", command_check_value, "read the bitcode of LLVM", 0},
    {"version", NULL, command_set_switch, "print the version", AT(shows_version)},
    {"help", NULL, command_set_switch, "print this text", AT(shows_help)},
    {"h", NULL, command_set_switch, NULL, AT(shows_help)},
    {"allow-uninitialized-globals", NULL, command_accept_switch, NULL, 0},
    {"asm-verbose", NULL, command_refuse_switch, NULL, 0},
    {"notranslate", NULL, command_refuse_switch, NULL, 0},
    {"enable-block-profile", NULL, command_refuse_switch, NULL, 0},
    // These two would pass off a failure as a success.
    {"skip-unimplemented", NULL, command_refuse_switch, NULL, 0},
    {"exit-success", NULL, command_refuse_switch, NULL, 0},
};

static void command_print_targets(FILE *stream) {
    fputs("\nTargets, with their values of -mattr:\n", stream);
    for (const Target *const *target = targets; *target; target++) {
        fprintf(stream, "  %-8sbase", (*target)->names[0]);
        for (const TargetFeature *feature = (*target)->features; feature->name; feature++)
            fprintf(stream, ", %s", feature->name);
        fputc('\n', stream);
    }
}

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
    command_print_targets(stream);
    fputs("\nExample:\n"
          "  clang-14 -fno-pie -O2 -c -emit-llvm hello.c\n"
          "  tcrun-sz -O2 -o hello.o hello.bc\n"
          "Link the object with szrt_native_TARGET.a and -no-pie, or let 'tcrun build' do all three steps.\n"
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
    if (option->value && (!parsing->value || !*parsing->value))
        return error_set(parsing->error, "-%s takes a value", option->name);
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
