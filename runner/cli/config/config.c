// Turns the sections of the configuration files into checked values.
#include "runner/cli/config/config.h"

#include "runner/cli/config/value.h"
#include "support/command.h"
#include "support/spelling.h"

#include <limits.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { CONFIG_EMULATOR_SLOWDOWN = 10 };

// The first failure sticks, so that a section is read as a plain list of its keys.
typedef struct ConfigReader {
    Arena *arena;
    Catalog *catalog;
    Ini ini;
    bool failed;
    Error *error;
} ConfigReader;

static void config_check(ConfigReader *reader, const IniEntry *entry, bool succeeded) {
    if (succeeded)
        return;
    reader->failed = true;
    error_set(reader->error, "%s: %s", entry->place, reader->error->message);
}

static const IniEntry *config_optional(ConfigReader *reader, const IniSection *section, const char *key) {
    return reader->failed || !ini_value(section, key) ? NULL : ini_entry(section, key);
}

static const IniEntry *config_required(ConfigReader *reader, const IniSection *section, const char *key) {
    const IniEntry *entry = NULL;
    reader->failed = reader->failed || !ini_require(section, key, &entry, reader->error);
    return reader->failed ? NULL : entry;
}

static const char *config_base(ConfigReader *reader, const IniEntry *entry) {
    return path_directory(reader->arena, entry->file);
}

// For a value that is about to be split into words.
static const char *config_expand(ConfigReader *reader, const IniEntry *entry) {
    const char *boards = path_join(reader->arena, reader->catalog->prefix, "lib/tcrun/boards");
    return text_replace(reader->arena, entry->written, "{boards}", command_quote_word(reader->arena, boards));
}

static TextList config_words(ConfigReader *reader, const IniSection *section, const char *key) {
    TextList words = {0};
    const IniEntry *entry = config_optional(reader, section, key);
    if (entry)
        config_check(reader, entry,
                     command_split(reader->arena, config_expand(reader, entry), &words, reader->error));
    return words;
}

static TextList config_command(ConfigReader *reader, const IniEntry *entry) {
    TextList words = {0};
    if (entry)
        config_check(reader, entry,
                     value_read_command(reader->arena, config_expand(reader, entry),
                                        config_base(reader, entry), &words, reader->error));
    return words;
}

static unsigned config_count(ConfigReader *reader, const IniSection *section, const char *key) {
    unsigned count = 0;
    const IniEntry *entry = config_required(reader, section, key);
    if (entry)
        config_check(reader, entry, value_read_count(entry->value, &count, reader->error));
    return count;
}

static double config_number(ConfigReader *reader, const IniSection *section, const char *key, double number) {
    const IniEntry *entry = config_optional(reader, section, key);
    if (entry)
        config_check(reader, entry, value_read_number(entry->value, &number, reader->error));
    return number;
}

static bool config_flag(ConfigReader *reader, const IniSection *section, const char *key, bool flag) {
    const IniEntry *entry = config_optional(reader, section, key);
    if (entry)
        config_check(reader, entry, value_read_flag(entry->value, &flag, reader->error));
    return flag;
}

// In the installed tree or in the build tree.
static const char *config_own_runtime(ConfigReader *reader, const char *name) {
    const char *built = text_format(reader->arena, "%s/runtime/%s", reader->catalog->prefix, name);
    return file_exists(built) ? built
                              : text_format(reader->arena, "%s/lib/tcrun/%s", reader->catalog->prefix, name);
}

// A bare name is one of ours.
static const char *config_runtime(ConfigReader *reader, const IniEntry *entry) {
    if (!entry)
        return NULL;
    Arena *arena = reader->arena;
    if (strchr(entry->value, '/'))
        return path_absolute(arena, value_read_path(arena, entry->value, config_base(reader, entry)));
    return config_own_runtime(reader, entry->value);
}

static TargetSandbox config_sandbox(ConfigReader *reader, const IniSection *section, const Target *target) {
    const char *triple = ini_value(section, "sandbox-triple");
    if (!ini_value(section, "sandbox") || !target->translator)
        return (TargetSandbox){0};
    return (TargetSandbox){
        ini_value(section, "sandbox"), triple ? triple : target->triple,
        config_own_runtime(reader, text_format(reader->arena, "szrt_sandbox_%s.a", target->translator)),
        config_own_runtime(reader, text_format(reader->arena, "sandbox_%s.ld", target->translator))};
}

