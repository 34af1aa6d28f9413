#include "runner/toolchain/driver.h"

#include "suites/common/gcc_build.h"
#include "support/command.h"

#include <string.h>

TextList driver_guess_sibling(Arena *arena, const TextList *cc, Sibling sibling) {
    static const char *const NAMES[][3] = {{"clang", "clang++", "flang"}, {"gcc", "g++", "gfortran"},
                                           {"xgcc", "xg++", "gfortran"},  {"cc", "c++", "gfortran"},
                                           {"g++", "g++", "gfortran"},    {"gfortran", "g++", "gfortran"}};
    TextList driver = {0};
    const char *name = path_name(cc->items[0]);
    for (size_t i = 0; i < COUNT_OF(NAMES) && !driver.count; i++) {
        const char *found = strstr(name, NAMES[i][0]);
        if (!found || (found > name && found[-1] != '-'))
            continue;
        const char *path =
            command_find(arena, text_format(arena, "%.*s%s%s", (int)(found - cc->items[0]), cc->items[0],
                                            NAMES[i][sibling], found + strlen(NAMES[i][0])));
        for (size_t word = 0; path && word < cc->count; word++)
            VECTOR_PUSH(arena, &driver, word ? cc->items[word] : path);
    }
    return driver;
}

static bool driver_has_prefix(Arena *arena, const TextList *driver, const char *build) {
    VECTOR_EACH (word, driver) {
        const char *named = text_starts_with(*word, "-B")
                                ? gcc_build_of_driver(arena, path_join(arena, *word + strlen("-B"), "xgcc"))
                                : NULL;
        if (named && text_equal(named, build))
            return true;
    }
    return false;
}

TextList driver_complete(Arena *arena, const TextList *given) {
    TextList driver = {0};
    if (!given->count)
        return driver;
    // A program on PATH comes before a directory of its name, such as a build's gcc.
    const char *first = given->items[0],
               *build = command_find(arena, first) ? NULL : gcc_build_at(arena, first);
    VECTOR_PUSH(arena, &driver, build ? path_join(arena, build, "xgcc") : first);
    for (size_t i = 1; i < given->count; i++) {
        const char *word = given->items[i];
        if (text_equal(word, "-B") && i + 1 < given->count)
            word = text_format(arena, "-B%s", given->items[++i]);
        const char *place = text_starts_with(word, "-B") ? word + strlen("-B") : "";
        if (*place && *place != '/' && file_is_directory(place))
            word = text_format(arena, "-B%s%s", path_absolute(arena, place),
                               text_ends_with(path_absolute(arena, place), "/") ? "" : "/");
        VECTOR_PUSH(arena, &driver, word);
    }
    build = gcc_build_of_driver(arena, driver.items[0]);
    if (!build || driver_has_prefix(arena, &driver, build))
        return driver;
    // Without it, the driver would start an installed cc1.
    TextList whole = {0};
    text_list_add(arena, &whole, driver.items[0], text_format(arena, "-B%s/", build), NULL);
    text_list_append(arena, &whole, &(TextList){driver.items + 1, driver.count - 1, 0});
    return whole;
}

static const char *driver_ask(Resolver *resolver, const TextList *driver, const char *question) {
    return text_trim(resolver->arena, probe_ask_tool(resolver->context, driver, question));
}

void driver_add_built_cxx_library(Resolver *resolver) {
    Arena *arena = resolver->arena;
    TextList *cxx = &resolver->configuration->drivers[TEST_LANGUAGE_CXX], script = {0};
    const char *build = cxx->count ? gcc_build_of_driver(arena, cxx->items[0]) : NULL;
    if (!build)
        return;
    const char *library = text_format(arena, "%s/%s/%s/libstdc++-v3", path_directory(arena, build),
                                      driver_ask(resolver, cxx, "-dumpmachine"),
                                      driver_ask(resolver, cxx, "-print-multi-directory"));
    const char *objects = path_join(arena, library, "src/.libs");
    if (!file_is_directory(objects))
        return;
    text_list_add(arena, &script, "/bin/sh", path_join(arena, library, "scripts/testsuite_flags"), NULL);
    command_split(arena, driver_ask(resolver, &script, "--build-includes"), cxx, &(Error){""});
    text_list_add(arena, cxx, text_format(arena, "-B%s/", objects),
                  text_format(arena, "-Wl,-rpath,%s:%s", objects, build), NULL);
}
