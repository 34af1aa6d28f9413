// `tcrun triage`: finds the recorded failure, sets its run's tools up again, and hands it to triage.
#include "runner/cli/triage.h"

#include "results/compare/compare.h"
#include "results/hosted.h"
#include "results/json.h"
#include "runner/cli/commands.h"
#include "runner/cli/config/axes.h"
#include "runner/cli/config/replay.h"
#include "runner/cli/lookup.h"
#include "runner/judge/sinks/summary.h"
#include "runner/plan/plan.h"
#include "runner/toolchain/toolchain.h"
#include "runner/tools/triage/hosted_check.h"

#include <string.h>

typedef struct Picker {
    Context *context;
    const Settings *settings;
    TriageRequest *request;
    const StepRecord *step;          // being visited
    const char *test, *check_prefix; // in that step: the test that is sought, and how its checks begin
    int rank;                        // of the result that is picked
    bool is_narrowed;                // by the options
    TextList failing;                // the labels of the steps in which the test did not pass
} Picker;

// The higher, the better a subject for triage; 0 for none.
static int triage_rank(Verdict verdict) {
    static const int RANKS[VERDICT_COUNT] = {[VERDICT_FAIL] = 5,
                                             [VERDICT_TIMEOUT] = 4,
                                             [VERDICT_FLAKY] = 3,
                                             [VERDICT_XFAIL] = 2,
                                             [VERDICT_ERROR] = 1};
    return RANKS[verdict];
}

static void triage_consider(void *self, const Result *result) {
    Picker *picker = self;
    Arena *arena = &picker->context->arena;
    TriageRequest *request = picker->request;
    const char *label = summary_configuration(arena, picker->step);
    if (triage_rank(result->verdict) && !text_list_contains(&picker->failing, label))
        VECTOR_PUSH(arena, &picker->failing, label);
    // Of hosted checks, only one that ran can be narrowed.
    int rank = triage_rank(result->verdict);
    rank +=
        rank > triage_rank(VERDICT_XFAIL) && result->origin && result->phase == PHASE_RUN ? VERDICT_COUNT : 0;
    if (rank <= picker->rank)
        return;
    picker->rank = rank;
    request->step = picker->step;
    request->test_name = picker->test;
    request->recorded = (Result){text_copy(arena, result->test), result->verdict, result->phase,
                                 .reason = result->reason ? text_copy(arena, result->reason) : NULL};
}

static bool triage_allows(const Settings *settings, const char *option, const TextList *given,
                          const char *value) {
    return settings_origin(settings, option).layer != LAYER_COMMAND_LINE || text_list_contains(given, value);
}

// Options of the matrix pick among the run's configurations. One with two opts needs only one of them named.
static bool triage_keeps_step(Context *context, const Settings *settings, const StepRecord *step) {
    TextList opts = text_split(&context->arena, step->optset, ',');
    bool has_opts = true;
    VECTOR_EACH (opt, &settings->opts)
        has_opts &= triage_allows(settings, "opt", &opts, *opt);
    return has_opts && triage_allows(settings, "arch", &settings->archs, step->arch) &&
           triage_allows(settings, "filetype", &settings->filetypes, step->filetype) &&
           triage_allows(settings, "mattr", &settings->mattrs, step->mattr) &&
           (triage_allows(settings, "sandbox", &settings->sandboxes, step->sandbox ? "on" : "off") ||
            text_list_contains(&settings->sandboxes, "both"));
}

static void triage_consider_check(void *self, const Result *result) {
    Picker *picker = self;
    if (text_starts_with(result->test, picker->check_prefix))
        triage_consider(self, result);
}

// A name stands for a test, or failing that for its checks. So does a check's, as it fails with its test.
static bool triage_search_step(Picker *picker, Store *store, const char *name, bool among_checks,
                               Error *error) {
    Arena *arena = &picker->context->arena;
    ResultQuery query = {picker->request->run_id, picker->step->id, .visit = triage_consider, .self = picker};
    if (hosted_board(picker->step)) {
        query.test = picker->test = name;
        query.with_hosted_checks = true;
        return among_checks || store_visit_results(store, &query, error);
    }
    const char *test = store_find_test_of(store, arena, query.run_id, picker->step, name, error);
    if (!test)
        return false;
    query.test = among_checks ? name : test;
    picker->test = test;
    if (among_checks && test == name && step_record_has_checks(picker->step)) {
        picker->check_prefix = text_format(arena, "%s ", name);
        query = (ResultQuery){query.run_id, query.step_id, .visit = triage_consider_check, .self = picker};
    }
    return store_visit_results(store, &query, error);
}

