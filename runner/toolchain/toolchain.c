// Builds the command prefixes of a configuration from the settings, its target and its opts.
#include "runner/toolchain/toolchain.h"

#include "runner/toolchain/assembly.h"
#include "runner/toolchain/identity.h"
#include "runner/toolchain/llvm.h"
#include "runner/toolchain/platform/sandbox.h"
#include "support/command.h"

#include <assert.h>
#include <string.h>

typedef struct Resolver {
    Context *context;
    Arena *arena;
    Configuration *configuration;
    const Target *target;
    Error *error;
} Resolver;

static TextList toolchain_word(Arena *arena, const char *word) {
    TextList words = {0};
    VECTOR_PUSH(arena, &words, word);
    return words;
}

// Copies `wanted` with the full path of its program.
static bool toolchain_locate(Resolver *resolver, const char *role, const TextList *wanted, const char *remedy,
                             TextList *command) {
    assert(wanted->count);
    const char *path = command_find(resolver->arena, wanted->items[0]);
    *command = (TextList){0};
    if (!path) {
        error_set(resolver->error, "cannot find the %s '%s' for %s; %s", role, wanted->items[0],
                  resolver->configuration->label, remedy);
        return false;
    }
    VECTOR_PUSH(resolver->arena, command, path);
    for (size_t i = 1; i < wanted->count; i++)
        VECTOR_PUSH(resolver->arena, command, wanted->items[i]);
    return true;
}

static void toolchain_record(Resolver *resolver, const char *role, const TextList *command,
                             const char *version) {
    Arena *arena = resolver->arena;
    ToolUse use = {role, .digest = identity_digest(arena, resolver->context->cache, command->items[0])};
    text_list_append(arena, &use.command, command);
    VECTOR_PUSH(arena, &resolver->configuration->tool_uses, use);
    VECTOR_PUSH(arena, &resolver->configuration->tools,
                (ToolRecord){role, context_hide(resolver->context, command_quote(arena, command)),
                             identity_version_line(arena, version), use.digest});
}

static void toolchain_record_file(Resolver *resolver, const char *role, const char *path) {
    TextList file = toolchain_word(resolver->arena, path);
    toolchain_record(resolver, role, &file, "");
}

// The user's flags change what is tested as much as a new tool does.
static void toolchain_record_flags(Resolver *resolver, const char *role, const TextList *flags) {
    if (flags->count)
        VECTOR_PUSH(resolver->arena, &resolver->configuration->tools,
                    (ToolRecord){role, context_hide(resolver->context, command_quote(resolver->arena, flags)),
                                 "", ""});
}

static bool toolchain_locate_llvm(Resolver *resolver, const char *role, const char *name, TextList *command) {
    Arena *arena = resolver->arena;
    const char *llvm = llvm_in_use(resolver->context), *remedy = llvm_remedy(arena, llvm);
    if (!llvm)
        return error_set(resolver->error, "cannot find a complete LLVM for %s; %s",
                         resolver->configuration->label, remedy);
    TextList wanted = toolchain_word(arena, llvm_tool(arena, llvm, name));
    return toolchain_locate(resolver, role, &wanted, remedy, command);
}

// The C++ driver that goes with a C one, by the usual naming; empty if there is none.
static TextList toolchain_guess_cxx(Arena *arena, const TextList *cc) {
    static const char *const NAMES[][2] = {{"clang", "clang++"}, {"gcc", "g++"}, {"cc", "c++"}};
    TextList cxx = {0};
    const char *name = path_name(cc->items[0]);
    for (size_t i = 0; i < COUNT_OF(NAMES) && !cxx.count; i++) {
        const char *found = strstr(name, NAMES[i][0]);
        if (!found || (found > name && found[-1] != '-'))
            continue;
        const char *path =
            command_find(arena, text_format(arena, "%.*s%s%s", (int)(found - cc->items[0]), cc->items[0],
                                            NAMES[i][1], found + strlen(NAMES[i][0])));
        for (size_t word = 0; path && word < cc->count; word++)
            VECTOR_PUSH(arena, &cxx, word ? cc->items[word] : path);
    }
    return cxx;
}

