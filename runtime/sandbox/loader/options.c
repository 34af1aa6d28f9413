#include "runtime/sandbox/loader/options.h"

#include "runtime/sandbox/ending.h"
#include "support/command.h"
#include "support/spelling.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name, *value;
    char key;
    const char *help;
} OPTIONS[] = {
    {"dir", "DIR", 'd', "let the program read and write beneath DIR; repeats"},
    {"read-dir", "DIR", 'r', "let it only read there; repeats"},
    {"env", "NAME[=VALUE]", 'e', "set a variable, or pass ours on; repeats. By default there are none"},
    {"emulator", "COMMAND", 'm', "what runs ARM programs, in place of qemu-arm"},
    {"signal-failures", NULL, 's', "end by SIGUSR1 if the program is refused, and by SIGUSR2 on trouble"},
    {"validate", NULL, 'v', "only validate; exit 1 with the address and the rule that is broken"},
    {"probe", "ARCH", 'p', "check that this machine can run x86-32, x86-64 or arm programs"},
    {"help", NULL, 'h', "show this"},
    {"version", NULL, 'V', "show the version"},
};

void options_print_help(void) {
    puts("usage: tcrun-sandbox [OPTION...] EXE [ARG...]\n"
         "       tcrun-sandbox --validate EXE\n"
         "       tcrun-sandbox --probe ARCH\n\n"
         "Validates and runs a program that was built by tcrun build --sandbox.\n");
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++) {
        int width = printf("  --%s %s", OPTIONS[i].name, OPTIONS[i].value ? OPTIONS[i].value : "");
        printf("%*s%s\n", 23 - width, "", OPTIONS[i].help);
    }
    printf("\nExits with the program's status; %d if it is refused; %d on trouble of the loader's own.\n"
           "A program that faults or aborts ends the loader by that signal.\n",
           SANDBOX_REFUSED_STATUS, SANDBOX_TROUBLE_STATUS);
}

static bool options_add_variable(Arena *arena, TextList *environment, const char *text, Error *error) {
    size_t length = strcspn(text, "=");
    if (length == 0)
        return error_set(error, "--env takes NAME or NAME=VALUE, not '%s'", text);
    const char *value = text[length] ? text + length + 1 : getenv(text);
    if (!value)
        return true;
    const char *variable = text_format(arena, "%.*s=%s", (int)length, text, value);
    VECTOR_EACH (earlier, environment)
        if (strncmp(*earlier, variable, length + 1) == 0) {
            *earlier = variable;
            return true;
        }
    VECTOR_PUSH(arena, environment, variable);
    return true;
}

static bool options_set_probed(Arena *arena, Options *options, const char *name, Error *error) {
    TextList valid = {0};
    options->action = OPTIONS_PROBE;
    for (options->probed = 0; options->probed < PROGRAM_TARGET_COUNT; options->probed++) {
        if (text_equal(program_targets[options->probed].name, name))
            return true;
        VECTOR_PUSH(arena, &valid, program_targets[options->probed].name);
    }
    return error_set(error, "--probe: %s", spelling_unknown(arena, "architecture", name, &valid));
}

static bool options_refuse(Arena *arena, const char *word, Error *error) {
    TextList valid = {0};
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
        VECTOR_PUSH(arena, &valid, text_format(arena, "--%s", OPTIONS[i].name));
    const char *name = text_copy_range(arena, word, strcspn(word, "="));
    if (text_list_contains(&valid, name))
        return error_set(error, "%s %s; see --help", name,
                         strchr(word, '=') ? "takes no value" : "needs a value");
    return error_set(error, "%s", spelling_unknown(arena, "option", name, &valid));
}

static bool options_apply(Arena *arena, Options *options, int key, const char *word, Error *error) {
    switch (key) {
    case 'd': VECTOR_PUSH(arena, &options->writable_directories, optarg); return true;
    case 'r': VECTOR_PUSH(arena, &options->readable_directories, optarg); return true;
    case 'e': return options_add_variable(arena, &options->environment, optarg, error);
    case 'm':
        options->emulator = (TextList){0};
        return command_split(arena, optarg, &options->emulator, error) &&
               (options->emulator.count || error_set(error, "--emulator needs a command"));
    case 's': options->signals_failures = true; return true;
    case 'v': options->action = OPTIONS_VALIDATE; return true;
    case 'p': return options_set_probed(arena, options, optarg, error);
    case 'h': options->action = OPTIONS_HELP; return true;
    case 'V': options->action = OPTIONS_VERSION; return true;
    default: return options_refuse(arena, word, error);
    }
}

static bool options_check_arguments(const Options *options, Error *error) {
    size_t count = options->arguments.count;
    switch (options->action) {
    case OPTIONS_RUN: return count || error_set(error, "name the program to run; see --help");
    case OPTIONS_VALIDATE: return count == 1 || error_set(error, "--validate takes one program, after it");
    case OPTIONS_PROBE: return count == 0 || error_set(error, "--probe takes no program");
    default: return true;
    }
}

bool options_parse(Arena *arena, int count, char **words, Options *options, Error *error) {
    struct option known[COUNT_OF(OPTIONS) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
        known[i] = (struct option){OPTIONS[i].name, OPTIONS[i].value ? required_argument : no_argument, NULL,
                                   OPTIONS[i].key};
    *options = (Options){0};
    opterr = 0;
    for (int key, at = optind; (key = getopt_long(count, words, "+h", known, NULL)) != -1; at = optind)
        if (!options_apply(arena, options, key, words[at], error))
            return false;
    for (int i = optind; i < count; i++)
        VECTOR_PUSH(arena, &options->arguments, words[i]);
    return options_check_arguments(options, error);
}