static bool triage_search(Picker *picker, Store *store, const StepRecordList *steps, const char *name,
                          bool among_checks, Error *error) {
    VECTOR_EACH (step, steps) {
        picker->step = step;
        if (!triage_keeps_step(picker->context, picker->settings, step))
            picker->is_narrowed = true;
        else if (!triage_search_step(picker, store, name, among_checks, error))
            return false;
    }
    return true;
}

bool triage_pick(Context *context, const Settings *settings, Store *store, const char *verb,
                 const TextList *operands, TriageRequest *request, Settings *repeat, Error *error) {
    Arena *arena = &context->arena;
    CompareSide side;
    if (!compare_read_side(store, arena, operands->count == 2 ? operands->items[0] : "last", &side, error))
        return false;
    RunRecord run = side.run;
    StepRecordList steps = side.steps;
    if (run.imported)
        return error_set(error,
                         "run %lld was imported, so its tools are not known; run the test with tcrun first",
                         (long long)run.id);
    const char *test = lookup_test_or_origin(store, arena, run.id, &steps, VECTOR_LAST(operands), error);
    if (!test)
        return false;
    Picker picker = {context, settings, .request = request};
    request->run_id = run.id;
    if (!triage_search(&picker, store, &steps, test, false, error) ||
        (!request->step && !triage_search(&picker, store, &steps, test, true, error)))
        return false;
    if (!request->step)
        return error_set(error, "nothing to %s: %s did not fail in run %lld%s", verb, test, (long long)run.id,
                         picker.is_narrowed ? ", in the configurations that the options pick" : "");
    if (picker.failing.count > 1)
        console_notice(&context->console, "it failed in %s; --arch, --opt and --filetype pick one%s",
                       text_join(arena, &picker.failing, "; "),
                       request->step->has_rival ? text_format(arena, ", as does a RUN such as %lld:%s",
                                                              (long long)run.id, request->step->toolchain)
                                                : "");
    RemarkList remarks;
    if (!store_read_remarks(store, arena, run.id, request->step->id, &remarks, error))
        return false;
    return replay_settings(context, settings, remarks_find(&remarks, NULL, REMARK_OPTIONS), request->step,
                           repeat, error);
}

static const char *triage_exact_pattern(Arena *arena, const char *name) {
    char *pattern = arena_allocate(arena, 2 * strlen(name) + sizeof "^$"), *next = pattern;
    *next++ = '^';
    for (; *name; *next++ = *name++)
        if (strchr("\\^$.[]|()*+?{}", *name))
            *next++ = '\\';
    *next = '$';
    return pattern;
}

// Triage's neighbours, and the good end of a bisection, do the canaries' work.
void triage_narrow_settings(Arena *arena, const TriageRequest *request, Settings *repeat) {
    Axes axes = axes_of_step(arena, request->step, NULL);
    repeat->filetypes = axes.filetypes.names;
    repeat->mattrs = axes.mattrs.names;
    repeat->sandboxes = axes.sandboxes.names;
    repeat->plan = (PlanSettings){{text_list_of(arena, triage_exact_pattern(arena, request->test_name)),
                                   .directories = repeat->plan.selection.directories},
                                  repeat->plan.overlays,
                                  .no_default_known_failures = true,
                                  .list = true};
}

// A hosted check is rebuilt from its commands, so its suite need not be opened.
static bool triage_resolve_hosted(Context *context, const Settings *settings, TriageRequest *request,
                                  const Matrix *matrix, Error *error) {
    Configuration *configuration = matrix->configurations.items[0];
    request->configuration = configuration;
    if (!toolchain_resolve(context, configuration, true, error))
        return error_set(error, "cannot set up %s again: %s", request->recorded.test, error->message);
    return replay_check_tools(context, settings, request->step, configuration, error);
}

