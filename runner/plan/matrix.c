// Crossing architectures with opt sets.
#include "runner/plan/matrix.h"

typedef VECTOR(const Opt *) OptList;

typedef struct OptChoice {
    OptList fronts, backs, whole;
} OptChoice;

static const Opt NO_OPT = {"none", OPT_NONE, {0}};

bool configuration_uses(const Configuration *configuration, OptTool tool) {
    return configuration->front->tool == tool || (configuration->back && configuration->back->tool == tool);
}

const char *configuration_triple(const Configuration *configuration) {
    return configuration->is_sandboxed ? configuration->target->sandbox.triple
                                       : configuration->target->triple;
}

MatrixAxis matrix_arch_axis(const Context *context) {
    return (MatrixAxis){context->settings.archs, settings_origin(&context->settings, "arch").place};
}

MatrixAxis matrix_opt_axis(const Context *context) {
    return (MatrixAxis){context->settings.opts, settings_origin(&context->settings, "opt").place};
}

static bool matrix_choose(Context *context, OptChoice *choice, const char *name, const char *place,
                          Error *error) {
    const Opt *opt = config_opt(&context->arena, &context->config, name, place, error);
    if (!opt)
        return false;
    OptList *list = opt->tool == OPT_CLANG ? &choice->fronts
                    : opt->tool == OPT_CC  ? &choice->whole
                                           : &choice->backs;
    VECTOR_PUSH(&context->arena, list, opt);
    return true;
}

static bool matrix_choose_default_backs(Context *context, const SuiteSettings *suite, OptChoice *choice,
                                        Error *error) {
    if (!suite || !suite->suite->compares)
        return matrix_choose(context, choice, "O2b", "--opt", error);
    return matrix_choose(context, choice, "O0b_sz", "--opt", error) &&
           matrix_choose(context, choice, "O2b_sz", "--opt", error);
}

static bool matrix_choose_opts(Context *context, const SuiteSettings *suite, MatrixAxis opts,
                               OptChoice *choice, Error *error) {
    VECTOR_EACH (name, &opts.names)
        if (!matrix_choose(context, choice, *name, opts.place, error))
            return false;
    if (!opts.names.count && settings_origin(&context->settings, "cc").layer != LAYER_DEFAULT &&
        !(suite && suite->suite->compares))
        return matrix_choose(context, choice, "O2", "--cc", error);
    if (choice->whole.count && !choice->fronts.count && !choice->backs.count)
        return true;
    return (choice->fronts.count || matrix_choose(context, choice, "O3f", "--opt", error)) &&
           (choice->backs.count || matrix_choose_default_backs(context, suite, choice, error));
}

static bool matrix_is_default(const char *option, const char *value) {
    return text_equal(value, option_find(option)->preset);
}

static Configuration *matrix_configuration(Arena *arena, Matrix *matrix, Configuration wanted) {
    VECTOR_EACH (known, &matrix->configurations)
        if ((*known)->target == wanted.target && (*known)->front == wanted.front &&
            (*known)->back == wanted.back && (*known)->mattr == wanted.mattr &&
            (*known)->is_sandboxed == wanted.is_sandboxed && text_equal((*known)->filetype, wanted.filetype))
            return *known;
    wanted.optset =
        wanted.back ? text_format(arena, "%s,%s", wanted.front->name, wanted.back->name) : wanted.front->name;
    if (!matrix_is_default("filetype", wanted.filetype))
        VECTOR_PUSH(arena, &wanted.variant, wanted.filetype);
    if (wanted.is_sandboxed)
        VECTOR_PUSH(arena, &wanted.variant, "sandbox");
    if (!matrix_is_default("mattr", wanted.mattr->name))
        VECTOR_PUSH(arena, &wanted.variant, wanted.mattr->name);
    wanted.label = text_format(arena, "%s %s%s%s", wanted.target->name, wanted.optset,
                               wanted.variant.count ? " " : "", text_join(arena, &wanted.variant, " "));
    VECTOR_PUSH(arena, &matrix->configurations, arena_copy(arena, &wanted, sizeof wanted));
    return VECTOR_LAST(&matrix->configurations);
}

static void matrix_note(Arena *arena, TextList *list, const char *text) {
    if (!text_list_contains(list, text))
        VECTOR_PUSH(arena, list, text);
}

