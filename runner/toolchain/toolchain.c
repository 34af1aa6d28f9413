// Builds the command prefixes of a configuration from the settings, its target and its opts.
#include "runner/toolchain/toolchain.h"

#include "runner/toolchain/assembly.h"
#include "runner/toolchain/driver.h"
#include "runner/toolchain/hosted.h"
#include "runner/toolchain/llvm.h"
#include "runner/toolchain/resolver.h"
#include "suites/common/compiler_name.h"
#include "suites/common/tests.h"
#include "support/command.h"

#include <string.h>
#include <xxhash.h>

// A hosted testsuite expects the compiler's own defaults, and a board of the user's brings its own flags.
static bool toolchain_keeps_defaults(const Configuration *configuration) {
    if (configuration->board && !harness_board_is_own(configuration->board))
        return true;
    return (configuration->board || configuration->settings->is_as_hosted) &&
           configuration->target->has_hosted_defaults;
}

// Vendors differ, but the processor must agree, and so must having Linux.
static bool toolchain_suits(Resolver *resolver, const TextList *cc) {
    const char *triple = resolver->target->triple;
    const char *machine = probe_ask_tool(resolver->context, cc, "-dumpmachine");
    size_t length = strcspn(triple, "-");
    return strcspn(machine, "-\n") == length && strncmp(machine, triple, length) == 0 &&
           !strstr(machine, "-linux") == !strstr(triple, "-linux");
}

static void toolchain_aim_clang(Resolver *resolver) {
    const Configuration *configuration = resolver->configuration;
    if (!toolchain_keeps_defaults(configuration) ||
        !toolchain_suits(resolver, &configuration->drivers[TEST_LANGUAGE_C]))
        resolver_add_flags(resolver,
                           &(DriverFlags){resolver_clang_flags(resolver), resolver->target->clang.link});
    resolver_add_flags(resolver, &(DriverFlags){.compile = resolver->configuration->mattr->clang_flags});
}

static void toolchain_aim_gcc(Resolver *resolver) {
    if (!toolchain_keeps_defaults(resolver->configuration))
        resolver_add_flags(resolver, &resolver->target->gcc);
    resolver_add_flags(resolver, &(DriverFlags){.compile = resolver->configuration->mattr->gcc_flags});
}

// A GCC has one target, so a bare name stands for its cross version where needed: of the same release, or
// of any if the name asks for none. A path, or a command with flags of its own such as -m32, is taken at its
// word.
static bool toolchain_choose_cross_gcc(Resolver *resolver, const TextList *wanted, const char *version,
                                       TextList *gcc) {
    Arena *arena = resolver->arena;
    const Target *target = resolver->target;
    if (wanted->count != 1 || strchr(wanted->items[0], '/') || toolchain_suits(resolver, gcc))
        return true;
    const char *name = compiler_name_of(arena, version);
    const char *same = text_format(arena, "%s-%s", target->triple, name),
               *any = text_format(arena, "%s-gcc", target->triple);
    bool takes_any = (text_equal(wanted->items[0], "gcc") || text_equal(wanted->items[0], "cc")) &&
                     !command_find(arena, same) && (target->is_gcc_only || command_find(arena, any));
    TextList cross = text_list_of(arena, takes_any ? any : same);
    const char *packages =
        takes_any && target->packages ? target->packages : text_format(arena, "%s-%s", name, target->triple);
    return resolver_locate(resolver, "compiler", &cross,
                           text_format(arena, "install %s, or name a cross compiler with --cc", packages),
                           gcc);
}

static bool toolchain_allow_clang(Resolver *resolver) {
    return !resolver->target->is_gcc_only ||
           error_set(resolver->error,
                     "the target %s is set up only for GCC; use --cc gcc, with a set such as O2",
                     resolver->target->name);
}

static TextList toolchain_expand(Resolver *resolver, const TextList *words) {
    TextList expanded = {0};
    VECTOR_EACH (word, words)
        VECTOR_PUSH(resolver->arena, &expanded,
                    text_replace(resolver->arena, *word, "{triple}", resolver->target->triple));
    return expanded;
}

