#include "runner/toolchain/fortran.h"

#include "runner/toolchain/driver.h"
#include "runner/toolchain/resolver.h"
#include "suites/common/compiler_name.h"

#include <string.h>

static TextList fortran_choose(Resolver *resolver) {
    Arena *arena = resolver->arena;
    const Configuration *configuration = resolver->configuration;
    if (configuration->settings->fc.count)
        return driver_complete(arena, &configuration->settings->fc);
    TextList cc = text_list_of(arena, configuration->drivers[TEST_LANGUAGE_C].items[0]);
    TextList sibling = driver_guess_sibling(arena, &cc, SIBLING_FORTRAN);
    if (sibling.count)
        return driver_complete(arena, &sibling);
    return text_list_of(arena, text_format(arena, "%s-gfortran", resolver->target->triple));
}

// It need not be of the C compiler's family, so it has link flags of its own.
static void fortran_aim(Resolver *resolver, const char *version) {
    Arena *arena = resolver->arena;
    Configuration *configuration = resolver->configuration;
    DriverFlags flags = {0};
    if (compiler_family_of(version) == COMPILER_GCC) {
        flags.link = resolver->target->gcc.link;
        text_list_append(arena, &flags.compile, &resolver->target->gcc.compile);
        text_list_append(arena, &flags.compile, &configuration->mattr->gcc_flags);
    } else if (strstr(version, "flang")) {
        flags = (DriverFlags){resolver_clang_flags(resolver), resolver->target->clang.link};
        text_list_append(arena, &flags.compile, &configuration->mattr->clang_flags);
    }
    text_list_append(arena, &configuration->fortran, &flags.compile);
    text_list_append(arena, &configuration->fortran_link_flags, &flags.link);
    text_list_append(arena, &configuration->fortran_link_flags, &configuration->settings->ldflags);
}

bool fortran_resolve(Context *context, Configuration *configuration, Error *error) {
    static const char ROLE[] = "Fortran compiler";
    Resolver resolver = {context, &context->arena, configuration, configuration->target, error};
    if (configuration->fortran.count)
        return true;
    TextList wanted = fortran_choose(&resolver);
    if (!resolver_locate(&resolver, ROLE, &wanted, "install gfortran, or name one with --fc",
                         &configuration->fortran))
        return false;
    const char *version = probe_ask_tool(context, &configuration->fortran, "--version");
    fortran_aim(&resolver, version);
    resolver_record(&resolver, ROLE, &configuration->fortran, version);
    return true;
}