// Only an earlier target can be the model, which rules out cycles.
static void config_inherit(ConfigReader *reader, IniSection *section) {
    const IniEntry *like = config_optional(reader, section, "like");
    if (!like)
        return;
    if (catalog_target(reader->arena, reader->catalog, like->value, like->place, reader->error))
        section->parent = ini_section(&reader->ini, "target", like->value);
    else
        reader->failed = true;
}

static void config_read_run_prefix(ConfigReader *reader, const IniSection *section, Target *target) {
    target->run_prefix = config_command(reader, config_optional(reader, section, "run-under"));
    if (target->run_prefix.count || target->native)
        return;
    const IniEntry *emulator = config_optional(reader, section, "emulator"),
                   *simulator = config_optional(reader, section, "simulator");
    target->is_simulated = simulator && !emulator;
    target->run_prefix = config_command(reader, emulator ? emulator : simulator);
}

static void config_read_target(ConfigReader *reader, IniSection *section) {
    config_inherit(reader, section);
    config_required(reader, section, "triple");
    Target target = {.name = section->name,
                     .triple = ini_value(section, "triple"),
                     .translator = ini_value(section, "translator"),
                     .packages = ini_value(section, "packages")};
    target.elf_machine = config_count(reader, section, "elf-machine");
    target.elf_bits = config_count(reader, section, "elf-bits");
    target.is_gcc_only = config_flag(reader, section, "gcc-only", false);
    target.has_cxx_library = config_flag(reader, section, "cxx-library", true);
    target.clang.compile = config_words(reader, section, "clang-flags");
    target.clang.link = config_words(reader, section, "clang-link-flags");
    target.gcc.compile = config_words(reader, section, "gcc-flags");
    target.gcc.link = config_words(reader, section, "gcc-link-flags");
    target.llc_flags = config_words(reader, section, "llc-flags");
    target.runtime = config_runtime(reader, config_optional(reader, section, "runtime"));
    target.assembler = config_command(reader, config_optional(reader, section, "assembler"));
    target.mattrs = config_words(reader, section, "mattrs");
    target.qemu_cpu = ini_value(section, "qemu-cpu");
    target.sandbox = config_sandbox(reader, section, &target);
    struct utsname system;
    const IniEntry *defaults = config_optional(reader, section, "compiler-defaults");
    if (defaults)
        config_check(reader, defaults,
                     value_read_flag(defaults->value, &target.has_hosted_defaults, reader->error));
    TextList hosts = config_words(reader, section, "hosts");
    target.native = uname(&system) == 0 && text_list_contains(&hosts, system.machine);
    config_read_run_prefix(reader, section, &target);
    target.slowdown =
        config_number(reader, section, "slowdown", target.native ? 1 : CONFIG_EMULATOR_SLOWDOWN);
    VECTOR_PUSH(reader->arena, &reader->catalog->targets, target);
}

static void config_read_opt(ConfigReader *reader, IniSection *section) {
    static const char *const NAMES[OPT_NONE] = {"clang", "llc", "translator", "cc"};
    Opt opt = {.name = section->name, .flags = config_words(reader, section, "flags")};
    const IniEntry *tool = config_required(reader, section, "tool");
    if (!tool)
        return;
    TextList valid = {0};
    for (; opt.tool < OPT_NONE && !text_equal(NAMES[opt.tool], tool->value); opt.tool++)
        VECTOR_PUSH(reader->arena, &valid, NAMES[opt.tool]);
    config_check(
        reader, tool,
        opt.tool < OPT_NONE ||
            error_set(reader->error, "%s", spelling_unknown(reader->arena, "tool", tool->value, &valid)));
    VECTOR_PUSH(reader->arena, &reader->catalog->opts, opt);
}

static void config_read_mattr(ConfigReader *reader, IniSection *section) {
    Mattr mattr = {.name = section->name, .qemu_cpu = ini_value(section, "qemu-cpu")};
    mattr.clang_flags = config_words(reader, section, "clang-flags");
    mattr.gcc_flags = config_words(reader, section, "gcc-flags");
    mattr.llc_flags = config_words(reader, section, "llc-flags");
    VECTOR_PUSH(reader->arena, &reader->catalog->mattrs, mattr);
}

static void config_read_toolchain(ConfigReader *reader, IniSection *section) {
    NamedToolchain toolchain = {.name = section->name};
    toolchain.cc = config_command(reader, config_required(reader, section, "cc"));
    toolchain.cxx = config_command(reader, config_optional(reader, section, "cxx"));
    toolchain.driver = config_command(reader, config_optional(reader, section, "driver"));
    toolchain.flags.compile = config_words(reader, section, "cflags");
    toolchain.flags.link = config_words(reader, section, "ldflags");
    VECTOR_PUSH(reader->arena, &reader->catalog->toolchains, toolchain);
}

