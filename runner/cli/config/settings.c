// The option table, and turning text into the fields of Settings.
#include "runner/cli/config/settings.h"

#include "runner/cli/config/compilers.h"
#include "runner/cli/config/value.h"
#include "support/command.h"
#include "support/size.h"
#include "support/spelling.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    SINGLE_RUNS = FOR_RUN | FOR_BOT,
    RUNS = SINGLE_RUNS | FOR_AB,
    TRIES = RUNS | FOR_TRIAGE | FOR_BISECT,
    BUILDS = TRIES | FOR_BUILD,
    TOOLS = BUILDS | FOR_DOCTOR,
    HISTORY = FOR_COMPARE | FOR_TREND | FOR_REPORT | FOR_MERGE | FOR_PRUNE,
    EXCHANGE = FOR_EXPORT | FOR_IMPORT | FOR_UPLOAD,
    ALL = TOOLS | FOR_SPLICE | FOR_SHOW | FOR_ACCEPT | HISTORY | EXCHANGE,
};

#define AT(field) offsetof(Settings, field)

// In the order of --help, which gathers neighbours with the same heading.
static const Option OPTIONS[] = {
    {"arch", 0, OPTION_LIST, AT(archs), TOOLS | FOR_CONFIG | FOR_STEP, "Matrix", "LIST",
     "x86-32, x86-64, arm, arm64, riscv64, or targets from tcrun.ini", NULL},
    {"opt", 0, OPTION_LIST, AT(opts), TOOLS | FOR_CONFIG | FOR_STEP, "Matrix", "LIST",
     "O0f, O3f crossed with O0b, O2b, O0b_sz, O2b_sz; or O0 to O3, Os for --cc", NULL},
    {"filetype", 0, OPTION_LIST, AT(filetypes), BUILDS | FOR_CONFIG | FOR_STEP, "Matrix", "LIST",
     "what the translator writes: obj, asm, iasm", "obj"},
    {"sandbox", 0, OPTION_LIST, AT(sandboxes), TOOLS | FOR_CONFIG | FOR_STEP, "Matrix", "on|off|both",
     "whether _sz sets are sandboxed", "off"},
    {"mattr", 0, OPTION_LIST, AT(mattrs), BUILDS | FOR_CONFIG | FOR_STEP, "Matrix", "LIST",
     "processor features: base, sse4.1, neon, hwdiv-arm, or one from tcrun.ini", "base"},
    {"tool", 0, OPTION_LIST, AT(plan.selection.harness.tools), RUNS | FOR_CONFIG | FOR_STEP, "Matrix", "LIST",
     "for dejagnu: gcc (the default), g++, gfortran, or another testsuite's tool", NULL},
    {"target-board", 0, OPTION_TEXTS, AT(plan.selection.harness.boards), RUNS | FOR_CONFIG | FOR_STEP,
     "Matrix", "BOARD", "for dejagnu: a board with its variations, such as 'unix{-m32,-m64}'", NULL},
    {"nightly", 0, OPTION_PATH, AT(nightly), FOR_BOT | FOR_CONFIG, "Matrix", "FILE",
     "a matrix in place of the shipped nightly.ini", NULL},

    {"llvm", 0, OPTION_TEXTS, AT(llvms), TOOLS | FOR_CONFIG | FOR_STEP, "Tools", "VERSION|DIR",
     "where clang, llc and llvm-link come from; auto follows clang on PATH; repeats", LLVM_AUTO},
    {"cc", 0, OPTION_COMPILERS, AT(ccs), TOOLS | FOR_CONFIG | FOR_STEP, "Tools", "CMD",
     "the compiler of one-step sets, or a toolchain from tcrun.ini; repeats; LABEL=CMD names a build", "cc"},
    {"cxx", 0, OPTION_COMPILERS, AT(cxxs), TOOLS | FOR_CONFIG | FOR_STEP, "Tools", "CMD",
     "its C++ compiler, if the name does not follow from --cc; one for each --cc", NULL},
    {"fc", 0, OPTION_COMMAND, AT(tools.fc), TRIES | FOR_CONFIG | FOR_STEP, "Tools", "CMD",
     "for llvm-testsuite: the Fortran compiler, if it does not follow from --cc", NULL},
    {"translator", 0, OPTION_COMMAND, AT(tools.translator), TOOLS | FOR_CONFIG | FOR_STEP, "Tools", "PATH",
     "the translator of _sz sets, in place of tcrun-sz", NULL},
    {"newlib", 0, OPTION_PATH, AT(tools.newlib), TOOLS | FOR_CONFIG | FOR_STEP, "Tools", "ARCHIVE",
     "the source of the sandbox's C library", "/usr/src/newlib/newlib-3.3.0.tar.xz"},
    {"libcxx", 0, OPTION_PATH, AT(tools.libcxx), TOOLS | FOR_CONFIG | FOR_STEP, "Tools", "DIR",
     "the source of the sandbox's C++ library (default: it has none)", NULL},
    {"run-under", 0, OPTION_COMMAND, AT(tools.run_under), TRIES | FOR_DOCTOR | FOR_CONFIG | FOR_STEP, "Tools",
     "CMD", "replace the emulator, or wrap a native run", NULL},
    {"cflags", 0, OPTION_WORDS, AT(tools.cflags), TOOLS | FOR_CONFIG | FOR_STEP, "Tools", "FLAGS",
     "more compiler flags", NULL},
    {"ldflags", 0, OPTION_WORDS, AT(tools.ldflags), TOOLS | FOR_CONFIG | FOR_STEP, "Tools", "FLAGS",
     "more link flags", NULL},
    {"cmake-cache", 'C', OPTION_TEXTS, AT(tools.cmake_caches), TRIES | FOR_CONFIG | FOR_STEP, "Tools", "FILE",
     "for llvm-testsuite: a cache file for CMake, such as cmake/caches/O3.cmake", NULL},
    {"define", 'D', OPTION_TEXTS, AT(tools.cmake_defines), TRIES | FOR_CONFIG | FOR_STEP, "Tools",
     "VAR=VALUE", "for llvm-testsuite: a variable for CMake", NULL},
    {"macro", 'D', OPTION_TEXTS, AT(macros), FOR_BUILD, "Tools", "NAME[=VALUE]", "define a macro", NULL},
    {"header-dir", 'I', OPTION_TEXTS, AT(header_directories), FOR_BUILD, "Tools", "DIR",
     "look for headers here too", NULL},
    {"library", 'l', OPTION_TEXTS, AT(libraries), FOR_BUILD, "Tools", "NAME", "link with this library", NULL},
    {"pie", 0, OPTION_FLAG, AT(pie), FOR_BUILD, "Tools", NULL, "make a position-independent program", NULL},
    {"shared", 0, OPTION_FLAG, AT(shared), FOR_BUILD, "Tools", NULL, "make a shared library", NULL},
    {"overlay", 0, OPTION_PATHS, AT(plan.overlays), TRIES | FOR_CONFIG | FOR_STEP, "Tools", "FILE",
     "more flags for single tests", NULL},

    {"filter", 0, OPTION_TEXTS, AT(plan.selection.filters),
     RUNS | FOR_ACCEPT | FOR_COMPARE | FOR_TREND | FOR_STEP, "Selection", "RE",
     "only tests whose name holds a match (POSIX extended)", NULL},
    {"filter-out", 0, OPTION_TEXTS, AT(plan.selection.excluding_filters),
     RUNS | FOR_ACCEPT | FOR_COMPARE | FOR_TREND | FOR_CONFIG | FOR_STEP, "Selection", "RE",
     "leave out tests whose name holds a match", NULL},
    {"dir", 0, OPTION_TEXTS, AT(plan.selection.directories), RUNS | FOR_STEP, "Selection", "D",
     "a directory of the suite, in place of its default set", NULL},
    {"exp", 0, OPTION_TEXTS, AT(plan.selection.harness.parts), RUNS | FOR_STEP, "Selection",
     "FILE.exp[=GLOB]", "for dejagnu: only this .exp file, and only its tests that match", NULL},
    {"runtest-flags", 0, OPTION_WORDS, AT(plan.selection.harness.flags), RUNS | FOR_CONFIG | FOR_STEP,
     "Selection", "FLAGS", "for dejagnu: what RUNTESTFLAGS would hold", NULL},
    {"failed", 0, OPTION_TEXT, AT(plan.selection.failed), SINGLE_RUNS, "Selection", "[RUN]",
     "only tests that failed in that run (default: the last), with its tools and selection", NULL},
    {"shard", 0, OPTION_TEXT, AT(plan.selection.shard), RUNS, "Selection", "K/N",
     "the Kth of N even shares, from 1", NULL},
    {"list", 0, OPTION_FLAG, AT(plan.list), SINGLE_RUNS, "Selection", NULL,
     "name the selected tests and stop", NULL},

    {"known-failures", 'x', OPTION_PATHS, AT(plan.known_failures), RUNS | FOR_ACCEPT | FOR_CONFIG | FOR_STEP,
     "Judging", "FILE", "a list of expected failures, besides the shipped ones", NULL},
    {"reason", 0, OPTION_TEXT, AT(reason), FOR_ACCEPT, "Judging", "TEXT",
     "the reason on new lines (default: how the test failed)", NULL},
    {"attributes", 0, OPTION_LIST, AT(attributes), FOR_ACCEPT, "Judging", "LIST",
     "take only failures with these attributes, and write them on every new line", NULL},
    {"dry-run", 0, OPTION_FLAG, AT(dry_run), FOR_ACCEPT | FOR_PRUNE, "Judging", NULL,
     "show the changes, and write nothing", NULL},
    {"no-default-known-failures", 0, OPTION_FLAG, AT(plan.no_default_known_failures),
     RUNS | FOR_CONFIG | FOR_STEP, "Judging", NULL, "ignore the shipped lists", NULL},
    {"check-excludes", 'c', OPTION_FLAG, AT(run.check_excludes), SINGLE_RUNS | FOR_CONFIG, "Judging", NULL,
     "fail when an expected failure passes", NULL},
    {"fail-on", 0, OPTION_LIST, AT(gates), FOR_COMPARE, "Judging", "LIST",
     "what alone gives exit 1: verdicts, METRIC=PERCENT or mean:METRIC=PERCENT", NULL},
    {"retries", 0, OPTION_COUNT, AT(run.retries), RUNS | FOR_TRIAGE | FOR_CONFIG | FOR_STEP, "Judging", "N",
     "try a failing test again; a later pass is FLAKY", NULL},
    {"max-failures", 0, OPTION_COUNT, AT(run.max_failures), SINGLE_RUNS | FOR_CONFIG, "Judging", "N",
     "stop after N unexpected results", NULL},

    {"include", 'i', OPTION_TEXTS, AT(included_symbols), FOR_BUILD | FOR_SPLICE, "Hybrids", "PATTERN",
     "take only these symbols from the translator: a whole-name RE, N or A:B", NULL},
    {"exclude", 'e', OPTION_TEXTS, AT(excluded_symbols), FOR_BUILD | FOR_SPLICE, "Hybrids", "PATTERN",
     "take these symbols from llc", NULL},

    {"reduce", 0, OPTION_FLAG, AT(reduce), FOR_TRIAGE, "Triage", NULL,
     "shrink the input of a tool that crashes or refuses", NULL},
    {"triage-budget", 0, OPTION_COUNT, AT(triage_budget), FOR_BOT | FOR_CONFIG, "Triage", "S",
     "seconds in all for triage of new failures; 0 for none", "600"},
    {"bisect", 0, OPTION_FLAG, AT(bisect), FOR_RUN, "Triage", NULL,
     "for 'git bisect run': exit 125 in place of 2, and keep out of the history", NULL},

    {"good", 0, OPTION_TEXT, AT(revisions.good), FOR_BISECT, "Revisions", "REV",
     "one with which the test passes (default: that of its last pass)", NULL},
    {"bad", 0, OPTION_TEXT, AT(revisions.bad), FOR_BISECT, "Revisions", "REV",
     "one with which it fails (default: that of the run)", NULL},
    {"repo", 0, OPTION_PATH, AT(revisions.repository), FOR_BISECT, "Revisions", "DIR",
     "the toolchain's git repository, which is only read", NULL},
    {"build", 0, OPTION_TEXT, AT(revisions.build), FOR_BISECT, "Revisions", "CMD",
     "the shell command that builds a commit, in its own checkout {}", NULL},
    {"toolchains", 0, OPTION_PATH, AT(revisions.toolchains), FOR_BISECT, "Revisions", "DIR",
     "in place of those two: a folder of built toolchains, named in version order", NULL},

    {"a", 0, OPTION_WORDS, AT(sides[0]), FOR_AB, "Sides", "OPTIONS",
     "what only the baseline has, in one string: tools, flags, matrix, --revision, SUITE=SOURCE", NULL},
    {"b", 0, OPTION_WORDS, AT(sides[1]), FOR_AB, "Sides", "OPTIONS",
     "the same for the side that is in question", NULL},
    {"cpu-time", 0, OPTION_FLAG, AT(cpu_time), FOR_AB, "Sides", NULL,
     "measure CPU time, even where instructions can be counted", NULL},

    {"budget", 0, OPTION_SECONDS, AT(budget), FOR_TRIAGE | FOR_AB | FOR_CONFIG, "Budget", "S",
     "seconds after which to stop narrowing", "600"},
    {"timeout", 0, OPTION_SECONDS, AT(limits.timeout_seconds), TRIES | FOR_CONFIG | FOR_STEP, "Limits", "S",
     "seconds for one run of a test, in place of the suite's limit", NULL},
    {"min-timeout", 0, OPTION_SECONDS, AT(limits.least_seconds), RUNS | FOR_CONFIG | FOR_STEP, "Limits", "S",
     "without --timeout, a test gets 100 times what it took before, but no less than this", "30"},
    {"compile-timeout", 0, OPTION_SECONDS, AT(limits.tool.seconds), TOOLS | FOR_CONFIG | FOR_STEP, "Limits",
     "S", "seconds for one run of a tool", "600"},
    {"output-limit", 0, OPTION_SIZE, AT(limits.tool.output_bytes), TRIES | FOR_CONFIG | FOR_STEP, "Limits",
     "SIZE", "what one test or tool may print", "256M"},
    {"file-limit", 0, OPTION_SIZE, AT(limits.tool.file_bytes), BUILDS | FOR_CONFIG | FOR_STEP, "Limits",
     "SIZE", "what it may write to files", "1G"},
    {"memory-limit", 0, OPTION_SIZE, AT(limits.tool.memory_bytes), BUILDS | FOR_CONFIG | FOR_STEP, "Limits",
     "SIZE", "the resident memory that it may use", "4G"},

    {"concurrency", 'j', OPTION_COUNT, AT(engine.concurrency), TOOLS | FOR_CONFIG, "Work", "N",
     "jobs at once (default: one per processor)", NULL},
    {"samples", 0, OPTION_COUNT, AT(run.samples), SINGLE_RUNS | FOR_CONFIG | FOR_STEP, "Work", "N",
     "time each passing test N times, with nothing else running", NULL},
    {"no-cache", 0, OPTION_FLAG, AT(engine.no_cache), BUILDS | FOR_CONFIG, "Work", NULL,
     "neither reuse nor keep the work of jobs", NULL},
    {"no-warm", 0, OPTION_FLAG, AT(engine.no_warm), BUILDS | FOR_CONFIG, "Work", NULL,
     "start every tool afresh, and link through the driver", NULL},
    {"cache-dir", 0, OPTION_PATH, AT(engine.cache_directory), TOOLS | FOR_CONFIG, "Work", "DIR",
     "where the work of jobs and suites is kept (default: ~/.cache/tcrun)", NULL},
    {"cache-size", 0, OPTION_SIZE, AT(engine.cache_size), BUILDS | FOR_CONFIG, "Work", "SIZE",
     "the most that the work of jobs may take there", "4G"},
    {"keep-env", 0, OPTION_LIST, AT(engine.kept_variables), TOOLS | FOR_CONFIG, "Work", "LIST",
     "more environment variables that tools and tests may see", NULL},
    {"config", 0, OPTION_PATH, AT(config), ALL, "Work", "FILE", "read this in place of ./tcrun.ini", NULL},

    {"db", 0, OPTION_PATH, AT(database), ALL | FOR_CONFIG, "Record", "FILE", "the results database",
     ".tcrun/results.db"},
    {"revision", 0, OPTION_TEXT, AT(revision), RUNS | EXCHANGE | FOR_CONFIG, "Record", "R",
     "the revision of the toolchain under test", NULL},
    {"machine", 0, OPTION_TEXT, AT(machine), RUNS | EXCHANGE | FOR_TREND | FOR_MERGE | FOR_CONFIG, "Record",
     "NAME", "the machine's name (a run's default: the host name)", NULL},
    {"keep", 0, OPTION_COUNT, AT(kept_runs), FOR_PRUNE, "Record", "N", "delete all but the newest N runs",
     NULL},
    {"older-than", 0, OPTION_COUNT, AT(kept_days), FOR_PRUNE, "Record", "DAYS",
     "delete the runs that started longer ago", NULL},
    {"pin", 0, OPTION_LIST, AT(pinned_runs), FOR_PRUNE, "Record", "RUN", "keep this run until it is unpinned",
     NULL},
    {"unpin", 0, OPTION_LIST, AT(unpinned_runs), FOR_PRUNE, "Record", "RUN", "let this run be deleted again",
     NULL},

    {"format", 0, OPTION_TEXT, AT(format), FOR_EXPORT, "Exchange", "F", "lit, junit, sum, lnt or csv", NULL},
    {"as", 0, OPTION_TEXTS, AT(columns), FOR_IMPORT, "Exchange", "COLUMN=VALUE",
     "the suite, toolchain, arch, optset, cflags, ldflags or status of the results", NULL},
    {"lnt-url", 0, OPTION_TEXT, AT(lnt_url), FOR_UPLOAD | FOR_CONFIG, "Exchange", "URL",
     "an LNT server, or its endpoint ending in /submitRun or /runs", NULL},
    {"replace", 0, OPTION_FLAG, AT(replace), FOR_UPLOAD, "Exchange", NULL,
     "overwrite the server's run of the same machine and revision", NULL},
    {"upload-timeout", 0, OPTION_SECONDS, AT(upload_timeout), FOR_UPLOAD | FOR_CONFIG, "Exchange", "S",
     "seconds for one attempt", "600"},
    {"upload-retries", 0, OPTION_COUNT, AT(upload_retries), FOR_UPLOAD | FOR_CONFIG, "Exchange", "N",
     "further attempts after a failure that may pass", "3"},

    {"output", 'o', OPTION_PATH, AT(output), FOR_BUILD | FOR_SPLICE | FOR_TRIAGE | FOR_EXPORT | FOR_REPORT,
     "Output", "PATH", "where to write", NULL},
    {"revision-url", 0, OPTION_TEXT, AT(revision_url), FOR_REPORT | FOR_CONFIG, "Output", "URL",
     "the web page of a range of revisions, with {from} and {to}", NULL},
    {"annotate", 0, OPTION_TEXT, AT(run.annotate), SINGLE_RUNS, "Output", "[CI]",
     "print steps for buildbot (if no CI is named), github or gitlab", NULL},
    {"json", 0, OPTION_FLAG, AT(json),
     TRIES | FOR_SHOW | FOR_DOCTOR | FOR_COMPARE | FOR_TREND | FOR_MERGE | FOR_PRUNE | FOR_IMPORT |
         FOR_UPLOAD,
     "Output", NULL, "print JSON, and nothing else, on standard output", NULL},
    {"markdown", 0, OPTION_FLAG, AT(markdown), FOR_AB, "Output", NULL,
     "print text for a pull request, and nothing else, on standard output", NULL},
    {"raw", 0, OPTION_FLAG, AT(raw), FOR_SHOW, "Output", NULL, "print only a test's logs, byte for byte",
     NULL},
    {"verbose", 'v', OPTION_FLAG, AT(verbose), ALL, "Output", NULL, "show every result, tool and command",
     NULL},
    {"quiet", 'q', OPTION_FLAG, AT(quiet), BUILDS, "Output", NULL, "show only failures and the last line",
     NULL},
    {"color", 0, OPTION_TEXT, AT(color), ALL | FOR_CONFIG, "Output", "WHEN", "auto, always or never", "auto"},
    {"heartbeat", 0, OPTION_SECONDS, AT(heartbeat), TRIES | FOR_CONFIG, "Output", "S",
     "seconds between progress lines when not on a terminal", "30"},
    {"help", 'h', OPTION_FLAG, AT(help), ALL, "Output", NULL, "show this help", NULL},
};

