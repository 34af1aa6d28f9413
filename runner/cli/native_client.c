// Both commands rewrite their words as those of `tcrun run`, which does the rest.
#include "runner/cli/native_client.h"

#include "runner/toolchain/llvm.h"
#include "support/spelling.h"

#include <stdlib.h>

// In rising order: each stage includes those before it.
typedef enum Stage { STAGE_NONE, STAGE_PREPARE, STAGE_CONFIGURE, STAGE_RUN } Stage;

static const char *const SUITES[] = {"llvm-testsuite", "lit"};

// Lists are applied as results arrive, so a report that honours -x and -c needs a run of its own.
static const struct {
    const char *flag;
    size_t suite;
    Stage stage;
} ACTIONS[] = {
    {"--testsuite-clean", 0, STAGE_PREPARE},
    {"--testsuite-prereq", 0, STAGE_PREPARE},
    {"--testsuite-configure", 0, STAGE_CONFIGURE},
    {"--testsuite-run", 0, STAGE_RUN},
    {"--testsuite-report", 0, STAGE_RUN},
    {"--testsuite-all", 0, STAGE_RUN},
    {"--libcxx-test", 1, STAGE_RUN},
    {"--libcxx-tests", 1, STAGE_RUN},
};

static const struct {
    const char *name, *opts, *cc;
} COMPILERS[] = {
    {"pnacl", "O0f,O3f,O0b,O2b,O0b_sz,O2b_sz", NULL},
    {"clang", "O0,O3", "clang"},
    {"localgcc", "O0,O3", "gcc"},
};

bool native_client_assign_environment(Arena *arena, Settings *settings, Error *error) {
    SettingOrigin origin = {LAYER_ENVIRONMENT, "PNACL_CONCURRENCY", ""};
    const char *value = getenv(origin.place);
    return !value || !*value ||
           settings_assign(arena, settings, option_find("concurrency"), value, origin, error);
}

// Whether the word is NAME or NAME=VALUE.
static bool native_client_spells(Arena *arena, const char *word, const char *name) {
    return text_equal(word, name) || text_starts_with(word, text_format(arena, "%s=", name));
}

// Adds NAME, or NAME=VALUE, unless the user has given it.
static void native_client_default(Arena *arena, TextList *words, const char *name, const char *value) {
    VECTOR_EACH (word, words)
        if (native_client_spells(arena, *word, name))
            return;
    VECTOR_PUSH(arena, words, value ? text_format(arena, "%s=%s", name, value) : name);
}

static bool native_client_respell_llvm_test(Arena *arena, const TextList *given, TextList *words,
                                            Error *error) {
    Stage stages[COUNT_OF(SUITES)] = {0}, furthest = STAGE_NONE;
    TextList flags = {0};
    for (size_t i = 0; i < COUNT_OF(ACTIONS); i++) {
        VECTOR_PUSH(arena, &flags, ACTIONS[i].flag);
        if (text_list_contains(given, ACTIONS[i].flag))
            stages[ACTIONS[i].suite] = MAXIMUM(stages[ACTIONS[i].suite], ACTIONS[i].stage);
    }
    for (size_t i = 0; i < COUNT_OF(SUITES); i++)
        furthest = MAXIMUM(furthest, stages[i]);
    Stage needed = MAXIMUM(furthest, STAGE_CONFIGURE);
    VECTOR_EACH (word, given) {
        bool dropped = text_list_contains(&flags, *word);
        if (!dropped && (text_starts_with(*word, "--testsuite") || text_starts_with(*word, "--libcxx")))
            return error_set(error, "%s", spelling_unknown(arena, "option", *word, &flags));
        for (size_t i = 0; i < COUNT_OF(SUITES); i++)
            dropped |= stages[i] < needed && text_starts_with(*word, text_format(arena, "%s=", SUITES[i]));
        if (!dropped)
            VECTOR_PUSH(arena, words, *word);
    }
    for (size_t i = 0; i < COUNT_OF(SUITES); i++)
        if (stages[i] == needed)
            native_client_default(arena, words, SUITES[i], NULL);
    if (furthest == STAGE_CONFIGURE)
        VECTOR_PUSH(arena, words, "--list");
    return furthest != STAGE_NONE ||
           error_set(error, "say what to do, such as --testsuite-all or --libcxx-test");
}

