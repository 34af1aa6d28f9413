// Crossing architectures with opt sets.
#include "runner/matrix/matrix.h"

typedef VECTOR(const Opt *) OptList;

typedef struct OptChoice {
    OptList fronts, backs, whole;
} OptChoice;

static const Opt NO_OPT = {"none", OPT_NONE, {0}};

bool configuration_uses(const Configuration *configuration, OptTool tool) {
    return configuration->front->tool == tool || (configuration->back && configuration->back->tool == tool);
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

static bool matrix_choose_opts(Context *context, MatrixAxis opts, OptChoice *choice, Error *error) {
    VECTOR_EACH (name, &opts.names)
        if (!matrix_choose(context, choice, *name, opts.place, error))
            return false;
    if (!opts.names.count && settings_origin(&context->settings, "cc").layer != LAYER_DEFAULT)
        return matrix_choose(context, choice, "O2", "--cc", error);
    if (choice->whole.count && !choice->fronts.count && !choice->backs.count)
        return true;
    return (choice->fronts.count || matrix_choose(context, choice, "O3f", "--opt", error)) &&
           (choice->backs.count || matrix_choose(context, choice, "O2b", "--opt", error));
}

static Configuration *matrix_configuration(Arena *arena, Matrix *matrix, const Target *target,
                                           const Opt *front, const Opt *back) {
    VECTOR_EACH (known, &matrix->configurations)
        if ((*known)->target == target && (*known)->front == front && (*known)->back == back)
            return *known;
    Configuration *configuration = ARENA_NEW(arena, Configuration);
    const char *optset = back ? text_format(arena, "%s,%s", front->name, back->name) : front->name;
    *configuration = (Configuration){target, front, back, optset,
                                     .label = text_format(arena, "%s %s", target->name, optset)};
    VECTOR_PUSH(arena, &matrix->configurations, configuration);
    return configuration;
}

static void matrix_add_cell(Arena *arena, Matrix *matrix, SuiteSettings *suite, const Target *target,
                            const Opt *front, const Opt *back) {
    if (back && back->tool == OPT_TRANSLATOR && !target->translator) {
        if (!text_list_contains(&matrix->left_out, target->name))
            VECTOR_PUSH(arena, &matrix->left_out, target->name);
        return;
    }
    Configuration *configuration = matrix_configuration(arena, matrix, target, front, back);
    VECTOR_EACH (cell, &matrix->cells)
        if (cell->suite == suite && cell->configuration == configuration)
            return;
    VECTOR_PUSH(arena, &matrix->cells, (MatrixCell){suite, configuration});
}

bool matrix_add(Context *context, Matrix *matrix, SuiteSettings *suite, MatrixAxis archs, MatrixAxis opts,
                Error *error) {
    Arena *arena = &context->arena;
    VECTOR_EACH (target, &context->config.targets)
        if (!archs.names.count && target->native)
            VECTOR_PUSH(arena, &archs.names, target->name);
    if (!archs.names.count)
        return error_set(error, "no target is native to this machine; choose one with --arch");
    OptChoice choice = {0};
    if (suite && suite->suite->builds_itself)
        VECTOR_PUSH(arena, &choice.whole, &NO_OPT);
    else if (!matrix_choose_opts(context, opts, &choice, error))
        return false;
    VECTOR_EACH (name, &archs.names) {
        const Target *target = config_target(arena, &context->config, *name, archs.place, error);
        if (!target)
            return false;
        VECTOR_EACH (front, &choice.fronts)
            VECTOR_EACH (back, &choice.backs)
                matrix_add_cell(arena, matrix, suite, target, *front, *back);
        VECTOR_EACH (whole, &choice.whole)
            matrix_add_cell(arena, matrix, suite, target, *whole, NULL);
    }
    return true;
}

static bool matrix_uses(const Matrix *matrix, OptTool tool) {
    VECTOR_EACH (configuration, &matrix->configurations)
        if (configuration_uses(*configuration, tool))
            return true;
    return false;
}

// The translator has only each option's default. Where it is not `needed`, another value does no harm.
static bool matrix_check_feature(Context *context, const char *option, const TextList *values, bool needed,
                                 Error *error) {
    const char *only = option_find(option)->preset,
               *place = settings_origin(&context->settings, option).place;
    VECTOR_EACH (value, values) {
        if (text_equal(*value, only))
            continue;
        if (needed)
            return error_set(error, "%s: this translator lacks --%s=%s; it has only '%s'", place, option,
                             *value, only);
        console_warning(&context->console, "--%s=%s applies to _sz sets, and there are none here", option,
                        *value);
    }
    return true;
}

static bool matrix_check_features(Context *context, const Matrix *matrix, Error *error) {
    const Settings *settings = &context->settings;
    bool translates = matrix_uses(matrix, OPT_TRANSLATOR);
    return matrix_check_feature(context, "filetype", &settings->filetypes, translates, error) &&
           matrix_check_feature(context, "sandbox", &settings->sandboxes, translates, error) &&
           matrix_check_feature(context, "mattr", &settings->mattrs, true, error);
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
        return error_set(error, "nothing to run: the matrix is empty");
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