static const struct {
    const char *option, *values, *implied;
} CHOICES[] = {
    {"filetype", "obj asm iasm", NULL},
    {"sandbox", "on off both", "on"},
    {"failed", NULL, "last"},
    {"annotate", "buildbot github gitlab", "buildbot"},
    {"color", "auto always never", "always"},
};

TextList option_choices(Arena *arena, const Option *option) {
    for (size_t i = 0; i < COUNT_OF(CHOICES); i++)
        if (text_equal(CHOICES[i].option, option->name) && CHOICES[i].values)
            return text_split(arena, CHOICES[i].values, ' ');
    return (TextList){0};
}

const char *option_implied_value(const Option *option) {
    for (size_t i = 0; i < COUNT_OF(CHOICES); i++)
        if (text_equal(CHOICES[i].option, option->name))
            return CHOICES[i].implied;
    return option->type == OPTION_FLAG ? "yes" : NULL;
}

const Option *option_at(size_t index) {
    return index < COUNT_OF(OPTIONS) ? &OPTIONS[index] : NULL;
}

const Option *option_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
        if (text_equal(OPTIONS[i].name, name))
            return &OPTIONS[i];
    return NULL;
}

bool option_repeats(const Option *option) {
    return option->type >= OPTION_TEXTS;
}

bool option_is_split(const Option *option) {
    return option->type == OPTION_COMMAND || option->type == OPTION_WORDS || option->type == OPTION_COMPILERS;
}