bool triage_plan(Context *context, const Settings *settings, TriageRequest *request, Plan *plan,
                 Error *error) {
    static const char PLACE[] = "the recorded run";
    Arena *arena = &context->arena;
    const StepRecord *step = request->step;
    SuiteSettings *suite = catalog_suite(arena, &context->catalog, step->suite, PLACE, error);
    if (!suite)
        return false;
    suite->source = step->source;
    request->suite = suite;
    bool has_matrix =
        axes_add(context, settings, &plan->matrix, suite, axes_of_step(arena, step, PLACE), error);
    if (has_matrix && suite->suite->settle_harness && plan->matrix.configurations.count)
        return triage_resolve_hosted(context, settings, request, &plan->matrix, error);
    if (!has_matrix || !selection_read(arena, &settings->plan.selection, &plan->selection, error) ||
        !axes_check(context, settings, &plan->matrix, error) || !plan_make(context, plan, error))
        return error_set(error, "cannot set up %s again: %s", request->recorded.test, error->message);
    request->test = &plan->groups.items[0].tests.items[0];
    request->configuration = plan->groups.items[0].configurations.items[0];
    return replay_check_tools(context, settings, step, request->configuration, error);
}

static bool triage_and_print(Context *context, const Settings *settings, TriageRequest *request, int *status,
                             Error *error) {
    Arena *arena = &context->arena;
    Console *console = &context->console;
    if (!console->quiet)
        console_print(console, STYLE_BOLD, "Triage of %s",
                      summary_result_text(arena, request->step, &request->recorded));
    Store *store = store_open(settings->database, STORE_EXISTING, error);
    Finding finding = {0};
    bool done = store &&
                (!request->configuration->tool || hosted_check_adopt(context, store, request, error)) &&
                triage_failure(context, store, request, &finding, error);
    store_close(store);
    if (!finding.seconds)
        return false;
    *status = severity_exit_status(finding.obstacle ? SEVERITY_FAILURE : SEVERITY_GOOD);
    if (!console->quiet)
        console_print(console, STYLE_PLAIN, "%s", "");
    console_print(console, STYLE_PLAIN, "Result: %s",
                  console->quiet ? finding_headline(arena, &finding) : finding_text(arena, &finding));
    if (settings->json)
        record_json_print(finding_json(arena, &finding));
    return done;
}

static bool cli_triage(Context *context, const Settings *settings, const TextList *operands, int *status,
                       Error *error) {
    if (!operands->count || operands->count > 2)
        return error_set(error, "name one test, as in 'tcrun triage pr123.c' or 'tcrun triage 12 pr123.c'");
    TriageRequest request = {
        .budget_seconds = settings->budget, .folder = settings->output, .shows_progress = !settings->quiet};
    // The database must be closed while the guardian is forked.
    Store *store = store_open(settings->database, STORE_EXISTING, error);
    Settings repeat;
    bool picked = store &&
                  triage_pick(context, settings, store, "triage", operands, &request, &repeat, error) &&
                  request.step;
    store_close(store);
    if (!picked || !cli_start_work(context, &repeat, error))
        return false;
    triage_narrow_settings(&context->arena, &request, &repeat);
    request.settings = &(TriageSettings){settings->database, settings->run.retries, settings->reduce,
                                         &(Replay){context, &repeat}, replay_read_tools};
    Plan plan = {.settings = &repeat.plan};
    bool done = triage_plan(context, &repeat, &request, &plan, error) &&
                triage_and_print(context, settings, &request, status, error);
    plan_release(&plan);
    return done;
}

const Subcommand SUBCOMMAND_TRIAGE = {
    .name = "triage",
    .use = FOR_TRIAGE,
    .operands = "[RUN] TEST ",
    .summary = "find the layer, and the function, pass or file, behind a failure",
    .description =
        "Repeats a failure with the tools and options of its run, tries its neighbours, narrows it, and leaves\n"
        "a folder for a bug report. Options of the matrix pick one of the run's configurations; others replace\n"
        "those of the run. Exits with 1 if it could not narrow.",
    .examples = "  tcrun triage pr123.c\n"
                "  tcrun triage 12 Olden/bh --arch arm --opt O2b_sz -o bug\n"
                "  tcrun triage last:gcc-16 pr123.c\n"
                "  tcrun triage pr123.c --reduce --budget 1800\n"
                "  tcrun triage pr123.c --json | jq .functions\n",
    .perform = cli_triage,
};