static void toolchain_add_flags(Resolver *resolver, const DriverFlags *flags) {
    Configuration *configuration = resolver->configuration;
    for (size_t language = 0; language < COUNT_OF(configuration->drivers); language++)
        if (configuration->drivers[language].count)
            text_list_append(resolver->arena, &configuration->drivers[language], &flags->compile);
    text_list_append(resolver->arena, &configuration->link_flags, &flags->link);
}

// For the target's base processor.
static DriverFlags toolchain_clang_flags(Resolver *resolver) {
    Arena *arena = resolver->arena;
    const char *aim = text_format(arena, "--target=%s", configuration_triple(resolver->configuration));
    DriverFlags flags = {.compile = toolchain_word(arena, aim)};
    text_list_append(arena, &flags.compile, &resolver->target->clang.compile);
    if (!resolver->configuration->is_sandboxed)
        flags.link = resolver->target->clang.link;
    return flags;
}

static void toolchain_aim_clang(Resolver *resolver) {
    DriverFlags flags = toolchain_clang_flags(resolver);
    toolchain_add_flags(resolver, &flags);
    toolchain_add_flags(resolver, &(DriverFlags){.compile = resolver->configuration->mattr->clang_flags});
}

static void toolchain_aim_gcc(Resolver *resolver) {
    toolchain_add_flags(resolver, &resolver->target->gcc);
    toolchain_add_flags(resolver, &(DriverFlags){.compile = resolver->configuration->mattr->gcc_flags});
}

static bool toolchain_is_base(const Configuration *configuration) {
    return text_equal(configuration->mattr->name, option_find("mattr")->preset);
}

static bool toolchain_gcc_suits(Resolver *resolver, const TextList *gcc) {
    const char *triple = resolver->target->triple;
    return strncmp(context_ask(resolver->context, gcc, "-dumpmachine"), triple, strcspn(triple, "-") + 1) ==
           0;
}

// A GCC has one target, so a bare name stands for its cross version where needed. A path, or a command
// with flags of its own such as -m32, is taken at its word.
static bool toolchain_choose_cross_gcc(Resolver *resolver, const TextList *wanted, const char *version,
                                       TextList *gcc) {
    Arena *arena = resolver->arena;
    if (wanted->count > 1 || strchr(wanted->items[0], '/') || toolchain_gcc_suits(resolver, gcc))
        return true;
    const char *triple = resolver->target->triple, *name = identity_compiler_name(arena, version);
    TextList cross = toolchain_word(arena, text_format(arena, "%s-%s", triple, name));
    const char *remedy =
        text_format(arena, "install %s-%s, or name a cross compiler with --cc", name, triple);
    return toolchain_locate(resolver, "compiler", &cross, remedy, gcc);
}

static TextList toolchain_expand(Resolver *resolver, const TextList *words) {
    TextList expanded = {0};
    VECTOR_EACH (word, words)
        VECTOR_PUSH(resolver->arena, &expanded,
                    text_replace(resolver->arena, *word, "{triple}", resolver->target->triple));
    return expanded;
}

static NamedToolchain toolchain_requested(Resolver *resolver) {
    const Settings *settings = &resolver->context->settings;
    NamedToolchain chosen = {.cc = settings->cc};
    VECTOR_EACH (named, &resolver->context->config.toolchains)
        if (settings->cc.count == 1 && text_equal(settings->cc.items[0], named->name))
            chosen = *named;
    chosen.cc = toolchain_expand(resolver, &chosen.cc);
    chosen.driver = toolchain_expand(resolver, &chosen.driver);
    chosen.cxx = toolchain_expand(resolver, settings->cxx.count ? &settings->cxx : &chosen.cxx);
    return chosen;
}

