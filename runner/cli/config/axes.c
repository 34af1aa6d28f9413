#include "runner/cli/config/axes.h"

#include "results/hosted.h"

Axes axes_of_settings(const Settings *settings) {
    return (Axes){{settings->archs, settings_origin(settings, "arch").place},
                  .opts = {settings->opts, settings_origin(settings, "opt").place}};
}

Axes axes_of_step(Arena *arena, const StepRecord *step, const char *place) {
    Axes axes = {{text_list_of(arena, step->arch), place},
                 {text_split(arena, step->optset, ','), place},
                 {text_list_of(arena, step->filetype), place},
                 {text_list_of(arena, step->mattr), place},
                 .sandboxes = {text_list_of(arena, step->sandbox ? "on" : "off"), place}};
    if (hosted_board(step)) {
        axes.tools = text_list_of(arena, hosted_tool(arena, step));
        axes.boards = text_list_of(arena, hosted_board(step));
    }
    return axes;
}

static MatrixAxis axes_settle(const Settings *settings, const char *option, const TextList *set,
                              MatrixAxis given) {
    SettingOrigin origin = settings_origin(settings, option);
    return given.names.count && origin.layer != LAYER_COMMAND_LINE ? given : (MatrixAxis){*set, origin.place};
}

bool axes_add(Context *context, const Settings *settings, Matrix *matrix, SuiteSettings *suite, Axes axes,
              Error *error) {
    MatrixAxes settled = {axes.archs,
                          axes.opts,
                          axes_settle(settings, "filetype", &settings->filetypes, axes.filetypes),
                          axes_settle(settings, "mattr", &settings->mattrs, axes.mattrs),
                          .harness = settings->plan.selection.harness,
                          .settings = &settings->tools,
                          .prefers_one_step = settings_origin(settings, "cc").layer != LAYER_DEFAULT,
                          .prefers_cmake = settings_origin(settings, "cmake-cache").layer != LAYER_DEFAULT ||
                                           settings_origin(settings, "define").layer != LAYER_DEFAULT,
                          .filter = axes.filter};
    settled.harness.tools =
        axes_settle(settings, "tool", &settled.harness.tools, (MatrixAxis){axes.tools, ""}).names;
    settled.harness.boards =
        axes_settle(settings, "target-board", &settled.harness.boards, (MatrixAxis){axes.boards, ""}).names;
    TextList sandboxes = axes_settle(settings, "sandbox", &settings->sandboxes, axes.sandboxes).names;
    if (text_list_contains(&sandboxes, "off") || text_list_contains(&sandboxes, "both"))
        VECTOR_PUSH(&context->arena, &settled.platforms, &PLATFORM_SYSTEM);
    if (text_list_contains(&sandboxes, "on") || text_list_contains(&sandboxes, "both"))
        VECTOR_PUSH(&context->arena, &settled.platforms, &PLATFORM_SANDBOX);
    return matrix_add(context, matrix, suite, settled, error);
}

static void axes_warn_unused(Context *context, const char *option, const TextList *values) {
    VECTOR_EACH (value, values)
        if (!text_equal(*value, option_find(option)->preset))
            console_warning(&context->console, "--%s=%s applies to _sz sets, and there are none here", option,
                            *value);
}

static bool axes_have_mattr(const Matrix *matrix, const char *name) {
    VECTOR_EACH (configuration, &matrix->configurations)
        if (text_equal((*configuration)->mattr->name, name))
            return true;
    return false;
}

