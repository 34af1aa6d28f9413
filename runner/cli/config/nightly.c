// Reads [steps NAME] sections, each a suite with options of `run`.
#include "runner/cli/config/nightly.h"

#include "runner/cli/config/replay.h"
#include "runner/cli/config/secrets.h"
#include "runner/cli/config/value.h"

static const char *const OWN_KEYS[] = {"suite", "name", "optional"};

static bool nightly_check_pattern(const IniEntry *entry, Error *error) {
    regex_t pattern;
    if (!selection_read_pattern(entry->value, &pattern, error))
        return error_set(error, "%s: %s", entry->place, error->message);
    regfree(&pattern);
    return true;
}

static bool nightly_check_targets(Context *context, MatrixAxis archs, Error *error) {
    VECTOR_EACH (name, &archs.names)
        if (!catalog_target(&context->arena, &context->catalog, *name, archs.place, error))
            return false;
    return true;
}

// What the section alone says. An empty value says nothing, unless it is one of no flags.
static bool nightly_read_options(Arena *arena, const IniSection *section, Settings *own, Error *error) {
    VECTOR_EACH (entry, &section->entries) {
        const Option *option = option_find(entry->key);
        if (!option || (!*entry->value && option->type != OPTION_WORDS))
            continue;
        if (!(option->uses & FOR_STEP))
            return error_set(
                error, "%s: %s is the same for all the steps of a run; give it on the command line%s",
                entry->place, entry->key, option->uses & FOR_CONFIG ? ", or under [run] in tcrun.ini" : "");
        if ((text_starts_with(entry->key, "filter") && !nightly_check_pattern(entry, error)) ||
            !settings_assign_entry(arena, own, entry, LAYER_STEP, error))
            return false;
    }
    return true;
}

// Lists that only add to one another.
static bool nightly_accumulates(const Option *option) {
    return option->type == OPTION_PATHS || text_equal(option->name, "filter-out");
}

// The command line overrides a section, which overrides the rest. The run's filter and a section's both
// apply.
static Settings *nightly_merge(Arena *arena, const Settings *settings, const Settings *own) {
    Settings *merged = settings_copy(arena, settings);
    const Option *option;
    for (size_t i = 0; (option = option_at(i)); i++) {
        if (settings_origin(own, option->name).layer != LAYER_STEP || text_equal(option->name, "filter"))
            continue;
        if (nightly_accumulates(option)) {
            TextList *list = (TextList *)((char *)merged + option->offset), both = {0};
            text_list_append(arena, &both, list);
            text_list_append(arena, &both, (const TextList *)((const char *)own + option->offset));
            settings_take(arena, merged, own, option);
            *list = both;
        } else if (settings_origin(settings, option->name).layer < LAYER_STEP) {
            settings_take(arena, merged, own, option);
        }
    }
    // A C++ compiler belongs to the C compiler beside which it was named.
    SettingLayer cc = settings_origin(merged, "cc").layer, cxx = settings_origin(merged, "cxx").layer;
    if (cxx < cc && (cc == LAYER_STEP || cxx == LAYER_STEP))
        settings_take(arena, merged, &(Settings){0}, option_find("cxx"));
    return merged;
}

// By itself, as the command line may take away the use of its tools.
static bool nightly_check_section(Context *context, const Settings *own, SuiteSettings *suite, Error *error) {
    Settings alone = {0};
    Matrix matrix = {0};
    if (!settings_assign_defaults(&context->arena, &alone, error))
        return false;
    Settings *merged = nightly_merge(&context->arena, &alone, own);
    merged->side = "a section alone";
    // These have always been ignored where they do not apply.
    static const char *const AXES[] = {"opt", "tool", "target-board"};
    Axes axes = axes_of_settings(merged);
    for (size_t i = 0; i < COUNT_OF(AXES); i++)
        settings_take(&context->arena, merged, &alone, option_find(AXES[i]));
    return axes_add(context, merged, &matrix, suite, axes, error) &&
           (!matrix.cells.count || axes_check_tools(merged, LAYER_STEP, &matrix, error));
}