static bool native_client_llvm_test(Context *context, const Settings *settings, const TextList *operands,
                                    int *status, Error *error) {
    if (!operands->count) {
        console_notice(&context->console, "nothing to clean or prepare: every run builds afresh");
        return true;
    }
    SuiteSettings *lit = catalog_suite(&context->arena, &context->catalog, "lit", "--libcxx-test", error);
    if (!lit)
        return false;
    lit->step_name = "libcxx-test";
    return SUBCOMMAND_RUN.perform(context, settings, operands, status, error);
}

static bool native_client_respell_torture_test(Arena *arena, const TextList *given, TextList *words,
                                               Error *error) {
    if (given->count < 2 || *given->items[0] == '-' || *given->items[1] == '-')
        return error_set(
            error, "start with the compiler and the architecture, as in 'tcrun torture-test pnacl arm'");
    TextList valid = {0};
    for (size_t i = 0; i < COUNT_OF(COMPILERS); i++) {
        VECTOR_PUSH(arena, &valid, COMPILERS[i].name);
        if (!text_equal(given->items[0], COMPILERS[i].name))
            continue;
        VECTOR_PUSH(arena, words, "--arch");
        text_list_append(arena, words, &(TextList){given->items + 1, given->count - 1, 0});
        native_client_default(arena, words, "torture", NULL);
        native_client_default(arena, words, "--opt", COMPILERS[i].opts);
        if (COMPILERS[i].cc)
            native_client_default(arena, words, "--cc",
                                  text_equal(COMPILERS[i].cc, "clang") ? llvm_default_clang(arena)
                                                                       : COMPILERS[i].cc);
        return true;
    }
    return error_set(error, "%s", spelling_unknown(arena, "compiler", given->items[0], &valid));
}

static bool native_client_torture_test(Context *context, const Settings *settings, const TextList *operands,
                                       int *status, Error *error) {
    return SUBCOMMAND_RUN.perform(context, settings, operands, status, error);
}

const Subcommand SUBCOMMAND_LLVM_TEST = {
    .name = "llvm-test",
    .use = FOR_RUN,
    .operands = "ACTION... [SUITE=SOURCE] ",
    .summary = "'run', with the flags of Native Client's llvm-test.py",
    .description =
        "  --testsuite-run, --testsuite-report, --testsuite-all   run and judge llvm-testsuite\n"
        "  --testsuite-configure                                  alone, configure it and list its tests\n"
        "  --testsuite-clean, --testsuite-prereq                  nothing: every run builds afresh\n"
        "  --libcxx-test                                          run the lit suite\n\n"
        "Sources come from tcrun.ini, or from SUITE=SOURCE.",
    .examples =
        "  tcrun llvm-test --testsuite-all --arch x86-32 --opt O3f --opt O2b_sz -c llvm-testsuite=DIR\n"
        "  tcrun llvm-test --libcxx-test --arch arm -x known-failures.txt\n",
    .respell = native_client_respell_llvm_test,
    .perform = native_client_llvm_test,
};

const Subcommand SUBCOMMAND_TORTURE_TEST = {
    .name = "torture-test",
    .use = FOR_RUN,
    .operands = "pnacl|clang|localgcc ARCH [torture=SOURCE] ",
    .summary = "'run', with the words of Native Client's torture_test.py",
    .description = "Runs the torture tests. pnacl is every front end and back end that ARCH has; clang and\n"
                   "localgcc are clang and gcc at O0 and O3. --opt and --cc replace those choices.",
    .examples = "  tcrun torture-test pnacl x86-32 --verbose --concurrency=8\n"
                "  tcrun torture-test localgcc x86-64 --filter ieee/\n",
    .respell = native_client_respell_torture_test,
    .perform = native_client_torture_test,
};