SettingOrigin settings_origin(const Settings *settings, const char *option_name) {
    const SettingOrigin *origin = table_get(&settings->origins, option_name);
    return origin ? *origin : (SettingOrigin){LAYER_DEFAULT, option_name, ""};
}

static bool settings_read(Arena *arena, OptionType type, const char *value, const char *base, void *field,
                          Error *error) {
    if (!*value && type != OPTION_WORDS)
        return error_set(error, "the value is empty");
    if (type == OPTION_PATH || type == OPTION_PATHS)
        value = value_read_path(arena, value, base);
    TextList *list = field;
    switch (type) {
    case OPTION_FLAG: return value_read_flag(value, field, error);
    case OPTION_COUNT: return value_read_count(value, field, error);
    case OPTION_SECONDS: return value_read_number(value, field, error);
    case OPTION_SIZE: return size_read(value, field, error);
    case OPTION_COMMAND:
        return value_read_command(arena, value, base, list, error) &&
               (list->count || error_set(error, "the command is empty"));
    case OPTION_COMPILERS: return compilers_read_command(arena, value, base, list, error);
    case OPTION_LIST: return value_read_list(arena, value, list, error);
    case OPTION_WORDS: return command_split(arena, value, list, error);
    case OPTION_TEXT:
    case OPTION_PATH: *(const char **)field = value; break;
    case OPTION_TEXTS:
    case OPTION_PATHS: VECTOR_PUSH(arena, list, value); break;
    }
    return true;
}