static bool nightly_find_suite(Context *context, const IniSection *section, SuiteSettings **suite,
                               bool *is_wanted, Error *error) {
    const IniEntry *name, *choice = ini_entry(section, "optional");
    bool optional = false;
    if (!ini_require(section, "suite", &name, error) ||
        !(*suite = catalog_suite(&context->arena, &context->catalog, name->value, name->place, error)))
        return false;
    if (choice && !value_read_flag(choice->value, &optional, error))
        return error_set(error, "%s: %s", choice->place, error->message);
    *is_wanted = !optional || (*suite)->source;
    return true;
}

static bool nightly_add_section(Context *context, const Settings *settings, Matrix *matrix,
                                const IniSection *section, TextList *covered, Error *error) {
    Arena *arena = &context->arena;
    Settings own = {0};
    SuiteSettings *suite;
    bool is_wanted = false;
    if (!nightly_find_suite(context, section, &suite, &is_wanted, error) ||
        !ini_require(section, "arch", &(const IniEntry *){NULL}, error) ||
        !nightly_read_options(arena, section, &own, error))
        return false;
    secrets_find_in_settings(arena, &context->console.secrets, &own);
    if (!nightly_check_targets(context, axes_of_settings(&own).archs, error))
        return false;
    if (!is_wanted)
        return true;
    Settings *merged = nightly_merge(arena, settings, &own);
    // Sections that take their compilers from the run share their positions.
    if (settings->ccs.count + settings->llvms.count == 2 || own.ccs.count || own.llvms.count ||
        !text_equal(replay_identify_steps(arena, merged), replay_identify_steps(arena, settings)))
        merged->label = section->name;
    Axes axes = axes_of_settings(settings->opts.count ? settings : merged);
    axes.archs = (MatrixAxis){.place = settings_origin(&own, "arch").place};
    VECTOR_EACH (arch, &own.archs)
        if (!settings->archs.count || text_list_contains(&settings->archs, *arch))
            VECTOR_PUSH(arena, &axes.archs.names, *arch);
    text_list_append(arena, covered, &axes.archs.names);
    const TextList *filters = &own.plan.selection.filters;
    axes.filter = filters->count ? text_join(arena, filters, "|") : NULL;
    axes.name = ini_value(section, "name");
    return !axes.archs.names.count || (nightly_check_section(context, &own, suite, error) &&
                                       axes_add(context, merged, matrix, suite, axes, error));
}

// All of the options of `bot`, so that those which do not belong here can be refused with the reason.
static IniKind nightly_kind(Arena *arena) {
    IniKind kind = {"steps", .named = true};
    for (size_t i = 0; i < COUNT_OF(OWN_KEYS); i++)
        VECTOR_PUSH(arena, &kind.keys, OWN_KEYS[i]);
    const Option *option;
    for (size_t i = 0; (option = option_at(i)); i++) {
        if (option->uses & (FOR_RUN | FOR_BOT))
            VECTOR_PUSH(arena, &kind.keys, option->name);
        if (option_repeats(option))
            VECTOR_PUSH(arena, &kind.repeatable_keys, option->name);
    }
    return kind;
}

bool nightly_load(Context *context, const Settings *settings, Matrix *matrix, Error *error) {
    Arena *arena = &context->arena;
    const char *path = settings->nightly
                           ? settings->nightly
                           : path_join(arena, context->catalog.data_directory, "buildbot/nightly.ini");
    IniKind kind = nightly_kind(arena);
    Ini ini = {0};
    if (!nightly_check_targets(context, axes_of_settings(settings).archs, error) ||
        !ini_load(arena, path, &kind, 1, &ini, error))
        return false;
    TextList covered = {0};
    VECTOR_EACH (section, &ini)
        if (!nightly_add_section(context, settings, matrix, *section, &covered, error))
            return false;
    VECTOR_EACH (arch, &settings->archs)
        if (!text_list_contains(&covered, *arch))
            return error_set(error, "%s has no steps for %s; add some, or use 'tcrun run'", path, *arch);
    return true;
}
