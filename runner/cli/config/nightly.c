// Reads [steps NAME] sections, each a suite crossed with architectures and opt sets.
#include "runner/cli/config/nightly.h"

#include "runner/cli/config/value.h"
#include "support/ini.h"
#include "support/spelling.h"

static bool nightly_read_axis(Arena *arena, const IniSection *section, const char *key, MatrixAxis *axis,
                              Error *error) {
    const IniEntry *entry;
    if (!ini_require(section, key, &entry, error))
        return false;
    *axis = (MatrixAxis){.place = entry->place};
    return value_read_list(arena, entry->value, &axis->names, error) ||
           error_set(error, "%s: %s", entry->place, error->message);
}

// The key may be absent. It takes the values of the option with its name.
static bool nightly_read_variants(Arena *arena, const IniSection *section, const char *key, MatrixAxis *axis,
                                  Error *error) {
    if (ini_entry(section, key) && !nightly_read_axis(arena, section, key, axis, error))
        return false;
    TextList valid = option_choices(arena, option_find(key));
    VECTOR_EACH (name, &axis->names)
        if (valid.count && !text_list_contains(&valid, *name))
            return error_set(error, "%s: %s", axis->place, spelling_unknown(arena, key, *name, &valid));
    return true;
}

static bool nightly_check_filter(const IniEntry *filter, Error *error) {
    regex_t pattern;
    if (!filter)
        return true;
    if (!selection_read_pattern(filter->value, &pattern, error))
        return error_set(error, "%s: %s", filter->place, error->message);
    regfree(&pattern);
    return true;
}

static bool nightly_check_targets(Context *context, MatrixAxis archs, Error *error) {
    VECTOR_EACH (name, &archs.names)
        if (!catalog_target(&context->arena, &context->catalog, *name, archs.place, error))
            return false;
    return true;
}

static bool nightly_add_section(Context *context, const Settings *settings, Matrix *matrix,
                                const IniSection *section, TextList *covered, Error *error) {
    Arena *arena = &context->arena;
    const IniEntry *name;
    MatrixAxis archs, opts = {0}, filetypes = {0}, mattrs = {0}, sandboxes = {0}, tools = {0};
    if (!ini_require(section, "suite", &name, error) ||
        !nightly_read_axis(arena, section, "arch", &archs, error) ||
        !nightly_read_variants(arena, section, "filetype", &filetypes, error) ||
        !nightly_read_variants(arena, section, "mattr", &mattrs, error) ||
        !nightly_read_variants(arena, section, "sandbox", &sandboxes, error) ||
        !nightly_read_variants(arena, section, "tool", &tools, error) ||
        !nightly_check_filter(ini_entry(section, "filter"), error) ||
        !nightly_check_targets(context, archs, error))
        return false;
    SuiteSettings *suite = catalog_suite(arena, &context->catalog, name->value, name->place, error);
    const IniEntry *choice = ini_entry(section, "optional");
    bool optional = false;
    if (!suite || (!suite->suite->builds_itself && !suite->suite->settle_harness &&
                   !nightly_read_axis(arena, section, "opt", &opts, error)))
        return false;
    if (choice && !value_read_flag(choice->value, &optional, error))
        return error_set(error, "%s: %s", choice->place, error->message);
    if (optional && !suite->source)
        return true;
    if (ini_value(section, "name"))
        suite->step_name = ini_value(section, "name");
    MatrixAxis kept = {.place = archs.place};
    VECTOR_EACH (arch, &archs.names)
        if (!settings->archs.count || text_list_contains(&settings->archs, *arch))
            VECTOR_PUSH(arena, &kept.names, *arch);
    text_list_append(arena, covered, &kept.names);
    Axes axes = {kept,
                 settings->opts.count ? axes_of_settings(settings).opts : opts,
                 filetypes,
                 mattrs,
                 sandboxes,
                 ini_value(section, "filter"),
                 .tools = tools.names};
    if (ini_value(section, "target-board"))
        axes.boards = text_list_of(arena, ini_value(section, "target-board"));
    return !kept.names.count || axes_add(context, settings, matrix, suite, axes, error);
}

bool nightly_load(Context *context, const Settings *settings, Matrix *matrix, Error *error) {
    Arena *arena = &context->arena;
    const char *path = settings->nightly
                           ? settings->nightly
                           : path_join(arena, context->catalog.data_directory, "buildbot/nightly.ini");
    IniKind kind = {
        "steps", true,
        .keys = text_split(
            arena, "suite arch opt filetype sandbox mattr tool target-board filter name optional", ' ')};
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