static void matrix_add_cell(Arena *arena, Matrix *matrix, SuiteSettings *suite, Configuration wanted,
                            const char *filter) {
    bool translates = configuration_uses(&wanted, OPT_TRANSLATOR), compares = suite && suite->suite->compares;
    if (translates && !wanted.target->translator) {
        matrix_note(arena, &matrix->left_out, wanted.target->name);
        return;
    }
    if (compares && !translates) {
        matrix_note(
            arena, &matrix->notices,
            text_format(arena, "%s tests the translator, and runs only in _sz sets", suite->suite->name));
        return;
    }
    if (!translates)
        wanted.filetype = option_find("filetype")->preset, wanted.is_sandboxed = false;
    if (wanted.is_sandboxed && !wanted.target->sandbox.name) {
        matrix_note(arena, &matrix->notices, text_format(arena, "%s has no sandbox", wanted.target->name));
        return;
    }
    Configuration *configuration = matrix_configuration(arena, matrix, wanted);
    configuration->is_compared |= compares;
    VECTOR_EACH (cell, &matrix->cells) {
        if (cell->suite == suite && cell->configuration == configuration) {
            cell->filter = cell->filter && filter ? text_format(arena, "%s|%s", cell->filter, filter) : NULL;
            return;
        }
    }
    VECTOR_PUSH(arena, &matrix->cells, (MatrixCell){suite, configuration, filter});
}

// `wanted` has the target, the mattr and the sandbox.
static void matrix_add_sets(Arena *arena, Matrix *matrix, SuiteSettings *suite, Configuration wanted,
                            const OptChoice *choice, const MatrixAxes *axes) {
    VECTOR_EACH (front, &choice->fronts) {
        VECTOR_EACH (back, &choice->backs) {
            VECTOR_EACH (filetype, &axes->filetypes.names) {
                wanted.front = *front, wanted.back = *back, wanted.filetype = *filetype;
                matrix_add_cell(arena, matrix, suite, wanted, axes->filter);
            }
        }
    }
    VECTOR_EACH (whole, &choice->whole) {
        wanted.front = *whole, wanted.back = NULL;
        matrix_add_cell(arena, matrix, suite, wanted, axes->filter);
    }
}

static bool matrix_add_target(Context *context, Matrix *matrix, SuiteSettings *suite, const Target *target,
                              const OptChoice *choice, const MatrixAxes *axes, Error *error) {
    Arena *arena = &context->arena;
    bool has_any = false;
    VECTOR_EACH (name, &axes->mattrs.names) {
        const Mattr *mattr = config_mattr(arena, &context->config, *name, axes->mattrs.place, error);
        if (!mattr)
            return false;
        if (!matrix_is_default("mattr", *name) && !text_list_contains(&target->mattrs, *name))
            continue;
        has_any = true;
        for (int sandboxed = false; sandboxed <= true; sandboxed++)
            if (text_list_contains(&axes->sandboxes.names, sandboxed ? "on" : "off") ||
                text_list_contains(&axes->sandboxes.names, "both"))
                matrix_add_sets(arena, matrix, suite,
                                (Configuration){.target = target, .mattr = mattr, .is_sandboxed = sandboxed},
                                choice, axes);
    }
    if (!has_any)
        matrix_note(arena, &matrix->notices,
                    text_format(arena, "%s lacks --mattr=%s", target->name,
                                text_join(arena, &axes->mattrs.names, ",")));
    return true;
}

static void matrix_settle_axis(Context *context, const char *option, const TextList *set, MatrixAxis *axis) {
    SettingOrigin origin = settings_origin(&context->settings, option);
    if (!axis->names.count || origin.layer == LAYER_COMMAND_LINE)
        *axis = (MatrixAxis){
            set->count ? *set : text_split(&context->arena, option_find(option)->preset, ','), origin.place};
}

bool matrix_add_axes(Context *context, Matrix *matrix, SuiteSettings *suite, MatrixAxes axes, Error *error) {
    Arena *arena = &context->arena;
    VECTOR_EACH (target, &context->config.targets)
        if (!axes.archs.names.count && target->native)
            VECTOR_PUSH(arena, &axes.archs.names, target->name);
    if (!axes.archs.names.count)
        return error_set(error, "no target is native to this machine; choose one with --arch");
    matrix_settle_axis(context, "filetype", &context->settings.filetypes, &axes.filetypes);
    matrix_settle_axis(context, "mattr", &context->settings.mattrs, &axes.mattrs);
    matrix_settle_axis(context, "sandbox", &context->settings.sandboxes, &axes.sandboxes);
    OptChoice choice = {0};
    if (suite && suite->suite->builds_itself) {
        VECTOR_PUSH(arena, &choice.whole, &NO_OPT);
        axes.mattrs.names = text_split(arena, option_find("mattr")->preset, ',');
    } else if (!matrix_choose_opts(context, suite, axes.opts, &choice, error)) {
        return false;
    }
    VECTOR_EACH (name, &axes.archs.names) {
        const Target *target = config_target(arena, &context->config, *name, axes.archs.place, error);
        if (!target || !matrix_add_target(context, matrix, suite, target, &choice, &axes, error))
            return false;
    }
    return true;
}