static bool settings_check_choice(Arena *arena, const Option *option, void *field, Error *error) {
    TextList valid = option_choices(arena, option);
    TextList given = option_repeats(option) ? *(TextList *)field : (TextList){field, 1, 0};
    for (size_t i = 0; valid.count && i < given.count; i++)
        if (!text_list_contains(&valid, given.items[i]))
            return error_set(error, "%s", spelling_unknown(arena, "value", given.items[i], &valid));
    return true;
}

// Were the last to win, a green run would be taken for a verdict on both.
static bool settings_check_single(const Settings *settings, const Option *option, SettingOrigin origin,
                                  Error *error) {
    bool says_what_is_tested = text_equal(option->heading, "Tools") ||
                               text_equal(option->heading, "Matrix") || text_equal(option->name, "shard");
    return !says_what_is_tested || option_repeats(option) || origin.layer != LAYER_COMMAND_LINE ||
           settings_origin(settings, option->name).layer != LAYER_COMMAND_LINE ||
           error_set(error, "--%s is given twice, and a run takes only one; make a run for each",
                     option->name);
}

static bool settings_store(Arena *arena, Settings *settings, const Option *option, const char *value,
                           SettingOrigin origin, Error *error) {
    void *field = (char *)settings + option->offset;
    if (!settings_check_single(settings, option, origin, error))
        return false;
    if (option_repeats(option) && settings_origin(settings, option->name).layer != origin.layer)
        *(TextList *)field = (TextList){0};
    table_put(arena, &settings->origins, option->name, arena_copy(arena, &origin, sizeof origin));
    if (field == &settings->plan.selection.excluding_filters)
        settings->plan.selection.excluding_place = origin.place;
    if (field == &settings->llvms && *value)
        return compilers_read_llvm(arena, value, origin.base, field, error) ||
               error_set(error, "%s: %s", origin.place, error->message);
    // Any other is looked for in the suite.
    if (field == &settings->tools.cmake_caches && *value &&
        file_exists(value_read_path(arena, value, origin.base)) &&
        !file_is_directory(value_read_path(arena, value, origin.base)))
        value = path_absolute(arena, value_read_path(arena, value, origin.base));
    return (settings_read(arena, option->type, value, origin.base, field, error) &&
            settings_check_choice(arena, option, field, error)) ||
           error_set(error, "%s: %s", origin.place, error->message);
}

