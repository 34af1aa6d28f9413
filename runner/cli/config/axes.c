#include "runner/cli/config/axes.h"

#include "results/hosted.h"
#include "runner/cli/config/compilers.h"
#include "runner/cli/config/replay.h"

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

// The first copy that was given for this key, so that the matrix can tell equal settings by their address.
static const void *axes_intern(Context *context, const char *key, const void *value, size_t size) {
    if (!table_get(&context->answers, key))
        table_put(&context->arena, &context->answers, key, arena_copy(&context->arena, value, size));
    return table_get(&context->answers, key);
}

static bool axes_add_compilers(Context *context, const Settings *settings, Matrix *matrix,
                               SuiteSettings *suite, MatrixAxes axes, Error *error) {
    Arena *arena = &context->arena;
    size_t count;
    if (!compilers_count(settings, &count, error))
        return false;
    StepSettings own = {settings->plan, settings->limits, settings->run.retries, settings->run.samples};
    const char *key = text_format(arena, "the steps %s: %s", settings->side ? settings->side : "",
                                  replay_identify_steps(arena, settings));
    axes.details.settings = axes_intern(context, key, &own, sizeof own);
    for (size_t i = 0; i < count; i++) {
        const Settings *chosen = compilers_choose(arena, settings, i);
        axes.details.options = replay_describe(context, chosen);
        axes.settings =
            axes_intern(context, text_format(arena, "%s, tools %zu: %s", key, i, axes.details.options),
                        &chosen->tools, sizeof chosen->tools);
        axes.skipped_fronts = (i >= settings->ccs.count ? 1u << OPT_CC : 0) |
                              (i >= settings->llvms.count ? 1u << OPT_CLANG : 0) | (i ? 1u << OPT_NONE : 0);
        if (!matrix_add(context, matrix, suite, axes, error))
            return false;
    }
    return true;
}

bool axes_add(Context *context, const Settings *settings, Matrix *matrix, SuiteSettings *suite, Axes axes,
              Error *error) {
    MatrixAxes settled = {axes.archs,
                          axes.opts,
                          axes_settle(settings, "filetype", &settings->filetypes, axes.filetypes),
                          axes_settle(settings, "mattr", &settings->mattrs, axes.mattrs),
                          .harness = settings->plan.selection.harness,
                          .prefers_one_step = settings_origin(settings, "cc").layer != LAYER_DEFAULT,
                          .prefers_cmake = settings_origin(settings, "cmake-cache").layer != LAYER_DEFAULT ||
                                           settings_origin(settings, "define").layer != LAYER_DEFAULT,
                          .details = {.filter = axes.filter, .name = axes.name}};
    settled.harness.tools =
        axes_settle(settings, "tool", &settled.harness.tools, (MatrixAxis){axes.tools, ""}).names;
    settled.harness.boards =
        axes_settle(settings, "target-board", &settled.harness.boards, (MatrixAxis){axes.boards, ""}).names;
    TextList sandboxes = axes_settle(settings, "sandbox", &settings->sandboxes, axes.sandboxes).names;
    if (text_list_contains(&sandboxes, "off") || text_list_contains(&sandboxes, "both"))
        VECTOR_PUSH(&context->arena, &settled.platforms, &PLATFORM_SYSTEM);
    if (text_list_contains(&sandboxes, "on") || text_list_contains(&sandboxes, "both"))
        VECTOR_PUSH(&context->arena, &settled.platforms, &PLATFORM_SANDBOX);
    return axes_add_compilers(context, settings, matrix, suite, settled, error);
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
    return true;
}

typedef struct UseCheck {
    const Settings *settings;
    SettingLayer layer;
    Error *error;
} UseCheck;

// A green run must not be taken for a verdict on a tool that it never started.
static bool axes_refuse(const UseCheck *check, const char *option, const char *why) {
    SettingOrigin origin = settings_origin(check->settings, option);
    if (origin.layer != check->layer)
        return true;
    return origin.layer == LAYER_COMMAND_LINE
               ? error_set(check->error, "--%s would not be used: %s", option, why)
               : error_set(check->error, "%s: %s would not be used: %s", origin.place, option, why);
}

static bool axes_refuse_all(const UseCheck *check, const char *const *options, const char *why) {
    for (; *options; options++)
        if (!axes_refuse(check, *options, why))
            return false;
    return true;
}

static bool axes_check_own_tools(const UseCheck *check, const Matrix *matrix) {
    if (matrix_uses(matrix, OPT_CLANG) || matrix_uses(matrix, OPT_CC))
        return true;
    char why[100];
    snprintf(why, sizeof why, "a %s directory chooses its own tools",
             matrix->cells.items[0].suite->suite->name);
    const Option *option;
    for (size_t i = 0; (option = option_at(i)); i++)
        if ((text_equal(option->heading, "Tools") || text_equal(option->name, "opt")) &&
            !axes_refuse(check, option->name, why))
            return false;
    return true;
}

static bool axes_check_hosted(const UseCheck *check, const Matrix *matrix) {
    static const char *const OPTIONS[] = {"tool", "target-board", "exp", "runtest-flags", NULL};
    size_t hosted = 0;
    VECTOR_EACH (configuration, &matrix->configurations)
        hosted += (*configuration)->tool != NULL;
    return (hosted || axes_refuse_all(check, OPTIONS, "it applies to the dejagnu suite")) &&
           (hosted < matrix->configurations.count ||
            axes_refuse(
                check, "opt",
                "a DejaGnu testsuite chooses its own levels; add flags with --target-board, as in unix/-O2"));
}

static bool axes_check_cmake(const UseCheck *check, const Matrix *matrix) {
    static const char *const OPTIONS[] = {"cmake-cache", "define", "fc", NULL};
    VECTOR_EACH (cell, &matrix->cells)
        if (cell->suite && cell->suite->suite->takes_cmake_options)
            return true;
    return axes_refuse_all(check, OPTIONS, "it applies to llvm-testsuite");
}

static bool axes_check_sandbox(const UseCheck *check, const Matrix *matrix) {
    static const char *const OPTIONS[] = {"newlib", "libcxx", NULL};
    VECTOR_EACH (configuration, &matrix->configurations)
        if ((*configuration)->platform.kind == &PLATFORM_SANDBOX)
            return true;
    return axes_refuse_all(check, OPTIONS, "it applies to _sz sets with --sandbox");
}

bool axes_check_tools(const Settings *settings, SettingLayer layer, const Matrix *matrix, Error *error) {
    static const char *const ONE_STEP[] = {"cc", "cxx", NULL};
    const UseCheck *check = &(UseCheck){settings, layer, error};
    return axes_check_hosted(check, matrix) && axes_check_own_tools(check, matrix) &&
           axes_check_cmake(check, matrix) && axes_check_sandbox(check, matrix) &&
           (matrix_uses(matrix, OPT_CLANG) ||
            axes_refuse(check, "llvm",
                        "it applies to sets such as O3f,O2b; --cc chooses the compiler of the others")) &&
           (matrix_uses(matrix, OPT_CC) ||
            axes_refuse_all(
                check, ONE_STEP,
                "it applies to one-step sets such as --opt O2; --llvm chooses the tools of the others")) &&
           (matrix->left_out.count || matrix_uses(matrix, OPT_TRANSLATOR) ||
            axes_refuse(check, "translator", "it applies to _sz sets, such as --opt O2b_sz"));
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
    return axes_check_tools(settings, LAYER_COMMAND_LINE, matrix, error) &&
           axes_check_features(context, settings, matrix, error);
}