bool matrix_add(Context *context, Matrix *matrix, SuiteSettings *suite, MatrixAxis archs, MatrixAxis opts,
                Error *error) {
    return matrix_add_axes(context, matrix, suite, (MatrixAxes){.archs = archs, .opts = opts}, error);
}

static bool matrix_uses(const Matrix *matrix, OptTool tool) {
    VECTOR_EACH (configuration, &matrix->configurations)
        if (configuration_uses(*configuration, tool))
            return true;
    return false;
}

static void matrix_warn_unused(Context *context, const char *option, const TextList *values) {
    VECTOR_EACH (value, values)
        if (!matrix_is_default(option, *value))
            console_warning(&context->console, "--%s=%s applies to _sz sets, and there are none here", option,
                            *value);
}

static bool matrix_has_mattr(const Matrix *matrix, const char *name) {
    VECTOR_EACH (configuration, &matrix->configurations)
        if (text_equal((*configuration)->mattr->name, name))
            return true;
    return false;
}

static bool matrix_check_features(Context *context, const Matrix *matrix, Error *error) {
    const Settings *settings = &context->settings;
    if (settings_origin(settings, "mattr").layer == LAYER_COMMAND_LINE)
        VECTOR_EACH (name, &settings->mattrs)
            if (!matrix_has_mattr(matrix, *name))
                return error_set(error, "--mattr=%s would not be used: nothing in this matrix has it", *name);
    if (!matrix_uses(matrix, OPT_TRANSLATOR)) {
        matrix_warn_unused(context, "filetype", &settings->filetypes);
        matrix_warn_unused(context, "sandbox", &settings->sandboxes);
    }
    VECTOR_EACH (configuration, &matrix->configurations)
        if ((*configuration)->is_sandboxed)
            return true;
    return settings_origin(settings, "newlib").layer != LAYER_COMMAND_LINE ||
           error_set(error, "--newlib would not be used: it applies to _sz sets with --sandbox");
}

// A green run must not be taken for a verdict on a tool that it never started.
static bool matrix_check_use(Context *context, const Matrix *matrix, const char *option, OptTool tool,
                             const char *sets, Error *error) {
    return matrix_uses(matrix, tool) ||
           settings_origin(&context->settings, option).layer != LAYER_COMMAND_LINE ||
           error_set(error, "--%s would not be used: it applies to %s", option, sets);
}

static bool matrix_check_own_tools(Context *context, const Matrix *matrix, Error *error) {
    if (matrix_uses(matrix, OPT_CLANG) || matrix_uses(matrix, OPT_CC))
        return true;
    const Option *option;
    for (size_t i = 0; (option = option_at(i)); i++)
        if ((text_equal(option->heading, "Tools") || text_equal(option->name, "opt")) &&
            settings_origin(&context->settings, option->name).layer == LAYER_COMMAND_LINE)
            return error_set(error, "--%s would not be used: a %s directory chooses its own tools",
                             option->name, matrix->cells.items[0].suite->suite->name);
    return true;
}

bool matrix_check(Context *context, const Matrix *matrix, Error *error) {
    const char *left_out = text_join(&context->arena, &matrix->left_out, " or ");
    if (!matrix->cells.count && *left_out)
        return error_set(
            error, "nothing to run: the translator does not support %s, and _sz sets never fall back to llc",
            left_out);
    if (!matrix->cells.count)
        return error_set(error, "nothing to run: %s",
                         matrix->notices.count ? matrix->notices.items[0] : "the matrix is empty");
    VECTOR_EACH (notice, &matrix->notices)
        console_warning(&context->console, "part of the matrix is left out: %s", *notice);
    if (*left_out)
        console_warning(&context->console,
                        "the translator does not support %s: the _sz sets are left out there", left_out);
    static const char ONE_STEP[] = "one-step sets such as --opt O2; --llvm chooses the tools of the others";
    return matrix_check_own_tools(context, matrix, error) && matrix_check_features(context, matrix, error) &&
           matrix_check_use(context, matrix, "llvm", OPT_CLANG,
                            "sets such as O3f,O2b; --cc chooses the compiler of the others", error) &&
           matrix_check_use(context, matrix, "cc", OPT_CC, ONE_STEP, error) &&
           matrix_check_use(context, matrix, "cxx", OPT_CC, ONE_STEP, error) &&
           (*left_out || matrix_check_use(context, matrix, "translator", OPT_TRANSLATOR,
                                          "_sz sets, such as --opt O2b_sz", error));
}