static NamedToolchain toolchain_requested(Resolver *resolver) {
    const ToolSettings *settings = resolver->configuration->settings;
    NamedToolchain chosen = {.cc = settings->cc};
    VECTOR_EACH (named, &resolver->context->catalog.toolchains)
        if (settings->cc.count == 1 && text_equal(settings->cc.items[0], named->name))
            chosen = *named;
    chosen.cc = toolchain_expand(resolver, &chosen.cc);
    chosen.cc = driver_complete(resolver->arena, &chosen.cc);
    chosen.driver = toolchain_expand(resolver, &chosen.driver);
    chosen.cxx = toolchain_expand(resolver, settings->cxx.count ? &settings->cxx : &chosen.cxx);
    chosen.cxx = driver_complete(resolver->arena, &chosen.cxx);
    return chosen;
}

// Finds the C and C++ drivers, and aims them at the target if we know how.
static bool toolchain_resolve_drivers(Resolver *resolver, const TextList *wanted_cc,
                                      const TextList *wanted_cxx, const char *role, const char **name) {
    TextList *drivers = resolver->configuration->drivers;
    TextList *cc = &drivers[TEST_LANGUAGE_C], *cxx = &drivers[TEST_LANGUAGE_CXX];
    const char *remedy = strchr(wanted_cc->items[0], ',') ? "for several compilers, repeat --cc"
                         : file_is_directory(wanted_cc->items[0])
                             ? "name the program in that directory, such as bin/gcc"
                             : "install it, or correct --cc";
    if (!resolver_locate(resolver, role, wanted_cc, remedy, cc))
        return false;
    const char *version = probe_ask_tool(resolver->context, cc, "--version");
    CompilerFamily family = compiler_family_of(version);
    if ((family == COMPILER_GCC && !toolchain_choose_cross_gcc(resolver, wanted_cc, version, cc)) ||
        (family == COMPILER_CLANG && !toolchain_allow_clang(resolver)))
        return false;
    if (!wanted_cxx->count)
        *cxx = driver_guess_sibling(resolver->arena, cc, SIBLING_CXX);
    else if (!resolver_locate(resolver, "C++ compiler", wanted_cxx, "install it, or correct --cxx", cxx))
        return false;
    version = probe_ask_tool(resolver->context, cc, "--version");
    *name = compiler_name_of(resolver->arena, version);
    if (family == COMPILER_CLANG)
        toolchain_aim_clang(resolver);
    else if (family == COMPILER_GCC)
        toolchain_aim_gcc(resolver);
    else if (!configuration_has_base_mattr(resolver->configuration))
        return error_set(resolver->error,
                         "--mattr applies to clang and GCC; give '%s' its flags with --cflags",
                         wanted_cc->items[0]);
    if (!resolver->configuration->tool && !resolver->configuration->settings->is_as_hosted)
        driver_add_built_cxx_library(resolver);
    resolver_record(resolver, role, cc, version);
    return true;
}

// The driver's link flags stand, whatever the compiler would have liked.
static bool toolchain_resolve_assembly_driver(Resolver *resolver, const TextList *wanted) {
    Configuration *configuration = resolver->configuration;
    Configuration own = {.settings = configuration->settings,
                         .target = configuration->target,
                         .mattr = configuration->mattr,
                         .platform.kind = configuration->platform.kind,
                         .label = configuration->label,
                         .tools = configuration->tools,
                         .tool_uses = configuration->tool_uses};
    Resolver inner = {resolver->context, resolver->arena, &own, resolver->target, resolver->error};
    const char *name;
    if (!toolchain_resolve_drivers(&inner, wanted, &(TextList){0}, "driver", &name))
        return false;
    memcpy(configuration->platform.linkers, own.drivers, sizeof own.drivers);
    configuration->platform.link_flags = own.platform.link_flags;
    configuration->tools = own.tools;
    configuration->tool_uses = own.tool_uses;
    configuration->writes_assembly = true;
    if (!own.drivers[TEST_LANGUAGE_CXX].count)
        configuration->drivers[TEST_LANGUAGE_CXX].count = 0;
    return true;
}

// Flags inside --cc are flags too. -B only says where a build tree is, which may differ from night to night.
static TextList toolchain_own_cflags(Arena *arena, const NamedToolchain *toolchain) {
    TextList flags = {0};
    bool has_begun = false;
    for (size_t i = 1; i < toolchain->cc.count; i++) {
        const char *word = toolchain->cc.items[i];
        has_begun |= *word == '-';
        if (text_starts_with(word, "-B"))
            i += !word[strlen("-B")];
        else if (has_begun)
            VECTOR_PUSH(arena, &flags, word);
    }
    text_list_append(arena, &flags, &toolchain->flags.compile);
    return flags;
}

