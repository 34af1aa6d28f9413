// `tcrun doctor`: tries every target with the canaries, and says what to install for the rest.
#include "results/json.h"
#include "runner/cli/commands.h"
#include "runner/cli/config/axes.h"
#include "runner/cli/config/compilers.h"
#include "runner/judge/sinks/grid.h"
#include "runner/judge/sinks/summary.h"
#include "runner/plan/canary.h"
#include "runner/toolchain/platform/sandbox.h"
#include "runner/toolchain/toolchain.h"
#include "support/command.h"
#include "support/fetch/download.h"

typedef struct Finding {
    const char *subject, *problem;
} Finding;

typedef VECTOR(Finding) FindingList;

static bool doctor_asked_for_matrix(const Settings *settings) {
    return settings->opts.count || settings_origin(settings, "cc").layer != LAYER_DEFAULT;
}

static MatrixAxis doctor_axis(Arena *arena, const char *names) {
    return (MatrixAxis){text_split(arena, names, ','), "doctor"};
}

// By default each target through llc and the translator, or else through its GCC, and this machine's own
// through cc.
static bool doctor_make_matrix(Context *context, const Settings *settings, Matrix *matrix, Error *error) {
    Arena *arena = &context->arena;
    Axes axes = axes_of_settings(settings);
    VECTOR_EACH (target, &context->catalog.targets)
        if (!settings->archs.count && !(target->is_gcc_only && doctor_asked_for_matrix(settings)))
            VECTOR_PUSH(arena, &axes.archs.names, target->name);
    if (doctor_asked_for_matrix(settings))
        return axes_add(context, settings, matrix, NULL, axes, error) &&
               axes_check(context, settings, matrix, error);
    VECTOR_EACH (name, &axes.archs.names) {
        const Target *target = catalog_target(arena, &context->catalog, *name, axes.archs.place, error);
        if (!target ||
            !axes_add(context, settings, matrix, NULL,
                      (Axes){{text_list_of(arena, *name), axes.archs.place},
                             .opts = doctor_axis(arena, target->is_gcc_only ? "O2" : "O2b,O2b_sz")},
                      error))
            return false;
    }
    // There may be no native target.
    if (!settings->archs.count)
        axes_add(context, settings, matrix, NULL, (Axes){.opts = doctor_axis(arena, "O2")}, &(Error){""});
    return true;
}

// Only a directory is looked into: an archive or a URL would have to be fetched and unpacked.
static const char *doctor_source_problem(Context *context, const SuiteSettings *settings) {
    Arena *arena = &context->arena;
    const char *source = settings->source;
    if (text_equal(source, "builtin") || download_is_url(source) ||
        (file_exists(source) && !file_is_directory(source)))
        return NULL;
    SuiteContext suite_context = {.arena = arena,
                                  .data_directory =
                                      path_join(arena, context->catalog.data_directory, "suites"),
                                  .cache_directory = context->site->scratch_directory,
                                  .scratch_directory = context->site->scratch_directory,
                                  .options = settings->options};
    SuiteSource opened;
    Error error;
    return settings->suite->open(&suite_context, source, &opened, &error) ? NULL
                                                                          : text_copy(arena, error.message);
}

// NULL if the suite has what it needs. A path among its needs is its default source.
static const char *doctor_suite_problem(Context *context, const SuiteSettings *suite) {
    Arena *arena = &context->arena;
    const char *name = suite->suite->name;
    VECTOR_EACH (need, &suite->needs) {
        bool is_source = text_equal(*need, "SOURCE");
        if (is_source && !suite->source)
            return text_format(arena, "no source; give a run %s=DIR, or set 'source' under [suite %s]", name,
                               name);
        if (is_source ||
            (**need == '/' ? suite->source || file_exists(*need) : command_find(arena, *need) != NULL))
            continue;
        return text_format(arena, "cannot find %s; install %s", *need,
                           suite->packages ? suite->packages : "it");
    }
    return suite->source ? doctor_source_problem(context, suite) : NULL;
}

// Quick checks: only --sandbox builds newlib, for the canaries.
static FindingList doctor_check_sandboxes(Context *context, const Settings *settings) {
    const TextList *archs = &settings->archs;
    FindingList findings = {0};
    VECTOR_EACH (target, &context->catalog.targets) {
        Error error;
        if (target->sandbox.name && (!archs->count || text_list_contains(archs, target->name)))
            VECTOR_PUSH(
                &context->arena, &findings,
                (Finding){target->name,
                          sandbox_check(context, &compilers_choose(&context->arena, settings, 0)->tools,
                                        target, &error)
                              ? NULL
                              : text_copy(&context->arena, error.message)});
    }
    return findings;
}

static void doctor_print_json(Context *context, const Matrix *matrix, const FindingList *findings) {
    json_t *configurations = json_array(), *suites = json_array(), *sandboxes = json_array();
    VECTOR_EACH (each, &matrix->configurations) {
        const Configuration *configuration = *each;
        json_array_append_new(configurations,
                              json_pack("{ss ss sb sb so so}", "arch", configuration->target->name, "optset",
                                        configuration->optset, "sandbox",
                                        configuration->platform.kind == &PLATFORM_SANDBOX, "works",
                                        !configuration->problem, "problem",
                                        record_json_text(context_hide(context, configuration->problem)),
                                        "tools", record_json_tools(&configuration->tools)));
    }
    VECTOR_EACH (suite, &context->catalog.suites)
        json_array_append_new(suites, json_pack("{ss so}", "suite", suite->suite->name, "problem",
                                                record_json_text(doctor_suite_problem(context, suite))));
    VECTOR_EACH (finding, findings)
        json_array_append_new(sandboxes, json_pack("{ss so}", "arch", finding->subject, "problem",
                                                   record_json_text(finding->problem)));
    record_json_print(
        json_pack("{so so so}", "configurations", configurations, "sandboxes", sandboxes, "suites", suites));
}

