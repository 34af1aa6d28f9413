// Looks wherever a command, a flag or a URL can be written.
#include "runner/cli/config/secrets.h"

#include "runner/cli/config/compilers.h"

#include <stdlib.h>

static void secrets_find_in_word(Arena *arena, SecretList *secrets, const char *word) {
    if (word)
        secrets_find(arena, secrets, &(TextList){&word, 1, 0});
}

static void secrets_find_in_lists(Arena *arena, SecretList *secrets, const TextList *const *lists) {
    for (; *lists; lists++)
        secrets_find(arena, secrets, *lists);
}

static void secrets_find_in_compilers(Arena *arena, SecretList *secrets, const TextList *compilers) {
    VECTOR_EACH (compiler, compilers) {
        TextList command = compilers_command(arena, *compiler);
        secrets_find(arena, secrets, &command);
    }
}

void secrets_find_in_settings(Arena *arena, SecretList *secrets, const Settings *settings) {
    const Option *option;
    for (size_t i = 0; (option = option_at(i)); i++)
        if (option->type == OPTION_COMMAND || option->type == OPTION_WORDS)
            secrets_find(arena, secrets, (const TextList *)((const char *)settings + option->offset));
    secrets_find_in_compilers(arena, secrets, &settings->ccs);
    secrets_find_in_compilers(arena, secrets, &settings->cxxs);
    secrets_find(arena, secrets, &settings->tools.cmake_defines);
    secrets_find_in_word(arena, secrets, settings->lnt_url);
    VECTOR_EACH (name, &settings->engine.kept_variables) {
        const char *value = getenv(*name);
        if (value)
            secrets_find_in_word(arena, secrets, text_format(arena, "%s=%s", *name, value));
    }
}

void secrets_find_in_config(Arena *arena, SecretList *secrets, const Catalog *catalog) {
    VECTOR_EACH (target, &catalog->targets)
        secrets_find_in_lists(arena, secrets,
                              (const TextList *[]){&target->run_prefix, &target->assembler,
                                                   &target->llc_flags, &target->clang.compile,
                                                   &target->clang.link, &target->gcc.compile,
                                                   &target->gcc.link, NULL});
    VECTOR_EACH (named, &catalog->toolchains)
        secrets_find_in_lists(arena, secrets,
                              (const TextList *[]){&named->cc, &named->cxx, &named->driver,
                                                   &named->flags.compile, &named->flags.link, NULL});
    VECTOR_EACH (opt, &catalog->opts)
        secrets_find(arena, secrets, &opt->flags);
    VECTOR_EACH (suite, &catalog->suites) {
        secrets_find_in_word(arena, secrets, suite->source);
        secrets_find(arena, secrets, &suite->options);
    }
}