static bool toolchain_resolve_whole(Resolver *resolver) {
    Configuration *configuration = resolver->configuration;
    NamedToolchain chosen = toolchain_requested(resolver);
    const char *name;
    if (!toolchain_resolve_drivers(resolver, &chosen.cc, &chosen.cxx, "compiler", &name) ||
        (chosen.driver.count && !toolchain_resolve_assembly_driver(resolver, &chosen.driver)))
        return false;
    configuration_name_compiler(resolver->arena, configuration,
                                chosen.name ? chosen.name
                                : name      ? name
                                            : path_name(chosen.cc.items[0]),
                                configuration->settings->labels.cc);
    configuration->compiler_is_chosen = true;
    resolver_add_flags(resolver, &chosen.flags);
    TextList cflags = toolchain_own_cflags(resolver->arena, &chosen);
    resolver_record_flags(resolver, "its cflags", &cflags);
    resolver_record_flags(resolver, "its ldflags", &chosen.flags.link);
    return true;
}

static bool toolchain_join_drivers(Resolver *resolver) {
    Arena *arena = resolver->arena;
    Configuration *configuration = resolver->configuration;
    for (size_t language = 0; language < COUNT_OF(configuration->drivers); language++) {
        if (!configuration->drivers[language].count)
            continue;
        TextList driver = {0};
        text_list_append(arena, &driver, &configuration->platform.linkers[language]);
        text_list_append(arena, &driver, &configuration->platform.link_flags);
        const char *commands =
            text_format(arena, "%s\n%s", command_quote(arena, &configuration->drivers[language]),
                        command_quote(arena, &driver));
        const char *path = text_format(arena, "%s/driver-%016llx", resolver->context->site->scratch_directory,
                                       (unsigned long long)XXH3_64bits(commands, strlen(commands)));
        configuration->whole_drivers[language] = text_list_of(arena, path);
        if (!assembly_write_driver(arena, path, &configuration->drivers[language], &driver, resolver->error))
            return false;
    }
    return true;
}

static bool toolchain_resolve_clang(Resolver *resolver) {
    Configuration *configuration = resolver->configuration;
    TextList *cc = &configuration->drivers[TEST_LANGUAGE_C];
    if (!toolchain_allow_clang(resolver) || !resolver_locate_llvm(resolver, "compiler", "clang", cc) ||
        !resolver_locate_llvm(resolver, "bitcode linker", "llvm-link", &configuration->bitcode_linker))
        return false;
    const char *version = probe_ask_tool(resolver->context, cc, "--version");
    const char *name = compiler_name_of(resolver->arena, version);
    configuration->compiler_is_chosen = llvm_is_chosen(resolver->context, configuration->settings);
    configuration_name_compiler(resolver->arena, configuration, name ? name : "clang",
                                configuration->settings->labels.llvm);
    configuration->drivers[TEST_LANGUAGE_CXX] = driver_guess_sibling(resolver->arena, cc, SIBLING_CXX);
    toolchain_aim_clang(resolver);
    resolver_record(resolver, "compiler", cc, version);
    resolver_record(resolver, "bitcode linker", &configuration->bitcode_linker,
                    probe_ask_tool(resolver->context, &configuration->bitcode_linker, "--version"));
    return true;
}

static bool toolchain_resolve_llc(Resolver *resolver, const char *role, TextList *llc) {
    if (!resolver_locate_llvm(resolver, role, "llc", llc))
        return false;
    const char *version = probe_ask_tool(resolver->context, llc, "--version");
    text_list_append(resolver->arena, llc, &resolver->target->llc_flags);
    text_list_append(resolver->arena, llc, &resolver->configuration->mattr->llc_flags);
    resolver_record(resolver, role, llc, version);
    return true;
}

static bool toolchain_resolve_assembler(Resolver *resolver) {
    const Target *target = resolver->target;
    TextList *assembler = &resolver->configuration->assembler;
    if (text_equal(resolver->configuration->filetype, FILETYPE_OBJECT))
        return true;
    if (!target->assembler.count)
        return error_set(resolver->error, "--filetype=%s needs the key 'assembler' in [target %s]",
                         resolver->configuration->filetype, target->name);
    if (!resolver_locate(resolver, "assembler", &target->assembler, "install the target's binutils",
                         assembler))
        return false;
    resolver_record(resolver, "assembler", assembler,
                    probe_ask_tool(resolver->context, assembler, "--version"));
    return true;
}