// Some of CMake's variables are other spellings of our own options.
static bool settings_define(Arena *arena, Settings *settings, const Option *option, const char *definition,
                            SettingOrigin origin, Error *error) {
    static const struct {
        const char *variable, *option;
    } ALIASES[] = {{"CMAKE_C_COMPILER", "cc"},
                   {"CMAKE_CXX_COMPILER", "cxx"},
                   {"CMAKE_Fortran_COMPILER", "fc"},
                   {"TEST_SUITE_SUBDIRS", "dir"},
                   {"TEST_SUITE_RUN_UNDER", "run-under"}};
    const char *variable = text_copy_range(arena, definition, strcspn(definition, ":=")),
               *equals = strchr(definition, '=');
    if (!*variable || !equals)
        return error_set(error, "%s: write VAR=VALUE, not '%s'", origin.place, definition);
    if (!settings_store(arena, settings, option, definition, origin, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(ALIASES); i++) {
        if (!text_equal(variable, ALIASES[i].variable))
            continue;
        settings->tools.cmake_defines.count--;
        const Option *alias = option_find(ALIASES[i].option);
        TextList values = alias->type == OPTION_TEXTS ? text_split(arena, equals + 1, ';')
                                                      : text_list_of(arena, equals + 1);
        VECTOR_EACH (value, &values)
            if (**value && !settings_store(arena, settings, alias, *value, origin, error))
                return false;
    }
    return true;
}

bool settings_assign(Arena *arena, Settings *settings, const Option *option, const char *value,
                     SettingOrigin origin, Error *error) {
    return (option->offset == AT(tools.cmake_defines) ? settings_define : settings_store)(
        arena, settings, option, value, origin, error);
}

bool settings_assign_entry(Arena *arena, Settings *settings, const IniEntry *entry, SettingLayer layer,
                           Error *error) {
    const Option *option = option_find(entry->key);
    return settings_assign(arena, settings, option, option_is_split(option) ? entry->written : entry->value,
                           (SettingOrigin){layer, entry->place, path_directory(arena, entry->file)}, error);
}

void settings_take(Arena *arena, Settings *settings, const Settings *from, const Option *option) {
    static const size_t SIZES[] = {
        [OPTION_FLAG] = sizeof(bool),         [OPTION_COUNT] = sizeof(unsigned),
        [OPTION_SECONDS] = sizeof(double),    [OPTION_SIZE] = sizeof(size_t),
        [OPTION_TEXT] = sizeof(const char *), [OPTION_PATH] = sizeof(const char *)};
    SettingOrigin origin = settings_origin(from, option->name);
    memcpy((char *)settings + option->offset, (const char *)from + option->offset,
           option->type < COUNT_OF(SIZES) ? SIZES[option->type] : sizeof(TextList));
    table_put(arena, &settings->origins, option->name, arena_copy(arena, &origin, sizeof origin));
}

Settings *settings_copy(Arena *arena, const Settings *settings) {
    Settings *copy = arena_copy(arena, settings, sizeof *settings);
    copy->origins = (Table){0};
    for (size_t i = 0; option_at(i); i++)
        settings_take(arena, copy, settings, option_at(i));
    return copy;
}

bool settings_choose_tools(const Settings *settings) {
    for (const Option *option = OPTIONS; option < OPTIONS + COUNT_OF(OPTIONS); option++)
        if (text_equal(option->heading, "Tools") &&
            settings_origin(settings, option->name).layer == LAYER_COMMAND_LINE)
            return true;
    return false;
}

bool settings_assign_defaults(Arena *arena, Settings *settings, Error *error) {
    for (const Option *option = OPTIONS; option < OPTIONS + COUNT_OF(OPTIONS); option++) {
        SettingOrigin origin = {LAYER_DEFAULT, text_format(arena, "--%s", option->name), ""};
        if (option->preset && !settings_assign(arena, settings, option, option->preset, origin, error))
            return false;
    }
    return true;
}

bool settings_assign_environment(Arena *arena, Settings *settings, Error *error) {
    for (const Option *option = OPTIONS; option < OPTIONS + COUNT_OF(OPTIONS); option++) {
        char *variable = text_format(arena, "TCRUN_%s", option->name);
        for (char *next = variable; *next; next++)
            *next = (char)(*next == '-' ? '_' : toupper((unsigned char)*next));
        const char *value = option->uses & FOR_CONFIG ? getenv(variable) : NULL;
        SettingOrigin origin = {LAYER_ENVIRONMENT, variable, ""};
        if (value && *value && !settings_assign(arena, settings, option, value, origin, error))
            return false;
    }
    return true;
}