static void config_read_suite(ConfigReader *reader, IniSection *section) {
    Arena *arena = reader->arena;
    SuiteSettings *suite =
        catalog_suite(arena, reader->catalog, section->name, section->place, reader->error);
    if (!suite) {
        reader->failed = true;
        return;
    }
    const IniEntry *source = config_optional(reader, section, "source");
    if (source)
        suite->source = value_read_source(arena, source->value, config_base(reader, source));
    suite->timeout = config_number(reader, section, "timeout", suite->timeout);
    suite->needs = config_words(reader, section, "needs");
    suite->packages = ini_value(section, "packages");
    VECTOR_EACH (entry, &section->entries) {
        if (reader->failed || !text_equal(entry->key, "option"))
            continue;
        config_check(reader, entry,
                     strchr(entry->value, '=') || error_set(reader->error, "write option = KEY=VALUE"));
        VECTOR_PUSH(arena, &suite->options, entry->value);
    }
}

static const struct {
    const char *kind, *keys;
    void (*read)(ConfigReader *reader, IniSection *section);
} SECTIONS[] = {
    {"target",
     "like triple elf-machine elf-bits hosts clang-flags clang-link-flags llc-flags gcc-flags gcc-link-flags "
     "emulator simulator run-under slowdown translator runtime assembler mattrs qemu-cpu sandbox "
     "sandbox-triple gcc-only cxx-library compiler-defaults packages",
     config_read_target},
    {"opt", "tool flags", config_read_opt},
    {"mattr", "clang-flags gcc-flags llc-flags qemu-cpu", config_read_mattr},
    {"toolchain", "cc cxx driver cflags ldflags", config_read_toolchain},
    {"suite", "source timeout option needs packages", config_read_suite},
};

static bool config_load_file(ConfigReader *reader, const char *path) {
    Arena *arena = reader->arena;
    IniKind kinds[COUNT_OF(SECTIONS) + 1] = {{.kind = "run"}};
    const Option *option;
    for (size_t i = 0; (option = option_at(i)); i++) {
        if (option->uses & FOR_CONFIG)
            VECTOR_PUSH(arena, &kinds[0].keys, option->name);
        if (option_repeats(option))
            VECTOR_PUSH(arena, &kinds[0].repeatable_keys, option->name);
    }
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++)
        kinds[i + 1] = (IniKind){SECTIONS[i].kind, true, text_split(arena, SECTIONS[i].keys, ' '),
                                 text_split(arena, "option", ' ')};
    return ini_load(arena, path, kinds, COUNT_OF(kinds), &reader->ini, reader->error);
}

static bool config_read_settings(ConfigReader *reader, Settings *settings) {
    const IniSection *section = ini_section(&reader->ini, "run", "");
    for (size_t i = 0; section && i < section->entries.count; i++)
        if (!settings_assign_entry(reader->arena, settings, &section->entries.items[i], LAYER_FILE,
                                   reader->error))
            return false;
    return true;
}

bool config_load(Arena *arena, const char *prefix, const char *path, Catalog *catalog, Settings *settings,
                 Error *error) {
    *catalog = (Catalog){.prefix = prefix, .data_directory = path_join(arena, prefix, "share/tcrun")};
    const Suite *suite;
    for (size_t i = 0; (suite = suite_at(i)); i++)
        VECTOR_PUSH(arena, &catalog->suites,
                    (SuiteSettings){
                        .suite = suite, .step_name = suite->step_name, .timeout = suite->timeout_seconds});
    ConfigReader reader = {.arena = arena, .catalog = catalog, .error = error};
    if (!config_load_file(&reader,
                          path_join(arena, catalog->data_directory, "runner/cli/config/builtin.ini")))
        return error_set(error, "%s; tcrun is not fully installed: run 'make' or 'make install'",
                         error->message);
    if (path && !config_load_file(&reader, path))
        return false;
    VECTOR_EACH (section, &reader.ini)
        for (size_t i = 0; i < COUNT_OF(SECTIONS) && !reader.failed; i++)
            if (text_equal((*section)->kind, SECTIONS[i].kind))
                SECTIONS[i].read(&reader, *section);
    VECTOR_PUSH(arena, &catalog->mattrs, (Mattr){.name = MATTR_BASE});
    return !reader.failed && config_read_settings(&reader, settings);
}

bool config_find_prefix(Arena *arena, const char **prefix, Error *error) {
    char program[PATH_MAX] = "";
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        return error_set_system(error, "cannot find where tcrun is installed: /proc/self/exe");
    *prefix = path_directory(arena, path_directory(arena, program));
    return true;
}