// Finds the C and C++ drivers, and aims them at the target if we know how.
static bool toolchain_resolve_drivers(Resolver *resolver, const TextList *wanted_cc,
                                      const TextList *wanted_cxx, const char *role, const char **name) {
    TextList *drivers = resolver->configuration->drivers;
    TextList *cc = &drivers[TEST_LANGUAGE_C], *cxx = &drivers[TEST_LANGUAGE_CXX];
    if (!toolchain_locate(resolver, role, wanted_cc, "install it, or correct --cc", cc))
        return false;
    const char *version = context_ask(resolver->context, cc, "--version");
    CompilerFamily family = identity_compiler_family(version);
    if (family == COMPILER_GCC && !toolchain_choose_cross_gcc(resolver, wanted_cc, version, cc))
        return false;
    if (!wanted_cxx->count)
        *cxx = toolchain_guess_cxx(resolver->arena, cc);
    else if (!toolchain_locate(resolver, "C++ compiler", wanted_cxx, "install it, or correct --cxx", cxx))
        return false;
    version = context_ask(resolver->context, cc, "--version");
    *name = identity_compiler_name(resolver->arena, version);
    if (family == COMPILER_CLANG)
        toolchain_aim_clang(resolver);
    else if (family == COMPILER_GCC)
        toolchain_aim_gcc(resolver);
    else if (!toolchain_is_base(resolver->configuration))
        return error_set(resolver->error,
                         "--mattr applies to clang and GCC; give '%s' its flags with --cflags",
                         wanted_cc->items[0]);
    toolchain_record(resolver, role, cc, version);
    return true;
}

// The driver's link flags stand, whatever the compiler would have liked.
static bool toolchain_resolve_assembly_driver(Resolver *resolver, const TextList *wanted) {
    Configuration *configuration = resolver->configuration;
    Configuration own = {.target = configuration->target,
                         .mattr = configuration->mattr,
                         .label = configuration->label,
                         .tools = configuration->tools,
                         .tool_uses = configuration->tool_uses};
    Resolver inner = {resolver->context, resolver->arena, &own, resolver->target, resolver->error};
    const char *name;
    if (!toolchain_resolve_drivers(&inner, wanted, &(TextList){0}, "driver", &name))
        return false;
    memcpy(configuration->linkers, own.drivers, sizeof own.drivers);
    configuration->link_flags = own.link_flags;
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
    configuration->compiler = chosen.name ? chosen.name : name ? name : path_name(chosen.cc.items[0]);
    configuration->compiler_is_chosen = true;
    toolchain_add_flags(resolver, &chosen.flags);
    TextList cflags = toolchain_own_cflags(resolver->arena, &chosen);
    toolchain_record_flags(resolver, "its cflags", &cflags);
    toolchain_record_flags(resolver, "its ldflags", &chosen.flags.link);
    return true;
}

static bool toolchain_join_drivers(Resolver *resolver) {
    Arena *arena = resolver->arena;
    Configuration *configuration = resolver->configuration;
    for (size_t language = 0; language < COUNT_OF(configuration->drivers); language++) {
        if (!configuration->drivers[language].count)
            continue;
        const char *path = text_format(arena, "%s/driver-%s-%s-%zu", resolver->context->scratch_directory,
                                       resolver->target->name, configuration->mattr->name, language);
        TextList driver = {0};
        text_list_append(arena, &driver, &configuration->linkers[language]);
        text_list_append(arena, &driver, &configuration->link_flags);
        configuration->whole_drivers[language] = toolchain_word(arena, path);
        if (!assembly_write_driver(arena, path, &configuration->drivers[language], &driver, resolver->error))
            return false;
    }
    return true;
}

static bool toolchain_resolve_clang(Resolver *resolver) {
    Configuration *configuration = resolver->configuration;
    TextList *cc = &configuration->drivers[TEST_LANGUAGE_C];
    if (!toolchain_locate_llvm(resolver, "compiler", "clang", cc) ||
        !toolchain_locate_llvm(resolver, "bitcode linker", "llvm-link", &configuration->bitcode_linker))
        return false;
    const char *version = context_ask(resolver->context, cc, "--version");
    const char *name = identity_compiler_name(resolver->arena, version);
    configuration->compiler = name ? name : "clang";
    configuration->compiler_is_chosen = llvm_is_chosen(resolver->context);
    configuration->drivers[TEST_LANGUAGE_CXX] = toolchain_guess_cxx(resolver->arena, cc);
    toolchain_aim_clang(resolver);
    toolchain_record(resolver, "compiler", cc, version);
    toolchain_record(resolver, "bitcode linker", &configuration->bitcode_linker,
                     context_ask(resolver->context, &configuration->bitcode_linker, "--version"));
    return true;
}