static bool axes_check_features(Context *context, const Settings *settings, const Matrix *matrix,
                                Error *error) {
    if (settings_origin(settings, "mattr").layer == LAYER_COMMAND_LINE)
        VECTOR_EACH (name, &settings->mattrs)
            if (!axes_have_mattr(matrix, *name))
                return error_set(error, "--mattr=%s would not be used: nothing in this matrix has it", *name);
    if (!matrix_uses(matrix, OPT_TRANSLATOR)) {
        axes_warn_unused(context, "filetype", &settings->filetypes);
        axes_warn_unused(context, "sandbox", &settings->sandboxes);
    }
    VECTOR_EACH (configuration, &matrix->configurations)
        if ((*configuration)->platform.kind == &PLATFORM_SANDBOX)
            return true;
    return settings_origin(settings, "newlib").layer != LAYER_COMMAND_LINE ||
           error_set(error, "--newlib would not be used: it applies to _sz sets with --sandbox");
}

// A green run must not be taken for a verdict on a tool that it never started.
static bool axes_check_use(const Settings *settings, const Matrix *matrix, const char *option, OptTool tool,
                           const char *sets, Error *error) {
    return matrix_uses(matrix, tool) || settings_origin(settings, option).layer != LAYER_COMMAND_LINE ||
           error_set(error, "--%s would not be used: it applies to %s", option, sets);
}

static bool axes_check_own_tools(const Settings *settings, const Matrix *matrix, Error *error) {
    if (matrix_uses(matrix, OPT_CLANG) || matrix_uses(matrix, OPT_CC))
        return true;
    const Option *option;
    for (size_t i = 0; (option = option_at(i)); i++)
        if ((text_equal(option->heading, "Tools") || text_equal(option->name, "opt")) &&
            settings_origin(settings, option->name).layer == LAYER_COMMAND_LINE)
            return error_set(error, "--%s would not be used: a %s directory chooses its own tools",
                             option->name, matrix->cells.items[0].suite->suite->name);
    return true;
}

static bool axes_check_hosted(const Settings *settings, const Matrix *matrix, Error *error) {
    static const char *const OPTIONS[] = {"tool", "target-board", "exp", "runtest-flags"};
    size_t hosted = 0;
    VECTOR_EACH (configuration, &matrix->configurations)
        hosted += (*configuration)->tool != NULL;
    for (size_t i = 0; i < COUNT_OF(OPTIONS) && !hosted; i++)
        if (settings_origin(settings, OPTIONS[i]).layer == LAYER_COMMAND_LINE)
            return error_set(error, "--%s would not be used: it applies to the dejagnu suite", OPTIONS[i]);
    return hosted < matrix->configurations.count ||
           settings_origin(settings, "opt").layer != LAYER_COMMAND_LINE ||
           error_set(
               error,
               "--opt would not be used: a DejaGnu testsuite chooses its own levels; add flags with --target-board, as in unix/-O2");
}

static bool axes_check_cmake(const Settings *settings, const Matrix *matrix, Error *error) {
    static const char *const OPTIONS[] = {"cmake-cache", "define", "fc"};
    VECTOR_EACH (cell, &matrix->cells)
        if (cell->suite && cell->suite->suite->takes_cmake_options)
            return true;
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
        if (settings_origin(settings, OPTIONS[i]).layer == LAYER_COMMAND_LINE)
            return error_set(error, "--%s would not be used: it applies to llvm-testsuite", OPTIONS[i]);
    return true;
}

bool axes_check(Context *context, const Settings *settings, const Matrix *matrix, Error *error) {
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
    return axes_check_hosted(settings, matrix, error) && axes_check_own_tools(settings, matrix, error) &&
           axes_check_cmake(settings, matrix, error) &&
           axes_check_features(context, settings, matrix, error) &&
           axes_check_use(settings, matrix, "llvm", OPT_CLANG,
                          "sets such as O3f,O2b; --cc chooses the compiler of the others", error) &&
           axes_check_use(settings, matrix, "cc", OPT_CC, ONE_STEP, error) &&
           axes_check_use(settings, matrix, "cxx", OPT_CC, ONE_STEP, error) &&
           (*left_out || axes_check_use(settings, matrix, "translator", OPT_TRANSLATOR,
                                        "_sz sets, such as --opt O2b_sz", error));
}
