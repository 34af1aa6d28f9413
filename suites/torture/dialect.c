// GCC's tests lean on the defaults of their own GCC, and lose a habit when that begins to refuse it.
#include "suites/torture/dialect.h"

#include "suites/common/tests.h"

#include <stdlib.h>
#include <string.h>

// The releases of GCC that made errors of pre-standard C, and that made C23 the default.
enum { RELEASE_STRICT = 14, RELEASE_C23 = 15 };

static const char BEFORE_C23[] = "int later(); int bool; int first(void) { return later(1); }";

// Each habit, and the names that compilers give to their complaint about it.
static const struct Habit {
    const char *program, *warnings[2];
} HABITS[] = {
    {"static counter;", {"implicit-int"}},
    {"int first(void) { return later(); }", {"implicit-function-declaration"}},
    {"char *pointer = 1;", {"int-conversion"}},
    {"void later(int); int (*function)(char *) = later;",
     {"incompatible-function-pointer-types", "incompatible-pointer-types"}},
    {"long value; int *pointer = &value;", {"incompatible-pointer-types"}},
    {"int first(void) { return; }", {"return-mismatch", "return-type"}},
    {"int later(untyped);", {"declaration-missing-parameter-type"}},
};

// GCC's main line announces no releases, but it sets each year's log aside. 0 if nothing tells.
static long dialect_release(Arena *arena, const SuiteSource *source) {
    if (source->version && text_starts_with(source->version, "gcc-"))
        return strtol(source->version + strlen("gcc-"), NULL, 10);
    return file_exists(path_join(arena, source->root, "ChangeLog-2024"))   ? RELEASE_C23
           : file_exists(path_join(arena, source->root, "ChangeLog-2023")) ? RELEASE_STRICT
                                                                           : 0;
}

const char *dialect_of_user(const SuiteToolchain *toolchain, TestLanguage language) {
    const char *chosen = NULL;
    VECTOR_EACH (flag, &toolchain->flags)
        if (tests_chooses_standard(*flag, language))
            chosen = *flag;
    return chosen;
}

// Whether the flag makes an error of this warning, or of a group such as -Wimplicit that holds it.
static bool dialect_flag_refuses(const char *flag, const char *warning) {
    if (!text_starts_with(flag, "-Werror="))
        return false;
    flag += strlen("-Werror=");
    return text_starts_with(warning, flag) && (!warning[strlen(flag)] || warning[strlen(flag)] == '-');
}

static bool dialect_user_refuses(const SuiteToolchain *toolchain, const struct Habit *habit) {
    VECTOR_EACH (flag, &toolchain->flags) {
        if (text_equal(*flag, "-pedantic-errors") || text_equal(*flag, "-fno-permissive"))
            return true;
        for (size_t i = 0; i < COUNT_OF(habit->warnings) && habit->warnings[i]; i++)
            if (dialect_flag_refuses(*flag, habit->warnings[i]))
                return true;
    }
    return false;
}

// Adds the flag to the probe if its program needs that, and compiles with it.
static void dialect_try(Prober *prober, CompilerProbe *probe, const char *flag) {
    if (probe_succeeds(prober, probe))
        return;
    VECTOR_PUSH(prober->context->arena, &probe->flags, flag);
    probe->flags.count -= !probe_succeeds(prober, probe);
}

static TextList dialect_flags_from(const TextList *flags, size_t first) {
    size_t count = flags->count - first;
    return count ? (TextList){flags->items + first, count, count} : (TextList){0};
}

Dialect dialect_choose(Prober *prober, const SuiteSource *source) {
    Arena *arena = prober->context->arena;
    long release = dialect_release(arena, source);
    const char *standard = dialect_of_user(prober->toolchain, TEST_LANGUAGE_C);
    CompilerProbe probe = {TEST_LANGUAGE_C, TEST_GOAL_COMPILE, BEFORE_C23, {0}};
    // A probe lacks the flags of the opt set.
    if (standard)
        VECTOR_PUSH(arena, &probe.flags, standard);
    else if (release < RELEASE_C23)
        dialect_try(prober, &probe, "-std=gnu17");
    Dialect dialect = {.flags = dialect_flags_from(&probe.flags, standard != NULL), .release = release};
    for (const struct Habit *habit = HABITS; habit < HABITS + COUNT_OF(HABITS); habit++) {
        probe.program = habit->program;
        for (size_t i = 0; i < COUNT_OF(habit->warnings) && habit->warnings[i]; i++)
            if (!dialect_user_refuses(prober->toolchain, habit))
                dialect_try(prober, &probe, text_format(arena, "-Wno-error=%s", habit->warnings[i]));
    }
    dialect.permissive_flags = dialect_flags_from(&probe.flags, standard != NULL);
    if (release < RELEASE_STRICT)
        dialect.flags = dialect.permissive_flags;
    return dialect;
}