static bool toolchain_resolve_llc(Resolver *resolver, const char *role, TextList *llc) {
    if (!toolchain_locate_llvm(resolver, role, "llc", llc))
        return false;
    const char *version = context_ask(resolver->context, llc, "--version");
    text_list_append(resolver->arena, llc, &resolver->target->llc_flags);
    text_list_append(resolver->arena, llc, &resolver->configuration->mattr->llc_flags);
    toolchain_record(resolver, role, llc, version);
    return true;
}

static bool toolchain_resolve_assembler(Resolver *resolver) {
    const Target *target = resolver->target;
    TextList *assembler = &resolver->configuration->assembler;
    if (text_equal(resolver->configuration->filetype, option_find("filetype")->preset))
        return true;
    if (!target->assembler.count)
        return error_set(resolver->error, "--filetype=%s needs the key 'assembler' in [target %s]",
                         resolver->configuration->filetype, target->name);
    if (!toolchain_locate(resolver, "assembler", &target->assembler, "install the target's binutils",
                          assembler))
        return false;
    toolchain_record(resolver, "assembler", assembler,
                     context_ask(resolver->context, assembler, "--version"));
    return true;
}

static bool toolchain_resolve_translator(Resolver *resolver) {
    Arena *arena = resolver->arena;
    const Context *context = resolver->context;
    TextList wanted = context->settings.translator, *translator = &resolver->configuration->back_end;
    if (!wanted.count)
        wanted = toolchain_word(arena, path_join(arena, context->config.prefix, "bin/tcrun-sz"));
    if (!toolchain_locate(resolver, "translator", &wanted, "build it with 'make', or correct --translator",
                          translator))
        return false;
    const char *version = context_ask(resolver->context, translator, "-version"),
               *runtime = resolver->configuration->is_sandboxed ? NULL : resolver->target->runtime;
    resolver->configuration->runtime = runtime;
    VECTOR_PUSH(arena, translator, text_format(arena, "-target=%s", resolver->target->translator));
    if (resolver->configuration->is_sandboxed)
        VECTOR_PUSH(arena, translator, "-sandbox");
    if (!toolchain_is_base(resolver->configuration))
        VECTOR_PUSH(arena, translator, text_format(arena, "-mattr=%s", resolver->configuration->mattr->name));
    toolchain_record(resolver, "translator", translator, version);
    if (!runtime)
        return true;
    toolchain_record_file(resolver, "runtime", runtime);
    return file_exists(runtime) ||
           error_set(resolver->error,
                     "cannot find the translator's runtime %s; 'make packages all' builds it", runtime);
}

// The objects are of the native ELF class whatever the triple, so the native driver links them.
static bool toolchain_resolve_sandbox(Resolver *resolver) {
    Arena *arena = resolver->arena;
    Configuration *configuration = resolver->configuration;
    LibraryTools tools = {resolver->target,
                          toolchain_word(arena, configuration->drivers[TEST_LANGUAGE_C].items[0]),
                          .translator = {0}};
    DriverFlags aim = toolchain_clang_flags(resolver);
    text_list_append(arena, &tools.compiler, &aim.compile);
    text_list_append(arena, &tools.translator, &configuration->back_end);
    tools.translator.count -= !toolchain_is_base(configuration); // -mattr
    if (!sandbox_find_runtime(resolver->target, resolver->error) ||
        !(configuration->library = library_provide(resolver->context, &tools, resolver->error))) {
        configuration->problem = text_copy(arena, resolver->error->message);
        return false;
    }
    memcpy(configuration->linkers, configuration->native->linkers, sizeof configuration->linkers);
    configuration->link_flags = sandbox_link_flags(arena, resolver->target, configuration->library);
    text_list_append(arena, &configuration->link_flags, &resolver->context->settings.ldflags);
    toolchain_add_flags(resolver, &(DriverFlags){.compile = configuration->library->header_flags});
    toolchain_record_file(resolver, "runtime", resolver->target->sandbox.runtime);
    toolchain_record_file(resolver, "C library", resolver->context->settings.newlib);
    return true;
}