static bool toolchain_resolve_translator(Resolver *resolver) {
    Arena *arena = resolver->arena;
    Configuration *configuration = resolver->configuration;
    TextList wanted = configuration->settings->translator, *translator = &configuration->back_end;
    if (!wanted.count)
        wanted = text_list_of(arena, path_join(arena, resolver->context->catalog.prefix, "bin/tcrun-sz"));
    if (!resolver_locate(resolver, "translator", &wanted, "build it with 'make', or correct --translator",
                         translator))
        return false;
    const char *version = probe_ask_tool(resolver->context, translator, "-version");
    VECTOR_PUSH(arena, translator, text_format(arena, "-target=%s", resolver->target->translator));
    if (configuration->platform.kind->translator_flag)
        VECTOR_PUSH(arena, translator, configuration->platform.kind->translator_flag);
    if (!configuration_has_base_mattr(configuration))
        VECTOR_PUSH(arena, translator, text_format(arena, "-mattr=%s", configuration->mattr->name));
    resolver_record(resolver, "translator", translator, version);
    return true;
}

// The driver knows which linker and C library it will use. It echoes a name that it cannot find.
static bool toolchain_resolve_linker(Resolver *resolver) {
    static const char CHOICE[] = "-fuse-ld=";
    Arena *arena = resolver->arena;
    const TextList *cc = &resolver->configuration->platform.linkers[TEST_LANGUAGE_C];
    const char *name = "ld";
    VECTOR_EACH (flag, &resolver->configuration->platform.link_flags)
        if (text_starts_with(*flag, CHOICE))
            name = text_format(arena, "%s%s", strchr(*flag, '/') ? "" : "ld.", *flag + strlen(CHOICE));
    const char *answer =
        probe_ask_tool(resolver->context, cc, text_format(arena, "-print-prog-name=%s", name));
    TextList wanted = text_list_of(arena, text_trim(arena, answer)), linker;
    if (!*answer)
        return true;
    if (!resolver_locate(resolver, "linker", &wanted, "install it (lld, or binutils)", &linker))
        return text_equal(name, "ld");
    resolver_record(resolver, "linker", &linker, probe_ask_tool(resolver->context, &linker, "--version"));
    const char *library =
        text_trim(arena, probe_ask_tool(resolver->context, cc, "-print-file-name=libc.so.6"));
    if (*library == '/' &&
        !step_record_tool(&(StepRecord){.tools = resolver->configuration->tools}, "C library"))
        resolver_record_file(resolver, "C library", library);
    return true;
}

static bool toolchain_resolve_compiler(Resolver *resolver) {
    Configuration *configuration = resolver->configuration;
    Platform *platform = &configuration->platform;
    if (!(configuration->back ? toolchain_resolve_clang(resolver) : toolchain_resolve_whole(resolver)))
        return false;
    const TextList *cxx = &configuration->drivers[TEST_LANGUAGE_CXX];
    if (cxx->count)
        resolver_record(resolver, "C++ compiler", cxx, "");
    resolver_record_flags(resolver, "cflags", &configuration->settings->cflags);
    resolver_record_flags(resolver, "ldflags", &configuration->settings->ldflags);
    text_list_append(resolver->arena, &platform->link_flags, &configuration->settings->ldflags);
    if (configuration->writes_assembly)
        return toolchain_join_drivers(resolver);
    memcpy(platform->linkers, configuration->drivers, sizeof configuration->drivers);
    platform->probe_link_flags = platform->link_flags;
    return true;
}

static bool toolchain_resolve_back_ends(Resolver *resolver) {
    Configuration *configuration = resolver->configuration;
    return (!configuration_uses(configuration, OPT_LLC) ||
            toolchain_resolve_llc(resolver, "back end", &configuration->back_end)) &&
           (!configuration->needs_reference ||
            toolchain_resolve_llc(resolver, "reference", &configuration->reference)) &&
           toolchain_resolve_assembler(resolver) &&
           (!configuration_uses(configuration, OPT_TRANSLATOR) || toolchain_resolve_translator(resolver));
}