static void doctor_print_tools(Context *context, const Matrix *matrix) {
    Arena *arena = &context->arena;
    Grid grid = {.arena = arena};
    Table seen = {0};
    grid_add_heading(&grid, "tool|program|version");
    VECTOR_EACH (configuration, &matrix->configurations) {
        VECTOR_EACH (tool, &(*configuration)->tools) {
            TextList words = {0};
            if (!*tool->version || table_get(&seen, tool->digest) ||
                !command_split(arena, tool->command, &words, &(Error){""}))
                continue;
            table_put(arena, &seen, tool->digest, tool);
            grid_add_row(&grid, STYLE_PLAIN);
            grid_add(&grid, tool->role);
            grid_add(&grid, words.items[0]);
            grid_add(&grid, tool->version);
        }
    }
    grid_print(&grid, &context->console);
}

static void doctor_add_finding(Grid *grid, const char *subject, const char *problem) {
    grid_add_row(grid, problem ? STYLE_BAD : STYLE_PLAIN);
    grid_add(grid, subject);
    grid_add(grid, problem ? problem : "ok");
}

static void doctor_print(Context *context, const Matrix *matrix, const FindingList *sandboxes) {
    Arena *arena = &context->arena;
    doctor_print_tools(context, matrix);
    Grid grid = {.arena = arena};
    grid_add_row(&grid, STYLE_PLAIN);
    grid_add_heading(&grid, "configuration|C and C++ canaries");
    VECTOR_EACH (configuration, &matrix->configurations)
        doctor_add_finding(&grid, (*configuration)->label, (*configuration)->problem);
    if (sandboxes->count) {
        grid_add_row(&grid, STYLE_PLAIN);
        grid_add_heading(&grid, "sandbox|kernel, loader, runtime and newlib's source");
    }
    VECTOR_EACH (finding, sandboxes)
        doctor_add_finding(&grid, finding->subject, finding->problem);
    grid_add_row(&grid, STYLE_PLAIN);
    grid_add_heading(&grid, "suite|prerequisites");
    VECTOR_EACH (suite, &context->catalog.suites)
        doctor_add_finding(&grid, suite->suite->name, doctor_suite_problem(context, suite));
    grid_print(&grid, &context->console);
    for (size_t i = 0; context->console.verbose && i < matrix->configurations.count; i++) {
        console_print(&context->console, STYLE_BOLD, "\n%s", matrix->configurations.items[i]->label);
        summary_print_tools(&context->console, &matrix->configurations.items[i]->tools);
    }
}

static bool cli_doctor(Context *context, const Settings *settings, const TextList *operands, int *status,
                       Error *error) {
    if (operands->count)
        return error_set(error, "'tcrun doctor' takes only options; for one target, write --arch %s",
                         operands->items[0]);
    Matrix matrix = {0};
    if (!doctor_make_matrix(context, settings, &matrix, error) || !cli_start_work(context, settings, error))
        return false;
    VECTOR_EACH (configuration, &matrix.configurations)
        if (!toolchain_resolve(context, *configuration, true, error))
            (*configuration)->problem = text_copy(&context->arena, error->message);
    if (!matrix_tell_apart(&context->arena, &matrix, error))
        return false;
    bool all_wanted = doctor_asked_for_matrix(settings) || settings->archs.count ||
                      settings_origin(settings, "sandbox").layer == LAYER_COMMAND_LINE;
    bool shows_commands = all_wanted || context->console.verbose;
    if (!canary_check(context, &matrix.configurations, TEST_LANGUAGE_C, shows_commands, error) ||
        !canary_check(context, &matrix.configurations, TEST_LANGUAGE_CXX, shows_commands, error))
        return false;
    VECTOR_EACH (configuration, &matrix.configurations)
        if (!(*configuration)->problem)
            (*configuration)->problem = (*configuration)->cxx_problem;
    FindingList sandboxes = doctor_check_sandboxes(context, settings);
    (settings->json ? doctor_print_json : doctor_print)(context, &matrix, &sandboxes);
    size_t working = 0;
    VECTOR_EACH (configuration, &matrix.configurations)
        working += !(*configuration)->problem;
    *status = (all_wanted ? working == matrix.configurations.count : working > 0)
                  ? 0
                  : severity_exit_status(SEVERITY_ERROR);
    return true;
}

const Subcommand SUBCOMMAND_DOCTOR = {
    .name = "doctor",
    .use = FOR_DOCTOR,
    .operands = "",
    .summary = "say what is installed, which targets work, and what to install for the rest",
    .description = "Builds and runs small C and C++ programs for every target, or for --arch and --opt.\n"
                   "Exits with 2 if nothing works, or if something that you named does not.",
    .examples = "  tcrun doctor\n"
                "  tcrun doctor --arch arm --cc gcc\n"
                "  tcrun doctor --sandbox=both\n",
    .perform = cli_doctor,
};