// The driver knows which linker and C library it will use. It echoes a name that it cannot find.
static bool toolchain_resolve_linker(Resolver *resolver) {
    static const char CHOICE[] = "-fuse-ld=";
    Arena *arena = resolver->arena;
    const TextList *cc = &resolver->configuration->linkers[TEST_LANGUAGE_C];
    const char *name = "ld";
    VECTOR_EACH (flag, &resolver->configuration->link_flags)
        if (text_starts_with(*flag, CHOICE))
            name = text_format(arena, "%s%s", strchr(*flag, '/') ? "" : "ld.", *flag + strlen(CHOICE));
    const char *answer = context_ask(resolver->context, cc, text_format(arena, "-print-prog-name=%s", name));
    TextList wanted = toolchain_word(arena, text_trim(arena, answer)), linker;
    if (!*answer)
        return true;
    if (!toolchain_locate(resolver, "linker", &wanted, "install it (lld, or binutils)", &linker))
        return text_equal(name, "ld");
    toolchain_record(resolver, "linker", &linker, context_ask(resolver->context, &linker, "--version"));
    const char *library = text_trim(arena, context_ask(resolver->context, cc, "-print-file-name=libc.so.6"));
    if (*library == '/' && !resolver->configuration->is_sandboxed)
        toolchain_record_file(resolver, "C library", library);
    return true;
}

// The emulator then refuses instructions beyond the mattr. Other sets keep qemu's widest processor at base,
// as their flags may ask for more. The user's own -cpu comes later, and wins.
static void toolchain_choose_cpu(Resolver *resolver, TextList *prefix) {
    const Configuration *configuration = resolver->configuration;
    const char *cpu = configuration->mattr->qemu_cpu;
    if (!cpu && configuration_uses(configuration, OPT_TRANSLATOR))
        cpu = resolver->target->qemu_cpu;
    if (!cpu)
        return;
    TextList words = toolchain_word(resolver->arena, prefix->items[0]);
    VECTOR_PUSH(resolver->arena, &words, "-cpu");
    VECTOR_PUSH(resolver->arena, &words, cpu);
    for (size_t i = 1; i < prefix->count; i++)
        VECTOR_PUSH(resolver->arena, &words, prefix->items[i]);
    *prefix = words;
}

static bool toolchain_resolve_run_prefix(Resolver *resolver) {
    const Target *target = resolver->target;
    const TextList *given = &resolver->context->settings.run_under;
    const TextList *wanted = given->count ? given : &target->run_prefix;
    TextList *prefix = &resolver->configuration->run_prefix;
    if (!wanted->count)
        return target->native ||
               error_set(resolver->error,
                         "this machine cannot run %s programs; set the target's emulator, or use --run-under",
                         target->name);
    // Any other wrapper would take --version for the program to run.
    bool qemu = target_is_emulator(wanted);
    const char *role = qemu ? "emulator" : "run wrapper";
    if (!toolchain_locate(resolver, role, wanted,
                          qemu ? "install qemu-user, or use --run-under" : "correct run-under", prefix))
        return false;
    resolver->configuration->wrapped = !qemu;
    if (qemu && !given->count)
        toolchain_choose_cpu(resolver, prefix);
    TextList program = toolchain_word(resolver->arena, prefix->items[0]);
    toolchain_record(resolver, role, prefix,
                     qemu ? context_ask(resolver->context, &program, "--version") : "");
    VECTOR_LAST(&resolver->configuration->tool_uses).is_run_wrapper = !qemu;
    return true;
}

static bool toolchain_resolve_loader(Resolver *resolver) {
    Configuration *configuration = resolver->configuration;
    TextList prefix = configuration->run_prefix, *loader = &configuration->run_prefix;
    bool is_emulator = target_is_emulator(&prefix);
    if (!sandbox_find_loader(resolver->context, &prefix, is_emulator, loader, resolver->error))
        return false;
    toolchain_record_file(resolver, "loader", loader->items[is_emulator ? 0 : prefix.count]);
    sandbox_add_run_options(resolver->context, loader);
    return true;
}

