#include "runner/toolchain/hosted.h"

#include "runner/toolchain/driver.h"
#include "suites/common/gcc_build.h"
#include "support/command.h"

#include <string.h>

bool hosted_goes_without_compiler(const Resolver *resolver) {
    const Configuration *configuration = resolver->configuration;
    const TextList *cc = &configuration->settings->cc;
    return configuration->tool && !harness_tool_is_gcc(configuration->tool) && cc->count == 1 &&
           text_equal(cc->items[0], "cc") && !command_find(resolver->arena, "cc");
}

bool hosted_resolve_tools(Resolver *resolver) {
    Configuration *configuration = resolver->configuration;
    const TextList *cc = &configuration->drivers[TEST_LANGUAGE_C];
    if (!cc->count)
        configuration_name_compiler(resolver->arena, configuration, configuration->tool, NULL);
    configuration->machine =
        cc->count ? text_trim(resolver->arena, probe_ask_tool(resolver->context, cc, "-dumpmachine")) : "";
    if (!*configuration->machine)
        configuration->machine = resolver->target->triple;
    if (text_equal(configuration->tool, "g++") && !configuration->drivers[TEST_LANGUAGE_CXX].count)
        return error_set(resolver->error,
                         "--tool g++ needs a C++ compiler beside %s; install it, or name it with --cxx",
                         cc->items[0]);
    if (!text_equal(configuration->tool, "gfortran"))
        return true;
    configuration->fortran = driver_guess_sibling(resolver->arena, cc, SIBLING_FORTRAN);
    if (!configuration->fortran.count)
        return error_set(resolver->error,
                         "--tool gfortran needs a gfortran beside %s; install it, or name it with --cc",
                         cc->items[0]);
    resolver_record(resolver, "Fortran compiler", &configuration->fortran,
                    probe_ask_tool(resolver->context, &configuration->fortran, "--version"));
    return true;
}

const Target *hosted_own_target(Context *context, const ToolSettings *settings) {
    Arena *arena = &context->arena;
    TextList cc = driver_complete(arena, &settings->cc);
    cc.items[0] = command_find(arena, cc.items[0]);
    const char *machine = cc.items[0] ? text_trim(arena, probe_ask_tool(context, &cc, "-dumpmachine")) : "";
    size_t length = strcspn(machine, "-") + 1;
    VECTOR_EACH (target, &context->catalog.targets)
        if (text_equal(target->triple, machine) ||
            (target->native &&
             (!*machine || (strstr(machine, "linux") && strncmp(machine, target->triple, length) == 0))))
            return target;
    const char *key = text_format(arena, "target %s", machine);
    if (*machine && !table_get(&context->answers, key))
        table_put(arena, &context->answers, key,
                  arena_copy(arena, &(Target){machine, machine, .slowdown = 1}, sizeof(Target)));
    return table_get(&context->answers, key);
}

const ToolSettings *hosted_settings_for_source(Arena *arena, const ToolSettings *settings,
                                               const char *source) {
    const char *build = source ? gcc_build_at(arena, source) : NULL;
    if (!build)
        return settings;
    ToolSettings *own = arena_copy(arena, settings, sizeof *own);
    own->cc = text_list_of(arena, build);
    return own;
}
