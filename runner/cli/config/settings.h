// Every option, in one table that serves the command line, the environment, [run] and --help.
#ifndef RUNNER_CLI_CONFIG_SETTINGS_H
#define RUNNER_CLI_CONFIG_SETTINGS_H

#include "runner/plan/run.h"
#include "runner/tools/bisect/revisions.h"
#include "support/ini.h"

// Parsed once, and then never changed. Each module below the command line takes only its own part. The arena
// that was passed to settings_assign owns the contents. What is not set is zero.
typedef struct Settings {
    EngineSettings engine;
    LimitSettings limits;
    ToolSettings tools;
    PlanSettings plan;
    RunSettings run;

    // The matrix.
    TextList archs, opts, filetypes, sandboxes, mattrs;
    TextList ccs, cxxs, llvms; // see compilers.h, which puts one of each into `tools`
    const char *nightly;
    // For a matrix that is made from several Settings. Steps that would be the same but for their options are
    // told apart by `label`. Those of different sides are kept apart even if their options are equal.
    const char *label, *side;

    // build and triage.
    TextList included_symbols, excluded_symbols;
    TextList macros, header_directories, libraries;
    bool pie, shared;
    double budget;
    unsigned triage_budget;
    bool reduce, bisect;

    // bisect.
    RevisionSettings revisions;

    // compare.
    TextList gates;

    // ab.
    TextList sides[2];
    bool cpu_time, markdown;

    // accept.
    const char *reason;
    TextList attributes;
    bool dry_run;

    // export, import and upload.
    const char *format, *lnt_url;
    TextList columns;
    bool replace;
    double upload_timeout;
    unsigned upload_retries;

    // report.
    const char *revision_url;

    // prune.
    unsigned kept_runs, kept_days;
    TextList pinned_runs, unpinned_runs;

    const char *database, *revision, *machine, *config, *output;
    bool json, raw, verbose, quiet, help;
    const char *color;
    double heartbeat;

    const char *command_line; // without secrets
    Table origins;            // option name to SettingOrigin
} Settings;

// Later layers override earlier ones. Within a layer, options that repeat add up.
typedef enum SettingLayer {
    LAYER_DEFAULT,
    LAYER_FILE,
    LAYER_ENVIRONMENT,
    LAYER_STEP, // a section of the nightly, or a step that is being repeated
    LAYER_COMMAND_LINE
} SettingLayer;

typedef struct SettingOrigin {
    SettingLayer layer;
    const char *place; // "--arch", "TCRUN_ARCH" or "tcrun.ini:3"
    const char *base;  // where relative paths start
} SettingOrigin;

typedef enum OptionType {
    OPTION_FLAG,
    OPTION_COUNT,
    OPTION_SECONDS,
    OPTION_SIZE,
    OPTION_TEXT,
    OPTION_PATH,
    OPTION_COMMAND,
    // The rest repeat, and fill a TextList.
    OPTION_TEXTS,
    OPTION_PATHS,
    OPTION_LIST,
    OPTION_WORDS,
    OPTION_COMPILERS, // each item is [LABEL=]COMMAND, quoted as for a shell
} OptionType;

// Where an option is accepted.
enum {
    FOR_RUN = 1 << 0,
    FOR_BOT = 1 << 1,
    FOR_BUILD = 1 << 2,
    FOR_SHOW = 1 << 3,
    FOR_DOCTOR = 1 << 4,
    FOR_ACCEPT = 1 << 5,
    FOR_COMPARE = 1 << 6,
    FOR_TREND = 1 << 7,
    FOR_REPORT = 1 << 8,
    FOR_EXPORT = 1 << 9,
    FOR_IMPORT = 1 << 10,
    FOR_UPLOAD = 1 << 11,
    FOR_MERGE = 1 << 12,
    FOR_PRUNE = 1 << 13,
    FOR_TRIAGE = 1 << 14,
    FOR_CONFIG = 1 << 15, // also a key of [run], and the variable TCRUN_NAME
    FOR_SPLICE = 1 << 20,
    FOR_BISECT = 1 << 21,
    FOR_AB = 1 << 22,
    FOR_STEP = 1 << 24, // may differ between the steps of a run, and so is a key of the nightly's sections
};

typedef struct Option {
    const char *name;
    char letter;
    OptionType type;
    size_t offset; // in Settings
    unsigned uses;
    const char *heading, *placeholder, *help;
    const char *preset; // the default, or NULL
} Option;

// NULL past the last option.
const Option *option_at(size_t index);
// NULL if there is no such option.
const Option *option_find(const char *name);
bool option_repeats(const Option *option);
// Its value is split like shell words.
bool option_is_split(const Option *option);
// The only values that the option takes; empty if they are not a fixed few.
TextList option_choices(Arena *arena, const Option *option);
// What the option means when it is given no value; NULL if it needs one.
const char *option_implied_value(const Option *option);

bool settings_assign(Arena *arena, Settings *settings, const Option *option, const char *value,
                     SettingOrigin origin, Error *error);
// Likewise for a line of a file.
bool settings_assign_entry(Arena *arena, Settings *settings, const IniEntry *entry, SettingLayer layer,
                           Error *error);
bool settings_assign_defaults(Arena *arena, Settings *settings, Error *error);
bool settings_assign_environment(Arena *arena, Settings *settings, Error *error);

// Assigning to the copy at a layer that the original lacks leaves the original as it is.
Settings *settings_copy(Arena *arena, const Settings *settings);
// Gives the option the value and the origin that it has in `from`.
void settings_take(Arena *arena, Settings *settings, const Settings *from, const Option *option);

// Whether the command line has any option that chooses tools.
bool settings_choose_tools(const Settings *settings);

// The default layer for an option that nobody set.
SettingOrigin settings_origin(const Settings *settings, const char *option_name);

#endif