static bool toolchain_resolve_native(Context *context, Configuration *configuration, bool will_run,
                                     Error *error) {
    Configuration *native = arena_copy(&context->arena, configuration, sizeof *configuration);
    native->is_sandboxed = false;
    configuration->native = native;
    return toolchain_resolve(context, native, will_run, error);
}

bool toolchain_resolve(Context *context, Configuration *configuration, bool will_run, Error *error) {
    Resolver resolver = {context, &context->arena, configuration, configuration->target, error};
    if (configuration_uses(configuration, OPT_NONE))
        return true;
    bool is_sandboxed = configuration->is_sandboxed;
    if (is_sandboxed && !toolchain_resolve_native(context, configuration, will_run, error))
        return false;
    if (!(configuration->back ? toolchain_resolve_clang(&resolver) : toolchain_resolve_whole(&resolver)))
        return false;
    const TextList *cxx = &configuration->drivers[TEST_LANGUAGE_CXX];
    if (cxx->count)
        toolchain_record(&resolver, "C++ compiler", cxx, "");
    toolchain_record_flags(&resolver, "cflags", &context->settings.cflags);
    toolchain_record_flags(&resolver, "ldflags", &context->settings.ldflags);
    text_list_append(&context->arena, &configuration->link_flags, &context->settings.ldflags);
    if (!configuration->writes_assembly)
        memcpy(configuration->linkers, configuration->drivers, sizeof configuration->drivers);
    else if (!toolchain_join_drivers(&resolver))
        return false;
    return (!configuration_uses(configuration, OPT_LLC) ||
            toolchain_resolve_llc(&resolver, "back end", &configuration->back_end)) &&
           (!configuration->is_compared ||
            toolchain_resolve_llc(&resolver, "reference", &configuration->reference)) &&
           toolchain_resolve_assembler(&resolver) &&
           (!configuration_uses(configuration, OPT_TRANSLATOR) || toolchain_resolve_translator(&resolver)) &&
           (!is_sandboxed || toolchain_resolve_sandbox(&resolver)) && toolchain_resolve_linker(&resolver) &&
           (!will_run || (toolchain_resolve_run_prefix(&resolver) &&
                          (!is_sandboxed || toolchain_resolve_loader(&resolver))));
}

void toolchain_record_harness(Context *context, Configuration *configuration, const char *name,
                              const char *program) {
    Resolver resolver = {context, &context->arena, configuration, configuration->target, NULL};
    TextList command = toolchain_word(&context->arena, program);
    configuration->compiler = name;
    toolchain_record(&resolver, name, &command, context_ask(context, &command, "--version"));
}

SuiteToolchain toolchain_for_suites(Context *context, const Configuration *configuration) {
    Arena *arena = &context->arena;
    SuiteToolchain toolchain = {.arch = configuration->target->name,
                                .triple = configuration_triple(configuration),
                                .compiler = configuration->compiler,
                                .link_flags = configuration->writes_assembly ? (TextList){0}
                                                                             : configuration->link_flags,
                                .run_prefix = configuration->run_prefix,
                                .optimization = "-O0"};
    const TextList *whole =
        configuration->writes_assembly ? configuration->whole_drivers : configuration->drivers;
    TextList *drivers[] = {[TEST_LANGUAGE_C] = &toolchain.cc, [TEST_LANGUAGE_CXX] = &toolchain.cxx};
    for (size_t language = 0; language < COUNT_OF(drivers); language++) {
        text_list_append(arena, drivers[language], &whole[language]);
        if (drivers[language]->count)
            text_list_append(arena, drivers[language], &context->settings.cflags);
    }
    VECTOR_EACH (flag, &configuration->front->flags)
        if (text_starts_with(*flag, "-O"))
            toolchain.optimization = *flag;
    if (!configuration->is_sandboxed)
        return toolchain;
    toolchain.link_flags = sandbox_probe_link_flags(arena, configuration->library);
    SuiteToolchain native = toolchain_for_suites(context, configuration->native);
    toolchain.native = arena_copy(arena, &native, sizeof native);
    return toolchain;
}