bool toolchain_resolve(Context *context, Configuration *configuration, bool will_run, Error *error) {
    Resolver resolver = {context, &context->arena, configuration, configuration->target, error};
    const PlatformKind *kind = configuration->platform.kind;
    if (configuration_uses(configuration, OPT_NONE))
        return true;
    if (kind->translator_flag) {
        Configuration *host = arena_copy(&context->arena, configuration, sizeof *configuration);
        host->platform.kind = &PLATFORM_SYSTEM;
        configuration->platform.host = host;
        if (!toolchain_resolve(context, host, will_run, error))
            return false;
    }
    return (hosted_goes_without_compiler(&resolver) ||
            (toolchain_resolve_compiler(&resolver) && toolchain_resolve_back_ends(&resolver) &&
             kind->resolve_link(&resolver) && toolchain_resolve_linker(&resolver))) &&
           (!configuration->tool || hosted_resolve_tools(&resolver)) &&
           (!will_run || (configuration->board && !harness_board_is_own(configuration->board)) ||
            kind->resolve_run(&resolver));
}

void toolchain_record_harness(Context *context, Configuration *configuration, const char *name,
                              const char *program) {
    Resolver resolver = {context, &context->arena, configuration, configuration->target, NULL};
    TextList command = text_list_of(&context->arena, program);
    configuration_name_compiler(&context->arena, configuration, name, NULL);
    resolver_record(&resolver, name, &command, probe_ask_tool(context, &command, "--version"));
}

void toolchain_record_cmake_options(Context *context, Configuration *configuration, const TextList *options) {
    Resolver resolver = {context, &context->arena, configuration, configuration->target, NULL};
    TextList words = {0};
    // The toolchain is named after its C compiler alone. The directory may differ from night to night.
    if (configuration->settings->fc.count)
        text_list_add(&context->arena, &words, "--fc", path_name(configuration->settings->fc.items[0]), NULL);
    text_list_append(&context->arena, &words, options);
    if (!step_record_tool(&(StepRecord){.tools = configuration->tools}, STEP_ROLE_CMAKE))
        resolver_record_flags(&resolver, STEP_ROLE_CMAKE, &words);
}

// The suites look at one word at a time.
static TextList toolchain_all_flags(Arena *arena, const Configuration *configuration) {
    TextList flags = {0};
    text_list_append(arena, &flags, &configuration->drivers[TEST_LANGUAGE_C]);
    text_list_append(arena, &flags, &configuration->front->flags);
    text_list_append(arena, &flags, &configuration->settings->cflags);
    for (size_t i = 1; i < flags.count; i++)
        if (text_equal(flags.items[i - 1], "--std"))
            flags.items[i] = text_format(arena, "-std=%s", flags.items[i]);
    return flags;
}

static TextList toolchain_suite_driver(Arena *arena, const Configuration *configuration,
                                       TestLanguage language) {
    TextList driver = {0};
    text_list_append(
        arena, &driver,
        &(configuration->writes_assembly ? configuration->whole_drivers : configuration->drivers)[language]);
    if (driver.count)
        text_list_append(arena, &driver, &configuration->settings->cflags);
    return tests_flags_for(arena, &driver, language);
}

SuiteToolchain toolchain_for_suites(Arena *arena, const Configuration *configuration) {
    const Platform *platform = &configuration->platform;
    SuiteToolchain toolchain = {.arch = configuration->target->name,
                                .triple = platform->kind->triple(configuration->target),
                                .compiler = configuration->compiler,
                                .cc = toolchain_suite_driver(arena, configuration, TEST_LANGUAGE_C),
                                .cxx = toolchain_suite_driver(arena, configuration, TEST_LANGUAGE_CXX),
                                .link_flags = platform->probe_link_flags,
                                .run_prefix = platform->run_prefix,
                                .optimization = "-O0",
                                .flags = toolchain_all_flags(arena, configuration),
                                .has_back_end = configuration->back != NULL,
                                .is_cmake_set = text_equal(configuration->front->name, OPTSET_CMAKE),
                                .fortran_link_flags = configuration->fortran_link_flags,
                                .tool = configuration->tool,
                                .board = configuration->board,
                                .machine = configuration->machine,
                                .fortran = configuration->fortran,
                                .is_wrapped = platform->is_wrapped};
    VECTOR_EACH (flag, &configuration->front->flags)
        if (text_starts_with(*flag, "-O"))
            toolchain.optimization = *flag;
    if (platform->host) {
        SuiteToolchain host = toolchain_for_suites(arena, platform->host);
        toolchain.host = arena_copy(arena, &host, sizeof host);
    }
    return toolchain;
}
